"""From sources to a stored graph. Importing this loads neither spaCy nor Polars."""

from .language import Entity, extract
from .run import Summary, ingest, list_sources, remove_sources
from .sources.texts.source import Pasted

__all__ = ["Entity", "Pasted", "Summary", "extract", "ingest", "list_sources", "remove_sources"]
