"""Whether two signatures differ, and whether that breaks callers, by each language's rules."""

import re
from functools import cache
from typing import NamedTuple

from ..structure.outline import Parameter, Passing
from ..structure.symbols import Symbol

__all__ = ["SCRIPTS", "Interface", "Verdict", "interface", "judge"]

_RESTS = (Passing.REST, Passing.NAMED_REST)
_BY_POSITION = (Passing.POSITION, Passing.POSITION_OR_NAME)
_BY_NAME = (Passing.POSITION_OR_NAME, Passing.NAME)
SCRIPTS = ("javascript", "typescript")

# Ways to write a type that make no difference to callers, each with what stands for it.
_SPELLINGS = {
    "java": [(r"\b[A-Z]\w*\.(?=[A-Z])", "")],
    "go": [(r"\binterface ?\{ ?\}", "any"), (r"\b\w+\.(?=[A-Z])", "")],
    "rust": [(r"'(?!static)\w+,?|(?:::)?(?:\b\w+::)+|\bdyn\b", ""), (r"< *>", "")],
    "c": [(r"\b(?:struct|enum|union|class|_*restrict_*)\b|\w*::", ""), (r"\[\w*\]", "*")],
    "script": [(r'"', "'"), (r"[;,]", ""), (r"(^|[(<:=]) *\|", r"\1")],
}
# What stands beside the type of a C function's result: attributes, and macros that come first.
_DECORATION = re.compile(
    r"\b(?:extern|static|inline|virtual|constexpr)\b|\[\[.*?\]\]|\b[A-Z_a-z]\w*\(.*\)(?= *\w)"
    r"|\b[A-Z0-9]*_[A-Z0-9_]+ +(?!const\b)(?=\w)"
)
# The modifiers that change how a function is called.
_MANNERS = {
    "python": {"property", "async"},
    "java": {"static"},
    "rust": {"async", "unsafe", "self", "&self", "&mut self"},
    "script": {"static"},
}


class Interface(NamedTuple):
    """All of a signature that matters to callers."""

    language: str
    parameters: tuple[Parameter, ...]
    returns: str
    manner: frozenset[str]


class Verdict(NamedTuple):
    breaks: bool | None  # None if that depends on types that are not followed
    reason: str


def interface(function: Symbol) -> Interface:
    """In Python that is the names, and in other languages the types."""
    written, language = function.declaration, _family(function.file.reader)
    modifiers = {"property" if word.endswith("property") else word for word in written.modifiers}
    if language == "python" and written.signature.startswith("async "):
        modifiers.add("async")
    manner = frozenset(modifiers & _MANNERS.get(language, set()))
    manner |= {word for word in modifiers if word.startswith("throws ")}
    if language == "python":
        return Interface(language, tuple(map(_untyped, written.parameters)), "", manner)

    def plain(type: str) -> str:
        return _plain(language, _with_self(type, function) if language == "rust" else type)

    parameters = tuple(
        Parameter("", plain(each.type), "..." if each.default else "", each.passing)
        for each in written.parameters
    )
    returns = _DECORATION.sub("", written.returns) if language == "c" else written.returns
    return Interface(language, parameters, plain(returns), manner)


def judge(old: Interface, new: Interface) -> Verdict:
    """What becomes of the calls that fit `old`. The worst finding stands."""
    findings = _by_names(old, new) if old.language == "python" else _by_types(old, new)
    findings += _by_manner(old.manner - new.manner, new.manner - old.manner)
    order = {True: 0, None: 1, False: 2}
    return min(
        findings, key=lambda each: order[each.breaks], default=Verdict(False, "accepts more")
    )


def _by_manner(lost: frozenset[str], gained: frozenset[str]) -> list[Verdict]:
    if "&self" in gained and lost & {"self", "&mut self"}:
        return [Verdict(False, "now takes &self")]
    findings = []
    for words, when, harmless in ((gained, "now", "static"), (lost, "no longer", "unsafe")):
        for word in sorted(words):
            breaks = None if word.startswith("throws ") else word != harmless  # it may be unchecked
            findings.append(Verdict(breaks, f"{when} {'takes ' if 'self' in word else ''}{word}"))
    return findings


def _family(reader: str) -> str:
    return "script" if reader in SCRIPTS else "c" if reader == "cpp" else reader


def _with_self(type: str, method: Symbol) -> str:
    """In Rust, a method may name its own type or write `Self`."""
    if method.parent is None or not method.is_method:
        return type
    return re.sub(rf"(?<![\w:]){re.escape(method.parent.name)}(?![\w<])", "Self", type)


