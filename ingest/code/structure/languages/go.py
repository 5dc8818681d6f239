"""Go's packages and modules, and what they export."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from posixpath import normpath

from ..outline import INSTANCE, UNKNOWN, Form, Import
from ..resolver import Resolver
from ..scopes import Value
from ..symbols import File, Symbol, nearest
from .go_syntax import RESULT, UNNAMED, GoModule, GoSyntax, results_key

__all__ = ["GoResolver"]

_Shape = tuple[str, ...]  # a method's name and types


class GoResolver(Resolver):
    """A package is the files of one folder that have the same package clause."""

    READERS = (GoSyntax(), GoModule())
    COMMON_METHODS = frozenset(
        {"String", "Error", "Unwrap", "Close", "Read", "Write", "WriteString", "Bytes", "Flush"}
        | {"Len", "Less", "Swap", "Lock", "Unlock", "Add", "Sub", "Done", "Wait", "Err", "Value"}
        | {"Get", "Set", "Put", "Load", "Store", "Reset", "Stop", "Run", "Name", "Next", "Equal"}
    )

    def prepare(self) -> None:
        self._tops: dict[File, Symbol] = {}
        self._sources: dict[Symbol, list[File]] = defaultdict(list)  # without tests
        self._method_sets: dict[Symbol, set[_Shape]] = {}
        packages: dict[tuple[str, str, str], Symbol] = {}
        for file in self.files:
            name = file.outline.details["package"]
            key = file.repository, file.folder, name
            self._tops[file] = packages.setdefault(key, Symbol.module(name, file))
            if not _is_test(file):
                self._sources[self._tops[file]].append(file)

        # A generator or a page of documentation may lie beside a folder's real package.
        self._folders: dict[tuple[str, str], Symbol] = {}
        for package in sorted(self._sources, key=lambda each: len(self._sources[each])):
            if package.name != "main":
                self._folders[package.file.repository, package.file.folder] = package

        modules = self._modules()
        self._by_path: dict[str, list[Symbol]] = defaultdict(list)
        for (repository, folder), package in self._folders.items():
            self._by_path[_import_path(repository, folder, modules)].append(package)

    def top_scope(self, file: File) -> Symbol:
        return self._tops[file]

    def find_module(self, file: File, imported: Import) -> Symbol | None:
        if imported.module.startswith("."):
            folder = normpath(f"/{file.folder}/{imported.module}").lstrip("/")
            return self._folders.get((file.repository, folder))
        found = self._by_path.get(imported.module, ())
        # Another repository's vendored copy is not what this one builds with.
        found = [p for p in found if p.file.repository == file.repository or not _is_vendored(p)]
        return next(iter(nearest(found, file)), None)

    def imported_files(self, file: File) -> Iterable[File]:
        for imported in file.outline.imports:
            if package := self.find_module(file, imported):
                yield from self._sources[package]

    def lookup(self, name: str, scope: Symbol, file: File) -> Sequence[Symbol]:
        if name.startswith(UNNAMED):
            return [symbol for symbol in file.symbols if symbol.name == name]
        if found := super().lookup(name, scope, file):
            return found
        # An import binds the name in the package's clause, which its path need not end with.
        for imported in file.outline.imports:
            if not imported.alias and not imported.name:
                package = self.find_module(file, imported)
                if package and package.name == name:
                    return [package]
        return ()

    def visible(self, symbols: Sequence[Symbol], file: File) -> Sequence[Symbol]:
        """Files for different platforms declare the same names. A file means its own, or all."""
        if not _is_test(file):
            symbols = [symbol for symbol in symbols if not _is_test(symbol.file)]
        return [symbol for symbol in symbols if symbol.file is file] or symbols

    def sees(self, file: File, symbol: Symbol) -> bool:
        if _is_test(symbol.file) and not _is_test(file):
            return False
        return super().sees(file, symbol) and (symbol.file.top is file.top or _is_exported(symbol))

    def member(self, owner: Symbol, name: str) -> Sequence[Symbol]:
        """After `type A B`, A has the fields of B, and its methods only if B is an interface."""
        if found := super().member(owner, name):
            return found
        source = self._made_from(owner)
        if source is None or source.containers:
            return ()
        found = [each for other in source.symbols for each in Resolver.member(self, other, name)]
        return [each for each in found if not each.declaration.owner]

    def item(self, value: Value) -> Value | None:
        if value.symbols and not value.containers:  # `type Shelves []Shelf`
            value = self._made_from(value.symbols[0]) or value
        return super().item(value)

    def follow(self, chain: str, scope: Symbol, file: File) -> Value | None:
        callee, _, step = chain.rpartition(".")
        if not step.startswith(RESULT):
            return super().follow(chain, scope, file)
        value = self.evaluate(callee, scope, file)
        if value is None or not value.symbols:
            return value
        function, place = value.symbols[0], int(step.removeprefix(RESULT))
        results = function.file.outline.details.get("results", {})
        chains = results.get(results_key(function.declaration), ())
        chain = chains[place] if place < len(chains) else UNKNOWN
        return self.evaluate(chain, function, function.file)

    def owner_of(self, symbol: Symbol) -> Symbol | None:
        owner = super().owner_of(symbol)
        return owner if owner and owner.form == Form.CLASS else None

    def overridden(self, method: Symbol) -> Sequence[Symbol]:
        """The methods of the interfaces that its type satisfies, the largest interface first.

        Nothing declares this, and any type fits some small interface by chance. So only those count
        that are in its package, or in one that the files of the method and its type import.
        """
        owner = method.parent
        if owner is None or owner.form != Form.CLASS or not method.declaration.owner:
            return ()
        found = [
            each
            for each in self._interface_methods.get(_shape(method), ())
            if (self.sees(method.file, each) or self.sees(owner.file, each))
            and self._shapes(each.parent) <= self._shapes(owner)
        ]
        return sorted(found, key=lambda each: -len(self._shapes(each.parent)))

    def label(self, symbol: Symbol) -> str:
        return ".".join(n for n in super().label(symbol).split(".") if not n.startswith(UNNAMED))

    def declared(self, file: File) -> Iterator[Symbol]:
        return (each for each in super().declared(file) if not each.name.startswith(UNNAMED))

    def public(self) -> Iterator[tuple[str, Symbol]]:
        """Names start with the package's folder, which a new major version leaves as it is."""
        for (_, folder), package in self._folders.items():
            if not _is_importable(package):
                continue
            for symbol in _exports(package):
                name = f"{folder or package.name}.{symbol.name}"
                yield name, symbol
                for member in self._public_members(symbol):
                    yield f"{name}.{member.name}", member

    def _public_members(self, symbol: Symbol) -> Iterator[Symbol]:
        """Its own, and those that it takes from types which users cannot name."""
        owners = [symbol] if symbol.form == Form.CLASS else []
        if symbol.form == Form.ALIAS and symbol.parent:
            meant = self.evaluate(f"{symbol.name}.{INSTANCE}", symbol.parent, symbol.file)
            owners = list(meant.symbols) if meant and not meant.containers else []
        for owner in owners:
            for source in (owner, *self.ancestors(owner)):
                is_hidden = not _is_exported(source) or not _is_importable(source.file.top)
                if source is symbol or is_hidden:
                    yield from (m for m in _exports(source) if m in self.member(owner, m.name))

    @cached_property
    def _interface_methods(self) -> dict[_Shape, list[Symbol]]:
        methods = defaultdict(list)
        for file in self.files:
            for symbol in file.symbols:
                if "abstract" in symbol.declaration.modifiers:
                    methods[_shape(symbol)].append(symbol)
        return methods

    def _shapes(self, owner: Symbol | None) -> set[_Shape]:
        """The method set of a type."""
        if owner is None:
            return set()
        if owner not in self._method_sets:
            self._method_sets[owner] = {
                _shape(member)
                for source in (owner, *self.ancestors(owner))
                for members in source.members.values()
                for member in members
                if member.form == Form.FUNCTION
            }
        return self._method_sets[owner]

    def _made_from(self, symbol: Symbol) -> Value | None:
        if symbol.form != Form.CLASS or not symbol.declaration.returns or not symbol.parent:
            return None
        return self.evaluate(symbol.declaration.type, symbol.parent, symbol.file)

    def _modules(self) -> dict[tuple[str, str], str]:
        """The path of each module, by its repository and folder.

        With no go.mod at its top, a repository's path is how its imports of its own folders start.
        """
        modules = {(f.repository, f.folder): f.outline.details["module"] for f in self.manifests}
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for file in self.files:
            if (file.repository, "") not in modules:
                for imported in file.outline.imports:
                    steps = imported.module.split("/")
                    for cut in range(2, len(steps)) if "." in steps[0].strip(".") else ():
                        if (file.repository, "/".join(steps[cut:])) in self._folders:
                            votes[file.repository]["/".join(steps[:cut])] += 1
        return modules | {(name, ""): own.most_common(1)[0][0] for name, own in votes.items()}


