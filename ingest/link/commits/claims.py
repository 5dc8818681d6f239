"""What a commit that claims to revert another really takes out, where it stands."""

from collections import defaultdict

import polars as pl
from polars import col

from ....graph.ancestry import Ancestry
from ....graph.model import UNDOING, LinkKey, Relation
from ....graph.paths import is_product, is_test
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
    """Point each revert at the copy that it descends from, and keep only what its diff shows."""
    undoing = among("relation", UNDOING)
    claims = _at_own_copies(_with_seqs(links.filter(undoing), commits), commits, ancestry)
    own_words = col("subject").fill_null("").str.replace(r'".*"', "")
    in_subject = own_words.str.contains(f"(?i){_UNDO}")
    reverting = commits.filter(among("seq", claims["seq"])).select(
        "seq",
        "main",
        partly=own_words.str.contains(_PARTLY),
        only_listed=col("message").str.contains(r"(?m)^\* Revert\b") & ~in_subject,
    )
    claims = claims.join(reverting, on="seq")
    # What a squash lists, and does not descend from, was on its own branch.
    claims = claims.filter(~col("only_listed") | col("descends") | col("main").is_null())
    prints = Footprints([*claims["seq"], *claims["undone"]], commits, touches, ancestry)
    edits = touches.filter(among("seq", prints.commits))
    product = set(edits.filter(is_product(col("path")))["file"])
    tests = set(edits.filter(is_test(col("path")))["file"])

    def verdict(seq: int, undone: int, claim: str, partly: bool, listed: bool) -> str | None:
        revert, target = prints[seq], prints[undone]
        partly = partly or claim == Relation.PARTLY_REVERTS
        if not (revert.lines and target.lines):
            return Relation.PARTLY_REVERTS if partly else Relation.REVERTS
        if revert.misses(target):
            return None
        if partly:
            return Relation.PARTLY_REVERTS
        if _only_adds(target) and _only_adds(revert.only(set(target.lines))):
            return None
        if listed:
            code = target.only(product) if target.only(product).lines else target
            return Relation.REVERTS if _undoes(revert, code) else None
        whole = _is_whole(revert, target, product, tests)
        return Relation.REVERTS if whole else Relation.PARTLY_REVERTS

    asked = claims["seq", "undone", "relation", "partly", "only_listed"].iter_rows()
    claims = claims.with_columns(
        relation=pl.Series([verdict(*claim) for claim in asked], dtype=pl.String),
        target=commits["id"].gather(claims["undone"]),
    )
    return Links.of(pl.concat([links.filter(~undoing), Links.of(claims.drop_nulls("relation"))]))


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


def _is_whole(revert: Footprint, target: Footprint, product: set[str], tests: set[str]) -> bool:
    """Whether it edits the files that hold most of the target's lines, or of its product's lines.

    Reverts often keep tests, notes and helpers. One that also takes the tests out of a file has
    taken the behaviour out, whatever it keeps.
    """
    edited, code = set(revert.lines), target.only(product)
    if any(part.only(edited).size * 2 > part.size for part in (target, code)):
        return True
    if not target.size:  # it moved files, or their lines are not known
        return len(target.only(edited).lines) * 2 > len(target.lines)
    its_tests = (target.only({file}) for file in tests & target.lines.keys())
    return revert.meets(code) and any(_undoes(revert, test) for test in its_tests)


def _only_adds(footprint: Footprint) -> bool:
    return all(added and not deleted for added, deleted in footprint.lines.values())


def _undoes(revert: Footprint, target: Footprint) -> bool:
    """Whether it deletes as many lines as the target added, and the reverse, in the same files."""
    undone = 0
    for file, (added, deleted) in target.lines.items():
        restored, removed = revert.lines.get(file, (0, 0))
        undone += min(added, removed) + min(deleted, restored)
    return revert.meets(target) and undone >= 0.9 * target.size
