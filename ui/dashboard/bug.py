"""A bug: the commit that brought it, the releases that have it, and how to backport its fix."""

from dataclasses import replace

import streamlit as st

from ...graph import CommitkgError, Exposure, KnowledgeGraph, Origin
from . import fields
from .markup import button, heading, here, note
from .mistakes import mistake, needs_a_repository
from .pasted import pasted_diff
from .reports import facts, offer_markdown, summary
from .site import ask
from .tables import card, sections

__all__ = ["draw"]

_OFFERED = 6


def draw(kg: KnowledgeGraph) -> None:
    heading("Bugs", "Where a bug came from, which releases have it, and how to backport its fix.")
    if not kg.repositories():
        needs_a_repository("Tracing a bug needs a repository, for the history of its lines")
        return
    with fields.row():
        repository = fields.repository(kg, drops=["to"])
        fix = fields.text("Fix", "fix", placeholder="A commit, pull request or ticket")
        refs = ask(kg.refs, repository=repository).sort("kind", maintain_order=True)["name"]
        target = fields.choice(
            "Backport to", "to", refs.unique(maintain_order=True).to_list(), width=280,
            placeholder="Optional: a branch, tag or commit", accept_new_options=True,
        )  # fmt: skip
    diff = pasted_diff(instead_of="fix")
    if fix:
        origin = ask(kg.origin, fix, repository=repository)
    elif diff:
        origin = ask(kg.origin, diff=diff, repository=repository)
    else:
        _recent_fixes(kg, repository)
        return
    report = origin.report()
    summary(report, homes=kg.homes(origin.fix).values())
    if target:
        _backport(kg, fix or next(iter(origin.fix), ""), target, repository)
    elif origin.fix:
        _offer_backports(origin)
    sections(report.sections, rows=8)


def _recent_fixes(kg: KnowledgeGraph, repository: str | None) -> None:
    fixes = ask(kg.recent_fixes, repository=repository).head(_OFFERED)
    if fixes.is_empty():
        note("No commit is known to be a fix. Name any commit or ticket, or paste a diff.")
        return
    with card("Try a recent fix"):
        note(*(button(subject, here(fix=sha)) for sha, subject in fixes.rows()), css="actions")


def _offer_backports(origin: Origin) -> None:
    lacking = (Exposure.AFFECTED, Exposure.UNKNOWN)
    if names := [branch.name for branch in origin.branches if branch.state in lacking]:
        offers = [button(f"Backport to {name}", here(to=name)) for name in names[:_OFFERED]]
        note(*offers, css="actions")


def _backport(kg: KnowledgeGraph, fix: str, target: str, repository: str | None) -> None:
    """A mistake in the target leaves the origin on the page."""
    if not fix:
        note("A backport is planned for a commit. Commit this diff, then update the source.")
        return
    try:
        plan = ask(kg.backport, fix, target, repository=repository)
    except CommitkgError as error:
        mistake(error)
        return
    report = plan.report()
    with card(report.title):
        # The origin stands above, and the command below.
        lines = [fact for fact in report.facts if fact.name not in ("Origin", "Run")]
        st.html(facts(replace(report, facts=lines)))
        if plan.command:
            note(f"With {plan.to} checked out, run:")
            st.code(plan.command, language=None, wrap_lines=True)
        offer_markdown(report, name="plan")
    sections(report.sections, rows=15)
