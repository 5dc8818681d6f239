"""What a C or C++ project makes public: by export lists, export macros and installed headers."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import translate
from typing import Any

from ..outline import Form
from ..symbols import File, Symbol
from ..syntax import Manifest
from .c_syntax import EXPORTED, FILE_LOCAL, HIDDEN

__all__ = ["BuildFile", "ExportList", "is_header", "public_declarations"]

_HEADER = re.compile(r"\.(h|hh|hpp|hxx|cuh)(\.in)?$")
_PRIVATE = re.compile(r"(^|[/_-])(internal|private|priv|impl|details?|uapi)([/_.-])", re.I)
_PUBLIC_FOLDER = re.compile(r"(^|/)(include/[^/]+|public)/")
_PRIVATE_NAMESPACES = {"detail", "details", "internal", "impl"}


class ExportList(Manifest):
    """A linker's version script, a Windows .def file, or a plain list of symbols."""

    NAME = "exports"
    FILES = r"\.(def|map|syms?|symbols|exports?|exp|ver|vers)(\.in)?$"

    def read(self, source: str) -> dict[str, Any]:
        source = re.sub(r"/\*.*?\*/|#[^\n]*", "", source, flags=re.S)
        names = []
        if exports := re.search(r"(?ms)^\s*EXPORTS\b(.*)", source):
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
        return {"installs": [path for path in paths if path and "$" not in path]}


def is_header(file: File) -> bool:
    return bool(_HEADER.search(file.path))


def public_declarations(files: Sequence[File], manifests: Sequence[File]) -> Iterator[Symbol]:
    """Of one repository. These are often prototypes, whose definitions are then public too.

    Where there are export lists, a function that is compiled into the library must be in one.
    """
    manifests = [each for each in manifests if each.product]
    listed = {name for each in manifests for name in each.outline.details.get("exports", ())}
    patterns = re.compile("|".join(translate(name) for name in listed if "*" in name) or "(?!)")
    installed = tuple(
        posixpath.normpath(posixpath.join(folder, path)) + "/"
        for each in manifests
        for path in each.outline.details.get("installs", ())
        for folder in (each.folder, "")
    )
    for file in files:
        if not file.product:
            continue
        marked = _marks_exports(file)
        offered = is_header(file) and not _PRIVATE.search(file.path)
        shipped = offered and bool(
            f"{file.path.removesuffix('.in')}/".startswith(installed)
            or _PUBLIC_FOLDER.search(file.path)
            or (not installed and not listed and file.path.startswith("include/"))
        )
        for symbol in file.symbols:
            if symbol.form not in (Form.FUNCTION, Form.CLASS) or not symbol.name:
                continue
            around, written = list(symbol.outward())[:-1], symbol.declaration
            words = {word for each in around for word in each.declaration.modifiers}
            if HIDDEN in words or any(each.name in _PRIVATE_NAMESPACES for each in around):
                continue
            if any(each.form == Form.FUNCTION for each in around[1:]):
                continue
            name = "::".join(each.name for each in reversed(around))
            if symbol.form == Form.CLASS or (written.has_body and shipped):
                is_public = shipped or (offered and EXPORTED in words)
            elif name in listed or patterns.match(name):
                is_public = FILE_LOCAL not in words
            elif listed and len(around) == 1:
                is_public = shipped and EXPORTED in words
            else:
                is_public = (offered and EXPORTED in words) or (shipped and not marked)
            if is_public and not symbol.name.startswith("_"):
                yield symbol


def _marks_exports(header: File) -> bool:
    """Whether most of its prototypes have an export macro, so that the others are not exported."""
    marks = [
        EXPORTED in each.declaration.modifiers
        for each in header.symbols
        if each.form == Form.FUNCTION and not each.declaration.has_body and not each.is_method
    ]
    return 2 * sum(marks) > len(marks)
