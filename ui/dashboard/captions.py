"""What a picture writes under each node."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from ...graph import Kind, View
from ..text import plain

__all__ = ["node_captions"]

# `KnowledgeGraph.layout` leaves each node room for two lines of this length.
_LINE = 22  # characters


def node_captions(view: View, subjects: Mapping[str, str]) -> dict[str, str]:
    """A name; and below it a commit's subject, or what tells the node from its namesakes."""
    namesakes = defaultdict(list)
    captions = {}
    for id, kind, label in view.nodes["id", "kind", "label"].iter_rows():
        lines = _name(kind, " ".join(plain(label).split()))
        if id in subjects:
            lines.append(_cut(" ".join(plain(subjects[id]).split())))
        captions[id] = lines
        namesakes[kind, *lines].append(id)
    for (kind, *_), ids in namesakes.items():
        if len(ids) > 1 and kind not in (Kind.COMMIT, Kind.CHANGE):
            for id in ids:
                captions[id] = [captions[id][0], _cut(f"({_difference(id, ids)})")]
    return {id: "\n".join(lines) for id, lines in captions.items()}


def _name(kind: str, label: str) -> list[str]:
    """One line, or for a long qualified name two: the name, then its class or module."""
    if kind == Kind.CHANGE:
        return [_cut(label)]
    if kind == Kind.FILE:
        label = label.rpartition("/")[2]
    if kind in (Kind.FUNCTION, Kind.CLASS, Kind.API) and len(label) > _LINE:
        *owners, name = label.replace("::", ".").split(".")
        return [_shorten(name), *(_cut(f"in {owner}") for owner in owners[-1:])]
    return [_shorten(label)]


def _difference(id: str, ids: Sequence[str]) -> str:
    """The fewest parts of an id, from its end, that no other of `ids` ends in."""
    parts = id.split("/")[1:]
    others = [other.split("/")[1:] for other in ids if other != id]
    name, _, overload = id.partition("~")
    if all(other.partition("~")[0] == name for other in ids):
        return f"overload {overload or 1}"
    for size in range(1, len(parts) + 1):
        if all(other[-size:] != parts[-size:] for other in others):
            return unquote("/".join(parts[-size:-1] or parts[-1:]))
    return unquote("/".join(parts[:-1]))


def _cut(text: str) -> str:
    return text if len(text) <= _LINE else text[: _LINE - 1] + "…"


def _shorten(name: str) -> str:
    return name if len(name) <= _LINE else f"{name[: _LINE - 9]}…{name[-8:]}"
