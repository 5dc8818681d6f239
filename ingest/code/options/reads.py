"""The places that may read an option: a member that is named like one, or its name as a string."""

import re

from tree_sitter import Node

from .nodes import ARGUMENTS, callee, text
from .site import Read
from .words import dashed_names, is_bare_name, says

__all__ = ["member_read", "string_read"]

# A member of one word may be anything.
_SEVERAL_WORDS = re.compile(rb"[A-Za-z][a-z0-9]+(?:_[a-z]|[A-Z])")
_RECEIVER = re.compile(r"\b(\w+)\W*\Z")
_LONGEST = 40


def member_read(node: Node) -> Read | None:
    """`options.max_depth`, unless it is called."""
    name = node.child(node.child_count - 1)
    if name is None or not _SEVERAL_WORDS.match(name.text or b""):
        return None
    following = node.next_sibling
    if following and following.type in ARGUMENTS:
        return None
    receiver = _RECEIVER.search(text(node.child(0) or node)[-_LONGEST:])
    return Read(text(name), receiver[1] if receiver else "", name.start_point.row + 1)


def string_read(node: Node, value: str) -> Read | None:
    """The name in `config.getoption("--out")` or `matches.get_flag("dry-run")`."""
    arguments = node.parent if is_bare_name(value) or dashed_names(value) else None
    if arguments and arguments.type in ARGUMENTS and says(callee(arguments), "gets-option"):
        return Read(value, None, node.start_point.row + 1)
    return None
