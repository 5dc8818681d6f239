"""How well each commit fits some words. Search and a comparison's suspects both start from this."""

from collections.abc import Sequence

import polars as pl
from polars import Float64, Int32, col

from ..table import Table
from .index import Index
from .indexing import Field
from .words import Terms

__all__ = ["Relevance", "relevance"]

# What each field's BM25 score counts. A title is part of its message, so its words count twice.
_WORDS = {Field.TITLE: 0.5, Field.MESSAGE: 1.0, Field.CODE: 0.6}
_PHRASES = {Field.MESSAGE: 0.15, Field.CODE: 0.15}


class Relevance(Table):
    """The commits that have any of the words."""

    DECLARED = {"seq": Int32, "score": Float64}


def relevance(index: Index, terms: Terms, among: Sequence[int] | None = None) -> Relevance:
    """`among` keeps to the commits with these numbers."""
    parts = [
        index.scores(field, wanted, among).with_columns(col("score") * weight)
        for wanted, weights in ((terms.words, _WORDS), (terms.phrases, _PHRASES))
        for field, weight in weights.items()
    ]
    return Relevance.of(pl.concat(parts).group_by("seq").agg(col("score").sum().round(6)))
