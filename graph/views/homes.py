"""Which repository a thing belongs to. Answers name it only in a graph that has several."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl
from polars import col

from ..forge import Forge, ForgeKind
from ..model import Kind
from ..report import Fact, Report
from ..schema import Commits, Declarations, Files, Refs, Sources, Tickets
from ..snapshot import Snapshot
from ..table import among
from .scope import folder_table

__all__ = ["forge_of", "homes", "repositories_of", "say_whose", "with_homes"]

_PREFIX = f"{Kind.REPOSITORY}/"


def forge_of(snapshot: Snapshot, repository: str | None) -> Forge:
    """The forge of the repository with this id. An unknown one gives None for every page."""
    found = snapshot.table(Sources).filter(col("id").eq_missing(repository)).select("forge", "url")
    kind, home = found.row(0) if found.height else (None, None)
    return Forge(ForgeKind(kind) if kind else None, home)


def repositories_of(snapshot: Snapshot, ids: pl.Series) -> pl.DataFrame:
    """The `id` and `repository` of those nodes that belong to one. People and flags do not."""
    files, commits = snapshot.table(Files), snapshot.table(Commits)
    declared = snapshot.table(Declarations).filter(among("id", ids)).select("id", "file")
    numbered = snapshot.table(Tickets).select(
        "id", repository="repository/" + col("id").str.extract(r"^ticket/([^/]+)/[^/]+$")
    )
    owned = [
        files,
        folder_table(snapshot),
        commits,
        commits.with_columns(id="change"),
        snapshot.table(Refs),
        declared.join(files, left_on="file", right_on="id"),
        numbered,
    ]
    rows = pl.concat(table.select("id", "repository").filter(among("id", ids)) for table in owned)
    rows = rows.filter(among("repository", snapshot.table(Sources)["id"]))
    return rows.unique("id", keep="first", maintain_order=True)


def homes(snapshot: Snapshot, ids: Iterable[str]) -> dict[str, str]:
    """The repository's name for each id that has one. People and flags have none."""
    if not _has_several(snapshot):
        return {}
    return dict(_home_table(snapshot, pl.Series(list(ids), dtype=pl.String)).rows())


def with_homes(snapshot: Snapshot, rows: pl.DataFrame, home: str | None = None) -> pl.DataFrame:
    """Add a column `repository`, unless all rows are of `home`.

    A row belongs where the first thing that it names does.
    """
    if not _has_several(snapshot) or "repository" in rows.columns:
        return rows
    found = {}
    for name in rows.columns:
        if f"{name}_id" in rows.columns:
            ids = rows[f"{name}_id"]
            ids = (ids.list.first() if ids.dtype.is_nested() else ids).cast(pl.String)
            known = _home_table(snapshot, ids)
            whose = ids.to_frame("id").join(known, on="id", how="left", maintain_order="left")
            if whose["home"].count():
                found[name] = whose["home"]
    if not found:
        return rows
    names = pl.select(repository=pl.coalesce(*found.values())).to_series()
    if home and (names.drop_nulls() == home).all():
        return rows
    return rows.clone().insert_column(rows.columns.index(f"{next(iter(found))}_id") + 1, names)


def say_whose(snapshot: Snapshot, report: Report, repository: str | None = None) -> Report:
    """A report that names its subject's repository, and that of each row from elsewhere."""
    if not _has_several(snapshot):
        return report
    home, facts = repository and repository.removeprefix(_PREFIX), report.facts
    if report.subject:
        id = report.subject.id or ""
        home = homes(snapshot, [id]).get(id) or _only_home(snapshot, report)
        if home and id != _PREFIX + home and all(fact.name != "Repository" for fact in facts):
            facts = [*facts, Fact("Repository", home, _PREFIX + home)]
    sections = [replace(s, rows=with_homes(snapshot, s.rows, home)) for s in report.sections]
    return replace(report, facts=facts, sections=sections)


def _only_home(snapshot: Snapshot, report: Report) -> str | None:
    """The repository of all the rows of a report, if there is one."""
    tables = [with_homes(snapshot, section.rows) for section in report.sections]
    names = {name for rows in tables if "repository" in rows for name in rows["repository"]}
    return names.pop() if len(names) == 1 else None


def _has_several(snapshot: Snapshot) -> bool:
    return snapshot.table(Sources)["id"].str.starts_with(_PREFIX).sum() > 1


def _home_table(snapshot: Snapshot, ids: pl.Series) -> pl.DataFrame:
    """Each of these `id`s that is of a repository, with the name of that `home`."""
    sources = snapshot.table(Sources).filter(col("id").str.starts_with(_PREFIX))
    itself = sources.filter(among("id", ids)).select("id", repository="id")
    owned = pl.concat([repositories_of(snapshot, ids), itself])
    named = owned.join(sources.select(repository="id", home="name"), on="repository")
    return named.select("id", "home")
