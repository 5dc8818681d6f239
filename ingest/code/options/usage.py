"""The options that a program's own usage text lists."""

import re
from collections.abc import Iterable

from ...model import OptionForm
from .site import Site
from .words import LONG_NAME, long_names

__all__ = ["usage_sites"]

_BRACKETED = r"[ =]?(?:<[^>]*>|\[[^\]]*\]|\{[^}]*\})[^\s,]*"
_PLACEHOLDER = r" [A-Z#][A-Z\d_:=#.|-]*(?![a-z])| [a-z_-]+(?=\s\s|\t|$)"
_VALUE = rf"(?:{_BRACKETED}|=[^\s,]*(?:,[^\s,-]+)*|{_PLACEHOLDER})"
_NAME = rf"(?>(?:--(?:\[no-?\]-?)?{LONG_NAME}|[-+][\w?#]{{1,12}}){_VALUE}{{0,3}})"
_LINE = re.compile(
    rf"(?P<indent>\s*+)(?P<names>{_NAME}(?:(?>\s*[,|/]\s*|\s+(?:or )?){_NAME}){{0,4}}),?"
    r"(?:\s*+$|(?>\s*[:-] |\s\s|\t)\s*+(?P<help>[A-Za-z(\[%$*].*)| (?P<near>[A-Z][a-z]+ ))"
)
_DEFAULT = re.compile(r"[(\[]default(?:: ?|=| is )([^\s%$(){}\[\],;]+)[)\]]", re.IGNORECASE)
# Fewer lines than this are a hint in a message, or a command for another program.
_MIN_DESCRIBED = 3
_MAX_LINE = 300


def usage_sites(strings: Iterable[tuple[int, str]]) -> list[Site]:
    """The options on lines such as `  -o, --out FILE   Help`, in strings that start at a line."""
    lines = [
        (start + offset, line[:_MAX_LINE].replace("\\t", "\t"))
        for start, string in strings
        for offset, written in enumerate(string.split("\n"))
        for line in written.split("\\n")
        if line.strip(" \\")
    ]
    sites, described = [], 0
    for (number, line), (_, following) in zip(lines, [*lines[1:], (0, "")], strict=False):
        match = _LINE.match(line) if "--" in line else None
        if not match or line.rstrip().endswith(";"):
            continue
        if not (match["indent"] or match["help"] or match["near"]):
            continue
        if match["help"] or re.match(r"\s{2,}[A-Za-z]+ \w|\t+[A-Za-z]+ \w", following):
            described += 1
        default = _DEFAULT.search(match["help"] or "")
        sites += [
            Site(name, OptionForm.USAGE, number, default=default[1] if default else None)
            for name in long_names(match["names"])
        ]
    return sites if described >= _MIN_DESCRIBED else []
