"""The list of every node, with its label and its counts."""

from collections.abc import Sequence

import polars as pl
from polars import col

from ...graph.involvement import involvement
from ...graph.model import Kind
from ...graph.schema import (
    Absent,
    Changes,
    Commits,
    Declarations,
    Events,
    Files,
    Links,
    Mentions,
    Nodes,
    Origins,
    Parents,
    People,
    Refs,
    Sources,
    Symbols,
    Tallies,
    Tickets,
    Touches,
    Work,
)
from ...graph.table import Id, Table, TableSet, among
from ..sources.source import Source
from ..sources.texts.source import TextSource
from .tickets.forges import Forges

__all__ = ["CommitLabels", "link_nodes", "list_sources"]


class CommitLabels(Table):
    DECLARED = {"id": Id, "change": Id, "label": pl.String}


def list_sources(sources: Sequence[Source], origins: Origins, forges: Forges) -> Sources:
    held = dict(origins.group_by("source").agg(col("commit").n_unique()).iter_rows())
    return Sources.of_rows(
        (s.id, s.name, s.format, forges[s.id].home, forges[s.id].kind, held.get(s.id, 0), s.notes)
        + (s.title if isinstance(s, TextSource) else None,)
        for s in sources
    )


def link_nodes(tables: TableSet, commits: CommitLabels) -> TableSet:
    """Nodes, Absent and Tallies, from all the other `tables`."""
    nodes = _labels(tables, commits)
    pairs = involvement(tables.__getitem__).select(col("node").hash(1), col("commit").hash(2))
    weights = pairs.filter((col("node") ^ col("commit")).is_first_distinct())
    weights = weights.group_by("node").len("weight")
    nodes = nodes.with_columns(node=col("id").hash(1))
    nodes = nodes.join(weights, on="node", how="left", maintain_order="left")
    own_weight = (col("kind") == Kind.COMMIT).cast(pl.UInt32)
    return TableSet(
        {
            Nodes: nodes.with_columns(col("weight").fill_null(own_weight)),
            Absent: _absent(tables),
            Tallies: _tallies(tables),
        }
    )


def _labels(tables: TableSet, commits: CommitLabels) -> pl.DataFrame:
    """A change with no subject is labelled like its first commit."""
    firsts = commits.select("label", id="change").unique("id", keep="first")
    changes = tables[Changes].join(firsts, on="id", maintain_order="left")
    subject = col("subject").replace("", None).str.head(120)
    labelled = [
        tables[Sources].select("id", label="name"),
        commits.select("id", "label"),
        changes.select("id", label=pl.coalesce(subject, "label")),
        tables[Files].select("id", label="path"),
        *(tables[table].select("id", label="name") for table in (Refs, People, Tickets)),
        tables[Symbols].join(tables[Declarations], on="id", how="anti").select("id", label="name"),
        tables[Declarations].select("id", "label"),
    ]
    nodes = pl.concat(labelled).select("id", kind=col("id").str.extract(r"^([^/]+)"), label="label")
    only_named = tables[Mentions].select(id="target", kind="kind", label="name")
    only_named = only_named.join(nodes, on="id", how="anti").group_by("id").min().sort("id")
    return pl.concat([nodes, only_named])


def _absent(tables: TableSet) -> pl.DataFrame:
    lost_parents = tables[Parents].filter(col("parent_seq").is_null())["parent"]
    referred = pl.concat([tables[Links]["target"], lost_parents]).unique().sort().to_frame("id")
    absent = referred.join(tables[Commits], on="id", how="anti", maintain_order="left")
    return absent.with_columns(label=col("id").str.slice(len("commit/"), 10))


def _tallies(tables: TableSet) -> pl.DataFrame:
    ranked = tables[Commits].filter("ranked").select("change", "author", commit="id")
    symbols = tables[Mentions].filter(among("kind", [Kind.FLAG, Kind.API, Kind.FUNCTION]))
    involved = [
        tables[Touches].select("commit", id="file"),
        tables[Work].select("commit", id="ticket"),
        symbols.select("commit", id="target"),
        tables[Events].select("commit", id="symbol"),
        ranked.select("commit", id="author").drop_nulls(),
    ]
    # Hashes join and compare faster than texts.
    changes = ranked.select(col("commit").hash(), col("change").hash(2))
    pairs = pl.concat(involved).with_columns(col("commit").hash()).join(changes, on="commit")
    pairs = pairs.filter((col("id").hash(1) ^ col("change")).is_first_distinct())
    return pairs.group_by("id").len("changes").sort("id")
