"""Options that no library's idiom names, told by the shape of the code around a string."""

from collections import defaultdict

from tree_sitter import Node

from ...model import OptionForm
from ..structure.syntax import parts, text
from .defaults import stated_default
from .entries import Entry, entry_around, read_entry
from .groups import MIN_GROUP, Group, Member, judge_group, member_site
from .nodes import ARGUMENTS, ROWS, Strings, callee, outermost, pair_of, unwrapped
from .site import Site
from .words import dashed_names, is_bare_name, says

__all__ = ["Shapes"]

_CASES = {
    "case_statement", "switch_label", "switch_case", "expression_case", "match_pattern",
    "case_pattern",
}  # fmt: skip
_ALTERNATIVES = {"or_pattern", "union_pattern", "expression_list", "tuple_struct_pattern"}
_COMPARISONS = {"binary_expression", "comparison_operator"}
_EQUALITY = {"==", "===", "!=", "!==", "in", "not in"}
_CONDITIONS = {"if_statement", "if_expression", "condition_clause", "elif_clause"}


class Shapes:
    """Collects the strings of one file, and judges those in like places together."""

    def __init__(self, strings: Strings) -> None:
        self._strings = strings
        self._sites: list[Site] = []
        self._entries: dict[int, Entry] = {}
        self._groups: dict[Group, list[Member]] = defaultdict(list)

    def add_string(self, node: Node, value: str) -> None:
        if names := dashed_names(value):
            self._add_dashed(node, names)
        elif is_bare_name(name := value.rstrip("=:")):
            self._add_bare(node, name)

    def add_keyed(self, table: Node) -> None:
        """Consider an object whose keys may be options, and whose values describe them."""
        for child in parts(table):
            pair = pair_of(child)
            if pair and pair.value.type in ROWS and is_bare_name(pair.key):
                member = Member(pair.key, child, self._entry(pair.value))
                self._groups[Group("keys", table.id)].append(member)

    def sites(self) -> list[Site]:
        sites = list(self._sites)
        for number, (group, members) in enumerate(self._groups.items()):
            sites += judge_group(group, members, number)
        return sites

    def _entry(self, node: Node) -> Entry:
        if node.id not in self._entries:
            self._entries[node.id] = read_entry(node, self._strings)
        return self._entries[node.id]

    def _add_dashed(self, node: Node, names: list[str]) -> None:
        line, around = node.start_point.row + 1, entry_around(node, self._strings)
        entry = self._entry(around[0]) if around else None
        if around and entry and _declares(entry, around[1]):
            default = stated_default(entry.node)
            if b"BooleanOptionalAction" in (entry.node.text or b""):
                names = [*names, f"--no-{names[0][2:]}"]
            self._sites += [Site(name, OptionForm.DECLARED, line, None, default) for name in names]
        elif _is_compared(node) or (entry and _compares(entry)):
            if names[0].startswith("--"):
                self._sites += [Site(name, OptionForm.COMPARED, line) for name in names]
            else:
                self._groups[Group("one dash")].append(Member(names[0], node, None))
        elif names[0].startswith("--") and (table := _table_of_dashed(node, entry)):
            self._groups[Group("dashed", table)].extend(Member(name, node, entry) for name in names)

    def _add_bare(self, node: Node, name: str) -> None:
        around = entry_around(node, self._strings)
        if around is None:
            parent = outermost(node).parent
            if _is_compared(node):
                self._groups[Group("compared", _function_body(node).id)].append(
                    Member(name, node, None)
                )
            elif parent and (pair := pair_of(parent)) and pair.value.type == "dictionary":
                member = Member(name, node, self._entry(pair.value))
                self._groups[Group("keys", parent.parent and parent.parent.id)].append(member)
            return
        if around[1] and not says(around[1], "name"):
            return
        if around[0].type in ROWS and around[0].named_child_count > 24:
            return  # a list of words, not a row
        entry = self._entry(around[0])
        if node not in entry.bare[:2] or entry.dashed:
            return
        member, column = Member(name, node, entry), entry.bare.index(node)
        table = _table_around(entry)
        if entry.callee is None:
            self._groups[Group("rows", table and table.id, column)].append(member)
        elif not says(entry.callee, "passes-on") or entry.has_help and entry.has_short:
            if column == 0 and _declares_bare(entry):
                self._sites.append(member_site(member, OptionForm.DECLARED))
            if entry.has_help or not says(entry.callee, "reads"):
                self._groups[Group("calls", table.id if table else entry.callee, column)].append(
                    member
                )


