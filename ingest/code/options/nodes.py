"""Strings, calls and rows, read alike from the syntax trees of every language."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Node

from ..structure.syntax import parts, text

__all__ = [
    "ARGUMENTS", "REFERENCES", "ROWS", "Item", "Strings", "callee", "callee_in", "holder_name",
    "items", "last_name", "outermost", "pair_of", "unwrapped",
]  # fmt: skip

ARGUMENTS = {"argument_list", "arguments", "annotation_argument_list", "token_tree"}
ROWS = {
    "initializer_list", "literal_value", "tuple", "list", "set", "dictionary", "array", "object",
    "array_initializer", "element_value_array_initializer", "tuple_expression", "array_expression",
    "field_initializer_list",
}  # fmt: skip
_PAIRS = {
    "keyword_argument", "pair", "keyed_element", "initializer_pair", "field_initializer",
    "element_value_pair",
}  # fmt: skip
_STRINGS = {
    "string", "string_literal", "raw_string_literal", "interpreted_string_literal",
    "template_string", "char_literal", "character_literal", "rune_literal", "preproc_arg",
}  # fmt: skip
_JOINED = {"concatenated_string", "binary_expression", "binary_operator"}
REFERENCES = {
    "identifier", "field_access", "scoped_identifier", "selector_expression", "attribute",
    "member_expression", "qualified_identifier",
}  # fmt: skip
# Nodes that add nothing to the one value inside them.
_WRAPPERS = {
    "literal_element", "parenthesized_expression", "reference_expression", "cast_expression",
    "as_expression", "satisfies_expression", "composite_literal", "struct_expression",
    "array_creation_expression", "compound_literal_expression", "unary_expression",
}  # fmt: skip
_CALLS = {"call", "call_expression"}
_TRANSLATES = {"_", "N_", "gettext", "gettext_noop", "T", "_T", "TEXT", "tr", "Some", "dedent"}
_QUOTED = re.compile(r"""\s*[A-Za-z]{0,3}#*("{3}|'{3}|["'`])(.*)\1#*\s*""", re.DOTALL)
_NO_PART_OF_A_CALLEE = re.compile(r"<[^<>]*>|\(\)|!")
_NAME = re.compile(r"[A-Za-z_]\w*")
_NAMED_BY = ("declarator", "name", "left", "pattern", "key")


class Item(NamedTuple):
    """An argument of a call or a cell of a row, with its keyword if it has one."""

    key: str
    value: Node


class Strings:
    """Reads the strings of one file, also through the constants that it declares."""

    def __init__(self, constants: Mapping[str, Node]) -> None:
        self._constants = constants

    def value(self, node: Node) -> str | None:
        """The text of a literal, or of a constant that holds one."""
        if node.type in REFERENCES:
            node = self._constants.get(last_name(node), node)
        match = _QUOTED.fullmatch(text(node)) if node.type in _STRINGS else None
        return match[2] if match else None

    def start(self, node: Node) -> str | None:
        """The same, or the first piece of a string that is joined from several."""
        while node.type in _JOINED and node.named_child_count:
            node = node.named_children[0]
        return self.value(node)


def last_name(node: Node) -> str:
    """`c` for `a.b.c`, `a::c` or `&a.c`."""
    return re.split(r"\W", text(node))[-1]


def unwrapped(node: Node) -> Node:
    """The value inside brackets, casts, a row's type and calls such as `_("text")`."""
    while inner := _wrapped(node):
        node = inner
    return node


def outermost(node: Node) -> Node:
    """The node with all that merely wraps it."""
    while parent := node.parent:
        if parent.type in ARGUMENTS:
            parent = parent.parent
        if parent is None or _wrapped(parent) != node:
            break
        node = parent
    return node


def _wrapped(node: Node) -> Node | None:
    if node.type in _WRAPPERS:
        inner = parts(node)
        return inner[0 if node.type.startswith(("as_", "sat")) else -1] if inner else None
    if node.type in _CALLS and node.named_child_count == 2:
        function, arguments = node.named_children
        short = function.end_byte - function.start_byte < 20
        if short and arguments.named_child_count == 1 and text(function) in _TRANSLATES:
            return arguments.named_children[0]
    return None


def pair_of(node: Node) -> Item | None:
    """`key=value`, `key: value` and `.key = value`."""
    if node.type not in _PAIRS or len(sides := parts(node)) < 2:
        return None
    return Item(text(sides[0]).strip("\"'."), unwrapped(sides[-1]))


def items(node: Node) -> Iterator[Item]:
    """The arguments of an argument list, or the cells of a row."""
    for child in parts(node):
        yield pair_of(child) or Item("", unwrapped(child))


def callee(arguments: Node) -> str:
    """The last two names of what is called, as in `parser.add_argument`."""
    call = arguments.parent
    if call is None:
        return ""
    if call.type == "init_declarator" and call.parent:  # Option quiet("quiet", ...);
        call = call.parent
    end = min(arguments.start_byte, call.end_byte) - call.start_byte
    return callee_in((call.text or b"")[max(0, end - 200) : end].decode(errors="replace"))


def callee_in(head: str) -> str:
    """The same, from the text that stands before the arguments."""
    head = _NO_PART_OF_A_CALLEE.sub("", head).rpartition(")")[2]
    return ".".join(_NAME.findall(head)[-2:])


def holder_name(node: Node) -> str:
    """The name and type of the nearest variable, key or function that holds a node."""
    while parent := node.parent:
        for field in _NAMED_BY:
            name = parent.child_by_field_name(field)
            if name and name.end_byte <= node.start_byte and "invocation" not in parent.type:
                kind = (parent.parent or parent).child_by_field_name("type")
                found = re.findall(
                    r"\w+", text(name)[:80] + " " + (text(kind)[:80] if kind else "")
                )
                return ".".join(found)
        node = parent
    return ""
