"""The graph as a Python object."""


class KnowledgeGraph:
    """A stored graph."""
