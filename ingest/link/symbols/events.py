"""What each commit's diff does to each flag and API, given what its ancestors defined."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import polars as pl

from ....graph.ancestry import Ancestry
from ....graph.model import Action
from ....graph.table import Id, Table, among
from ..stages import GroupedCommits
from .constants import SymbolDefinitions, differs, opaque
from .traces import NameEdits
from .words import Occurrences

__all__ = ["ENDS", "RESTYLES", "CodeEvents", "code_events"]

# The action in place of removes, where a definition takes a form that no idiom matches.
RESTYLES = "restyles"
ENDS = [Action.REMOVES.value, Action.RENAMES_FROM.value, RESTYLES]
_LINES = 16  # for how many parallel lines of history a symbol's running count is kept


_Reaches = Callable[[int, int], bool]  # whether a commit is, or descends from, another


class CodeEvents(Table):
    """What diffs show. `action` is an Action or RESTYLES. A renamed symbol has a `successor`."""

    DECLARED = {
        "seq": pl.Int32,
        "symbol": Id,
        "action": pl.String,
        "value": pl.String,
        "successor": Id,
    }


class _Edit(NamedTuple):
    """One commit's net effect on the definitions of one symbol."""

    repository: str
    symbol: str
    seq: int
    change: str
    main: bool
    gained: int  # definitions
    names: int  # occurrences of its name
    older: bool
    restyled: bool
    old: list[str]
    new: list[str]
    today: int | None  # definitions at the tip, if it was read
    occurs: bool  # the tip has its name
    shallow: bool

    @property
    def is_loss(self) -> bool:
        return self.gained < 0 or (self.names < 0 and not self.gained)


def code_events(
    edits: SymbolDefinitions,
    names: NameEdits,
    today: SymbolDefinitions,
    occurring: Occurrences,
    ancestry: Ancestry,
    commits: GroupedCommits,
    shallow: pl.Series,
) -> CodeEvents:
    """The events of the edits to definitions and to names, which end in `today` at the tip."""
    count, default, repository = pl.col("count"), pl.col("default"), pl.col("repository")
    place = ["repository", "symbol", "seq"]
    standing = today.group_by("repository", "symbol").agg(today=(count * pl.col("direct")).sum())
    net = (
        edits.sort("path", "default")
        .group_by(place)
        .agg(
            gained=(count * pl.col("direct")).sum(),
            restyled=pl.col("restyled").any(),
            old=default.filter(count < 0).drop_nulls(),
            new=default.filter(count > 0).drop_nulls(),
        )
        .join(names, on=place, how="full", coalesce=True, nulls_equal=True)
        .with_columns(
            pl.col("gained", "names").fill_null(0),
            pl.col("restyled", "older").fill_null(False),
            pl.col("old", "new").fill_null([]),
        )
        .filter((pl.col("gained") != 0) | (pl.col("names") != 0) | (pl.col("old") != pl.col("new")))
        .join(commits.select("seq", "change", "main"), on="seq")
        .join(standing, on=["repository", "symbol"], how="left")
        .with_columns(
            pl.col("today").fill_null(
                pl.when(repository.is_in(today["repository"].implode())).then(0)
            ),
            occurs=among("symbol", occurring["symbol"]),
            shallow=among("repository", shallow).fill_null(False),
        )
        .sort(place)
    )
    reaches = ancestry.test_for(net["seq"])
    histories = groupby(map(_Edit._make, net.select(_Edit._fields).rows()), lambda edit: edit[:2])
    events = [event for _, own in histories for event in _replay(list(own), reaches)]
    return CodeEvents.of_rows(events)


