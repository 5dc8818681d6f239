"""Which commit made each difference in an API, by the versions of the file that declares it."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import polars as pl
from polars import col

from ...lines.versions import Version, Versions, file_versions
from ...model import Difference
from ...repository import ApiDifferences, Repository
from ...schema import Commits, Functions
from ...snapshot import Snapshot
from ...table import among

__all__ = ["responsible_commits"]

_SPACE = b" \t\r\n"
_PARAMETERS = rb"((?:[^()]|\([^()]*\))*)\)"


def responsible_commits(
    snapshot: Snapshot, repository: Repository, differences: ApiDifferences, seqs: pl.Series
) -> pl.Series:
    """For each row, the one among the commits `seqs` that made it, or null if that is not plain.

    That commit takes the old signature out of the file, and puts the new one in.
    """
    if not differences["what"].count():  # which saves reading the hunks
        return pl.Series("commit", [None] * differences.height, dtype=pl.String)
    versions, commits = file_versions(snapshot), snapshot.table(Commits)
    shas, merges = commits["sha"], commits["merge"]
    made = versions.table.filter(among("seq", seqs))
    rows = differences.with_row_index().with_columns(home=pl.coalesce("path", "old_path"))
    # A file that was renamed or deleted has its old path in a version from before these commits.
    homes = versions.table.filter(among("file", made["file"]), among("path", rows["home"]))
    homes = homes.unique("path", keep="last").select("file", home="path")
    rows = rows.drop_nulls("what").join(homes, on="home")
    wanted = set(seqs)
    steps = {
        file: [v for v in versions.of_file(file) if v.seq in wanted and not merges[v.seq]]
        for file in rows["file"].unique()
    }
    needed = {file: _with_earlier(versions, own) for file, own in steps.items()}
    contents = repository.contents(
        [(shas[version.seq], version.path) for own in needed.values() for version in own]
    )
    by_file = rows.partition_by("file", as_dict=True)
    found: list[str | None] = [None] * differences.height
    for file, own in needed.items():
        texts = {version.number: next(contents) or b"" for version in own}
        history = _FileHistory(versions, steps[file], texts)
        for row in by_file[file,].iter_rows(named=True):
            if (seq := history.maker(row)) is not None:
                found[row["index"]] = commits["id"][seq]
    ids = pl.Series("commit", found, dtype=pl.String)
    return _unless_moved(snapshot, differences.with_columns(ids))


def _with_earlier(versions: Versions, own: list[Version]) -> list[Version]:
    """These versions, and the one before each."""
    both = (each for version in own for each in (version, versions.before(version)) if each)
    return list({version.number: version for version in both}.values())


class _FileHistory:
    """Some versions of one file, with their `texts` and those of the versions before them."""

    def __init__(self, versions: Versions, steps: list[Version], texts: dict[int, bytes]) -> None:
        self._versions, self._steps, self._texts = versions, steps, texts
        self._packed = cache(lambda number: texts[number].translate(None, _SPACE))

    def maker(self, row: dict[str, Any]) -> int | None:
        """The `seq` of the commit that made a row of ApiDifferences."""
        if row["what"] == Difference.CHANGED:
            sides = ((row["before"], False), (row["after"], True))
            seqs = {self._last(self._has(text), to) for text, to in sides if text}
            return seqs.pop() if len(seqs) == 1 else self._parameter_maker(row)
        arrives = row["what"] == Difference.ADDED
        signature = row["after"] if arrives else row["before"]
        by_name = self._last(self._names(row["bare"]), arrives)
        if by_name is not None or not signature:
            return by_name
        # The file has a namesake. Its own text must then come or go with one use of the name.
        return self._last(self._has(signature), arrives, counting=row["bare"].encode())

    def _parameter_maker(self, row: dict[str, Any]) -> int | None:
        """Of several edits to a signature, the one that brings or takes what the reason names."""
        old, new, said = (
            set(re.findall(r"\w+", row[column] or "")) for column in ("before", "after", "reason")
        )
        named = said & (old ^ new)
        head = re.search(rf"\w+\W+{re.escape(row['bare'])}\(", row["after"] or "")
        if len(named) != 1 or head is None:
            return None
        word = named.pop()
        declaration = re.compile(re.escape(head[0].encode()) + _PARAMETERS)

        def has_word(version: Version | None) -> bool | None:
            """None unless the version declares the name just once."""
            found = declaration.findall(self._texts[version.number]) if version else []
            return word.encode() in re.findall(rb"\w+", found[0]) if len(found) == 1 else None

        for before, after in self._pairs():
            if (has_word(before), has_word(after)) == (word in old, word in new):
                return after.seq
        return None

    def _has(self, signatures: str) -> Callable[[int], bool]:
        first = signatures.partition("\n")[0].encode().translate(None, _SPACE)
        return lambda number: first in self._packed(number)

    def _names(self, name: str) -> Callable[[int], bool]:
        word = re.compile(re.escape(name.encode()) + rb"\b(?<!\w.{%d})" % len(name.encode()))
        return lambda number: bool(word.search(self._texts[number]))

    def _last(self, holds: Callable[[int], bool], to: bool, counting: bytes = b"") -> int | None:
        """The last commit that turns `holds` to the value `to`.

        With `counting`, that text must also become more frequent, or rarer if `to` is false.
        """
        for before, after in self._pairs():
            if holds(after.number) == to and bool(before and holds(before.number)) != to:
                if counting and before:
                    old, new = (self._texts[v.number].count(counting) for v in (before, after))
                    return after.seq if (new > old if to else new < old) else None
                return after.seq
        return None

    def _pairs(self) -> Iterator[tuple[Version | None, Version]]:
        for version in reversed(self._steps):
            before = self._versions.before(version)
            if before or not version.steps:
                yield before, version


def _unless_moved(snapshot: Snapshot, rows: pl.DataFrame) -> pl.Series:
    """The column `commit`, with null where that commit may only have moved the function.

    The sign of a move is that it edits a function of that name in several files.
    """
    edited = snapshot.table(Functions).filter(among("commit", rows["commit"].drop_nulls()))
    edited = edited.with_columns(bare=col("name").str.extract(r"([\w$]+)$"))
    files = edited.group_by("commit", "bare").agg(files=col("file").n_unique())
    rows = rows.join(files, on=["commit", "bare"], how="left", maintain_order="left")
    # A new declaration in each file accounts for it, and in C so does the prototype in a header.
    in_c = pl.coalesce("path", "old_path").str.contains(r"\.(c|cc|cpp|cxx|h|hh|hpp)$")
    explained = col("files").fill_null(0) <= pl.len().over("commit", "bare") + in_c
    sure = explained | (col("what") == Difference.CHANGED)
    return rows.select(pl.when(sure).then("commit"))["commit"]
