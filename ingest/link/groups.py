"""Disjoint sets."""

from collections.abc import Hashable
from typing import Any, Generic, TypeVar

__all__ = ["Groups"]

T = TypeVar("T", bound=Hashable)


class Groups(Generic[T]):
    """Things joined into groups. A thing that was never joined is a group of its own."""

    def __init__(self) -> None:
        self._members: dict[T, list[T]] = {}

    def find(self, thing: T) -> T:
        """The member that stands for this thing's group, until the group is next joined."""
        return self.members(thing)[0]

    def members(self, thing: T) -> list[T]:
        return self._members.get(thing) or [thing]

    def join(self, one: T, other: T) -> None:
        large, small = self.members(one), self.members(other)
        if large[0] == small[0]:
            return
        if len(large) < len(small):
            large, small = small, large
        large.extend(small)
        self._members.update(dict.fromkeys([large[0], *small], large))

    def leaders(self: "Groups[Any]") -> dict[T, T]:
        """The least member of its group, for each thing that has been joined."""
        groups = (members for thing, members in self._members.items() if thing == members[0])
        leaders = {}
        for members in groups:
            leaders.update(dict.fromkeys(members, min(members)))
        return leaders
