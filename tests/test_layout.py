"""Every package is shipped. import-linter holds the layers: see pyproject.toml."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [
        path.parent
        for top in ("data", "graph", "ingest", "ui")
        for path in (ROOT / top).rglob("__init__.py")
    ]
    assert set(listed) == {".".join(["commitkg", *path.relative_to(ROOT).parts]) for path in found}
