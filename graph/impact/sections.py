"""The sections of an answer other than its ranked files. Each is worked out on demand."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import polars as pl
from polars import col

from ..model import Kind
from ..paths import is_build, is_test
from ..schema import Declarations, Imports, Usages
from ..table import among
from . import risks
from .breakage import Breakage, find_breakage
from .chains import Chains
from .inquiry import Inquiry
from .people import people_to_ask

__all__ = ["Sections"]

LIKELY_TEST = 0.1  # a test that is this likely to change comes before those that only reach it


@dataclass(frozen=True)
class Sections:
    """`suggested` is the table of the files that may need a change."""

    inquiry: Inquiry
    suggested: pl.DataFrame

    @cached_property
    def breakage(self) -> Breakage:
        return find_breakage(self.inquiry.snapshot, self.inquiry.edited)

    @cached_property
    def _chains(self) -> Chains:
        return Chains(self.inquiry.snapshot, self.breakage)

    def may_break(self) -> str:
        return self._chains.summary() or self._why_nothing_breaks()

    def why_no_people(self) -> str:
        past = self.inquiry.past
        commits = past.history.commits(past.commits(self.inquiry.question.files)[1], "author")
        if commits["author"].is_null().all():
            return "Unknown: no earlier commit to these files names its author."
        return "Nobody else who worked here is still active."

    def tables(self) -> dict[str, pl.DataFrame]:
        # These two read large tables of their own, so they are worked out beside the others.
        with ThreadPoolExecutor(1) as aside:
            bred, people = aside.submit(self._bred_bugs), aside.submit(people_to_ask, self.inquiry)
            return self._other_tables() | {"bred": bred.result(), "people": people.result()}

    def _other_tables(self) -> dict[str, pl.DataFrame]:
        inquiry, chains = self.inquiry, self._chains
        snapshot, change, start = inquiry.snapshot, inquiry.change, inquiry.start
        near = risks.nearby(inquiry.past, inquiry.question.files, inquiry.candidates.likeness)
        return {
            "start": start.select(file="path", file_id="id", why="why"),
            "left_alone": chains.left_alone(),
            "folders": chains.folders(),
            "callers": chains.callers(),
            "importers": chains.importers(),
            "tests": self._tests(),
            "symbols": risks.symbols(snapshot, change, pl.concat([chains.flags(), chains.apis()])),
            "functions": risks.functions(snapshot, start, change, inquiry.edited, near),
            "tickets": risks.tickets(snapshot, near),
            "trouble": risks.trouble(snapshot, near),
        }

    def _bred_bugs(self) -> pl.DataFrame:
        inquiry = self.inquiry
        whole_files = inquiry.edited.whole_files.issuperset(inquiry.start["id"].drop_nulls())
        if whole_files and not inquiry.change.edits:
            return risks.BredBugs.empty()
        from .bred import bred_bugs  # following lines is costly, and whole files need none of it

        return bred_bugs(inquiry)

    def _tests(self) -> pl.DataFrame:
        """The change's own tests, the likely ones, those that reach it, and then the rest."""
        reaching, start = self._chains.tests(), self.inquiry.start
        own = start.select(file="path", file_id="id", reason=pl.lit("part of the change"))
        likely = self.suggested.filter(col("probability") >= LIKELY_TEST)
        likely = likely.join(reaching, "file_id", "left", maintain_order="left")
        likely = likely.with_columns(reason=pl.coalesce("reason_right", "reason"))
        parts = own, likely, reaching, self.suggested
        rows = pl.concat(part.select(own.columns) for part in parts)
        rows = rows.filter(is_test(col("file")), ~is_build(col("file")))
        return rows.filter(pl.coalesce("file_id", "file").is_first_distinct())

    def _why_nothing_breaks(self) -> str:
        snapshot, start = self.inquiry.snapshot, self.inquiry.start
        flags = start.filter(col("symbol").str.starts_with(f"{Kind.FLAG}/"))
        usages = snapshot.table(Usages).filter(among("symbol", flags["symbol"]))
        if flags.height == start.height and not usages["declaration"].count():
            return "Unknown: no function that reads the flag was found."
        known = [snapshot.table(Declarations)["file"], *snapshot.table(Imports)]
        if start.filter(among("id", pl.concat(known))).height:
            return (
                "No caller or importer was found. "
                "Calls through pointers or reflection are not seen."
            )
        if not self.inquiry.source.startswith(f"{Kind.REPOSITORY}/"):
            return "Unknown: a text has no code. Ingest the repository."
        return (
            "Unknown: these files are new, have no functions, or are in no language that is parsed."
        )
