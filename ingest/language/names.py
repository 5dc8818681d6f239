"""Which names are flags or functions: a linear model over a name's parts and its context.

The weights are those that names.toml sets, plus those in weights.txt, which are learnt from what
the code of other repositories says of the names in their messages.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cache, lru_cache

from ..model import EntityKind
from .entity import Entity
from .rules import from_vendors, pattern, read_rules, rules, vocabulary, word_set
from .tokens import BREAK, Tokens

__all__ = ["candidates", "context_features", "find_names", "models_for", "name_features", "topics"]

_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_QUALIFIER = re.compile(r".*[:.#]")
_QUOTES = frozenset("`'\"‘’“”")
_MAX_CONTEXTS = 6  # how many occurrences of a name in a message are looked at
_NEAR = 7  # words either side
_PEER_SHARE = 0.5  # the share of a score that passes to a name in the same list
_PLAIN_WORDS = ("<word>", "<title>")
_CERTAIN = 4.0  # above this score, a name raises the scores of its family
_DOUBTFUL = -6.0  # below this score, a name is not even offered to the repository to confirm


def name_features(name: str, shape: str) -> set[str]:
    """The features of a name's own spelling."""
    common, verbs = vocabulary("common"), word_set("names", "verbs")
    own = _QUALIFIER.sub("", name) if shape in ("<scoped>", "<member>") else name
    parts = " ".join(_PARTS.findall(own)).lower().split(" ")
    first, last, lower = parts[0], parts[-1], own.lower()
    style = "upper" if own.isupper() else "capital" if own[0].isupper() else "lower"
    if "_" in own:
        style += "_"
    if own != name and name[0].isupper():
        style += "."
    # For each part: a verb, another everyday word, or neither.
    classes = "".join(["v" if p in verbs else "w" if p in common else "x" for p in parts])
    verb = min(classes.index("v"), 2) if "v" in classes else "none"
    features = {
        shape, shape + style, f"{shape}{min(len(parts), 5)}", f"{shape}verb:{verb}",
        f"{shape}classes:{classes[:4]}", "first:" + first, "last:" + last, "start:" + lower[:3],
        f"{style}first:{first}", f"{style}last:{last}",
        *["part:" + part for part in parts], *["ending:" + lower[-n:] for n in (1, 2, 3, 4)],
    }  # fmt: skip
    if len(parts) > 1:
        features.update(("second:" + parts[1], "last-but-one:" + parts[-2]))
    if "." in name:
        owner, *_, tail = name.split(".")
        features |= {f"owner:{owner}", f"owner:length{len(owner)}", f"dotted:{style}"}
        features |= {"dotted:extension"} if len(tail) < 4 and tail not in common else set()
    marks = (
        last in verbs and "verb:last",
        any(p.startswith(("get", "set", "is")) for p in parts if p not in common) and "verb:glued",
        first not in common and f"{shape}prefixed:{verb}",
        own[0] == "_" and f"{shape}leading:_",
        own[0] != "_" == own[-1] and f"{shape}trailing:_",
        shape == "<camel>" and f"family:{first}",
        verb == "none" and name.lower() in common and "everyday:word",
        len(name) > 5 and name.lower() not in common and f"{shape}rare:long",
        name in word_set("names", "functions") and "known:function",
        own in word_set("names", "methods") and "known:method",
        own in word_set("names", "types") and "known:type",
        name in word_set("names", "everyday") and "known:everyday",
        name in word_set("names", "variables") and "known:variable",
        name.startswith("std::") and "scope:std",
    )
    features.update(mark for mark in marks if mark)
    for mark, source in rules("names")["spellings"].get(shape, {}).items():
        if pattern(source).search(name):
            features.add(f"spelling:{mark}")
    return features


