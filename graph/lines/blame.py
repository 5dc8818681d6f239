"""Who wrote each line of one version of a file, and what stood there before."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from .replay import UNKNOWN, Marks, Replay, line_of, version_of
from .versions import Version, Versions

__all__ = ["Blame", "Rewrite"]


class Rewrite(NamedTuple):
    """What one hunk did."""

    version: int
    old_start: int
    new_start: int
    added: int
    deleted: Sequence[int]  # the marks of those lines


class Blame:
    """The history of a version's lines, through renames and merges. Lines count from 1."""

    def __init__(self, versions: Versions, version: Version) -> None:
        self.versions, self.version = versions, version
        self.history = versions.leading_to(version)
        self._rewrites: dict[int, list[Rewrite]] = {}
        self._replaced: dict[int, list[Marks]] = {}
        self._merged: dict[int, list[Marks]] = {}  # the same for merges
        self.marks: Sequence[int] = []
        replay = Replay(self.history)
        for each in self.history:
            log = self._merged if len(each.steps) > 1 else self._replaced
            self.marks = replay.apply(each, log.setdefault(each.number, []))

    def mark(self, line: int) -> int:
        return self.marks[line - 1] if 0 < line <= len(self.marks) else UNKNOWN

    def writer(self, line: int) -> Version | None:
        """The version that last wrote a line, or None if that is unknown."""
        mark = self.mark(line)
        return None if mark == UNKNOWN else self.versions[version_of(mark)]

    def rewrites(self, version: int) -> list[Rewrite]:
        """The hunks of a version of this history. A merge and a new file have none."""
        if version not in self._rewrites:
            hunks = range(len(self._replaced.get(version, ())))
            self._rewrites[version] = [self._rewrite(version, hunk) for hunk in hunks]
        return self._rewrites[version]

    def _rewrite(self, version: int, hunk: int) -> Rewrite:
        old, deleted, new, added = (self.versions[version].steps[0].numbers or [])[
            4 * hunk : 4 * hunk + 4
        ]
        above = min(new - 1, 1)
        return Rewrite(
            version, old, new, added, self._replaced[version][hunk][above : above + deleted]
        )

    def rewrite_of(self, mark: int) -> Rewrite | None:
        """The hunk that wrote a line."""
        version, line = version_of(mark), line_of(mark)
        if not self._replaced.get(version):
            return None
        numbers = self.versions[version].steps[0].numbers or []
        return self._rewrite(version, bisect_right(numbers[2::4], line) - 1)

    def deletions_beside(self, mark: int) -> list[Rewrite]:
        """The hunks that deleted lines next to this one, and left none in their place."""
        return [self._rewrite(version, hunk) for version, hunk in self._deletions.get(mark, ())]

    @cached_property
    def _deletions(self) -> dict[int, list[tuple[int, int]]]:
        """The version and the number of each such hunk, by the marks on both sides of it."""
        found = defaultdict(list)
        for version in self.history:
            if replaced := self._replaced.get(version.number):
                added = (version.steps[0].numbers or [])[3::4]
                for hunk in (hunk for hunk, lines in enumerate(added) if not lines):
                    for mark in {replaced[hunk][0], replaced[hunk][-1]} - {UNKNOWN}:
                        found[mark].append((version.number, hunk))
        return found

    def built_on(self, version: int) -> set[int]:
        """The earlier versions that last wrote or deleted lines in or next to a version's hunks."""
        replaced = self._replaced.get(version) or self._merged.get(version, [])
        marks = {mark for lines in replaced for mark in lines} - {UNKNOWN}
        deleting = {other for mark in marks for other, _ in self._deletions.get(mark, ())}
        return {*map(version_of, marks), *(other for other in deleting if other < version)}

    def edits_behind(
        self, lines: Iterable[int], known: Callable[[Version], bool] = lambda version: False
    ) -> list[Version]:
        """The versions that shaped these lines, oldest first, much as `git log -L` lists them.

        They wrote the lines, or what those replaced, or deleted lines next to any of these.
        A `known` version is left out, and so is what lies behind it.
        """
        found: set[int] = set()
        waiting = [self.mark(line) for line in lines]
        seen = {UNKNOWN}
        while waiting:
            mark = waiting.pop()
            if mark in seen:
                continue
            seen.add(mark)
            if not known(self.versions[version_of(mark)]):
                found.add(version_of(mark))
            for rewrite in (self.rewrite_of(mark), *self.deletions_beside(mark)):
                if rewrite and not known(self.versions[rewrite.version]):
                    found.add(rewrite.version)
                    waiting += rewrite.deleted
        return [self.versions[number] for number in sorted(found)]
