"""What reverts, re-lands, cherry-picks or fixes what."""

import polars as pl

from ....graph.ancestry import Ancestry
from .history import resolve_shas

__all__ = ["link_reverts"]

RELATIONS = ["reverts", "relands", "cherry-picks", "fixes"]
UNDO_DAYS = 30  # an exact undo that comes later, and does not say that it is one, is ordinary work
REWORK_DAYS = 90

_COLUMNS = ["commit", "relation", "target", "key"]
_SUBJECT = pl.col("name").str.replace_all(r"(\s*\(#\d+\))+\s*$|[\s.\"']+", "").str.to_lowercase()


def link_reverts(
    commits: pl.DataFrame,
    parents: pl.DataFrame,
    mentions: pl.DataFrame,
    edits: pl.DataFrame,
    tickets: pl.DataFrame,
) -> pl.DataFrame:
    """The `links` table. `tickets` holds `commit` and `target`, less the catch-alls."""
    judge = _Judge(commits, parents, edits)
    named = mentions.filter(pl.col("action").is_in(RELATIONS), pl.col("kind") != "ticket")
    named = named.select("commit", "kind", "name", relation="action").unique()
    by_sha = resolve_shas(named.filter(kind="commit"), commits).with_columns(key=pl.lit("sha"))
    by_sha = by_sha.filter(pl.col("commit").ne_missing(pl.col("target")))
    links = by_sha.drop_nulls("target").select(_COLUMNS)
    links = _add(links, judge.best(_described(named, commits), strict=False))
    links = _add(links, _by_ticket(commits, tickets, judge))
    absent = by_sha.with_columns(target="commit/" + pl.col("name").str.to_lowercase()).filter(
        by_sha["target"].is_null()
    )
    links = _add(links, absent)

    quiet = commits.filter(~pl.col("merge"), pl.col("noise").ne_missing("version-bump"))
    undone = judge.best(_exact_undos(quiet, edits)).filter(pl.col("days") <= UNDO_DAYS)
    links = _add(links, undone.join(links, on="commit", how="anti"))

    reverts = links.filter(relation="reverts")
    twice = reverts.join(reverts.select(target="commit", first="target"), on="target")
    links = _add(
        links, twice.with_columns(relation=pl.lit("relands"), target="first", key=pl.lit("revert"))
    )
    fresh = quiet.join(reverts, left_on="id", right_on="commit", how="anti")
    links = _add(links, judge.best(_same_patch(fresh)))
    waiting = reverts.join(links.filter(relation="relands"), on="target", how="anti")
    links = _add(links, _reworks(waiting, fresh, tickets, judge))
    return links.unique(_COLUMNS[:3], keep="first").sort(_COLUMNS)


def _add(links: pl.DataFrame, weaker: pl.DataFrame) -> pl.DataFrame:
    """Weaker evidence counts only where a commit has no link of that relation yet."""
    weaker = weaker.select(_COLUMNS).join(links, on=["commit", "relation"], how="anti")
    return pl.concat([links, weaker.sort(_COLUMNS)])


