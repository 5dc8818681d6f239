"""Form fields whose value lives in the URL, so that a link restores it and Back undoes it.

A value that a field does not offer is kept and passed on, to be understood or refused by name.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ...graph import CommitkgError, KnowledgeGraph
from .site import ask

__all__ = ["begin", "choice", "choices", "kinds", "period", "repository", "row", "source", "text"]

_DAYS = {"Last 90 days": 90, "Last year": 365, "Last 3 years": 3 * 365}
_YEAR = re.compile("[1-9][0-9]{3}")


@dataclass(frozen=True)
class _Field:
    """The field of one parameter. `default` stands for none, and a change removes the `drops`."""

    name: str
    default: object
    drops: Sequence[str] = ()

    @property
    def key(self) -> str:
        return f"field-{self.name}"

    def in_url(self) -> object:
        if isinstance(self.default, list):
            return list(dict.fromkeys(filter(None, st.query_params.get_all(self.name))))
        return st.query_params.get(self.name) or self.default


def begin() -> None:
    """Start a page, which has no fields yet."""
    st.session_state.form = st.query_params.get("page"), []


def _bind(field: _Field) -> dict[str, Any]:
    """Set a field to its value in the URL, and give the arguments that tie a widget to it."""
    # Streamlit's own bind="query-params" loses a parameter that two pages both use.
    st.session_state.form[1].append(field)
    if field.key not in st.session_state or st.session_state[field.key] != field.in_url():
        st.session_state[field.key] = field.in_url()
    return {"key": field.key, "on_change": _write}


def _write() -> None:
    """Put every changed field in the URL, and not only the one that has just changed.

    A busy browser can report a second change before it has received the URL of the first.
    """
    page, drawn = st.session_state.form
    if page != st.query_params.get("page"):
        return  # the visitor has followed a link since
    params: dict[str, Any] = {name: st.query_params.get_all(name) for name in st.query_params}
    changed = [f for f in drawn if st.session_state.get(f.key, f.in_url()) != f.in_url()]
    params |= {name: None for field in changed for name in field.drops}
    # A page may have inferred the repository from the very names that have now changed.
    changed += [f for f in drawn if f.name == "repository" and f.default and f not in changed]
    params |= {field.name: st.session_state[field.key] for field in changed}
    st.query_params.from_dict({name: value for name, value in params.items() if value})


def row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def text(label: str, name: str, *, drops: Sequence[str] = (), **widget: Any) -> str:
    """A change also removes the parameters in `drops`."""
    return st.text_input(label, "", **widget, **_bind(_Field(name, "", drops))).strip()


def choice(
    label: str,
    name: str,
    options: Sequence[str],
    default: str | None = None,
    *,
    drops: Sequence[str] = (),
    **widget: Any,
) -> Any:
    field = _Field(name, default, drops)
    if (value := field.in_url()) and value not in options:
        options = [str(value), *options]
    widget = {"placeholder": "All"} | widget | _bind(field)
    return st.selectbox(label, options, index=0 if default else None, **widget)


def choices(
    label: str, name: str, options: Sequence[str], *, drops: Sequence[str] = (), **widget: Any
) -> tuple[str, ...]:
    """Unless it takes new options, it refuses a value that it does not offer."""
    unknown = [value for value in st.query_params.get_all(name) if value and value not in options]
    widget = {"placeholder": "All", "select_all": False} | widget | _bind(_Field(name, [], drops))
    if widget.get("accept_new_options"):
        return tuple(st.multiselect(label, options, **widget))
    chosen = st.multiselect(label, [*dict.fromkeys(unknown), *options], **widget)
    if unknown:
        raise CommitkgError(f"{label} has no {unknown[0]!r}. Choose from: {', '.join(options)}.")
    return tuple(chosen)


def repository(
    kg: KnowledgeGraph, default: str | None = None, *, drops: Sequence[str] = ()
) -> str | None:
    """The field is drawn only if there are several repositories, or the URL names another."""
    names = kg.repositories()
    if len(names) < 2 and st.query_params.get("repository", "") in ("", *names):
        return None
    return choice("Repository", "repository", names, default, drops=drops, width=200)


def source(kg: KnowledgeGraph, *, drops: Sequence[str] = ()) -> str | None:
    """Like `repository`, but it offers the texts too."""
    names = kg.sources()["name"].sort().to_list()
    if names == kg.repositories() or len(names) < 2:
        return repository(kg, drops=drops)
    return choice("Source", "repository", names, drops=drops, width=240)


def period(kg: KnowledgeGraph, repository: str | None = None) -> tuple[date | None, date | None]:
    """The first and last day. "Last" counts back from the newest commit of the repository."""
    days = ask(kg.days, repository=repository)
    if not days and not st.query_params.get("period"):
        return None, None
    years = sorted({str(day.year) for day in days}, reverse=True)
    chosen = choice("Period", "period", [*_DAYS, *years] if days else [], width=160)
    if chosen is None:
        return None, None
    if not days:
        raise CommitkgError("No commit here has a date, so no period can be chosen.")
    if chosen in _DAYS:
        return days[-1] - timedelta(_DAYS[chosen]), None
    if _YEAR.fullmatch(chosen):
        return date(int(chosen), 1, 1), date(int(chosen), 12, 31)
    raise CommitkgError(f"{chosen!r} is no period. Give a year, or one of: {', '.join(_DAYS)}.")


def kinds(kg: KnowledgeGraph) -> tuple[str, ...]:
    return choices("Kinds", "kind", ask(kg.kinds), width=200)
