"""People, in trailers and in prose."""

import re
from functools import lru_cache

from ...graph.model import Role
from ..model import EntityKind
from .entity import Entity
from .rules import pattern, rules, vocabulary, word_set
from .tokens import Tokens

__all__ = ["find_people"]

_LONGEST_NAME = 5  # words


def find_people(tokens: Tokens) -> None:
    """Trailers first, then names that prose credits, then @handles."""
    _find_trailers(tokens)
    _find_credits(tokens)
    for place in tokens.find(["@"]):
        start = tokens.starts[place]
        handle = pattern(rules("people")["handle"]).match(tokens.text, start)
        if handle and not tokens.taken[start] and _is_handle(handle[1]):
            tokens.add(Entity(EntityKind.PERSON, handle[1], *handle.span(1), role=Role.MENTIONED))


def _is_handle(word: str) -> bool:
    return not (
        vocabulary("common").issuperset(re.sub("(?=[A-Z])", " ", word).lower().split())
        or word.lower() in word_set("people", "annotations")
        or pattern(rules("people")["nobody"]).search(word)
    )


def _find_trailers(tokens: Tokens) -> None:
    for trailer in pattern(rules("people")["trailer"]).finditer("\n" + tokens.text):
        key, offset = trailer["key"].lower().replace(" ", "-"), trailer.start("people") - 1
        certain = bool(pattern(rules("people")["role"]).fullmatch(key))
        if not certain and ("@" not in trailer["people"] or key in word_set("people", "not-roles")):
            continue
        role = Role.MENTIONED if tokens.quoted[offset] else key
        for name, start, end, address in _people_in(trailer["people"]):
            if certain or (address and f"<{address}" in trailer["people"]):
                span = offset + start, offset + end
                tokens.add(Entity(EntityKind.PERSON, name, *span, value=address, role=role))


@lru_cache(maxsize=1 << 14)
def _people_in(value: str) -> list[tuple[str, int, int, str | None]]:
    """The name, span and address of each person that a trailer lists."""
    people = []
    for item in pattern(rules("people")["listed"]).finditer(value):
        name = item["name"]
        if name and (item["address"] or _reads_as_name(name)):
            nobody = pattern(rules("people")["nobody"]).search(item[0])
            if not nobody:
                people.append((" ".join(name.split()), *item.span("name"), item["address"]))
    return people


def _reads_as_name(name: str) -> bool:
    words = [word for word in name.split() if word not in word_set("people", "particles")]
    common = [word for word in words if word.lower() in vocabulary("common")]
    if not words or len(words) > _LONGEST_NAME or name.isdigit():
        return False
    if words[0].lower() in vocabulary("given"):
        return not any(word.islower() for word in common[1:])
    return len(common) < len(words) and not any(word.islower() for word in common)


def _find_credits(tokens: Tokens) -> None:
    """Runs of capitalised words that start with a given name, or stand where a person would."""
    words, starts, given = tokens.words, tokens.starts, vocabulary("given")
    common, people = vocabulary("common"), rules("people")
    before, after = word_set("people", "before"), word_set("people", "after")
    particles = word_set("people", "particles")
    credited = -1  # where the last name ended
    for place in tokens.find(["<title>"]):
        word, start = words[place], starts[place]
        everyday = word in common and word not in given and words[place - 2] != "reviewed"
        if everyday or tokens.taken[start]:
            continue
        match = pattern(people["name"]).match(tokens.text, start)
        if not match:
            continue
        parts = match[0].lower().split()
        while len(parts) > 2 and parts[-1] in common and parts[-2] not in particles:
            parts.pop()
        end = start + [*re.finditer(r"\S+", match[0])][len(parts) - 1].end()
        lead = tokens.text[max(0, start - 40) : start]
        credit = words[place - 1] in before and pattern(people["credit"]).search(lead.lower())
        listed = credited >= 0 and pattern(people["and"]).fullmatch(tokens.text, credited, start)
        follower = pattern(r"\s*('s|[a-z]+|<)").match(tokens.text, end)
        acts = bool(follower) and follower[1] in after
        plain = any(part in common for part in parts[1:])
        if len(parts) == 1:
            found = word in given and word not in common and (credit or listed or acts)
        elif word in given:
            found = credit or listed or (acts if plain or word in common else True)
        else:
            found = (credit or listed or acts) and not plain
        name = " ".join(tokens.text[start:end].split())
        if found and not pattern(people["nobody"]).search(name):
            verb = credit and credit["verb"]
            role = tokens.entities[-1].role if listed else f"{verb}-by" if verb else Role.MENTIONED
            role = Role.MENTIONED if tokens.quoted[start] else role
            tokens.add(Entity(EntityKind.PERSON, name, start, end, role=role))
            credited = end
