"""What patches do to flags, exported APIs and functions."""

import polars as pl

from ...graph.schema import Columns, conform, empty
from .idioms import FOUND, by_language, cues, find_idioms, ignored, languages

__all__ = ["DEFINITIONS", "FUNCTIONS", "scan_patches"]

# `count` is how many such definitions the file gains, or loses if negative. `hunk` numbers the
# first hunk that has one.
DEFINITIONS: Columns = {
    "key": pl.String,
    "path": pl.String,
    **FOUND,
    "count": pl.Int32,
    "hunk": pl.Int32,
}
FUNCTIONS: Columns = {"key": pl.String, "path": pl.String, "name": pl.String}


def scan_patches(patches: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The `definitions` and `functions` in rows of `key`, `path` and `patch`, a file's hunks."""
    definitions, functions = [empty(DEFINITIONS)], [empty(FUNCTIONS)]
    for language, rows in by_language(patches):
        definitions.append(_definitions(rows, language))
        if pattern := languages()[language].get("function"):
            functions.append(_functions(rows, pattern))
    return {
        "definitions": pl.concat(definitions).sort(pl.all()),
        "functions": pl.concat(functions).sort(pl.all()),
    }


def _definitions(patches: pl.DataFrame, language: str) -> pl.DataFrame:
    text = pl.col("text")
    cued = text.str.contains(cues(language))
    hunks = (
        patches.filter(~pl.col("auxiliary"))
        .select("key", "path", text="patch")
        .filter(cued)
        .with_columns(text.str.split("\n@@"))
        .with_columns(hunk=pl.int_ranges(text.list.len(), dtype=pl.Int32))
        .explode("text", "hunk")
        .filter(cued)
    )
    # A context line is on both sides, so what it defines cancels out.
    sides = pl.concat(
        hunks.filter(
            text.str.contains(f"\n{own}", literal=True) | text.str.contains("\n ", literal=True)
        ).with_columns(
            text.str.replace_all(rf"\A.*|\n[{other}\\].*", "").str.replace_many(
                [f"\n{own}", "\n "], ["\n"]
            ),
            count=pl.lit(count, pl.Int32),
        )
        for own, other, count in (("+", "-", 1), ("-", "+", -1))
    )
    keep = {name: DEFINITIONS[name] for name in ("key", "path", "count", "hunk")}
    found = find_idioms(sides, language, keep=keep)
    net = found.group_by("key", "path", *FOUND).agg(pl.col("count").sum(), pl.col("hunk").min())
    return conform(net.filter(pl.col("count") != 0), DEFINITIONS)


def _functions(patches: pl.DataFrame, pattern: str) -> pl.DataFrame:
    # A hunk's header names the function above it, which the hunk is inside only if it is indented.
    header = r"@@ [^@\n].*\n(?:[-+ ](?:#.*)?\n)*[-+ ][ \t]"
    line = pl.col("line")
    lines = (
        patches.select(
            "key", "path", line=pl.col("patch").str.extract_all(rf" {header}|\n[-+]{pattern}")
        )
        .explode("line")
        .drop_nulls()
    )
    names = lines.select(line.unique()).with_columns(
        name=line.str.extract(rf"\A(?: @@ |\n[-+]){pattern}")
    )
    names = names.drop_nulls().filter(~ignored(pl.col("name"), "function"))
    return lines.join(names, on="line").select(*FUNCTIONS).unique()
