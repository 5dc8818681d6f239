"""Replaying hunks, to learn which version wrote each line.

A line is known by its mark: one integer for the version that wrote it and its number there.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from .versions import Step, Version

__all__ = ["UNKNOWN", "Marks", "Replay", "line_of", "mark_of", "version_of"]

UNKNOWN = -1  # the mark of a line that is older than the hunks, as in a shallow clone
_LINE_BITS = 25

Marks: TypeAlias = "array[int]"


def mark_of(version: int, line: int) -> int:
    return version << _LINE_BITS | line


def version_of(mark: int) -> int:
    return mark >> _LINE_BITS


def line_of(mark: int) -> int:
    return mark & ((1 << _LINE_BITS) - 1)


class Replay:
    """Applies versions in order, and keeps the marks of each for as long as another needs them."""

    def __init__(self, versions: Iterable[Version]) -> None:
        self._needed = Counter(step.before for version in versions for step in version.steps)
        self._marks: dict[int | None, Marks] = {}

    def apply(self, version: Version, replaced: list[Marks] | None = None) -> Sequence[int]:
        """The mark of each of a version's lines. Unknown lines at its end may be left out.

        As in git blame, a merge's line comes from the first parent that has it. For each hunk
        against the first parent, `replaced` gains the marks of its lines and of one on each side.
        """
        written: Sequence[int] = range(mark_of(version.number, 1), mark_of(version.number + 1, 0))
        marks = array("q", written[: version.length or 0])
        for step in reversed(version.steps):
            log = replaced if step is version.steps[0] else None
            written = marks = self._patched(step, written, log)
        if version.number in self._needed:
            self._marks[version.number] = marks
        return marks

    def _patched(self, step: Step, written: Sequence[int], log: list[Marks] | None) -> Marks:
        """The parent's marks, with those of `written` wherever a hunk adds lines."""
        marks = self._take(step.before)
        if step.numbers is None:
            return array("q")
        numbers = iter(step.numbers)
        for _, deleted, new, added in zip(numbers, numbers, numbers, numbers, strict=True):
            start, end = new - 1, new - 1 + deleted
            if len(marks) < end:
                marks.extend([UNKNOWN] * (end - len(marks)))
            if log is not None:
                log.append(marks[start - 1 if start else 0 : end + 1])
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
