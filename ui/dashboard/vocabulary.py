"""The schema: as a list to read beside the editor, and as a diagram."""

import streamlit as st
from markupsafe import Markup

from ...graph import KnowledgeGraph, TermInUse
from .markup import KINDS, join, style_of, tag

__all__ = ["diagram", "reference"]


def reference(kg: KnowledgeGraph) -> None:
    """Each class opens to its properties. Those that this graph does not use come last."""
    terms = sorted(kg.terms_in_use(), key=lambda entry: not entry.used)
    classes = [
        tag(
            "details",
            tag("summary", _name(entry)),
            tag("p", entry.term.comment, css="note"),
            *(_property(other) for other in terms if entry.term.name in other.term.domain),
        )
        for entry in terms
        if entry.term.kind == "class"
    ]
    st.html(
        tag("div", tag("p", "Every node has an rdfs:label.", css="note"), *classes, css="terms")
    )


def _name(entry: TermInUse) -> Markup:
    unused = "" if entry.used else tag("i", " not in this graph", css="note")
    return join([tag("code", entry.term.name), unused])


def _property(entry: TermInUse) -> Markup:
    term = entry.term
    amount = "" if term.single else ", may repeat"
    values = join((tag("code", value) for value in entry.values), ", ")
    return tag(
        "section",
        tag("p", _name(entry), tag("span", f" → {' or '.join(term.range)}{amount}", css="range")),
        tag("p", term.comment, css="note"),
        tag("p", "Values here: ", values, css="note") if values else "",
    )


def diagram() -> str:
    """The vocabulary in Graphviz's language: a box for each class, an arrow for each link."""
    terms = KnowledgeGraph.vocabulary()
    boxes: dict[str, list[str]] = {term.name: [] for term in terms if term.kind == "class"}
    arrows: dict[tuple[str, str], list[str]] = {}
    for term in terms:
        classes = [name for name in term.range if name in boxes]
        for source in (name for name in term.domain if name in boxes):
            targets = [source] if term.range == term.domain else classes
            # A link to its own class, or one that most classes have, is a line and not an arrow.
            if targets in ([], [source]) or len(term.domain) > 2:
                boxes[source].append(" → ".join([term.name, *targets[:1]]))
            else:
                for target in targets:
                    arrows.setdefault((source, target), []).append(term.name)
    lines = [
        "bgcolor=transparent; rankdir=LR; nodesep=0.1; ranksep=1",
        'edge [color="#8792a8", fontsize=10]',
        "node [shape=Mrecord, style=filled, fontsize=10, height=0.3]",
    ]
    for name, values in boxes.items():
        colour = KINDS[style_of(name.removeprefix("ck:").lower())][0]
        label = "|".join(filter(None, [name, "".join(value + r"\l" for value in values)]))
        lines.append(f'"{name}" [label="{label}", color="{colour}", fillcolor="{colour}22"]')
    for (source, target), names in arrows.items():
        label = r"\n".join(names)
        lines.append(f'"{source}" -> "{target}" [label="{label}"]')
    return "digraph {" + "\n".join(lines) + "}"
