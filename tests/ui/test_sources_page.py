"""Adding, updating and removing sources, and what pages make of texts."""

import threading

import pytest
from pages import Page

from commitkg.ingest import Pasted, Summary
from commitkg.ui.dashboard.runs import Run
from commitkg.ui.dashboard.site import Site
from servers import git_server

PATH = "Path or URL of a repository, a text file or a folder of them"
PASTED = "Pasted log, commit messages or pull request"
MESSAGES = "".join(
    f"LAN-{n} - Add the flag LANTERN_FAST_{n} to src/pool.c\n\nChange-Id: I{str(n) * 40}\n"
    for n in (5, 6, 7)
)
LISTED = MESSAGES + "Ada Quill\nBen Okafor\nInes Duarte\n"
REQUEST = f"""Trim the wick evenly #314

Open
aquill wants to merge 1 commit into main from trim

@aquill
LAN-7 - Add the flag LANTERN_FAST_7 to src/pool.c
abc1234
Change-Id: I{"7" * 40}
"""


@pytest.fixture
def empty(tmp_path):
    return Page(Site(tmp_path / "graph", local=True))


def test_a_url_is_ingested_updated_and_removed(empty, repo, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    repo.commit("LAN-1 - Start", {"a.c": "1"})
    empty.field(PASTED).input(MESSAGES)
    with git_server(repo.path.parent) as server:
        empty.field(PATH).input(f"{server}/project")
        assert "Commits in the graph: 4. New: 4." in empty.click("Ingest").text
        repo.commit("LAN-2 - Go on", {"a.c": "2"})
        empty.field("Source").select("project")
        assert "Commits in the graph: 5. New: 1." in empty.run().click("Update").text
        empty.field(PATH).input(f"{server}/nothing")
        assert empty.click("Ingest").failed
    assert "Taken out: 2." in empty.click("Remove from the graph").text
    assert empty.site.current().sources()["name"].to_list() == ["pasted"]
    assert "it was pasted" in empty.click("Update").text
    assert "Commits in the graph: 0" in empty.click("Remove from the graph").text
    assert "No commit is here" in empty.visit().text


def test_the_preview_has_the_graphs_own_names_and_live_links(empty):
    empty.field(PASTED).input(LISTED)
    links = empty.click("Ingest").links
    assert {"LAN-5", "LANTERN_FAST_6", "Ada Quill", "Ben Okafor"} <= set(links)
    for name in [name for name, address in links.items() if "page=show" in address]:
        empty.links = links
        assert not empty.follow(name).failed, name


def test_a_second_click_does_not_replace_the_first_ones_outcome(empty, monkeypatch):
    monkeypatch.setattr("commitkg.ui.dashboard.runs._SECOND_CLICK", 3600)
    empty.field(PASTED).input(MESSAGES)
    assert "New: 3." in empty.click("Ingest").click("Ingest").text


def test_a_new_page_follows_a_run_that_is_under_way(empty, monkeypatch):
    seen = threading.Event()
    monkeypatch.setattr("commitkg.ui.dashboard.sources.escape_markdown", lambda _: seen.set())
    empty.site.runs.start(Run("Ingest", 1), lambda _: seen.wait(100) and Summary(9, 2, 0, []))
    assert "New: 2." in Page(empty.site).text


@pytest.mark.parametrize("path", ["", "-", "no/such/path", "~nobody-at-all/x"])
def test_a_bad_source_gets_a_message_above_the_form_which_keeps_its_text(empty, path):
    empty.field(PATH).input(path)
    assert empty.click("Ingest").failed and empty.field(PATH).value == path
    bodies = [element.proto.body for element in empty.app.get("html")]
    page = "".join(bodies)
    assert page.index('role="alert"') < page.index("Add history")


def test_texts_give_what_they_have_and_say_what_they_lack(build):
    page = Page(build(Pasted("log", LISTED.encode()), Pasted("request", REQUEST.encode())))
    assert "Ben Okafor" in page.links and "No commit here has a date" in page.text
    assert page.site.current().owners().tables()["people"]["active"].to_list() == [None]
    assert "only 1 of 3 changes name their author" in page.visit(page="show", name="log").text
    assert "100%" not in page.text and "Bus factor" not in page.text
    for name in "#314", "Trim the wick evenly":
        found = page.visit(page="search", q=name).follow("request")
        assert "Trim the wick evenly #314" in found.text
    page.visit(page="explore", start="Ben Okafor")
    assert "source/log" in page.app.get("component_instance")[0].proto.json_args
    assert "only texts" in page.visit(page="releases").text
    assert "needs a repository" in page.visit(page="bug").text
    assert "no commit here lists any" in page.visit(page="impact").text
