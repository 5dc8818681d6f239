"""Train the rankers of `origin` on some graphs, each of one repository, and write data/origins.npz.

python benchmarks/train_origins.py GRAPH... [--fixes 600]
"""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import lightgbm
import numpy as np
from origin_cases import find_cases

from commitkg.graph import KnowledgeGraph
from commitkg.graph.lines.tracing import Tracer
from commitkg.graph.lines.versions import file_versions
from commitkg.graph.origins.features import Features
from commitkg.graph.origins.fix import fix_of_commits
from commitkg.graph.origins.inquiry import Inquiry
from commitkg.graph.origins.ranker import Ranker, softmax
from commitkg.ingest.live import find_repository

SHIPPED = Path(__file__).parents[1] / "data" / "origins.npz"
TREES = {"text": 250, "hunks": 30}
DEPTH = {"text": 5, "hunks": 3}
RATE = {"text": 0.05, "hunks": 0.4}
SETTINGS = {
    "num_leaves": 12, "min_data_in_leaf": 40, "min_sum_hessian_in_leaf": 1, "lambda_l2": 20,
    "feature_fraction": 0.3, "extra_trees": True, "max_bin": 63, "use_missing": False,
    "num_threads": 1, "deterministic": True, "verbose": -1,
}  # fmt: skip

Example = tuple[Features, np.ndarray]  # of one fix's suspects, and which of them its author named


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


def train(name: str, found: list[Example]) -> Ranker:
    """Make the named commits as probable as can be, or "none of these" where none is a suspect."""
    names = [str(feature) for feature in found[0][0]]
    rows = np.vstack([np.column_stack([features[n] for n in names]) for features, _ in found])
    named, sizes = np.concatenate([y for _, y in found]), np.array([len(y) for _, y in found])

    def loss(scores: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
        given = softmax(scores, sizes)
        right = np.repeat(np.add.reduceat(given * named, np.cumsum(sizes) - sizes), sizes)
        return given - given * named / np.maximum(right, 1e-30), given * (1 - given)

    settings = SETTINGS | {"objective": loss, "max_depth": DEPTH[name], "learning_rate": RATE[name]}
    data = lightgbm.Dataset(rows.astype(np.float32), named.astype(float))
    model = lightgbm.train(settings, data, TREES[name]).dump_model()
    return Ranker.from_lightgbm(names, model, DEPTH[name])


def save(rankers: dict[str, Ranker]) -> None:
    arrays = {
        f"{name}_{field}": values
        for name, ranker in rankers.items()
        for field, values in asdict(ranker).items()
    }
    np.savez_compressed(SHIPPED, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path, nargs="+")
    parser.add_argument("--fixes", type=int, default=600, help="the newest of each repository")
    options = parser.parse_args()
    found: dict[str, list[Example]] = {name: [] for name in TREES}
    for graph in options.graphs:
        for name, example in examples(graph, options.fixes):
            found[name].append(example)
        print(f"{graph.name}: {len(found['text']):,} fixes so far", flush=True)
    save({name: train(name, some) for name, some in found.items()})


if __name__ == "__main__":
    main()
