"""The errors that a user can act on. Each message names the cause and the next step."""

from pathlib import Path

__all__ = ["CommitkgError", "DamagedSnapshotError", "NoGraphError", "OutdatedSnapshotError"]


class CommitkgError(Exception):
    """The root of every error that commitkg raises on purpose."""


class NoGraphError(CommitkgError):
    """Nothing has been ingested into the graph's folder yet."""


class DamagedSnapshotError(CommitkgError):
    """The snapshot cannot be read. The facts can rebuild it."""

    def __init__(self, graph: Path, cause: object) -> None:
        super().__init__(graph, cause)
        self.graph, self.cause = graph, cause

    def __str__(self) -> str:
        return (
            f"The graph in {self.graph} is damaged: {self.cause}. "
            "Run `commitkg ingest --rebuild` to rebuild it from its facts."
        )


class OutdatedSnapshotError(DamagedSnapshotError):
    """The snapshot was made for another schema. `KnowledgeGraph.open` links it again."""

    def __str__(self) -> str:
        return f"Another commitkg stored {self.graph}. Open it with `KnowledgeGraph.open`."
