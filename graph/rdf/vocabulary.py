"""The classes and properties of data/vocabulary.ttl, and the prefixes that every query may use."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pyoxigraph as ox

from ... import data
from ..snapshot import BASE, NS

__all__ = ["PREFIXES", "Term", "shorten", "terms"]

PREFIXES = {
    "ck": NS,
    "role": BASE + "role#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "doap": "http://usefulinc.com/ns/doap#",
    "dcterms": "http://purl.org/dc/terms/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
}


@dataclass(frozen=True)
class Term:
    """A class or a property, as `kind` says. Names are prefixed, such as `ck:author`."""

    name: str
    kind: str
    comment: str
    domain: tuple[str, ...]
    range: tuple[str, ...]
    single: bool  # a node has at most one value of it


def shorten(iri: str) -> str:
    """The IRI with a usual prefix, if one fits."""
    for prefix, namespace in PREFIXES.items():
        if iri.startswith(namespace):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return iri


@cache
def terms() -> list[Term]:
    """Every `ck:` term, in the file's order."""
    said: dict[str, dict[str, list[str]]] = {}
    for triple in ox.parse(path=Path(data.__file__).with_name("vocabulary.ttl")):
        subject, predicate, value = (shorten(part.value) for part in triple.triple)  # type: ignore
        key = re.split("[/:]", predicate)[-1].removesuffix("Includes")
        said.setdefault(subject, {}).setdefault(key, []).append(value)
    return [
        Term(
            name,
            "class" if name[3].isupper() else "property",
            " ".join(about.get("comment", ())),
            tuple(about.get("domain", ())),
            tuple(about.get("range", ())),
            "owl:FunctionalProperty" in about["type"],
        )
        for name, about in said.items()
        if name.startswith("ck:") and name != "ck:"
    ]
