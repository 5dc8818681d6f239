"""Parsing what `git diff-tree --raw -p` prints for many commits."""

from collections.abc import Iterable, Iterator
from hashlib import sha1

import polars as pl

from ....graph.model import Status
from ....graph.paths import is_undiffed
from ....graph.table import Table, TableSet, among
from ...code.patches import scan_patches
from ...code.words import edited_words
from ...schema import Definitions, Diffs, EditedFunctions, EditedLines, EditedWords, Edits
from .hunks import edited_lines, hunk_ranges
from .patches import SEPARATOR, to_strings, unquoted

__all__ = ["HEADER", "joined", "parse_diffs", "parse_raw"]

# A commit's header is made to look like one more file's, so that one split finds both.
HEADER = f"{SEPARATOR[1:]}%x01%H"

_NUMERIC_LINES = 12  # a larger edit is no version bump


class _FileDiffs(Table):
    """What the hunks of each file amount to."""

    DECLARED = {
        "key": pl.String,
        "path": pl.String,
        "added": pl.Int32,
        "deleted": pl.Int32,
        "numeric": pl.Boolean,  # only numbers changed
        "digest": pl.String,
        "ranges": pl.List(pl.Int32),
    }


def parse_diffs(output: Iterator[bytes], keys: pl.DataFrame, *, with_hunks: bool) -> TableSet:
    """The tables of the commits in `keys`, with line counts and digests if `with_hunks`."""
    found = list(_parse_blocks(output))
    files = joined(_FileDiffs, found)
    counts = files.group_by("key", "path").agg(pl.col("added", "deleted").sum())
    edits = joined(Edits, found).drop("added", "deleted")
    changed = pl.concat([files, _undiffed_files(edits, files)]) if with_hunks else files
    commits = changed.group_by("key").agg(
        pl.col("numeric").all(ignore_nulls=False),
        patch=(pl.col("path") + pl.col("digest")).str.join(""),
    )
    commits = commits.with_columns(patch=_digest(commits["patch"]))
    return TableSet(
        {
            Diffs: keys.join(commits, on="key", how="left"),
            Edits: edits.join(counts, on=["key", "path"], how="left", maintain_order="left"),
            EditedLines: edited_lines(Edits.of(edits), files),
            Definitions: joined(Definitions, found),
            EditedFunctions: joined(EditedFunctions, found),
            EditedWords: joined(EditedWords, found),
        }
    )


def joined(table: type[Table], parts: Iterable[TableSet]) -> pl.DataFrame:
    """One table's rows from all the parts that have it."""
    return pl.concat([table.empty(), *(part[table] for part in parts if table in part)])


def _undiffed_files(edits: pl.DataFrame, diffed: pl.DataFrame) -> _FileDiffs:
    """The generated and vendored files that commits change, of which only the blobs are known.

    A port changes a lock file from another content, so blobs count only if a commit has no hunks.
    """
    rows = edits.filter(is_undiffed(pl.col("path")), pl.col("blob").ne_missing(pl.col("old_blob")))
    blobs = pl.concat_str("status", "old_blob", "blob", ignore_nulls=True)
    digest = pl.when(among("key", diffed["key"])).then(pl.lit("")).otherwise(blobs)
    return _FileDiffs.of(rows.with_columns(digest=digest))


def _parse_blocks(output: Iterator[bytes]) -> Iterator[TableSet]:
    """The tables of each block of the output, none of which cuts a file's diff in two."""
    rest, separator = b"\n", SEPARATOR.encode()
    key, listed = None, pl.DataFrame()
    block = next(output, None)
    while block is not None:
        chunks = block.split(separator)
        chunks[:1] = (rest + chunks[0]).split(separator)
        block = next(output, None)
        rest = b"" if block is None else chunks.pop()
        sections = _sections(chunks, key)
        if sections.is_empty():
            continue
        edits = parse_raw(sections.filter("header"))
        # The last block's last commit may go on in this one.
        listed = pl.concat([listed.filter(key=key), edits]) if key else edits
        key = sections["key"][-1]
        patches = sections.drop_nulls("patch").join(
            listed, on=["key", "line"], maintain_order="left"
        )
        yield TableSet({Edits: edits})
        if patches.height:
            scanned = scan_patches(patches.select("key", "path", "patch"))
            yield TableSet(
                {
                    _FileDiffs: _summarise(patches),
                    Definitions: scanned[Definitions.NAME],
                    EditedFunctions: scanned[EditedFunctions.NAME],
                    EditedWords: edited_words(patches.select("key", "path", "patch")),
                }
            )


