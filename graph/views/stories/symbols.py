"""The story of a flag or an API."""

import polars as pl
from polars import col

from ...model import Evidence, Kind, State
from ...report import Report, Section
from ...schema import Mentions, Symbols
from ...snapshot import Snapshot
from ...table import among
from ..scope import commits_naming, main_or_all
from ..subjects.symbols import (
    Shipment,
    Standing,
    SymbolInRefs,
    SymbolLife,
    SymbolStatus,
    symbol_life,
)
from ..wording import dated, facts, filled, label, named, pointer
from .code import call_facts, call_sections
from .functions import function_story
from .sections import commit_list

__all__ = ["symbol_story"]

_ARRIVAL = ("First seen", "First shipped", "In its file since")


def symbol_story(snapshot: Snapshot, id: str, name: str) -> Report:
    life = symbol_life(snapshot, id)
    # Where no diff shows an API arriving, its function's own story may still date it.
    undated = not life.seen_in_code or not life.history["alive"].any()
    body = function_story(snapshot, name, id) if life.kind == Kind.API and undated else None
    if body and not life.seen_in_code:
        return body
    columns = {
        "name": pl.when(len(life.names) > 1).then("symbol"),
        "exists": col("alive"),
        "default": pl.when("alive").then("value"),
        "commit": col("commit"),
    }
    note = (
        pl.when(~col("main")).then(pl.lit("branch only"))
        .when("separate").then(pl.lit("separate code"))
        .when(col("state") != State.PRESENT).then("state")
    )  # fmt: skip
    history = life.history.select(
        date="committed",
        commit="commit",
        action="action",
        name=columns["name"],
        default=columns["default"],
        note=note,
        first_in="shipped",
        subject="subject",
    )
    runs = _runs(life.releases).select(first="ref", last="last", releases="releases", **columns)
    branches = life.branches.select(branch="ref", **columns)
    files = named(snapshot, life.usages.select("file", "relation"), "file")
    declared = "A default is the declared one: the code that uses it may still overrule it."
    firsts = [fact for fact in body.facts if fact.name in _ARRIVAL] if body else []
    summary = _summary(snapshot, life)
    if firsts:
        summary.pop("Added", None)
    return Report(
        f"{'Flag' if life.kind == Kind.FLAG else 'API'} {name}",
        facts(summary | call_facts(snapshot, [id])) + firsts,
        filled(
            Section("History", named(snapshot, history, "commit", "name", "first_in")),
            Section("Releases", named(snapshot, runs, "first", "last", "name", "commit")),
            *call_sections(snapshot, [id]),
            Section("Files", files, declared if life.status.default else ""),
            commit_list(snapshot, commits_naming(snapshot, *life.names), "Commits that name it"),
            Section("Branches", named(snapshot, branches, "branch", "name", "commit")),
        ),
    )


def _summary(snapshot: Snapshot, life: SymbolLife) -> dict[str, object]:
    lines: dict[str, object] = {"Status": _status(snapshot, life.status)}
    lines["Program"] = life.program
    if life.added_by and life.added_as:
        other_name = f", as {label(snapshot, life.added_as)}" if life.added_as != life.id else ""
        lines["Added"] = (dated(snapshot, life.added_by) + other_name, life.added_by)
    elif life.status.standing == Standing.EXISTS:
        lines["Added"] = "unknown: no diff that was read shows where it began"
    if back := life.comeback:
        release = f", in {label(snapshot, back.release)}" if back.release else ""
        after = f", after {dated(snapshot, back.removed_by)} took it out"
        lines["Back since"] = (
            dated(snapshot, back.restored_by) + release + after,
            back.restored_by,
        )
    if len(life.defaults) > 1:
        lines["Defaults"] = " > ".join(life.defaults)
    spellings = snapshot.table(Mentions, "target", "name").filter(target=life.id)["name"]
    lines |= {
        "First shipped": _shipment(snapshot, life.first_shipped),
        "This default since": _shipment(snapshot, life.default_since),
        "Formerly": _formerly(snapshot, life),
        "Same name": _namesakes(snapshot, life),
        "Also written": ", ".join(sorted({*spellings.drop_nulls()} - {life.name})),
    }
    exists = life.status.standing == Standing.EXISTS
    if exists and life.kind == Kind.FLAG and not (life.defaults or life.status.default):
        lines["Defaults"] = "unknown: none was recognised in the code"
    if exists and life.defaults and life.status.default not in (None, *life.defaults[-1:]):
        lines["Gap"] = (
            "the commit that set today's default was not found, so releases may show an older one"
        )
    if life.history.height and (life.history["evidence"] == Evidence.TEXT).all():
        lines["Evidence"] = "messages alone, not the code"
    return lines


def _status(snapshot: Snapshot, status: SymbolStatus) -> str:
    if status.ended_by and status.successor:
        after = _status(snapshot, status.successor)
        return f"renamed {status.successor.name} by {dated(snapshot, status.ended_by)}; {after}"
    if status.ended_by:
        return f"removed by {dated(snapshot, status.ended_by)}"
    words = {
        Standing.UNKNOWN: "unknown: its definition was rewritten in a form that is not recognised",
        Standing.UNDEFINED: "unknown: the code has the name, but no definition that is recognised",
        Standing.ONLY_NAMED: "named in messages, not seen in code",
    }.get(status.standing, str(status.standing))
    return f"{words}, default {status.default}" if status.default else words


def _shipment(snapshot: Snapshot, shipment: Shipment | None) -> tuple[str, str] | None:
    if shipment is None:
        return None
    trial = " (a pre-release)" if shipment.prerelease else ""
    default = f", default {shipment.default}" if shipment.default else ""
    through = f", through {label(snapshot, shipment.commit)}"
    return pointer(snapshot, shipment.release, trial + default + through)


def _namesakes(snapshot: Snapshot, life: SymbolLife) -> str:
    """Each by its id, which is how to ask for it."""
    others = snapshot.table(Symbols).filter(among("id", life.namesakes))["id", "program"].rows()
    return "\n".join(f"{id}, of {program}" if program else id for id, program in others)


def _formerly(snapshot: Snapshot, life: SymbolLife) -> str:
    """Each name that was renamed to this one, with its first and last commit."""
    events = main_or_all(life.history.filter(~col("separate")))
    lines = []
    for old, name in snapshot.table(Symbols).filter(renamed_to=life.id)["id", "name"].rows():
        commits = events.filter(symbol=old)["commit"]
        ends = dict.fromkeys(dated(snapshot, commits[at]) for at in (0, -1) if len(commits))
        lines.append(f"{name}, {' to '.join(ends)}" if ends else name)
    return "\n".join(lines)


def _runs(releases: SymbolInRefs) -> pl.DataFrame:
    """Runs of releases in which the symbol stays the same, in the order of their versions."""
    final = releases.filter(col("prerelease") == col("prerelease").min())
    final = final.sort("version")
    runs = final.group_by(
        pl.struct("symbol", "alive", "value").rle_id().alias("run"), maintain_order=True
    )
    return runs.agg(pl.all().first(), last=col("ref").last(), releases=pl.len())
