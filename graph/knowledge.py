"""The graph as a Python object, which is all that the command line, dashboard and MCP server call.

Most methods are in `facade`, by subject. Those here may need `commitkg.ingest`: this is the one
module of `graph` that may import it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import CommitkgError, OutdatedSnapshotError
from .facade.history import HistoryMethods
from .facade.listings import ListingMethods
from .facade.network import NetworkMethods
from .facade.queries import QueryMethods
from .facade.rankings import RankingMethods
from .snapshot import DEFAULT_GRAPH, Snapshot

if TYPE_CHECKING:
    import polars as pl

    from .backports.value import Backport
    from .impact import Impact, ProposedChange
    from .impact.backtest import Backtest
    from .origins.answer import Origin
    from .repository import FileDiff, Repository
    from .search.findings import Findings

__all__ = ["KnowledgeGraph"]


class KnowledgeGraph(HistoryMethods, RankingMethods, NetworkMethods, QueryMethods, ListingMethods):
    """A stored graph as it was when opened. Open it again to see a later ingest."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._repositories: dict[str, Repository | None] = {}

    @classmethod
    def open(cls, graph: str | Path = DEFAULT_GRAPH) -> KnowledgeGraph:
        """Open a graph. One that another version of commitkg stored is first linked again."""
        try:
            return cls(Snapshot(graph))
        except OutdatedSnapshotError as error:
            folder = error.graph
        from ..ingest.migrate import open_migrated

        return cls(open_migrated(folder))

    @property
    def version(self) -> Path:
        """Where the state that this object reads is kept. Each change makes another."""
        return self.snapshot.path

    def is_current(self) -> bool:
        """False once a later ingest has changed the graph."""
        return self.snapshot.is_current()

    def stored_only(self) -> KnowledgeGraph:
        """The same graph, answering as if its repositories were gone. It says less, sooner."""
        return _StoredOnly(self.snapshot)

    def _repository(self, source: str) -> Repository | None:
        """The repository of the source with this id, for the answers that must read it."""
        from ..ingest.live import find_repository

        known = self._repositories.get(source)
        if known is None or not known.exists():
            known = self._repositories[source] = find_repository(self.snapshot.graph, source)
        return known

    def search(
        self, text: str, *, kinds: Sequence[str] = (), limit: int | None = 50
    ) -> pl.DataFrame:
        """The `id`, `kind`, `label` and `detail` of what fits words or a question, best first."""
        return self.answer(text, kinds=kinds, limit=limit).matches

    def answer(self, text: str, *, kinds: Sequence[str] = (), limit: int | None = 50) -> Findings:
        """All that a search finds: its `answers`, its `matches` and the saved queries that fit."""
        with self._reading_ahead():
            from .search.findings import search

            return search(
                self.snapshot, text, kinds=kinds, limit=limit,
                repositories=self._repository, extractor=self._extract,
            )  # fmt: skip

    def _extract(self, text: str) -> list[tuple[str, str, int, int]]:
        """What the extraction pipeline finds in a text, under this graph's configuration."""
        from ..ingest.language import extract
        from ..ingest.store.settings import Settings

        entities = extract(text, config=Settings.load(self.snapshot.graph).config)
        return [(each.kind, each.name, each.start, each.end) for each in entities]

    def impact(
        self,
        files: Sequence[str] | ProposedChange = (),
        message: str | None = None,
        author: str | None = None,
        limit: int = 100,
        repository: str | None = None,
        *,
        diff: str | None = None,
    ) -> Impact:
        """What else a change affects: one to these files, flags, APIs or tickets, or a `diff`'s."""
        from .impact import impact

        if diff is not None:
            files = _change_in(diff, files)
        return impact(
            self.snapshot,
            files,
            message=message,
            author=author,
            limit=limit,
            repository=repository,
            repositories=self._repository,
        )

    def origin(
        self,
        name: str | None = None,
        *,
        diff: str | None = None,
        message: str | None = None,
        repository: str | None = None,
    ) -> Origin:
        """The commits that brought a bug, and the releases and branches that have it.

        The fix is the commit or ticket `name`, a `diff`'s text, or else the uncommitted work.
        `message` is its draft subject.
        """
        from .origins.answer import origin_of_diff, origin_of_name, uncommitted_work

        if name is not None:
            if diff is not None:
                raise CommitkgError("Give either a fix or a diff, not both.")
            return origin_of_name(self.snapshot, self._repository, name, message, repository)
        if diff is None:
            files, repository = uncommitted_work(self.snapshot, self._repository, repository)
        else:
            files, own_message = _files_in(diff)
            message = message or own_message
        return origin_of_diff(self.snapshot, self._repository, files, message, repository)

    def backport(self, fix: str, to: str, *, repository: str | None = None) -> Backport:
        """Whether the branch, tag or commit `to` needs a fix, and the picks that take it there.

        `fix` is a commit, a pull request's merge or a ticket.
        """
        from .backports.answer import backport

        return backport(self.snapshot, self._repository, fix, to, repository)

    def backtest(
        self,
        *,
        commits: int = 500,
        seed: int = 0,
        repository: str | None = None,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> Backtest:
        """How often `impact` would have been right about the latest commits."""
        from .impact.backtest import backtest

        return backtest(
            self.snapshot,
            commits=commits,
            seed=seed,
            repository=repository,
            progress=progress,
            repositories=self._repository,
        )


class _StoredOnly(KnowledgeGraph):
    def _repository(self, source: str) -> Repository | None:
        return None


def _change_in(diff: str, files: Sequence[str] | ProposedChange) -> ProposedChange:
    from ..ingest.change import from_patch

    if files:
        raise CommitkgError("Give either files or a diff, not both.")
    return from_patch(diff)


def _files_in(diff: str) -> tuple[list[FileDiff], str | None]:
    """What a patch does to each file, and its message if it has one."""
    from ..ingest.live import parse_patch
    from ..ingest.sources.texts.patches import read_patch

    patch = read_patch(diff)
    return parse_patch(patch.diff), patch.message
