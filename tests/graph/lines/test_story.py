"""The story of some lines."""

import shutil

import pytest

from commitkg.graph import CommitkgError
from reports import fact, rows

CHECK = """int check_limits(struct request *request)
{
    if (request->size > MAX_REQUEST_SIZE)
        return reject(request, "too large");
    return accept(request);
}
"""
OTHER = "".join(f"int counter_{n} = {n * 37};\n" for n in range(12))


def deeds(kg, name):
    """What was done to one line, newest first."""
    [line] = kg.line_history(name).lines
    return [(edit.commit.removeprefix("commit/"), edit.deed) for edit in line.edits]


def test_a_line_has_its_changes_with_their_tickets_and_releases(repo, build):
    first = repo.commit("NET-1 Check limits", {"net.c": CHECK})
    repo.git("tag", "v1.0")
    second = repo.commit("NET-2 Allow the limit", {"net.c": CHECK.replace(" > ", " >= ")})
    repo.git("tag", "v1.1")
    story = build(repo).show("net.c:3-4")
    assert rows(story, "Changes", "commit", "what", "tickets", "shipped") == [
        (second[:10], "edited 1 line", "NET-2", "v1.1"),
        (first[:10], "wrote 2 lines", "NET-1", "v1.0"),
    ]
    assert rows(story, "Lines", "line", "commit") == [("3", second[:10]), ("4", first[:10])]
    assert fact(story, "First written").endswith("first shipped in v1.0")


def test_renames_moves_and_reformatting_are_looked_through(repo, build):
    wrote = repo.commit("Check limits", {"net.c": CHECK + OTHER})
    within = repo.commit("Reorder", {"net.c": OTHER + CHECK})
    repo.commit("Rename", {"net.c": None, "socket.c": OTHER + CHECK})
    across = repo.commit("Split", {"socket.c": OTHER, "limits.c": CHECK})
    indented = repo.commit("Use tabs", {"limits.c": CHECK.replace("    ", "\t")})
    wrapped = CHECK.replace("    ", "\t").replace(', "too large"', ',\n\t\t\t"too large",\n\t\t')
    wrapping = repo.commit("Wrap", {"limits.c": wrapped})
    kg = build(repo)
    assert deeds(kg, "limits.c:5") == [
        (wrapping, "reformatted"),
        (indented, "reformatted"),
        (across, "moved"),
        (within, "moved"),
        (wrote, "wrote"),
    ]
    story = kg.show("limits.c:1-2")
    assert rows(story, "Changes", "commit", "path_then") == [(wrote[:10], "net.c")]
    assert rows(story, "Looked through", "commit") == [across[:10], within[:10]]


def test_a_common_line_that_goes_and_comes_elsewhere_is_no_move(repo, build):
    repo.commit("Start", {"a.c": "return 0;\n" + OTHER})
    again = repo.commit("Other work", {"a.c": OTHER + "return 0;\n"})
    assert deeds(build(repo), "a.c:13") == [(again, "wrote")]


def test_a_lost_comma_is_an_edit(repo, build):
    wrote = repo.commit("Start", {"a.py": 'NAMES = [\n    "one",\n    "two",\n]\n'})
    edit = repo.commit("Slip", {"a.py": 'NAMES = [\n    "one"\n    "two",\n]\n'})
    assert deeds(build(repo), "a.py:2") == [(edit, "edited"), (wrote, "wrote")]


def test_the_start_of_a_line_that_was_wrapped_and_edited_is_followed(repo, build):
    old = "def handle_request(request: Request, timeout: float = 30) -> Response:\n"
    wrote = repo.commit("Start", {"a.py": old})
    edit = repo.commit("Wrap", {"a.py": "def handle_request(\n    request: Any\n) -> Response:\n"})
    assert deeds(build(repo), "a.py:1") == [(edit, "edited"), (wrote, "wrote")]


def test_listed_commits_are_ignored_where_they_replace_a_line(repo, build):
    wrote = repo.commit("Check limits", {"net.c": CHECK})
    style = repo.commit("Restyle", {"net.c": CHECK.replace("request", "req") + OTHER})
    repo.commit("Ignore it", {".git-blame-ignore-revs": f"# style\n{style}  # names\n"})
    kg = build(repo)
    assert deeds(kg, "net.c:3") == [(style, "ignored"), (wrote, "wrote")]
    assert deeds(kg, "net.c:8") == [(style, "wrote")]


def test_without_the_repository_the_last_commit_is_given(repo, build):
    repo.commit("Check limits", {"net.c": CHECK})
    last = repo.commit("Use tabs", {"net.c": CHECK.replace("    ", "\t")})
    kg = build(repo)
    shutil.rmtree(repo.path)
    assert deeds(kg, "net.c:3") == [(last, "touched")]
    assert "no longer where it was ingested" in fact(kg.show("net.c:3"), "Note")


def test_a_graph_without_diffs_says_so(repo, build):
    repo.commit("Check limits", {"net.c": CHECK})
    assert "--no-diffs" in fact(build(repo, diffs=False).show("net.c:3"), "Note")


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("net.c:7", "has 6 lines"),
        ("net.c:0", "count from 1"),
        ("net.c:4-2", "count from 1"),
        ("gone.c:1", "no longer has"),
        ("nothing.c:1", "no file 'nothing.c'"),
    ],
)
def test_lines_that_do_not_exist_are_refused(repo, build, name, problem):
    repo.commit("Start", {"net.c": CHECK, "gone.c": OTHER})
    repo.commit("Delete", {"gone.c": None})
    with pytest.raises(CommitkgError, match=problem):
        build(repo).show(name)
