"""Train the impact ranker on some graphs, each of one repository, and write data/ranker.npz.

python benchmarks/train_ranker.py GRAPH... [--cache FOLDER]
"""

import argparse
import re
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from ranker_examples import Examples, examples
from sklearn.linear_model import LogisticRegression

from commitkg.graph.impact.network import PRIOR, Inputs, Weights, layer_sizes, log_odds, scaled

SHIPPED = Path(__file__).parents[1] / "data" / "ranker.npz"
SHARES = re.compile(
    r"pair_.*_(sum|root|max)|neighbours(_close|_fast)?|reverse.*"
    r"|(first|second)_(slow|fast|last|reverse)|twin_rate"
)
NETWORKS, EPOCHS, BATCH = 3, 4, 32
RATE, WARM_UP, DECAY = 5e-3, 50, 0.5
LOG_LOSS = 0.15  # its weight beside the ranking loss


def fit_scaling(names: np.ndarray, found: Examples) -> Weights:
    sample = found["features"][::25][found["stands_for"][::25] > 0].astype(np.float32)
    typical = [np.median(column[column > 0]) if column.any() else 1 for column in sample.T]
    scaling = {
        "stretch": np.array([0.99 if SHARES.fullmatch(name) else 0 for name in names], np.float32),
        "gain": np.minimum(3 / np.array(typical, dtype=np.float32), 500),
    }
    logs = scaled(scaling | {"mean": 0, "spread": 1}, sample)
    return scaling | {"mean": logs.mean(axis=0), "spread": logs.std(axis=0) + 0.2}


def scores(weights: Weights, batch: Examples) -> jax.Array:
    floats = {name: jnp.asarray(values, jnp.float32) for name, values in batch.items()}
    floats["candidate"] = jnp.sign(floats["stands_for"])[..., None]
    return log_odds(weights, Inputs(*(floats[name] for name in Inputs._fields)))


def loss(weights: Weights, batch: Examples) -> jax.Array:
    """The sum of two losses: each true file against its question's wrong ones, and log loss."""
    odds, true, stands_for = scores(weights, batch), batch["true"], batch["stands_for"]
    rivals = (jnp.exp(odds.clip(-30, 30)) * stands_for * (1 - true)).sum(axis=1, keepdims=True)
    beaten = (jax.nn.softplus(jnp.log(rivals + 1e-9) - odds) * true).sum(axis=1)
    log_loss = (optax.sigmoid_binary_cross_entropy(odds, true.astype(float)) * stands_for).sum(1)
    return jnp.mean(beaten / jnp.maximum(batch["missing"], 1) + LOG_LOSS * log_loss)


def train(found: Examples, questions: np.ndarray, seed: int) -> Weights:
    """One network, on the `questions` with these numbers."""
    chance, weights = np.random.default_rng(seed), {}
    sizes = layer_sizes(found["features"].shape[-1], found["precedents"].shape[-1])
    for name, (inputs, outputs) in sizes.items():
        weights[name] = chance.normal(0, 0.6 / inputs**0.5, (inputs, outputs)).astype(np.float32)
        weights[f"{name}_bias"] = np.zeros((1, outputs), dtype=np.float32)
    order = np.concatenate([chance.permutation(questions) for _ in range(EPOCHS)])
    batches = order[: len(order) // BATCH * BATCH].reshape(-1, BATCH)
    rising = optax.linear_schedule(0, RATE, WARM_UP)
    falling = optax.linear_schedule(RATE, 0, len(batches) - WARM_UP)
    rate = optax.join_schedules([rising, falling], [WARM_UP])
    optimiser = optax.chain(
        optax.clip_by_global_norm(3), optax.adamw(rate, b2=0.99, weight_decay=DECAY)
    )

    @jax.jit
    def step(weights: Any, state: Any, batch: Examples) -> tuple[Any, Any]:
        updates, state = optimiser.update(jax.grad(loss)(weights, batch), state, weights)
        return optax.apply_updates(weights, updates), state

    state = optimiser.init(weights)
    for batch in batches:
        weights, state = step(weights, state, {name: found[name][batch] for name in found})
    return {name: np.array(values) for name, values in weights.items()}


def calibrated(networks: list[Weights], held_out: Examples) -> Weights:
    """All in one, with Platt scaling over each question's top ten folded into the last layer."""
    odds = np.mean([scores(weights, held_out) for weights in networks], axis=0)
    order = np.argsort(np.where(held_out["stands_for"] > 0, -odds, np.inf), axis=1)
    odds, true, stands_for = (
        np.take_along_axis(values, order, axis=1).astype(float)
        for values in (odds, held_out["true"], held_out["stands_for"])
    )
    top = (stands_for > 0) & (stands_for.cumsum(axis=1) - stands_for < 10)
    fit = LogisticRegression().fit(odds[top][:, None], true[top], stands_for[top])
    slope, intercept = float(fit.coef_[0, 0]), float(np.ravel(fit.intercept_)[0])
    model = {name: np.stack([weights[name] for weights in networks]) for name in networks[0]}
    bias = (model["out_bias"] + PRIOR) * slope + intercept - PRIOR
    return model | {"out": model["out"] * slope, "out_bias": bias}


def cached_examples(graph: Path, cache: Path | None) -> Examples:
    if cache is None:
        return examples(graph)
    file = cache / f"{graph.name}.npz"
    if not file.exists():
        np.savez(file, allow_pickle=False, **examples(graph))
    return dict(np.load(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, default=SHIPPED)
    parser.add_argument("--cache", type=Path, help="a folder that keeps each graph's features")
    options = parser.parse_args()
    parts = [cached_examples(graph, options.cache) for graph in options.graphs]
    found = {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
    names = found.pop("names")[: found["features"].shape[-1]]
    print(f"{len(found['missing']):,} questions with {len(names)} features", flush=True)

    scaling = fit_scaling(names, found)
    for features in np.array_split(found["features"], 500):
        features[:] = scaled(scaling, features.astype(np.float32))
    # Every twentieth run of questions is kept out of training. A probability holds for a change
    # that is incomplete, so those of them that are incomplete serve for calibration.
    aside = np.arange(len(found["missing"])) // 50 % 20 == 0
    networks = [train(found, np.flatnonzero(~aside), seed) for seed in range(NETWORKS)]
    held_out = {name: values[aside & (found["missing"] > 0)] for name, values in found.items()}
    model = calibrated(networks, held_out)
    np.savez(options.output, allow_pickle=False, names=names, **scaling, **model)


if __name__ == "__main__":
    main()
