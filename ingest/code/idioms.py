"""The idioms of data/idioms, and finding them in source text."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

import polars as pl

from ...graph import paths
from ...graph.table import Columns, empty
from ..schema import FOUND

__all__ = [
    "by_language", "comments_and_code", "find_idioms", "git_options", "ignored", "language_of",
    "languages", "may_hold_idiom", "offers_options", "outside_scripts",
]  # fmt: skip

_FOLDER = resources.files("commitkg.data") / "idioms"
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
    diffs_only: bool = False
    sure: bool = True


def languages() -> dict[str, dict[str, str]]:
    """Each language's patterns: `files`, `comment` and, if it has functions, `function`."""
    table = _load("languages")["languages"]
    return {name: {k: _expand(v) for k, v in parts.items()} for name, parts in table.items()}


def comments_and_code(language: str) -> tuple[str, str]:
    """Patterns for a comment, and for a stretch of code with its strings that has none."""
    table = _load("languages")
    style = table["comment-styles"][table["languages"][language]["style"]]
    return style["comment"], style["code"]


def git_options() -> list[str]:
    """Options that make git's hunk headers name indented functions too."""
    rules = _load("languages")["hunk-headers"].items()
    settings = [f"diff.commitkg-{name}.xfuncname={rule}" for name, rule in rules]
    settings.append(f"core.attributesFile={_FOLDER / 'attributes.txt'}")
    return [word for setting in settings for word in ("-c", setting)]


def ignored(name: pl.Expr, kind: str) -> pl.Expr:
    """Whether the name of a `flag`, `api` or `function` belongs to the platform."""
    return name.str.contains(_expand(_load("idioms")["ignore"][kind])).fill_null(False)


def language_of(path: pl.Expr) -> pl.Expr:
    """The language of each path, or null for a file that is not scanned."""
    tests = (
        pl.when(path.str.contains(language["files"])).then(pl.lit(name))
        for name, language in languages().items()
    )
    unread = (
        paths.is_foreign(path)
        | paths.is_generated(path)
        | paths.is_document(path)
        | paths.is_test_data(path)
        | _is_path(path, "templates")
    )
    return pl.when(~unread).then(pl.coalesce(tests))


def offers_options(path: pl.Expr) -> pl.Expr:
    """Whether the options in a file are those of the product, not of its tests or its build."""
    maintenance = _load("languages")["maintenance"]
    return paths.is_product(path) & ~paths.is_build(path) & ~path.str.contains(maintenance)


def outside_scripts(path: pl.Expr) -> pl.Expr:
    """`lamp/light.py` for `lamp/scripts/light.py`. A Python package's scripts are its commands."""
    return path.str.replace(r"/scripts?/([^/]+\.py)$", "/$1")


def by_language(frame: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    """The rows of each language. `product` says whether a row's file may define flags and APIs."""
    path = pl.col("path")
    distinct = frame.select(path.unique()).with_columns(
        language=language_of(path), product=paths.is_product(path)
    )
    known = frame.join(distinct.drop_nulls(), on="path")
    for (language,), rows in known.partition_by("language", as_dict=True).items():
        yield language, rows


def may_hold_idiom(language: str) -> pl.Expr:
    """A quick test that any `text` at a `path` passes if it holds one of the language's idioms."""
    cues = defaultdict(list)
    for idiom in _idioms(language):
        cues[idiom.files].append(f"(?:{idiom.cue})")
    return pl.any_horizontal(_has_cue(files, "|".join(group)) for files, group in cues.items())


def find_idioms(
    texts: pl.DataFrame, language: str, *, keep: Columns, whole: bool = False
) -> pl.DataFrame:
    """The FOUND rows of each `text` at a `path`, beside the columns to `keep`.

    `whole` files that have a grammar are spared the idioms that a syntax query covers.
    """
    if texts.is_empty():
        return empty(keep | FOUND)
    comment = rf"(?m)^[[:blank:]]*(?:{languages()[language]['comment']}).*|\r"
    texts = texts.with_columns(pl.col("text").str.replace_all(comment, ""))
    idioms = _idioms(language)
    if whole and language != "scala":  # Scala has no grammar
        idioms = [idiom for idiom in idioms if not idiom.diffs_only]
    passed = texts.select(
        _has_cue(idiom.files, idiom.cue).alias(str(number)) for number, idiom in enumerate(idioms)
    )
    queries = [
        _matches(texts.filter(rows).lazy(), idiom, keep)
        for idiom, rows in zip(idioms, passed, strict=True)
        if rows.any()
    ]
    if not queries:
        return empty(keep | FOUND)
    name, default = pl.col("name"), pl.col("default")
    is_option = name.str.starts_with("--").fill_null(False) & (language != "autoconf")
    unwanted = {
        "flag": ignored(name, "flag") | (is_option & ~offers_options(pl.col("path"))),
        "api": ignored(name, "api") | _is_path(pl.col("path"), "private"),
    }
    found = pl.concat(queries).collect()
    found = found.filter(~((pl.col("kind") == kind) & test) for kind, test in unwanted.items())
    return found.with_columns(default.str.strip_chars().str.replace_all(r"\n[ \t]*", " "))


def _has_cue(files: str, cue: str) -> pl.Expr:
    text = pl.when(pl.col("path").str.contains(files)).then("text") if files else pl.col("text")
    return text.str.contains(cue).fill_null(False)


def _is_path(path: pl.Expr, sort: str) -> pl.Expr:
    return path.str.contains(_expand(_load("languages")[sort]))


def _matches(texts: pl.LazyFrame, idiom: Idiom, keep: Columns) -> pl.LazyFrame:
    # Finding matches is fast and capturing is slow, so only the matches are captured.
    text = pl.col("text")
    groups = {
        group: text.struct.field(group)
        if f"<{group}>" in idiom.pattern
        else pl.lit(None, pl.String)
        for group in ("name", "constant", "default", "unless")
    }
    if idiom.hyphenate:
        groups["name"] = groups["name"].str.replace_all("_", "-", literal=True)
    groups["name"] = idiom.prefix + groups["name"]
    return (
        texts.select(*keep, text.str.extract_all(idiom.pattern))
        .explode("text")
        .drop_nulls("text")
        .with_columns(text.str.extract_groups(idiom.pattern))
        .filter(groups.pop("unless").is_null())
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
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8"))
