"""Who wrote each line of one version of a file, and what stood there before."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from .replay import UNKNOWN, Replay, Rewrite, line_of, version_of
from .versions import Version, Versions

__all__ = ["Blame"]


class Blame:
    """The history of a version's lines, through renames and merges. Lines count from 1."""

    def __init__(self, versions: Versions, version: Version) -> None:
        self.versions, self.version = versions, version
        self.history = versions.leading_to(version)
        self._rewrites: dict[int, list[Rewrite]] = {}
        self.marks: Sequence[int] = []
        replay = Replay(self.history)
        for each in self.history:
            self.marks = replay.apply(each, self._rewrites.setdefault(each.number, []))

    def mark(self, line: int) -> int:
        return self.marks[line - 1] if 0 < line <= len(self.marks) else UNKNOWN

    def writer(self, line: int) -> Version | None:
        """The version that last wrote a line, or None if that is unknown."""
        mark = self.mark(line)
        return None if mark == UNKNOWN else self.versions[version_of(mark)]

    def rewrites(self, version: int) -> list[Rewrite]:
        """The hunks of a version of this history. A merge and a new file have none."""
        return self._rewrites.get(version, [])

    def rewrite_of(self, mark: int) -> Rewrite | None:
        """The hunk that wrote a line."""
        line = line_of(mark)
        for rewrite in self.rewrites(version_of(mark)):
            if rewrite.new_start <= line < rewrite.new_start + rewrite.added:
                return rewrite
        return None

    def deletions_beside(self, mark: int) -> list[Rewrite]:
        """The hunks that deleted lines next to this one, and left none in their place."""
        return self._deletions.get(mark, [])

    @cached_property
    def _deletions(self) -> dict[int, list[Rewrite]]:
        found = defaultdict(list)
        for rewrites in self._rewrites.values():
            for rewrite in rewrites:
                if not rewrite.added:
                    for mark in {*rewrite.beside} - {UNKNOWN}:
                        found[mark].append(rewrite)
        return found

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
