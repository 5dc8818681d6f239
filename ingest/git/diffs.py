"""Reading what commits change: their files and, from the diff, lines, functions and definitions."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from hashlib import sha1

import polars as pl

from ...graph.schema import Columns, conform, empty
from ..code import DEFINITIONS, FUNCTIONS, VERSION, git_options, scan_patches
from ..schema import EDITS
from .command import Git, GitError, lines
from .patches import SEPARATOR, parse_sections, to_strings, unquoted

__all__ = ["DIFF_TABLES", "Depth", "count_lines", "read_diffs"]

Tables = dict[str, pl.DataFrame]

DIFF_TABLES: dict[str, Columns] = {
    # `patch` is a digest of the changed lines; `numeric` says that only numbers changed in them.
    "keys": {
        "key": pl.String, "depth": pl.Int8, "version": pl.Int16, "patch": pl.String,
        "numeric": pl.Boolean,
    },
    # A merge has a row for each parent of each file that differs from all its parents.
    "edits": EDITS,
    "definitions": DEFINITIONS,
    "functions": FUNCTIONS,
}  # fmt: skip


class Depth(IntEnum):
    """How much of a commit's change has been read."""

    NOTHING = 0
    NAMES = 1  # needs no file contents, and so finds only the renames that change nothing
    RENAMES = 2
    LINES = 3


_OPTIONS = {
    Depth.NAMES: ["-M100%"],
    Depth.RENAMES: ["-M", "-l3000"],
    Depth.LINES: ["-M", "-l3000", "-p", "-U0", "--no-ext-diff", "--no-textconv"],
}
# Each commit's header is made to look like one more file's, so that one split finds both.
_COMMAND = [
    "diff-tree", "--stdin", "--always", "--root", "-r", "--raw", "--no-abbrev",
    "--ignore-submodules=none", f"--format={SEPARATOR[1:]}%x01%H",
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


def count_lines(patches: pl.DataFrame) -> pl.DataFrame:
    """The lines `added` and `deleted` for each `key` and `path`."""
    patch = pl.col("patch").str
    return patches.group_by("key", "path").agg(
        added=patch.count_matches("\n+", literal=True).sum(),
        deleted=patch.count_matches("\n-", literal=True).sum(),
    )


def _read_merges(git: Git, merges: Sequence[str], depth: Depth) -> Iterator[Tables]:
    """Renames are dear to find in merges, so look only in those that seem to add a file."""
    combined = ["-c", "--combined-all-paths"]
    for part in _read(git, merges, depth, [*combined, "--no-renames"]):
        edits = part.get("edits", empty(EDITS))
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
            blocks.extend(map(_parse, _sections(output)))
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
            yield _gather(blocks, batch, depth)
        start, size = start + len(batch), size * 2


def _sections(output: Iterator[bytes]) -> Iterator[pl.DataFrame]:
    """Blocks of `key` and `section`: a commit's list of files, or one file's diff."""
    rest, key = b"\n", None
    block = next(output, None)
    while block is not None:
        chunks = block.split(SEPARATOR.encode())
        chunks[:1] = (rest + chunks[0]).split(SEPARATOR.encode())
        block = next(output, None)
        rest = b"" if block is None else chunks.pop()
        frame = (
            to_strings("section", chunks)
            .to_frame()
            .with_columns(
                key=pl.col("section")
                .str.extract(r"^\x01(\w+)")
                .forward_fill()
                .fill_null(pl.lit(key, pl.String))
            )
        )
        key = frame["key"][-1] if chunks else key
        yield frame.drop_nulls("key")


def _parse(sections: pl.DataFrame) -> Tables:
    header = pl.col("section").str.starts_with("\x01")
    patches = parse_sections(sections.filter(~header)).filter(pl.col("patch") != "")
    patches = patches.select("key", "path", "patch")
    tables = {"edits": _parse_raw(sections.filter(header))}
    if patches.height:
        tables |= {
            "lines": count_lines(patches),
            "digests": _digests(patches),
            **scan_patches(patches),
        }
    return tables


def _parse_raw(headers: pl.DataFrame) -> pl.DataFrame:
    """Rows of `:modes blobs status<tab>paths`, with one colon, old blob and status per parent."""
    row, n, parents = pl.col("row"), pl.col("n"), pl.col("parents")
    words, paths = pl.col("words").list, pl.col("paths").list
    status = pl.col("status")
    return (
        headers.select("key", row=pl.col("section").str.split("\n"))
        .explode("row")
        .filter(row.str.starts_with(":"))
        .select("key", paths=row.str.split("\t"))
        .with_columns(words=paths.first().str.split(" "))
        .with_columns(parents=(words.len().cast(pl.Int32) - 3) // 2)
        .with_columns(n=pl.int_ranges(parents))
        .explode("n")
        .with_columns(status=words.last().str.slice(n, 1).replace({"T": "M", "C": "A"}))
        .select(
            "key",
            "status",
            path=unquoted(paths.last()),
            old_path=unquoted(pl.when(status == "R").then(paths.get(n + 1))),
            old_blob=pl.when(status != "A").then(words.get(parents + 1 + n)),
            blob=pl.when(status != "D").then(words.get(-2)),
        )
    )


def _digests(patches: pl.DataFrame) -> pl.DataFrame:
    """For each file, a digest of its changed lines, and whether only numbers changed."""
    patch = pl.col("patch")
    changed = ("\n" + patch).str.replace_all(r"\n@@ .*", "").str.strip_chars_end("\n")
    texts = patches.select(changed.cast(pl.Binary))
    digests = pl.Series("digest", [sha1(text).hexdigest() for text in texts.to_series().to_list()])
    small = pl.when(patch.str.len_bytes() < 2000).then(patch).str.replace_all(r"[0-9]+", "0")
    sides = [
        small.str.extract_all(rf"\n{sign}.*").list.join("").str.replace_all(rf"\n{sign}", "\n")
        for sign in (r"\+", "-")
    ]
    return patches.select("key", "path", digests, numeric=(sides[0] == sides[1]).fill_null(False))


def _gather(blocks: list[Tables], shas: Sequence[str], depth: Depth) -> Tables:
    names = {name for block in blocks for name in block}
    tables = {name: pl.concat(block[name] for block in blocks if name in block) for name in names}
    keys = pl.DataFrame({"key": shas, "depth": int(depth), "version": VERSION})
    if "lines" in tables:
        counts = tables.pop("lines").group_by("key", "path").sum()
        tables["edits"] = tables["edits"].join(
            counts, on=["key", "path"], how="left", maintain_order="left"
        )
        files = (
            tables.pop("digests")
            .group_by("key")
            .agg((pl.col("path") + pl.col("digest")).str.join(""), pl.col("numeric").all())
        )
        digests = [sha1(text.encode()).hexdigest()[:20] for text in files["path"]]
        keys = keys.join(
            files.with_columns(patch=pl.Series(digests)),
            on="key",
            how="left",
            maintain_order="left",
        )
    return tables | {"keys": keys}
