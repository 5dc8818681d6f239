"""The release that first holds each commit, and the one that first ships each change."""

import polars as pl
from polars import col

from ....graph.ancestry import Ancestry
from ....graph.presence import Presence, lowest_bit
from ....graph.schema import Changes, Links, Refs
from ....graph.table import Id, Table
from ..stages import GroupedCommits

__all__ = ["FirstReleases", "link_shipping"]


class FirstReleases(Table):
    """For each commit in order, the first release that holds it."""

    DECLARED = {"release": Id}


def link_shipping(
    commits: GroupedCommits, links: Links, refs: Refs, ancestry: Ancestry
) -> tuple[FirstReleases, Changes]:
    """A change ships in the first release in which it is in effect.

    A pre-release counts only for what no release holds.
    """
    releases = refs.filter("ships").sort("prerelease", maintain_order=True)
    tips = pl.concat([releases, refs.filter("main")]).with_row_index("bit")
    presence = Presence(ancestry, commits, links, tips["seq"])

    def first_release(sets: list[int]) -> pl.Expr:
        bit = pl.lit(lowest_bit(sets))
        return pl.when(bit < releases.height).then(bit)

    rows = commits.select(
        "id", "seq", "change", "repository", "title", "main",
        held=first_release(presence.held), live=first_release(presence.live),
    )  # fmt: skip
    lead = col("main").cast(pl.Int8).fill_null(-1).arg_max()
    changes = rows.group_by("change", maintain_order=True).agg(
        col("live").min(),
        col("repository").get(lead),
        subject=col("title").drop_nulls().first(),
        shipped_as=col("id").get(col("live").arg_min()),
        lead=col("id").get(lead),
    )
    main_lines = tips.slice(releases.height).select("repository", "bit")
    asked = changes.select("change", "repository").join(main_lines, on="repository")
    states = presence.states(asked.join(rows.select("change", "seq"), on="change"))
    changes = changes.join(states, on="change", how="left", maintain_order="left")
    return (
        FirstReleases.of(releases["id"].gather(rows["held"]).to_frame("release")),
        Changes.of(
            changes.with_columns(id="change", release=releases["id"].gather(changes["live"]))
        ),
    )
