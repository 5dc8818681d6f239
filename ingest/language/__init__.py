"""Reads what commit messages name. spaCy and Polars are imported on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..config import Config
from .entity import Entity

if TYPE_CHECKING:
    import polars as pl

__all__ = ["VERSION", "Entity", "extract", "extract_facts"]

VERSION = 13  # Raise it when extraction changes, so that stored messages are read again.


def extract(text: str, *, config: Config | None = None) -> list[Entity]:
    """What a message or any longer text names, in order. Doubtful names are left out."""
    from .pipeline import find_entities
    from .references import name_other_projects

    [entities] = find_entities([text], config or Config())
    name_other_projects(text, entities)
    return [Entity(**entity.as_dict()) for entity in entities if entity.sure]


def extract_facts(messages: pl.DataFrame, config: Config) -> dict[str, pl.DataFrame]:
    """The `mentions` table of facts, for a table of `key` and `message`."""
    import polars as pl

    from ..schema import Entities
    from .pipeline import find_entities

    found = find_entities(messages["message"].fill_null("").to_list(), config)
    rows = (
        (key, e.kind, e.name, e.start, e.end, e.role or e.action, e.value, e.sure)
        for key, entities in zip(messages["key"].to_list(), found, strict=True)
        for e in entities
    )
    mentions = pl.DataFrame(list(rows), schema=Entities.COLUMNS, orient="row")
    return {"mentions": mentions}
