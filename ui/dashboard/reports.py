"""The top of an answer, with the means to take it away, and prose that is meant for publishing."""

import re
from collections.abc import Iterable

import streamlit as st
from markupsafe import Markup

from ...graph import Document, Report, Span
from ..render import as_markdown
from .markup import facts, here, join, outside, tag
from .tables import card

__all__ = ["document", "summary", "take_away"]

_ELEMENTS = {"plain": "span", "strong": "strong", "code": "code"}
_ITEMS_DRAWN = 300


def summary(report: Report, *, homes: Iterable[str] = ()) -> None:
    """A card with a report's title and facts. `homes` are the repositories that it is about."""
    names = ", ".join(sorted(set(homes)))
    with card(report.title, names and f"In {names}."):
        st.html(facts(report))
        take_away(report)


def take_away(report: Report, *, name: str = "markdown") -> None:
    """The whole report as Markdown, to copy or to download. `name` is its parameter in the URL."""
    is_open = bool(st.query_params.get(name))
    file = "-".join(re.findall(r"[\w.]+", report.title.lower()))[:80] + ".md"
    with st.container(horizontal=True, vertical_alignment="center"):
        text = "Hide the Markdown" if is_open else "Copy as Markdown"
        toggle = tag("a", text, href=here(**{name: None if is_open else 1}), css="stay")
        st.html(toggle, width="content")
        st.download_button(
            "Markdown", lambda: as_markdown(report), file, "text/markdown", key=f"download-{name}",
            on_click="ignore", icon=":material/download:", type="tertiary",
        )  # fmt: skip
    if is_open:
        st.code(as_markdown(report), language=None, wrap_lines=True, height=360)


def document(prose: Document) -> Markup:
    """Its paragraphs and chapters, without its title."""
    parts = [tag("p", _line(line)) for line in prose.paragraphs]
    for chapter in prose.chapters:
        items = [
            tag("li", _line(item.line), tag("ul", *(tag("li", _line(d)) for d in item.details)))
            for item in chapter.items[:_ITEMS_DRAWN]
        ]
        parts += [tag("h3", chapter.title), tag("ul", *items)]
        if more := len(chapter.items) - len(items):
            parts.append(tag("p", f"The Markdown has {more:,} more.", css="note"))
        parts += [tag("p", _line(line)) for line in chapter.paragraphs]
    return tag("div", *parts, css="document")


def _line(spans: list[Span]) -> Markup:
    return join(
        tag(_ELEMENTS[span.style], outside(span.text, span.url) if span.url else span.text)
        for span in spans
    )
