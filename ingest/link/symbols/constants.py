"""Follows constants to the names of flags and to their defaults."""

import math
import re
from collections import defaultdict
from contextlib import suppress

import polars as pl

__all__ = ["differs", "opaque", "resolve_constants", "words"]

_REFERENCE = r"^([A-Za-z_]\w*(\.|::))*[A-Z]\w+$"
# A call, or a constant that could not be followed: its value is unknown.
_OPAQUE = r"\w\(|DEFAULT|Default"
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
    referred = references.select(
        "repository", "name", constant.str.extract(r"(\w+)$"), referred=True
    )
    symbols = (
        pl.concat([symbols.filter("direct"), references])
        .join(
            referred.unique(), on=["repository", "name", "constant"], how="left", nulls_equal=True
        )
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


def differs(old: str, new: str) -> bool:
    """Whether two defaults surely differ. `0` and `false` do not, nor `fast` and `Mode.FAST`."""
    numbers = _number(old), _number(new)
    if None not in numbers:
        return numbers[0] != numbers[1]
    if any(re.search(_OPAQUE, value) for value in (old, new)):
        before, after = words(old), words(new)
        alike = "(" in old and "(" in new and len(before) == len(after)
        return alike and sum(map(str.__ne__, before, after)) == 1
    if any(re.match(_REFERENCE, value) and re.search("[._]", value) for value in (old, new)):
        short, long = sorted((words(value.rpartition(".")[2]) for value in (old, new)), key=len)
        return long[-len(short) :] != short or ("!" in old) != ("!" in new)
    if old.startswith("${"):
        return words(old) != words(new)
    return old.replace(" ", "") != new.replace(" ", "")


def opaque(default: str, name: str) -> bool:
    """Whether a flag's default is a constant that was not followed, and whose name hides it."""
    own = len(words(name)) > 1 and set(words(name)) <= set(words(default))
    return bool(re.match(_REFERENCE, default) and (own or re.search(_OPAQUE, default)))


def words(name: str) -> list[str]:
    """The words of an identifier in any style, in lower case."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]


def _number(default: str) -> float | None:
    text = re.sub(r"\([a-z]+\)(?=.)|\.to[A-Z]\w+|[\s()]", "", default).lower()
    factors = [factor.rstrip("ul") for factor in text.split("*")]
    with suppress(ValueError, OverflowError):
        return math.prod(int(n, 16) if "x" in n else float(n.rstrip("fd")) for n in factors)
    return _TRUTH.get(text)


def _reassigned(symbols: pl.DataFrame, constants: pl.DataFrame) -> pl.DataFrame:
    """A flag's definition again, before and after each commit that edits its default's constant."""
    edited = constants.filter(pl.len().over("repository", "seq", "name") > 1)
    edited = edited.select("repository", "seq", pl.col("count").sign(), holder="name").unique()
    bound = symbols.with_columns(holder=pl.col("default").str.extract(r"([A-Z]\w+)$"))
    bound = bound.drop_nulls("holder").unique(["repository", "name", "holder"], keep="last")
    again = bound.drop("seq", "count").join(edited, on=["repository", "holder"], nulls_equal=True)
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
            held = self._held(repository, identifier, seq, count)
            nearest = [where for where in (*qualifiers, scope) if where in held]
            if not nearest and len(set(held.values())) != 1:
                break
            scope = nearest[0] if nearest else min(held)
            value = held[scope]
            if not re.match(_REFERENCE, value):
                break
        return value

    def _held(self, repository: str, identifier: str, seq: int, count: int) -> dict[str, str]:
        """Its value in each scope, before commit `seq` if `count` is negative and else after."""
        held = {}
        for when, change, scope, value in self._history.get((repository, identifier), ()):
            if when > seq:
                break
            if (change < 0) == (when == seq and count < 0):
                held[scope] = value
            elif held.get(scope) == value:
                del held[scope]
        return held
