"""Finding things, their stories, and what lies between two releases."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

    from ..report import Report
    from ..snapshot import Snapshot
    from ..views.stories import Message

__all__ = ["HistoryMethods"]


class HistoryMethods:
    snapshot: Snapshot

    def search(
        self, text: str, *, kinds: Sequence[str] = (), limit: int | None = 50
    ) -> pl.DataFrame:
        """The `id`, `kind`, `label` and `detail` of what fits a text, best first."""
        from ..views.search import search

        return search(self.snapshot, text, kinds=kinds, limit=limit)

    def resolve(self, name: str, *, kinds: Sequence[str] = ()) -> str:
        """The id of the one thing that a name means. Raises `UnknownNameError` otherwise."""
        from ..views.search import resolve

        return resolve(self.snapshot, name, kinds=kinds)

    def show(self, name: str, *, kinds: Sequence[str] = ()) -> Report:
        """The story of one ticket, file, folder, flag, API, person, commit or release."""
        from ..views.search import subject_of
        from ..views.stories import show

        story = show(self.snapshot, name, kinds=kinds)
        return replace(story, subject=subject_of(self.snapshot, name, kinds))

    def message(self, commit: str) -> Message:
        """A commit's whole message, and where it names something."""
        from ..views.stories import message

        return message(self.snapshot, self.resolve(commit, kinds=["commit"]))

    def compare(self, old: str, new: str, *, repository: str | None = None) -> Report:
        """The changes that the tag, branch or commit `new` has and `old` lacks."""
        from ..views.releases import compare

        return compare(self.snapshot, old, new, repository=repository)
