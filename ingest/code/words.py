"""The words of source text that may be the name of a flag or an API.

Which of them are such names is only known when linking, so all are counted. A word keeps a mark of
how it was written:

    "max.size"  a short string      --max-size  a long option, also inside a longer string
    MAX_SIZE    a constant          maxSize:    a field or key that starts a line
    maxSize()   a function or type, where it is declared
    MAX_SIZE?   a name or long option, where it is written as only a switch is

The tip also has each other use of a name that is no plain word: `maxSize(` if it is called there,
and else unmarked.
"""

from collections.abc import Callable

import polars as pl

from ...graph import paths
from ..schema import EditedWords, TipWords
from .idioms import language_of

__all__ = ["edited_words", "holds_words", "is_counted_in_diffs", "tip_words"]

_MAX_BYTES = 2 << 20  # a larger text is data

# Scripts, build files and schemas can define flags, though no idiom reads them.
_OTHER_FILES = (
    r"\.(sh|bash|bat|ps1|pl|pm|perl|rb|php|lua|tcl|swift|zig|dart|exs?|vue|svelte|pyi|proto"
    r"|hs|mli?|el|erl|clj|jl|[rR]|nim|fs|[fF]90|adb|pas|cl|pyx|am|m4|mak|bzl|gni?)$"
    r"|\.(cmake|sh|bash|pl|py)\.in$|(?i:schema)[^/]*\.json$"
    r"|(^|/)(configure|Kconfig|s?bin/[[:word:]-]+)$"
)
_SLASH_COMMENT_FILES = (
    r"\.(c|cc|cpp|cxx|cu|hip|mm?|h|hh|hpp|hxx|cuh|inc|inl|java|cs|scala|kt|kts|groovy|gradle|go|rs"
    r"|[cm]?[jt]sx?|php|swift|zig|dart|vue|svelte|proto|json)(\.in|\.cmake)?$"
)
_SLASH_COMMENT = r"^[ \t]*\*([ \t/].*|$)|(^|[ \t;])(//.*|/\*.*?(\*/|$))"
_HASH_COMMENT = r"(^|[ \t])#.*|^[ \t]*(dnl |;).*"

_NAME = "[A-Za-z_][[:word:]]*"
_EDGE = r"(?-u:\b)"
_STRING = r"""["'`]([A-Za-z_][[:word:].-]{1,79})["'`,=|]"""
_OPTION = r"(--[A-Za-z0-9][[:word:].-]*[A-Za-z0-9])"
_CONSTANT = rf"{_EDGE}([A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+){_EDGE}"
_FIELD = rf"^[ \t]*(?:(?:pub(?:\([a-z]+\))?|readonly|val|var) )?({_NAME})\??:(?:[ \t]|$)"
_AFTER_KEYWORD = (
    rf"{_EDGE}(?:def|fn|fun|func(?: \([^)]*\))?|function\*?|class|interface|trait"
    rf"|export const|export type) ({_NAME})"
)
# In C and Java a declaration has its type in front, or else starts the line.
_AFTER_TYPE = rf"(?:^|[[:word:]>\]][*&]* +[*&]*)(?:{_NAME}::)*({_NAME}) ?\("
_CALL = rf"{_EDGE}(?:return|new|else|await|throw|yield|case|in|if|not|and|or|go|defer) +\(?"
_MARKS = {
    _STRING: '"{}"', _OPTION: "{}", _FIELD: "{}:", _AFTER_KEYWORD: "{}()", _AFTER_TYPE: "{}()",
}  # fmt: skip
# What stands before a switch's name: a test by the preprocessor, make or CMake, a definition on a
# command line, a read of the environment (also by a macro), or a quote.
_BEFORE_SWITCH = (
    rf"#[ \t]*(?:el)?if[ \t]+!?|{_EDGE}(?:ifn?def[ \t]+|defined[ \t(]+)|ifn?eq[ \t]*\(\$\("
    r"|if ?\((?:NOT|DEFINED| )+|if\(|-D|ENV\{|env\.|\$|ENV[A-Z_]*\((?:[a-z]+, ?)?"
)
_UPPER = "[A-Z][A-Z0-9_]{2,}"  # what starts with an underscore is the platform's
_SWITCH = (
    rf"(?:{_BEFORE_SWITCH})({_UPPER}){_EDGE}|\$\{{({_UPPER}):?[-=+?]"
    rf"""|["']({_UPPER})["']|["']{_OPTION}|(?:^[ \t]*|\|[ ]?){_OPTION}(?:=?\*)?\)"""
)
_SEVERAL_WORDS = rf"{_EDGE}[[:word:]]*(?:[A-Za-z0-9]_+[A-Za-z0-9]|[a-z][A-Z])[[:word:]]*"
_CAPITALS = rf"{_EDGE}[A-Z][A-Z0-9]{{2,}}{_EDGE}"


def holds_words(path: pl.Expr) -> pl.Expr:
    """Whether the words of a file at this path are counted at the tip."""
    return _is_code(path) & paths.is_product(path)


