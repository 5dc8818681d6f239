"""Judges strings in like places: a table's rows, a function's calls, a parser's cases."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from ...model import OptionForm
from .defaults import stated_default
from .entries import Entry
from .nodes import holder_name
from .site import Site
from .words import says

__all__ = ["MIN_GROUP", "Group", "Member", "judge_group", "member_site"]

MIN_GROUP = 3
_MOST = 0.6


class Group(NamedTuple):
    sort: Literal["rows", "keys", "calls", "compared", "dashed", "one dash"]
    place: int | str | None = None  # the node that holds them, or the function that is called
    column: int = 0  # which of an entry's strings is taken for its name


class Member(NamedTuple):
    name: str
    node: Node
    entry: Entry | None


def judge_group(group: Group, members: list[Member], number: int) -> Iterator[Site]:
    """A site for each member that may be an option. `number` is the group's in its file."""
    if isinstance(group.place, str) and says(group.place, "declares"):
        label = f"{group.place} {group.column}"  # it may be called once in each of many files
    else:
        label = str(number)
        if len(members) < MIN_GROUP:
            members = [m for m in members if m.entry and m.entry.has_help and m.entry.has_type]
    if not members:
        return
    if group.sort == "one dash":
        yield from (member_site(member, OptionForm.COMPARED) for member in members)
        return
    form = _form(members) if group.column == 0 else OptionForm.POSSIBLE
    for member in members:
        yield member_site(member, form, label)
        for alias in member.entry.aliases if member.entry else ():
            yield member_site(member._replace(name=alias), form, label)


def member_site(member: Member, form: OptionForm, group: str | None = None) -> Site:
    name, spelling = member.name, None
    if not name.startswith("-"):
        name, spelling = f"--{name}", name
    default = stated_default(member.entry.node) if member.entry else None
    return Site(name, form, member.node.start_point.row + 1, spelling, default, group=group)


def _form(members: list[Member]) -> OptionForm:
    """How far the entries' own shape shows that they are options."""
    entries = [member.entry for member in members if member.entry]
    if not entries:
        return OptionForm.POSSIBLE
    described = sum(entry.has_help for entry in entries) >= _MOST * len(members)
    typed = sum(entry.has_type for entry in entries) >= _MOST * len(members)
    has_short_names = sum(entry.has_short for entry in entries) >= 2
    if len(members) >= MIN_GROUP:
        first = entries[0]
        holder = first.callee or holder_name(first.node.parent or first.node)
        if has_short_names and ((described and typed) or says(holder, "holds-options")):
            return OptionForm.DECLARED
        declares = says(holder, "declares-bare") and not says(holder, "reads")
        if described and first.callee and declares and not says(holder, "only-settings"):
            return OptionForm.DECLARED
        if described and (typed or first.callee) and says(holder, "holds-settings"):
            return OptionForm.SETTING
    return OptionForm.DESCRIBED if described else OptionForm.POSSIBLE
