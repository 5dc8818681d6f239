"""Imports run one way, and every package is shipped."""

import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [("graph", r"\.+ingest|\.+ui|spacy|streamlit"), ("ingest", r"\.+ui|streamlit")],
)
def test_imports_run_one_way(package, forbidden):
    pattern = re.compile(rf"^\s*(from|import) ({forbidden})\b", re.MULTILINE)
    assert [
        path for path in (ROOT / package).rglob("*.py") if pattern.search(path.read_text())
    ] == []


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [
        path.parent
        for top in ("data", "graph", "ingest", "ui")
        for path in (ROOT / top).rglob("__init__.py")
    ]
    assert set(listed) == {".".join(["commitkg", *path.relative_to(ROOT).parts]) for path in found}
