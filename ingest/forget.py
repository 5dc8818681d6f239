"""Deleting the facts that no source holds any more, such as those of a rewritten commit."""

from pathlib import Path

import polars as pl

from .layers import LAYERS, Holdings, Layers
from .layers.commits import CommitLayer
from .sources.source import Source
from .store.parts import DamagedFactsError
from .store.settings import Settings

__all__ = ["forget_facts"]


def forget_facts(graph: Path, sources: list[Source], settings: Settings) -> None:
    """Keep only the facts of these sources."""
    layers = Layers(LAYERS, graph, settings)
    while True:
        try:
            held = layers[CommitLayer].with_records(Holdings(graph, sources, pl.DataFrame()))
            for layer in layers:
                layer.parts.tidy(layer.keys(held)["key"] if layer.HOLDS_TEXT else None)
            break
        except DamagedFactsError:
            continue
