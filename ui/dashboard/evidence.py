"""The changes behind a count, and the links from counts to them."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl
import streamlit as st

from ...graph import Kind, KnowledgeGraph, Section
from . import fields
from .markup import heading, url
from .reports import summary
from .site import ask
from .tables import sections

__all__ = ["draw", "with_evidence"]

_COUNTS = ("changes", "together")
_COUNTED = tuple(f"{kind}/" for kind in (Kind.FILE, Kind.FOLDER, Kind.PERSON, Kind.TICKET))


def draw(kg: KnowledgeGraph) -> None:
    with fields.row():
        heading("Evidence", "The changes that a count stands for.")
        repository = fields.source(kg)
        since, until = fields.period(kg, repository)
    names, folder = tuple(st.query_params.get_all("name")), st.query_params.get("folder")
    report = ask(kg.changes, names, folder=folder, since=since, until=until, repository=repository)
    summary(report)
    sections(report.sections, rows=50)


def with_evidence(part: Section, subjects: Sequence[str] = (), **scope: str | None) -> Section:
    """Link each count to the changes of both its row and the `subjects`. `scope` is in the URL."""
    rows = part.rows
    column = next((name for name in _COUNTS if name in rows.columns), None)
    ids = rows.get_column(f"{rows.columns[0]}_id", default=None)
    if column is None or ids is None:
        return part
    links = [
        url("evidence", name=[*subjects, id], **scope) if id and id.startswith(_COUNTED) else None
        for id in ids
    ]
    return replace(part, rows=rows.with_columns(pl.Series(f"{column}_id", links, pl.String)))
