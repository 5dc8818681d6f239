"""The list of every node, with its label and weight."""

import polars as pl

from ...graph.schema import TABLES, Tables
from ...graph.table import conform
from ..sources.source import Source

__all__ = ["link_nodes"]


def link_nodes(tables: Tables, sources: list[Source]) -> Tables:
    """The `nodes`, `sources` and `absent` tables."""
    held = dict(tables["origins"].group_by("source").len().iter_rows())
    rows = [(s.id, s.name, s.format, s.url, held.get(s.id, 0), s.notes) for s in sources]
    listed = pl.DataFrame(rows, schema=TABLES["sources"].COLUMNS, orient="row")
    kind = pl.col("id").str.extract(r"^([^/]+)")
    subject = pl.col("subject").replace("", None).str.head(120)
    nodes = pl.concat(
        [
            listed.select("id", kind=kind, label="name"),
            tables["commits"].select("id", kind=kind, label="label"),
            tables["changes"].select("id", kind=kind, label=pl.coalesce(subject, "label")),
            tables["files"].select("id", kind=kind, label="path"),
            *(
                tables[name].select("id", kind=kind, label="name")
                for name in ("refs", "people", "tickets", "symbols")
            ),
        ]
    )
    named = (
        tables["mentions"]
        .select(id="target", kind="kind", label="name")
        .join(nodes, on="id", how="anti")
    )
    nodes = pl.concat([nodes, named.group_by("id").min().sort("id")])

    involved = pl.concat(
        [
            tables["touches"].select("commit", id="file"),
            tables["roles"].select("commit", id="person"),
            tables["mentions"].select("commit", id="target"),
            tables["events"].select("commit", id="symbol"),
            tables["origins"].select("commit", id="source"),
            tables["commits"].select(commit="id", id="change"),
            tables["commits"].select(commit="id", id="release"),
        ]
    )
    weights = _count_distinct(involved, "commit").rename({"len": "weight"})
    nodes = nodes.join(weights, on="id", how="left", maintain_order="left")
    nodes = nodes.with_columns(
        pl.col("weight").fill_null((pl.col("kind") == "commit").cast(pl.UInt32))
    )

    referred = pl.concat(
        [
            tables["links"]["target"],
            tables["parents"].filter(pl.col("parent_seq").is_null())["parent"],
        ]
    )
    absent = (
        referred.unique()
        .sort()
        .to_frame("id")
        .join(tables["commits"], on="id", how="anti", maintain_order="left")
    )
    return {
        "nodes": nodes,
        "sources": listed,
        "absent": absent.with_columns(label=pl.col("id").str.slice(len("commit/"), 10)),
        "tallies": conform(_tallies(tables), TABLES["tallies"].COLUMNS),
    }


def _tallies(tables: Tables) -> pl.DataFrame:
    ranked = tables["commits"].filter("ranked").select("change", "author", commit="id")
    named = tables["mentions"].filter(pl.col("kind").is_in(["ticket", "flag", "api"]))
    involved = pl.concat(
        [
            tables["touches"].select("commit", id="file"),
            named.select("commit", id="target"),
            tables["events"].select("commit", id="symbol"),
            ranked.select("commit", id="author").drop_nulls(),
        ]
    )
    changes = _count_distinct(
        involved.join(ranked.select("commit", "change"), on="commit"), "change"
    )
    return changes.rename({"len": "changes"}).sort("id")


def _count_distinct(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """For each `id`, how many values the column has. Hashes compare faster than pairs of texts."""
    pair = pl.col("id").hash(1) ^ pl.col(column).hash(2)
    return rows.filter(pair.is_first_distinct()).group_by("id").len()