class _Judge:
    """Weighs pairs of a `commit` and a `target`."""

    def __init__(self, commits: pl.DataFrame, parents: pl.DataFrame, edits: pl.DataFrame) -> None:
        self.commits = commits.select(
            "id", "seq", "repository", "committed", "main", "files", "added", "deleted"
        )
        self.ancestry = Ancestry(parents, commits.height)
        self.touches = edits.select("commit", "file")

    def weigh(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Add whether the target is an `ancestor`, the `shared` files and the `days` between."""
        pairs = pairs.filter(pl.col("commit") != pl.col("target"))
        pairs = pairs.join(self.commits, left_on="commit", right_on="id")
        pairs = pairs.join(self.commits, left_on="target", right_on="id", suffix="_target")
        pairs = pairs.filter(pl.col("repository") == pl.col("repository_target"))
        reached = self.ancestry.reaches(pairs["seq"], pairs["seq_target"])
        shared = (
            pairs.select("commit", "target").unique()
            .join(self.touches, on="commit")
            .join(self.touches, left_on=["target", "file"], right_on=["commit", "file"], how="semi")
            .group_by("commit", "target").len("shared")
        )  # fmt: skip
        return (
            pairs.with_columns(ancestor=reached)
            .join(shared, on=["commit", "target"], how="left")
            .with_columns(
                pl.col("shared").fill_null(0),
                days=(pl.col("committed") - pl.col("committed_target")) / 86400,
            )
        )

    def best(self, pairs: pl.DataFrame, *, strict: bool = True) -> pl.DataFrame:
        """For each `name` that a commit gives, the likeliest target. If `strict`, an ancestor."""
        earlier = (pl.col("seq_target") < pl.col("seq")) | pl.col("main").is_null()
        pairs = self.weigh(pairs).filter(pl.col("ancestor") if strict else earlier)
        order = [
            "ancestor",
            pl.col("shared") > 0,
            pl.col("seq_target") < pl.col("seq"),
            "seq_target",
        ]
        return pairs.sort(order, descending=True).unique(
            ["commit", "relation", "name"], keep="first"
        )


def _described(named: pl.DataFrame, commits: pl.DataFrame) -> pl.DataFrame:
    """Every commit that has the Change-Id, changelist or subject that a message gives."""
    pairs = []
    for kind, column in (
        ("change-id", "change_id"),
        ("changelist", "changelist"),
        ("subject", "subject"),
    ):
        name = _SUBJECT if kind == "subject" else pl.col("name")
        wanted = named.filter(kind=kind).select("commit", "relation", name=name, key="kind")
        known = commits.select(target="id", name=column).head(
            commits.height if wanted.height else 0
        )
        pairs.append(wanted.join(known.with_columns(name=name), on="name"))
    return pl.concat(pairs)


def _by_ticket(commits: pl.DataFrame, tickets: pl.DataFrame, judge: _Judge) -> pl.DataFrame:
    """Reverts that name only a ticket, each with the commit of it whose lines they take out."""
    undoing = commits.filter(pl.col("subject").str.contains(r"(?i)^(\S+: )?revert"))
    tickets = tickets.select("commit", ticket="target").unique()
    pairs = tickets.join(undoing, left_on="commit", right_on="id", how="semi")
    pairs = judge.weigh(pairs.join(tickets.rename({"commit": "target"}), on="ticket"))
    gone, came = pl.col("deleted"), pl.col("added_target")
    whole = pl.col("shared") * 3 >= pl.max_horizontal("files", "files_target") * 2
    pairs = pairs.filter("ancestor", whole, (gone - came).abs() * 5 <= came).sort("seq_target")
    pairs = pairs.unique("commit", keep="last")
    return pairs.with_columns(relation=pl.lit("reverts"), key=pl.lit("ticket"))


def _exact_undos(commits: pl.DataFrame, edits: pl.DataFrame) -> pl.DataFrame:
    """Commits that put each file of an earlier one back as it was."""

    def digest(before: str, after: str) -> pl.Expr:
        return (pl.col("file").hash(1) ^ pl.col(before).hash(2) ^ pl.col(after).hash(3)) // 2**20

    edits = edits.filter(pl.col("old_blob").ne_missing(pl.col("blob")))
    sums = edits.select("commit", name=digest("old_blob", "blob"), undo=digest("blob", "old_blob"))
    sums = sums.group_by("commit").sum().join(commits, left_on="commit", right_on="id", how="semi")
    pairs = sums.select("commit", name="undo").join(sums.select("name", target="commit"), on="name")
    return pairs.with_columns(relation=pl.lit("reverts"), key=pl.lit("content"))


def _same_patch(commits: pl.DataFrame) -> pl.DataFrame:
    """Each commit, with the few before it that have its patch but are another change."""
    same = commits.select("seq", "change", commit="id", name="patch").drop_nulls("name")
    same = same.filter(pl.col("name").is_duplicated()).sort("seq")
    pairs = pl.concat(
        same.with_columns(pl.col("commit", "change").shift(back).over("name").name.prefix("other_"))
        for back in range(1, 6)
    ).filter(pl.col("change") != pl.col("other_change"))
    return pairs.select(
        "commit", "name", target="other_commit", relation=pl.lit("relands"), key=pl.lit("patch")
    )


def _reworks(
    reverts: pl.DataFrame, commits: pl.DataFrame, tickets: pl.DataFrame, judge: _Judge
) -> pl.DataFrame:
    """The first commit after a revert with the subject, or the ticket and files, of its target."""
    traits = pl.concat(
        [
            commits.select(commit="id", trait="subject", key=pl.lit("subject")).filter(
                pl.col("trait") != ""
            ),
            tickets.join(commits, left_on="commit", right_on="id", how="semi").select(
                "commit", trait="target", key=pl.lit("ticket and files")
            ),
        ]
    )
    lost = reverts.select("target", revert="commit").join(
        traits.drop("key"), left_on="target", right_on="commit"
    )
    pairs = (
        lost.join(traits, on="trait").select("commit", "revert", "key", original="target").unique()
    )
    after = judge.weigh(pairs.rename({"revert": "target"}))
    after = after.filter("ancestor", pl.col("days") <= REWORK_DAYS).select(
        "commit", "key", target="original"
    )
    added, original = pl.col("added").fill_null(0) + 5, pl.col("added_target").fill_null(0) + 5
    alike = (
        (pl.col("shared") * 2 >= pl.max_horizontal("files", "files_target"))
        & (added * 3 >= original)
        & (original * 3 >= added)
    )
    found = judge.weigh(after).filter(pl.col("shared") > 0, (pl.col("key") == "subject") | alike)
    return (
        found.sort("key", "seq")
        .unique("target", keep="first")
        .with_columns(relation=pl.lit("relands"))
    )