def _sections(chunks: list[bytes], key: str | None) -> pl.DataFrame:
    """Each commit's header with its list of files, and each file's first `line` and `patch`."""
    cuts = [chunk.find(b"\n@@ ") + 1 for chunk in chunks]
    heads = to_strings("head", [c[:cut] if cut else c for c, cut in zip(chunks, cuts, strict=True)])
    hunks = to_strings(
        "patch", [c[cut:] if cut else b"" for c, cut in zip(chunks, cuts, strict=True)]
    )
    line = pl.col("head").str.splitn("\n", 2).struct[0].str.replace_all('"', "", literal=True)
    header = pl.col("line").str.starts_with("\x01")
    keys = pl.when(header).then(pl.col("line").str.slice(1)).forward_fill()
    return (
        pl.DataFrame([heads, hunks])
        .with_columns(line=line, patch=pl.when(pl.col("patch") != "").then("patch"))
        .with_columns(header=header, key=keys.fill_null(pl.lit(key, pl.String)))
        .drop_nulls("key")
    )


def parse_raw(headers: pl.DataFrame) -> pl.DataFrame:
    """The edits in the lists of files under commits' headers.

    A list's row is `:modes blobs status<tab>paths`, with one colon, old blob and status per parent.
    """
    n, parents, status = pl.col("n"), pl.col("parents"), pl.col("status")
    words, paths = pl.col("words").list, pl.col("paths").list
    return (
        headers.select("key", row=pl.col("head").str.split("\n"))
        .explode("row")
        .filter(pl.col("row").str.starts_with(":"))
        .select("key", paths=pl.col("row").str.split("\t"))
        .with_columns(words=paths.first().str.split(" "))
        .with_columns(parents=(words.len().cast(pl.Int32) - 3) // 2)
        .with_columns(n=pl.int_ranges(parents))
        .explode("n")
        .with_columns(status=words.last().str.slice(n, 1).replace({"T": "M", "C": "A"}))
        .select(
            "key",
            "status",
            path=unquoted(paths.last()),
            old_path=unquoted(pl.when(status == Status.RENAMED).then(paths.get(n + 1))),
            old_blob=pl.when(status != Status.ADDED).then(words.get(parents + 1 + n)),
            blob=pl.when(status != Status.DELETED).then(words.get(-2)),
            line=("a/" + paths.get(1) + " b/" + paths.last()).str.replace_all(
                '"', "", literal=True
            ),
        )
    )


def _summarise(patches: pl.DataFrame) -> _FileDiffs:
    """The line counts, hunks and digest of each file's `patch`."""
    patch, ranges = pl.col("patch"), pl.col("ranges").list
    files = patches.with_columns(ranges=hunk_ranges(patches["patch"])).with_columns(
        deleted=ranges.gather_every(4, 1).list.sum(), added=ranges.gather_every(4, 3).list.sum()
    )
    # A file that comes or goes whole is known by its blob.
    whole = pl.when(among("status", [Status.ADDED, Status.DELETED])).then(
        pl.concat_str("status", "old_blob", "blob", ignore_nulls=True)
    )
    # Polars searches the text under a null too, so the others are emptied.
    changed = pl.when(whole.is_null()).then(patch).otherwise(pl.lit(""))
    changed = changed.str.replace_all(r"(?m)^@@ .*", "").str.strip_suffix("\n")
    texts = files.select(pl.coalesce(whole, changed)).to_series()
    return _FileDiffs.of(files.with_columns(digest=_digest(texts), numeric=_is_numeric(files)))


def _is_numeric(files: pl.DataFrame) -> pl.Series:
    """Whether each `patch` changes nothing but numbers."""
    added = pl.col("added")
    small = files.with_row_index().filter(added == pl.col("deleted"), added <= _NUMERIC_LINES)
    small = small.select("index", shape=pl.col("patch").str.replace_all(r"[0-9]+", "0"))
    shape = pl.col("shape").str
    new, old = (
        shape.replace_all(rf"\n[^{s}].*|\n$", "").str.replace_all(f"\n{s}", "\n", literal=True)
        for s in "+-"
    )
    return pl.repeat(False, files.height, eager=True).scatter(
        small.filter(new == old)["index"], True
    )


def _digest(texts: pl.Series) -> pl.Series:
    """A digest of each text. Polars' hashes may change with its version, so none is stored."""
    digests = [sha1(text).hexdigest()[:20] for text in texts.cast(pl.Binary).to_list()]
    return pl.Series(digests, dtype=pl.String)
