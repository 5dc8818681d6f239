"""What each commit's diff does to each flag and API, given what its ancestors defined."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, product
from typing import NamedTuple

import polars as pl

from ....graph.model import Action
from ....graph.table import Id, Table, among
from ..commits.history import LinkedHistory
from ..stages import GroupedCommits
from .constants import SymbolDefinitions, differs, opaque, words
from .mentions import SymbolMentions

__all__ = ["RESTYLES", "CodeEvents", "code_events", "pair_renames"]

# The action in place of removes, where a definition takes a form that no idiom matches.
RESTYLES = "restyles"
_LINES = 16  # how many lines of history a symbol's count is kept for, to go on from
# How alike two names must be to make a rename, in one hunk and in one file.
_ALIKE_IN_HUNK, _ALIKE_IN_FILE = 0.6, 0.8
# A file that loses and gains more pairs than this was rewritten.
_MAX_PAIRS = 2500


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
    gained: int
    restyled: bool
    old: list[str]
    new: list[str]
    today: int | None  # definitions at the tip, if it was read
    shallow: bool


def code_events(
    edits: SymbolDefinitions,
    today: SymbolDefinitions,
    history: LinkedHistory,
    commits: GroupedCommits,
) -> CodeEvents:
    """The events of `edits`, which end in `today` at the tip."""
    count, default, repository = pl.col("count"), pl.col("default"), pl.col("repository")
    cut = commits.join(history.parents.filter(pl.col("parent_seq").is_null()), on="seq", how="semi")
    standing = today.group_by("repository", "symbol").agg(today=(count * pl.col("direct")).sum())
    net = (
        edits.sort("path", "default")
        .group_by("repository", "symbol", "seq")
        .agg(
            gained=(count * pl.col("direct")).sum(),
            restyled=pl.col("restyled").any(),
            old=default.filter(count < 0).drop_nulls(),
            new=default.filter(count > 0).drop_nulls(),
        )
        .filter((pl.col("gained") != 0) | (pl.col("old") != pl.col("new")))
        .join(commits.select("seq", "change", "main"), on="seq")
        .join(standing, on=["repository", "symbol"], how="left")
        .with_columns(
            pl.col("today").fill_null(
                pl.when(repository.is_in(today["repository"].implode())).then(0)
            ),
            shallow=repository.is_in(cut["repository"].implode()),
        )
        .sort("repository", "symbol", "seq")
    )
    reaches = history.ancestry.test_for(net["seq"])
    histories = groupby(map(_Edit._make, net.select(_Edit._fields).rows()), lambda edit: edit[:2])
    events = [event for _, own in histories for event in _replay(list(own), reaches)]
    return CodeEvents.of_rows(events)


@dataclass
class _Tally:
    """One symbol's definitions, counted along a line of history."""

    definitions: int
    value: str | None = None  # the default
    counted: dict[str, int] = field(default_factory=dict)  # the latest commit of each change
    seen: int = 0  # how many of the symbol's edits have been counted or passed over
    tip: int = 0  # the commit that it was last brought up to
    passed_over: list[int] = field(default_factory=list)  # less those that descend from another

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
                self.counted[earlier.change] = earlier.seq
                self.value = values.get(earlier.seq, self.value)
        self.seen = index


