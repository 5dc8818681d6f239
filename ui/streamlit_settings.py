"""Giving Streamlit the package's settings, and none of the user's."""

import os
import tempfile
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st

from ..graph import CommitkgError

__all__ = ["apply_settings", "check_settings"]

_SETTINGS = files("commitkg.data") / "dashboard.toml"


def apply_settings() -> None:
    """Call this before any other use of Streamlit, which reads its settings once.

    It looks in the home and current folders, so for that moment both are a folder of our own.
    """
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="commitkg-") as folder:
        file = Path(folder, ".streamlit", "config.toml")
        file.parent.mkdir()
        file.write_bytes(_SETTINGS.read_bytes())
        with chdir(folder), _home(folder):
            check_settings()


def check_settings() -> None:
    """Refuse to go on unless each of the package's settings is in force."""
    wanted = _flattened(tomllib.loads(_SETTINGS.read_text(encoding="utf-8")))
    if lost := [key for key, value in wanted if not _is_set(key, value)]:
        raise CommitkgError(
            f"Streamlit {st.__version__} did not take the settings that keep the dashboard safe "
            f"({', '.join(lost[:5])}), so it is not served. Run `commitkg ui` in a process of its "
            "own, with a version of Streamlit that commitkg supports."
        )


def _is_set(key: str, value: object) -> bool:
    try:
        return st.get_option(key) == value
    except RuntimeError:  # this Streamlit has no such option
        return False


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@contextmanager
def _home(folder: str) -> Iterator[None]:
    name = "USERPROFILE" if os.name == "nt" else "HOME"
    before = os.environ.get(name)
    os.environ[name] = folder
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before
