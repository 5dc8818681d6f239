"""What a message says happens to a flag or function: it is added, removed, renamed..."""

from bisect import bisect_right
from collections import defaultdict
from enum import StrEnum
from functools import cache

from ...graph.model import Action
from ..model import EntityKind
from .entity import Entity
from .implied import infer_actions
from .rules import pattern, rules, word_set
from .tokens import BREAK, MARGIN, Tokens

__all__ = ["find_actions"]

_UNKNOWN_WORDS = 2  # that may stand between a verb and its object
_ASIDE = 5  # words between the old name and the `to` of a renaming
_LOOK_AROUND = 80  # characters


class _Verb(StrEnum):
    """What a verb means: the groups under `verbs` in actions.toml."""

    ADDS = "adds"
    OFFERS = "offers"
    REMOVES = "removes"
    RENAMES = "renames"
    REPLACES = "replaces"
    TOGGLES = "toggles"


@cache
def _verbs() -> dict[str, _Verb]:
    groups = rules("actions")["verbs"]
    verbs = {verb: _Verb(group) for group, verbs in groups.items() for verb in verbs.split()}
    # A bullet with no space after it becomes part of the word.
    return verbs | {f"-{verb}": meaning for verb, meaning in verbs.items()}


def find_actions(tokens: Tokens) -> None:
    """Give each name one action in a message: the first that the text states."""
    messages: dict[int, dict[int, Entity]] = defaultdict(dict)
    governed = tokens.near(_verbs())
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
            verb = _find_verb(tokens, place, names) if governed[place] else None
            if verb or names[place].kind == EntityKind.FLAG:
                _set_action(tokens, place, verb, names)
        mentions = [names[place] for place in places]
        infer_actions(tokens, message, mentions)
        _invert_actions(tokens, start, names)
        if len(mentions) > 1:
            _share_first_action(mentions)


def _find_verb(tokens: Tokens, place: int, names: dict[int, Entity]) -> int | None:
    """The place of the verb that acts on a name, in the active or the passive."""
    words, verbs = tokens.words, _verbs()
    transparent, opaque = word_set("actions", "transparent"), word_set("actions", "opaque")
    bridges = rules("actions")["bridges"]
    if passive := _passive(tokens, place, names):
        return passive
    back, unknown = place - 1, 0
    while back > place - MARGIN and unknown <= _UNKNOWN_WORDS:
        word = words[back]
        if word in verbs and _is_verb(tokens, back, names[place]):
            # "Support repeated X" offers something more of X, which was there already.
            qualified = unknown and verbs[word] == _Verb.OFFERS and "for" not in words[back:place]
            return back if _is_done(tokens, back) and not qualified else None
        if word in bridges and words[back - 1] in bridges[word]:
            back -= verbs.get(words[back - 1]) not in (_Verb.ADDS, _Verb.REMOVES)
            unknown = _UNKNOWN_WORDS  # "add colour support for X" does not add X
        elif word in opaque or _starts_item(tokens, back + 1):
            return None
        else:
            is_short_option = len(word) == 2 and word.startswith("-")
            unknown += not (word in transparent or back in names or is_short_option)
        back -= 1
    return None


def _is_verb(tokens: Tokens, place: int, entity: Entity) -> bool:
    """Whether the word acts as a verb, unlike in "use the new X" or `git add --all`."""
    word, before = tokens.words[place], tokens.words[place - 1]
    if before == "(" and tokens.words[place + 1] == ")":
        return False
    if _verbs()[word] == _Verb.OFFERS:
        return entity.kind == EntityKind.FLAG and _opens_clause(tokens, place)
    if word in word_set("actions", "commands") and tokens.words[place + 1].startswith("--"):
        in_command = before in ("`", "'") or (before.isalpha() and before not in ("and", "also"))
        return not in_command or _opens_clause(tokens, place)
    if word == "new" and before in ("the", "this"):
        return _opens_clause(tokens, place - 1)
    return word != "new" or before not in ("use", "of", "is", "with")


