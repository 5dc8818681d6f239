"""The answer about one backport, and its wording."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

import polars as pl

from ..origins.suspects import Suspect
from ..origins.wording import name_origin
from ..report import Report, Section
from ..repository import MissingFunction
from ..snapshot import Snapshot
from ..views.comparisons.fixes import Need
from ..views.wording import count, facts, filled, label, named
from .follow_ups import FollowUp

__all__ = ["Backport", "Pick"]

_SHA_DIGITS = 12
LONG = 6  # picks; with so many, to resolve the conflicts by hand may be the safer way


@dataclass(frozen=True)
class Pick:
    sha: str
    subject: str | None
    merge: bool  # it is picked with `-m 1`
    prerequisite: bool  # it is no part of the fix


@dataclass(frozen=True)
class Backport:
    """`picks` apply in their order onto the commit `onto`. Without any, no plan is claimed."""

    fix: str  # the id of the commit, change or ticket
    to: str
    to_id: str
    onto: str
    state: Need
    probability: float  # that `to` holds the origin of the bug
    suspects: list[Suspect]
    present_as: list[str]  # the shas of its commits of the fix
    notes: list[str]
    snapshot: Snapshot = field(repr=False, compare=False)
    picks: list[Pick] = field(default_factory=list)
    would_take: list[Pick] = field(default_factory=list)  # as `picks`, where it is unaffected
    # Where there is no plan, picks that conflict only in documents such as a changelog.
    but_for_documents: list[Pick] = field(default_factory=list)
    port_that_applies: str | None = None  # its sha, where the fix itself conflicts
    conflicts: list[str] = field(default_factory=list)  # the paths where the fix alone has them
    follow_ups: list[FollowUp] = field(default_factory=list)
    missing_functions: list[MissingFunction] = field(default_factory=list)

    @property
    def command(self) -> str | None:
        """To run with `to` checked out."""
        if not self.picks:
            return None
        options = "-x -m 1" if any(pick.merge for pick in self.picks) else "-x"
        return f"git cherry-pick {options} {' '.join(p.sha[:_SHA_DIGITS] for p in self.picks)}"

    def to_dict(self) -> dict[str, Any]:
        """The whole answer, for JSON."""
        plain = ("fix", "to", "onto", "state", "probability", "command", "conflicts", "present_as")
        lists = ("picks", "follow_ups", "missing_functions", "would_take", "but_for_documents")
        return {
            **{name: getattr(self, name) for name in plain},
            **{name: [asdict(row) for row in getattr(self, name)] for name in lists},
            "suspects": [asdict(suspect) for suspect in self.suspects],
            "port_that_applies": self.port_that_applies,
            "notes": self.notes,
        }

    def report(self) -> Report:
        snapshot, is_present = self.snapshot, self.state == Need.PRESENT
        lines = {
            "Answer": _answer(self),
            "Origin": not is_present and name_origin(snapshot, self.suspects),
            "Plan": _plan(self),
            "Run": self.command,
            "Another way": _port(self),
            "Warning": "\n".join(_warnings(self)),
            "Then consider": self.follow_ups and count(len(self.follow_ups), "follow-up"),
            "Note": "\n".join(self.notes),
        }
        conflicts = pl.DataFrame({"path": [] if 0 < len(self.picks) < LONG else self.conflicts})
        sections = filled(
            Section("Picks", _picks(self), f"In this order, onto {self.onto[:_SHA_DIGITS]}."),
            Section("Conflicts", conflicts, "Where the fix alone conflicts."),
            Section("Missing functions", _missing(self)),
            Section("Follow-ups", _follow_ups(self), "They are not part of the plan."),
        )
        title = f"Backport of {label(snapshot, self.fix)} to {self.to}"
        return Report(title, facts(lines), sections)


def _answer(found: Backport) -> str:
    ports = _labels(found.snapshot, found.present_as)
    return {
        Need.NEEDED: f"needed: {found.to} has the bug and lacks the fix",
        Need.UNAFFECTED: f"unaffected: {found.to} does not have the origin of the bug",
        Need.PRESENT: f"present: {found.to} has the fix" + (f" as {ports}" if ports else ""),
        Need.UNKNOWN: f"unknown: {found.to} lacks the fix, and may or may not have the bug",
    }[found.state]


def _plan(found: Backport) -> str:
    before = [pick.sha for pick in found.picks or found.would_take if pick.prerequisite]
    if found.state == Need.UNAFFECTED:
        if before:
            after = _labels(found.snapshot, before)
            return f"None is needed. The fix conflicts there, and would apply after {after}."
        return "None is needed, though the fix would apply." if found.would_take else ""
    if before:
        return f"The fix conflicts alone, and applies after {count(len(before), 'other commit')}."
    if found.picks:
        return "The fix applies alone."
    if by_hand := _labels(found.snapshot, [pick.sha for pick in found.but_for_documents]):
        return f"None applies cleanly. Picking {by_hand} leaves only documents to merge by hand."
    return "None: the fix conflicts, and no short sequence was found." if found.conflicts else ""


def _port(found: Backport) -> str:
    if found.port_that_applies is None:
        return ""
    port = _labels(found.snapshot, [found.port_that_applies])
    return f"Its port {port} applies alone. It was made for another branch, so review it."


def _warnings(found: Backport) -> Iterator[str]:
    if missing := ", ".join(each.name for each in found.missing_functions):
        yield f"The result may not build or run: {found.to} lacks {missing}."
    if len(found.picks) >= LONG:
        yield "The plan is long. It may be safer to pick the fix alone, and resolve its conflicts."
    before = {pick.sha for pick in found.picks if pick.prerequisite}
    if found.state == Need.UNKNOWN and found.suspects and found.suspects[0].sha in before:
        yield "The plan brings the likeliest origin. If that is the origin, no pick is needed."


def _labels(snapshot: Snapshot, shas: list[str]) -> str:
    return ", ".join(label(snapshot, f"commit/{sha}") for sha in shas)


def _table(snapshot: Snapshot, columns: list[str], rows: list[tuple[Any, ...]]) -> pl.DataFrame:
    """The columns `commit` and `of` are given as shas."""
    frame = pl.DataFrame(rows, dict.fromkeys(columns, pl.String), orient="row")
    shas = [name for name in ("commit", "of") if name in columns]
    frame = frame.with_columns(("commit/" + pl.col(name)).alias(name) for name in shas)
    return named(snapshot, frame, *shas)


def _picks(found: Backport) -> pl.DataFrame:
    rows = [(p.sha, "prerequisite" if p.prerequisite else "fix", p.subject) for p in found.picks]
    return _table(found.snapshot, ["commit", "role", "subject"], rows)


def _missing(found: Backport) -> pl.DataFrame:
    rows = [(each.name, each.sha, each.path, each.defined_in) for each in found.missing_functions]
    return _table(found.snapshot, ["function", "commit", "called_in", "defined_in"], rows)


def _follow_ups(found: Backport) -> pl.DataFrame:
    def evidence(each: FollowUp) -> str:
        return "stated" if each.stated else f"a guess, {min(each.probability, 0.99):.0%}"

    rows = [(f.sha, str(f.relation), f.of, evidence(f), f.subject) for f in found.follow_ups]
    return _table(found.snapshot, ["commit", "does", "of", "evidence", "subject"], rows)
