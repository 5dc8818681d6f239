"""What a call or a row of a table says beside a name: a help text, a short name, a type."""

import re
from dataclasses import dataclass, field

from tree_sitter import Node

from ..structure.syntax import parts
from .nodes import ARGUMENTS, ROWS, Strings, callee, items, outermost, pair_of, unwrapped
from .words import dashed_names, is_bare_name, is_prose, is_short_name, says

__all__ = ["Entry", "entry_around", "read_entry"]


@dataclass
class Entry:
    """The arguments of a call, or the cells of a row."""

    node: Node
    callee: str | None  # None for a row
    size: int = 0
    has_help: bool = False
    has_short: bool = False
    has_type: bool = False  # a keyword that only an option takes, such as `metavar`
    dashed: int = 0  # how many long options it names
    bare: list[Node] = field(default_factory=list)  # the strings that may be its name, in order
    aliases: list[str] = field(default_factory=list)
    leads_with_word: bool = False  # as ["git", "log", "--oneline"] does


def entry_around(node: Node, strings: Strings) -> tuple[Node, str] | None:
    """The arguments or the row that a value stands in, and its keyword there.

    A list of names, as in `names = {"-o", "--out"}`, counts as one value.
    """
    parent, key = outermost(node).parent, ""
    if parent and (pair := pair_of(parent)):
        if pair.value != node:
            return None
        parent, key = parent.parent, pair.key
    if parent is None or parent.type not in ARGUMENTS | ROWS:
        return None
    if parent.type in ROWS and not key and _lists_names(parent, strings):
        outer = entry_around(parent, strings)
        if outer and (outer[1] or outer[0].type in ARGUMENTS or not _is_table(outer[0])):
            return outer
    return parent, key


def read_entry(node: Node, strings: Strings) -> Entry:
    entry = Entry(node, callee(node) if node.type in ARGUMENTS else None)
    entry.size = node.named_child_count
    _read_items(entry, node, strings, nested=False)
    names = [strings.value(bare) or "" for bare in entry.bare[:2]]
    if len(names) == 2 and not entry.has_short and _abbreviates(*names):
        entry.bare, entry.has_short = entry.bare[1:], True
    return entry


def _read_items(entry: Entry, node: Node, strings: Strings, *, nested: bool) -> None:
    for position, (key, value) in enumerate(items(node)):
        if value.type in ROWS and not nested and not (key and says(key, "type")):
            _read_items(entry, value, strings, nested=True)
        string = strings.start(value)
        if key:
            entry.aliases += _aliases(value, strings) if says(key, "other-name") else []
            entry.has_help |= says(key, "help")
            entry.has_type |= says(key, "type") or says(key, "default")
        if string is None or (key and not _names(key)):
            continue
        if is_short_name(string):
            entry.has_short = True
        elif dashed_names(string):
            entry.dashed += 1
            entry.has_short |= bool(re.search(r"(^|[,|] ?)-\w([,| ]|$)", string))
        elif is_prose(string):
            entry.has_help = True
        elif is_bare_name(string) and not nested and (not key or says(key, "name")):
            # A function is given the name before the help text, so a later word is a value.
            if key or entry.callee is None or not entry.has_help:
                entry.bare.append(value)
            entry.leads_with_word |= position == 0 and not key


def _abbreviates(short: str, name: str) -> bool:
    """Whether `short` is the initials of a name of several words, as `cp` is of `class-path`."""
    return short == "".join(word[:1] for word in name.split("-"))


def _aliases(value: Node, strings: Strings) -> list[str]:
    values = (strings.value(unwrapped(node)) or "" for node in [value, *parts(value)])
    return [name for name in values if is_bare_name(name) and len(name) > 2]


def _names(key: str) -> bool:
    return says(key, "name") or says(key, "short")


def _lists_names(row: Node, strings: Strings) -> bool:
    if row.named_child_count > 4:
        return False
    values = [strings.value(cell.value) or "" for cell in items(row)]
    return all(is_short_name(value) or value.startswith("-") for value in values)


def _is_table(node: Node) -> bool:
    return len({child.type for child in parts(node)[:4]}) == 1
