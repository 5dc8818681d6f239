"""The history of lines, worked out from the hunks of each file's versions. No git is run."""
