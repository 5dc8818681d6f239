"""Finding things, their stories, and what lies between two releases."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..report import Report
    from ..repository import Repository
    from ..snapshot import Snapshot
    from ..views.comparisons.commits import Comparison
    from ..views.comparisons.notes import ReleaseNotes
    from ..views.stories import Message
    from ..views.subjects.lines import LineHistory
    from ..views.subjects.symbols import SymbolLife
    from ..views.subjects.tickets import TicketWork

__all__ = ["HistoryMethods"]


class HistoryMethods:
    snapshot: Snapshot

    def _repository(self, source: str) -> Repository | None:
        raise NotImplementedError  # KnowledgeGraph finds it

    def _reading_ahead(self) -> AbstractContextManager[None]:
        """Most answers need these large tables, which are read while their code is imported."""
        from ..schema import Commits, Nodes

        return self.snapshot.reading_ahead(Nodes, Commits)

    def resolve(self, name: str, *, kinds: Sequence[str] = ()) -> str:
        """The id of the one thing that a name means. Raises `UnknownNameError` otherwise."""
        from ..views.names.resolve import resolve

        return resolve(self.snapshot, name, kinds=kinds)

    def show(self, name: str, *, kinds: Sequence[str] = ()) -> Report:
        """The story of one ticket, file, folder, flag, API, person, commit or release.

        `FILE:LINE` and `FILE:FIRST-LAST` give that of some lines.
        """
        with self._reading_ahead():
            from ..views.stories import show

            return show(self.snapshot, name, kinds=kinds, repositories=self._repository)

    def message(self, commit: str) -> Message:
        """A commit's whole message, and where it names something."""
        from ..views.stories import message

        return message(self.snapshot, self.resolve(commit, kinds=["commit"]))

    def compare(
        self,
        old: str,
        new: str,
        *,
        repository: str | None = None,
        paths: Sequence[str] = (),
        kinds: Sequence[str] = (),
        like: str | None = None,
    ) -> Report:
        """The changes that the tag, branch or commit `new` has and `old` lacks.

        `paths` keeps to those that change any of these files or folders, and `kinds` to those of
        any of these kinds, such as `fix`, `feature` or `breaking`. `like` describes a symptom that
        `new` has and `old` had not: the first section then ranks the changes that may cause it.
        """
        with self._reading_ahead():
            from ..views.releases import word_comparison

            gap = self.comparison(old, new, repository=repository, paths=paths, kinds=kinds)
        report = word_comparison(self.snapshot, gap)
        if like is None:
            return report
        from ..search.suspects import with_suspects

        return with_suspects(self.snapshot, report, gap.commits, like)

    def comparison(
        self,
        old: str,
        new: str,
        *,
        repository: str | None = None,
        paths: Sequence[str] = (),
        kinds: Sequence[str] = (),
    ) -> Comparison:
        """What `compare` puts into words, as a value for programs."""
        from ..views.comparisons.commits import comparison

        return comparison(
            self.snapshot,
            old,
            new,
            repository=repository,
            paths=paths,
            kinds=kinds,
            repositories=self._repository,
        )

    def release_notes(
        self,
        old: str,
        new: str,
        *,
        repository: str | None = None,
        paths: Sequence[str] = (),
        kinds: Sequence[str] = (),
    ) -> ReleaseNotes:
        """A comparison by pull request or ticket, with its contributors, as a value."""
        from ..views.comparisons.notes import release_notes

        gap = self.comparison(old, new, repository=repository, paths=paths, kinds=kinds)
        return release_notes(self.snapshot, gap)

    def line_history(self, name: str) -> LineHistory:
        """Each commit that made the lines `FILE:LINE` or `FILE:FIRST-LAST`, and what it did."""
        from ..views.subjects.lines import line_history

        return line_history(self.snapshot, self._repository, name)

    def ticket_work(self, name: str) -> TicketWork:
        """A ticket's commits, what became of each change, and what was reverted."""
        from ..views.subjects.tickets import ticket_work

        return ticket_work(self.snapshot, name)

    def symbol_life(self, name: str) -> SymbolLife:
        """Where a flag or API stands, what happened to it, and the releases that have it."""
        from ..views.subjects.symbols import symbol_life

        return symbol_life(self.snapshot, name)
