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

    files, imports, compiled = set(), set(), {}
    for entry in json.loads((Path(build) / "compile_commands.json").read_text()):
        if not Path(entry["directory"], entry["command"].split(" -o ")[1].split()[0]).exists():
            continue  # it did not compile
        files.add(relative(entry["file"]))
        code = compiled[relative(entry["file"])] = _compiled(entry)
        imports |= {(relative(entry["file"]), relative(to)) for to in _includes(entry, code)}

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
    return Truth(files, imports, calls, set().union(*defined.values()), compiled)


def _compiled(entry: dict[str, str]) -> bytes:
    """The branches of a source file that take effect, with their includes and macros unexpanded."""
    words = shlex.split(entry["command"])
    options = [word for word in words if word.startswith(("-I", "-D", "-std"))]
    command = [words[0], *options, "-E", "-dI", "-fdirectives-only", entry["file"]]
    output = subprocess.run(command, capture_output=True).stdout
    _, *parts = re.split(rb'(?m)^# \d+ "(.*)".*\n', output)
    pieces = zip(parts[::2], parts[1::2], strict=True)
    return b"".join(code for file, code in pieces if file == entry["file"].encode())


def _includes(entry: dict[str, str], code: bytes) -> Iterator[Path]:
    folders = [Path(word[2:]) for word in shlex.split(entry["command"]) if word.startswith("-I")]
    for opening, name in re.findall(r'(?m)^#include (["<])(.*)[">]', code.decode("latin-1")):
        searched = [Path(entry["file"]).parent, *folders] if opening == '"' else folders
        yield from [folder / name for folder in searched if (folder / name).is_file()][:1]
