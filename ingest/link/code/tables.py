"""Links the code at the tips: what each file declares, imports and calls."""

from dataclasses import dataclass

import polars as pl

from ....graph.model import DeclarationKind, Kind, Usage
from ....graph.paths import is_header
from ....graph.schema import Calls, Declarations, Imports
from ....graph.table import Table, node_ids
from ...code.structure.collector import collector_paused
from ...code.structure.outline import Form, Outline
from ...code.structure.resolver import Resolver
from ...code.structure.symbols import File, Symbol
from ...code.structure.tree import calls, outline_keys, resolve
from ...schema import Outlines, Tip, Tree
from ..files.lineage import FileNames
from .apis import ApisAtTip, FunctionsAtTip, api_names, functions_at_tip, shortest_names

__all__ = ["LinkedCode", "link_code", "resolve_tips"]


class _Declared(Declarations):
    """Declarations before they have ids: each is known by its row's number."""

    DECLARED = {"parent_row": pl.UInt32, "overrides_row": pl.UInt32}


class _Called(Table):
    DECLARED = {
        "caller": pl.UInt32,
        "callee": pl.UInt32,
        "file": pl.String,
        "line": pl.Int32,
        "count": pl.Int32,
    }


@dataclass(frozen=True)
class LinkedCode:
    declarations: Declarations
    imports: Imports
    calls: Calls
    apis: ApisAtTip


@collector_paused()
def resolve_tips(tree: Tree, outlines: Outlines) -> list[Resolver]:
    """The code of all repositories. `tree` comes with the `source` of each row."""
    files = tree.with_columns(key=outline_keys()).join(outlines.drop_nulls("outline"), on="key")
    rows = files.select("source", "path", "outline").iter_rows()
    return resolve((source, path, Outline.from_json(outline)) for source, path, outline in rows)


@collector_paused()
def link_code(resolvers: list[Resolver], names: FileNames, tip: Tip) -> LinkedCode:
    """A public function is an API, and has that id. `tip` comes with the `source` of each row."""
    at_tip = names.filter("tip").select("repository", "path", "file")
    by_path = {(repository, path): file for repository, path, file in at_tip.iter_rows()}
    ids = {file: by_path[file.repository, file.path] for r in resolvers for file in r.files}

    rows: dict[Symbol, int] = {}
    declared, imported, called, written = [], [], [], []
    for resolver in resolvers:
        own = [symbol for file in resolver.files for symbol in resolver.declared(file)]
        rows |= {symbol: row for row, symbol in enumerate(own, len(rows))}
        public = shortest_names(resolver)
        written += functions_at_tip(resolver, public, ids)
        declared += [_row(symbol, resolver, ids, rows, public.get(symbol)) for symbol in own]
        imported += [(ids[f], ids[other]) for f in resolver.files for other in resolver.imports(f)]
        called += [
            (edge.caller and rows.get(edge.caller), rows[edge.callee], ids[edge.file], *edge[3:])
            for edge in calls(resolver)
            if edge.callee in rows
        ]

    declarations = _Declared.of_rows(declared)
    classes = declarations.filter("public", kind=DeclarationKind.CLASS)["name"]
    exported = tip.filter(kind=Kind.API, relation=Usage.DEFINES).rename({"source": "repository"})
    apis = api_names(FunctionsAtTip.of_rows(written), classes, exported)
    nodes = _ids(declarations, apis)
    declarations = declarations.with_columns(
        public=pl.col("public") | nodes.str.starts_with(f"{Kind.API}/"),
        id=nodes,
        parent=nodes.gather(declarations["parent_row"]),
        overrides=nodes.gather(declarations["overrides_row"]),
    )
    edges = _Called.of_rows(called)
    edges = edges.with_columns(
        caller=nodes.gather(edges["caller"]).fill_null(edges["file"]),
        callee=nodes.gather(edges["callee"]),
    )
    edges = edges.group_by("caller", "callee", "file", maintain_order=True).agg(
        pl.col("line").min(), pl.col("count").sum()
    )
    return LinkedCode(
        Declarations.of(declarations),
        Imports.of(Imports.of_rows(imported).sort(pl.all())),
        Calls.of(edges),
        apis,
    )


def _row(
    symbol: Symbol,
    resolver: Resolver,
    ids: dict[File, str],
    rows: dict[Symbol, int],
    public: str | None,
) -> tuple[object, ...]:
    """A row of _Declared."""
    written, overridden = symbol.declaration, None
    kind = DeclarationKind.CLASS if symbol.form == Form.CLASS else DeclarationKind.FUNCTION
    if symbol.is_method:
        kind = DeclarationKind.METHOD
        overridden = next(
            (rows[each] for each in resolver.overridden(symbol) if each in rows), None
        )
    return (
        None, ids[symbol.file], kind.value, symbol.name, resolver.label(symbol), None,
        written.signature, written.start, written.end, bool(public), written.has_body, None, public,
        None, None, symbol.parent and rows.get(symbol.parent), overridden,
    )  # fmt: skip


def _ids(declarations: _Declared, apis: ApisAtTip) -> pl.Series:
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
