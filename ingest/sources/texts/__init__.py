"""The forms of text that hold commits, one module for each. Importing this loads no Polars."""

from ..record import Text
from .decoding import MAX_BYTES, decode

__all__ = ["MAX_BYTES", "Text", "decode"]
