"""What extraction finds."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

__all__ = ["Entity"]


@dataclass(slots=True)
class Entity:
    """A thing that a text names, at `text[start:end]`.

    `kind` is an `EntityKind`, or one of the user's own. `action` is what the text says happens to
    it. `value` is a flag's default, a ticket's URL or a person's address. `role` is a person's
    part, such as `reviewed-by`. An entity that is not `sure` counts only if a repository confirms
    it, and `extract` leaves it out.
    """

    kind: str
    name: str
    start: int
    end: int
    action: str | None = None
    value: str | None = None
    role: str | None = None
    sure: bool = True

    def as_dict(self) -> dict[str, Any]:
        """The fields, with plain strings in place of enums, so that any serialiser takes them."""
        values = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return {name: v.value if isinstance(v, Enum) else v for name, v in values.items()}
