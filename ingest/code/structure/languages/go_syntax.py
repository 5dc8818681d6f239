"""Reading Go, and go.mod."""

import re
from collections.abc import Iterator
from typing import Any

import tree_sitter_go
from tree_sitter import Node

from ..outline import (
    CALL,
    INSTANCE,
    ITEM,
    MANY,
    OUTSIDE,
    UNKNOWN,
    Declaration,
    Form,
    Import,
    Parameter,
    Passing,
)
from ..syntax import Captures, Context, Manifest, Syntax, one_line, parts, text

__all__ = ["RESULT", "UNNAMED", "GoModule", "GoSyntax", "results_key"]

RESULT = "#"  # `f.#1` is the chain of the second result of f
UNNAMED = "<struct>"  # starts the made-up name of a struct that has none

# The types that hold many of another, with the field of that one.
_CONTAINERS = {
    "slice_type": "element",
    "array_type": "element",
    "implicit_length_array_type": "element",
    "map_type": "value",
    "channel_type": "value",
}


class GoModule(Manifest):
    NAME = "go.mod"
    FILES = r"(^|/)go\.mod$"

    def read(self, source: str) -> dict[str, Any]:
        found = re.search(r'^\s*module\b[\s(]*"?([\w.~/-]+)', source, re.MULTILINE)
        return {"module": found[1] if found else ""}


class GoSyntax(Syntax):
    """The details are the file's `package`, and the `results` of functions that have several."""

    NAME = "go"
    FILES = r"\.go$"
    MEMBERS = {"selector_expression": ("operand", "field")}
    TYPED = {
        "composite_literal": "type",
        "type_assertion_expression": "type",
        "type_conversion_expression": "type",
    }
    ITEMS = {"index_expression": "operand"}
    WRAPPERS = {
        "parenthesized_expression": "", "parenthesized_type": "", "pointer_type": "",
        "type_constraint": "", "type_elem": "", "generic_type": "type",
        "unary_expression": "operand", "slice_expression": "operand", "binary_expression": "left",
    }  # fmt: skip
    LITERALS = frozenset(
        {"interpreted_string_literal", "raw_string_literal", "int_literal", "float_literal"}
    )
    SELF_NAMES = SUPER_NAMES = frozenset()

    def grammar(self) -> object:
        return tree_sitter_go.language()

    def name(self, node: Node) -> str:
        """An embedded field is named after its type."""
        return text(node).partition("[")[0].rpartition(".")[2]

    def chain(self, node: Node, context: Context) -> str:
        kind = node.type
        if kind == "call_expression":
            return self._result(node, context)
        if kind == "qualified_type":  # no variable hides a package here
            return "".join(text(node).split())
        if kind == "struct_type":
            return f"{UNNAMED}{node.start_byte}"
        if kind == "unary_expression" and text(node.child(0)) == "<-":
            return f"{context.chain(node.child_by_field_name('operand'))}.{ITEM}"
        return super().chain(node, context)

    def instance(self, node: Node, context: Context) -> str:
        if node.type == "pointer_type":
            return self.instance(node.named_children[-1], context)
        if node.type in _CONTAINERS:
            inner = node.child_by_field_name(_CONTAINERS[node.type])
            return f"{self.instance(inner, context)}.{MANY}" if inner else UNKNOWN
        return OUTSIDE if node.type == "interface_type" else super().instance(node, context)

    def callee(self, node: Node, captures: Captures, context: Context) -> str:
        # Type arguments look like an index.
        return super().callee(node, captures, context).removesuffix(f".{ITEM}")

    def held(self, captures: Captures, context: Context) -> str | None:
        if "rest" in captures:
            return f"{self.instance(captures['rest'][0], context)}.{MANY}"
        if "case" in captures:
            types = captures["case"][0].children_by_field_name("type")
            return self.instance(types[0], context) if len(types) == 1 else UNKNOWN
        if "value" not in captures or "type" in captures:
            return None
        name, value = captures["name"][0], captures["value"][0]
        place = parts(name.parent).index(name)
        if "items" in captures:
            return f"{context.chain(value)}.{ITEM}" if place else UNKNOWN
        values = parts(value) if value.type == "expression_list" else [value]
        if place < len(values):
            return context.chain(values[place])
        first = context.chain(values[0]) if values else UNKNOWN
        return f"{first.removesuffix(CALL)}{RESULT}{place}" if first.endswith(CALL) else OUTSIDE

    def imports(self, node: Node, context: Context) -> Iterator[Import]:
        path = text(node.child_by_field_name("path")).strip('"`')
        alias = text(node.child_by_field_name("name"))
        yield Import(path, "*") if alias == "." else Import(path, alias=alias)

    def parameters(self, node: Node) -> Iterator[Parameter]:
        for part, name, written in _listed(node):
            is_rest = part.type == "variadic_parameter_declaration"
            passing = Passing.REST if is_rest else Passing.POSITION
            yield Parameter(name, _spelled(written), passing=passing)

    def declare(
        self, declaration: Declaration, node: Node, captures: Captures, context: Context
    ) -> Declaration | None:
        if declaration.form == Form.FUNCTION:
            return self._function(declaration, node, captures, context)
        if node.type == "struct_type":
            if node.parent and node.parent.type == "type_spec":
                return None
            bases = tuple(map(context.chain, _embedded(node)))
            return declaration._replace(name=context.chain(node), signature="", bases=bases)
        if node.type == "type_spec":
            return self._type(declaration, captures["type"][0], context)
        if declaration.name == "_" or node.type.endswith("parameter_declaration"):
            return None
        return declaration._replace(returns=_spelled(node.child_by_field_name("type")))

    def finish(self, root: Node, context: Context) -> None:
        clause = next((each for each in root.children if each.type == "package_clause"), None)
        context.details["package"] = text(parts(clause)[0]) if parts(clause) else ""

    def _result(self, call: Node, context: Context) -> str:
        function = context.chain(call.child_by_field_name("function"))
        if function in ("new", "make", "append"):
            for first in parts(call.child_by_field_name("arguments")):
                is_value = function == "append"
                return context.chain(first) if is_value else self.instance(first, context)
        if function.endswith(INSTANCE):  # a variable that holds a function
            return UNKNOWN
        return f"{function.removesuffix(f'.{ITEM}')}.{CALL}"

    def _function(
        self, declaration: Declaration, node: Node, captures: Captures, context: Context
    ) -> Declaration:
        result = node.child_by_field_name("result")
        chains = [self.instance(written, context) for written in _results(result)]
        if len(chains) > 1:
            context.details.setdefault("results", {})[results_key(declaration)] = chains
        modifiers: tuple[str, ...] = ()
        if node.type == "method_elem":
            modifiers = ("abstract",)
        elif "owner" in captures and captures["owner"][0].type == "pointer_type":
            modifiers = ("pointer receiver",)
        return declaration._replace(
            type=chains[0] if chains else OUTSIDE,
            returns=_spelled_results(result),
            modifiers=modifiers,
        )

    def _type(self, declaration: Declaration, written: Node, context: Context) -> Declaration:
        """Its `returns` and `type` are what it is made from, unless it lists members."""
        if written.type not in ("struct_type", "interface_type"):
            return declaration._replace(
                signature=f"type {declaration.signature}", returns=_spelled(written), has_body=True
            )
        keyword = written.type.removesuffix("_type")
        return declaration._replace(
            signature=f"type {declaration.signature.partition('{')[0].strip()}",
            returns="",
            type="",
            has_body=True,
            bases=tuple(map(context.chain, _embedded(written))),
            modifiers=(keyword,),
        )


