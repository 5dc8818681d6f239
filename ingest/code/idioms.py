"""The idioms of data/idioms, and finding them in source text."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import polars as pl

from ...graph.schema import Columns, conform, empty

__all__ = [
    "FOUND",
    "by_language",
    "cues",
    "find_idioms",
    "ignored",
    "is_path",
    "language_of",
    "languages",
]

# `kind` is flag, api or constant. `constant` is the identifier that stands for a flag's name: with
# a `name` the row declares it, and without one the row refers to it. `default` is as written, and
# for a constant is its value. A row that is not `sure` is a flag only if another refers to it.
FOUND: Columns = {
    "kind": pl.String, "name": pl.String, "constant": pl.String, "default": pl.String,
    "sure": pl.Boolean,
}  # fmt: skip

# Unicode classes would make each pattern many times slower to compile and to run.
_NOTATION = {
    r"\w": "[[:word:]]", r"\s": "[[:space:]]", r"\h": "[[:blank:]]", r"\d": "[0-9]",
    r"\b": r"(?-u:\b)", " ": r"[[:space:]\\]*",
}  # fmt: skip


@dataclass(frozen=True)
class Idiom:
    kind: str
    languages: list[str]
    cue: str
    pattern: str
    files: str = ""
    prefix: str = ""
    hyphenate: bool = False
    sure: bool = True


def languages() -> dict[str, dict[str, str]]:
    """Each language's patterns: `files`, `comment` and, if it has functions, `function`."""
    table = _load("languages")["languages"]
    return {name: {k: _expand(v) for k, v in parts.items()} for name, parts in table.items()}


def is_path(path: pl.Expr, sort: str) -> pl.Expr:
    """Whether a path is `foreign` or `auxiliary`."""
    return path.str.contains(_expand(_load("languages")[sort]))


def ignored(name: pl.Expr, kind: str) -> pl.Expr:
    """Whether the name of a `flag`, `api` or `function` belongs to the platform."""
    return name.str.contains(_expand(_load("idioms")["ignore"][kind])).fill_null(False)


def language_of(path: pl.Expr) -> pl.Expr:
    """The language of each path, or null for a file that is not scanned."""
    tests = (
        pl.when(path.str.contains(language["files"])).then(pl.lit(name))
        for name, language in languages().items()
    )
    return pl.when(~is_path(path, "foreign")).then(pl.coalesce(tests))


def by_language(frame: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    """The rows of each language, with whether each one's `path` is `auxiliary`."""
    path = pl.col("path")
    paths = frame.select(path.unique()).with_columns(
        language=language_of(path), auxiliary=is_path(path, "auxiliary")
    )
    known = frame.join(paths.drop_nulls(), on="path")
    for (language,), rows in known.partition_by("language", as_dict=True).items():
        yield language, rows


def cues(language: str) -> str:
    """A quick pattern that any text holding one of the language's idioms matches."""
    return "|".join(f"(?:{idiom.cue})" for idiom in _idioms(language))


def find_idioms(texts: pl.DataFrame, language: str, *, keep: Columns) -> pl.DataFrame:
    """The FOUND rows of each `text` at a `path`, beside the columns to `keep`."""
    comment = rf"(?m)^[[:blank:]]*(?:{languages()[language]['comment']}).*|\r"
    texts = texts.with_columns(pl.col("text").str.replace_all(comment, ""))
    idioms = _idioms(language)
    cued = texts.select(
        (pl.col("text").str.contains(idiom.cue) & pl.col("path").str.contains(idiom.files))
        .alias(str(number))
        for number, idiom in enumerate(idioms)
    )  # fmt: skip
    queries = [
        _matches(texts.filter(rows).lazy(), idiom, keep)
        for idiom, rows in zip(idioms, cued, strict=True)
        if rows.any()
    ]
    if not queries:
        return empty(keep | FOUND)
    kind, name = pl.col("kind"), pl.col("name")
    found = pl.concat(queries).filter(
        ~((kind == "flag") & ignored(name, "flag") | (kind == "api") & ignored(name, "api"))
    )
    return conform(found.with_columns(pl.col("default").str.strip_chars()).collect(), keep | FOUND)


def _matches(texts: pl.LazyFrame, idiom: Idiom, keep: Columns) -> pl.LazyFrame:
    # Finding matches is fast and capturing is slow, so only the matches are captured.
    text = pl.col("text")
    groups = {
        group: text.struct.field(group)
        if f"<{group}>" in idiom.pattern
        else pl.lit(None, pl.String)
        for group in ("name", "constant", "default")
    }
    if idiom.hyphenate:
        groups["name"] = groups["name"].str.replace_all("_", "-", literal=True)
    groups["name"] = idiom.prefix + groups["name"]
    return (
        texts.select(*keep, text.str.extract_all(idiom.pattern))
        .explode("text")
        .drop_nulls("text")
        .with_columns(text.str.extract_groups(idiom.pattern))
        .select(*keep, kind=pl.lit(idiom.kind), **groups, sure=pl.lit(idiom.sure))
    )


@cache
def _idioms(language: str) -> list[Idiom]:
    return [
        Idiom(kind=kind, **entry | {"pattern": "(?m)" + _expand(entry["pattern"])})
        for kind in ("flag", "api", "constant")
        for entry in _load("idioms")[kind]
        if language in entry["languages"]
    ]


@cache
def _expand(pattern: str) -> str:
    parts = _load("idioms")["parts"]
    pattern = re.sub(r"%(\w+)%", lambda match: f"(?:{parts[match[1]]})", pattern)
    return re.sub(r"\\.| ", lambda match: _NOTATION.get(match[0], match[0]), pattern)


@cache
def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((files("commitkg.data") / "idioms" / f"{name}.toml").read_text("utf-8"))
