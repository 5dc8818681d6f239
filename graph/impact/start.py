"""From the names that a person gives to the files that a question starts from."""

import posixpath

import polars as pl
from polars import col

from ..errors import CommitkgError
from ..schema import Files, Paths, Sources, Touches
from ..snapshot import Snapshot
from ..table import among
from ..unicode import valid_unicode
from ..views.scope import repository_id
from .change import ProposedChange

__all__ = ["starting_files"]

_START = dict.fromkeys(["name", "path", "id", "repository", "why", "symbol"], pl.String)


def starting_files(
    snapshot: Snapshot, change: ProposedChange, repository: str | None
) -> pl.DataFrame:
    """For each `name`, its files' `path`, `id` (null if new), `repository` and `why` they count.

    `symbol` is the flag or function that a name means, if it means one. The rows of the one
    repository that the question is about come first.
    """
    files = snapshot.table(Files)
    if repository:
        files = files.filter(repository=repository_id(snapshot, repository))
    if files.is_empty():
        raise CommitkgError(
            f"No commit in {repository or 'the graph'} lists its files, which impact needs. "
            "Ingest a repository, or a log made with `git log --name-status`."
        )
    given = [valid_unicode(name) for name in change.files if name.strip()]
    if not given:
        raise CommitkgError("There is no file to start from. Name a file, flag, API or ticket.")
    exact = set(change.exact)
    paths = pl.DataFrame(
        [
            (name, posixpath.normpath(posixpath.join(folder, name)))
            for name in dict.fromkeys(given)
            for folder in dict.fromkeys(["" if name in exact else change.folder, ""])
        ],
        {"name": pl.String, "as": pl.String},
        orient="row",
    ).with_row_index("choice")
    former = snapshot.table(Paths).select(id="file", **{"as": "path"}).join(files, "id")
    known = pl.concat([files.with_columns(**{"as": "path"}), former], how="diagonal")
    found = paths.join(known, "as").with_columns(
        why=pl.when(~col("exists")).then(pl.lit("not on the main line today"))
    )
    found = found.sort("choice", col("as") != col("path"), ~col("exists"), "id")
    rows = [found.unique(["name", "repository"], keep="first", maintain_order=True)]
    unknown = paths.join(found, "name", "anti", maintain_order="left")
    rows.append(unknown.filter(among("name", exact)).select("name", path="as", why=pl.lit("new")))
    for name in unknown.filter(~among("name", exact))["name"].unique(maintain_order=True):
        from .standins import files_standing_for  # it loads much that a plain path does not need

        standing = files_standing_for(snapshot, files, name, change.folder)
        rows.append(standing.with_columns(name=pl.lit(name)))
    start = pl.concat([pl.DataFrame(schema=_START), *rows], how="diagonal_relaxed").select(*_START)
    chosen = _repository(snapshot, files, start)
    start = start.with_columns(col("repository").fill_null(chosen))
    here = start.filter(repository=chosen)
    return pl.concat([here, start.filter(~among("name", here["name"]))])


def _repository(snapshot: Snapshot, files: pl.DataFrame, start: pl.DataFrame) -> str:
    """The source that knows the most names. A text gives way to a repository."""
    if files["repository"].n_unique() == 1:
        return files["repository"][0]
    touched = files.filter(among("id", snapshot.table(Touches, "file")["file"].unique()))
    known = start.drop_nulls("repository")
    choices = known if known.height else files.with_columns(name=pl.lit(""))
    scores = choices.group_by("repository").agg(
        score=4 * col("name").n_unique()
        + 2 * col("repository").first().str.starts_with("repository/")
        + among("id", touched["id"]).any()
    )
    best = scores.filter(col("score") == col("score").max())["repository"]
    if len(best) == 1:
        return best[0]
    names = snapshot.table(Sources).filter(among("id", best))["name"]
    raise CommitkgError(f"That fits several sources: {', '.join(names)}. Choose with --repository.")
