"""Commits from saved or pasted text, in whatever form it has. Importing this loads no Polars."""

from .decoding import MAX_BYTES, decode
from .record import Text

__all__ = ["MAX_BYTES", "Text", "decode", "read_text"]


def read_text(data: bytes, name: str) -> Text:
    """Recognise the form of `data` and read its commits. `name` is for messages."""
    from .reading import read

    return read(data, name)
