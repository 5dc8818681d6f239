"""Which files' calls an edit of C or C++ can affect.

A call is resolved by the names in its chain, among the files that its own file includes. So it
stays as it was unless those files differ, or one of the names is *unsettled*: its declarations
differ, or one of them is written with another name that is unsettled.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..outline import EMPTY, TOP, Declaration, Form, Import, Outline
from ..symbols import Edits, File

__all__ = ["unsettled_files"]


def unsettled_files(files: Sequence[File], edits: Edits, seeing_others: set[File]) -> set[File]:
    """`seeing_others` are the files that include other files than before, directly or not."""
    pairs = [(before, file.outline) for file, before in edits.before.items()]
    pairs += [(before, EMPTY) for before in edits.removed]
    names = {name for before, after in pairs for name in _differing(before, after)}
    for file in seeing_others:
        names.update(name for name, _ in _dependencies(file.outline, members=False))
    names = _with_dependants(names, files)

    # A namespace or a `using` may bring any name into view.
    declared = [each for pair in pairs for outline in pair for each in outline.declarations]
    declared += [each for file in files for each in file.outline.declarations]
    usings = {file: _usings(file.outline) for file in files}
    if (
        any(each.form == Form.NAMESPACE and _mentions(each.name, names) for each in declared)
        or any(_usings(before) != _usings(after) for before, after in pairs)
        or any(usings[file] for file in seeing_others)
        or any(_mentions(each.module, names) for own in usings.values() for each, _ in own)
    ):
        return set(files)
    users = (file for file in files if _uses(file.outline, names))
    return {*edits.before, *seeing_others, *users}


def _differing(before: Outline, after: Outline) -> Iterator[str]:
    """The names that are declared otherwise, and the fields that are given other functions."""
    old, new = _by_name(before), _by_name(after)
    yield from (name for name in old.keys() | new.keys() if old.get(name) != new.get(name))
    if _dispatch(before) != _dispatch(after):
        yield from (field for field, _ in [*_dispatch(before), *_dispatch(after)])


def _by_name(outline: Outline) -> dict[str, list[tuple[Declaration, object]]]:
    """Each declaration without its place, and its parent as the n-th declaration of some name."""
    found: dict[str, list[tuple[Declaration, object]]] = defaultdict(list)
    places: dict[int, tuple[str, int]] = {}
    for index, each in enumerate(outline.declarations):
        places[index] = each.name, len(found[each.name])
        unplaced = each._replace(parent=TOP, start=0, end=0, signature="")
        found[each.name].append((unplaced, places.get(each.parent)))
    return found


def _dependencies(outline: Outline, *, members: bool) -> Iterator[tuple[str, str]]:
    """Each name with a chain that its meaning depends on. A member depends on its parent too."""
    declarations = outline.declarations
    for each in declarations:
        for chain in (each.type, each.owner, *each.bases):
            if len(chain) > 1 or chain.isidentifier():
                yield each.name, chain
        if members and each.parent != TOP:
            yield each.name, declarations[each.parent].name
    yield from _dispatch(outline)


def _with_dependants(names: set[str], files: Sequence[File]) -> set[str]:
    dependants: dict[str, list[str]] = defaultdict(list)
    for file in files if names else ():
        for name, chain in _dependencies(file.outline, members=True):
            for step in chain.split("."):
                dependants[step].append(name)
    reached, waiting = set(names), list(names)
    while waiting:
        new = set(dependants.get(waiting.pop(), ())) - reached
        reached |= new
        waiting += new
    return reached


def _uses(outline: Outline, names: set[str]) -> bool:
    """Whether it calls through one of these names, or has code in a class of such a name."""
    owners = [each.owner for each in outline.declarations if each.owner]
    owners += [each.name for each in outline.declarations if each.form == Form.CLASS]
    return outline.calls.may_name(names) or any(_mentions(owner, names) for owner in owners)


def _mentions(chain: str, names: set[str]) -> bool:
    return not names.isdisjoint(chain.split("."))


def _usings(outline: Outline) -> list[tuple[Import, list[str]]]:
    """Each `using`, with the names of the scopes around it."""
    usings = (each for each in outline.imports if each.name)
    return [(each._replace(scope=TOP), list(_scopes(outline, each.scope))) for each in usings]


def _scopes(outline: Outline, index: int) -> Iterator[str]:
    while index != TOP:
        yield outline.declarations[index].name
        index = outline.declarations[index].parent


def _dispatch(outline: Outline) -> Iterable[tuple[str, str]]:
    return outline.details.get("dispatch", [])
