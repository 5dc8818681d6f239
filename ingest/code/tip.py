"""Which files define and use each flag and API today."""

import polars as pl

from ...graph.schema import Columns, conform, empty
from .idioms import FOUND, by_language, cued, find_idioms, language_of

__all__ = ["TIP", "scan_tip", "scannable"]

# `relation` is defines or uses, and `count` is how often the file does so.
TIP: Columns = {"path": pl.String, **FOUND, "relation": pl.String, "count": pl.Int32}

# Finding a single word in a file does not show that the file means the flag.
_SEVERAL_WORDS = r"[A-Za-z0-9][_.-][A-Za-z0-9]|[a-z][A-Z]"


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
    words = spellings["spelling"].sort(descending=True)
    old, new = (pl.lit(forms).implode() for forms in (words, "\x02" + words + "\x03"))
    # Marking thousands of words in one pass is far quicker than a pattern that lists them.
    marked = pl.col("text").str.replace_many(old, new, leftmost=True)
    whole = marked.str.extract_all(r"(?-u:\B)\x02[^\x02\x03]+\x03(?-u:\B)")
    hits = files.select("path", spelling=whole).explode("spelling")
    hits = hits.with_columns(pl.col("spelling").str.strip_chars("\x02\x03"))
    return hits.join(spellings, on="spelling").drop("spelling")
