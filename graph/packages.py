"""Which package's folder a path lies in."""

from collections.abc import Container

__all__ = ["nearest_folder"]


def nearest_folder(path: str, folders: Container[str]) -> str:
    """The innermost of these folders that holds the path, or "" if none does."""
    folder = path.rpartition("/")[0]
    while folder and folder not in folders:
        folder = folder.rpartition("/")[0]
    return folder
