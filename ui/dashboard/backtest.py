"""How often `impact` would have been right about a repository's own latest commits."""

import streamlit as st

from ...graph import KnowledgeGraph
from . import fields
from .markup import button, heading, here, note
from .reports import summary
from .site import ask
from .tables import sections

__all__ = ["draw"]

_COMMITS = 200


def draw(kg: KnowledgeGraph) -> None:
    heading(
        "Backtest",
        f"Each of up to {_COMMITS} recent commits has some of its files hidden, and Impact is "
        "asked for them with only the history before it. Published methods get the same test.",
    )
    repository = fields.repository(kg, next(iter(kg.repositories()), None), drops=["run"])
    if "run" not in st.query_params:
        note(button("Replay the commits", here(run=1)), css="actions")
        return
    with st.spinner("The commits are being replayed. This can take a minute."):
        report = ask(kg.backtest, commits=_COMMITS, repository=repository).report(text=True)
    summary(report)
    sections(report.sections, rows=15)
