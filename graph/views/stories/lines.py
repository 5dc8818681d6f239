"""The story of some lines: the commits that changed them, and those that only moved them."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import polars as pl

from ...report import Report, Section, Subject
from ...schema import Tickets, Work
from ...snapshot import Snapshot
from ...table import among
from ..presence import outcomes
from ..scope import commit_table
from ..subjects.lines import LineEdit, LineHistory
from ..wording import count, dated, facts, filled, named

__all__ = ["line_story"]


def line_story(snapshot: Snapshot, history: LineHistory) -> Report:
    edits = [edit for line in history.lines for edit in line.edits]
    changes = _commits(snapshot, history, (edit for edit in edits if edit.deed.matters))
    passed = _commits(snapshot, history, (edit for edit in edits if not edit.deed.matters))
    whole = changes.height > 1 and not history.notes
    lines = {
        "Last changed": changes.height and _summary(changes.row(0, named=True)),
        "First written": whole and _summary(changes.row(-1, named=True)),
        "Lines as of": history.tip and (dated(snapshot, history.tip), history.tip),
        "Note": "\n".join(history.notes),
    }
    span = (
        f"{history.first}" if history.first == history.last else f"{history.first}-{history.last}"
    )
    name = f"{history.path}:{span}"
    return Report(
        f"{'Line' if history.first == history.last else 'Lines'} {name}",
        facts(lines),
        filled(
            Section("Lines", _lines(snapshot, history)),
            Section("Changes", changes),
            Section("Looked through", passed, "These did not change what the lines say."),
        ),
        Subject(None, "lines", name),
    )


def _summary(change: dict) -> tuple[str, str]:
    shipped = f", first shipped in {change['shipped']}" if change["shipped"] else ""
    return f"{change['commit']} {(change['subject'] or '').rstrip('.')}{shipped}", change[
        "commit_id"
    ]


def _lines(snapshot: Snapshot, history: LineHistory) -> pl.DataFrame:
    rows = [
        (str(line.number), line.made_by and line.made_by.commit, line.text)
        for line in history.lines
    ]
    schema = dict.fromkeys(["line", "commit", "text"], pl.String)
    return named(snapshot, pl.DataFrame(rows, schema, orient="row"), "commit")


def _commits(snapshot: Snapshot, history: LineHistory, edits: Iterable[LineEdit]) -> pl.DataFrame:
    """One row for each commit of these edits, the newest first."""
    own: dict[str, list[LineEdit]] = defaultdict(list)
    for edit in edits:
        own[edit.commit].append(edit)
    deeds = pl.DataFrame(
        [(id, _deeds(some), _other_paths(some, history.path)) for id, some in own.items()],
        dict.fromkeys(["id", "what", "path_then"], pl.String),
        orient="row",
    )
    commits = commit_table(snapshot).filter(among("id", own))
    shipped = outcomes(snapshot, commits, [history.path]).select("change", "shipped")
    rows = commits.join(deeds, on="id").join(shipped, on="change", how="left")
    rows = rows.join(_tickets(snapshot, commits["id"]), on="id", how="left")
    rows = rows.sort("seq", descending=True).select(
        date="committed",
        commit="id",
        what="what",
        author="author",
        tickets="tickets",
        tickets_id="ticket",
        shipped="shipped",
        path_then="path_then",
        subject="subject",
    )
    return named(snapshot, rows, "commit", "author", "shipped")


def _deeds(edits: list[LineEdit]) -> str:
    deeds = Counter(edit.deed for edit in edits)
    return ", ".join(f"{deed} {count(lines, 'line')}" for deed, lines in deeds.most_common())


def _other_paths(edits: list[LineEdit], path: str) -> str | None:
    return ", ".join(sorted({edit.path for edit in edits} - {path})) or None


def _tickets(snapshot: Snapshot, commits: pl.Series) -> pl.DataFrame:
    """The names of each commit's `tickets`, less the catch-alls."""
    tickets = snapshot.table(Tickets).filter(catch_all=False).select("name", ticket="id")
    work = snapshot.table(Work).filter(among("commit", commits))
    work = work.join(tickets, on="ticket", maintain_order="left")
    return work.group_by(id="commit").agg(tickets=pl.col("name").head(4).str.join(", "))
