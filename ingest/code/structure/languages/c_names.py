"""Taking apart the declarators, qualified names and types of C and C++."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from ..outline import ROOT
from ..syntax import first_part, text

__all__ = ["TEMPLATES", "last_name", "qualified_names", "template_parts", "tidy_type", "unwrap"]

TEMPLATES = ("template_type", "template_function", "template_method")


def unwrap(declarator: Node) -> tuple[Node, Node | None]:
    """The name inside a declarator, and the declarator that makes it a function, if it is one."""
    function = None
    while declarator.type.endswith("_declarator") and declarator.named_child_count:
        if declarator.type == "function_declarator":
            function = declarator
        elif declarator.type in ("pointer_declarator", "reference_declarator"):
            function = None  # a pointer to a function
        inner = declarator.child_by_field_name("declarator")
        side = 0 if declarator.type == "attributed_declarator" else -1
        declarator = inner or declarator.named_children[side]
    return declarator, function


def qualified_names(node: Node | None) -> Iterator[str]:
    while node and node.type == "qualified_identifier":
        if not any(child.is_missing for child in node.children):  # else the "scope" is a macro
            yield last_name(node.child_by_field_name("scope")) or ROOT
        node = node.child_by_field_name("name")
    yield last_name(node)


def last_name(node: Node | None) -> str:
    """`c` for `a::b::c<d>`."""
    while node and node.type in ("qualified_identifier", "dependent_name", *TEMPLATES):
        node = node.child_by_field_name("name") or first_part(node)
    return "".join(text(node).split())


def template_parts(node: Node | None) -> tuple[str, list[Node]]:
    """The last name of a template's instance, and its arguments."""
    while node and node.type in ("qualified_identifier", "type_descriptor"):
        node = node.child_by_field_name("name") or node.child_by_field_name("type")
    arguments = node.child_by_field_name("arguments") if node and node.type in TEMPLATES else None
    return (last_name(node), arguments.named_children) if arguments else ("", [])


@lru_cache(maxsize=1 << 14)
def tidy_type(written: bytes) -> str:
    """One spelling for `char *` and `char*`, without words that are no part of the type."""
    words = re.sub(rb"\b(?:static|extern|inline|virtual|explicit|constexpr)\b", b"", written)
    return re.sub(r" ?([*&,<>()\[\]]) ?", r"\1", " ".join(words.decode(errors="replace").split()))
