"""Reading the patch that `--diff` names."""

import os
import sys

__all__ = ["read_patch"]


def read_patch(name: str) -> str | None:
    """The text of a file, or for `-` of standard input. None for anything else, such as a range."""
    from ...ingest import MAX_BYTES, decode

    if name != "-" and not os.path.isfile(name):
        return None
    with sys.stdin.buffer if name == "-" else open(name, "rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    return decode(data, "The patch", errors="replace") if data else ""
