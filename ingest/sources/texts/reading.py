"""Recognise a text's form."""

import polars as pl

from ....graph.errors import CommitkgError
from ..perforce import log as perforce
from ..record import Log, Text
from . import (
    bodies,
    exports,
    git_log,
    hg_export,
    hg_log,
    maat,
    mail,
    oneline,
    pull_request,
    svn_log,
    xml_log,
)
from .decoding import decode
from .tables import to_tables
from .terminal import as_printed

__all__ = ["read"]

LONGEST_SIGN = 20_000
# The forms that show by a header. Each module has its pattern, `SIGN`, and `read(text) -> Log`.
FORMS = (xml_log, git_log, mail, perforce, svn_log, hg_log, hg_export, maat, pull_request, oneline)


def read(data: bytes, name: str) -> Text:
    """The commits in a text of any known form. `name` is for messages."""
    text = as_printed(decode(data, name, errors="replace"))
    try:
        log = _recognise(text)
        if log is None or not log.records:
            raise CommitkgError(
                "no commit found. Give the output of `git log`, `git format-patch`, `svn log`, "
                "`hg log`, `p4 describe` or `p4 changes -l`, a log for code-maat, a CSV or JSON "
                "export with named columns, a pull request's page, or messages that end in a "
                "Change-Id."
            )
        found = to_tables(log)
    except CommitkgError as error:
        raise CommitkgError(f"{name}: {error}") from None
    except RecursionError:
        raise CommitkgError(f"{name} is nested too deeply to be a list of commits.") from None

    if "\ufffd" in text:
        _check_stray_bytes(found, data, name)
    return found


def _check_stray_bytes(found: Text, data: bytes, name: str) -> None:
    """Real histories hold a few bad bytes among their UTF-8. More mean another encoding."""
    tables = (found.commits, found.edits, found.contributors)
    words = "".join("".join(t.select(pl.col(pl.String).str.join()).row(0)) for t in tables)
    stray = words.count("\ufffd")
    if 2 * stray > len(words) - len(words.encode("ascii", "ignore")):
        decode(data, name)
    if stray:
        found.notes.append(f"Bytes that are not UTF-8 are shown as \ufffd ({stray:,} in all).")


def _recognise(text: str) -> Log | None:
    if (log := exports.read_json(text)) is not None:
        return log
    # The form that shows first is the text's own: it may quote any other.
    start, form = len(text), None
    for candidate in FORMS:
        match = candidate.SIGN.search(text, 0, start + LONGEST_SIGN)
        if match and match.start() < start and not (form and candidate is oneline):
            start, form = match.start(), candidate
    drawing = git_log.GRAPH_ROW.search(text, 0, start + LONGEST_SIGN)
    if drawing and drawing.start() < start and not bodies.SIGN.search(text):
        text, start = git_log.without_graph(text), 0
        form = git_log if text.startswith("commit ") else oneline
    if start and (log := exports.read_csv(text, before=start)):
        return log
    # Bare messages show what they are only where they end, after whatever they quote.
    if form is oneline or (start and form is not pull_request):
        headers = len(form.SIGN.findall(text)) if form and form is not oneline else 0
        if len(bodies.END.findall(text)) >= max(1, 2 * headers):
            return bodies.read(text)
    return form.read(text) if form else None
