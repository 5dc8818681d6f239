"""The structure of any tree of files, from nothing but their paths and outlines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .languages import RESOLVERS
from .outline import Call, Form
from .resolver import Resolver
from .symbols import CallSite, File, Symbol
from .syntax import Reader

__all__ = [
    "READERS", "RESOLVER_OF", "Edge", "calls", "calls_in", "public_names", "resolve_files",
    "split_key",
]  # fmt: skip

READERS: dict[str, Reader] = {r.NAME: r for resolver in RESOLVERS for r in resolver.READERS}
RESOLVER_OF = {reader.NAME: resolver for resolver in RESOLVERS for reader in resolver.READERS}


class Edge(NamedTuple):
    """The calls of one function by another, or by a file's code outside any function."""

    file: File
    caller: Symbol | None
    callee: Symbol
    line: int  # of the first
    times: int


def split_key(key: str) -> tuple[Reader, str]:
    """The reader and the blob that the key of an outline names."""
    name, _, blob = key.partition(":")
    return READERS[name], blob


def resolve_files(files: Iterable[File]) -> list[Resolver]:
    """One resolver for each language among these files."""
    files = sorted(files, key=lambda file: (file.repository, file.path))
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
