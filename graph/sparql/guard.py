"""Refusing SERVICE and updates, and saying where a query's syntax goes wrong.

A second parser would disagree with Oxigraph's somewhere, so Oxigraph itself is asked, about a copy
of the query in which every "service" is misspelt. That copy can reach no server. It parses if the
word stood only in strings, IRIs, comments and names, and fails if one was the keyword.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from itertools import accumulate, count

from .errors import QueryError

__all__ = ["MAX_LENGTH", "READ_ONLY", "REMOTE", "check", "clean", "mentions_service"]

MAX_LENGTH = 1_000_000
READ_ONLY = (
    "The graph is read-only, so updates are refused. Use SELECT, ASK, CONSTRUCT or DESCRIBE."
)
REMOTE = "SERVICE is refused, since it would contact another server. Remove it from the query."

_SERVICE = re.compile("(?<=ser)v(?=ice)", re.I)
_UPDATE = re.compile(r"(?:insert|delete|load|clear|drop|create|add|move|copy|with)\b(?!:)", re.I)
# Oxigraph blames the furthest character it looked at, which may be a keyword's length past the
# fault. With this much space after each word, that is still within the word's own stretch.
_PADDING = " " * 24


def clean(text: str) -> str:
    """The text with one kind of line end. Raises if it is empty, too long or not Unicode."""
    if len(text) > MAX_LENGTH:
        raise QueryError(f"The query is longer than {MAX_LENGTH:,} characters. Shorten it.")
    if not text.strip():
        raise QueryError("The query is empty. Give SPARQL text or a saved query's name.")
    if re.search("[\ud800-\udfff]", text):
        raise QueryError("The query is not valid Unicode. Write it in UTF-8.")
    return re.sub("\r\n?", "\n", text)


def mentions_service(text: str) -> bool:
    return bool(_SERVICE.search(text))


def check(text: str, prefixes: Mapping[str, str], parse: Callable[[str], object]) -> None:
    """Raise unless the text is a query without SERVICE. `parse` gives a text to Oxigraph."""
    used = set(text)
    spare = (letter for letter in map(chr, count(0x3400)) if letter not in used)
    swap = {"v": next(spare), "V": next(spare)}  # so that different names stay different
    words = list(re.finditer(r"[^ \t\n]+", text))
    misspelt = _SERVICE.sub(lambda found: swap[found[0]], text)
    edges = [0, *(word.start() for word in words[1:]), len(text)]
    pieces = [misspelt[start:end] + _PADDING for start, end in zip(edges, edges[1:], strict=False)]
    padded = "".join(pieces)
    try:
        parse(padded)
    except SyntaxError as error:
        found = re.match(r"error at (\d+):(\d+): (.*)", str(error), re.S)
        if not found:
            raise QueryError(f"The query has a syntax error: {error}.") from None
        lines = padded.split("\n")[: int(found[1]) - 1]
        offset = sum(len(line) + 1 for line in lines) + int(found[2]) - 1
        index = bisect_right(list(accumulate(map(len, pieces))), offset)
        word = words[index] if index < len(words) else None
        raise _explain(text, word, found[3], prefixes) from None


def _explain(
    text: str, word: re.Match[str] | None, expected: str, prefixes: Mapping[str, str]
) -> QueryError:
    start = word.start() if word else len(text.rstrip())
    line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
    near = word[0][:60] if word else ""
    if word and re.search(r"(?<![?$\w:/\"'])service", word[0], re.I):
        return QueryError(REMOTE, line, column)
    if _UPDATE.match(near):
        return QueryError(READ_ONLY, line, column)
    known = {*prefixes, *re.findall(r"(?i)prefix\s*([\w.-]*):", text)}
    unknown = [name for name in re.findall(r"(?:^|[(/|^])([\w-]*):", near) if name not in known]
    if unknown:
        advice = f"Declare the prefix {unknown[0]}: with PREFIX, or correct it"
    elif "variable that is unbound" in expected:
        advice = "Every selected variable must be aggregated or listed in GROUP BY"
    elif sentence := re.search(r"[A-Z][A-Za-z]*(?: [A-Za-z*]+){2,}", expected):
        advice = sentence[0]
    else:
        advice = "Check it and what comes before it" if word else "Close what is still open"
    place = f"at {near!r}" if word else "at its end"
    return QueryError(
        f"The query has a syntax error on line {line}, column {column}, {place}. {advice}.",
        line,
        column,
    )
