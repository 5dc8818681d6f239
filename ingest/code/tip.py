"""Which files define and use each flag and API today."""

import polars as pl

from ...graph.schema import Columns, conform, empty
from .idioms import FOUND, by_language, cued, find_idioms, language_of

__all__ = ["TIP", "scan_tip", "scannable"]

# `relation` is defines or uses, and `count` is how often the file does so.
TIP: Columns = {"path": pl.String, **FOUND, "relation": pl.String, "count": pl.Int32}

# Finding a single word in a file does not show that the file means the flag.
_SEVERAL_WORDS = r"[A-Za-z0-9][_.-][A-Za-z0-9]|[a-z][A-Z]"
_WORD_BYTES = list(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")


def scannable(path: pl.Expr) -> pl.Expr:
    """Whether a file at this path is worth reading."""
    return language_of(path).is_not_null()


def scan_tip(files: pl.DataFrame) -> pl.DataFrame:
    """The TIP rows of one repository's files, given as `path` and `text`."""
    keep = {"path": TIP["path"]}
    found = [empty(keep | FOUND)]
    for language, rows in by_language(files):
        rows = rows.filter(~pl.col("auxiliary")).filter(cued(language))
        found.append(find_idioms(rows, language, keep=keep))
    defined = pl.concat(found)
    tables = (
        rows.group_by(pl.all()).len("count").with_columns(relation=pl.lit(relation))
        for relation, rows in (("defines", defined), ("uses", _uses(files, _spellings(defined))))
    )
    return pl.concat(conform(table, TIP) for table in tables).sort(pl.all())


def _spellings(defined: pl.DataFrame) -> pl.DataFrame:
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
        .filter(spelling.str.contains(_SEVERAL_WORDS))
        .unique()
        .filter(spelling.is_unique())
    )


def _uses(files: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """Each occurrence of a spelling as a whole word."""
    # Among spellings that start at one place the first in the list wins, so longest go first.
    words = pl.lit(spellings["spelling"].sort(descending=True).implode())
    text, start, spelling = pl.col("text"), pl.col("start"), pl.col("spelling")
    hits = (
        # In ASCII, a character's offset is also a byte's.
        files.select("path", text=" " + text.str.replace_all(r"[^\x00-\x7f]+", " ") + " ")
        .with_columns(start=text.str.find_many(words, leftmost=True))
        .filter(start.list.len() > 0)
        .with_columns(text.cast(pl.Binary), spelling=text.str.extract_many(words, leftmost=True))
        .explode("start", "spelling")
    )
    edges = (start - 1, start + spelling.str.len_bytes())
    whole = hits.filter(~text.bin.get(edge).is_in(_WORD_BYTES) for edge in edges)
    return whole.select("path", "spelling").join(spellings, on="spelling").drop("spelling")
