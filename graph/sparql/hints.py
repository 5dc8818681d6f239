"""Why a query may not give what its author meant. SPARQL itself answers a mistake with no rows."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import pyoxigraph as ox

from ..rdf.vocabulary import Term, terms
from ..snapshot import BASE, Snapshot
from .contents import FEW, is_used, node, values_of
from .patterns import Constant, Patterns, read_patterns
from .results import Result

__all__ = ["hints"]

_LONGEST = 20_000  # characters of a query: a longer one was written by a program
_SEARCHED = 100_000  # values, for one that is like the query's
_MOST_VALUES = 5  # that are looked for
_LABEL = Term("rdfs:label", "property", "", (), ("xsd:string",), True)
_NUMBERS = {"xsd:integer", "xsd:decimal", "xsd:double", "xsd:float", "xsd:int", "xsd:long"}
_EMPTY = re.compile(r"^# @empty (.*)$", re.M)
_NOTHING_FITS = (
    "Nothing fits all of the query's patterns and filters together. Check each property's "
    "direction in the schema, or take patterns out until rows appear."
)


def hints(snapshot: Snapshot, result: Result) -> list[str]:
    """The query's unknown terms and wrong datatypes. An empty result always gets a reason."""
    if len(result.query) > _LONGEST:
        return []
    patterns = read_patterns(result.query)
    mistakes = [*_unknown_terms(patterns), *_wrong_datatypes(patterns)]
    if mistakes or result.cut or not _is_blank(result):
        return mistakes
    found = [*_absent_terms(snapshot, patterns), *_absent_iris(snapshot, patterns)]
    found = found or _EMPTY.findall(result.query) or list(_absent_values(snapshot, patterns))
    return found or ([_NOTHING_FITS] if len(result) == 0 else [])


def _is_blank(result: Result) -> bool:
    """No rows, a false ASK, or the one row of zeros that counting nothing gives."""
    return not result or (len(result) == 1 and all(value in (0, None) for value in result[0]))


def _vocabulary() -> dict[str, Term]:
    return {term.name: term for term in [*terms(), _LABEL]}


def _unknown_terms(patterns: Patterns) -> Iterator[str]:
    known = _vocabulary()
    for name in patterns.iris:
        if name.startswith(("ck:", "rdfs:")) and name not in known and not name.endswith(":"):
            local = {term.partition(":")[2]: term for term in known}
            near = [local[match] for match in _nearest(name.partition(":")[2], local)]
            advice = _did_you_mean(near) or " The schema lists the terms."
            yield f"{name} is not a term of the graph.{advice}"


def _wrong_datatypes(patterns: Patterns) -> Iterator[str]:
    known = _vocabulary()
    for name, constant in [*patterns.objects, *patterns.compared]:
        if name not in known or not known[name].range:
            continue
        wanted, text = known[name].range[0], _quoted(constant.text)
        if not wanted.startswith("xsd:"):
            yield f"{name} links to a node, not to a value. Write {name}/rdfs:label for {text}."
        elif wanted != constant.datatype and not {wanted, constant.datatype} <= _NUMBERS:
            yield (
                f"{name} is an {wanted}, which never matches an {constant.datatype}. "
                f"Write a value such as {_example(constant, wanted)}."
            )


def _example(constant: Constant, datatype: str) -> str:
    """The constant in that datatype, or else any value of it."""
    text = constant.text
    if datatype == "xsd:dateTime":
        start = "2024-01-01T00:00:00"
        given = re.match(r"\d{4}(-\d\d(-\d\d(T\d\d:\d\d:\d\d)?)?)?", text)
        moment = given[0] + start[len(given[0]) :] if given else start
        return f'"{moment}Z"^^xsd:dateTime'
    if datatype == "xsd:boolean":
        return "false" if text.lower() in ("false", "0") else "true"
    if datatype == "xsd:integer":
        return text if text.isdecimal() else "10"
    return _quoted(text)


def _absent_terms(snapshot: Snapshot, patterns: Patterns) -> Iterator[str]:
    known = _vocabulary()
    absent = [name for name in patterns.required if name in known and not is_used(snapshot, name)]
    if not absent:
        return
    yield f"The graph has no {' and no '.join(absent[:3])}, which this query asks for."
    yield from (f"{name}: {known[name].comment}" for name in absent[:3])
    if not is_used(snapshot, "ck:Repository"):
        yield "The graph was read from texts alone. Ingest their repository for what they omit."
        return
    for note in snapshot.store.quads_for_pattern(None, node("ck:note"), None):
        if (source := str(note.subject.value)).startswith(BASE + "repository/"):  # type: ignore
            yield f"{source.rpartition('/')[2]}: {note.object.value}"  # type: ignore


def _absent_iris(snapshot: Snapshot, patterns: Patterns) -> Iterator[str]:
    for name in patterns.required:
        with suppress(ValueError):  # a relative IRI
            if name.startswith(("ck:", "xsd:")) or is_used(snapshot, name):
                continue
            if name.startswith("role:"):
                yield f"No commit has the trailer {name}."
            elif name.startswith(BASE):
                yield f"The graph has no node <{name}>. Find a node by its rdfs:label."
            else:
                yield f"The graph has no {name}. Nothing is inferred, so use the ck: terms."


def _absent_values(snapshot: Snapshot, patterns: Patterns) -> Iterator[str]:
    known = _vocabulary()
    for name, constant in patterns.objects[:_MOST_VALUES]:
        if name not in known or constant.datatype not in ("xsd:string", "xsd:boolean"):
            continue
        literal = ox.Literal(constant.text, datatype=node(constant.datatype))
        if next(snapshot.store.quads_for_pattern(None, node(name), literal), None) is not None:
            continue
        if constant.datatype == "xsd:boolean":
            yield (
                f"No {name} is {constant.text}. {known[name].comment} "
                "FILTER NOT EXISTS finds the nodes that lack a property."
            )
        else:
            yield f"No {name} is {_quoted(constant.text)}.{_other_values(snapshot, name, constant)}"


def _other_values(snapshot: Snapshot, name: str, constant: Constant) -> str:
    if name == "ck:message":
        return " To find words in it, use FILTER CONTAINS."
    values = values_of(snapshot, name, _SEARCHED)
    if len(values) <= FEW:
        return f" Its values are {', '.join(map(_quoted, sorted(values)))}."
    paths = [value for value in values if value.endswith("/" + constant.text)]
    return _did_you_mean(map(_quoted, paths[:3] or _nearest(constant.text, values)))


def _nearest(word: str, choices: Iterable[str]) -> list[str]:
    from rapidfuzz import fuzz, process

    found = process.extract(
        word, list(choices), scorer=fuzz.ratio, processor=str.lower, limit=3, score_cutoff=65
    )
    return [choice for choice, score, _ in found if score >= found[0][1] - 5]


def _did_you_mean(names: Iterable[str]) -> str:
    listed = " or ".join(names)
    return f" Did you mean {listed}?" if listed else ""


def _quoted(text: str) -> str:
    return json.dumps(text[:200], ensure_ascii=False)
