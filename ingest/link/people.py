"""Who is who."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from ...graph.schema import TABLES, conform, node_ids
from .mailmap import Mailmap

__all__ = ["link_people"]


def link_people(
    appearances: pl.DataFrame, *, mailmaps: Mapping[str, str], config: Any
) -> dict[str, pl.DataFrame]:
    """The tables `people` and `aliases`, and `appearances` with each row's `person`."""
    maps = {repository: Mailmap(text) for repository, text in mailmaps.items()}
    keys = ["repository", "name", "email"]
    seen = appearances.filter("sure").select(keys).unique(maintain_order=True)
    labels = [
        maps.get(repository, Mailmap("")).lookup(name or "", email or "").name or name or email
        for repository, name, email in seen.iter_rows()
    ]
    seen = seen.with_columns(label=pl.Series(labels, dtype=pl.String).replace("", None))
    seen = seen.with_columns(person=node_ids("person", pl.col("label").str.to_lowercase()))
    people = seen.drop_nulls("person").unique("person", keep="first", maintain_order=True)
    aliases = seen.unpivot(["name", "email"], index="person", value_name="alias").drop_nulls()
    aliases = aliases.unique(["person", "alias"], maintain_order=True)
    return {
        "people": people.select(id="person", name="label", bot=pl.lit(False)),
        "aliases": conform(aliases.with_columns(reason=pl.lit("same name")), TABLES["aliases"]),
        "appearances": appearances.join(
            seen.drop("label"), on=keys, how="left", nulls_equal=True, maintain_order="left"
        ),
    }
