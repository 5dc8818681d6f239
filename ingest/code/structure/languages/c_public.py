"""What a C or C++ project makes public: by export lists, export macros and installed headers."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import translate

from ..outline import Form
from ..symbols import File, Symbol
from .c_heads import EXPORTED, FILE_LOCAL, HIDDEN
from .c_manifests import is_header

__all__ = ["PublicRule"]

_PRIVATE = re.compile(r"(^|[/_-])(internal|private|priv|impl|details?|uapi)([/_.-])", re.I)
_STAND_INS = "sys|net|netinet|arpa|asm|linux|windows"  # for the system's headers
_PUBLIC_FOLDER = re.compile(rf"(^|/)(include/(?!(?:{_STAND_INS})/)[^/]+|public)/")
_PRIVATE_NAMESPACES = {"detail", "details", "internal", "impl"}
_COPIED_SHARE = 0.25


class PublicRule:
    """What one repository's manifests say of its declarations."""

    def __init__(self, manifests: Sequence[File], files: Sequence[File]) -> None:
        own = [each for each in manifests if each.product]
        lists = [names for each in own if (names := each.outline.details.get("exports"))]
        self._listed = {name for names in lists for name in names}
        self.has_export_lists = bool(lists)
        wildcards = (translate(name) for name in self._listed if "*" in name)
        self._wildcards = re.compile("|".join(wildcards) or "(?!)")
        # Beside a list that names every export, a wildcard is only a coarser way to say so.
        self._has_exact_list = any("*" not in "".join(names) for names in lists)
        installed = [
            posixpath.normpath(posixpath.join(folder, path))
            for each in own
            for path in each.outline.details.get("installs", ())
            for folder in (each.folder, "")
        ]
        patterns = (re.escape(path).replace(r"\*", "[^/]*") for path in installed)
        self._installed = re.compile(f"(?:{'|'.join(patterns) or '(?!)'})(?:/|(?:\\.in)?$)")
        # A program keeps its own headers in `include/` too.
        is_program = any(s.name == "main" for file in files if file.product for s in file.symbols)
        self._ships_include = not (installed or self._listed or is_program)
        self._inner = _inner_headers(own, files)
        sources = (file for file in files if file.product and not is_header(file.path))
        self._defined = self._listed | {
            each.name for file in sources for each in file.symbols if each.declaration.has_body
        }
        headers = (file for file in files if is_header(file.path) and self.is_shipped(file.path))
        # A repository that only publishes headers has copied none.
        self._implements = any(self._defined_share(file)[0] > _COPIED_SHARE for file in headers)

    def declarations(self, file: File) -> Iterator[Symbol]:
        """A file's public ones. The definition of a public prototype is public too.

        Where there are export lists, a function that is compiled into the library must be in one.
        """
        if not file.product or file.path.startswith("contrib/"):
            return
        written = file.outline
        offered = (
            is_header(file.path) and not _PRIVATE.search(file.path) and not self._is_copy(file)
        )
        shipped = offered and self.is_shipped(file.path)
        may_be_marked = offered and any(EXPORTED in each.modifiers for each in written.declarations)
        if not (shipped or may_be_marked or self._listed or "exported" in written.details):
            return
        all_exported = shipped and not _marks_exports(file)
        helpers = _helpers(file) if shipped else set()
        for symbol in filter(_is_accessible, file.symbols):
            if symbol in helpers:
                continue
            around = list(symbol.outward())[-2::-1]
            modifiers = {word for each in around for word in each.declaration.modifiers}
            name = "::".join(each.name for each in around)
            marked = offered and EXPORTED in modifiers and (shipped or file not in self._inner)
            if symbol.form == Form.CLASS or (symbol.declaration.has_body and shipped):
                is_public = shipped or marked
            elif name in self._listed or name in written.details.get("exported", ()):
                is_public = FILE_LOCAL not in modifiers
            elif self._wildcards.match(name):
                is_public = FILE_LOCAL not in modifiers and (shipped or not self._has_exact_list)
            elif self._listed and len(around) == 1:
                is_public = shipped and marked
            else:
                is_public = marked or all_exported
            if is_public:
                yield symbol

    def _is_copy(self, header: File) -> bool:
        """Whether it is another project's: it has many prototypes, and few are defined here."""
        share, prototypes = self._defined_share(header)
        is_own = self._installed.match(header.path)
        return self._implements and not is_own and prototypes >= 20 and share < _COPIED_SHARE

    def _defined_share(self, header: File) -> tuple[float, int]:
        """The share of its prototypes whose function the repository has, and their number."""
        names = {
            each.name
            for each in header.symbols
            if each.form == Form.FUNCTION and not each.declaration.has_body and not each.is_method
        }
        return len(names & self._defined) / max(len(names), 1), len(names)

    def is_shipped(self, path: str) -> bool:
        if self._installed.match(path):
            return True
        if self._ships_include and path.startswith("include/"):
            return True
        return bool(_PUBLIC_FOLDER.search(path))


def _inner_headers(manifests: Sequence[File], files: Sequence[File]) -> set[File]:
    """Those in folders below an installed header, which are neither installed nor included by one.

    An export macro there belongs to a library that was copied in. So does one in a header beside
    them, if no installed header has a macro that starts like it.
    """
    names = {name for each in manifests for name in each.outline.details.get("names", ())}
    products = (file for file in files if is_header(file.path) and file.product)
    headers = {file: posixpath.basename(file.path) for file in products}
    installed = [file for file, name in headers.items() if name in names]
    above = tuple({f"{file.folder}/" for file in installed if file.folder})
    reached: list[File] = []
    while len(found := [file for file, name in headers.items() if name in names]) > len(reached):
        reached = found
        included = (each.module.strip('"<>') for file in found for each in file.outline.imports)
        names |= set(map(posixpath.basename, included))
    below = {file for file in headers if file.folder.startswith(above)}
    ours = {prefix for file in reached for prefix in _export_prefixes(file)}
    folders = {file.folder for file in installed} if ours else set()
    beside = {f for f in headers if f.folder in folders and ours.isdisjoint(_export_prefixes(f))}
    return (below | beside) - set(reached)


def _export_prefixes(header: File) -> set[str]:
    """The first letters of its export macros, which name the library."""
    modifiers = {word for each in header.outline.declarations for word in each.modifiers}
    macros = (word.partition(" by ")[2] for word in modifiers)
    return {macro[:3] for macro in macros if macro}


def _helpers(header: File) -> set[Symbol]:
    """Its static functions that are not inline, and that the header itself calls or hands on."""
    used = header.outline.details.get("used", ())
    return {
        each
        for each in header.symbols
        if each.form == Form.FUNCTION
        and each.name in used
        and FILE_LOCAL in each.declaration.modifiers
        and not re.search("(?i)inline|constexpr|template", each.declaration.signature)
    }


def _is_accessible(symbol: Symbol) -> bool:
    """Whether it is a function or class that neither the language nor custom keeps from users."""
    if symbol.form not in (Form.FUNCTION, Form.CLASS) or symbol.name[:1] in ("", "_"):
        return False
    return not any(
        HIDDEN in each.declaration.modifiers
        or each.name in _PRIVATE_NAMESPACES
        or (each.form == Form.FUNCTION and each is not symbol)
        for each in symbol.outward()
    )


def _marks_exports(header: File) -> bool:
    """Whether most of its prototypes have an export macro, so that the others are not exported."""
    marks = [
        EXPORTED in each.declaration.modifiers
        for each in header.symbols
        if each.form == Form.FUNCTION and not each.declaration.has_body and not each.is_method
    ]
    return 2 * sum(marks) > len(marks)
