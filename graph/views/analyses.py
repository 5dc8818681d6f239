"""Rankings of files, people and tickets. They count each change once, and no noise or bot."""

from datetime import date

import polars as pl
from polars import col

from ..cochange import co_changes
from ..model import CommitKind, Kind, Noise, Role
from ..schema import Commits, Declarations, Files, Nodes, Roles, Symbols, Touches, Usages, Work
from ..snapshot import Snapshot
from ..table import among
from .names.declarations import edits_of
from .scope import EVERYTHING, Scope, commits_in, files_in, folder_id, involved, noisy
from .subjects.owners import NOBODY, active_people
from .subjects.symbols import symbol_events
from .wording import named

__all__ = [
    "HOW_SCORED", "activity", "areas", "authors", "bus_factor", "clusters", "flag_changes",
    "hotspots", "ownership", "reviewers", "tickets_of", "top_people", "top_tickets", "totals",
    "touched_files", "work_on_files",
]  # fmt: skip

HALF_LIFE_DAYS = 365
HOW_SCORED = "A change adds 1 to the score and a fix 2, halved for each year of its age."
CLUSTERED_FILES = 600


def totals(snapshot: Snapshot, scope: Scope = EVERYTHING) -> dict[str, int]:
    """How many commits the scope has, and how many other things they involve.

    The files are those of the scope that they change, and the releases those that first ship one.
    """
    commits = commits_in(snapshot, scope)
    nodes = involved(snapshot).filter(among("commit", commits["id"]))["node"].unique()
    kinds = snapshot.table(Nodes).filter(among("id", nodes))["kind"]
    counts = {"commits": commits.height, "changes": commits["change"].n_unique()}
    plurals = {Kind.PERSON: "people"}
    for kind in (Kind.PERSON, Kind.FILE, Kind.TICKET, Kind.FLAG, Kind.API, Kind.RELEASE):
        counts[plurals.get(kind, f"{kind}s")] = int((kinds == kind).sum())
    changed = (
        snapshot.table(Touches, "seq", "file").filter(among("seq", commits["seq"]))["file"].unique()
    )
    counts["files"] = files_in(snapshot, scope).filter(among("id", changed)).height
    return counts


def activity(
    snapshot: Snapshot, scope: Scope = EVERYTHING, *, every: str = "1mo", node: str | None = None
) -> pl.DataFrame:
    """The `commits` of each `kind` in each `period`; with `node`, only those that involve it."""
    commits = commits_in(snapshot, scope).filter("ranked").drop_nulls("committed")
    if node and node in commits["author"]:
        commits = commits.filter(author=node)
    elif node:
        declared = snapshot.table(Declarations).filter(id=node)
        own = [involved(snapshot).filter(node=node)["commit"]]
        for name, file in declared["name", "file"].rows():
            own.append(edits_of(snapshot, name).filter(file=file)["commit"])
        commits = commits.filter(among("id", pl.concat(own)))
    period = col("committed").dt.truncate(every).alias("period")
    periods = commits.group_by(period, col("kind").fill_null("other")).len("commits")
    return periods.sort("period", "kind")


def hotspots(
    snapshot: Snapshot, scope: Scope = EVERYTHING, *, limit: int | None = None
) -> pl.DataFrame:
    """Files by `score`: a change adds 1 and a fix 2, halved for each year of its age."""
    fix = col("kind").eq_missing(CommitKind.FIX)
    age = (col("committed").max().over("repository") - col("committed")).dt.total_days()
    weight = (1 + fix) * 0.5 ** (age.fill_null(0) / HALF_LIFE_DAYS)
    files = (
        work_on_files(snapshot, scope)
        .with_columns(score=weight)
        .group_by("file", "repository")
        .agg(
            changes=pl.len(),
            fixes=fix.sum(),
            authors=col("author").drop_nulls().n_unique(),
            lines=pl.when(col("added").count() > 0).then((col("added") + col("deleted")).sum()),
            last=col("committed").max(),
            score=col("score").sum().round(2),
        )
        .sort(-col("score"), "file")
    )
    return named(snapshot, files.head(limit) if limit else files, "file", "repository").drop(
        "repository_id"
    )


def bus_factor(changes: pl.Expr, total: pl.Expr | None = None) -> pl.Expr:
    """Given each person's changes, the fewest people who made more than half of the `total`.

    That includes changes with no known author. Null if those are half or more.
    """
    total = changes.sum() if total is None else total
    fewest = (changes.sort(descending=True).cum_sum() * 2 <= total).sum() + 1
    return pl.when(changes.sum() * 2 > total).then(fewest)


