"""Makes the public functions at the tips the graph's APIs."""

from dataclasses import dataclass

import polars as pl
from polars import col

from ....graph.model import DeclarationKind, Usage
from ....graph.schema import Calls, Declarations, Symbols, Usages
from ....graph.table import Id, Table, among

__all__ = ["ApisAtTip", "FunctionsAtTip", "api_names", "with_callers"]


class FunctionsAtTip(Table):
    """Each function that a file of the product writes, as a prototype too."""

    DECLARED = {
        "repository": Id,
        "file": Id,
        "path": pl.String,
        "bare": pl.String,
        "label": pl.String,
        "public_name": pl.String,  # null unless it is public
        "is_method": pl.Boolean,
    }


class _Named(FunctionsAtTip):
    DECLARED = {"name": pl.String}  # of its API: bare if that has one meaning; null if it is none


@dataclass(frozen=True)
class ApisAtTip:
    functions: _Named
    undated: pl.Series  # the names of APIs whose word in a diff may well mean another function


def api_names(functions: FunctionsAtTip, classes: pl.Series, exported: pl.DataFrame) -> ApisAtTip:
    """`classes` are the names of those at the tips. `exported` has each `repository` and `name`
    that an idiom shows to be exported, as `EXPORT_SYMBOL(name)` does."""
    bare, public = col("bare"), col("public_name")
    rows = functions.join(
        exported.select("repository", label="name", listed="name").unique(),
        on=["repository", "label"],
        how="left",
        maintain_order="left",
    ).with_columns(public.fill_null(col("listed")))
    meaning = pl.coalesce(public, "label")
    alone = (meaning.n_unique().over("bare") == 1) & ~among("bare", classes)
    rows = rows.with_columns(
        name=pl.when(public.is_not_null()).then(pl.when(alone).then(bare).otherwise(public))
    )
    shares_file = meaning.n_unique().over("file", "bare") > 1
    # Classes gain and lose methods of a common name independently, which looks like a move.
    unsure = (col("name") != bare) & (shares_file | col("is_method"))
    return ApisAtTip(_Named.of(rows), rows.filter(unsure)["name"].unique())


def with_callers(
    usages: Usages, symbols: Symbols, declarations: Declarations, calls: Calls
) -> Usages:
    """A file uses the APIs that it calls. Methods are too many, and are left to `Calls`."""
    functions = declarations.filter(among("id", symbols["id"]), kind=DeclarationKind.FUNCTION)
    rows = calls.filter(among("callee", functions["id"])).select("file", symbol="callee").unique()
    rows = rows.join(usages, on=["file", "symbol"], how="anti")
    rows = Usages.of(rows.with_columns(relation=pl.lit(Usage.USES)))
    return Usages.of(pl.concat([usages, rows]).sort("file", "symbol", "declaration"))
