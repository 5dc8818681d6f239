"""Which commits of the graph a change is, known by their shas or by its content."""

import re
from collections import defaultdict
from collections.abc import Sequence

import polars as pl
from polars import col

from ..model import Relation
from ..repository import FileDiff, Repositories
from ..schema import Commits, Hunks, Links, Touches
from ..snapshot import Snapshot
from ..table import among
from .change import ProposedChange

__all__ = ["held_commits"]

_COMPARED = 40  # the newest commits of the same shape whose lines are compared
_FULL_SHA = 40


def held_commits(
    snapshot: Snapshot, change: ProposedChange, source: str, repositories: Repositories
) -> pl.DataFrame:
    """The `id`, `seq` and `author` of the change's own commits and of its ports."""
    if not (change.commits or change.edits):
        return Commits.empty()
    commits = snapshot.table(Commits, "id", "seq", "sha", "repository")
    short = [col("sha").str.starts_with(sha) for sha in change.commits if len(sha) < _FULL_SHA]
    own = commits.filter(pl.any_horizontal(among("sha", change.commits), *short))
    if own.is_empty() and change.edits:
        here = commits.filter(repository=source)
        seqs = _by_blobs(snapshot, change, here) or _by_lines(snapshot, change, here, repositories)
        own = commits.filter(among("seq", seqs))
    if own.is_empty():
        return Commits.empty()
    commits = snapshot.table(Commits, "id", "seq", "author", "change")
    included = snapshot.table(Links).filter(among("commit", own["id"]), relation=Relation.INCLUDES)
    parts = commits.filter(among("id", [*own["id"], *included["target"]]))
    return commits.filter(among("change", parts["change"]))


def _by_blobs(snapshot: Snapshot, change: ProposedChange, commits: pl.DataFrame) -> list[int]:
    """The commits that lead from the content before the diff to that after it, in every file."""
    after = dict(re.findall(r"^index (\w+)\.\.(\w+)", change.diff, re.MULTILINE))
    edits = [edit for edit in change.edits if edit.path and edit.hunks]
    if not edits or any(edit.old_blob not in after for edit in edits):
        return []
    versions = snapshot.table(Hunks, "version", "seq", "path", "blob", "before")
    paths = {path for edit in edits for path in (edit.path, edit.old_path) if path}
    versions = versions.filter(among("path", paths), among("seq", commits["seq"]))
    seqs = []
    for edit in edits:
        if edit.old_path:  # every added file has the same old blob, so it says nothing
            own = versions.filter(among("path", [edit.path, edit.old_path]))
            if not (steps := _steps(own, edit.old_blob or "", after[edit.old_blob])):
                return []
            seqs += steps
    return seqs


def _steps(versions: pl.DataFrame, old: str, new: str) -> list[int]:
    """The commits on the shortest way from one blob to another, if there is any."""
    facts, parents = {}, defaultdict(list)
    for version, seq, _, blob, before in versions.rows():
        facts[version] = seq, blob or ""
        parents[version].append(before)

    def has(version: int, name: str) -> bool:
        blob = facts[version][1]
        return bool(blob) and (blob.startswith(name) or name.startswith(blob))

    ways = {version: [facts[version][0]] for version in facts if has(version, new)}
    waiting = list(ways)
    for version in waiting:
        for parent in parents[version]:
            if parent in facts and has(parent, old):
                return ways[version]
            if parent in facts and parent not in ways:
                ways[parent] = [*ways[version], facts[parent][0]]
                waiting.append(parent)
    return []


def _by_lines(
    snapshot: Snapshot, change: ProposedChange, commits: pl.DataFrame, repositories: Repositories
) -> list[int]:
    """The commits that delete and add the very same lines, as after a rebase."""
    lines = _lines(change.edits)
    shape = [(path, len(deleted), len(added)) for path, (deleted, added) in lines.items()]
    schema = {"path": pl.String, "deleted": pl.Int32, "added": pl.Int32}
    touches = snapshot.table(Touches, "seq", *schema)
    touches = touches.join(pl.DataFrame(shape, schema, orient="row"), list(schema))
    whole = touches.filter(pl.len().over("seq") == len(shape))["seq"]
    alike = commits.filter(among("seq", whole)).drop_nulls("sha").tail(_COMPARED)
    if alike.is_empty() or not (repository := repositories(alike["repository"][0])):
        return []
    diffs = repository.diffs(alike["sha"].to_list())
    return [seq for seq, sha in alike["seq", "sha"].rows() if _lines(diffs.get(sha, [])) == lines]


def _lines(files: Sequence[FileDiff]) -> dict[str | None, tuple[list[str], list[str]]]:
    """Each file's deleted and added lines, sorted since diffs may align equal lines differently."""
    return {
        file.path or file.old_path: (
            sorted(line.rstrip() for hunk in file.hunks for line in hunk.deleted),
            sorted(line.rstrip() for hunk in file.hunks for line in hunk.added),
        )
        for file in files
        if file.hunks
    }
