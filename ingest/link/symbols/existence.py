"""Whether each flag and API exists today, and with which default."""

import polars as pl

from ....graph import paths
from ....graph.model import Action, Evidence, Kind
from ....graph.schema import Symbols
from ....graph.table import among
from .claims import SymbolEvents
from .constants import SymbolDefinitions
from .events import ENDS, RESTYLES
from .mentions import SymbolMentions
from .words import Occurrences

__all__ = ["list_symbols", "without_false_ends"]


def list_symbols(
    defined: SymbolDefinitions,
    mentions: SymbolMentions,
    events: SymbolEvents,
    occurring: Occurrences,
) -> Symbols:
    """Each symbol as the tip has it or, with no tip, as the main line's diffs left it."""
    action, default, last = pl.col("action"), pl.col("default"), pl.col("last")
    today = defined.filter(seq=-1)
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
        defined.select("symbol", "kind", "name", "program"),
        mentions.select("symbol", "kind", name="real", program=pl.lit(None, pl.String)),
    ]
    symbols = pl.concat(names).unique("symbol", keep="first")
    # A macro or a variable needs no definition: it exists while its own files or the build have it.
    sets = pl.col("own") | paths.is_build(pl.col("path"))
    # An API exists while its own header has it, or an installed one declares it.
    installed = pl.col("declares") & pl.col("path").str.contains("(^|/)include/")
    in_header = (pl.col("own") | installed) & paths.is_header(pl.col("path"))
    lingering = occurring.group_by("symbol").agg(
        occurs=True, set=sets.any(), in_header=in_header.any()
    )
    for table in (tip, checked.unique(), history, lingering):
        symbols = symbols.join(table, on="symbol", how="left")
    macro = (pl.col("kind") == Kind.FLAG) & ~pl.col("name").str.contains("[a-z]|^-")
    declared = (pl.col("kind") == Kind.API) & pl.col("in_header")
    still_there = pl.col("absent").is_not_null() & (macro & pl.col("set") | declared)
    elsewhere = (
        pl.when(still_there).then(True)
        .when(pl.col("occurs").is_null(), last.ne_missing(RESTYLES))
        .then(pl.coalesce("absent", ~last.is_in(ENDS)))
    )  # fmt: skip
    symbols = symbols.with_columns(
        id="symbol",
        occurs=pl.col("occurs").is_not_null() | pl.col("exists").is_not_null(),
        exists=pl.coalesce("exists", elsewhere),
        default=pl.when(pl.col("absent").is_null()).then("value").otherwise(default),
    )
    return Symbols.of(symbols.sort("id"))


def without_false_ends(
    events: SymbolEvents, symbols: Symbols, today: SymbolDefinitions
) -> SymbolEvents:
    """A name that exists with no definition was not removed when it lost its last one.

    From that commit on it only has no declared default.
    """
    undefined = symbols.filter("exists", ~among("id", today["symbol"]))["id"]
    in_code = pl.col("main") & (pl.col("evidence") != Evidence.TEXT)
    is_last = pl.col("seq") == pl.col("seq").filter(in_code).max().over("symbol")
    false_end = among("symbol", undefined) & is_last & (pl.col("action") == Action.REMOVES)
    action = pl.when(false_end).then(pl.lit(Action.DECLARES_DEFAULT)).otherwise("action")
    return SymbolEvents.of(events.with_columns(action=action))
