"""The files that texts mean by depot paths, by paths cut short and by bare names."""

import polars as pl

from ....graph.table import BASE_NAME, node_ids
from .lineage import Lineage

__all__ = ["depot_ties", "learn_depot", "resolve_files", "translate"]


def _folder(column: str) -> pl.Expr:
    return pl.col(column).str.replace(r"[^/]*$", "")


def depot_ties(records: pl.DataFrame, edits: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    """Each `source` that lists a depot folder, with the `other` that lists it first."""
    in_text = edits.drop_nulls("source").filter(pl.col("path").str.starts_with("//"))
    in_text = in_text.select("source", folder=_folder("path")).unique().sort("source")
    in_git = mentions.head(mentions.height if in_text.height else 0).filter(kind="depot")
    in_git = in_git.join(records.filter(~pl.col("text")), on="key").select(
        "source", folder=_folder("name")
    )
    first = pl.concat([in_git.unique().sort("source"), in_text]).unique("folder", keep="first")
    return in_text.join(first.rename({"source": "other"}), on="folder").select("source", "other")


def learn_depot(listed: pl.DataFrame, edits: pl.DataFrame) -> pl.DataFrame:
    """`commit`, `repository`, `depot` and `path`, for each listed depot path that git shows too.

    Within one commit, a depot path is the touched path with which it shares the longest ending.
    """
    listed = (
        listed.select("commit", path="name")
        .unique()
        .with_columns(name=BASE_NAME)
        .rename({"path": "depot"})
    )
    touched = edits.join(listed, on="commit", how="semi").select(
        "commit", "repository", "path", name=BASE_NAME
    )
    pairs = touched.join(listed, on=["commit", "name"]).with_columns(
        shared=_shared_ending("depot", "path")
    )
    best = pairs.sort("shared", "depot", "path", descending=[True, False, False])
    best = best.unique(["commit", "repository", "path"], keep="first", maintain_order=True)
    return best.unique(["commit", "repository", "depot"], keep="first", maintain_order=True)


def translate(edits: pl.DataFrame, depot: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """A text's edits, with repository paths wherever `depot` or the `known` paths give them."""
    path = pl.col("path")
    odd = edits.filter(path.str.contains(r"^(//|\.\.\.)")).select("repository", "path").unique()
    if odd.is_empty():
        return edits
    known = pl.concat([known.select("repository", "path"), edits.select("repository", "path")])
    known = known.unique().join(odd, on=["repository", "path"], how="anti")

    def commonest(votes: pl.DataFrame) -> pl.DataFrame:
        counted = votes.group_by(pl.all()).len().sort("len", "real", descending=True)
        return counted.unique(votes.columns[:2], keep="first").drop("len")

    seen = commonest(depot.select("repository", path="depot", real="path"))
    folders = commonest(depot.select("repository", folder=_folder("depot"), real=_folder("path")))
    beside = odd.with_columns(folder=_folder("path")).join(folders, on=["repository", "folder"])
    beside = beside.select("repository", "path", real=pl.col("real") + BASE_NAME)
    cut = (
        odd.filter(path.str.starts_with("..."))
        .with_columns(name=BASE_NAME)
        .join(known.select("repository", name=BASE_NAME, real="path"), on=["repository", "name"])
        .filter(pl.col("real").str.ends_with(path.str.slice(3)))
        .select("repository", "path", "real")
        .unique(["repository", "path"], keep="none")
    )
    real = pl.concat([seen, beside, cut]).unique(["repository", "path"], keep="first")
    edits = edits.join(real, on=["repository", "path"], how="left", maintain_order="left")
    return edits.with_columns(path=pl.coalesce("real", "path")).drop("real")


def resolve_files(mentions: pl.DataFrame, lineage: Lineage) -> pl.DataFrame:
    """Add `target` and `evidence` to mentions of files. They hold `commit` and `repository`.

    A name means the file that the commit touches, or else the only one, or only live one, that ends
    so. Any other name stays a name: a File where only texts are known, and otherwise a `filename`.
    """
    mentions = mentions.with_columns(path=pl.col("name").str.replace_all("\\", "/", literal=True))
    fits = ("/" + pl.col("whole")).str.ends_with("/" + pl.col("path")) | (
        pl.col("whole").str.contains("/") & pl.col("path").str.ends_with("/" + pl.col("whole"))
    )
    named = ["repository", "path"]
    names = lineage.names.select("repository", "file", "tip", whole="path", base=BASE_NAME)
    candidates = (
        mentions.select(named).unique()
        .with_columns(base=BASE_NAME)
        .join(names, on=["repository", "base"])
        .filter(fits)
        .group_by(*named, "file")
        .agg(pl.col("tip").any(), exact=((pl.col("whole") == pl.col("path")) & pl.col("tip")).any())
    )  # fmt: skip
    rank = pl.col("tip").cast(pl.Int8) + pl.col("exact")
    likeliest = candidates.filter(rank == rank.max().over(named)).unique(named, keep="none")
    touched = (
        lineage.edits.select("commit", "file")
        .join(mentions, on="commit", how="semi")
        .join(candidates, on="file")
        .join(mentions.select("commit", *named).unique(), on=["commit", *named])
        .sort("exact", "file", descending=[True, False])
        .unique(["commit", *named], keep="first")
        .select("commit", *named, touched="file")
    )
    mentions = mentions.join(likeliest.select(*named, "file"), on=named, how="left")
    mentions = mentions.join(touched, on=["commit", *named], how="left")
    found = pl.coalesce("touched", "file")
    in_git = pl.col("repository").str.starts_with("repository/")
    kind = pl.when(found.is_null() & in_git).then(pl.lit("filename")).otherwise(pl.lit("file"))
    scope = kind + "/" + pl.col("repository").str.replace(r"^repository/", "")
    return mentions.filter(pl.col("sure") | pl.col("touched").is_not_null()).with_columns(
        kind=kind,
        target=pl.coalesce(found, node_ids(scope, pl.col("path"))),
        evidence=pl.when(pl.col("touched").is_not_null()).then(pl.lit("both")),
    )


def _shared_ending(one: str, other: str) -> pl.Expr:
    """How many of their last few folders two paths have in common."""
    ones, others = pl.col(one).str.split("/").list, pl.col(other).str.split("/").list
    same = (ones.get(-n, null_on_oob=True) == others.get(-n, null_on_oob=True) for n in range(1, 7))
    return pl.sum_horizontal(same)
