"""Joining the outlines of one language into declarations, imports and calls."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from .outline import CALL, EMPTY, INSTANCE, ITEM, MANY, Form, Passing
from .scopes import Scopes
from .symbols import CallSite, Edits, File, Symbol
from .syntax import Manifest, Reader

__all__ = ["Resolver", "takes"]

_MARKS = (CALL, INSTANCE, ITEM, MANY)  # a chain that ends in one calls a value, not a name


class Resolver(Scopes, ABC):
    """The files of one language, or of languages that call each other, in all repositories.

    A subclass says where a file's declarations go (`top_scope`), what an import names
    (`find_module`) and what is `public`. The other methods may be overridden.
    """

    READERS: ClassVar[tuple[Reader, ...]]
    SEPARATOR: ClassVar[str] = "."  # in labels
    # The member that constructs a class. A method with its class's name is filed under it.
    CONSTRUCTOR: ClassVar[str] = "<constructor>"
    OVERLOADS: ClassVar[bool] = False  # the number of arguments tells functions of one name apart
    INHERITS_OVERLOADS: ClassVar[bool] = False  # a method does not hide its namesakes in bases
    # Methods of the standard library. On a receiver of unknown type, they are taken to be those.
    COMMON_METHODS: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, files: Sequence[File]) -> None:
        super().__init__()
        manifests = {reader.NAME for reader in self.READERS if isinstance(reader, Manifest)}
        self.manifests = [file for file in files if file.reader in manifests]
        self.files = [file for file in files if file.reader not in manifests]
        self.paths = {(file.repository, file.path): file for file in self.files}
        self.extensions: dict[Symbol, list[Symbol]] = defaultdict(list)  # of each class
        self._imported: dict[File, set[File]] = {}
        self._reached: dict[CallSite, Sequence[Symbol]] = {}
        self._units: dict[File, list[Symbol]] = {}
        self.prepare()
        owned = [symbol for file in self.files for symbol in self._place(file)]
        # A class that is written outside its owner may itself own others.
        for form in (Form.CLASS, Form.EXTENSION, Form.FUNCTION, Form.VARIABLE):
            for symbol in owned:
                if symbol.form == form:
                    self._adopt(symbol)
            self.forget()

    def prepare(self) -> None:
        """Index `files` and `manifests`, before any symbol is made."""

    @abstractmethod
    def top_scope(self, file: File) -> Symbol:
        """A `Symbol.module`. The files of one package may share it."""

    @abstractmethod
    def public(self) -> Iterable[tuple[str, Symbol]]:
        """Each public symbol, with each qualified name by which users reach it."""

    def prototype(self, symbol: Symbol) -> Symbol:
        """The declaration that users see of one that `public` gave."""
        return symbol

    def still_offers(self, name: str) -> bool:
        """Whether code that uses a qualified name still works, though the name is not public."""
        return False

    def already_offered(self, name: str) -> bool:
        """Whether code could use a qualified name, though the name was not public."""
        return False

    def exports_at_run_time(self, name: str) -> bool:
        """Whether the module that would have a qualified name computes some of its exports."""
        return False

    def unsettled(self, edits: Edits) -> set[File]:
        """The files whose calls may resolve otherwise than they did before some edits."""
        return set(self.files)

    def start_file(self) -> None:
        """Prepare for resolving the calls of the next file."""
        self._reached.clear()

    def imported_files(self, file: File) -> Iterable[File]:
        """The files that it imports directly."""
        for imported in file.outline.imports:
            if module := self.find_module(file, imported):
                yield module.file

    def imports(self, file: File) -> set[File]:
        if file not in self._imported:
            self._imported[file] = set(self.imported_files(file)) - {file}
        return self._imported[file]

    def sees(self, file: File, symbol: Symbol) -> bool:
        """Whether a method could be what a file calls on a receiver of unknown type."""
        return symbol.file.top is file.top or symbol.file in self.imports(file)

    def reached(self, call: CallSite) -> Sequence[Symbol]:
        """What `callees` gives, which is remembered until the next file is started."""
        if call not in self._reached:
            self._reached[call] = ()  # a macro may call itself
            self._reached[call] = self.callees(call)
        return self._reached[call]

    def callees(self, call: CallSite) -> Sequence[Symbol]:
        """The functions that a call reaches, or the class if that has no constructor."""
        value = self.evaluate(call.chain, call.scope, call.file)
        if value is None:
            return self.only_method(call)
        if not value.symbols or call.chain.endswith(_MARKS):
            return ()
        found = [symbol for symbol in value.symbols if symbol.form == Form.FUNCTION]
        if not found:
            types = self.evaluate(f"{call.chain}.{INSTANCE}", call.scope, call.file)
            if types and any(each.form in (Form.CLASS, Form.ALIAS) for each in value.symbols):
                for each in types.symbols if not types.containers else ():
                    found += self.member(each, self.CONSTRUCTOR) or [each]
        return self.choose(found, call)

    def choose(self, candidates: Sequence[Symbol], call: CallSite) -> Sequence[Symbol]:
        """Among declarations of one name, those that fit the call, and have a body if any has."""
        if len(candidates) > 1 and self.OVERLOADS:
            candidates = [each for each in candidates if takes(each, call.arguments)] or candidates
        return [each for each in candidates if each.declaration.has_body] or candidates

    def only_method(self, call: CallSite) -> Sequence[Symbol]:
        """Where the receiver's type is unknown: the method of that name, if just one is visible."""
        name = call.chain.rpartition(".")[2]
        if name in self.COMMON_METHODS:
            return ()
        found = [each for each in self.methods_near(name, call.file) if self.sees(call.file, each)]
        found = [method for method in found if not self.OVERLOADS or takes(method, call.arguments)]
        visible = set(found)
        found = [method for method in found if visible.isdisjoint(self.overridden(method))]
        owners = {method.parent for method in found}
        if len(owners) != 1 or not (owner := owners.pop()):
            return ()
        return self.choose(owner.members.get(name, found), call)

    def overridden(self, method: Symbol) -> Sequence[Symbol]:
        """The methods of the same name in the bases of its class."""
        if not method.parent or method.parent.form != Form.CLASS:
            return ()
        found = (base.members.get(method.name, ()) for base in self.ancestors(method.parent))
        return [each for members in found for each in members if each.form == Form.FUNCTION]

    def bases(self, symbol: Symbol) -> list[Symbol]:
        """With those that its extensions add, as `impl Trait for Type` does."""
        written = [symbol, *self.extensions.get(symbol, ())]
        return [base for each in written for base in Scopes.bases(self, each)]

    def label(self, symbol: Symbol) -> str:
        """Its qualified name."""
        names = []
        for outer in symbol.outward():
            names.append(outer.name)
            if outer.declaration.owner and outer.parent and outer.parent.form != Form.CLASS:
                written = outer.declaration.owner.split(".")  # its class was not found
                if outer.parent is outer.file.scope(outer.declaration.parent):
                    names += [name for name in reversed(written) if name.isidentifier()]
        return self.SEPARATOR.join(name for name in reversed(names) if name)

    def declared(self, file: File) -> Iterator[Symbol]:
        """The functions and classes of a file that become nodes."""
        for symbol in file.symbols:
            if symbol.form not in (Form.FUNCTION, Form.CLASS) or not symbol.name:
                continue
            if (
                symbol.declaration.has_body
                or self.OVERLOADS
                or not any(each.declaration.has_body for each in self.namesakes(symbol))
            ):
                yield symbol

    def namesakes(self, symbol: Symbol) -> Sequence[Symbol]:
        """All that its scope declares under its name."""
        return symbol.parent.members.get(self._filed_as(symbol), ()) if symbol.parent else ()

    def unit(self, file: File) -> Symbol:
        """A file `sees` no method outside its own unit and those of the files that it imports."""
        return file.top

    def methods_near(self, name: str, file: File) -> list[Symbol]:
        """The methods of a name in those units."""
        if name not in self._methods_by_unit:
            return []
        if file not in self._units:
            files = (file, *sorted(self.imports(file), key=lambda f: (f.repository, f.path)))
            self._units[file] = list(dict.fromkeys(map(self.unit, files)))
        by_unit = self._methods_by_unit[name]
        return [each for unit in self._units[file] if unit in by_unit for each in by_unit[unit]]

    @cached_property
    def methods(self) -> dict[str, list[Symbol]]:
        """All methods, by name."""
        methods = defaultdict(list)
        for file in self.files:
            for symbol in file.symbols:
                if symbol.is_method:
                    methods[symbol.name].append(symbol)
        return methods

    @cached_property
    def _methods_by_unit(self) -> dict[str, dict[Symbol, list[Symbol]]]:
        methods: dict[str, dict[Symbol, list[Symbol]]] = defaultdict(lambda: defaultdict(list))
        units = {file: self.unit(file) for file in self.files}
        for name, namesakes in self.methods.items():
            for method in namesakes:
                methods[name][units[method.file]].append(method)
        return methods

    def release(self) -> None:
        """End its use. Without their cycles, files and symbols are freed far more quickly."""
        for file in self.files:
            for symbol in (file.top, *file.symbols):
                symbol.members.clear()
            file.symbols, file.bindings, file.outline = [], {}, EMPTY

    def _place(self, file: File) -> list[Symbol]:
        """Put a file's declarations in their scopes. Return those that name an owner."""
        file.top, file.symbols, file.bindings = self.top_scope(file), [], {}
        owned = []
        for declaration in file.outline.declarations:
            parent = file.scope(declaration.parent)
            symbol = Symbol(declaration, file, parent)
            if declaration.form == Form.NAMESPACE:
                symbol = self._namespace(symbol, parent)
            elif declaration.owner:
                owned.append(symbol)
            else:
                self._file_under(parent, symbol)
            file.symbols.append(symbol)
        for imported in file.outline.imports:
            if name := imported.alias or ("*" if imported.name == "*" else ""):
                bindings = file.bindings.setdefault(file.scope(imported.scope), {})
                bindings.setdefault(name, []).append(imported)
        return owned

    def _namespace(self, symbol: Symbol, parent: Symbol) -> Symbol:
        """Namespaces of one name are one. A name with dots is several, and none is the parent."""
        for name in filter(None, symbol.name.split(".")):
            namesakes = parent.members.setdefault(name, [])
            found = next((each for each in namesakes if each.form == Form.NAMESPACE), None)
            if found is None:
                found = Symbol(symbol.declaration._replace(name=name), symbol.file, parent)
                namesakes.append(found)
            parent = found
        return parent

    def owner_of(self, symbol: Symbol) -> Symbol | None:
        """The class or namespace of a member that is written outside it."""
        scope = symbol.parent or symbol
        value = self.evaluate(f"{symbol.declaration.owner}.{INSTANCE}", scope, symbol.file)
        return value.symbols[0] if value and value.symbols else None

    def _adopt(self, symbol: Symbol) -> None:
        owner = self.owner_of(symbol)
        if owner is None or symbol in owner.outward():
            return
        if symbol.form != Form.EXTENSION:
            self._file_under(owner, symbol)
            return
        self.extensions[owner].append(symbol)
        for members in symbol.members.values():
            for member in members:
                self._file_under(owner, member)

    def _file_under(self, parent: Symbol, symbol: Symbol) -> None:
        symbol.parent = parent
        parent.members.setdefault(self._filed_as(symbol), []).append(symbol)

    def _filed_as(self, symbol: Symbol) -> str:
        parent = symbol.parent
        if parent and parent.name == symbol.name and symbol.is_method and self.IMPLICIT_SELF:
            return self.CONSTRUCTOR
        return symbol.name


def takes(function: Symbol, arguments: int) -> bool:
    """Whether a function can be called with so many arguments. A negative number fits any."""
    parameters = function.declaration.parameters
    fixed = [each for each in parameters if each.passing != Passing.REST]
    least = sum(not each.default for each in fixed)
    return arguments < 0 or (
        least <= arguments and (arguments <= len(fixed) or len(fixed) < len(parameters))
    )
