"""Files: which paths are one file, what commits do to each, and which change together."""
