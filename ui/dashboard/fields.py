"""Form fields whose value lives in the URL, so that a link restores it and Back undoes it."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ...graph import KnowledgeGraph
from .site import ask

__all__ = ["choice", "choices", "kinds", "period", "repository", "row", "text"]

_DAYS = {"Last 90 days": 90, "Last year": 365, "Last 3 years": 3 * 365}


def _bind(name: str, value: object, drops: Sequence[str] = ()) -> dict[str, Any]:
    # Streamlit's own bind="query-params" loses a parameter that two pages both use.
    key = f"field-{name}"

    def write() -> None:
        params = {k: st.query_params.get_all(k) for k in st.query_params if k not in drops}
        params[name] = st.session_state[key]
        st.query_params.from_dict({k: v for k, v in params.items() if v})

    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": write}


def row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def text(label: str, name: str, *, drops: Sequence[str] = (), **look: Any) -> str:
    """A change also removes the parameters in `drops`."""
    look |= _bind(name, st.query_params.get(name, ""), drops)
    return st.text_input(label, "", **look).strip()


def choice(
    label: str, name: str, options: Sequence[str], default: str | None = None, **look: Any
) -> Any:
    value = st.query_params.get(name)
    look |= _bind(name, value if value in options else default)
    return st.selectbox(label, options, index=0 if default else None, placeholder="All", **look)


def choices(label: str, name: str, options: Sequence[str], **look: Any) -> tuple[str, ...]:
    values = dict.fromkeys(st.query_params.get_all(name))
    known = [value for value in values if look.get("accept_new_options") or value in options]
    look = {"placeholder": "All", "select_all": False} | look | _bind(name, known)
    return tuple(st.multiselect(label, options, **look))


def repository(kg: KnowledgeGraph, *, required: bool = False) -> str | None:
    """Offered only where there is a choice."""
    names = kg.repositories()
    if len(names) < 2:
        return None
    return choice("Repository", "repository", names, names[0] if required else None, width=200)


def period(kg: KnowledgeGraph) -> tuple[date | None, date | None]:
    """The first and last day. "Last" counts back from the newest commit."""
    days = ask(kg.days)
    if not days:
        return None, None
    periods = {name: (days[-1] - timedelta(count), None) for name, count in _DAYS.items()}
    years = sorted({day.year for day in days}, reverse=True)
    periods |= {str(year): (date(year, 1, 1), date(year, 12, 31)) for year in years}
    return periods.get(choice("Period", "period", list(periods), width=160), (None, None))


def kinds(kg: KnowledgeGraph) -> tuple[str, ...]:
    return choices("Kinds", "kind", ask(kg.kinds), width=200)
