"""The story of one thing: the answer first, then the commits that support it."""

from collections.abc import Sequence

from polars import col

from ..report import Report, Section
from ..snapshot import Snapshot
from . import analyses
from .presence import Presence
from .releases import compare, previous_release
from .scope import Scope, commit_table, commits_in, files_in, folder_table, named, ranked
from .search import UnknownNameError, resolve
from .sections import (
    author_list,
    commit_list,
    dated,
    facts,
    filled,
    involving,
    owner_facts,
    period,
    pointer,
    row_of,
    symbol_list,
    total,
    touched_files,
)
from .stories_files import file_story
from .stories_functions import function_story
from .stories_people import person_story
from .stories_symbols import symbol_story
from .stories_work import Message, change_story, commit_story, message, ticket_story

__all__ = ["Message", "message", "show"]


def show(snapshot: Snapshot, name: str, *, kinds: Sequence[str] = ()) -> Report:
    """The story of whatever `name` means, which is a function or anything that `resolve` takes."""
    try:
        id = resolve(snapshot, name, kinds=kinds)
    except UnknownNameError:
        if (not kinds or "api" in kinds) and (story := function_story(snapshot, name)):
            return story
        raise
    if id in folder_table(snapshot)["id"]:
        return _folder(snapshot, id)
    node = row_of(snapshot, "nodes", id)
    return _STORIES.get(node["kind"], _other)(snapshot, id, node["label"])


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
    lines |= {"Commits": total(commits), "Period": period(commits)}
    return Report(
        title,
        facts(lines | owner_facts(snapshot, commits)),
        filled(
            Section("Authors", author_list(snapshot, commits)),
            Section("Folders", analyses.ownership(snapshot, scope)),
            Section("Hotspots", analyses.hotspots(snapshot, scope).drop("repository")),
            Section("Tickets", analyses.top_tickets(snapshot, scope)),
            Section("Flag changes", analyses.flag_changes(snapshot, scope)),
            commit_list(snapshot, commits),
        ),
    )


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
        facts({"Commits": total(commits), "Period": period(commits)}),
        filled(
            commit_list(snapshot, commits),
            Section("Authors", author_list(snapshot, commits)),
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
    "file": file_story,
    "flag": symbol_story,
    "person": person_story,
    "release": _ref,
    "repository": _source,
    "source": _source,
    "ticket": ticket_story,
}
