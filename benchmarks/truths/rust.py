"""Imports and calls by rust-analyzer. The argument is a file that `rust-analyzer lsif .` wrote.

A file imports the innermost module that each of its paths names. A call is a reference to a
function that arguments follow. rust-analyzer sees one configuration, and no macro's definition.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from . import Truth


class Place(NamedTuple):
    file: Path
    start: int
    end: int

    @property
    def before(self) -> str:
        return _text(self.file)[max(self.start - 40, 0) : self.start].rstrip()

    @property
    def is_module(self) -> bool:
        """A module that has a file is defined by the whole of it."""
        return self.start == 0 or bool(re.search(r"\bmod$", self.before))


def truth(root: Path, index: str) -> Truth:
    references = {at: to for at, to in _references(Path(index)) if at.file.is_relative_to(root)}
    modules = {(at.file, at.start) for at, to in references.items() if to.is_module}
    found = Truth({str(at.file.relative_to(root)) for at in references}, set(), set())
    for at, to in references.items():
        if not to.file.is_relative_to(root) or re.search(r"\b(mod|fn|crate|pub\()$", at.before):
            continue
        pair = str(at.file.relative_to(root)), str(to.file.relative_to(root))
        text = _text(at.file)
        if to.is_module:
            if any((at.file, start) not in modules for start in _next_steps(text, at.end)):
                found.imports.add(pair)
        elif to.before.endswith("fn") and text.startswith(("(", "::<"), at.end):
            found.calls.add((*pair, _text(to.file)[to.start : to.end]))
    return found


def _next_steps(text: str, end: int) -> Iterator[int]:
    """Where the next step of a path starts: one place, or each of `::{a, b}`, or else `end`."""
    if not text.startswith("::{", end):
        yield end + 2 if text.startswith("::", end) else end
        return
    depth = 0
    for mark in re.compile(r"([{,])(\s|//.*)*|\}").finditer(text, end):
        depth += {"{": 1, ",": 0, None: -1}[mark[1]]
        if depth == 0:
            return
        if depth == 1 and mark[1] and text[mark.end()] != "}":
            yield mark.end()


def _references(index: Path) -> Iterator[tuple[Place, Place]]:
    """Each name in the code, with the place that defines it."""
    vertices, edges = {}, defaultdict(dict)
    for line in index.open(encoding="utf-8"):
        item = json.loads(line)
        if item["type"] == "vertex":
            vertices[item["id"]] = item
        else:
            edges[item["label"]].setdefault(item["outV"], []).extend(
                item.get("inVs", [item.get("inV")])
            )
    places = {}
    for document, ranges in edges["contains"].items():
        file = Path(unquote(vertices[document].get("uri", "").removeprefix("file://")))
        for each in ranges if file.is_file() else ():
            ends = (vertices[each][side] for side in ("start", "end"))
            places[each] = Place(file, *(_lines(file)[e["line"]] + e["character"] for e in ends))
    for each, (result,) in edges["next"].items():
        for definitions in edges["textDocument/definition"].get(result, ()):
            for definition in edges["item"].get(definitions, ()):
                if each in places and definition in places:
                    yield places[each], places[definition]


@cache
def _text(file: Path) -> str:
    return file.read_text("utf-8")


@cache
def _lines(file: Path) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", _text(file)))]
