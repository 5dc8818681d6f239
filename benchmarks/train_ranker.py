"""Train the impact ranker on some graphs, each of one repository, and write data/ranker.npz.

python benchmarks/train_ranker.py GRAPH... [--cache FOLDER]
"""

import argparse
import pickle
import random
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import lightgbm
import numpy as np
from sklearn.linear_model import LogisticRegression

from commitkg.graph.impact.cases import Case, Replay, cases
from commitkg.graph.impact.code import Code
from commitkg.graph.impact.features import CANDIDATES, Question, candidates
from commitkg.graph.impact.history import Timeline
from commitkg.graph.impact.terms import Diff
from commitkg.graph.snapshot import Snapshot
from commitkg.graph.trees import Trees
from commitkg.ingest.live import find_repository

SHIPPED = Path(__file__).parents[1] / "data" / "ranker.npz"
WINDOW = 800  # commits that are replayed from one parse of the tree
YOUNG = 150  # a repository's first commits are replayed too, to learn from thin histories
FROZEN = 0.45  # the share of a window's commits that are also asked of the history before it
SHOWN = np.minimum(1, 12 / np.arange(1, CANDIDATES + 1))  # a wrong file's chance to be trained on
LOG_LOSS = 0.15  # its weight beside the ranking loss
PRIOR = -4.0  # the log-odds from which boosting starts
TREES, DEPTH = 600, 6
SETTINGS = {
    "learning_rate": 0.07, "max_depth": DEPTH, "num_leaves": 40, "min_data_in_leaf": 50,
    "min_sum_hessian_in_leaf": 2, "lambda_l2": 20, "feature_fraction": 0.2, "extra_trees": True,
    "max_bin": 31, "use_missing": False, "force_col_wise": True, "num_threads": 1,
    "deterministic": True, "verbose": -1,
}  # fmt: skip


@dataclass(frozen=True)
class Example:
    """One question's candidates."""

    features: np.ndarray
    true: np.ndarray
    missing: int  # how many files the change lacks, candidates or not


def replayed(graph: Path, windows: int) -> Iterator[Case]:
    """The newest commits and the oldest. A graph is often older than the change that it is asked
    about, so some commits are also asked of a history that stops at the start of their window."""
    snapshot = Snapshot(graph, any_schema=True)
    history = Timeline(snapshot, snapshot.table("sources")["id"][0])
    repository = find_repository(graph, snapshot.table("sources")["id"][0])
    assert repository, f"The repository of {graph} is gone."
    replay, chance = Replay(history, repository), random.Random(0)
    first = max(len(history) - windows * WINDOW, YOUNG)
    for start in range(first, len(history), WINDOW):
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
    if case.added and draw < 0.08:
        question = replace(question, paths=case.added, files=truth[:0], diff=Diff())
        truth = np.append(case.question.files, truth)
    elif case.added and draw < 0.2:
        question = replace(question, paths=question.paths + case.added)
    elif draw > 0.97:
        question, truth = case.complete(), truth[:0]
    draw = chance.random()
    question = replace(
        question,
        message=question.message if draw > 0.47 else None,
        own=question.own if draw > 0.72 or draw < 0.04 else None,
        diff=question.diff if 0.4 < draw < 0.92 else Diff(),
    )
    if chance.random() < 0.1:  # a plain diff's headers often name no function
        question = replace(question, diff=replace(question.diff, functions=()))
    draw = chance.random()
    code = Code() if draw < 0.04 else Code(case.code.contents) if draw < 0.1 else case.code
    return code, question, truth


def examples(graph: Path, windows: int) -> tuple[list[str], list[Example]]:
    names, found, chance = [], [], random.Random(0)
    for case in replayed(graph, windows):
        code, question, truth = as_users_ask(case, chance)
        offered = candidates(case.past, code, question)
        names = list(offered.features)
        features = np.array(list(offered.features.values()), dtype=np.float32).T
        features = features.clip(max=6e4).astype(np.float16)
        if len(features):
            found.append(Example(features, np.isin(offered.files, truth), len(truth)))
    return names, found


def train(names: list[str], found: list[Example]) -> Trees:
    """Two losses: each true file against its question's wrong ones, and log loss."""
    chance = np.random.default_rng(0)
    kept = [
        np.flatnonzero(e.true | (chance.random(CANDIDATES) < SHOWN)[: len(e.true)]) for e in found
    ]
    rows = np.vstack([e.features[k] for e, k in zip(found, kept, strict=True)], dtype=np.float32)
    true = np.concatenate([e.true[k] for e, k in zip(found, kept, strict=True)])
    question = np.repeat(np.arange(len(found)), [len(k) for k in kept])
    stands_for = np.where(true, 1, 1 / SHOWN[np.concatenate(kept)])
    wrong, share = stands_for * ~true, true / np.maximum([e.missing for e in found], 1)[question]

    def loss(scores: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(scores + PRIOR)
        rivals = np.bincount(question, odds * wrong)[question] + 1e-12
        beaten = rivals / (rivals + odds)
        blame = odds * wrong / rivals * np.bincount(question, share * beaten)[question]
        given = odds / (1 + odds)
        slope = blame - share * beaten + LOG_LOSS * stands_for * (given - true)
        curvature = blame + share * beaten * (1 - beaten)
        return slope, curvature + LOG_LOSS * stands_for * given * (1 - given)

    data = lightgbm.Dataset(rows, true.astype(float))
    booster = lightgbm.train(SETTINGS | {"objective": loss}, data, TREES)
    return Trees.from_lightgbm(names, booster.dump_model(), DEPTH)


def calibrated(trees: Trees, found: list[Example]) -> Trees:
    """Platt scaling over each incomplete change's top ten, folded into the leaves."""
    scores, labels = [], []
    for example in found:
        if example.missing:
            own = trees.scores(dict(zip(trees.names, example.features.T, strict=True)))
            top = np.argsort(-own)[:10]
            scores += own[top].tolist()
            labels += example.true[top].tolist()
    fit = LogisticRegression().fit(np.array(scores)[:, None], labels)
    leaf = trees.leaf * fit.coef_[0, 0] + np.ravel(fit.intercept_)[0] / len(trees.leaf)
    return replace(trees, leaf=leaf.astype(np.float32))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, default=SHIPPED)
    parser.add_argument("--windows", type=int, default=3, help="replayed from each graph")
    parser.add_argument("--cache", type=Path, help="a folder that keeps each graph's features")
    options = parser.parse_args()
    names, found = [], []
    for graph in options.graphs:
        kept = options.cache and options.cache / f"{graph.name}.pickle"
        if kept and kept.exists():
            names, own = pickle.loads(kept.read_bytes())
        else:
            names, own = examples(graph, options.windows)
            if kept:
                kept.write_bytes(pickle.dumps((names, own)))
        print(f"{graph.name}: {len(own):,} questions", flush=True)
        found += own
    # Every twentieth run of questions is kept out of training, to calibrate on.
    trained = [example for n, example in enumerate(found) if n // 50 % 20]
    others = [example for n, example in enumerate(found) if not n // 50 % 20]
    np.savez_compressed(options.output, **asdict(calibrated(train(names, trained), others)))


if __name__ == "__main__":
    main()
