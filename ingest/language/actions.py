"""What a message says happens to a flag or function."""

from .reading import Reading


def find_actions(reading: Reading) -> None:
    """Not yet."""
