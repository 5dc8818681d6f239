"""The chains of JavaScript's expressions and patterns, and of TypeScript's types.

Functions, classes and objects are values, and so are modules. A chain may therefore start with
`<at BYTE>`, the declaration that starts there, or with `<from SPECIFIER>`, a module. The step
`<takes N>` leads from a function to the type of its parameter N, which gives callbacks their types.
"""

from collections.abc import Iterator

from tree_sitter import Node

from ..outline import CALL, ITEM, MANY, OUTSIDE, ROOT, SELF, UNKNOWN
from ..syntax import Context, Syntax, parts, text

__all__ = [
    "AT", "DECLARING", "FROM", "FUNCTIONS", "LITERAL_CLASSES", "TAKES",
    "JavaScriptChains", "from_module", "place", "specifier", "specifier_in", "unquoted",
    "wrapped_by",
]  # fmt: skip

AT, FROM, TAKES = "<at ", "<from ", "<takes "
FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
LITERAL_CLASSES = frozenset({"object", "object_type", "intersection_type"})
DECLARING = FUNCTIONS | LITERAL_CLASSES | {"class", "function_type"}

# Functions whose result stands for their first argument.
_WRAPPING = {
    "memo", "forwardRef", "useCallback", "debounce", "throttle", "once", "memoize", "freeze",
}  # fmt: skip
# Generic types that stand for their first argument, and those that hold many of their last.
_TRANSPARENT = {
    "Promise", "PromiseLike", "Awaited", "Readonly", "Partial", "Required", "NonNullable", "Omit",
    "Pick", "Exclude", "InstanceType",
}  # fmt: skip
_CONTAINERS = {
    "Array", "ReadonlyArray", "Set", "ReadonlySet", "Iterable", "Map", "ReadonlyMap", "WeakMap",
    "Record",
}  # fmt: skip
# Methods that pass each item to their callback.
_ITERATING = {"forEach", "map", "flatMap", "filter", "find", "findIndex", "some", "every", "sort"}
_OWN_THIS = {"class_body", "function_declaration", "function_expression", "method_definition"}


def place(node: Node) -> str:
    return f"{AT}{node.start_byte}>"


def from_module(name: str) -> str:
    """A step cannot hold a dot."""
    return f"{FROM}{name.replace('.', '|')}>"


def specifier_in(step: str) -> str:
    return step[len(FROM) : -1].replace("|", ".")


def unquoted(node: Node | None) -> str:
    return text(node).strip("'\"`")


def specifier(call: Node) -> str:
    """The module that a `require()` or an `import()` names, unless that is computed."""
    first = _first_argument(call)
    if first and first.type in ("string", "template_string") and "${" not in text(first):
        return unquoted(first)
    return ""


def wrapped_by(call: Node) -> Node | None:
    """The `f` of `memo(f)` and the like."""
    function = call.child_by_field_name("function")
    if function and function.type == "member_expression":
        function = function.child_by_field_name("property")
    is_name = function and function.type.endswith("identifier")
    return _first_argument(call) if is_name and text(function) in _WRAPPING else None


def _first_argument(call: Node) -> Node | None:
    return next(iter(parts(call.child_by_field_name("arguments"))), None)


