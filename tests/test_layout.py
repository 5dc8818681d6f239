"""What import-linter, which holds the layers by pyproject.toml, cannot check."""

import ast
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


def test_ui_reaches_neither_the_snapshot_nor_a_table():
    found = [
        f"{path.name}:{node.lineno}"
        for path in (ROOT / "ui").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Attribute) and node.attr in ("snapshot", "table")
        if ast.unparse(node) != "Format.table"
    ]
    assert found == []
