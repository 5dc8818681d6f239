"""Options that C macros name. No grammar parses these well, so they are read as text."""

import re
from collections.abc import Iterator

from ...model import OptionForm
from .site import Site

__all__ = ["macro_sites", "strings_in_macro"]

_STRING = re.compile(r'"((?:[^"\\\n]|\\.)*)"')
# `OPTION(report_t, dry_run, ...)` or `BOOL_FLAG("dry-run", ...)`: the name is first or second.
_CALL = re.compile(
    rb"\n[ \t]*+(?:else )?(?=[A-Z_]++ ?\()([A-Z_]*(?:OPT|FLAG|PARAM|SWITCH)[A-Z_]*) ?\("
    rb'\s*"?([\w-]+)"?\s*(?:\)|,\s*(?:"?([\w-]+)"?\s*[,)])?)'
)


def strings_in_macro(body: str) -> list[str]:
    return _STRING.findall(body)


def macro_sites(source: bytes) -> Iterator[Site]:
    """The words that may be options in each use of a macro that is named for options."""
    source, line, counted = b"\n" + source, 0, 0
    for match in _CALL.finditer(source):
        line += source.count(b"\n", counted, match.start(1))
        counted = match.start(1)
        for column in (2, 3):
            word = (match[column] or b"").decode()
            if len(word) > 2 and word[0].islower():
                group = f"{match[1].decode()} {column}"
                yield Site(f"--{word.rstrip('_')}", OptionForm.POSSIBLE, line, word, group=group)