def _surroundings(tokens: Tokens, place: int) -> list[str]:
    """The features of the text around one token."""
    words, shapes, start = tokens.words, tokens.shapes, tokens.starts[place]
    end = start + len(tokens.forms[place])
    left, right = place - 1, place + 1
    features = [f"touched:{tokens.text[start - 1 : start].strip()}".rstrip("\0")]
    features.append(_bracket(tokens.text[end : end + 4]))
    features.append(shapes[place] + features[-1])
    if words[right] == "(" and pattern(rules("names")["arguments"]).match(tokens.text, end):
        features.append(f"{shapes[place]}call:code")
    if words[left] == BREAK or "\n" in tokens.text[tokens.starts[left] : start]:
        features.append(f"{shapes[place]}opens:{words[right] if words[right] in ':(' else ''}")
    while words[left] in _QUOTES and words[right] in _QUOTES and right < place + 3:
        left, right = left - 1, right + 1
        features.append("quoted")
    before, after = words[left : left - _NEAR : -1], words[right : right + _NEAR]
    features.append(f"between:{before[0]}+{after[0]}")
    for side, near, shape in (("before", before, shapes[left]), ("after", after, shapes[right])):
        neighbour = f"{side}:{near[0]}"
        features += (neighbour, f"{side}:{shape}", shapes[place] + neighbour)
        if BREAK in near:
            del near[near.index(BREAK) :]
        if len(near) > 1:
            features += (f"{side}2:{near[1]}", f"{neighbour}+{near[1]}")
    return features + ["near:" + word for word in before + after]


def _bracket(following: str) -> str:
    if following.startswith(("()", " ()")):
        return "call:empty"
    if following.startswith("(") and not following.startswith(("(s)", "(es)")):
        return "call:manual" if following[1:] in ("2) ", "3) ", "2).", "3).") else "call:arguments"
    return "touches:" + following[:1].strip()


def candidates(tokens: Tokens) -> dict[tuple[int, str], list[int]]:
    """The places of each name that could be a flag or function, by message and name."""
    words, shapes, forms, starts = tokens.words, tokens.shapes, tokens.forms, tokens.starts
    plain, variables = rules("names")["plain"], word_set("names", "variables")
    places = set(tokens.find({*rules("names")["shapes"], *word_set("names", "functions")}))
    places.update(p for p in tokens.find(map(str.lower, variables)) if forms[p] in variables)
    for cue in tokens.find(word_set("names", "cues")):
        for step in (-1, 1):
            quoted = words[cue + step] in _QUOTES
            place = cue + step * (1 + quoted)
            quoted = quoted and words[place + step] in _QUOTES
            rare = shapes[place] == "<word>" and words[place] not in vocabulary("common")
            called = rare and words[cue] in word_set("names", "calls")
            if quoted or called or shapes[place] in ("<kebab>", "<caps>"):
                places.add(place)
        if words[cue - 1] == "is" and shapes[cue - 2] == "<caps>":
            places.add(cue - 2)
    standard = word_set("names", "functions") | word_set("names", "methods")
    for place in tokens.find(word_set("names", "everyday")):
        for step in (-1, 1):
            if words[place + step] in ("and", "or", "/") and forms[place + 2 * step] in standard:
                places.add(place)
    for mark in tokens.find("($="):
        first = mark if words[mark] == "$" else mark - 1
        if starts[first] + len(forms[first]) == starts[first + 1]:
            places.add(mark + 1 if first == mark else first)
    places.update(
        p for p in tokens.find(["<kebab>"]) if words[p - 1] in _QUOTES or words[p].count("-") > 1
    )

    found = defaultdict(list)
    known, never = {*plain, *rules("names")["shapes"]}, word_set("names", "never")
    for place in sorted(places):
        if shapes[place] in known and not tokens.taken[starts[place]] and forms[place] not in never:
            found[tokens.message_at(starts[place]), forms[place]].append(place)
    return found


def topics(tokens: Tokens) -> dict[int, set[str]]:
    """For each message, the words anywhere in it that tell what it is about."""
    found = defaultdict(set)
    for place in tokens.find(word_set("names", "topics")):
        found[tokens.message_at(tokens.starts[place])].add(f"topic:{tokens.words[place]}")
    return found


