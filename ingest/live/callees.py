"""The functions that picked commits call and that their target lacks.

Names are sought as words first, so that few files need parsing, and mostly none.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePosixPath

import polars as pl

from ...graph.repository import FileDiff, MissingFunction
from ..code.structure.outline import Form, Outline
from ..code.structure.parse import UnreadableError, parse
from ..code.structure.syntax import Syntax
from ..code.structure.tree import READERS, reader_of
from ..sources.git.command import Git, GitError, lines
from ..sources.git.objects import read_blobs

__all__ = ["missing_functions"]

FEW_FILES = 3  # a name that more of the target's files hold is taken to exist there
_CALLED = re.compile(r"\b([A-Za-z_]\w*)\s*(?:!|(?:::)?<[\w:, ]*>)?\(", re.ASCII)
_WORD = re.compile(r"\w+", re.ASCII)
_CALLABLE = (Form.FUNCTION, Form.MACRO, Form.CLASS)
_COMMENT = re.compile(r"\s*(//|/\*|\*\s|#\s)")
# Endings of files whose functions call each other.
_FAMILIES = (
    (".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".inc", ".in"),
    (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"),
)

Found = dict[str, dict[str, list[str]]]  # for each name, the lines that hold it, by path


def missing_functions(
    git: Git, picks: Mapping[str, Sequence[FileDiff]], target: str
) -> list[MissingFunction]:
    """`picks` has the diff of each, by its sha."""
    added = {
        (sha, file.path): [line for hunk in file.hunks for line in hunk.added]
        for sha, files in picks.items()
        for file in files
        if file.path and "\n" not in file.path and _syntax(file.path)
    }
    callers: dict[str, tuple[str, str]] = {}
    before = read_blobs(git, [f"{target}:{path}" for _, path in added])
    for (place, new_lines), content in zip(added.items(), before, strict=True):
        known = set(_WORD.findall(_code((content or b"").decode(errors="replace").split("\n"))))
        for name in set(_CALLED.findall(_code(new_lines))) - known:
            callers.setdefault(name, place)
    endings = {ending for _, path in callers.values() for ending in _family(path)}
    at_target = _grep(git, target, callers, endings)
    lacking = defaultdict(list)
    for name, (sha, _) in sorted(callers.items()):
        if not _is_there(name, at_target[name]):
            lacking[sha].append(name)

    brought = {line.strip() for new_lines in added.values() for line in new_lines}
    missing = []
    for sha, names in lacking.items():
        found = _grep(git, sha, names, endings)
        for name in names:
            path, home = callers[name][1], _home(git, sha, name, found[name], brought)
            if home and _calls(_outline(git, sha, path), name):
                missing.append(MissingFunction(name, sha, path, home))
    return missing


def _is_there(name: str, files: Mapping[str, list[str]]) -> bool:
    """Whether these files have the name in their code, and not just in comments and strings."""
    texts = [re.sub(r'"[^"]*"', "", _code(found)) for found in files.values()]
    return len(files) > FEW_FILES or any(name in _WORD.findall(text) for text in texts)


def _home(
    git: Git, sha: str, name: str, files: Mapping[str, list[str]], brought: Collection[str]
) -> str | None:
    """The file that declares a function at a commit, unless the picks bring its declaration."""
    if all(line.strip() in brought for found in files.values() for line in found):
        return None
    homes = []
    for path in sorted(files):
        (content,) = read_blobs(git, [f"{sha}:{path}"])
        text = (content or b"").decode(errors="replace").split("\n")
        for each in _parsed(path, content).declarations:
            if each.name == name and each.form in _CALLABLE:
                heading = next((x for x in text[each.start - 1 : each.end] if name in x), "")
                if heading.strip() in brought and each.has_body:
                    return None
                if heading.strip() not in brought:
                    homes.append((not each.has_body, path))
    return min(homes)[1] if homes else None


def _calls(outline: Outline, name: str) -> bool:
    return any(name in _WORD.findall(call.chain) for call in outline.calls)


def _grep(git: Git, commit: str, names: Collection[str], endings: Collection[str]) -> Found:
    found: Found = defaultdict(lambda: defaultdict(list))
    if not names:
        return found

    command = ["grep", "-I", "-z", "-w", "-F", "-f", "-", commit, "--"]
    try:
        output = git.run(*command, *(f"*{ending}" for ending in endings), stdin=lines(names))
    except GitError as error:
        if not error.said.endswith("status 1"):  # which says that nothing matches
            raise
        return found
    for row in output.decode(errors="replace").split("\n"):
        place, _, line = row.partition("\0")
        for name in set(_WORD.findall(line)).intersection(names):
            found[name][place.removeprefix(f"{commit}:")].append(line)
    return found


def _code(text: Sequence[str]) -> str:
    return "\n".join(line for line in text if not _COMMENT.match(line))


def _family(path: str) -> Sequence[str]:
    ending = PurePosixPath(path).suffix
    return next((family for family in _FAMILIES if ending in family), [ending])


def _syntax(path: str) -> Syntax | None:
    reader = READERS.get(pl.select(reader_of(pl.lit(path))).item())
    return reader if isinstance(reader, Syntax) else None


def _outline(git: Git, sha: str, path: str) -> Outline:
    return _parsed(path, *read_blobs(git, [f"{sha}:{path}"]))


def _parsed(path: str, content: bytes | None) -> Outline:
    """Empty if the file cannot be parsed."""
    syntax = _syntax(path)
    try:
        if syntax and content:
            return parse(syntax, content).outline
    except UnreadableError:
        pass
    return Outline([], [], [], [], {})
