"""The rules of each repository's CODEOWNERS file, in GitHub's form or GitLab's."""

import re
from collections.abc import Iterator, Mapping

import polars as pl

from ....graph.forge import Forge, ForgeKind
from ....graph.schema import OwnerRules
from ...schema import OwnerFiles

__all__ = ["link_owner_rules"]

_SECTION = re.compile(r"\^?\[([^\]]+)\](?:\[\d*\])?(\s.*)?")
_RULE = re.compile(r"((?:\\.|\S)+)(.*)")
_OWNER = re.compile(r"@@?[\w./-]+|[^@\s]+@[^@\s]+")


def link_owner_rules(files: OwnerFiles, forges: Mapping[str, Forge]) -> OwnerRules:
    """`files` comes with the `source` of each row. A forge reads only the first that it finds."""
    rows = []
    for (source,), own in files.sort("source").group_by("source", maintain_order=True):
        on_gitlab = forges[source].kind == ForgeKind.GITLAB
        if on_gitlab and own.height > 1:
            own = own.filter(~pl.col("path").str.starts_with(".github/"))
        path, text = min(own["path", "text"].rows(), key=lambda row: OwnerFiles.PATHS.index(row[0]))
        lines = [line.strip() for line in text.removeprefix("\ufeff").splitlines()]
        gitlab = on_gitlab or path.startswith(".gitlab/")
        gitlab |= not path.startswith(".github/") and any(map(_SECTION.fullmatch, lines))
        rows += [(source, *rule) for rule in _rules(lines, gitlab=gitlab)]
    return OwnerRules.of_rows(rows)


def _rules(lines: list[str], *, gitlab: bool) -> Iterator[tuple[str, str, str, bool, list[str]]]:
    section, defaults = "", []
    for line in lines:
        if heading := _SECTION.fullmatch(line):
            if gitlab:
                section, defaults = heading[1].lower(), _owners(heading[2] or "")
        elif not line.startswith("#") and (rule := _RULE.match(line)):
            written, excludes = rule[1], rule[1].startswith("!")
            if gitlab or not excludes:  # GitHub passes over an exclusion
                pattern = _pattern(written.removeprefix("!"), gitlab=gitlab)
                yield section, written, pattern, excludes, _owners(rule[2]) or defaults


def _pattern(written: str, *, gitlab: bool) -> str:
    """As a .gitignore would put it."""
    if written == "/":
        return "*"
    if gitlab:  # a path that does not start at the root is matched at any depth
        return written if written.startswith("/") or written == "*" else f"**/{written}"
    return re.sub(r"(?<!\\)([][])", r"\\\1", written)  # GitHub has no ranges of characters


def _owners(text: str) -> list[str]:
    return [word for word in re.split(r"\s#", text)[0].split() if _OWNER.fullmatch(word)]
