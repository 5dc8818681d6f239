"""What else a change affects."""

from dataclasses import replace
from typing import Any

import polars as pl
import streamlit as st

from ...graph import Impact, KnowledgeGraph, Report, Section
from . import fields
from .markup import button, heading, here, note, tag, url
from .pasted import pasted_diff
from .picture import sketch
from .reports import summary
from .site import ask, busiest_files
from .tables import card, section, sections

__all__ = ["draw"]

# The keys of the sections that answer each question. Any other section is background.
_FORGOTTEN = ("start", "files")
_BREAKING = ("left_alone", "folders", "callers", "importers", "apis", "symbols", "tests")
# The sections whose first rows are in the picture, and the name of their edges.
_PICTURED = {"symbols": "at risk", "tickets": "related", "people": "ask"}


def draw(kg: KnowledgeGraph) -> None:
    backtest = url("backtest", repository=st.query_params.get("repository"))
    heading(
        "Impact",
        "What else is likely to change, what may break and who should review.",
        [button("How often is it right?", backtest)] if kg.repositories() else [],
    )
    with fields.row():
        repository = fields.source(kg)
        known = ask(kg.files, repository=repository)
        files = fields.choices(
            "Files that you change", "file", known, accept_new_options=True, drops=["evidence"],
            filter_mode="contains", placeholder="Files, or a folder, function, flag or ticket",
        )  # fmt: skip
        message = fields.text("Commit message", "message", placeholder="Optional", width=280)
        author = fields.text("Author", "author", placeholder="Optional", width=160)
    diff = pasted_diff(instead_of="file")
    options: dict[str, Any] = {"message": message, "author": author, "repository": repository}
    if files:
        if st.query_params.get("diff"):
            note("This is about the names above. ", button("Use the diff", here(file=None)))
        _answer(kg, ask(kg.impact, files, **options))
    elif diff:
        _answer(kg, ask(kg.impact, diff=diff, **options))
    elif busiest := busiest_files(kg, 6, repository):
        with card("Try a busy file"):
            homes = kg.homes([id for _, id in busiest])
            offers = [
                button(f"{homes[id]}: {path}", here(file=path, repository=homes[id]))
                if id in homes
                else button(path, here(file=path))
                for path, id in busiest
            ]
            note(*offers, css="actions")
    else:
        note(
            "Impact learns from the files that commits changed, and no commit here lists any. "
            "Add a repository, or a log that names the files of each commit."
        )


def _answer(kg: KnowledgeGraph, result: Impact) -> None:
    report = result.report(rows=None)
    summary(report, homes=kg.homes([hit.id for hit in result.files]).values())
    if id := st.query_params.get("evidence"):
        _evidence(kg, result, id)
        return
    parts = {part.key: part for part in report.sections}
    if "files" in parts:
        parts["files"] = _with_evidence(parts["files"])
    forgotten = [parts.pop(key) for key in _FORGOTTEN if key in parts]
    breaking = [parts.pop(key) for key in _BREAKING if key in parts]
    if forgotten:
        _question("What did I forget?", "From history: what changed with these files.")
    sections(forgotten, rows=8)
    if breaking:
        _question("What may break?", "What depends on them in the code, and which tests to run.")
    sections(breaking, rows=8)
    if parts:
        _question("What happened here before, and who knows it?")
        sections(parts.values(), rows=8)
    _picture(result, report)


def _with_evidence(files: Section) -> Section:
    links = [here(evidence=id, table=None) for id in files.rows["file_id"]]
    return replace(files, rows=files.rows.with_columns(reason_id=pl.Series(links, dtype=pl.String)))


def _evidence(kg: KnowledgeGraph, result: Impact, id: str) -> None:
    """The commits behind the reason for one file."""
    note(button("Back to the whole answer", here(evidence=None, table=None)))
    hit = next((hit for hit in result.files if hit.id == id), None)
    if hit is None:
        note("That file is not among those suggested for this change.")
        return
    title, rows = f"Commits behind {hit.path}", kg.commits(hit.commits)
    section(Section(title, rows, f"Its reason: {hit.reason}."), rows=25)


def _question(title: str, basis: str = "") -> None:
    note(tag("h2", title), tag("p", basis, css="note"), css="question")


def _picture(result: Impact, report: Report) -> None:
    hits = result.files[:7]
    nodes = [(hit.id, "file", hit.path, 0) for hit in hits]
    edges = [("change", h.id, f"{h.probability:.0%}", 1 + 100 * h.probability) for h in hits]
    for part in report.sections:
        if relation := _PICTURED.get(part.key):
            for label, id, *_ in part.rows.drop_nulls(part.rows.columns[1]).head(2).rows():
                nodes.append((id, id.partition("/")[0], label, 0))
                edges.append(("change", id, relation, 1.0))
    if nodes:
        with card("Picture", "The thicker the line, the likelier the file is to change."):
            sketch([("change", "change", "Your change", 100), *nodes], edges)
