"""The saved queries in data/queries.

A file opens with comments: its title, a description, and a line for each parameter, such as
`# @param flag flag = USE_CACHE | The flag to follow`, which gives its name, kind and example.
A line `# @empty ...` says what it means when there are no rows.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ... import data
from ..errors import CommitkgError

__all__ = ["Parameter", "SavedQuery", "read_parameters", "saved_queries", "saved_query"]

_PARAMETER = re.compile(r"^# @param (\w+) (\w+) = (.*?) \| (.*)$", re.M)


@dataclass(frozen=True)
class Parameter:
    """A form field. `kind` is a node's kind, or text, date or number."""

    name: str
    kind: str
    example: str
    description: str

    @property
    def default(self) -> str | None:
        """The example, where that suits any graph."""
        return self.example if self.kind in ("date", "number") else None


@dataclass(frozen=True)
class SavedQuery:
    """A query that ships with commitkg. Its text is plain SPARQL 1.1, examples filled in."""

    name: str
    title: str
    description: str
    text: str
    parameters: tuple[Parameter, ...]


def read_parameters(text: str) -> tuple[Parameter, ...]:
    """The parameters that a query's comments declare."""
    return tuple(Parameter(*fields) for fields in _PARAMETER.findall(text))


@cache
def saved_queries() -> dict[str, SavedQuery]:
    """Every saved query, by name."""
    found = {}
    for path in sorted(Path(data.__file__).with_name("queries").glob("*.rq")):
        text = path.read_text(encoding="utf-8")
        title, *description = re.findall(r"^# (?!@)(.*)", text.partition("PREFIX")[0], re.M)
        parameters = read_parameters(text)
        found[path.stem] = SavedQuery(path.stem, title, " ".join(description), text, parameters)
    return found


def saved_query(name: str) -> SavedQuery:
    """The saved query of that name."""
    if name not in saved_queries():
        from difflib import get_close_matches

        near = get_close_matches(name, saved_queries())
        hint = f"Did you mean {' or '.join(near)}? " if near else ""
        raise CommitkgError(f"No saved query is named {name}. {hint}`commitkg queries` lists them.")
    return saved_queries()[name]
