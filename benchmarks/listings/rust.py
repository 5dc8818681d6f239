"""By rustdoc. The input is the file that `--output-format json` makes of a crate."""

import json
from pathlib import Path
from typing import Any

from . import Entry, Listing

_NAMED = {"function", "struct", "enum", "union", "trait", "type_alias", "variant", "macro"}


def listing(file: Path) -> Listing:
    crate = json.loads(file.read_text())
    index, found = crate["index"], {}

    def walk(id: int | None, scope: str, owner: str, alias: str = "") -> None:
        if (item := index.get(str(id))) is None:
            return
        ((kind, inner),) = item["inner"].items()
        name = f"{scope}::{alias or item['name']}" + ("!" if kind == "macro" else "")
        if kind == "use" and not inner["is_glob"]:
            walk(inner["id"], scope, owner, inner["name"])
        elif kind == "use" and (module := index.get(str(inner["id"]))):
            for each in module["inner"].get("module", {}).get("items", ()):
                walk(each, scope, owner)
        elif kind == "module" or (kind == "impl" and inner["trait"] is None):
            for each in inner["items"]:
                walk(each, name if kind == "module" else scope, owner)
        elif kind in _NAMED:
            found[name] = Entry(owner, _signature(inner) if kind == "function" else None)
            for part in ("items", "variants", "impls") if kind != "macro" else ():
                for each in inner.get(part, ()):
                    walk(each, name, name)

    walk(crate["root"], "", "")
    return found


def _signature(function: dict[str, Any]) -> str:
    types = [kind for _, kind in function["sig"]["inputs"]]
    header = function["header"]
    return str(_plain([types, function["sig"]["output"], header["is_unsafe"], header["is_async"]]))


def _plain(value: Any) -> Any:
    """Less ids, lifetimes and the paths in front of names."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items() if key not in ("id", "lifetime")}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    return value.rpartition("::")[2] if isinstance(value, str) else value
