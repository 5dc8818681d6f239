"""What messages say of flags and APIs, held against the code."""

import polars as pl
from polars import col

from ....graph.model import Action, Evidence, Kind
from ....graph.table import Id, among
from .constants import SymbolDefinitions
from .events import ENDS, RESTYLES, CodeEvents
from .mentions import ChangedFunctions, SymbolMentions
from .words import CodeWords, Occurrences, SymbolWords

__all__ = ["SymbolEvents", "held_by_code", "weigh_claims", "with_shown_actions"]


class SymbolEvents(CodeEvents):
    """With the claims that stand."""

    DECLARED = {"evidence": Evidence, "commit": Id, "main": pl.Boolean}


def held_by_code(mentions: SymbolMentions, words: SymbolWords, code: CodeWords) -> SymbolMentions:
    """Drop the mentions of names that the code never held, where its words were read.

    A flag must be written as a switch is, or as a key in quotes: any name may merely occur. Or
    else, for a long option, a commit must say that it adds or removes it, and its diff must agree.
    The words cannot tell this of a function with a plain or qualified name, such as `malloc`.
    """
    held = pl.concat(rows.select("repository", "word") for rows in (code.edits, code.tip)).unique()
    word, flag = col("word"), among("symbol", mentions.filter(kind=Kind.FLAG)["symbol"])
    as_switch = word.str.ends_with("?") | (col("telling") & word.str.starts_with('"'))
    proofs = words.filter(pl.when(flag).then(as_switch).otherwise("telling"))
    held = proofs.join(held, on=["repository", "word"], how="semi")
    held = pl.concat([held.select("repository", "symbol"), _done_as_said(mentions, words, code)])
    rows = mentions.join(
        held.unique().with_columns(held=True),
        on=["repository", "symbol"],
        how="left",
        maintain_order="left",
    )
    unread = ~among("repository", code.repositories).fill_null(False) | ~col("read")
    known = col("evidence") == Evidence.BOTH
    untold = (col("kind") == Kind.API) & ~among("symbol", words.filter("telling")["symbol"])
    return SymbolMentions.of(rows.filter(unread | known | untold | col("held").is_not_null()))


def _done_as_said(mentions: SymbolMentions, words: SymbolWords, code: CodeWords) -> pl.DataFrame:
    """The long options whose names a commit's diff gains or loses, as its message says.

    Of other names that proves little, since "add MAX_SIZE" mostly adds a plain constant.
    """
    options = mentions.filter(col("real").str.starts_with("--"))
    claims = options.select("seq", "symbol", "action").drop_nulls()
    edits = claims.join(words.filter("telling"), on="symbol").join(code.edits, on=["seq", "word"])
    agrees = pl.when(among("action", ENDS)).then(col("count") < 0).otherwise(col("count") > 0)
    return edits.filter(agrees).select("repository", "symbol")


def with_shown_actions(mentions: SymbolMentions, events: SymbolEvents) -> SymbolMentions:
    """Where a message names a flag without saying what happens to it, its diff may show that."""
    shown = events.filter(~among("action", [RESTYLES, Action.DECLARES_DEFAULT]))
    shown = shown.select("seq", "symbol", shown="action").unique(["seq", "symbol"], keep="first")
    rows = mentions.join(shown, on=["seq", "symbol"], how="left", maintain_order="left")
    action = pl.coalesce("action", pl.when(kind=Kind.FLAG).then("shown"))
    return SymbolMentions.of(rows.with_columns(action=action))


def weigh_claims(
    claims: SymbolMentions,
    shown: CodeEvents,
    *,
    defined: SymbolDefinitions,
    functions: ChangedFunctions,
    words: SymbolWords,
    code: CodeWords,
    occurring: Occurrences,
) -> pl.DataFrame:
    """The events that diffs show and, for the symbols that they show nothing of, the claims."""
    unseen = claims.join(shown.filter(col("action") != RESTYLES), on="symbol", how="anti")
    unseen = unseen.join(shown, on=["seq", "symbol"], how="anti")
    unseen = _agreeing_with_words(_uncontradicted(unseen, defined, functions), words, code)
    # Whatever a message says, a name that the code still has was not removed.
    present = among("symbol", occurring["symbol"]) | among(
        "symbol", defined.filter(seq=-1)["symbol"]
    )
    unseen = unseen.filter(~(present & among("action", ENDS)))
    confirmed = _confirmed(shown, claims, present)
    return pl.concat([confirmed, _claimed_events(unseen).select(confirmed.columns)])


