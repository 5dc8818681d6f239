"""The code inside Rust's macro calls, which the grammar leaves as tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node, Parser

from ..outline import CALL, INSTANCE, ITEM, UNKNOWN
from ..syntax import Context, text

__all__ = ["Phrase", "phrases", "with_items_unwrapped"]

MAX_ROUNDS = 3  # of macros inside macros

_WRAPS_ITEMS = re.compile(
    rb"\w!\s*\{\s*(//.*\s+)*(#|if\s+#|(pub|mod|use|fn|impl|struct|enum|static|unsafe|async)\b)"
)
_QUOTING = {"quote", "quote_spanned", "parse_quote", "stringify"}  # their tokens are data
_NAMES = {"identifier", "self", "super", "crate", "default", "union"}


class Phrase(NamedTuple):
    """A path such as `a::b`, or the chain of a call with the node of its `arguments`."""

    chain: str
    arguments: Node | None = None


def with_items_unwrapped(source: bytes, parser: Parser) -> bytes:
    """Blank out the macros that only wrap items, as `cfg_if!` does, and keep what they hold."""
    for _ in range(MAX_ROUNDS):
        if not _WRAPS_ITEMS.search(source):
            break
        root, unwrapped = parser.parse(source).root_node, bytearray(source)
        for match in _WRAPS_ITEMS.finditer(source):
            mark = root.descendant_for_byte_range(match.start() + 1, match.start() + 2)
            call = mark.parent if mark else None
            if call and call.type == "macro_invocation" and call.parent:
                _unwrap(call, call.parent, parser, unwrapped)
        if unwrapped == source:
            break
        source = bytes(unwrapped)
    return source


def _unwrap(call: Node, parent: Node, parser: Parser, source: bytearray) -> None:
    if parent.type not in ("source_file", "declaration_list"):
        return
    bodies = [call.children[-1]]
    if text(call.child(0)).endswith("cfg_if"):
        bodies = [part for part in bodies[0].named_children if text(part).startswith("{")]
    kept = [(body.start_byte + 1, body.end_byte - 1) for body in bodies]
    if any(parser.parse(bytes(source[start:end])).root_node.has_error for start, end in kept):
        return
    edges = [call.start_byte, *(edge for span in kept for edge in span), call.end_byte]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        source[start:end] = re.sub(rb"[^\n]", b" ", source[start:end])


def phrases(tree: Node, context: Context) -> Iterator[Phrase]:
    """The paths and calls among tokens, as far as they read like ordinary expressions."""
    if tree.parent and text(tree.parent.child(0)).rpartition(":")[2] in _QUOTING:
        return
    trees, typed = [tree], {}
    for each in trees:
        tokens = _without_turbofish(each.children)
        trees += [token for token in tokens if token.type == "token_tree"]
        typed |= _typed_names(tokens)
        yield from _read(tokens, typed, context)


def _typed_names(tokens: list[Node]) -> dict[str, str]:
    """The chains of a closure's parameters, where each has a plain type: `|lamp: &Lamp|`."""
    if not any(token.type == "|" for token in tokens):
        return {}
    written = " ".join("()" if token.type == "token_tree" else text(token) for token in tokens)
    found = re.findall(r"(\w+) : (?:& |mut )*([A-Z]\w*) [,|]", written)
    return {name: f"{kind}.{INSTANCE}" for name, kind in found}


def _read(tokens: list[Node], typed: dict[str, str], context: Context) -> Iterator[Phrase]:
    kinds = [token.type for token in tokens] + [""]
    chain, is_path = "", False
    for index, token in enumerate(tokens):
        kind, before, after = kinds[index], kinds[index - 1], kinds[index + 1]
        if kind in _NAMES or (kind == "integer_literal" and before == "."):
            name = text(token)
            if before in (".", "::"):
                chain = f"{chain or UNKNOWN}.{name}"
            elif after == "::":
                chain, is_path = name, True
            elif before == "fn":
                chain = ""
            else:
                local = typed.get(name) or context.local(name, token)
                chain = "Self" if name == "self" else local or name
            if is_path and after != "::":
                is_path = False
                yield Phrase(chain)
        elif kind == "token_tree" and chain and token.children[0].type == "(":
            yield Phrase(chain, token)
            chain = f"{chain}.{CALL}"
        elif chain and (kind == "?" or (kind == "token_tree" and token.children[0].type == "[")):
            chain = f"{chain}.{ITEM}"
        elif kind not in (".", "::"):
            chain, is_path = "", False


def _without_turbofish(tokens: list[Node]) -> list[Node]:
    """`f::<T>()` becomes `f()`."""
    kept: list[Node] = []
    depth = 0
    for token in tokens:
        kind = token.type
        if depth:
            depth = max(depth + kind.count("<") - (kind.count(">") if kind != "->" else 0), 0)
        elif kind == "<" and kept and kept[-1].type == "::":
            kept.pop()
            depth = 1
        elif not token.is_extra:
            kept.append(token)
    return kept
