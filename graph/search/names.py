"""Finding the graph's names in a text.

The graph's own names are tried first. Only a number or an address that they do not explain is worth
the second that the extraction pipeline takes to load.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import polars as pl
from polars import col

from ..model import Kind
from ..paths import is_header, is_product
from ..schema import Files, Refs, Sources, Symbols
from ..snapshot import Snapshot
from ..table import among
from ..views.homes import repositories_of
from ..views.names.lookup import names_near, names_where, refs_numbered
from ..views.names.resolve import candidates
from .intents import vocabulary
from .words import rules, stop_words, words_in

__all__ = ["Extractor", "Name", "link_names", "link_phrase", "link_words"]

# The kind, name, start and end of each entity that the extraction pipeline finds in a text.
Extractor = Callable[[str], list[tuple[str, str, int, int]]]

_MOST_NAMES = 12
_MOST_TYPOS = 2
_CLOSE = 88  # how alike a misspelt name must be, in per cent
_TOKEN = re.compile(r"""[-.#!@/]*\w(?:[^\s,;`"“”()\[\]?]*[\w/+])?""")
_SHAPED = re.compile(r"[_/#!@.:\d]|^-|[a-z][A-Z]|^HEAD$")
_IDENTIFIER = re.compile(r"\w_\w|[a-z][A-Z][a-z]|^--\w|\w\.[a-z]{1,4}$")
_VERSION = re.compile(r"v?\d+(?:\.(?:\d+|x))+")
_FILE, _NUMBERS = (
    r"(?<![\w./+-])(?P<file>[\w./+-]*\w)",
    r"(?P<lines>\d{1,9}(?:(?:-| to )\d{1,9})?)\b",
)
_LINES = [rf"{_FILE}(?::|,? lines? ){_NUMBERS}", rf"(?i)\blines? {_NUMBERS} (?:of|in) `?{_FILE}"]
_TICKET = re.compile(r"#\d+|[A-Z]{2,}(-\d{2,})+")
_NEEDS_PIPELINE = re.compile(r"^https?://|^[A-Za-z]*[-#!]?\d{2,}$|/.+[#!]\d+$")
_BEFORE_REF = re.compile(r"(?i)\b(in|on|from|to|into|and|does|has|vs|compare) $")
_BEFORE_TICKET = re.compile(r"(?i)\b(pr|pull request|issue|ticket) $")
_REFS = [Kind.RELEASE, Kind.BRANCH]


@dataclass(frozen=True)
class Name:
    """What `text[start:end]` may mean, likeliest first. It is `sure` if it means just one node."""

    start: int
    end: int
    ids: tuple[str, ...]
    kind: str | None  # of the first
    sure: bool
    is_scope: bool = False  # a source's own name, which only says where to look
    lines: str = ""  # such as `10-12`, where it names some lines of a file

    @property
    def is_ref(self) -> bool:
        return self.kind in _REFS


def link_names(snapshot: Snapshot, text: str, extractor: Extractor | None) -> list[Name]:
    """In order. A name without `ids` looks like an identifier, and is unknown."""
    tokens = list(_tokens(text))
    names = _sources(snapshot, text, tokens)
    scope = [name.ids[0] for name in names]
    names += _people(snapshot, text, tokens)
    for name in _lines(snapshot, text, scope):
        if not _overlaps(names, name.start, name.end):
            names.append(name)
    unknown = []
    for start, end in islice(_shaped(snapshot, text, tokens), _MOST_NAMES):
        if not _overlaps(names, start, end):
            if name := _link_token(snapshot, text, start, end, scope):
                names.append(name)
            else:
                unknown.append((start, end))
    if extractor and any(_NEEDS_PIPELINE.search(text[start:end]) for start, end in unknown):
        for kind, written, start, end in extractor(text):
            found = _within(snapshot, candidates(snapshot, written, [kind, Kind.SOURCE]), scope)
            if found.height and not _overlaps(names, start, end):
                names.append(_name(start, end, found))
    unknown = [span for span in unknown if not _overlaps(names, *span)]
    tickets = [(start, end) for start, end in unknown if _TICKET.fullmatch(text[start:end])]
    names += [Name(start, end, (), None, sure=False) for start, end in tickets]
    identifiers = [(start, end) for start, end in unknown if _IDENTIFIER.search(text[start:end])]
    for number, (start, end) in enumerate(identifiers):
        near = ()
        if number < _MOST_TYPOS:
            near = tuple(names_near(snapshot, text[start:end].lower(), (), _CLOSE)["id"])
        names.append(Name(start, end, near, None, sure=False))
    return sorted(names, key=lambda name: name.start)


def link_phrase(
    snapshot: Snapshot, text: str, start: int, end: int, kinds: Sequence[str], scope: Sequence[str]
) -> Name | None:
    """What has just these words as its name. Of several, those in the sources `scope` count."""
    found = _within(snapshot, candidates(snapshot, text[start:end], kinds), scope)
    return _name(start, end, found) if found.height else None


def link_words(
    snapshot: Snapshot, text: str, start: int, end: int, scope: Sequence[str]
) -> Name | None:
    """The product's file whose path ends with these words: "url parser" may be url/parser.py."""
    words = "[-_/]?".join(words_in(text[start:end]))
    files = snapshot.table(Files).filter(
        "exists", col("path").str.contains(rf"(?i)(^|/){words}\.\w+$")
    )
    files = files.filter(is_product(col("path")))
    sources = files.filter(~is_header(col("path")))
    found = _within(snapshot, sources if sources.height else files, scope)
    return _name(start, end, found.with_columns(kind=pl.lit(Kind.FILE))) if found.height else None


def _tokens(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each, without the `'s` of an owner or the `=1` of a setting."""
    for match in _TOKEN.finditer(text):
        token = match[0] if "://" in match[0] else re.split(r"=|['’]s$", match[0])[0]
        yield match.start(), match.start() + len(token)


def _shaped(
    snapshot: Snapshot, text: str, tokens: list[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """The tokens that are no ordinary words, are a flag in capitals, or name a ref in its place."""
    refs = set(snapshot.table(Refs)["name"])
    for start, end in tokens:
        token = text[start:end]
        marked = text[start - 1 : start] == text[end : end + 1] == "`" or text.startswith("()", end)
        is_ref = token in refs and ("-" in token or _BEFORE_REF.search(text[:start]))
        if marked or is_ref or _SHAPED.search(token) or _is_flag_in_capitals(snapshot, token):
            yield start, end


def _is_flag_in_capitals(snapshot: Snapshot, token: str) -> bool:
    if len(token) < 3 or not token.isupper():
        return False
    return snapshot.table(Symbols, "kind", "name").filter(kind=Kind.FLAG, name=token).height > 0


def _link_token(
    snapshot: Snapshot, text: str, start: int, end: int, scope: Sequence[str]
) -> Name | None:
    token = text[start:end]
    if token.isdecimal() and _BEFORE_TICKET.search(text[:start]):
        found = _within(snapshot, candidates(snapshot, f"#{token}"), scope)
        if found.height:
            return _name(start, end, found)
    if re.fullmatch(r"[0-9a-fA-F]{1,6}", token):  # too short to be taken for a sha unasked
        return link_phrase(snapshot, text, start, end, [Kind.CHANGELIST], scope)
    if token in snapshot.table(Refs)["name"] and not text.startswith("()", end):
        return link_phrase(snapshot, text, start, end, _REFS, scope)
    if _VERSION.fullmatch(token):
        return _link_version(snapshot, text, start, end, scope)
    if name := link_phrase(snapshot, text, start, end, (), scope):
        return name
    # A dotted name's last part is not quite what is meant.
    if (last := re.search(r"\.(\w+)$", token)) and _IDENTIFIER.search(last[1]):
        name = link_phrase(snapshot, text, end - len(last[1]), end, [Kind.FLAG, Kind.API], scope)
    return name and Name(start, end, name.ids, name.kind, sure=False)


def _link_version(
    snapshot: Snapshot, text: str, start: int, end: int, scope: Sequence[str]
) -> Name | None:
    """The release or the release branch that a number such as `2.1` means."""
    if _is_of_another_product(snapshot, text[:start]):
        return None
    number = text[start:end]
    found, whole = (refs_numbered(snapshot, each) for each in (number, f"{number}.0"))
    branches = found.filter(kind=Kind.BRANCH)
    if branches.height and re.search(rules()["means_branch"], text.lower()):
        found = branches
    elif whole.height and Kind.RELEASE not in found["kind"]:
        found = whole
    elif Kind.RELEASE in found["kind"]:
        found = found.filter(kind=Kind.RELEASE)
    found = _within(snapshot, found, scope)
    return _name(start, end, found) if found.height else None


def _is_of_another_product(snapshot: Snapshot, before: str) -> bool:
    """Whether the text `before` a version ends with another product's name, as in "for Go 1.19"."""
    word = re.search(r"(\w+) $", before)
    if word is None or word[1].lower() in " ".join(snapshot.table(Sources)["name"]).lower():
        return False
    known = stop_words() if word[1].istitle() and word.start() else vocabulary()
    return word[1].lower() not in known


def _lines(snapshot: Snapshot, text: str, scope: Sequence[str]) -> Iterator[Name]:
    """Each `pool.c:10`, "line 10 of pool.c" and "pool.c, lines 10 to 12"."""
    for pattern in _LINES:
        for match in re.finditer(pattern, text):
            if file := link_phrase(snapshot, text, *match.span("file"), [Kind.FILE], scope):
                lines = "-".join(re.findall(r"\d+", match["lines"]))
                yield Name(*match.span(), file.ids, "lines", file.sure, lines=lines)


def _sources(snapshot: Snapshot, text: str, tokens: list[tuple[int, int]]) -> list[Name]:
    ids = {name.lower(): id for id, name in snapshot.table(Sources)["id", "name"].rows()}
    return [
        Name(start, end, (id,), None, sure=True, is_scope=True)
        for start, end in tokens
        if (id := ids.get(text[start:end].lower())) and len(tokens) > 1
    ]


def _people(snapshot: Snapshot, text: str, tokens: list[tuple[int, int]]) -> list[Name]:
    """Names of several words. One word alone is too often an ordinary one."""
    spans = [
        (first[0], last[1])
        for length in (4, 3, 2)
        for first, last in zip(tokens, tokens[length - 1 :], strict=False)
    ]
    keys = [text[start:end].lower() for start, end in spans]
    people = names_where(snapshot, among("key", keys), [Kind.PERSON])
    known, names = set(people["key"]), []
    for (start, end), key in zip(spans, keys, strict=True):
        if key in known and not _overlaps(names, start, end):
            names.append(_name(start, end, people.filter(key=key)))
    return names


def _within(snapshot: Snapshot, found: pl.DataFrame, scope: Sequence[str]) -> pl.DataFrame:
    if found.height < 2 or not scope:
        return found
    inside = repositories_of(snapshot, found["id"]).filter(among("repository", scope))
    return found.filter(among("id", inside["id"])) if inside.height else found


def _name(start: int, end: int, found: pl.DataFrame) -> Name:
    return Name(start, end, tuple(found["id"]), found["kind"][0], sure=found.height == 1)


def _overlaps(names: list[Name], start: int, end: int) -> bool:
    return any(name.start < end and start < name.end for name in names)
