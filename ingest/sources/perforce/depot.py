"""The list of depot files that ends a change, in Perforce's logs and in imported messages."""

import re
from collections import defaultdict
from urllib.parse import unquote

from ....graph.model import Status
from ..record import Edit

__all__ = ["HEADING", "ROWS", "listed_files"]

HEADING = r"Affected files \.\.\."
ROWS = r"\.\.\. //.*(?>(?:\n\.\.\. //.*)*)"

_ROW = re.compile(r"^\.\.\. (//[^#\n]+)#\d+ (?!moved )([\w/]+)", re.M)
_MOVED = re.compile(r"^\.\.\. (//[^#\n]+)#\d+ .{0,40}?\bmoved from (//[^#\n]+)#", re.M)
_MOVED_BELOW = re.compile(r"^\.\.\. (//[^#\n]+)#\d+ .*\n[. ]+moved from (//[^#\n]+)#", re.M)
_STATUS: dict[str, Status] = dict.fromkeys(("add", "branch", "import", "move/add"), Status.ADDED)
_STATUS |= dict.fromkeys(("delete", "move/delete", "purge"), Status.DELETED)


def listed_files(text: str) -> list[Edit]:
    """The files of the rows in `text`. Perforce writes `@`, `#`, `*` and `%` in hex."""
    stated = dict(_MOVED.findall(text) + _MOVED_BELOW.findall(text))
    actions = dict.fromkeys(stated, "move/add") | dict(_ROW.findall(text))
    sources = _with_sure_moves(stated, actions)
    moved = set(sources.values())
    return [
        Edit(unquote(path), Status.RENAMED, unquote(sources[path]))
        if path in sources
        else Edit(unquote(path), _STATUS.get(action, Status.MODIFIED))
        for path, action in actions.items()
        if not (path in moved and action == "move/delete")
    ]


def _with_sure_moves(stated: dict[str, str], actions: dict[str, str]) -> dict[str, str]:
    """Where each moved file was. Halves are paired if they alone have a name, or alone are left."""
    sources = dict(stated)
    for likeness in (lambda path: path.rpartition("/")[2], lambda path: ""):
        paired = {*sources, *sources.values()}
        halves: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for path, action in actions.items():
            if action.startswith("move/") and path not in paired:
                halves[likeness(path)][action].append(path)
        for alike in halves.values():
            if len(alike["move/add"]) == len(alike["move/delete"]) == 1:
                sources[alike["move/add"][0]] = alike["move/delete"][0]
    return sources
