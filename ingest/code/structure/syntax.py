"""How the files of one language are read.

A language's query, data/syntax/NAME.scm, marks a node with one of these, and its parts with others:

    @function @class @alias     with @name, and optionally @parameters, @body, @type (of the result,
    @namespace @extension       or what an alias means), @owner, and any number of @base.
    @macro                      Matches of the same node and name are merged.
    @variable                   with @name, and @type, @value or @items (what it iterates over). In
                                a function or a block it is a local, so mark parameters too.
                                A @pattern in place of @name is given to `Syntax.unpack`.
    @result                     what a function returns, which counts if no type is written
    @field                      a variable of the enclosing class, such as `self.x = ...`
    @block                      a lambda, or another scope of locals
    @call                       with @callee or @type (which is constructed), and @arguments
    @tokens                     code that is left unparsed, given to `Syntax.calls_among`
    @import                     is given to `Syntax.imports`

Any other capture is only passed on to `Syntax.declare`. A match with none of these marks is kept
for `Syntax.finish`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cached_property
from importlib.resources import files
from typing import Any, ClassVar, Protocol

from tree_sitter import Language, Node, Query

from .outline import (
    CALL,
    INSTANCE,
    ITEM,
    OUTSIDE,
    SELF,
    SUPER,
    UNKNOWN,
    Declaration,
    Import,
    Parameter,
)

__all__ = [
    "Captures", "Context", "Manifest", "Reader", "Syntax", "first_part", "one_line", "parts",
    "text",
]  # fmt: skip

Captures = dict[str, list[Node]]


def text(node: Node | None) -> str:
    """The node's source, or nothing if there is no node."""
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def one_line(node: Node | None) -> str:
    return " ".join(text(node).split())


