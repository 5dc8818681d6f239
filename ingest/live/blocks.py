"""Emptying the blocks in braces that a diff leaves alone, so that a long file parses quickly."""

import re
from collections.abc import Sequence

from ...graph.repository import Hunk

__all__ = ["without_untouched_blocks"]

_LABEL = re.compile(r"\w+:")
_CONDITION = re.compile(r"\s*#\s*(if|el|endif)")
_PAIRS = [("{", "}"), ("/*", "*/")]
_LONG_QUOTES = ["`", '"""', "'''"]


def without_untouched_blocks(lines: list[str], hunks: Sequence[Hunk]) -> list[str]:
    """The same number of lines, to which the hunks still apply. Blocks are found by indentation."""
    touched = {n for h in hunks for n in range(h.old_start - 2, h.old_start + len(h.deleted))}
    result, at = list(lines), 0
    heading = 0  # where the paragraph of the current line begins
    while at < len(lines):
        end = _end_of_block(lines, at) if lines[at].endswith("{") else None
        if end and touched.isdisjoint(range(heading, end + 1)) and _is_whole(lines[at + 1 : end]):
            inside = lines[at + 1 : end]
            result[at + 1 : end] = [line if _CONDITION.match(line) else "" for line in inside]
            at = end
            continue
        at += 1
        if not lines[at - 1].strip():
            heading = at
    return result


def _end_of_block(lines: list[str], start: int) -> int | None:
    """The next line that is indented no further than the start, if it closes a block."""
    margin = lines[start][: len(lines[start]) - len(lines[start].lstrip())]
    for at in range(start + 1, len(lines)):
        line = lines[at]
        if line.startswith(margin + "}"):
            return at
        is_inside = line.startswith((margin + " ", margin + "\t", "#")) or _LABEL.fullmatch(line)
        if line and not is_inside:
            return None
    return None


def _is_whole(lines: list[str]) -> bool:
    """Whether no block, comment, string or macro seems to begin or end halfway."""
    text = "\n".join(lines) + "\n"
    return (
        all(text.count(opening) == text.count(closing) for opening, closing in _PAIRS)
        and all(text.count(quote) % 2 == 0 for quote in _LONG_QUOTES)
        and "\\\n" not in text
    )
