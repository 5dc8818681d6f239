"""One question about a change, and its whole answer."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from polars import col

from ..model import Kind
from ..report import Fact, Report, Section
from ..repository import Repositories
from ..schema import Files, Hunks
from ..snapshot import Snapshot
from ..table import among
from ..views.wording import count
from .arrays import distinct
from .change import ProposedChange
from .inquiry import Inquiry, people_called
from .ranker import THRESHOLD, rank, shipped
from .reasons import Hit, explain

if TYPE_CHECKING:
    from .breakage import Breakage
    from .sections import Sections

__all__ = ["Impact", "impact"]

THIN = 3  # fewer commits to the asked files are too few to say that nothing is missing
FAINT = 0.02  # a report leaves out the files that are less likely
# The sections of a report, in order: what was forgotten, what may break, and the surroundings.
_TITLES = {
    "start": "Starts from",
    "files": "Files that may need a change",
    "left_alone": "Callers that the diff left alone",
    "folders": "Dependent files, by folder",
    "callers": "Callers",
    "importers": "Importers",
    "apis": "Public APIs that reach it",
    "symbols": "Flags that govern it",
    "tests": "Tests to run",
    "functions": "Functions",
    "bred": "Bugs that these lines have bred",
    "tickets": "Related tickets",
    "trouble": "Reverts and fixes",
    "people": "People to ask",
}


@dataclass(frozen=True)
class Impact:
    """The answer about one change. `files` are those that may need a change too, best first.

    `broken` has the paths of the files with a call that cannot work after the change.
    """

    title: str
    verdict: str
    notes: list[str]
    files: list[Hit]
    broken: list[str]
    _inquiry: Inquiry = field(repr=False, compare=False)
    _hits: list[Hit] = field(repr=False, compare=False)  # the files, whatever the limit

    @cached_property
    def _sections(self) -> Sections:
        from .sections import Sections  # it loads much that the ranked files do not need

        return Sections(self._inquiry, _table(self._hits))

    def breakage(self) -> Breakage:
        """What may break, as typed tables."""
        return self._sections.breakage

    def may_break(self) -> str:
        """What may break, in a sentence."""
        return self._sections.may_break()

    def tables(self) -> dict[str, pl.DataFrame]:
        """The sections other than `files`. A column `x_id` holds the node that `x` names."""
        return self._sections.tables()

    def report(self, *, rows: int | None = 10) -> Report:
        """The answer for a reader, with at most `rows` in each table and no empty table."""
        tables = {"files": _table(self.files), **self.tables()}
        tables["start"] = tables["start"].drop_nulls("why")
        symbols = tables["symbols"]
        tables["apis"] = symbols.filter(kind=Kind.API).drop("kind", "default")
        tables["symbols"] = symbols.filter(kind=Kind.FLAG).drop("kind")
        sections = []
        for key in _TITLES:
            table = tables[key]
            shown = table.head(rows) if rows else table
            more = table.height - shown.height
            sections.append(
                Section(_TITLES[key], shown, f"And {more:,} more." if more else "", key)
            )
        facts = [
            Fact("Verdict", self.verdict),
            Fact("May break", self.may_break()),
            *(Fact("Note", note) for note in self.notes),
        ]
        if tables["people"].is_empty():
            facts.append(Fact("People", self._sections.why_no_people()))
        return Report(self.title, facts, [section for section in sections if section.rows.height])

    def to_dict(self) -> dict[str, Any]:
        """The whole answer, ready for JSON."""
        files = [asdict(hit) | {"commits": list(hit.commits)} for hit in self.files]
        tables = {name: json.loads(table.write_json()) for name, table in self.tables().items()}
        return {
            "verdict": self.verdict,
            "may_break": self.may_break(),
            "notes": self.notes,
            "broken": self.broken,
            "files": files,
            **tables,
        }


def impact(
    snapshot: Snapshot,
    files: Sequence[str] | ProposedChange,
    *,
    message: str | None = None,
    author: str | None = None,
    limit: int = 100,
    repository: str | None = None,
    repositories: Repositories = lambda source: None,
) -> Impact:
    """What else a change affects. `files` may also name folders, flags, APIs and tickets."""
    if not isinstance(files, ProposedChange):
        files = ProposedChange((files,) if isinstance(files, str) else tuple(map(str, files)))
    change = replace(files, message=message or files.message, author=author or files.author)
    inquiry = Inquiry(snapshot, change, repository, repositories, limit)
    past, question = inquiry.past, inquiry.question
    order, chances = rank(inquiry.candidates, shipped())
    needed = max(limit, np.count_nonzero(chances >= FAINT))
    hits = explain(past, question, inquiry.candidates, order[:needed], chances)
    broken = _broken_files(inquiry)
    verdict = _verdict(broken, hits, len(distinct(past.commits(question.files)[1])))

    notes = _notes(inquiry)
    if author and not people_called(snapshot, author):
        notes.append(f"The history has nobody called {author}.")
    title = f"Impact of {_listed(inquiry.start['name'].unique(maintain_order=True).to_list())}"
    return Impact(title, verdict, notes, hits[:limit], broken, inquiry, hits)


def _notes(inquiry: Inquiry) -> list[str]:
    """How the question was understood, where that may be a surprise."""
    explained = inquiry.named.drop_nulls("why")
    stood = explained.filter(col("id").is_not_null(), col("name") != col("path"))
    groups = stood.group_by("name", maintain_order=True).agg("path").head(3)
    notes = [f"{name} stands for {_listed(paths)}." for name, paths in groups.rows()]
    doubts = explained.filter(col("why").str.starts_with("new, "))
    notes += [f"{path} is {why}." for path, why in doubts["path", "why"].rows()]
    if names := inquiry.elsewhere["name"].unique(maintain_order=True).to_list():
        notes.append(f"Left out, as part of another source: {_listed(names)}.")
    if inquiry.change.edits and inquiry.snapshot.table(Hunks, "seq").is_empty():
        notes.append("The graph has no diffs, so it cannot tell which bugs these lines have bred.")
    if inquiry.is_held:
        notes.append("The graph holds this change already, so only earlier commits are evidence.")
    return notes


def _broken_files(inquiry: Inquiry) -> list[str]:
    """The files whose calls break. If the graph holds the change, they may be mended already."""
    if not inquiry.change.edits or inquiry.is_held or not any(inquiry.edited.breaks.values()):
        return []
    from .breakage import find_left_alone

    calls = find_left_alone(inquiry.snapshot, inquiry.edited)
    sure = [id for id, breaks in inquiry.edited.breaks.items() if breaks]
    files = among("id", calls.filter(among("callee", sure))["file"])
    return inquiry.snapshot.table(Files).filter(files)["path"].sort().to_list()


def _verdict(broken: list[str], hits: list[Hit], commits: int) -> str:
    likely = [hit.path for hit in hits if hit.probability >= THRESHOLD and hit.path not in broken]
    findings = {"The change breaks calls in": broken, "Probably missing:": likely}
    if broken or likely:
        return " ".join(f"{words} {_listed(paths)}." for words, paths in findings.items() if paths)
    if commits < THIN:
        return (
            f"History is too thin to tell ({count(commits, 'commit')}), "
            "so any suggestion rests mostly on names and folders."
        )
    if usual := [hit.path for hit in hits if hit.constant or hit.probability >= 0.5]:
        return f"Worth checking: {_listed(usual)}."
    return "Nothing is likely to be missing."


def _listed(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if len(names) > 3 else "")


def _table(hits: list[Hit]) -> pl.DataFrame:
    def short(hit: Hit) -> str:
        return " ".join(commit.rpartition("/")[2][:10] for commit in hit.commits[:2])

    hits = [hit for hit in hits if hit.probability >= FAINT]
    rows = [(h.path, h.id, round(h.probability, 2), short(h), h.reason) for h in hits]
    schema = dict.fromkeys(["file", "file_id", "probability", "commits", "reason"], pl.String)
    return pl.DataFrame(rows, schema | {"probability": pl.Float64}, orient="row")
