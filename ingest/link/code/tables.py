"""Links the code at the tips: what each file declares, imports and calls."""

from dataclasses import dataclass

import polars as pl

from ....graph.model import DeclarationKind, Kind, Usage
from ....graph.paths import is_header
from ....graph.schema import Calls, Declarations, Imports
from ....graph.table import node_ids
from ...schema import ResolvedCalls, ResolvedFiles, ResolvedSymbols, Tip
from ..files.lineage import FileNames
from .apis import ApisAtTip, FunctionsAtTip, api_names

__all__ = ["LinkedCode", "link_code"]


@dataclass(frozen=True)
class LinkedCode:
    declarations: Declarations
    imports: Imports
    calls: Calls
    apis: ApisAtTip


def link_code(
    files: ResolvedFiles, symbols: ResolvedSymbols, calls: ResolvedCalls, names: FileNames, tip: Tip
) -> LinkedCode:
    """A public function is an API, and has that id. `tip` comes with the `source` of each row."""
    at_tip = names.filter("tip").select("repository", "path", id="file")
    named = files.join(at_tip, on=["repository", "path"])
    places = named.select("key", "repository", "path", file="number", file_id="id")
    placed = symbols.join(places, on=["key", "file"], maintain_order="left")
    placed = placed.with_columns(file="file_id").sort("key", maintain_order=True)

    declared = placed.filter("is_node").with_columns(public=pl.col("public_name").is_not_null())
    classes = declared.filter("public", kind=DeclarationKind.CLASS)["name"]
    exported = tip.filter(kind=Kind.API, relation=Usage.DEFINES).rename({"source": "repository"})
    functions = placed.filter("is_offered").with_columns(
        bare="name", public_name="api", is_method=pl.col("kind") == DeclarationKind.METHOD
    )
    apis = api_names(FunctionsAtTip.of(functions), classes, exported)
    nodes = declared.with_columns(id=_ids(declared.drop("api"), apis))
    declarations = _with_ids(nodes, nodes, "parent", "overrides").with_columns(
        public=pl.col("public") | pl.col("id").str.starts_with(f"{Kind.API}/")
    )

    imports = named.select("key", file="id", target="imports").explode("target").drop_nulls()
    edges = _with_ids(calls.sort("key", maintain_order=True), nodes, "caller", "callee")
    edges = _with_ids(edges.drop_nulls("callee"), named, "file")
    edges = edges.with_columns(pl.col("caller").fill_null(pl.col("file")))
    edges = edges.group_by("caller", "callee", "file", maintain_order=True).agg(
        pl.col("line").min(), pl.col("count").sum()
    )
    return LinkedCode(
        Declarations.of(declarations),
        Imports.of(Imports.of(_with_ids(imports, named, "target")).sort(pl.all())),
        Calls.of(edges),
        apis,
    )


def _with_ids(rows: pl.DataFrame, numbered: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Replace the numbers in some columns by the `id` of each `key` and `number`, or by null."""
    for column in columns:
        ids = numbered.select("key", pl.col("number").alias(column), found="id")
        rows = rows.join(ids, on=["key", column], how="left", maintain_order="left")
        rows = rows.drop(column).rename({"found": column})
    return rows


def _ids(declarations: pl.DataFrame, apis: ApisAtTip) -> pl.Series:
    """`function/<file>/<label>`, with `~2` for the second of one label in one file, and so on."""
    is_class = pl.col("kind") == DeclarationKind.CLASS
    kind = pl.when(is_class).then(pl.lit(Kind.CLASS)).otherwise(pl.lit(Kind.FUNCTION))
    own = node_ids(kind + pl.col("file").str.strip_prefix(Kind.FILE), pl.col("label"))
    names = apis.functions.drop_nulls("name").select("file", "label", api="name")
    names = names.unique(["file", "label"], keep="first")
    rows = declarations.with_columns(id=own)
    rows = rows.join(names, on=["file", "label"], how="left", maintain_order="left")
    number = pl.int_range(1, pl.len() + 1).over("id")
    own = pl.when(number > 1).then(pl.format("{}~{}", "id", number)).otherwise("id")

    # Of overloads, the one that is compiled into the library comes before a header's wrappers.
    order = [is_class, ~pl.col("public"), is_header(pl.col("file"))]
    first = pl.int_range(pl.len()).over("api", order_by=order) == 0
    is_api = pl.col("api").is_not_null() & first & ~is_class
    api = node_ids(Kind.API, pl.col("api").fill_null(""))
    return rows.select(pl.when(is_api).then(api).otherwise(own)).to_series()
