"""The structure of any tree of files, from nothing but their paths and outlines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl

from ....graph.paths import is_product
from .languages import RESOLVERS
from .outline import Call, Form, Outline
from .resolver import Resolver
from .symbols import CallSite, File, Symbol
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
    by_scope: dict[int, list[Call]] = defaultdict(list)
    for call in file.outline.calls:
        by_scope[call.scope].append(call)
    for index, own in by_scope.items():
        scope = file.scope(index)
        if scope.form == Form.MACRO:  # its calls count where it is used
            continue
        functions = (each for each in scope.outward() if each.form == Form.FUNCTION)
        caller = next((each for each in functions if each.name), None)
        home = resolver.home(scope, file)
        for _, chain, arguments, line, times in own:
            for callee in resolver.reached(CallSite(chain, arguments, home, file)):
                first, before = edges.get((caller, callee), (line, 0))
                edges[caller, callee] = min(first, line), before + times
    for (caller, callee), (line, times) in edges.items():
        yield Edge(file, caller, callee, line, times)
