"""What a message says happens to a flag or function: it is added, removed, renamed..."""

from bisect import bisect_right
from collections import defaultdict

from ...graph.model import Action
from ..model import EntityKind
from .defaults import default_of, gets_default, is_toggled
from .entity import Entity
from .implied import infer_actions
from .rules import pattern, rules, word_set
from .tokens import BREAK, LOOK_AROUND, MARGIN, Tokens
from .verbs import Verb, find_verb, skip_names, verb_meanings

__all__ = ["find_actions"]

_MAX_WORDS_BEFORE_TO = 5  # in a renaming, after the old name


def find_actions(tokens: Tokens) -> None:
    """Give each name one action in a message: the first that the text states."""
    messages: dict[int, dict[int, Entity]] = defaultdict(dict)
    near_verb = tokens.near(verb_meanings())
    standard = word_set("names", "functions")  # no project adds or removes these
    for entity in tokens.entities:
        named = entity.kind == EntityKind.FLAG or (
            entity.kind == EntityKind.API and entity.name not in standard
        )
        if named and not tokens.quoted[entity.start]:
            place = bisect_right(tokens.starts, entity.start, hi=len(tokens.starts) - MARGIN) - 1
            messages[tokens.message_at(entity.start)][place] = entity
    for message, names in messages.items():
        places, start = sorted(names), tokens.message_starts[message]
        if pattern(rules("actions")["only-describes"]).match(tokens.text, start):
            continue
        for place in places:
            verb = find_verb(tokens, place, names) if near_verb[place] else None
            if verb or names[place].kind == EntityKind.FLAG:
                _set_action(tokens, place, verb, names)
        mentions = [names[place] for place in places]
        infer_actions(tokens, message, mentions)
        _invert_actions(tokens, start, names)
        if len(mentions) > 1:
            _share_first_action(mentions)


def _set_action(tokens: Tokens, place: int, verb: int | None, names: dict[int, Entity]) -> None:
    """Give the name at `place` the action of its verb, if it has one, and a flag its default."""
    entity, words = names[place], tokens.words
    if entity.action or entity.name in word_set("names", "variables"):
        return
    meaning = verb_meanings()[words[verb]] if verb else None
    after = verb + 1 if verb and verb > place else skip_names(tokens, place + 1, {})
    after += words[after] == "="  # the first half of =>
    if words[after] == "to" and not meaning and _follows_renaming(tokens, entity):
        meaning = Verb.RENAMES
    substituted = tokens.text.endswith("s/", 0, entity.start) and words[place - 2] == "s"
    if substituted and place + 2 in names:
        entity.action, names[place + 2].action = Action.RENAMES_FROM, Action.RENAMES_TO
    replaced = meaning == Verb.REPLACES or words[after] in word_set("actions", "arrows")
    # A function that is replaced is mostly just no longer called.
    if meaning == Verb.RENAMES or (replaced and entity.kind == EntityKind.FLAG):
        reach = _MAX_WORDS_BEFORE_TO if meaning == Verb.RENAMES else 1
        new = _new_name(tokens, after, names, reach=reach)
        if new and new.name != entity.name:
            entity.action, new.action = Action.RENAMES_FROM, Action.RENAMES_TO
            if entity.kind == new.kind and meaning == Verb.RENAMES:
                entity.sure = new.sure = entity.sure or new.sure
            return
        if meaning == Verb.RENAMES:
            entity.action = Action.RENAMES_FROM
    if (
        meaning in (Verb.ADDS, Verb.OFFERS, Verb.REMOVES)
        and _is_object(tokens, skip_names(tokens, after, names))
        and not _is_extended(tokens, verb, place, after)
    ):
        entity.action = Action.REMOVES if meaning == Verb.REMOVES else Action.ADDS
    if entity.kind == EntityKind.FLAG:
        toggled = meaning == Verb.TOGGLES and verb is not None and is_toggled(tokens, verb, entity)
        if not entity.action and (toggled or gets_default(tokens.text, entity)):
            entity.action = Action.CHANGES_DEFAULT
        entity.value = default_of(tokens, entity, words[verb] if verb else "", names, place)


def _follows_renaming(tokens: Tokens, entity: Entity) -> bool:
    """Whether the name continues a list, as C does in "rename A to B, and C to D"."""
    before = tokens.text[max(0, entity.start - 2 * LOOK_AROUND) : entity.start]
    return "enam" in before and bool(pattern(rules("actions")["more-renamings"]).search(before))


def _is_extended(tokens: Tokens, verb: int | None, place: int, after: int) -> bool:
    """Whether the name is only supported in one more way, as in "support X with Y"."""
    if verb is None or "support" not in tokens.words[verb : place + 2]:
        return False
    adds = verb_meanings()[tokens.words[verb]] != Verb.REMOVES
    rest = " ".join(tokens.words[after : after + 4])
    return adds and bool(pattern(rules("actions")["extended"]).match(rest))


def _new_name(tokens: Tokens, start: int, names: dict[int, Entity], *, reach: int) -> Entity | None:
    """The name that a word such as `to` leads to, if that word is within reach."""
    for place in range(start, min(start + reach, len(tokens.words) - MARGIN)):
        if tokens.words[place] in word_set("actions", "renaming"):
            following = range(place, skip_names(tokens, place + 1, {}) + 1)
            return next(filter(None, map(names.get, following)), None)
        if tokens.words[place] in (BREAK, ".", ";"):
            break
    return None


def _is_object(tokens: Tokens, after: int) -> bool:
    """Whether the name is the verb's whole object, unlike in "add X tests"."""
    rest = " ".join(tokens.words[after : after + 7]).partition(BREAK)[0]
    return not pattern(rules("actions")["not-object"]).match(rest)


def _invert_actions(tokens: Tokens, start: int, names: dict[int, Entity]) -> None:
    """Give the names in a revert's quoted subject the opposite action."""
    subject = pattern(rules("actions")["revert"]).match(tokens.text, start)
    if subject and subject[1].count("Revert") % 2:
        for entity in names.values():
            if subject.start(1) < entity.start < subject.end():
                entity.action = rules("actions")["opposites"].get(entity.action, entity.action)
                entity.value = None


def _share_first_action(mentions: list[Entity]) -> None:
    """Give every mention of a name the first action and default that any of them has."""
    actions: dict[str, str] = {}
    values: dict[str, str] = {}
    for entity in reversed(mentions):
        if entity.action:
            actions[entity.name] = entity.action
        if entity.value:
            values[entity.name] = entity.value
    for entity in mentions:
        entity.action, entity.value = actions.get(entity.name), values.get(entity.name)
