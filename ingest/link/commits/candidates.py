"""Finding, among the commits that share a name with another, the one that it relates to.

A name is anything that commits can have in common: a subject, a ticket, a digest of content.
Thousands of commits can share one, so they are looked up by their order and never all paired.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import polars as pl

from ....graph.ancestry import Ancestry
from ....graph.schema import Touches
from ....graph.table import Id, Table, among
from ..stages import GroupedCommits

__all__ = ["Candidate", "CandidateSet", "Candidates", "NamedCommits", "NameIndex"]

NEAREST = 100  # how many commits of one name and file are tried, nearest first


class NamedCommits(Table):
    """Commits, each under a name."""

    DECLARED = {"commit": Id, "name": pl.String}


@dataclass(frozen=True, slots=True)
class Candidate:
    """What is compared of a commit."""

    id: str
    seq: int
    repository: str
    committed: int | None
    in_git: bool  # if not, its place in the order is only a guess
    added: int | None
    deleted: int | None
    files: frozenset[str]

    def days_after(self, other: "Candidate") -> float:
        """Infinite where either date is unknown."""
        if self.committed is None or other.committed is None:
            return float("inf")
        return (self.committed - other.committed) / 86_400

    def overlap(self, other: "Candidate") -> float:
        """The share of the larger one's files that both touch."""
        return len(self.files & other.files) / max(len(self.files), len(other.files), 1)


class CandidateSet:
    """Some commits, found by id, with the ancestry among them."""

    def __init__(self, commits: Iterable[Candidate], ancestry: Ancestry) -> None:
        self._commits = {commit.id: commit for commit in commits}
        self._reaches = ancestry.test_for(commit.seq for commit in self._commits.values())

    def __getitem__(self, id: str) -> Candidate:
        return self._commits[id]

    def descends(self, commit: Candidate, ancestor: Candidate) -> bool:
        return ancestor.seq < commit.seq and self._reaches(commit.seq, ancestor.seq)

    def index(self, named: NamedCommits) -> "NameIndex":
        return NameIndex((self[id], name) for id, name in named.iter_rows())

    def likeliest(self, commit: Candidate, targets: Iterable[Candidate]) -> Candidate | None:
        """An ancestor before any other, then one with a file in common, then the latest before."""

        def rank(target: Candidate) -> tuple[bool, bool, bool, int]:
            shares = not commit.files.isdisjoint(target.files)
            return self.descends(commit, target), shares, target.seq < commit.seq, target.seq

        return max(targets, key=rank, default=None)

    def likeliest_named(self, commit: Candidate, name: str, index: "NameIndex") -> Candidate | None:
        """The likeliest of the commits with this name. Only a text's can mean a later one."""
        shortlist = []
        for file in (None, *commit.files):
            earlier = index.before(commit, name, file)
            ancestors = (target for target in earlier if self.descends(commit, target))
            if ancestor := next(ancestors, None):
                shortlist.append(ancestor)
            elif earlier:
                shortlist.append(earlier[0])
            elif not commit.in_git:
                shortlist += index.last(commit, name, file)
        return self.likeliest(commit, shortlist)


class Candidates:
    """Every commit, from which each rule takes only those that it may relate."""

    def __init__(self, commits: GroupedCommits, touches: Touches, ancestry: Ancestry) -> None:
        self._commits, self._touches, self._ancestry = commits, touches, ancestry

    def take(self, *ids: pl.Series) -> CandidateSet:
        wanted = pl.concat(ids).unique()
        files = self._touches.filter(among("commit", wanted)).group_by(id="commit").agg("file")
        rows = self._commits.select(
            "id", "seq", "repository", "committed", pl.col("main").is_not_null(), "added", "deleted"
        )
        rows = rows.filter(among("id", wanted)).join(files, on="id", how="left")
        return CandidateSet(
            (Candidate(*row[:-1], files=frozenset(row[-1] or ())) for row in rows.iter_rows()),
            self._ancestry,
        )


class NameIndex:
    """Commits in order, by repository, name and touched file. The file None stands for any."""

    def __init__(self, named: Iterable[tuple[Candidate, str]]) -> None:
        self._lists: dict[Hashable, list[Candidate]] = defaultdict(list)
        for commit, name in sorted(named, key=lambda pair: pair[0].seq):
            for file in (None, *commit.files):
                self._lists[commit.repository, name, file].append(commit)

    def before(self, commit: Candidate, name: str, file: str | None) -> list[Candidate]:
        """The nearest earlier commits, the latest first."""
        found = self._lists.get((commit.repository, name, file), [])
        end = bisect_left(found, commit.seq, key=_seq)
        return found[max(end - NEAREST, 0) : end][::-1]

    def after(self, commit: Candidate, name: str, file: str | None) -> list[Candidate]:
        """The nearest later commits, the earliest first."""
        found = self._lists.get((commit.repository, name, file), [])
        start = bisect_right(found, commit.seq, key=_seq)
        return found[start : start + NEAREST]

    def last(self, commit: Candidate, name: str, file: str | None) -> list[Candidate]:
        """The last commit of all, if it is a later one."""
        found = self._lists.get((commit.repository, name, file), [])
        return [last for last in found[-1:] if last.seq > commit.seq]


def _seq(commit: Candidate) -> int:
    return commit.seq
