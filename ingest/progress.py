"""How a run tells its caller how far it has come."""

from collections.abc import Callable

__all__ = ["Progress", "silent"]

Progress = Callable[[str, int, int], None]  # a stage's name, how much is done, and of how much


def silent(stage: str, done: int, total: int) -> None:
    """The `Progress` of a caller who wants none."""
