"""Release notes as a value: one entry for each pull request or ticket, and who contributed."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import polars as pl
from polars import col

from ...model import CommitKind, Evidence, Kind, Role
from ...schema import Mentions, Parents, People, Refs, Roles, Tickets
from ...snapshot import Snapshot
from ...table import among
from ..homes import forge_of
from ..presence import history_of
from ..scope import commit_table
from .apis import ApiChanges
from .commits import Comparison
from .symbols import SymbolChanges

__all__ = ["Contributor", "Entry", "Reference", "ReleaseNotes", "release_notes"]

# An entry has the first of these kinds that any of its commits has.
_WEIGHTIEST_FIRST = [
    CommitKind.FEATURE, CommitKind.DEPRECATION, CommitKind.FIX, CommitKind.PERFORMANCE,
    CommitKind.RELAND, CommitKind.REVERT, CommitKind.REFACTOR, None, CommitKind.DOCS,
    CommitKind.DEPENDENCY, CommitKind.BUILD, CommitKind.TEST, CommitKind.VERSION_BUMP,
    CommitKind.CHORE, CommitKind.MERGE,
]  # fmt: skip
_SQUASHED = r"\([#!]\d+\)\s*$"


@dataclass(frozen=True)
class Reference:
    """A commit, a ticket or a pull request, with its page if that is known."""

    id: str
    name: str
    url: str | None


@dataclass(frozen=True)
class Entry:
    """One pull request, one ticket's work of one kind, or else one commit."""

    title: str
    further_titles: tuple[str, ...]  # of a ticket's other commits
    kind: CommitKind | None
    kind_guessed: bool
    scope: str | None
    breaking: bool  # its authors say so
    upgrade_notes: tuple[str, ...]
    tickets: tuple[Reference, ...]
    commits: tuple[Reference, ...]
    merge: Reference | None  # that brought its commits


@dataclass(frozen=True)
class Contributor:
    id: str
    name: str
    first_time: bool | None  # None where the graph lacks the start of the history


@dataclass(frozen=True)
class ReleaseNotes:
    old: str
    new: str
    date: date | None  # of `new`, if it is a release
    url: str | None  # the forge's page that compares the two
    entries: tuple[Entry, ...]  # oldest first, chores included
    breaking_elsewhere: tuple[Entry, ...]  # in the other packages of a monorepo
    symbols: SymbolChanges  # of flags
    apis: ApiChanges
    contributors: tuple[Contributor, ...]  # authors and co-authors by name, without bots
    paths: tuple[str, ...]  # that they are narrowed to
    kinds: tuple[str, ...]


def release_notes(snapshot: Snapshot, gap: Comparison) -> ReleaseNotes:
    release = snapshot.table(Refs).filter(id=gap.new_id, kind=Kind.RELEASE)["date"].drop_nulls()
    repository = commit_table(snapshot).item(gap.new_seq, "repository")
    return ReleaseNotes(
        old=gap.old,
        new=gap.new,
        date=release.dt.date().item() if len(release) else None,
        url=forge_of(snapshot, repository).comparison(gap.old, gap.new),
        entries=_entries(snapshot, gap.commits, repository),
        breaking_elsewhere=_entries(snapshot, gap.breaking_elsewhere, repository),
        symbols=gap.symbols,
        apis=gap.apis.changes,
        contributors=_contributors(snapshot, gap, repository),
        paths=gap.paths,
        kinds=gap.kinds,
    )


