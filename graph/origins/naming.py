"""From the name of a commit, a change or a ticket to the commits that make its fix."""

import re

import polars as pl
from polars import col

from ..errors import CommitkgError
from ..model import CommitKind, Kind, Relation, State
from ..schema import Commits, Corrections, Links, Mentions, Refs
from ..snapshot import Snapshot
from ..table import among
from ..views.names.resolve import UnknownNameError, resolve
from ..views.presence import ancestry
from ..views.scope import repository_id
from ..views.subjects.tickets import ticket_work
from ..views.wording import label

__all__ = ["fixing_commits", "resolve_fix"]

MOST_COMMITS = 30  # of one fix


def resolve_fix(snapshot: Snapshot, name: str, repository: str | None) -> str:
    """The id of a commit, a change or a ticket. A tag or a branch stands for its last commit."""
    repository = repository and repository_id(snapshot, repository)
    if re.fullmatch(r"[0-9a-f]{40,}", name) and f"commit/{name}" in snapshot.table(Commits)["id"]:
        return f"commit/{name}"  # spares a program that asks about many fixes the search for names
    try:
        id = resolve(
            snapshot, name, kinds=[Kind.COMMIT, Kind.CHANGE, Kind.TICKET, Kind.BRANCH, Kind.RELEASE]
        )
    except UnknownNameError as error:
        scope = f"/{(repository or '').removeprefix('repository/')}/"
        own = error.choices.filter(col("id").str.contains(scope, literal=True), label=name)
        if own.height != 1:
            raise
        id = own.item(0, "id")
    tips = snapshot.table(Refs).filter(id=id)["commit"]
    return tips[0] if len(tips) else id


def fixing_commits(snapshot: Snapshot, id: str) -> Commits:
    """A fix's commits, oldest first. A merge, or a port of one, stands for what it brought."""
    commits = snapshot.table(Commits)
    if id.startswith(f"{Kind.TICKET}/"):
        found = _of_ticket(snapshot, id)
    elif id.startswith(f"{Kind.CHANGE}/"):
        found = _leads(commits.filter(change=id))
    else:
        found = commits.filter(id=id)
    links = snapshot.table(Links).filter(among("commit", found["id"]), relation=Relation.INCLUDES)
    if links.height or found["merge"].any():
        brought = ancestry(snapshot).brought_by(found.filter("merge")["seq"]).values()
        parts = among("seq", [seq for seqs in brought for seq in seqs]) | among(
            "id", links["target"]
        )
        own = among("id", found["id"]) & ~among("id", links["commit"])
        plain = commits.filter(parts | own, ~col("merge"))
        found = plain if plain.height else found
    if not 0 < found.height <= MOST_COMMITS:
        raise CommitkgError(
            f"{label(snapshot, id)} stands for {found.height:,} commits, which are no one fix. "
            "Name one commit."
        )
    return Commits.of(found.sort("seq"))


def _of_ticket(snapshot: Snapshot, id: str) -> pl.DataFrame:
    """The work that says it fixes the ticket, or else its fixes, or else all of it."""
    work = ticket_work(snapshot, id)
    mentions = snapshot.table(Mentions, "commit", "target", "action").filter(target=id)
    found = _leads(work.changes)
    # Where one of its commits blames another, the work up to that one brought the bug.
    blames = snapshot.table(Corrections).filter("stated", among("fix", work.commits["id"]))
    blamed = work.commits.filter(among("id", blames["origin"]))["change"]
    brought = found.filter(among("change", blamed))["seq"].max()
    saying = work.commits.filter(among("id", mentions.filter(action=Relation.FIXES)["commit"]))
    for better in (
        col("seq") > (brought if isinstance(brought, int) else -1),
        among("change", work.efforts.filter(col("state") != State.REVERTED)["change"]),
        among("change", saying["change"]),
        col("kind") == CommitKind.FIX,
    ):
        if found.filter(better).height:
            found = found.filter(better)
    return found.filter(col("repository").eq_missing(col("repository").first()))


def _leads(commits: pl.DataFrame) -> pl.DataFrame:
    """One commit for each change, and only the main line's if it has any."""
    main = commits.filter("main")
    return (main if main.height else commits).unique("change", keep="first", maintain_order=True)
