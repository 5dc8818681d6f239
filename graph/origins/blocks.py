"""The blocks and the function around a hunk, which indentation shows in any language."""

import re
from collections.abc import Sequence

from ..lines.versions import Range
from ..lines.words import indent, is_code

__all__ = ["find_body", "find_openers"]

FUNCTION_LINES = 150  # on each side of a hunk

_STATEMENT = re.compile(
    r"\W*(?:if|else|elif|for|while|do|switch|case|try|catch|except|with|match)\b"
)
_OUT_OF_LINE = re.compile(r"\s*[#)]|\w+:\s*$")  # a directive, the end of a signature, or a label


def find_openers(text: Sequence[str], hunk: Range, added: Sequence[str]) -> list[int]:
    """The lines that open the blocks around a hunk, from the innermost to its function."""
    own = [*added, *text[hunk.old_start - 1 : hunk.old_start + 2]]
    depth = next((indent(line) for line in own if is_code(line)), 0)
    found = []
    for number in range(min(hunk.old_start - 1, len(text)), 0, -1):
        line = text[number - 1]
        if not depth:
            break
        if indent(line) < depth and _shows_depth(line):
            found.append(number)
            depth = indent(line)
            if "(" in line and not _STATEMENT.match(line) and line.rstrip()[-1] in ":{":
                break
    return found


def find_body(text: Sequence[str], start: int, hunk: Range) -> list[int]:
    """The lines of code in the function that `start` opens."""
    depth, found = indent(text[start - 1]), []
    first = max(start, hunk.old_start - FUNCTION_LINES)
    for number in range(first, min(hunk.old_start + FUNCTION_LINES, len(text) + 1)):
        line = text[number - 1]
        if number > hunk.old_start and indent(line) <= depth and _shows_depth(line):
            break
        if is_code(line):
            found.append(number)
    return found


def _shows_depth(line: str) -> bool:
    return is_code(line) and not _OUT_OF_LINE.match(line)
