"""Making users' text safe to print."""

import re

__all__ = ["plain"]

_ESCAPES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]"  # colours and cursor moves
    r"|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # titles, links and the clipboard
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"  # controls, and reordering
)


def plain(text: str) -> str:
    """`text` without terminal escapes and control characters. Tabs and line feeds stay."""
    return _ESCAPES.sub("", text)
