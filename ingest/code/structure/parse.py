"""Parsing one file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tree_sitter import Node, Parser

from .outline import EMPTY, Outline
from .syntax import Manifest, Reader, Syntax
from .walk import Walk

__all__ = ["MAX_BYTES", "MAX_NESTING", "ParsedFile", "UnreadableError", "parse", "reading_tree"]

MAX_BYTES = 2 << 20
MAX_NESTING = 1000  # levels of the syntax tree


class UnreadableError(ValueError):
    """A file is skipped. The message says why, and completes "it is ..."."""


@dataclass(frozen=True)
class ParsedFile:
    """A file's outline with its syntax tree, on which others may run queries of their own."""

    reader: Reader
    outline: Outline
    root: Node | None = None  # a manifest has none


def parse(reader: Reader, source: bytes, *, calls: bool = True) -> ParsedFile:
    """Raises UnreadableError. Syntax errors cost only the code that they are in.

    Without `calls`, what is declared inside functions may be left out too.
    """
    if len(source) > MAX_BYTES:
        raise UnreadableError(f"over {MAX_BYTES >> 20} MiB")
    if b"\0" in source:
        raise UnreadableError("not text in UTF-8 or a like encoding")
    if isinstance(reader, Manifest):
        try:
            details = reader.read(source.decode("utf-8-sig", errors="replace"))
        except (ValueError, RecursionError) as error:
            raise UnreadableError("malformed") from error
        return ParsedFile(reader, EMPTY._replace(details=details))
    assert isinstance(reader, Syntax)
    source = source.decode(errors="replace").encode()  # queries match only UTF-8
    prepared = reader.prepare(source)
    if not calls:
        prepared = reader.without_bodies(prepared)
    root = Parser(reader.language).parse(prepared).root_node
    if _nests_too_deeply(root):
        raise UnreadableError(f"nested over {MAX_NESTING:,} levels deep")
    with reading_tree():
        return ParsedFile(reader, Walk(reader, source, root).outline(calls=calls), root)


@contextmanager
def reading_tree() -> Iterator[None]:
    """Syntax errors can give a tree any shape. One that a rule cannot read costs only its file."""
    try:
        yield
    except RecursionError:
        raise UnreadableError("nested too deeply") from None
    except (LookupError, AttributeError, TypeError, ValueError) as error:
        raise UnreadableError("of a shape that commitkg cannot read") from error


def _nests_too_deeply(root: Node) -> bool:
    level = [root]
    for left in range(MAX_NESTING, 0, -1):
        level = [
            child for node in level for child in node.children if child.descendant_count > left
        ]
        if not level:
            return False
    return True
