"""From the names that a person gives to the files that a question starts from."""

import posixpath
from dataclasses import dataclass, field

import polars as pl
from polars import col
from rapidfuzz.distance import OSA

from ..errors import CommitkgError
from ..model import Kind, Relation, Usage
from ..repository import FileDiff
from ..schema import Declarations, Files, Links, Nodes, Paths, Sources, Touches, Usages
from ..snapshot import Snapshot
from ..table import among
from ..views.names.resolve import UnknownNameError, resolve
from ..views.scope import commits_involving, folder_table, repository_id
from ..views.subjects.dependents import calls_to
from ..views.wording import label

__all__ = ["ProposedChange", "starting_files"]

BUSIEST = 30  # how many of its files stand for a flag, function or ticket
_STARTING_KINDS = [
    Kind.FILE,
    Kind.FOLDER,
    Kind.FLAG,
    Kind.API,
    Kind.FUNCTION,
    Kind.CLASS,
    Kind.TICKET,
]
_START = dict.fromkeys(["name", "path", "id", "repository", "why", "symbol"], pl.String)


@dataclass(frozen=True)
class ProposedChange:
    """A plain description of a change. Only `files` is needed."""

    files: tuple[str, ...]
    folder: str = ""  # where in the repository the person stands
    exact: tuple[str, ...] = ()  # those of `files` that are surely paths from the repository's root
    message: str | None = None
    author: str | None = None
    commits: tuple[str, ...] = ()  # its shas, which are no evidence about itself
    diff: str = field(default="", compare=False)  # in git's form, with any amount of context
    edits: tuple[FileDiff, ...] = field(default=(), compare=False)  # the hunks of `diff`
    functions: tuple[tuple[str, str], ...] = ()  # the path and name of each one that it edits
    definitions: tuple[tuple[str, str], ...] = ()  # "flag" or "api", and a name that it defines
    words: frozenset[str] = frozenset()  # the identifiers on its changed lines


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
    given = [name.encode(errors="replace").decode() for name in change.files if name.strip()]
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
        rows.append(_other(snapshot, files, name, change.folder).with_columns(name=pl.lit(name)))
    start = pl.concat([pl.DataFrame(schema=_START), *rows], how="diagonal_relaxed").select(*_START)
    chosen = _repository(snapshot, files, start)
    start = start.with_columns(col("repository").fill_null(chosen))
    here = start.filter(repository=chosen)
    return pl.concat([here, start.filter(~among("name", here["name"]))])


def _other(snapshot: Snapshot, files: pl.DataFrame, name: str, folder: str) -> pl.DataFrame:
    """The files of a name that is no whole path: part of one, a folder, symbol or ticket."""
    path = posixpath.normpath(posixpath.join(folder, name))
    prefix = "" if path == "." else f"{path}/"
    if (inside := files.filter(col("path").str.starts_with(prefix))).height:
        return _busiest(snapshot, inside.with_columns(why=pl.lit(f"in {path}")), None)
    try:
        node = resolve(snapshot, name, kinds=_STARTING_KINDS)
    except UnknownNameError as error:
        return _new(files, name, path, error)
    what = label(snapshot, node)
    if (folders := folder_table(snapshot).filter(id=node)).height:
        return _other(
            snapshot, files.filter(repository=folders["repository"][0]), folders["path"][0], ""
        )
    ties = _users(snapshot, node, what)
    if ties.is_empty():
        commits = commits_involving(snapshot, node).filter(~pl.col("merge"))["id"]
        # A port of a whole pull request may hold other work too.
        ports = snapshot.table(Links).filter(among("target", commits), relation=Relation.INCLUDES)
        own = among("commit", commits) & ~among("commit", ports["commit"])
        touches = snapshot.table(Touches).filter(own)
        ties = touches.select(id="file", why=pl.lit(f"changed for {what}"))
    found = files.filter(id=node)
    if found.is_empty():
        found = _busiest(snapshot, files.join(ties, "id"), BUSIEST)
    if found.is_empty():
        raise CommitkgError(f"No file here is tied to {what}. Try `commitkg show {what}`.")
    return found


def _users(snapshot: Snapshot, node: str, what: str) -> pl.DataFrame:
    """The files that use a flag or function, and a function's own. What only declares a symbol
    holds many others too, so it counts only if nothing uses the symbol."""
    usages = snapshot.table(Usages).filter(symbol=node)
    own = snapshot.table(Declarations).filter("has_body", id=node)["file"]
    reading = usages.filter((col("relation") == Usage.USES) | col("declaration").is_not_null())
    using = pl.concat([reading["file"], calls_to(snapshot, [node])["file"]])
    defining = own if len(own) or len(using) else usages["file"]
    ties = [
        defining.to_frame("id").with_columns(why=pl.lit(f"defines {what}")),
        using.to_frame("id").with_columns(why=pl.lit(f"uses {what}")),
    ]
    return pl.concat(ties).unique("id", keep="first").with_columns(symbol=pl.lit(node))


def _busiest(snapshot: Snapshot, files: pl.DataFrame, most: int | None) -> pl.DataFrame:
    """The live files that are listed most often, and then have the most commits."""
    files = files.filter(col("exists").ne_missing(False))
    files = files.join(snapshot.table(Nodes).select("id", "weight"), "id")
    files = files.sort(
        col("why").str.starts_with("uses"), -pl.len().over("id").cast(int), -col("weight"), "id"
    )
    return files.unique("id", keep="first", maintain_order=True)[:most]


def _new(files: pl.DataFrame, name: str, path: str, error: UnknownNameError) -> pl.DataFrame:
    """An unknown name is a new file if it looks like one, under a folder that the history knows."""
    if not files["path"].str.to_lowercase().str.ends_with(f"/{name.lower()}").any():
        for guess in (path, posixpath.normpath(name)):
            top, _, rest = guess.partition("/")
            homes = files.filter(col("path").str.starts_with(f"{top}/"))
            if homes.height if rest else posixpath.splitext(top)[1]:
                near = error.choices.filter(kind=Kind.FILE)["label"]
                near = [other for other in near if OSA.distance(other, guess) <= 2]
                why = f"new, unless you meant {near[0]}" if near else "new"
                return pl.DataFrame({"path": guess, "why": why})
    raise error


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
