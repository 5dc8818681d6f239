"""The options that the queries for libraries capture. docs/extending.md lists the captures."""

import re
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from ...model import OptionForm
from ..structure.syntax import Captures, text
from .defaults import stated_default, written_value
from .entries import read_entry
from .nodes import REFERENCES, ROWS, Strings, items, last_name, unwrapped
from .site import Site
from .words import dashed_names, is_bare_name, kebab

__all__ = ["constant_sites", "idiom_sites"]

_Settings = Mapping[str, str | None]


def idiom_sites(found: Captures, settings: _Settings, strings: Strings) -> Iterator[Site]:
    """The options of one match, given what its pattern sets with `#set!`."""
    if "above-field" in found:
        node = _field_below(found["above-field"][0])
    else:
        node = (found.get("name") or found["field"])[0]
    if node is None:
        return
    if "name" in found:
        written = _written_name(node, settings.get("pattern"), strings)
        field = last_name(found["bound"][0]) if "bound" in found else None
    else:
        written = field = text(node).removeprefix("r#")
    line, prefix = node.start_point.row + 1, settings.get("prefix") or ""
    site = Site("", OptionForm.DECLARED, line, default=_default(found, settings), field=field)

    if prefix and not written and node.type in REFERENCES and (constant := last_name(node)):
        yield site._replace(name=constant, form=OptionForm.REFERS)
    for name in dashed_names(written):
        yield site._replace(name=name)
    words = re.split(r", ?", written.rstrip("="))  # "help,h" has a short name too
    if "site" in found and found["site"][0].type in ROWS:
        words += read_entry(found["site"][0], strings).aliases
    for word in words:
        if is_bare_name(word[:1].lower() + word[1:]):
            name = prefix + (kebab(word) if settings.get("case") == "kebab" else word)
            yield site._replace(name=name, spelling=None if name == word else word)


def constant_sites(constants: Mapping[str, Node], strings: Strings) -> Iterator[Site]:
    """The constants that another file may give as an option's name."""
    for name, node in constants.items():
        value, line = strings.value(node) or "", node.start_point.row + 1
        if is_bare_name(value) and not name.islower():
            yield Site(f"--{value}", OptionForm.CONSTANT, line, value, field=name)


def _written_name(node: Node, pattern: str | None, strings: Strings) -> str:
    if pattern:
        match = re.search(pattern, text(node))
        return match[match.lastindex or 0] if match else ""
    if node.type == "property_identifier":
        return text(node)
    return strings.value(unwrapped(node)) or ""


def _default(found: Captures, settings: _Settings) -> str | None:
    if "default" in found:
        return written_value(found["default"][0])
    if key := settings.get("default"):
        values = (item.value for item in items(found["site"][0]) if item.key == key)
        return next(map(written_value, values), None)
    return stated_default(found["site"][0]) if "site" in found else None


def _field_below(attribute: Node) -> Node | None:
    node = attribute.next_named_sibling
    while node and node.type != "field_declaration":
        node = node.next_named_sibling
    return node.child_by_field_name("name") if node else None
