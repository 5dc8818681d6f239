"""A library's public names by its language's tools. Each module has `listing(input, ...)`."""

import json
from typing import NamedTuple


class Entry(NamedTuple):
    owner: str  # the qualified name of its class, if it has one
    signature: str | None = None  # None for a type or a field
    listed: bool = True  # false for a field, and for a member that a public class passes down


Listing = dict[str, Entry]


def from_rows(output: str) -> Listing:
    """From lines of JSON, each a name followed by the fields of its Entry."""
    return {name: Entry(*fields) for name, *fields in map(json.loads, output.splitlines())}
