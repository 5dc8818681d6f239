"""The forge of a repository, which gives every link to it."""

from polars import col

from ..forge import Forge, ForgeKind
from ..schema import Sources
from ..snapshot import Snapshot

__all__ = ["forge_of"]


def forge_of(snapshot: Snapshot, repository: str | None) -> Forge:
    """The forge of the repository with this id. An unknown one gives None for every page."""
    found = snapshot.table(Sources).filter(col("id").eq_missing(repository)).select("forge", "url")
    kind, home = found.row(0) if found.height else (None, None)
    return Forge(ForgeKind(kind) if kind else None, home)
