"""The names by which users reach what a package exports."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator

from ..outline import Form
from ..symbols import Symbol

__all__ = ["reachable"]

MAX_NAMES = 16  # of one module or class: modules that export each other give countless ones


def reachable(
    name: str, root: Symbol, offered: Callable[[Symbol], Iterable[tuple[str, Symbol]]]
) -> Iterator[tuple[str, Symbol]]:
    """All but the modules. `offered` gives a symbol's members, each with the end of its name."""
    queue: deque[tuple[str, Symbol, tuple[Symbol, ...]]] = deque([(name, root, ())])
    times: Counter[Symbol] = Counter()
    while queue:
        name, symbol, around = queue.popleft()
        if symbol in around or times[symbol] >= MAX_NAMES:
            continue
        if symbol.form == Form.NAMESPACE or symbol.members:
            times[symbol] += 1
        if symbol.form != Form.NAMESPACE:
            yield name, symbol
        queue += ((name + ending, each, (*around, symbol)) for ending, each in offered(symbol))
