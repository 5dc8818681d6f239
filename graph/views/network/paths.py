"""How two nodes are connected."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl
from polars import col

from ...errors import CommitkgError
from ...model import Kind
from ...report import Fact, Report, Section
from ...schema import Commits, Nodes
from ...snapshot import Snapshot, per_snapshot
from ...table import among
from ..scope import commit_table, noisy
from ..wording import label, named
from .edges import CHANGES_WITH, STRUCTURE, all_links, edges_where
from .view import View, node_called, view_of

__all__ = ["as_report", "connect"]

_AVOIDED = 10_000.0  # the extra cost of a bot, a catch-all ticket, a ref, a merge or noise
# Structure would connect any two nodes, and an edge of co-change would hide the commit behind it.
_FOLLOWED = ~among("relation", [*STRUCTURE, CHANGES_WITH])


@dataclass(frozen=True)
class _Network:
    """The nodes, numbered; the ends of each edge, both ways round; and each node's cost."""

    ids: pl.Series
    tails: np.ndarray
    heads: np.ndarray
    cost: np.ndarray


def connect(snapshot: Snapshot, a: str, b: str) -> View:
    """The cheapest path from `a` to `b`, where a node costs the square root of its degree."""
    a, b = node_called(snapshot, a), node_called(snapshot, b)
    nodes = _cheapest_path(_network(snapshot), a, b)
    if not nodes:
        names = f"{label(snapshot, a)} to {label(snapshot, b)}"
        raise CommitkgError(f"No commit connects {names}. `commitkg show` tells each one's story.")
    edges = edges_where(snapshot, among("source", nodes), among("target", nodes), _FOLLOWED)
    steps = [edges.filter(among("source", s), among("target", s))[:1] for s in pairwise(nodes)]
    return view_of(snapshot, nodes, pl.concat([edges.clear(), *steps]))


def as_report(snapshot: Snapshot, view: View) -> Report:
    """A path as a table of its edges."""
    subjects = commit_table(snapshot).select("subject", source="id")
    steps = view.edges.join(subjects, on="source", how="left", maintain_order="left")
    steps = steps.select(
        col("source").alias("from"), "relation", col("target").alias("to"), "subject"
    )
    labels = view.nodes["label"]
    return Report(
        f"From {labels[0]} to {labels[-1]}",
        [Fact("Path", " > ".join(labels))],
        [Section("Steps", named(snapshot, steps, "from", "to"))],
    )


def _cheapest_path(network: _Network, a: str, b: str) -> list[str]:
    """Bellman-Ford over arrays: networkx would take seconds only to load a large history."""
    start, end = (int((network.ids == id).arg_true()[0]) for id in (a, b))
    distance, before = np.full(len(network.ids), np.inf), np.full(len(network.ids), -1)
    distance[start] = 0
    changed = distance == 0
    while changed.any():
        active = np.flatnonzero(changed[network.tails])
        tail, head = network.tails[active], network.heads[active]
        offer = distance[tail] + np.where(head == end, 0, network.cost[head])
        last = distance.copy()
        np.minimum.at(distance, head, offer)
        won = (offer == distance[head]) & (offer < last[head])
        before[head[won]] = tail[won]
        changed = (distance < last) & (distance < distance[end])
    if distance[end] == np.inf:
        return []
    path = [end]
    while path[-1] != start:
        path.append(int(before[path[-1]]))
    return network.ids.gather(path[::-1]).to_list()


@per_snapshot
def _network(snapshot: Snapshot) -> _Network:
    nodes = snapshot.table(Nodes)
    numbers = col("source", "target").cast(pl.Enum(nodes["id"]), strict=False).to_physical()
    ends = all_links(snapshot).filter(_FOLLOWED).select(numbers.cast(pl.Int32)).drop_nulls()
    source, target = (end.to_numpy() for end in ends)
    tails, heads = np.concatenate([source, target]), np.concatenate([target, source])
    noise = snapshot.table(Commits).filter(col("noise").is_not_null() | col("merge"))["id"]
    is_ref = among("kind", [Kind.RELEASE, Kind.BRANCH])
    avoided = nodes.select(among("id", pl.concat([noisy(snapshot), noise])) | is_ref)
    degree = np.bincount(tails, minlength=nodes.height)
    cost = np.sqrt(degree) + np.where(avoided.to_series().to_numpy(), _AVOIDED, 0)
    return _Network(nodes["id"], tails, heads, cost)
