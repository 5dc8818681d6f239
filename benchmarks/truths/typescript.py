"""Imports and calls of JavaScript and TypeScript by the TypeScript compiler's API.

The arguments are the folder of the npm package `typescript`, a tsconfig.json (or `-` for none), and
the folders to judge. The compiler sees no call on a value that has no type, so in plain JavaScript
it misses some true calls.
"""

import json
import re
import subprocess
from pathlib import Path

from . import Truth


def truth(root: Path, library: str, config: str, *folders: str) -> Truth:
    listed = subprocess.check_output(["git", "-C", root, "ls-files", "-z", *folders], text=True)
    files = [path for path in listed.split("\0") if re.search(r"\.[cm]?[jt]sx?$", path)]
    script = Path(__file__).with_suffix(".cjs")
    command = [
        "node",
        script,
        Path(library).resolve(),
        root,
        "" if config == "-" else root / config,
    ]
    found = json.loads(subprocess.check_output(command, input=json.dumps(files), text=True))
    return Truth(set(files), set(map(tuple, found["imports"])), set(map(tuple, found["calls"])))
