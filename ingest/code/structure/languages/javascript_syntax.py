"""Reading JavaScript and TypeScript.

An outline's details hold `exports` (the chain of each exported name), `whole` (the chain of
`module.exports`), `stars` (the modules of `export *`), `places` (the index of the declaration that
starts at a byte), `unbound` (the indexes of those that no bare name refers to) and `takes` (the
chains of each function's parameters, by its index). A file that makes exports at run time has the
words that it `quotes`.
"""

import re
from collections.abc import Iterator

import tree_sitter_typescript
from tree_sitter import Node

from ..outline import INSTANCE, ROOT, UNKNOWN, Declaration, Form, Import, Parameter, Passing
from ..syntax import Captures, Context, first_part, one_line, parts, text
from .javascript_bindings import Binding, binding_of, bound_as, is_kept, needs_place
from .javascript_chains import (
    DECLARING,
    JavaScriptChains,
    from_module,
    place,
    specifier,
    unquoted,
)

__all__ = ["OBJECT", "JavaScriptSyntax", "TypeScriptSyntax"]

OBJECT = "object"  # the modifier of an object literal, which is kept as a class

_MODIFIERS = {"accessibility_modifier", "static", "async", "abstract", "readonly", "get", "set"}
# An export whose name is computed, or exports that are copied from an object.
_COMPUTED_EXPORT = re.compile(
    rb"""exports(?:\[(?!["'])[^\]\n]*\]\s*=[^=]|,\s*+(?!["']__esModule)(?=[\w"'{]))"""
)
_COMPUTES = re.compile(rb"(?:defineProperty|defineProperties|assign)\(\s*(?:module\.)?\Z")
_GENERIC_LINE = re.compile(rb"\n[ \t]++<")
# The indentation of a `<T extends` that follows the result of another signature.
_CALL_SIGNATURE = re.compile(rb"(?<=[\w>\]])(\s*\n[ \t]*)[ \t](?=<\s*\w+ (?:extends|=) )")


class TypeScriptSyntax(JavaScriptChains):
    NAME = "typescript"
    FILES = r"\.[cm]?ts$"

    def grammar(self) -> object:
        return tree_sitter_typescript.language_typescript()

    def prepare(self, source: bytes) -> bytes:
        """The grammar knows no `export type *`, and runs generic call signatures together."""
        source = source.replace(b"export type * ", b"export      * ")
        if self.NAME == "typescript" and _GENERIC_LINE.search(source):
            return _CALL_SIGNATURE.sub(rb"\1;", source)
        return source

    def name(self, node: Node) -> str:
        return unquoted(node) if node.type == "string" else one_line(node)

    def imports(self, node: Node, context: Context) -> Iterator[Import]:
        if node.type == "call_expression":
            if module := specifier(node):
                yield Import(module)
        elif node.type == "assignment_expression":
            name = text(node.child(0)).partition("exports")[2].removeprefix(".")
            _export(name, context.chain(node), context)
        else:
            module = unquoted(node.child_by_field_name("source"))
            if module:
                yield Import(module)
            if node.type == "import_statement":
                yield from _imported(node, module)
            elif context.enclosing() is None:
                self._read_export(node, module, context)
            else:  # a namespace exports names of its file, which are imports with no module
                for clause in (each for each in node.children if each.type == "export_clause"):
                    yield from (Import(module, *names, True) for names in _specifiers(clause))

    def parameters(self, node: Node) -> Iterator[Parameter]:
        if node.type == "identifier":
            yield Parameter(text(node))
        for part in node.named_children:
            name, written, default = map(part.child_by_field_name, ("pattern", "type", "value"))
            if name and name.type != "this":
                optional = "undefined" if part.type == "optional_parameter" else ""
                yield Parameter(
                    one_line(name).removeprefix("..."),
                    one_line(written).lstrip(": "),
                    one_line(default) or optional,
                    Passing.REST if name.type == "rest_pattern" else Passing.POSITION,
                )

    def callee(self, node: Node, captures: Captures, context: Context) -> str:
        """`f.call(x)` calls `f`."""
        chain = super().callee(node, captures, context)
        return chain.removesuffix(".call").removesuffix(".apply")

    def declare(
        self, declaration: Declaration, node: Node, captures: Captures, context: Context
    ) -> Declaration | None:
        declaration = declaration._replace(returns=declaration.returns.lstrip(": "))
        if declaration.form in (Form.VARIABLE, Form.ALIAS):
            if not is_kept(declaration, node, captures, context):
                return None
            return declaration._replace(modifiers=_modifiers(node, context))
        binding = Binding(node, declaration.name)
        if node.type in DECLARING:
            binding = binding_of(node, context)
            if not binding.name and not needs_place(node):
                return None
            declaration = bound_as(declaration, node, binding, context)
        index = len(context.spans)
        context.details.setdefault("places", {})[place(node)] = index
        if binding.owner == ROOT:
            context.details.setdefault("unbound", []).append(index)
        if any(parameter.type for parameter in declaration.parameters):
            listed = [
                each for each in parts(captures["parameters"][0]) if text(each)[:5] != "this:"
            ]
            types = (each.child_by_field_name("type") for each in listed)
            chains = [self.instance(each, context) if each else UNKNOWN for each in types]
            context.details.setdefault("takes", {})[str(index)] = chains
        if declaration.form == Form.CLASS:
            declaration = declaration._replace(bases=tuple(self._bases(node, context)))
        modifiers = _modifiers(node, context)
        if binding.node != node:
            modifiers += _modifiers(binding.node, context)
        return declaration._replace(modifiers=(OBJECT,) if node.type == "object" else modifiers)

    def finish(self, root: Node, context: Context) -> None:
        source = context.source
        for found in _COMPUTED_EXPORT.finditer(source):
            before = source[max(found.start() - 40, 0) : found.start()]
            if b"[" in found[0] or _COMPUTES.search(before):
                words = re.findall(rb"""["'](\w+)["']""", source)
                context.details["quotes"] = sorted({word.decode() for word in words})
                return

    def _bases(self, node: Node, context: Context) -> Iterator[str]:
        """What it extends, implements, spreads or intersects."""
        for child in node.named_children:
            if child.type == "spread_element":
                yield context.chain(child)
            elif node.type == "intersection_type":
                if child.type == node.type:
                    yield from self._bases(child, context)
                else:
                    yield self.instance(child, context).removesuffix(f".{INSTANCE}")
            elif child.type == "class_heritage":
                yield from self._bases(child, context)
            elif child.type == "extends_clause":
                yield context.chain(child.child_by_field_name("value"))
            elif child.type in ("implements_clause", "extends_type_clause"):
                for base in child.named_children:
                    yield self.instance(base, context).removesuffix(f".{INSTANCE}")

    def _read_export(self, node: Node, module: str, context: Context) -> None:
        words = {child.type: child for child in node.children}
        source = f"{from_module(module)}." if module else ""
        declared = node.child_by_field_name("declaration")
        if declared and declared.type == "ambient_declaration":
            declared = first_part(declared)
        if declared:
            for name in self._declared_names(declared, context):
                _export("default" if "default" in words else name, name, context)
        elif "default" in words:
            _export("default", context.chain(node.child_by_field_name("value")), context)
        elif "=" in words:
            _export("", context.chain(words["="].next_named_sibling), context)
        elif "namespace_export" in words:
            name = unquoted(words["namespace_export"].children[-1])
            _export(name, from_module(module), context)
        elif "export_clause" in words:
            for name, alias in _specifiers(words["export_clause"]):
                _export(alias, source + name, context)
        elif module:
            context.details.setdefault("stars", []).append(module)

    def _declared_names(self, node: Node, context: Context) -> Iterator[str]:
        if name := node.child_by_field_name("name"):
            yield text(name).partition(".")[0]
        for child in node.named_children:
            if child.type == "variable_declarator":
                bound = self.unpack(child.children[0], UNKNOWN, context)
                yield from (name for name, _ in bound)


