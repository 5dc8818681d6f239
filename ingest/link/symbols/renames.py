"""Which removals and additions of one commit are renames."""

from collections import defaultdict
from itertools import groupby, product

import polars as pl

from ....graph.model import Action
from ....graph.table import among
from .constants import SymbolDefinitions, words
from .events import CodeEvents
from .mentions import SymbolMentions

__all__ = ["pair_renames"]

# How alike two names must be to make a rename, in one hunk and in one file.
_ALIKE_IN_HUNK, _ALIKE_IN_FILE = 0.6, 0.8
# A file that loses and gains more pairs than this was rewritten.
_MAX_PAIRS = 2500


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
