"""What a reader of logs returns, and the facts that are made of it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from ...graph.errors import CommitkgError
from ...graph.model import Status

if TYPE_CHECKING:
    from polars import DataFrame

__all__ = ["SHA", "Edit", "Log", "Record", "Text", "capped", "counted", "person", "sections"]

MAX_COMMITS = 500_000
SHA = "[0-9a-f]{4,64}"

T = TypeVar("T")
Person = tuple[str | None, str | None]  # name, address


@dataclass(slots=True)
class Edit:
    """A file that a record lists."""

    path: str
    status: Status = Status.MODIFIED
    old_path: str | None = None
    added: int | None = None
    deleted: int | None = None
    patch: str = ""  # its hunks


@dataclass(slots=True)
class Record:
    """One commit as a text has it. Dates are still as written."""

    message: str = ""
    has_subject: bool = True
    sha: str | None = None
    parents: list[str] | None = None
    author: Person = (None, None)
    authored: str | None = None
    committer: Person = (None, None)
    committed: str | None = None
    changelist: str | None = None
    edits: list[Edit] = field(default_factory=list)
    diff: str = ""  # in place of `edits`


@dataclass
class Log:
    """A text's records, in the text's order. Their dates can overrule `newest_first`."""

    format: str
    records: list[Record]
    newest_first: bool = True
    contributors: list[Person] = field(default_factory=list)
    repository: str | None = None
    notes: list[str] = field(default_factory=list)
    stray: list[str] = field(default_factory=list)  # lines that belong to no record
    title: str | None = None  # of a pull request, with its number


@dataclass(frozen=True)
class Text:
    """The facts of one text. `notes` say what it does not hold."""

    format: str
    commits: DataFrame  # Records, oldest first
    edits: DataFrame  # Edits
    patches: DataFrame  # key, path, patch
    contributors: DataFrame  # ListedPeople
    repository: str | None
    notes: list[str]
    title: str | None


def person(text: str) -> Person:
    """The parts of `Name <address>`, of a name, or of an address."""
    text = text.replace("\xa0", " ").strip()
    name, bracket, address = text.rpartition("<")
    if bracket and address.endswith(">"):
        return name.strip() or None, address[:-1].strip() or None
    return (None, text) if re.fullmatch(r"[^@\s]+@[^@\s]+", text) else (text or None, None)


def capped(records: Iterable[T]) -> Iterator[T]:
    """Stop with an error past the limit: memory follows the number of records, not their size."""
    for count, record in enumerate(records):
        if count == MAX_COMMITS:
            raise CommitkgError(
                f"it is past the limit of {MAX_COMMITS:,} commits for one text. "
                "Split it, or ingest the repository itself."
            )
        yield record


def sections(header: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each match of `header`, with the text between it and the next."""
    matches = capped(header.finditer(text))
    match = next(matches, None)
    while match:
        following = next(matches, None)
        yield match, text[match.end() : following.start() if following else None]
        match = following


def counted(count: int, noun: str) -> str:
    """`1 line`, `2,000 lines`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
