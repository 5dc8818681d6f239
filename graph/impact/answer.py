"""One question about a change, and its whole answer."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
import polars as pl
from polars import col

from ..model import Kind
from ..paths import is_build, is_test
from ..report import Fact, Report, Section
from ..repository import Repositories
from ..schema import Declarations, Imports, Usages
from ..snapshot import Snapshot
from ..table import among
from ..views.wording import count
from . import risks
from .breakage import Breakage, find_breakage
from .bred import bred_bugs, bred_notes
from .chains import Chains
from .code import code_at_tip, code_before
from .edited import Edited, find_edited
from .features import CANDIDATES, Question, candidates
from .held import held_commits
from .history import history_of
from .people import people_called, people_to_ask
from .ranker import THRESHOLD, rank, shipped
from .reasons import Hit, explain
from .signals import overlaps
from .start import ProposedChange, starting_files
from .terms import Diff

__all__ = ["Impact", "impact"]

THIN = 3  # fewer commits to the asked files are too few to say that nothing is missing
FAINT = 0.02  # a report leaves out the files that are less likely
LIKELY_TEST = 0.1  # a test that is this likely to change comes before those that only reach it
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
    """`files` are those that may need a change, best first.

    `breakage()` works out what may break, and `tables()` the other sections.
    In them, a column `x_id` holds the node that `x` names.
    """

    title: str
    verdict: str
    notes: list[str]
    files: list[Hit]
    tables: Callable[[], dict[str, pl.DataFrame]] = field(repr=False, compare=False)
    breakage: Callable[[], Breakage] = field(repr=False, compare=False)
    may_break: Callable[[], str] = field(repr=False, compare=False)  # a summary of that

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
            facts.append(Fact("People", "Nobody else who worked here is still active."))
        return Report(self.title, facts, [section for section in sections if section.rows.height])

    def to_dict(self) -> dict[str, Any]:
        """The whole answer, ready for JSON."""
        files = [asdict(hit) | {"commits": list(hit.commits)} for hit in self.files]
        tables = {name: json.loads(table.write_json()) for name, table in self.tables().items()}
        return {
            "verdict": self.verdict,
            "may_break": self.may_break(),
            "notes": self.notes,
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
    start = starting_files(snapshot, change, repository)
    history = history_of(snapshot, start["repository"][0])
    here = col("repository") == start["repository"][0]
    notes = _notes(start.filter(here), start.filter(~here))
    notes += bred_notes(snapshot, change.edits)
    named_files = start.filter(here)
    start = named_files.unique("path", keep="first", maintain_order=True)

    source = start["repository"][0]
    edited = cache(lambda: find_edited(snapshot, named_files, change, repositories))

    commits, held = history.commits, held_commits(snapshot, change, source, repositories)
    itself = commits.select(among("id", held["id"]).arg_true()).to_series()
    past = history.today(itself[0] if len(itself) else len(history))
    if len(itself):
        notes.append("The graph holds this change already, so only earlier commits are evidence.")
    authors = people_called(snapshot, change.author) or held["author"].drop_nulls()[:1].to_list()
    own = commits.select(among("author", authors).arg_true()).to_series() if authors else None
    if author and not people_called(snapshot, author):
        notes.append(f"The history has nobody called {author}.")
    asked = history.files.select(among("id", start["id"]).arg_true()).to_series().to_numpy()
    question = Question(
        start["path"].sort().to_list(),
        asked.astype(np.intp),
        change.message and change.message.encode(errors="replace").decode(),
        None if own is None else own.to_numpy().astype(np.intp),
        _diff(snapshot, change, edited),
    )
    if len(itself):  # the tip's code would give the rest of the change away
        code = code_before(history, past.now, repositories(source))
    else:
        code = code_at_tip(history, question.files)
    found = candidates(past, code, question, count=max(limit, CANDIDATES))
    order, chances = rank(found, shipped())
    needed = max(limit, np.count_nonzero(chances >= FAINT))
    hits = explain(past, question, found, order[:needed], chances)
    verdict = _verdict(hits, len(np.unique(past.commits(question.files)[1])))

    breakage = cache(lambda: find_breakage(snapshot, edited()))
    chains = cache(lambda: Chains(snapshot, breakage()))

    def may_break() -> str:
        return chains().summary() or _why_nothing_breaks(snapshot, start)

    def tables() -> dict[str, pl.DataFrame]:
        near = risks.nearby(past, overlaps(past, question.files), found.likeness)
        people = people_to_ask(past, question, [*authors, *held["author"].drop_nulls()], held)
        return {
            "start": start.select(file="path", file_id="id", why="why"),
            "left_alone": chains().left_alone(),
            "folders": chains().folders(),
            "callers": chains().callers(),
            "importers": chains().importers(),
            "tests": _tests(start, hits, chains().tests()),
            "symbols": risks.symbols(
                snapshot, change, pl.concat([chains().flags(), chains().apis()])
            ),
            "functions": risks.functions(snapshot, start, change, edited(), near),
            "bred": bred_bugs(past, change.edits, edited(), start["repository"][0], repositories),
            "tickets": risks.tickets(snapshot, near),
            "trouble": risks.trouble(snapshot, near),
            "people": people,
        }

    title = f"Impact of {_listed(start['name'].unique(maintain_order=True).to_list())}"
    return Impact(title, verdict, notes, hits[:limit], tables, breakage, may_break)


def _notes(start: pl.DataFrame, elsewhere: pl.DataFrame) -> list[str]:
    """How the names were understood, where that may be a surprise."""
    stood = start.filter(
        col("id").is_not_null(), col("why").is_not_null(), col("name") != col("path")
    )
    groups = stood.group_by("name", maintain_order=True).agg("path").head(3)
    notes = [f"{name} stands for {_listed(paths)}." for name, paths in groups.rows()]
    doubts = start.filter(col("why").str.starts_with("new, "))
    notes += [f"{path} is {why}." for path, why in doubts["path", "why"].rows()]
    if names := elsewhere["name"].unique(maintain_order=True).to_list():
        notes.append(f"Left out, as part of another source: {_listed(names)}.")
    return notes


def _tests(start: pl.DataFrame, hits: list[Hit], reaching: pl.DataFrame) -> pl.DataFrame:
    """The change's own, those that are likely to change too, those that reach it, and the rest."""
    own = start.select(file="path", file_id="id", reason=pl.lit("part of the change"))
    suggested = _table(hits)
    likely = suggested.filter(col("probability") >= LIKELY_TEST).join(
        reaching, "file_id", "left", maintain_order="left"
    )
    likely = likely.with_columns(reason=pl.coalesce("reason_right", "reason"))
    rows = pl.concat(part.select(own.columns) for part in (own, likely, reaching, suggested))
    rows = rows.filter(is_test(col("file")), ~is_build(col("file")))
    return rows.filter(pl.coalesce("file_id", "file").is_first_distinct())


