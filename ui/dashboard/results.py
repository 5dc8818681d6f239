"""A query's result as a table, a chart or a graph, with its hints and downloads."""

from functools import partial

import polars as pl
import streamlit as st

from ...graph import Iri, KnowledgeGraph, Result, Section
from ..render import count, shown_columns
from . import charts
from .markup import note, tabs, tag
from .mistakes import for_pages
from .picture import picture
from .site import ask
from .tables import as_csv, card, section

__all__ = ["results"]

_SHAPES = {"table": "Table", "chart": "Chart", "graph": "Graph"}
_ROWS, _BARS, _PICTURED = 10_000, 30, 20
_EXTENSIONS = {"turtle": "ttl", "ntriples": "nt"}


def results(kg: KnowledgeGraph, text: str) -> None:
    result = ask(kg.query, text, limit=_ROWS)
    rows = _rows(kg, result)
    with st.container():
        if hints := ask(kg.hints, result):
            st.html(tag("div", *(tag("p", for_pages(h)) for h in hints), css="hints", role="note"))
    with st.container(horizontal=True, vertical_alignment="center"):
        shape = tabs("show", _SHAPES)
        for name, media in result.formats.items():
            # The CSV is the table, for a spreadsheet. The other formats are for programs.
            content = partial(as_csv, rows) if name == "csv" else partial(result.serialize, name)
            st.download_button(
                name.upper(), content, f"results.{_EXTENSIONS.get(name, name)}", media,
                on_click="ignore", icon=":material/download:", type="tertiary",
            )  # fmt: skip
    cut = f"Cut at {_ROWS:,} rows, downloads too. Narrow the query, or ask at /sparql for all."
    total = cut if result.cut else count(len(rows), "row")
    if shape == "table" or rows.is_empty():
        section(Section("Results", rows, total + _unbound(result, rows)), rows=25)
        return
    with card("Results", total):
        if shape == "chart":
            _chart(rows)
        else:
            _graph(kg, result)


def _rows(kg: KnowledgeGraph, result: Result) -> pl.DataFrame:
    rows = kg.labelled(result)
    for name in result.columns:  # a variable such as ?change_id may hold plain values, not nodes
        if name.endswith("_id") and not all(isinstance(r[name], Iri | None) for r in result):
            rows = rows.rename({name: name.replace("_", " ")})
    return kg.with_homes(rows)


def _unbound(result: Result, rows: pl.DataFrame) -> str:
    """A table leaves out a column with no value, so its note names it."""
    names = [name for name in shown_columns(result.columns) if name in rows]
    empty = [f"?{name}" for name in names if len(rows) and rows[name].is_null().all()]
    return f" · the graph has no value here for {', '.join(empty)}" if empty else ""


def _chart(rows: pl.DataFrame) -> None:
    if numbers := [name for name in rows.columns[1:] if rows[name].dtype.is_numeric()]:
        charts.bars(rows.head(_BARS), rows.columns[0], numbers)
        if len(rows) > _BARS:
            note(f"The first {_BARS} rows are drawn.")
    else:
        note("A chart needs a column of names, then a column of numbers.")


def _graph(kg: KnowledgeGraph, result: Result) -> None:
    view = kg.result_view(result, rows=_PICTURED)
    if view.edges.is_empty():
        note("A graph needs two columns of nodes that are linked, such as commits and files.")
        return
    if len(result) > _PICTURED:
        note(f"The first {_PICTURED} rows are drawn.")
    picture(view, kg.layout(view), height=560, subjects=kg.subjects(view))
