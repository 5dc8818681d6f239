"""By griffe. The input is the folder that holds a package, and the argument is its name."""

from contextlib import suppress
from pathlib import Path

import griffe

from . import Entry, Listing

_OF_ANY_OBJECT = set(dir(object)) - {"__init__"}


def listing(folder: Path, package: str) -> Listing:
    found: Listing = {}
    top = griffe.load(package, search_paths=[folder], allow_inspection=False, resolve_aliases=True)
    _walk(top, package, found)
    return found


def _walk(scope: griffe.Object | griffe.Alias, name: str, found: Listing) -> None:
    for own, member in scope.all_members.items():
        with suppress(griffe.AliasResolutionError, griffe.CyclicAliasError):
            # griffe leaves out what a package without `__all__` takes from its own modules.
            passed_on = scope.is_init_module and scope.exports is None and member.is_alias
            passed_on = passed_on and member.target_path.startswith(f"{name}.")
            is_public = member.is_public or ((passed_on or member.inherited) and own[0] != "_")
            if member.is_module:
                if not member.is_alias and own[0] != "_":
                    _walk(member, f"{name}.{own}", found)
            elif is_public and own not in _OF_ANY_OBJECT:
                found[f"{name}.{own}"] = _entry(member, name if scope.is_class else "")
                if member.is_class and not member.inherited:
                    _walk(member, f"{name}.{own}", found)


def _entry(member: griffe.Object | griffe.Alias, owner: str) -> Entry:
    signature = None
    if member.is_function:
        signature = str([(p.name, p.kind, str(p.default)) for p in member.parameters])
    is_field = member.is_attribute and "property" not in member.labels
    return Entry(owner, signature, not is_field and not member.inherited)
