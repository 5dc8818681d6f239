"""Includes and calls by GCC. The argument is a build folder, which was made beforehand with

    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON and the flags -O0 -fcallgraph-info

Only the compiled source files are judged, in the one configuration that was built. A call graph
cannot show virtual calls, and adds the calls of constructors, destructors and operators that no
one wrote, so those functions are left out.
"""

import json
import re
import shlex
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from . import Truth

_NODE = re.compile(r'node: \{ title: "([^"]+)" label: "(.*?)\\n([^"]+?):\d+:\d+[^"]*"( shape)?')
_EDGE = re.compile(r'edge: \{ sourcename: "[^"]+" targetname: "([^"]+)" label: "([^"]+?):\d+:\d+"')
_NAME = re.compile(r"(?:(\w+)(?:<[^()]*>)?::)?(~?\w+)(?:\(|$)")


def truth(root: Path, build: str) -> Truth:
    def relative(path: str | Path) -> str:
        return str(Path(path).resolve()).removeprefix(f"{root}/")

    files, imports = set(), set()
    for entry in json.loads((Path(build) / "compile_commands.json").read_text()):
        if not Path(entry["directory"], entry["command"].split(" -o ")[1].split()[0]).exists():
            continue  # it did not compile
        files.add(relative(entry["file"]))
        imports |= {(relative(entry["file"]), relative(header)) for header in _includes(entry)}

    defined, called = defaultdict(set), set()
    for graph in Path(build).rglob("*.ci"):
        text = graph.read_text(errors="replace")
        for symbol, label, path, only_declared in _NODE.findall(text):
            name = _NAME.search(label)
            is_plain = name and name[1] != name[2] and not re.search(r"operator|~|virtual ", label)
            if name and is_plain and not only_declared:
                defined[symbol].add((relative(path), name[2]))
        called |= {(relative(path), symbol) for symbol, path in set(_EDGE.findall(text))}
    calls = {(path, *function) for path, symbol in called for function in defined[symbol]}
    return Truth(files, imports, calls, set().union(*defined.values()))


def _includes(entry: dict[str, str]) -> Iterator[Path]:
    """`-dI` keeps each `#include` that took effect, even of a header that was read before."""
    source, words = Path(entry["file"]), shlex.split(entry["command"])
    options = [word for word in words if word.startswith(("-I", "-D", "-std"))]
    command = [words[0], *options, "-E", "-dI", source]
    expanded = subprocess.run(command, capture_output=True, encoding="latin-1").stdout
    folders = [Path(word[2:]) for word in words if word.startswith("-I")]
    current = None
    for file, opening, name in re.findall(r'(?m)^# \d+ "(.*)"|^#include (["<])(.*)[">]', expanded):
        if file:
            current = file
        elif current == str(source):
            searched = [source.parent, *folders] if opening == '"' else folders
            yield from [folder / name for folder in searched if (folder / name).is_file()][:1]
