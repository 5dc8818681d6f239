"""Flags, exported APIs and functions, read from patches and from the files at the tip."""

from .idioms import git_options
from .patches import scan_patches
from .tip import scan_tip, scannable

__all__ = ["VERSION", "git_options", "scan_patches", "scan_tip", "scannable"]

# Raise it whenever scanning changes, so that stored commits are read again.
VERSION = 7
