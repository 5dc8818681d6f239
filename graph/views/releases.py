"""What one release, branch or commit has that another lacks: release notes, and backport gaps."""

import polars as pl
from polars import col

from ..ancestry import Ancestry
from ..errors import CommitkgError
from ..report import Report, Section
from ..schema import Parents
from ..snapshot import Snapshot
from ..table import among
from .analyses import tickets_of
from .presence import Presence, trusted_events, version
from .scope import commit_table, count, label, named, repository_id
from .search import resolve
from .sections import facts, filled, tally, touched_files

__all__ = ["compare", "previous_release"]

_OLD, _NEW, _BOTH = 1, 2, 3
_FILES_LISTED = 20


def compare(snapshot: Snapshot, old: str, new: str, *, repository: str | None = None) -> Report:
    """The changes in `new` that `old` lacks. A change that `old` has as a port is not lacking."""
    (old, old_seq), (new, new_seq) = (_tip(snapshot, name, repository) for name in (old, new))
    presence = Presence(snapshot, [old_seq, new_seq])
    commits = commit_table(snapshot).with_columns(
        held=pl.Series(presence.held), live=pl.Series(presence.live)
    )
    commits = commits.filter(col("held") > 0)
    if commits["repository"].n_unique() > 1 and _BOTH not in commits["held"]:
        raise CommitkgError(f"{old} and {new} share no history. Name two refs of one repository.")
    commits = commits.join(_twins(snapshot, commits), on="id", how="left", maintain_order="left")
    relanded = col("seq").replace_strict(presence.relanded, default=0, return_dtype=pl.Int64)
    commits = commits.with_columns(change_live=(col("live") | relanded).bitwise_or().over("change"))
    ahead = commits.filter(held=_NEW)
    ported = ahead.filter(~col("merge"), ~_lacking(_NEW))
    missing = commits.filter(_lacking(_NEW))
    cancelled = _cancelled(snapshot, missing)
    changes = missing.filter(~among("id", cancelled["id"]))
    tickets, files = tickets_of(snapshot, changes), touched_files(snapshot, changes)
    symbols = _symbol_changes(snapshot, commits)
    shown = trusted_events(snapshot).filter(col("evidence") != "text")["symbol"]
    hearsay = ~among("name_id", shown if len(shown) else symbols["name_id"])
    symbols, claims = symbols.filter(~hearsay), symbols.filter(hearsay)

    merges, behind = int(ahead["merge"].sum()), commits.filter(_lacking(_OLD)).height
    undone = missing.drop_nulls("twin")
    extras = [
        f"{count(ported.height, 'commit')} that {old} has as ports" * (ported.height > 0),
        count(merges, "merge") * (merges > 0),
    ]
    answer = f"{count(missing.height, 'commit')} in {new} that {old} lacks"
    lines = {
        "Answer": f"Nothing: {old} and {new} are one commit" if old_seq == new_seq else answer,
        "Never there": undone.height
        and f"{missing.height - undone.height:,}; {old} had {undone.height:,} more, but reverted",
        "Cancel out": cancelled.height and f"{cancelled.height:,}, made and reverted in {new}",
        "Net": changes.height
        and f"{count(changes['change'].n_unique(), 'change')} to {count(files.height, 'file')}"
        + f", for {count(tickets.height, 'ticket')}" * (tickets.height > 0),
        "Kinds": tally(changes["kind"].fill_null("other"), most=10),
        "Git lists": ahead.height > missing.height
        and f"{ahead.height:,}, with {' and '.join(filter(None, extras))}",
        "The other way": behind and f"{count(behind, 'commit')} in {old} that {new} lacks",
    }
    more = files.height > _FILES_LISTED
    return Report(
        f"From {old} to {new}",
        facts(lines),
        filled(
            Section("Flags", symbols.filter(kind="flag").drop("kind")),
            Section("APIs", symbols.filter(kind="api").drop("kind", "before", "after")),
            Section("Changes, by ticket", _by_ticket(snapshot, changes)),
            Section("Made and reverted", _by_ticket(snapshot, cancelled)),
            Section(f"Ported to {old}, but reverted there", _ports(snapshot, undone)),
            Section(f"Already in {old}", _ports(snapshot, ported)),
            Section("Claimed by messages, not seen in code", claims),
            Section("Most changed files" if more else "Files", files.head(_FILES_LISTED)),
        ),
    )


def previous_release(snapshot: Snapshot, ref: str) -> str | None:
    """The highest version, of those tagged before a release, that is lower than its own."""
    refs = snapshot.table("refs")
    this = refs.filter(id=ref).row(0, named=True)
    if this["kind"] == "release":
        refs = refs.head(refs["id"].index_of(ref) or 0)
    earlier = refs.filter(~col("prerelease"), repository=this["repository"], kind="release")
    own = version(this["name"])
    versions = [(version(name), id) for id, name in earlier["id", "name"].rows()]
    lower = [pair for pair in versions if pair[0][0] == own[0] and pair[0] < own]
    return max(lower)[1] if lower else versions[-1][1] if versions else None


