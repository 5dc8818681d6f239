"""What each commit's diff does to each flag and API, given what its ancestors defined."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby, product
from typing import NamedTuple

import polars as pl

from ....graph.ancestry import Ancestry
from .constants import differs, opaque, words

__all__ = ["HIDES", "code_events", "pair_renames"]

# In place of removes, where a definition takes a form that no idiom matches.
HIDES = "hides"
_EVENTS = {"seq": pl.Int32, "symbol": pl.String, "action": pl.String, "value": pl.String}
# How alike two names must be to make a rename, in one hunk and in one file.
_ALIKE_IN_HUNK, _ALIKE_IN_FILE = 0.6, 0.8
# A file that loses and gains more pairs than this was rewritten.
_MAX_PAIRS = 2500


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
    edits: pl.DataFrame, today: pl.DataFrame, commits: pl.DataFrame, parents: pl.DataFrame
) -> pl.DataFrame:
    """The events of `edits`, which end in `today` at the tip."""
    count, default, repository = pl.col("count"), pl.col("default"), pl.col("repository")
    cut = commits.join(parents.filter(pl.col("parent_seq").is_null()), on="seq", how="semi")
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
    reaches = Ancestry(parents, commits.height).test_for(net["seq"])
    histories = groupby(map(_Edit._make, net.select(_Edit._fields).rows()), lambda edit: edit[:2])
    events = [event for _, history in histories for event in _replay(list(history), reaches)]
    return pl.DataFrame(events, schema=_EVENTS, orient="row")


def _replay(history: list[_Edit], reaches: Callable[[int, int], bool]) -> Iterator[tuple]:
    """Count one symbol's definitions before each edit, among the edit's own ancestors."""
    main = [edit for edit in history if edit.main and edit.gained]
    today = history[0].today
    # A shallow clone began with whatever its commits do not account for.
    start = max(0, (today or 0) - sum(edit.gained for edit in main)) if history[0].shallow else 0
    name, values = history[0].symbol.partition("/")[2], {}
    for index, edit in enumerate(history):
        before, counted, value = start, {}, None
        for earlier in history[:index]:
            # A port that was merged back counts once. A re-land under the same key counts again.
            twin = counted.get(earlier.change)
            if reaches(edit.seq, earlier.seq) and (twin is None or reaches(earlier.seq, twin)):
                before = max(0, before + earlier.gained)
                counted[earlier.change] = earlier.seq
                value = values.get(earlier.seq, value)
        # Merges and half-shown definitions make the count drift, so the tip has the last word.
        last = today is not None and main and edit is main[-1]
        gone = not today if last else before + edit.gained <= 0
        old, new = ([v for v in side if not opaque(v, name)] for side in (edit.old, edit.new))
        sides = (edit.old, edit.new) if bool(old) == bool(new) else ([], [])
        if edit.gained > 0 and not before and not edit.restyled:
            action, value = "adds", next(iter(edit.new), None)
        elif edit.gained < 0 and gone:
            action, value = HIDES if edit.restyled else "removes", None
        elif (before or today or not counted) and _absent(*sides) and _absent(*sides[::-1]):
            action, value = "changes-default", _absent(*sides[::-1])[0]
        elif before and new and not old and (value is None or opaque(value, name)):
            action, value = "declares-default", new[0]
        else:
            continue
        values[edit.seq] = value
        yield edit.seq, edit.symbol, action, value


def _absent(defaults: list[str], others: list[str]) -> list[str]:
    return [value for value in defaults if all(differs(value, other) for other in others)]


def pair_renames(events: pl.DataFrame, edits: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """Mark each remove and add that make one rename, and give the former its `successor`."""
    told = claims.filter(pl.col("action").str.starts_with("renames")).select(
        "seq", "symbol", told=True
    )
    ends = (
        events.filter(pl.col("action").is_in(["adds", "removes"]))
        .filter(pl.col("action").n_unique().over("seq") == 2)
        .join(edits.filter("direct"), on=["seq", "symbol"])
        .join(told, on=["seq", "symbol"], how="left")
    )
    files = defaultdict(lambda: defaultdict(list))
    for end in ends.iter_rows(named=True):
        end["words"] = set(words(end["name"]))
        files[end["seq"], end["kind"], end["path"]][end["action"]].append(end)
    candidates = {
        (-likeness, seq, old["symbol"], new["symbol"])
        for (seq, *_), sides in files.items()
        if len(sides["removes"]) * len(sides["adds"]) <= _MAX_PAIRS
        for old, new in product(sides["removes"], sides["adds"])
        if (likeness := _likeness(old, new))
    }
    paired: dict[tuple[int, str], tuple[str, str | None]] = {}
    for (_, seq, old), heirs in groupby(sorted(candidates), lambda candidate: candidate[:3]):
        free = [new for *_, new in heirs if (seq, new) not in paired]
        if len(free) == 1 and (seq, old) not in paired:
            paired |= {(seq, old): ("renames-from", free[0]), (seq, free[0]): ("renames-to", None)}
        elif free:  # split in several, which is no rename
            paired.setdefault((seq, old), ("removes", None))
    schema = {"seq": pl.Int32, "symbol": pl.String, "rename": pl.String, "successor": pl.String}
    renames = pl.DataFrame([end + how for end, how in paired.items()], schema=schema, orient="row")
    events = events.join(renames, on=["seq", "symbol"], how="left")
    return events.with_columns(action=pl.coalesce("rename", "action")).drop("rename")


def _likeness(old: dict, new: dict) -> float:
    """How strongly two ends look like one rename, or 0 if not enough."""
    shared = 2 * len(old["words"] & new["words"]) / (len(old["words"]) + len(new["words"]) or 1)
    if (old["told"] and new["told"]) or (old["constant"] and old["constant"] == new["constant"]):
        return 1 + shared
    return (
        shared
        if shared >= (_ALIKE_IN_HUNK if old["hunk"] == new["hunk"] else _ALIKE_IN_FILE)
        else 0
    )