def _untyped(parameter: Parameter) -> Parameter:
    name = parameter.name if parameter.passing in _BY_NAME else ""
    default = "".join(parameter.default.split()).replace('"', "'")
    return Parameter(name, "", re.sub(r",(?=[)\]}])", "", default), parameter.passing)


@cache
def _plain(language: str, written: str) -> str:
    for pattern, replacement in _SPELLINGS.get(language, ()):
        written = re.sub(pattern, replacement, written)
    if language == "c":  # a constant copy is the function's own affair
        written = re.sub(r"\bconst\b(?![^*&]*[*&])", "", written)
        written = re.sub(r"^([\w ]+) const\b", r"const \1", written)
        written = re.sub(r"\b(unsigned|short|long) int\b", r"\1", written)
    return "".join(written.split())


def _by_names(old: Interface, new: Interface) -> list[Verdict]:
    """Python's rule: each call, by position or by name, must still mean the same."""
    rests = {each.passing for each in new.parameters}
    in_order = [each for each in new.parameters if each.passing in _BY_POSITION]
    by_name = {each.name: each for each in new.parameters if each.passing in _BY_NAME}
    findings, kept = [], []
    for place, before in enumerate(old.parameters):
        name = before.name or f"parameter {place + 1}"
        if before.passing in _RESTS:
            if before.passing not in rests:
                findings.append(Verdict(True, "no longer takes any number of arguments"))
            continue
        at_place = in_order[place] if place < len(in_order) else None
        after = by_name.get(before.name) if before.name else at_place
        kept.append(after)
        if after is None:
            taken_by_name = not before.name or Passing.NAMED_REST in rests
            taken_in_place = before.passing == Passing.NAME or Passing.REST in rests
            breaks = None if taken_by_name and taken_in_place else True
            findings.append(Verdict(breaks, f"{name} is gone"))
        elif before.passing in _BY_POSITION and after is not at_place:
            moved = "must be named" if after.passing == Passing.NAME else "has moved"
            findings.append(Verdict(True, f"{name} {moved}"))
        elif before.default and not after.default:
            findings.append(Verdict(True, f"{name} is now required"))
        elif before.default and before.default != after.default:
            findings.append(Verdict(False, f"{name} has another default"))
    further = (each for each in new.parameters if not any(each is other for other in kept))
    return findings + [_further(each) for each in further if each.passing not in _rests_of(old)]


def _rests_of(function: Interface) -> set[Passing]:
    return {each.passing for each in function.parameters if each.passing in _RESTS}


def _by_types(old: Interface, new: Interface) -> list[Verdict]:
    findings = [
        Verdict(None, "new parameter, which JavaScript lets callers leave out")
        if old.language == "script" and not each.type and not _is_optional(each)
        else _further(each)
        for each in new.parameters[len(old.parameters) :]
    ]
    if len(new.parameters) < len(old.parameters):
        ignored = old.language == "script" and not old.parameters[-1].type
        gathered = bool(_rests_of(new))
        findings.append(Verdict(None if ignored or gathered else True, "takes fewer parameters"))
    for place, (before, after) in enumerate(zip(old.parameters, new.parameters, strict=False), 1):
        if before.type != after.type:
            breaks = _narrows(old.language, before.type, after.type)
            findings.append(Verdict(breaks, f"parameter {place} has another type"))
        elif _is_optional(before) and not _is_optional(after):
            findings.append(Verdict(True, f"parameter {place} is now required"))
        elif before.passing != after.passing and not _is_optional(after):
            findings.append(Verdict(True, f"parameter {place} is passed in another way"))
    if old.returns != new.returns:
        breaks = _narrows(old.language, new.returns, old.returns)
        was_unused = old.returns == "void" or (old.language == "go" and not old.returns)
        findings.append(Verdict(False if was_unused else breaks, "returns another type"))
    return findings


def _is_optional(parameter: Parameter) -> bool:
    return bool(parameter.default) or parameter.passing in _RESTS


def _further(parameter: Parameter) -> Verdict:
    optional = _is_optional(parameter)
    name = f" {parameter.name}" if parameter.name else ""
    return Verdict(not optional, f"new {'optional' if optional else 'required'} parameter{name}")


def _narrows(language: str, given: str, wanted: str) -> bool | None:
    """Whether a value of the type `given` will not do where another type is `wanted`."""
    if language == "script":  # types fit by their structure, whatever their names
        fits = wanted in ("", "any", "unknown") or {*given.split("|")} <= {*wanted.split("|")}
        return False if fits else None
    if language == "c" and wanted == f"const{given}":
        return False
    is_generic = wanted.startswith("impl") or re.fullmatch(r"[&*]?[A-Z]\d?", wanted)
    return None if is_generic else wanted not in ("any", "Object")
