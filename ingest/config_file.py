"""What a `commitkg.toml` may hold. Only a run that finds such a file imports this, and pydantic."""

import re
from typing import Annotated, Any, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from ..graph.model import Kind
from .model import EntityKind

__all__ = ["ConfigFile", "check_settings"]

# The built-in kinds that take a user's patterns, and those whose names a user may ignore.
_EXTENSIBLE = (
    EntityKind.FILE, EntityKind.FLAG, EntityKind.API,
    EntityKind.REVIEW, EntityKind.TEST, EntityKind.HARDWARE,
)  # fmt: skip
_IGNORABLE = (EntityKind.TICKET, EntityKind.PERSON, *_EXTENSIBLE)
_RESERVED = {*EntityKind, Kind.CHANGE, Kind.RELEASE, Kind.BRANCH, Kind.REPOSITORY, Kind.SOURCE}
_TYPE_NAMES = {
    "model_type": "a table", "dict_type": "a table", "list_type": "a list",
    "string_type": "a string",
}  # fmt: skip


def _check_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise ValueError(f"is no regular expression: {error}") from None
    return pattern


def _check_group(pattern: str) -> str:
    if not re.compile(pattern).groups:
        raise ValueError("needs a (group) around the number")
    return pattern


def _check_url(url: str) -> str:
    if not re.fullmatch(r"https?://(?:[^\s{}]+(?:\{id\}|\{number\}))+[^\s{}]*", url):
        raise ValueError("must be http(s) and hold {id} or {number}")
    return url


def _check_tracker_key(key: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", key):
        raise ValueError("must be named by a key prefix, such as ABC")
    return key


def _check_kind(kind: str) -> str:
    reserved = kind in _RESERVED and kind not in _EXTENSIBLE
    if reserved or not re.fullmatch(r"[a-z][a-z0-9-]*", kind):
        raise ValueError("needs a lower-case name that commitkg does not use")
    return kind


_Pattern = Annotated[str, AfterValidator(_check_pattern)]
_Url = Annotated[str, AfterValidator(_check_url)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Tracker(_Section):
    pattern: Annotated[_Pattern, AfterValidator(_check_group)] | None = None
    url: _Url | None = None


class _Tickets(_Section):
    catch_all: list[str] = Field(default=[], alias="catch-all")
    urls: dict[str, _Url] = {}


class _People(_Section):
    join: list[list[str]] = []
    split: list[list[str]] = []
    bots: list[str] = []
    humans: list[str] = []


class ConfigFile(_Section):
    """The sections of the file, as docs/configuration.md describes them."""

    trackers: dict[Annotated[str, AfterValidator(_check_tracker_key)], _Tracker] = {}
    tickets: _Tickets = _Tickets()
    kinds: dict[Annotated[str, AfterValidator(_check_kind)], _Pattern] = {}
    ignore: dict[str, list[str]] = {}
    people: _People = _People()

    @model_validator(mode="after")
    def _ignores_known_kinds(self) -> Self:
        known = dict.fromkeys([*_IGNORABLE, *self.kinds])
        for kind in self.ignore:
            if kind not in known:
                raise ValueError(f"ignore.{kind} is no kind (expected {', '.join(known)})")
        return self


def check_settings(settings: dict[str, Any]) -> ConfigFile:
    """The settings as a model. The first mistake raises a ValueError that names its key."""
    try:
        return ConfigFile.model_validate(settings)
    except ValidationError as error:
        raise ValueError(_explain(error.errors()[0])) from None


def _explain(mistake: ErrorDetails) -> str:
    keys = [step for step in mistake["loc"] if isinstance(step, str) and step != "[key]"]
    depth_in_lists = sum(isinstance(step, int) for step in mistake["loc"])
    where = ".".join(keys)
    for _ in range(depth_in_lists):
        where = f"each item of {where}"
    if mistake["type"] == "extra_forbidden":
        return f"{where} is no setting (expected {', '.join(_keys_of(keys[:-1]))})"
    if mistake["type"] in _TYPE_NAMES:
        return f"{where} must be {_TYPE_NAMES[mistake['type']]}"
    return f"{where} {mistake['msg'].removeprefix('Value error, ')}".strip()


def _keys_of(section: list[str]) -> list[str]:
    """The keys that a section may have, such as `["people"]` or `["trackers", "RT"]`."""
    model: Any = ConfigFile
    for key in section:
        is_dict = get_args(model)
        model = get_args(model)[1] if is_dict else model.model_fields[key].annotation
    return [field.alias or name for name, field in model.model_fields.items()]
