"""The functions that picked commits call and that their target lacks.

Names are sought as words first, so that few files need parsing, and mostly none.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache

import polars as pl
from polars import col

from ...graph.repository import FileDiff, MissingFunction
from ..code.readers import reader_of
from ..code.structure.outline import Form, Outline
from ..code.structure.parse import UnreadableError, parse
from ..code.structure.syntax import Syntax
from ..code.structure.tree import READERS
from ..sources.git.blobs import read_blobs
from ..sources.git.command import Git
from ..sources.git.objects import read_tree
from ..sources.git.patches import to_strings

__all__ = ["missing_functions"]

FILES_PARSED = 3  # for each name
FILES_AT_ONCE = 2000
_CALLED = re.compile(r"\b([A-Za-z_]\w*)\s*(?:!|(?:::)?<[\w:, ]*>)?\(", re.ASCII)
_WORD = re.compile(r"\w+", re.ASCII)
_NO_CODE = re.compile(r'^\s*(?:/\*|\*\s|#\s).*|"[^"\n]*"|//.*', re.MULTILINE)
_CALLABLE = (Form.FUNCTION, Form.MACRO, Form.CLASS)
_SYNTAXES = {name: reader for name, reader in READERS.items() if isinstance(reader, Syntax)}


def missing_functions(
    git: Git, picks: Mapping[str, Sequence[FileDiff]], target: str
) -> list[MissingFunction]:
    """`picks` has the diff of each, by its sha."""
    added = {
        (sha, file.path): [line for hunk in file.hunks for line in hunk.added]
        for sha, files in picks.items()
        for file in files
        if file.path
    }
    paths = pl.DataFrame({"path": [path for _, path in added]}, {"path": pl.String})
    sources = set(_sources(paths)["path"])
    callers: dict[str, tuple[str, str]] = {}
    for (sha, path), lines in added.items():
        for name in _CALLED.findall(_code(lines)) if path in sources else ():
            callers.setdefault(name, (sha, path))
    if not callers:
        return []

    search, at_target = _Search(git), _sources(read_tree(git, target))
    # Most names are in the edited files themselves, which spares reading all the others.
    lacking = search.absent(callers, at_target.filter(col("path").is_in(sources)))
    lacking = search.absent(lacking, at_target)
    brought = {line.strip() for lines in added.values() for line in lines}
    missing = []
    for sha in dict.fromkeys(sha for name, (sha, _) in callers.items() if name in lacking):
        files = _sources(read_tree(git, sha))
        changed = files.join(at_target, on="blob", how="anti")
        found = search.lines(lacking, changed)
        for name in sorted(name for name in lacking if callers[name][0] == sha):
            path, home = callers[name][1], search.home(name, found[name], brought)
            if home and search.calls(name, files.filter(path=path)):
                missing.append(MissingFunction(name, sha, path, home))
    return missing


File = tuple[str, str, str]  # a path, its blob and the name of its reader


class _Search:
    """Files are given as rows of `File`. No blob is searched or parsed twice for the same names."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._found: dict[frozenset[str], dict[str, list[str]]] = defaultdict(dict)
        self._parsed = cache(self._parse)

    def absent(self, names: Collection[str], files: pl.DataFrame) -> set[str]:
        """The names that these files do not have, except in comments and strings."""
        found = self.lines(names, files)
        return {name for name in names if not found[name]}

    def lines(
        self, names: Collection[str], files: pl.DataFrame
    ) -> dict[str, dict[File, list[str]]]:
        """For each name, the lines of code that hold it, by file."""
        found: dict[str, dict[File, list[str]]] = {name: defaultdict(list) for name in names}
        if not names:
            return found
        by_blob = self._found[frozenset(names)]
        unread = [blob for blob in files["blob"].unique() if blob not in by_blob]
        for start in range(0, len(unread), FILES_AT_ONCE):
            blobs = unread[start : start + FILES_AT_ONCE]
            texts = to_strings("text", [text or b"" for text in read_blobs(self._git, blobs)])
            holding = pl.element().filter(pl.element().str.contains_any(list(names)))
            texts = texts.set(~texts.str.contains_any(list(names)), "")
            by_blob |= zip(blobs, texts.str.split("\n").list.eval(holding).to_list(), strict=True)
        for file in files.rows():
            for line in by_blob[file[1]]:
                for name in found.keys() & _WORD.findall(_code([line])):
                    found[name][file].append(line)
        return found

    def home(self, name: str, files: Mapping[File, list[str]], brought: set[str]) -> str | None:
        """The path of the file that declares a function, unless its lines are `brought`."""
        indents = {file: min(map(_indent, lines)) for file, lines in files.items()}
        margin = min(indents.values(), default=0)  # a declaration is less indented than its calls
        outer = (line for lines in files.values() for line in lines if _indent(line) == margin)
        if all(line.strip() in brought for line in outer):
            return None
        homes = []
        for file in sorted(files, key=lambda file: (indents[file], file))[:FILES_PARSED]:
            text, outline = self._parsed(file)
            for each in outline.declarations:
                if each.name == name and each.form in _CALLABLE:
                    heading = next((x for x in text[each.start - 1 : each.end] if name in x), "")
                    if heading.strip() not in brought:
                        homes.append((not each.has_body, file[0]))
                    elif each.has_body:
                        return None
        return min(homes)[1] if homes else None

    def calls(self, name: str, files: pl.DataFrame) -> bool:
        calls = (call for file in files.rows() for call in self._parsed(file)[1].calls)
        return any(name in _WORD.findall(call.chain) for call in calls)

    def _parse(self, file: File) -> tuple[list[str], Outline]:
        """Its lines, and its outline, which is empty if it cannot be parsed."""
        _, blob, reader = file
        content = b"".join(text or b"" for text in read_blobs(self._git, [blob]))
        try:
            outline = parse(_SYNTAXES[reader], content).outline
        except UnreadableError:
            outline = parse(_SYNTAXES[reader], b"").outline
        return content.decode(errors="replace").split("\n"), outline


def _sources(files: pl.DataFrame) -> pl.DataFrame:
    """Those that can be parsed, each with its `reader`."""
    return files.with_columns(reader=reader_of(col("path"))).filter(
        col("reader").is_in(list(_SYNTAXES))
    )


def _code(lines: Iterable[str]) -> str:
    """Roughly, the lines less their comments and strings."""
    return _NO_CODE.sub("", "\n".join(lines))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
