"""By TypeScript's checker, which `node` must find. The input is a work tree, and the arguments are
the source files of its entry points."""

import subprocess
from pathlib import Path

from . import Listing, from_rows


def listing(root: Path, *entries: str) -> Listing:
    command = ["node", Path(__file__).with_name("exports.cjs"), *entries]
    return from_rows(subprocess.check_output(command, text=True, cwd=root))
