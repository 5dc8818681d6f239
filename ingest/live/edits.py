"""The functions that a diff edits, found by parsing a file before and after it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from ...graph.repository import EditedDeclaration, Hunk
from ..code.readers import reader_of
from ..code.structure.outline import TOP, Declaration, Form, Passing
from ..code.structure.parse import UnreadableError, parse
from ..code.structure.syntax import Reader, Syntax
from ..code.structure.tree import READERS
from .blocks import without_untouched_blocks

__all__ = ["edited_declarations"]

Names = tuple[str, ...]


class _Function(NamedTuple):
    declaration: Declaration
    lines: list[str]


def edited_declarations(
    path: str, lines: list[str], hunks: Sequence[Hunk], *, before_diff: bool
) -> list[EditedDeclaration] | None:
    """None if the file cannot be parsed, or the hunks do not fit it.

    Unless `lines` are known to be from `before_diff`, they may be from after it.
    """
    reader = READERS.get(pl.select(reader_of(pl.lit(path))).item())
    undo = [Hunk(hunk.new_start, hunk.old_start, hunk.added, hunk.deleted) for hunk in hunks]
    may_be_after = not before_diff and any(hunk.added for hunk in hunks)
    before = _apply(lines, undo) if may_be_after else None
    before, after = (lines, _apply(lines, hunks)) if before is None else (before, lines)
    if after is None or not isinstance(reader, Syntax):
        return None
    before = without_untouched_blocks(before, hunks)
    try:
        old, new = _functions(reader, before), _functions(reader, _apply(before, hunks) or [])
    except UnreadableError:
        return None
    edits = [edit for names in old | new for edit in _differences(names, old[names], new[names])]
    if _edits_outside(hunks, old) or _edits_outside(undo, new):
        edits.append(EditedDeclaration())
    return edits


def _apply(lines: list[str], hunks: Sequence[Hunk]) -> list[str] | None:
    result, done = [], 0
    for hunk in hunks:
        start = hunk.old_start - 1
        end = start + len(hunk.deleted)
        if not done <= start <= len(lines) or tuple(lines[start:end]) != hunk.deleted:
            return None
        result += [*lines[done:start], *hunk.added]
        done = end
    return result + lines[done:]


def _functions(reader: Reader, lines: list[str]) -> dict[Names, list[_Function]]:
    declarations = parse(reader, "\n".join([*lines, ""]).encode()).outline.declarations
    names: dict[int, Names] = {TOP: ()}
    functions = defaultdict(list)
    for index, each in enumerate(declarations):
        # Scopes are left out where they may be written in several ways, as namespaces are.
        outer = names[each.parent] if not each.owner else (each.owner.rpartition(".")[2],)
        is_part_of_name = each.form in (Form.FUNCTION, Form.CLASS) and each.name
        names[index] = (*outer, each.name) if is_part_of_name else outer
        if each.form == Form.FUNCTION and each.name:
            functions[names[index]].append(_Function(each, lines[each.start - 1 : each.end]))
    return functions


def _differences(
    names: Names, old: list[_Function], new: list[_Function]
) -> Iterator[EditedDeclaration]:
    """Overloads are paired by their parameters, and the rest in order."""

    def interface(function: _Function) -> object:
        return function.declaration.parameters, function.declaration.returns

    gone = [each for each in old if all(each.lines != other.lines for other in new)]
    come = [each for each in new if all(each.lines != other.lines for other in old)]
    for each in gone:
        same = [other for other in come if interface(other) == interface(each)]
        fresh = [other for other in come if interface(other) not in map(interface, old)]
        successor = next(iter(same + fresh), None)
        yield EditedDeclaration(
            names,
            before=each.declaration.signature,
            after=successor.declaration.signature if successor else None,
            changes_signature=not same,
            changes_arity=bool(new) and all(_needs_other_arguments(each, other) for other in new),
            has_body=each.declaration.has_body,
        )
    if come and not gone:
        yield EditedDeclaration(names, after=come[0].declaration.signature)


def _needs_other_arguments(old: _Function, new: _Function) -> bool:
    """A decorator may supply arguments itself, so nothing is claimed if the modifiers change."""
    (old_least, old_most), (new_least, new_most) = map(_arity, (old.declaration, new.declaration))
    same_modifiers = old.declaration.modifiers == new.declaration.modifiers
    return same_modifiers and (new_least > old_most or new_most < old_least)


def _arity(function: Declaration) -> tuple[int, float]:
    """The fewest and the most arguments that a function takes."""
    rest = Passing.REST, Passing.NAMED_REST
    fixed = [each for each in function.parameters if each.passing not in rest]
    most = len(fixed) if len(fixed) == len(function.parameters) else math.inf
    return sum(not each.default for each in fixed), most


def _edits_outside(hunks: Sequence[Hunk], functions: dict[Names, list[_Function]]) -> bool:
    """Whether the hunks delete a line that is in no function with a body, and is not blank."""
    bodies = [each.declaration for found in functions.values() for each in found]
    inside = {n for each in bodies if each.has_body for n in range(each.start, each.end + 1)}
    deleted = (pair for hunk in hunks for pair in enumerate(hunk.deleted, hunk.old_start))
    return any(line.strip() and number not in inside for number, line in deleted)
