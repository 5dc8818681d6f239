"""Names that a commit moves to another file, or into another form."""

import polars as pl
from polars import col

from ....graph.table import Id, Table
from .constants import SymbolDefinitions
from .words import CodeWords, SymbolWords, WordEdits

__all__ = ["MovedWords", "mark_rewrites", "moved_words"]

_WORD = ["seq", "file", "word"]
_REWRITTEN_TOGETHER = 3  # so many names do not change their meaning in one commit


class MovedWords(Table):
    """A `file` gains a `word` as a `source` loses it, where it `was` perhaps written otherwise."""

    DECLARED = {"seq": pl.Int32, "file": Id, "word": pl.String, "source": Id, "was": pl.String}


def moved_words(edits: WordEdits) -> MovedWords:
    """Of several files that lose a word, the source is the one that hands over most words."""
    edits_by_stem = edits.with_columns(stem=col("word").str.replace_all(r'[-_":()]', ""))
    lost = edits_by_stem.filter(col("count") < 0).select("seq", "stem", source="file", was="word")
    gained = edits_by_stem.filter(col("count") > 0).select(*_WORD, "stem")
    pairs = gained.join(lost, on=["seq", "stem"]).filter(col("file") != col("source"))
    pairs = pairs.sort(pl.len().over("seq", "file", "source"), "source", "was")
    return MovedWords.of(pairs.unique(_WORD, keep="last"))


def mark_rewrites(
    edited: SymbolDefinitions, words: SymbolWords, code: CodeWords
) -> SymbolDefinitions:
    """Mark as `restyled` the definitions that come or go while their ordinary name only moves."""
    place = ["symbol", "seq", "file"]
    ordinary = words.filter(col("ordinary").all().over("symbol")).select("symbol", "word")
    ends = edited.filter("direct").group_by(place).agg(col("count").sum().sign().alias("side"))
    ends = ends.filter(col("side") != 0).join(ordinary, on="symbol")
    ends = ends.join(code.edits.select("seq", "file", "word", "count"), how="left", on=_WORD)
    moves = moved_words(code.edits)
    moved = pl.concat(
        [moves.select(_WORD), moves.with_columns(file="source", word="was").select(_WORD)]
    ).unique()
    ends = ends.join(moved.with_columns(moved=True), on=_WORD, how="left")
    ends = ends.group_by(*place, "side").agg(col("count").sum(), col("moved").any())
    kept = col("count") * col("side") <= 0
    together = kept.sum().over("seq", "file", "side") >= _REWRITTEN_TOGETHER
    read = edited.filter(col("repository").is_in(code.repositories.implode()))
    rewritten = ends.filter(col("moved") | kept & together).join(read, on=place, how="semi")
    rows = edited.join(
        rewritten.select(*place, rewritten=True), on=place, how="left", maintain_order="left"
    )
    restyled = col("restyled") | col("rewritten").fill_null(False)
    return SymbolDefinitions.of(rows.with_columns(restyled=restyled))
