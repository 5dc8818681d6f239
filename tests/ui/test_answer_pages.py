"""The pages for a bug, a line, release notes and what a change affects."""

import pytest
from pages import Page

from commitkg.graph import KnowledgeGraph
from commitkg.ingest import ingest
from histories import Repo

LAMP = "def burn(oil):\n    hours = oil * {}\n    return hours\n\n\nclass Wick:\n    pass\n"
ROOM = "from lamp import burn\n\n\ndef light():\n    return burn(2)\n"


@pytest.fixture(scope="module")
def lamp(tmp_path_factory):
    """A bug that came in v1.1, is on the branch 1.1.x, and is fixed in v1.2."""
    folder = tmp_path_factory.mktemp("lamp")
    repo = Repo(folder / "lamp")
    repo.commit("feat: add the lamp", {"lamp.py": LAMP.format(3), "room.py": ROOM})
    repo.git("tag", "v1.0")
    bug = repo.commit("feat: burn for longer", {"lamp.py": LAMP.format(30)})
    repo.git("tag", "v1.1")
    repo.git("branch", "1.1.x")
    repo.commit("docs: explain the *wick*", {"docs/wick.md": "Trim it.\n"})
    message = f'fix: stop the lamp from overheating\n\nFixes: {bug[:12]} ("feat: burn for longer")'
    fix = repo.commit(message, {"lamp.py": LAMP.format(4)})
    repo.git("tag", "v1.2")
    ingest([repo.path], graph=folder / "graph")
    return KnowledgeGraph.open(folder / "graph"), bug, fix, repo.git("diff", "HEAD~", "HEAD") + "\n"


def test_a_fix_leads_to_its_origin_and_to_a_command_that_backports_it(lamp):
    kg, bug, fix, _ = lamp
    page = Page(kg, page="show", name=fix).follow("Origin and backport")
    assert f"{bug[:10]} feat: burn for longer" in " ".join(page.text.split())
    assert "Affected v1.1" in page.text
    assert page.follow("Backport to 1.1.x").code == [f"git cherry-pick -x {fix[:12]}"]
    assert not page.visit(page="bug", fix=fix, to="v1.0").code and "unaffected" in page.text
    assert page.visit(page="bug", fix=fix, to="v7").failed and "Suspects" in page.text
    assert "Suspects" in page.visit(page="bug").follow("fix: stop the lamp from overheating").text


def test_a_pasted_diff_has_an_origin(lamp):
    kg, bug, _, diff = lamp
    page = Page(kg, page="bug")
    page.field("Diff").input(diff)
    assert bug[:10] in page.click("Analyse").links


def test_a_line_has_a_story_by_its_name_and_from_its_file(lamp):
    page = Page(lamp[0], page="show", name="lamp.py:2")
    assert "hours = oil * 4" in page.text and "burn for longer" in page.text
    page.follow("Whole file").field("Lines").input("3")
    assert "return hours" in page.run().text and "burn for longer" not in page.text
    assert page.visit(page="show", name="lamp.py", lines="three").failed


def test_functions_and_classes_have_pages(lamp):
    page = Page(lamp[0], page="show", name="burn")
    assert "Callers" in page.text and "room.py" in page.links
    assert "return burn(2)" in page.follow("5").text  # the line of the call
    assert "room.py" in page.visit(page="show", name="burn").follow("Impact").links
    assert "lamp.py" in page.visit(page="show", name="Wick").text and not page.failed


def test_releases_narrow_and_give_notes_to_copy(lamp):
    view = {"page": "releases", "old": "v1.1", "new": "v1.2"}
    page = Page(lamp[0], **view, kind="fix")
    assert "overheating" in page.text and "wick" not in page.text
    assert "wick" in page.visit(**view, path="docs/").text and "overheating" not in page.text
    assert "overheating" in page.visit(**view).follow("Release notes").text and "h3" in page.tags
    (markdown,) = page.follow("Copy as Markdown").code
    assert markdown.startswith("## ") and "overheating" in markdown
    assert page.app.get("download_button")


def test_a_comparison_is_drawn_before_its_apis_are_read(lamp, monkeypatch):
    drawn = []
    monkeypatch.setattr("commitkg.ui.dashboard.releases.summary", drawn.append)
    Page(lamp[0], page="releases", old="v1.0", new="v1.1")
    first, last = ({fact.name: fact.value for fact in report.facts} for report in drawn)
    assert first.pop("APIs").startswith("being read") and first == last


def test_a_symptom_ranks_the_commits_between_two_releases(lamp):
    kg, bug, _, _ = lamp
    page = Page(kg, page="releases", old="v1.0", new="v1.2", like="it burns much longer")
    assert page.text.index("Suspects") < page.text.index(bug[:10]) < page.text.index("by ticket")


def test_impact_keeps_what_may_break_apart_and_can_be_copied(lamp):
    page = Page(lamp[0], page="impact", file="lamp.py")
    forgotten, _, breaking = page.text.partition("What may break?")
    assert "What did I forget?" in forgotten and "Callers" not in forgotten
    assert "light" in breaking
    assert "## Impact of lamp.py" in page.follow("Copy as Markdown").code[0]


def test_a_pasted_diff_outlasts_a_link_a_reload_and_a_picked_file(lamp):
    kg, _, _, diff = lamp
    page = Page(kg, page="impact", file="docs/wick.md")
    page.field("Diff").input(diff)
    assert "Impact of lamp.py" in page.click("Analyse").text
    view = page.params
    assert "Impact of lamp.py" in page.follow("room.py").visit(**view).text
    again = Page(page.site, **view)
    assert again.field("Diff").value == diff
    again.field("Files that you change").select("room.py")
    assert "Impact of room.py" in again.run().text
    assert "Impact of lamp.py" in again.follow("Use the diff").text
    assert "Paste it again" in page.visit(page="impact", diff="0123").text


def test_a_question_gets_its_answer_and_a_saved_query_filled_in(sample):
    page = Page(sample, page="search", q="when did LAN-184 ship? who knows graph.c?")
    assert page.text.index("First shipped") < page.text.index("Top author")
    assert page.follow("Who knows a file best?").params["_file"] == ["src/render/graph.c"]


def test_impact_leads_to_a_backtest_that_runs_when_asked(sample):
    page = Page(sample, page="impact").follow("How often is it right?")
    assert "Calibration" not in page.text
    assert "Calibration" in page.follow("Replay the commits").text and "TARMAQ" in page.text


def test_a_fix_that_a_branch_lacks_links_to_its_backport(sample):
    page = Page(sample, page="releases", old="release/3.0", new="main")
    assert "`commitkg" not in page.text
    assert "to release/3.0" in page.follow("backport").text and not page.failed


def test_a_function_has_no_chart_of_only_the_commits_that_mention_it(repo, build):
    repo.commit("Add trim_wick()", {"a.c": "int trim_wick(void) { return 1; }\n"})
    kg = build(repo)
    assert "Activity" in Page(kg, page="show", name="a.c").text
    assert "Activity" not in Page(kg, page="show", name="trim_wick").text
