"""The options in files that are not parsed: help texts, scripts, JSON schemas and the manual."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import polars as pl

from ....graph import paths
from ...model import OptionForm
from ...schema import TextOptions
from ..idioms import offers_options
from .site import Site
from .usage import usage_sites
from .words import LONG_NAME, is_bare_name

__all__ = ["may_name_options", "text_options"]

_TEXT = r"(?i)\.(mdx?|rst|txt|adoc|asciidoc|texi|pod|xml|html|apt|scd|[1-9])(\.in)?$|(^|/)[^./]+$"
_HELP = r"(?i)(^|/)(\w+[-_.])?(help|usage)([-_.]\w+)?\.(md|txt|text)$|\.(usage|docopt)$"
_DOCUMENTS = r"(?i)(^|/)(docs?|documentation|man|website|site)/"
_SCHEMA = (
    r"(?i)(^|/)([\w.-]*(config|settings|options|rc)[\w.-]*schema|schema[\w.-]*(config|settings|options))"
    r"[\w.-]*\.json$|(^|/)schemas?/[\w.-]*(config|settings|options)[\w.-]*\.json$"
    r"|^(schemas?/)?([\w-]+\.)?schema\.json$"
)
_QUOTED_LINE = re.compile(r"""^[\w\s.(+]*(["'`])(.*)\1[\s,;)+]*$""")
_MAX_DEPTH = 3
_MAX_KEYS = 5000  # types that refer to each other multiply


def may_name_options(path: pl.Expr) -> pl.Expr:
    """Whether `text_options` reads a file."""
    return _is_manual(path) | _is_help(path) | _is_script(path) | _is_schema(path)


def text_options(files: pl.DataFrame) -> TextOptions:
    """What files, given as `path` and `text`, say of options."""
    path = pl.col("path")
    sites = [
        (file, site)
        for file, text in files.filter(_is_help(path)).select("path", "text").iter_rows()
        for site in usage_sites([(1, text)])
    ]
    for file, text in files.filter(_is_script(path)).select("path", "text").iter_rows():
        sites += [(file, site) for site in _script_sites(text)]
    for file, text in files.filter(_is_schema(path)).select("path", "text").iter_rows():
        sites += [(file, site) for site in _schema_sites(text)]
    defined = TextOptions.of_rows(
        (file, site.name, site.form.value, site.line, site.spelling, site.default)
        for file, site in sites
    )
    # A manual page writes `\-\-name`, or `Fl \-name`.
    plain = pl.col("text").str.replace_all("\\-", "-", literal=True)
    plain = plain.str.replace_all("Fl -", "--", literal=True)
    names = plain.str.extract_all("--" + LONG_NAME.replace(r"\w", "[:word:]"))
    mentioned = files.filter(_is_manual(path)).select("path", name=names).explode("name")
    mentioned = mentioned.drop_nulls().unique().sort("name")
    mentioned = mentioned.with_columns(form=pl.lit(OptionForm.MENTIONED))
    return TextOptions.of(pl.concat([defined, TextOptions.of(mentioned)]))


def _is_manual(path: pl.Expr) -> pl.Expr:
    others = paths.is_foreign(path) | paths.is_test(path)
    return paths.is_document(path) & path.str.contains(_TEXT) & ~others


def _is_help(path: pl.Expr) -> pl.Expr:
    """A text among the sources that the program prints. Its ending does not make it a document."""
    as_code = path.str.replace(r"\.\w+$", ".c")
    return path.str.contains(_HELP) & offers_options(as_code) & ~path.str.contains(_DOCUMENTS)


def _is_schema(path: pl.Expr) -> pl.Expr:
    return path.str.contains(_SCHEMA) & offers_options(path)


def _is_script(path: pl.Expr) -> pl.Expr:
    """A command with no ending, by which a grammar could be chosen."""
    return path.str.contains(r"(^|/)bin/[^./]+$") & offers_options(path)


def _script_sites(text: str) -> list[Site]:
    """The options of a script's usage text, whether that is one string or one for each line."""
    if not text.startswith("#!"):
        return []
    lines = (_QUOTED_LINE.sub(r"\2", line) for line in text.split("\n"))
    return usage_sites(enumerate(lines, 1))


def _schema_sites(text: str) -> Iterator[Site]:
    try:
        schema = json.loads(text)
        keys = dict(islice(_keys(schema, schema, "", ()), _MAX_KEYS))
    except (ValueError, RecursionError):
        return
    for key, default in keys.items():
        last = key.rpartition(".")[2]
        line = text.count("\n", 0, max(0, text.find(f'"{last}"'))) + 1
        yield Site(key, OptionForm.DECLARED, line, last if last != key else None, default)


def _keys(
    part: Any, schema: Any, prefix: str, outer: tuple[str, ...]
) -> Iterator[tuple[str, str | None]]:
    """The dotted keys that a part of a schema allows, with their defaults."""
    if not isinstance(part, dict) or prefix.count(".") >= _MAX_DEPTH:
        return
    reference = part.get("$ref")
    if isinstance(reference, str) and reference.startswith("#/") and reference not in outer:
        target = schema
        for step in reference.split("/")[1:]:
            target = target.get(step) if isinstance(target, dict) else None
        yield from _keys(target, schema, prefix, (*outer, reference))
    for choices in (part.get(word) for word in ("allOf", "anyOf", "oneOf")):
        for choice in choices if isinstance(choices, list) else ():
            yield from _keys(choice, schema, prefix, outer)
    properties = part.get("properties")
    for name, described in properties.items() if isinstance(properties, dict) else ():
        if is_bare_name(name) and isinstance(described, dict):
            default = described.get("default")
            plain = isinstance(default, str | int | float)
            yield prefix + name, json.dumps(default) if plain else None
            yield from _keys(described, schema, f"{prefix}{name}.", outer)
