"""The story of one thing: the answer first, then the commits that support it."""

from collections.abc import Sequence

import polars as pl
from polars import col

from . import analyses
from .presence import Presence
from .releases import compare, previous_release
from .report import Report, Section
from .scope import (
    Scope,
    among,
    commit_table,
    commits_in,
    count,
    files_in,
    folder_table,
    named,
    ranked,
)
from .search import resolve
from .sections import (
    commit_list,
    dated,
    facts,
    filled,
    involving,
    on_main,
    period,
    pointer,
    row_of,
    symbol_list,
    tally,
    touched_files,
)
from .snapshot import Snapshot
from .stories_symbols import symbol_story
from .stories_work import Message, change_story, commit_story, message, ticket_story

__all__ = ["Message", "message", "show"]


def show(snapshot: Snapshot, name: str, *, kinds: Sequence[str] = ()) -> Report:
    """The story of whatever `name` means, which may be anything that `resolve` takes."""
    id = resolve(snapshot, name, kinds=kinds)
    if id in folder_table(snapshot)["id"]:
        return _folder(snapshot, id)
    node = row_of(snapshot, "nodes", id)
    return _STORIES.get(node["kind"], _other)(snapshot, id, node["label"])


def _file(snapshot: Snapshot, id: str, path: str) -> Report:
    file, commits = row_of(snapshot, "files", id), involving(snapshot, id, relation="touches")
    main = on_main(commits) if on_main(commits).height else commits
    touches = snapshot.table("touches").filter(among("seq", main["seq"]), file=id)
    here = touches.filter(path=file["path"]).height
    names = snapshot.table("paths").filter(file=id)
    life, authors = _life(snapshot, id, touches), _authors(snapshot, main)
    partners = snapshot.table("partners").filter(file=id).select("together", file="partner")
    partners = partners.sort(["together", "file"], descending=[True, False])
    usages = (
        snapshot.table("usages")
        .filter(file=id)
        .join(snapshot.table("symbols"), left_on="symbol", right_on="id")
    )
    usages = usages.sort(col("kind") != "flag", "relation", "symbol")
    usages = usages.select(name="symbol", kind="kind", relation="relation", default="default")
    named_only = involving(snapshot, id).filter(~among("id", commits["id"]))
    lines = {
        "Status": {True: "exists", False: "not on the main line now"}.get(file["exists"]),
        "Commits": f"{main.height:,}"
        + (f": {here:,} at this path, {main.height - here:,} at others" * (here < main.height)),
        "Other branches": (more := commits.height - main.height) and count(more, "more commit"),
        "Period": period(main),
        **_ownership(snapshot, main),
        "In Perforce": ", ".join(names.filter(kind="depot")["path"].sort()),
        "Repository": pointer(snapshot, file["repository"]),
    }
    return Report(
        f"File {path}",
        facts(lines),
        filled(
            Section("Life", life),
            Section("Other files that had its paths", _namesakes(snapshot, file)),
            Section("Authors", authors),
            Section("Changes with", named(snapshot, partners.select("file", "together"), "file")),
            Section("Flags and APIs", named(snapshot, usages, "name")),
            Section("Tickets", analyses.tickets_of(snapshot, ranked(snapshot, commits))),
            commit_list(snapshot, commits),
            commit_list(snapshot, named_only, "Other commits that name it"),
        ),
    )


def _life(snapshot: Snapshot, id: str, touches: pl.DataFrame) -> pl.DataFrame:
    """When a file was added, moved and deleted, and its commits from each such event on."""
    commits = commit_table(snapshot).select("seq", "committed", "main", "merge", commit="id")
    moves = snapshot.table("moves").filter(file=id).join(commits, on="commit")
    moves = moves.filter(col("main").ne_missing(False) | among("seq", touches["seq"]))
    event = pl.when("merge").then(pl.lit("moved in a merge")).otherwise(pl.lit("moved"))
    ends = touches.filter(among("status", ["A", "D"]), ~among("commit", moves["commit"]))
    ends = ends.select(
        "commit", "path", event=col("status").replace({"A": "added", "D": "deleted"})
    )
    events = pl.concat([ends, moves.select("commit", "path", event=event)])
    events = events.join(commits, on="commit").sort("seq", "event")
    at_path = dict(touches.group_by("path").len().rows())
    total = col("path").replace_strict(at_path, default=0, return_dtype=pl.Int32)
    rows = events.select(
        date="committed",
        commit="commit",
        event="event",
        commits_there=pl.when(col("path").is_first_distinct()).then(total),
        path="path",
    )
    return named(snapshot, rows, "commit")


