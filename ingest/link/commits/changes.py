"""Which commits are one change: a commit with its ports, cherry-picks and split parts."""

import polars as pl

from ....graph.ancestry import Ancestry
from ..groups import Groups
from .history import resolve_shas

__all__ = ["link_changes", "mark_ranked"]

# These name the change outright. The other keys also fit work that is done again, so they never
# join a commit to its own ancestor.
_NAMING_KEYS = {"change-id", "changelist"}


def link_changes(
    commits: pl.DataFrame, parents: pl.DataFrame, mentions: pl.DataFrame
) -> pl.DataFrame:
    """Add `change` and `change_key` to the commits."""
    sets = _sets(commits, mentions)
    doubtful = sets.filter(~pl.col("key").is_in(_NAMING_KEYS))["seq"].explode().drop_nulls()
    marked = set(doubtful.to_list())
    reaches = Ancestry(parents, commits.height).test_for(marked)
    groups, keys = Groups(), {}

    def in_one_line(one: int, other: int) -> bool:
        ones, others = (marked.intersection(groups.members(seq)) for seq in (one, other))
        return any(reaches(max(a, b), min(a, b)) for a in ones for b in others)

    for key, members in sets.iter_rows():
        for place, seq in enumerate(members[1:], 1):
            for earlier in reversed(members[max(place - 20, 0) : place]):
                if groups.find(seq) == groups.find(earlier):
                    break
                if key in _NAMING_KEYS or not in_one_line(seq, earlier):
                    groups.join(seq, earlier)
                    keys.setdefault(seq, key)
                    keys.setdefault(earlier, key)
                    break
    seq = pl.col("seq")
    first = pl.col("id").gather(seq.replace(groups.leaders()))
    return commits.with_columns(
        change=first.str.replace("commit/", "change/", literal=True),
        change_key=seq.replace_strict(keys, default=None, return_dtype=pl.String),
    )


def mark_ranked(commits: pl.DataFrame, touches: pl.DataFrame) -> pl.DataFrame:
    """Add `ranked`, which picks for each change its first commit, the main line's if it has one.

    Where the main line holds a change in parts that share no file, each part is ranked.
    """
    fit = commits.filter(~pl.col("merge"), pl.col("noise").is_null())
    fit = fit.select("change", "main", commit="id").sort(
        ~pl.col("main").fill_null(False), maintain_order=True
    )
    shared = fit.filter(pl.col("main"), pl.col("change").is_duplicated())
    parts = (
        shared.join(touches.select("commit", "file"), on="commit", maintain_order="left")
        .with_columns(new=pl.struct("change", "file").is_first_distinct())
        .group_by("commit")
        .agg(pl.col("new").all())
        .filter("new")
    )
    ranked = pl.concat(
        [fit.filter(pl.col("change").is_first_distinct())["commit"], parts["commit"]]
    )
    return commits.with_columns(ranked=pl.col("id").is_in(ranked.implode()))


def _sets(commits: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    """`key` and a list `seq` for each set of commits that agree on a key, the surest keys first."""
    undoes = (pl.col("kind") == "revert").fill_null(
        False
    )  # a revert may keep its target's trailers
    picks = mentions.filter(kind="commit", action="cherry-picks").select("commit", "name")
    picks = resolve_shas(picks, commits).with_columns(value=pl.coalesce("target", "name"))
    picks = pl.concat(
        [picks.select("value", id="commit"), picks.select("value", id="value")]
    ).unique()
    picks = picks.join(commits.select("id", "seq"), on="id")

    def agreeing(rows: pl.DataFrame, key: str, value: str, *scope: str | pl.Expr) -> pl.DataFrame:
        rows = rows.drop_nulls(value).select("seq", value=pl.struct(value, *scope).hash())
        sets = (
            rows.filter(pl.col("value").is_duplicated()).group_by("value").agg(pl.col("seq").sort())
        )
        return sets.select(pl.lit(key).alias("key"), "seq").sort("seq")

    single = commits.filter(~pl.col("merge"))
    # A port that was made anew keeps only its subject, to which a forge adds another number.
    subject = pl.col("subject")
    ticket = subject.str.extract(r"\b[A-Z]{2,}-\d+|#\d+", 0)
    words = subject.str.replace(r"[\s.]*(\s*\(#\d+\))*$", "")
    retold = single.filter(pl.col("change_id").is_null(), pl.col("main").is_not_null())
    retold = retold.with_columns(told=ticket + pl.when(words.str.len_chars() >= 30).then(words))
    retold = retold.filter(pl.col("main").sum().over("told", "repository") <= 1)
    return pl.concat(
        [
            agreeing(commits, "change-id", "change_id", undoes),
            agreeing(picks, "cherry-pick", "value"),
            agreeing(commits, "changelist", "changelist", "repository"),
            agreeing(
                single.drop_nulls("subject"),
                "author, date and subject",
                "authored",
                "author",
                "subject",
                "repository",
            ),
            agreeing(single, "patch", "patch", "repository"),
            agreeing(retold, "ticket and subject", "told", "repository"),
        ]
    )
