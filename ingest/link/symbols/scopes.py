"""Which equal names are one flag, and which belong to different programs or repositories."""

import polars as pl
from polars import col

from ....graph.model import Kind
from ....graph.table import Id, Table, among, node_ids
from ..files.edits import EditedFiles
from .constants import SymbolDefinitions
from .mentions import SymbolMentions

__all__ = ["scope_definitions", "scope_mentions"]

_NAME = ["repository", "name"]


class _Owners(Table):
    """The id of each program's flag."""

    DECLARED = {"repository": Id, "name": pl.String, "program": pl.String, "own_id": Id}


def scope_definitions(defined: SymbolDefinitions, repositories: pl.Series) -> SymbolDefinitions:
    """Give each program's flags in these repositories their own `symbol`, and their `program`.

    An upper-case name is a variable of the environment or the build, which programs share.
    """
    local = (
        (col("kind") == Kind.FLAG)
        & col("name").str.contains("[a-z]|^-")
        & among("repository", repositories)
    )
    flags = _with_programs(defined.filter(local))
    flags = flags.join(_owners(flags), on=[*_NAME, "program"], nulls_equal=True)
    shared = defined.filter(~local.fill_null(False))
    sole_program = pl.when(col("program").drop_nulls().n_unique() == 1).then(col("program").max())
    parts = [
        flags.with_columns(symbol="own_id"),
        shared.with_columns(program=sole_program.over("symbol")),
    ]
    return SymbolDefinitions.of(pl.concat(map(SymbolDefinitions.of, parts)))


def scope_mentions(
    mentions: SymbolMentions, defined: SymbolDefinitions, edited: EditedFiles
) -> SymbolMentions:
    """A name means its own repository's flag: the one whose definition the commit edits, if any."""
    flags = defined.filter(kind=Kind.FLAG).select("repository", "file", real="name", own="symbol")
    flags = flags.unique().filter((col("own") != _plain_id("real")).any().over("real"))
    named = mentions.filter(kind=Kind.FLAG).select("commit", "repository", "real").unique()
    choices = named.join(flags, on=["repository", "real"])
    edits = edited.join(choices, on="commit", how="semi").unique().with_columns(edited=True)
    choices = choices.join(edits, on=["commit", "file"], how="left")
    choices = choices.sort(col("edited").is_null(), col("own") != _plain_id("real"), "own")
    chosen = choices.unique(["commit", "real"], keep="first")
    chosen = chosen.select("commit", "real", "own", kind=pl.lit(Kind.FLAG))
    rows = mentions.join(chosen, on=["commit", "real", "kind"], how="left", maintain_order="left")
    return SymbolMentions.of(rows.with_columns(symbol=pl.coalesce("own", "symbol")))


def _with_programs(flags: pl.DataFrame) -> pl.DataFrame:
    """A past definition belongs to the program whose flags its file defines today.

    One that cannot be placed belongs to the only program with that name. It is left out if there
    are several, or if it may be that of another program, since it ended before this one's began.
    """
    program = col("program")
    today = flags.filter(seq=-1).drop_nulls("program")
    by_file = today.group_by("file").agg(
        of_file=pl.when(program.n_unique() == 1).then(program.max())
    )
    by_name = today.group_by("file", "name").agg(of_name=program.unique())
    past = flags.filter(col("seq") >= 0).join(by_file, on="file", how="left")
    past = past.join(by_name, on=["file", "name"], how="left").explode("of_name")
    past = past.with_columns(program=pl.coalesce("of_name", "of_file")).select(flags.columns)
    flags = pl.concat([past, flags.filter(seq=-1)])
    several = program.drop_nulls().n_unique().over(_NAME) > 1
    began = col("seq").filter(program.is_not_null(), col("seq") >= 0).min().over(_NAME)
    ended = (col("count").sum() <= 0).over("file", "name")
    ended_before = ended & (col("seq").max().over("file", "name") < began)
    has_rivals = program.drop_nulls().n_unique().over("repository") > 1
    apart = (has_rivals & col("name").str.starts_with("--") & ended_before).fill_null(False)
    flags = flags.filter(program.is_not_null() | ~(several | apart))
    return flags.with_columns(program.fill_null(program.max().over(_NAME)))


def _owners(flags: pl.DataFrame) -> _Owners:
    """A name's plain id goes to a flag that still exists, in the program with the most flags."""
    owners = flags.group_by(*_NAME, "program").agg(exists=(col("seq") < 0).any())
    owners = owners.with_columns(size=col("exists").sum().over("repository", "program"))
    owners = owners.sort(~col("exists"), -col("size").cast(pl.Int64), "repository", "program")
    in_several = col("repository").n_unique().over("name") > 1
    repository = pl.when(in_several).then(col("repository").str.strip_prefix("repository/"))
    qualified = pl.concat_str(repository, "program", "name", separator="/", ignore_nulls=True)
    name = pl.when(col("name").is_first_distinct()).then("name").otherwise(qualified)
    return _Owners.of(owners.with_columns(name.alias("id")).with_columns(own_id=_plain_id("id")))


def _plain_id(name: str) -> pl.Expr:
    return node_ids(Kind.FLAG, col(name))
