"""Keeping a comparison to some paths and some kinds of change."""

from collections.abc import Sequence
from difflib import get_close_matches

import polars as pl
from polars import col

from ...errors import CommitkgError
from ...model import CommitKind
from ...schema import Files, Moves, Touches
from ...snapshot import Snapshot
from ...table import among
from ..scope import Scope

__all__ = ["BREAKING", "KINDS", "NO_KIND", "kind_names", "narrowing"]

# These may be asked for as if they were kinds.
BREAKING, NO_KIND = "breaking", "other"
KINDS = [*(str(kind) for kind in CommitKind if kind != CommitKind.MERGE), BREAKING, NO_KIND]
_SPELLINGS = {"feat": "feature", "perf": "performance", "deps": "dependency", "bugfix": "fix"}


def kind_names(kinds: Sequence[str]) -> tuple[str, ...]:
    """The kinds that a user means. Conventional Commits' short forms will do."""
    names = [_SPELLINGS.get(kind.lower(), kind.lower()) for kind in kinds]
    for name in names:
        if name not in KINDS:
            raise CommitkgError(f"{name!r} is no kind of change. The kinds are {', '.join(KINDS)}.")
    return tuple(dict.fromkeys(names))


def narrowing(snapshot: Snapshot, paths: Sequence[str], kinds: Sequence[str]) -> pl.Expr:
    """Whether a commit changes any of the paths and is of any of the kinds, where given."""
    wanted = pl.lit(True)
    if paths:
        wanted &= among("id", pl.concat(_commits_at(snapshot, path) for path in paths))
    if kinds:
        of_kind = col("kind").fill_null(NO_KIND).is_in(kinds)
        wanted &= of_kind | col("breaking") if BREAKING in kinds else of_kind
    return wanted


def _commits_at(snapshot: Snapshot, path: str) -> pl.Series:
    """The commits that change a file or a folder, by its path then or by its latest."""
    name = Scope(folder=path).prefix.rstrip("/")

    def inside(column: str) -> pl.Expr:
        if not name:
            return col(column).is_not_null()
        return (col(column) == name) | col(column).str.starts_with(name + "/")

    files, touches = snapshot.table(Files), snapshot.table(Touches)
    changed = touches.filter(inside("path") | among("file", files.filter(inside("path"))["id"]))
    if changed.is_empty():
        raise CommitkgError(f"No commit of the graph changes {path!r}.{_hint(files, name)}")
    return pl.concat(
        [changed["commit"], snapshot.table(Moves).filter(inside("old_path"))["commit"]]
    )


def _hint(files: Files, name: str) -> str:
    known = pl.concat([files["path"], files["path"].str.extract(r"^(.*)/")]).drop_nulls().unique()
    ending = known.filter(known.str.ends_with("/" + name)).sort().head(3).to_list()
    near = ending or get_close_matches(name, known.to_list(), cutoff=0.8)
    if near:
        return f" Did you mean {' or '.join(near)}?"
    return " Give a file or a folder, from the top of the repository."
