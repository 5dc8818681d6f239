"""Reading C and C++, with HIP and CUDA."""

import re
from collections.abc import Iterator

import tree_sitter_c
import tree_sitter_cpp
from tree_sitter import Node

from ..outline import (
    CALL,
    INSTANCE,
    MANY,
    OUTSIDE,
    UNKNOWN,
    Declaration,
    Form,
    Import,
    Parameter,
    Passing,
)
from ..syntax import Captures, Context, Syntax, one_line, text
from .blanking import blank_bodies
from .c_heads import modifiers_of, signature_of, used_statics
from .c_names import TEMPLATES, last_name, qualified_names, template_parts, tidy_type, unwrap
from .c_preprocessor import prepare

__all__ = ["CSyntax", "CppSyntax"]

MIN_DISPATCHED = 6  # characters. A shorter name may be in a field's by chance

_CASTS = {"static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"}
_MAKERS = {"make_unique", "make_shared"}
_POINTERS = {"unique_ptr", "shared_ptr", "weak_ptr", "optional", "atomic", "reference_wrapper"}
_SEQUENCES = {"vector", "list", "deque", "set", "unordered_set", "array", "queue", "stack", "span"}
_MAPS = {"map", "unordered_map", "multimap", "unordered_multimap"}
_SPECIFIERS = ("struct_specifier", "class_specifier", "union_specifier", "enum_specifier")
_CALLED = re.compile(r"(\.|->|#)? ?\b([A-Za-z_][\w:]*)\s*\(")
_ASSIGNED = re.compile(r"[.>](\w++)\s*+=\s*+&?([A-Za-z_][\w:]*+)\s*+[;,]", re.ASCII)
_KERNEL_EXPORT = re.compile(rb"\nEXPORT_SYMBOL\w*\((\w+)")
_KEYWORDS = {"if", "for", "while", "switch", "return", "sizeof", "defined", "catch", "else"}


