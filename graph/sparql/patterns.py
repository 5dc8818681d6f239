"""What a query asks for: its terms, and the values that it gives or compares a property with.

This reads tokens and is no parser. It serves hints, so what it does not recognise it leaves out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile

from ..rdf.vocabulary import PREFIXES, shorten
from .tokens import IRI, STRING

__all__ = ["Constant", "Patterns", "read_patterns"]

_NAME = r"(?:[A-Za-z][\w-]*)?:(?:[\w.-]*[\w-])?"
_TOKEN = re.compile(
    rf"(?P<comment>\#.*)|(?P<string>{STRING})(?:\^\^(?P<datatype>{IRI}|{_NAME})|(?P<tag>@[\w-]+))?"
    rf"|(?P<variable>[?$]\w+)|(?P<iri>{IRI}|{_NAME})|(?P<number>\d+(?:\.\d+)?)|\w+|[<>!]=|\S"
)
_DECLARATION = re.compile(r"(?i)\bprefix\s*([\w.-]*):\s*<([^<>\s]*)>")
_COMPARISONS = {"=", "!=", "<", ">", "<=", ">="}
_BEFORE_OPERAND = {"(", "&", "|"}
_AFTER_OPERAND = {")", "&", "|"}


@dataclass(frozen=True)
class Constant:
    """A literal. `datatype` is prefixed, such as `xsd:date`."""

    text: str
    datatype: str


@dataclass(frozen=True)
class Patterns:
    """IRIs are prefixed where a usual prefix fits, whichever prefix the query gave them."""

    iris: list[str]
    required: list[str]  # those outside OPTIONAL, MINUS and NOT EXISTS
    objects: list[tuple[str, Constant]]  # a property, and a value that it must have
    compared: list[tuple[str, Constant]]  # a property, and a value that it is compared with


@dataclass(frozen=True)
class _Token:
    word: str  # in upper case; empty for a variable, an IRI or a literal
    variable: str = ""
    iri: str = ""
    constant: Constant | None = None
    required: bool = True


def read_patterns(text: str) -> Patterns:
    prefixes = PREFIXES | dict(_DECLARATION.findall(text))
    margin = [_Token("")] * 3
    tokens = [*margin, *_tokens(_DECLARATION.sub("", text), prefixes), *margin]
    objects, compared = [], []
    properties: dict[str, set[str]] = defaultdict(set)  # of which each variable is the object
    for n, token in enumerate(tokens[:-1]):
        following = tokens[n + 1]
        if token.iri and tokens[n - 1].word not in ("|", "^", "!"):
            if following.variable:
                properties[following.variable].add(token.iri)
            elif following.constant and token.required:
                objects.append((token.iri, following.constant))
    for n, token in enumerate(tokens):
        if len(properties.get(token.variable, ())) == 1:
            [name] = properties[token.variable]
            for operator, constant in _comparisons(tokens, n):
                is_required = operator in ("=", "IN") and token.required
                (objects if is_required else compared).append((name, constant))
    iris = [token for token in tokens if token.iri]
    return Patterns(
        list(dict.fromkeys(token.iri for token in iris)),
        list(dict.fromkeys(token.iri for token in iris if token.required)),
        list(dict.fromkeys(objects)),
        list(dict.fromkeys(compared)),
    )


def _comparisons(tokens: list[_Token], n: int) -> Iterator[tuple[str, Constant]]:
    """Each operator and literal with which the bare variable at `n` is compared."""
    before, after = tokens[n - 1].word, tokens[n + 1].word
    if after in _COMPARISONS and before in _BEFORE_OPERAND:
        if (constant := tokens[n + 2].constant) and tokens[n + 3].word in _AFTER_OPERAND:
            yield after, constant
    elif before in _COMPARISONS and after in _AFTER_OPERAND:
        if (constant := tokens[n - 2].constant) and tokens[n - 3].word in _BEFORE_OPERAND:
            yield before, constant
    elif after == "IN" or before == "VALUES":
        start = n + 3 if after == "IN" else n + 2
        listed = takewhile(lambda token: token.constant or token.word == ",", tokens[start:])
        yield from (("IN", token.constant) for token in listed if token.constant)


def _tokens(text: str, prefixes: Mapping[str, str]) -> Iterator[_Token]:
    groups = [True]  # whether each open group is required
    words = ["", ""]
    for found in _TOKEN.finditer(text):
        if found["comment"]:
            continue
        word = found[0].upper()
        if word == "{":
            is_optional = words[-1] in ("OPTIONAL", "MINUS") or words == ["NOT", "EXISTS"]
            groups.append(groups[-1] and not is_optional)
        elif word == "}" and len(groups) > 1:
            groups.pop()
        words = [words[-1], word]
        if found["variable"]:
            yield _Token("", variable=found[0][1:], required=groups[-1])
        elif found["iri"]:
            yield _Token("", iri=_expand(found[0], prefixes), required=groups[-1])
        elif constant := _constant(found, prefixes):
            yield _Token("", constant=constant)
        else:
            yield _Token(word)


def _constant(found: re.Match[str], prefixes: Mapping[str, str]) -> Constant | None:
    if found["number"]:
        return Constant(found[0], "xsd:decimal" if "." in found[0] else "xsd:integer")
    if found[0] in ("true", "false"):
        return Constant(found[0], "xsd:boolean")
    if not (string := found["string"]):
        return None
    quotes = 3 if len(string) >= 6 and string[0] * 3 == string[:3] else 1
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    text = re.sub(r"\\([ntr\"'\\])", lambda e: escapes.get(e[1], e[1]), string[quotes:-quotes])
    if found["datatype"]:
        return Constant(text, _expand(found["datatype"], prefixes))
    return Constant(text, "rdf:langString" if found["tag"] else "xsd:string")


def _expand(name: str, prefixes: Mapping[str, str]) -> str:
    if name.startswith("<"):
        return shorten(name[1:-1])
    prefix, _, rest = name.partition(":")
    return shorten(prefixes[prefix] + rest) if prefix in prefixes else name
