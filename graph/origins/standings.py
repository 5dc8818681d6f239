"""Which releases and branches have a bug."""

from dataclasses import dataclass, field

import polars as pl
from polars import col

from ..model import Kind
from ..schema import Commits, Packages
from ..snapshot import Snapshot
from ..table import among
from ..views.packages import first_shipments
from ..views.presence import numbered_refs, presence_at, presence_in_refs
from ..views.subjects.exposure import Cause, Exposure, Verdict, verdicts

__all__ = ["Bug", "Standing"]


@dataclass(frozen=True)
class Standing:
    """How a release or a branch stands to a bug. Commits are given by their shas."""

    id: str
    name: str
    state: Exposure
    fixed_by: list[str]  # its commits of the fix, which may be ports
    origin: str | None  # if it is affected, its commit of the likeliest origin
    probability: float  # that it holds an origin
    note: str


@dataclass(frozen=True)
class Bug:
    """What is known of one bug. Commits are given by their `seq`."""

    snapshot: Snapshot = field(repr=False, compare=False)
    repository: str | None
    fixes: list[int]
    causes: list[Cause]
    base: int | None  # a commit that surely has it
    paths: list[str]  # that the fix changes

    def at(self, tips: list[int]) -> list[Verdict]:
        """How any commits stand to it."""
        presence, bits = presence_at(self.snapshot, tips), range(len(tips))
        return verdicts(self.snapshot, presence, bits, self.fixes, self.causes, self.base)

    def releases(self) -> list[Standing]:
        """The releases of the package that holds the fixed code, in order of version."""
        refs = self._refs().filter("ships", among("package", self._packages()), kind=Kind.RELEASE)
        return self._standings(refs.sort("version"))

    def branches(self) -> list[Standing]:
        """The main line, and then the release branches, the newest first."""
        refs = self._refs().filter(col("main") | col("maintained"), kind=Kind.BRANCH)
        series = col("name").str.extract_all(r"\d{1,9}").cast(pl.List(pl.Int32))
        return self._standings(refs.sort("main", series, "date", descending=True))

    def _refs(self) -> pl.DataFrame:
        return numbered_refs(self.snapshot).filter(col("repository").eq_missing(self.repository))

    def _packages(self) -> pl.Series:
        """The packages that ship the fix or its likeliest origin, or else the main package."""
        likeliest = [max(cause, key=cause.__getitem__) for cause in self.causes if cause]
        changes = self.snapshot.table(Commits)["change"].gather(self.fixes or likeliest)
        own = first_shipments(self.snapshot, changes, self.paths)["package"].drop_nulls()
        return own if len(own) else self.snapshot.table(Packages).filter("main")["id"]

    def _standings(self, refs: pl.DataFrame) -> list[Standing]:
        presence, bits = presence_in_refs(self.snapshot), refs["bit"].to_list()
        found = verdicts(self.snapshot, presence, bits, self.fixes, self.causes, self.base)
        return [
            Standing(
                id=id,
                name=name,
                state=verdict.state,
                fixed_by=[_sha(commit) for commit in verdict.fixed_by],
                origin=verdict.origin and _sha(verdict.origin),
                probability=verdict.probability,
                note=_note(verdict),
            )
            for (id, name), verdict in zip(refs["id", "name"].rows(), found, strict=True)
        ]


def _sha(commit: str) -> str:
    return commit.removeprefix("commit/")


def _note(verdict: Verdict) -> str:
    if verdict.state == Exposure.FIXED:
        return ""
    if verdict.fix_reverted:
        return "the fix was reverted"
    if verdict.fixed_by:
        return "it has only a part of the fix"
    return "the origin was reverted" if verdict.origin_reverted else ""
