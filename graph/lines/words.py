"""Comparing lines of code, in any language."""

import re
from functools import lru_cache

__all__ = ["names_in", "indent", "is_code", "letters", "squeezed", "stems"]

_IDENTIFIER = re.compile(r"[A-Za-z_]\w+|\d+")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_COMMENT = re.compile(r"\s*(?://|/\*|\*[ /]|\*$|#(?![a-z\[])|--\s|<!--|dnl\s)")
_STEM = 6  # letters


def squeezed(line: str) -> str:
    """A line without white space, and with one kind of quote."""
    return "".join(line.split()).replace("'", '"')


def letters(line: str) -> int:
    return sum(map(str.isalnum, line))


def indent(line: str) -> int:
    line = line.expandtabs()
    return len(line) - len(line.lstrip())


def is_code(line: str) -> bool:
    """Whether a line is neither blank, nor only brackets, nor a comment."""
    return bool(_IDENTIFIER.search(line)) and not _COMMENT.match(line)


def names_in(text: str) -> set[str]:
    """The identifiers and numbers in some code."""
    return set(_IDENTIFIER.findall(text))


def stems(text: str) -> set[str]:
    """The starts of its words, with names cut into theirs: `parse` and `header` in parseHeaders."""
    return set[str]().union(*map(_stems_of_word, text.split()))


@lru_cache(maxsize=50_000)
def _stems_of_word(word: str) -> list[str]:
    return [part.lower().removesuffix("s")[:_STEM] for part in _PART.findall(word) if len(part) > 1]
