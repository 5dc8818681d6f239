"""Which files must be parsed to compare the APIs of two trees. Most have no bearing on them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from ..structure.languages.c import CResolver
from ..structure.languages.c_heads import EXPORTED
from ..structure.languages.c_manifests import is_header
from ..structure.languages.c_preprocessor import may_mark_exports
from ..structure.languages.c_public import PublicRule
from ..structure.languages.java import JavaResolver, is_accessible, is_internal
from ..structure.outline import Form, Outline
from ..structure.symbols import File
from ..structure.syntax import Manifest
from ..structure.tree import READERS, RESOLVER_OF

__all__ = ["Contents", "Version", "relevant_paths"]


class Version(NamedTuple):
    """A file as one tree has it, or both."""

    path: str
    reader: str
    key: str  # of its outline
    differs: bool  # only one tree has it so


class Contents(Protocol):
    def sources(self, versions: Sequence[Version]) -> Iterator[bytes]: ...

    def outlines(self, versions: Sequence[Version]) -> list[Outline]:
        """That of a file which cannot be parsed is empty."""
        ...


def relevant_paths(versions: Sequence[Version], contents: Contents) -> set[str]:
    """No file of a language counts unless one of them differs."""
    paths: set[str] = set()
    for language in {RESOLVER_OF[each.reader] for each in versions if each.differs}:
        own = [each for each in versions if RESOLVER_OF[each.reader] is language]
        if language is JavaResolver:
            paths |= _java_paths(own, contents)
        elif language is not CResolver or _c_may_differ(own, contents):
            paths |= {each.path for each in own}
    return paths


def _c_may_differ(versions: Sequence[Version], contents: Contents) -> bool:
    """Whether a file that differs can make anything public. In a program, mostly none can."""
    listed = [each for each in versions if _is_manifest(each)]
    manifests = [
        File("", each.path, each.reader, outline)
        for each, outline in zip(listed, contents.outlines(listed), strict=True)
    ]
    said: dict[str, list[object]] = {}
    for each, manifest in zip(listed, manifests, strict=True):
        if each.differs and any(manifest.outline.details.values()):
            said.setdefault(each.path, []).append(manifest.outline.details)
    if any(len(sides) == 1 or sides[0] != sides[1] for sides in said.values()):
        return True

    rule = PublicRule(manifests, [])
    changed = [each for each in versions if each.differs and not _is_manifest(each)]
    headers = {each for each in changed if is_header(each.path)}
    if rule.has_export_lists or any(rule.is_shipped(each.path) for each in headers):
        return True
    if not any(manifest.outline.details.get("kernel") for manifest in manifests):
        changed = list(headers)
    sources = zip(changed, contents.sources(changed), strict=True)
    suspects = [each for each, source in sources if may_mark_exports(source)]
    return any(
        "exported" in outline.details
        or any(EXPORTED in each.modifiers for each in outline.declarations)
        for outline in contents.outlines(suspects)
    )


def _java_paths(versions: Sequence[Version], contents: Contents) -> set[str]:
    """The files that differ and may be public, with those that their classes inherit from.

    A class that users cannot name shows its members through subclasses in its own package.
    """
    modules = [each for each in versions if _stem(each.path) == "module-info"]
    if any(each.differs for each in modules):
        return {each.path for each in versions}
    changed = [each for each in versions if each.differs]
    if not modules:
        changed = [each for each in changed if not is_internal(_package(each.path))]
    outlines = contents.outlines(changed)
    hidden = {
        (_folder(each.path), declared.name)
        for each, outline in zip(changed, outlines, strict=True)
        for declared in outline.declarations
        if declared.form == Form.CLASS and not is_accessible(declared)
    }
    paths = {each.path for each in (*modules, *changed)}
    heirs = _heirs(hidden, versions, contents)
    stems = {_stem(path) for path in (*paths, *heirs)} | set(_base_names(outlines))
    while more := [v for v in versions if v.path not in paths and _stem(v.path) in stems]:
        paths |= {each.path for each in more}
        stems.update(_base_names(contents.outlines(more)))
    return paths


def _heirs(
    classes: set[tuple[str, str]], versions: Sequence[Version], contents: Contents
) -> set[str]:
    """The files that may extend one of these classes, given with its folder, directly or not."""
    folders = {folder for folder, _ in classes}
    beside = [each for each in versions if _folder(each.path) in folders]
    bases = {
        each: {(_folder(each.path), word.decode()) for word in _words_in_headings(source)}
        for each, source in zip(beside, contents.sources(beside), strict=True)
    }
    heirs: set[str] = set()
    while more := {v.path for v in beside if v.path not in heirs and bases[v] & classes}:
        heirs |= more
        classes = classes | {(_folder(path), _stem(path)) for path in more}
    return heirs


def _words_in_headings(source: bytes) -> list[bytes]:
    headings = re.findall(rb"(?:extends|implements)\b[^{;]*+", source)
    return re.findall(rb"\w+", b" ".join(headings))


def _base_names(outlines: Iterable[Outline]) -> Iterator[str]:
    """The names in the bases of their classes, and those of the classes that these come from."""
    for outline in outlines:
        names = {n for each in outline.declarations for b in each.bases for n in b.split(".")}
        yield from names
        for imported in outline.imports:
            if imported.name in names or imported.name == "*":
                yield from imported.module.split(".")


def _is_manifest(version: Version) -> bool:
    return isinstance(READERS[version.reader], Manifest)


def _stem(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".java")


def _package(path: str) -> str:
    """The folders below `java/`. In another layout, the path does not show the package."""
    return _folder(f"/{path}").partition("/java/")[2].replace("/", ".")


def _folder(path: str) -> str:
    return path.rpartition("/")[0]
