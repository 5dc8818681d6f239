"""The structure of code: each file's outline, and what the outlines of a tree amount to.

`parse.parse` reads one file, and `tree.resolve` joins them. docs/structure.md explains how to add
a language.
"""

# Raise it whenever outlines change, so that stored files are parsed again.
VERSION = 2
