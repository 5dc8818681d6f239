"""What a message says of a flag's default: that it changes, and to which value."""

from ...graph.model import Action
from ..model import EntityKind
from .entity import Entity
from .rules import pattern, rules
from .tokens import LOOK_AROUND, Tokens
from .verbs import opens_clause

__all__ = ["default_of", "gets_default", "is_toggled"]


def is_toggled(tokens: Tokens, verb: int, entity: Entity) -> bool:
    """Whether a verb such as "enable" or "set" gives the flag a new default."""
    after = tokens.text[entity.end : entity.end + LOOK_AROUND]
    ending = "set-to" if tokens.words[verb] in ("set", "update") else "toggled"
    return (
        not entity.name.startswith("-")
        and opens_clause(tokens, verb)
        and bool(pattern(rules("actions")[ending]).match(after))
    )


def gets_default(text: str, entity: Entity) -> bool:
    """Whether the words around a flag say that its default changes."""
    before = text[max(0, entity.start - LOOK_AROUND) : entity.start].lower().rstrip("`'\" \n")
    after = text[entity.end : entity.end + LOOK_AROUND].lower().lstrip("`'\"")
    before, after = before.rpartition("\0")[2], after.partition("\n\n")[0].partition("\0")[0]
    return "default" in before + after and any(
        pattern(rf"(?<!not\s)(?<!n't\s)(?<!will\s)(?<!able\sto\s)(?:{left})\Z").search(before)
        and pattern(right).match(after)
        for left, right in rules("actions")["defaults"]
    )


def default_of(
    tokens: Tokens, entity: Entity, verb: str, names: dict[int, Entity], place: int
) -> str | None:
    """The default that the text gives before it turns to another flag."""
    end = entity.end + 3 * LOOK_AROUND
    if entity.action != Action.CHANGES_DEFAULT and tokens.text.find("efault", entity.end, end) < 0:
        return None
    others = filter(None, map(names.get, range(place + 1, place + 40)))
    later = (other.start for other in others if other.sure and other.kind == EntityKind.FLAG)
    text = tokens.text[entity.end : next(later, end)]
    match = "efault" in text and pattern(rules("actions")["value"]).match(text)
    if entity.action == Action.CHANGES_DEFAULT:
        match = pattern(rules("actions")["new-value"]).match(text) or match
        if not match and verb.startswith(("enabl", "disabl")):
            return "true" if verb.startswith("en") else "false"
    return match[match.lastgroup or 0] if match else None
