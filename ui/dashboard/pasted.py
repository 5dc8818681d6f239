"""A pasted diff. It is too long for the URL, so the server holds it and the URL has its digest."""

from collections import OrderedDict
from collections.abc import Sequence
from hashlib import sha256
from threading import Lock

import streamlit as st

from ...graph import CommitkgError

__all__ = ["pasted_diff"]

_KEPT = 50
_LONGEST = 5_000_000
_TEXTS: OrderedDict[str, str] = OrderedDict()  # the one that was used last is last
_LOCK = Lock()


def pasted_diff(*, instead_of: str) -> str:
    """The form for a diff, and the diff. A name in the parameter `instead_of` overrides it."""
    digest = st.query_params.get("diff", "")
    text = _recall(digest)
    key = f"diff-{digest}"
    with st.expander("Or paste a diff"), st.form("diff", border=False):
        st.text_area("Diff", text, key=key, height=160, max_chars=_LONGEST)
        st.form_submit_button(
            "Analyse", on_click=_submit, args=(key, [instead_of, "table", "evidence"])
        )
    if st.query_params.get(instead_of):
        return ""
    if digest and not text:
        raise CommitkgError("The server no longer holds the diff of this link. Paste it again.")
    return text


def _submit(key: str, drops: Sequence[str]) -> None:
    params = {name: st.query_params.get_all(name) for name in st.query_params if name != "diff"}
    if (text := st.session_state[key]).strip():
        params = {name: value for name, value in params.items() if name not in drops}
        params["diff"] = [_keep(text)]
    st.query_params.from_dict(params)


def _keep(text: str) -> str:
    digest = sha256(text.encode(errors="replace")).hexdigest()[:24]
    with _LOCK:
        _TEXTS[digest] = text
        if len(_TEXTS) > _KEPT:
            _TEXTS.popitem(last=False)
    return digest


def _recall(digest: str) -> str:
    with _LOCK:
        if digest in _TEXTS:
            _TEXTS.move_to_end(digest)
        return _TEXTS.get(digest, "")
