"""The lines that a unified diff deletes and adds."""

import re
from collections.abc import Iterator
from itertools import groupby

from ...graph.model import Status
from ...graph.repository import FileDiff, Hunk
from ..sources.git.patches import split_patches

__all__ = ["parse_patch"]

_HEADER = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


def parse_patch(text: str) -> list[FileDiff]:
    """What a unified diff, with any amount of context, does to each file."""
    files = split_patches(text).select("path", "old_path", "old_blob", "status", "patch")
    return [
        FileDiff(
            old_path=None if status == Status.ADDED else old_path or path,
            path=None if status == Status.DELETED else path,
            hunks=tuple(_hunks(patch)),
            old_blob=old_blob,
        )
        for path, old_path, old_blob, status, patch in files.iter_rows()
    ]


def _hunks(patch: str) -> Iterator[Hunk]:
    lines = iter(patch.split("\n"))
    for line in lines:
        if header := _HEADER.match(line):
            old, old_count, new, new_count = (int(number or 1) for number in header.groups())
            # A header gives a side with no lines as the line before the gap.
            old, new = old + (old_count == 0), new + (new_count == 0)
            yield from _parted(_body(lines, old_count, new_count), old, new)


def _body(lines: Iterator[str], old_count: int, new_count: int) -> Iterator[tuple[str, str]]:
    """The sign and the text of each of the lines that a header announces."""
    while (old_count > 0 or new_count > 0) and (line := next(lines, None)) is not None:
        sign = line[:1] or " "  # a mail may have lost the space of an empty line
        if sign != "\\":  # "\ No newline at end of file"
            old_count -= sign != "+"
            new_count -= sign != "-"
            yield sign, line[1:].removesuffix("\r")


def _parted(body: Iterator[tuple[str, str]], old: int, new: int) -> Iterator[Hunk]:
    """One hunk for each run of changed lines."""
    runs = [list(run) for _, run in groupby(body, key=lambda line: line[0] in "+-")]

    def texts(run: int, sign: str) -> tuple[str, ...]:
        lines = runs[run] if 0 <= run < len(runs) else []
        return tuple(text for own, text in lines if own == sign)

    for run in range(len(runs)):
        deleted, added, same = texts(run, "-"), texts(run, "+"), len(texts(run, " "))
        if deleted or added:
            yield Hunk(old, new, deleted, added, texts(run - 1, " "), texts(run + 1, " "))
        old, new = old + len(deleted) + same, new + len(added) + same
