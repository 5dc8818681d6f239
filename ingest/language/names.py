"""Which names are flags or functions: a linear model over a name's parts and its context.

The weights are those that names.toml sets, plus those in weights.txt, which are learnt from what
the code of other repositories says of the names in their messages.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cache, lru_cache

from .entity import Entity
from .reading import BREAK, Reading
from .rules import pattern, read_rules, rules, vocabulary, word_set

__all__ = ["candidates", "features_of", "find_names", "models_for", "name_features", "topics"]

_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_QUALIFIER = re.compile(r".*[:.#]")
_QUOTES = frozenset("`'\"‘’“”")
_MOST_CONTEXTS = 6
_NEAR = 7  # words either side
_PEER = 0.5  # the share of a score that passes to a name in the same list
_PLAIN_WORDS = ("<word>", "<title>")
_CERTAIN = 4.0
_DOUBTFUL = -6.0  # below this score, a name is not even offered to the repository to confirm


@lru_cache(maxsize=1 << 16)
def name_features(name: str, shape: str) -> frozenset[str]:
    """What a name is made of."""
    common = vocabulary("common")
    own = _QUALIFIER.sub("", name) if shape in ("<scoped>", "<member>") else name
    parts = [part.lower() for part in _PARTS.findall(own)] or [""]
    style = "upper" if own.isupper() else "capital" if own[0].isupper() else "lower"
    style += "_" * ("_" in own) + "." * (own != name and name[0].isupper())
    verbs = [part in word_set("names", "verbs") for part in parts]
    verb = min(verbs.index(True), 2) if any(verbs) else "none"
    features = {shape, f"{shape}{style}", f"{shape}{min(len(parts), 5)}", f"{shape}verb:{verb}"}
    features |= {f"first:{parts[0]}", f"last:{parts[-1]}", *(f"part:{part}" for part in parts)}
    features |= {f"second:{part}" for part in parts[1:2]}
    features |= {f"ending:{own[-size:].lower()}" for size in (1, 2, 3)}
    features |= {f"{style}first:{parts[0]}", f"{style}last:{parts[-1]}"}
    if "." in name:
        owner, *_, last = name.split(".")
        features |= {f"owner:{owner}", f"owner:length{len(owner)}", f"dotted:{style}"}
        features |= {"dotted:extension"} if len(last) < 4 and last not in common else set()
    marks = {
        "verb:last": verbs[-1],
        "verb:glued": any(
            part.startswith(("get", "set", "is")) and part not in common for part in parts
        ),
        f"{shape}prefixed:{verb}": parts[0] not in common,
        f"{shape}leading:_": own.startswith("_"),
        f"{shape}trailing:_": own.endswith("_") and not own.startswith("_"),
        f"family:{parts[0]}": shape == "<camel>",
        "everyday:word": verb == "none" and name.lower() in common,
        f"{shape}rare:long": len(name) > 5 and name.lower() not in common,
        "known:function": name in word_set("names", "functions"),
        "known:type": own in word_set("names", "types"),
        "scope:std": name.startswith("std::"),
        "part:<error>": shape == "<upper>" and bool(pattern(rules("names")["error"]).search(name)),
        "known:variable": name in word_set("names", "variables"),
    }
    return frozenset(features | {mark for mark, holds in marks.items() if holds})


def _context_features(reading: Reading, place: int) -> list[str]:
    """What stands around one token."""
    words, shapes, start = reading.words, reading.shapes, reading.starts[place]
    end = start + len(reading.forms[place])
    left, right = place - 1, place + 1
    features = [f"touched:{reading.text[start - 1 : start].strip()}".rstrip("\0")]
    features.append(_bracket(reading.text[end : end + 4]))
    features.append(shapes[place] + features[-1])
    if words[left] == BREAK or "\n" in reading.text[reading.starts[left] : start]:
        features.append(f"{shapes[place]}opens:{words[right] if words[right] in ':(' else ''}")
    while words[left] in _QUOTES and words[right] in _QUOTES and right < place + 3:
        left, right = left - 1, right + 1
        features.append("quoted")
    before, after = words[left : left - _NEAR : -1], words[right : right + _NEAR]
    features.append(f"between:{before[0]}+{after[0]}")
    for side, near, shape in (("before", before, shapes[left]), ("after", after, shapes[right])):
        features += (f"{side}:{near[0]}", f"{side}:{shape}", f"{shapes[place]}{side}:{near[0]}")
        if BREAK in near:
            del near[near.index(BREAK) :]
        if len(near) > 1:
            features += (f"{side}2:{near[1]}", f"{side}:{near[0]}+{near[1]}")
        features += ["near:" + word for word in near]
    return features


def _bracket(following: str) -> str:
    if following.startswith(("()", " ()")):
        return "call:empty"
    if following.startswith("(") and not following.startswith(("(s)", "(es)")):
        return "call:manual" if following[1:] in ("2) ", "3) ", "2).", "3).") else "call:arguments"
    return "touches:" + following[:1].strip()


def candidates(reading: Reading) -> dict[tuple[int, str], list[int]]:
    """The places of each name that could be a flag or function, by message and name."""
    words, shapes, forms, starts = reading.words, reading.shapes, reading.forms, reading.starts
    plain, variables = rules("names")["plain"], word_set("names", "variables")
    places = set(reading.find({*rules("names")["shapes"], *word_set("names", "functions")}))
    places.update(p for p in reading.find(map(str.lower, variables)) if forms[p] in variables)
    for cue in reading.find(word_set("names", "cues")):
        for step in (-1, 1):
            quoted = words[cue + step] in _QUOTES
            place = cue + step * (1 + quoted)
            quoted = quoted and words[place + step] in _QUOTES
            if quoted or shapes[place] in ("<kebab>", "<caps>"):
                places.add(place)
        if words[cue - 1] == "is" and shapes[cue - 2] == "<caps>":
            places.add(cue - 2)
    for mark in reading.find("($="):
        first = mark if words[mark] == "$" else mark - 1
        if starts[first] + len(forms[first]) == starts[first + 1]:
            places.add(mark + 1 if first == mark else first)
    places.update(p + 1 for p in reading.find("`'\"") if shapes[p + 1] == "<kebab>")

    found = defaultdict(list)
    known, never = {*plain, *rules("names")["shapes"]}, word_set("names", "never")
    for place in sorted(places):
        if (
            shapes[place] in known
            and not reading.taken[starts[place]]
            and forms[place] not in never
        ):
            found[reading.message_at(starts[place]), forms[place]].append(place)
    return found


def topics(reading: Reading) -> dict[int, set[str]]:
    """For each message, the words anywhere in it that tell what it is about."""
    found = defaultdict(set)
    for place in reading.find(word_set("names", "topics")):
        found[reading.message_at(reading.starts[place])].add(f"topic:{reading.words[place]}")
    return found


def models_for(shape: str) -> list[str]:
    """The models that score a shape of token."""
    return rules("names")["shapes"].get(shape) or rules("names")["plain"][shape]


def features_of(reading: Reading, places: list[int], topic: set[str]) -> frozenset[str]:
    """All that is known of one name in one message."""
    own = name_features(reading.forms[places[0]], reading.shapes[places[0]])
    return own.union(
        topic, *(_context_features(reading, place) for place in places[:_MOST_CONTEXTS])
    )


@cache
def _weights() -> dict[str, dict[str, float]]:
    """For each model, each feature's weight."""
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for line in read_rules("weights.txt").splitlines():
        model, feature, weight = line.split(" ")
        weights[model][feature] = float(weight)
    for model, groups in rules("names")["weights"].items():
        for weight, slots, values in groups:
            for slot in slots.split() or [""]:
                for value in values.split():
                    weights[model][f"{slot}:{value}" if slot else value] += weight
    return {model: dict(table) for model, table in weights.items()}