def _opens_clause(tokens: Tokens, place: int) -> bool:
    before = tokens.text[max(0, tokens.starts[place] - 8) : tokens.starts[place]]
    return bool(pattern(rules("actions")["opening"]).search(before))


def _passive(tokens: Tokens, place: int, names: dict[int, Entity]) -> int | None:
    """The verb of "X is removed" and "X renamed to", but not of "fixed X and added Y"."""
    words, auxiliaries = tokens.words, word_set("actions", "auxiliaries")
    verb = _skip_names(tokens, place + 1, names)
    while words[verb] in auxiliaries and verb < place + MARGIN - 2:
        verb += 1
    if not words[verb].endswith("ed") or _verbs().get(words[verb]) in (
        None,
        _Verb.TOGGLES,
        _Verb.OFFERS,
    ):
        return None
    before, after = words[verb - 1], words[verb + 1]
    has_object = verb + 1 in names or (after.isalpha() and after not in ("to", "as", "from"))
    fits = (
        (before in auxiliaries and before.isalpha() or not has_object)
        and before not in ("and", ",")
        and after != "in"  # "was added in 2.1" is history
        and "\n" not in tokens.text[tokens.starts[verb - 1] : tokens.starts[verb]]
    )
    return verb if fits and _is_done(tokens, verb) else None