class JavaScriptSyntax(TypeScriptSyntax):
    """The grammar of TSX also reads JavaScript, JSX and most of Flow's annotations."""

    NAME = "javascript"
    FILES = r"\.([cm]?js|[jt]sx)$"
    QUERIES = ("typescript", "jsx")

    def grammar(self) -> object:
        return tree_sitter_typescript.language_tsx()


def _export(name: str, chain: str, context: Context) -> None:
    if not name:
        context.details["whole"] = chain
    elif "." not in name:
        context.details.setdefault("exports", {})[name] = chain


def _specifiers(clause: Node) -> Iterator[tuple[str, str]]:
    for each in clause.named_children:
        if name := unquoted(each.child_by_field_name("name")):
            yield name, unquoted(each.child_by_field_name("alias")) or name


def _imported(statement: Node, module: str) -> Iterator[Import]:
    for clause in statement.named_children:
        if clause.type == "import_require_clause":
            source = unquoted(clause.child_by_field_name("source"))
            yield Import(source, alias=text(clause.child(0)))
        for part in clause.named_children if clause.type == "import_clause" else ():
            if part.type == "identifier":
                yield Import(module, "default", text(part))
            elif part.type == "namespace_import":
                yield Import(module, alias=text(part.children[-1]))
            else:
                yield from (Import(module, *names) for names in _specifiers(part))


def _is_kept_in_namespace(node: Node) -> bool:
    """Whether a namespace that exports some of its statements does not export this one."""
    statement = node.parent if node.type == "variable_declarator" else node
    block = statement and statement.parent
    if not (block and block.parent and block.parent.type == "internal_module"):
        return False
    is_ambient = block.parent.parent and block.parent.parent.type == "ambient_declaration"
    return not is_ambient and any(each.type == "export_statement" for each in block.children)


def _modifiers(node: Node, context: Context) -> tuple[str, ...]:
    """With `internal` where the comment above says `@internal`, or a namespace hides it."""
    children = {child.type: child for child in node.children}
    found = [text(child) for kind, child in children.items() if kind in _MODIFIERS]
    if "?" in children:
        found.append("optional")
    if _is_kept_in_namespace(node):
        found.append("internal")
    elif b"@internal" in context.source[max(node.start_byte - 2000, 0) : node.start_byte]:
        while (outer := node.parent) and outer.start_point[0] == node.start_point[0]:
            if outer.type not in ("export_statement", "ambient_declaration", "lexical_declaration"):
                break
            node = outer
        above = node.prev_named_sibling
        if above and above.type == "comment" and "@internal" in text(above):
            found.append("internal")
    return tuple(found)