def find_names(reading: Reading) -> None:
    """Decide once for each name in a message, from all of its occurrences."""
    weights, found, about = _weights(), candidates(reading), topics(reading)
    scores: dict[int, dict[str, float]] = {}
    for (message, _), places in found.items():
        features = features_of(reading, places, about[message])
        own = {
            model: round(sum(filter(None, map(weights[model].get, features))), 3)
            for model in models_for(reading.shapes[places[0]])
        }
        scores.update(dict.fromkeys(places, own))
    certain = {
        _family(message, name, model)
        for (message, name), places in found.items()
        for model, score in scores[places[0]].items()
        if score > _CERTAIN
    }
    for (message, name), places in found.items():
        final = {
            model: score + (_family(message, name, model) in certain)
            for model, score in scores[places[0]].items()
        }
        # Names that are listed together are mostly of one kind.
        for peer in _listed_with(reading, places, scores):
            for model in final:
                final[model] += _PEER * max(-1.5, min(scores[peer][model], 4)) / len(places)
        model = max(final, key=final.__getitem__)
        kind, score = "api" if model == "function" else "flag", round(final[model], 3)
        if score > 0 or (score > _DOUBTFUL and reading.shapes[places[0]] not in _PLAIN_WORDS):
            for start in (reading.starts[place] for place in places):
                reading.entities.append(
                    Entity(kind, name, start, start + len(name), sure=score > 0)
                )


def _family(message: int, name: str, model: str) -> tuple[int, str, str]:
    """A certain name vouches for its family: a message's macros, or its names of one prefix."""
    return message, model, "" if model == "macro" else name[:3]


def _listed_with(reading: Reading, places: list[int], scored: Container[int]) -> Iterator[int]:
    """The places of like names that only `and`, a comma or such parts from these."""
    joiners = word_set("names", "joiners")
    for place in places:
        for step in (-1, 1):
            peer = place + step
            while reading.words[peer] in joiners and abs(peer - place) < _NEAR:
                peer += step
            if peer in scored and reading.shapes[peer] == reading.shapes[place]:
                yield peer