def results_key(function: Declaration) -> str:
    return f"{function.name}:{function.start}"


def _embedded(node: Node) -> list[Node | None]:
    """The types that a struct or an interface embeds."""
    if node.type == "interface_type":
        return [each for each in parts(node) if each.type == "type_elem" and len(parts(each)) == 1]
    fields = (field for body in parts(node) for field in parts(body))
    return [f.child_by_field_name("type") for f in fields if not f.child_by_field_name("name")]


def _listed(parameters: Node) -> Iterator[tuple[Node, str, Node]]:
    """The declaration, name and type of each parameter. `a, b int` is two."""
    for part in parts(parameters):
        if written := part.child_by_field_name("type"):
            for name in part.children_by_field_name("name") or [None]:
                yield part, text(name), written


def _results(result: Node | None) -> list[Node]:
    if result and result.type == "parameter_list":
        return [written for _, _, written in _listed(result)]
    return [result] if result else []


def _spelled_results(result: Node | None) -> str:
    types = [_spelled(written) for written in _results(result)]
    return f"({', '.join(types)})" if len(types) > 1 else "".join(types)


def _spelled(written: Node | None) -> str:
    """A type in one spelling, so that only another type reads differently."""
    if written and written.type == "struct_type":
        return "struct"
    if written and written.type == "function_type":
        types = [
            f"...{_spelled(own)}" if part.type.startswith("variadic") else _spelled(own)
            for part, _, own in _listed(parts(written)[0])
        ]
        results = _spelled_results(written.child_by_field_name("result"))
        return f"func({', '.join(types)}) {results}".strip()
    return one_line(written).replace("interface{}", "any")
