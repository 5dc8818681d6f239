"""What a file is, judged by its path. The patterns are in data/paths.toml.

Each function takes a Polars expression of paths from the top of a repository, and a null path is
of no sort. Sorts overlap: `tests/CMakeLists.txt` is both a test and a build file.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import polars as pl

__all__ = [
    "is_benchmark", "is_build", "is_document", "is_example", "is_foreign", "is_generated",
    "is_header", "is_product", "is_test", "is_test_data", "is_tooling", "is_translation",
    "is_undiffed", "undiffed_globs", "without_test_affix",
]  # fmt: skip


def is_test(path: pl.Expr) -> pl.Expr:
    """A test, or a helper or data that tests use."""
    return _is("test", path)


def is_test_data(path: pl.Expr) -> pl.Expr:
    """A fixture or a snapshot, which tests read."""
    return _is("test-data", path)


def is_example(path: pl.Expr) -> pl.Expr:
    """Part of an example or a demonstration."""
    return _is("example", path)


def is_benchmark(path: pl.Expr) -> pl.Expr:
    """Part of a benchmark."""
    return _is("benchmark", path)


def is_tooling(path: pl.Expr) -> pl.Expr:
    """In a hidden folder at the top, such as `.github`."""
    return _is("tooling", path)


def is_document(path: pl.Expr) -> pl.Expr:
    """Prose, or any file in a folder of documentation."""
    return _is("document", path)


def is_header(path: pl.Expr) -> pl.Expr:
    """A file that declares an interface, such as a C header or a `.d.ts`."""
    return _is("header", path)


def is_build(path: pl.Expr) -> pl.Expr:
    """A build script, a package's manifest or a lock file."""
    return _is("build", path)


def is_foreign(path: pl.Expr) -> pl.Expr:
    """Part of a vendored copy of another project."""
    return _is("foreign", path)


def is_generated(path: pl.Expr) -> pl.Expr:
    """A lock file, a bundle, minified text or generated code."""
    return _is("generated", path)


def is_translation(path: pl.Expr) -> pl.Expr:
    """A catalogue of translated messages."""
    return _is("translation", path)


def is_product(path: pl.Expr) -> pl.Expr:
    """What the project itself writes in order to ship it, with its headers and build files."""
    others = is_test, is_example, is_benchmark, is_tooling, is_document, is_foreign, is_generated
    others += (is_translation,)
    return path.is_not_null() & ~pl.any_horizontal(is_other(path) for is_other in others)


def is_undiffed(path: pl.Expr) -> pl.Expr:
    """A generated, vendored or translated file whose lines are neither compared nor counted."""
    return path.str.contains(_pattern_of_globs(" ".join(undiffed_globs()))).fill_null(False)


def undiffed_globs() -> list[str]:
    """The patterns of .gitattributes that match those files, if case is ignored."""
    rules = [rule for sort in ("foreign", "generated", "translation") for rule in _patterns()[sort]]
    return [glob for rule in rules for glob in rule.get("undiffed", "").split()]


def without_test_affix(stem: pl.Expr) -> pl.Expr:
    """The name that a test is named after: `wick` for `test_wick` and for `wick_test`."""
    return stem.str.replace("(?x)" + _patterns()["test-affix"], "")


def _is(sort: str, path: pl.Expr) -> pl.Expr:
    answer = pl.lit(False)
    for rule in reversed(_patterns()[sort]):
        if "undiffed" in rule:
            answer = path.str.contains(_pattern_of_globs(rule["undiffed"])) | answer
        elif "is" in rule:
            answer = path.str.contains("(?x)" + _expand(rule["is"])) | answer
        else:
            answer = ~path.str.contains("(?x)" + _expand(rule["is-not"])) & answer
    return answer.fill_null(False)


@cache
def _pattern_of_globs(globs: str) -> str:
    """Each glob matches at any depth, as it has no slash or else starts with `**/`."""
    meanings = {"/**/": "/(?:.*/)?", "/**": "/.*", "*": "[^/]*", ".": r"\."}
    patterns = (
        re.sub(r"/\*\*/?|[*.]", lambda part: meanings[part[0]], glob.removeprefix("**/"))
        for glob in globs.split()
    )
    return f"(?:^|/)(?i:{'|'.join(patterns)})$"


@cache
def _expand(pattern: str) -> str:
    parts = _patterns()["parts"]
    return re.sub(r"\{([a-z-]+)\}", lambda part: f"(?:{_expand(parts[part[1]])})", pattern)


@cache
def _patterns() -> dict[str, Any]:
    return tomllib.loads((files("commitkg.data") / "paths.toml").read_text("utf-8"))
