"""The dotted keys of a configuration file, from the nested types that describe it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from os.path import commonprefix
from typing import NamedTuple

import polars as pl

from ...code.options import says
from ...model import OptionForm
from ...schema import SettingFields
from .confirm import PlacedSites

__all__ = ["PlacedFields", "nested_keys"]

_MAX_DEPTH = 3
_MIN_DOCUMENTED = 3


class PlacedFields(SettingFields):
    """The fields in the files of one repository's tip."""

    DECLARED = {"path": pl.String}


class _Type(NamedTuple):
    path: str
    name: str


class _Field(NamedTuple):
    name: str | None
    holds: str | None
    line: int
    default: str | None
    documented: bool


def nested_keys(fields: PlacedFields, project: str) -> PlacedSites:
    """A site for each key under each type that users write, such as `server.port`."""
    types = _Types(fields)
    rows = [
        {
            "path": owner.path,
            "name": key,
            "form": OptionForm.DECLARED.value,
            "line": field.line,
            "spelling": key.rpartition(".")[2] if "." in key else None,
            "default": field.default,
            "field": key.rpartition(".")[2],
        }
        for root in types.roots(project)
        for key, owner, field in types.keys(root, "", ())
    ]
    return PlacedSites.of(pl.DataFrame(rows, PlacedSites.COLUMNS).unique(maintain_order=True))


class _Types:
    def __init__(self, fields: PlacedFields) -> None:
        self._fields: dict[_Type, list[_Field]] = defaultdict(list)
        self._named: dict[str, list[_Type]] = defaultdict(list)
        for path, owner, *field in fields.select("path", "owner", *_Field._fields).iter_rows():
            self._fields[_Type(path, owner)].append(_Field(*field))
        for kind in self._fields:
            self._named[kind.name].append(kind)

    def roots(self, project: str) -> list[_Type]:
        """The types that are named for a whole configuration, documented, and part of no other."""
        own = re.compile(rf"{re.escape(project)}\w*(Config|Configuration|Settings)", re.IGNORECASE)
        whole = [
            kind
            for kind in self._fields
            if says(kind.name, "user-settings")
            or (says(kind.name, "settings-root") or own.fullmatch(kind.name))
            and self._is_documented(kind)
        ]
        parts = {
            self._find(field.holds, kind)
            for kind in whole
            for field in self._fields[kind]
            if field.name and field.holds and kind.name != field.holds
        }
        return [kind for kind in whole if kind not in parts]

    def keys(
        self, kind: _Type, prefix: str, outer: tuple[_Type, ...]
    ) -> Iterator[tuple[str, _Type, _Field]]:
        """Each key of a type, with the type and the field that declare it."""
        if kind in outer or prefix.count(".") >= _MAX_DEPTH:
            return
        for field in self._fields[kind]:
            if field.holds is None:
                yield f"{prefix}{field.name}", kind, field
            elif inner := self._find(field.holds, kind):
                below = f"{prefix}{field.name}." if field.name else prefix
                yield from self.keys(inner, below, (*outer, kind))

    def _find(self, name: str, user: _Type) -> _Type | None:
        """The type of that name which is nearest to its user, and by choice no copied `.d.ts`."""

        def nearness(kind: _Type) -> tuple[bool, bool, int]:
            shared = len(commonprefix([kind.path, user.path]))
            return kind.path == user.path, not kind.path.endswith(".d.ts"), shared

        return max(self._named.get(name, []), key=nearness, default=None)

    def _is_documented(self, kind: _Type) -> bool:
        own = [field.documented for field in self._fields[kind] if field.holds is None]
        return sum(own) >= max(_MIN_DOCUMENTED, len(own) / 2)
