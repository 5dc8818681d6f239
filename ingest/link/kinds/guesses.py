"""A linear model of a change's kind, from its words, its files and the size of its diff.

benchmarks/train_kinds.py writes the weights: one row for each feature, one column for each kind.
"""

from functools import cache
from importlib.resources import files

import numpy as np
import polars as pl
from polars import Float32, Int32, String, col

from ....graph.model import CommitKind
from ....graph.table import Table

__all__ = ["BODY_LENGTH", "Features", "KindGuesses", "features", "guess_kinds"]

BODY_LENGTH = 400  # characters
BODY_WEIGHT = 0.3  # of a word of the body, against one of the title


class Features(Table):
    DECLARED = {"seq": Int32, "name": String, "value": Float32}


class KindGuesses(Table):
    """Each commit's likeliest kind, and its probability."""

    DECLARED = {"seq": Int32, "guess": CommitKind, "probability": Float32}


def guess_kinds(commits: pl.DataFrame) -> KindGuesses:
    """`commits` has the columns of `TitleParts` and of `ChangedFiles`."""
    if commits.is_empty():
        return KindGuesses.empty()
    weights = _weights()
    kinds = weights.columns[1:]
    terms = features(commits).select(
        "value",
        row=col("seq").replace_strict(commits["seq"], range(commits.height)),
        term=col("name").cast(pl.Enum(weights["name"]), strict=False).to_physical(),
    )
    terms = terms.drop_nulls("term").sort("row", "term")  # so that each sum is always the same
    row, term, value = (terms[column].to_numpy() for column in ("row", "term", "value"))
    by_kind = (weights[kind].to_numpy().astype(float)[term] * value for kind in kinds)
    scores = np.column_stack([np.bincount(row, each, commits.height) for each in by_kind])
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return KindGuesses.of(
        commits.select(
            "seq",
            guess=pl.Series(kinds).gather(scores.argmax(axis=1)),
            probability=pl.Series(1 / odds.sum(axis=1)),
        )
    )


def features(commits: pl.DataFrame) -> Features:
    """`commits` has the columns of `TitleParts` and of `ChangedFiles`."""
    body = col("message").str.head(2000).str.replace(r"^[^\n]*", "")
    closes = body.str.contains(r"(?i)\b(?:fix|close|resolve)[a-z]*:? +(?:\S*#\d|https?:)")
    prose = body.str.replace_all(r"(?m)^[\w-]+-(?:[bB]y|Id):.*|https?://\S+", "")
    rows = commits.with_columns(
        words=_words(col("headline")), body=_words(prose.str.head(BODY_LENGTH)), closes=closes
    )
    words, sorts = col("words"), col("sorts").list.join("+").fill_null("unknown")
    added, deleted = col("code_added"), col("code_deleted")
    growth = ((added + 2) / (deleted + 2)).log(2).round().clip(-4, 5).cast(Int32)
    single = {
        "always": pl.lit(""),
        "first": words.list.first(),
        "first and files": pl.format("{} {}", words.list.first(), col("code_files") > 0),
        "sorts": sorts,
        "closes": pl.format("{} {}", "closes", col("code_files") > 0),
        "code files": _magnitude(col("code_files")),
        "new and lost code": pl.format("{} {}", "new_code", "lost_code"),
        "new tests": col("new_tests"),
        "code added": _magnitude(added),
        "code deleted": _magnitude(deleted),
        "code growth": pl.when(col("code_files") > 0).then(growth),
        "tests": pl.format("{} {}", _magnitude(col("test_added")), col("test_deleted") > 0),
    }
    several = {
        "word": words,
        "pair": words.list.eval(pl.element() + " " + pl.element().shift(-1)),
        "scope": _words(col("scope")),
        "sort": col("sorts"),
        "body": col("body"),
    }
    parts = [
        rows.lazy().select("seq", name=pl.lit(n), text=e.cast(String)) for n, e in single.items()
    ]
    parts += [
        rows.lazy().select("seq", name=pl.lit(name), text=texts.list.unique()).explode("text")
        for name, texts in several.items()
    ]
    found = pl.concat(parts).drop_nulls("text")
    value = pl.when(name="body").then(BODY_WEIGHT).otherwise(1.0)
    return Features.of(
        found.select("seq", name=col("name") + ":" + col("text"), value=value).collect()
    )


def _words(text: pl.Expr) -> pl.Expr:
    """In lower case and without their endings, so that `Fixed` and `fixes` are one."""
    text = text.str.to_lowercase().str.replace_all(r"n't\b", " not")
    text = text.str.replace_all(r"([a-z]{3,}?)(?:ing|ed|es|e|s)(?-u:\b)", "$1")
    return text.str.extract_all(r"[a-z]{2,}")


def _magnitude(number: pl.Expr) -> pl.Expr:
    return (number + 1).log(2).ceil().clip(0, 9).cast(Int32)


@cache
def _weights() -> pl.DataFrame:
    return pl.read_parquet((files("commitkg.data") / "kinds.parquet").read_bytes())