def _entries(snapshot: Snapshot, commits: pl.DataFrame, repository: str) -> tuple[Entry, ...]:
    if commits.is_empty():
        return ()
    forge = forge_of(snapshot, repository)
    merges = commit_table(snapshot).filter(among("id", commits["request"].drop_nulls()))
    both = pl.concat([commits, merges])
    rows = {row["id"]: row for row in both.drop("date", "committed").iter_rows(named=True)}
    tickets = _tickets(snapshot, both)
    for row in rows.values():
        row["reference"] = Reference(row["id"], row["sha"][:10], forge.commit(row["sha"]))
        row["tickets"] = tickets.get(row["id"], [])
    # A squash is a pull request by itself, whatever brought it or shares its ticket.
    squash = col("title").str.contains(_SQUASHED).fill_null(False)
    commits = commits.with_columns(request=pl.when(~squash).then("request"))
    kind = pl.concat_str("kind", "breaking", ignore_nulls=True)
    key = pl.coalesce("request", pl.when(~squash).then(col("ticket") + kind), "change")
    groups = commits.sort("seq").group_by(key.alias("key"), maintain_order=True)
    return tuple(
        _entry([rows[id] for id in ids], rows.get(request))
        for _, ids, request in groups.agg("id", col("request").first()).rows()
    )


def _entry(commits: list[dict[str, Any]], merge: dict[str, Any] | None) -> Entry:
    lead = min(commits, key=lambda commit: _WEIGHTIEST_FIRST.index(commit["kind"]))
    titled = merge if merge and merge["headline"] else lead
    title = titled["headline"] or titled["title"] or ""
    others = [] if merge else [commit["headline"] for commit in commits]
    named = [ticket for row in [merge, *commits] if row for ticket in row["tickets"]]
    return Entry(
        title=title,
        further_titles=tuple(dict.fromkeys(other for other in others if other and other != title)),
        kind=CommitKind(lead["kind"]) if lead["kind"] else None,
        kind_guessed=all(c["kind_guessed"] for c in commits if c["kind"] == lead["kind"]),
        scope=titled["scope"],
        breaking=any(c["breaking_evidence"] in (Evidence.TEXT, Evidence.BOTH) for c in commits),
        upgrade_notes=tuple(dict.fromkeys(c["upgrade_note"] for c in commits if c["upgrade_note"])),
        tickets=tuple(dict.fromkeys(named)),
        commits=tuple(commit["reference"] for commit in commits),
        merge=merge["reference"] if merge else None,
    )


def _tickets(snapshot: Snapshot, commits: pl.DataFrame) -> dict[str, list[Reference]]:
    """For each commit, the tickets that its subject names or that it fixes, less catch-alls."""
    subjects = commits.select(commit="id", length=col("title").str.len_chars())
    mentions = snapshot.table(Mentions, "commit", "target", "kind", "start", "action")
    mentions = mentions.filter(kind=Kind.TICKET)
    mentions = mentions.join(subjects, on="commit", maintain_order="left")
    mentions = mentions.filter((col("start") < col("length")) | col("action").eq_missing("fixes"))
    tickets = snapshot.table(Tickets).filter(~col("catch_all"))
    rows = mentions.select("commit", id="target").join(tickets, on="id", maintain_order="left")
    found: dict[str, list[Reference]] = {}
    for commit, id, name, url in rows.select("commit", "id", "name", "url").rows():
        found.setdefault(commit, []).append(Reference(id, name, url))
    return found


def _contributors(snapshot: Snapshot, gap: Comparison, repository: str) -> tuple[Contributor, ...]:
    commits = commit_table(snapshot)
    co_authors = snapshot.table(Roles, "commit", "person", "relation")
    co_authors = co_authors.filter(relation=Role.CO_AUTHOR)

    def writers(rows: pl.DataFrame) -> pl.Series:
        return pl.concat([rows["author"], co_authors.filter(among("commit", rows["id"]))["person"]])

    earlier = writers(commits["id", "author"].filter(history_of(snapshot, gap.old_seq))).unique()
    cut = snapshot.table(Parents, "seq", "parent_seq").filter(col("parent_seq").is_null())["seq"]
    whole = commits[cut].filter("main", repository=repository).is_empty()
    people = snapshot.table(People).filter(~col("bot"), among("id", writers(gap.commits)))
    people = people.sort(col("name").str.to_lowercase(), "id")
    rows = people.select("id", "name", new=~among("id", earlier)).rows()
    return tuple(Contributor(id, name, new if whole else None) for id, name, new in rows)
