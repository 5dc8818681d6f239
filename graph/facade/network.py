"""Pieces of the graph that are small enough to draw."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..report import Report
    from ..snapshot import Snapshot
    from ..views.network import Exploration, Positions, View

__all__ = ["NetworkMethods"]


class NetworkMethods:
    snapshot: Snapshot

    def connect(self, a: str, b: str) -> Report:
        """How two things are connected, by a path that avoids hubs."""
        from ..views import network

        return network.as_report(self.snapshot, network.connect(self.snapshot, a, b))

    def neighbours(
        self,
        name: str,
        *,
        kinds: Sequence[str] = (),
        relations: Sequence[str] = (),
        since: date | None = None,
        until: date | None = None,
        limit: int = 25,
    ) -> View:
        """A node with its strongest neighbours."""
        from ..views.network import neighbours

        return neighbours(
            self.snapshot, name,
            kinds=kinds, relations=relations, since=since, until=until, limit=limit,
        )  # fmt: skip

    def explore(
        self,
        names: Sequence[str],
        *,
        to: str | None = None,
        expanded: Sequence[str] = (),
        kinds: Sequence[str] = (),
        relations: Sequence[str] = (),
        since: date | None = None,
        until: date | None = None,
    ) -> Exploration:
        """A picture of one node's neighbours, of its path `to` another, or of several files.

        It grows by the neighbours of each id in `expanded`, in turn.
        """
        from ..views.network import explore

        return explore(
            self.snapshot, names, to=to, expanded=expanded,
            kinds=tuple(kinds), relations=tuple(relations), since=since, until=until,
        )  # fmt: skip

    def subjects(self, view: View) -> dict[str, str]:
        """The subject of each commit in a view, by its id."""
        from ..views.network import subjects

        return subjects(self.snapshot, view)

    @staticmethod
    def layout(view: View, known: Positions | None = None) -> Positions:
        """Where to draw each node of a view, in pixels. The `known` positions stay."""
        from ..views.network import layout

        return layout(view, known)
