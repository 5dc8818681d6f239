"""The structure of code: each file's outline, and what the outlines of a tree amount to.

`parse.parse` reads one file, and `tree.resolve_files` joins them. docs/extending.md explains how to
add a language.
"""

from ....data import checksum

# Raise the number when this package makes other outlines, so that stored files are parsed again.
VERSION = 8 + checksum("syntax/*")
