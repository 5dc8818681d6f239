"""A text as a source of a graph."""

from dataclasses import dataclass

from ....graph.model import Kind
from ..source import Source

__all__ = ["Pasted", "TextSource"]


@dataclass(frozen=True)
class Pasted:
    """A text that is in no file."""

    name: str
    data: bytes


@dataclass(kw_only=True)
class TextSource(Source):
    KIND = Kind.SOURCE

    project: str | None = None  # the project that it is about, where it says so
