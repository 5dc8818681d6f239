"""Reading a repository while a question is answered: the protocol of `graph.repository`."""

from .finding import find_repository
from .hunks import parse_patch

__all__ = ["find_repository", "parse_patch"]
