"""Links flags and APIs: what the code defines, what messages say, and where the two agree."""

from dataclasses import dataclass

import polars as pl

from ....graph.model import Action, Evidence, Kind, Usage
from ....graph.schema import Events, Mentions, Symbols, Usages
from ....graph.table import Id, among, node_ids
from ...schema import Tip
from ..commits.history import LinkedHistory
from ..files.edits import LinkedEdits
from ..stages import CommitEntities, GroupedCommits
from .constants import SymbolDefinitions, WrittenDefinitions, resolve_constants
from .events import RESTYLES, CodeEvents, code_events, pair_renames
from .mentions import ChangedFunctions, NamedSymbols, SymbolMentions, settle_mentions

__all__ = ["LinkedSymbols", "link_symbols"]

_ENDS = [Action.REMOVES.value, Action.RENAMES_FROM.value, RESTYLES]
_HEADER = r"\.h(h|pp|xx)?(\.in)?$"


class _FileTip(Tip):
    DECLARED = {"repository": Id, "file": Id}


@dataclass(frozen=True)
class LinkedSymbols:
    symbols: Symbols
    events: Events
    usages: Usages
    mentions: Mentions  # of flags and APIs


def link_symbols(
    history: LinkedHistory,
    commits: GroupedCommits,
    entities: CommitEntities,
    edits: LinkedEdits,
    tip: Tip,
) -> LinkedSymbols:
    """The flags and APIs of the whole graph. `tip` comes with the `source` of each row."""
    live = edits.names.filter("tip")
    at_tip = _FileTip.of(
        tip.rename({"source": "repository"}).join(
            live, on=["repository", "path"], maintain_order="left"
        )
    )
    placed = commits.select("seq", "repository", "change", commit="id", read=_diff_was_read())
    functions = ChangedFunctions.of(edits.functions.join(placed, on="commit"))
    foreign = _foreign_apis(at_tip)
    edited = _definitions(edits.definitions.join(placed, on="commit"), foreign)
    today = _definitions(at_tip.filter(relation=Usage.DEFINES).with_columns(seq=-1), foreign)
    defined = SymbolDefinitions.of(pl.concat([edited, today]))

    named = entities.filter(among("kind", [Kind.FLAG, Kind.API]))
    named = NamedSymbols.of(named.join(placed.select("commit", "read"), on="commit"))
    mentions = settle_mentions(named, defined, functions)
    claims = SymbolMentions.of(
        mentions.drop_nulls("action").unique(["seq", "symbol"], keep="first")
    )

    shown = pair_renames(code_events(edited, today, history, commits), edited, claims)
    unseen = claims.join(shown, on=["seq", "symbol"], how="anti")
    claimed = _claimed_events(_uncontradicted(unseen, defined, functions))
    events = pl.concat([_confirmed(shown, claims), claimed.select(*shown.columns, "evidence")])
    events = events.join(commits.select("seq", "main", commit="id"), on="seq").sort("seq", "symbol")
    return LinkedSymbols(
        Symbols.of(_symbols(defined, today, mentions, events)),
        Events.of(events.filter(pl.col("action") != RESTYLES)),
        Usages.of(_usages(at_tip, today)),
        Mentions.of(mentions.rename({"symbol": "target"})),
    )


def _diff_was_read() -> pl.Expr:
    # A commit has its lines counted exactly when its diff was read. Some have no diff to read.
    counted = pl.col("added").is_not_null()
    return counted | (
        (pl.col("merge") | (pl.col("files") == 0)).fill_null(False)
        & counted.any().over("repository")
        & pl.col("main").is_not_null()
    )


def _definitions(written: pl.DataFrame, foreign: pl.DataFrame) -> SymbolDefinitions:
    resolved = resolve_constants(WrittenDefinitions.of(written))
    return SymbolDefinitions.of(resolved.join(foreign, on=foreign.columns, how="anti"))


def _foreign_apis(tip: _FileTip) -> pl.DataFrame:
    """What only copies of others' headers declare: many functions, few of them in this code."""
    symbol = "repository", "kind", "name"
    apis = tip.filter(kind=Kind.API).with_columns(header=pl.col("path").str.contains(_HEADER))
    apis = apis.with_columns(used=~pl.col("header").all().over(symbol)).filter(
        relation=Usage.DEFINES
    )
    copied = ((pl.len() >= 20) & (pl.col("used").mean() < 0.25)).over("file")
    return (
        apis.with_columns(copied=copied).filter(pl.col("copied").all().over(symbol)).select(symbol)
    )


def _confirmed(shown: CodeEvents, claims: SymbolMentions) -> pl.DataFrame:
    """The events that diffs show, with whether the message says so too."""
    action, claim = pl.col("action"), pl.col("claim")
    events = shown.join(
        claims.select("seq", "symbol", claim="action"), on=["seq", "symbol"], how="left"
    )
    agreed = action.is_in(_ENDS) == claim.is_in(_ENDS)
    return events.with_columns(
        action=pl.when(agreed, action == RESTYLES).then(pl.lit(Action.REMOVES)).otherwise(action),
        evidence=pl.when(agreed).then(pl.lit(Evidence.BOTH)).otherwise(pl.lit(Evidence.CODE)),
    ).drop("claim")


