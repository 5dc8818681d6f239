"""The questions that the impact ranker is trained on: past commits, asked as users would ask."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from commitkg.graph.impact.cases import Case, Replay, cases
from commitkg.graph.impact.code import Code
from commitkg.graph.impact.features import CANDIDATES, Candidates, candidates
from commitkg.graph.impact.history import Timeline
from commitkg.graph.impact.network import LEADERS
from commitkg.graph.impact.precedents import PRECEDENTS
from commitkg.graph.impact.question import Question
from commitkg.graph.impact.ranker import LARGEST
from commitkg.graph.impact.terms import Diff
from commitkg.graph.snapshot import Snapshot
from commitkg.ingest.live import find_repository

WINDOWS, WINDOW = 4, 800  # each window's commits are replayed from one parse of the tree
YOUNG = 150  # a repository's first commits are replayed too, to learn from thin histories
FROZEN = 0.4  # the share of a window's commits that are also asked of the history before it
ROWS = 64  # how many of a question's candidates are kept
# The chance that a wrong candidate is kept, by its place.
KEPT = np.repeat([1, 1 / 4, 1 / 12], [LEADERS, 80 - LEADERS, CANDIDATES - 80])

Examples = dict[str, np.ndarray]  # the arrays of `example`, with a first axis for the questions


def replayed(graph: Path) -> Iterator[Case]:
    """The newest commits and the oldest.

    A graph is often older than the change that it is asked about, so some commits are also asked
    of a history that stops at the start of their window.
    """
    snapshot = Snapshot(graph, any_schema=True)
    source = snapshot.table("sources")["id"][0]
    history, repository = Timeline(snapshot, source), find_repository(graph, source)
    assert repository, f"The repository of {graph} is gone."
    replay, chance = Replay(history, repository), random.Random(0)
    for start in range(max(len(history) - WINDOWS * WINDOW, YOUNG), len(history), WINDOW):
        stop = start + WINDOW
        window = [c for c in cases(history, WINDOW, fewest=1, stop=stop) if c.number >= start]
        frozen = cases(history, WINDOW, seed=1, stop=stop, frozen=history.before(start))
        frozen = [case for case in frozen if chance.random() < FROZEN]
        window = [case for case in window if len(case.truth) or chance.random() < 0.06]
        yield from replay.with_code(frozen + window)
    young = [c for c in cases(history, YOUNG, fewest=1, stop=YOUNG) if len(c.truth)]
    yield from replay.with_code(young, refresh=15)


def as_users_ask(case: Case, chance: random.Random) -> tuple[Code, Question, np.ndarray]:
    """Mostly with files missing; with or without a diff, a message, an author and known code."""
    question, truth, draw = case.question, case.truth, chance.random()
    if case.added and draw < 0.06:
        question = replace(question, paths=case.added, files=truth[:0], diff=Diff())
        truth = np.append(case.question.files, truth)
    elif case.added and draw < 0.16:
        question = replace(question, paths=question.paths + case.added)
    elif draw > 0.97:
        question, truth = case.complete(), truth[:0]
    draw = chance.random()
    question = replace(
        question,
        message=question.message if draw > 0.55 else None,
        own=question.own if draw > 0.76 or draw < 0.03 else None,
        diff=question.diff if 0.5 < draw < 0.93 else Diff(),
    )
    if chance.random() < 0.1:  # a plain diff's headers often name no function
        question = replace(question, diff=replace(question.diff, functions=()))
    draw = chance.random()
    code = Code() if draw < 0.04 else Code(case.code.contents) if draw < 0.08 else case.code
    return code, question, truth


def example(found: Candidates, truth: np.ndarray, chance: np.random.Generator) -> Examples:
    """One question, padded to a fixed size. A row `stands_for` the wrong ones that are left out."""
    true, chances = np.isin(found.files, truth), KEPT[: len(found.files)]
    kept = np.flatnonzero(true | (chance.random(len(true)) < chances))[:ROWS]
    features = np.array([found.features[name] for name in sorted(found.features)], np.float32).T
    precedents, edits = found.precedents

    def padded(values: np.ndarray, *sizes: int) -> np.ndarray:
        result = np.zeros([*sizes, *values.shape[len(sizes) :]], dtype=np.float16)
        result[tuple(map(slice, values.shape))] = values
        return result

    return {
        "features": padded(features[kept].clip(max=LARGEST), ROWS),
        "true": padded(true[kept], ROWS),
        "stands_for": padded(np.where(true, 1, 1 / chances)[kept], ROWS),
        "missing": np.array(len(truth)),  # how many files the change lacks, candidates or not
        "precedents": padded(precedents, PRECEDENTS),
        "precedent": padded(np.ones((len(precedents), 1)), PRECEDENTS),
        "edits": padded(edits[:, kept], PRECEDENTS, ROWS),
    }


def examples(graph: Path) -> Examples:
    """A graph's questions, and the `names` of their features."""
    names, rows, asking, keeping = [], [], random.Random(0), np.random.default_rng(0)
    for case in replayed(graph):
        code, question, truth = as_users_ask(case, asking)
        found = candidates(case.past, code, question)
        if len(found.files):
            names = sorted(found.features)
            rows.append(example(found, truth, keeping))
    return {name: np.array([row[name] for row in rows]) for name in rows[0]} | {
        "names": np.array(names)
    }
