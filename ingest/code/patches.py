"""What patches do to flags, exported APIs and functions."""

import polars as pl

from ...graph.table import Columns
from ..schema import FOUND, Definitions, EditedFunctions
from .idioms import by_language, find_idioms, ignored, languages, may_hold_idiom

__all__ = ["scan_patches"]

_PLACE: Columns = {"key": pl.String, "path": pl.String, "hunk": pl.Int32, "count": pl.Int32}

# A hunk that swaps one literal argument of the call that its header shows.
_VALUE = r'-?[0-9][0-9_.xL *]*|true|false|null|"[^" \n]*"|[[:word:].]*(?:DEFAULT|_VALUE)[[:word:]]*'
_LITERAL = rf"[ \t]+(?:{_VALUE}),\r?"
_LONE_ARGUMENT = rf"\A[^\n]* @@ (.*,)(\n-{_LITERAL}\n\+{_LITERAL})\n?\z"


def scan_patches(patches: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The `definitions` and `functions` in rows of `key`, `path` and `patch`, a file's hunks."""
    definitions: list[pl.DataFrame] = [Definitions.empty()]
    functions: list[pl.DataFrame] = [EditedFunctions.empty()]
    for language, rows in by_language(patches.rename({"patch": "text"})):
        sides = _sides(rows.filter("product"), language)
        if (found := find_idioms(sides, language, keep=_PLACE)).height:
            definitions.append(_net(found, sides))
        if pattern := languages()[language].get("function"):
            functions.append(_functions(rows, pattern))
    return {
        "definitions": pl.concat(definitions).sort(pl.all()),
        "functions": pl.concat(functions).sort(pl.all()),
    }


def _sides(patches: pl.DataFrame, language: str) -> pl.DataFrame:
    """The text of each promising hunk after the change (`count` 1) and before it (-1)."""
    text = pl.col("text")
    hunks = (
        patches.filter(may_hold_idiom(language))
        .with_columns(text.str.split("\n@@"))
        .with_columns(hunk=pl.int_ranges(text.list.len(), dtype=pl.Int32))
        .explode("text", "hunk")
        .filter(may_hold_idiom(language))
        .with_columns(text.str.replace(_LONE_ARGUMENT, "\n $1$2"))
    )
    # A context line is on both sides, so what it defines cancels out.
    return pl.concat(
        hunks.filter(text.str.contains(f"\n[{own} ]")).with_columns(
            text.str.replace_all(rf"\A.*|\n[{other}\\].*", "").str.replace_all(f"\n[{own} ]", "\n"),
            count=pl.lit(count, pl.Int32),
        )
        for own, other, count in (("+", "-", 1), ("-", "+", -1))
    )


def _net(found: pl.DataFrame, sides: pl.DataFrame) -> pl.DataFrame:
    """What each file gains and loses, once the definitions that only moved have cancelled out."""
    name, count = pl.col("name"), pl.col("count")
    net = found.group_by("key", "path", *FOUND).agg(count.sum(), pl.col("hunk").min())
    opposite = pl.when(pl.col("kind") == "flag").then(-count.sign())
    net = net.filter(count != 0).with_columns(side=opposite)
    net = net.join(sides.rename({"count": "side"}), on=["key", "path", "hunk", "side"], how="left")

    def shows(part: pl.Expr) -> pl.Expr:
        return pl.col("text").str.contains(part, literal=True)

    constant = pl.col("constant")
    restyled = (
        shows('"' + name.str.strip_chars_start("-") + '"')
        | shows(" " + name + " ") & name.str.starts_with("--")
        | shows("(" + name.str.replace(r"^[A-Z]+_", "") + ",")  # a macro pastes the prefix on
        | shows(constant + " =") & ~shows(constant + ' = "')
    )
    return Definitions.of(net.with_columns(restyled=restyled.fill_null(False)))


def _functions(patches: pl.DataFrame, pattern: str) -> pl.DataFrame:
    # A hunk's header names the function above it, which the hunk is inside only if it is indented.
    header = r" @@ [^@\n].*\n(?:[-+ ](?:#.*)?\n)*[-+ ][ \t]"
    text = pl.col("text")
    lines = patches.select("key", "path", text.str.extract_all(rf"{header}|\n[-+]{pattern}"))
    lines = lines.explode("text").drop_nulls()
    names = lines.select(text.unique()).with_columns(
        name=text.str.extract(rf"\A(?: @@ |\n[-+]){pattern}")
    )
    names = names.drop_nulls().filter(~ignored(pl.col("name"), "function"))
    return lines.join(names, on="text").select(*EditedFunctions.COLUMNS).unique()
