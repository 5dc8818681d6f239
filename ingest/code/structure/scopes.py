"""Looking names up: through scopes, imports, base classes and the types of expressions."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from .outline import CALL, INSTANCE, ITEM, MANY, OUTSIDE, ROOT, SELF, SUPER, UNKNOWN, Form, Import
from .symbols import File, Symbol

__all__ = ["NOTHING", "Scopes", "Value"]

MAX_DEPTH = 60  # of lookups that wait for each other

_TYPES = (Form.CLASS, Form.ALIAS)


class Value(NamedTuple):
    """What a chain stands for: any of `symbols`, inside so many `containers`.

    With no symbols, it is known to lie outside the project. Where nothing is known there is no
    Value, but None.
    """

    symbols: Sequence[Symbol]
    containers: int = 0


NOTHING = Value(())


class Scopes:
    """The rules that languages share. Each public method may be overridden."""

    IMPLICIT_SELF: ClassVar[bool] = False  # a method sees its class's members by their bare names
    ITEM_METHODS: ClassVar[frozenset[str]] = frozenset()  # of containers: each returns an item
    SAME_METHODS: ClassVar[frozenset[str]] = frozenset()  # each returns its receiver, as `clone`

    def __init__(self) -> None:
        self._values: dict[tuple[File, Symbol, str], Value | None] = {}
        self._ancestors: dict[Symbol, list[Symbol]] = {}
        self._exports: dict[tuple[Symbol, str], Sequence[Symbol]] = {}
        self._types: dict[Symbol, Value | None] = {}
        self._depth = 0

    def find_module(self, file: File, imported: Import) -> Symbol | None:
        """The module, or class, that `imported.module` names in this file."""
        return None

    def imported(self, file: File, imported: Import) -> Sequence[Symbol]:
        """What an import binds to its alias."""
        module = self.find_module(file, imported)
        if module is None:
            return ()
        return self.member(module, imported.name) if imported.name else [module]

    def lookup(self, name: str, scope: Symbol, file: File) -> Sequence[Symbol]:
        """What a bare name means in a scope of a file."""
        for outer in scope.outward():
            if outer.form == Form.CLASS:
                found = self.member(outer, name) if self.IMPLICIT_SELF else ()
            else:
                found = self.visible(outer.members.get(name, ()), file)
            if found:
                return found
            if bindings := file.bindings.get(outer):
                found = self._bound(name, bindings, file, from_outside=False)
                if found or name in bindings:
                    return found
        return ()

    def around(self, symbol: Symbol) -> Symbol | None:
        """The scope in which the names that a declaration uses are looked up."""
        return symbol.parent

    def visible(self, symbols: Sequence[Symbol], file: File) -> Sequence[Symbol]:
        """Those that a file can mean, of a module's members of one name."""
        return symbols

    def member(self, owner: Symbol, name: str) -> Sequence[Symbol]:
        """What `owner.name` means: its own, inherited or re-exported."""
        if found := owner.members.get(name):
            return found
        if owner.form == Form.CLASS:
            for ancestor in self.ancestors(owner):
                if found := ancestor.members.get(name):
                    return found
            return ()
        key = owner, name
        if key not in self._exports and self._depth < MAX_DEPTH:
            self._exports[key] = ()  # modules may import each other
            bindings = owner.file.bindings.get(owner, {})
            self._depth += 1
            self._exports[key] = self._bound(name, bindings, owner.file, from_outside=True)
            self._depth -= 1
        return self._exports.get(key, ())

    def bases(self, symbol: Symbol) -> list[Symbol]:
        """A class's direct bases within the project."""
        scope = symbol.parent or symbol
        values = (
            self.evaluate(f"{base}.{INSTANCE}", scope, symbol.file)
            for base in symbol.declaration.bases
        )
        return [base for value in values if value for base in value.symbols if base is not symbol]

    def ancestors(self, symbol: Symbol) -> list[Symbol]:
        """All its bases, each before its own."""
        if symbol not in self._ancestors and self._depth < MAX_DEPTH:
            self._ancestors[symbol] = []
            self._depth += 1
            found = [each for base in self.bases(symbol) for each in (base, *self.ancestors(base))]
            self._depth -= 1
            self._ancestors[symbol] = list(dict.fromkeys(reversed(found)))[::-1]
        return self._ancestors.get(symbol, [])

    def evaluate(self, chain: str, scope: Symbol, file: File) -> Value | None:
        """What a chain stands for in a scope of a file."""
        key = file, scope, chain
        if key in self._values:
            return self._values[key]
        if scope.form == Form.FUNCTION and (home := self.home(scope, file)) is not scope:
            return self.evaluate(chain, home, file)
        if self._depth >= MAX_DEPTH:
            return None
        self._values[key] = None  # a variable may be defined by itself
        self._depth += 1
        value = self._values[key] = self.follow(chain, scope, file)
        self._depth -= 1
        return value

    def home(self, scope: Symbol, file: File) -> Symbol:
        """The outermost scope in which names mean the same, so that neighbours share answers."""
        while (
            scope.form == Form.FUNCTION
            and not (scope.members or scope in file.bindings)
            and (outer := self.around(scope))
        ):
            scope = outer
        return scope

    def held(self, value: Value | None) -> Value | None:
        """The classes or modules behind a value that may be a variable or an alias."""
        if value is None or value.containers or not value.symbols:
            return value
        variables = [symbol for symbol in value.symbols if symbol.form == Form.VARIABLE]
        if variables:
            return self.first_type(variables)
        owners = [each for each in value.symbols if each.form in (Form.CLASS, Form.NAMESPACE)]
        if owners:
            return Value(owners)
        # An alias, or a property: a method that is read like a field.
        return self.first_type(value.symbols)

    def forget(self) -> None:
        """Drop what was looked up, because scopes have gained members since."""
        self._values.clear()
        self._ancestors.clear()
        self._exports.clear()
        self._types.clear()

    def follow(self, chain: str, scope: Symbol, file: File) -> Value | None:
        """Take the last step of a chain. `evaluate` remembers the answer."""
        before, _, step = chain.rpartition(".")
        if not before:
            return self._start(step, scope, file)
        if step == CALL:
            return self.result(before, scope, file)
        value = self.evaluate(before, scope, file)
        if value is None or not value.symbols:
            return value
        if step == INSTANCE:
            types = [symbol for symbol in value.symbols if symbol.form in _TYPES]
            return self.held(Value(types) if types else value)
        value = self.held(value)
        if value is None:
            return None
        if step == MANY:
            return Value(value.symbols, value.containers + 1)
        if step == ITEM:
            return self.item(value)
        if value.containers:
            return NOTHING
        found = [each for owner in value.symbols for each in self.member(owner, step)]
        in_module = found and value.symbols[0].form == Form.NAMESPACE
        return Value(self.visible(found, file) if in_module else found)

    def item(self, value: Value) -> Value | None:
        """What indexing a value, or iterating over it, gives."""
        return Value(value.symbols, value.containers - 1) if value.containers else None

    def _start(self, step: str, scope: Symbol, file: File) -> Value | None:
        if step == UNKNOWN:
            return None
        if step == OUTSIDE:
            return NOTHING
        if step == ROOT:
            return Value([file.top])
        if step in (SELF, SUPER):
            own = next((outer for outer in scope.outward() if outer.form == Form.CLASS), None)
            return own and Value([own] if step == SELF else self.bases(own))
        return Value(self.lookup(step, scope, file))

    def result(self, callee: str, scope: Symbol, file: File) -> Value | None:
        """What calling a chain gives."""
        value = self.evaluate(callee, scope, file)
        if value and value.symbols:
            if functions := [each for each in value.symbols if each.form == Form.FUNCTION]:
                return self.first_type(functions)
            types = [symbol for symbol in value.symbols if symbol.form in _TYPES]
            return self.held(Value(types)) if types else None
        receiver, _, name = callee.rpartition(".")
        if receiver and (name in self.ITEM_METHODS or name in self.SAME_METHODS):
            held = self.held(self.evaluate(receiver, scope, file))
            if held and held.containers and name in self.ITEM_METHODS:
                return self.item(held)
            return held if name in self.SAME_METHODS else None
        return value

    def first_type(self, symbols: Sequence[Symbol]) -> Value | None:
        """What the first of them whose type is in the project holds or returns."""
        answer = None
        for symbol in symbols:
            value = self._type_of(symbol)
            if value and value.symbols:
                return value
            answer = answer or value
        return answer

    def _type_of(self, symbol: Symbol) -> Value | None:
        if symbol not in self._types and self._depth < MAX_DEPTH:
            self._types[symbol] = None  # variables may be assigned to each other
            scope = symbol if symbol.form == Form.FUNCTION else self.around(symbol) or symbol
            self._depth += 1
            if value := self.evaluate(symbol.declaration.type or UNKNOWN, scope, symbol.file):
                others = [each for each in value.symbols if each is not symbol]
                self._types[symbol] = self.held(Value(others, value.containers))
            self._depth -= 1
        return self._types.get(symbol)

    def _bound(
        self, name: str, bindings: dict[str, list[Import]], file: File, *, from_outside: bool
    ) -> Sequence[Symbol]:
        for imported in bindings.get(name, ()):
            if (imported.exported or not from_outside) and (found := self.imported(file, imported)):
                return found
        if name not in bindings:
            for imported in bindings.get("*", ()):
                if imported.exported or not from_outside:
                    module = self.find_module(file, imported)
                    if module and (found := self.member(module, name)):
                        return found
        return ()
