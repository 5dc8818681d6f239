"""What one tree offers its users in one language."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..structure.outline import Declaration, Form
from ..structure.resolver import Resolver
from ..structure.symbols import Symbol
from ..structure.tree import public_names

__all__ = ["TYPES", "Surface"]

TYPES = (Form.CLASS, Form.ALIAS)
# Bases from outside a project that have no members worth inheriting.
_EMPTY_BASES = {"object", "ABC", "Generic", "Protocol"}


class Surface:
    """The public names, each with its declarations: several if it is overloaded."""

    def __init__(self, resolver: Resolver, *, prototypes: bool = False) -> None:
        """With `prototypes`, a function's prototype in a header stands for its definitions."""
        self.resolver = resolver
        self.names = public_names(resolver)
        if prototypes:
            self.names = {resolver.prototype(each): own for each, own in self.names.items()}
        self.symbols: dict[str, list[Symbol]] = defaultdict(list)
        for symbol, names in self.names.items():
            for name in names:
                self.symbols[name].append(symbol)
        for symbol in self._only_listed():
            self.symbols[symbol.name], self.names[symbol] = [symbol], [symbol.name]

    def declared(self) -> Iterator[tuple[str, list[Symbol]]]:
        """Each name, less those of members that a class inherits from another public class."""
        for name, symbols in self.symbols.items():
            owner = self.owner(name)
            own = [
                symbol
                for symbol in symbols
                if not owner or symbol.parent in self.symbols[owner] or not self._is_shown(symbol)
            ]
            if own:
                yield name, own

    def owner(self, name: str) -> str | None:
        """The name of the public type of which this names a member."""
        outer = name.rpartition(self.resolver.SEPARATOR)[0]
        return outer if self.types(outer) else None

    def types(self, name: str) -> list[Symbol]:
        return [symbol for symbol in self.symbols.get(name, ()) if symbol.form in TYPES]

    def reached(self, name: str) -> list[Symbol]:
        """The public declarations that a name means, with those that its class inherits."""
        outer, _, last = name.rpartition(self.resolver.SEPARATOR)
        inherited = [
            member
            for owner in self.types(outer)
            for base in self.resolver.ancestors(owner)
            for member in base.members.get(last, ())
            if member in self.names
        ]
        own = self.symbols.get(name, [])
        if own and not self.resolver.INHERITS_OVERLOADS:
            return own
        nearest: dict[tuple[str, ...], Symbol] = {}
        for symbol in own + inherited:
            nearest.setdefault(tuple(each.type for each in symbol.declaration.parameters), symbol)
        return list(dict.fromkeys([*own, *nearest.values()]))

    def has_outside_base(self, name: str) -> bool:
        """Whether a type may inherit members that the project does not declare."""
        resolver = self.resolver
        return any(
            len(resolver.bases(each)) < len(_bases_with_members(each.declaration.bases))
            for own in self.types(name)
            for each in (own, *resolver.ancestors(own))
        )

    def _is_shown(self, member: Symbol) -> bool:
        """Whether a member is listed under the class that declares it."""
        return member.parent in self.names and member.parent.form in TYPES

    def _only_listed(self) -> Iterator[Symbol]:
        """What an export list names and no parsed file declares, as when a macro defines it."""
        for file in self.resolver.manifests:
            if file.reader == "exports" and file.product:
                for name in file.outline.details["exports"]:
                    if name.isidentifier() and name[0] != "_" and name not in self.symbols:
                        yield Symbol(Declaration(Form.FUNCTION, name), file, None)


def _bases_with_members(bases: Sequence[str]) -> list[str]:
    return [base for base in bases if base.rpartition(".")[2] not in _EMPTY_BASES]
