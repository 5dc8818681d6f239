"""What every page has: the bar, the styles, the address and the handling of mistakes."""

from collections.abc import Callable
from importlib.resources import files
from urllib.parse import quote

import streamlit as st
from markupsafe import Markup

from ...graph import CommitkgError, KnowledgeGraph
from . import (
    backtest,
    bug,
    entity,
    evidence,
    explore,
    fields,
    impact,
    overview,
    releases,
    search,
    sources,
    workbench,
)
from .markup import KINDS, join, tag, url
from .mistakes import mistake
from .site import Site

__all__ = ["draw"]

_PAGES: dict[str, Callable[[KnowledgeGraph], None]] = {
    "": overview.draw,
    "search": search.draw,
    "show": entity.draw,
    "evidence": evidence.draw,
    "explore": explore.draw,
    "impact": impact.draw,
    "backtest": backtest.draw,
    "bug": bug.draw,
    "releases": releases.draw,
    "query": workbench.draw,
}
_TABS = {
    "": "Overview", "explore": "Explore", "impact": "Impact", "bug": "Bugs",
    "releases": "Releases", "query": "SPARQL", "sources": "Sources",
}  # fmt: skip
_DATA = files("commitkg.data")
_STYLE = (_DATA / "dashboard.css").read_text("utf-8") + "".join(
    f".{kind} {{ --kind: {colour}; --shape: var(--{shape}) }}"
    for kind, (colour, shape) in KINDS.items()
)
_SCRIPT = "".join((_DATA / name).read_text("utf-8") for name in ("dashboard.js", "editor.js"))
_LOGO = "data:image/svg+xml," + quote((_DATA / "dashboard.svg").read_text("utf-8"))
_BAR = Markup(
    '<header class="bar"><a class="brand" href="/"><img alt="" src="{}">commitkg</a><nav>{}</nav>'
    '<input type="search" aria-label="Search" autocomplete="off" spellcheck="false"'
    ' placeholder="Ask a question, or search for anything"></header>'
).format(_LOGO, join(tag("a", title, href=url(page)) for page, title in _TABS.items()))


def draw(site: Site) -> None:
    """Draw the page that the URL names."""
    pages = [*_PAGES, "sources"]
    page = asked if (asked := st.query_params.get("page", "")) in pages else ""
    st.set_page_config(page_title="commitkg", layout="wide", page_icon=_LOGO)
    st.session_state.version = site.refresh()
    st.html(f"<style>{_STYLE}</style>")
    st.html(f'<style>.bar nav a[href="{url(page)}"] {{ --current: 1 }}</style>')
    with st.container(key="frame"):
        # The bar is the same on every page, so its search box keeps the focus while pages change.
        st.html(_BAR)
        st.html(f"<script type=module>{_SCRIPT}</script>", unsafe_allow_javascript=True)
        _follow_ingests(site)
    # Each page has a place of its own, so that the last one is gone before this one is drawn.
    places = {name: st.container() if name == page else st.empty() for name in pages}
    with places[page]:
        try:
            fields.begin()
            if page != asked:
                raise CommitkgError(f"There is no page {asked!r}. The bar above has them all.")
            if page in _PAGES and st.session_state.version is not None:
                _PAGES[page](site.current())
            else:
                sources.draw(site)
        except CommitkgError as error:
            mistake(error)


@st.fragment(run_every=5)
def _follow_ingests(site: Site) -> None:
    if site.refresh() != st.session_state.version:
        st.rerun()
