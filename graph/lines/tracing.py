"""Following a line back past the commit that last wrote it, by comparing its text with what that
commit deleted. This is what looks through moves and reformatting."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import accumulate
from operator import sub
from typing import NamedTuple

from rapidfuzz import fuzz, process

from ..repository import ReadLines
from .blame import Blame, Rewrite
from .replay import UNKNOWN, line_of, version_of
from .versions import Range, Version, Versions
from .words import letters, squeezed

__all__ = ["Deed", "Stop", "Tracer"]

EDITED = 60  # how alike a line must be, in percent, to the one that its hunk deleted
EDITED_ELSEWHERE = 85  # and to one that was deleted in another place
MOVED_LETTERS = 20  # as in git blame -M, a block with fewer letters and digits is not a move
MOVED_FAR_LETTERS = 40  # the same for another file, as in git blame -C
WRAPPED_LETTERS = 12  # a line with so many, with which a deleted one began, is taken for its start
OTHER_FILES = 30  # how many of a commit's files are searched for a line that it moved
_BLOCK = 10  # lines on each side that are compared
_EQUALS = 50  # equal lines that are tried
_LAST_COMMA = re.compile(r",(?=[)\]}])")


class Deed(StrEnum):
    """What a commit did to a line."""

    WROTE = "wrote"
    EDITED = "edited"
    MOVED = "moved"
    REFORMATTED = "reformatted"
    IGNORED = "ignored"  # the repository lists the commit in .git-blame-ignore-revs
    TOUCHED = "touched"  # one of the above; the text that would tell which cannot be read

    @property
    def matters(self) -> bool:
        """Whether it may have changed what the line says."""
        return self in (Deed.WROTE, Deed.EDITED, Deed.TOUCHED)


class Stop(NamedTuple):
    """One commit in the history of a line, with the line as that commit left it."""

    version: Version
    line: int
    text: str
    deed: Deed


class _Source(NamedTuple):
    """The deleted line from which another was made."""

    deed: Deed
    version: Version  # that deleted it
    line: int  # in the version before
    text: str


class _Deleted:
    """The lines that one version deleted."""

    def __init__(self, version: Version, before: list[str]) -> None:
        self.version, self.before = version, before
        self.squeezed = {
            line: squeezed(before[line - 1])
            for hunk in version.steps[0].ranges
            for line in range(hunk.old_start, min(hunk.old_start + hunk.deleted, len(before) + 1))
        }

    @cached_property
    def places(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for line, text in self.squeezed.items():
            found[text].append(line)
        return found

    def source(self, deed: Deed, line: int) -> _Source:
        return _Source(deed, self.version, line, self.before[line - 1])


class Tracer:
    """Follows lines back. It keeps what it has read, so use one for all the lines of an answer."""

    def __init__(
        self,
        versions: Versions,
        shas: Sequence[str],
        read: ReadLines,
        ignored: Collection[int] = (),
    ) -> None:
        """`shas` has every commit's sha by its `seq`. The `ignored` commits are looked through."""
        self.versions, self._shas, self._read, self._ignored = versions, shas, read, ignored
        self._texts: dict[int, list[str]] = {}
        self._blames: dict[int, Blame] = {}  # for each version, one whose history has it
        self._deletions: dict[int, _Deleted] = {}
        self._shrunk: dict[int, list[Version]] = {}

    def blame(self, version: Version) -> Blame:
        blame = Blame(self.versions, version)
        self._blames.update((each.number, blame) for each in blame.history)
        return blame

    def text(self, version: Version | None) -> list[str]:
        """A version's lines. It has none if they cannot be read."""
        if version is None:
            return []
        if version.number not in self._texts:
            self._texts[version.number] = self._read(self._shas[version.seq], version.path) or []
        return self._texts[version.number]

    def deleted_by(self, rewrite: Rewrite) -> list[str]:
        if not rewrite.deleted:
            return []
        before = self.text(self.versions.before(self.versions[rewrite.version]))
        return before[rewrite.old_start - 1 :][: len(rewrite.deleted)]

    def history(self, mark: int, text: str) -> Iterator[Stop]:
        """The commits that shaped a line, from the newest to the one that first wrote it."""
        while mark != UNKNOWN:
            version, line = self.versions[version_of(mark)], line_of(mark)
            source = self._source(version, line, text)
            yield Stop(version, line, text, source.deed if source else Deed.WROTE)
            if source is None:
                return
            mark, text = self._mark(source), source.text

    def _mark(self, source: _Source) -> int:
        blame = self._blames.get(source.version.number) or self.blame(source.version)
        for rewrite in blame.rewrites(source.version.number):
            if 0 <= (offset := source.line - rewrite.old_start) < len(rewrite.deleted):
                return rewrite.deleted[offset]
        return UNKNOWN

    def _source(self, version: Version, line: int, text: str) -> _Source | None:
        if len(version.steps) > 1:  # no parent of the merge had this line
            return None
        key = squeezed(text)
        hunk = version.steps[0].hunk_adding(line) if version.steps else None
        hunk = hunk if hunk and hunk.deleted else None
        own = [version] if version.steps and version.steps[0].deleted else []
        return (
            (hunk and self._reformatted(version, hunk, line, key))
            or self._moved(version, line, key, own, MOVED_LETTERS)
            or (hunk and self._edited(version, hunk, line, key))
            or self._moved(version, line, key, self._others(version), MOVED_FAR_LETTERS)
            or self._moved_and_edited(key, own + self._others(version))
        )

    def _deleted(self, version: Version) -> _Deleted:
        if version.number not in self._deletions:
            before = self.text(self.versions.before(version))
            self._deletions[version.number] = _Deleted(version, before)
        return self._deletions[version.number]

    def _others(self, version: Version) -> list[Version]:
        """The other files from which the same commit took whole blocks, the most first."""
        if version.seq not in self._shrunk:
            files = [each for each in self.versions.of_commit(version.seq) if _lines_lost(each)]
            self._shrunk[version.seq] = sorted(files, key=_lines_lost, reverse=True)[:OTHER_FILES]
        return [each for each in self._shrunk[version.seq] if each.number != version.number]

    def _reformatted(self, version: Version, hunk: Range, line: int, key: str) -> _Source | None:
        deleted = self._deleted(version)
        olds = range(hunk.old_start, hunk.old_start + hunk.deleted)
        if equal := [old for old in deleted.places.get(key, ()) if old in olds]:
            opposite = hunk.old_start + line - hunk.new_start
            return deleted.source(Deed.REFORMATTED, min(equal, key=lambda n: abs(n - opposite)))
        before = [deleted.squeezed.get(old, "") for old in olds]
        if key.replace(",", "") not in "".join(before).replace(",", ""):
            return None
        after = [squeezed(new) for new in self.text(version)[hunk.new_start - 1 :][: hunk.added]]
        if _LAST_COMMA.sub("", "".join(before)) != _LAST_COMMA.sub("", "".join(after)):
            return None
        # The lines were wrapped anew: take the one that held this line's first character.
        offset = len("".join(after[: line - hunk.new_start]).replace(",", ""))
        ends = accumulate(len(old.replace(",", "")) for old in before)
        old = next((old for old, end in zip(olds, ends, strict=True) if end > offset), None)
        return None if old is None else deleted.source(Deed.REFORMATTED, old)

    def _moved(
        self, version: Version, line: int, key: str, among: list[Version], fewest: int
    ) -> _Source | None:
        """The equal deleted line with the largest equal block around it."""
        best, most = None, fewest - 1
        for deleted in map(self._deleted, among):
            for old in deleted.places.get(key, [])[:_EQUALS]:
                size = _block_letters(self.text(version), line, deleted.squeezed, old)
                if size > most:
                    best, most = deleted.source(Deed.MOVED, old), size
        return best

    def _edited(self, version: Version, hunk: Range, line: int, key: str) -> _Source | None:
        deleted, ignored = self._deleted(version), version.seq in self._ignored
        opposite = hunk.old_start + min(line - hunk.new_start, hunk.deleted - 1)
        olds = sorted(
            range(hunk.old_start, hunk.old_start + hunk.deleted), key=lambda n: abs(n - opposite)
        )
        choices = {old: deleted.squeezed[old] for old in olds if old in deleted.squeezed}
        cutoff = 0 if ignored or hunk.deleted == hunk.added == 1 else EDITED
        found = process.extractOne(key, choices, scorer=fuzz.ratio, score_cutoff=cutoff)
        old = found[2] if found else None
        if old is None and letters(key) >= WRAPPED_LETTERS:
            old = next((old for old, text in choices.items() if text.startswith(key)), None)
        return (
            None if old is None else deleted.source(Deed.IGNORED if ignored else Deed.EDITED, old)
        )

    def _moved_and_edited(self, key: str, among: list[Version]) -> _Source | None:
        best, cutoff = None, EDITED_ELSEWHERE
        if letters(key) < MOVED_LETTERS:
            return None
        for deleted in map(self._deleted, among):
            found = process.extractOne(
                key, deleted.squeezed, scorer=fuzz.ratio, score_cutoff=cutoff
            )
            if found:
                ignored = deleted.version.seq in self._ignored
                deed = Deed.MOVED if found[0] == key else Deed.IGNORED if ignored else Deed.EDITED
                best, cutoff = deleted.source(deed, found[2]), found[1]
        return best


def _lines_lost(version: Version) -> int:
    if len(version.steps) != 1:
        return 0
    numbers = version.steps[0].numbers or []
    losses = map(sub, numbers[1::4], numbers[3::4])
    return sum(loss for loss in losses if loss > 1)


def _block_letters(text: list[str], line: int, deleted: dict[int, str], old: int) -> int:
    """The size of the block around a line that equals the deleted block around `old`."""
    size = letters(deleted[old])
    for direction in (-1, 1):
        for step in range(direction, direction * _BLOCK, direction):
            if not 0 < line + step <= len(text):
                break
            if deleted.get(old + step) != squeezed(text[line + step - 1]):
                break
            size += letters(deleted[old + step])
    return size
