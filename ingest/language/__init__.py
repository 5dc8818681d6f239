"""Reads what commit messages name. spaCy and Polars are imported on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..config import Config
from .entity import Entity

if TYPE_CHECKING:
    import polars as pl

__all__ = ["VERSION", "Entity", "extract", "extract_facts"]

VERSION = 9  # Raise it when extraction changes, so that stored messages are read again.


def extract(text: str, *, config: Config | None = None) -> list[Entity]:
    """The entities that a message, or any longer text, surely names, in the text's order."""
    from .pipeline import read_messages
    from .references import name_other_projects

    [entities] = read_messages([text], config or Config())
    name_other_projects(text, entities)
    return [entity for entity in entities if entity.sure]


def extract_facts(messages: pl.DataFrame, config: Config) -> dict[str, pl.DataFrame]:
    """The `mentions` and `kinds` tables of facts, for a table of `key` and `message`."""
    import polars as pl

    from ..schema import Entities
    from .kinds import change_kinds
    from .pipeline import read_messages

    found = read_messages(messages["message"].fill_null("").to_list(), config)
    rows = (
        (key, e.kind, e.name, e.start, e.end, e.role or e.action, e.value, e.sure)
        for key, entities in zip(messages["key"].to_list(), found, strict=True)
        for e in entities
    )
    mentions = pl.DataFrame(list(rows), schema=Entities.COLUMNS, orient="row")
    return {"mentions": mentions, "kinds": change_kinds(messages, mentions)}
