"""Cutting a unified diff into one row for each file."""

import codecs
import re

import polars as pl

from ....graph.model import Status

__all__ = ["SEPARATOR", "count_lines", "split_patches", "to_strings", "unquote", "unquoted"]

SEPARATOR = "\ndiff --git "


def split_patches(text: str) -> pl.DataFrame:
    """`path`, `old_path`, `old_blob`, `status` and `patch` (the hunks) of each file in one diff."""
    text = "\n" + text
    if SEPARATOR not in text:  # the output of diff -u
        text = re.sub(r"\n(?=--- .*\n\+\+\+ .*\n@@ )", SEPARATOR + "\n", text)
    sections = pl.Series("section", text.split(SEPARATOR)[1:], dtype=pl.String)
    return _parse_sections(sections.to_frame()).drop_nulls("path")


def count_lines(patches: pl.DataFrame) -> pl.DataFrame:
    """Add how many lines each `patch` has `added` and `deleted`."""
    patch = pl.col("patch").str
    return patches.with_columns(
        added=patch.count_matches("\n+", literal=True),
        deleted=patch.count_matches("\n-", literal=True),
    )


def _parse_sections(sections: pl.DataFrame) -> pl.DataFrame:
    """Replace `section`, the text that follows a `diff --git `, by what it says."""
    parts = pl.col("section").str.splitn("\n@@ ", 2).struct.rename_fields(["head", "patch"])
    head = pl.col("head")

    def field(pattern: str) -> pl.Expr:
        return unquoted(head.str.extract(pattern)).replace("/dev/null", None)

    names = head.str.extract(r"^(.*)")
    # With no rename, the first line holds one name twice: with prefixes that differ, or with none.
    half = names.str.len_chars() // 2
    first, second = names.str.head(half), names.str.slice(half + 1)
    path = pl.coalesce(field(r"\n\+\+\+ ([^\t\n]+)"), field(r"\n--- ([^\t\n]+)"), unquoted(second))
    prefixed = (names == "") | (first != second)
    status = (
        pl.when(head.str.contains("\nrename from ", literal=True)).then(pl.lit(Status.RENAMED))
        .when(head.str.contains(r"\nnew file |\ncopy from |\n--- /dev/null"))
        .then(pl.lit(Status.ADDED))
        .when(head.str.contains(r"\ndeleted file |\n\+\+\+ /dev/null")).then(pl.lit(Status.DELETED))
        .otherwise(pl.lit(Status.MODIFIED))
    )  # fmt: skip
    return (
        sections.with_columns(section=parts)
        .unnest("section")
        .with_columns(
            path=pl.coalesce(
                field(r"\n(?:rename|copy) to (.+)"),
                pl.when(prefixed).then(path.str.replace(r"^[a-z12]/", "")).otherwise(path),
            ),
            old_path=field(r"\nrename from (.+)"),
            old_blob=head.str.extract(r"\nindex ([0-9a-f]{4,})\.\."),
            status=status,
            patch=("@@ " + pl.col("patch")).fill_null(""),
        )
        .drop("head")
    )


def unquote(path: str) -> str:
    """A path as it is, from the C-style quoting that git gives to unusual ones."""
    if not (len(path) > 1 and path[0] == path[-1] == '"'):
        return path
    escape = rb'\\([0-3][0-7][0-7]|[abfnrtv"\\])'
    raw = re.sub(
        escape,
        lambda m: codecs.decode(m[0], "unicode_escape").encode("latin-1"),
        path[1:-1].encode(),
    )
    return raw.decode(errors="backslashreplace")


def unquoted(paths: pl.Expr) -> pl.Expr:
    """`unquote` for a column."""

    def convert(column: pl.Series) -> pl.Series:
        quoted = column.filter(column.str.starts_with('"')).unique()
        return column.replace(quoted, [unquote(path) for path in quoted]) if len(quoted) else column

    return paths.map_batches(convert, return_dtype=pl.String, is_elementwise=True)


def to_strings(name: str, chunks: list[bytes]) -> pl.Series:
    """A column of text, in which a byte that is not UTF-8 becomes U+FFFD."""
    return pl.Series(name, [chunk.decode(errors="replace") for chunk in chunks], dtype=pl.String)
