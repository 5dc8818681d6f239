"""The files that stand for a name that is not a whole path."""

import posixpath

import polars as pl
from polars import col
from rapidfuzz.distance import OSA

from ..errors import CommitkgError
from ..model import Kind, Relation, Usage
from ..schema import Declarations, Links, Nodes, Touches, Usages
from ..snapshot import Snapshot
from ..table import among
from ..views.names.resolve import UnknownNameError, resolve
from ..views.scope import commits_involving, folder_table
from ..views.subjects.calls import calls_to
from ..views.wording import label

__all__ = ["files_standing_for"]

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


def files_standing_for(
    snapshot: Snapshot, files: pl.DataFrame, name: str, folder: str
) -> pl.DataFrame:
    """The files for part of a path, a folder, a flag, a function or a ticket, or one new file."""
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
        return files_standing_for(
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
    """The files that use a flag or function, and the file with a function's body.

    A file that only declares a symbol holds many others too, so it counts only if none uses it.
    """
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
