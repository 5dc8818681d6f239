"""Which file a specifier names, by the rules of Node.js and TypeScript and with nothing built."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..symbols import File, shared_folders
from ..syntax import Manifest
from .manifests import as_table, folders_above, joined

__all__ = ["Modules", "PackageJson", "TsConfig", "stem"]

_TYPED = (".ts", ".tsx", ".mts", ".cts")
_DECLARED = (".d.ts", ".d.mts", ".d.cts")
_PLAIN = (".js", ".jsx", ".mjs", ".cjs")
_EXTENSION = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_FORMAT = re.compile(r"([.-](cjs|esm?|umd|min|modern|module|bundler|development|production))+$")
_OUTPUT = re.compile(r"dist([-_].*)?|lib|build|out|esm?\d*|cjs|umd|types|typings")
_SOURCE_FOLDERS = ("src", "source", "lib")
# A string, which is kept, or else a comment or a comma that ends a list.
_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_LAST_COMMA = re.compile(r'("(?:\\.|[^"\\])*")|,(?=\s*[}\]])')


def stem(path: str) -> str:
    return _EXTENSION.sub("", path)


class PackageJson(Manifest):
    NAME = "package-json"
    FILES = r"(^|/)package\.json$"

    def read(self, source: str) -> dict[str, Any]:
        """`entries` maps each subpath, such as `.`, `./cli` or `#util`, to its targets."""
        data = as_table(json.loads(source))
        exports = data.get("exports")
        entries = {key: value for key, value in as_table(exports).items() if key.startswith(".")}
        if not entries or "." in entries:
            fields = [data.get(key) for key in ("source", "module", "main", "types", "typings")]
            main = _strings([entries.get(".", exports)]) or _strings(fields) or ["index.js"]
            entries["."] = [*main, *fields[3:]]
        entries |= as_table(data.get("imports"))
        needs = (as_table(value) for key, value in data.items() if key.endswith("ependencies"))
        return {
            "name": "".join(_strings(data.get("name"))),
            "private": data.get("private") in (True, "true"),
            "entries": {key: _strings(value) for key, value in entries.items()},
            "needs": sorted({name for names in needs for name in names}),
        }


class TsConfig(Manifest):
    NAME = "tsconfig"
    FILES = r"(^|/)[jt]sconfig[^/]*\.json$"

    def read(self, source: str) -> dict[str, Any]:
        data = as_table(
            json.loads(_LAST_COMMA.sub(r"\1", _COMMENT.sub(r"\1", source)).strip() or "{}")
        )
        options = as_table(data.get("compilerOptions"))
        details: dict[str, Any] = {"extends": _strings(data.get("extends"))}
        if "paths" in options:
            details["paths"] = {key: _strings(to) for key, to in as_table(options["paths"]).items()}
        keys = ("baseUrl", "rootDir", "outDir")
        return details | {key: options[key] for key in keys if isinstance(options.get(key), str)}


class Modules:
    """The files, packages and configurations of all repositories."""

    def __init__(self, paths: dict[tuple[str, str], File], manifests: Sequence[File]) -> None:
        self._paths = paths
        self.packages = [each for each in manifests if each.reader == PackageJson.NAME]
        self._package_in = {(each.repository, each.folder): each for each in self.packages}
        self._named: dict[str, list[File]] = defaultdict(list)
        for package in self.packages:
            self._named[package.outline.details["name"]].append(package)
        self._configs = {(f.repository, f.path): f for f in manifests if f.reader == TsConfig.NAME}
        self._configs_in: dict[tuple[str, str], list[File]] = defaultdict(list)
        for config in self._configs.values():
            self._configs_in[config.repository, config.folder].append(config)
        self._found: dict[tuple[str, str, bool, str], File | None] = {}

    def find(self, file: File, specifier: str) -> File | None:
        key = file.repository, file.folder, file.path.endswith(_TYPED), specifier
        if key not in self._found:
            name = re.sub(r"(?<=.)[?#].*", "", specifier)
            self._found[key] = next(filter(None, self._candidates(file, name)), None)
        return self._found[key]

    def entry_points(self, package: File) -> Iterator[tuple[str, File]]:
        """Each subpath that users may import, with its files. Opening a whole build adds none."""
        for key in package.outline.details["entries"]:
            if not key.startswith("."):
                continue
            for subpath in self._expanded(package, key) if "*" in key else [key]:
                for file in dict.fromkeys(filter(None, self._targets(package, subpath))):
                    yield subpath, file

    def _candidates(self, file: File, name: str) -> Iterator[File | None]:
        repository, typed = file.repository, file.path.endswith(_TYPED)
        if name.startswith(("./", "../")) or name in (".", ".."):
            path = joined(file.folder, name)
            if not name.endswith(("/", ".")):
                yield self._file(repository, path, typed=typed)
            if package := self._package_in.get((repository, path)):
                yield from self._targets(package, ".")
            yield self._file(repository, joined(path, "index"), typed=typed)
            return
        above = list(folders_above(file))
        for folder in above:
            for config in self._configs_in.get((repository, folder), ()):
                for path in self._mapped(config, name):
                    yield self._file_or_index(repository, path, typed=typed)
        around = [p for folder in above if (p := self._package_in.get((repository, folder)))]
        if name.startswith("#"):
            yield from self._targets(around[0], name) if around else ()
        elif package := self._package(file, _package_name(name), around):
            subpath = "." + name.removeprefix(_package_name(name))
            yield from self._targets(package, subpath)
            yield self._source(package, subpath)

    def _package(self, file: File, name: str, around: list[File]) -> File | None:
        """The nearest of that name. A fixture counts only for those who depend on it."""
        named = self._named.get(name, ()) if name else ()
        needed = named and any(name in each.outline.details["needs"] for each in around)
        own = [each for each in named if each.repository == file.repository]
        own = [each for each in own if each.product or needed or each in around]
        if own:
            return max(own, key=lambda each: shared_folders(each, file))
        others = [each for each in named if each.product and not each.outline.details["private"]]
        return others[0] if len(others) == 1 else None

    def _targets(self, package: File, subpath: str) -> Iterator[File | None]:
        targets = _matched(package.outline.details["entries"], subpath)
        found = [self._source(package, target) for target in targets]
        yield from found
        if targets and not any(found) and subpath.startswith("."):  # a bundle with another name
            yield self._source(package, joined("dist", subpath if subpath != "." else "index"))

    def _source(self, package: File, target: str) -> File | None:
        """The file itself, or the one that it is built from: `src/a.ts` for `dist/esm/a.js`."""
        repository, folder = package.repository, package.folder
        parts = _FORMAT.sub("", stem(joined("", target))).split("/")
        roots = [joined(folder, name) for name in _SOURCE_FOLDERS]
        outputs = []
        for config in self._configs_in.get((repository, folder), ()):
            roots[:0] = self._folder_option(config, "rootDir")
            outputs += self._folder_option(config, "outDir")
        exact = self._file_or_index(repository, joined(folder, target), typed=True)
        is_output = joined(folder, parts[0]) in outputs or parts[0] == "dist"
        if exact and not is_output:
            return self._file(repository, joined(folder, target), typed=False) or exact
        is_output = is_output or _OUTPUT.fullmatch(parts[0])
        for start in range(1, len(parts)) if is_output else [0]:
            for root in (*roots, folder):
                path = joined(root, "/".join(parts[start:]))
                if found := self._file_or_index(repository, path, typed=True):
                    return found
        return exact

    def _expanded(self, package: File, key: str) -> Iterator[str]:
        if _OUTPUT.fullmatch(key.split("/")[1]) and "types" not in key or "/src/" in key:
            return
        for target in package.outline.details["entries"][key]:
            before, _, after = stem(joined("", target)).partition("*")
            if not before:
                continue
            built_from = re.sub(rf"^(({_OUTPUT.pattern})/)+", "src/", before)
            parts = self._between(package, before, after) or self._between(
                package, built_from, after
            )
            yield from (key.replace("*", part) for part in parts)

    def _between(self, package: File, before: str, after: str) -> list[str]:
        """What the star stands for in each of a package's files that fit `before*after`."""
        start = f"{package.folder}/{before}".lstrip("/")
        paths = (path for repository, path in self._paths if repository == package.repository)
        stems = (stem(path).removeprefix(start) for path in paths if path.startswith(start))
        return [each.removesuffix(after) for each in stems if each.endswith(after)]

    def _mapped(self, config: File, name: str) -> list[str]:
        """Where `paths` and `baseUrl` put a name."""
        bases = self._folder_option(config, "baseUrl")
        found = []
        if owner := self._setting(config, "paths"):
            base = bases[0] if bases else owner.folder
            found = [joined(base, each) for each in _matched(owner.outline.details["paths"], name)]
        return found + [joined(base, name) for base in bases]

    def _folder_option(self, config: File, key: str) -> list[str]:
        owner = self._setting(config, key)
        return [joined(owner.folder, owner.outline.details[key])] if owner else []

    def _setting(self, config: File, key: str, seen: tuple[File, ...] = ()) -> File | None:
        """The configuration that sets an option: this one, or one that it extends."""
        if key in config.outline.details:
            return config
        for name in reversed(config.outline.details["extends"]):
            path = joined(config.folder, name)
            if not name.startswith(".") and (
                package := self._package(config, _package_name(name), [])
            ):
                path = joined(package.folder, "." + name.removeprefix(_package_name(name)))
            for candidate in (path, f"{path}.json", joined(path, "tsconfig.json")):
                base = self._configs.get((config.repository, candidate))
                if base and base not in seen and (owner := self._setting(base, key, (*seen, base))):
                    return owner
        return None

    def _file_or_index(self, repository: str, path: str, *, typed: bool) -> File | None:
        found = self._file(repository, path, typed=typed)
        return found or self._file(repository, joined(path, "index"), typed=typed)

    def _file(self, repository: str, path: str, *, typed: bool) -> File | None:
        """TypeScript takes `a.js` to mean `a.ts` or `a.d.ts` first, and JavaScript last."""
        exact = self._paths.get((repository, path))
        if exact and not (typed and path.endswith(_PLAIN)):
            return exact
        endings = (*_TYPED, *_DECLARED, *_PLAIN) if typed else (*_PLAIN, *_TYPED, *_DECLARED)
        base = stem(path)
        if base != path:  # `.mjs` goes with `.mts`, and `.cjs` with `.cts`
            endings = [each for each in endings if _flavour(each) == _flavour(path)]
        return next(filter(None, (self._paths.get((repository, base + e)) for e in endings)), None)


def _flavour(path: str) -> str:
    return path.rpartition(".")[2].rstrip("jtsx")


def _package_name(specifier: str) -> str:
    return "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])


def _matched(table: dict[str, list[str]], name: str) -> list[str]:
    """The targets of the key that is this name, or else of the longest pattern that fits."""
    if name in table:
        return table[name]
    for key in sorted(table, key=lambda key: -key.find("*")):
        before, star, after = key.partition("*")
        if star and name.startswith(before) and name.endswith(after):
            middle = name.removeprefix(before).removesuffix(after)
            return [target.replace("*", middle) for target in table[key]]
    return []


def _strings(value: object) -> list[str]:
    """All the strings in a value, such as the targets under every condition."""
    if isinstance(value, str):
        return [value]
    parts: Iterable[object] = value if isinstance(value, list) else as_table(value).values()
    return [each for part in parts for each in _strings(part)]
