"""Ports: the commits that copy one other, and those that hold the work of several."""

from dataclasses import dataclass
from statistics import fmean

import polars as pl
from polars import col

from ....graph.ancestry import Ancestry
from ....graph.model import ChangeKey, Relation
from ....graph.table import Table, among
from ...model import EntityKind
from ..stages import BlobTouches, CommitEntities, DescribedCommits
from .history import resolve_shas
from .merges import Digests, Footprints
from .originals import Originals, find_originals
from .titles import Titles

__all__ = ["LinkedPorts", "link_ports"]

# The body of a squash, which lists the commits of its branch.
_LISTS_COMMITS = r"\n\n\* (?s:.*)\n\n\* "


class AbsentOriginals(Table):
    """Ports of commits that the graph lacks, which `shas` names."""

    DECLARED = {"seq": pl.Int32, "shas": pl.String}


@dataclass(frozen=True)
class LinkedPorts:
    copies: Originals  # the port is one change with its original
    included: Originals  # the port holds the original's work, and perhaps more
    absent: AbsentOriginals


def link_ports(
    commits: DescribedCommits,
    titles: Titles,
    entities: CommitEntities,
    digests: Digests,
    touches: BlobTouches,
    ancestry: Ancestry,
) -> LinkedPorts:
    """A port of a merge includes what that brought.

    It is a copy of the merge or, if that brought one commit, of that commit.
    """
    stated, absent = _stated(commits, entities)
    originals = find_originals(commits, titles, stated, digests, touches, ancestry)
    prints = Footprints([*originals["seq"], *originals["original"]], commits, touches, ancestry)
    listing = commits.filter(among("seq", originals["seq"]))
    squashes = set(listing.filter(col("message").str.contains(_LISTS_COMMITS))["seq"])
    originals = originals.with_columns(
        alone=pl.len().over("seq") == 1,
        again=ancestry.reaches(originals["seq"], originals["original"]),
    )
    reworked = _onto_other_files(stated, prints, touches, ancestry)
    copies, included = [], []
    for seq, original, key, alone, again in originals.iter_rows():
        port, whole = prints[seq], prints[original]
        parts = _parts_in(prints, seq, original)
        commits_brought = [part for part in prints.brought(original) if not prints.is_merge(part)]
        does_more = seq in squashes and whole.lines and port.lines.keys() - whole.lines.keys()
        is_copy = alone and not does_more
        if is_copy:
            copies.append((seq, commits_brought[0] if len(commits_brought) == 1 else original, key))
        if is_copy or not port.misses(whole) or (seq, original) in reworked:
            included += [(seq, part, key) for part in parts]
            if not again:
                included.append((seq, original, key))
    return LinkedPorts(Originals.of_rows(copies), Originals.of_rows(included), absent)


def _onto_other_files(
    stated: Originals, prints: Footprints, touches: BlobTouches, ancestry: Ancestry
) -> set[tuple[int, int]]:
    """The ports and originals that share no file since the branch never had most of those files.

    There the diff cannot refute what the message says.
    """
    pairs = [
        (port, of)
        for port, of in stated["seq", "original"].rows()
        if prints[port].misses(prints[of])
    ]
    files = {file for _, original in pairs for file in prints[original].lines}
    added = dict(touches.filter(among("file", files)).group_by("file").agg(col("seq").min()).rows())
    reaches = ancestry.test_for(added.values())

    def share_held(port: int, original: int) -> float:
        return fmean(reaches(port, added[file]) for file in prints[original].lines)

    return {pair for pair in pairs if share_held(*pair) < 1 / 2}


def _parts_in(prints: Footprints, port: int, merge: int) -> list[int]:
    """What a merge brought, less the commits that its port left out."""

    def left_out(part: int) -> bool:
        if prints.is_merge(part):
            return False
        return prints[part].meets(prints[merge]) and prints[part].misses(prints[port])

    if prints[port].misses(prints[merge]):
        return []
    return [part for part in prints.brought(merge) if not left_out(part)]


def _stated(
    commits: DescribedCommits, entities: CommitEntities
) -> tuple[Originals, AbsentOriginals]:
    """The commits that messages say they were picked from."""
    picks = entities.filter(kind=EntityKind.COMMIT, action=Relation.CHERRY_PICKS)
    picks = resolve_shas(picks.select("seq", "name").unique(), commits)
    picks = picks.join(commits.select(target="id", original="seq"), on="target", how="left")
    known = picks.filter(col("seq") != col("original")).select("seq", "original").unique()
    # A port of a port names both, and the nearer one says it all.
    further = known.join(known, left_on="original", right_on="seq")
    further = further.select("seq", original="original_right")
    nearest = known.join(further, on=["seq", "original"], how="anti")
    absent = picks.filter(col("original").is_null().all().over("seq") | (pl.len().over("seq") == 1))
    absent = absent.filter(col("original").is_null())
    return (
        Originals.of(nearest.with_columns(key=pl.lit(ChangeKey.CHERRY_PICK))),
        AbsentOriginals.of(absent.group_by("seq").agg(shas=col("name").sort().str.join(" "))),
    )
