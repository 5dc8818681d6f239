"""Train the rankers of `origin` on some graphs, each of one repository, and write data/origins.npz.

python benchmarks/train_origins.py GRAPH... [--fixes 600]

Each model learns to make the named commits as probable as can be, or "none of these" where none
of them is a suspect.
"""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import lightgbm
import numpy as np
from origin_cases import find_cases

from commitkg.graph import KnowledgeGraph
from commitkg.graph.lines.tracing import Tracer
from commitkg.graph.lines.versions import file_versions
from commitkg.graph.origins.features import Features
from commitkg.graph.origins.fix import fix_of_commits
from commitkg.graph.origins.inquiry import Inquiry
from commitkg.graph.origins.ranker import Network, compress, softmax
from commitkg.graph.trees import Trees
from commitkg.ingest.live import find_repository

SHIPPED = Path(__file__).parents[1] / "data" / "origins.npz"
TREE_SETTINGS = {
    "num_leaves": 12, "min_data_in_leaf": 40, "min_sum_hessian_in_leaf": 1, "lambda_l2": 20,
    "feature_fraction": 0.3, "extra_trees": True, "max_bin": 63, "use_missing": False,
    "num_threads": 1, "deterministic": True, "verbose": -1,
}  # fmt: skip
# For the network:
UNITS = 64
EPOCHS = 12
BATCH = 32  # fixes
RATE = 0.004
DECAY = 0.5  # of the weights
DROPOUT = 0.2  # the share of features that is hidden from each fix

Example = tuple[Features, np.ndarray]  # of one fix's suspects, and which of them its author named


class TrainingSet(NamedTuple):
    """The suspects of many fixes."""

    names: list[str]  # of the features
    rows: np.ndarray
    named: np.ndarray
    sizes: np.ndarray  # how many suspects each fix has

    @classmethod
    def of(cls, found: list[Example]) -> "TrainingSet":
        names = [str(feature) for feature in found[0][0]]
        rows = np.vstack([np.column_stack([features[n] for n in names]) for features, _ in found])
        named = [named for _, named in found]
        return cls(
            names, rows.astype(np.float32), np.concatenate(named), np.array([*map(len, named)])
        )


def examples(graph: Path, fixes: int) -> Iterator[tuple[str, Example]]:
    """Each fix as each of the two rankers sees it."""
    kg = KnowledgeGraph.open(graph)
    repository = find_repository(graph, kg.sources()["id"][0])
    assert repository, f"The repository of {graph} is gone."
    versions, shas = file_versions(kg.snapshot), kg.table("commits")["sha"].to_list()
    parents = dict(kg.table("parents").select("seq", "parent_seq").rows())
    with repository.reading() as read:
        for case in find_cases(kg, fixes):
            tracer = Tracer(versions, shas, read)
            fix = fix_of_commits(versions, tracer, [case.seq], parents[case.seq], case.subject)
            for name, reader in ("text", tracer), ("hunks", None):
                inquiry = Inquiry(kg.snapshot, fix, reader)
                if inquiry.clues:
                    named = np.array([shas[seq] in case.culprits for seq in inquiry.clues])
                    yield name, (inquiry.features(), named)


def gradient(scores: np.ndarray, named: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Of the loss, which is minus the logarithm of the probability of the named commits."""
    given = softmax(scores, sizes)
    right = np.repeat(np.add.reduceat(given * named, np.cumsum(sizes) - sizes), sizes)
    return given - given * named / np.maximum(right, 1e-30)


def train_trees(data: TrainingSet, count: int, depth: int, rate: float) -> Trees:
    def loss(scores: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
        given = softmax(scores, data.sizes)
        return gradient(scores, data.named, data.sizes), given * (1 - given)

    settings = TREE_SETTINGS | {"objective": loss, "max_depth": depth, "learning_rate": rate}
    dataset = lightgbm.Dataset(data.rows, data.named.astype(float))
    return Trees.from_lightgbm(
        data.names, lightgbm.train(settings, dataset, count).dump_model(), depth
    )


def train_network(data: TrainingSet) -> Network:
    """By AdamW, whose rate falls during the second half."""
    chance, rows, width = np.random.default_rng(0), compress(data.rows), len(data.names)
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.05
    ends = np.cumsum(data.sizes)[:-1]
    inputs, named = np.split((rows - mean) / spread, ends), np.split(data.named, ends)
    hidden, hidden_bias = chance.normal(0, 0.5 / width**0.5, (width, UNITS)), np.zeros(UNITS)
    output, direct, bias = chance.normal(0, 0.05, UNITS), np.zeros(width), np.array([-2.0])
    weights = hidden, hidden_bias, output, direct, bias
    decays = DECAY, 0, DECAY, DECAY, 0
    moments = [(np.zeros_like(weight), np.zeros_like(weight)) for weight in weights]
    order = np.concatenate([chance.permutation(len(inputs)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH + 1)
    for step, batch in enumerate(batches, 1):
        shown = (chance.random((len(batch), width)) > DROPOUT) / (1 - DROPOUT)
        given = np.vstack([inputs[fix] * mask for fix, mask in zip(batch, shown, strict=True)])
        units = np.maximum(given @ hidden + hidden_bias, 0)
        scores = units @ output + given @ direct + bias
        truth = np.concatenate([named[fix] for fix in batch])
        error = gradient(scores, truth, data.sizes[batch]) / len(batch)
        inner = np.outer(error, output) * (units > 0)
        slopes = given.T @ inner, inner.sum(axis=0), error @ units, error @ given, error.sum()
        rate = RATE * min(1, 2 * (1 - step / len(batches)) + 0.02)
        for weight, slope, decay, (first, second) in zip(
            weights, slopes, decays, moments, strict=True
        ):
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            move = first / (1 - 0.9**step) / (np.sqrt(second / (1 - 0.99**step)) + 1e-8)
            weight -= rate * (move + decay * weight)
    return Network(np.array(data.names), mean, spread, *(w.astype(np.float32) for w in weights))


def train(found: dict[str, list[Example]]) -> None:
    text = TrainingSet.of(found["text"])
    models = {
        "text": train_trees(text, count=200, depth=5, rate=0.07),
        "network": train_network(text),
        "hunks": train_trees(TrainingSet.of(found["hunks"]), count=30, depth=3, rate=0.4),
    }
    arrays = {
        f"{name}_{field}": values
        for name, model in models.items()
        for field, values in asdict(model).items()
    }
    np.savez_compressed(SHIPPED, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path, nargs="+")
    parser.add_argument("--fixes", type=int, default=600, help="the newest of each repository")
    options = parser.parse_args()
    found: dict[str, list[Example]] = {"text": [], "hunks": []}
    for graph in options.graphs:
        for name, example in examples(graph, options.fixes):
            found[name].append(example)
        print(f"{graph.name}: {len(found['text']):,} fixes so far", flush=True)
    train(found)


if __name__ == "__main__":
    main()