def is_counted_in_diffs(word: pl.Expr) -> pl.Expr:
    """Whether a word is of a form that `edited_words` counts, and not only `tip_words`."""
    return word.str.contains(f'^--|[":)?]$|^{_CONSTANT}$')


def edited_words(patches: pl.DataFrame) -> EditedWords:
    """The net counts in rows of `key`, `path` and `patch`, a file's hunks.

    Tests and examples count too, since such a file may later be renamed into the product.
    """
    line = pl.col("line")
    files = _counted_files(patches.rename({"patch": "text"}), _is_code(pl.col("path")))
    lines = _lines(files).with_columns(
        count=pl.when(line.str.starts_with("+")).then(1).when(line.str.starts_with("-")).then(-1),
        line=line.str.slice(1),
    )
    return EditedWords.of(_by_file(files, _count(lines.drop_nulls("count"), _marked_words)))


def tip_words(texts: pl.DataFrame) -> TipWords:
    """The counts in rows of `path` and `text`, and of other names that are no plain word."""
    files = _counted_files(texts, holds_words(pl.col("path")))
    lines = _lines(files).with_columns(count=1)
    return TipWords.of(_by_file(files, _count(lines, _all_words)))


def _is_code(path: pl.Expr) -> pl.Expr:
    others = paths.is_foreign, paths.is_generated, paths.is_document, paths.is_test_data
    is_script = path.str.contains(_OTHER_FILES) & ~pl.any_horizontal(test(path) for test in others)
    return language_of(path).is_not_null() | is_script


def _counted_files(texts: pl.DataFrame, is_counted: pl.Expr) -> pl.DataFrame:
    path = pl.col("path")
    counted = texts.select(path.unique()).filter(is_counted)
    counted = counted.with_columns(slashes=path.str.contains(_SLASH_COMMENT_FILES))
    files = texts.join(counted, on="path", maintain_order="left")
    return files.filter(pl.col("text").str.len_bytes() <= _MAX_BYTES).with_row_index("file")


def _lines(files: pl.DataFrame) -> pl.DataFrame:
    return files.select("file", "slashes", line=pl.col("text").str.split("\n")).explode("line")


def _count(lines: pl.DataFrame, find: Callable[[pl.DataFrame], pl.DataFrame]) -> pl.DataFrame:
    """The net `count` of each `word` in each `file`. Equal lines are searched once."""
    lines = lines.with_columns(digest=pl.col("line").hash() ^ pl.col("slashes").cast(pl.UInt64))
    distinct = lines.filter(pl.col("digest").is_first_distinct())
    distinct = distinct.select("digest", "slashes", pl.col("line").str.strip_suffix("\r"))
    words = lines.select("digest", "file", "count").join(
        find(_without_comments(distinct)), "digest"
    )
    return words.group_by("file", "word").agg(pl.col("count").sum()).filter(pl.col("count") != 0)


def _without_comments(lines: pl.DataFrame) -> pl.DataFrame:
    """A diff shows lines apart, so a block comment is known only by the stars that start them."""
    return pl.concat(
        lines.filter(slashes=slashes).with_columns(pl.col("line").str.replace_all(comment, " "))
        for slashes, comment in ((True, _SLASH_COMMENT), (False, _HASH_COMMENT))
    )


def _all_words(lines: pl.DataFrame) -> pl.DataFrame:
    others = _matches(lines, rf"{_SEVERAL_WORDS}\(?|{_CAPITALS}")
    others = others.filter(~is_counted_in_diffs(pl.col("word").str.strip_suffix("(")))
    return pl.concat([_marked_words(lines), others])


def _marked_words(lines: pl.DataFrame) -> pl.DataFrame:
    """Finding matches is fast and capturing is slow, so only the distinct matches are captured."""
    word = pl.col("word")
    found = _matches(lines, "|".join([_CALL + _NAME + r"\(", *_MARKS]))
    marked = (
        pl.format(mark, word.str.extract(f"^(?:{pattern})")) for pattern, mark in _MARKS.items()
    )
    marks = found.select(word.unique()).filter(~word.str.contains(f"^{_CALL}"))
    marks = marks.with_columns(marked=pl.coalesce(marked)).drop_nulls()
    marks = marks.filter(~pl.col("marked").str.contains(r'^"?[A-Z0-9]+_[A-Z0-9_]+("|:|\(\))$'))
    found = found.join(marks, on="word").select("digest", word="marked")
    constants = _matches(lines, f"-D[A-Z][A-Z0-9]*_[A-Z0-9_]+|{_CONSTANT}")
    constants = constants.with_columns(word.str.strip_prefix("-D"))
    switch = pl.coalesce(word.str.extract_groups(_SWITCH).struct.unnest())
    switches = _matches(lines, _SWITCH).with_columns(word=switch + "?")
    return pl.concat([found, constants, switches])


def _matches(lines: pl.DataFrame, pattern: str) -> pl.DataFrame:
    found = lines.select("digest", word=pl.col("line").str.extract_all(pattern))
    return found.explode("word").drop_nulls("word")


def _by_file(files: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    lists = words.sort("word").group_by("file").agg(words="word", counts="count")
    return files.drop("text").join(lists, on="file", maintain_order="left")
