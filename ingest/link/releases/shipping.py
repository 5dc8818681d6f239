"""For each package, the release that first holds each commit and that first ships each change."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import polars as pl
from polars import col

from ....graph.ancestry import Ancestry
from ....graph.presence import Presence
from ....graph.schema import Changes, Links, Shipments
from ....graph.table import Id, Table
from ..stages import GroupedCommits
from .contents import Contents
from .refs import LinkedRefs

__all__ = ["FirstReleases", "Shipping", "link_shipping"]


class FirstReleases(Table):
    """For each commit in order, the first release that holds it."""

    DECLARED = {"release": Id}


@dataclass(frozen=True)
class Shipping:
    first_releases: FirstReleases
    shipments: Shipments
    changes: Changes


class _Releases:
    """Some releases, by the bits of their commits. Of several on one commit, the first counts."""

    def __init__(self, releases: Iterable[tuple[int, int]]) -> None:
        self._places: dict[int, int] = {}
        for bit, place in releases:
            self._places.setdefault(bit, place)
        self._bits = sum(1 << bit for bit in self._places)

    def first(self, tips: int) -> int | None:
        """The place of the first of these releases among the tips."""
        tips &= self._bits
        return self._places[(tips & -tips).bit_length() - 1] if tips else None


def link_shipping(
    commits: GroupedCommits,
    links: Links,
    linked: LinkedRefs,
    contents: Contents,
    ancestry: Ancestry,
) -> Shipping:
    """A change ships in the first release of each of its packages in which it is in effect.

    A pre-release counts only for what no release holds.
    """
    tags, main_lines = linked.refs.filter("ships"), linked.refs.filter("main")
    bits = {seq: bit for bit, seq in enumerate(dict.fromkeys([*tags["seq"], *main_lines["seq"]]))}
    presence = Presence(ancestry, commits, links, bits)
    releases = tags.sort("prerelease", maintain_order=True).with_row_index("place")
    choices = _choices(releases, linked, bits)

    members = commits.select("id", "seq", "change", "main")
    touched = contents.join(members, on="seq").group_by("change", "package").agg(col("rank").min())
    touched = touched.filter(col("package").is_not_null() | (pl.len().over("change") == 1))
    rows = members.join(touched, on="change").sort("seq", "package")
    asked = [rows[column].to_list() for column in ("seq", "package", "main")]

    def first_place(tips: int, package: str, on_main: bool | None) -> int | None:
        found = (choice.first(tips) for choice in choices.get((package, on_main), ()))
        return next((place for place in found if place is not None), None)

    # The commits between two releases have the same tips. Python gives runs of bits few distinct
    # hashes, so the number of bits is part of the key.
    remembered = cache(lambda _, *question: first_place(*question))

    def first_places(sets: list[int]) -> pl.Series:
        tips = [sets[seq] for seq in asked[0]]
        places = map(remembered, map(int.bit_count, tips), tips, *asked[1:])
        return pl.Series(list(places), dtype=pl.UInt32)

    rows = rows.with_columns(held=first_places(presence.held), live=first_places(presence.live))
    holding = rows.drop_nulls("held").sort("rank", "held").unique("seq", keep="first")
    held = members.join(holding, on="seq", how="left", maintain_order="left")["held"]
    carriers = presence.carriers(rows["seq"], releases["seq"].replace(bits).gather(rows["live"]))
    shipments = _shipments(rows.with_columns(id=commits["id"].gather(carriers)), releases)
    tips = main_lines.select("repository", bit=col("seq").replace_strict(bits, default=None))
    return Shipping(
        FirstReleases.of(releases["id"].gather(held).to_frame("release")),
        shipments,
        _changes(commits, shipments, presence, tips),
    )


def _choices(
    releases: pl.DataFrame, linked: LinkedRefs, bits: dict[int, int]
) -> dict[tuple[str, bool | None], list[_Releases]]:
    """The releases to try in turn, by package and by whether the commit is on the main line."""
    found = {
        id: (bits[seq], place, prerelease)
        for id, seq, place, prerelease in releases["id", "seq", "place", "prerelease"].rows()
    }
    tags: dict[str, list[str]] = {id: [] for id in linked.families}
    for id, package in releases["id", "package"].rows():
        tags[package].append(id)

    def in_turn(ids: Iterable[str]) -> list[_Releases]:
        rows = sorted(found[id] for id in ids if id in found)
        return [
            _Releases((bit, place) for bit, place, prerelease in rows if prerelease == wanted)
            for wanted in (False, True)
        ]

    choices = {}
    for packages in linked.packages.partition_by("repository"):
        # Tags that ship no folder, such as those of a special edition, answer for their own branch.
        editions = packages.filter(col("folders").list.len() == 0)["id"]
        last_resort = in_turn(id for edition in editions for id in tags[edition])
        for package in packages["id"]:
            family = linked.families[package]
            own = in_turn([*tags[package], *(tag.id for tag in family.borrowed)])
            choices[package, True] = choices[package, None] = own
            choices[package, False] = own + last_resort if family.root else own
    return choices


def _shipments(rows: pl.DataFrame, releases: pl.DataFrame) -> Shipments:
    """`rows` have each commit with each package of its change, and the place of its release."""
    firsts = rows.group_by("change", "package", maintain_order=True).agg(
        col("live", "rank").min(), commit=col("id").get(col("live").arg_min())
    )
    firsts = firsts.with_columns(release=releases["id"].gather(firsts["live"]))
    # What shipped under the root's tags, before or after its package had its own, is the root's.
    tagged_for = releases["package"].gather(firsts["live"])
    firsts = firsts.with_columns(package=tagged_for.fill_null(firsts["package"]))
    firsts = firsts.with_columns(unknown=pl.when(col("package").is_null()).then(True))
    firsts = firsts.sort("change", col("live").is_null(), "rank", "live", "package")
    return Shipments.of(firsts.unique(["change", "package"], keep="first", maintain_order=True))


def _changes(
    commits: GroupedCommits, shipments: Shipments, presence: Presence, main_lines: pl.DataFrame
) -> Changes:
    lead = col("main").cast(pl.Int8).fill_null(-1).arg_max()
    changes = commits.group_by("change", maintain_order=True).agg(
        col("repository").get(lead),
        subject=col("title").drop_nulls().first(),
        lead=col("id").get(lead),
    )
    asked = changes.select("change", "repository").join(main_lines, on="repository")
    states = presence.states(asked.join(commits.select("change", "seq"), on="change"))
    firsts = shipments.unique("change", keep="first").select(
        "change", "release", shipped_as="commit"
    )
    for rows in (states, firsts):
        changes = changes.join(rows, on="change", how="left", maintain_order="left")
    return Changes.of(changes.with_columns(id="change"))