def _uncontradicted(
    claims: pl.DataFrame, defined: SymbolDefinitions, functions: ChangedFunctions
) -> pl.DataFrame:
    """The claims that no diff shows, less those that their diff would have shown."""
    beside, bare = pl.col("beside"), pl.col("name").str.extract(r"([\w$]+)$").alias("bare")
    # A diff is sure to show a new default only if that stands beside the flag's name.
    watched = defined.group_by("repository", "symbol").agg(
        beside=(pl.col("direct") & pl.col("default").is_not_null()).any()
    )
    claims = claims.join(watched, on=["repository", "symbol"], how="left", nulls_equal=True)
    claims = claims.with_columns(bare)
    names = functions.select(pl.col("name").unique()).with_columns(bare)
    touched = functions.join(names.join(claims, on="bare", how="semi"), on="name")
    # "Add a timeout to open()" adds no function: only its first diff can, and its last remove it.
    first, same = pl.col("first"), ["repository", "bare"]
    touched = touched.with_columns(first=pl.col("seq").min().over("change", *same)).select(
        "seq", "bare", opens=first.min().over(same) == first, ends=first.max().over(same) == first
    )
    claims = claims.join(touched.unique(), on=["seq", "bare"], how="left")
    fits = pl.when(pl.col("action").is_in(_ENDS)).then("ends").otherwise("opens")
    watching = beside.is_not_null() & (beside | (pl.col("action") != Action.CHANGES_DEFAULT))
    untouched = (pl.col("kind") == Kind.API) & ~fits.fill_null(False)
    return claims.filter(~(pl.col("read") & (watching | untouched)))


def _claimed_events(claims: pl.DataFrame) -> pl.DataFrame:
    """Claims as events, a message's old names paired in turn with its new ones."""
    claims = claims.sort("seq", "start").with_columns(
        turn=pl.int_range(pl.len()).over("seq", "action"), evidence=pl.lit(Evidence.TEXT)
    )
    successors = claims.filter(action=Action.RENAMES_TO).select(
        "seq", "turn", action=pl.lit(Action.RENAMES_FROM), successor="symbol"
    )
    return claims.join(successors, on=["seq", "turn", "action"], how="left")


def _symbols(
    defined: SymbolDefinitions,
    today: SymbolDefinitions,
    mentions: SymbolMentions,
    events: pl.DataFrame,
) -> pl.DataFrame:
    """Each symbol as the tip has it or, with no tip, as the main line's diffs left it."""
    action, default, last = pl.col("action"), pl.col("default"), pl.col("last")
    # Where definitions disagree, the commonest default stands.
    votes = pl.col("default").count().over("symbol", "default")
    tip = today.sort(votes, "path", "default", descending=[True, False, False])
    tip = tip.unique("symbol", keep="first").select("symbol", "default", exists=True)
    checked = defined.join(today, on="repository", how="semi").select("symbol", absent=False)
    history = (
        events.sort(pl.col("main").fill_null(False), "seq")
        .group_by("symbol")
        .agg(
            last=action.filter("main", pl.col("evidence") != Evidence.TEXT).last(),
            value=pl.col("value").filter("main", pl.col("evidence") != Evidence.TEXT).last(),
            renamed_to=pl.col("successor")
            .filter(among("action", [Action.ADDS, Action.RENAMES_FROM, Action.RENAMES_TO]))
            .last(),
        )
    )
    names = [
        defined.select("symbol", "kind", "name"),
        mentions.select("symbol", "kind", name="real"),
    ]
    symbols = pl.concat(names).unique("symbol")
    for table in (tip, checked.unique(), history):
        symbols = symbols.join(table, on="symbol", how="left")
    elsewhere = pl.when(last.ne_missing(RESTYLES)).then(pl.coalesce("absent", ~last.is_in(_ENDS)))
    return symbols.with_columns(
        id="symbol",
        exists=pl.coalesce("exists", elsewhere),
        default=pl.when(pl.col("absent").is_null()).then("value").otherwise(default),
    ).sort("id")


def _usages(tip: _FileTip, today: SymbolDefinitions) -> pl.DataFrame:
    """One relation for each file and symbol. To implement an API is to define it."""
    named = tip.filter(pl.col("relation") != Usage.DEFINES).select(
        "file",
        symbol=node_ids(pl.col("kind"), pl.col("name")),
        direct=pl.col("relation") == "implements",
    )
    rows = pl.concat([named.join(today, on="symbol", how="semi"), today.select(named.columns)])
    relation = (
        pl.when(pl.col("direct").any()).then(pl.lit(Usage.DEFINES)).otherwise(pl.lit(Usage.USES))
    )
    return rows.group_by("file", "symbol").agg(relation=relation).sort("file", "symbol")
