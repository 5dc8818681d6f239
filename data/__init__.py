"""Vocabulary, saved queries, extraction rules and a made-up sample history."""

from pathlib import Path
from zlib import crc32

__all__ = ["checksum"]


def checksum(*patterns: str) -> int:
    """A number that changes with the content of the data files that match these globs.

    A version that includes it makes stored facts stale as soon as one of their rules is edited.
    """
    files = sorted(file for pattern in patterns for file in Path(__file__).parent.glob(pattern))
    return crc32("".join(file.read_text(encoding="utf-8") for file in files).encode())
