"""Blanking out parts of C or Java. Every byte and line keeps its place."""

import re
from functools import cache

__all__ = ["COMMENT", "STRING", "blank", "blank_bodies", "blank_in_macro"]

# Groups are repeated as `(?>(?:...)*)`, since Python before 3.11.5 gets `(?:...)*+` wrong.
STRING = rb""""(?>(?:[^"\\\n]++|\\.)*)"|'(?:[^'\\\n]|\\.[^'\n]{0,8})'"""
COMMENT = rb"//[^\n]*+|/\*(?>(?:[^*]++|\*(?!/))*)(?:\*/)?"

_MAX_BLOCKS = 12  # inside each other. A body with more is parsed as it is
_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_OPAQUE = rb'""".*?"""|%b|%b' % (STRING, COMMENT)


def blank(code: bytes) -> bytes:
    return code.translate(_SPACES)


def blank_in_macro(code: bytes) -> bytes:
    """Lines that a backslash continues stay continued."""
    return b"\\\n".join(map(blank, code.split(b"\\\n")))


def blank_bodies(source: bytes) -> bytes:
    """Empty each block that follows a list of parameters, other than that of a Java record."""
    return _bodies().sub(lambda found: found[1] + blank_in_macro(found[2] or b""), source)


@cache
def _bodies() -> re.Pattern[bytes]:
    """Matches some code up to the next body, and what is inside that body."""
    inside = rb"(?!)"
    for _ in range(_MAX_BLOCKS):
        inside = rb"""(?>(?:[^{}"'/]++|%b|["'/]|\{%b\})*)""" % (_OPAQUE, inside)
    opening = rb"\)\s*+(?:throws[\w\s,.]++)?\{"
    record = rb"\brecord\s++\w++\s*+[(<][^{;]*+"
    code = rb"""(?>(?:[^)"'/r]++|%b|%b|(?!%b).)*)""" % (_OPAQUE, record, opening)
    return re.compile(rb"(%b(?:%b)?)(%b(?=\}))?" % (code, opening, inside), re.S)
