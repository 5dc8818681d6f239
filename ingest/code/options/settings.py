"""The fields of types that describe a configuration file, in TypeScript and for Rust's serde."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ...model import OptionForm
from ..structure.syntax import parts, text
from .site import Site
from .words import kebab, says

__all__ = ["Field", "serde_site", "type_fields"]

_BODIES = {"interface_body", "object_type"}
# The types whose members are also those of the type that holds them.
_TRANSPARENT = {
    "type_annotation", "union_type", "intersection_type", "parenthesized_type", "type_arguments",
    "extends_type_clause",
}  # fmt: skip
_MAX_DEPTH = 3
_DEFAULT = re.compile(r"@default(?:Value)?[ \t]+`?([^\n`]{1,80}?)`?\s*(?:\*/|\n)")


class Field(NamedTuple):
    """One row of `SettingFields`, less its key."""

    owner: str
    name: str | None
    holds: str | None
    line: int
    default: str | None = None
    documented: bool = False


def type_fields(declaration: Node) -> list[Field]:
    """The fields of an interface or a type alias that is named for settings, and its bases."""
    name, *others = parts(declaration)
    if not says(text(name), "settings-type"):
        return []
    return [field for part in others for field in _fields(text(name), part, None)]


def _fields(owner: str, kind: Node, path: str | None) -> Iterator[Field]:
    if kind.type == "type_identifier" and says(text(kind), "settings-type"):
        yield Field(owner, path, text(kind), kind.start_point.row + 1)
    elif kind.type == "generic_type":
        generic, arguments = parts(kind)[0], parts(kind)[-1]
        wraps = text(generic) in {"Partial", "Readonly"}
        yield from _fields(owner, arguments if wraps else generic, path)
    elif kind.type in _TRANSPARENT:
        for child in _alternatives(kind):
            yield from _fields(owner, child, path)
    elif kind.type in _BODIES:
        for member in parts(kind):
            yield from _member(owner, member, path)


def _alternatives(kind: Node) -> Iterator[Node]:
    """The parts of `A | B | C`, which nests one level for each of them."""
    waiting = [kind]
    while waiting:
        node = waiting.pop()
        if node.type in _TRANSPARENT:
            waiting += reversed(parts(node))
        else:
            yield node


def _member(owner: str, member: Node, path: str | None) -> Iterator[Field]:
    name, kind = member.child_by_field_name("name"), member.child_by_field_name("type")
    if member.type != "property_signature" or name is None or kind is None:
        return
    above = member.prev_named_sibling
    comment = text(above) if above and above.type == "comment" else ""
    key = text(name).strip("\"'")
    if "@internal" in comment or not key[:1].isalpha():
        return
    key = f"{path}.{key}" if path else key
    default = _DEFAULT.search(comment)
    optional = any(child.type == "?" for child in member.children)
    line, documented = member.start_point.row + 1, optional and comment.startswith("/**")
    yield Field(owner, key, None, line, default[1] if default else None, documented)
    if key.count(".") < _MAX_DEPTH:
        yield from _fields(owner, kind, key)


def serde_site(name: Node) -> Site | None:
    """The key that serde reads into a field, if the field's struct is deserialised."""
    field = name.parent
    struct = field.parent.parent if field and field.parent else None
    if field is None or struct is None or "Deserialize" not in (shared := _attributes(struct)):
        return None
    own, key = _attributes(field), text(name).removeprefix("r#")
    if re.search(r"serde\([^\]]*\b(skip|skip_deserializing|flatten)\b", own):
        return None
    if renamed := re.search(r'\brename\s*=\s*"([^"]+)"', own):
        key = renamed[1]
    elif '"kebab-case"' in shared:
        key = kebab(key)
    elif '"camelCase"' in shared:
        key = re.sub(r"_(.)", lambda match: match[1].upper(), key)
    spelling = None if renamed else text(name)
    return Site(key, OptionForm.DECLARED, name.start_point.row + 1, spelling, field=text(name))


def _attributes(node: Node) -> str:
    found, above = [], node.prev_named_sibling
    while above and (above.type == "attribute_item" or "comment" in above.type):
        if above.type == "attribute_item":
            found.append(text(above))
        above = above.prev_named_sibling
    return "\n".join(found)