class CSyntax(Syntax):
    NAME = "c"
    FILES = r"\.c$"
    COUNTS_ARGUMENTS = True
    NAMES = frozenset({"identifier", "type_identifier", "namespace_identifier", "field_identifier"})
    MEMBERS = {"field_expression": ("argument", "field")}
    CALLS = {"call_expression": "function"}
    TYPED = dict.fromkeys(
        ("cast_expression", "new_expression", "compound_literal_expression"), "type"
    )
    ITEMS = {"subscript_expression": "argument"}
    WRAPPERS = {
        "parenthesized_expression": "",
        "pointer_expression": "argument",
        "conditional_expression": "consequence",
        "type_descriptor": "type",
        "dependent_name": "",
        "dependent_type": "",
        **dict.fromkeys((*TEMPLATES, *_SPECIFIERS), "name"),
    }
    LITERALS = frozenset({"primitive_type", "sized_type_specifier", "string_literal"})
    SELF_NAMES = SUPER_NAMES = frozenset()

    def grammar(self) -> object:
        return tree_sitter_c.language()

    def prepare(self, source: bytes) -> bytes:
        return prepare(source)

    def without_bodies(self, prepared: bytes) -> bytes:
        """Not in C++, whose grammar reads `f() {};` as a variable."""
        return blank_bodies(prepared, self.NAME) if self.NAME == "c" else prepared

    def name(self, node: Node) -> str:
        if node.type == "identifier":
            return text(node)
        if node.type == "nested_namespace_specifier":
            return "".join(text(node).split()).replace("::", ".")
        return last_name(unwrap(node)[0])

    def instance(self, node: Node, context: Context) -> str:
        return UNKNOWN  # C has no methods, so no call depends on a type

    def imports(self, node: Node, context: Context) -> Iterator[Import]:
        if node.type == "preproc_include":
            yield Import(text(node.child_by_field_name("path")).strip())
        elif node.named_child_count:
            module, _, name = (chain := context.chain(node.named_children[-1])).rpartition(".")
            if any(child.type == "namespace" for child in node.children):
                yield Import(chain, "*", exported=True)
            elif module:
                yield Import(module, name, name, exported=True)

    def parameters(self, node: Node) -> Iterator[Parameter]:
        for part in node.children:
            if part.type in ("...", "variadic_parameter", "variadic_parameter_declaration"):
                yield Parameter("...", passing=Passing.REST)
            elif part.type.endswith("parameter_declaration") and part.text != b"void":
                declarator, default = map(part.child_by_field_name, ("declarator", "default_value"))
                name = unwrap(declarator)[0] if declarator else None
                written, start = part.text or b"", part.start_byte
                if default:
                    written = written[: default.start_byte - start].rstrip(b"= \t\r\n")
                if name and name.type == "identifier":
                    written = written[: name.start_byte - start] + written[name.end_byte - start :]
                else:
                    name = None
                yield Parameter(text(name), tidy_type(written), one_line(default))

    def declare(
        self, declaration: Declaration, node: Node, captures: Captures, context: Context
    ) -> Declaration | None:
        if declaration.form == Form.MACRO:
            return _macro(declaration, captures)
        if declaration.form == Form.CLASS:
            return self._class(declaration, node, captures, context)
        if declaration.form == Form.NAMESPACE:
            is_inline = node.children[0].type == "inline"
            return declaration._replace(name="") if is_inline else declaration
        name, function = unwrap(captures["name"][0])
        if declaration.form == Form.ALIAS:
            return declaration._replace(signature="")
        enclosing = context.enclosing()
        if node.type.endswith("parameter_declaration") or declaration.name in _KEYWORDS:
            return None
        if enclosing and enclosing.form == Form.FUNCTION:
            return None  # a macro that is used like `for`
        if function is None:
            return None if declaration.form == Form.FUNCTION else declaration
        listed = function.child_by_field_name("parameters")
        declaration = declaration._replace(
            form=Form.FUNCTION,
            owner=context.chain(name).rpartition(".")[0],
            parameters=tuple(self.parameters(listed)) if listed else (),
            returns=tidy_type((node.text or b"")[: _type_length(node, name, captures)]),
            modifiers=tuple(modifiers_of(node, name, enclosing, context)),
            signature=signature_of(node, function, context),
        )
        in_class = declaration.owner or (enclosing and enclosing.form == Form.CLASS)
        if "type" not in captures and not in_class:
            return _made_by_macro(declaration, listed)
        constructs = enclosing and enclosing.name == declaration.name.lstrip("~")
        is_method = in_class and ("type" in captures or constructs) and "_" not in declaration.name
        if declaration.name.isupper() and not declaration.has_body and not is_method:
            return None  # a macro
        return declaration

    def finish(self, root: Node, context: Context) -> None:
        """The entries of dispatch tables: fields that are named after the function they hold.

        Also what `EXPORT_SYMBOL` names.
        """
        if exported := _KERNEL_EXPORT.findall(context.source):
            context.details["exported"] = [name.decode() for name in exported]
        context.details["dispatch"] = [
            (field, function.replace("::", "."))
            for field, function in _ASSIGNED.findall(text(root))
            if len(name := function.rpartition(":")[2]) >= MIN_DISPATCHED and name in field
        ]

    def _class(
        self, declaration: Declaration, node: Node, captures: Captures, context: Context
    ) -> Declaration:
        if "name" in captures:
            owner = context.chain(captures["name"][0]).rpartition(".")[0]
            declaration = declaration._replace(owner=owner)
        elif node.parent and node.parent.type == "type_definition":
            alias = node.parent.child_by_field_name("declarator")
            declaration = declaration._replace(name=self.name(alias) if alias else "")
        clauses = (child for child in node.children if child.type == "base_class_clause")
        bases = (base for clause in clauses for base in clause.named_children)
        body = captures["body"][0]
        return declaration._replace(
            bases=tuple(context.chain(base) for base in bases if base.type != "access_specifier"),
            modifiers=tuple(modifiers_of(node, body, context.enclosing(), context)),
        )


