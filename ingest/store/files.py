"""Writing files so that they survive a crash."""

import os
from pathlib import Path

__all__ = ["flush_folder", "write_durably"]


def write_durably(path: Path, data: bytes) -> None:
    """Replace a file in one step, which a crash either completes or leaves undone."""
    draft = path.with_name(path.name + ".new")
    draft.unlink(missing_ok=True)  # a link of that name must not be written through
    with draft.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def flush_folder(folder: Path) -> None:
    """Wait until the disk has a folder's files."""
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
