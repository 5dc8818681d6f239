"""Disjoint sets."""

from collections.abc import Hashable
from typing import Any

__all__ = ["Groups"]


class Groups:
    """Things joined into groups, each of which is known by its least member."""

    def __init__(self) -> None:
        self._leader: dict[Any, Any] = {}
        self._members: dict[Any, list[Any]] = {}

    def find(self, thing: Hashable) -> Any:
        group = self._leader.get(thing)
        return thing if group is None else self._members[group][0]

    def members(self, thing: Hashable) -> list[Any]:
        return self._members.get(self._leader.get(thing), [thing])

    def join(self, one: Hashable, other: Hashable) -> None:
        if self.find(one) == self.find(other):
            return
        small, large = sorted((self.members(one), self.members(other)), key=len)
        group = self._leader.setdefault(large[0], large[0])
        self._members.pop(self._leader.get(small[0]), None)
        self._leader.update(dict.fromkeys(small, group))
        large += small
        if small[0] < large[0]:
            large[0], large[-len(small)] = small[0], large[0]
        self._members[group] = large

    def leaders(self) -> dict[Any, Any]:
        """The least member of its group, for each thing that has been joined."""
        return {thing: self.find(thing) for thing in self._leader}