def _declares(entry: Entry, key: str) -> bool:
    """Whether a call or a row that holds `--name` defines it."""
    if key and not (says(key, "name") or says(key, "other-name") or says(key, "short")):
        return False
    if entry.dashed > 4 or (entry.leads_with_word and not entry.has_type and not entry.has_short):
        return False
    if entry.callee is None:
        described = entry.has_help and (bool(key) or _table_around(entry) is not None)
        return described or (bool(key) and (entry.has_type or entry.has_short))
    if entry.has_type and entry.has_help:
        return True
    if says(entry.callee.rpartition(".")[2], "compares") and not entry.has_short:
        return False
    if says(entry.callee, "passes-on"):
        return says(entry.callee, "declares-bare") and entry.has_help and entry.has_short
    if says(entry.callee, "declares") and not says(entry.callee, "reads"):
        beyond_a_name = entry.has_help or entry.has_type or entry.has_short or bool(key)
        return beyond_a_name or says(entry.callee, "declares-alone")
    return entry.has_help and (entry.has_short or _table_around(entry) is not None)


def _declares_bare(entry: Entry) -> bool:
    """Whether a call is like `add_flag('v', "verbose")`: its name and a short option say so."""
    name = entry.callee or ""
    return entry.has_short and says(name, "declares-bare") and not says(name, "reads")


def _compares(entry: Entry) -> bool:
    """Whether a call tests an argument for a name, or a list is searched for one."""
    if entry.callee is None:
        whole = outermost(entry.node)
        member = whole.parent
        searched = member and member.type == "member_expression" and member.named_children[-1]
        return _is_compared(whole) or bool(searched and says(text(searched), "compares"))
    if says(entry.callee.rpartition(".")[2], "compares"):
        return True
    return not says(entry.callee, "passes-on") and _is_condition(entry.node.parent)


def _is_compared(node: Node) -> bool:
    """Whether a value is a case of a switch, or one side of a test for equality."""
    parent = node.parent
    while parent and parent.type in _ALTERNATIVES:
        parent = parent.parent
    if parent is None:
        return False
    if parent.type in _COMPARISONS:
        return any(child.type in _EQUALITY for child in parent.children)
    if parent.type == "method_invocation":  # "--name".equals(argument)
        return says(text(parent.child_by_field_name("name") or node), "compares")
    return parent.type in _CASES


def _is_condition(node: Node | None) -> bool:
    while node and (parent := node.parent):
        if parent.type in _CONDITIONS:
            return True
        if parent.type not in _COMPARISONS and unwrapped(parent) == parent:
            break
        node = parent
    return False


def _function_body(node: Node) -> Node:
    """The body of the function that holds a node."""
    while (parent := node.parent) and not ("function" in parent.type or "method_d" in parent.type):
        node = parent
    return node


def _table_around(entry: Entry) -> Node | None:
    """The list that a row or a call is one of several in."""
    row = entry.node.parent if entry.callee is not None else entry.node
    table = outermost(row).parent if row else None
    if table and pair_of(table):
        table = table.parent
    if table is None or table.named_child_count < MIN_GROUP:
        return None
    is_list = table.type in ROWS | {"enum_body", "token_tree"}
    return (
        table if is_list or (table.type in ARGUMENTS and "list" in callee(table).lower()) else None
    )


def _table_of_dashed(node: Node, entry: Entry | None) -> int | None:
    """What joins `--name` to its like: a table that maps each to something, or constants."""
    if entry:
        table = None if entry.leads_with_word else _table_around(entry)
        return table.id if table and entry.size > entry.dashed else None
    parent = outermost(node).parent
    if parent and pair_of(parent) and parent.parent:
        return parent.parent.id
    return -1 if parent and parent.type.endswith(("declarator", "_item")) else None