def _agreeing_with_words(claims: pl.DataFrame, words: SymbolWords, code: CodeWords) -> pl.DataFrame:
    """A flag is added only by the change that first wrote its name, and removed by the last."""
    claimed = words.filter("telling").join(claims, on="symbol", how="semi")
    edits = claimed.join(code.edits, on=["repository", "word"]).sort("seq")
    ends = edits.group_by("repository", "symbol").agg(
        first=col("change").filter(col("count") > 0).first(),
        last=col("change").filter(col("count") < 0, "main").last(),
    )
    changes = edits.select("seq", "change").unique()
    rows = claims.join(ends, on=["repository", "symbol"], how="left")
    rows = rows.join(changes, on="seq", how="left")
    fits = (
        pl.when(among("action", ENDS)).then(col("change") == col("last"))
        .when(action=Action.CHANGES_DEFAULT).then(True)
        .otherwise(col("change") == col("first"))
    )  # fmt: skip
    checked = (col("kind") == Kind.FLAG) & col("read") & among("repository", code.repositories)
    return rows.filter(~checked.fill_null(False) | fits.fill_null(False)).select(claims.columns)


def _confirmed(shown: CodeEvents, claims: SymbolMentions, present: pl.Expr) -> pl.DataFrame:
    """The events that diffs show, with whether the message says so too."""
    action, claim = col("action"), col("claim")
    events = shown.join(
        claims.select("seq", "symbol", claim="action"), on=["seq", "symbol"], how="left"
    )
    agreed = action.is_in(ENDS) == claim.is_in(ENDS)
    removed = agreed & (action == RESTYLES) & ~present
    return events.with_columns(
        action=pl.when(removed).then(pl.lit(Action.REMOVES)).otherwise(action),
        evidence=pl.when(agreed).then(pl.lit(Evidence.BOTH)).otherwise(pl.lit(Evidence.CODE)),
    ).drop("claim")


def _uncontradicted(
    claims: pl.DataFrame, defined: SymbolDefinitions, functions: ChangedFunctions
) -> pl.DataFrame:
    """Drop each claim that the commit's diff would have confirmed if it were true."""
    beside, bare = col("beside"), col("name").str.extract(r"([\w$]+)$").alias("bare")
    # A diff is sure to show a new default only if that stands beside the flag's name.
    watched = defined.group_by("repository", "symbol").agg(
        beside=(col("direct") & col("default").is_not_null()).any()
    )
    claims = claims.join(watched, on=["repository", "symbol"], how="left", nulls_equal=True)
    claims = claims.with_columns(bare)
    names = functions.select(col("name").unique()).with_columns(bare)
    touched = functions.join(names.join(claims, on="bare", how="semi"), on="name")
    # "Add a timeout to open()" adds no function: only its first diff can, and its last remove it.
    first, same = col("first"), ["repository", "bare"]
    touched = touched.with_columns(first=col("seq").min().over("change", *same)).select(
        "seq", "bare", opens=first.min().over(same) == first, ends=first.max().over(same) == first
    )
    claims = claims.join(touched.unique(), on=["seq", "bare"], how="left")
    fits = pl.when(col("action").is_in(ENDS)).then("ends").otherwise("opens")
    watching = beside.is_not_null() & (beside | (col("action") != Action.CHANGES_DEFAULT))
    untouched = (col("kind") == Kind.API) & ~fits.fill_null(False)
    return claims.filter(~(col("read") & (watching | untouched)))


def _claimed_events(claims: pl.DataFrame) -> pl.DataFrame:
    """Claims as events, a message's old names paired in turn with its new ones."""
    claims = claims.sort("seq", "start").with_columns(
        turn=pl.int_range(pl.len()).over("seq", "action"), evidence=pl.lit(Evidence.TEXT)
    )
    successors = claims.filter(action=Action.RENAMES_TO).select(
        "seq", "turn", action=pl.lit(Action.RENAMES_FROM), successor="symbol"
    )
    return claims.join(successors, on=["seq", "turn", "action"], how="left")
