"""The history of some lines of a file, as the main line has it now."""

import re
from dataclasses import dataclass

from ...errors import CommitkgError
from ...lines.access import NO_HUNKS, NO_TEXT, tracing
from ...lines.blame import Blame
from ...lines.replay import line_of
from ...lines.tracing import Deed, Tracer
from ...lines.versions import Version, file_versions
from ...model import Kind
from ...repository import Repositories, Repository
from ...schema import Commits, Files, Refs
from ...snapshot import Snapshot
from ...table import among
from ..names.resolve import resolve
from ..scope import row_of
from ..wording import count

__all__ = ["LINES", "LineEdit", "LineHistory", "TracedLine", "line_history"]

LINES = re.compile(r"\s*(?P<file>.+):(?P<first>[0-9]{1,9})(?:-(?P<last>[0-9]{1,9}))?\s*")
IGNORE_FILE = ".git-blame-ignore-revs"


@dataclass(frozen=True)
class LineEdit:
    """What a commit, given by its id, did to a line, and the line as that commit left it."""

    commit: str
    deed: Deed
    path: str
    line: int
    text: str | None


@dataclass(frozen=True)
class TracedLine:
    number: int
    text: str | None  # None if the repository is gone
    edits: list[LineEdit]  # the newest first; none if the line is older than the graph's diffs

    @property
    def made_by(self) -> LineEdit | None:
        """The last edit that changed what the line says."""
        return next((edit for edit in self.edits if edit.deed.matters), None)


@dataclass(frozen=True)
class LineHistory:
    """`file` and `tip`, the commit at which lines are counted, are ids."""

    file: str
    path: str
    first: int
    last: int
    tip: str | None
    lines: list[TracedLine]
    notes: list[str]  # what the answer lacks


def line_history(snapshot: Snapshot, repositories: Repositories, name: str) -> LineHistory:
    """For `FILE:LINE` or `FILE:FIRST-LAST`."""
    parts = LINES.fullmatch(name)
    if not parts:
        raise CommitkgError(f"{name!r} names no lines. Write FILE:LINE or FILE:FIRST-LAST.")
    file = row_of(snapshot, Files, resolve(snapshot, parts["file"], kinds=[Kind.FILE]))
    first, last = int(parts["first"]), int(parts["last"] or parts["first"])
    if not 0 < first <= last:
        raise CommitkgError(
            f"{name!r} names no lines. They count from 1, and the first comes first."
        )
    if file["exists"] is False:
        raise CommitkgError(f"The main line no longer has {file['path']}. Leave out the lines.")
    version = file_versions(snapshot).at_tip(file["id"])
    if version is None:
        note = f"The graph has no lines of this file. {NO_HUNKS}"
        return LineHistory(file["id"], file["path"], first, last, None, [], [note])

    tip = snapshot.table(Refs).filter("main", repository=file["repository"])["commit"].first()
    tip = str(tip or snapshot.table(Commits)["id"][version.seq])
    repository = repositories(file["repository"])
    with tracing(snapshot, repository, _ignored(snapshot, repository, tip)) as tracer:
        if tracer and tracer.text(version):
            lines, notes = _traced(snapshot, tracer, version, first, last), []
        else:
            lines = _last_touched(snapshot, version, first, last)
            lacks = "Its text cannot be read." if tracer else NO_TEXT
            notes = [f"{lacks} Only the last commit to touch each line is given."]
    if any(not line.edits for line in lines):
        notes.append(
            "The graph lacks the diffs that wrote some lines, as for a shallow clone, "
            "or a generated or vendored file."
        )
    return LineHistory(file["id"], file["path"], first, lines[-1].number, tip, lines, notes)


def _ignored(snapshot: Snapshot, repository: Repository | None, tip: str) -> set[int]:
    """The commits that the repository lists as not worth blaming, and their ports."""
    if repository is None:
        return set()
    listing = repository.lines([(tip.removeprefix("commit/"), IGNORE_FILE)])[0]
    shas = {line.partition("#")[0].strip().lower() for line in listing or []}
    commits = snapshot.table(Commits)
    changes = commits.filter(among("sha", shas))["change"]
    return set(commits.filter(among("change", changes))["seq"])


def _traced(
    snapshot: Snapshot, tracer: Tracer, version: Version, first: int, last: int
) -> list[TracedLine]:
    ids, blame, text = snapshot.table(Commits)["id"], tracer.blame(version), tracer.text(version)
    lines = []
    for number in _within(version, len(text), first, last):
        edits = [
            LineEdit(ids[stop.version.seq], stop.deed, stop.version.path, stop.line, stop.text)
            for stop in tracer.history(blame.mark(number), text[number - 1])
        ]
        lines.append(TracedLine(number, text[number - 1], edits))
    return lines


def _last_touched(snapshot: Snapshot, version: Version, first: int, last: int) -> list[TracedLine]:
    ids, blame = snapshot.table(Commits)["id"], Blame(file_versions(snapshot), version)
    lines = []
    for number in _within(version, len(blame.marks), first, last):
        writer, line = blame.writer(number), line_of(blame.mark(number))
        edits = [LineEdit(ids[writer.seq], Deed.TOUCHED, writer.path, line, None)] if writer else []
        lines.append(TracedLine(number, None, edits))
    return lines


def _within(version: Version, length: int, first: int, last: int) -> range:
    if first > length:
        known = count(length, "line") if length else "no lines that are known as text"
        raise CommitkgError(
            f"{version.path} has {known} on the main line, as it was last ingested."
        )
    return range(first, min(last, length) + 1)
