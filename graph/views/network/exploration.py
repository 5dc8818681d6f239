"""A picture that grows as a person expands its nodes."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from polars import col

from ...errors import CommitkgError
from ...snapshot import Snapshot, per_snapshot
from ...table import among
from ..scope import commits_involving
from .nearby import cluster_view, neighbours
from .paths import connect
from .positions import Positions, layout
from .view import View, merge, node_called

__all__ = ["Exploration", "explore"]

_FIRST = 14  # neighbours of the start
_FURTHER = 6  # about how many an expansion adds
_MOST = 150


@dataclass(frozen=True)
class Exploration:
    """The first node is the start. `left_out` counts each expanded node's other neighbours.

    `note` says why the start stands alone, or nearly, if it does.
    """

    view: View
    positions: Positions
    left_out: dict[str, int]
    note: str = ""

    @property
    def is_full(self) -> bool:
        """Whether it has too many nodes to grow further."""
        return len(self.positions) >= _MOST


def explore(
    snapshot: Snapshot,
    names: Sequence[str],
    *,
    to: str | None = None,
    expanded: Sequence[str] = (),
    **filters: Hashable,
) -> Exploration:
    """The picture after each expansion in turn. `filters` are those of `neighbours`."""
    names = [names] if isinstance(names, str) else names
    if not names:
        raise CommitkgError("There is nothing to explore. Give a name to start from.")
    ids = [node_called(snapshot, name) for name in names[:_MOST]]
    around = partial(_recent_neighbours(snapshot), **filters)
    left_out, note = {}, ""
    if to:
        view = connect(snapshot, ids[0], to)
    elif len(ids) > 1:
        view = cluster_view(snapshot, ids)
    else:
        view = around(ids[0], limit=_FIRST)
        left_out[ids[0]] = view.left_out
        note = _why_alone(snapshot, view, filters)
        if _is_only_listed(view):
            expanded = [*view.edges["source"], *expanded]
    positions = layout(view)
    for node in expanded:
        if node in positions and len(positions) < _MOST:
            more = _further(around, node, positions)
            # Derived edges between nodes that are already shown would join nearly every pair.
            edges = more.edges.filter(~(col("derived") & among("target", list(positions))))
            view, left_out[node] = merge([view, View(more.nodes, edges)]), more.left_out
            positions = layout(view, positions)
    return Exploration(view, positions, left_out, note)


def _why_alone(snapshot: Snapshot, view: View, filters: Mapping[str, Hashable]) -> str:
    id, name = view.nodes["id", "label"].row(0)
    if view.edges.is_empty() and (filters.get("since") or filters.get("until")):
        days = commits_involving(snapshot, id)["committed"].drop_nulls().dt.date()
        span = f"Its commits run from {days.min()} to {days.max()}. " if len(days) else ""
        return (
            f"{name} has no such neighbour in that period. {span}"
            "A period leaves out imports, calls and whatever else has no date."
        )
    if view.edges.is_empty() and any(filters.values()):
        return f"{name} has no neighbour that passes these filters."
    if view.edges.is_empty():
        return f"The graph links {name} to nothing."
    if _is_only_listed(view):
        return f"A text lists {name} as a contributor, without saying which commit is whose."
    return ""


def _is_only_listed(view: View) -> bool:
    """Whether the start is a person of whom the view shows nothing but the texts that list them."""
    ends = set(view.edges["relation", "target"].rows())
    return ends == {("contributor", view.nodes.item(0, "id"))}


def _further(around: Callable[..., View], node: str, shown: Positions) -> View:
    """As many of a node's neighbours as it takes for some to be new."""
    size = _FURTHER
    while True:
        more = around(node, limit=size)
        if not more.left_out or len({*more.nodes["id"]} - {*shown}) > _FURTHER // 2:
            return more
        size += _FURTHER


@per_snapshot
def _recent_neighbours(snapshot: Snapshot) -> Callable[..., View]:
    """`neighbours`, remembered: each expansion repeats all those before it."""
    return lru_cache(128)(partial(neighbours, snapshot))