def _why_nothing_breaks(snapshot: Snapshot, start: pl.DataFrame) -> str:
    flags = start.filter(col("symbol").str.starts_with(f"{Kind.FLAG}/"))
    usages = snapshot.table(Usages).filter(among("symbol", flags["symbol"]))
    if flags.height == start.height and not usages["declaration"].count():
        return "Unknown: no function that reads the flag was found."
    known = [snapshot.table(Declarations)["file"], *snapshot.table(Imports)]
    if start.filter(among("id", pl.concat(known))).height:
        return "No caller or importer was found. Calls through pointers or reflection are not seen."
    return "Unknown: the graph has no structure for these files."


def _diff(snapshot: Snapshot, change: ProposedChange, edited: Callable[[], Edited]) -> Diff:
    """Parsing names the edited functions that a diff's headers miss, such as methods."""
    functions = [name for _, name in change.functions]
    if change.edits:
        parsed = among("id", edited().functions) & ~among("file", edited().whole_files)
        functions += snapshot.table(Declarations).filter(parsed)["name"].to_list()
    return Diff.of(change.edits, functions)


def _verdict(hits: list[Hit], commits: int) -> str:
    if likely := [hit.path for hit in hits if hit.probability >= THRESHOLD]:
        return f"Probably missing: {_listed(likely)}."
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
