"""Links flags and APIs: what the code defines, what messages say, and where the two agree."""

from dataclasses import dataclass
from os.path import commonprefix

import polars as pl

from ....graph.model import Kind, Usage
from ....graph.schema import Declarations, Events, Mentions, Symbols, Usages
from ....graph.table import Id, among
from ...schema import EditedWords, Tip, TipWords
from ...sources.git.diffs import Depth
from ..code.apis import ApisAtTip
from ..commits.history import LinkedHistory
from ..files.edits import LinkedEdits
from ..stages import CommitEntities, GroupedCommits
from .apis import IMPLEMENTS, api_definitions, less_private, less_unsure, scope_api_mentions
from .claims import SymbolEvents, held_by_code, weigh_claims, with_shown_actions
from .constants import SymbolDefinitions, WrittenDefinitions, resolve_constants
from .events import RESTYLES, code_events
from .existence import list_symbols, without_false_ends
from .functions import declared_names, internal_mentions
from .mentions import ChangedFunctions, NamedSymbols, SymbolMentions, settle_mentions
from .moves import mark_rewrites
from .renames import pair_renames
from .scopes import scope_definitions, scope_mentions
from .traces import trace_names
from .words import (
    Occurrences,
    SymbolWords,
    code_words,
    occurrences,
    words_of_definitions,
    words_of_mentions,
)

__all__ = ["LinkedSymbols", "link_symbols"]

_HEADER = r"\.h(h|pp|xx)?(\.in)?$"


class _FileTip(Tip):
    DECLARED = {"repository": Id, "file": Id, "program": pl.String, "spelling": pl.String}


@dataclass(frozen=True)
class LinkedSymbols:
    symbols: Symbols
    events: Events
    usages: Usages
    mentions: Mentions  # of flags, APIs and internal functions


def link_symbols(
    history: LinkedHistory,
    commits: GroupedCommits,
    entities: CommitEntities,
    edits: LinkedEdits,
    tip: Tip,
    apis: ApisAtTip,
    declarations: Declarations,
    edited_words: EditedWords,
    tip_words: TipWords,
) -> LinkedSymbols:
    """The flags and APIs of the whole graph. The tip's tables come with each row's `source`."""
    live = edits.names.filter("tip")
    at_tip = _FileTip.of(
        tip.rename({"source": "repository"}).join(
            live, on=["repository", "path"], maintain_order="left"
        )
    )
    placed = commits.select("seq", "repository", "change", commit="id", read=_diff_was_read())
    functions = ChangedFunctions.of(edits.functions.join(placed, on="commit"))
    foreign = _foreign_apis(
        _FileTip.of(at_tip.filter(~among("repository", apis.functions["repository"].unique())))
    )
    at_tip = _FileTip.of(pl.concat([at_tip, _FileTip.of(api_definitions(apis, at_tip))]))
    written = [
        less_private(edits.definitions.join(placed, on="commit"), apis, at_tip),
        at_tip.filter(relation=Usage.DEFINES).with_columns(seq=-1),
    ]
    defined = SymbolDefinitions.of(pl.concat(_definitions(rows, foreign) for rows in written))
    defined = scope_definitions(defined, tip_words["source"].unique())

    named = entities.filter(among("kind", [Kind.FLAG, Kind.API]))
    named = NamedSymbols.of(named.join(placed.select("commit", "read"), on="commit"))
    declared = declared_names(declarations, live)
    mentions = settle_mentions(named, defined, functions, declared)
    mentions = scope_mentions(mentions, defined, edits.edited)
    mentions = scope_api_mentions(mentions, apis, edits.edited)
    internal = internal_mentions(
        SymbolMentions.of(mentions.join(defined, on="symbol", how="anti")), declared, edits.edited
    )
    mentions = SymbolMentions.of(mentions.join(internal, on=["commit", "start"], how="anti"))
    undefined = SymbolMentions.of(mentions.join(defined, on=["repository", "symbol"], how="anti"))

    datable = defined.filter((pl.col("kind") != Kind.API) | ~among("name", apis.undated))
    own_words = words_of_definitions(SymbolDefinitions.of(datable))
    named_words = words_of_mentions(undefined)
    words = SymbolWords.of(pl.concat([own_words, named_words]))
    code = code_words(edited_words, tip_words, edits, commits, words["word"].unique())
    occurring = occurrences(words, defined, code.tip)
    mentions = held_by_code(mentions, named_words, code)
    claims = SymbolMentions.of(
        mentions.drop_nulls("action").unique(["seq", "symbol"], keep="first")
    )

    today = SymbolDefinitions.of(defined.filter(seq=-1))
    edited = mark_rewrites(
        SymbolDefinitions.of(defined.filter(pl.col("seq") >= 0)), own_words, code
    )
    shallow = commits.join(history.parents.filter(pl.col("parent_seq").is_null()), on="seq")
    shallow = shallow["repository"].unique()
    defined = SymbolDefinitions.of(pl.concat([edited, today]))
    names = trace_names(defined, own_words, code, history.ancestry, shallow)
    names = less_unsure(names, defined, own_words, code)
    shown = code_events(edited, names, today, occurring, history.ancestry, commits, shallow)
    events = weigh_claims(
        claims,
        pair_renames(shown, edited, claims),
        defined=defined,
        functions=functions,
        words=named_words,
        code=code,
        occurring=occurring,
    )
    events = events.join(commits.select("seq", "main", commit="id"), on="seq")
    events = SymbolEvents.of(events.sort("seq", "symbol"))
    symbols = list_symbols(defined, mentions, events, occurring)
    events = without_false_ends(events, symbols, today)
    mentions = with_shown_actions(mentions, events)
    return LinkedSymbols(
        symbols,
        Events.of(events.filter(pl.col("action") != RESTYLES)),
        Usages.of(_usages(at_tip, defined, occurring)),
        Mentions.of(pl.concat([Mentions.of(mentions.rename({"symbol": "target"})), internal])),
    )


