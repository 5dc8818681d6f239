"""The life of a flag or an API, under each name that it has had."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

import polars as pl
from polars import Boolean, Int32, String, col

from ...model import Action, Evidence, Kind, State, Usage
from ...schema import Commits, Events, Files, Refs, Symbols, Touches, Usages
from ...snapshot import Snapshot, per_snapshot
from ...table import Id, Table, Time, among
from ..names.resolve import resolve
from ..packages import first_shipments
from ..presence import ancestry, numbered_refs, outcomes, presence_in_refs
from ..scope import commit_table, main_or_all, on_main, row_of

__all__ = [
    "ARRIVALS", "Comeback", "Shipment", "Standing", "SymbolHistory", "SymbolInRefs",
    "SymbolLife", "SymbolStatus", "OrderedEvents", "symbol_life", "symbol_events",
]  # fmt: skip

ARRIVALS = [Action.ADDS, Action.RENAMES_TO]


class OrderedEvents(Events):
    """Events in commit order. `alive` says whether the name exists after each."""

    DECLARED = {"seq": Int32, "change": Id, "alive": Boolean}


class SymbolHistory(OrderedEvents):
    """The events of one symbol, with what became of their changes. Ports are left out."""

    DECLARED = {
        "committed": Time,
        "subject": String,
        "main": Boolean,
        "separate": Boolean,  # it gave the name to code that today's does not descend from
        "state": State,
        "shipped": Id,
    }


class SymbolInRefs(Table):
    """Releases or branches, each with the last event that it holds."""

    DECLARED = {
        "ref": Id,
        "main": Boolean,
        "date": Time,
        "prerelease": Boolean,
        "version": Int32,
        "symbol": Id,
        "alive": Boolean,
        "value": String,
        "commit": Id,
    }


class Standing(StrEnum):
    """Where a name stands today."""

    EXISTS = "exists"
    REMOVED = "removed"
    RENAMED = "renamed"
    OFF_MAIN_LINE = "not on the main line"
    UNKNOWN = "unknown"  # the code had it, and its definition can no longer be recognised
    UNDEFINED = "undefined"  # the code has its name, but no definition that is recognised
    ONLY_NAMED = "only named"  # by messages


@dataclass(frozen=True)
class SymbolStatus:
    name: str
    standing: Standing
    default: str | None = None
    ended_by: str | None = None  # the commit that removed or renamed it
    successor: SymbolStatus | None = None


@dataclass(frozen=True)
class Shipment:
    """A release, the commit that gave it the symbol or its default, and that default."""

    release: str
    commit: str
    default: str | None
    prerelease: bool


@dataclass(frozen=True)
class Comeback:
    """The last time that a name left the main line and came back."""

    removed_by: str
    restored_by: str
    release: str | None  # the first with `restored_by`


@dataclass(frozen=True)
class SymbolLife:
    """Commits, releases, files and symbols are given by their ids."""

    id: str
    name: str
    kind: Kind
    program: str | None
    namesakes: list[str]  # the flags of other programs that have the same name
    status: SymbolStatus
    names: list[str]  # this symbol, and those that renames join to it
    history: SymbolHistory
    added_by: str | None
    added_as: str | None
    comeback: Comeback | None
    defaults: list[str]  # in the order in which the main line had them
    first_shipped: Shipment | None
    default_since: Shipment | None  # the first release with today's default, if it had others
    releases: SymbolInRefs
    branches: SymbolInRefs
    usages: Usages

    @property
    def seen_in_code(self) -> bool:
        in_diffs = (self.history["evidence"] != Evidence.TEXT).any()
        return in_diffs or self.status.standing in (Standing.EXISTS, Standing.OFF_MAIN_LINE)


@per_snapshot
def symbol_events(snapshot: Snapshot) -> OrderedEvents:
    """What happened to flags and APIs."""
    commits = snapshot.table(Commits).select("seq", "change", commit="id")
    alive = ~among("action", [Action.REMOVES, Action.RENAMES_FROM])
    events = snapshot.table(Events).join(commits, on="commit").with_columns(alive=alive)
    return OrderedEvents.of(events.sort("seq", "symbol", "alive", "action"))


def symbol_life(snapshot: Snapshot, name: str) -> SymbolLife:
    """The life of the flag or API that `name` means."""
    id = resolve(snapshot, name, kinds=[Kind.FLAG, Kind.API])
    symbol, names = row_of(snapshot, Symbols, id), _renamed_with(snapshot, id)
    usages = snapshot.table(Usages).filter(symbol=id).drop("declaration").unique()
    usages = Usages.of(usages.sort("relation", "file"))
    events = symbol_events(snapshot).filter(among("symbol", names))
    definers = usages.filter(relation=Usage.DEFINES)["file"]
    separate = _separate_arrivals(snapshot, events, definers)
    events = events.with_columns(separate=among("seq", separate))
    paths = snapshot.table(Files).filter(among("id", definers))["path"].to_list()
    history = _history(snapshot, events, paths)
    line = main_or_all(history.filter(~col("separate")))

    # What came under another name was added then, unless this name was in use before.
    additions = line.filter(action=Action.ADDS)
    additions = additions.filter(symbol=id) if id in additions["symbol"] else additions
    added_by, added_as = additions["commit", "symbol"].row(0) if additions.height else (None, None)
    defaults = line.filter("alive")["value"].drop_nulls().rle().struct.field("value").to_list()
    releases, branches = _in_refs(snapshot, events.sort(~col("separate"), "seq", "alive"))
    releases = SymbolInRefs.of(_own_releases(snapshot, releases, events["change"], paths))
    having = releases.filter("alive")
    changed = len(set(defaults)) > 1 and symbol["default"]
    alike = snapshot.table(Symbols).filter(kind=symbol["kind"], name=symbol["name"])
    return SymbolLife(
        id=id,
        name=symbol["name"],
        kind=Kind(symbol["kind"]),
        program=symbol["program"],
        namesakes=alike.filter(col("id") != id)["id"].to_list(),
        status=_status(snapshot, id, line, set()),
        names=names,
        history=history,
        added_by=added_by,
        added_as=added_as,
        comeback=_comeback(line.filter(symbol=id)) if symbol["exists"] else None,
        defaults=defaults,
        first_shipped=_first(having.filter(symbol=id)),
        default_since=_first(having.filter(value=symbol["default"])) if changed else None,
        releases=releases,
        branches=branches,
        usages=usages,
    )


def _comeback(events: pl.DataFrame) -> Comeback | None:
    returns = events.with_columns(removed_by=col("commit").shift()).filter(
        among("action", ARRIVALS), ~col("alive").shift()
    )
    return Comeback(*returns["removed_by", "commit", "shipped"].row(-1)) if returns.height else None


def _renamed_with(snapshot: Snapshot, id: str) -> list[str]:
    renames = snapshot.table(Symbols).drop_nulls("renamed_to")
    names = {id}
    while True:
        joined = renames.filter(among("id", names) | among("renamed_to", names))
        grown = names | {*joined["id"], *joined["renamed_to"]}
        if grown == names:
            return sorted(names)
        names = grown


def _separate_arrivals(snapshot: Snapshot, events: pl.DataFrame, definers: pl.Series) -> list[int]:
    """The commits that gave the name to other code, in a history that was merged in later."""
    arrivals = events.filter(among("action", ARRIVALS))["seq"]
    main = on_main(commit_table(snapshot).filter(among("seq", arrivals)))["seq"].to_list()
    touches = snapshot.table(Touches, "seq", "file")
    touches = touches.filter(among("seq", main), among("file", definers))
    in_todays_files = set(touches["seq"])
    if not in_todays_files or in_todays_files == set(main):
        return []
    reaches, root = ancestry(snapshot).test_for(main), min(in_todays_files)
    return [
        seq
        for seq in main
        if not (seq in in_todays_files or reaches(seq, root) or reaches(root, seq))
    ]


def _history(snapshot: Snapshot, events: pl.DataFrame, paths: list[str]) -> SymbolHistory:
    commits = commit_table(snapshot).filter(among("id", events["commit"]))
    changes = outcomes(snapshot, commits, paths).select("change", "state", "shipped", lead="id")
    rows = events.join(commits.select("seq", "committed", "main", "subject"), on="seq")
    rows = rows.join(changes, on="change").filter(col("main") | col("commit").eq(col("lead")))
    return SymbolHistory.of(rows.sort("seq", "alive", "symbol", "action"))


def _in_refs(snapshot: Snapshot, events: pl.DataFrame) -> tuple[SymbolInRefs, SymbolInRefs]:
    """The releases, and the branches, that hold any of these events."""
    held, refs = presence_in_refs(snapshot).held, numbered_refs(snapshot)
    events = events.reverse()
    holders = [held[seq] for seq in events["seq"]]
    last = [
        next((n for n, tips in enumerate(holders) if tips >> bit & 1), None) for bit in refs["bit"]
    ]
    refs = refs.drop("commit", "seq").with_columns(ref="id", index=pl.Series(last, dtype=pl.UInt32))
    rows = refs.join(events.with_row_index(), on="index", maintain_order="left")
    branches = rows.filter(kind=Kind.BRANCH)
    branches = branches.sort("main", "maintained", "date", "ref", descending=True)
    return SymbolInRefs.of(rows.filter(kind=Kind.RELEASE)), SymbolInRefs.of(branches)


def _own_releases(
    snapshot: Snapshot, releases: SymbolInRefs, changes: pl.Series, paths: list[str]
) -> pl.DataFrame:
    """The releases of the packages that ship the symbol. It is defined in these `paths`."""
    packages = first_shipments(snapshot, changes, paths)["package"].drop_nulls()
    own = snapshot.table(Refs).filter("ships", among("package", packages))
    return releases.filter(among("ref", own["id"]))


def _first(releases: pl.DataFrame) -> Shipment | None:
    rows = releases.select("ref", "commit", "value", "prerelease")
    return Shipment(*rows.row(0)) if rows.height else None


def _status(snapshot: Snapshot, id: str, events: pl.DataFrame, seen: set[str]) -> SymbolStatus:
    """Whether it exists, or else how it ended, following its renames."""
    symbol, own = row_of(snapshot, Symbols, id), events.filter(symbol=id)
    name, successor = symbol["name"], symbol["renamed_to"]
    if symbol["exists"]:
        return SymbolStatus(name, Standing.EXISTS, symbol["default"])
    if symbol["occurs"]:
        return SymbolStatus(name, Standing.UNDEFINED)
    if own.is_empty() or own["alive"][-1]:
        if symbol["exists"] is not None:
            return SymbolStatus(name, Standing.OFF_MAIN_LINE)
        if (own["evidence"] != Evidence.TEXT).any():
            return SymbolStatus(name, Standing.UNKNOWN)
        return SymbolStatus(name, Standing.ONLY_NAMED, symbol["default"])
    ended_by = own["commit"][-1]
    if own["action"][-1] == Action.REMOVES or successor is None or successor in seen:
        return SymbolStatus(name, Standing.REMOVED, ended_by=ended_by)
    after = _status(snapshot, successor, events, seen | {id})
    return SymbolStatus(name, Standing.RENAMED, ended_by=ended_by, successor=after)
