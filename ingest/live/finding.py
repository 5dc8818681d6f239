"""Finding the repository from which a source was ingested."""

from pathlib import Path

from ...graph.snapshot import read_manifest
from ..sources.git.command import Git, GitError
from ..sources.git.source import GitSource
from ..sources.git.urls import is_url
from ..store.sources import load_sources
from .repository import LiveRepository

__all__ = ["find_repository"]


def find_repository(graph: Path, source_id: str) -> LiveRepository | None:
    """None for a text, and for a repository that is gone or has given way to another."""
    for source in load_sources(graph, read_manifest(graph)["sources"]):
        if source.id == source_id and isinstance(source, GitSource):
            for folder, work_tree in _places(graph, source):
                git = Git(folder, objects_only=True)
                if _holds(git, source):
                    return LiveRepository(git, work_tree)
    return None


def _places(graph: Path, source: GitSource) -> list[tuple[Path, Path | None]]:
    """Each git directory that may be the source's, with its work tree."""
    if not source.location or is_url(source.location):
        return [(graph / "clones" / Path(source.objects).name, None)]
    location = Path(source.location)
    ingested = (Path(source.objects), location if (location / ".git").exists() else None)
    moved_with_its_graph = (graph.parent / ".git", graph.parent)
    return [ingested, moved_with_its_graph]


def _holds(git: Git, source: GitSource) -> bool:
    if not (source.root and git.path.exists()):
        return False
    try:
        git.run("cat-file", "-e", source.root.split()[0])
    except GitError:
        return False
    return True