def ownership(snapshot: Snapshot, scope: Scope = EVERYTHING, *, by: str = "folder") -> pl.DataFrame:
    """The owner and bus factor of each file, or of each folder right under the scope's."""
    work = work_on_files(snapshot, scope).with_columns(path_id="file")
    if by == "folder":
        below = col("path").str.strip_prefix(scope.prefix).str.extract(r"^(/*[^/]+)/")
        work = work.with_columns(path=scope.prefix + below).drop_nulls("path")
        work = work.with_columns(path_id=folder_id(col("path")))
    mostly_known = col("changes").sum() * 2 > col("total").first()
    owned = col("changes").filter("active").first()
    owners = (
        _by_author(snapshot, work, scope.until, "path", "path_id")
        .group_by("path", "path_id")
        .agg(
            changes=col("total").first(),
            authors=pl.len(),
            bus_factor=bus_factor(col("changes"), col("total").first()),
            owner=pl.when(mostly_known).then(col("person").filter("active").first()),
            share=pl.when(mostly_known).then(owned / col("total").first()),
        )
    )
    owners = named(snapshot, owners.sort(["changes", "path_id"], descending=[True, False]), "owner")
    left = col("owner").is_null() & col("bus_factor").is_not_null()  # and not merely unknown
    return owners.with_columns(pl.when(left).then(pl.lit(NOBODY)).otherwise("owner").alias("owner"))


def authors(snapshot: Snapshot, commits: pl.DataFrame, until: date | None = None) -> pl.DataFrame:
    """Who wrote the ranked ones of these commits, their share of all, and if still `active`."""
    share = col("changes") / col("total")
    people = _by_author(snapshot, commits.filter("ranked"), until)
    active = pl.when(col("last").is_not_null()).then("active")  # unknown without a date
    rows = people.select("person", "changes", share.alias("share"), "first", "last", active)
    return named(snapshot, rows, "person")


def _by_author(
    snapshot: Snapshot, commits: pl.DataFrame, until: date | None, *groups: str
) -> pl.DataFrame:
    """Each `person`'s changes in each group, busiest first. Its owner is the first active one.

    A group's `total` includes the changes with no known author.
    """
    active = active_people(snapshot, until).select("repository", author="person", active=True)
    commits = commits.join(active, ["repository", "author"], "left", nulls_equal=True)
    people = commits.group_by(*groups, person="author")
    people = people.agg(
        changes=col("change").n_unique(),
        first=col("committed").min(),
        last=col("committed").max(),
        active=col("active").any(),
    )
    total = col("changes").sum().over(groups) if groups else col("changes").sum()
    people = people.with_columns(total=total).drop_nulls("person")
    return people.sort(["changes", "person"], descending=[True, False])


