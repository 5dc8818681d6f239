"""Releases and branches, and the release that first ships each change."""
