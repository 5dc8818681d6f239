"""Finding the stored source that a repository corresponds to.

In doubt, the repository becomes a new source, since that loses nothing.
"""

from dataclasses import dataclass
from pathlib import Path

from ..graph.errors import CommitkgError
from .sources.git.repository import Repository, is_repository, open_repository
from .sources.git.source import GitSource
from .sources.git.urls import forge_url, is_url
from .store.sources import state_folder

__all__ = ["Candidate", "is_at", "is_like", "recognise"]


@dataclass(frozen=True)
class Candidate:
    """A repository that was found at a place."""

    repository: Repository
    location: str
    url: str | None  # the forge's page


def recognise(graph: Path, found: Candidate, stored: list[GitSource]) -> GitSource | None:
    """The source that was read from the same place, or else one that has moved to this place."""
    # A shallow clone would take the older commits out of the graph.
    stored = [source for source in stored if not (source.tips and found.repository.boundary)]
    here = [source for source in stored if is_at(source, found.location)]
    here.sort(key=lambda source: not _holds_main_line(found.repository, source))
    for source in here:
        if _is_still(graph, source, found):
            return source
    elsewhere = (source for source in stored if source not in here)
    return next((source for source in elsewhere if _has_moved(graph, source, found)), None)


def is_at(source: GitSource, location: str) -> bool:
    """Whether a source was read from this location, or from what is now a symbolic link to it."""
    stored = source.location or ""
    return stored == location or (not is_url(stored) and Path(stored).resolve() == Path(location))


def is_like(source: GitSource, found: Candidate) -> bool:
    """Whether the candidate is a clone of the source's repository.

    A first commit in common does not show that, since it may come from a template.
    """
    if source.url and found.url:
        return source.url.lower() == found.url.lower()
    origin = (found.repository.remote or "").removeprefix("file://").rstrip("/")
    return origin == source.location or _holds_main_line(found.repository, source)


def _is_still(graph: Path, source: GitSource, found: Candidate) -> bool:
    """Whether the repository at a source's location is still that source, even if rewritten."""
    repository = found.repository
    if is_url(found.location) or not source.commits or _holds_main_line(repository, source):
        return True
    before, now = source.url or source.origin, found.url or repository.remote
    if before and now:
        return before.lower() == now.lower()
    same_root = source.root is not None and repository.reaches([source.root])
    return same_root or _is_rewrite(graph, source, found)


def _has_moved(graph: Path, source: GitSource, found: Candidate) -> bool:
    """Whether the source has left its location, and the candidate is it or a clone of it."""
    place = (source.location or "").removeprefix("file://")
    if is_url(place):  # a URL that does not answer may come back, so only its other spellings count
        return is_url(found.location) and bool(source.url and found.url) and is_like(source, found)
    try:
        if not is_repository(Path(place)):
            return is_like(source, found) or _is_rewrite(graph, source, found)
        if not is_like(source, found):
            return False
        if _was_copied_with_graph(graph, source, found):
            return True
        there = open_repository(Path(place))
        return not _is_still(graph, source, Candidate(there, place, forge_url(there.remote)))
    except (CommitkgError, OSError):  # a place that cannot be read now may still hold the source
        return False


def _was_copied_with_graph(graph: Path, source: GitSource, found: Candidate) -> bool:
    """Whether the candidate and the graph inside it were copied together from the source."""
    if not graph.resolve().is_relative_to(found.location):
        return False
    original = Path(source.location or "") / graph.resolve().relative_to(found.location)
    return original != graph.resolve() and state_folder(original, source).is_dir()


def _holds_main_line(repository: Repository, source: GitSource) -> bool:
    """Whether a repository has the source's newest commit, even if no ref reaches it any more."""
    newest = source.tips[0] if source.tips else source.root
    if newest is None:
        return False
    found = repository.git.text("cat-file", "--batch-check=%(objecttype)", stdin=newest.encode())
    return found == "commit"


def _is_rewrite(graph: Path, source: GitSource, found: Candidate) -> bool:
    if source.url and found.url and source.url.lower() != found.url.lower():
        return False
    from .rewrites import is_rewrite  # it needs Polars, which a run with nothing new does without

    return is_rewrite(graph, source, found.repository)
