"""Pieces of the graph small enough to draw: a node's neighbours, and a path between two nodes."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count, pairwise

import numpy as np
import polars as pl
from polars import col

from ..errors import CommitkgError
from ..report import Fact, Report, Section
from ..snapshot import Snapshot, per_snapshot
from ..table import among
from .scope import (
    Scope,
    commit_table,
    commits_in,
    folder_table,
    involvement,
    label,
    named,
    noisy,
    ranked,
)
from .search import resolve

__all__ = [
    "RELATIONS",
    "View",
    "as_report",
    "cluster_view",
    "connect",
    "layout",
    "merge",
    "neighbours",
]

RELATIONS = (
    "shares-commits", "changes-with", "touches", "mentions", "author", "committer", "reviewer",
    "recorded-author", "credits", "adds", "removes", "renames", "changes-default",
    "declares-default", "defines", "uses", "renamed-to", "reverts", "relands", "cherry-picks",
    "fixes", "part-of", "released-in", "tip-of",
)  # fmt: skip
Point = tuple[float, float]
_LABEL_WIDTH, _LABEL_HEIGHT = 150, 64  # pixels
_LARGEST_SPRING = 300
_AVOIDED = 10_000.0


@dataclass(frozen=True)
class View:
    """`nodes` has id, kind, label and weight; `edges` has source, target, relation and weight."""

    nodes: pl.DataFrame
    edges: pl.DataFrame
    left_out: int = 0


def neighbours(
    snapshot: Snapshot,
    id: str,
    *,
    kinds: Sequence[str] = (),
    relations: Sequence[str] = (),
    since: date | None = None,
    until: date | None = None,
    limit: int = 25,
) -> View:
    """A node with its strongest neighbours. Each further one of a kind counts for less.

    Besides its own edges, a node `shares-commits` with whatever else its commits involve.
    """
    id = _node(snapshot, id)
    edges, commits = _edges(snapshot), commits_in(snapshot, Scope(since=since, until=until))
    own = edges.filter((col("source") == id) | (col("target") == id))
    mine = ranked(snapshot, commits.filter(among("id", own.filter(target=id)["source"])))
    shared = (
        involvement(snapshot)
        .filter(among("commit", mine["id"]), ~among("relation", ["committer", "released-in"]))
        .filter(col("node") != id, ~among("node", noisy(snapshot)))
        .group_by(target="node")
        .agg(weight=col("commit").n_unique().cast(pl.Int32))
        .with_columns(source=pl.lit(id), relation=pl.lit("shares-commits"))
    )
    other = pl.when(source=id).then("target").otherwise("source")
    # A commit is met only once, so it gets a part of the top weight to stand among the rest.
    strength = pl.when(kind="commit").then(1 + col("weight").max() / 4).otherwise("weight")
    place = 1 + pl.int_range(pl.len()).over("kind")
    near = (
        pl.concat([own, shared], how="diagonal")
        .filter(among("relation", relations) if relations else True)
        .with_columns(id=other)
        .with_columns(col("weight").max().over("id"))
        .unique("id", keep="first", maintain_order=True)
        .join(snapshot.table("nodes").select("id", "kind"), on="id")
        .join(commits.select("id", "seq", "main", "ranked"), on="id", how="left")
        .filter(col("id") != id, (col("kind") != "commit") | col("seq").is_not_null())
        .filter(among("kind", kinds) if kinds else True)
        .sort("weight", "main", "ranked", "seq", "id", descending=True, nulls_last=True)
        .sort(-strength / place**2, "kind", maintain_order=True)
    )
    shown = near.head(limit).sort("kind", maintain_order=True)
    view = _view(snapshot, [id, *shown["id"]], shown.select(edges.columns))
    return View(view.nodes, view.edges, near.height - shown.height)


def connect(snapshot: Snapshot, a: str, b: str) -> View:
    """The cheapest path from `a` to `b`, where a node costs the square root of its degree."""
    ids, tails, heads, cost = _arrays(snapshot)
    a, b = _node(snapshot, a), _node(snapshot, b)
    start, end = (int((ids == id).arg_true()[0]) for id in (a, b))
    # Bellman-Ford over arrays: networkx would take seconds only to load a large history.
    far, before = np.full(len(ids), np.inf), np.full(len(ids), -1)
    far[start] = 0
    changed = far == 0
    while changed.any():
        active = np.flatnonzero(changed[tails])
        tail, head = tails[active], heads[active]
        offer, last = far[tail] + np.where(head == end, 0, cost[head]), far.copy()
        np.minimum.at(far, head, offer)
        won = (offer == far[head]) & (offer < last[head])
        before[head[won]] = tail[won]
        changed = (far < last) & (far < far[end])
    if far[end] == np.inf:
        names = f"{label(snapshot, a)} to {label(snapshot, b)}"
        raise CommitkgError(f"No commit connects {names}. `commitkg show` tells each one's story.")
    path = [end]
    while path[-1] != start:
        path.append(int(before[path[-1]]))
    nodes = ids.gather(path[::-1]).to_list()
    edges = _edges(snapshot).filter(among("source", nodes), among("target", nodes))
    steps = [edges.filter(among("source", s), among("target", s))[:1] for s in pairwise(nodes)]
    return _view(snapshot, nodes, pl.concat([edges.clear(), *steps]))


def cluster_view(snapshot: Snapshot, files: Sequence[str]) -> View:
    """Some files, each tied to the two of them that it changes with most."""
    edges = _edges(snapshot).filter(among("source", files), among("target", files))
    edges = edges.sort(-col("weight"), "source", "target")
    return _view(snapshot, files, edges.group_by("source", maintain_order=True).head(2))


def merge(views: Iterable[View]) -> View:
    """One or more views as one, with a single edge between any two nodes."""
    views = list(views)
    nodes = pl.concat(view.nodes for view in views).unique("id", maintain_order=True)
    ends = pl.concat_list("source", "target").list.sort()
    edges = pl.concat(view.edges for view in views).filter(ends.is_first_distinct())
    return View(nodes, edges, sum(view.left_out for view in views))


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


def layout(view: View, known: Mapping[str, Point] | None = None) -> dict[str, Point]:
    """Positions in pixels, with room for labels. Known ones stay; new ones fan out beside them."""
    import networkx as nx

    graph = nx.Graph()
    graph.add_nodes_from(view.nodes["id"])
    graph.add_edges_from(view.edges["source", "target"].rows())
    placed = {id: point for id, point in (known or {}).items() if id in graph}
    if not placed and 1 < len(graph) <= _LARGEST_SPRING and not _is_star(view):
        start = nx.circular_layout(graph)
        spring = nx.spring_layout(graph, pos=start, seed=0, scale=90 * math.sqrt(len(graph)))
        for id, (x, y) in spring.items():
            placed[id] = _free_spot((1.4 * x, y), placed)
    while waiting := [id for id in graph if id not in placed]:
        children = defaultdict(list)
        for id in waiting:
            children[next((other for other in graph[id] if other in placed), None)].append(id)
        if list(children) == [None]:
            placed[waiting[0]] = _free_spot((0, 0), placed)
        for parent, ids in children.items():
            if parent is not None:
                _fan_out(ids, placed[parent], placed)
    return placed


def _is_star(view: View) -> bool:
    centre = view.nodes.item(0, "id")
    return view.edges.filter(col("source") != centre, col("target") != centre).is_empty()


def _fan_out(ids: list[str], parent: Point, placed: dict[str, Point]) -> None:
    """Place nodes on an arc that faces away from the others, or on a ring if there are none."""
    away = np.array(parent) - np.mean(list(placed.values()), axis=0)
    sweep = min(math.pi, 0.5 * len(ids)) if away.any() else 2 * math.pi
    radius = min(max(170, 96 * len(ids) / sweep), 60 * math.sqrt(len(ids)) + 120)
    for index, id in enumerate(ids):
        angle = math.atan2(away[1], away[0]) + sweep * ((index + 0.5) / len(ids) - 0.5)
        wish = parent[0] + 1.7 * radius * math.cos(angle), parent[1] + radius * math.sin(angle)
        placed[id] = _free_spot(wish, placed)


def _free_spot(wish: Point, placed: Mapping[str, Point]) -> Point:
    """The first point on a spiral around `wish` where a label would cover no other."""
    taken = np.array(list(placed.values())).reshape(-1, 2)
    spiral = (complex(*wish) + 22 * math.sqrt(n) * np.exp(2.4j * n) for n in count())
    points = ((round(point.real), round(point.imag)) for point in spiral)
    return next(p for p in points if (abs(taken - p) >= (_LABEL_WIDTH, _LABEL_HEIGHT)).any(1).all())


@per_snapshot
def _edges(snapshot: Snapshot) -> pl.DataFrame:
    """Every edge, the most telling relation of a pair first."""
    commits = commit_table(snapshot).filter(col("change").is_duplicated())
    renamed = snapshot.table("symbols").drop_nulls("renamed_to")
    parts = [
        involvement(snapshot).select(source="commit", target="node", relation="relation"),
        commits.select(source="id", target="change", relation=pl.lit("part-of")),
        snapshot.table("refs").select(source="commit", target="id", relation=pl.lit("tip-of")),
        renamed.select(source="id", target="renamed_to", relation=pl.lit("renamed-to")),
        snapshot.table("usages").select(source="file", target="symbol", relation="relation"),
        snapshot.table("partners").select(
            source="file", target="partner", relation=pl.lit("changes-with"), weight="together"
        ),
    ]
    return pl.concat(parts, how="diagonal").with_columns(col("weight").fill_null(1))


@per_snapshot
def _arrays(snapshot: Snapshot) -> tuple[pl.Series, np.ndarray, np.ndarray, np.ndarray]:
    """Node ids; the numbers of each edge's ends, both ways round; and each node's cost."""
    nodes = snapshot.table("nodes")
    edges = _edges(snapshot).filter(col("relation") != "changes-with")
    number = pl.Enum(nodes["id"])
    ends = edges.select(col("source", "target").cast(number, strict=False).to_physical())
    source, target = ends.drop_nulls().cast(pl.Int32).to_numpy().T
    tails, heads = np.concatenate([source, target]), np.concatenate([target, source])
    noise = commit_table(snapshot).filter(col("noise").is_not_null() | col("merge"))["id"]
    avoided = among("id", pl.concat([noisy(snapshot), noise])) | among(
        "kind", ["release", "branch"]
    )
    penalty = _AVOIDED * nodes.select(avoided).to_series().to_numpy()
    return nodes["id"], tails, heads, np.sqrt(np.bincount(tails, minlength=nodes.height)) + penalty


def _node(snapshot: Snapshot, name: str) -> str:
    id = resolve(snapshot, name)
    if id in folder_table(snapshot)["id"]:
        raise CommitkgError(f"{name} is a folder, which has no edges. Name one of its files.")
    return id


def _view(snapshot: Snapshot, ids: Sequence[str], edges: pl.DataFrame) -> View:
    wanted = pl.DataFrame({"id": ids}, {"id": pl.String})
    nodes = snapshot.table("nodes").filter(among("id", ids))
    return merge([View(wanted.join(nodes, on="id", maintain_order="left"), edges)])
