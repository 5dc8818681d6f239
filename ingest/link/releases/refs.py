"""Tags and branches: which are releases, of which package, and in what order."""

from bisect import bisect_left, insort
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl
from polars import col

from ....graph.model import Kind
from ....graph.schema import Packages, Refs, Touches
from ....graph.table import among, from_seconds, node_ids
from ..commits.history import LinkedHistory
from ..stages import OrderedCommits
from .aliases import aliases, prereleases
from .branches import release_branches
from .layout import IS_RELEASE_FILE, Layout
from .packages import Sorting, find_packages
from .tags import Family, Tag, families_by_name, with_packages_first
from .versions import Stage, read_version

__all__ = ["LinkedRefs", "link_refs"]

Row = dict[str, Any]  # of `Refs`


@dataclass(frozen=True)
class LinkedRefs:
    """`families` has each package by its id."""

    refs: Refs
    packages: Packages
    families: dict[str, Family]


def link_refs(history: LinkedHistory, commits: OrderedCommits, touches: Touches) -> LinkedRefs:
    """A ref is as old as its commit, but never counts as older than a tag that it descends from."""
    scope = col("kind") + "/" + col("repository").str.strip_prefix("repository/")
    tips = (
        history.refs.join(commits.select("seq", "committed"), on="seq")
        .with_columns(id=node_ids(scope, col("name")), date=from_seconds("committed"))
        .sort("seq", "id")
    )
    tips = tips.with_columns(time=_times(tips, history)).sort("time", "seq", "id")

    rows, packages, families = [], [], {}
    for (repository,), own in tips.group_by("repository", maintain_order=True):
        ids = history.origins.filter(repository=repository)["commit"]
        edits = touches.filter(among("commit", ids)).select("seq", "file", "path")
        linker = _RepositoryRefs(str(repository), own, history)
        for id, family in linker.link(edits, history.merged_by).items():
            folders = family.folders | family.bundled | ({""} if family.root else set())
            packages.append((id, repository, family.name, sorted(folders), family.main))
            families[id] = family
        rows += linker.rows.values()
    columns = Refs.COLUMNS | {"time": pl.Int64}
    refs = pl.DataFrame(rows, schema=columns).sort("time", "version", "seq", "id")
    return LinkedRefs(Refs.of(refs), Packages.of_rows(packages), families)


def _times(tips: pl.DataFrame, history: LinkedHistory) -> pl.Series:
    """For each ref, the latest date of its own commit and of the tagged ones that it reaches."""
    latest = [0] * history.ancestry.size
    for seq, time in tips.filter(kind=Kind.RELEASE)["seq", "committed"].drop_nulls().rows():
        latest[seq] = time
    edges = history.parents.select("seq", "parent_seq").drop_nulls().sort("seq")
    for seq, parent in edges.iter_rows():
        latest[seq] = max(latest[seq], latest[parent])
    times = [max(latest[seq], time or 0) for seq, time in tips["seq", "committed"].rows()]
    return pl.Series(times, dtype=pl.Int64)


