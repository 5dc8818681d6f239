"""The program or package that a file belongs to."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

__all__ = ["Programs"]

_MANIFESTS = {
    "package.json", "Cargo.toml", "pyproject.toml", "setup.py", "go.mod", "pom.xml", "build.gradle",
    "build.gradle.kts",
}  # fmt: skip
# Names of files and of folders that say nothing of which program this is.
_PLAIN_FILE = re.compile(r"(?i)(^|[-_.])main([-_.]|$)|^(cli|app|index|mod|program|application)$")
_PLAIN_FOLDERS = {"src", "source", "bin", "cmd", "cli", "app", "main", "core", "crates", "lib"}
_MAIN_FILE = re.compile(r"(^|[-_])main\.(c|cc|cpp|cxx)$")
_OPTIONS_OF = re.compile(r"(Options|Args|Arguments|Flags|Config)$")
_SCRIPTS = {".js", ".mjs", ".cjs", ".ts", ".mts", ".py"}


class Programs:
    """Names programs from the layout of one repository."""

    def __init__(self, repository: str, files: Iterable[str], with_main: Iterable[str]) -> None:
        self._repository = repository
        paths = [PurePosixPath(file) for file in files]
        folders = {path.parent for path in paths if path.name in _MANIFESTS}
        # A manifest among a package's own sources only sets how a folder of them is built.
        sources = {folder / "src" for folder in folders if folder.parts}
        self._packages = {folder for folder in folders if folder.parent not in sources}
        self._python_packages = {path.parent for path in paths if path.name == "__init__.py"}
        self._mains: dict[PurePosixPath, set[PurePosixPath]] = defaultdict(set)
        # A `main` whose heading is split by `#ifdef` is not parsed, but its file's name shows it.
        named_main = (path for path in paths if _MAIN_FILE.search(path.name))
        for path in (*map(PurePosixPath, with_main), *named_main):
            self._mains[path.parent].add(path)

    def of(self, file: str) -> str:
        """The program whose `main` is in the file or alone beside it, or else its package."""
        path = PurePosixPath(file)
        mains = self._mains.get(path.parent, set())
        if path.suffix in _SCRIPTS:
            # A `main` in a package of these languages need not start a program of its own.
            alone = path.suffix == ".py" and path.parent not in self._python_packages
            return self._name(path) if alone and path in mains else self.package_of(file)
        if path in mains:
            return self._name(path)
        if path.suffix == ".java":
            owner = _OPTIONS_OF.sub("", path.stem)
            is_main = any(main.stem == owner for main in mains)
            return owner if is_main else self.package_of(file)
        for folder in path.parents:
            mains = {main for main in self._mains.get(folder, ()) if main.suffix not in _SCRIPTS}
            mains = {main for main in mains if _MAIN_FILE.search(main.name)} or mains
            if len(mains) == 1 or (mains and path.suffix == ".go"):
                return self._name(min(mains))
            if mains or folder in self._packages:
                break
        return self.package_of(file)

    def package_of(self, file: str) -> str:
        """The nearest folder with a manifest, or else the repository."""
        folders = (folder for folder in PurePosixPath(file).parents if folder in self._packages)
        return self._folder_name(next(folders, PurePosixPath()))

    def _name(self, main: PurePosixPath) -> str:
        if main.suffix != ".go" and not _PLAIN_FILE.search(main.stem):
            return main.stem
        return (
            self.package_of(str(main)) if main.suffix == ".java" else self._folder_name(main.parent)
        )

    def _folder_name(self, folder: PurePosixPath) -> str:
        telling = (part for part in reversed(folder.parts) if part not in _PLAIN_FOLDERS)
        return next(telling, self._repository)
