"""Resolves the symbols, imports and calls of one language's files.

It takes and gives plain values, so that a worker process need not import Polars.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...graph.collector import collector_paused
from ...graph.model import DeclarationKind
from .apis.surface import Surface
from .structure.outline import EMPTY, Declaration, Form, Outline
from .structure.resolver import Resolver
from .structure.symbols import Edits, File, Symbol
from .structure.tree import calls_in, resolve_files, split_key

__all__ = ["EarlierFile", "ListedFile", "Resolution", "resolve_language"]

_Row = tuple[object, ...]
_Place = tuple[str, str]  # a repository and a path


class ListedFile(NamedTuple):
    repository: str
    path: str
    outline: str  # its key
    edition: str
    product: bool


class EarlierFile(NamedTuple):
    """A file as it was last resolved."""

    repository: str
    path: str
    outline: str
    imports: list[int]


@dataclass(frozen=True)
class Resolution:
    """The rows of `ResolvedFiles`, `ResolvedSymbols` and `ResolvedCalls`, each with a null key."""

    files: list[_Row]
    symbols: list[_Row]
    calls: list[_Row]  # of the files whose earlier calls no longer hold
    settled: list[int | None]  # today's number of each earlier file, if its calls still hold
    renumbered: list[int | None]  # today's number of each earlier symbol


@collector_paused()
def resolve_language(
    files: Sequence[ListedFile], outlines: Mapping[str, str], earlier: Sequence[EarlierFile] = ()
) -> Resolution:
    """`outlines` has the JSON of each file's outline, and of each `earlier` file's."""
    listed = {(file.repository, file.path): file for file in files}
    (resolver,) = resolve_files(
        File(repository, path, split_key(key)[0].NAME, Outline.from_json(outlines[key]), product)
        for repository, path, key, _, product in files
    )
    numbers = {file: number for number, file in enumerate(resolver.files)}
    all_symbols = (symbol for file in resolver.files for symbol in file.symbols)
    symbols = {symbol: number for number, symbol in enumerate(all_symbols)}
    file_rows = list(_file_rows(resolver, numbers, listed))

    by_place = {(file.repository, file.path): file for file in resolver.files}
    successors = [by_place.get((old.repository, old.path)) for old in earlier]
    unsettled, renumbered = set(resolver.files), []
    if earlier:
        edits, followed = _edits(resolver, earlier, successors, listed, outlines)
        unsettled = resolver.unsettled(edits)
        renumbered = [None if symbol is None else symbols[symbol] for symbol in followed]
    calls: list[_Row] = [
        (None, number, caller and symbols.get(caller), symbols[callee], line, times)
        for file, number in numbers.items()
        if file in unsettled
        for _, caller, callee, line, times in calls_in(resolver, file)
        if callee in symbols
    ]
    resolver.start_file()  # so that what follows does not depend on which file was the last
    symbol_rows = list(_symbol_rows(resolver, numbers, symbols))
    settled = [numbers[file] if file and file not in unsettled else None for file in successors]
    resolver.release()
    return Resolution(file_rows, symbol_rows, calls, settled, renumbered)


def _file_rows(
    resolver: Resolver, numbers: Mapping[File, int], listed: Mapping[_Place, ListedFile]
) -> Iterator[_Row]:
    for file, number in numbers.items():
        repository, path, outline, edition, _ = listed[file.repository, file.path]
        imports = sorted(numbers[other] for other in resolver.imports(file))
        yield None, number, repository, path, outline, edition, imports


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


def _edits(
    resolver: Resolver,
    earlier: Sequence[EarlierFile],
    successors: Sequence[File | None],
    listed: Mapping[_Place, ListedFile],
    outlines: Mapping[str, str],
) -> tuple[Edits, list[Symbol | None]]:
    """How the files differ from the earlier ones, and what each earlier symbol is today."""
    edits = Edits(dict.fromkeys(resolver.files, EMPTY), [], set())
    followed: list[Symbol | None] = []
    for old, file in zip(earlier, successors, strict=True):
        if file is None:
            edits.removed.append(before := Outline.from_json(outlines[old.outline]))
            followed += [None] * len(before.declarations)
            continue
        if old.outline == listed[file.repository, file.path].outline:
            del edits.before[file]
            followed += file.symbols
        else:
            before = edits.before[file] = Outline.from_json(outlines[old.outline])
            followed += _follow(before.declarations, file)
        if {successors[number] for number in old.imports} != resolver.imports(file):
            edits.importing_others.add(file)
    return edits, followed


def _follow(before: list[Declaration], file: File) -> list[Symbol | None]:
    """What each declaration is after an edit. Those of one name keep their order."""
    named: dict[str, list[Symbol]] = defaultdict(list)
    for declaration, symbol in zip(file.outline.declarations, file.symbols, strict=True):
        named[declaration.name].append(symbol)
    return [named[each.name].pop(0) if named[each.name] else None for each in before]
