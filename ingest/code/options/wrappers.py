"""A project's own functions that hand one of their parameters to a library as an option's name."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from ...model import OptionForm
from ..structure.syntax import parts, text
from .defaults import stated_default
from .nodes import ARGUMENTS, Strings, callee, items, pair_of
from .site import Site
from .words import is_bare_name

__all__ = ["Wrapper", "wrapped_sites", "wrapper_of"]

_RECEIVERS = {"self", "cls", "&self", "&mut self", "mut self"}


class Wrapper(NamedTuple):
    function: str
    parameter: str
    position: int
    prefix: str  # what goes before the argument in the option's name


def wrapper_of(name: Node, prefix: str, strings: Strings) -> Wrapper | None:
    """The function around an idiom whose `name` is a parameter, or `"text" + parameter`."""
    if name.type in {"binary_expression", "binary_operator"}:
        start = strings.value(name.named_children[0])
        if start is None:
            return None
        prefix, name = prefix + start, name.named_children[-1]
    function = name.parent if name.type == "identifier" else None
    while function and not function.child_by_field_name("parameters"):
        function = function.parent
    called = function.child_by_field_name("name") if function else None
    if function is None or called is None:
        return None
    parameters = list(_parameters(function))
    if text(name) not in parameters:
        return None
    return Wrapper(text(called), text(name), parameters.index(text(name)), prefix)


def wrapped_sites(
    wrappers: Iterable[Wrapper], literals: list[Node], strings: Strings
) -> Iterator[Site]:
    """The options that the calls of these wrappers name, among a file's string literals."""
    for wrapper in wrappers:
        for literal in literals:
            value, arguments = strings.value(literal) or "", literal.parent
            if arguments and pair_of(arguments):
                arguments = arguments.parent
            if not is_bare_name(value) or arguments is None or arguments.type not in ARGUMENTS:
                continue
            if callee(arguments).rpartition(".")[2] != wrapper.function:
                continue
            if _argument(arguments, wrapper) == literal:
                line, spelling = literal.start_point.row + 1, value if wrapper.prefix else None
                default = stated_default(arguments)
                yield Site(wrapper.prefix + value, OptionForm.DECLARED, line, spelling, default)


def _parameters(function: Node) -> Iterator[str]:
    listed = function.child_by_field_name("parameters")
    for parameter in parts(listed) if listed else ():
        names = parameter.children_by_field_name("name") or parts(parameter)[:1] or [parameter]
        if text(parameter) not in _RECEIVERS:
            yield from map(text, names)


def _argument(arguments: Node, wrapper: Wrapper) -> Node | None:
    for position, (key, value) in enumerate(items(arguments)):
        if key == wrapper.parameter or (not key and position == wrapper.position):
            return value
    return None
