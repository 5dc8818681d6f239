"""Command-line options and configuration keys, read from syntax trees and from documents."""

from ....data import checksum
from .documents import may_name_options, text_options
from .reads import find_reads
from .scan import find_options, option_tables
from .words import kebab, says

__all__ = [
    "VERSION", "find_options", "find_reads", "kebab", "may_name_options", "option_tables", "says",
    "text_options",
]  # fmt: skip

# Raise the number when this package finds other options, so that stored files are parsed again.
VERSION = 5 + checksum("idioms/options/*")
