"""Putting a suspect's clues into words, with the lines that point to it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..lines.tracing import Tracer
from ..views.wording import count
from .clues import Clue, Sign
from .fix import FixedFile

__all__ = ["Pointer", "explain"]

MOST_REASONS = 2
MOST_LINES = 20

# The most telling first. A line is counted only under the first sign that it has.
_WORDS = {
    Sign.DELETED_RESTORED: "deleted code that the fix brings back",
    Sign.MADE_CHANGED: "wrote {lines} that the fix changes",
    Sign.BEGAN_CHANGED: "wrote the first form of {lines} that the fix changes",
    Sign.EDITED_CHANGED: "once edited {lines} that the fix changes",
    Sign.PASSED: "moved or reformatted {lines} at the fix",
    Sign.TOUCHED_CHANGED: "last touched {lines} that the fix changes",
    Sign.MADE_SHIFTED: "wrote {lines} that the fix moves",
    Sign.MADE_HUNK: "wrote {lines} next to the fix",
    Sign.MADE_AKIN: "wrote {lines} of the same function with names that the fix uses",
    Sign.TOUCHED_NEXT: "last touched {lines} next to the fix",
    Sign.BEGAN_FUNCTION: "added the function that is fixed",
    Sign.DELETED_NAMES: "deleted code with names that the fix adds",
    Sign.USED_SUBJECT: "wrote {lines} with a name in the fix's subject",
    Sign.USED_NAME: "wrote {lines} with a name that the fix uses",
    Sign.BLAMED_BEFORE: "is blamed by an earlier fix of these lines",
    Sign.NAMED_ALIKE: "is recent, and its subject is like that of the fix",
    Sign.DELETED_NEAR: "deleted code near the fix",
    Sign.TOUCHED_NEAR: "last touched {lines} near the fix",
    Sign.EDITED_NEAR: "once edited {lines} near the fix",
    Sign.BEGAN_NEAR: "wrote the first form of {lines} near the fix",
    Sign.TOUCHED_OPENER: "wrote the start of a block around the fix",
    Sign.TOUCHED_FUNCTION: "last touched {lines} of the function that is fixed",
    Sign.TOUCHED_ASIDE: "last touched a test or a document where the fix changes it",
    Sign.BEGAN_FILE: "added a file that is fixed",
    Sign.TOUCHED_FILE: "is among the latest to change a file that is fixed",
}


@dataclass(frozen=True)
class Pointer:
    """A line as it was before the fix. `text` is None if it cannot be read."""

    path: str
    line: int
    text: str | None


def explain(
    clues: Sequence[tuple[FixedFile, Clue]], tracer: Tracer | None
) -> tuple[list[str], list[Pointer]]:
    """The best reasons to suspect the commit with these clues, and their lines."""
    by_sign: dict[Sign, list[tuple[FixedFile, int | None]]] = defaultdict(list)
    for file, clue in clues:
        by_sign[clue.sign].append((file, clue.line))
    reasons: list[str] = []
    lines: dict[Pointer, None] = {}
    for sign, words in _WORDS.items():
        if len(reasons) == MOST_REASONS:
            break
        pointers = (_pointer(file, line, tracer) for file, line in by_sign[sign] if line)
        new = dict.fromkeys(pointer for pointer in pointers if pointer not in lines)
        if new if "{lines}" in words else by_sign[sign]:
            reasons.append(words.format(lines=count(len(new), "line")))
            lines |= new
    return reasons, list(lines)[:MOST_LINES]


def _pointer(file: FixedFile, line: int, tracer: Tracer | None) -> Pointer:
    text = tracer.text(file.before) if tracer else []
    return Pointer(file.before.path, line, text[line - 1] if line <= len(text) else None)
