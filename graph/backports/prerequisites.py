"""The earlier commits without which a commit may not apply, by the history of its lines."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache

from ..lines.blame import Blame
from ..lines.versions import Version, Versions

__all__ = ["Prerequisites"]

REACHES = (0, 1, 4)  # lines around a hunk; git's merge conflicts with an edit to the next line
FEW_EDITS = 20  # of a file that the target lacks; with no more than these, any may be tried


class Prerequisites:
    """Commits are given by `seq`. `has` says whether the target has one, or a port of it."""

    def __init__(self, versions: Versions, has: Callable[[int], bool]) -> None:
        self._versions, self._has = versions, has
        self._blame = cache(lambda number: Blame(versions, versions[number]))
        self._covering: dict[int, Blame] = {}  # for each version, one whose history has it

    def built_on(self, seqs: Sequence[int]) -> set[int]:
        """The commits that the target lacks, and whose lines `seqs` change or touch in any file."""
        found = set()
        for version in (version for seq in seqs for version in self._versions.of_commit(seq)):
            if version.number not in self._covering:
                blame = self._blame(version.number)
                self._covering.update((each.number, blame) for each in blame.history)
            found |= self._covering[version.number].built_on(version.number)
        earlier = {self._versions[number].seq for number in found}
        return {seq for seq in earlier if not self._has(seq)}

    def of(self, seqs: Sequence[int], conflicts: Collection[str]) -> Iterator[int]:
        """For the edits that `seqs` make to the files that conflict, the most telling first."""
        made = [version for seq in seqs for version in self._versions.of_commit(seq)]
        # A conflict in a renamed file is reported under the path that the target has for it.
        files = [version for version in made if version.path in conflicts] or [
            version
            for version in made
            if any(each.path in conflicts for each in self._versions.of_file(version.file))
        ]
        for reach in REACHES:
            behind = {seq for version in files for seq in self._behind(version, reach)}
            yield from sorted(behind, reverse=True)
        for version in files:
            if len(lacking := self._lacking(version)) <= FEW_EDITS:
                yield from reversed(lacking)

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
