"""The forms of text that hold commits, one module for each. Importing this loads no Polars."""

from .decoding import MAX_BYTES, decode
from .record import Text

__all__ = ["MAX_BYTES", "Text", "decode"]
