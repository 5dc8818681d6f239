"""The stored graph, and every question that can be asked of it."""

from .errors import CommitkgError
from .knowledge import KnowledgeGraph

__all__ = ["CommitkgError", "KnowledgeGraph"]
