"""Tickets: which mentions are one ticket, and the commits that do its work."""
