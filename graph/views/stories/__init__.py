"""The story of one thing: the answer first, then the commits that support it."""

from collections.abc import Sequence
from dataclasses import replace

from polars import col

from ...model import Kind
from ...report import Report, Section, Subject
from ...repository import Repositories
from ...schema import Contributors, Nodes, Refs, Sources
from ...snapshot import Snapshot
from ...table import among
from .. import analyses
from ..homes import say_whose
from ..names.resolve import UnknownNameError, resolve
from ..packages import changes_of, package_of_refs
from ..presence import ancestry
from ..releases import compare
from ..scope import (
    Scope,
    commit_table,
    commits_in,
    commits_involving,
    files_in,
    folder_table,
    row_of,
)
from ..subjects.lines import LINES, line_history
from ..wording import dated, facts, filled, named, period, pointer
from .code import importer_facts, importer_list
from .files import file_story
from .functions import declaration_story, function_story
from .lines import line_story
from .people import person_story
from .sections import author_list, commit_list, owner_facts, symbol_list, total
from .symbols import symbol_story
from .work import Message, change_story, commit_story, message, ticket_story

__all__ = ["Message", "message", "show"]


def show(
    snapshot: Snapshot,
    name: str,
    *,
    kinds: Sequence[str] = (),
    repositories: Repositories = lambda source: None,
) -> Report:
    """The story of whatever `name` means: lines, a function or anything that `resolve` takes."""
    return say_whose(snapshot, _lines_or_story(snapshot, name, kinds, repositories))


def _lines_or_story(
    snapshot: Snapshot, name: str, kinds: Sequence[str], repositories: Repositories
) -> Report:
    if LINES.fullmatch(name) and (not kinds or Kind.FILE in kinds):
        try:
            return line_story(snapshot, line_history(snapshot, repositories, name))
        except UnknownNameError as error:  # a name of another kind may end in a number too
            try:
                return _story(snapshot, name, kinds, repositories)
            except UnknownNameError:
                raise error from None
    return _story(snapshot, name, kinds, repositories)


def _story(
    snapshot: Snapshot, name: str, kinds: Sequence[str], repositories: Repositories
) -> Report:
    try:
        id = resolve(snapshot, name, kinds=kinds)
    except UnknownNameError:
        # A function's name may be shared, or gone from the tip. Other names must mean one thing.
        wanted = not kinds or {Kind.API, Kind.FUNCTION} & set(kinds)
        if wanted and (story := function_story(snapshot, name)):
            return replace(story, subject=Subject(None, Kind.FUNCTION, name))
        raise
    if id in folder_table(snapshot)["id"]:
        return _folder(snapshot, id)
    node = row_of(snapshot, Nodes, id)
    if node["kind"] in (Kind.BRANCH, Kind.RELEASE):
        story = _ref(snapshot, id, node["label"], repositories)
    else:
        story = _STORIES.get(node["kind"], _other)(snapshot, id, node["label"])
    return replace(story, subject=Subject(id, node["kind"], node["label"]))


def _folder(snapshot: Snapshot, id: str) -> Report:
    folder = folder_table(snapshot).filter(id=id).row(0, named=True)
    scope = Scope(folder["repository"], folder=folder["path"])
    files = files_in(snapshot, scope).filter(col("exists").ne_missing(False))
    importers = importer_list(snapshot, files["id"])
    lines = {"Files": f"{files.height:,}", **importer_facts(importers)}
    story = _area(snapshot, f"Folder {folder['path']}", scope, lines)
    story.sections[1:1] = filled(importers)
    return replace(story, subject=Subject(id, Kind.FOLDER, folder["path"]))


def _source(snapshot: Snapshot, id: str, name: str) -> Report:
    source, scope = row_of(snapshot, Sources, id), Scope(id)
    kind = row_of(snapshot, Nodes, id)["kind"]
    lines = {
        "Title": source["title"],
        "Format": (source["format"], None, source["url"]),
        "Notes": "\n".join(source["notes"] or ()),
    }
    report = _area(snapshot, f"{kind.capitalize()} {name}", scope, lines)
    people = snapshot.table(Contributors).filter(source=id).select("person")
    note = "The text lists them without saying which commit is whose."
    tips = snapshot.table(Refs).filter(repository=id).reverse()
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
    people = analyses.top_people(snapshot, scope)
    lines |= {"Commits": total(commits), "Period": period(commits)}
    return Report(
        title,
        facts(lines | owner_facts(people)),
        filled(
            Section("Authors", author_list(people, commits)),
            Section("Folders", analyses.ownership(snapshot, scope)),
            Section("Hotspots", analyses.hotspots(snapshot, scope).drop("repository")),
            Section("Tickets", analyses.top_tickets(snapshot, scope)),
            Section("Flag changes", analyses.flag_changes(snapshot, scope)),
            commit_list(snapshot, commits),
        ),
    )


def _ref(snapshot: Snapshot, id: str, name: str, repositories: Repositories) -> Report:
    """A release or the main line against the release before; a branch against the main line."""
    ref = row_of(snapshot, Refs, id)
    base = ref["previous"]
    if ref["kind"] == Kind.BRANCH and not ref["main"]:
        main = snapshot.table(Refs).filter("main", repository=ref["repository"])
        base = main.item(0, "id") if main.height else base
    lines = {
        "Commit": (dated(snapshot, ref["commit"]), ref["commit"]),
        "Repository": pointer(snapshot, ref["repository"]),
        "Compared with": pointer(snapshot, base),
    }
    title = f"{ref['kind'].capitalize()} {name}"
    if base is None:
        commits = commit_table(snapshot)
        held = [tips > 0 for tips in ancestry(snapshot).reached_by([ref["seq"]])]
        commits = commits.filter(held)
        if package := package_of_refs(snapshot, [id]):
            commits = commits.filter(among("change", changes_of(snapshot, package)))
            lines["Package"] = ref["package_name"]
        return Report(title, facts(lines), [commit_list(snapshot, commits)])
    gap = compare(snapshot, base, id, repositories=repositories)
    return Report(title, gap.facts + facts(lines), gap.sections)


def _other(snapshot: Snapshot, id: str, name: str) -> Report:
    """A review, a test, a piece of hardware or one of a user's own kinds."""
    commits, kind = commits_involving(snapshot, id), row_of(snapshot, Nodes, id)["kind"]
    own = commit_table(snapshot).filter(changelist=name)
    if kind == Kind.CHANGELIST and own.height:
        return change_story(snapshot, own.item(0, "change"), name)
    return Report(
        f"{kind.capitalize()} {name}",
        facts({"Commits": total(commits), "Period": period(commits)}),
        filled(
            commit_list(snapshot, commits),
            Section("Authors", author_list(analyses.authors(snapshot, commits), commits)),
            Section("Tickets", analyses.tickets_of(snapshot, commits)),
            Section("Files", analyses.touched_files(snapshot, commits.filter("ranked"))),
            symbol_list(snapshot, commits),
        ),
    )


_STORIES = {
    Kind.API: symbol_story,
    Kind.CHANGE: change_story,
    Kind.CLASS: declaration_story,
    Kind.COMMIT: commit_story,
    Kind.FILE: file_story,
    Kind.FLAG: symbol_story,
    Kind.FUNCTION: declaration_story,
    Kind.PERSON: person_story,
    Kind.REPOSITORY: _source,
    Kind.SOURCE: _source,
    Kind.TICKET: ticket_story,
}
