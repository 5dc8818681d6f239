"""How the public APIs of two trees differ."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from ....graph.model import DeclarationKind, Difference
from ....graph.repository import ApiDifferences
from ..structure.outline import Form
from ..structure.resolver import Resolver
from ..structure.symbols import Symbol
from .packages import package_of, unpublished
from .signatures import SCRIPTS, Interface, Verdict, interface, judge
from .surface import TYPES, Surface

__all__ = ["api_differences"]

# Every object has these, whether or not its class writes them. Java's are given with their arity.
_OF_PYTHON_OBJECTS = set(dir(object)) - {"__init__"}
_OF_JAVA_OBJECTS = {("equals", 1), ("hashCode", 0), ("toString", 0)}


class _Finding(NamedTuple):
    name: str
    what: Difference
    before: Sequence[Symbol]
    after: Sequence[Symbol]
    verdict: Verdict


def api_differences(old: Sequence[Resolver], new: Sequence[Resolver]) -> ApiDifferences:
    """One row for each API, under its shortest name. Each side has a resolver for each language."""
    sides = [{type(resolver): resolver for resolver in side} for side in (old, new)]
    rows, unread = [], []
    for language in sides[0] | sides[1]:
        before, after = (
            Surface(side.get(language) or language([]), prototypes=True) for side in sides
        )
        findings = [*_removed(before, after), *_changed(before, after), *_added(before, after)]
        if hidden := unpublished(before, after) | unpublished(after, before):
            findings = [each for each in findings if package_of(each.name) not in hidden]
            unread += hidden.values()
        distinct: dict[object, tuple[object, ...]] = {}
        for each in sorted(findings, key=lambda each: (len(each.name), each.name)):
            is_member = bool(before.owner(each.name) or after.owner(each.name))
            key = (each.what, is_member, *each.before, *each.after)
            distinct.setdefault(key, _row(each, is_member=is_member))
        rows += distinct.values()
    found = ApiDifferences.of_rows(rows).sort("name", "what")
    return ApiDifferences.of(pl.concat([found, ApiDifferences.of(pl.DataFrame({"path": unread}))]))


def _removed(old: Surface, new: Surface) -> Iterator[_Finding]:
    for name, symbols in _lacking(old, new):
        if new.resolver.still_offers(name):
            continue
        verdict, owner = Verdict(True, _with_members(symbols[0], old)), old.owner(name)
        if owner and new.has_outside_base(owner) and _may_override(symbols[0]):
            verdict = Verdict(None, "its class may inherit it from outside the project")
        elif new.resolver.exports_at_run_time(name):
            verdict = Verdict(None, "its module makes exports at run time, and may still have it")
        elif others := [each for each in old.names[symbols[0]] if each in new.symbols]:
            verdict = Verdict(True, f"it is still there as {others[0]}")
        yield _Finding(name, Difference.REMOVED, symbols, (), verdict)


def _added(old: Surface, new: Surface) -> Iterator[_Finding]:
    """What is only exported from one more place is not new."""
    for name, symbols in _lacking(new, old):
        if old.resolver.already_offered(name):
            continue
        last = name.rpartition(new.resolver.SEPARATOR)[2]
        earlier = (each for each in new.names[symbols[0]] if each in old.symbols)
        if new.owner(name) or not any(
            each.endswith(new.resolver.SEPARATOR + last) for each in earlier
        ):
            is_abstract = symbols[0].is_method and "abstract" in symbols[0].declaration.modifiers
            reason = "implementations must add it" if is_abstract else ""
            verdict = Verdict(False, reason or _with_members(symbols[0], new))
            yield _Finding(name, Difference.ADDED, (), symbols, verdict)


def _lacking(one: Surface, other: Surface) -> Iterator[tuple[str, list[Symbol]]]:
    """What the other side lacks. A class that it lacks stands for its members."""
    for name, symbols in one.declared():
        listed = [symbol for symbol in symbols if _is_listed(symbol)]
        owner = one.owner(name)
        if not listed or other.reached(name) or (owner and not _have_members(owner, one, other)):
            continue
        if not _is_implied(name, listed, other):
            yield name, listed


def _is_implied(name: str, symbols: list[Symbol], side: Surface) -> bool:
    """Whether a side has something without declaring it: a default constructor, or a module."""
    if (owner := side.owner(name)) is None:
        is_script = symbols[0].file.reader in SCRIPTS and symbols[0].form == Form.VARIABLE
        return is_script and any(other.startswith(f"{name}.") for other in side.symbols)
    constructor = side.resolver.CONSTRUCTOR
    is_default = all(
        each.parent and each in each.parent.members.get(constructor, ()) for each in symbols
    )
    has_parameters = any(each.declaration.parameters for each in symbols)
    is_written = any(constructor in each.members for each in side.types(owner))
    return is_default and not has_parameters and not is_written


def _have_members(name: str, one: Surface, other: Surface) -> bool:
    """Whether both sides write out a type. An alias has the members of what it stands for."""
    forms = [{symbol.form for symbol in side.types(name)} for side in (one, other)]
    return bool(forms[0] & forms[1])


def _is_listed(symbol: Symbol) -> bool:
    """Fields and constants are not, but what a script exports may be a function by any means."""
    if symbol.form == Form.VARIABLE:
        in_module = symbol.parent is not None and symbol.parent.form == Form.NAMESPACE
        return in_module and symbol.file.reader in SCRIPTS
    return symbol.form in (Form.FUNCTION, Form.MACRO, *TYPES) and not _is_universal(symbol)


def _is_universal(symbol: Symbol) -> bool:
    if symbol.file.reader == "java":
        return (symbol.name, len(symbol.declaration.parameters)) in _OF_JAVA_OBJECTS
    return symbol.file.reader == "python" and symbol.is_method and symbol.name in _OF_PYTHON_OBJECTS


def _may_override(method: Symbol) -> bool:
    if method.file.reader == "java":
        return any(word.endswith("Override") for word in method.declaration.modifiers)
    return method.file.reader != "rust"


def _with_members(symbol: Symbol, surface: Surface) -> str:
    members = (each for namesakes in symbol.members.values() for each in namesakes)
    methods = {each.name for each in members if each.is_method and each in surface.names}
    if not methods:
        return ""
    return f"with {len(methods)} method" + ("s" if len(methods) > 1 else "")


def _changed(old: Surface, new: Surface) -> Iterator[_Finding]:
    for name in dict.fromkeys(name for side in (old, new) for name, _ in side.declared()):
        before, after = _interfaces(old.reached(name)), _interfaces(new.reached(name))
        if before and after and before.keys() != after.keys():
            gone = {key: symbol for key, symbol in before.items() if key not in after}
            come = {key: symbol for key, symbol in after.items() if key not in before}
            verdict = _verdict(list(gone), list(come), list(after))
            yield _Finding(name, Difference.CHANGED, [*gone.values()], [*come.values()], verdict)
        elif lost := _lost_bases(name, old, new):
            verdict = Verdict(True, f"no longer extends {lost[0]}")
            yield _Finding(name, Difference.CHANGED, old.types(name), new.types(name), verdict)


def _interfaces(symbols: Sequence[Symbol]) -> dict[Interface, Symbol]:
    """The ways in which a name can be called. Python's overloads only annotate one function,
    while TypeScript's hide it."""
    functions = [s for s in symbols if s.form == Form.FUNCTION and s.declaration.signature]
    functions = [each for each in functions if not _is_universal(each)]
    if functions and functions[0].file.reader == "python":
        written = (each for each in functions if each.declaration.has_body)
        functions = [s for s in written if not {"setter", "deleter"} & {*s.declaration.modifiers}]
        functions = functions[-1:]
    elif functions and functions[0].file.reader in SCRIPTS:
        functions = [s for s in functions if not {"get", "set"} & {*s.declaration.modifiers}]
        functions = [each for each in functions if not each.declaration.has_body] or functions
    return {interface(function): function for function in reversed(functions)}


