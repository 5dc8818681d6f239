"""Comparing lines of code, in any language."""

import re

__all__ = ["identifiers", "indent", "is_code", "letters", "squeezed", "stems"]

_LAYOUT = str.maketrans("'", '"', " \t\r\f")
_IDENTIFIER = re.compile(r"[A-Za-z_]\w+|\d+")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_COMMENT = re.compile(r"\s*(?://|/\*|\*[ /]|\*$|#(?![a-z\[])|--\s|<!--|dnl\s)")
_STEM = 6  # letters


def squeezed(line: str) -> str:
    """Without white space, and with one kind of quote."""
    return line.translate(_LAYOUT)


def letters(line: str) -> int:
    return sum(map(str.isalnum, line))


def indent(line: str) -> int:
    line = line.expandtabs()
    return len(line) - len(line.lstrip())


def is_code(line: str) -> bool:
    """Neither blank, nor only brackets, nor a comment."""
    return bool(_IDENTIFIER.search(line)) and not _COMMENT.match(line)


def identifiers(text: str) -> set[str]:
    """Its names and numbers."""
    return set(_IDENTIFIER.findall(text))


def stems(text: str) -> set[str]:
    """The starts of its words, with names cut into theirs: `parse` and `header` in parseHeaders."""
    return {part.lower().removesuffix("s")[:_STEM] for part in _PART.findall(text) if len(part) > 1}
