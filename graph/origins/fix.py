"""A fix as the ranker sees it: a subject, and hunks in versions of files that the graph knows."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ..lines.tracing import Tracer
from ..lines.versions import Range, Version, Versions
from ..paths import is_build, is_product
from ..table import BASE_NAME

__all__ = ["FILE_RANK", "Fix", "FixedFile", "fix_of_commits"]

# Of a fix's files, those of the lowest rank hold the bug, and the others change along with them:
# the product's code is 0, its build 1, and tests, documents and notes such as TODO are 2.
_PATH = pl.col("path")
FILE_RANK = (
    pl.when(~is_product(_PATH) | BASE_NAME.str.contains(r"^[A-Z][A-Z_-]+$")).then(2)
    .when(is_build(_PATH)).then(1)
    .otherwise(0)
)  # fmt: skip


@dataclass(frozen=True)
class FixedFile:
    before: Version  # what the fix changes
    ranges: list[Range]
    added: Sequence[Sequence[str]]  # each hunk's new lines; empty where they cannot be read


@dataclass(frozen=True)
class Fix:
    subject: str
    base: int  # the `seq` of the commit to which it applies
    files: list[FixedFile]
    own: frozenset[int] = frozenset()  # the `seq` of its commits, which are no suspects


def fix_of_commits(
    versions: Versions, tracer: Tracer | None, seqs: Sequence[int], base: int, subject: str
) -> Fix:
    """The fix that some commits make together."""
    files = []
    for version in (version for seq in seqs for version in versions.of_commit(seq)):
        before = versions.before(version)
        if before and (ranges := version.steps[0].ranges):
            after = tracer.text(version) if tracer else []
            added = [after[hunk.new_start - 1 :][: hunk.added] for hunk in ranges]
            files.append(FixedFile(before, ranges, added))
    return Fix(subject, base, files, frozenset(seqs))
