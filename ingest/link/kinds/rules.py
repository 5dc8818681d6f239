"""Loads data/rules/kinds.toml."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import polars as pl

__all__ = ["first_match", "kind_of_type", "pattern", "rules"]

_FLAGS = "(?xi)"


@cache
def rules() -> dict[str, Any]:
    return tomllib.loads((files("commitkg.data") / "rules" / "kinds.toml").read_text("utf-8"))


def pattern(section: str, name: str) -> str:
    return _FLAGS + rules()[section][name]


def first_match(text: pl.Expr, kinds: Iterable[tuple[str, str]]) -> pl.Expr:
    """The first kind whose pattern the text matches, or null."""
    return pl.coalesce(
        pl.when(text.str.contains(_FLAGS + match)).then(pl.lit(kind)) for kind, match in kinds
    )


def kind_of_type(word: pl.Expr, *further: Mapping[str, str]) -> pl.Expr:
    """The kind that a type such as `feat` stands for, or null."""
    lists = (rules()["types"], *further)
    kinds = {t: kind for types in lists for kind, words in types.items() for t in words.split()}
    return word.str.to_lowercase().replace_strict(kinds, default=None, return_dtype=pl.String)
