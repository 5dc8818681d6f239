"""The structure of any tree of files, from nothing but their paths and outlines."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl

from ....graph.paths import is_product
from .languages import RESOLVERS
from .outline import Form, Outline
from .resolver import Resolver
from .symbols import File, Symbol
from .syntax import Reader

__all__ = [
    "READERS", "RESOLVER_OF", "Edge", "calls", "calls_in", "outline_keys", "public_names",
    "reader_of", "resolve",
]  # fmt: skip

READERS: dict[str, Reader] = {r.NAME: r for resolver in RESOLVERS for r in resolver.READERS}
# Installed packages, bundles and minified scripts are large, and no part of a project's source.
_BUILT = r"(^|/)node_modules/|[.-](min|bundle)\.[cm]?js$|(^|/)dist/.*\.[cm]?js$"
RESOLVER_OF = {reader.NAME: resolver for resolver in RESOLVERS for reader in resolver.READERS}


class Edge(NamedTuple):
    """The calls of one function by another, or by a file's code outside any function."""

    file: File
    caller: Symbol | None
    callee: Symbol
    line: int  # of the first
    times: int


def reader_of(path: pl.Expr) -> pl.Expr:
    """The name of the first reader whose pattern fits a path, or null."""
    return pl.coalesce(
        pl.when(path.str.contains(reader.FILES)).then(pl.lit(name))
        for name, reader in READERS.items()
    )


def outline_keys() -> pl.Expr:
    """The key of the outline of each `path` and `blob`, or null if it is not parsed."""
    path = pl.col("path")
    return pl.when(~path.str.contains(_BUILT)).then(reader_of(path) + ":" + pl.col("blob"))


def resolve(outlines: Iterable[tuple[str, str, Outline]]) -> list[Resolver]:
    """One resolver for each language among these files, given as repository, path and outline."""
    rows = sorted(outlines, key=lambda row: row[:2])
    paths = pl.DataFrame({"path": [path for _, path, _ in rows]}, {"path": pl.String})
    sorts = paths.select(reader=reader_of(pl.col("path")), product=is_product(pl.col("path")))
    files = [
        File(repository, path, reader, outline, product)
        for (repository, path, outline), (reader, product) in zip(rows, sorts.rows(), strict=True)
    ]
    resolvers = []
    for resolver in RESOLVERS:
        if own := [file for file in files if RESOLVER_OF[file.reader] is resolver]:
            resolvers.append(resolver(own))
    return resolvers


def public_names(resolver: Resolver) -> dict[Symbol, list[str]]:
    """The public symbols of product code, each with its qualified names, the shortest first."""
    names: dict[Symbol, set[str]] = {}
    for name, symbol in resolver.public():
        if symbol.file.product:
            names.setdefault(symbol, set()).add(name)
    return {
        symbol: sorted(own, key=lambda name: (len(name), name)) for symbol, own in names.items()
    }


def calls(resolver: Resolver) -> Iterator[Edge]:
    """Each pair of caller and callee once."""
    for file in resolver.files:
        yield from calls_in(resolver, file)


def calls_in(resolver: Resolver, file: File) -> Iterator[Edge]:
    resolver.start_file()
    edges: dict[tuple[Symbol | None, Symbol], tuple[int, int]] = {}
    for call in file.outline.calls:
        scope = file.scope(call.scope)
        if scope.form == Form.MACRO:  # its calls count where it is used
            continue
        if callees := resolver.callees(call, file):
            around = (each for each in scope.outward() if each.form == Form.FUNCTION)
            caller = next((each for each in around if each.name), None)
            for callee in callees:
                line, times = edges.get((caller, callee), (call.line, 0))
                edges[caller, callee] = min(line, call.line), times + call.times
    for (caller, callee), (line, times) in edges.items():
        yield Edge(file, caller, callee, line, times)
