"""Names that a commit moves to another file, or into another form."""

import polars as pl
from polars import col

from ....graph.table import Id, Table
from ...code.words import is_counted_in_diffs
from .constants import SymbolDefinitions
from .words import CodeWords, SymbolWords, WordEdits

__all__ = ["MovedWords", "copied_words", "mark_rewrites", "moved_words"]

_WORD = ["seq", "file", "word"]
_REWRITTEN_TOGETHER = 3  # so many names do not change their meaning in one commit
_TAKEN_OVER = 3  # so many names in common are no chance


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


def copied_words(code: CodeWords) -> MovedWords:
    """The strings that a file takes over from one that it replaces, and that goes only later.

    The two have several names in common, and either those are no ordinary words or the files are
    named alike.
    """
    place = ["repository", "file", "word"]
    strings = code.edits.filter("main", col("word").str.contains('^("|--)'))
    spans = strings.group_by(place).agg(seq=col("seq").min(), last=col("seq").max())
    spans = spans.with_columns(stem=col("file").str.extract(r"([^/.]*)[^/]*$"))
    gone = spans.join(code.tip, on=place, how="anti").rename({"file": "source"})
    pairs = spans.join(gone, on=["repository", "word"], suffix="_source").filter(
        col("seq_source") < col("seq"), col("seq") < col("last_source")
    )
    both = "file", "source"
    telling = col("word").str.contains("[a-z0-9][-_.][a-z0-9]") | (
        col("stem") == col("stem_source")
    )
    pairs = pairs.filter(telling.sum().over(both) >= _TAKEN_OVER)
    pairs = pairs.sort(pl.len().over(both), "source").unique(_WORD, keep="last")
    return MovedWords.of(pairs.with_columns(was="word"))


def mark_rewrites(
    edited: SymbolDefinitions, words: SymbolWords, code: CodeWords
) -> SymbolDefinitions:
    """Mark as `restyled` the definitions that come or go while their name only changes its form."""
    place = ["symbol", "seq", "file"]
    ordinary = words.filter(col("ordinary").all().over("symbol")).select("symbol", "word")
    ends = edited.filter("direct").group_by(place).agg(col("count").sum().sign().alias("side"))
    ends = ends.filter(col("side") != 0).join(ordinary, on="symbol")
    ends = ends.join(code.edits.select("seq", "file", "word", "count"), how="left", on=_WORD)
    moves, copies = moved_words(code.edits), copied_words(code)
    emptied = moves.with_columns(file="source", word="was")
    moved = pl.concat([moves, emptied, copies]).select(_WORD).unique()
    ends = ends.join(moved.with_columns(moved=True), on=_WORD, how="left")
    ends = ends.group_by(*place, "side").agg(col("count").sum(), col("moved").any())
    kept = col("count") * col("side") <= 0
    together = kept.sum().over("seq", "file", "side") >= _REWRITTEN_TOGETHER
    read = edited.filter(col("repository").is_in(code.repositories.implode()))
    rewritten = ends.filter(col("moved") | kept & together).join(read, on=place, how="semi")
    rewritten = pl.concat([rewritten.select(place), _first_matches(edited, words, code)]).unique()
    rows = edited.join(
        rewritten.with_columns(rewritten=True), on=place, how="left", maintain_order="left"
    )
    restyled = col("restyled") | col("rewritten").fill_null(False)
    return SymbolDefinitions.of(rows.with_columns(restyled=restyled))


def _first_matches(edited: SymbolDefinitions, words: SymbolWords, code: CodeWords) -> pl.DataFrame:
    """The symbols' first definitions that add no word, to a file that had the word already."""
    place, file_word = ["symbol", "seq", "file"], ["file", "word"]
    first = edited.filter("direct", col("count") > 0, col("seq") == col("seq").min().over("symbol"))
    first = first.join(code.edits.filter(~col("main")), on="seq", how="anti")
    held = first.select(place).unique().join(words.select("symbol", "word"), on="symbol")
    held = held.join(code.tip.select(*file_word, today="count"), on=file_word)
    held = held.filter(is_counted_in_diffs(col("word")))
    edits = code.edits.filter("main").select(*file_word, "count", edited="seq")
    counts = (
        held.join(edits, on=file_word, how="left")
        .group_by(*place, "word")
        .agg(
            gained=col("count").filter(col("edited") == col("seq")).sum(),
            before=col("today").first() - col("count").filter(col("edited") >= col("seq")).sum(),
        )
    )
    totals = counts.group_by(place).agg(col("gained", "before").sum())
    return totals.filter(col("gained") <= 0, col("before") > 0).select(place)
