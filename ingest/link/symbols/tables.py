"""Links flags and APIs: what the code defines, what messages say, and where the two agree."""

import polars as pl

from ....graph.schema import TABLES
from ....graph.table import conform, node_ids
from .constants import resolve_constants
from .events import HIDES, code_events, pair_renames
from .mentions import settle_mentions

__all__ = ["link_symbols"]

_ENDS = ["removes", "renames-from", HIDES]
_HEADER = r"\.h(h|pp|xx)?(\.in)?$"


def link_symbols(
    *,
    commits: pl.DataFrame,
    parents: pl.DataFrame,
    definitions: pl.DataFrame,
    tip: pl.DataFrame,
    mentions: pl.DataFrame,
    functions: pl.DataFrame,
) -> dict[str, pl.DataFrame]:
    """The `symbols`, `events`, `usages` and `mentions` of the whole graph.

    `definitions` and `mentions` are facts with a `commit` for their `key`; `definitions` and `tip`
    also have a `file`, and `tip` a `repository`. The rest are tables of the snapshot.
    """
    # A commit has its lines counted exactly when its diff was read. Some have no diff to read.
    counted = pl.col("added").is_not_null()
    read = counted | (
        (pl.col("merge") | (pl.col("files") == 0)).fill_null(False)
        & counted.any().over("repository")
        & pl.col("main").is_not_null()
    )
    placed = commits.select("seq", "repository", commit="id", read=read)
    functions = functions.join(
        commits.select("seq", "repository", "change", commit="id"), on="commit"
    )
    edits = resolve_constants(definitions.join(placed, on="commit"))
    today = resolve_constants(tip.filter(relation="defines").with_columns(seq=-1))
    foreign = _foreign_apis(tip)
    edits, today = (
        rows.join(foreign, on=foreign.columns, how="anti").with_columns(symbol=_symbol("name"))
        for rows in (edits, today)
    )
    defined = pl.concat([edits, today], how="diagonal")

    mentions = mentions.join(placed, on="commit")
    mentions = settle_mentions(mentions, defined, functions)
    mentions = mentions.with_columns(symbol=_symbol("real")).sort("seq", "start", "symbol")
    claims = mentions.drop_nulls("action").unique(["seq", "symbol"], keep="first")

    shown = pair_renames(code_events(edits, today, commits, parents), edits, claims)
    unseen = claims.join(shown, on=["seq", "symbol"], how="anti")
    told = _told(_uncontradicted(unseen, defined, functions))
    events = pl.concat([_confirmed(shown, claims), told.select(*shown.columns, "evidence")])
    events = events.join(commits.select("seq", "main", commit="id"), on="seq").sort("seq", "symbol")
    tables = {
        "symbols": _symbols(defined, today, mentions, events),
        "events": events.filter(pl.col("action") != HIDES),
        "usages": _usages(tip, today),
        "mentions": mentions.rename({"symbol": "target"}),
    }
    return {name: conform(table, TABLES[name].COLUMNS) for name, table in tables.items()}


def _symbol(name: str) -> pl.Expr:
    return node_ids(pl.col("kind"), pl.col(name))


def _foreign_apis(tip: pl.DataFrame) -> pl.DataFrame:
    """What only copies of others' headers declare: many functions, few of them in this code."""
    symbol = "repository", "kind", "name"
    apis = tip.filter(kind="api").with_columns(header=pl.col("path").str.contains(_HEADER))
    apis = apis.with_columns(used=~pl.col("header").all().over(symbol)).filter(relation="defines")
    copied = ((pl.len() >= 20) & (pl.col("used").mean() < 0.25)).over("file")
    return (
        apis.with_columns(copied=copied).filter(pl.col("copied").all().over(symbol)).select(symbol)
    )


def _confirmed(shown: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """The events that diffs show, with whether the message says so too."""
    action, claim = pl.col("action"), pl.col("claim")
    events = shown.join(
        claims.select("seq", "symbol", claim="action"), on=["seq", "symbol"], how="left"
    )
    agreed = action.is_in(_ENDS) == claim.is_in(_ENDS)
    return events.with_columns(
        action=pl.when(agreed, action == HIDES).then(pl.lit("removes")).otherwise(action),
        evidence=pl.when(agreed).then(pl.lit("both")).otherwise(pl.lit("code")),
    ).drop("claim")


def _uncontradicted(
    claims: pl.DataFrame, defined: pl.DataFrame, functions: pl.DataFrame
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
    watching = beside.is_not_null() & (beside | (pl.col("action") != "changes-default"))
    untouched = (pl.col("kind") == "api") & ~fits.fill_null(False)
    return claims.filter(~(pl.col("read") & (watching | untouched)))


def _told(claims: pl.DataFrame) -> pl.DataFrame:
    """Claims as events, a message's old names paired in turn with its new ones."""
    claims = claims.sort("seq", "start").with_columns(
        turn=pl.int_range(pl.len()).over("seq", "action"), evidence=pl.lit("text")
    )
    heirs = claims.filter(action="renames-to").select(
        "seq", "turn", action=pl.lit("renames-from"), successor="symbol"
    )
    return claims.join(heirs, on=["seq", "turn", "action"], how="left")


def _symbols(
    defined: pl.DataFrame, today: pl.DataFrame, mentions: pl.DataFrame, events: pl.DataFrame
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
            last=action.filter("main", pl.col("evidence") != "text").last(),
            value=pl.col("value").filter("main", pl.col("evidence") != "text").last(),
            renamed_to=pl.col("successor")
            .filter(action.is_in(["adds", "renames-from", "renames-to"]))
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
    elsewhere = pl.when(last.ne_missing(HIDES)).then(pl.coalesce("absent", ~last.is_in(_ENDS)))
    return symbols.with_columns(
        id="symbol",
        exists=pl.coalesce("exists", elsewhere),
        default=pl.when(pl.col("absent").is_null()).then("value").otherwise(default),
    ).sort("id")


def _usages(tip: pl.DataFrame, today: pl.DataFrame) -> pl.DataFrame:
    """One relation for each file and symbol. To implement an API is to define it."""
    named = tip.filter(pl.col("relation") != "defines").select(
        "file", symbol=_symbol("name"), direct=pl.col("relation") == "implements"
    )
    rows = pl.concat([named.join(today, on="symbol", how="semi"), today.select(named.columns)])
    relation = pl.when(pl.col("direct").any()).then(pl.lit("defines")).otherwise(pl.lit("uses"))
    return rows.group_by("file", "symbol").agg(relation=relation).sort("file", "symbol")
