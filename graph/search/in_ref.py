"""Whether one release or branch has a commit, a ticket's work, a flag or an API."""

import polars as pl
from polars import col

from ..model import Kind
from ..report import Fact, Report
from ..schema import Commits, Nodes, Refs
from ..snapshot import Snapshot
from ..table import among
from ..views.presence import history_of, presence_at, with_ports
from ..views.scope import commit_table, row_of
from ..views.subjects.symbols import SymbolLife, symbol_events, symbol_life
from ..views.subjects.tickets import ticket_work
from ..views.wording import count, dated, label, tally

__all__ = ["presence_report"]


def presence_report(snapshot: Snapshot, id: str, ref: str) -> Report | None:
    """None where the graph cannot tell."""
    node = row_of(snapshot, Nodes, id)
    if node["kind"] in (Kind.FLAG, Kind.API):
        fact = _symbol(snapshot, id, ref)
    elif node["kind"] == Kind.TICKET:
        fact = _changes(snapshot, ticket_work(snapshot, id).efforts, ref)
    else:
        commits = commit_table(snapshot).filter(col("id").eq(id) | col("change").eq(id))
        fact = _changes(snapshot, commits, ref)
    return fact and Report(f"{node['label']} in {label(snapshot, ref)}", [fact])


def _symbol(snapshot: Snapshot, id: str, ref: str) -> Fact | None:
    life = symbol_life(snapshot, id)
    rows = pl.concat([life.releases, life.branches]).filter(ref=ref)
    if not life.seen_in_code:
        return None
    if rows.is_empty():
        return _not_yet(snapshot, life, ref)
    row = rows.row(0, named=True)
    commit = label(snapshot, row["commit"])
    if not row["alive"]:
        return Fact("Answer", f"removed by {commit}", row["commit"])
    name = "present" if row["symbol"] == id else f"named {label(snapshot, row['symbol'])} there"
    return Fact("Answer", f"{name}, default {row['value']}" if row["value"] else name)


def _not_yet(snapshot: Snapshot, life: SymbolLife, ref: str) -> Fact | None:
    """The answer for a ref of the same repository that has no event of the symbol."""
    tip = row_of(snapshot, Refs, ref)
    if (
        life.added_by is None
        or row_of(snapshot, Commits, life.added_by)["repository"] != tip["repository"]
    ):
        return None
    events = symbol_events(snapshot).filter(among("symbol", life.names))
    if history_of(snapshot, tip["seq"]).gather(events["seq"]).any():
        return None
    return Fact(
        "Answer",
        f"absent: it lacks {dated(snapshot, life.added_by)}, which added it",
        life.added_by,
    )


def _changes(snapshot: Snapshot, commits: pl.DataFrame, ref: str) -> Fact | None:
    tip = row_of(snapshot, Refs, ref)
    members = with_ports(snapshot, commits).filter(col("main").is_not_null())
    own = members.filter(repository=tip["repository"])
    members = members.filter(among("change", own["change"]))
    if members.is_empty():
        return None
    pairs = members.select("seq", "change", bit=pl.lit(0, pl.Int32))
    states = presence_at(snapshot, [tip["seq"]]).states(pairs)
    if states.height > 1:
        return Fact("Answer", f"of {count(states.height, 'change')}: {tally(states['state'])}")
    state, carrier = states["state", "carrier"].row(0)
    if carrier is None:
        return Fact("Answer", state)
    there = commit_table(snapshot).item(carrier, "id")
    port = "" if there in commits["id"] else f", as {label(snapshot, there)}"
    return Fact("Answer", state + port, there)
