"""The files of a tree and what they declare, as resolvers see them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from posixpath import commonprefix
from typing import NamedTuple

from .outline import TOP, Declaration, Form, Import, Outline

__all__ = ["CallSite", "Edits", "File", "Symbol", "nearest", "shared_folders"]


@dataclass(eq=False, slots=True)
class File:
    repository: str
    path: str
    reader: str  # its NAME
    outline: Outline
    product: bool = True  # no test, example, tool or vendored copy
    folder: str = field(init=False)
    # The resolver fills in the rest.
    top: "Symbol" = field(init=False, repr=False)  # its outermost scope, which others may share
    symbols: list["Symbol"] = field(default_factory=list, repr=False)  # one for each declaration
    # The imports of each scope, by the name that they bind. Wildcards are under `*`.
    bindings: dict["Symbol", dict[str, list[Import]]] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        self.folder = self.path.rpartition("/")[0]

    def scope(self, index: int) -> "Symbol":
        return self.top if index == TOP else self.symbols[index]

    def __repr__(self) -> str:
        return f"File({self.path!r})"


class Symbol:
    """A declaration in its place, or a module. Members may come from several files."""

    __slots__ = ("declaration", "file", "form", "members", "name", "parent")

    def __init__(self, declaration: Declaration, file: File, parent: "Symbol | None") -> None:
        self.declaration, self.file, self.parent = declaration, file, parent
        self.form, self.name = declaration.form, declaration.name
        self.members: dict[str, list[Symbol]] = {}

    @classmethod
    def module(cls, name: str, file: File) -> "Symbol":
        """An outermost scope. Its name starts the labels of all that is in it."""
        return cls(Declaration(Form.NAMESPACE, name), file, None)

    @property
    def is_method(self) -> bool:
        in_class = self.parent is not None and self.parent.form in (Form.CLASS, Form.EXTENSION)
        return self.form == Form.FUNCTION and (in_class or bool(self.declaration.owner))

    def outward(self) -> Iterator["Symbol"]:
        """Itself, then each scope around it."""
        symbol: Symbol | None = self
        while symbol:
            yield symbol
            symbol = symbol.parent

    def __repr__(self) -> str:
        return f"Symbol({self.form} {self.name!r} in {self.file.path!r})"


class CallSite(NamedTuple):
    """All that decides what a call reaches."""

    chain: str
    arguments: int  # -1 if they are not counted
    scope: Symbol
    file: File


@dataclass(frozen=True)
class Edits:
    """How the files of one language differ from those that were resolved last."""

    before: dict[File, Outline]  # the earlier outline of each edited file; a new one's is empty
    removed: list[Outline]
    importing_others: set[File]  # the files whose imports name other files than they did


def shared_folders(file: File, other: File) -> int:
    """How many folders two files have in common."""
    return len(commonprefix([file.path.split("/")[:-1], other.path.split("/")[:-1]]))


def nearest(symbols: Sequence[Symbol], file: File) -> Sequence[Symbol]:
    """Those that share the most folders with a file. Another repository's come last."""
    if len(symbols) < 2:
        return symbols
    ranks = [
        shared_folders(file, each.file) if each.file.repository == file.repository else -1
        for each in symbols
    ]
    best = max(ranks)
    return [each for each, rank in zip(symbols, ranks, strict=True) if rank == best]
