"""Functions, classes, imports and calls."""
