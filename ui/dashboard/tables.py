"""A Section as a card: its first rows, or all of them with a filter, an order and pages."""

import csv
import io
import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import polars as pl
import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from ...graph import Section
from ..render import cell, shown_columns
from ..text import plain
from . import fields
from .markup import here, join, link, outside, tag
from .mistakes import for_pages

__all__ = ["as_csv", "card", "section", "sections"]

_PAGE = 100
# In characters: a cell's text, a cell that may wrap, a table that fits half a page, and a meter.
_LONGEST, _PROSE, _NARROW, _METER = 400, 28, 84, 8
_SHARES = ("share", "probability")
_SHAS = re.compile("[0-9a-f ]{7,}")
_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")
_CLOSED = {"table": None, "sort": None, "row": None, "find": None}


def card(title: str, note: str = "") -> DeltaGenerator:
    """A titled panel to draw in."""
    panel = st.container(key=f"card-{title}", gap="xsmall", height="stretch")
    panel.html(tag("h2", title) + tag("p", note, css="note"))
    return panel


def sections(parts: Iterable[Section], *, rows: int = 10) -> None:
    """One below the other, but two narrow ones side by side."""
    beside = None
    for part in parts:
        if _width(part.rows.head(rows)) > _NARROW:
            place = st.container()
        elif beside:
            place, beside = beside, None
        else:
            place = beside = st.container(horizontal=True)
        with place:
            section(part, rows=rows)


def _width(frame: pl.DataFrame) -> int:
    """About how many characters a row takes."""
    longest = {
        name: max(map(len, map(cell, frame[name].to_list())), default=0)
        for name in shown_columns(frame.columns)
    }
    longest |= {name: longest[name] + _METER for name in _SHARES if name in longest}
    return sum(max(size, len(name)) + 3 for name, size in longest.items() if size)


def section(part: Section, *, rows: int = 10) -> None:
    total = part.rows.height
    with card(part.title, for_pages(part.note)):
        if not total:
            st.html(tag("p", "" if part.note else "None.", css="note"))
        elif st.query_params.get("table") == part.title:
            _all_rows(part)
        elif total <= rows + 2:
            st.html(_table(part.rows, part.title))
        else:
            more = _table_link(f"Show all {total:,}", **_CLOSED | {"table": part.title})
            st.html(_table(part.rows.head(rows), part.title) + tag("footer", more))


def _all_rows(part: Section) -> None:
    frame, shown = part.rows, shown_columns(part.rows.columns)
    widget = {"type": "search", "placeholder": "Filter these rows", "label_visibility": "collapsed"}
    if find := fields.text("Filter", "find", drops=["row"], width=320, **widget):
        text = pl.col(name for name in shown if not frame[name].dtype.is_nested()).cast(pl.String)
        found = text.str.to_lowercase().str.contains(find.lower(), literal=True)
        frame = frame.filter(pl.any_horizontal(found))
    order = st.query_params.get("sort", "")
    if (name := order.removeprefix("-")) in shown:
        frame = frame.sort(name, descending=order != name, nulls_last=True, maintain_order=True)
    row = st.query_params.get("row", "")
    first = int(row) if row.isdecimal() and int(row) < frame.height else 0
    last = min(first + _PAGE, frame.height)
    steps = [
        tag("span", f"Rows {min(first + 1, last):,} to {last:,} of {frame.height:,}"),
        _table_link("Previous", row=max(first - _PAGE, 0)) if first else "",
        _table_link("Next", row=last) if last < frame.height else "",
        _table_link("Show fewer", **_CLOSED),
    ]
    st.html(tag("footer", *steps) + _table(frame[first:last], part.title))
    st.download_button(
        "CSV of these rows", lambda: as_csv(frame), f"{part.key}.csv", "text/csv",
        on_click="ignore", icon=":material/download:", type="tertiary",
    )  # fmt: skip


def as_csv(frame: pl.DataFrame) -> bytes:
    """The columns that a table shows, for a spreadsheet: with a byte-order mark and no formula."""

    def field(value: object) -> object:
        if isinstance(value, int | float) and not isinstance(value, bool):
            return value
        text = plain(value) if isinstance(value, str) else cell(value)
        if isinstance(value, datetime):
            text = f"{value:%Y-%m-%d %H:%M:%S}"
        return "'" + text if _FORMULA.match(text) else text

    shown, output = frame.select(shown_columns(frame.columns)), io.StringIO()
    csv.writer(output).writerows([shown.columns, *(map(field, row) for row in shown.rows())])
    return output.getvalue().encode("utf-8-sig")


def _table(frame: pl.DataFrame, title: str) -> Markup:
    """Every row of a frame. The headers sort the section with that `title`."""
    order = st.query_params.get("sort") if st.query_params.get("table") == title else None
    headers, columns, frame = [], [], _lines_linked(frame)
    for name in shown_columns(frame.columns):
        values, numeric = frame[name], frame[name].dtype.is_numeric()
        is_text = values.dtype == pl.String and name != "commit"
        prose = is_text and (values.str.len_chars() > _PROSE).any()
        css = "number" if numeric else "prose" if prose else ""
        ids = frame.get_column(f"{name}_id", default=pl.Series([None] * frame.height))
        cells = [_value(name, value, id) for value, id in zip(values.to_list(), ids, strict=True)]
        if any(cells):
            first, second = (f"-{name}", name) if numeric else (name, f"-{name}")
            label = name.replace("_", " ") + {name: " ↑", f"-{name}": " ↓"}.get(order or "", "")
            sort = _table_link(
                label, table=title, sort=second if order == first else first, row=None
            )
            headers.append(tag("th", sort, css=css))
            columns.append([tag("td", content, css=css) for content in cells])
    body = [tag("tr", *row) for row in zip(*columns, strict=True)]
    return tag("div", tag("table", tag("tr", *headers), *body), css="table")


def _lines_linked(frame: pl.DataFrame) -> pl.DataFrame:
    """The number of a line in a file opens that line's story."""
    if "file_id" not in frame or "line" not in frame or not frame["line"].dtype.is_integer():
        return frame
    return frame.with_columns(line_id=pl.format("{}:{}", "file_id", "line"))


def _value(column: str, value: object, id: Any) -> Markup:
    if isinstance(value, list) and isinstance(id, pl.Series):
        return join(map(link, value, id), ", ")
    if isinstance(value, float) and column in _SHARES and 0 <= value <= 1:
        return tag("span", f"{value:.0%}", css="meter", style=f"--part: {value:.0%}")
    text = f"{value:.7g}" if isinstance(value, float) else cell(value)
    if not text:
        return Markup()
    if isinstance(value, datetime):
        return tag("span", text, title=f"{value:%Y-%m-%d %H:%M:%S %Z}")
    if column == "commits" and isinstance(value, str) and _SHAS.fullmatch(text):
        return join((tag("span", link(sha, sha), css="sha") for sha in text.split()), ", ")
    if column == "text" and isinstance(value, str):  # a line of code
        return tag("code", value[:_LONGEST])
    if column == "url":
        return outside(text, text)
    return link(text if len(text) <= _LONGEST else text[:_LONGEST] + "…", id)


def _table_link(text: str, **changes: object) -> Markup:
    return tag("a", text, href=here(**changes), css="stay")
