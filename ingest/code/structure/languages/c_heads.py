"""What the head of a declaration in C or C++ says: its signature, and who can use it."""

import re
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from ..outline import Declaration, Form
from ..syntax import Context
from .c_preprocessor import EXPORT_MACRO, without_comments

__all__ = ["EXPORTED", "FILE_LOCAL", "HIDDEN", "modifiers_of", "signature_of", "used_statics"]

# Modifiers.
FILE_LOCAL = "file-local"  # static, or in a namespace with no name
EXPORTED = "exported"  # by a macro or an attribute. A second modifier adds " by " and its name
HIDDEN = "private"

_OPEN_MACRO = re.compile(rb"\b[A-Z]\w*[A-Z] ?\( *\Z")
_MACROS_BEFORE = re.compile(rb"(?:\b[A-Z_][A-Z0-9_]*(?:\([^()]*\))?\s+)*\Z")
_STATIC_FUNCTION = re.compile(rb"static\s[\w\s*]{0,120}?\b(\w+)\s*\(")
_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))  # a table for `bytes.translate`


def _start(node: Node, context: Context) -> int:
    """Where a declaration starts, with any macro that was around the type of its result."""
    before = context.source[max(node.start_byte - 60, 0) : node.start_byte]
    macro = _OPEN_MACRO.search(before) if before.rstrip().endswith(b"(") else None
    return node.start_byte - (len(macro[0]) if macro else 0)


def signature_of(node: Node, function: Node, context: Context) -> str:
    written = without_comments(context.source[_start(node, context) : function.end_byte])
    return " ".join(written.decode(errors="replace").split())


def modifiers_of(
    node: Node, name: Node, enclosing: Declaration | None, context: Context
) -> Iterator[str]:
    """From the text before the name, with the macros that were blanked out."""
    start = _start(node, context)
    before = context.source[max(start - 60, 0) : start]
    # Mostly another statement ends just before it.
    is_alone = before.rstrip()[-1:] in b";{}/"
    macros = None if is_alone else _MACROS_BEFORE.search(re.sub(rb"#[^\n]*", b";", before))
    head = (macros[0] if macros else b"") + context.source[start : name.start_byte]
    if macro := EXPORT_MACRO.search(head.decode(errors="replace")):
        yield from (EXPORTED, f"{EXPORTED} by {macro[0]}")
    if enclosing and enclosing.form == Form.CLASS:
        if _is_private(node):
            yield HIDDEN
    elif b"static" in _words(head) or (enclosing and enclosing.signature == "namespace"):
        yield FILE_LOCAL


def _words(code: bytes) -> list[bytes]:
    return code.translate(_ONLY_WORDS).split()


def used_statics(code: bytes) -> list[str]:
    """The static functions that a file names more often than it declares them."""
    declared = Counter(_STATIC_FUNCTION.findall(code))
    written = Counter(_words(code) if declared else ())
    return sorted(name.decode() for name, times in declared.items() if written[name] > times)


def _is_private(member: Node) -> bool:
    while member.parent and member.parent.type != "field_declaration_list":
        member = member.parent
    body = member.parent
    if not body or not body.parent:
        return False
    is_private = body.parent.type == "class_specifier"
    for child in body.named_children:
        if child == member:
            break
        if child.type == "access_specifier":
            is_private = child.text == b"private"
    return is_private
