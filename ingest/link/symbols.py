"""Links flags and APIs: what the code defines, what messages say, and where the two agree."""

import polars as pl

from ...graph.schema import TABLES, conform, empty, node_ids
from .symbol_constants import resolve_constants
from .symbol_events import code_events, pair_renames
from .symbol_mentions import settle_mentions

__all__ = ["link_symbols"]

_SCANNED = (
    "repository",
    "seq",
    "file",
    "path",
    "kind",
    "name",
    "constant",
    "default",
    "sure",
    "count",
    "hunk",
)


def link_symbols(
    *,
    commits: pl.DataFrame,
    parents: pl.DataFrame,
    definitions: pl.DataFrame,
    tip: pl.DataFrame,
    mentions: pl.DataFrame,
    functions: pl.DataFrame | None = None,
    links: pl.DataFrame | None = None,
) -> dict[str, pl.DataFrame]:
    """The `symbols`, `events`, `usages` and `mentions` of the whole graph.

    `definitions` and `mentions` are facts with a `commit` for their `key`; `definitions` and `tip`
    also have a `file`, and `tip` a `repository`. The rest are tables of the snapshot.
    """
    # A commit has its lines counted exactly when its diff was read.
    placed = commits.select("seq", "repository", commit="id", read=pl.col("added").is_not_null())
    # The tip is resolved as one more commit, which adds all that it defines.
    last = pl.lit(commits.height, pl.Int32)
    scanned = (
        definitions.join(placed, on="commit"),
        tip.filter(relation="defines").with_columns(seq=last, hunk=pl.lit(0, pl.Int32)),
    )
    defined = resolve_constants(pl.concat(rows.select(_SCANNED) for rows in scanned))
    defined = defined.with_columns(symbol=_symbol("name"))
    edits, today = defined.filter(pl.col("seq") < last), defined.filter(pl.col("seq") == last)

    functions = empty(TABLES["functions"]) if functions is None else functions
    functions = functions.join(placed, on="commit").with_columns(kind=pl.lit("api"))
    mentions = mentions.join(placed, on="commit").with_columns(real=pl.lit(None, pl.String))
    mentions = settle_mentions(mentions, defined, functions).with_columns(symbol=_symbol("real"))
    claims = (
        mentions.drop_nulls("action")
        .sort("seq", "start")
        .unique(["seq", "symbol"], keep="first", maintain_order=True)
    )

    shown = pair_renames(code_events(edits, today, commits, parents), edits, claims)
    events = _weigh(shown, claims, defined).join(
        commits.select("seq", "main", commit="id"), on="seq"
    )
    events = events.sort("seq", "symbol", "action")
    symbols = _symbols(defined, today, mentions, events)
    tables = {
        "symbols": symbols,
        "events": events,
        "usages": _usages(tip, today),
        "mentions": mentions.rename({"symbol": "target"}).sort("seq", "start", "target"),
    }
    return {name: conform(table, TABLES[name]) for name, table in tables.items()}


def _symbol(name: str) -> pl.Expr:
    return node_ids(pl.col("kind"), pl.col(name))


def _weigh(shown: pl.DataFrame, claims: pl.DataFrame, defined: pl.DataFrame) -> pl.DataFrame:
    """The events that diffs show, and those that messages claim where no diff says otherwise."""
    on, action = ["seq", "symbol"], pl.col("action")
    agreed = claims.select(*on, evidence=pl.lit("both"))
    shown = shown.join(agreed, on=on, how="left").with_columns(pl.col("evidence").fill_null("code"))
    # A diff shows a new default for certain only if it stands beside the flag's name.
    watched = defined.group_by("repository", "symbol").agg(
        beside=(pl.col("direct") & pl.col("default").is_not_null()).any()
    )
    claims = claims.join(watched, on=["repository", "symbol"], how="left", nulls_equal=True)
    beside = pl.col("beside")
    contradicted = pl.col("read") & beside.is_not_null() & (beside | (action != "changes-default"))
    claims = claims.filter(~contradicted).join(shown, on=on, how="anti").sort("seq", "start")
    heirs = claims.filter(action == "renames-to").select(
        "seq", successor="symbol", turn=pl.int_range(pl.len()).over("seq")
    )
    claims = claims.with_columns(
        turn=pl.when(action == "renames-from").then(pl.int_range(pl.len()).over("seq", "action"))
    )
    claims = claims.join(heirs, on=["seq", "turn"], how="left")
    return pl.concat([shown, claims.with_columns(evidence=pl.lit("text")).select(shown.columns)])


def _symbols(
    defined: pl.DataFrame, today: pl.DataFrame, mentions: pl.DataFrame, events: pl.DataFrame
) -> pl.DataFrame:
    """One row for each symbol, as the tip has it or, with no tip, as the main line's diffs left it."""
    symbol, action, default = pl.col("symbol"), pl.col("action"), pl.col("default")
    # Where definitions disagree, the commonest default stands.
    tip = (
        today.sort(
            default.is_null(), -pl.len().over("symbol", "default").cast(pl.Int32), "path", "default"
        )
        .unique("symbol", keep="first")
        .select("symbol", "default", exists=True)
    )
    checked = (
        defined.join(today, on="repository", how="semi").select("symbol", absent=False).unique()
    )
    left = (
        events.filter("main", pl.col("evidence") != "text")
        .group_by("symbol")
        .agg(left=~action.last().is_in(["removes", "renames-from"]), value=pl.col("value").last())
    )
    renamed = events.filter(action.is_in(["adds", "renames-from", "renames-to"])).sort(
        pl.col("main").fill_null(False), "seq"
    )
    renamed = renamed.group_by("symbol").agg(renamed_to=pl.col("successor").last())
    named = (
        defined.select("symbol", "kind", "name"),
        mentions.select("symbol", "kind", name="real"),
    )
    symbols = pl.concat(named).unique("symbol")
    for table in (tip, checked, left, renamed):
        symbols = symbols.join(table, on="symbol", how="left")
    return symbols.with_columns(
        id=symbol,
        exists=pl.coalesce("exists", "absent", "left"),
        default=pl.when(pl.col("absent").is_null()).then("value").otherwise(default),
    ).sort("id")


def _usages(tip: pl.DataFrame, today: pl.DataFrame) -> pl.DataFrame:
    on = ["file", "symbol"]
    definers = today.filter("direct").select(*on, relation=pl.lit("defines"))
    named = tip.filter(relation="uses").select("file", symbol=_symbol("name"))
    users = pl.concat([named.join(today, on="symbol", how="semi"), today.select(on)])
    users = users.join(definers, on=on, how="anti").with_columns(relation=pl.lit("uses"))
    return pl.concat([definers, users]).drop_nulls().unique().sort(on)