def _skip_names(tokens: Tokens, place: int, names: dict[int, Entity]) -> int:
    """The next place that is neither a name nor a word such as `option`."""
    words, transparent = tokens.words, word_set("actions", "transparent")
    end = min(place + MARGIN // 2, len(words) - MARGIN)
    while place < end and (words[place] in transparent or place in names):
        place += 1
    return place


def _starts_item(tokens: Tokens, place: int) -> bool:
    """Whether a list's item starts here, unless a colon introduces the list."""
    start = tokens.starts[place]
    return tokens.words[place] in ("-", "*") and (
        tokens.words[place - 1] != ":" and "\n" in tokens.text[tokens.starts[place - 1] : start]
    )


def _is_done(tokens: Tokens, verb: int) -> bool:
    """Whether this commit does what the verb says, which is not denied, put off or cited."""
    for words, doubts in (
        (tokens.words[verb - 1 : verb - 4 : -1], word_set("actions", "unreal")),
        (tokens.words[verb + 1 : verb + 10], word_set("actions", "later")),
    ):
        for word in words:
            if word in (BREAK, ".", ":", ";", "-", "*"):
                break
            if word in doubts:
                return False
    before = tokens.text[max(0, tokens.starts[verb] - _LOOK_AROUND) : tokens.starts[verb]]
    past = tokens.forms[verb].islower() and tokens.forms[verb].endswith("ed")
    if past and pattern(rules("actions")["history"]).search(before):
        return False
    return "(" not in before or not pattern(rules("actions")["cited"]).search(before)


def _set_action(tokens: Tokens, place: int, verb: int | None, names: dict[int, Entity]) -> None:
    entity, words = names[place], tokens.words
    if entity.action or entity.name in word_set("names", "variables"):
        return
    meaning = _verbs()[words[verb]] if verb else None
    after = verb + 1 if verb and verb > place else _skip_names(tokens, place + 1, {})
    after += words[after] == "="  # the first half of =>
    if words[after] == "to" and not meaning and _follows_renaming(tokens, entity):
        meaning = _Verb.RENAMES
    substituted = tokens.text.endswith("s/", 0, entity.start) and words[place - 2] == "s"
    if substituted and place + 2 in names:
        entity.action, names[place + 2].action = Action.RENAMES_FROM, Action.RENAMES_TO
    replaced = meaning == _Verb.REPLACES or words[after] in word_set("actions", "arrows")
    # A function that is replaced is mostly just no longer called.
    if meaning == _Verb.RENAMES or (replaced and entity.kind == EntityKind.FLAG):
        new = _new_name(tokens, after, names, reach=_ASIDE if meaning == _Verb.RENAMES else 1)
        if new and new.name != entity.name:
            entity.action, new.action = Action.RENAMES_FROM, Action.RENAMES_TO
            if entity.kind == new.kind and meaning == _Verb.RENAMES:
                entity.sure = new.sure = entity.sure or new.sure
            return
        if meaning == _Verb.RENAMES:
            entity.action = Action.RENAMES_FROM
    if (
        meaning in (_Verb.ADDS, _Verb.OFFERS, _Verb.REMOVES)
        and _is_object(tokens, _skip_names(tokens, after, names))
        and not _is_extended(tokens, verb, place, after)
    ):
        entity.action = Action.REMOVES if meaning == _Verb.REMOVES else Action.ADDS
    if entity.kind == EntityKind.FLAG:
        toggled = (
            meaning == _Verb.TOGGLES and verb is not None and _is_toggled(tokens, verb, entity)
        )
        if not entity.action and (toggled or _gets_default(tokens.text, entity)):
            entity.action = Action.CHANGES_DEFAULT
        entity.value = _default(tokens, entity, words[verb] if verb else "", names, place)


def _follows_renaming(tokens: Tokens, entity: Entity) -> bool:
    """Whether the name continues a list, as C does in "rename A to B, and C to D"."""
    before = tokens.text[max(0, entity.start - 2 * _LOOK_AROUND) : entity.start]
    return "enam" in before and bool(pattern(rules("actions")["more-renamings"]).search(before))


def _is_extended(tokens: Tokens, verb: int | None, place: int, after: int) -> bool:
    """Whether the name is only supported in one more way, as in "support X with Y"."""
    if verb is None or "support" not in tokens.words[verb : place + 2]:
        return False
    adds = _verbs()[tokens.words[verb]] != _Verb.REMOVES
    rest = " ".join(tokens.words[after : after + 4])
    return adds and bool(pattern(rules("actions")["extended"]).match(rest))


def _new_name(tokens: Tokens, start: int, names: dict[int, Entity], *, reach: int) -> Entity | None:
    """The name that a word such as `to` leads to, if that word is within reach."""
    for place in range(start, min(start + reach, len(tokens.words) - MARGIN)):
        if tokens.words[place] in word_set("actions", "renaming"):
            following = range(place, _skip_names(tokens, place + 1, {}) + 1)
            return next(filter(None, map(names.get, following)), None)
        if tokens.words[place] in (BREAK, ".", ";"):
            break
    return None


def _is_object(tokens: Tokens, after: int) -> bool:
    """Whether the name is the verb's whole object, unlike in "add X tests"."""
    rest = " ".join(tokens.words[after : after + 7]).partition(BREAK)[0]
    return not pattern(rules("actions")["not-object"]).match(rest)


def _is_toggled(tokens: Tokens, verb: int, entity: Entity) -> bool:
    after = tokens.text[entity.end : entity.end + _LOOK_AROUND]
    ending = "set-to" if tokens.words[verb] in ("set", "update") else "toggled"
    return (
        not entity.name.startswith("-")
        and _opens_clause(tokens, verb)
        and bool(pattern(rules("actions")[ending]).match(after))
    )


def _gets_default(text: str, entity: Entity) -> bool:
    before = text[max(0, entity.start - _LOOK_AROUND) : entity.start].lower().rstrip("`'\" \n")
    after = text[entity.end : entity.end + _LOOK_AROUND].lower().lstrip("`'\"")
    before, after = before.rpartition("\0")[2], after.partition("\n\n")[0].partition("\0")[0]
    return "default" in before + after and any(
        pattern(rf"(?<!not\s)(?<!n't\s)(?<!will\s)(?<!able\sto\s)(?:{left})\Z").search(before)
        and pattern(right).match(after)
        for left, right in rules("actions")["defaults"]
    )


def _default(
    tokens: Tokens, entity: Entity, verb: str, names: dict[int, Entity], place: int
) -> str | None:
    """The default that the text gives before it turns to another flag."""
    end = entity.end + 3 * _LOOK_AROUND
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
