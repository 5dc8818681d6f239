"""Flags, exported APIs and functions, read from patches and from the files at the tip."""

from .idioms import git_options
from .patches import scan_patches
from .tip import scan_tip, scannable
from .words import edited_words, holds_words, tip_words

__all__ = [
    "VERSION",
    "edited_words",
    "git_options",
    "holds_words",
    "scan_patches",
    "scan_tip",
    "scannable",
    "tip_words",
]

# Raise it whenever scanning changes, so that stored commits are read again.
VERSION = 11
