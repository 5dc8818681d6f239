"""Which commits are one change: a commit with its ports, cherry-picks and split parts."""

import polars as pl

from ....graph.ancestry import Ancestry
from ....graph.model import ChangeKey, CommitKind
from ....graph.table import among
from ..groups import Groups
from ..stages import DescribedCommits, GroupedCommits
from .ports import LinkedPorts

__all__ = ["link_changes"]

# These keys are identifiers of a change. Any other, such as an equal patch, would also fit a
# re-land, and so never joins a commit to its own ancestor.
_NAMING_KEYS = {ChangeKey.CHANGE_ID, ChangeKey.CHANGELIST}


def link_changes(
    commits: DescribedCommits, ports: LinkedPorts, ancestry: Ancestry
) -> GroupedCommits:
    """Fill in `change` and `change_key`."""
    sets = _sets(commits, ports)
    doubtful = sets.filter(~among("key", _NAMING_KEYS))["seq"].explode().drop_nulls()
    marked = set(doubtful.to_list())
    reaches = ancestry.test_for(marked)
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
    change = first.str.replace("commit/", "change/", literal=True)
    key = seq.replace_strict(keys, default=None, return_dtype=pl.String)
    return GroupedCommits.of(commits.with_columns(change=change, change_key=key))


def _sets(commits: DescribedCommits, ports: LinkedPorts) -> pl.DataFrame:
    """`key` and a list `seq` for each set of commits that agree on a key, the surest keys first."""
    # A revert may keep its target's trailers.
    undoes = pl.col("kind").eq_missing(CommitKind.REVERT)

    def agreeing(
        rows: pl.DataFrame, key: ChangeKey, value: str, *scope: str | pl.Expr
    ) -> pl.DataFrame:
        rows = rows.drop_nulls(value).select("seq", value=pl.struct(value, *scope).hash())
        sets = (
            rows.filter(pl.col("value").is_duplicated()).group_by("value").agg(pl.col("seq").sort())
        )
        return sets.select(pl.lit(key).alias("key"), "seq").sort("seq")

    def copies_of_one(key: ChangeKey) -> pl.DataFrame:
        copies = ports.copies.filter(key=key).select("seq", "original")
        originals = copies.select(seq="original", original="original").unique()
        return agreeing(pl.concat([copies, originals]), key, "original")

    single = commits.filter(~pl.col("merge"))
    # A port that was made anew keeps only its subject, to which a forge adds another number.
    subject = pl.col("subject")
    ticket = subject.str.extract(r"\b[A-Z]{2,}-\d+|#\d+", 0)
    words = subject.str.replace(r"[\s.]*(\s*\(#\d+\))*$", "")
    remade = single.filter(pl.col("change_id").is_null(), pl.col("main").is_not_null())
    remade = remade.with_columns(
        title_key=ticket + pl.when(words.str.len_chars() >= 30).then(words)
    )
    remade = remade.filter(pl.col("main").sum().over("title_key", "repository") <= 1)
    return pl.concat(
        [
            agreeing(commits, ChangeKey.CHANGE_ID, "change_id", undoes),
            copies_of_one(ChangeKey.CHERRY_PICK),
            agreeing(ports.absent, ChangeKey.CHERRY_PICK, "shas"),
            agreeing(commits, ChangeKey.CHANGELIST, "changelist", "repository"),
            agreeing(
                single.drop_nulls("subject"),
                ChangeKey.AUTHORSHIP,
                "authored",
                "author",
                "subject",
                "repository",
            ),
            agreeing(single, ChangeKey.PATCH, "patch", "repository"),
            copies_of_one(ChangeKey.PATCH),
            copies_of_one(ChangeKey.REQUEST),
            copies_of_one(ChangeKey.TITLE),
            agreeing(remade, ChangeKey.SUBJECT, "title_key", "repository"),
        ]
    )
