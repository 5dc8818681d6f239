"""Joins the public functions at the tip to what diffs and messages say of APIs."""

import polars as pl
from polars import col

from ....graph.model import Evidence, Kind, Usage
from ....graph.paths import is_header
from ....graph.table import among, node_ids
from ..code.apis import ApisAtTip
from ..files.edits import EditedFiles
from .constants import SymbolDefinitions
from .functions import dotted
from .mentions import SymbolMentions
from .traces import NameEdits
from .words import CodeWords, SymbolWords

__all__ = ["IMPLEMENTS", "api_definitions", "less_private", "less_unsure", "scope_api_mentions"]

IMPLEMENTS = "implements"  # a relation of Tip


def api_definitions(apis: ApisAtTip, tip: pl.DataFrame) -> pl.DataFrame:
    """Rows like those of `tip`, which has what idioms found.

    Where an export list or a header offers a function, its body only implements it.
    """
    rows = apis.functions.drop_nulls("name").unique(["file", "name"], maintain_order=True)
    listed = tip.filter(kind=Kind.API, relation=Usage.DEFINES)["name"]
    in_header = is_header(col("path"))
    offered = among("name", listed) | in_header.any().over("repository", "name")
    relation = pl.when(offered & ~in_header).then(pl.lit(IMPLEMENTS))
    return rows.with_columns(
        kind=pl.lit(Kind.API),
        relation=relation.otherwise(pl.lit(Usage.DEFINES)),
        spelling=pl.when(col("name") != col("bare")).then("bare"),
        sure=True,
        count=1,
    )


def less_private(past: pl.DataFrame, apis: ApisAtTip, tip: pl.DataFrame) -> pl.DataFrame:
    """The definitions in diffs, less the APIs that the code at the tip shows to be none.

    An idiom sees one line, and not whether its file is public or its name has several meanings.
    """
    functions = apis.functions
    known = tip.filter(kind=Kind.API, relation=Usage.DEFINES)["name"]
    closed = functions.filter(col("name").is_null().all().over("file"))["file"]
    qualified = functions.filter(col("name") != col("bare"))["bare"]
    still_there = functions.select("file", name="bare", there=True).unique()
    rows = past.join(still_there, on=["file", "name"], how="left", maintain_order="left")
    private = col("there").is_not_null() | among("file", closed) | among("name", qualified)
    unwanted = (col("kind") == Kind.API) & private & ~among("name", known)
    return rows.filter(~unwanted.fill_null(False)).drop("there")


def less_unsure(
    names: NameEdits, defined: SymbolDefinitions, words: SymbolWords, code: CodeWords
) -> NameEdits:
    """Leave out the APIs that may have been moved from another file, so that their age is unknown.

    Those are APIs whose definition no diff shows, and whose name another file had earlier and has
    lost since.
    """
    by_name = defined.filter((col("seq") < 0).all().over("symbol"), kind=Kind.API)["symbol"]
    own = words.filter(among("symbol", by_name)).select("repository", "symbol", "word")
    begins = names.group_by("repository", "symbol").agg(begins=col("seq").min())
    losers = (
        code.edits.filter("main")
        .group_by("repository", "word", "file")
        .agg(since=col("seq").min(), lost=col("count").sum() <= 0)
    )
    earliest = losers.filter("lost").group_by("repository", "word").agg(col("since").min())
    rows = own.join(begins, on=["repository", "symbol"]).join(earliest, on=["repository", "word"])
    unsure = rows.filter(col("since") < col("begins"))
    return NameEdits.of(names.join(unsure, on=["repository", "symbol"], how="anti"))


def scope_api_mentions(
    mentions: SymbolMentions, apis: ApisAtTip, edited: EditedFiles
) -> SymbolMentions:
    """`Shelf.open` means the one API whose name ends so, or the one in a file that is edited."""
    functions = apis.functions
    named = mentions.filter(~among("real", functions["name"].drop_nulls()), kind=Kind.API)
    names = named.select("repository", "real").unique()
    names = names.with_columns(
        bare=col("real").str.extract(r"([\w$]+)$"), ending=dotted(col("real"))
    )
    fits = pl.any_horizontal(
        dotted(col(name)).str.ends_with(col("ending")) for name in ("label", "public_name")
    )
    fitting = names.join(functions, on=["repository", "bare"]).filter(fits)
    fitting = fitting.filter(col("name").is_not_null().any().over("real"))
    choices = named.select("commit", "repository", "real").join(fitting, on=["repository", "real"])
    edits = edited.join(choices, on="commit", how="semi")
    edits = edits.select("commit", "file", edited=True).unique()
    choices = choices.join(edits, on=["commit", "file"], how="left")
    same = ["commit", "real"]
    choices = choices.filter(col("edited").is_not_null() | col("edited").is_null().all().over(same))
    chosen = choices.filter(col("name").n_unique().over(same) == 1).drop_nulls("name")
    chosen = chosen.select(*same, own="name", kind=pl.lit(Kind.API)).unique()
    chosen = chosen.with_columns(own_id=node_ids(Kind.API, col("own")))
    rows = mentions.join(chosen, on=[*same, "kind"], how="left", maintain_order="left")
    found = pl.when(col("own").is_not_null())
    rows = rows.with_columns(
        real=pl.coalesce("own", "real"),
        evidence=found.then(pl.lit(Evidence.BOTH)).otherwise("evidence"),
    )
    return SymbolMentions.of(rows.with_columns(symbol=pl.coalesce("own_id", "symbol")))