def parts(node: Node | None) -> list[Node]:
    """Its named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def first_part(node: Node) -> Node | None:
    """Its first named child that is no comment. Damaged code may have none."""
    return next(iter(parts(node)), None)


class Context(Protocol):
    """The place in a file that is being read."""

    source: bytes  # as it was before `Syntax.prepare`
    details: dict[str, Any]  # becomes `Outline.details`
    spans: list[tuple[int, int]]  # the bytes of each declaration so far
    unmarked: list[Captures]  # the matches that mark no node

    def chain(self, node: Node | None) -> str:
        """The chain of an expression. `Syntax.chain` recurses through this."""
        ...

    def local(self, name: str, at: Node) -> str | None:
        """What the local variable of this name holds, if there is one."""
        ...

    def enclosing(self) -> Declaration | None: ...


class Reader(ABC):
    """Reads the files whose path matches `FILES`, a pattern for both Polars and `re`."""

    NAME: ClassVar[str]
    FILES: ClassVar[str]


class Manifest(Reader):
    """A file that is no code, but that a resolver needs, such as go.mod."""

    @abstractmethod
    def read(self, source: str) -> dict[str, Any]:
        """Its `Outline.details`. Raise ValueError if it is malformed."""


class Syntax(Reader):
    """A grammar with its query. The tables name types of nodes, and the fields of their parts."""

    QUERIES: ClassVar[tuple[str, ...]] = ()  # the query files, if not just NAME
    NAMES: ClassVar[frozenset[str]] = frozenset({"identifier", "type_identifier"})
    MEMBERS: ClassVar[Mapping[str, tuple[str, str]]] = {}  # `a.b`: the fields of a and of b
    CALLS: ClassVar[Mapping[str, str]] = {}  # `f(x)`: the field of f
    TYPED: ClassVar[Mapping[str, str]] = {}  # `new T`, `(T) x`: the field of T
    ITEMS: ClassVar[Mapping[str, str]] = {}  # `a[i]`: the field of a
    # `(x)`, `&x`, `await x`, `T<U>`: the field of x or T, or "" for the last named child
    WRAPPERS: ClassVar[Mapping[str, str]] = {}
    LITERALS: ClassVar[frozenset[str]] = frozenset()  # built-in types too
    COUNTS_ARGUMENTS: ClassVar[bool] = False  # their number tells overloads apart
    SELF_NAMES: ClassVar[frozenset[str]] = frozenset({"this"})
    SUPER_NAMES: ClassVar[frozenset[str]] = frozenset({"super"})

    @abstractmethod
    def grammar(self) -> object:
        """What the grammar's package gives as `language()`."""

    def prepare(self, source: bytes) -> bytes:
        """Blank out what would mislead the parser. Every byte must keep its place."""
        return source

    def without_bodies(self, prepared: bytes) -> bytes:
        """Blank out the bodies of functions, where that is safe and quicker than parsing them."""
        return prepared

    def name(self, node: Node) -> str:
        """The name that a @name declares."""
        return text(node)

    def imports(self, node: Node, context: Context) -> Iterable[Import]:
        """What an @import binds. Its scope is filled in afterwards."""
        return ()

    def parameters(self, node: Node) -> Iterable[Parameter]:
        """What a @parameters holds."""
        return ()

    def unpack(self, pattern: Node, chain: str, context: Context) -> Iterable[tuple[str, str]]:
        """Each name that a @pattern binds, with its chain, when the whole holds `chain`."""
        return ()

    def calls_among(self, tokens: Node, context: Context) -> Iterable[tuple[str, Node]]:
        """The chain and the arguments of each call in @tokens."""
        return ()

    def declare(
        self, declaration: Declaration, node: Node, captures: Captures, context: Context
    ) -> Declaration | None:
        """Amend what the query found, or drop it. Locals do not come here."""
        return declaration

    def held(self, captures: Captures, context: Context) -> str | None:
        """The chain of what a variable holds, where @type, @value and @items do not say."""
        return None

    def finish(self, root: Node, context: Context) -> None:
        """Add to `context.details`, once the whole file has been read."""

    def chain(self, node: Node, context: Context) -> str:
        """The chain of an expression, or of a type's name."""
        kind, field = node.type, node.child_by_field_name
        if kind in self.NAMES or kind in self.SELF_NAMES or kind in self.SUPER_NAMES:
            name = text(node)
            if name in self.SELF_NAMES:
                return SELF
            return SUPER if name in self.SUPER_NAMES else context.local(name, node) or name
        if kind in self.MEMBERS:
            owner, member = self.MEMBERS[kind]
            return f"{context.chain(field(owner))}.{text(field(member))}"
        if kind in self.CALLS:
            return f"{context.chain(field(self.CALLS[kind]))}.{CALL}"
        if kind in self.TYPED:
            written = field(self.TYPED[kind])
            return self.instance(written, context) if written else UNKNOWN
        if kind in self.ITEMS:
            return f"{context.chain(field(self.ITEMS[kind]))}.{ITEM}"
        if kind in self.WRAPPERS and node.named_child_count:
            inner = self.WRAPPERS[kind]
            return context.chain(field(inner) if inner else node.named_children[-1])
        return OUTSIDE if kind in self.LITERALS else UNKNOWN

    def instance(self, node: Node, context: Context) -> str:
        """The chain of a value whose declared type this is.

        Override it to look through `Optional<T>`, and to end a container of T with MANY.
        """
        return f"{context.chain(node)}.{INSTANCE}"

    def callee(self, node: Node, captures: Captures, context: Context) -> str:
        """The chain of what a @call calls."""
        return context.chain((captures.get("callee") or captures["type"])[0])

    @cached_property
    def language(self) -> Language:
        return Language(self.grammar())

    @cached_property
    def query(self) -> Query:
        folder = files("commitkg.data") / "syntax"
        parts = (
            (folder / f"{name}.scm").read_text("utf-8") for name in self.QUERIES or [self.NAME]
        )
        return Query(self.language, "\n".join(parts))
