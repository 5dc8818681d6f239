"""Train the impact ranker on some graphs, each of one repository, and write data/ranker.npz."""

import argparse
import pickle
import random
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from commitkg.graph.impact.cases import Case, cases
from commitkg.graph.impact.features import CANDIDATES, Question, candidates
from commitkg.graph.impact.history import Timeline
from commitkg.graph.impact.ranker import LAYERS, activations, inputs, scaled
from commitkg.graph.snapshot import Snapshot

SHIPPED = Path(__file__).parents[1] / "data" / "ranker.npz"
YOUNG = 250  # a repository's first commits are replayed too, to learn from thin histories
SHARES = re.compile(r"pair_.*_(sum|root|max)|neighbours(_close|_fast)?|reverse.*")
UNITS = (96, 48)
BATCH = 32
LOG_LOSS = 0.3  # its weight beside the ranking loss
RATE = 3e-3
DECAY = 0.4
SHOWN = np.minimum(1, 18 / np.arange(1, CANDIDATES + 1))  # a wrong file's chance to be in a batch

Example = tuple[np.ndarray, np.ndarray, int]  # features, which candidates are true, the true files
Arrays = dict[str, np.ndarray]


def questions(replayed: list[Case], seed: int) -> Iterator[tuple[Case, Question, np.ndarray]]:
    """As users ask: mostly with files missing, at times with none missing or with new ones."""
    chance = random.Random(seed)
    for case in replayed:
        question, truth, draw = case.question, case.truth, chance.random()
        if case.added and draw < 0.12:
            question = replace(question, paths=case.added, files=truth[:0])
            truth = np.append(case.question.files, truth)
        elif case.added and draw < 0.25:
            question = replace(question, paths=question.paths + case.added)
        elif draw > 0.95:
            question, truth = case.complete(), truth[:0]
        elif not len(truth) and draw < 0.88:
            continue
        draw = chance.random()
        message, own = question.message if draw > 0.55 else None, question.own
        yield (
            case,
            replace(question, message=message, own=own if draw > 0.62 or draw < 0.04 else None),
            truth,
        )


def examples(graph: Path, commits: int, seed: int) -> tuple[list[str], list[Example]]:
    snapshot = Snapshot(graph)
    history = Timeline(snapshot, snapshot.table("sources")["id"][0])
    replayed = cases(history, commits, seed=seed, fewest=1)
    replayed += cases(history, YOUNG, seed=seed, fewest=1, stop=min(YOUNG, replayed[0].past.now))
    names, rows = [], []
    for case, question, truth in questions(replayed, seed):
        found = candidates(case.past, question)
        names = list(found.features)
        features = np.array(list(found.features.values()), dtype=np.float32).T
        rows.append(
            (features.clip(max=6e4).astype(np.float16), np.isin(found.files, truth), len(truth))
        )
    return names, [row for row in rows if len(row[1])]