def reviewers(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """Who reviewed these commits, by their number of changes. Bots are left out."""
    roles = snapshot.table(Roles).filter(~among("person", noisy(snapshot)), relation=Role.REVIEWER)
    reviews = roles.join(commits.select("change", commit="id"), on="commit").group_by("person")
    rows = reviews.agg(reviews=col("change").n_unique())
    return named(snapshot, rows.sort(["reviews", "person"], descending=[True, False]), "person")


def touched_files(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """The files of these commits, each with how many of their changes touched it."""
    touches = snapshot.table(Touches, "seq", "file").join(commits["seq", "change"], on="seq")
    files = touches.group_by("file").agg(changes=col("change").n_unique())
    return named(snapshot, files.sort(["changes", "file"], descending=[True, False]), "file")


def areas(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """The folders whose files these commits change most."""
    touches = snapshot.table(Touches, "seq", "file").join(commits["seq", "change"], on="seq")
    files = snapshot.table(Files).filter(col("exists").ne_missing(False))
    files = files.select("repository", file="id", folder=col("path").str.extract(r"^(.*[^/])/"))
    work = touches.join(files.drop_nulls("folder"), on="file").group_by("repository", "folder")
    rows = work.agg(changes=col("change").n_unique())
    rows = rows.select("folder", folder_id=folder_id(col("folder")), changes="changes")
    return rows.sort(["changes", "folder_id"], descending=[True, False])


def top_people(snapshot: Snapshot, scope: Scope = EVERYTHING) -> pl.DataFrame:
    """The authors in the scope. A folder's are those of the files that it still has."""
    commits = commits_in(snapshot, scope)
    if scope.prefix:
        commits = commits.filter(among("seq", work_on_files(snapshot, scope)["seq"]))
    return authors(snapshot, commits, scope.until)


def tickets_of(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """The tickets of these commits, busiest first, each with its last subject."""
    ties = snapshot.table(Work).filter(~among("ticket", noisy(snapshot)))
    named_by = commits.drop("ticket").join(ties, left_on="id", right_on="commit").sort("seq")
    tickets = named_by.group_by("ticket").agg(
        changes=col("change").n_unique(), last=col("committed").max(), subject=col("subject").last()
    )
    order = tickets.sort("changes", "last", "ticket", descending=True, nulls_last=True)
    return named(snapshot, order, "ticket")


def top_tickets(snapshot: Snapshot, scope: Scope = EVERYTHING) -> pl.DataFrame:
    return tickets_of(snapshot, commits_in(snapshot, scope).filter("ranked"))


def flag_changes(snapshot: Snapshot, scope: Scope = EVERYTHING) -> pl.DataFrame:
    """What happened to flags, newest first. A port does not repeat its original."""
    flags = snapshot.table(Symbols).filter(kind=Kind.FLAG)["id"]
    events = symbol_events(snapshot).filter(among("symbol", flags))
    commits = commits_in(snapshot, scope).select("committed", "main", "subject", commit="id")
    if scope.prefix:
        events = events.filter(_concerns_folder(snapshot, scope))
    events = events.join(commits, on="commit").sort("main", "seq", descending=[True, False])
    events = events.unique(["change", "symbol", "action"], keep="first")
    rows = events.sort("committed", "seq", "symbol", descending=True, nulls_last=True).select(
        date="committed",
        commit="commit",
        flag="symbol",
        action="action",
        default="value",
        subject="subject",
    )
    return named(snapshot, rows, "commit", "flag")


def _concerns_folder(snapshot: Snapshot, scope: Scope) -> pl.Expr:
    """Whether an event's flag is used in the folder, or its commit changed nothing outside it.

    A flag that is gone has no uses, so each of its events counts, unless its commit is a bulk edit.
    """
    inside, usages = among("file", files_in(snapshot, scope)["id"]), snapshot.table(Usages)
    wider = snapshot.table(Touches, "seq", "file").filter(~inside)["seq"]
    bulk = snapshot.table(Commits).filter(noise=Noise.BULK)["seq"]
    gone = ~among("symbol", usages["symbol"]) & ~among("seq", bulk)
    return among("symbol", usages.filter(inside)["symbol"]) | ~among("seq", wider) | gone


def clusters(snapshot: Snapshot, scope: Scope = EVERYTHING) -> pl.DataFrame:
    """Communities, by the Louvain method, of busy files that change together.

    A cluster has the `name` of its busiest file.
    """
    import networkx as nx

    work = work_on_files(snapshot, scope).filter("focused")
    files = work.group_by("file", "path").len("changes")
    files = files.sort(["changes", "file"], descending=[True, False]).head(CLUSTERED_FILES)
    files = files.with_row_index("number")
    pairs = co_changes(
        work.select("seq", "file").join(files, on="file").select("seq", file="number")
    )
    sizes = [files["changes"].gather(pairs[end]).sqrt() for end in ("file", "partner")]
    pairs = (
        pairs.with_columns(cosine=col("together") / (sizes[0] * sizes[1]))
        .filter(col("together") >= 2)
        .sort(-col("cosine"), "file", "partner")
        .filter(col("cosine") >= 0.1, pl.int_range(pl.len()).over("file") < 5)
    )
    graph = nx.Graph()
    graph.add_weighted_edges_from(pairs["file", "partner", "cosine"].rows())
    # A larger graph is cut finer, so that a cluster stays small enough to read.
    found = nx.community.louvain_communities(graph, resolution=max(1, len(graph) / 150), seed=0)
    groups = [files[sorted(group)] for group in found]
    groups.sort(key=lambda group: (-group["changes"].sum(), group.item(0, "number")))
    rows = [
        (number, group.item(0, "path"), *row)
        for number, group in enumerate(groups, 1)
        for row in group["path", "file", "changes"].rows()
    ]
    schema = {"cluster": int, "name": str, "file": str, "file_id": str, "changes": int}
    return pl.DataFrame(rows, schema, orient="row")


def work_on_files(snapshot: Snapshot, scope: Scope) -> pl.DataFrame:
    """A row for each ranked change to a file in the scope that still exists."""
    columns = "seq", "change", "author", "kind", "committed", "focused"
    commits = commits_in(snapshot, scope).select("ranked", *columns).filter("ranked")
    files = files_in(snapshot, scope).filter(col("exists").ne_missing(False))
    return (
        snapshot.table(Touches, "seq", "file", "added", "deleted")
        .join(files.select("path", "repository", file="id"), on="file")
        .join(commits[columns], on="seq")
    )