def _diff_was_read() -> pl.Expr:
    # A text's commit has its lines counted when its diff was read. Some have no diff to read.
    compared = (pl.col("depth") == Depth.LINES) & ~pl.col("merge")
    counted = pl.col("added").is_not_null() | compared.fill_null(False)
    return counted | (
        (pl.col("merge") | (pl.col("files") == 0)).fill_null(False)
        & counted.any().over("repository")
        & pl.col("main").is_not_null()
    )


def _definitions(written: pl.DataFrame, foreign: pl.DataFrame) -> SymbolDefinitions:
    resolved = resolve_constants(WrittenDefinitions.of(written))
    return SymbolDefinitions.of(resolved.join(foreign, on=foreign.columns, how="anti"))


def _foreign_apis(tip: _FileTip) -> pl.DataFrame:
    """What only copies of others' headers declare: many functions, few of them in this code.

    This is for repositories whose code was not parsed. One that has nothing but headers
    publishes them, and copied none.
    """
    symbol = "repository", "kind", "name"
    apis = tip.filter(kind=Kind.API).with_columns(header=pl.col("path").str.contains(_HEADER))
    apis = apis.filter(~pl.col("header").all().over("repository"))
    apis = apis.with_columns(used=~pl.col("header").all().over(symbol)).filter(
        relation=Usage.DEFINES
    )
    copied = ((pl.len() >= 20) & (pl.col("used").mean() < 0.25)).over("file")
    return (
        apis.with_columns(copied=copied).filter(pl.col("copied").all().over(symbol)).select(symbol)
    )


def _usages(tip: _FileTip, defined: SymbolDefinitions, occurring: Occurrences) -> pl.DataFrame:
    """One relation for each file and symbol. To implement an API is to define it.

    A name that has lost its definition is used by the files that still hold it.
    """
    today = defined.filter(seq=-1)
    named = tip.filter(pl.col("relation") != Usage.DEFINES)
    named = _with_symbols(named, today).with_columns(direct=pl.col("relation") == IMPLEMENTS)
    left = occurring.join(defined, on="symbol", how="semi").join(today, on="symbol", how="anti")
    columns = ["file", "symbol", "direct"]
    rows = pl.concat(
        part.select(columns) for part in (named, today, left.with_columns(direct=False))
    )
    relation = (
        pl.when(pl.col("direct").any()).then(pl.lit(Usage.DEFINES)).otherwise(pl.lit(Usage.USES))
    )
    return rows.group_by("file", "symbol").agg(relation=relation).sort("file", "symbol")


def _with_symbols(uses: pl.DataFrame, today: pl.DataFrame) -> pl.DataFrame:
    """Of several flags with one name, a file uses those that are defined nearest to it."""
    homes = today.select("kind", "name", "symbol", home="path").unique()
    several = pl.col("symbol").n_unique().over("kind", "name") > 1
    sole = homes.filter(~several).drop("home").unique()
    rivals = uses.join(homes.filter(several), on=["kind", "name"])
    shared = [
        len(commonprefix([path.split("/"), home.split("/")]))
        for path, home in rivals["path", "home"].rows()
    ]
    rivals = rivals.with_columns(shared=pl.Series(shared, dtype=pl.Int32))
    rivals = rivals.filter(pl.col("shared") == pl.col("shared").max().over("file", "kind", "name"))
    return pl.concat([uses.join(sole, on=["kind", "name"]), rivals.drop("home", "shared")])
