"""Deleting the facts that no source holds any more, such as those of a rewritten commit."""

from contextlib import suppress
from pathlib import Path

import polars as pl

from .layers import LAYERS, Holdings, Layers
from .layers.commits import CommitLayer
from .sources.source import Source
from .store.parts import DamagedFactsError
from .store.settings import Settings

__all__ = ["forget_facts", "keep_only"]


def forget_facts(graph: Path, sources: list[Source], settings: Settings) -> None:
    """Keep only the facts of these sources."""
    layers = Layers(LAYERS, graph, settings)
    while True:
        with suppress(DamagedFactsError):
            held = layers[CommitLayer].with_records(Holdings(graph, sources, pl.DataFrame()))
            return keep_only(held, layers)


def keep_only(held: Holdings, layers: Layers) -> None:
    """The same, for a run that has the records at hand."""
    while True:
        with suppress(DamagedFactsError):
            for layer in layers:
                layer.parts.tidy(layer.keys(held)["key"] if layer.HOLDS_TEXT else None)
            return
