"""The list of depot files that ends a change, in Perforce's logs and in imported messages."""

import re
from urllib.parse import unquote

from ....graph.model import Status
from ..record import Edit

__all__ = ["HEADING", "ROWS", "listed_files"]

HEADING = r"Affected files \.\.\."
ROWS = r"\.\.\. //.*(?:\n\.\.\. //.*)*+"

_ROW = re.compile(r"^\.\.\. (//[^#\n]+)#\d+ ([\w/]+)", re.M)
_STATUS: dict[str, Status] = dict.fromkeys(("add", "branch", "import", "move/add"), Status.ADDED)
_STATUS |= dict.fromkeys(("delete", "move/delete", "purge"), Status.DELETED)


def listed_files(text: str) -> list[Edit]:
    """The files of the rows in `text`. Perforce writes `@`, `#`, `*` and `%` in hex."""
    rows = _ROW.findall(text)
    return [Edit(unquote(path), _STATUS.get(action, Status.MODIFIED)) for path, action in rows]