class JavaScriptChains(Syntax):
    NAMES = frozenset({"identifier", "type_identifier", "shorthand_property_identifier"})
    MEMBERS = {
        "member_expression": ("object", "property"),
        "nested_identifier": ("object", "property"),
        "nested_type_identifier": ("module", "name"),
    }
    TYPED = {"new_expression": "constructor"}
    ITEMS = {"subscript_expression": "object"}
    WRAPPERS = {
        "parenthesized_expression": "",
        "await_expression": "",
        "non_null_expression": "",
        "type_assertion": "",
        "spread_element": "",
        "assignment_expression": "right",
        "augmented_assignment_expression": "left",
        "generic_type": "name",
    }
    LITERALS = frozenset({"string", "template_string", "regex", "number", "true", "false"})
    SELF_NAMES = frozenset()

    def chain(self, node: Node, context: Context) -> str:
        kind, field = node.type, node.child_by_field_name
        if kind in ("identifier", "member_expression"):
            if node.end_byte - node.start_byte < 15 and text(node) in ("exports", "module.exports"):
                return context.local("exports", node) or ROOT
            return super().chain(node, context).removesuffix(".prototype")
        if kind in DECLARING:
            return place(node)
        if kind == "this":
            return self._this(node, context)
        if kind == "call_expression":
            return self._result(node, context)
        if kind == "as_expression" and node.named_child_count > 1:
            return self.instance(node.named_children[-1], context)
        if kind in ("as_expression", "satisfies_expression", "instantiation_expression"):
            return context.chain(node.named_children[0])
        if kind == "ternary_expression":
            return _first_known(context, field("consequence"), field("alternative"))
        if kind == "binary_expression" and text(field("operator")) in ("||", "??"):
            return _first_known(context, field("left"), field("right"))
        if kind == "new_expression" and text(field("constructor")) in _CONTAINERS:
            items = field("type_arguments")
            return self._many(items.named_children[-1], context) if items else UNKNOWN
        return super().chain(node, context)

    def instance(self, node: Node, context: Context) -> str:
        """Of a union, only the first type that may be the project's is kept."""
        kind = node.type
        if kind in DECLARING:
            return place(node)
        if kind in ("this_type", "predefined_type", "literal_type"):
            is_open = text(node) in ("any", "unknown", "object")
            return SELF if kind == "this_type" else UNKNOWN if is_open else OUTSIDE
        inner = parts(node)
        if kind in ("type_annotation", "parenthesized_type", "readonly_type") and inner:
            return self.instance(inner[0], context)
        if kind == "union_type":
            options = (self.instance(part, context) for part in inner)
            return next((each for each in options if not each.startswith(OUTSIDE)), OUTSIDE)
        if kind == "array_type":
            return self._many(inner[0], context)
        if kind == "type_query":
            return context.chain(inner[0])
        if kind == "lookup_type" and text(inner[-1]).startswith(("'", '"')):
            return f"{self.instance(inner[0], context)}.{unquoted(inner[-1])}"
        if kind == "generic_type" and (arguments := inner[-1].named_children):
            name = text(inner[0])
            if name in _TRANSPARENT:
                return self.instance(arguments[0], context)
            if name in _CONTAINERS:
                return self._many(arguments[-1], context)
            if name == "ReturnType":
                return f"{self.instance(arguments[0], context)}.{CALL}"
        return super().instance(node, context)

    def unpack(self, pattern: Node, chain: str, context: Context) -> Iterator[tuple[str, str]]:
        if chain == UNKNOWN:
            chain = self._given(pattern, context)
        return _bound(pattern, chain)

    def _given(self, pattern: Node, context: Context) -> str:
        """What a parameter with no type holds, by the place where its function is written."""
        function, index = pattern.parent, 0
        if function and function.type.endswith("_parameter") and (listed := function.parent):
            function, index = listed.parent, parts(listed).index(function)
        if function is None or function.type not in (*FUNCTIONS, "method_definition"):
            return UNKNOWN
        expected = self._expected(function, context)
        receiver, _, method = expected.removesuffix(f".{TAKES}0>").rpartition(".")
        if index == 0 and expected.endswith(">") and method in (*_ITERATING, "then"):
            return receiver if method == "then" else f"{receiver}.{ITEM}"
        return UNKNOWN if expected.startswith(UNKNOWN) else f"{expected}.{TAKES}{index}>"

    def _expected(self, node: Node, context: Context) -> str:
        """The type that the code around an expression asks of it."""
        outer = node.parent
        if outer is None or outer.parent is None:
            return UNKNOWN
        kind, field = outer.type, outer.child_by_field_name
        if kind == "arguments":
            callee = outer.parent.child_by_field_name("constructor") or outer.parent.child(0)
            return f"{context.chain(callee)}.{TAKES}{parts(outer).index(node)}>"
        if kind == "pair":
            return f"{self._expected(outer.parent, context)}.{unquoted(field('key'))}"
        if kind == "object":
            return f"{self._expected(outer, context)}.{text(node.child_by_field_name('name'))}"
        if kind == "parenthesized_expression":
            return self._expected(outer, context)
        if kind in ("as_expression", "satisfies_expression"):
            return self.instance(outer.named_children[-1], context)
        if kind == "return_statement":
            while outer.parent and not outer.child_by_field_name("parameters"):
                outer = outer.parent
        written = outer.child_by_field_name("return_type") or field("type")
        return self.instance(written, context) if written else UNKNOWN

    def _many(self, item: Node, context: Context) -> str:
        chain = self.instance(item, context)
        return chain if chain.startswith(OUTSIDE) else f"{chain}.{MANY}"

    def _result(self, call: Node, context: Context) -> str:
        if inner := wrapped_by(call):
            return context.chain(inner)
        function = context.chain(call.child_by_field_name("function"))
        if function == "require" or (call.children[0].type == "import"):
            return from_module(name) if (name := specifier(call)) else UNKNOWN
        if function.endswith(".bind"):
            return function.removesuffix(".bind")
        return UNKNOWN if function.endswith((".map", ".then")) else f"{function}.{CALL}"

    def _this(self, node: Node, context: Context) -> str:
        around = node.parent
        while around and around.type not in _OWN_THIS:
            around = around.parent
        outer = around.parent if around else None
        if around is None or outer is None:
            return UNKNOWN
        if outer.type in ("class_body", "pair"):
            outer = outer.parent or outer
        elif around.type.startswith("function"):
            if declared := context.local("this", node):
                return declared
            left = outer.child_by_field_name("left")
            if left and left.type == "member_expression":
                return context.chain(left.child_by_field_name("object"))
            name = text(around.child_by_field_name("name") or outer.child_by_field_name("name"))
            return place(around) if name[:1].isupper() else UNKNOWN  # a constructor
        return place(outer)


def _first_known(context: Context, *nodes: Node | None) -> str:
    options = map(context.chain, nodes)
    return next((each for each in options if each[0] not in (UNKNOWN, OUTSIDE)), UNKNOWN)


def _bound(pattern: Node | None, chain: str) -> Iterator[tuple[str, str]]:
    if pattern is None:
        return
    kind, field = pattern.type, pattern.child_by_field_name
    if kind in ("identifier", "this"):
        yield text(pattern), chain
    elif kind == "shorthand_property_identifier_pattern":
        yield text(pattern), f"{chain}.{text(pattern)}"
    elif kind == "pair_pattern":
        key = unquoted(field("key"))
        yield from _bound(field("value"), f"{chain}.{key}" if key.isidentifier() else UNKNOWN)
    elif kind.endswith("assignment_pattern"):
        yield from _bound(field("left"), chain)
    elif kind.endswith("_pattern"):
        for part in pattern.named_children:
            yield from _bound(part, UNKNOWN if kind == "array_pattern" else chain)
