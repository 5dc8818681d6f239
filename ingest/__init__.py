"""From sources to a stored graph. Importing this loads neither spaCy nor Polars."""

from .language import Entity, extract
from .progress import Progress
from .run import ingest, list_sources, remove_sources, update_sources
from .sources.texts.decoding import MAX_BYTES, decode
from .sources.texts.source import Pasted
from .writer import Summary

__all__ = [
    "MAX_BYTES",
    "Entity",
    "Pasted",
    "Progress",
    "Summary",
    "decode",
    "extract",
    "ingest",
    "list_sources",
    "remove_sources",
    "update_sources",
]
