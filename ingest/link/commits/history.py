"""One ordered list of commits from all the sources, each commit once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ....graph.ancestry import Ancestry
from ....graph.schema import Origins, Parents
from ....graph.table import Id, Table
from ...schema import Records, RefTips
from ...sources.git.source import GitSource
from ...sources.source import Source
from ...sources.texts.source import TextSource
from ..groups import Groups
from ..stages import OrderedCommits
from .records import TextRecords, match_records

__all__ = [
    "CommitOrigins",
    "CommitRefs",
    "LinkedHistory",
    "SourceTies",
    "link_history",
    "resolve_shas",
]


class SourceTies(Table):
    """Pairs of sources that are known to be about one project."""

    DECLARED = {"source": Id, "other": Id}


class CommitOrigins(Origins):
    """With the `key` of the commit's facts in that source, and whether the source is a text."""

    DECLARED = {"key": pl.String, "text": pl.Boolean}


class CommitRefs(RefTips):
    """Each tag and branch, with the commit that it points to."""

    DECLARED = {"repository": Id, "commit": Id, "seq": pl.Int32}


@dataclass(frozen=True)
class LinkedHistory:
    commits: OrderedCommits
    parents: Parents
    ancestry: Ancestry
    origins: CommitOrigins
    refs: CommitRefs

    @cached_property
    def merged_by(self) -> pl.Series:
        """For each commit, the `seq` of the innermost merge that brought it, or null."""
        order = self.commits.select("main", "seq").sort(pl.all(), descending=True, nulls_last=True)
        return self.ancestry.merged_by(order["seq"].to_list(), self.commits.filter("merge")["seq"])

    def merged_by_any(self, merges: pl.Series) -> pl.Series:
        """For each commit, the innermost of these merges that brought it, or null."""
        found = self.merged_by
        while (other := ~found.is_in(merges.implode()).fill_null(True)).any():
            found = found.gather(found).zip_with(other, found)
        return found


def link_history(
    sources: Sequence[Source], records: Records, refs: RefTips, ties: SourceTies
) -> LinkedHistory:
    """`records` come with `source` and `text`, each source's oldest first."""
    in_git = records.filter(~pl.col("text")).with_columns(match="key", repository="source")
    in_git = _by_date(in_git)
    commits = _order(in_git)
    parents = _parents(commits)
    tips = _named_apart(refs.rename({"source": "repository"})).join(
        commits.select("sha", "seq", commit="id"), on="sha", maintain_order="left"
    )
    ancestry = Ancestry(parents, commits.height)
    reached = ancestry.reached_by(tips.filter("main")["seq"])
    main = pl.Series(list(map(bool, reached)), dtype=pl.Boolean)
    commits = commits.with_columns(main=main)
    in_text = records.filter("text")
    if in_text.height:
        matches = match_records(TextRecords.of(in_text), OrderedCommits.of(commits))
        in_text = in_text.join(matches, on=["source", "key"], maintain_order="left")
        in_text = in_text.join(
            _homes(sources, in_text, in_git, ties), on="source", maintain_order="left"
        )
        alone = _fuse(in_text.join(in_git, on="match", how="anti", maintain_order="left"))
        commits = _order(pl.concat([in_git, alone], how="diagonal"), commits.select("id", "main"))
        parents = _parents(commits)
        ancestry = Ancestry(parents, commits.height)
        tips = tips.drop("seq").join(
            commits.select("seq", commit="id"), on="commit", maintain_order="left"
        )
        in_git = pl.concat([in_git, in_text], how="diagonal")
    origins = in_git.select("source", "repository", "text", "key", commit=_ID)
    merge = pl.col("parents").list.len().fill_null(0) > 1
    return LinkedHistory(
        OrderedCommits.of(commits.with_columns(merge=merge)),
        parents,
        ancestry,
        CommitOrigins.of(origins),
        CommitRefs.of(tips),
    )


def resolve_shas(named: pl.DataFrame, commits: pl.DataFrame) -> pl.DataFrame:
    """Add `target`: the one commit whose sha agrees with `name`, either of which may be short."""
    name, sha = pl.col("name").str.to_lowercase(), pl.col("sha")
    found = (
        named.select(pl.col("name").unique())
        .with_columns(short=name.str.head(7))
        .join(commits.select("sha", target="id", short=sha.str.head(7)), on="short")
        .filter(sha.str.starts_with(name) | name.str.starts_with(sha))
        .unique("name", keep="none")
    )
    return named.join(found.select("name", "target"), on="name", how="left", maintain_order="left")


_ID = "commit/" + pl.col("match")


