"""What points from a fix to earlier commits. Each clue has a weight, and the ranker sums them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from ..lines.replay import UNKNOWN, version_of
from ..lines.versions import Range

__all__ = ["PLACE_SIGNS", "PLACE_REACH", "REACH", "Clue", "Sign", "distances", "place_clues"]

REACH = 15  # lines
PLACE_REACH = 5  # where there are only hunks to go by


class Sign(StrEnum):
    """How a commit is tied to a fix.

    To touch a line is to write it last, as git blame has it. To make it is to be the last that
    changed what it says, and to begin it is to write its first form. A line is one that the fix
    changes, or is next to a hunk, or near one.
    """

    # These need only hunks.
    TOUCHED_CHANGED = auto()
    TOUCHED_NEXT = auto()
    TOUCHED_NEAR = auto()
    TOUCHED_HUNK = auto()  # the same lines, with each hunk counting once however long it is
    # These need the text.
    MADE_CHANGED = auto()
    MADE_SHIFTED = auto()  # a line that the fix only moves or indents
    MADE_HUNK = auto()
    MADE_ABOVE = auto()
    MADE_BELOW = auto()
    MADE_AKIN = auto()  # a line of the same function with the names in a hunk
    MADE_NEAR = auto()
    BROUGHT_WORDS = auto()  # those that the fix changes in a line
    BROUGHT_HUNK = auto()
    BEGAN_CHANGED = auto()
    BEGAN_HUNK = auto()
    BEGAN_AKIN = auto()
    BEGAN_NEAR = auto()
    EDITED_CHANGED = auto()
    EDITED_NEAR = auto()
    PASSED = auto()  # it only moved or reformatted a line
    DELETED_NEAR = auto()
    DELETED_RESTORED = auto()  # a line that the fix brings back
    DELETED_NAMES = auto()  # that the fix adds
    TOUCHED_OPENER = auto()  # of a block around a hunk
    BEGAN_FUNCTION = auto()
    TOUCHED_FUNCTION = auto()
    USED_NAME = auto()  # one of the fix's, anywhere in the file
    USED_NAME_NEAR = auto()
    BEGAN_NAME = auto()  # it wrote the oldest of those lines
    USED_SUBJECT = auto()  # a name in the fix's subject
    USED_SUBJECT_NEAR = auto()  # a word of it
    TOUCHED_FILE = auto()  # lately
    BEGAN_FILE = auto()
    TOUCHED_ASIDE = auto()  # lines in or by the hunks of the fix's tests and documents
    BLAMED_BEFORE = auto()  # by an earlier fix of the same lines
    NAMED_ALIKE = auto()  # it is recent, in any file, and has rare words of the fix's subject


PLACE_SIGNS = (Sign.TOUCHED_CHANGED, Sign.TOUCHED_NEXT, Sign.TOUCHED_NEAR, Sign.TOUCHED_HUNK)


class Clue(NamedTuple):
    version: int  # that the suspect made, or UNKNOWN if the clue is from no file
    sign: Sign
    weight: float
    line: int | None = None  # of the file as it was before the fix


def distances(ranges: Sequence[Range], length: int, reach: int) -> dict[int, int]:
    """The lines within reach of some hunks, nearest first. One that is deleted is at 0."""
    found: dict[int, int] = {}
    for hunk in ranges:
        found |= dict.fromkeys(range(hunk.old_start, hunk.old_start + hunk.deleted), 0)
    for distance in range(1, reach + 1):
        for hunk in ranges:
            found.setdefault(hunk.old_start - distance, distance)
            found.setdefault(hunk.old_start + hunk.deleted - 1 + distance, distance)
    return {line: distance for line, distance in found.items() if 0 < line <= length}


def place_clues(marks: Sequence[int], ranges: Sequence[Range], reach: int) -> Iterator[Clue]:
    """The commits that last touched the lines in and around the hunks."""
    for line, distance in distances(ranges, len(marks), reach).items():
        if (mark := marks[line - 1]) != UNKNOWN:
            if distance > 1:
                yield Clue(version_of(mark), Sign.TOUCHED_NEAR, 1 / distance, line)
            else:
                sign = Sign.TOUCHED_NEXT if distance else Sign.TOUCHED_CHANGED
                yield Clue(version_of(mark), sign, 1, line)
    for hunk in ranges:
        start = hunk.old_start - 1
        own = marks[start : start + hunk.deleted] or marks[max(start - 1, 0) : start + 1]
        writers = Counter(version_of(mark) for mark in own if mark != UNKNOWN)
        for version, lines in writers.items():
            yield Clue(version, Sign.TOUCHED_HUNK, lines / writers.total())
