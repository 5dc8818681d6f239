"""The words of a text, as the index looks them up."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import polars as pl

from .indexing import split_identifiers

__all__ = ["Terms", "rules", "stop_words", "terms_of", "words_in"]

_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Terms:
    """`phrases` are identifiers and pairs of words, which count more where they stand together."""

    words: list[str]
    phrases: list[str]
    typed: list[str]  # the words without the parts of camel-case ones


@cache
def rules() -> dict[str, Any]:
    return tomllib.loads((files("commitkg.data") / "search.toml").read_text("utf-8"))


@cache
def stop_words() -> frozenset[str]:
    return frozenset(rules()["stop_words"].split())


def words_in(text: str) -> list[str]:
    """The runs of letters and digits, in lower case."""
    return _WORD.findall(text.lower())


def terms_of(text: str) -> Terms:
    """Stop words are left out, unless the text has no others."""
    split = pl.select(split_identifiers(pl.lit(text))).item()
    typed, parts = words_in(text), words_in(split)
    ignored = frozenset() if stop_words().issuperset(typed) else stop_words()
    identifiers = [" ".join(words_in(chunk)) for chunk in text.split() if len(words_in(chunk)) > 2]
    pairs = [" ".join(pair) for pair in pairwise(parts) if not ignored.intersection(pair)]
    # The `c` of `pool.c` is in most commits. It still counts in its phrase.
    common = ignored | set(re.findall(r"\w\.([a-z])\b", text.lower()))
    return Terms(
        words=[word for word in dict.fromkeys(typed + parts) if word not in common],
        phrases=list(dict.fromkeys(identifiers + pairs)),
        typed=[word for word in dict.fromkeys(typed) if word not in ignored],
    )
