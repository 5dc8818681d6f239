"""Which commitkg this is, so that a run knows what another one read or linked."""

import os
from functools import cache
from hashlib import sha1
from pathlib import Path

__all__ = ["code_stamp"]


@cache
def code_stamp() -> str:
    """A digest of the code, the rules and the weights that read and link."""
    root, digest = Path(__file__).parent.parent, sha1()
    for part in ("ingest", "graph", "data"):
        for folder, inner, names in os.walk(root / part):
            inner[:] = sorted(set(inner) - {"__pycache__"})
            for name in sorted(names):
                if name.endswith((".py", ".toml", ".txt", ".scm", ".parquet", ".npz")):
                    digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()
