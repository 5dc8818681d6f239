"""Flags, exported APIs and functions, read from patches and from the files at the tip."""

from ...data import checksum

# Raise the number when the code that scans changes, so that stored commits are read again.
VERSION = 11 + checksum("idioms/*.*", "paths.toml")
