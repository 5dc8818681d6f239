"""Follows constants to the names of flags and to their defaults."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from contextlib import suppress
from itertools import groupby
from operator import itemgetter

import polars as pl

from ....graph.table import Id, Table, node_ids
from ...schema import FOUND

__all__ = [
    "SymbolDefinitions",
    "WrittenDefinitions",
    "differs",
    "opaque",
    "resolve_constants",
    "words",
]

_REFERENCE = r"^([A-Za-z_]\w*(\.|::))*[A-Z]\w+$"
# A call, or a constant that could not be followed: its value is unknown.
_OPAQUE = r"\w\(|DEFAULT|Default"
_TRUTH = {"true": 1, "on": 1, "yes": 1, "false": 0, "off": 0, "no": 0}
_MAX_CHAIN = 4


class WrittenDefinitions(Table):
    """The definitions that commits add and delete, or those at the tip, whose `seq` is -1."""

    DECLARED = {
        "repository": Id,
        "seq": pl.Int32,
        "file": Id,
        "path": pl.String,
        "hunk": pl.Int32,
        "count": pl.Int32,
        **FOUND,
        "restyled": pl.Boolean,
        "program": pl.String,
        "spelling": pl.String,  # what the code writes at the tip, if not the name itself
    }


class SymbolDefinitions(WrittenDefinitions):
    """Those of flags and APIs, with names and defaults spelled out.

    A row that is `direct` spells the name itself. Any other only says what the default was (`count`
    below zero) or has become.
    """

    DECLARED = {"symbol": Id, "direct": pl.Boolean}


def resolve_constants(written: WrittenDefinitions) -> SymbolDefinitions:
    """Put each constant's value in place of its name."""
    kind, name, constant = pl.col("kind"), pl.col("name"), pl.col("constant")
    rows = written.with_columns(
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
    symbols = symbols.with_columns(
        pl.col("default").str.replace(r"""^"([^"]+)"$|^'([^']+)'$""", "$1$2"),
        symbol=node_ids(kind, name),
    )
    return SymbolDefinitions.of(symbols)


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


class _Timeline:
    """The values of one constant in one scope, from the `seq`, `count` and value of its edits."""

    def __init__(self, edits: list[tuple[int, int, str]]) -> None:
        self._commits: list[tuple[int, str | None, str | None]] = []  # seq, before, after
        after = None
        for seq, own in groupby(edits, itemgetter(0)):
            before = after
            for _, count, value in own:
                if count < 0:
                    before, after = value, None if after == value else after
                else:
                    before, after = None if before == value else before, value
            self._commits.append((seq, before, after))

    def at(self, seq: int, *, before: bool) -> str | None:
        """The value before or after a commit."""
        index = bisect_right(self._commits, seq, key=itemgetter(0))
        if not index:
            return None
        edited, old, new = self._commits[index - 1]
        return old if before and edited == seq else new


class _Constants:
    """The values that identifiers have held, by the file that declares them."""

    def __init__(self, rows: pl.DataFrame, identifier: str, value: str) -> None:
        edits = defaultdict(list)
        for row in rows.select("repository", identifier, "scope", "seq", "count", value).rows():
            edits[row[:3]].append(row[3:])
        self._scopes: dict[tuple[str, str], dict[str, _Timeline]] = defaultdict(dict)
        for (repository, name, scope), own in edits.items():
            self._scopes[repository, name][scope] = _Timeline(own)

    def fill(self, rows: pl.DataFrame, source: str, target: str) -> pl.DataFrame:
        """Set `target` to the value of the constant that `source` names, where that is known."""
        asked = rows.select(source, "repository", "seq", "count", "scope").rows()
        found = pl.Series([self._value(*row) for row in asked], dtype=pl.String)
        return rows.with_columns(pl.coalesce(found, target).alias(target))

    def _value(self, text: str, repository: str, seq: int, count: int, scope: str) -> str | None:
        value = None
        for _ in range(_MAX_CHAIN):
            *qualifiers, identifier = re.split(r"\.|::", value or text)
            scopes = self._scopes.get((repository, identifier), {})
            found = _declaration(scopes, (*qualifiers, scope), seq, before=count < 0)
            if found is None:
                break
            scope, value = found
            if not re.match(_REFERENCE, value):
                break
        return value


def _declaration(
    scopes: dict[str, _Timeline], nearest: tuple[str, ...], seq: int, *, before: bool
) -> tuple[str, str] | None:
    """A constant's scope and value: in the first of `nearest` to have it, or else if all agree."""
    for scope in nearest:
        if scope in scopes and (value := scopes[scope].at(seq, before=before)) is not None:
            return scope, value
    found = None
    for scope, timeline in scopes.items():
        if (value := timeline.at(seq, before=before)) is not None:
            if found and found[1] != value:
                return None
            found = min(found, (scope, value)) if found else (scope, value)
    return found
