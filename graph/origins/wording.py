"""The origin of a bug as a Report."""

from collections.abc import Sequence
from itertools import groupby

import polars as pl

from ..report import Report, Section
from ..snapshot import Snapshot
from ..table import among
from ..views.presence import outcomes
from ..views.scope import commit_table
from ..views.subjects.exposure import Exposure
from ..views.wording import facts, filled, label, named
from .standings import Standing
from .suspects import Suspect

__all__ = ["name_origin", "origin_report"]

LIKELY = 0.5  # below this, no suspect is called the origin
SUSPECTS_WITH_LINES = 3
LINES_SHOWN = 5  # of each
RUNS_NAMED = 6


def origin_report(
    snapshot: Snapshot,
    title: str,
    fix: Sequence[str],
    suspects: Sequence[Suspect],
    releases: Sequence[Standing],
    branches: Sequence[Standing],
    notes: Sequence[str],
) -> Report:
    fixes = commit_table(snapshot).filter(among("id", fix))
    fixes = named(snapshot, fixes.select("subject", commit="id"), "commit")
    described = [f"{name} {subject or ''}" for name, subject in fixes["commit", "subject"].rows()]
    runs = _runs(releases)
    lines = {
        "Fix": fix and ("\n".join(described), fix[0]),
        "Origin": name_origin(snapshot, suspects),
        "Affected": _spans(runs, Exposure.AFFECTED) or _none_affected(releases),
        "Perhaps affected": _spans(runs, Exposure.UNKNOWN),
        "Fixed in": _spans(runs, Exposure.FIXED),
        "Needs the fix": ", ".join(b.name for b in branches if b.state == Exposure.AFFECTED),
        "Note": "\n".join(notes),
    }
    sections = filled(
        Section("Suspects", _suspects(snapshot, suspects)),
        Section("Lines", _lines(snapshot, suspects), "As they were before the fix."),
        Section("Releases", _standings(snapshot, runs[::-1], "releases")),
        Section("Branches", _standings(snapshot, [[branch] for branch in branches], "branch")),
    )
    return Report(title, facts(lines), sections)


def name_origin(snapshot: Snapshot, suspects: Sequence[Suspect]) -> tuple[str, str] | str:
    if not suspects or suspects[0].probability < LIKELY:
        return "unknown: no suspect is more likely than not" if suspects else "unknown"
    chosen = [s for s in suspects if s.stated and s.probability >= LIKELY] or suspects[:1]
    lines = [f"{label(snapshot, s.commit)} {s.subject or ''} ({_certainty(s)})" for s in chosen]
    return "\n".join(lines), chosen[0].commit


def _certainty(suspect: Suspect) -> str:
    if not suspect.stated:
        return f"a guess, {_percent(suspect.probability)}"
    return "stated" if suspect.probability == 1 else f"stated, {_percent(suspect.probability)}"


def _percent(probability: float) -> str:
    return f"{min(probability, 0.99):.0%}" if probability >= 0.01 else "<1%"


def _runs(releases: Sequence[Standing]) -> list[list[Standing]]:
    """Releases in a row that stand alike."""
    alike = groupby(releases, key=lambda each: (each.state, each.fixed_by, each.origin, each.note))
    return [list(run) for _, run in alike]


def _span(run: Sequence[Standing]) -> str:
    return run[0].name if len(run) == 1 else f"{run[0].name} to {run[-1].name}"


def _spans(runs: Sequence[Sequence[Standing]], state: Exposure) -> str:
    spans = [_span(run) for run in runs if run[0].state == state]
    more = f" and {len(spans) - RUNS_NAMED} more" if len(spans) > RUNS_NAMED else ""
    return ", ".join(spans[:RUNS_NAMED]) + more


def _none_affected(releases: Sequence[Standing]) -> str:
    certain = releases and all(release.state != Exposure.UNKNOWN for release in releases)
    return "no release" if certain else ""


def _suspects(snapshot: Snapshot, suspects: Sequence[Suspect]) -> pl.DataFrame:
    rows = pl.DataFrame(
        [(s.commit, "stated" if s.stated else _percent(s.probability), s.reason) for s in suspects],
        dict.fromkeys(["id", "chance", "reason"], pl.String),
        orient="row",
    )
    commits = commit_table(snapshot).filter(among("id", rows["id"]))
    rows = rows.join(commits, on="id", maintain_order="left").join(
        outcomes(snapshot, commits).select("change", "shipped"),
        on="change",
        how="left",
        maintain_order="left",
    )
    rows = rows.select(
        "chance", commit="id", date="committed", shipped="shipped", subject="subject", why="reason"
    )
    return named(snapshot, rows, "commit", "shipped")


def _lines(snapshot: Snapshot, suspects: Sequence[Suspect]) -> pl.DataFrame:
    rows = [
        (suspect.commit, f"{line.path}:{line.line}", line.text and line.text.strip())
        for suspect in suspects[:SUSPECTS_WITH_LINES]
        for line in suspect.lines[:LINES_SHOWN]
    ]
    schema = dict.fromkeys(["suspect", "line", "text"], pl.String)
    return named(snapshot, pl.DataFrame(rows, schema, orient="row"), "suspect")


def _standings(snapshot: Snapshot, runs: Sequence[Sequence[Standing]], name: str) -> pl.DataFrame:
    def commit(sha: str | None) -> str | None:
        return sha and f"commit/{sha}"

    rows = [
        (
            _span(run),
            run[0].id,
            str(run[0].state),
            commit(next(reversed(run[0].fixed_by), None)),
            commit(run[0].origin),
            run[0].note,
        )
        for run in runs
    ]
    schema = dict.fromkeys([name, f"{name}_id", "state", "fixed_by", "origin", "note"], pl.String)
    return named(snapshot, pl.DataFrame(rows, schema, orient="row"), "fixed_by", "origin")
