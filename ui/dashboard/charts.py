"""Charts, drawn by the ECharts that Streamlit ships. It treats every name as text."""

from typing import Any

import polars as pl
import streamlit as st

from .markup import url

__all__ = ["activity", "bars", "treemap"]

_FRAME = {
    "grid": {"left": 0, "right": 8, "top": 32, "bottom": 4, "containLabel": True},
    "legend": {"type": "scroll", "top": 0, "right": 0, "itemWidth": 10, "itemHeight": 10},
    "tooltip": {"trigger": "axis"},
}
_MOST_BARS = 170
_TITLE = 22  # characters
_MONTH = 28 * 86_400_000  # milliseconds
_HEAT = ["#55709f", "#7d7398", "#b2675f", "#d1532f"]
_WORK = {
    "feature": "#5b7cfa", "fix": "#f08c4a", "refactor": "#a99bea", "performance": "#2bb08a",
    "test": "#6cc3dd", "docs": "#d9c06a", "revert": "#e25c5c", "other": "#8792a870",
}  # fmt: skip


def activity(counts: pl.DataFrame, *, height: int) -> None:
    """Commits in each period, stacked by kind. A long history is drawn by quarter."""
    kind = pl.when(pl.col("kind").is_in(list(_WORK))).then("kind").otherwise(pl.lit("other"))
    if counts["period"].n_unique() > _MOST_BARS:
        counts = counts.with_columns(pl.col("period").dt.truncate("1q"))
    stacks = counts.group_by("period", kind).agg(pl.sum("commits")).sort("period")
    stacks = stacks.with_columns(pl.col("period").dt.to_string("%F"))
    wide = stacks.pivot("kind", index="period", values="commits").fill_null(0)
    series = [
        {"type": "bar", "stack": "all", "name": kind, "barMaxWidth": 28, "barCategoryGap": "15%"}
        | {"data": wide["period", kind].rows(), "color": colour}
        for kind, colour in _WORK.items()
        if kind in wide.columns
    ]
    axes = {
        "xAxis": {"type": "time", "minInterval": _MONTH},
        "yAxis": {"type": "value", "minInterval": 1, "splitNumber": 3},
    }
    _draw(axes | _FRAME | {"series": series}, height)


def bars(frame: pl.DataFrame, label: str, values: list[str]) -> None:
    """A group of bars for each row."""
    names = frame[label].cast(pl.String).fill_null("").to_list()
    axis = {"type": "category", "data": names, "inverse": True}
    axis["axisLabel"] = {"width": 340, "overflow": "truncate"}
    series = [
        {"type": "bar", "name": name, "data": frame[name].cast(pl.Float64).fill_nan(None).to_list()}
        for name in values
    ]
    spec = _FRAME | {"yAxis": axis, "xAxis": {"type": "value"}, "series": series}
    _draw(spec, 80 + frame.height * (12 + 12 * len(values)))


def treemap(hotspots: pl.DataFrame, *, height: int) -> None:
    """Files by folder. A tile's area is its score, and its colour the share that are fixes."""
    folders: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for file in hotspots.rows(named=True):
        folder, _, name = file["file"].rpartition("/")
        title = _tail(folder) or "/"
        if "repository" in file:
            title = f"{file['repository']}: {title}"
        colour = _HEAT[min(int(8 * file["fixes"] / file["changes"]), len(_HEAT) - 1)]
        tile = {"name": name, "value": file["score"], "itemStyle": {"color": colour}}
        folders.setdefault((title, folder), []).append(
            tile | {"link": url("show", name=file["file_id"]), "target": "_self"}
        )
    gaps = {"borderColor": "transparent", "borderRadius": 3}
    series = {
        "type": "treemap", "name": "score", "roam": False,
        "nodeClick": "link", "cursor": "pointer",
        "left": 0, "right": 0, "top": 0, "bottom": 0, "breadcrumb": {"show": False},
        "data": [{"name": title, "children": tiles} for (title, _), tiles in folders.items()],
        "label": {"color": "#fff", "fontSize": 12, "padding": 2},
        "levels": [
            {"itemStyle": gaps | {"gapWidth": 6}},
            {"itemStyle": gaps | {"gapWidth": 2}, "upperLabel": {"show": True, "color": "#8792a8"}},
            {"itemStyle": gaps},
        ],
    }  # fmt: skip
    _draw({"series": [series], "tooltip": {}}, height)


def _tail(folder: str) -> str:
    """As many of a folder's last names as a tile has room for, and at least one."""
    parts = folder.split("/")
    while len(parts) > 1 and len("/".join(parts)) > _TITLE:
        parts.pop(0)
    tail = "/".join(parts)
    return tail if tail == folder else f"…/{tail}"


def _draw(spec: dict[str, Any], height: int) -> None:
    st.echarts_chart(spec | {"animation": False, "useUTC": True}, height=height, renderer="svg")