@dataclass
class _Tally:
    """One symbol's definitions and names, counted along a line of history."""

    definitions: int
    names: int = 0
    value: str | None = None  # the default
    counted: dict[str, int] = field(default_factory=dict)  # the latest commit of each change
    seen: int = 0  # how many of the symbol's edits have been counted or passed over
    tip: int = 0  # the commit that it was last brought up to
    passed_over: list[int] = field(default_factory=list)  # less those that descend from another

    @property
    def present(self) -> bool:
        return self.definitions > 0 or self.names > 0

    def leads_to(self, seq: int, reaches: _Reaches) -> bool:
        """Whether the commit descends from all the edits counted, and none of those passed over."""
        return reaches(seq, self.tip) and not any(reaches(seq, s) for s in self.passed_over)

    def advance(
        self, history: list[_Edit], index: int, values: dict[int, str | None], reaches: _Reaches
    ) -> None:
        """Count the further edits that are ancestors of `history[index]`."""
        self.tip = history[index].seq
        for earlier in history[self.seen : index]:
            # A port that was merged back counts once. A re-land under the same key counts again.
            twin = self.counted.get(earlier.change)
            if not reaches(self.tip, earlier.seq):
                if not any(reaches(earlier.seq, seq) for seq in self.passed_over[-_LINES:]):
                    self.passed_over.append(earlier.seq)
            elif twin is None or reaches(earlier.seq, twin):
                self.definitions = max(0, self.definitions + earlier.gained)
                self.names = max(0, self.names + earlier.names)
                self.counted[earlier.change] = earlier.seq
                self.value = values.get(earlier.seq, self.value)
        self.seen = index


def _replay(history: list[_Edit], reaches: _Reaches) -> Iterator[tuple]:
    """Count one symbol's definitions and names before each edit, among the edit's own ancestors."""
    today, last = history[0].today, _last_loss(history)
    # A shallow clone began with whatever its commits do not account for.
    gained = sum(edit.gained for edit in history if edit.main)
    start = max(0, (today or 0) - gained) if history[0].shallow else 0
    values: dict[int, str | None] = {}
    tallies: list[_Tally] = []  # the latest first
    for index, edit in enumerate(history):
        tally = next((t for t in tallies if t.leads_to(edit.seq, reaches)), None) or _Tally(start)
        tallies = [tally, *(other for other in tallies if other is not tally)][:_LINES]
        tally.advance(history, index, values, reaches)
        # Merges and half-shown definitions make the counts drift, so the tip has the last word.
        is_last = last is not None and edit.change == last.change and edit.is_loss
        action = _end(edit, tally, is_last=is_last and (edit is last or edit.occurs))
        event = (action, None) if action else _arrival(edit, tally) or _new_default(edit, tally)
        if event:
            values[edit.seq] = event[1]
            yield edit.seq, edit.symbol, *event, None


def _last_loss(history: list[_Edit]) -> _Edit | None:
    """The main line's last edit that takes some of the symbol away, if nothing brings it back."""
    if history[0].today is None:
        return None
    for edit in reversed(history):
        if edit.main and edit.is_loss:
            return edit
        if edit.main and (edit.gained > 0 or (edit.names > 0 and (edit.today or edit.occurs))):
            return None
    return None


def _end(edit: _Edit, tally: _Tally, *, is_last: bool) -> str | None:
    """A symbol is removed once neither a definition nor its name is left."""
    if not edit.is_loss or not (edit.gained < 0 or tally.present):
        return None
    if is_last and edit.today:
        return None
    if not is_last and (tally.definitions + edit.gained > 0 or tally.names + edit.names > 0):
        return None
    moved_on = edit.restyled and edit.names >= 0
    return RESTYLES if moved_on or (is_last and edit.occurs) else Action.REMOVES


def _arrival(edit: _Edit, tally: _Tally) -> tuple[str, str | None] | None:
    """A symbol is added with its name, or with a definition that rewrites no earlier one."""
    defined = edit.gained > 0 and not edit.restyled
    named = edit.names > 0
    is_new = (defined and named and not edit.shallow) if edit.older else (defined or named)
    if is_new and not tally.present:
        return Action.ADDS, next(iter(edit.new), None)
    return None


def _new_default(edit: _Edit, tally: _Tally) -> tuple[str, str | None] | None:
    name = edit.symbol.rpartition("/")[2]
    old, new = ([v for v in side if not opaque(v, name)] for side in (edit.old, edit.new))
    sides = (edit.old, edit.new) if bool(old) == bool(new) else ([], [])
    known = tally.present or edit.today or not tally.counted
    if known and _absent(*sides) and _absent(*sides[::-1]):
        return Action.CHANGES_DEFAULT, _absent(*sides[::-1])[0]
    if tally.present and new and not old and (tally.value is None or opaque(tally.value, name)):
        return Action.DECLARES_DEFAULT, new[0]
    return None


def _absent(defaults: list[str], others: list[str]) -> list[str]:
    return [value for value in defaults if all(differs(value, other) for other in others)]
