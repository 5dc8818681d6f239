"""What a message says happens to a flag or function: it is added, removed, renamed..."""

from bisect import bisect_right
from collections import defaultdict
from functools import cache

from .entity import Entity
from .reading import BREAK, MARGIN, Reading
from .rules import pattern, rules, word_set

__all__ = ["find_actions"]

_UNKNOWN_WORDS = 2  # that may stand between a verb and its object
_LOOK_AROUND = 80  # characters


@cache
def _verbs() -> dict[str, str]:
    groups = rules("actions")["verbs"]
    return {verb: action for action, verbs in groups.items() for verb in verbs.split()}


def find_actions(reading: Reading) -> None:
    """Give each name one action in a message: the first that the text states."""
    messages: dict[int, dict[int, Entity]] = defaultdict(dict)
    eventful = {reading.message_at(reading.starts[place]) for place in reading.find(_verbs())}
    standard = word_set("names", "functions")  # no project adds or removes these
    for entity in reading.entities:
        if entity.kind in ("flag", "api") and not reading.quoted[entity.start]:
            place = bisect_right(reading.starts, entity.start, hi=len(reading.starts) - MARGIN) - 1
            message = reading.message_at(entity.start)
            if entity.kind == "flag" or (message in eventful and entity.name not in standard):
                messages[message][place] = entity
    for message, names in messages.items():
        verbs = {place: _verb(reading, place, names) for place in sorted(names)}
        for place, verb in verbs.items():
            _act(reading, place, verb, names)
        _infer_addition(reading, message, [names[place] for place in verbs])
        if reading.text.startswith('Revert "', reading.message_starts[message]):
            _undo(reading, reading.message_starts[message], names)
        _settle([names[place] for place in verbs])


def _verb(reading: Reading, place: int, names: dict[int, Entity]) -> int | None:
    """Where the verb is whose object the name is, or, in the passive, whose subject."""
    words, verbs = reading.words, _verbs()
    transparent, opaque = word_set("actions", "transparent"), word_set("actions", "opaque")
    if passive := _passive(reading, place, names):
        return passive
    back, unknown = place - 1, 0
    while back > place - MARGIN and unknown <= _UNKNOWN_WORDS:
        word = words[back]
        if word in verbs and (word != "new" or words[back - 1] not in ("the", "use", "of", "this")):
            return back if _is_real(reading, back) else None
        if f"{words[back - 1]} {word}" in rules("actions")["bridges"]:
            back -= words[back - 1] != "rid"
            unknown = _UNKNOWN_WORDS  # "add colour support for X" does not add X
        elif word in opaque or _starts_item(reading, back + 1):
            return None
        else:
            unknown += word not in transparent and back not in names
        back -= 1
    return None


def _passive(reading: Reading, place: int, names: dict[int, Entity]) -> int | None:
    """The verb of "X is removed" and "X renamed to", but not of "fixed X and added Y"."""
    words, auxiliaries = reading.words, word_set("actions", "auxiliaries")
    verb = _skip(reading, place + 1, names)
    while words[verb] in auxiliaries and verb < place + MARGIN - 2:
        verb += 1
    if not words[verb].endswith("ed") or _verbs().get(words[verb], "toggles") == "toggles":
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
    end = min(place + MARGIN // 2, len(reading.words) - MARGIN)
    while place < end and (
        reading.words[place] in word_set("actions", "transparent") or place in names
    ):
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
    return True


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
        if words[after] in word_set("actions", "renaming"):
            new = next(
                (p for p in range(after, _skip(reading, after + 1, {}) + 1) if p in names), 0
            )
            if new and names[new].name != entity.name:
                entity.action, names[new].action = "renames-from", "renames-to"
                if entity.kind == names[new].kind and action == "renames":
                    entity.sure = names[new].sure = entity.sure or names[new].sure
                return
        if action == "renames":
            entity.action = "renames-from"
    if action in ("adds", "removes") and words[after] not in word_set("actions", "heads"):
        entity.action = action
    if entity.kind == "flag":
        toggled = action == "toggles" and verb is not None and _is_whole_line(reading, verb, entity)
        if not entity.action and (toggled or _gets_default(reading.text, entity)):
            entity.action = "changes-default"
        entity.value = _default(reading, entity, words[verb] if verb else "", names, place)


def _is_whole_line(reading: Reading, verb: int, entity: Entity) -> bool:
    before = reading.text[max(0, reading.starts[verb] - 3) : reading.starts[verb]]
    after = reading.text[entity.end : entity.end + _LOOK_AROUND]
    return not entity.name.startswith("-") and bool(
        pattern(r"""(?:^|[-:"\]\t])[ ]*\Z""").search(before)
        and pattern(r"""\W*?(?:\w+[.]?)?(?:$|\(\#)|\W*(?:to|from|as)\b""").match(after)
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
    others = filter(None, map(names.get, range(place + 1, place + 40)))
    later = (other.start for other in others if other.sure and other.kind == "flag")
    text = reading.text[entity.end : next(later, entity.end + 3 * _LOOK_AROUND)]
    match = "efault" in text and pattern(rules("actions")["value"]).match(text)
    if entity.action == "changes-default":
        match = pattern(rules("actions")["new-value"]).match(text) or match
        if not match and verb.startswith(("enabl", "disabl")):
            return "true" if verb.startswith("en") else "false"
    return match[match.lastgroup or 0] if match else None


def _infer_addition(reading: Reading, message: int, mentions: list[Entity]) -> None:
    flags = [entity for entity in mentions if entity.kind == "flag" and entity.sure]
    if not flags or any(flag.action for flag in flags):
        return
    flag, actions = flags[0], rules("actions")
    start = max(reading.message_starts[message], flag.start - 6 * _LOOK_AROUND)
    before = reading.text[start : flag.start]
    after = reading.text[flag.end : flag.end + _LOOK_AROUND].partition("\0")[0]
    leads, follows = map(pattern, actions["switched"])
    switched = leads.search(before[-_LOOK_AROUND:]) or follows.match(after)
    announced = pattern(actions["announces"]).search(before + flag.name + after)
    if announced or (switched and pattern(actions["feature"]).search(before)):
        flag.action = "adds"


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
