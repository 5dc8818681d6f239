"""The outline of one file: what it declares, imports and calls. It depends on nothing else.

An expression or a type is kept as a *chain*: steps joined by dots, each a name or one of the marks
below. Local variables are replaced by what they hold. So with `Shelf shelf`, the call
`shelf.top().open()` is `Shelf.{}.top.().open`.
"""

import json
from collections.abc import Iterator, Sequence
from enum import IntEnum, StrEnum
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

__all__ = [
    "CALL", "EMPTY", "INSTANCE", "ITEM", "MANY", "OUTSIDE", "ROOT", "SELF", "SUPER", "TOP",
    "UNKNOWN", "Call", "Calls", "Declaration", "Extent", "Form", "Import", "Outline", "Parameter",
    "Passing",
]  # fmt: skip

# A chain may start with one of these instead of a name.
SELF = "<self>"  # the enclosing class, or its instance
SUPER = "<super>"  # its bases
ROOT = "<root>"  # the file's outermost scope
UNKNOWN = "?"  # it could be anything
OUTSIDE = "!"  # a literal or a built-in type, and so nothing that the project declares

CALL = "()"  # the result of calling it
INSTANCE = "{}"  # a value of this type
MANY = "<many>"  # a list, or another container, of these
ITEM = "[]"  # one item of this container

TOP = -1  # the scope of what no declaration encloses

_Tuple = TypeVar("_Tuple", bound=tuple[Any, ...])


class Extent(IntEnum):
    """How much of a file is read. Each includes those before it."""

    DECLARATIONS = 0  # with imports
    CALLS = 1  # with the reads of options
    OPTIONS = 2


class Form(StrEnum):
    FUNCTION = "function"  # a method too
    CLASS = "class"  # a struct, interface, trait or enum too
    VARIABLE = "variable"  # a field or a global, never a local
    ALIAS = "alias"  # another name for a type
    NAMESPACE = "namespace"
    EXTENSION = "extension"  # a block that adds members to its `owner`, as Rust's `impl` does
    MACRO = "macro"


class Passing(StrEnum):
    """How a caller gives a parameter."""

    POSITION = "position"
    POSITION_OR_NAME = "position or name"
    NAME = "name"
    REST = "rest"  # any number, by position
    NAMED_REST = "named rest"


class Parameter(NamedTuple):
    """`type` and `default` are as written, or empty. One with a default may be left out."""

    name: str
    type: str = ""
    default: str = ""
    passing: Passing = Passing.POSITION


class Declaration(NamedTuple):
    form: Form
    name: str
    parent: int = TOP  # the index of the declaration that encloses it
    start: int = 0  # lines, from 1
    end: int = 0
    signature: str = ""
    returns: str = ""  # as written
    type: str = ""  # a chain: what a function returns, a variable holds or an alias means
    owner: str = ""  # a chain: the class of a member that is written outside it
    has_body: bool = True
    bases: tuple[str, ...] = ()  # chains
    modifiers: tuple[str, ...] = ()  # such as static, private, or a decorator's name
    parameters: tuple[Parameter, ...] = ()  # without the receiver


class Import(NamedTuple):
    module: str  # as written
    name: str = ""  # the member that is taken; `*` for all, and empty for the module itself
    alias: str = ""  # the name that it binds, if any
    exported: bool = False  # others can import that name from here
    scope: int = TOP


class Call(NamedTuple):
    """All the calls of one chain from one scope with so many arguments. `line` is the first."""

    scope: int
    chain: str
    arguments: int  # -1 if they are not counted
    line: int
    times: int


class Calls:
    """The calls of a file. They are most of an outline, so they stay JSON until they are read."""

    def __init__(self, text: str = "[]") -> None:
        self.text = text

    @classmethod
    def of(cls, calls: Sequence[tuple[int, str, int, int, int]]) -> "Calls":
        return cls(_as_json(calls))

    def __iter__(self) -> Iterator[Call]:
        return _named(Call, json.loads(self.text))

    def may_name(self, names: set[str]) -> bool:
        """False only if none of the names is a step of a chain."""
        steps = self.text.replace('"', ".").split(".")
        return "\\" in self.text or not names.isdisjoint(steps)  # an escape may hide a name


class Outline(NamedTuple):
    declarations: list[Declaration]  # each after the one that encloses it
    imports: list[Import]
    calls: Calls
    details: dict[str, Any]  # whatever else the language's resolver needs, fit for JSON

    def to_json(self) -> str:
        """Two lines, of which the second has the calls."""
        return f"{_as_json([self.declarations, self.imports, self.details])}\n{self.calls.text}"

    @classmethod
    def from_json(cls, text: str) -> "Outline":
        """Enums come back as equal strings, so compare them with `==`."""
        first, _, calls = text.partition("\n")
        declarations, imports, details = json.loads(first)
        for row in declarations:
            row[-3:] = tuple(row[-3]), tuple(row[-2]), tuple(_named(Parameter, row[-1]))
        return cls(
            list(_named(Declaration, declarations)),
            list(_named(Import, imports)),
            Calls(calls),
            details,
        )


EMPTY = Outline([], [], Calls(), {})


def _as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), check_circular=False)


def _named(kind: type[_Tuple], rows: list[list[Any]]) -> Iterator[_Tuple]:
    """What `map(kind._make, rows)` gives, without running Python code for each row."""
    return map(tuple.__new__, repeat(kind), rows)
