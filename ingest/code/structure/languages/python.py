"""Python's modules, and what they make public."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..outline import Form, Import
from ..resolver import Resolver
from ..symbols import File, Symbol
from .python_syntax import PythonSyntax

__all__ = ["PythonResolver"]

_SOURCE_FOLDERS = ("", "src", "lib", "python")
_SCRIPTS = {"setup", "conftest", "noxfile", "manage", "tasks", "fabfile", "versioneer"}


class PythonResolver(Resolver):
    """A module's name starts at its outermost package. The folder above that is its *root*."""

    READERS = (PythonSyntax(),)
    CONSTRUCTOR = "__init__"
    ITEM_METHODS = frozenset({"get", "pop", "popleft", "setdefault"})
    SAME_METHODS = frozenset({"values", "copy"})
    COMMON_METHODS = frozenset(
        {name for kind in (str, bytes, list, dict, set) for name in dir(kind)}
        | {"read", "write", "close", "flush", "readline", "readlines", "seek", "open", "exists"}
        | {"match", "search", "group", "sub", "send", "run", "start", "wait", "put", "resolve"}
    )

    def prepare(self) -> None:
        # Modules by repository and path, without `.py` or `/__init__.py`. A stub gives way.
        self._modules: dict[tuple[str, str], Symbol] = {}
        self._roots: dict[File, str] = {}
        self._places: dict[Symbol, str] = {}
        self._by_name: dict[str, list[Symbol]] = defaultdict(list)
        self._tops: dict[File, Symbol] = {}
        self._packages = {(f.repository, f.folder) for f in self.files if _is_package(f)}
        for file in self.files:
            place = file.folder if _is_package(file) else file.path.rpartition(".")[0]
            root = self._roots[file] = self._root(file)
            name = place.removeprefix(root).strip("/").replace("/", ".")
            module = self._tops[file] = Symbol.module(name, file)
            self._places[module] = place
            if self._modules.setdefault((file.repository, place), module) is module:
                self._by_name[name].append(module)
        for file in self.files:  # a folder with no `__init__.py` is a package too
            folder = file.folder
            while folder and (file.repository, folder) not in self._modules:
                module = self._modules[file.repository, folder] = Symbol.module("", file)
                self._places[module] = folder
                folder = folder.rpartition("/")[0]

    def top_scope(self, file: File) -> Symbol:
        return self._tops[file]

    def find_module(self, file: File, imported: Import) -> Symbol | None:
        return self._find(file, imported.module)

    def imported(self, file: File, imported: Import) -> Sequence[Symbol]:
        if not imported.name and not imported.exported:  # `import a.b` binds `a`
            return super().imported(file, imported._replace(module=imported.alias))
        module = self.find_module(file, imported)
        if module is file.top and (inner := self._submodule(file.top, imported.name)):
            return [inner]
        return super().imported(file, imported)

    def member(self, owner: Symbol, name: str) -> Sequence[Symbol]:
        if found := super().member(owner, name):
            return found
        inner = self._submodule(owner, name)
        return [inner] if inner else ()

    def imported_files(self, file: File) -> Iterable[File]:
        for imported in file.outline.imports:
            module = self.find_module(file, imported)
            module = module and (self._submodule(module, imported.name) or module)
            if module and module is module.file.top:
                yield module.file

    def public(self) -> Iterator[tuple[str, Symbol]]:
        for module in self._modules.values():
            file = module.file
            if module is not file.top or not file.product or not module.name:
                continue
            in_package = "." in module.name or _is_package(file)
            stands_alone = file.folder in _SOURCE_FOLDERS and module.name not in _SCRIPTS
            stands_alone = stands_alone and "script" not in file.outline.details
            hidden = any(part.startswith("_") for part in module.name.split("."))
            if (in_package or stands_alone) and not hidden:
                for name in self._exported(module, set()):
                    for symbol in self.member(module, name):
                        yield from self._with_members(f"{module.name}.{name}", symbol, ())

    def still_offers(self, name: str) -> bool:
        """A module has all that it imports or defines, and what its `__getattr__` names."""
        outer, _, last = name.rpartition(".")
        return any(
            last in module.file.bindings.get(module, {})
            or last in module.file.outline.details.get("lazy", ())
            or bool(self.member(module, last))
            for module in self._by_name.get(outer, ())
        )

    def _exported(self, module: Symbol, seen: set[Symbol]) -> set[str]:
        """`__all__`, or else the names without an underscore that it defines or re-exports."""
        if module in seen or module is not module.file.top:
            return set()
        seen.add(module)
        file, details = module.file, module.file.outline.details
        if "all" in details:
            names = set(details["all"])
            for chain in details["all_of"]:
                value = self.evaluate(chain, module, file)
                for other in value.symbols if value else ():
                    names |= self._exported(other, seen)
            return names
        names = {*module.members, *details.get("reexports", ())}
        if _is_package(file):  # a package's imports of its own modules are there for its users
            for name, imports in file.bindings.get(module, {}).items():
                for imported in imports:
                    source = self.find_module(file, imported)
                    if source and imported.name and _passes_on(module, source):
                        names |= self._exported(source, seen) if name == "*" else {name}
        return {name for name in names if not name.startswith("_")}

    def _with_members(
        self, name: str, symbol: Symbol, around: tuple[Symbol, ...]
    ) -> Iterator[tuple[str, Symbol]]:
        if symbol.form == Form.NAMESPACE or symbol in around:
            return
        yield name, symbol
        if symbol.form == Form.CLASS:
            owners = [symbol, *self.ancestors(symbol)]
            for inner in dict.fromkeys(each for owner in owners for each in owner.members):
                if not inner.startswith("_") or (inner.startswith("__") and inner.endswith("__")):
                    for member in self.member(symbol, inner):
                        yield from self._with_members(f"{name}.{inner}", member, (*around, symbol))

    def _root(self, file: File) -> str:
        """The folder above the outermost package around a file. A `src` is always a root."""
        root = folder = file.folder
        while folder:
            above, _, name = folder.rpartition("/")
            if (file.repository, folder) in self._packages:
                root = above
            elif name == "src":
                return folder
            folder = above
        return root

    def _submodule(self, package: Symbol, name: str) -> Symbol | None:
        if not name or package not in self._places:
            return None
        place = f"{self._places[package]}/{name}".lstrip("/")
        return self._modules.get((package.file.repository, place))

    def _find(self, file: File, name: str) -> Symbol | None:
        """Nearby roots first, then the one module of that name in this repository, or in any."""
        path = name.lstrip(".").replace(".", "/")
        if dots := len(name) - len(name.lstrip(".")):
            parts = file.path.split("/")[:-dots]
            return self._modules.get((file.repository, "/".join(filter(None, [*parts, path]))))
        is_standard = name.partition(".")[0] in sys.stdlib_module_names
        for root in (self._roots[file], *(() if is_standard else _SOURCE_FOLDERS)):
            module = self._modules.get((file.repository, f"{root}/{path}".lstrip("/")))
            if module and module is module.file.top and not (is_standard and module is file.top):
                return module
        if is_standard:
            return None
        found = [
            module
            for module in self._by_name.get(name, ())
            if ("." in name or _is_package(module.file) or module.file.folder in _SOURCE_FOLDERS)
            and module.file.product
            or (module.file.repository == file.repository and _is_above(module.file, file))
        ]
        found = [each for each in found if each.file.repository == file.repository] or found
        if len(found) == 1:
            return found[0]
        roots = (self._roots[file], *_SOURCE_FOLDERS)
        folders = (self._modules.get((file.repository, f"{r}/{path}".lstrip("/"))) for r in roots)
        return next(filter(None, folders), None)


def _is_package(file: File) -> bool:
    return file.path.rpartition("/")[2] in ("__init__.py", "__init__.pyi")


def _passes_on(package: Symbol, source: Symbol) -> bool:
    """What a package takes from a public module beside or above it is only for its own use."""
    if source.file.repository != package.file.repository:
        return False
    own, other = package.name.split("."), source.name.split(".")
    is_hidden = any(part.startswith("_") for part in other)
    return other[: len(own)] == own or other[0] != own[0] or is_hidden


def _is_above(module: File, file: File) -> bool:
    """Test runners put the folders above a test on the path."""
    return file.path.startswith(f"{module.folder}/")