def scaling(names: list[str], rows: list[Example]) -> Arrays:
    """What brings each feature, many of which have long tails, near to a standard normal."""
    sample = np.concatenate([features for features, _, _ in rows[:: len(rows) // 2000 + 1]])
    sample = sample.astype(np.float32)
    typical = [np.median(column[column > 0]) if column.any() else 1 for column in sample.T]
    gain = np.minimum(3 / np.array(typical, dtype=np.float32), 200)
    stretch = np.float32(0.99) * np.array([bool(SHARES.fullmatch(name)) for name in names])
    logs = scaled({"stretch": stretch, "gain": gain, "mean": 0 * gain, "spread": gain**0}, sample)
    spread = logs.std(axis=0) + 0.2
    return {"stretch": stretch, "gain": gain, "mean": logs.mean(axis=0), "spread": spread}


def slopes(odds: np.ndarray, batch: list[tuple[np.ndarray, np.ndarray, int]]) -> np.ndarray:
    """The gradient of two losses: each true file against its question's wrong ones, and log loss.

    `batch` has each question's labels, how many files each row stands for, and its true files.
    """
    true, weight = (np.concatenate([row[column] for row in batch]) for column in (0, 1))
    question = np.repeat(np.arange(len(batch)), [len(row[0]) for row in batch])
    count = np.maximum([row[2] for row in batch], 1)[question]
    chance = np.exp(np.clip(odds, -30, 30))
    wrong = chance * weight * ~true
    rivals = np.bincount(question, wrong)[question] + 1e-12
    lost = true * rivals / (rivals + chance) / count
    ranking = wrong / rivals * np.bincount(question, lost)[question] - lost
    return (ranking + LOG_LOSS * (chance / (1 + chance) - true) * weight) / len(batch)


def train(rows: list[Example], *, epochs: int, seed: int) -> Arrays:
    """One network, by AdamW. The rows' features are already scaled."""
    chance, sizes, net = np.random.default_rng(seed), (2 * rows[0][0].shape[1], *UNITS, 1), {}
    for n in range(LAYERS):
        net[f"weights{n}"] = chance.normal(0, sizes[n] ** -0.5, sizes[n : n + 2]).astype(np.float32)
        net[f"biases{n}"] = np.full((1, sizes[n + 1]), -3 * (n == LAYERS - 1), dtype=np.float32)
    first, second = ({name: np.zeros_like(net[name]) for name in net} for _ in range(2))
    order = np.concatenate([chance.permutation(len(rows)) for _ in range(epochs)])
    batches = np.array_split(order, len(order) // BATCH + 1)
    for step, numbers in enumerate(batches, 1):
        shown, batch = [], []
        for features, true, count in (rows[number] for number in numbers):
            kept = true | (chance.random(len(true)) < SHOWN[: len(true)])
            shown.append(inputs(features, kept))
            batch.append((true[kept], np.where(true, 1, 1 / SHOWN[: len(true)])[kept], count))
        layers = activations(net, np.concatenate(shown))
        slope = slopes(layers[-1][:, 0], batch).astype(np.float32)[:, None]
        rate = RATE * min(step / 50, 1) * (1 - step / (len(batches) + 1))
        for n in reversed(range(LAYERS)):
            gradients = {f"weights{n}": layers[n].T @ slope, f"biases{n}": slope.sum(axis=0)}
            if n:
                slope = slope @ net[f"weights{n}"].T * (layers[n] > 0)
            for name, gradient in gradients.items():
                first[name] += 0.1 * (gradient - first[name])
                second[name] += 0.01 * (gradient**2 - second[name])
                size = np.sqrt(second[name] / (1 - 0.99**step)) + 1e-8
                net[name] -= rate * (first[name] / size + DECAY * net[name])
    return net


def calibrate(model: Arrays, rows: list[Example]) -> None:
    """Platt scaling over each incomplete change's top ten, folded into the last layer."""
    odds, labels = [], []
    for features, true, _ in [row for row in rows if row[2]][::6]:
        scores = activations(model, inputs(features))[-1].mean(axis=0)[:, 0]
        top = np.argsort(-scores)[:10]
        odds += scores[top].tolist()
        labels += true[top].tolist()
    design, fit = np.c_[odds, np.ones(len(odds))], np.zeros(2)
    for _ in range(20):
        chance = 1 / (1 + np.exp(-design @ fit))
        curvature = design.T * (chance * (1 - chance)) @ design + np.eye(2)
        fit += np.linalg.solve(curvature, design.T @ (labels - chance))
    model[f"weights{LAYERS - 1}"] *= fit[0]
    model[f"biases{LAYERS - 1}"][:] = model[f"biases{LAYERS - 1}"] * fit[0] + fit[1]


def fit(names: list[str], rows: list[Example], *, networks: int, epochs: int) -> Arrays:
    model = {"features": np.array(names), **scaling(names, rows)}
    for features, _, _ in rows:
        features[:] = scaled(model, features)
    nets = [train(rows, epochs=epochs, seed=seed) for seed in range(networks)]
    model |= {name: np.stack([net[name] for net in nets]) for name in nets[0]}
    calibrate(model, rows)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, default=SHIPPED)
    parser.add_argument("--commits", type=int, default=9000, help="replayed from each graph")
    parser.add_argument("--splits", type=int, default=2, help="of each commit")
    parser.add_argument("--networks", type=int, default=3)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--cache", type=Path, help="a folder that keeps each graph's features")
    options = parser.parse_args()
    names, rows = [], []
    for graph, seed in product(options.graphs, range(options.splits)):
        kept = options.cache and options.cache / f"{graph.name}.{seed}.pickle"
        if kept and kept.exists():
            names, found = pickle.loads(kept.read_bytes())
        else:
            names, found = examples(graph, options.commits, seed)
            if kept:
                kept.write_bytes(pickle.dumps((names, found)))
        print(f"{graph}: {len(found):,} questions", flush=True)
        rows += found
    model = fit(names, rows, networks=options.networks, epochs=options.epochs)
    np.savez_compressed(options.output, allow_pickle=False, **model)


if __name__ == "__main__":
    main()
