"""Resolves the files of one language into tables of symbols, imports and calls."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import polars as pl

from ...graph.collector import collector_paused
from ...graph.model import DeclarationKind
from ...graph.table import Table, TableSet, among
from ..schema import Resolutions, ResolvedCalls, ResolvedFiles, ResolvedSymbols
from .apis.surface import Surface
from .structure.outline import EMPTY, Declaration, Form, Outline
from .structure.resolver import Resolver
from .structure.symbols import Edits, File, Symbol
from .structure.tree import calls_in, resolve

__all__ = ["RESOLVED", "resolve_language"]

RESOLVED: tuple[type[Table], ...] = (Resolutions, ResolvedFiles, ResolvedSymbols, ResolvedCalls)

_Row = tuple[object, ...]


@collector_paused()
def resolve_language(
    key: str, files: pl.DataFrame, outlines: Mapping[str, str], earlier: TableSet | None = None
) -> TableSet:
    """The RESOLVED tables of `files`, which has `repository`, `path`, `outline` and `edition`.

    An `earlier` result spares resolving the calls that cannot have changed since. `outlines` has
    the JSON of each `outline`, and of those in that result.
    """
    rows = files.select("repository", "path", "outline").iter_rows()
    (resolver,) = resolve(
        (repository, path, Outline.from_json(outlines[outline]))
        for repository, path, outline in rows
    )
    numbers = {file: number for number, file in enumerate(resolver.files)}
    all_symbols = (symbol for file in resolver.files for symbol in file.symbols)
    symbols = {symbol: number for number, symbol in enumerate(all_symbols)}
    placed = ResolvedFiles.of_rows(_file_rows(resolver, numbers)).drop("outline", "edition")
    placed = placed.join(files, on=["repository", "path"], maintain_order="left")

    kept, unsettled = ResolvedCalls.empty(), resolver.files
    if earlier:
        kept, unsettled = _settled_calls(resolver, placed, outlines, earlier)
    found = ResolvedCalls.of_rows(
        (None, numbers[file], caller and symbols.get(caller), symbols[callee], line, times)
        for file in unsettled
        for _, caller, callee, line, times in calls_in(resolver, file)
        if callee in symbols
    )
    resolver.start_file()  # so that what follows does not depend on which file was the last
    tables = {
        Resolutions: pl.DataFrame({"key": [key]}),
        ResolvedFiles: placed,
        ResolvedSymbols: ResolvedSymbols.of_rows(_symbol_rows(resolver, numbers, symbols)),
        ResolvedCalls: pl.concat([kept, found]).sort("file", maintain_order=True),
    }
    resolver.release()
    return TableSet({table: rows.with_columns(key=pl.lit(key)) for table, rows in tables.items()})


def _file_rows(resolver: Resolver, numbers: Mapping[File, int]) -> Iterator[_Row]:
    first = 0
    for file, number in numbers.items():
        imports = sorted(numbers[other] for other in resolver.imports(file))
        yield None, number, file.repository, file.path, None, None, first, imports
        first += len(file.symbols)


def _symbol_rows(
    resolver: Resolver, numbers: Mapping[File, int], symbols: Mapping[Symbol, int]
) -> Iterator[_Row]:
    nodes = {symbol for file in resolver.files for symbol in resolver.declared(file)}
    public = _shortest_names(resolver)
    for symbol, number in symbols.items():
        written, name = symbol.declaration, public.get(symbol)
        is_offered = symbol.form == Form.FUNCTION and symbol.file.product and bool(symbol.name)
        if not is_offered and symbol not in nodes:
            continue
        api, overrides = name, None
        if is_offered and not name and not written.has_body:
            api = next((public[s] for s in resolver.namesakes(symbol) if s in public), None)
        kind = DeclarationKind.CLASS if symbol.form == Form.CLASS else DeclarationKind.FUNCTION
        if symbol.is_method:
            kind = DeclarationKind.METHOD
            overrides = next((symbols[s] for s in resolver.overridden(symbol) if s in nodes), None)
        yield (
            None, number, numbers[symbol.file], symbol in nodes, is_offered, str(kind), symbol.name,
            resolver.label(symbol), written.signature, written.start, written.end, written.has_body,
            name, api, symbols[symbol.parent] if symbol.parent in nodes else None, overrides,
        )  # fmt: skip


def _shortest_names(resolver: Resolver) -> dict[Symbol, str]:
    """Each public symbol's shortest name, under the class that declares it where that is public."""
    declared = sorted(Surface(resolver).declared(), key=lambda row: (len(row[0]), row[0]))
    return {symbol: name for name, symbols in reversed(declared) for symbol in symbols}


def _settled_calls(
    resolver: Resolver, placed: pl.DataFrame, outlines: Mapping[str, str], earlier: TableSet
) -> tuple[ResolvedCalls, list[File]]:
    """The earlier calls that still hold, with today's numbers, and the files left to resolve."""
    files, old = resolver.files, earlier[ResolvedFiles]
    old = old.join(
        placed.select("repository", "path", now="number", outline_now="outline", start="first"),
        on=["repository", "path"],
        how="left",
        maintain_order="left",
    )
    numbers = old["now"].to_list()
    edits = Edits(dict.fromkeys(files, EMPTY), [], set())
    renumbered: list[int | None] = []  # the number of each earlier symbol today
    columns = "now", "outline", "outline_now", "start", "imports"
    for number, outline, outline_now, start, imports in old.select(columns).iter_rows():
        if number is None:
            edits.removed.append(before := Outline.from_json(outlines[outline]))
            renumbered += [None] * len(before.declarations)
            continue
        file = files[number]
        if outline == outline_now:
            del edits.before[file]
            renumbered += range(start, start + len(file.symbols))
        else:
            before = edits.before[file] = Outline.from_json(outlines[outline])
            renumbered += _follow(before.declarations, file.outline.declarations, start)
        targets = {None if numbers[each] is None else files[numbers[each]] for each in imports}
        if targets != resolver.imports(file):
            edits.importing_others.add(file)

    unsettled = resolver.unsettled(edits)
    settled = [number for number, file in enumerate(files) if file not in unsettled]
    calls, symbols = earlier[ResolvedCalls], pl.Series(renumbered, dtype=pl.Int32)
    calls = calls.with_columns(
        file=old["now"].gather(calls["file"]),
        caller=symbols.gather(calls["caller"]),
        callee=symbols.gather(calls["callee"]),
    )
    kept = ResolvedCalls.of(calls.filter(among("file", settled)))
    return kept, [file for file in files if file in unsettled]


def _follow(before: list[Declaration], after: list[Declaration], start: int) -> list[int | None]:
    """The number of each declaration after an edit. Those of one name keep their order."""
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, declaration in enumerate(after, start):
        numbers[declaration.name].append(number)
    return [numbers[each.name].pop(0) if numbers[each.name] else None for each in before]
