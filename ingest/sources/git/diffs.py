"""Reading what commits change: their files and, from the diff, lines, functions and definitions."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum

import polars as pl

from ....graph.model import Status
from ....graph.paths import undiffed_globs
from ....graph.table import TableSet, among
from ...code.idioms import git_options
from ...schema import Definitions, Diffs, EditedFunctions, EditedLines, EditedWords, Edits
from .command import Git, GitError, lines
from .diff_output import HEADER, joined, parse_diffs
from .hunks import with_merge_ranges
from .missing import lacking_blobs
from .renames import FIND_RENAMES, with_former_files

__all__ = ["DIFF_TABLES", "Depth", "read_diffs", "without_commits"]

DIFF_TABLES = (Diffs, Edits, EditedLines, Definitions, EditedFunctions, EditedWords)


class Depth(IntEnum):
    """How much of a commit's change has been read."""

    NOTHING = 0
    NAMES = 1  # needs no file contents, and so finds only the renames that change nothing
    RENAMES = 2
    LINES = 3


_OPTIONS = {
    Depth.NAMES: ["-M100%"],
    Depth.RENAMES: FIND_RENAMES,
    Depth.LINES: [*FIND_RENAMES, "-p", "-U0", "--full-index", "--no-indent-heuristic"],
}
_COMBINED = ["-c", "--combined-all-paths"]
_COMMAND = [
    "diff-tree", "--stdin", "--always", "--root", "-r", "--raw", "--no-abbrev",
    "--ignore-submodules=none", f"--format={HEADER}",
]  # fmt: skip


def read_diffs(git: Git, commits: Sequence[str], merges: Sequence[str], depth: Depth) -> TableSet:
    """The tables of DIFF_TABLES. A commit with a missing object is read as far as it can be."""
    with git.isolated(undiffed=undiffed_globs()) as objects:
        parts = [*_read(objects, commits, depth), *_read_merges(objects, merges, depth)]
        tables = TableSet({table: joined(table, parts) for table in DIFF_TABLES})
        # The rows of a commit whose lines were not compared would look like those of binary files.
        whole = tables[Diffs].filter(depth=int(Depth.LINES))["key"]
        hunks = tables[EditedLines].filter(among("key", whole))
        if merges:
            merged = EditedLines.of(hunks.filter(among("key", merges)))
            merged = with_merge_ranges(objects, with_former_files(objects, merged))
            hunks = pl.concat([hunks.filter(~among("key", merges)), merged])
        return tables | TableSet({EditedLines: hunks})


def _read_merges(git: Git, merges: Sequence[str], depth: Depth) -> Iterator[TableSet]:
    """Finding renames in a merge is slow, so git looks only in those that seem to add a file."""
    for part in _read(git, merges, depth, [*_COMBINED, "--no-renames"]):
        added = (pl.col("status") == Status.ADDED).all().over("key", "path")
        adding = part[Edits].filter(added)["key"].unique()
        yield without_commits(part, adding)
        renames = _OPTIONS[min(max(depth, Depth.NAMES), Depth.RENAMES)]
        yield from _read(git, adding.sort().to_list(), depth, [*_COMBINED, *renames])


def _read(
    git: Git, shas: Sequence[str], depth: Depth, options: list[str] | None = None
) -> Iterator[TableSet]:
    """Read commits in one run of git or, around those that it fails on, in several."""
    if not shas:
        return
    if not depth:
        yield TableSet({Diffs: pl.DataFrame({"key": shas, "depth": 0}), Edits: Edits.empty()})
        return
    start, size, asked = 0, len(shas), options or _OPTIONS[depth]
    while batch := shas[start : start + size]:
        tables = _until_missing(git, batch, depth, asked)
        yield tables
        start, batch = start + tables[Diffs].height, batch[tables[Diffs].height :]
        if batch and "-p" in asked and (lacking := _lacking(git, batch)):
            yield from _read(git, [sha for sha in batch if sha not in lacking], depth)
            yield from _read(git, [sha for sha in batch if sha in lacking], Depth.NAMES)
        elif len(batch) > 1:
            size = len(batch) // 2
            continue
        elif batch:
            no_renames = options and [word for word in options if not word.startswith("-M")]
            shallower = Depth.NAMES if depth > Depth.NAMES else Depth.NOTHING
            yield from _read(git, batch, shallower, no_renames)
        start, size = start + len(batch), size * 2


def _until_missing(git: Git, shas: Sequence[str], depth: Depth, options: list[str]) -> TableSet:
    """One run of git. If that stops at a missing object, only the commits that it finished."""
    stopped = False

    def output() -> Iterator[bytes]:
        nonlocal stopped
        try:
            yield from git.stream(*git_options(), *_COMMAND, *options, stdin=lines(shas))
        except GitError as error:
            if not error.lacks_object:
                raise
            stopped = True

    keys = pl.DataFrame({"key": shas, "depth": int(depth)})
    tables = parse_diffs(output(), keys, with_hunks="-p" in options)
    if not stopped:
        return tables
    begun = tables[Edits]["key"]
    return without_commits(tables, shas[shas.index(begun[-1]) if len(begun) else 0 :])


def without_commits(tables: TableSet, keys: Iterable[str]) -> TableSet:
    """Some of DIFF_TABLES, less the rows of these commits."""
    return TableSet({table: rows.filter(~among("key", keys)) for table, rows in tables.items()})


def _lacking(git: Git, shas: Sequence[str]) -> set[str]:
    """The commits that lack a blob, which is quicker to ask than to find by halving."""
    try:
        return lacking_blobs(git, shas)
    except GitError:  # a tree is missing too
        return set()
