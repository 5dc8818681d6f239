"""Plain lists of what the graph holds."""

from collections.abc import Sequence
from datetime import date

import polars as pl
from polars import col

from ..errors import CommitkgError
from ..model import CommitKind, Kind
from ..schema import Calls, Contributors, Nodes, Origins, Packages, People, Refs, Sources
from ..snapshot import Snapshot
from ..table import among
from .comparisons.commits import tip_of
from .presence import history_of
from .scope import Scope, commit_table, commits_in, files_in, noisy, repository_id

__all__ = [
    "busiest", "days", "files", "kinds", "recent_fixes", "refs", "refs_to_compare", "repositories",
    "repository_with", "source_contents",
]  # fmt: skip

_RECENT = 20


def repositories(snapshot: Snapshot) -> list[str]:
    return sorted(snapshot.table(Nodes).filter(kind=Kind.REPOSITORY)["label"])


def refs(snapshot: Snapshot, repository: str | None) -> pl.DataFrame:
    """Newest first, each with its repository's name."""
    sources = snapshot.table(Sources)
    name = col("repository").replace(sources["id"], sources["name"])
    return _refs_in(snapshot, repository).reverse().select("id", "name", "kind", name)


def refs_to_compare(
    snapshot: Snapshot, new: str | None, repository: str | None
) -> tuple[str, str] | None:
    """The names of an old and a new ref. A `new` that names nothing counts as not given."""
    table = _refs_in(snapshot, repository)
    names = table["name"].reverse().unique(maintain_order=True).to_list()
    if len(names) < 2:
        return None
    found = _find_tip(snapshot, new, repository) if new and new not in names else None
    if found and found[0] in table["id"]:
        new = table.filter(id=found[0]).item(0, "name")
    elif new and found:
        return _release_before(snapshot, table, found[1]) or names[-1], new
    if new is None or new not in names:
        releases = table.filter("ships", prerelease=False)
        main = releases.filter(among("package", snapshot.table(Packages).filter("main")["id"]))
        releases = main if main.height else releases
        releases = releases.unique("commit", keep="first", maintain_order=True)["name"]
        new = str(releases[-1] if len(releases) else names[0])
    if before := table.filter(name=new).item(0, "previous"):
        return table.filter(id=before).item(0, "name"), new
    return next(name for name in names if name != new), new


def repository_with(snapshot: Snapshot, refs: Sequence[str]) -> str | None:
    homes = commit_table(snapshot)["repository"]

    def held(name: str) -> int:
        tips = filter(None, (_find_tip(snapshot, ref, name) for ref in refs))
        return sum(homes[seq] == repository_id(snapshot, name) for _, seq in tips)

    return max(repositories(snapshot), key=held, default=None)


def recent_fixes(snapshot: Snapshot, repository: str | None) -> pl.DataFrame:
    fixes = commits_in(snapshot, Scope(repository)).filter("main", "ranked", kind=CommitKind.FIX)
    latest = fixes.sort("committed", "seq", descending=True, nulls_last=True).head(_RECENT)
    return latest.select(col("sha").str.head(12), col("subject").fill_null(""))


def files(snapshot: Snapshot, repository: str | None) -> list[str]:
    present = files_in(snapshot, Scope(repository)).filter(col("exists").ne_missing(False))
    return present["path"].unique().sort().to_list()


def kinds(snapshot: Snapshot) -> list[str]:
    return snapshot.table(Nodes)["kind"].unique().sort().to_list()


def days(snapshot: Snapshot, repository: str | None) -> list[date]:
    moments = commits_in(snapshot, Scope(repository))["committed"].drop_nulls()
    return moments.dt.date().unique().sort().to_list()


def busiest(snapshot: Snapshot, kind: str) -> tuple[str, str] | None:
    nodes = snapshot.table(Nodes).filter(kind=kind)
    calls = snapshot.table(Calls).group_by(id="callee").agg(callers=pl.len())
    nodes = nodes.join(calls, on="id", how="left").with_columns(col("callers").fill_null(0))
    top = nodes.top_k(1, by=[~among("id", noisy(snapshot)), "weight", "callers", "id"])
    return (top.item(0, "id"), top.item(0, "label")) if top.height else None


def _refs_in(snapshot: Snapshot, repository: str | None) -> pl.DataFrame:
    table = snapshot.table(Refs)
    return table.filter(repository=repository_id(snapshot, repository)) if repository else table


def _find_tip(snapshot: Snapshot, name: str, repository: str | None) -> tuple[str, int] | None:
    try:
        return tip_of(snapshot, name, repository)
    except CommitkgError:
        return None


def _release_before(snapshot: Snapshot, refs: pl.DataFrame, seq: int) -> str | None:
    """The name of the latest release among a commit's ancestors."""
    reached = history_of(snapshot, seq).gather(refs["seq"])
    names = refs.filter("ships", reached, col("seq") != seq)["name"]
    return names[-1] if len(names) else None


def source_contents(snapshot: Snapshot, sources: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    commits = snapshot.table(Origins).filter(among("source", sources))["commit"]
    listed = snapshot.table(Contributors).filter(among("source", sources))["person"]
    people = snapshot.table(People).filter(among("id", listed))
    return commits.unique(maintain_order=True).to_list(), dict(people["id", "name"].rows())
