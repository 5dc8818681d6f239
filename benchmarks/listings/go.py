"""By go/doc, which `go` must be on the path to run. The input is a work tree."""

import subprocess
from pathlib import Path

from . import Listing, from_rows


def listing(root: Path) -> Listing:
    command = ["go", "run", Path(__file__).with_name("exports.go"), root]
    return from_rows(subprocess.check_output(command, text=True))
