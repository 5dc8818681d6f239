"""Reading Java."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import tree_sitter_java
from tree_sitter import Node, Query, QueryCursor

from ..outline import (
    INSTANCE,
    ITEM,
    MANY,
    OUTSIDE,
    SELF,
    UNKNOWN,
    Declaration,
    Form,
    Import,
    Parameter,
    Passing,
)
from ..syntax import Captures, Context, Syntax, first_part, one_line, parts, text
from .blanking import blank_bodies
from .java_library import CONTAINERS, ITEM_CALLBACKS, PAIR_CALLBACKS, RETURN_THEIR_ARGUMENT

__all__ = ["CONSTRUCTOR", "JavaSyntax"]

CONSTRUCTOR = "<constructor>"

_ANNOTATIONS = ("annotation", "marker_annotation")
_INTERFACE_BODIES = ("interface_body", "annotation_type_body")
_QUALIFIED = re.compile(r"(?:[a-z_]\w*\.)+[A-Z]\w*")  # a class with its package
_NO_PART_OF_A_TYPE = re.compile(r"@[\w.]+(\([^)]*\))?\s*|\b(?:[a-z_]\w*\.)+(?=[A-Z@])")


class JavaSyntax(Syntax):
    """The details are the file's `package`, the `names` that may be classes, and its imports from
    the `library`. A module-info.java has `exports`, and a file with a static wildcard its `words`.

    Overloads differ in what they return, so a chain counts a call's arguments: `shelf.box.(0)`.
    """

    NAME = "java"
    FILES = r"\.java$"
    COUNTS_ARGUMENTS = True
    MEMBERS = {"field_access": ("object", "field")}
    TYPED = {"object_creation_expression": "type", "cast_expression": "type"}
    ITEMS = {"array_access": "array"}
    WRAPPERS = {
        "parenthesized_expression": "",
        "annotated_type": "",
        "wildcard": "",
        "ternary_expression": "consequence",
        "assignment_expression": "left",
    }
    LITERALS = frozenset(
        {"string_literal", "class_literal", "binary_expression", "void_type", "integral_type"}
        | {"boolean_type", "floating_point_type"}
    )

    def grammar(self) -> object:
        return tree_sitter_java.language()

    def without_bodies(self, prepared: bytes) -> bytes:
        return blank_bodies(prepared, self.NAME)

    def chain(self, node: Node, context: Context) -> str:
        kind = node.type
        if kind == "identifier":
            name = text(node)
            return context.local(name, node) or name
        if kind == "method_invocation":
            arguments = parts(node.child_by_field_name("arguments"))
            if arguments and text(node.child_by_field_name("name")) in RETURN_THEIR_ARGUMENT:
                return context.chain(arguments[0])
            return f"{self._method(node, context)}.({len(arguments)})"
        if kind == "type_identifier":
            return text(node)
        if kind == "generic_type":
            return context.chain(first_part(node))
        if kind == "scoped_type_identifier":
            return f"{context.chain(first_part(node))}.{text(node.named_children[-1])}"
        chain = super().chain(node, context)
        return chain.removesuffix(".this") if kind == "field_access" else chain

    def instance(self, node: Node, context: Context) -> str:
        kind = node.type
        if kind == "array_type":
            depth = text(node.child_by_field_name("dimensions")).count("[")
            return ".".join([self.instance(node.named_children[0], context), *[MANY] * depth])
        if kind in ("wildcard", "annotated_type"):
            return self.instance(node.named_children[-1], context) if parts(node) else UNKNOWN
        chain = context.chain(node)
        if kind == "generic_type" and _is_container(chain, context):
            arguments = parts(node.named_children[-1])
            return f"{self.instance(arguments[-1], context)}.{MANY}" if arguments else UNKNOWN
        if chain == "var":
            return UNKNOWN
        return chain if chain == OUTSIDE else f"{chain}.{INSTANCE}"

    def callee(self, node: Node, captures: Captures, context: Context) -> str:
        if node.type == "method_invocation":
            return self._method(node, context)
        if node.type == "method_reference":
            owner, name = context.chain(node.child(0)), text(node.children[-1])
            return owner if name == "new" else f"{owner}.{name}"
        if "constructor" in captures:
            return f"{context.chain(captures['constructor'][0])}.{CONSTRUCTOR}"
        return super().callee(node, captures, context)

    def held(self, captures: Captures, context: Context) -> str | None:
        if "rest" in captures:
            return f"{self.instance(captures['rest'][0], context)}.{MANY}"
        if "inferred" not in captures:
            return None
        # A lambda's last parameter is an item of the container on which it is used.
        name = captures["name"][0]
        is_listed = name.parent is not None and name.parent.type == "inferred_parameters"
        names = parts(name.parent) if is_listed else [name]
        call: Node | None = name
        for _ in range(4 if is_listed else 3):
            call = call and call.parent
        if call is None or call.type != "method_invocation" or name != names[-1]:
            return UNKNOWN
        callbacks = ITEM_CALLBACKS if len(names) == 1 else PAIR_CALLBACKS
        if text(call.child_by_field_name("name")) not in callbacks:
            return UNKNOWN
        return f"{context.chain(call.child_by_field_name('object'))}.{ITEM}"

    def imports(self, node: Node, context: Context) -> Iterator[Import]:
        kinds = {child.type: child for child in node.children}
        path = "".join(text(kinds.get("scoped_identifier") or kinds.get("identifier")).split())
        owner, _, name = (f"{path}.*" if "asterisk" in kinds else path).rpartition(".")
        if owner.startswith("java."):
            context.details.setdefault("library", []).append(name)
        if name == "*" and "static" in kinds:
            context.details["words"] = []
        yield Import(owner, name, "" if name == "*" else name)

    def parameters(self, node: Node) -> Iterator[Parameter]:
        for part in parts(node):
            field = part.child_by_field_name
            if part.type == "formal_parameter":
                written = _spelled(field("type")) + text(field("dimensions"))
                yield Parameter(text(field("name")), written)
            elif part.type == "spread_parameter":
                written, *_, name = (each for each in parts(part) if each.type != "modifiers")
                yield Parameter(text(name), _spelled(written), passing=Passing.REST)

    def declare(
        self, declaration: Declaration, node: Node, captures: Captures, context: Context
    ) -> Declaration | None:
        kind = node.type
        if kind == "type_parameter":
            return declaration
        if kind == "class_body":  # an anonymous class, or the body of an enum's constant
            return declaration._replace(bases=declaration.bases or (SELF,))
        if kind == "enum_constant":
            return declaration._replace(type=SELF, modifiers=("public", "static", "final"))
        written = captures.get("type", [None])[0]
        declaration = declaration._replace(returns=_spelled(written))
        if kind == "formal_parameter":
            return None if _has_accessor(node) else declaration._replace(modifiers=("public",))
        if declaration.form == Form.VARIABLE and not kind.endswith("_declaration"):
            return None
        if kind == "compact_constructor_declaration" and (record := context.enclosing()):
            declaration = declaration._replace(parameters=record.parameters)
        children = {child.type: child for child in node.children}
        if declaration.form == Form.CLASS:
            declaration = declaration._replace(bases=tuple(map(context.chain, _bases(children))))
        return declaration._replace(
            modifiers=_modifiers(node, children),
            signature=declaration.signature and _signature(node),
        )

    def finish(self, root: Node, context: Context) -> None:
        details = context.details
        details["package"] = ""
        for child in root.children:
            if child.type == "package_declaration" and parts(child):
                details["package"] = "".join(text(parts(child)[-1]).split())
            elif child.type == "module_declaration":
                details["exports"] = [
                    text(each.child_by_field_name("package"))
                    for each in parts(child.child_by_field_name("body"))
                    if each.type == "exports_module_directive"
                    and not each.child_by_field_name("modules")
                ]
        found: dict[str, list[Node]] = defaultdict(list)
        for captures in context.unmarked:
            for name, nodes in captures.items():
                found[name] += nodes
        members = {node.start_byte for node in found["member"]}
        written = {node.text or b"" for node in found["named"] if node.start_byte not in members}
        names = {name.decode(errors="replace") for name in written}
        qualified = filter(_QUALIFIED.fullmatch, {*names, *map(text, found["qualified"])})
        details["names"] = sorted({*(name for name in names if name[:1].isupper()), *qualified})
        if "words" in details:
            words = QueryCursor(self._words).captures(root).get("word", ())
            details["words"] = sorted(set(map(text, words)))

    def _method(self, call: Node, context: Context) -> str:
        """No variable hides a method."""
        owner, name = call.child_by_field_name("object"), text(call.child_by_field_name("name"))
        return f"{context.chain(owner)}.{name}" if owner else name

    @cached_property
    def _words(self) -> Query:
        return Query(self.language, "(identifier) @word")


def _is_container(chain: str, context: Context) -> bool:
    """A project may have a `List` of its own, so the import decides."""
    first, imported = chain.partition(".")[0], context.details.get("library", ())
    return chain.rpartition(".")[2] in CONTAINERS and (
        first in imported or "*" in imported or first in ("java", "Iterable", "ThreadLocal")
    )


def _bases(children: dict[str, Node]) -> list[Node]:
    lists = parts(children.get("super_interfaces") or children.get("extends_interfaces"))
    return [*parts(children.get("superclass")), *(base for each in lists for base in parts(each))]


def _has_accessor(component: Node) -> bool:
    """Whether a record writes out the method that reads this component."""
    record = component.parent and component.parent.parent
    return record is not None and any(
        member.type == "method_declaration"
        and text(member.child_by_field_name("name")) == text(component.child_by_field_name("name"))
        and not parts(member.child_by_field_name("parameters"))
        for member in parts(record.child_by_field_name("body"))
    )


def _modifiers(node: Node, children: dict[str, Node]) -> tuple[str, ...]:
    """Its keywords with those that its place implies, what it throws, and `Deprecated`."""
    written = children["modifiers"].children if "modifiers" in children else []
    words = {each.type for each in written if not each.is_named}
    if any(text(each.child_by_field_name("name")) == "Deprecated" for each in written):
        words.add("Deprecated")
    words |= {keyword.lstrip("@") for keyword in ("interface", "@interface") if keyword in children}
    words |= {"enum", "record"}.intersection(children)
    words |= {f"throws {_spelled(each)}" for each in parts(children.get("throws"))}
    if node.parent and node.parent.type in _INTERFACE_BODIES and "private" not in words:
        words.add("public")
        if node.type == "constant_declaration":
            words |= {"static", "final"}
        elif not node.child_by_field_name("body") and "default" not in children:
            words.add("abstract")
    return tuple(sorted(words))


def _signature(node: Node) -> str:
    """All that comes before its body, except for annotations and comments."""
    body, written = node.child_by_field_name("body"), ""
    for child in node.children:
        if child == body:
            break
        for each in child.children if child.type == "modifiers" else [child]:
            if not each.is_extra and each.type not in (*_ANNOTATIONS, ";"):
                is_attached = each.type == "formal_parameters"
                written += one_line(each) if is_attached else f" {one_line(each)}"
    return written.strip()


def _spelled(written: Node | None) -> str:
    """A type in one spelling: with no package or annotation, and a space after each comma."""
    spelling = text(written)
    if spelling.isalnum():
        return spelling
    spelling = _NO_PART_OF_A_TYPE.sub("", " ".join(spelling.split()))
    return re.sub(r" ?, ?", ", ", spelling) if "," in spelling else spelling
