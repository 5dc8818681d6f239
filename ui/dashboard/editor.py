"""The SPARQL editor. data/editor.js fills it, and puts what is typed in it into the URL."""

from urllib.parse import quote

import streamlit as st
from code_editor import code_editor

from ...graph import KnowledgeGraph
from .markup import here, tag

__all__ = ["editor"]

_RUN = {
    "name": "Run (Ctrl+Enter)", "feather": "Play", "hasText": True, "alwaysOn": True,
    "primary": True, "commands": ["submit"], "style": {"bottom": "0.4rem", "right": "0.6rem"},
}  # fmt: skip


def editor(saved: str) -> None:
    """It holds the URL's `draft`, or else its `text`, or else the `saved` query."""
    completions = [
        {"caption": term.name, "value": term.name, "meta": term.kind, "docText": term.comment}
        for term in KnowledgeGraph.vocabulary()
    ]
    code_editor(  # its default theme would ask for a web font
        "", lang="sparql", height=[12, 22], key="editor",  # pyright: ignore
        completions=completions, buttons=[_RUN],
        props={"theme": "github", "scrollMargin": [0, 0], "enableSnippets": False},
        options={"showLineNumbers": True, "wrap": True, "fontSize": 13, "behavioursEnabled": False},
    )  # fmt: skip
    advice = ["Type ck: for the terms, and Tab to take one."]
    if st.query_params.get("draft"):
        discard = tag("a", "Discard the edits", href=here(draft=None))
        advice = ["These edits have not been run, so the results are those of before. ", discard]
    st.html(tag("p", *advice, css="note", **{"data-saved-query": quote(saved)}))