def _tip(snapshot: Snapshot, name: str, repository: str | None) -> tuple[str, int]:
    refs = snapshot.table("refs")
    if repository:
        own = refs.filter(repository=repository_id(snapshot, repository))
        own = own.filter(
            col("main") if name == "HEAD" else col("name") == name.removeprefix("origin/")
        )
        name = own.item(0, "id") if own.height else name
    id = resolve(snapshot, name, kinds=("release", "branch", "commit"))
    commit = refs.filter(id=id)["commit"].first() or id
    found = commit_table(snapshot).filter(col("main").is_not_null(), id=commit)
    if found.is_empty():
        raise CommitkgError(
            f"The graph lacks the history before {label(snapshot, id)}. Ingest its repository."
        )
    return label(snapshot, id), found.item(0, "seq")


def _twins(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """For a commit of one side, its `twin` on the other and the `key` that matched them."""
    members = commits.filter(col("change").is_duplicated())
    members = members.select("id", "seq", "change", "held", "change_key")
    pairs = members.filter(col("held") != _BOTH).join(members, on="change")
    pairs = pairs.filter(col("held") != col("held_right"))
    # A commit that builds on another with its Change-Id goes further than it, and is no port.
    shared = pairs.filter(col("seq_right") < col("seq"), held_right=_BOTH)["seq", "seq_right"]
    ancestry = Ancestry(snapshot.table(Parents), commit_table(snapshot).height)
    later = shared.filter(ancestry.reaches(shared["seq"], shared["seq_right"]))
    pairs = pairs.join(later, on=later.columns, how="anti").sort("seq_right")
    key = pl.when(col("change_key") == "change-id").then("change_key_right").otherwise("change_key")
    return pairs.unique("id", keep="last").select("id", twin="id_right", key=key)


def _lacking(side: int) -> pl.Expr:
    """Commits of one side whose change the other has never had, or has alone reverted."""
    alone = col("twin").is_null() | col("change_live").eq(side)
    return col("held").eq(side) & ~col("merge") & alone


def _cancelled(snapshot: Snapshot, missing: pl.DataFrame) -> pl.DataFrame:
    """The missing commits that were reverted, and the reverts that undo nothing else."""
    changes = commit_table(snapshot).select("id", "change")
    reverts = snapshot.table("links").filter(relation="reverts")
    reverts = reverts.join(changes, left_on="commit", right_on="id")
    reverts = reverts.join(changes, left_on="target", right_on="id", suffix="_undone")
    undone = missing.filter(col("live") == 0)
    internal = among("change_undone", undone["change"]).all().over("change")
    return missing.filter(col("live").eq(0) | among("change", reverts.filter(internal)["change"]))


def _by_ticket(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    rows = commits.sort(col("ticket").is_null(), col("seq").min().over("ticket"), "seq")
    rows = rows.select(
        "ticket", commit="id", date="committed", kind="kind", author="author", subject="subject"
    )
    return named(snapshot, rows, "ticket", "commit", "author")


def _ports(snapshot: Snapshot, ported: pl.DataFrame) -> pl.DataFrame:
    rows = ported.select(commit="id", there_as="twin", matched_by="key", subject="subject")
    return named(snapshot, rows, "commit", "there_as")


def _symbol_changes(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """The flags and APIs whose last event differs in effect between the two sides."""
    events = trusted_events(snapshot).join(
        commits.select("seq", "held"), on="seq", maintain_order="left"
    )
    old, new = col("held") != _NEW, col("held") != _OLD
    # A history may start late: what is first seen being removed or changed was there before.
    there_first = ~among("action", ["adds", "renames-to"]).first()
    states = events.group_by("symbol").agg(
        was=col("alive").filter(old).last().fill_null(there_first),
        now=col("alive").filter(new).last().fill_null(there_first),
        before=col("value").filter(old).last(),
        after=col("value").filter(new).last(),
        action=col("action").filter(new).last(),
        reset=(col("held").ne(_BOTH) & col("action").ne("declares-default")).any(),
        commit=col("commit").filter(col("held") == _NEW).last(),
    )
    what = (
        pl.when("now", ~col("was"))
        .then(pl.lit("added"))
        .when("was", ~col("now"), action="renames-from")
        .then(pl.lit("renamed"))
        .when("was", ~col("now"))
        .then(pl.lit("removed"))
        .when("now", "reset", col("before").ne_missing(col("after")), col("after").is_not_null())
        .then(pl.lit("new default"))
    )
    # What the main line gained and never lost, yet lacks, was moved by a merge to vendored code.
    kept = trusted_events(snapshot).filter(col("alive").all().over("symbol"))
    kept = kept.filter(among("seq", commit_table(snapshot).filter("main")["seq"]))["symbol"]
    symbols = snapshot.table("symbols").filter(col("exists").ne_missing(False) | ~among("id", kept))
    symbols = symbols.select("kind", "renamed_to", symbol="id")
    rows = states.join(symbols, on="symbol").with_columns(what=what).drop_nulls("what")
    rows = rows.sort("what", "symbol").select(
        "kind",
        name="symbol",
        what="what",
        to=pl.when(what="renamed").then("renamed_to"),
        before=pl.when("was").then("before"),
        after=pl.when("now").then("after"),
        commit="commit",
    )
    return named(snapshot, rows, "name", "to", "commit")
