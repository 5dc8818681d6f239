"""The user's `commitkg.toml`. Nothing needs one: every setting has a default."""

import hashlib
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any

from ..graph.errors import CommitkgError

__all__ = ["CONFIG_NAME", "Config", "load_config"]

CONFIG_NAME = "commitkg.toml"

# The type of each key's value. "*" stands for any key, and a list of one for any length.
_LAYOUT = {
    "trackers": {"*": {"pattern": "", "url": ""}},
    "tickets": {"catch-all": [""], "urls": {"*": ""}},
    "kinds": {"*": ""},
    "ignore": {"*": [""]},
    "people": {"join": [[""]], "split": [[""]], "bots": [""], "humans": [""]},
}
_TYPE_NAMES = {dict: "a table", list: "a list", str: "a string"}
_MENTIONED = ("ticket", "file", "flag", "api", "person", "review", "test", "hardware")
_RESERVED = ("commit", "change", "subject", "changelist", "change-id", "depot")
_RESERVED += ("release", "branch", "repository", "source", "ticket", "person")


@dataclass(frozen=True)
class Config:
    """Settings, as docs/configuration.md describes them."""

    trackers: Mapping[str, str] = field(default_factory=dict)  # key prefix to pattern
    kinds: Mapping[str, str] = field(default_factory=dict)  # kind to pattern
    ignore: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # kind to globs
    ticket_urls: Mapping[str, str] = field(default_factory=dict)  # key prefix or "#" to template
    catch_all: tuple[str, ...] = ()
    join: tuple[tuple[str, ...], ...] = ()
    split: tuple[tuple[str, ...], ...] = ()
    bots: tuple[str, ...] = ()
    humans: tuple[str, ...] = ()

    def extraction_stamp(self) -> str:
        """A digest of the settings that change what is extracted from a message."""
        return _digest((self.trackers, self.kinds, self.ignore))

    def stamp(self) -> str:
        """A digest of every setting."""
        return _digest(astuple(self))


def load_config(paths: Sequence[Path]) -> Config:
    """Merge those of the files that exist. Lists add up; otherwise the later file wins."""
    settings: dict[str, Any] = {section: {} for section in _LAYOUT}
    for path in dict.fromkeys(path.resolve() for path in paths if path.is_file()):
        settings = _merge(settings, _read(path))
    trackers = {key.upper(): tracker for key, tracker in settings["trackers"].items()}
    urls = {key: tracker["url"] for key, tracker in trackers.items() if "url" in tracker}
    urls |= {key.upper(): url for key, url in settings["tickets"].get("urls", {}).items()}
    people = settings["people"]
    return Config(
        trackers={
            key: tracker.get("pattern", rf"(?i)\b{re.escape(key)}[-_ ]?#?(\d+)\b")
            for key, tracker in trackers.items()
        },
        kinds=settings["kinds"],
        ignore={kind: tuple(globs) for kind, globs in settings["ignore"].items()},
        ticket_urls=urls,
        catch_all=tuple(settings["tickets"].get("catch-all", ())),
        join=tuple(map(tuple, people.get("join", ()))),
        split=tuple(map(tuple, people.get("split", ()))),
        bots=tuple(people.get("bots", ())),
        humans=tuple(people.get("humans", ())),
    )


def _read(path: Path) -> dict[str, Any]:
    from .sources.texts import decode

    try:
        data = path.read_bytes()
        settings = tomllib.loads(decode(data, str(path))) if data.strip() else {}
        _check_layout(settings, _LAYOUT, "")
        _check_values(settings)
    except (OSError, ValueError) as error:
        raise CommitkgError(f"{path}: {error}. Correct that file, or remove it.") from None
    return settings


def _check_layout(value: Any, layout: Any, where: str) -> None:
    expected = type(layout)
    if not isinstance(value, expected):
        raise ValueError(f"{where} must be {_TYPE_NAMES[expected]}")
    if isinstance(value, list):
        for item in value:
            _check_layout(item, layout[0], f"each item of {where}")
    elif isinstance(value, dict):
        for key, item in value.items():
            name = f"{where}.{key}".lstrip(".")
            if key not in layout and "*" not in layout:
                raise ValueError(f"{name} is no setting (expected {', '.join(layout)})")
            _check_layout(item, layout.get(key, layout.get("*")), name)


def _check_values(settings: dict[str, Any]) -> None:
    urls = list(settings.get("tickets", {}).get("urls", {}).items())
    for key, tracker in settings.get("trackers", {}).items():
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", key):
            raise ValueError(f"trackers.{key} must be named by a key prefix, such as ABC")
        if "pattern" in tracker and not _compile(tracker["pattern"], f"trackers.{key}").groups:
            raise ValueError(f"the pattern of trackers.{key} needs a (group) around the number")
        if "url" in tracker:
            urls.append((key, tracker["url"]))
    for key, url in urls:
        if not re.fullmatch(r"https?://(?:[^\s{}]+(?:\{id\}|\{number\}))+[^\s{}]*", url):
            raise ValueError(f"the URL of {key} must be http(s) and hold {{id}} or {{number}}")
    kinds = settings.get("kinds", {})
    for kind, pattern in kinds.items():
        if kind in _RESERVED or not re.fullmatch(r"[a-z][a-z0-9-]*", kind):
            raise ValueError(f"kinds.{kind} needs a lower-case name that commitkg does not use")
        _compile(pattern, f"kinds.{kind}")
    for kind in settings.get("ignore", {}):
        if kind not in (known := (*_MENTIONED, *kinds)):
            raise ValueError(f"ignore.{kind} is no kind (expected {', '.join(known)})")


def _compile(pattern: str, where: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise ValueError(f"the pattern of {where} is no regular expression: {error}") from None


def _merge(old: Any, new: Any) -> Any:
    if isinstance(old, dict):
        return old | {key: _merge(old.get(key), value) for key, value in new.items()}
    return old + new if isinstance(old, list) else new


def _digest(settings: tuple[Any, ...]) -> str:
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:16]
