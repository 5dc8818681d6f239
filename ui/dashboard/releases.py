"""What one release or branch has that another lacks."""

import streamlit as st

from ...graph import KnowledgeGraph
from . import fields
from .markup import button, facts, heading, here, note
from .site import ask
from .tables import card, sections

__all__ = ["draw"]


def draw(kg: KnowledgeGraph) -> None:
    heading(
        "Releases",
        "The changes in one release or branch that another lacks. Ports count as present.",
    )
    with fields.row():
        repository = fields.repository(kg, required=True)
        pair = kg.refs_to_compare(st.query_params.get("new"), repository=repository)
        if pair is None:
            note("There is nothing to compare: this needs a repository with two tags or branches.")
            return
        old, new = pair
        names = kg.refs(repository=repository)["name"].unique(maintain_order=True).to_list()
        old = fields.choice("Old", "old", names, old, width=280)
        new = fields.choice("New", "new", names, new, width=280)
        st.html(button("Swap", here(old=new, new=old)), width="content")
    report = ask(kg.compare, old, new, repository=repository)
    with card(report.title):
        st.html(facts(report))
    sections(report.sections, rows=15)
