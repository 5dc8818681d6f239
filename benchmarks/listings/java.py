"""By javap. The input is a folder of compiled classes."""

import re
import subprocess
from collections import defaultdict
from pathlib import Path

from . import Entry, Listing

_CLASS = re.compile(r"^public [\w ]*?(?:class|interface) ([\w.$]+)(.*) \{\n((?:  .*\n)*)", re.M)
_METHOD = re.compile(r"^  (.*?)([\w.$]+)(\(.*);$", re.M)
_NOT_WRITTEN = re.compile(r"(equals\(java.lang.Object|hashCode\(|toString\(|values\()\)")
_NO_MATTER = r"\b(?:public|protected|final|abstract|default|synchronized|native) "


def listing(classes: Path) -> Listing:
    files = [path for path in classes.rglob("*.class") if "internal" not in path.parts]
    output = subprocess.check_output(["javap", "-protected", *files], text=True)
    methods: dict[str, dict[str, dict[str, str]]] = {}
    bases = {}
    for name, head, body in _CLASS.findall(output.replace("$", ".")):
        methods[name], bases[name] = defaultdict(dict), re.findall(r"\w+(?:\.\w+)+", _erased(head))
        for start, method, rest in _METHOD.findall(body):
            if _NOT_WRITTEN.match(method + rest):
                continue
            # A bridge follows the method whose parameters it repeats.
            signature = re.sub(_NO_MATTER, "", start) + rest
            methods[name][method.rpartition(".")[2]].setdefault(rest.partition(")")[0], signature)

    def offered(name: str) -> dict[str, dict[str, str]]:
        merged = defaultdict(dict)
        for each in (*map(offered, bases.get(name, ())), methods.get(name, {})):
            for method, overloads in each.items():
                merged[method] |= overloads
        return merged

    found: Listing = {}
    for name in methods:
        outer = name.rpartition(".")[0]
        found[name] = Entry(outer if outer in methods else "")
        for method, overloads in offered(name).items():
            signature = str(sorted(overloads.values()))
            found[f"{name}.{method}"] = Entry(name, signature, method in methods[name])
    return found


def _erased(text: str) -> str:
    while (shorter := re.sub(r"<[^<>]*>", "", text)) != text:
        text = shorter
    return text
