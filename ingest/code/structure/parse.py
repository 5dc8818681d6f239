"""Parsing one file."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from tree_sitter import Node, Parser, Query, QueryCursor

from .outline import TOP, Form, Outline
from .syntax import Manifest, Reader, Syntax, text
from .walk import Walk

__all__ = ["MAX_BYTES", "MAX_NESTING", "ParsedFile", "UnreadableError", "parse"]

MAX_BYTES = 2 << 20
MAX_NESTING = 1000  # levels of the syntax tree

_WORDS = ("identifier", "string_content", "string_fragment", "string_literal_content")
_COMPOUND = ("scoped_", "qualified_", "nested_")  # names that are made of other names


class UnreadableError(ValueError):
    """A file is skipped. The message says why, and completes "it is ..."."""


@dataclass(frozen=True)
class ParsedFile:
    """A file's outline with its syntax tree, on which others may run queries of their own."""

    reader: Reader
    source: bytes
    outline: Outline
    root: Node | None = None  # a manifest has none
    spans: list[tuple[int, int]] = field(default_factory=list)  # the bytes of each declaration

    def function_at(self, byte: int) -> int:
        """The index of the innermost function around this byte, or TOP."""
        index = bisect_right(self.spans, byte, key=lambda span: span[0]) - 1
        declarations = self.outline.declarations
        while index != TOP:
            if declarations[index].form == Form.FUNCTION and byte < self.spans[index][1]:
                return index
            # A field's parent is its class, though it may be assigned inside a method.
            is_variable = declarations[index].form == Form.VARIABLE
            index = index - 1 if is_variable else declarations[index].parent
        return TOP

    def words(self) -> Iterator[tuple[str, Node]]:
        """The text and node of each identifier and string's content outside comments."""
        if self.root and isinstance(self.reader, Syntax):
            for node in QueryCursor(_words_query(self.reader)).captures(self.root).get("word", ()):
                yield text(node), node


def parse(reader: Reader, source: bytes) -> ParsedFile:
    """Raises UnreadableError. Syntax errors cost only the code that they are in."""
    if len(source) > MAX_BYTES:
        raise UnreadableError(f"over {MAX_BYTES >> 20} MiB")
    if b"\0" in source:
        raise UnreadableError("not text in UTF-8 or a like encoding")
    if isinstance(reader, Manifest):
        try:
            details = reader.read(source.decode("utf-8-sig", errors="replace"))
        except (ValueError, RecursionError) as error:
            raise UnreadableError("malformed") from error
        return ParsedFile(reader, source, Outline([], [], [], [], details))
    assert isinstance(reader, Syntax)
    root = Parser(reader.language).parse(reader.prepare(source)).root_node
    if _nests_too_deeply(root):
        raise UnreadableError(f"nested over {MAX_NESTING:,} levels deep")
    walk = Walk(reader, source, root)
    try:
        return ParsedFile(reader, source, walk.outline(), root, walk.spans)
    except RecursionError:
        raise UnreadableError("nested too deeply") from None


def _nests_too_deeply(root: Node) -> bool:
    level = [root]
    for left in range(MAX_NESTING, 0, -1):
        level = [
            child for node in level for child in node.children if child.descendant_count > left
        ]
        if not level:
            return False
    return True


@cache
def _words_query(syntax: Syntax) -> Query:
    language = syntax.language
    kinds = {
        language.node_kind_for_id(number) or ""
        for number in range(language.node_kind_count)
        if language.node_kind_is_named(number) and language.node_kind_is_visible(number)
    }
    leaves = (k for k in sorted(kinds) if k.endswith(_WORDS) and not k.startswith(_COMPOUND))
    return Query(language, f"[{' '.join(f'({kind})' for kind in leaves)}] @word")
