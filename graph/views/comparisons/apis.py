"""How the public APIs differ between two commits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl
from polars import col

from ...cache import Cache
from ...model import DeclarationKind, Difference, Kind
from ...packages import nearest_folder
from ...repository import ApiDifferences, Repositories
from ...schema import Commits, Declarations, Files, Origins, Packages, Paths, Symbols
from ...snapshot import Snapshot
from ...table import Id, among
from ..scope import Scope
from .api_commits import responsible_commits
from .symbols import SymbolChanges

__all__ = ["ApiChanges", "ApiComparison", "compare_apis"]

_ORDER = [Difference.REMOVED, Difference.RENAMED, Difference.CHANGED, Difference.ADDED]


class ApiChanges(ApiDifferences):
    """The APIs that differ, with their nodes. Those that break callers come first."""

    DECLARED = {
        "symbol": Id,  # its node, if the graph has one
        "to": Id,  # its new name
        "commit": Id,  # that made the difference, if that is plain
    }


@dataclass(frozen=True)
class ApiComparison:
    changes: ApiChanges
    parsed: bool  # if not, the code could not be read, and `changes` has only the stored events
    unread: tuple[str, ...] = ()  # files whose APIs could not be compared

    def narrowed(self, wanted: pl.Expr) -> "ApiComparison":
        return replace(self, changes=ApiChanges.of(self.changes.filter(wanted)))


def compare_apis(
    snapshot: Snapshot,
    repositories: Repositories,
    tips: tuple[int, int],
    ahead: pl.Series,
    events: SymbolChanges,
    *,
    package: str | None = None,
    paths: Sequence[str] = (),
) -> ApiComparison:
    """`tips` are the `seq` of the old and the new commit, and `ahead` those of the new side alone.

    `events` are the differences that diffs show. They add renames, and stand in for missing code.
    """
    stored = _of_events(snapshot, events)
    rows = _of_trees(snapshot, repositories, tips, ahead)
    if rows is None:
        return ApiComparison(_in_order(stored), parsed=False)
    repository = snapshot.table(Commits).item(tips[1], "repository")
    rows = _within(snapshot, rows, repository, package, paths)
    changes = _with_events(_with_nodes(snapshot, rows.drop_nulls("what")), stored)
    unread = tuple(rows.filter(col("what").is_null())["path"])
    return ApiComparison(_in_order(changes), parsed=True, unread=unread)


def _of_trees(
    snapshot: Snapshot, repositories: Repositories, tips: tuple[int, int], ahead: pl.Series
) -> ApiChanges | None:
    commits, cache = snapshot.table(Commits), Cache(snapshot.path)
    old, new = (commits.item(seq, "sha") for seq in tips)
    if (rows := cache.get(ApiChanges, f"{old} {new}")) is not None:
        return rows
    for source in snapshot.table(Origins).filter(commit=commits.item(tips[1], "id"))["source"]:
        if (repository := repositories(source)) is None:
            continue
        found = repository.api_differences(old, new, snapshot.graph, cache)
        if found is not None:
            makers = responsible_commits(snapshot, repository, found, ahead)
            rows = ApiChanges.of(found.with_columns(makers))
            cache.add(ApiChanges, rows, f"{old} {new}")
            return rows
    return None


def _of_events(snapshot: Snapshot, events: SymbolChanges) -> ApiChanges:
    names = snapshot.table(Symbols).select("name", symbol="id")
    rows = events.filter(kind=Kind.API).drop("kind", "before", "after").join(names, on="symbol")
    return ApiChanges.of(rows.with_columns(breaks=col("what") != Difference.ADDED))


def _within(
    snapshot: Snapshot,
    rows: pl.DataFrame,
    repository: str,
    package: str | None,
    paths: Sequence[str],
) -> pl.DataFrame:
    """The rows whose file is in the package and under the paths, then or by its latest path."""
    files = snapshot.table(Files).filter(repository=repository).select(file="id", latest="path")
    former = snapshot.table(Paths).filter(~among("path", files["latest"])).join(files, on="file")
    latest = dict(former["path", "latest"].iter_rows())
    packages = snapshot.table(Packages).filter(repository=repository)
    owners = dict(packages.select("folders", "id").explode("folders").drop_nulls().iter_rows())
    prefixes = tuple(Scope(folder=path).prefix for path in paths) or ("",)

    def is_wanted(old_path: str | None, path: str | None) -> bool:
        names = [each for name in (old_path, path) if name for each in (name, latest.get(name))]
        names = [name for name in names if name]
        owned = (owners.get(nearest_folder(name, owners)) == package for name in names)
        inside = (f"{name}/".startswith(prefixes) for name in names)
        return (not package or any(owned)) and any(inside)

    wanted = [is_wanted(*row) for row in rows["old_path", "path"].iter_rows()]
    return rows.filter(pl.Series(wanted, dtype=pl.Boolean))


def _with_nodes(snapshot: Snapshot, rows: pl.DataFrame) -> pl.DataFrame:
    """Add `symbol`: today's function or class of that public name, or else a removed API."""
    apis = snapshot.table(Symbols).filter(kind=Kind.API).select("name", api="id")
    declared = snapshot.table(Declarations).select("id", name="public_name").sort("id")
    gone = apis.filter(~among("api", declared["id"])).select(bare="name", gone="api")
    rows = rows.join(apis, on="name", how="left").join(gone, on="bare", how="left")
    rows = rows.join(declared.unique("name", keep="first"), on="name", how="left")
    plain = pl.when(kind=DeclarationKind.FUNCTION).then("gone")
    return rows.with_columns(symbol=pl.coalesce("api", "id", plain))


def _with_events(rows: pl.DataFrame, stored: ApiChanges) -> pl.DataFrame:
    """Correct the rows by the stored events, which know renames and date names that moved."""
    what = col("what")
    events = stored.select("symbol", event="what", successor="to", dated="commit")
    rows = rows.join(events, on="symbol", how="left")
    renamed = (what == Difference.REMOVED) & col("event").eq_missing(Difference.RENAMED)
    rows = rows.with_columns(
        what=pl.when(renamed).then("event").otherwise(what),
        to=pl.when(renamed).then("successor"),
    )
    return rows.with_columns(commit=pl.coalesce(pl.when(event=what).then("dated"), "commit"))


def _in_order(rows: pl.DataFrame) -> ApiChanges:
    harm = col("breaks").replace_strict({True: 0, False: 2}, default=1, return_dtype=pl.Int8)
    place = col("what").replace_strict({str(what): n for n, what in enumerate(_ORDER)})
    return ApiChanges.of(rows.sort(harm, place, "name") if rows.height else rows)
