"""Command-line options and configuration keys, read from syntax trees and from documents."""

from ....data import checksum
from .reads import find_reads
from .scan import FileOptions, find_options
from .words import kebab, says

__all__ = ["VERSION", "FileOptions", "find_options", "find_reads", "kebab", "says"]

# Raise the number when this package finds other options, so that stored files are parsed again.
VERSION = 5 + checksum("idioms/options/*")
