"""Which repository a thing belongs to. It is worth saying only in a graph that has several."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl
from polars import col

from ..model import Kind
from ..report import Fact, Report
from ..schema import Commits, Declarations, Files, Refs, Sources, Tickets
from ..snapshot import Snapshot, per_snapshot
from ..table import among
from .scope import folder_table

__all__ = ["homes", "say_whose", "with_homes"]

_PREFIX = f"{Kind.REPOSITORY}/"


def homes(snapshot: Snapshot, ids: Iterable[str]) -> dict[str, str]:
    """The repository's name for each id that has one. People and flags have none."""
    return dict(_home_table(snapshot).filter(among("id", list(ids))).rows())


def with_homes(snapshot: Snapshot, rows: pl.DataFrame, home: str | None = None) -> pl.DataFrame:
    """Add a column `repository`, unless all rows are of `home`.

    A row belongs where the first thing that it names does.
    """
    known = _home_table(snapshot)
    if known.is_empty() or "repository" in rows.columns:
        return rows
    found = {}
    for name in rows.columns:
        if f"{name}_id" in rows.columns:
            ids = rows[f"{name}_id"]
            ids = (ids.list.first() if ids.dtype.is_nested() else ids).cast(pl.String)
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
    if _home_table(snapshot).is_empty():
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


@per_snapshot
def _home_table(snapshot: Snapshot) -> pl.DataFrame:
    """Each `id` with the name of its `home`."""
    sources = snapshot.table(Sources).filter(col("id").str.starts_with(_PREFIX))
    sources = sources.select(repository="id", home="name")
    if sources.height < 2:
        return pl.DataFrame(schema={"id": pl.String, "home": pl.String})
    files = snapshot.table(Files).select("repository", file="id")
    numbered = _PREFIX + col("id").str.extract(r"^ticket/(.+)/!?\d+$")
    tables = [
        *(snapshot.table(table) for table in (Commits, Files, Refs)),
        folder_table(snapshot),
        snapshot.table(Commits).with_columns(id="change"),
        snapshot.table(Declarations).join(files, on="file"),
        snapshot.table(Tickets).with_columns(repository=numbered),
        sources.with_columns(id="repository"),
    ]
    owned = pl.concat(table.select("id", "repository") for table in tables)
    return owned.unique("id", keep="first").join(sources, on="repository").select("id", "home")
