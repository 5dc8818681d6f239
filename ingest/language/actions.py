"""What a message says happens to a flag or function: it is added, removed, renamed..."""

from bisect import bisect_right
from collections import defaultdict
from functools import cache

from .entity import Entity
from .reading import BREAK, MARGIN, Reading
from .rules import pattern, rules, word_set

__all__ = ["find_actions"]

_UNKNOWN_WORDS = 2  # that may stand between a verb and its object
_ASIDE = 5  # words between the old name and the `to` of a renaming
_INFERRED = 4  # flags of one message
_LOOK_AROUND = 80  # characters


@cache
def _verbs() -> dict[str, str]:
    groups = rules("actions")["verbs"]
    return {verb: action for action, verbs in groups.items() for verb in verbs.split()}


def find_actions(reading: Reading) -> None:
    """Give each name one action in a message: the first that the text states."""
    messages: dict[int, dict[int, Entity]] = defaultdict(dict)
    governed = reading.near(_verbs())
    standard = word_set("names", "functions")  # no project adds or removes these
    for entity in reading.entities:
        named = entity.kind == "flag" or (entity.kind == "api" and entity.name not in standard)
        if named and not reading.quoted[entity.start]:
            place = bisect_right(reading.starts, entity.start, hi=len(reading.starts) - MARGIN) - 1
            messages[reading.message_at(entity.start)][place] = entity
    for message, names in messages.items():
        places = sorted(names)
        for place in places:
            verb = _verb(reading, place, names) if governed[place] else None
            if verb or names[place].kind == "flag":
                _act(reading, place, verb, names)
        mentions = [names[place] for place in places]
        _infer(reading, message, mentions)
        if reading.text.startswith('Revert "', reading.message_starts[message]):
            _undo(reading, reading.message_starts[message], names)
        if len(mentions) > 1:
            _settle(mentions)


def _verb(reading: Reading, place: int, names: dict[int, Entity]) -> int | None:
    """Where the verb is whose object the name is, or, in the passive, whose subject."""
    words, verbs = reading.words, _verbs()
    transparent, opaque = word_set("actions", "transparent"), word_set("actions", "opaque")
    bridges = rules("actions")["bridges"]
    if passive := _passive(reading, place, names):
        return passive
    back, unknown = place - 1, 0
    while back > place - MARGIN and unknown <= _UNKNOWN_WORDS:
        word = words[back]
        if word in verbs and _is_verb(reading, back, names[place]):
            return back if _is_real(reading, back) else None
        if word in bridges and words[back - 1] in bridges[word]:
            back -= verbs.get(words[back - 1]) not in ("adds", "removes")
            unknown = _UNKNOWN_WORDS  # "add colour support for X" does not add X
        elif word in opaque or _starts_item(reading, back + 1):
            return None
        else:
            unknown += word not in transparent and back not in names
        back -= 1
    return None


def _is_verb(reading: Reading, place: int, entity: Entity) -> bool:
    """Not so in "use the new X", "lacks support for X", `fix(add): X` or `git add --all`."""
    word, before = reading.words[place], reading.words[place - 1]
    if before == "(" and reading.words[place + 1] == ")":
        return False
    if _verbs()[word] == "offers":
        return entity.kind == "flag" and _opens_clause(reading, place)
    if word in word_set("actions", "commands") and reading.words[place + 1].startswith("--"):
        return not before.isalpha() or before in ("and", "also") or _opens_clause(reading, place)
    if word == "new" and before in ("the", "this"):
        return _opens_clause(reading, place - 1)
    return word != "new" or before not in ("use", "of", "is")


def _opens_clause(reading: Reading, place: int) -> bool:
    before = reading.text[max(0, reading.starts[place] - 8) : reading.starts[place]]
    return bool(pattern(rules("actions")["opening"]).search(before))


