"""Reads what commit messages name. spaCy is imported on first use."""

from collections.abc import Mapping

from ..config import Config
from .entity import Entity

__all__ = ["VERSION", "Entity", "extract", "prepare", "read_messages"]

VERSION = 16  # Raise it when extraction changes, so that stored messages are read again.

_TYPICAL_MESSAGE = """Add --dim to lamp.c, and use USE_OIL in light_wick() as in commit 3f9c2ab41d

Thanks to Peter Quill. Fixes #7 and https://example.org/lamp/issues/8.

Signed-off-by: Ada Quill <ada@example.org>"""


def extract(text: str, *, config: Config | None = None) -> list[Entity]:
    """What a message or any longer text names, in order. Doubtful names are left out."""
    from .pipeline import find_entities
    from .references import name_other_projects

    [entities] = find_entities([text], config or Config())
    name_other_projects(text, entities)
    return [Entity(**entity.as_dict()) for entity in entities if entity.sure]


def read_messages(messages: Mapping[str, str | None], config: Config) -> list[tuple]:
    """The rows of `Entities` for some messages, by their keys. Equal messages are read once.

    It takes and gives plain values, so that a worker process need not import Polars.
    """
    from .pipeline import find_entities

    distinct = list(dict.fromkeys(message for message in messages.values() if message))
    found = dict(zip(distinct, find_entities(distinct, config), strict=True))
    return [
        (key, e.kind, e.name, e.start, e.end, e.role or e.action, e.value, e.sure)
        for key, message in messages.items()
        if message
        for e in found[message]
    ]


def prepare() -> None:
    """Import spaCy, and load the rules and compile the patterns that most messages need."""
    read_messages({"": _TYPICAL_MESSAGE}, Config())
