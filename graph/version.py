"""Which commitkg this is, so that a run knows what another one read or linked."""

from functools import cache
from hashlib import sha1
from pathlib import Path

__all__ = ["code_stamp"]


@cache
def code_stamp() -> str:
    """A digest of the code, the rules and the weights that read and link."""
    root, digest = Path(__file__).parent.parent, sha1()
    for part in ("ingest", "graph", "data"):
        for file in sorted((root / part).rglob("*.*")):
            if file.suffix in {".py", ".toml", ".txt", ".scm", ".parquet", ".npz"}:
                digest.update(file.read_bytes())
    return digest.hexdigest()
