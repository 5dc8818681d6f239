"""Imports and calls by javac's tree API. The arguments are the folders of sources to judge.

A file imports the classes of its single imports, and each top-level class that it names. Method
references count as calls. What the compiler adds, such as a default constructor, does not. No class
is written, and a call that needs a missing dependency's types is unknown.
"""

import subprocess
from pathlib import Path

from . import Truth, from_rows


def truth(root: Path, *folders: str) -> Truth:
    command = ["java", "-XX:TieredStopAtLevel=1", Path(__file__).with_name("Edges.java"), root]
    return from_rows(subprocess.check_output([*command, *folders], text=True))
