"""Runs a language's queries on a parsed file, and reads options from what they capture."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from tree_sitter import Language, Node, Query, QueryCursor

from ...model import OptionForm
from ..structure.syntax import Captures, text
from .libraries import constant_sites, idiom_sites
from .macros import macro_sites, strings_in_macro
from .nodes import Strings
from .settings import Field, serde_site, type_fields
from .shapes import Shapes
from .site import Site
from .usage import usage_sites
from .words import FOLDER, dashed_names
from .wrappers import Wrapper, wrapped_sites, wrapper_of

__all__ = ["FileOptions", "find_options"]

# Each query, with a type of node that marks the grammars it is written for.
_QUERIES = {
    "c": "preproc_def",
    "cpp": "template_declaration",
    "go": "composite_literal",
    "java": "method_invocation",
    "javascript": "template_string",
    "python": "decorated_definition",
    "rust": "impl_item",
    "typescript": "type_annotation",
}
_Match = tuple[int, Captures]


@dataclass(frozen=True)
class FileOptions:
    sites: list[Site]
    fields: list[Field]


def find_options(grammar: Language, root: Node) -> FileOptions:
    """The places in a file that define an option or may."""
    query = _query(grammar)
    matches = _outside_tests(QueryCursor(query).matches(root))
    constants = {
        text(found["constant"][0]): found["value"][0] for _, found in matches if "constant" in found
    }
    strings = Strings(constants)
    shapes = Shapes(strings)
    sites: list[Site] = []
    fields: list[Field] = []
    wrappers: list[Wrapper | None] = []
    texts: list[tuple[int, str]] = []
    for pattern, found in matches:
        if "string" in found:
            node = found["string"][0]
            value = strings.value(node) or ""
            texts.append((node.start_point.row + 1, value))
            shapes.add_string(node, value)
        elif "macro-body" in found:
            node = found["macro-body"][0]
            texts += [(node.start_point.row + 1, value) for value in strings_in_macro(text(node))]
        elif "macro-calls" in found:
            sites += macro_sites(b"\n" * root.start_point.row + (root.text or b""))
        elif "main" in found:
            sites.append(Site("main", OptionForm.MAIN, found["main"][0].start_point.row + 1))
        elif "keyed" in found:
            shapes.add_keyed(found["keyed"][0])
        elif "settings-type" in found:
            fields += type_fields(found["settings-type"][0])
        elif "serde-field" in found:
            sites += filter(None, [serde_site(found["serde-field"][0])])
        elif "constant" not in found:
            settings = query.pattern_settings(pattern)
            sites += idiom_sites(found, settings, strings)
            if "name" in found:
                wrappers.append(wrapper_of(found["name"][0], settings.get("prefix") or "", strings))
    literals = [found["string"][0] for _, found in matches if "string" in found]
    sites += wrapped_sites(dict.fromkeys(filter(None, wrappers)), literals, strings)
    for node, value in _references(root, constants, strings):
        shapes.add_string(node, value)
    sites += _not_yet_read(shapes.sites(), sites)
    sites += constant_sites(constants, strings)
    if any("--" in value for _, value in texts):
        sites += usage_sites(sorted(texts, key=lambda pair: pair[0]))
    return FileOptions(list(dict.fromkeys(sites)), fields)


def _outside_tests(matches: list[_Match]) -> list[_Match]:
    """Rust keeps a file's tests in a module of that file."""
    tests = [found["tests"][0].byte_range for _, found in matches if "tests" in found]
    if not tests:
        return matches
    starts = (next(iter(found.values()))[0].start_byte for _, found in matches)
    return [
        match
        for match, start in zip(matches, starts, strict=True)
        if not any(first <= start < last for first, last in tests)
    ]


def _not_yet_read(shaped: list[Site], read: list[Site]) -> list[Site]:
    """Where a library's idiom has read a line, its shape can only add another `--name`."""
    named = {(site.line, site.name) for site in read if site.form == OptionForm.DECLARED}
    lines = {line for line, _ in named}
    return [
        site
        for site in shaped
        if (site.line, site.name) not in named and not (site.spelling and site.line in lines)
    ]


def _references(
    root: Node, constants: Mapping[str, Node], strings: Strings
) -> Iterator[tuple[Node, str]]:
    """Each use of a constant that holds `--name`, with its value."""
    values = {name: strings.value(node) or "" for name, node in constants.items()}
    names = [re.escape(name) for name, value in values.items() if dashed_names(value)]
    if not names:
        return
    for match in re.finditer(rf"\b({'|'.join(names)})\b".encode(), root.text or b""):
        start = root.start_byte + match.start()
        node = root.named_descendant_for_byte_range(start, start + len(match[0]))
        if node and node.type == "identifier":
            yield node, values[match[0].decode()]


@cache
def _query(grammar: Language) -> Query:
    names = (name for name, kind in _QUERIES.items() if grammar.id_for_node_kind(kind, True))
    files = (FOLDER / f"{name}.scm" for name in names)
    return Query(grammar, "\n".join(file.read_text("utf-8") for file in files))
