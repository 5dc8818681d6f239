"""Replaying hunks, to learn which version wrote each line.

A line is known by its mark: one integer for the version that wrote it and its number there.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from .versions import Step, Version

__all__ = ["UNKNOWN", "Replay", "Rewrite", "line_of", "mark_of", "version_of"]

UNKNOWN = -1  # the mark of a line that is older than the hunks, as in a shallow clone
_LINE_BITS = 25

Marks: TypeAlias = "array[int]"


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
    deleted: Sequence[int]  # the marks of those lines
    beside: Sequence[int]  # if it adds none, the marks of the lines just above and just below


class Replay:
    """Is given versions in order, and keeps the marks of each for as long as another needs them."""

    def __init__(self, versions: Iterable[Version]) -> None:
        self._needed = Counter(step.before for version in versions for step in version.steps)
        self._marks: dict[int | None, Marks] = {}

    def marks(self, version: int | None) -> Sequence[int]:
        """Those of a version that is still needed."""
        return self._marks.get(version, ())

    def apply(self, version: Version, rewrites: list[Rewrite] | None = None) -> Sequence[int]:
        """The mark of each of a version's lines. Unknown lines at its end may be left out.

        As in git blame, a merge's line comes from the first parent that has it. `rewrites` gains
        what a commit other than a merge did.
        """
        written: Sequence[int] = range(mark_of(version.number, 1), mark_of(version.number + 1, 0))
        marks = array("q", written[: version.length or 0])
        log = rewrites if len(version.steps) == 1 else None
        for step in reversed(version.steps):
            written = marks = self._patched(version.number, step, written, log)
        if version.number in self._needed:
            self._marks[version.number] = marks
        return marks

    def _patched(
        self, number: int, step: Step, written: Sequence[int], log: list[Rewrite] | None
    ) -> Marks:
        """The parent's marks, with those of `written` wherever a hunk adds lines."""
        marks = self._take(step.before)
        if step.numbers is None:
            return array("q")
        numbers = iter(step.numbers)
        for old, deleted, new, added in zip(numbers, numbers, numbers, numbers, strict=True):
            start, end = new - 1, new - 1 + deleted
            if len(marks) < end:
                marks.extend([UNKNOWN] * (end - len(marks)))
            if log is not None:
                beside = () if added else marks[max(start - 1, 0) : start] + marks[end : end + 1]
                log.append(Rewrite(number, old, new, added, marks[start:end], beside))
            lines = array("q", written[start : start + added])
            if len(lines) < added:
                lines.extend([UNKNOWN] * (added - len(lines)))
            marks[start:end] = lines
        return marks

    def _take(self, number: int | None) -> Marks:
        """A version's marks, to change. The last to need them gets them without a copy."""
        self._needed[number] -= 1
        if number not in self._marks:
            return array("q")
        return self._marks[number][:] if self._needed[number] else self._marks.pop(number)
