"""Flags, exported APIs and functions, read from patches and from the files at the tip."""

from .patches import DEFINITIONS, FUNCTIONS, scan_patches
from .tip import TIP, scan_tip, scannable

__all__ = ["DEFINITIONS", "FUNCTIONS", "TIP", "VERSION", "scan_patches", "scan_tip", "scannable"]

# Raise it whenever scanning changes, so that stored commits are read again.
VERSION = 1