def models_for(shape: str) -> list[str]:
    """The models that score a shape of token."""
    return rules("names")["shapes"].get(shape) or rules("names")["plain"][shape]


def context_features(tokens: Tokens, places: list[int], topic: set[str]) -> set[str]:
    """The features of the text around a name, wherever one message has it."""
    return topic.union(*[_surroundings(tokens, place) for place in places[:_MAX_CONTEXTS]])


@cache
def _weights() -> dict[str, dict[str, float]]:
    """For each model, each feature's weight."""
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for line in read_rules("weights.txt").splitlines():
        model, feature, weight = line.split(" ")
        weights[model][feature] = float(weight)
    families = " ".join(from_vendors("functions"))
    for model, groups in rules("names")["weights"].items():
        for weight, slots, values in groups:
            for slot in slots.split() or [""]:
                for value in values.replace("{vendor_functions}", families).split():
                    feature = f"{slot}:{value}" if slot else value
                    weights[model][feature] = weights[model].get(feature, 0) + weight
    return weights


def _weigh(model: str, features: Iterable[str]) -> float:
    return sum(filter(None, map(_weights()[model].get, features)))


@lru_cache(maxsize=1 << 16)
def _own_scores(name: str, shape: str) -> list[tuple[str, float]]:
    features = name_features(name, shape)
    return [(model, _weigh(model, features)) for model in models_for(shape)]


def find_names(tokens: Tokens) -> None:
    """Decide once for each name in a message, from all of its occurrences."""
    found, about = candidates(tokens), topics(tokens)
    scores: dict[int, dict[str, float]] = {}
    for (message, name), places in found.items():
        context = context_features(tokens, places, about[message])
        own = {
            model: round(score + _weigh(model, context), 3)
            for model, score in _own_scores(name, tokens.shapes[places[0]])
        }
        scores.update(dict.fromkeys(places, own))
    certain = {
        _family(message, name, model)
        for (message, name), places in found.items()
        for model, score in scores[places[0]].items()
        if score > _CERTAIN
    }
    # `Lamp.lightWick` shows that a bare `lightWick` is a function too.
    members = {
        (message, _QUALIFIER.sub("", name))
        for (message, name), places in found.items()
        if scores[places[0]].get("function", 0) > 0 and _QUALIFIER.match(name)
    }
    for (message, name), places in found.items():
        final = {
            model: score + (_family(message, name, model) in certain)
            for model, score in scores[places[0]].items()
        }
        if (message, name) in members and "function" in final:
            final["function"] += _CERTAIN
        # Names that are listed together are mostly of one kind.
        for peer in _listed_with(tokens, places, scores):
            for model in final:
                final[model] += _PEER_SHARE * max(-1.5, min(scores[peer][model], 4)) / len(places)
        model = max(final, key=final.__getitem__)
        kind = EntityKind.API if model == "function" else EntityKind.FLAG
        score = round(final[model], 3)
        if score > 0 or (score > _DOUBTFUL and tokens.shapes[places[0]] not in _PLAIN_WORDS):
            for start in (tokens.starts[place] for place in places):
                tokens.entities.append(Entity(kind, name, start, start + len(name), sure=score > 0))


def _family(message: int, name: str, model: str) -> tuple[int, str, str]:
    """The key of the names that score higher when one of them is certain.

    A family is all the macros of a message, or its other names that start with the same letters.
    """
    return message, model, "" if model == "macro" else name[:3]


def _listed_with(tokens: Tokens, places: list[int], scored: Container[int]) -> Iterator[int]:
    """The places of the names of the same shape that stand next to these in a list."""
    joiners = word_set("names", "joiners")
    for place in places:
        for step in (-1, 1):
            peer = place + step
            while tokens.words[peer] in joiners and abs(peer - place) < _NEAR:
                peer += step
            if peer in scored and tokens.shapes[peer] == tokens.shapes[place]:
                yield peer
