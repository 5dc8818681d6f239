"""Which identities have been found to be one person, and why."""

from collections import defaultdict
from collections.abc import Iterable

from ..groups import Groups
from .identities import Identity

__all__ = ["Joins"]


class Joins:
    """Identities grouped into people, with the reason for each join.

    A person can be marked with values of a trait, such as the name that .mailmap gives. Two people
    who both have a trait, but share no value of it, are never joined.
    """

    def __init__(self) -> None:
        self.reasons: dict[Identity, list[tuple[Identity, str]]] = defaultdict(list)
        self._groups = Groups[Identity]()
        self._marks: dict[Identity, dict[str, set[str]]] = defaultdict(dict)

    def head(self, identity: Identity) -> Identity:
        """The identity that stands for this one's person."""
        return self._groups.find(identity)

    def members(self, identity: Identity) -> list[Identity]:
        return self._groups.members(identity)

    def mark(self, identity: Identity, trait: str, value: str) -> None:
        self._marks[self.head(identity)].setdefault(trait, set()).add(value)

    def join(self, identities: Iterable[Identity], reason: str, *, only_traits: str = "") -> None:
        """Join each identity to the first before it that its marks allow.

        With `only_traits`, only the traits whose names begin so can keep two apart.
        """
        apart: list[Identity] = []
        for identity in identities:
            for other in apart:
                if not self._conflict(other, identity, only_traits):
                    self._unite(other, identity, reason)
                    break
            else:
                apart.append(identity)

    def _conflict(self, a: Identity, b: Identity, only_traits: str) -> bool:
        ours, theirs = self._marks[self.head(a)], self._marks[self.head(b)]
        shared = (trait for trait in ours.keys() & theirs.keys() if trait.startswith(only_traits))
        return any(ours[trait].isdisjoint(theirs[trait]) for trait in shared)

    def _unite(self, a: Identity, b: Identity, reason: str) -> None:
        heads = {self.head(a), self.head(b)}
        if len(heads) == 1:
            return
        self._groups.join(a, b)
        (absorbed,) = heads - {self.head(a)}
        for trait, values in self._marks.pop(absorbed, {}).items():
            self._marks[self.head(a)].setdefault(trait, set()).update(values)
        self.reasons[a].append((b, reason))
        self.reasons[b].append((a, reason))
