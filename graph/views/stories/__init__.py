"""The story of one thing: the answer first, then the commits that support it."""

from collections.abc import Sequence
from dataclasses import replace

from ...model import Kind
from ...report import Report, Section, Subject
from ...repository import Repositories
from ...schema import Nodes
from ...snapshot import Snapshot
from .. import analyses
from ..homes import say_whose
from ..names.resolve import UnknownNameError, resolve
from ..scope import commit_table, commits_involving, folder_table, row_of
from ..subjects.lines import LINES, line_history
from ..wording import facts, filled, period
from .areas import folder_story, source_story
from .files import file_story
from .functions import declaration_story, function_story
from .lines import line_story
from .people import person_story
from .refs import ref_story
from .sections import author_list, commit_list, symbol_list, total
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
        return folder_story(snapshot, id)
    node = row_of(snapshot, Nodes, id)
    if node["kind"] in (Kind.BRANCH, Kind.RELEASE):
        story = ref_story(snapshot, id, node["label"], repositories)
    else:
        story = _STORIES.get(node["kind"], _other)(snapshot, id, node["label"])
    return replace(story, subject=Subject(id, node["kind"], node["label"]))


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
    Kind.REPOSITORY: source_story,
    Kind.SOURCE: source_story,
    Kind.TICKET: ticket_story,
}