def _verdict(gone: list[Interface], come: list[Interface], after: list[Interface]) -> Verdict:
    """Each signature that went is judged by the one that takes its calls best."""
    if not gone:
        return Verdict(False, "new overload")
    order = {False: 0, None: 1, True: 2}
    verdicts = [
        min((judge(each, other) for other in come + after), key=lambda v: order[v.breaks])
        for each in gone
    ]
    worst = max(verdicts, key=lambda verdict: order[verdict.breaks])
    return worst if come else Verdict(worst.breaks, "an overload is gone")


def _lost_bases(name: str, old: Surface, new: Surface) -> list[str]:
    """The bases of a class that are still public, and from which it no longer inherits."""
    before, after = ([s for s in side.types(name) if s.form == Form.CLASS] for side in (old, new))
    if len(before) != 1 or len(after) != 1 or before[0].file.reader in SCRIPTS:
        return []
    kept = {base.name for base in new.resolver.ancestors(after[0])}
    kept |= {written.rpartition(".")[2] for written in after[0].declaration.bases}
    return [
        base.name
        for base in old.resolver.ancestors(before[0])
        if base.name not in kept and any(map(new.types, old.names.get(base, ())))
    ]


def _written(symbols: Sequence[Symbol]) -> tuple[str | None, str | None]:
    """The signatures of some overloads, and their file."""
    lines = "\n".join(dict.fromkeys(symbol.declaration.signature for symbol in symbols))
    lines = lines.replace("( ", "(").replace(" )", ")")
    return lines or None, symbols[0].file.path if symbols else None


def _row(finding: _Finding, *, is_member: bool) -> tuple[object, ...]:
    """A row of ApiDifferences."""
    symbol = (finding.after or finding.before)[0]
    kind = DeclarationKind.METHOD if is_member else DeclarationKind.FUNCTION
    if symbol.form in TYPES:
        kind = DeclarationKind.CLASS
    breaks, reason = finding.verdict
    return (
        finding.name, symbol.name, kind.value, finding.what.value, breaks, reason or None,
        *_written(finding.before), *_written(finding.after),
    )  # fmt: skip
