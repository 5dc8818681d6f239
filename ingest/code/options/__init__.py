"""Command-line options and configuration keys, read from syntax trees and from documents."""

from .documents import may_name_options, text_options
from .scan import find_options, option_tables
from .words import kebab, says

__all__ = [
    "VERSION", "find_options", "kebab", "may_name_options", "option_tables", "says", "text_options",
]  # fmt: skip

# Raise it whenever what is found in a file changes, so that stored files are parsed again.
VERSION = 4