def _named_apart(refs: pl.DataFrame) -> pl.DataFrame:
    """A graph of format 1 may have stored a second branch under the main line's name."""
    first = pl.col("name").is_first_distinct().over("repository", "kind")
    longer = pl.format("{}@{}", "name", pl.col("sha").str.head(10))
    return refs.with_columns(name=pl.when(first).then("name").otherwise(longer))


def _by_date(records: pl.DataFrame) -> pl.DataFrame:
    """Oldest first and parents before children, whichever such order they were read in."""
    rows = records.select("source", "key", "parents").with_row_index("row")
    edges = rows.select("source", child="row", key="parents").explode("key")
    edges = edges.join(rows.drop("parents"), on=["source", "key"], maintain_order="left")
    clock = (records["committed"].fill_null(0) * 1000).to_list()
    for child, parent in zip(edges["child"].to_list(), edges["row"].to_list(), strict=True):
        if clock[child] <= clock[parent]:
            clock[child] = clock[parent] + 1
    return records.sort("source", pl.lit(pl.Series(clock, dtype=pl.Int64)), "key")


def _order(records: pl.DataFrame, known: pl.DataFrame | None = None) -> pl.DataFrame:
    """Interleave the sources by date, each in its own order. Undated texts come last."""
    if records["source"].n_unique() > 1:
        clock = pl.coalesce("committed", "authored").forward_fill().backward_fill().cum_max()
        records = records.sort(clock.over("source"), nulls_last=True, maintain_order=True)
        records = records.unique("match", keep="first", maintain_order=True)
    commits = records.with_columns(id=_ID, seq=pl.int_range(pl.len(), dtype=pl.Int32))
    return (
        commits
        if known is None
        else commits.join(known, on="id", how="left", maintain_order="left")
    )


def _parents(commits: pl.DataFrame) -> Parents:
    edges = commits.select("seq", commit="id", name="parents").explode("name").drop_nulls("name")
    edges = edges.with_columns(parent="commit/" + pl.col("name"))
    if commits["text"].any():
        edges = resolve_shas(edges, commits).with_columns(parent=pl.coalesce("target", "parent"))
    known = commits.select(parent="id", parent_seq="seq")
    earlier = pl.when(pl.col("parent_seq") < pl.col("seq")).then("parent_seq")
    edges = edges.join(known, on="parent", how="left", maintain_order="left")
    return Parents.of(edges.with_columns(parent_seq=earlier))


def _homes(
    sources: Sequence[Source], in_text: pl.DataFrame, in_git: pl.DataFrame, ties: SourceTies
) -> pl.DataFrame:
    """The `repository` to which each text's files and `#123` tickets belong.

    Texts of one project, or with a commit in common, share it. It is the git repository that they
    name or overlap with, or else the first of the texts.
    """
    texts = [source for source in sources if isinstance(source, TextSource)]
    named = {source.name.lower(): source.id for source in sources if isinstance(source, GitSource)}
    pairs = [
        (s.id, named.get(s.project.lower(), f"project/{s.project}")) for s in texts if s.project
    ]
    holders = pl.concat([in_git.select("match", "source"), in_text.select("match", "source")])
    first = holders.unique("match", keep="first").rename({"source": "other"})
    pairs += pl.concat([ties, in_text.join(first, on="match").select(ties.columns)]).unique().rows()
    groups = Groups[str]()
    for one, other in pairs:
        groups.join(one, other)
    home: dict[str, str] = {}
    for source in sorted(sources, key=lambda source: isinstance(source, TextSource)):
        home.setdefault(groups.find(source.id), source.id)
    rows = [(source.id, home[groups.find(source.id)]) for source in texts]
    return pl.DataFrame(rows, schema=["source", "repository"], orient="row")


def _fuse(records: pl.DataFrame) -> pl.DataFrame:
    """One row for the records of one commit: the longest message, and all that the others add."""
    fullest = [pl.col("message").str.len_bytes(), pl.col("key")]

    def best(column: str, *order: pl.Expr) -> pl.Expr:
        value = pl.col(column).sort_by(*order, descending=True, nulls_last=True)
        return value.drop_nulls().first()

    def person(role: str) -> list[pl.Expr]:
        addressed = pl.col(f"{role}_email").is_not_null()
        return [best(f"{role}_{part}", addressed, *fullest) for part in ("name", "email")]

    return records.group_by("match", maintain_order=True).agg(
        pl.col("source", "repository", "text").first(),
        best("sha", pl.col("sha").str.len_bytes()),
        best("parents", pl.col("parents").list.join("").str.len_bytes()),
        *person("author"),
        *person("committer"),
        *(
            best(c, *fullest)
            for c in ("key", "message", "subject", "authored", "committed", "changelist")
        ),
    )
