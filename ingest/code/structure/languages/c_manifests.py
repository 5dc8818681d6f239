"""The files that say what a C or C++ project exports and installs."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ..syntax import Manifest

__all__ = ["BuildFile", "ExportList", "Makefile", "is_header"]

_HEADER = re.compile(r"\.(h|hh|hpp|hxx|cuh)(\.in)?$")
_ASSIGNMENT = re.compile(r"(?m)^ *(\w+)[ \t]*[:+?]*=(.*)")
_VARIABLE = re.compile(r"\$[({](\w+)[)}]")
_COPIES = re.compile(r"(?i)(?<![\w/.-])(install\w*|cp)\b")
_TO_HEADERS = re.compile(r"(?i)(DESTDIR|prefix|INSTALL_)\S*inc|\$[({]\w*inc\w*_?(dir|path)[)}]")
_MAX_EXPANSIONS = 3  # of variables inside variables
_MAX_EXPANDED = 20_000  # characters


class ExportList(Manifest):
    """A linker's version script, a Windows .def file, or a plain list of symbols."""

    NAME = "exports"
    FILES = r"(\.(def|syms?|symbols|exports?|exp|vers?)|(^|/)[^./]+(\.so)?\.map)(\.in)?$"

    def read(self, source: str) -> dict[str, Any]:
        source = re.sub(r"/\*.*?\*/|#[^\n]*", "", source, flags=re.S)
        names = []
        if exports := re.search(r"(?ms)^[ \t]*EXPORTS\b(.*)", source):
            names = re.findall(r"(?m)^[ \t]*([A-Za-z_]\w*)", exports[1])
        elif re.search(r"\bglobal\s*:", source):
            for part in re.findall(r"\bglobal\s*:(.*?)(?:\blocal\s*:|\}|\Z)", source, flags=re.S):
                names += re.findall(r"([A-Za-z_][\w:*?]*)\s*;", part)
        elif re.fullmatch(r"[\w\s*]*", source) and not re.search(r"\w[ \t]+\w", source):
            names = source.split()
        return {"exports": names}


class BuildFile(Manifest):
    """The headers, and folders of them, that CMake, Automake or Meson installs."""

    NAME = "c-build"
    FILES = r"(^|/)(CMakeLists\.txt|Makefile\.am|Makemodule\.am|automake\.mk|meson\.build)$"

    def read(self, source: str) -> dict[str, Any]:
        source = re.sub(r"#[^\n]*", "", source).replace("\\\n", " ")
        lists = re.findall(r"(?m)^(?!.*noinst)\w+_HEADERS\s*\+?=(.*)", source)
        lists += re.findall(r"install_headers\s*\(([^)]*)", source)
        lists += re.findall(r"\bPUBLIC_HEADER\s+(?!DESTINATION)([^)]*)", source)
        installs = r"(?i)\binstall\s*\(\s*(?:FILES|DIRECTORY)\b([^)]*?)\bDESTINATION\s+(\S*)"
        lists += [what for what, to in re.findall(installs, source) if "include" in to.lower()]
        words = (word for each in lists for word in re.split(r"""[\s,;"']+""", each))
        paths = (re.sub(r"^\$[{(]\w*(SOURCE_DIR|LIST_DIR|srcdir)[})]/", "", word) for word in words)
        paths = [path for path in paths if path]
        return {
            "installs": [path for path in paths if "$" not in path],
            "names": [name for path in paths if _HEADER.search(name := path.rpartition("/")[2])],
        }


class Makefile(Manifest):
    """The headers that a recipe copies to the system's folder for them."""

    NAME = "makefile"
    FILES = r"(^|/)(GNUmakefile|[Mm]akefile|Kbuild)(\.in)?$"

    def read(self, source: str) -> dict[str, Any]:
        """`kernel` says whether it builds a part of Linux, where `EXPORT_SYMBOL` makes APIs."""
        source = re.sub(r"#[^\n]*", "", source).replace("\r", "").replace("\\\n", " ")
        values: dict[str, str] = {}
        for name, value in _ASSIGNMENT.findall(source):
            values[name] = f"{values.get(name, '')} {value}".strip()
        recipes = (line for line in source.split("\n") if line.startswith("\t"))
        copying = (line for line in recipes if _COPIES.search(line) and _TO_HEADERS.search(line))
        paths = [path for line in copying for path in _headers_in(line, values)]
        return {
            "installs": paths,
            "names": [posixpath.basename(path) for path in paths],
            "kernel": bool(re.search(r"(?m)^[ \t]*(obj|lib)-[my$]", source)),
        }


def _headers_in(recipe: str, values: Mapping[str, str]) -> Iterator[str]:
    """The headers that a line names, other than as a destination. A path may have wildcards."""
    recipe = " ".join(word for word in recipe.split() if not _TO_HEADERS.search(word))
    for _ in range(_MAX_EXPANSIONS):
        recipe = _VARIABLE.sub(lambda name: values.get(name[1], "$"), recipe)[:_MAX_EXPANDED]
    folder = re.search(r"\bcd ([\w./-]+)", recipe)
    for word in filter(is_header, re.split(r"""[\s;,()"']+""", recipe)):
        # An unknown variable in front is most likely the folder of the sources.
        path = re.sub(r"^(\$|@\w+@)?/", "", word)
        yield posixpath.join(folder[1], path) if folder else path


def is_header(path: str) -> bool:
    return bool(_HEADER.search(path))
