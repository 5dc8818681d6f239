"""The shape of an answer, which the command line, the dashboard and the MCP server each draw."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

    from .document import Document

__all__ = ["Fact", "Report", "Section", "Subject"]


@dataclass(frozen=True)
class Fact:
    """One line of a summary. `id` is the node, and `url` the outside page, that it points to."""

    name: str
    value: str
    id: str | None = None
    url: str | None = None


@dataclass(frozen=True)
class Section:
    """A table. A column `x_id` is not shown: it holds the node that column `x` names.

    Programs find a section by its `key`, which by default is its title in snake case. A title
    that varies, or that is reworded, needs the key spelled out.
    """

    title: str
    rows: pl.DataFrame
    note: str = ""
    key: str = ""

    def __post_init__(self) -> None:
        if not self.key:
            object.__setattr__(self, "key", "_".join(re.findall(r"\w+", self.title.lower())))


@dataclass(frozen=True)
class Subject:
    """What a story is about. A function that is no API has no node, and so no `id`."""

    id: str | None
    kind: str
    name: str


@dataclass(frozen=True)
class Report:
    """A titled answer: summary lines, then tables. All of it is plain text, never markup."""

    title: str
    facts: list[Fact] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    subject: Subject | None = None
    document: Document | None = None  # the same answer as prose, which Markdown shows instead

    def tables(self) -> dict[str, pl.DataFrame]:
        """The rows of each section, by its key."""
        return {section.key: section.rows for section in self.sections}