class CppSyntax(CSyntax):
    """Headers too, since nothing in its name tells a header of C from one of C++."""

    NAME = "cpp"
    FILES = r"\.(cc|cpp|cxx|c\+\+|cu|hip|h|hh|hpp|hxx|cuh|inc|inl|ipp|tcc|tpp|h\.in|hpp\.in)$"
    QUERIES = ("c", "cpp")
    SELF_NAMES = frozenset({"this"})

    def grammar(self) -> object:
        return tree_sitter_cpp.language()

    def chain(self, node: Node, context: Context) -> str:
        kind, field = node.type, node.child_by_field_name
        if kind == "field_expression":
            return f"{context.chain(field('argument'))}.{last_name(field('field'))}"
        if kind == "qualified_identifier":
            return ".".join(qualified_names(node))
        if kind == "nested_namespace_specifier":
            return self.name(node)
        if kind == "call_expression":
            name, arguments = template_parts(field("function"))
            if arguments and (name in _CASTS or name in _MAKERS or name.endswith("pointer_cast")):
                return self.instance(arguments[0], context)
        return super().chain(node, context)

    def instance(self, node: Node, context: Context) -> str:
        name, arguments = template_parts(node)
        if arguments and name in _POINTERS:
            return self.instance(arguments[0], context)
        if (arguments and name in _SEQUENCES) or (len(arguments) > 1 and name in _MAPS):
            return f"{self.instance(arguments[1 if name in _MAPS else 0], context)}.{MANY}"
        chain = context.chain(node)
        return chain if chain in (UNKNOWN, OUTSIDE) else f"{chain}.{INSTANCE}"

    def callee(self, node: Node, captures: Captures, context: Context) -> str:
        enclosing = context.enclosing()
        if "construction" in captures and not (enclosing and enclosing.form == Form.FUNCTION):
            return f"{OUTSIDE}.{CALL}"  # outside a function, `T f(U);` is a prototype
        name, arguments = template_parts(captures["callee"][0] if "callee" in captures else None)
        if arguments and name in _MAKERS:
            return context.chain(arguments[0])
        return super().callee(node, captures, context)

    def finish(self, root: Node, context: Context) -> None:
        """Also the static functions that the file itself uses, which matters in a header."""
        super().finish(root, context)
        if used := used_statics(root.text or b""):
            context.details["used"] = used


def _type_length(node: Node, name: Node, captures: Captures) -> int:
    return name.start_byte - node.start_byte if "type" in captures else 0


def _macro(declaration: Declaration, captures: Captures) -> Declaration | None:
    """A macro that calls or names a function. Its `bases` are the chains that it calls."""
    expansion = text(captures["expansion"][0]).strip() if "expansion" in captures else ""
    if "arguments" not in captures:
        is_alias = expansion.isidentifier() and not expansion.isupper()
        return declaration._replace(bases=(expansion,), signature="") if is_alias else None
    skipped = _KEYWORDS.union(re.findall(r"\w+", text(captures["arguments"][0])))
    chains = (
        f"{UNKNOWN}.{name}" if before else name.strip(":").replace("::", ".")
        for before, name in _CALLED.findall(re.sub(r'"(?:[^"\\]|\\.)*"', "", expansion))
        if name not in skipped and before != "#"
    )
    return declaration._replace(bases=tuple(dict.fromkeys(chains)), signature="")


def _made_by_macro(declaration: Declaration, arguments: Node | None) -> Declaration | None:
    """`ENTRY(int, f, (int x)) {` defines f, and `TEST(a, b) {` is named as it is written."""
    if not declaration.has_body:
        return None
    if not declaration.name.isupper():
        return declaration
    named = re.search(r",\s*(\w+)\s*,\s*\(", text(arguments))
    name = named[1] if named else f"{declaration.name}{one_line(arguments)}"
    return declaration._replace(name=name, parameters=(Parameter("...", passing=Passing.REST),))
