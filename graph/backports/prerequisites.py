"""The earlier commits without which a commit may not apply, by the history of its lines."""

import posixpath
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache

from polars import col

from ..lines.blame import Blame
from ..lines.versions import Version, Versions
from ..table import among

__all__ = ["Prerequisites"]

REACHES = (0, 1, 4)  # lines around a hunk; git's merge conflicts with an edit to the next line
FEW_EDITS = 20  # of a file that the target lacks; with no more than these, any may be tried


class Prerequisites:
    """Commits are given by `seq`. `has` says whether the target has one, or a port of it."""

    def __init__(self, versions: Versions, has: Callable[[int], bool]) -> None:
        self._versions, self._has = versions, has
        self._blame = cache(lambda number: Blame(versions, versions[number]))
        self._covering: dict[int, Blame] = {}  # by the number of each version in its history

    def built_on(self, seqs: Sequence[int], conflicts: Collection[str]) -> set[int]:
        """The commits that the target lacks, and whose lines `seqs` change or touch in any file.

        The graph has no lines of some files, such as lock files. If one of those conflicts, each
        of its edits counts as built on the one before.
        """
        found: set[int] = set()
        for version in (version for seq in seqs for version in self._versions.of_commit(seq)):
            before = self._versions.before(version)
            if before is None:
                continue
            if _has_lines(version):
                found |= self._blame_of(version).built_on(version.number)
            elif version.path in conflicts:
                found.add(before.number)
            if before.path != version.path:  # a rename needs the file to be there
                found.add(self._versions.leading_to(before)[0].number)
        earlier = {self._versions[number].seq for number in found}
        return {seq for seq in earlier if not self._has(seq)}

    def _blame_of(self, version: Version) -> Blame:
        """Any whose history has this version."""
        if version.number not in self._covering:
            blame = self._blame(version.number)
            self._covering.update((each.number, blame) for each in blame.history)
        return self._covering[version.number]

    def of(self, seqs: Sequence[int], conflicts: Collection[str]) -> Iterator[int]:
        """The commits that may resolve the conflicts of `seqs`, the likeliest first."""
        made = [version for seq in seqs for version in self._versions.of_commit(seq)]
        # A conflict in a renamed file is reported under the path that the target has for it.
        files = [version for version in made if version.path in conflicts] or [
            version
            for version in made
            if any(each.path in conflicts for each in self._versions.of_file(version.file))
        ]
        # So is one in a file that is added to a renamed folder.
        names = {posixpath.basename(path) for path in conflicts}
        for version in made:
            if not version.steps and posixpath.basename(version.path) in names:
                yield from self._folder_maker(version)
        for reach in REACHES:
            behind = {seq for version in files for seq in self._behind(version, reach)}
            yield from sorted(behind, reverse=True)
        for version in files:
            lacking = self._lacking(version)
            if len(lacking) <= FEW_EDITS or not _has_lines(version):
                yield from reversed(lacking)

    def editors(self, paths: Collection[str]) -> list[int]:
        """The commits of any branch that edit these paths, newest first, less the target's."""
        seqs = self._versions.table.filter(among("path", paths))["seq"].unique()
        return [seq for seq in seqs.sort(descending=True) if not self._has(seq)]

    def _folder_maker(self, version: Version) -> list[int]:
        """The first commit to have a file in a version's folder, if the target lacks it."""
        rows = self._versions.table
        rows = rows.filter(col("path").str.starts_with(posixpath.dirname(version.path) + "/"))
        first = rows.filter(col("seq") < version.seq)["seq"].head(1)
        return [seq for seq in first if not self._has(seq)]

    def _behind(self, version: Version, reach: int) -> list[int]:
        before = self._versions.before(version)
        if before is None:
            return []
        lines = [
            line
            for hunk in version.steps[0].ranges
            for line in range(hunk.old_start - reach, hunk.old_start + hunk.deleted + reach)
        ]
        edits = self._blame(before.number).edits_behind(lines, lambda each: self._has(each.seq))
        return [each.seq for each in edits]

    def _lacking(self, version: Version) -> list[int]:
        """The commits that made the file what it was before this version, less the target's."""
        earlier = self._versions.leading_to(version)[:-1]
        return [each.seq for each in earlier if len(each.steps) < 2 and not self._has(each.seq)]


def _has_lines(version: Version) -> bool:
    return all(step.numbers is not None for step in version.steps)
