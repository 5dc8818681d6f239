"""Reading commits from a saved or pasted text, without storing them."""

from .sources.texts import Text

__all__ = ["Text", "read_text"]


def read_text(data: bytes, name: str) -> Text:
    """Recognise the form of `data` and read its commits. `name` is for messages."""
    from .sources.texts.reading import read  # it loads Polars

    return read(data, name)
