"""Reading what commits change: their files and, from the diff, lines, functions and definitions."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

import polars as pl

from ....graph.schema import Tables
from ....graph.table import conform, empty
from ...code import VERSION, git_options
from ...schema import Definitions, Diffs, EditedFunctions, Edits
from .command import Git, GitError, lines
from .diff_output import HEADER, combine, parse_blocks

__all__ = ["DIFF_TABLES", "Depth", "read_diffs"]

DIFF_TABLES = {table.NAME: table.COLUMNS for table in (Diffs, Edits, Definitions, EditedFunctions)}


class Depth(IntEnum):
    """How much of a commit's change has been read."""

    NOTHING = 0
    NAMES = 1  # needs no file contents, and so finds only the renames that change nothing
    RENAMES = 2
    LINES = 3


_OPTIONS = {
    Depth.NAMES: ["-M100%"],
    Depth.RENAMES: ["-M", "-l3000"],
    Depth.LINES: ["-M", "-l3000", "-p", "-U0", "--full-index", "--no-indent-heuristic"],
}
_COMMAND = [
    "diff-tree", "--stdin", "--always", "--root", "-r", "--raw", "--no-abbrev",
    "--ignore-submodules=none", f"--format={HEADER}",
]  # fmt: skip
_MISSING_OBJECT = re.compile(
    "unable to read|could not (read|fetch)|bad (tree )?object|corrupt", re.I
)


def read_diffs(git: Git, commits: Sequence[str], merges: Sequence[str], depth: Depth) -> Tables:
    """The tables of DIFF_TABLES. A commit with a missing object is read as far as it can be."""
    parts = [*_read(git, commits, depth), *_read_merges(git, merges, depth)]
    return {
        name: pl.concat([empty(columns), *(conform(p[name], columns) for p in parts if name in p)])
        for name, columns in DIFF_TABLES.items()
    }


def _read_merges(git: Git, merges: Sequence[str], depth: Depth) -> Iterator[Tables]:
    """Renames are dear to find in merges, so look only in those that seem to add a file."""
    combined = ["-c", "--combined-all-paths"]
    for part in _read(git, merges, depth, [*combined, "--no-renames"]):
        edits = part.get("edits", Edits.empty())
        adding = edits.filter((pl.col("status") == "A").all().over("key", "path"))["key"].unique()
        yield {
            name: rows.filter(~pl.col("key").is_in(adding.implode())) for name, rows in part.items()
        }
        renames = _OPTIONS[min(max(depth, Depth.NAMES), Depth.RENAMES)]
        yield from _read(git, adding.sort().to_list(), depth, [*combined, *renames])


def _read(
    git: Git, shas: Sequence[str], depth: Depth, options: list[str] | None = None
) -> Iterator[Tables]:
    """Read commits in one run of git or, around each one that it fails on, in several."""
    if not depth:
        yield {"keys": pl.DataFrame({"key": shas, "depth": 0})} if shas else {}
        return
    start, size = 0, len(shas)
    while batch := shas[start : start + size]:
        blocks: list[Tables] = []
        try:
            output = git.stream(
                *git_options(), *_COMMAND, *(options or _OPTIONS[depth]), stdin=lines(batch)
            )
            blocks.extend(parse_blocks(output))
        except GitError as error:
            if not _MISSING_OBJECT.search(str(error)):
                raise
            if len(batch) > 1:
                size = len(batch) // 2
                continue
            lesser = options and [option for option in options if not option.startswith("-M")]
            yield from _read(
                git, batch, Depth.NAMES if depth > Depth.NAMES else Depth.NOTHING, lesser
            )
        else:
            yield combine(
                blocks, pl.DataFrame({"key": batch, "depth": int(depth), "version": VERSION})
            )
        start, size = start + len(batch), size * 2
