"""Which files define and use each flag and API today."""

import polars as pl

from ...graph.table import empty
from ..schema import FOUND, Tip
from .idioms import by_language, find_idioms, language_of, languages, may_hold_idiom

__all__ = ["scan_tip", "scannable"]

# Finding a single word in a file does not show that the file means the flag.
_SEVERAL_WORDS = r"[A-Za-z0-9][_.-][A-Za-z0-9]|[a-z][A-Z]"


def scannable(path: pl.Expr) -> pl.Expr:
    """Whether a file at this path is worth reading."""
    return language_of(path).is_not_null()


def scan_tip(files: pl.DataFrame) -> pl.DataFrame:
    """The Tip rows of one repository's files, given as `path` and `text`."""
    keep = {"path": Tip.COLUMNS["path"]}
    own = {language: rows.filter("product") for language, rows in by_language(files)}
    found = (
        find_idioms(rows.filter(may_hold_idiom(name)), name, keep=keep)
        for name, rows in own.items()
    )
    defined = pl.concat([empty(keep | FOUND), *found])
    relations = {
        "defines": defined,
        "implements": _bodies(own.get("c", files.clear())).join(
            defined.filter(kind="api"), on="name", how="semi"
        ),
        "uses": _uses(files, _spellings(defined)),
    }
    tables = (
        rows.group_by(pl.all()).len("count").with_columns(relation=pl.lit(relation))
        for relation, rows in relations.items()
    )
    return pl.concat(Tip.of(table) for table in tables).sort(pl.all())


def _bodies(sources: pl.DataFrame) -> pl.DataFrame:
    """The functions that C and C++ sources write out."""
    text, function = pl.col("text"), "(?m)^" + languages()["c"]["function"]
    heads = sources.select("path", text.str.extract_all(function + r"[^;{}#]*\{")).explode("text")
    return heads.select("path", kind=pl.lit("api"), name=text.str.extract(function))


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
    words = spellings["spelling"].sort(descending=True)
    old, new = (pl.lit(forms).implode() for forms in (words, "\x02" + words + "\x03"))
    # Marking thousands of words in one pass is far quicker than a pattern that lists them.
    marked = pl.col("text").str.replace_many(old, new, leftmost=True)
    whole = marked.str.extract_all(r"(?-u:\B)\x02[^\x02\x03]+\x03(?-u:\B)")
    hits = files.select("path", spelling=whole).explode("spelling")
    hits = hits.with_columns(pl.col("spelling").str.strip_chars("\x02\x03"))
    return hits.join(spellings, on="spelling").drop("spelling")