def _passive(reading: Reading, place: int, names: dict[int, Entity]) -> int | None:
    """The verb of "X is removed" and "X renamed to", but not of "fixed X and added Y"."""
    words, auxiliaries = reading.words, word_set("actions", "auxiliaries")
    verb = _skip(reading, place + 1, names)
    while words[verb] in auxiliaries and verb < place + MARGIN - 2:
        verb += 1
    if not words[verb].endswith("ed") or _verbs().get(words[verb]) in (None, "toggles", "offers"):
        return None
    before, after = words[verb - 1], words[verb + 1]
    has_object = verb + 1 in names or (after.isalpha() and after not in ("to", "as", "from"))
    fits = (
        (before in auxiliaries and before.isalpha() or not has_object)
        and before not in ("and", ",")
        and after != "in"  # "was added in 2.1" is history
        and "\n" not in reading.text[reading.starts[verb - 1] : reading.starts[verb]]
    )
    return verb if fits and _is_real(reading, verb) else None


def _skip(reading: Reading, place: int, names: dict[int, Entity]) -> int:
    """The next place that is neither a name nor a word such as `option`."""
    words, transparent = reading.words, word_set("actions", "transparent")
    end = min(place + MARGIN // 2, len(words) - MARGIN)
    while place < end and (words[place] in transparent or place in names):
        place += 1
    return place


def _starts_item(reading: Reading, place: int) -> bool:
    """Whether a list's item starts here, unless a colon introduces the list."""
    start = reading.starts[place]
    return reading.words[place] in ("-", "*") and (
        reading.words[place - 1] != ":" and "\n" in reading.text[reading.starts[place - 1] : start]
    )


def _is_real(reading: Reading, verb: int) -> bool:
    for words, doubts in (
        (reading.words[verb - 1 : verb - 4 : -1], word_set("actions", "unreal")),
        (reading.words[verb + 1 : verb + 10], word_set("actions", "later")),
    ):
        for word in words:
            if word in (BREAK, ".", ":", ";", "-", "*"):
                break
            if word in doubts:
                return False
    before = reading.text[max(0, reading.starts[verb] - _LOOK_AROUND) : reading.starts[verb]]
    return "(" not in before or not pattern(rules("actions")["cited"]).search(before)


def _act(reading: Reading, place: int, verb: int | None, names: dict[int, Entity]) -> None:
    entity, words = names[place], reading.words
    if entity.action or entity.name in word_set("names", "variables"):
        return
    action = _verbs()[words[verb]] if verb else None
    after = verb + 1 if verb and verb > place else _skip(reading, place + 1, {})
    after += words[after] == "="  # the first half of =>
    replaced = action == "replaces" or words[after] in word_set("actions", "arrows")
    # A function that is replaced is mostly just no longer called.
    if action == "renames" or (replaced and entity.kind == "flag"):
        new = _successor(reading, after, names, reach=_ASIDE if action == "renames" else 1)
        if new and new.name != entity.name:
            entity.action, new.action = "renames-from", "renames-to"
            if entity.kind == new.kind and action == "renames":
                entity.sure = new.sure = entity.sure or new.sure
            return
        if action == "renames":
            entity.action = "renames-from"
    if action in ("adds", "offers", "removes") and _is_object(reading, after):
        entity.action = "removes" if action == "removes" else "adds"
    if entity.kind == "flag":
        toggled = action == "toggles" and verb is not None and _is_toggled(reading, verb, entity)
        if not entity.action and (toggled or _gets_default(reading.text, entity)):
            entity.action = "changes-default"
        entity.value = _default(reading, entity, words[verb] if verb else "", names, place)


def _successor(
    reading: Reading, start: int, names: dict[int, Entity], *, reach: int
) -> Entity | None:
    """The name that a word such as `to` leads to, if that word is within reach."""
    for place in range(start, min(start + reach, len(reading.words) - MARGIN)):
        if reading.words[place] in word_set("actions", "renaming"):
            following = range(place, _skip(reading, place + 1, {}) + 1)
            return next(filter(None, map(names.get, following)), None)
        if reading.words[place] in (BREAK, ".", ";"):
            break
    return None


def _is_object(reading: Reading, after: int) -> bool:
    """Not so in "add X tests" or "add X to the manual"."""
    rest = " ".join(reading.words[after : after + 7]).partition(BREAK)[0]
    return not pattern(rules("actions")["not-object"]).match(rest)


def _is_toggled(reading: Reading, verb: int, entity: Entity) -> bool:
    after = reading.text[entity.end : entity.end + _LOOK_AROUND]
    ending = "set-to" if reading.words[verb] in ("set", "update") else "toggled"
    return (
        not entity.name.startswith("-")
        and _opens_clause(reading, verb)
        and bool(pattern(rules("actions")[ending]).match(after))
    )


def _gets_default(text: str, entity: Entity) -> bool:
    before = text[max(0, entity.start - _LOOK_AROUND) : entity.start].lower().rstrip("`'\" \n")
    after = text[entity.end : entity.end + _LOOK_AROUND].lower().lstrip("`'\"")
    before, after = before.rpartition("\0")[2], after.partition("\n\n")[0].partition("\0")[0]
    return "default" in before + after and any(
        pattern(rf"(?<!not\s)(?<!n't\s)(?<!will\s)(?:{left})\Z").search(before)
        and pattern(right).match(after)
        for left, right in rules("actions")["defaults"]
    )


def _default(
    reading: Reading, entity: Entity, verb: str, names: dict[int, Entity], place: int
) -> str | None:
    """The default that the text gives before it turns to another flag."""
    end = entity.end + 3 * _LOOK_AROUND
    if entity.action != "changes-default" and reading.text.find("efault", entity.end, end) < 0:
        return None
    others = filter(None, map(names.get, range(place + 1, place + 40)))
    later = (other.start for other in others if other.sure and other.kind == "flag")
    text = reading.text[entity.end : next(later, end)]
    match = "efault" in text and pattern(rules("actions")["value"]).match(text)
    if entity.action == "changes-default":
        match = pattern(rules("actions")["new-value"]).match(text) or match
        if not match and verb.startswith(("enabl", "disabl")):
            return "true" if verb.startswith("en") else "false"
    return match[match.lastgroup or 0] if match else None


def _infer(reading: Reading, message: int, mentions: list[Entity]) -> None:
    """What happens to a flag that is the object of no verb."""
    flags = [entity for entity in mentions if entity.kind == "flag" and entity.sure]
    settled, previous = {flag.name for flag in flags if flag.action}, None
    for flag in flags[:_INFERRED]:
        if flag.name in settled or flag.name in word_set("names", "variables"):
            continue
        start = max(reading.message_starts[message], flag.start - 6 * _LOOK_AROUND)
        before = reading.text[start : flag.start]
        after = reading.text[flag.end : flag.end + _LOOK_AROUND].partition("\0")[0]
        listed = pattern(rules("actions")["and"]).fullmatch
        if previous and listed(reading.text, previous.end, flag.start):
            flag.action = previous.action
        else:
            flag.action = _implied(before, after, alone=not settled and not previous)
        previous = flag


def _implied(before: str, after: str, *, alone: bool) -> str | None:
    """The action of the first rule under `implied` that fits the text around a flag."""
    before, after = before.lower(), after.lower().lstrip("`'\"")
    lead = before[-_LOOK_AROUND:].removesuffix("-d").rstrip("`'\"$ \t\n")
    last = lead.rpartition(" ")[2].rpartition("\n")[2].lstrip("(")
    for rule in rules("actions")["implied"]:
        if (
            (alone or not rule.get("alone"))
            and ("last" not in rule or last in rule["last"].split())
            and ("after" not in rule or pattern(rule["after"]).match(after))
            and ("before" not in rule or pattern(rf"(?:{rule['before']})\Z").search(lead))
            and ("earlier" not in rule or pattern(rule["earlier"]).search(before))
        ):
            return None if pattern(rules("actions")["existing"]).search(before) else rule["action"]
    return None


def _undo(reading: Reading, start: int, names: dict[int, Entity]) -> None:
    """What the quoted subject of a revert says was done, the revert undoes."""
    subject = pattern(r'((?:Revert[ ]")+).*').match(reading.text, start)
    if subject and subject[1].count('"') % 2:
        for entity in names.values():
            if entity.start < subject.end():
                entity.action = rules("actions")["opposites"].get(entity.action, entity.action)
                entity.value = None


def _settle(mentions: list[Entity]) -> None:
    actions: dict[str, str] = {}
    values: dict[str, str] = {}
    for entity in reversed(mentions):
        if entity.action:
            actions[entity.name] = entity.action
        if entity.value:
            values[entity.name] = entity.value
    for entity in mentions:
        entity.action, entity.value = actions.get(entity.name), values.get(entity.name)
