"""Replaying a history, to measure the ranker beside the published methods."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from polars import col

from ..cochange import FOCUSED
from ..errors import CommitkgError
from ..report import Fact, Report, Section
from ..repository import Repositories
from ..schema import Files, Sources, Touches
from ..snapshot import Snapshot
from ..views.scope import repository_id
from ..views.wording import label
from .arrays import strongest
from .baselines import BASELINES
from .cases import Case, Replay, average_precision, cases
from .features import candidates
from .history import history_of
from .people import Experts
from .question import Question
from .ranker import THRESHOLD, rank, shipped

__all__ = ["DIFF", "FILES", "FULL", "STRUCK", "Backtest", "answers", "backtest"]

FILES, FULL = "commitkg, files only", "commitkg, with message and author"
STRUCK = "the same, file names struck"
DIFF = "commitkg, with diff, message and author"
_LIMITS = sorted({0.5, THRESHOLD, 0.9})

# Files, best first, and their probabilities if the method gives any.
Answer = tuple[np.ndarray, np.ndarray | None]


@dataclass(frozen=True)
class Backtest:
    """The measurements on one repository, as tables."""

    repository: str
    commits: int
    methods: pl.DataFrame
    calibration: pl.DataFrame
    alarms: pl.DataFrame
    people: pl.DataFrame

    def report(self, *, text: bool = False) -> Report:
        """With `text`, the figures keep three decimals when they are drawn."""
        figures = col(pl.Float64).cast(pl.Decimal(scale=3)) if text else col(pl.Float64).round(3)
        sections = [
            Section(
                "Ranking",
                self.methods,
                "Each commit is split at random into given and missing files.",
            ),
            Section("Calibration", self.calibration, "The top ten suggestions, from files only."),
            Section(
                "Alarms",
                self.alarms,
                "With diff, message and author. A false alarm is one on a complete commit.",
            ),
            Section(
                "People", self.people, "How often they include the author or a recorded reviewer."
            ),
        ]
        rounded = [Section(s.title, s.rows.with_columns(figures), s.note) for s in sections]
        facts = [Fact("Commits", f"{self.commits:,}")]
        if DIFF not in self.methods["method"]:
            facts.append(Fact("Note", "There is no repository, so no diff or code was used."))
        return Report(f"Backtest of {self.repository}", facts, rounded)


def answers(case: Case, *, with_diff: bool = True) -> dict[str, Answer]:
    """Each method's answer to one replayed question."""
    found: dict[str, Answer] = {
        name: (method(case.past, case.question.files), None) for name, method in BASELINES.items()
    }
    found |= {FILES: _ranked(case, case.files_only()), FULL: _ranked(case, case.without_diff())}
    if with_diff:
        found[DIFF] = _ranked(case, case.question)
    struck = case.names_struck()
    same = struck.message == case.question.message
    return found | {STRUCK: found[DIFF if with_diff else FULL] if same else _ranked(case, struck)}


def backtest(
    snapshot: Snapshot,
    *,
    commits: int = 500,
    seed: int = 0,
    repository: str | None = None,
    progress: Callable[[str, int, int], None] | None = None,
    repositories: Repositories = lambda source: None,
) -> Backtest:
    """Replay the last `commits` that can be split, each from the commits before it alone."""
    source = repository_id(snapshot, repository) if repository else _only_source(snapshot)
    history, live = history_of(snapshot, source), repositories(source)
    replayed = cases(history, commits, seed=seed)
    if not replayed:
        raise CommitkgError(
            f"No commit changes 2 to {FOCUSED} files that already existed, so there is nothing to "
            "replay. Ingest a longer history."
        )
    experts = Experts(history, np.arange(len(history)))
    scores, tops, alarms, people = [], [], [], defaultdict(list)
    for done, case in enumerate(Replay(history, live).with_code(replayed) if live else replayed, 1):
        found = answers(case, with_diff=live is not None)
        for method, (files, chances) in found.items():
            true = np.isin(files[:10], case.truth)
            scores.append(
                (method, average_precision(files, case.truth), true.sum() / len(case.truth))
            )
            if chances is not None:
                tops += [(method, p, bool(t)) for p, t in zip(chances, true, strict=False)]
        files, chances = found[DIFF if live else FULL]
        assert chances is not None
        caught = chances[np.isin(files, case.truth)].max(initial=0)
        alarms.append((_ranked(case, case.complete())[1].max(initial=0), caught))
        for method, hits in _people(case, experts).items():
            people[method].append(hits)
        if progress:
            progress("Replaying commits", done, len(replayed))

    bins = _bins(tops)
    error = (col("predicted") - col("observed")).abs().dot("suggestions") / col("suggestions").sum()
    methods = pl.DataFrame(scores, ["method", "MAP", "recall@10"], orient="row")
    methods = methods.group_by("method", maintain_order=True).mean()
    tarmaq = methods.filter(method="TARMAQ")["MAP"][0]
    methods = methods.with_columns(
        times_TARMAQ=col("MAP") / (tarmaq or pl.lit(None, pl.Float64))
    ).join(
        bins.group_by("method").agg(calibration_error=error),
        "method",
        "left",
        maintain_order="left",
    )
    rates = [(limit, *np.mean(np.array(alarms) >= limit, axis=0)) for limit in _LIMITS]
    asked = [(method, *np.mean(hits, axis=0)) for method, hits in people.items()]
    return Backtest(
        label(snapshot, source),
        len(replayed),
        methods,
        bins.filter(method=FILES).drop("method"),
        pl.DataFrame(rates, ["threshold", "false_alarms", "omissions_caught"], orient="row"),
        pl.DataFrame(asked, {"method": str, "top_1": float, "top_3": float}, orient="row"),
    )


def _only_source(snapshot: Snapshot) -> str:
    touched = snapshot.table(Files).join(
        snapshot.table(Touches), left_on="id", right_on="file", how="semi"
    )
    sources = snapshot.table(Sources).join(touched, left_on="id", right_on="repository", how="semi")
    if sources.height != 1:
        raise CommitkgError(
            f"A backtest needs one source that lists files, and the graph has {sources.height}. "
            + (
                f"Choose with --repository: {', '.join(sources['name'])}."
                if sources.height
                else "Ingest a repository."
            )
        )
    return sources["id"][0]


def _ranked(case: Case, question: Question) -> tuple[np.ndarray, np.ndarray]:
    found = candidates(case.past, case.code, question)
    order, chances = rank(found, shipped())
    return found.files[order], chances


def _bins(tops: list[tuple[str, float, bool]]) -> pl.DataFrame:
    """Ten bins of equal width, each with its mean probability and how often it was right."""
    rows = pl.DataFrame(tops, {"method": str, "predicted": float, "observed": float}, orient="row")
    rows = rows.group_by("method", probability_from=(col("predicted") * 10).floor().clip(0, 9) / 10)
    return rows.agg(pl.all().mean(), suggestions=pl.len()).sort("method", "probability_from")


def _people(case: Case, people: Experts) -> dict[str, list[bool]]:
    """Whether each method's first person, and its first three, hold the author or a reviewer."""
    past = case.past
    itself, earlier = np.array([past.now]), np.unique(past.commits(case.question.files)[1])
    true = people.tally(people.authors, itself) + people.tally(people.reviewers, itself)
    methods = {
        "most commits to these files": strongest(people.tally(people.authors, earlier)),
        "commitkg": people.suggest(past, case.question),
    }
    return {
        m: [bool(true[order[:n]].any()) for n in (1, 3)]
        for m, order in methods.items()
        if true.any()
    }
