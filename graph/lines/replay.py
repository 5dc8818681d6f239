"""Replaying hunks, to learn which version wrote each line.

A line is known by its mark: one integer for the version that wrote it and its number there.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .versions import Step, Version

__all__ = ["UNKNOWN", "Replay", "Rewrite", "line_of", "mark_of", "version_of"]

UNKNOWN = -1  # the mark of a line that is older than the hunks, as in a shallow clone
_LINE_BITS = 25


def mark_of(version: int, line: int) -> int:
    return version << _LINE_BITS | line


def version_of(mark: int) -> int:
    return mark >> _LINE_BITS


def line_of(mark: int) -> int:
    return mark & ((1 << _LINE_BITS) - 1)


class Rewrite(NamedTuple):
    """What one hunk did."""

    version: int
    old_start: int
    new_start: int
    added: int
    deleted: list[int]  # the marks of those lines
    beside: list[int]  # the marks of the lines just above and just below it


class Replay:
    """Is given versions in order, and keeps the marks of each for as long as another needs them."""

    def __init__(self, versions: Iterable[Version]) -> None:
        self._needed = Counter(step.before for version in versions for step in version.steps)
        self._marks: dict[int | None, list[int]] = {}

    def apply(self, version: Version, rewrites: list[Rewrite] | None = None) -> list[int]:
        """The mark of each of a version's lines. Unknown lines at its end may be left out.

        As in git blame, a merge's line comes from the first parent that has it. `rewrites` gains
        what a commit other than a merge did.
        """
        own = range(mark_of(version.number, 1), mark_of(version.number + 1, 0))
        marks = list(own[: version.length or 0])
        written: Sequence[int] = own
        for step in reversed(version.steps):
            log = rewrites if len(version.steps) == 1 else None
            written = marks = self._patched(version.number, step, written, log)
        if self._needed[version.number]:
            self._marks[version.number] = marks
        return marks

    def _patched(
        self, number: int, step: Step, written: Sequence[int], log: list[Rewrite] | None
    ) -> list[int]:
        """The parent's marks, with those of `written` wherever a hunk adds lines."""
        marks = self._take(step.before)
        if step.numbers is None:
            return []
        numbers = iter(step.numbers)
        for old, deleted, new, added in zip(numbers, numbers, numbers, numbers, strict=True):
            start, end = new - 1, new - 1 + deleted
            if len(marks) < end:
                marks += [UNKNOWN] * (end - len(marks))
            if log is not None:
                beside = marks[max(start - 1, 0) : start] + marks[end : end + 1]
                log.append(Rewrite(number, old, new, added, marks[start:end], beside))
            lines = written[start : start + added]
            marks[start:end] = lines if len(lines) == added else _padded(lines, added)
        return marks

    def _take(self, number: int | None) -> list[int]:
        """A version's marks, to change. The last to need them gets the list itself."""
        self._needed[number] -= 1
        if self._needed[number]:
            return self._marks.get(number, []).copy()
        return self._marks.pop(number, [])


def _padded(marks: Sequence[int], length: int) -> list[int]:
    return [*marks, *[UNKNOWN] * (length - len(marks))]
