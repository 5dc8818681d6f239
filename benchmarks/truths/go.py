"""Imports by go/parser and calls by go/types, which `go` must be on the path to run.

The files of this platform are judged, with their tests. Nothing is downloaded: a call that needs a
missing dependency's types is unknown.
"""

import os
import subprocess
from pathlib import Path

from . import Truth, from_rows


def truth(root: Path) -> Truth:
    command = ["go", "run", Path(__file__).with_name("edges.go"), root]
    offline = os.environ | {"GOPROXY": "off", "GOTOOLCHAIN": "local", "CGO_ENABLED": "0"}
    return from_rows(subprocess.check_output(command, text=True, env=offline))
