"""Linking: whatever needs the whole history. Facts go in, and the tables of a snapshot come out."""
