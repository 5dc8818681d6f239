"""The versions of files, as the table `Hunks` has them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from ..schema import Hunks
from ..snapshot import Snapshot, per_snapshot

__all__ = ["BLOB_DIGITS", "Range", "Step", "Version", "Versions", "file_versions", "read_versions"]

BLOB_DIGITS = 12  # enough to tell apart the contents of one path
_READ = ("version", "seq", "file", "path", "blob", "added", "before", "ranges")


class Range(NamedTuple):
    """A hunk. Lines count from 1, and a side with none starts at the line that follows the gap."""

    old_start: int
    deleted: int
    new_start: int
    added: int


class Step(NamedTuple):
    """How a version differs from that of one parent."""

    before: int | None  # the number of the parent's version, or None if that is unknown
    numbers: list[int] | None  # four for each hunk, or None if lines were not compared

    @property
    def ranges(self) -> list[Range]:
        numbers = self.numbers or []
        return [Range(*numbers[at : at + 4]) for at in range(0, len(numbers), 4)]

    @property
    def deleted(self) -> int:
        return sum((self.numbers or [])[1::4])

    @property
    def added(self) -> int:
        return sum((self.numbers or [])[3::4])

    def hunk_adding(self, line: int) -> Range | None:
        """The hunk that adds a line of the new version."""
        numbers = self.numbers or []
        at = 4 * (bisect_right(numbers[2::4], line) - 1)
        hunk = Range(*numbers[at : at + 4]) if at >= 0 else None
        return hunk if hunk and line < hunk.new_start + hunk.added else None


class Version(NamedTuple):
    """A file as one commit left it."""

    number: int  # greater than that of any version before it
    seq: int  # of the commit
    file: str
    path: str
    blob: str | None  # None if the commit deletes the file
    steps: list[Step]  # one for each parent that has the file, so none if it is new
    length: int | None  # its number of lines, if it is new and is text


def read_versions(rows: pl.DataFrame) -> Iterator[Version]:
    """The versions in some rows of `Hunks`."""
    version = None
    columns = (rows[name].to_list() for name in _READ)
    for number, seq, file, path, blob, added, before, numbers in zip(*columns, strict=True):
        if version is None or version.number != number:
            if version:
                yield version
            length = numbers[-1] if added and numbers else None
            version = Version(number, seq, file, path, blob, [], length)
        if not added:
            version.steps.append(Step(before, numbers))
    if version:
        yield version


class Versions:
    """Finds versions. Those of one file are read together, when the first of them is asked for."""

    def __init__(self, hunks: Hunks) -> None:
        self.table = hunks
        self._numbers, self._seqs = hunks["version"].to_numpy(), hunks["seq"].to_numpy()
        self._by_file: dict[str, list[Version]] = {}
        self._by_number: dict[int, Version] = {}

    def __getitem__(self, number: int) -> Version:
        if number not in self._by_number:
            self.of_file(self.table["file"][bisect_left(self._numbers, number)])
        return self._by_number[number]

    def of_file(self, file: str) -> list[Version]:
        """The versions of a file, oldest first."""
        if file not in self._by_file:
            rows = self.table.filter(self.table["file"] == file)
            versions = list(read_versions(rows))
            self._by_number.update({version.number: version for version in versions})
            self._by_file[file] = versions  # last, as another thread may be asking too
        return self._by_file[file]

    def seqs_of(self, file: str) -> set[int]:
        """The commits that make a file's versions."""
        return {version.seq for version in self.of_file(file)}

    def of_commit(self, seq: int) -> list[Version]:
        """The versions that a commit makes."""
        start, end = bisect_left(self._seqs, seq), bisect_right(self._seqs, seq)
        return list(read_versions(self.table[start:end]))

    def before(self, version: Version) -> Version | None:
        """The version that the commit's first parent with that file had."""
        number = version.steps[0].before if version.steps else None
        return None if number is None else self[number]

    def with_blob(self, path: str, blob: str) -> list[Version]:
        """The versions with a path and a blob, whose name may be cut short. Newest first."""
        rows = self.table.filter(self.table["path"] == path)
        rows = rows.filter(rows["blob"].str.starts_with(blob[:BLOB_DIGITS]))
        return [self[number] for number in rows["version"].unique().sort(descending=True)]

    def at_tip(self, file: str) -> Version | None:
        """The version that the main line has now."""
        rows = self.table.filter(self.table["tip"] & (self.table["file"] == file))
        return self[rows["version"][-1]] if rows.height else None

    def leading_to(self, version: Version) -> list[Version]:
        """A version and all from which it descends, oldest first."""
        found, waiting = {version.number: version}, [version]
        while waiting:
            for before, _ in waiting.pop().steps:
                if before is not None and before not in found:
                    found[before] = self[before]
                    waiting.append(found[before])
        return [found[number] for number in sorted(found)]


@per_snapshot
def file_versions(snapshot: Snapshot) -> Versions:
    return Versions(snapshot.table(Hunks))
