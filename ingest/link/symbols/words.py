"""The words by which code writes each flag and API, and where those words have been."""

from dataclasses import dataclass

import polars as pl
from polars import col

from ....graph import paths
from ....graph.model import Kind
from ....graph.table import Id, Table, among
from ...schema import EditedWords, TipWords
from ..files.edits import LinkedEdits
from ..stages import GroupedCommits
from .constants import SymbolDefinitions
from .mentions import SymbolMentions

__all__ = [
    "CodeWords", "Occurrences", "SymbolWords", "WordEdits", "WordsAtTip", "code_words",
    "occurrences", "words_of_definitions", "words_of_mentions",
]  # fmt: skip

_SEVERAL_WORDS = r"[A-Za-z0-9][_.-]+[A-Za-z0-9]|[a-z][A-Z]"
_CONSTANT = r"^[A-Z][A-Z0-9]*(_+[A-Z0-9]+)+$"
# Code seldom holds such a string for any other purpose: it is dotted, or has three words.
_UNMISTAKABLE = r"[a-z]\.[a-z]|[a-z0-9][_-][a-z0-9]+[_-][a-z0-9]"


class SymbolWords(Table):
    """How the code may write each symbol, in the notation of ingest/code/words.py."""

    DECLARED = {
        "repository": Id,
        "symbol": Id,
        "word": pl.String,
        "ordinary": pl.Boolean,  # the name is one word, which may mean something else even nearby
        "anywhere": pl.Boolean,  # in any file of the repository, it means this symbol
        "telling": pl.Boolean,  # in any file, it may well mean this symbol
    }


class WordEdits(Table):
    """How many of a word a commit adds to a file, or deletes if negative."""

    DECLARED = {
        "repository": Id,
        "seq": pl.Int32,
        "change": Id,
        "main": pl.Boolean,
        "file": Id,
        "word": pl.String,
        "count": pl.Int32,
    }


class WordsAtTip(Table):
    DECLARED = {
        "repository": Id,
        "file": Id,
        "path": pl.String,
        "word": pl.String,
        "count": pl.Int32,
    }


class Occurrences(Table):
    """The files at the tip that hold a symbol's name. `own` ones define it, or once did."""

    DECLARED = {
        "symbol": Id,
        "file": Id,
        "path": pl.String,
        "own": pl.Boolean,
        "declares": pl.Boolean,
    }


@dataclass(frozen=True)
class CodeWords:
    repositories: pl.Series  # those whose words were read
    edits: WordEdits
    tip: WordsAtTip


def code_words(
    edited: EditedWords,
    tip: TipWords,
    edits: LinkedEdits,
    commits: GroupedCommits,
    wanted: pl.Series,
) -> CodeWords:
    """The `wanted` words, by file. `tip` comes with the `source` of each row."""
    live = edits.names.filter("tip")
    at_tip = _rows(tip, wanted).rename({"source": "repository"})
    repositories = tip["source"].unique()
    placed = commits.filter(among("repository", repositories))
    placed = placed.select("repository", "seq", "change", "main", key="sha")
    rows = _rows(edited, wanted).join(placed, on="key")
    rows = rows.join(edits.touches.select("seq", "path", "file"), on=["seq", "path"])
    ever_shipped = edits.names.filter(paths.is_product(col("path")))
    rows = rows.join(ever_shipped, on="file", how="semi")
    return CodeWords(
        repositories,
        WordEdits.of(rows.sort("seq", "file", "word")),
        WordsAtTip.of(at_tip.join(live, on=["repository", "path"])),
    )


def words_of_definitions(defined: SymbolDefinitions) -> SymbolWords:
    """A symbol is written by its name, or by the `spelling` of a definition at the tip."""
    symbols = defined.select("repository", "symbol", "kind", "name", "spelling").unique()
    namesakes = col("symbol").n_unique().over("repository", "kind", "name") > 1
    return _words(symbols.with_columns(alone=~namesakes, defined=True))


def words_of_mentions(mentions: SymbolMentions) -> SymbolWords:
    """The words of names that only messages give. Such an API must be declared or called."""
    symbols = mentions.select("repository", "symbol", "kind", name="real").unique()
    spelling = pl.lit(None, pl.String)
    return _words(symbols.with_columns(spelling=spelling, alone=True, defined=False))


def occurrences(words: SymbolWords, defined: SymbolDefinitions, tip: WordsAtTip) -> Occurrences:
    """Where the tip still has each name, whether or not an idiom reads it as a definition."""
    forms = words.filter(~col("word").str.ends_with(":") | ~col("ordinary"))
    own = defined.select("symbol", "file", own=True).unique()
    nearby = forms.join(own, on="symbol").join(tip, on=["repository", "file", "word"])
    elsewhere = forms.filter("telling").join(tip, on=["repository", "word"])
    parts = [nearby, elsewhere.with_columns(own=False)]
    found = pl.concat(part.select("symbol", "file", "path", "own", "word") for part in parts)
    files = found.group_by("symbol", "file", "path")
    declares = col("word").str.ends_with("()").any()
    return Occurrences.of(files.agg(col("own").any(), declares=declares))


def _rows(lists: pl.DataFrame, wanted: pl.Series) -> pl.DataFrame:
    rows = lists.lazy().explode("words", "counts").rename({"words": "word", "counts": "count"})
    return rows.filter(col("word").is_in(wanted.implode())).collect(engine="streaming")


def _words(symbols: pl.DataFrame) -> SymbolWords:
    name, text, flag = col("name"), col("text"), col("kind") == Kind.FLAG
    last_part = name.str.extract(r"([\w$]+)(\(\))?$")
    bare = pl.when(flag).then(name.str.strip_chars_start("-")).otherwise(last_part)
    texts = pl.concat(
        [
            symbols.with_columns(text=bare, whole=flag | (bare == name)),
            symbols.with_columns(text="spelling", whole=pl.lit(False)),
        ]
    ).drop_nulls("text")
    several, constant = text.str.contains(_SEVERAL_WORDS), text.str.contains(_CONSTANT)
    option, unique = name.str.starts_with("--"), col("whole") & col("alone")
    unmistakable = flag & unique & text.str.contains(_UNMISTAKABLE)
    never = pl.lit(False)
    # Each form has the symbols that may take it, the word, `anywhere` and `telling`.
    forms = [
        (~option & constant, text, flag & unique, unique),
        (option & constant, text, never, never),
        (~option & ~constant & (flag | col("defined")), text, never, unique),
        (option, name, unmistakable, unique),
        (flag & ~constant, '"' + text + '"', unmistakable, unique & several),
        (flag & ~constant & (~option | ~col("whole")), text + ":", never, never),
        (flag & ~col("defined"), name + "?", never, never),
        (~flag & ~constant, text + "()", never, unique & several),
        (~flag & ~constant, text + "(", never, unique & several),
    ]
    words = pl.concat(
        texts.filter(fits).select(
            "repository", "symbol", word=word, ordinary=~several, anywhere=anywhere, telling=telling
        )
        for fits, word, anywhere, telling in forms
    )
    words = words.group_by("repository", "symbol", "word").agg(
        col("ordinary").all(), col("anywhere", "telling").any()
    )
    return SymbolWords.of(words.sort("repository", "symbol", "word"))
