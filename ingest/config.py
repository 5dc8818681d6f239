"""The user's settings. Nothing needs a `commitkg.toml`: every setting has a default."""

import hashlib
import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Any, Self

from ..graph.errors import CommitkgError

__all__ = ["CONFIG_NAME", "Config", "load_config", "parse_config", "read_config_text"]

CONFIG_NAME = "commitkg.toml"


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

    def to_json(self) -> str:
        """Every setting, as `from_json` reads them."""
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The settings that `to_json` wrote, with the same stamps. An absent one is the default."""
        return cls(**_with_tuples(json.loads(text)))


def load_config(paths: Sequence[Path]) -> Config:
    """Merge those of the files that exist. Lists add up; otherwise the later file wins."""
    files = dict.fromkeys(path.resolve() for path in paths if path.is_file())
    return parse_config({str(path): read_config_text(path) for path in files})


def parse_config(texts: Mapping[str, str]) -> Config:
    """The same, of files' texts by their paths."""
    if not texts:
        return Config()
    from .config_file import check_settings

    merged: dict[str, Any] = {}
    for path, text in texts.items():
        merged = _merge(merged, _parse(path, text))
    settings = check_settings(merged)
    trackers = {key.upper(): tracker for key, tracker in settings.trackers.items()}
    urls = {key: tracker.url for key, tracker in trackers.items() if tracker.url}
    urls |= {key.upper(): url for key, url in settings.tickets.urls.items()}
    return Config(
        trackers={
            key: tracker.pattern or rf"(?i)\b{re.escape(key)}[-_ ]?#?(\d+)\b"
            for key, tracker in trackers.items()
        },
        kinds=settings.kinds,
        ignore=_with_tuples(settings.ignore),
        ticket_urls=urls,
        catch_all=tuple(settings.tickets.catch_all),
        **_with_tuples(settings.people.model_dump()),
    )


def read_config_text(path: Path) -> str:
    """A file's text, in whichever encoding it was saved."""
    from .sources.texts import decode

    try:
        data = path.read_bytes()
    except OSError as error:
        raise CommitkgError(f"{path}: {error}. Correct that file, or remove it.") from None
    return decode(data, str(path)) if data.strip() else ""


def _parse(path: str, text: str) -> dict[str, Any]:
    from .config_file import check_settings

    try:
        settings = tomllib.loads(text)
        check_settings(settings)
    except ValueError as error:
        raise CommitkgError(f"{path}: {error}. Correct that file, or remove it.") from None
    return settings


def _with_tuples(value: Any) -> Any:
    """The value, with a tuple in place of each list inside it."""
    if isinstance(value, dict):
        return {key: _with_tuples(item) for key, item in value.items()}
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value


def _merge(old: Any, new: Any) -> Any:
    if isinstance(old, dict):
        return old | {key: _merge(old.get(key), value) for key, value in new.items()}
    return old + new if isinstance(old, list) else new


def _digest(settings: tuple[Any, ...]) -> str:
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:16]
