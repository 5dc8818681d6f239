"""What a commit that claims to revert another really takes out, where it stands."""

from collections import defaultdict

import polars as pl
from polars import col

from ....graph.ancestry import Ancestry
from ....graph.model import LinkKey, Relation
from ....graph.paths import is_product
from ....graph.schema import Links
from ....graph.table import among
from ..stages import BlobTouches, GroupedCommits
from .candidates import NEAREST
from .merges import Footprint, Footprints

__all__ = ["check_reverts", "reverts_through_merges"]

_UNDO = r"(?:revert|back\w*[- ]?out|undo|roll\w*[- ]?back)"
# Outside the subject that it quotes.
_PARTLY = (
    rf"(?i)\b(?:partial(?:ly)?|partly|in part)\b|{_UNDO}\w* (?:a |the )?(?:part|some|half)s? of"
)


def check_reverts(
    links: Links, commits: GroupedCommits, touches: BlobTouches, ancestry: Ancestry
) -> Links:
    """Point each revert at the copy that it descends from, and drop those that its diff refutes."""
    own_words = col("subject").fill_null("").str.replace(r'".*"', "")
    claims = _with_seqs(links.filter(relation=Relation.REVERTS), commits)
    reverting = commits.filter(among("seq", claims["seq"])).select(
        "seq",
        in_subject=own_words.str.contains(f"(?i){_UNDO}"),
        partly=own_words.str.contains(_PARTLY),
        listed=col("message").str.contains(r"(?m)^\* Revert\b"),
        in_git=col("main").is_not_null(),
    )
    claims = _at_own_copies(claims, commits, ancestry).join(reverting, on="seq")
    prints = Footprints([*claims["seq"], *claims["undone"]], commits, touches, ancestry)
    of_targets = touches.filter(among("seq", claims["seq"]) | among("seq", claims["undone"]))
    product = set(of_targets.filter(is_product(col("path")))["file"])

    def stands(claim: dict) -> bool:
        revert, target = prints[claim["seq"]], prints[claim["undone"]]
        only_listed = claim["listed"] and not claim["in_subject"]
        if only_listed and claim["in_git"] and not claim["descends"]:
            return False
        if not (revert.lines and target.lines):
            return not claim["partly"]
        files, lines = _shares_undone(revert, target, product)
        if claim["partly"] or only_listed:
            return lines > 0.9
        return files > 0.5

    kept = claims.filter(pl.Series(map(stands, claims.iter_rows(named=True)), dtype=pl.Boolean))
    kept = kept.with_columns(target=commits["id"].gather(kept["undone"]))
    return Links.of(pl.concat([links.filter(col("relation") != Relation.REVERTS), Links.of(kept)]))


def reverts_through_merges(links: Links, commits: GroupedCommits, ancestry: Ancestry) -> Links:
    """A revert of a merge reverts each commit that the merge brought."""
    merges = commits.filter("merge")["seq"]
    reverts = _with_seqs(links.filter(relation=Relation.REVERTS), commits)
    reverts = reverts.filter(among("undone", merges))
    brought, ids, inner = ancestry.brought_by(reverts["undone"]), commits["id"], set(merges)
    return Links.of_rows(
        (commit, Relation.REVERTS, ids[part], LinkKey.MERGE)
        for commit, merge in reverts.select("commit", "undone").iter_rows()
        for part in brought[merge]
        if part not in inner
    )


def _with_seqs(reverts: pl.DataFrame, commits: GroupedCommits) -> pl.DataFrame:
    """With the `seq` of each revert, and that of its target as `undone`."""
    reverts = reverts.join(commits.select("seq", commit="id"), on="commit")
    return reverts.join(commits.select(target="id", undone="seq", change="change"), on="target")


def _at_own_copies(
    claims: pl.DataFrame, commits: GroupedCommits, ancestry: Ancestry
) -> pl.DataFrame:
    """A ported revert still names the commit of the branch where it was first made."""
    members = commits.filter(among("change", claims["change"])).select("change", "seq")
    reaches, copies = ancestry.test_for(members["seq"]), defaultdict(list)
    for change, seq in members.reverse().iter_rows():
        copies[change].append(seq)
    found = []
    for seq, named, change in claims.select("seq", "undone", "change").iter_rows():
        tried = (named, *copies[change][:NEAREST])
        found.append(next((copy for copy in tried if copy != seq and reaches(seq, copy)), None))
    ancestor = pl.lit(pl.Series(found, dtype=pl.Int32))
    return claims.with_columns(
        undone=ancestor.fill_null(col("undone")), descends=ancestor.is_not_null()
    )


def _shares_undone(revert: Footprint, target: Footprint, product: set[str]) -> tuple[float, float]:
    """The share of the target's lines that are in the revert's files, and that it can have undone.

    Reverts often keep tests and release notes, so those count only if there is nothing else.
    """
    counted = (target.lines.keys() & product) or target.lines.keys()
    total = in_files = undone = 0
    for file in counted:
        added, deleted = target.lines[file]
        size = max(added + deleted, 1)
        total += size
        if file in revert.lines:
            restored, removed = revert.lines[file]
            in_files += size
            undone += min(added, removed) + min(deleted, restored) if added or deleted else 1
    return in_files / total, undone / total
