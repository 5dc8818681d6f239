"""The default that a definition states: by a keyword, a chained call, an attribute or a tag."""

import re

from tree_sitter import Node

from ..structure.syntax import parts, text
from .nodes import ARGUMENTS, ROWS, callee, items
from .words import says

__all__ = ["stated_default", "written_value"]

_IN_ATTRIBUTE = re.compile(
    r"""\bdefault(?:_value(?:_t)?)?\s*(?:=\s*|[:(])("(?:[^"\\]|\\.)*"|'[^']*'|[\w:.-]+(?:\(\))?)"""
)
_CALLS = {"call", "call_expression", "method_invocation"}
_MEMBERS = {"field_expression", "selector_expression", "member_expression", "attribute"}
# A value that is computed, or says only that there is none.
_NO_VALUE = re.compile(
    r"None|\.\.\.|null|undefined|nil|.*SUPPRESS|.*(lambda|=>|function|[Ff]ield\().*"
)
_MAX_LENGTH = 80


def stated_default(site: Node) -> str | None:
    """The default in a call's arguments, a row or a tag, or in a call chained after them."""
    if site.type == "token_tree" or "string" in site.type:
        match = _IN_ATTRIBUTE.search(text(site))
        return match[1] if match else _chained(site)
    if site.type == "annotation_argument_list":
        return _among_items(site) or _annotated_value(site)
    if site.type in ARGUMENTS | ROWS:
        return _among_items(site) or _chained(site)
    if site.type == "block":  # of a class
        match = re.search(r"(?m)^\s*default = (.{1,80})$", text(site))
        return match[1] if match and not _NO_VALUE.fullmatch(match[1]) else None
    value = site.child_by_field_name("value")  # of a parameter
    if value and (arguments := value.child_by_field_name("arguments")):  # Option(3, help=...)
        first = next(items(arguments), None)
        return written_value(first.value) if first and not first.key else _among_items(arguments)
    return written_value(value) if value else None


def written_value(node: Node) -> str | None:
    """A value as the code writes it, on one line."""
    value = " ".join(text(node).split())
    return None if len(value) > _MAX_LENGTH or _NO_VALUE.fullmatch(value) else value


def _among_items(site: Node) -> str | None:
    for key, value in items(site):
        if key and says(key, "default"):
            return written_value(value.parent if _is_signed(value) and value.parent else value)
        if not key and value.type in {"dictionary", "object"}:
            return _among_items(value)
        if not key and value.type in _CALLS and (found := _in_chain(value)):
            return found
    return None


def _annotated_value(arguments: Node) -> str | None:
    """What the field under a Java annotation is set to, unless that is a new object."""
    field = arguments.parent and arguments.parent.parent and arguments.parent.parent.parent
    declarator = field.child_by_field_name("declarator") if field else None
    value = declarator.child_by_field_name("value") if declarator else None
    return written_value(value) if value and "creation" not in value.type else None


def _is_signed(value: Node) -> bool:
    return value.parent is not None and value.parent.type == "unary_expression"


def _in_chain(call: Node | None) -> str | None:
    """The argument of the default's call in `value<int>()->default_value(1)->required()`."""
    while call and call.type in _CALLS | _MEMBERS:
        if found := _argument(call):
            return found
        call = call.named_child(0)
    return None


def _chained(site: Node) -> str | None:
    node = site.parent
    while node and (outer := node.parent) and outer.type in _CALLS | _MEMBERS:
        if outer.named_child(0) != node:
            break
        if found := _argument(outer):
            return found
        if outer.type in _CALLS and says(_method(outer), "declares-bare"):
            break  # the next option of the same chain
        node = outer
    return None


def _method(call: Node) -> str:
    arguments = call.child_by_field_name("arguments")
    return callee(arguments).rpartition(".")[2] if arguments else ""


def _argument(call: Node) -> str | None:
    arguments = call.child_by_field_name("arguments")
    if arguments and says(_method(call), "default") and (values := parts(arguments)):
        return written_value(values[0])
    return None
