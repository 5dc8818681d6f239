"""Small pieces of HTML. `Markup.format` escapes what it is given, so commit text stays text."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

import polars as pl
import streamlit as st
from markupsafe import Markup

from ...graph import CommitkgError, Kind
from ..text import plain

__all__ = [
    "KINDS", "badge", "button", "heading", "here", "highlight", "join", "link", "note",
    "outside", "style_of", "tabs", "tag", "url",
]  # fmt: skip

_CHANGE_ID = re.compile("I[0-9a-f]{40}")
_LONG_PATH = 56  # characters
# Each kind's colour, which suits both themes, and its shape.
KINDS = {
    "commit": ("#8792a8", "ellipse"),
    "change": ("#6b7fb8", "octagon"),
    "file": ("#4a94f0", "round-rectangle"),
    "person": ("#f08c4a", "ellipse"),
    "ticket": ("#d9ae2c", "diamond"),
    "flag": ("#e0609e", "triangle"),
    "api": ("#9a75ea", "hexagon"),
    "function": ("#c77dd8", "round-rectangle"),
    "class": ("#5f6fe0", "pentagon"),
    "folder": ("#3579c4", "octagon"),
    "lines": ("#4a94f0", "vee"),
    "release": ("#2bb08a", "star"),
    "branch": ("#35aed0", "vee"),
    "changelist": ("#a58a6f", "octagon"),
    "filename": ("#8fb4dd", "round-rectangle"),
    "test": ("#3fb950", "hexagon"),
    "hardware": ("#e25c5c", "pentagon"),
    "review": ("#35aed0", "diamond"),
    "other": ("#8bb04a", "pentagon"),
}


def style_of(kind: str) -> str:
    return kind if kind in KINDS else "other"


def url(page: Any = "", **params: Any) -> str:
    # A page is a parameter: under a path, Streamlit probes for its root and logs errors.
    given = {name: value for name, value in ({"page": page} | params).items() if value}
    return "/?" + urlencode(given, doseq=True, safe="/")


def here(**changes: Any) -> str:
    """This view's URL, with some parameters changed. None drops one."""
    return url(**{name: st.query_params.get_all(name) for name in st.query_params} | changes)


def tag(name: str, *content: object, **attributes: object) -> Markup:
    """An element. `css` is its class; an attribute that is empty is left out."""
    attributes["class"] = attributes.pop("css", None)
    pairs = Markup().join(Markup(' {}="{}"').format(k, v) for k, v in attributes.items() if v)
    return Markup("<{0}{1}>{2}</{0}>").format(name, pairs, join(content))


def join(parts: Iterable[object], separator: str = "") -> Markup:
    return Markup(separator).join(p if isinstance(p, Markup) else plain(str(p)) for p in parts)


def link(text: object, id: str | None) -> Markup:
    """A name that opens its node's page, or another view if `id` is that view's URL."""
    if not id:
        return join([text])
    if id.startswith("/?"):
        return tag("a", text, href=id)
    kind = id.partition("/")[0]
    return tag("a", _fitted(str(text), kind), href=url("show", name=id), css=style_of(kind))


def _fitted(name: str, kind: str) -> Markup:
    """A Change-Id is cut to the length of a short sha, and a long path may break at a slash."""
    if kind == Kind.COMMIT and _CHANGE_ID.fullmatch(name):
        return join([name[:10], "…"])
    if kind == Kind.FILE and len(name) > _LONG_PATH:
        return Markup("/<wbr>").join(plain(name).split("/"))
    return join([name])


def outside(text: str, address: str, css: str = "") -> Markup:
    """A link to a tracker or a forge."""
    if not address.startswith(("https://", "http://")):
        return join([text])
    return tag("a", text, href=address, target="_blank", rel="noreferrer", css=f"outside {css}")


def button(text: str, address: str) -> Markup:
    return tag("a", text, href=address, css="button")


def badge(kind: str) -> Markup:
    return tag(
        "span", "API" if kind == Kind.API else kind.capitalize(), css=f"badge {style_of(kind)}"
    )


def heading(title: str, lead: object = "", actions: Iterable[Markup] = ()) -> None:
    """The top of a page, and its name in the browser's history."""
    st.set_page_config(page_title=f"{plain(title)[:80]} · commitkg")
    text = tag("div", tag("h1", title), tag("p", lead))
    st.html(tag("div", text, tag("div", *actions, css="actions"), css="heading"))


def note(*content: object, css: str = "note") -> None:
    st.html(tag("div", *content, css=css))


def tabs(name: str, titles: dict[str, str]) -> str:
    """Links that set the parameter `name`, and its value, which by default is the first."""
    chosen = st.query_params.get(name) or next(iter(titles))
    links = [
        tag("a", title, href=here(**{name: key}), css="stay current" if key == chosen else "stay")
        for key, title in titles.items()
    ]
    note(*links, css="tabs")
    if chosen not in titles:
        raise CommitkgError(f"There is no tab {chosen!r}. Choose one above.")
    return chosen


def highlight(text: str, spans: pl.DataFrame) -> Markup:
    """`text` with its spans (start, end, kind, target; in order) marked and linked."""
    parts: list[object] = []
    done = 0
    for start, end, kind, target in spans.select("start", "end", "kind", "target").iter_rows():
        if done <= start and end <= len(text):
            marked = tag("mark", link(text[start:end], target), css=style_of(kind), title=kind)
            parts += [text[done:start], marked]
            done = end
    return tag("div", *parts, text[done:], css="message")
