"""Prose with links, for an answer that is meant to be published. All its text is plain."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

__all__ = ["Chapter", "Document", "Item", "Line", "Span", "Style", "code", "listed"]


class Style(StrEnum):
    PLAIN = "plain"
    STRONG = "strong"
    CODE = "code"


@dataclass(frozen=True)
class Span:
    """Some text, which is a link if it has a `url`."""

    text: str
    style: Style = Style.PLAIN
    url: str | None = None


Line = list[Span]


@dataclass(frozen=True)
class Item:
    """One entry of a list, with the entries under it."""

    line: Line
    details: list[Line] = field(default_factory=list)


@dataclass(frozen=True)
class Chapter:
    """A heading, a list, and paragraphs after it."""

    title: str
    items: list[Item] = field(default_factory=list)
    paragraphs: list[Line] = field(default_factory=list)


@dataclass(frozen=True)
class Document:
    title: str
    paragraphs: list[Line]
    chapters: list[Chapter]


def code(text: str) -> Span:
    """A name or a value. An empty one is shown as two quotes."""
    return Span(text or '""', Style.CODE)


def listed(spans: Sequence[Span], most: int | None = None) -> Line:
    """The spans with commas between them. Those after the first `most` are only counted."""
    line = [part for span in spans[:most] for part in (Span(", "), span)][1:]
    if most is not None and len(spans) > most:
        line.append(Span(f" and {len(spans) - most:,} more"))
    return line