def _replay(history: list[_Edit], reaches: _Reaches) -> Iterator[tuple]:
    """Count one symbol's definitions before each edit, among the edit's own ancestors."""
    main = [edit for edit in history if edit.main and edit.gained]
    today = history[0].today
    # A shallow clone began with whatever its commits do not account for.
    start = max(0, (today or 0) - sum(edit.gained for edit in main)) if history[0].shallow else 0
    name, values = history[0].symbol.partition("/")[2], {}
    tallies: list[_Tally] = []  # the latest first
    for index, edit in enumerate(history):
        tally = next((t for t in tallies if t.leads_to(edit.seq, reaches)), None) or _Tally(start)
        tallies = [tally, *(other for other in tallies if other is not tally)][:_LINES]
        tally.advance(history, index, values, reaches)
        before, value = tally.definitions, tally.value
        # Merges and half-shown definitions make the count drift, so the tip has the last word.
        last = today is not None and main and edit is main[-1]
        gone = not today if last else before + edit.gained <= 0
        old, new = ([v for v in side if not opaque(v, name)] for side in (edit.old, edit.new))
        sides = (edit.old, edit.new) if bool(old) == bool(new) else ([], [])
        if edit.gained > 0 and not before and not edit.restyled:
            action, value = Action.ADDS, next(iter(edit.new), None)
        elif edit.gained < 0 and gone:
            action, value = RESTYLES if edit.restyled else Action.REMOVES, None
        elif (before or today or not tally.counted) and _absent(*sides) and _absent(*sides[::-1]):
            action, value = Action.CHANGES_DEFAULT, _absent(*sides[::-1])[0]
        elif before and new and not old and (value is None or opaque(value, name)):
            action, value = Action.DECLARES_DEFAULT, new[0]
        else:
            continue
        values[edit.seq] = value
        yield edit.seq, edit.symbol, action, value, None


def _absent(defaults: list[str], others: list[str]) -> list[str]:
    return [value for value in defaults if all(differs(value, other) for other in others)]


def pair_renames(
    events: CodeEvents, edits: SymbolDefinitions, claims: SymbolMentions
) -> CodeEvents:
    """Mark each remove and add that make one rename, and give the former its `successor`."""
    claimed = claims.filter(among("action", [Action.RENAMES_FROM, Action.RENAMES_TO])).select(
        "seq", "symbol", claimed=True
    )
    ends = (
        events.filter(among("action", [Action.ADDS, Action.REMOVES]))
        .filter(pl.col("action").n_unique().over("seq") == 2)
        .join(edits.filter("direct"), on=["seq", "symbol"])
        .join(claimed, on=["seq", "symbol"], how="left")
    )
    files = defaultdict(lambda: defaultdict(list))
    for end in ends.iter_rows(named=True):
        end["words"] = set(words(end["name"]))
        files[end["seq"], end["kind"], end["path"]][end["action"]].append(end)
    candidates = {
        (-score, seq, old["symbol"], new["symbol"])
        for (seq, *_), sides in files.items()
        if len(sides[Action.REMOVES]) * len(sides[Action.ADDS]) <= _MAX_PAIRS
        for old, new in product(sides[Action.REMOVES], sides[Action.ADDS])
        if (score := _rename_score(old, new))
    }
    paired: dict[tuple[int, str], tuple[str, str | None]] = {}
    for (_, seq, old), successors in groupby(sorted(candidates), lambda candidate: candidate[:3]):
        free = [new for *_, new in successors if (seq, new) not in paired]
        if len(free) == 1 and (seq, old) not in paired:
            paired |= {
                (seq, old): (Action.RENAMES_FROM, free[0]),
                (seq, free[0]): (Action.RENAMES_TO, None),
            }
        elif free:  # split in several, which is no rename
            paired.setdefault((seq, old), (Action.REMOVES, None))
    schema = {"seq": pl.Int32, "symbol": pl.String, "rename": pl.String, "successor": pl.String}
    renames = pl.DataFrame([end + how for end, how in paired.items()], schema=schema, orient="row")
    marked = events.drop("successor").join(renames, on=["seq", "symbol"], how="left")
    return CodeEvents.of(marked.with_columns(action=pl.coalesce("rename", "action")))


def _rename_score(old: dict, new: dict) -> float:
    """How strongly two ends look like one rename, or 0 if not enough."""
    shared = 2 * len(old["words"] & new["words"]) / (len(old["words"]) + len(new["words"]) or 1)
    if (old["claimed"] and new["claimed"]) or (
        old["constant"] and old["constant"] == new["constant"]
    ):
        return 1 + shared
    return (
        shared
        if shared >= (_ALIKE_IN_HUNK if old["hunk"] == new["hunk"] else _ALIKE_IN_FILE)
        else 0
    )
