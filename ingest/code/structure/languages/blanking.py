"""Blanking out parts of C, Java or Rust. Every byte and line keeps its place."""

import re
from functools import cache

__all__ = ["COMMENT", "STRING", "blank", "blank_bodies", "blank_in_macro"]

# Groups are repeated as `(?>(?:...)*)`, since Python before 3.11.5 gets `(?:...)*+` wrong.
STRING = rb""""(?>(?:[^"\\\n]++|\\.)*)"|'(?:[^'\\\n]|\\.[^'\n]{0,8})'"""
COMMENT = rb"//[^\n]*+|/\*(?>(?:[^*]++|\*(?!/))*)(?:\*/)?"

_MAX_BLOCKS = 12  # inside each other. A body with more is parsed as it is
_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_OPAQUE = rb'""".*?"""|%b|%b' % (STRING, COMMENT)
# For each language: what may hold any brace, the start of a body, and the heads of other blocks.
_BLOCKS = {
    "c": (_OPAQUE, rb"\)\s*+\{", rb"(?!)"),
    "java": (_OPAQUE, rb"\)\s*+(?:throws[\w\s,.]++)?\{", rb"record\s++\w++\s*+[(<][^{;]*+"),
    "rust": (
        rb'[bc]?r(?:##".*?"##|#".*?"#|".*?")|"(?>(?:[^"\\]++|\\.)*)"|%b|%b' % (STRING, COMMENT),
        rb"fn\s++\w[^{};/]*+\{",
        rb"(?!)",
    ),
}


def blank(code: bytes) -> bytes:
    return code.translate(_SPACES)


def blank_in_macro(code: bytes) -> bytes:
    """Lines that a backslash continues stay continued."""
    return b"\\\n".join(map(blank, code.split(b"\\\n")))


def blank_bodies(source: bytes, language: str) -> bytes:
    """Empty the block of each function."""
    bodies = _bodies(language)
    return bodies.sub(lambda found: found[1] + blank_in_macro(found[2] or b""), source)


@cache
def _bodies(language: str) -> re.Pattern[bytes]:
    """Matches some code up to the next body, and what is inside that body."""
    opaque, opening, other = _BLOCKS[language]
    inside = rb"(?!)"
    for _ in range(_MAX_BLOCKS):
        inside = rb"""(?>(?:%b|[^{}"'/\w]++|\w++|["'/]|\{%b\})*)""" % (opaque, inside)
    code = rb"""(?>(?:%b|%b|(?!%b)(?:\w++|\s++|.))*)""" % (opaque, other, opening)
    return re.compile(rb"(%b(?:%b)?)(%b(?=\}))?" % (code, opening, inside), re.S)
