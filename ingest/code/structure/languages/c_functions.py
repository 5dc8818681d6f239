"""Telling the prototypes and definitions of one name in C or C++ apart."""

from collections.abc import Sequence

from ..outline import Form
from ..symbols import File, Symbol
from .c_heads import FILE_LOCAL
from .c_manifests import is_header

__all__ = [
    "arity", "is_linked", "is_stand_in", "main_prototype", "parameter_types", "stem",
    "with_defaults",
]  # fmt: skip


def is_linked(symbol: Symbol) -> bool:
    """Whether it is a function that other files can call."""
    return symbol.form == Form.FUNCTION and FILE_LOCAL not in symbol.declaration.modifiers


def stem(file: File) -> str:
    """`lamp` for `src/lamp.h.in`."""
    return file.path.rpartition("/")[2].partition(".")[0]


def is_stand_in(body: Symbol, namesakes: Sequence[Symbol]) -> bool:
    """Whether code outside the product defines what the product declares."""
    return not is_header(body.file.path) and any(each.file.product for each in namesakes)


def arity(function: Symbol) -> int:
    return len(function.declaration.parameters)


def parameter_types(function: Symbol) -> tuple[str, ...]:
    return tuple(parameter.type for parameter in function.declaration.parameters)


def main_prototype(namesakes: Sequence[Symbol]) -> Symbol:
    return max(
        namesakes,
        key=lambda each: (
            not each.declaration.has_body,
            each.file.product,
            is_header(each.file.path),
        ),
    )


def with_defaults(definition: Symbol, prototype: Symbol) -> Symbol:
    """Give a definition the defaults that only its prototype states."""
    pairs = zip(definition.declaration.parameters, prototype.declaration.parameters, strict=True)
    parameters = tuple(own._replace(default=own.default or other.default) for own, other in pairs)
    definition.declaration = definition.declaration._replace(parameters=parameters)
    return definition
