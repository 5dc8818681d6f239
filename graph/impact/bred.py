"""The bugs that the lines and functions of a change have bred before."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import polars as pl
from polars import col

from ..lines.access import tracing
from ..lines.blame import Blame
from ..lines.versions import Version, file_versions
from ..model import CommitKind
from ..origins.patches import place_patch
from ..schema import Commits, Corrections, Declarations, Hunks
from ..snapshot import Snapshot
from ..table import among
from ..views.wording import named
from .edited import Edited
from .inquiry import Inquiry
from .risks import BredBugs

__all__ = ["bred_bugs"]

MOST_FILES = 12  # of a change, whose lines are followed
SMALL = 60  # changed lines; the bug of a larger commit may well lie elsewhere than in these lines
_COMMIT_COLUMNS = (
    "id", "seq", "change", "main", "kind", "noise", "added", "deleted", "committed", "title",
)  # fmt: skip


class _Place(NamedTuple):
    name: str
    is_function: bool
    version: Version
    lines: range


def bred_bugs(inquiry: Inquiry) -> BredBugs:
    """The earlier fixes that changed these places, or whose origin did. The diff's lines lead."""
    snapshot, past = inquiry.snapshot, inquiry.past
    versions = file_versions(snapshot)
    places = [*_lines(inquiry), *_functions(snapshot, inquiry.edited)]
    followed = list(dict.fromkeys(place.version.file for place in places))[:MOST_FILES]
    blame = cache(lambda number: Blame(versions, versions[number]))
    edits = pl.DataFrame(
        [
            (place.name, place.is_function, version.seq)
            for place in places
            if place.version.file in followed
            for version in blame(place.version.number).edits_behind(place.lines)
            if len(version.steps) == 1  # neither a merge, nor the commit that added the file
        ],
        {"place": pl.String, "is_function": pl.Boolean, "seq": pl.Int32},
        orient="row",
    )
    commits = snapshot.table(Commits, *_COMMIT_COLUMNS)
    edits = edits.hstack(commits.drop("seq")[edits["seq"]])
    corrections = snapshot.table(Corrections).filter(col("probability") > 0.5)
    is_fix = col("kind").eq_missing(CommitKind.FIX) | among("id", corrections["fix"])
    direct = edits.filter(is_fix, col("noise").is_null())
    direct = direct.select("place", "is_function", fix="id", why=pl.lit("it changed these lines"))
    small = edits.filter(col("added") + col("deleted") <= SMALL)
    by_origin = small.join(corrections, left_on="id", right_on="origin").select(
        "place",
        "is_function",
        "fix",
        why=pl.when("stated")
        .then(pl.lit("its stated origin changed them"))
        .otherwise(pl.lit("its likely origin changed them")),
    )
    rows = pl.concat([direct, by_origin])
    fixes = commits.filter(among("id", rows["fix"]))
    earlier = past.history.commits(slice(past.now), "change").filter(
        among("change", fixes["change"])
    )
    fixes = fixes.filter(among("change", earlier["change"]))
    rows = rows.join(fixes, left_on="fix", right_on="id", maintain_order="left")
    rows = rows.sort("is_function", ~col("main"), maintain_order=True)
    rows = rows.unique("change", keep="first").sort("is_function", -col("seq"))
    rows = rows.select("place", "fix", "why", date="committed", subject="title")
    return BredBugs.of(named(snapshot, rows, "fix"))


def _lines(inquiry: Inquiry) -> Iterator[_Place]:
    """The lines that each hunk changes, or the two between which it adds."""
    snapshot, diffs, source = inquiry.snapshot, inquiry.change.edits, inquiry.source
    if not diffs or snapshot.table(Hunks).is_empty():
        return
    with tracing(snapshot, inquiry.repositories(source)) as tracer:
        files = place_patch(snapshot, tracer, source, diffs[:MOST_FILES], "").fix.files
    for file in files:
        for start, deleted, _, _ in file.ranges:
            lines = range(start, start + deleted) if deleted else range(start - 1, start + 1)
            yield _Place(f"{file.before.path}:{start}", False, file.before, lines)


def _functions(snapshot: Snapshot, edited: Edited) -> Iterator[_Place]:
    """The edited functions, but not all those of a whole file, whose fixes `trouble` lists."""
    rows = snapshot.table(Declarations).filter(
        among("id", edited.functions), ~among("file", edited.whole_files)
    )
    at_tip = cache(file_versions(snapshot).at_tip)
    for label, file, start, end in rows["label", "file", "start", "end"].rows():
        if version := at_tip(file):
            yield _Place(label, True, version, range(start, end + 1))
