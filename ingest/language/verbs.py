"""Finding the verb that acts on a flag or a function in a message."""

from enum import StrEnum
from functools import cache

from ..model import EntityKind
from .entity import Entity
from .rules import pattern, rules, word_set
from .tokens import BREAK, LOOK_AROUND, MARGIN, Tokens

__all__ = ["Verb", "find_verb", "opens_clause", "skip_names", "verb_meanings"]

_MAX_UNKNOWN_WORDS = 2  # that may stand between a verb and its object


class Verb(StrEnum):
    """What a verb means: the groups under `verbs` in actions.toml."""

    ADDS = "adds"
    OFFERS = "offers"
    REMOVES = "removes"
    RENAMES = "renames"
    REPLACES = "replaces"
    TOGGLES = "toggles"


@cache
def verb_meanings() -> dict[str, Verb]:
    """Each form of a verb, with what it means."""
    groups = rules("actions")["verbs"]
    verbs = {verb: Verb(group) for group, verbs in groups.items() for verb in verbs.split()}
    # A bullet with no space after it becomes part of the word.
    return verbs | {f"-{verb}": meaning for verb, meaning in verbs.items()}


def find_verb(tokens: Tokens, place: int, names: dict[int, Entity]) -> int | None:
    """The place of the verb that acts on a name, in the active or the passive."""
    words, verbs = tokens.words, verb_meanings()
    transparent, opaque = word_set("actions", "transparent"), word_set("actions", "opaque")
    bridges = rules("actions")["bridges"]
    if passive := _passive_verb(tokens, place, names):
        return passive
    back, unknown = place - 1, 0
    while back > place - MARGIN and unknown <= _MAX_UNKNOWN_WORDS:
        word = words[back]
        if word in verbs and _is_verb(tokens, back, names[place]):
            # "Support repeated X" offers something more of X, which was there already.
            qualified = unknown and verbs[word] == Verb.OFFERS and "for" not in words[back:place]
            return back if _is_done(tokens, back) and not qualified else None
        if word in bridges and words[back - 1] in bridges[word]:
            back -= verbs.get(words[back - 1]) not in (Verb.ADDS, Verb.REMOVES)
            unknown = _MAX_UNKNOWN_WORDS  # "add colour support for X" does not add X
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
    if verb_meanings()[word] == Verb.OFFERS:
        return entity.kind == EntityKind.FLAG and opens_clause(tokens, place)
    if word in word_set("actions", "commands") and tokens.words[place + 1].startswith("--"):
        in_command = before in ("`", "'") or (before.isalpha() and before not in ("and", "also"))
        return not in_command or opens_clause(tokens, place)
    if word == "new" and before in ("the", "this"):
        return opens_clause(tokens, place - 1)
    return word != "new" or before not in ("use", "of", "is", "with")


def opens_clause(tokens: Tokens, place: int) -> bool:
    """Whether a word is the first of a subject, a sentence or a list's item."""
    before = tokens.text[max(0, tokens.starts[place] - 8) : tokens.starts[place]]
    return bool(pattern(rules("actions")["opening"]).search(before))


def _passive_verb(tokens: Tokens, place: int, names: dict[int, Entity]) -> int | None:
    """The verb of "X is removed" and "X renamed to", but not of "fixed X and added Y"."""
    words, auxiliaries = tokens.words, word_set("actions", "auxiliaries")
    verb = skip_names(tokens, place + 1, names)
    while words[verb] in auxiliaries and verb < place + MARGIN - 2:
        verb += 1
    meaning = verb_meanings().get(words[verb])
    if not words[verb].endswith("ed") or meaning in (None, Verb.TOGGLES, Verb.OFFERS):
        return None
    before, after = words[verb - 1], words[verb + 1]
    has_object = verb + 1 in names or (after.isalpha() and after not in ("to", "as", "from"))
    fits = (
        (before in auxiliaries and before.isalpha() or not has_object)
        and before not in ("and", ",")
        and (after != "in" or words[verb + 2].startswith("favo"))  # "added in 2.1" is history
        and "\n" not in tokens.text[tokens.starts[verb - 1] : tokens.starts[verb]]
    )
    return verb if fits and _is_done(tokens, verb) else None


def skip_names(tokens: Tokens, place: int, names: dict[int, Entity]) -> int:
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
    before = tokens.text[max(0, tokens.starts[verb] - LOOK_AROUND) : tokens.starts[verb]]
    past = tokens.forms[verb].islower() and tokens.forms[verb].endswith("ed")
    if past and pattern(rules("actions")["history"]).search(before):
        return False
    return "(" not in before or not pattern(rules("actions")["cited"]).search(before)