def _namesakes(snapshot: Snapshot, file: dict) -> pl.DataFrame:
    files = snapshot.table("files").filter(col("repository").eq_missing(file["repository"]))
    touches = snapshot.table("touches")
    paths = [file["path"], *touches.filter(file=file["id"])["path"].unique()]
    others = touches.filter(among("path", paths), among("file", files["id"]))
    others = others.filter(col("file") != file["id"]).join(commit_table(snapshot), on="seq")
    rows = others.sort("seq").group_by("file", "path", maintain_order=True)
    rows = rows.agg(commits=pl.len(), first=col("commit").first(), last=col("commit").last())
    return named(snapshot, rows, "file", "first", "last")


def _authors(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """Each author's commits of every sort, beside the changes that count in rankings."""
    counted = analyses.authors(snapshot, ranked(snapshot, commits))
    totals = commits.group_by(person_id="author").len("commits")
    rows = counted.join(totals, on="person_id", maintain_order="left")
    return rows.select("person", "person_id", "commits", "changes", "share", "first", "last")


def _ownership(snapshot: Snapshot, commits: pl.DataFrame) -> dict[str, object]:
    authors = analyses.authors(snapshot, ranked(snapshot, commits))
    if authors.is_empty():
        return {}
    top = authors.row(0, named=True)
    factor = authors.select(analyses.bus_factor(col("changes"))).item()
    return {
        "Top author": (f"{top['person']}, {top['share']:.0%} of the changes", top["person_id"]),
        "Bus factor": f"{factor}, of {count(authors.height, 'author')}",
    }


def _folder(snapshot: Snapshot, id: str) -> Report:
    folder = folder_table(snapshot).filter(id=id).row(0, named=True)
    scope = Scope(folder["repository"], folder=folder["path"])
    files = files_in(snapshot, scope).filter(col("exists").ne_missing(False))
    return _area(snapshot, f"Folder {folder['path']}", scope, {"Files": f"{files.height:,}"})


def _source(snapshot: Snapshot, id: str, name: str) -> Report:
    source, scope = row_of(snapshot, "sources", id), Scope(id)
    kind = row_of(snapshot, "nodes", id)["kind"]
    lines = {
        "Format": (source["format"], None, source["url"]),
        "Notes": "\n".join(source["notes"] or ()),
    }
    report = _area(snapshot, f"{kind.capitalize()} {name}", scope, lines)
    people = snapshot.table("contributors").filter(source=id).select("person")
    note = "The text lists them without saying which commit is whose."
    tips = snapshot.table("refs").filter(repository=id).reverse()
    tips = named(
        snapshot,
        tips.select(name="id", kind="kind", date="date", commit="commit"),
        "name",
        "commit",
    )
    report.sections[:0] = filled(Section("Contributors", named(snapshot, people, "person"), note))
    report.sections.extend(filled(Section("Releases and branches", tips)))
    return report


def _area(snapshot: Snapshot, title: str, scope: Scope, lines: dict[str, object]) -> Report:
    commits = commits_in(snapshot, scope)
    lines |= {"Commits": _total(commits), "Period": period(commits)}
    return Report(
        title,
        facts(lines | _ownership(snapshot, commits)),
        filled(
            Section("Authors", _authors(snapshot, commits)),
            Section("Folders", analyses.ownership(snapshot, scope)),
            Section("Hotspots", analyses.hotspots(snapshot, scope).drop("repository")),
            Section("Tickets", analyses.top_tickets(snapshot, scope)),
            Section("Flag changes", analyses.flag_changes(snapshot, scope)),
            commit_list(snapshot, commits),
        ),
    )


def _total(commits: pl.DataFrame) -> str:
    main = on_main(commits).height
    more = commits.height - main
    return f"{main:,} on the main line, {more:,} more on other branches" if more else f"{main:,}"


def _person(snapshot: Snapshot, id: str, name: str) -> Report:
    commits = commit_table(snapshot).filter(author=id)
    work, bumps = ranked(snapshot, commits), on_main(commits).filter(noise="version-bump").height
    aliases = snapshot.table("aliases").filter(person=id).select("alias", "reason").sort("alias")
    for_others = on_main(involving(snapshot, id, relation="recorded-author")).filter(
        col("author") != id
    )
    roles = snapshot.table("roles").filter(col("role") != "author", person=id)
    roles = roles.group_by("role").agg(commits=col("commit").n_unique())
    recorded = on_main(commits).drop_nulls("recorded_author").group_by(identity="recorded_author")
    real = for_others.group_by(person="author").agg(
        commits=col("noise").ne_missing("version-bump").sum(),
        version_bumps=col("noise").eq_missing("version-bump").sum(),
    )
    reviews, credits = (involving(snapshot, id, relation=r) for r in ("reviewer", "credits"))
    credits = credits.filter(col("author").ne_missing(id))
    bumpers = named(snapshot, for_others.filter(noise="version-bump"), "author")
    lines = {
        "Bot": row_of(snapshot, "people", id)["bot"] and "yes, so left out of rankings",
        "Recorded for": real.height
        and f"{count(for_others.height, 'commit')} that {count(real.height, 'other')} really wrote",
        "Bumps by": tally(bumpers["author"]),
        "Commits": commits.height and _total(commits),
        "Version bumps": bumps,
        "Changes": work.height
        and f"{work['change'].n_unique():,}, without ports, merges and noise",
        "Period": period(commits),
        "Reviewed": reviews.height and count(reviews.height, "commit"),
        "Otherwise named in": credits.height and count(credits.height, "commit"),
        "Listed by": ", ".join(
            named(snapshot, snapshot.table("contributors").filter(person=id), "source")["source"]
        ),
    }
    files = touched_files(snapshot, work)
    return Report(
        f"Person {name}",
        facts(lines),
        filled(
            Section("Real authors", named(snapshot, _busiest(real), "person")),
            Section("Recorded as", _busiest(recorded.len("commits"))),
            Section("Aliases", aliases),
            Section("Areas", analyses.areas(snapshot, work)),
            Section("Files", files),
            Section("Tickets", analyses.tickets_of(snapshot, work)),
            Section("Other roles", _busiest(roles)),
            commit_list(snapshot, commits),
            commit_list(snapshot, reviews, "Reviews"),
            commit_list(snapshot, credits, "Other commits that name them"),
        ),
    )


def _busiest(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.sort(["commits", rows.columns[0]], descending=[True, False])


def _ref(snapshot: Snapshot, id: str, name: str) -> Report:
    """A release or the main line against the release before; a branch against the main line."""
    ref = row_of(snapshot, "refs", id)
    base = previous_release(snapshot, id)
    if ref["kind"] == "branch" and not ref["main"]:
        main = snapshot.table("refs").filter("main", repository=ref["repository"])
        base = main.item(0, "id") if main.height else base
    lines = {
        "Commit": (dated(snapshot, ref["commit"]), ref["commit"]),
        "Repository": pointer(snapshot, ref["repository"]),
        "Compared with": pointer(snapshot, base),
    }
    title = f"{ref['kind'].capitalize()} {name}"
    if base is None:
        commits = commit_table(snapshot)
        held = [tips > 0 for tips in Presence(snapshot, [ref["seq"]]).held]
        return Report(title, facts(lines), [commit_list(snapshot, commits.filter(held))])
    gap = compare(snapshot, base, id)
    return Report(title, gap.facts + facts(lines), gap.sections)


def _other(snapshot: Snapshot, id: str, name: str) -> Report:
    """A review, a test, a piece of hardware or one of a user's own kinds."""
    commits, kind = involving(snapshot, id), row_of(snapshot, "nodes", id)["kind"]
    own = commit_table(snapshot).filter(changelist=name)
    if kind == "changelist" and own.height:
        return change_story(snapshot, own.item(0, "change"), name)
    return Report(
        f"{kind.capitalize()} {name}",
        facts({"Commits": _total(commits), "Period": period(commits)}),
        filled(
            commit_list(snapshot, commits),
            Section("Authors", _authors(snapshot, commits)),
            Section("Tickets", analyses.tickets_of(snapshot, commits)),
            Section("Files", touched_files(snapshot, ranked(snapshot, commits))),
            symbol_list(snapshot, commits),
        ),
    )


_STORIES = {
    "api": symbol_story,
    "branch": _ref,
    "change": change_story,
    "commit": commit_story,
    "file": _file,
    "flag": symbol_story,
    "person": _person,
    "release": _ref,
    "repository": _source,
    "source": _source,
    "ticket": ticket_story,
}
