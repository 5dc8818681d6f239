"""Rust's crates, and the tree of modules in each."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ..outline import TOP, Form
from ..symbols import File, Symbol, shared_folders
from ..syntax import Manifest
from .manifests import as_table, folders_above, joined

__all__ = ["CargoToml", "Crates"]


class CargoToml(Manifest):
    NAME = "cargo-toml"
    FILES = r"(^|/)Cargo\.toml$"

    def read(self, source: str) -> dict[str, Any]:
        """`needs` maps the name by which the code knows a dependency to its package."""
        data = tomllib.loads(source)
        package, library = as_table(data.get("package")), as_table(data.get("lib"))
        needs = {}
        for section in (data, data.get("workspace"), *as_table(data.get("target")).values()):
            for key, listed in as_table(section).items():
                for name, more in as_table(listed).items() if key.endswith("dependencies") else ():
                    needs[name.replace("-", "_")] = str(as_table(more).get("package", name))
        name = str(package.get("name", ""))
        return {
            "package": name,
            "library": str(library.get("name", name)).replace("-", "_"),
            "root": str(library.get("path", "src/lib.rs")),
            "published": package.get("publish") not in (False, []),
            "paths_from_root": package.get("edition", "2015") == "2015",
            "needs": needs,
        }


class Crates:
    """Gives each file its module. A file that no `mod` names is the root of a crate."""

    def __init__(self, paths: dict[tuple[str, str], File], manifests: Sequence[File]) -> None:
        self._paths = paths
        self._manifest_in = {(each.repository, each.folder): each for each in manifests}
        self.modules: dict[File, Symbol] = {}
        self.libraries: dict[File, Symbol] = {}  # by manifest
        self._named: dict[str, list[File]] = defaultdict(list)
        for manifest in manifests:
            details = manifest.outline.details
            root = paths.get((manifest.repository, joined(manifest.folder, details["root"])))
            if root and details["package"] and root not in self.modules:
                self.libraries[manifest] = Symbol.module(details["library"], root)
                self._named[details["package"]].append(manifest)
                self._grow(self.libraries[manifest], root.folder)
        for file in sorted(paths.values(), key=_likely_roots_first):
            if file not in self.modules:
                name, manifest = _stem(file), self.manifest(file)
                if name == "main" and manifest and file.folder == joined(manifest.folder, "src"):
                    name = manifest.outline.details["library"]
                self._grow(Symbol.module(name, file), file.folder)

    def manifest(self, file: File) -> File | None:
        return next(self._manifests_above(file), None)

    def external(self, file: File, name: str) -> Symbol | None:
        """The library that a file knows by this name: its own package's, or a dependency."""
        above = list(self._manifests_above(file))
        if above and above[0].outline.details["library"] == name and above[0] in self.libraries:
            return self.libraries[above[0]]
        renamed = (each.outline.details["needs"].get(name) for each in above)
        found = [each for package in filter(None, renamed) for each in self._named.get(package, ())]
        if not found and above:  # a library may be named unlike its package
            needed = (self._named.get(p, ()) for p in above[0].outline.details["needs"].values())
            found = [m for each in needed for m in each if self.libraries[m].name == name]
        own = [each for each in found if each.repository == file.repository]
        if own:
            nearest = max(own, key=lambda m: shared_folders(m, file))
            return self.libraries[nearest]
        others = {each for each in found if each.product}
        return self.libraries[others.pop()] if len(others) == 1 else None

    def _manifests_above(self, file: File) -> Iterator[File]:
        for folder in folders_above(file):
            if manifest := self._manifest_in.get((file.repository, folder)):
                yield manifest

    def _grow(self, module: Symbol, folder: str) -> None:
        """Add the modules that a file declares, whose files are in `folder`."""
        file = module.file
        self.modules[file] = module
        scopes = {TOP: (module, folder)}
        for index, declared in enumerate(file.outline.declarations):
            if declared.form != Form.NAMESPACE or declared.parent not in scopes:
                continue
            parent, inside = scopes[declared.parent]
            name = declared.name.removeprefix("r#")
            members = parent.members.setdefault(declared.name, [])
            start = file.folder if declared.parent == TOP else inside
            written = file.outline.details.get("paths", {}).get(str(index), ())
            given = [joined(start, path) for path in written]
            if declared.has_body:
                members.append(Symbol(declared, file, parent))
                scopes[index] = members[0], given[0] if given else joined(inside, name)
                continue
            usual = joined(inside, name)
            for path in given or (f"{usual}.rs", f"{usual}/mod.rs"):
                child = self._paths.get((file.repository, path))
                if child and child not in self.modules:
                    self._grow(Symbol(declared, child, parent), child.folder if given else usual)
                if child:
                    members.append(self.modules[child])


def _likely_roots_first(file: File) -> tuple[bool, bool, int, int]:
    modules = sum(e.form == Form.NAMESPACE and not e.has_body for e in file.outline.declarations)
    name = _stem(file)
    return name not in ("lib", "main"), name == "mod", file.path.count("/"), -modules


def _stem(file: File) -> str:
    return file.path.rpartition("/")[2].removesuffix(".rs")
