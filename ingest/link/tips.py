"""The steps of linking that need the code at the tips."""

from concurrent.futures import ThreadPoolExecutor

from ...graph.schema import (
    Calls,
    Declarations,
    Events,
    Imports,
    Mentions,
    Symbols,
    Usages,
    Words,
)
from ...graph.table import TableSet
from ..schema import (
    BlobWords,
    EditedWords,
    ResolvedCalls,
    ResolvedFiles,
    ResolvedSymbols,
    TipWords,
    Tree,
)
from .code.apis import with_callers
from .code.tables import link_code
from .commits.history import LinkedHistory
from .facts import Facts
from .files.edits import LinkedEdits
from .files.words import link_words
from .options.tip import link_options
from .options.uses import with_declarations
from .stages import CommitEntities, GroupedCommits
from .symbols.arrivals import with_arrivals
from .symbols.tables import link_symbols

__all__ = ["link_tips"]


def link_tips(
    facts: Facts,
    history: LinkedHistory,
    commits: GroupedCommits,
    entities: CommitEntities,
    edits: LinkedEdits,
) -> tuple[TableSet, Mentions]:
    """The tables of the code, and the mentions of flags, APIs and functions."""
    words = facts[EditedWords], facts[TipWords]
    with ThreadPoolExecutor(1) as aside:
        indexing = aside.submit(link_words, edits.files, facts[Tree], facts[BlobWords])
        tip = link_options(facts)
        code = link_code(
            facts[ResolvedFiles], facts[ResolvedSymbols], facts[ResolvedCalls], edits.names, tip
        )
        dating = aside.submit(with_arrivals, code.declarations, history, commits, edits, *words)
        symbols = link_symbols(
            history, commits, entities, edits, tip, code.apis, code.declarations, *words
        )
    usages = with_declarations(symbols.usages, symbols.symbols, tip, edits.names, code.declarations)
    tables = {
        Declarations: dating.result(),
        Imports: code.imports,
        Calls: code.calls,
        Words: indexing.result(),
        Symbols: symbols.symbols,
        Events: symbols.events,
        Usages: with_callers(usages, symbols.symbols, code.declarations, code.calls),
    }
    return TableSet(tables), symbols.mentions
