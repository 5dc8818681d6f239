"""The names that JavaScript's functions, classes and objects get from what they are bound to."""

from typing import NamedTuple

from tree_sitter import Node

from ..outline import ROOT, Declaration
from ..syntax import Captures, Context, first_part, text
from .javascript_chains import (
    AT,
    DECLARING,
    FUNCTIONS,
    LITERAL_CLASSES,
    place,
    unquoted,
    wrapped_by,
)

__all__ = ["Binding", "binding_of", "bound_as", "is_kept", "needs_place"]

_AROUND = {"parenthesized_expression", "as_expression", "satisfies_expression", "type_annotation"}
_BINDING = {
    "variable_declarator", "public_field_definition", "property_signature",
    "type_alias_declaration",
}  # fmt: skip
_HOLDS_CODE = FUNCTIONS | {"identifier", "member_expression", "new_expression", "object"}


class Binding(NamedTuple):
    """The name that a function, a class or an object is given, and the node that gives it."""

    node: Node
    name: str = ""
    owner: str = ""  # a chain, or ROOT if the code around it cannot use the name


def binding_of(node: Node, context: Context) -> Binding:
    outer = node.parent
    while outer and outer.parent:
        if outer.type == "arguments" and wrapped_by(outer.parent) == node:
            outer = outer.parent
        elif outer.type not in _AROUND:
            break
        node, outer = outer, outer.parent
    if outer is None:
        return Binding(node)
    field, own = outer.child_by_field_name, text(node.child_by_field_name("name"))
    is_type = node.type == "type_annotation" and outer.type != "property_signature"
    is_alias = node.type == "function_type" and outer.type == "type_alias_declaration"
    if outer.type in _BINDING and not is_type and not is_alias:
        name = field("name")
        return Binding(outer, "" if name is None or "pattern" in name.type else unquoted(name))
    if outer.type == "pair" and outer.parent and _has_place(outer.parent, context):
        return Binding(outer, unquoted(field("key")))
    if outer.type == "export_statement":
        return Binding(node, "" if node.type == "object" else own or "default")
    left = field("left") if outer.type == "assignment_expression" else None
    if left and left.type == "member_expression":
        if text(left) == "module.exports":
            return Binding(outer, "" if node.type == "object" else own or "default", ROOT)
        owner = context.chain(left.child_by_field_name("object"))
        first, *rest = owner.split(".")
        if all(map(str.isidentifier, rest)) and (first.isidentifier() or first.startswith("<")):
            return Binding(outer, text(left.child_by_field_name("property")), owner)
    return Binding(node, own, ROOT if own else "")


def bound_as(
    declaration: Declaration, node: Node, binding: Binding, context: Context
) -> Declaration:
    """The signature starts where the name is given."""
    head = context.source[binding.node.start_byte : node.start_byte].decode(errors="replace")
    signature = "" if node.type in LITERAL_CLASSES else declaration.signature.removesuffix(" =>")
    if binding.name:
        signature = " ".join(f"{head}{signature}".split()).rstrip(" =:")
    return declaration._replace(
        name=binding.name,
        owner="" if binding.owner == ROOT else binding.owner,
        signature=signature,
        start=binding.node.start_point[0] + 1,
        has_body=node.type != "function_type",
    )


def needs_place(node: Node) -> bool:
    """Whether what has no name is kept all the same. An object that is only passed on is not."""
    if node.type != "object":
        return node.type not in FUNCTIONS
    is_argument = node.parent and node.parent.type in ("arguments", "array", "pair")
    kept = FUNCTIONS if is_argument else _HOLDS_CODE
    for part in node.named_children:
        value = part.child_by_field_name("value")
        if part.type == "method_definition" or (value.type in kept if value else not is_argument):
            return True
    return bool(node.parent and node.parent.type in ("assignment_expression", "export_statement"))


def is_kept(variable: Declaration, node: Node, captures: Captures, context: Context) -> bool:
    """Not where the value is itself declared under the name, nor in an object that is not kept."""
    if node.type in ("pair", "shorthand_property_identifier"):
        return node.parent is not None and _has_place(node.parent, context)
    value = captures.get("value") or captures.get("type")
    if variable.owner == ROOT or (variable.owner, variable.name) == ("module", "exports"):
        return False
    is_on_this = node.type == "assignment_expression" and "field" in captures
    if is_on_this and not context.chain(node.children[0].child(0)).startswith(AT):
        return False
    if not value:
        return True
    if "value" not in captures:
        kinds = {"property_signature": DECLARING, "type_alias_declaration": LITERAL_CLASSES}
        inner = first_part(value[0]) if value[0].type == "type_annotation" else value[0]
        return not (inner and inner.type in kinds.get(node.type, ()))
    inner = value[0]
    while inner and inner.type not in DECLARING:
        if inner.type == "call_expression":
            inner = wrapped_by(inner)
        else:
            inner = first_part(inner) if inner.type in _AROUND else None
    return inner is None


def _has_place(node: Node, context: Context) -> bool:
    return place(node) in context.details.get("places", ())
