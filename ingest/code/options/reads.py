"""The places that may read an option: a member that is named like one, or its name as a string.

Every file is searched for these, tests too. A pattern over the text finds the candidates, which is
quicker than a query, and the syntax tree confirms each.
"""

import re
from collections.abc import Iterator

from tree_sitter import Language, Node

from ..structure.syntax import text
from .nodes import ARGUMENTS, callee_in
from .site import Read
from .words import dashed_names, is_bare_name, says

__all__ = ["find_reads"]

_MEMBER_ACCESSES = {"attribute", "field_expression", "member_expression", "selector_expression"}
# A member of one word may be anything, so only one of several counts. It is not called.
_MEMBER = re.compile(rb"[.>]\s*+([A-Za-z][a-z0-9]++(?:_[a-z]|[A-Z])\w*+)(?! ?\()")
# A call whose first argument is a string, or whose second is, after what holds the options.
_STRING_ARGUMENT = re.compile(rb"""\(\s*+(?:[\w.&]++,\s*+)?(["'`])([\w.-]++)\1\s*+[,)]""")
_WORD = re.compile(r"\w+")
_LONGEST = 40  # characters of a receiver, or of the name of a getter


def find_reads(grammar: Language, root: Node) -> list[Read]:
    source = root.text or b""
    reads = list(_string_reads(root, source))
    if any(grammar.id_for_node_kind(kind, True) for kind in _MEMBER_ACCESSES):
        reads += _member_reads(root, source)
    return list(dict.fromkeys(reads))


def _member_reads(root: Node, source: bytes) -> Iterator[Read]:
    """`options.max_depth`."""
    offset = root.start_byte
    for match in _MEMBER.finditer(source):
        name = root.descendant_for_byte_range(offset + match.start(1), offset + match.end(1))
        access = name.parent if name and name.type.endswith("identifier") else None
        if name and access and access.type in _MEMBER_ACCESSES and access.end_byte == name.end_byte:
            start = max(access.start_byte - offset, match.start() - _LONGEST)
            words = _WORD.findall(source[start : match.start()].decode("utf-8", "replace"))
            yield Read(text(name), words[-1] if words else "", name.start_point.row + 1)


def _string_reads(root: Node, source: bytes) -> Iterator[Read]:
    """The name in `config.getoption("--out")` or `matches.get_flag("dry-run")`."""
    for match in _STRING_ARGUMENT.finditer(source):
        start, value = match.start(), match[2].decode()
        if not (is_bare_name(value) or dashed_names(value)):
            continue
        head = source[max(start - 2 * _LONGEST, 0) : start].decode("utf-8", "replace")
        if says(callee_in(head), "gets-option"):
            start += root.start_byte
            arguments = root.named_descendant_for_byte_range(start, start + 1)
            if arguments and arguments.type in ARGUMENTS:
                below = source.count(b"\n", match.start(), match.start(2))
                yield Read(value, None, arguments.start_point.row + below + 1)
