"""Which names are flags or functions: a linear model over a name's parts and its context.

The weights are those that names.toml sets, plus those in weights.txt, which are learnt from what
the code of other repositories says of the names in their messages.
"""

import re
from collections import defaultdict
from functools import cache, lru_cache

from .entity import Entity
from .reading import BREAK, Reading
from .rules import read_rules, rules, word_set

__all__ = ["candidates", "context_features", "find_names", "name_features"]

_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_QUALIFIER = re.compile(r".*[:.#]")
_QUOTES = frozenset("`'\"‘’“”")
_NEAR = 7  # words either side
_DOUBTFUL = -4.0  # below this score, a name is not even offered to the repository to confirm


@lru_cache(maxsize=1 << 16)
def name_features(name: str, shape: str) -> frozenset[str]:
    """What a name is made of."""
    own = _QUALIFIER.sub("", name) if shape in ("<scoped>", "<member>") else name
    parts = [part.lower() for part in _PARTS.findall(own)] or [""]
    style = "upper" if own.isupper() else "capital" if own[0].isupper() else "lower"
    features = {shape, f"{shape}{style}", f"{shape}{min(len(parts), 5)}"}
    features |= {f"first:{parts[0]}", f"last:{parts[-1]}", *(f"part:{part}" for part in parts)}
    features |= {f"second:{part}" for part in parts[1:2]} | {f"ending:{own[-2:].lower()}"}
    verbs = [part in word_set("names", "verbs") for part in parts]
    if any(verbs):
        features.add(f"{shape}verb:{min(verbs.index(True), 2)}")
        features.add("verb:last" if verbs[-1] else "verb:inside")
    if own.endswith("_"):
        features.add("trailing:_")
    if name in word_set("names", "functions"):
        features.add("known:function")
    if name in word_set("names", "variables"):
        features.add("known:variable")
    return frozenset(features)


def context_features(reading: Reading, place: int) -> list[str]:
    """What stands around one token."""
    words, start = reading.words, reading.starts[place]
    end = start + len(reading.forms[place])
    left, right = place - 1, place + 1
    features = []
    if words[left] in _QUOTES and words[right] in _QUOTES:
        left, right = left - 1, right + 1
        features.append("quoted")
    if words[right] == "(":
        features.append(_bracket(reading.text[end : end + 4]))
    else:
        features.append(f"touches:{reading.text[end : end + 1].strip()}")
    features.append(f"touched:{reading.text[start - 1 : start].strip(chr(32))}".rstrip())
    for side, near in (
        ("before", words[left : left - _NEAR : -1]),
        ("after", words[right : right + _NEAR]),
    ):
        features.append(f"{side}:{near[0]}")
        if BREAK in near:
            del near[near.index(BREAK) :]
        if len(near) > 1:
            features += (f"{side}2:{near[1]}", f"{side}:{near[0]}+{near[1]}")
        features += [f"near:{word}" for word in near]
    return features


def _bracket(text: str) -> str:
    if text.startswith(("()", " ()")):
        return "call:empty"
    return "call:arguments" if text[0] == "(" and not text.startswith(("(s)", "(es)")) else "aside"


def candidates(reading: Reading) -> dict[tuple[int, str], list[int]]:
    """The places of each name that could be a flag or function, by message and name."""
    words, shapes, forms = reading.words, reading.shapes, reading.forms
    always = {shape for shape, kinds in rules("names")["shapes"].items() if kinds}
    places = set(reading.find(always | word_set("names", "functions")))
    places.update(p for p in reading.find(["<caps>"]) if forms[p] in word_set("names", "variables"))
    plain = word_set("names", "plain")
    for cue in reading.find(word_set("names", "cues")):
        for step in (-1, 1):
            quoted = words[cue + step] in _QUOTES
            place = cue + step * (1 + quoted)
            if shapes[place] in plain and (quoted or shapes[place] in ("<kebab>", "<caps>")):
                places.add(place)
    for mark in reading.find("($="):
        place = mark + 1 if words[mark] == "$" else mark - 1
        first = min(place, mark)
        touching = reading.starts[first] + len(forms[first]) == reading.starts[first + 1]
        if touching and shapes[place] in (plain if words[mark] == "(" else ("<caps>", "<kebab>")):
            places.add(place)
    found = defaultdict(list)
    for place in sorted(places):
        start = reading.starts[place]
        if not reading.taken[start] and forms[place] not in word_set("names", "never"):
            found[reading.message_at(start), forms[place]].append(place)
    return found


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
    weights, shapes = _weights(), rules("names")["shapes"]
    for (_, name), places in candidates(reading).items():
        shape = reading.shapes[places[0]]
        features = name_features(name, shape).union(*(context_features(reading, p) for p in places))
        scores = {
            model: round(sum(filter(None, map(weights[model].get, features))), 3)
            for model in shapes.get(shape) or rules("names")["plain-shapes"][shape]
        }
        best = max(scores, key=scores.__getitem__)
        for model in [best] if scores[best] > 0 else scores:
            if scores[model] > 0 or (scores[model] > _DOUBTFUL and shape in shapes):
                kind = "api" if model == "function" else "flag"
                for place in places:
                    start = reading.starts[place]
                    sure = scores[model] > 0
                    reading.entities.append(Entity(kind, name, start, start + len(name), sure=sure))
