"""Which files define and use each flag and API today."""

import polars as pl

from ...graph.model import Usage
from ...graph.table import empty
from ..schema import FOUND, Tip
from .idioms import (
    by_language,
    comments_and_code,
    find_idioms,
    language_of,
    may_hold_idiom,
)

__all__ = ["SEVERAL_WORDS", "find_definitions", "find_uses", "scannable", "spellings_of"]

# Finding a single word in a file does not show that the file means the flag.
SEVERAL_WORDS = r"[A-Za-z0-9][_.-][A-Za-z0-9]|[a-z][A-Z]"
_MARKED = r"(?-u:\B)\x02[^\x02\x03]+\x03(?-u:\B)"


def scannable(path: pl.Expr) -> pl.Expr:
    """Whether a file at this path is worth reading."""
    return language_of(path).is_not_null()


def find_definitions(files: pl.DataFrame) -> Tip:
    """What some files, given as `path` and `text`, define."""
    keep = {"path": Tip.COLUMNS["path"]}
    own = {language: rows.filter("product") for language, rows in by_language(files)}
    found = (
        find_idioms(
            _less_comments(rows.filter(may_hold_idiom(name)), name), name, keep=keep, whole=True
        )
        for name, rows in own.items()
        if rows.height
    )
    return _counted(pl.concat([empty(keep | FOUND), *found]), Usage.DEFINES)


def _counted(rows: pl.DataFrame, relation: Usage) -> Tip:
    return Tip.of(rows.group_by(pl.all()).len("count").with_columns(relation=pl.lit(relation)))


def _less_comments(files: pl.DataFrame, language: str) -> pl.DataFrame:
    """An example in a comment or a docstring defines nothing."""
    comment, code = comments_and_code(language)
    # A docstring is known by the line break before it, which a file's first line lacks.
    pieces = ("\n" + pl.col("text")).str.extract_all(f"{comment}|{code}|(?s:.)")
    kept = pieces.list.filter(~pl.element().str.contains(f"\\A(?:{comment})"))
    return files.with_columns(text=kept.list.join("").str.strip_prefix("\n"))


def spellings_of(defined: pl.DataFrame) -> pl.DataFrame:
    """How code writes each symbol: by name, by its constant, or as a variable of gflags."""
    name, spelling = pl.col("name"), pl.col("spelling")
    symbols = defined.filter(pl.col("kind") != "constant", name.is_not_null())
    option = name.str.starts_with("--")
    forms = (
        pl.when(~option).then(name),
        pl.col("constant"),
        pl.when(option).then("FLAGS_" + name.str.slice(2)),
    )
    return (
        pl.concat(symbols.select("kind", "name", spelling=form) for form in forms)
        .filter(spelling.str.contains(SEVERAL_WORDS))
        .unique()
        .filter(spelling.is_unique())
    )


def find_uses(files: pl.DataFrame, spellings: pl.DataFrame) -> Tip:
    """Each occurrence of a spelling as a whole word, outside comments."""
    # Among spellings that start at one place the first in the list wins, so longest go first.
    words = spellings["spelling"].sort(descending=True)
    old, new = (pl.lit(forms).implode() for forms in (words, "\x02" + words + "\x03"))
    # Marking thousands of words in one pass is far quicker than a pattern that lists them.
    marked = pl.col("text").str.replace_many(old, new, leftmost=True)
    lines = _marked_lines(files.with_columns(marked).filter(pl.col("text").str.contains(_MARKED)))
    hits = lines.select("path", "line", spelling=pl.col("text").str.extract_all(_MARKED))
    hits = hits.explode("spelling").with_columns(pl.col("spelling").str.strip_chars("\x02\x03"))
    hits = hits.join(spellings, on="spelling").drop("spelling")
    hits = hits.with_columns(line=pl.when(pl.col("kind") == "flag").then("line"))
    return _counted(hits, Usage.USES)


def _marked_lines(files: pl.DataFrame) -> pl.DataFrame:
    """The `text` outside comments of each `line` that has a marked word."""
    text = pl.col("text")
    parts = [empty({"path": pl.String, "text": pl.String, "line": pl.Int32})]
    for language, rows in by_language(files):
        comment, code = comments_and_code(language)
        pieces = rows.select("path", text.str.extract_all(f"{comment}|{code}|(?s:.)")).explode(
            "text"
        )
        breaks = text.str.count_matches("\n", literal=True).cast(pl.Int32)
        pieces = pieces.with_columns(first=(breaks.cum_sum() - breaks + 1).over("path"))
        pieces = pieces.filter(text.str.contains("\x02", literal=True))
        pieces = pieces.filter(~text.str.contains(f"\\A(?:{comment})")).with_columns(
            text.str.split("\n"),
            line=pl.int_ranges("first", pl.col("first") + breaks + 1, dtype=pl.Int32),
        )
        lines = pieces.select("path", "text", "line").explode("text", "line")
        parts.append(lines.filter(text.str.contains("\x02", literal=True)))
    return pl.concat(parts)
