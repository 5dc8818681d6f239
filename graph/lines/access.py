"""What a snapshot and its repository offer for following lines, and why they may offer nothing."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from ..repository import Repository
from ..schema import Commits
from ..snapshot import Snapshot, per_snapshot
from .tracing import Tracer
from .versions import file_versions

__all__ = ["NO_HUNKS", "NO_TEXT", "tracing"]

NO_HUNKS = (
    "A text gives none, and neither does a partial clone, a history read with --no-diffs, or a "
    "graph of an older commitkg. Ingest the repository with its diffs."
)
NO_TEXT = "The repository is no longer where it was ingested, so its lines cannot be read."


@contextmanager
def tracing(
    snapshot: Snapshot, repository: Repository | None, ignored: Collection[int] = ()
) -> Iterator[Tracer | None]:
    """A tracer that reads from the repository, or None if there is no repository."""
    if repository is None:
        yield None
        return
    with repository.reading() as read:
        yield Tracer(file_versions(snapshot), _shas(snapshot), read, ignored)


@per_snapshot
def _shas(snapshot: Snapshot) -> list[str]:
    return snapshot.table(Commits, "sha")["sha"].to_list()
