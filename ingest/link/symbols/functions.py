"""Joins the functions that messages name to the functions and classes at the tip."""

import polars as pl
from polars import col

from ....graph.model import DeclarationKind, Evidence, Kind
from ....graph.schema import Declarations, Mentions
from ....graph.table import among
from ..files.edits import EditedFiles
from .mentions import ORDINARY_WORD, DeclaredNames, SymbolMentions

__all__ = ["declared_names", "dotted", "internal_mentions"]


def declared_names(declarations: Declarations, files: pl.DataFrame) -> DeclaredNames:
    """`files` has the `file`, `repository` and `path` of each file at a tip."""
    rows = declarations.join(files.select("file", "repository", "path"), on="file")
    module = col("path").str.replace(r"\.\w+$", "")
    folder = col("path").str.replace(r"/?[^/]*$", "")
    twice = pl.format(".{}.{}", "name", "name")
    constructor = (col("kind") == DeclarationKind.METHOD) & dotted(col("label")).str.ends_with(
        twice
    )
    return DeclaredNames.of(
        rows.filter(~constructor)
        .sort("file", "start")
        .with_columns(
            is_class=col("kind") == DeclarationKind.CLASS,
            in_module=dotted(module + "." + col("label")),
            in_folder=dotted(folder + "." + col("label")),
        )
    )


def internal_mentions(
    mentions: SymbolMentions, declared: DeclaredNames, edited: EditedFiles
) -> Mentions:
    """The mentions that fit one internal function, each with that function as its target.

    Of several functions that fit, a message means the one in a file that its commit edits. An
    ordinary word such as `close` needs that evidence even if only one function has the name.
    """
    named = mentions.filter(kind=Kind.API)
    names = named.select("repository", "real").unique()
    names = names.with_columns(name=col("real").str.extract(r"([\w$~]+)$"))
    functions = declared.filter(~col("is_class"), among("name", names["name"]))
    # Of a function's overloads, the first is the one that messages are linked to.
    functions = functions.unique(["file", "label"], keep="first")
    ending = dotted(col("real"))
    # A text's commit belongs to no repository, so it may name a function of any.
    at_home = col("repository").is_null() | (col("repository") == col("repository_right"))
    fitting = names.join(functions, on="name").filter(
        at_home, col("in_module").str.ends_with(ending) | col("in_folder").str.ends_with(ending)
    )

    alone = pl.len().over("repository", "real") == 1
    sole = fitting.filter(alone, ~col("real").str.contains(ORDINARY_WORD))
    rows = named.join(
        sole.select("repository", "real", sole="id"),
        on=["repository", "real"],
        how="left",
        nulls_equal=True,
    )
    near = named.select("commit", "real").unique().join(edited["commit", "file"], on="commit")
    near = near.join(fitting["real", "file", "id"], on=["real", "file"])
    near = near.select("commit", "real", near="id").unique()
    near = near.filter(pl.len().over("commit", "real") == 1)
    rows = rows.join(near, on=["commit", "real"], how="left").with_columns(
        target=pl.coalesce("near", "sole"),
        kind=pl.lit(Kind.FUNCTION),
        evidence=pl.lit(Evidence.BOTH),
    )
    return Mentions.of(rows.filter(col("target").str.starts_with(f"{Kind.FUNCTION}/")))


def dotted(name: pl.Expr) -> pl.Expr:
    """`Wick::trim` and `wick/Wick#trim` as `.Wick.trim` and `.wick.Wick.trim`."""
    return "." + name.str.replace_all("::|[#/]", ".")
