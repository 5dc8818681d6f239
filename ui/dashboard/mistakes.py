"""A user's mistake on a page: its message, in the page's terms, and what may have been meant."""

import re

import streamlit as st

from ...graph import CommitkgError, Kind, UnknownNameError
from .markup import badge, button, here, link, note, tag, url

__all__ = ["for_pages", "mistake", "needs_a_repository"]

_CHOICES = 20
# Messages advise in the command line's terms. A page gives the same step in its own.
_STEPS = {
    r"Choose with --repository": "Choose one in the first field",
    r" Try `commitkg search`\.": "",
    r"Try `commitkg show .*`\.": "Search for it to read its story.",
    r"`commitkg show` tells": "A search leads to",
    r"`commitkg backport`": "The backport link",
    r"`commitkg queries` lists": "The saved queries list",
    r"`commitkg sources` lists": "The Sources page lists",
    r"`commitkg sources --remove .*?` takes": "Its Remove button takes",
    r"Run `commitkg ingest`": "Update it on the Sources page",
    r"run `commitkg ingest`": "update the repository on the Sources page",
    r"Give it with --param \S+=NAME": "Give it in the form",
    r"Choose the main line with --rev, such as --rev": "Fill in Only this branch, such as with",
    r"Use --rev to read": "Fill in Only this branch to read",
    r"--rev applies": "Only this branch applies",
    r"a history read with --no-diffs": "a history read without diffs",
}


def for_pages(message: str) -> str:
    """For an error or a note. What only the command line can do stays as it is."""
    for command, step in _STEPS.items():
        message = re.sub(command, step, message)
    return message


def needs_a_repository(why: str) -> None:
    note(f"{why}, and this graph has only texts.")
    note(button("Add a repository", url("sources")), css="actions")


def mistake(error: CommitkgError) -> None:
    """Its message. Each name that may have been meant leads to this view with that name."""
    if not isinstance(error, UnknownNameError):
        st.html(tag("div", for_pages(str(error)), css="mistake", role="alert"))
        return
    items = [
        tag(
            "li",
            badge(choice["kind"]),
            link(choice["label"], _corrected(error, choice)),
            tag("span", choice["detail"], css="note"),
        )
        for choice in error.choices.head(_CHOICES).rows(named=True)
    ]
    search = tag("li", link("Search for it", url("search", q=error.name)))
    problem = for_pages(str(error)).partition("\n")[0]  # the other lines list the choices
    st.html(tag("div", problem, tag("ul", *items, search), css="mistake", role="alert"))


def _corrected(error: UnknownNameError, choice: dict[str, str]) -> str:
    """This view's URL with the choice in place of the unknown name, or else the choice's page."""
    is_clear = error.choices.filter(label=choice["label"]).height == 1
    is_clear = is_clear and choice["label"].lower() != error.name.lower()
    meant = choice["label"] if is_clear and choice["kind"] != Kind.COMMIT else choice["id"]
    for name in st.query_params:
        values = [value.strip() for value in st.query_params.get_all(name)]
        if name != "page" and error.name.strip() in values:
            return here(**{name: [meant if v == error.name.strip() else v for v in values]})
    return choice["id"]
