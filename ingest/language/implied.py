"""What a message implies of a flag that is the object of no verb."""

from ..model import EntityKind
from .entity import Entity
from .rules import pattern, rules, word_set
from .tokens import LOOK_AROUND, Tokens

__all__ = ["infer_actions"]

_MAX_FLAGS = 4  # how many flags of one message may get an action without a verb
_LOOK_BACK = 480  # characters in which the rules look for what is said `earlier`


def infer_actions(tokens: Tokens, message: int, mentions: list[Entity]) -> None:
    """Apply the rules under `implied` in actions.toml to the first flags of a message."""
    flags = [entity for entity in mentions if entity.kind == EntityKind.FLAG and entity.sure]
    stated, previous = {flag.name for flag in flags if flag.action}, None
    listed = pattern(rules("actions")["and"]).fullmatch
    for flag in flags[:_MAX_FLAGS]:
        if flag.name in stated or flag.name in word_set("names", "variables"):
            continue
        start = max(tokens.message_starts[message], flag.start - _LOOK_BACK)
        before = tokens.text[start : flag.start]
        after = tokens.text[flag.end : flag.end + LOOK_AROUND].partition("\0")[0]
        if previous and listed(tokens.text, previous.end, flag.start):
            flag.action = previous.action
        else:
            flag.action = _implied(before, after, first=not previous, others_stated=bool(stated))
        previous = flag


def _implied(before: str, after: str, *, first: bool, others_stated: bool) -> str | None:
    """The action of the first rule that fits the text around a flag."""
    before, after = before.lower(), after.lower().lstrip("`'\"")
    lead = before[-LOOK_AROUND:].removesuffix("-d").rstrip("`'\"$ \t\n")
    last = lead.rpartition(" ")[2].rpartition("\n")[2].lstrip("(")
    for rule in rules("actions")["implied"]:
        if (
            ("last" not in rule or last in rule["last"].split())
            and (first or not rule.get("first"))
            and not (others_stated and "earlier" in rule)
            and ("after" not in rule or pattern(rule["after"]).match(after))
            and ("before" not in rule or pattern(rf"(?:{rule['before']})\Z").search(lead))
            and ("earlier" not in rule or pattern(rule["earlier"]).search(before))
        ):
            return None if pattern(rules("actions")["existing"]).search(before) else rule["action"]
    return None
