"""The shape of an answer, which the command line, the dashboard and the MCP server each draw."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

__all__ = ["Fact", "Report", "Section"]


@dataclass(frozen=True)
class Fact:
    """One line of a summary. `id` is the node, and `url` the outside page, that it points to."""

    name: str
    value: str
    id: str | None = None
    url: str | None = None


@dataclass(frozen=True)
class Section:
    """A table. A column `x_id` is not shown: it holds the node that column `x` names."""

    title: str
    rows: pl.DataFrame
    note: str = ""


@dataclass(frozen=True)
class Report:
    """A titled answer: summary lines, then tables. All of it is plain text, never markup."""

    title: str
    facts: list[Fact] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
