"""Finding the versions of files to which a patch applies."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl
from polars import col

from ..errors import CommitkgError
from ..lines.tracing import Tracer
from ..lines.versions import Range, Version, file_versions
from ..repository import FileDiff, Hunk
from ..schema import Commits, Files, Hunks, Parents, Refs
from ..snapshot import Snapshot
from ..table import among
from .fix import Fix, FixedFile

__all__ = ["PlacedPatch", "place_patch", "repository_of"]

VERSIONS_TRIED = 300  # of a file, for a patch that does not name the content that it changes


@dataclass(frozen=True)
class PlacedPatch:
    fix: Fix
    committed_as: int | None  # the `seq` of a commit that makes this very change
    outdated: bool  # the main line now has another version of one of the files
    unplaced: list[str]  # the paths of the files to which it does not apply


def repository_of(snapshot: Snapshot, diffs: Sequence[FileDiff]) -> str | None:
    """The id of the repository that has the most of a patch's files."""
    hunks = snapshot.table(Hunks).filter(among("path", _old_paths(snapshot, diffs).values()))
    blobs = [diff.old_blob for diff in diffs if diff.old_blob]
    exact = hunks.filter(col("blob").str.head(7).is_in([blob[:7] for blob in blobs]))
    files = snapshot.table(Files).filter(among("id", (exact if exact.height else hunks)["file"]))
    counts = files.group_by("repository").agg(paths=col("path").n_unique())
    best = counts.filter(col("paths") == col("paths").max())["repository"].sort()
    if len(best) > 1:
        names = ", ".join(best.str.strip_prefix("repository/"))
        raise CommitkgError(f"The diff fits several repositories: {names}. Name one of them.")
    return best[0] if len(best) else None


def place_patch(
    snapshot: Snapshot,
    tracer: Tracer | None,
    repository: str,
    diffs: Sequence[FileDiff],
    subject: str,
) -> PlacedPatch:
    versions = file_versions(snapshot)
    paths, files, unplaced = _old_paths(snapshot, diffs), [], []
    for diff in diffs:
        if diff.old_path and diff.hunks:
            file = _place(snapshot, tracer, repository, paths.get(diff.old_path), diff)
            if file:
                files.append(file)
            else:
                unplaced.append(diff.old_path)
    following = [_next_versions(snapshot, file) for file in files]
    same = [
        {version.seq for version in later if _makes(tracer, version, file)}
        for file, later in zip(files, following, strict=True)
    ]
    committed = set.intersection(*same) if same else set()
    outdated = any(versions.at_tip(file.before.file) != file.before for file in files)
    later = committed or {version.seq for versions in following for version in versions}
    base = _base(snapshot, repository, files, later)
    return PlacedPatch(Fix(subject, base, files), min(committed, default=None), outdated, unplaced)


def _old_paths(snapshot: Snapshot, diffs: Sequence[FileDiff]) -> dict[str, str]:
    """The whole path that each of a patch's stands for. One from `diff -u` may lack folders."""
    known = snapshot.table(Hunks)["path"].unique()
    found = {}
    for path in {diff.old_path for diff in diffs if diff.old_path}:
        fitting = (
            pl.Series([path]) if path in known else known.filter(known.str.ends_with(f"/{path}"))
        )
        if len(fitting) == 1:
            found[path] = fitting[0]
    return found


def _place(
    snapshot: Snapshot, tracer: Tracer | None, repository: str, path: str | None, diff: FileDiff
) -> FixedFile | None:
    """Place a diff in the version that it names, or else in the newest that has all its lines."""
    if path is None:
        return None
    versions, commits = (
        file_versions(snapshot),
        snapshot.table(Commits, "seq", "repository", "main"),
    )
    added = [hunk.added for hunk in diff.hunks]
    if diff.old_blob and (named := versions.with_blob(path, diff.old_blob)):
        before = next((version for version in named if commits["main"][version.seq]), named[0])
        return FixedFile(before, [_range(hunk, hunk.old_start) for hunk in diff.hunks], added)
    if tracer is None:
        return None
    rows = snapshot.table(Hunks).filter(path=path).drop_nulls("blob")
    rows = rows.join(commits.filter(repository=repository).select("seq", "main"), on="seq")
    rows = rows.sort("tip", "main", "version", descending=True)
    for number in rows["version"].unique(maintain_order=True).head(VERSIONS_TRIED):
        text = [line.rstrip() for line in tracer.text(versions[number])]
        ranges = [_range(hunk, start) for hunk in diff.hunks if (start := _find(hunk, text))]
        if len(ranges) == len(diff.hunks):
            return FixedFile(versions[number], ranges, added)
    return None


def _range(hunk: Hunk, start: int) -> Range:
    new_start = hunk.new_start + start - hunk.old_start
    return Range(start, len(hunk.deleted), new_start, len(hunk.added))


def _find(hunk: Hunk, text: list[str]) -> int | None:
    """The line at which a hunk starts in a text, the nearest to the one that it gives."""
    wanted = [line.rstrip() for line in (*hunk.above, *hunk.deleted, *hunk.below)]
    if not wanted:  # it only adds lines, and shows none around them
        return hunk.old_start if hunk.old_start <= len(text) + 1 else None
    starts = [
        at + len(hunk.above) + 1
        for at, line in enumerate(text)
        if line == wanted[0] and text[at : at + len(wanted)] == wanted
    ]
    return min(starts, key=lambda start: abs(start - hunk.old_start), default=None)


def _next_versions(snapshot: Snapshot, file: FixedFile) -> list[Version]:
    """The versions that commits other than merges made from the one that the patch changes."""
    later = file_versions(snapshot).of_file(file.before.file)
    return [v for v in later if [step.before for step in v.steps] == [file.before.number]]


def _makes(tracer: Tracer | None, version: Version, file: FixedFile) -> bool:
    """Whether a version is what the patch makes of the file."""
    if tracer is None:
        return version.steps[0].ranges == file.ranges
    patched = list(tracer.text(file.before))
    for hunk, added in sorted(zip(file.ranges, file.added, strict=True), reverse=True):
        patched[hunk.old_start - 1 : hunk.old_start - 1 + hunk.deleted] = added
    return patched == tracer.text(version)


def _base(snapshot: Snapshot, repository: str, files: list[FixedFile], later: set[int]) -> int:
    """The last commit at which the files were as the patch has them. `later` ones change them."""
    main = snapshot.table(Commits, "main")["main"]
    newest = max((file.before.seq for file in files), default=0)
    if following := [seq for seq in later if seq > newest and main[seq] == main[newest]]:
        return (
            snapshot.table(Parents, "seq", "parent_seq")
            .filter(seq=min(following))
            .item(0, "parent_seq")
        )
    tip = snapshot.table(Refs).filter("main", repository=repository)["seq"]
    return tip[0] if len(tip) and main[newest] else newest
