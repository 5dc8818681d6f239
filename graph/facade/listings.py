"""What the graph holds: the values that other methods take, and that a form offers."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence
    from datetime import date

    import polars as pl

    from ..snapshot import Snapshot

__all__ = ["ListingMethods"]


class ListingMethods:
    snapshot: Snapshot

    def table(self, name: str) -> pl.DataFrame:
        """One of the tables that `commitkg.graph.schema` describes."""
        return self.snapshot.table(name)

    def sources(self) -> pl.DataFrame:
        """Each repository and text: its `id`, `name`, `format`, `url`, `commits` and `notes`."""
        return self.snapshot.table("sources")

    def repositories(self) -> list[str]:
        """The names of the repositories."""
        from ..views.listings import repositories

        return repositories(self.snapshot)

    def homes(self, ids: Sequence[str]) -> dict[str, str]:
        """The name of the repository of each id that has one, in a graph with several."""
        from ..views.homes import homes

        return homes(self.snapshot, ids)

    def with_homes(self, rows: pl.DataFrame) -> pl.DataFrame:
        """A section's rows with a column `repository`, in a graph with several."""
        from ..views.homes import with_homes

        return with_homes(self.snapshot, rows)

    def commits(self, ids: Sequence[str]) -> pl.DataFrame:
        """The date, author and subject of the commits with these ids, as a story lists them."""
        from ..views.stories.counts import listed_commits

        return listed_commits(self.snapshot, ids)

    def refs(self, *, repository: str | None = None) -> pl.DataFrame:
        """The `id`, `name`, `kind` and `repository` of each tag and branch, newest first."""
        from ..views.listings import refs

        return refs(self.snapshot, repository)

    def refs_to_compare(
        self, new: str | None = None, *, repository: str | None = None
    ) -> tuple[str, str] | None:
        """The release before `new`, and `new`, which by default is the latest release.

        `new` may be a tag, a branch or a commit. None if the graph has fewer than two refs.
        """
        from ..views.listings import refs_to_compare

        return refs_to_compare(self.snapshot, new, repository)

    def repository_with(self, refs: Sequence[str]) -> str | None:
        """The name of the first repository that has the most of these tags, branches or commits."""
        from ..views.listings import repository_with

        return repository_with(self.snapshot, refs)

    def folders(self, *, repository: str | None = None) -> list[str]:
        """The paths of the folders that hold a file."""
        from ..views.scope import Scope, folders

        return folders(self.snapshot, Scope(repository))

    def files(self, *, repository: str | None = None) -> list[str]:
        """The paths of the files, other than those known to be deleted."""
        from ..views.listings import files

        return files(self.snapshot, repository)

    def kinds(self) -> list[str]:
        """The kinds of node that the graph has."""
        from ..views.listings import kinds

        return kinds(self.snapshot)

    def relations(self) -> list[str]:
        """The names of the edges that `neighbours` can follow."""
        from ..views.network import relation_names

        return relation_names(self.snapshot)

    def kinds_of_change(self) -> list[str]:
        """The kinds to which a comparison can be kept."""
        from ..views.comparisons.narrowing import KINDS

        return list(KINDS)

    def recent_fixes(self, *, repository: str | None = None) -> pl.DataFrame:
        """The short `sha` and the `subject` of the latest fixes on the main line, newest first."""
        from ..views.listings import recent_fixes

        return recent_fixes(self.snapshot, repository)

    def source_contents(self, sources: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        """The ids of these sources' commits, and the people whom they list, as names by id."""
        from ..views.listings import source_contents

        return source_contents(self.snapshot, sources)

    def days(self, *, repository: str | None = None) -> list[date]:
        """The days, in UTC, on which something was committed, in order."""
        from ..views.listings import days

        return days(self.snapshot, repository)

    def busiest(self, kind: str) -> tuple[str, str] | None:
        """The id and label of the node of this kind that has the most commits.

        The number of callers breaks a tie. Bots and catch-all tickets come last.
        """
        from ..views.listings import busiest

        return busiest(self.snapshot, kind)
