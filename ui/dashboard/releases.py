"""What one release or branch has that another lacks."""

import streamlit as st

from ...graph.snapshot import Snapshot
from ...graph.views.releases import compare, previous_release
from . import fields
from .markup import button, facts, heading, here, note
from .site import ask
from .tables import card, sections

__all__ = ["draw"]


def draw(snapshot: Snapshot) -> None:
    heading(
        "Releases",
        "The changes in one release or branch that another lacks. Ports count as present.",
    )
    refs = snapshot.table("refs")
    with fields.row():
        if repository := fields.repository(snapshot, required=True):
            sources = snapshot.table("sources").filter(name=repository)
            refs = refs.filter(refs["repository"].is_in(sources["id"].to_list()))
        names = refs["name"].reverse().unique(maintain_order=True).to_list()
        if len(names) < 2:
            note("There is nothing to compare: this needs a repository with two tags or branches.")
            return
        releases = refs.filter(kind="release", prerelease=False)
        releases = releases.unique("commit", keep="first", maintain_order=True)["name"]
        new = releases[-1] if len(releases) else names[0]
        new = st.query_params.get("new", "") if st.query_params.get("new") in names else new
        before = previous_release(snapshot, refs.filter(name=new).item(0, "id"))
        old = refs.filter(id=before)["name"][0] if before else next(n for n in names if n != new)
        old = fields.choice("Old", "old", names, old, width=280)
        new = fields.choice("New", "new", names, new, width=280)
        st.html(button("Swap", here(old=new, new=old)), width="content")
    report = ask(compare, snapshot, old, new, repository=repository)
    with card(report.title):
        st.html(facts(report))
    sections(report.sections, rows=15)
