"""The public APIs of a tree, and how those of two trees differ. See docs/code.md."""
