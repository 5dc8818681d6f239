"""Where work happens, who does it and what changes together.

Each answer may be narrowed to a folder, to the commits from `since` to `until` (both included) and
to one repository.
"""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

    from ..report import Report
    from ..snapshot import Snapshot
    from ..views.scope import Scope

__all__ = ["RankingMethods"]


class RankingMethods:
    snapshot: Snapshot

    def hotspots(
        self,
        folder: str | None = None,
        *,
        since: date | None = None,
        until: date | None = None,
        repository: str | None = None,
    ) -> Report:
        """Files, by how often they were changed and fixed lately."""
        from ..views import rankings

        scope = self._scope(folder, since, until, repository)
        return rankings.hotspots(self.snapshot, scope)

    def owners(
        self,
        folder: str | None = None,
        *,
        since: date | None = None,
        until: date | None = None,
        repository: str | None = None,
    ) -> Report:
        """Who wrote each folder and file, and its bus factor."""
        from ..views import rankings

        scope = self._scope(folder, since, until, repository)
        return rankings.owners(self.snapshot, scope)

    def clusters(
        self,
        folder: str | None = None,
        *,
        since: date | None = None,
        until: date | None = None,
        repository: str | None = None,
    ) -> Report:
        """The groups of files that change together, one section for each."""
        from ..views import rankings

        scope = self._scope(folder, since, until, repository)
        return rankings.clusters(self.snapshot, scope)

    def overview(
        self,
        folder: str | None = None,
        *,
        since: date | None = None,
        until: date | None = None,
        repository: str | None = None,
    ) -> Report:
        """Ownership, people, flag changes, clusters and tickets, one section for each."""
        from ..views import rankings

        scope = self._scope(folder, since, until, repository)
        return rankings.overview(self.snapshot, scope)

    def totals(
        self,
        folder: str | None = None,
        *,
        since: date | None = None,
        until: date | None = None,
        repository: str | None = None,
    ) -> dict[str, int]:
        """How many commits there are, and how many files, people and so on they involve."""
        from ..views import analyses

        scope = self._scope(folder, since, until, repository)
        return analyses.totals(self.snapshot, scope)

    def activity(
        self,
        folder: str | None = None,
        *,
        since: date | None = None,
        until: date | None = None,
        repository: str | None = None,
        name: str | None = None,
        every: str = "1mo",
    ) -> pl.DataFrame:
        """The `commits` of each `kind` in each `period`, or only those that involve `name`."""
        from ..views import analyses
        from ..views.names.resolve import resolve

        scope = self._scope(folder, since, until, repository)
        return analyses.activity(
            self.snapshot, scope, every=every, node=name and resolve(self.snapshot, name)
        )

    def changes(
        self,
        names: Sequence[str],
        *,
        folder: str | None = None,
        since: date | None = None,
        until: date | None = None,
        repository: str | None = None,
    ) -> Report:
        """The changes that rankings count for all of these files, folders, authors and tickets."""
        from ..views.stories.counts import counted_changes

        names = [names] if isinstance(names, str) else names
        return counted_changes(self.snapshot, names, self._scope(folder, since, until, repository))

    def _scope(
        self, folder: str | None, since: date | None, until: date | None, repository: str | None
    ) -> Scope:
        from ..views.names.resolve import folder_path
        from ..views.scope import Scope

        path = folder_path(self.snapshot, folder) if folder else None
        return Scope(repository, since, until, path)
