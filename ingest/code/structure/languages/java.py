"""Java's packages and modules, and what they make public."""

from collections.abc import Iterable, Iterator, Sequence

from ..outline import SUPER, Declaration, Form, Import
from ..resolver import Resolver, takes
from ..scopes import Value
from ..symbols import CallSite, File, Symbol, nearest
from . import java_library
from .java_syntax import CONSTRUCTOR, JavaSyntax

__all__ = ["JavaResolver", "is_accessible", "is_internal"]

_INTERNAL = {"internal", "internals", "impl"}  # parts of the names of packages


class JavaResolver(Resolver):
    """The files of a package share its scope, whatever folder or repository they are in."""

    READERS = (JavaSyntax(),)
    CONSTRUCTOR = CONSTRUCTOR
    IMPLICIT_SELF = True
    OVERLOADS = INHERITS_OVERLOADS = True
    ITEM_METHODS = java_library.ITEM_METHODS
    SAME_METHODS = java_library.SAME_METHODS
    COMMON_METHODS = java_library.COMMON_METHODS

    def prepare(self) -> None:
        self._packages: dict[str, Symbol] = {}
        self._classes: dict[tuple[str, str, str], Symbol | None] = {}
        for file in self.files:
            steps = _package(file).split(".")
            for length in range(1, len(steps) + 1):
                name = ".".join(steps[:length])
                if name not in self._packages:
                    self._packages[name] = Symbol.module("", file)  # labels leave it out
        self._package_names = {package: name for name, package in self._packages.items()}

    def top_scope(self, file: File) -> Symbol:
        return self._packages[_package(file)]

    def find_module(self, file: File, imported: Import) -> Symbol | None:
        if package := self._packages.get(imported.module):
            return package
        key = file.repository, file.folder, imported.module
        if key not in self._classes:
            owner, _, name = imported.module.rpartition(".")
            found = self.imported(file, Import(owner, name)) if owner else ()
            self._classes[key] = next((each for each in found if each.form == Form.CLASS), None)
        return self._classes[key]

    def imported(self, file: File, imported: Import) -> Sequence[Symbol]:
        return self.visible(super().imported(file, imported), file)

    def visible(self, symbols: Sequence[Symbol], file: File) -> Sequence[Symbol]:
        """Several modules of a build may each have a class of one qualified name."""
        if len(symbols) > 1 and symbols[0].form == Form.CLASS:
            return nearest(symbols, file)
        return symbols

    def lookup(self, name: str, scope: Symbol, file: File) -> Sequence[Symbol]:
        """A single import hides the file's own package, and that hides wildcard imports."""
        while scope.parent:
            is_class = scope.form == Form.CLASS
            if found := self.member(scope, name) if is_class else scope.members.get(name):
                return found
            scope = scope.parent
        if imports := file.bindings.get(scope, {}).get(name):
            return [each for imported in imports for each in self.imported(file, imported)]
        if found := super().lookup(name, scope, file):
            return [each for each in found if each.form != Form.NAMESPACE]
        return [self._packages[name]] if name in self._packages else ()

    def member(self, owner: Symbol, name: str) -> Sequence[Symbol]:
        """A method comes with the overloads that its class inherits, the nearest first."""
        own = owner.members.get(name, [])
        if owner.form == Form.NAMESPACE and not own:
            package = self._packages.get(f"{self._package_names[owner]}.{name}")
            return [package] if package else ()
        if owner.form != Form.CLASS or name == CONSTRUCTOR or (own and name[0].isupper()):
            return own
        inherited = [
            each
            for ancestor in self.ancestors(owner)
            for each in ancestor.members.get(name, ())
            if each.form != Form.ALIAS and "private" not in each.declaration.modifiers
        ]
        return own + inherited

    def follow(self, chain: str, scope: Symbol, file: File) -> Value | None:
        if not chain.endswith(")"):
            return super().follow(chain, scope, file)
        callee, _, step = chain.rpartition(".")
        value = self.evaluate(callee, scope, file)
        if value is None or not value.symbols:
            return self._library_result(callee, scope, file)
        methods = (each for each in value.symbols if each.form == Form.FUNCTION)
        found = [each for each in methods if takes(each, int(step.strip("()")))]
        return self.held(Value(found)) if found else None

    def choose(self, candidates: Sequence[Symbol], call: CallSite) -> Sequence[Symbol]:
        """The overloads that take so many arguments, in the nearest class that has any.

        Where none does, the method is inherited from a library, or written by the compiler.
        """
        found = [c for c in candidates if c.form == Form.CLASS or takes(c, call.arguments)]
        if len(found) > 1 and call.arguments >= 0:
            found = [c for c in found if len(c.declaration.parameters) == call.arguments] or found
        if call.chain.startswith(SUPER):
            found = [each for each in found if each.declaration.has_body] or found
        return [each for each in found if each.parent is found[0].parent]

    def overridden(self, method: Symbol) -> Sequence[Symbol]:
        if {"static", "private"}.intersection(method.declaration.modifiers):
            return ()
        return [each for each in super().overridden(method) if self._overrides(method, each)]

    def imported_files(self, file: File) -> Iterable[File]:
        """Those of its single imports, and of the other classes that it names."""
        details = file.outline.details
        for imported in file.outline.imports:
            owner = self.find_module(file, imported)
            if owner and owner.form == Form.CLASS:
                used = (*details.get("words", ()), *details["names"])
                if imported.alias or any(self.member(owner, word) for word in used):
                    yield owner.file
            elif owner and imported.alias:
                yield from (each.file for each in self.imported(file, imported))
        own = {symbol.name for symbol in file.symbols if symbol.form != Form.FUNCTION}
        for name in set(details["names"]) - own:
            value = self.evaluate(name, file.top, file)
            for symbol in value.symbols if value else ():
                if symbol.form == Form.CLASS and symbol.parent is symbol.file.top:
                    yield symbol.file

    def public(self) -> Iterator[tuple[str, Symbol]]:
        modules = [file for file in self.files if "exports" in file.outline.details]
        for file in self.files:
            if file.product and _is_exported(file, modules):
                for symbol in file.symbols:
                    if symbol.parent is file.top and is_accessible(symbol.declaration):
                        name = f"{_package(file)}.{symbol.name}".lstrip(".")
                        yield from self._with_members(name, symbol)

    def _library_result(self, callee: str, scope: Symbol, file: File) -> Value | None:
        """What a method returns that the project does not declare."""
        receiver, _, name = callee.rpartition(".")
        if name in java_library.UNTYPED_METHODS:
            return None
        if receiver and name in ("entrySet", "values", "valueOf"):
            held = self.held(self.evaluate(receiver, scope, file))
            if held and held.containers and name == "entrySet":
                return Value(held.symbols, held.containers + 1)
            if held and not held.containers and any(map(_is_enum, held.symbols)):
                return Value(held.symbols, 1 if name == "values" else 0)
        return self.result(callee, scope, file)

    def _with_members(self, name: str, symbol: Symbol) -> Iterator[tuple[str, Symbol]]:
        """A class also offers the methods and fields of bases that users cannot name."""
        yield name, symbol
        if symbol.form != Form.CLASS:
            return
        members = [each for namesakes in symbol.members.values() for each in namesakes]
        direct = set(self.bases(symbol))
        for base in self.ancestors(symbol):
            if base in direct and not is_accessible(base.declaration):
                direct.update(self.bases(base))
                hidden = {each for member in members for each in self.overridden(member)}
                members += [
                    each
                    for key, namesakes in base.members.items()
                    for each in namesakes
                    if key != CONSTRUCTOR and each.form != Form.CLASS and each not in hidden
                ]
        for member in (each for each in members if is_accessible(each.declaration)):
            yield from self._with_members(f"{name}.{member.name}", member)

    def _overrides(self, method: Symbol, other: Symbol) -> bool:
        """Each parameter has the same type, or the base has a type variable there."""
        ours, theirs = method.declaration.parameters, other.declaration.parameters
        if len(ours) != len(theirs) or "private" in other.declaration.modifiers:
            return False
        for one, another in zip(ours, theirs, strict=True):
            own, written = (
                each.type.partition("<")[0].rpartition(".")[2] for each in (one, another)
            )
            if own != written:
                meant = self.lookup(written.rstrip("[]") or "?", other, other.file)
                if not any(each.form == Form.ALIAS for each in meant):
                    return False
        return True


def _package(file: File) -> str:
    return file.outline.details["package"]


def _is_enum(symbol: Symbol) -> bool:
    return "enum" in symbol.declaration.modifiers


def is_accessible(declaration: Declaration) -> bool:
    return not {"public", "protected"}.isdisjoint(declaration.modifiers)


def _is_exported(file: File, modules: list[File]) -> bool:
    """Its module decides. The declaration is above it, or elsewhere in the same `src` folder."""
    modules = [each for each in modules if each.repository == file.repository and each.product]
    own = [each for each in modules if file.path.startswith(f"{each.folder}/".lstrip("/"))]
    if not own and "/src/" in f"/{file.path}":
        sources = f"/{file.path}".partition("/src/")[0] + "/src/"
        own = [each for each in modules if f"/{each.path}".startswith(sources)]
    if own:
        return any(_package(file) in each.outline.details["exports"] for each in own)
    return not is_internal(_package(file))


def is_internal(package: str) -> bool:
    """Whether custom keeps users out of a package, where no module says."""
    return not _INTERNAL.isdisjoint(package.split("."))
