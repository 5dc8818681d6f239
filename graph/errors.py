"""The errors that a user can act on. Each message names the cause and the next step."""

__all__ = ["CommitkgError", "DamagedSnapshotError", "NoGraphError"]


class CommitkgError(Exception):
    """The root of every error that commitkg raises on purpose."""


class NoGraphError(CommitkgError):
    """Nothing has been ingested into the graph's folder yet."""


class DamagedSnapshotError(CommitkgError):
    """The snapshot cannot be read. The facts can rebuild it."""
