"""Reading Python."""

import re
from collections.abc import Iterator

import tree_sitter_python
from tree_sitter import Node

from ..outline import (
    INSTANCE,
    MANY,
    OUTSIDE,
    SELF,
    SUPER,
    UNKNOWN,
    Declaration,
    Form,
    Import,
    Parameter,
    Passing,
)
from ..syntax import Captures, Context, Syntax, one_line, parts, text

__all__ = ["PythonSyntax"]

# Generic types that stand for their first argument, and those that hold many of one.
_TRANSPARENT = {"Optional", "Union", "Final", "ClassVar", "Annotated", "type", "Type"}
_SEQUENCES = {
    "list", "List", "set", "Set", "frozenset", "tuple", "Tuple", "deque", "Sequence", "Iterable",
    "Iterator", "Collection", "Generator", "MutableSequence", "AbstractSet",
}  # fmt: skip
_MAPPINGS = {"dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "OrderedDict"}
_RESTS = {"list_splat_pattern": Passing.REST, "dictionary_splat_pattern": Passing.NAMED_REST}


class PythonSyntax(Syntax):
    NAME = "python"
    FILES = r"\.pyi?$"
    MEMBERS = {"attribute": ("object", "attribute")}
    CALLS = {"call": "function"}
    ITEMS = {"subscript": "value"}
    WRAPPERS = {"parenthesized_expression": "", "await": "", "type": "", "assignment": "right"}
    LITERALS = frozenset(
        {"string", "concatenated_string", "integer", "float", "true", "false", "list", "tuple"}
        | {"dictionary", "set", "dictionary_comprehension"}
    )
    SELF_NAMES = frozenset({"self", "cls"})
    SUPER_NAMES = frozenset()

    def grammar(self) -> object:
        return tree_sitter_python.language()

    def chain(self, node: Node, context: Context) -> str:
        kind = node.type
        if kind == "call":
            name, arguments = text(node.child(0)), node.named_children[-1].named_children
            if name == "super":
                return SUPER
            if name in ("cast", "typing.cast", "t.cast") and arguments:
                return self.instance(arguments[0], context)
        elif kind == "subscript" and node.parent and node.parent.type == "argument_list":
            if node.parent.parent and node.parent.parent.type == "class_definition":
                return context.chain(node.child(0))  # a generic base
        elif kind == "list_comprehension":
            item = context.chain(node.child_by_field_name("body"))
            return OUTSIDE if item.startswith(UNKNOWN) else f"{item}.{MANY}"
        elif kind in ("boolean_operator", "conditional_expression"):
            options = (context.chain(node.named_children[side]) for side in (0, -1))
            return next((each for each in options if each[0] not in (UNKNOWN, OUTSIDE)), UNKNOWN)
        return super().chain(node, context)

    def instance(self, node: Node, context: Context) -> str:
        # Annotations may be quoted, so they are read as text.
        return _annotated(re.sub(r"""["'\s]""", "", text(node)))

    def imports(self, node: Node, context: Context) -> Iterator[Import]:
        source = node.child_by_field_name("module_name")
        module = "".join(text(source).split())
        if any(child.type == "wildcard_import" for child in node.children):
            yield Import(module, "*", exported=True)
        for each in node.children_by_field_name("name"):
            name = text(each.child_by_field_name("name") or each)
            alias = text(each.child_by_field_name("alias"))
            if source:
                yield Import(module, name, alias or name, exported=True)
                if alias == name:
                    context.details.setdefault("reexports", []).append(name)
            elif alias or "." not in name:
                yield Import(name, alias=alias or name, exported=True)
            else:  # `import a.b` binds `a`
                yield Import(name, alias=name.partition(".")[0])

    def parameters(self, node: Node) -> Iterator[Parameter]:
        listed = parts(node)
        only_by_position = any(part.type == "positional_separator" for part in listed)
        passing = Passing.POSITION if only_by_position else Passing.POSITION_OR_NAME
        for part in listed:
            if part.type == "positional_separator":
                passing = Passing.POSITION_OR_NAME
            elif part.type == "keyword_separator":
                passing = Passing.NAME
            else:
                name = part.named_children[0] if part.type.endswith("parameter") else part
                written, default = map(part.child_by_field_name, ("type", "value"))
                own = _RESTS.get(name.type, passing)
                yield Parameter(text(name).lstrip("*"), one_line(written), one_line(default), own)
                if own == Passing.REST:
                    passing = Passing.NAME

    def declare(
        self, declaration: Declaration, node: Node, captures: Captures, context: Context
    ) -> Declaration | None:
        if declaration.form == Form.VARIABLE:
            return declaration if "field" in captures or node.type == "assignment" else None
        decorators = []
        if node.parent and node.parent.type == "decorated_definition":
            written = (text(each) for each in node.parent.children if each.type == "decorator")
            decorators = [each[1:].partition("(")[0].strip().rpartition(".")[2] for each in written]
            declaration = declaration._replace(start=node.parent.start_point[0] + 1)
        parameters, enclosing = declaration.parameters, context.enclosing()
        is_bound = enclosing and enclosing.form == Form.CLASS and "staticmethod" not in decorators
        if is_bound and parameters and parameters[0].passing != Passing.REST:
            parameters = parameters[1:]
        held = declaration.type
        if "contextmanager" in decorators:
            held = held.removesuffix(f".{MANY}")
        return declaration._replace(
            modifiers=tuple(decorators),
            parameters=parameters,
            type=held,
            has_body="overload" not in decorators,
        )

    def finish(self, root: Node, context: Context) -> None:
        """`__all__`, and the modules whose own `__all__` it takes in.

        The names that the module's `__getattr__` quotes are `lazy`. A `script` is made to be run.
        """
        if context.source.startswith(b"#!") and not re.search(
            rb"(?m)^__(all|version)__", context.source
        ):
            context.details["script"] = True
        for statement in root.children:
            if text(statement.child_by_field_name("name")) == "__getattr__":
                context.details["lazy"] = re.findall(r"""["'](\w+)["']""", text(statement))
            if statement.type == "expression_statement" and (
                re.match(rb"__all__\s*(:|\+?=|\.extend|\.append)", statement.text or b"")
            ):
                written = re.sub(r"#.*", "", text(statement))
                context.details.setdefault("all", []).extend(
                    re.findall(r"""["'](\w+)["']""", written)
                )
                context.details.setdefault("all_of", []).extend(
                    re.findall(r"([\w.]+)\.__all__", written)
                )


def _annotated(annotation: str) -> str:
    """The chain of a value with this annotation. Of a union, only the first type is kept."""
    options = [option for option in _split(annotation, "|") if option != "None"]
    if not options:
        return OUTSIDE
    name, _, inside = options[0].partition("[")
    last, arguments = name.rpartition(".")[2], _split(inside.removesuffix("]"), ",")
    if inside and last in _TRANSPARENT:
        return _annotated(arguments[0])
    if inside and (last in _SEQUENCES or last in _MAPPINGS):
        item = _annotated(arguments[-1 if last in _MAPPINGS else 0])
        return OUTSIDE if item.startswith(UNKNOWN) else f"{item}.{MANY}"
    if last in ("Any", "object") or not name.replace(".", "").isidentifier():
        return UNKNOWN
    return SELF if last == "Self" else f"{name}.{INSTANCE}"


def _split(written: str, separator: str) -> list[str]:
    """Split where no bracket is open."""
    pieces: list[str] = []
    for piece in written.split(separator):
        if pieces and pieces[-1].count("[") > pieces[-1].count("]"):
            pieces[-1] += separator + piece
        else:
            pieces.append(piece)
    return pieces
