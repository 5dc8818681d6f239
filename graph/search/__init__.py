"""Searching in plain words: the names in a text, what it asks, and the commits that fit it."""
