"""The lines that a unified diff deletes and adds."""

import re
from collections.abc import Iterator

from ...graph.model import Status
from ...graph.repository import FileDiff, Hunk
from ..sources.git.patches import split_patches

__all__ = ["old_blobs", "parse_patch"]

_HEADER = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


def parse_patch(text: str) -> list[FileDiff]:
    """What a unified diff, with any amount of context, does to each file."""
    files = split_patches(text).select("path", "old_path", "status", "patch")
    return [
        FileDiff(
            old_path=None if status == Status.ADDED else old_path or path,
            path=None if status == Status.DELETED else path,
            hunks=tuple(_hunks(patch)),
        )
        for path, old_path, status, patch in files.iter_rows()
    ]


def old_blobs(text: str) -> dict[str, str]:
    """For each path before a diff by git, the start of the name of its content then."""
    headers = re.findall(r"(?m)^index ([0-9a-f]+)\.\..*\n--- (?:a/)?([^\t\n]+)", text)
    return {path: blob for blob, path in headers}


def _hunks(patch: str) -> Iterator[Hunk]:
    lines = iter(patch.split("\n"))
    for line in lines:
        if header := _HEADER.match(line):
            old, old_count, new, new_count = (int(number or 1) for number in header.groups())
            # A header gives a side with no lines as the line before the gap.
            old, new = old + (old_count == 0), new + (new_count == 0)
            yield from _without_context(lines, old, new, old + old_count, new + new_count)


def _without_context(
    lines: Iterator[str], old: int, new: int, old_end: int, new_end: int
) -> Iterator[Hunk]:
    """Read one header's lines, and part them wherever a line is unchanged."""
    deleted: list[str] = []
    added: list[str] = []
    while old < old_end or new < new_end:
        line = next(lines, None)
        if line is None:
            break
        if line.startswith("-"):
            deleted.append(line[1:].removesuffix("\r"))
            old += 1
        elif line.startswith("+"):
            added.append(line[1:].removesuffix("\r"))
            new += 1
        elif not line.startswith("\\"):  # "\ No newline at end of file"
            if deleted or added:
                yield Hunk(old - len(deleted), new - len(added), tuple(deleted), tuple(added))
            deleted, added, old, new = [], [], old + 1, new + 1
    if deleted or added:
        yield Hunk(old - len(deleted), new - len(added), tuple(deleted), tuple(added))
