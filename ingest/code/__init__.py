"""Flags, exported APIs and functions, read from patches and from the files at the tip."""

from ...data import checksum
from .idioms import git_options
from .patches import scan_patches
from .words import edited_words

__all__ = [
    "VERSION",
    "edited_words",
    "git_options",
    "scan_patches",
]

# Raise the number when the code that scans changes, so that stored commits are read again.
VERSION = 11 + checksum("idioms/*.*", "paths.toml")
