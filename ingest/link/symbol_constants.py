"""Follows constants to the names of flags and to their defaults."""

import math
import re
from collections import defaultdict
from contextlib import suppress

import polars as pl

__all__ = ["meaning", "resolve_constants"]

_REFERENCE = r"^([A-Za-z_]\w*(\.|::))*[A-Z]\w+$"
_TRUTH = {"true": 1, "on": 1, "yes": 1, "false": 0, "off": 0, "no": 0}
_MAX_CHAIN = 4


def resolve_constants(rows: pl.DataFrame) -> pl.DataFrame:
    """The flags and APIs among scanned rows, each with its name and its default spelled out.

    Each row needs its `repository` and `seq`. A row that is `direct` spells the name itself; any
    other only says what the default was (`count` below zero) or has become.
    """
    kind, name, constant = pl.col("kind"), pl.col("name"), pl.col("constant")
    rows = rows.with_columns(
        scope=pl.col("path").str.extract(r"([^/.]*)[^/]*$"), direct=name.is_not_null()
    ).sort("seq", maintain_order=True)
    keys = _Constants(rows.filter("direct", constant.is_not_null()), "constant", "name")
    constants = rows.filter(kind == "constant")
    symbols = rows.filter(kind != "constant")
    references = keys.fill(symbols.filter(~pl.col("direct")), "constant", "name").drop_nulls("name")
    referred = references.select("repository", "name", referred=True).unique()
    symbols = (
        pl.concat([symbols.filter("direct"), references])
        .join(referred, on=["repository", "name"], how="left")
        .filter(pl.col("sure") | pl.col("referred"))
        .drop("referred")
    )
    symbols = pl.concat([symbols, _reassigned(symbols, constants)])
    indirect = pl.col("default").str.contains(_REFERENCE).fill_null(False)
    values = _Constants(constants, "name", "default")
    symbols = pl.concat(
        [symbols.filter(~indirect), values.fill(symbols.filter(indirect), "default", "default")]
    )
    return symbols.with_columns(
        pl.col("default").str.replace(r"""^"([^"]+)"$|^'([^']+)'$""", "$1$2")
    )


def meaning(default: str) -> object:
    """What a default amounts to, so that `0`, `0x0` and `false` compare equal."""
    text = re.sub(r"[\s()]", "", default)
    if text.lower() in _TRUTH:
        return _TRUTH[text.lower()]
    factors = [factor.rstrip("uUlL") for factor in text.split("*")]
    with suppress(ValueError):
        return math.prod(int(n, 16) if "x" in n.lower() else float(n.rstrip("fd")) for n in factors)
    return text.rpartition(".")[2] if re.match(_REFERENCE, text) else text


def _reassigned(symbols: pl.DataFrame, constants: pl.DataFrame) -> pl.DataFrame:
    """A flag's definition again, before and after each commit that edits its default's constant."""
    edited = constants.filter(pl.len().over("repository", "seq", "name") > 1)
    edited = edited.select("repository", "seq", pl.col("count").sign(), holder="name").unique()
    bound = symbols.with_columns(holder=pl.col("default").str.extract(r"([A-Z]\w+)$"))
    bound = bound.drop_nulls("holder").unique(["repository", "name", "holder"], keep="last")
    again = bound.drop("seq", "count").join(edited, on=["repository", "holder"])
    return again.with_columns(direct=False).select(symbols.columns)


class _Constants:
    """The values that identifiers have held, by the file that declares them."""

    def __init__(self, rows: pl.DataFrame, identifier: str, value: str) -> None:
        self._history = defaultdict(list)
        for row in rows.select("repository", identifier, "seq", "count", "scope", value).rows():
            self._history[row[:2]].append(row[2:])

    def fill(self, rows: pl.DataFrame, source: str, target: str) -> pl.DataFrame:
        """Set `target` to the value of the constant that `source` names, where that is known."""
        asked = rows.select(source, "repository", "seq", "count", "scope").rows()
        found = pl.Series([self._value(*row) for row in asked], dtype=pl.String)
        return rows.with_columns(pl.coalesce(found, target).alias(target))

    def _value(self, text: str, repository: str, seq: int, count: int, scope: str) -> str | None:
        value = None
        for _ in range(_MAX_CHAIN):
            *qualifiers, identifier = re.split(r"\.|::", value or text)
            # A removed line sees what its commit removes, and an added line what it adds.
            held = {
                where: held
                for when, change, where, held in self._history.get((repository, identifier), ())
                if (when < seq and change > 0) or (when == seq and change * count > 0)
            }
            nearest = [where for where in (*qualifiers, scope) if where in held]
            if not nearest and len(set(held.values())) != 1:
                break
            scope = nearest[0] if nearest else min(held)
            value = held[scope]
            if not re.match(_REFERENCE, value):
                break
        return value