class _RepositoryRefs:
    """Fills in the rows of one repository's refs, which are oldest first."""

    def __init__(self, repository: str, tips: pl.DataFrame, history: LinkedHistory) -> None:
        self._name = repository.removeprefix("repository/")
        self._ancestry = history.ancestry
        blank = {"prerelease": False, "ships": False, "maintained": False, "version": -1}
        self.rows: dict[str, Row] = {row["id"]: row | blank for row in tips.iter_rows(named=True)}
        self._tag_rows = [row for row in self.rows.values() if row["kind"] == Kind.RELEASE]
        self._branch_rows = [row for row in self.rows.values() if row["kind"] == Kind.BRANCH]
        tagged = dict.fromkeys(row["seq"] for row in self._tag_rows)
        self._bits = {seq: bit for bit, seq in enumerate(tagged)}
        self._held = self._ancestry.reached_by(tagged)

    def link(self, touches: pl.DataFrame, merged_by: pl.Series) -> dict[str, Family]:
        """The repository's packages, by id."""
        sorting = self._sort_tags(touches, merged_by)
        packages, rank, latest = {}, 0, None
        for family in sorting.packages:
            id = f"package/{self._name}" if family.main else f"package/{self._name}/{family.name}"
            if family.main and not family.name:
                family.name = self._name
            packages[id] = family
            self._mark_releases(id, family, sorting.trials)
            for tag in self._by_version(family):
                self.rows[tag.id]["version"], rank = rank, rank + 1
            newest = self._mark_previous(family)
            if newest and (latest is None or not sorting.packages[0].main):
                latest = max(newest, latest or newest, key=lambda tag: tag.time)
        for row in self._branch_rows:
            row["previous"] = latest and latest.id
        if not packages and self._tag_rows:
            packages = {f"package/{self._name}": Family(self._name, [], main=True, root=True)}
        self._mark_places(packages)
        self._mark_branches(sorting)
        return packages

    def _reaches(self, tag: Tag, ancestor: Tag) -> bool:
        return bool(self._held[ancestor.seq] >> self._bits[tag.seq] & 1)

    def _holds(self, tags: list[Tag], commits: Iterable[int]) -> bool:
        tips = sum({1 << self._bits[tag.seq] for tag in tags})
        return any(self._held[seq] & tips for seq in commits)

    def _sort_tags(self, touches: pl.DataFrame, merged_by: pl.Series) -> Sorting:
        manifests = touches.select(col("path").unique()).filter(IS_RELEASE_FILE)
        homes = set(manifests["path"].str.extract(r"([^/]+)/[^/]+$").drop_nulls())
        names = with_packages_first([row["name"] for row in self._tag_rows], homes)
        families = families_by_name(
            Tag(row["id"], row["name"], row["seq"], row["time"], version)
            for row, name in zip(self._tag_rows, names, strict=True)
            if (version := read_version(name))
        )
        if not any(family.name for family in families):
            touches = touches.clear()  # there is one package, whatever the folders
        brought = touches.with_columns(seq=merged_by.gather(touches["seq"]))
        tagged = pl.concat([touches, brought]).filter(among("seq", self._bits))
        layout = Layout(touches, tagged.unique(["seq", "path"]), self._holds)
        return find_packages(families, self._name, layout)

    def _mark_releases(self, package: str, family: Family, trials: set[Tag]) -> None:
        early, repeats = prereleases(family.tags), aliases(family.tags, self._reaches)
        for tag in family.tags:
            self.rows[tag.id] |= {
                "package": package,
                "package_name": family.name,
                "prerelease": tag in early or tag in trials,
                "ships": tag not in repeats,
            }

    def _by_version(self, family: Family) -> list[Tag]:
        """Abandoned dates, as in `V20000512` before `R_2_1`, stand where they were made."""
        dates = family.abandoned_dates()
        tags = sorted((tag for tag in family.tags if tag not in dates), key=self._version_order)
        end = max((tag.time for tag in dates), default=0)
        at = max((n for n, tag in enumerate(tags, 1) if tag.time < end), default=0)
        return [*tags[:at], *sorted(dates, key=self._version_order), *tags[at:]]

    def _version_order(self, tag: Tag) -> tuple:
        version, final = tag.version, not self.rows[tag.id]["prerelease"]
        return version.release, final, version.stage, version.label, version.build, tag.name

    def _mark_previous(self, family: Family) -> Tag | None:
        """Give each tag the highest lower release made before it, or else the newest line's last.

        Returns the last release of the newest line.
        """
        released: list[tuple[int, str]] = []
        plain = {tag.version.release for tag in family.tags if _is_plain(tag)}
        newest: Tag | None = None
        before_commit: dict[int, str | None] = {}
        for tag in sorted(family.tags, key=lambda tag: (tag.time, self.rows[tag.id]["version"])):
            row = self.rows[tag.id]
            lower = bisect_left(released, (row["version"], "")) if row["ships"] else 0
            row["previous"] = released[lower - 1][1] if lower else newest and newest.id
            if not row["ships"]:
                continue
            before_commit.setdefault(tag.seq, row["previous"])
            if not row["prerelease"] and not (tag.version.build and tag.version.release in plain):
                insort(released, (row["version"], tag.id))
                if newest is None or tag.version > newest.version or self._reaches(tag, newest):
                    newest = tag
        for tag in family.tags:
            if not self.rows[tag.id]["ships"] and tag.seq in before_commit:
                self.rows[tag.id]["previous"] = before_commit[tag.seq]
        return newest

    def _mark_places(self, packages: dict[str, Family]) -> None:
        """A tag that only marks a place ships nothing, unless the repository has no other kind."""
        only_kind = not any(family.tags for family in packages.values())
        main = next((id for id, family in packages.items() if family.main), None)
        latest = None
        for row in self._tag_rows:
            if "package" not in row:
                package = main if only_kind else None
                row |= {"prerelease": True, "ships": only_kind, "package": package}
                row["previous"] = latest
            elif row["ships"] and not row["prerelease"] and row["package"] == main:
                latest = row["id"]

    def _mark_branches(self, sorting: Sorting) -> None:
        rows = self._branch_rows
        held = self._ancestry.reached_by(row["seq"] for row in rows)
        final = {row["seq"] for row in self._tag_rows if row["ships"] and not row["prerelease"]}
        prefixes = {tag.version.prefix for family in sorting.packages for tag in family.tags}
        found = release_branches(
            {row["name"]: row["seq"] for row in rows},
            sum(1 << bit for bit, row in enumerate(rows) if row["main"]),
            [(seq, held[seq]) for seq in final],
            [self._name, *prefixes],
        )
        for row in rows:
            row["maintained"] = row["name"] in found and not row["main"]


def _is_plain(tag: Tag) -> bool:
    return tag.version.stage == Stage.FINAL and not tag.version.build