def _import_path(repository: str, folder: str, modules: dict[tuple[str, str], str]) -> str:
    """How others import a folder, or nothing if that is unknown."""
    if "/vendor/" in f"/{folder}":
        return f"/{folder}".rpartition("/vendor/")[2]
    root = folder
    while root and (repository, root) not in modules:
        root = root.rpartition("/")[0]
    module = modules.get((repository, root))
    return f"{module}/{folder.removeprefix(root).lstrip('/')}".rstrip("/") if module else ""


def _shape(method: Symbol) -> _Shape:
    """Types go without their packages, which each file writes in its own way."""
    written = method.declaration
    types = (written.returns, *(each.type for each in written.parameters))
    return method.name, *(re.sub(r"\w+\.(?=\w)", "", each) for each in types)


def _exports(scope: Symbol) -> Iterator[Symbol]:
    for members in scope.members.values():
        yield from (each for each in members if _is_exported(each) and not _is_test(each.file))


def _is_exported(symbol: Symbol) -> bool:
    return symbol.name[:1].isupper()


def _is_importable(package: Symbol) -> bool:
    folders = package.file.folder.split("/")
    return not any(name == "internal" or name.startswith(("_", ".")) for name in folders)


def _is_vendored(package: Symbol) -> bool:
    return "vendor" in package.file.folder.split("/")[:-1]


def _is_test(file: File) -> bool:
    return file.path.endswith("_test.go")
