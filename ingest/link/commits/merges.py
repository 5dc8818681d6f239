"""What merges brought, and the lines that a commit or a whole merge changed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl
from polars import col

from ....graph.ancestry import Ancestry
from ....graph.table import Table, among
from ..stages import BlobTouches, OrderedCommits
from .history import LinkedHistory

__all__ = ["Digests", "Footprint", "Footprints", "digest_edits"]


@dataclass(frozen=True)
class Footprint:
    """The lines added to and deleted from each file. It is empty where no diff is known."""

    lines: dict[str, tuple[int, int]]

    @property
    def size(self) -> int:
        return sum(added + deleted for added, deleted in self.lines.values())

    def only(self, files: set[str]) -> "Footprint":
        return Footprint({file: counts for file, counts in self.lines.items() if file in files})

    def meets(self, other: "Footprint") -> bool:
        return not self.lines.keys().isdisjoint(other.lines)

    def misses(self, other: "Footprint") -> bool:
        """Whether both are known, and have no file in common."""
        return bool(self.lines and other.lines) and not self.meets(other)

    def overlap(self, other: "Footprint") -> float:
        """The share of the larger one's files that both touch."""
        shared = self.lines.keys() & other.lines.keys()
        return len(shared) / max(len(self.lines), len(other.lines), 1)


class Footprints:
    """Those of some commits, by `seq`. A merge's is that of all that it brought."""

    def __init__(
        self, seqs: Iterable[int], commits: OrderedCommits, touches: BlobTouches, ancestry: Ancestry
    ) -> None:
        wanted = set(seqs)
        self._merges = set(commits.filter("merge")["seq"].to_list())
        self._brought = ancestry.brought_by(wanted & self._merges)
        self.commits = wanted.union(*self._brought.values())
        rows = touches.filter(among("seq", self.commits))
        rows = rows.select("seq", "file", col("added", "deleted").fill_null(0), "old_blob", "blob")
        self._edits = defaultdict(list)
        for seq, *edit in rows.iter_rows():
            self._edits[seq].append(edit)
        self._known: dict[int, Footprint] = {}

    def is_merge(self, seq: int) -> bool:
        return seq in self._merges

    def brought(self, seq: int) -> list[int]:
        """The commits that a merge brought, oldest first. Any other commit brought none."""
        return self._brought.get(seq, [])

    def __getitem__(self, seq: int) -> Footprint:
        if seq not in self._known:
            self._known[seq] = self._sum([*self.brought(seq), seq])
        return self._known[seq]

    def _sum(self, seqs: list[int]) -> Footprint:
        """A file that these commits leave as they found it does not count."""
        lines, first = {}, {}
        unchanged = set()
        for seq in seqs:
            for file, added, deleted, old_blob, blob in self._edits.get(seq, ()):
                if file in first and first[file] == blob and blob != old_blob:
                    unchanged.add(file)
                else:
                    unchanged.discard(file)
                first.setdefault(file, old_blob)
                so_far = lines.get(file, (0, 0))
                lines[file] = (so_far[0] + added, so_far[1] + deleted)
        return Footprint({file: counts for file, counts in lines.items() if file not in unchanged})


class Digests(Table):
    """A digest of what a commit does to the content of its files, and one of the opposite."""

    DECLARED = {"seq": pl.Int32, "does": pl.UInt64, "undoes": pl.UInt64}


def digest_edits(history: LinkedHistory, touches: BlobTouches) -> Digests:
    """Those of each commit, and of each merge that brought several."""
    edits = touches.select("seq", "file", "old_blob", "blob")
    brought = edits.with_columns(merge=history.merged_by.gather(edits["seq"])).drop_nulls("merge")
    brought = brought.filter(col("seq").n_unique().over("merge") > 1)
    net = brought.group_by("merge", "file").agg(col("old_blob").first(), col("blob").last())
    edits = pl.concat([edits, net.rename({"merge": "seq"})])
    edits = edits.filter(col("old_blob").ne_missing(col("blob")))
    return Digests.of(
        edits.group_by("seq").agg(
            does=_digest("old_blob", "blob"), undoes=_digest("blob", "old_blob")
        )
    )


def _digest(before: str, after: str) -> pl.Expr:
    """One number for a commit's edits, in any order. The hashes are cut so that their sum fits."""
    edit = col("file").hash(1) ^ col(before).hash(2) ^ col(after).hash(3)
    return (edit // 2**20).sum()
