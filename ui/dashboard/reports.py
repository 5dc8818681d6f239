"""The parts of a report that are not tables: its facts, its Markdown and its release notes."""

import re
from collections.abc import Iterable
from dataclasses import replace

import polars as pl
import streamlit as st
from markupsafe import Markup

from ...graph import Document, Fact, Report, Span
from ..render import as_markdown
from .markup import here, join, link, outside, tag
from .mistakes import for_pages
from .tables import card

__all__ = ["document", "facts", "summary", "offer_markdown"]

_ELEMENTS = {"plain": "span", "strong": "strong", "code": "code"}
_ITEMS_DRAWN = 300
_LINKED_ROWS = 200


def summary(report: Report, *, homes: Iterable[str] = ()) -> None:
    """A card with a report's title and facts. `homes` are the repositories that it is about."""
    names = ", ".join(sorted(set(homes)))
    with card(report.title, names and f"In {names}."):
        st.html(facts(report))
        offer_markdown(report)


def facts(report: Report) -> Markup:
    """A report's facts as a list. A name that its tables link to is a link here too."""
    ids: dict[str, str] = {}
    for rows in (part.rows.head(_LINKED_ROWS) for part in report.sections):
        for name in rows.columns:
            if f"{name}_id" in rows.columns and rows[name].dtype == pl.String:
                ids = dict(rows[name, f"{name}_id"].drop_nulls().rows()) | ids

    def value(fact: Fact) -> Markup:
        if fact.name == "Note":
            fact = replace(fact, value=for_pages(fact.value))
        # A bare number is more likely a count than a name.
        names = [name for name in ids if name in fact.value and not name.isdecimal()]
        pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        if not names or (fact.id and fact.id not in map(ids.get, names)):
            return link(fact.value, fact.id)
        parts = re.split(rf"(?<![\w./-])({pattern})(?![\w/-]|\.\w)", fact.value)
        return join(link(part, ids.get(part)) for part in parts)

    lines = [fact for fact in report.facts if fact.name != "Message"]
    return tag("dl", *(tag("dt", fact.name) + tag("dd", value(fact)) for fact in lines))


def offer_markdown(report: Report, *, name: str = "markdown") -> None:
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
