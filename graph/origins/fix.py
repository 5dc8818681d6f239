"""A fix as the ranker sees it: a subject, and hunks in versions of files that the graph knows."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..lines.tracing import Tracer
from ..lines.versions import Range, Version, Versions

__all__ = ["Fix", "FixedFile", "fix_of_commits"]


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
