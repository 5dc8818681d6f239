"""The unified diffs of `diff -u`, Subversion and Mercurial, rewritten as git prints them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from ..git.patches import unquote

__all__ = ["as_git_diff", "is_git_diff"]

HEADER = r"--- (?P<old>.+)\n\+\+\+ (?P<new>.+)\n(?=@@ )"
ENTRY = re.compile(
    rf"^(?:{HEADER}(?P<hunks>(?>(?:(?!--- .+\n\+\+\+ |-- ?\n\d)(?:[-+ \\@].*)?\n)*))"
    r"|(?:Binary f|F)iles (?P<old_binary>.{1,500}?) and (?P<new_binary>.{1,500}) differ$"
    r"|Only in (?P<folder>.{1,500}?): (?P<name>.+)"
    r"|Index: (?P<deleted>.+) \(deleted\)$"
    r"|Index: (?P<svn_binary>.+)\n=+\nCannot display"
    r"|Binary file (?P<hg_binary>.+) has changed$)",
    re.M,
)
# After a name comes a tab, which a paste may have turned into spaces, and a time or a revision.
REMARK = re.compile(
    r"\t| (?=\d{4}-\d\d-\d\d \d\d:|[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]\d \d\d:"
    r"|\((?:revision \d+|working copy|nonexistent)\))"
)
ABSENT = re.compile(r"19(?:70-01-01|69-12-31)|Jan 01 00:00:00 1970|\((?:nonexistent|revision 0)\)")
NO_FILE = "/dev/null"


@dataclass(frozen=True)
class _File:
    """A file's name on each side, with the folders that were compared still before it."""

    old: str
    new: str
    mode: str = ""  # "new" or "deleted"
    hunks: str = ""


def is_git_diff(text: str) -> bool:
    """Whether the text has git's headers, whose paths are from a repository's root."""
    return bool(re.search(r"(?m)^diff --git ", text))


def as_git_diff(text: str) -> str:
    """The diff with a header of git's for each file, and nothing between the files."""
    if is_git_diff(text):
        return text
    entries = list(ENTRY.finditer(text + "\n"))
    files = [file for entry in entries if (file := _file(entry))]
    old_root, new_root = next(filter(None, map(_roots, files)), ("", ""))
    files += _on_one_side(entries, old_root, new_root)
    parts = []
    for file in files:
        path = _path(file, old_root, new_root)
        mode = f"{file.mode} file mode 100644\n" if file.mode else ""
        parts.append(f"diff --git a/{path} b/{path}\n{mode}{file.hunks}".rstrip("\n"))
    return "\n".join(parts)


def _file(entry: re.Match[str]) -> _File | None:
    if entry["old"]:
        (old, no_old), (new, no_new) = _side(entry["old"]), _side(entry["new"])
        # Some archives date every file at the epoch, so the first hunk must agree.
        first = entry["hunks"].partition("\n")[0]
        if old == NO_FILE or (no_old and first.startswith("@@ -0,0 ")):
            return _File(old, new, "new", entry["hunks"])
        deleted = new == NO_FILE or (no_new and " +0,0 @@" in first)
        return _File(old, new, "deleted" if deleted else "", entry["hunks"])
    if entry["old_binary"]:
        return _File(entry["old_binary"], entry["new_binary"])
    path = entry["deleted"] or entry["svn_binary"] or entry["hg_binary"]
    return _File(path, path, "deleted" if entry["deleted"] else "") if path else None


def _side(header: str) -> tuple[str, bool]:
    """A name, and whether the remark after it says that there is no such file."""
    name, *remark = REMARK.split(header, maxsplit=1)
    return unquote(name.strip()), bool(remark and ABSENT.search(remark[0]))


def _shared_ending(file: _File) -> str:
    pairs = zip(reversed(file.old.split("/")), reversed(file.new.split("/")), strict=False)
    shared = [part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    return "/".join(reversed(shared)).lstrip("/")


def _roots(file: _File) -> tuple[str, str] | None:
    """The two folders that were compared, if this file's names show them."""
    path = _shared_ending(file)
    return (file.old.removesuffix(path), file.new.removesuffix(path)) if path else None


def _on_one_side(entries: list[re.Match[str]], old_root: str, new_root: str) -> Iterator[_File]:
    """The files that `diff -r` names without showing them."""
    for entry in entries:
        if entry["folder"] and not re.fullmatch(r"\.(?:git|hg|svn)", entry["name"]):
            path = f"{entry['folder'].rstrip('/')}/{entry['name']}"
            root = max((old_root, new_root), key=lambda root: (path.startswith(root), len(root)))
            inside = path.removeprefix(root) if root else path.partition("/")[2]
            yield _File(inside, inside, "deleted" if root and root == old_root else "new")


def _path(file: _File, old_root: str, new_root: str) -> str:
    if file.old == NO_FILE:
        return file.new.removeprefix(new_root or "b/")
    if file.new == NO_FILE:
        return file.old.removeprefix(old_root or "a/")
    # Of `wick.c` and its copy `wick.c.orig` or `wick.c.new`, the shorter is the file.
    alone = file.old if file.new.startswith(file.old) else file.new
    return (_shared_ending(file) or re.sub("^[ab]/", "", alone)).removeprefix("./")
