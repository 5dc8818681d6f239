"""What may break, in words: tables whose rows each carry the chain that shows why."""

import polars as pl
from polars import col

from ..model import Usage
from ..paths import is_test
from ..schema import Files, Nodes
from ..snapshot import Snapshot
from ..table import among
from ..views.subjects.dependents import Dependents
from ..views.wording import count, named
from .breakage import Breakage

__all__ = ["Chains"]

GROUPED_FROM = 15  # with so many dependent files, their folders are listed too
_SHOWN_STEPS = 6


class Chains:
    """Words a `Breakage` as tables."""

    def __init__(self, snapshot: Snapshot, breakage: Breakage) -> None:
        self.snapshot, self.breakage = snapshot, breakage
        ids = pl.concat(
            [breakage.callers["id"], breakage.importers["id"], breakage.flags["holder"]]
        )
        self._labels = dict(snapshot.table(Nodes, "id", "label").filter(among("id", ids)).rows())
        self._calls, self._imports = (
            self._chains(breakage.callers),
            self._chains(breakage.importers),
        )

    def summary(self) -> str:
        found = self.breakage
        parts = [
            _near_and_far(found.callers, "direct caller"),
            _near_and_far(found.importers, "direct importer"),
            count(found.apis.height, "public API") if found.apis.height else "",
            count(found.tests.height, "test file") if found.tests.height else "",
        ]
        text = "; ".join(filter(None, parts))
        if found.left_alone.height:
            callers = count(found.left_alone["caller"].n_unique(), "caller")
            return f"The diff changes a signature, and leaves {callers} alone. In all: {text}."
        return f"{text}." if text else ""

    def callers(self) -> pl.DataFrame:
        rows = self._product_first(self.breakage.callers)
        rows = rows.select("file", "distance", caller="id", chain=self._chain(self._calls))
        return named(self.snapshot, rows.select("caller", pl.exclude("caller")), "caller", "file")

    def importers(self) -> pl.DataFrame:
        rows = self._product_first(self.breakage.importers)
        rows = rows.select("file", "distance", chain=self._chain(self._imports))
        return named(self.snapshot, rows, "file")

    def folders(self) -> pl.DataFrame:
        """The dependent files in each top folder, or in each one below if nearly all share it."""
        reached = pl.concat([self.breakage.callers, self.breakage.importers])
        files = reached.filter(col("distance") > 0).group_by("file").agg(col("distance").min())
        files = files.join(self.snapshot.table(Files), left_on="file", right_on="id")
        depth = 1
        while (
            depth < 6 and files.select(_folder(depth).unique_counts().max() > 0.8 * pl.len()).item()
        ):
            depth += 1
        rows = files.group_by("repository", folder=_folder(depth)).agg(
            direct=(col("distance") == 1).sum(), further_out=(col("distance") > 1).sum()
        )
        rows = rows.sort("direct", "further_out", "folder", descending=[True, True, False])
        several = rows["repository"].n_unique() > 1
        rows = named(self.snapshot, rows, "repository") if several else rows.drop("repository")
        return rows if files.height >= GROUPED_FROM else rows.clear()

    def left_alone(self) -> pl.DataFrame:
        rows = self.breakage.left_alone.select(
            "caller", "file", "line", calls="callee", now=col("signature").fill_null("removed")
        )
        return named(self.snapshot, rows, "caller", "file", "calls")

    def apis(self) -> pl.DataFrame:
        """The `id` of each public API that reaches the change, and `why`."""
        why = (
            pl.when(distance=0)
            .then(pl.lit("part of the change"))
            .otherwise(self._chain(self._calls))
        )
        return self.breakage.apis.select(id="api", why=why)

    def flags(self) -> pl.DataFrame:
        """The `id` of each flag that governs the change, and `why`."""
        rows = []
        for symbol, holder, relation, _ in self.breakage.flags.rows():
            verb = "defined in" if relation == Usage.DEFINES else "read by"
            rows.append((symbol, f"{verb} {self._calls.get(holder, self._labels[holder])}"))
        return pl.DataFrame(rows, {"id": pl.String, "why": pl.String}, orient="row")

    def tests(self) -> pl.DataFrame:
        calls, imports = self._chain(self._calls), self._chain(self._imports)
        reason = pl.coalesce("calls it: " + calls, "imports it: " + imports)
        return named(self.snapshot, self.breakage.tests.select("file", reason=reason), "file")

    def _chains(self, dependents: Dependents) -> dict[str, str]:
        """For each dependent, the steps from it to the change. The middle of a long one is cut."""
        steps: dict[str, list[str]] = {}
        for id, through in dependents["id", "through"].rows():
            steps[id] = [self._labels[id], *steps.get(through, ())]
        return {
            id: " > ".join(own if len(own) <= _SHOWN_STEPS else [*own[:3], "...", *own[-2:]])
            for id, own in steps.items()
        }

    def _chain(self, chains: dict[str, str]) -> pl.Expr:
        return col("id").replace_strict(chains, default=None, return_dtype=pl.String)

    def _product_first(self, dependents: Dependents) -> pl.DataFrame:
        """The dependents other than the change itself. At each distance, tests come last."""
        tests = self.snapshot.table(Files).filter(is_test(col("path")))["id"]
        rows = dependents.filter(col("distance") > 0)
        return rows.sort("distance", among("file", tests), maintain_order=True)


def _near_and_far(dependents: Dependents, noun: str) -> str:
    near, far = (
        int(test.sum()) for test in (dependents["distance"] == 1, dependents["distance"] > 1)
    )
    if not near:
        return ""
    return f"{count(near, noun)} and {far:,} further out" if far else count(near, noun)


def _folder(depth: int) -> pl.Expr:
    folders = col("path").str.split("/").list.slice(0, col("path").str.count_matches("/"))
    return folders.list.head(depth).list.join("/").replace("", ".")
