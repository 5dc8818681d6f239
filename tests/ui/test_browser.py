"""The dashboard in Chromium. Every test also fails on a console error or an outside request."""

import re
import shutil
from itertools import combinations
from urllib.parse import parse_qs, urlsplit

import networkx as nx
import pytest
from playwright.sync_api import expect, sync_playwright

from browsing import PATIENCE, SlowServer, download, drawn_nodes, editor_of, link, settle, visit
from serving import serving

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, "--no-first-run"])


@pytest.fixture(scope="module")
def server(sample):
    with serving(sample.snapshot.graph) as url:
        yield url


@pytest.fixture
def page(browser):
    faults = []
    with browser.new_context(viewport={"width": 1400, "height": 1000}) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("pageerror", lambda error: faults.append(error))
        ours = ("http://127.0.0.1:", "data:", "blob:")
        page.on("request", lambda r: r.url.startswith(ours) or faults.append(r.url))
        yield page
    assert not faults


def test_search_entity_impact_and_back_without_a_reload(page, server):
    visit(page, server)
    page.evaluate("window.stayed = true")
    expect(page.locator("h1")).to_be_visible()
    settle(page)
    page.locator("svg text", has_text="graph.c").first.click()  # a tile of the treemap
    expect(page.locator("h1")).to_contain_text("graph.c")
    page.get_by_label("Search").fill("memory/pool.c")
    page.locator(".results").get_by_role("link", name="src/memory/pool.c").click()
    expect(page.locator("h1")).to_have_text("src/memory/pool.c")
    link(page.locator(".heading"), "Impact").click()
    expect(page.locator("h1")).to_have_text("Impact")
    expect(link(page, "src/memory/pool.h")).to_be_visible()
    canvas, nodes = drawn_nodes(page)
    canvas.click(position=next(n["seen"] for id, n in nodes.items() if id.endswith("/pool.h")))
    for heading in "src/memory/pool.h", "Impact", "src/memory/pool.c":
        expect(page.locator("h1")).to_have_text(heading)
        page.go_back()
    expect(page.get_by_label("Search")).to_have_value("memory/pool.c")
    assert page.evaluate("window.stayed")


def test_expanding_keeps_places_and_the_url_restores_them(page, server):
    page.emulate_media(color_scheme="dark")
    visit(page, f"{server}/?page=explore&start=LAN-184")
    canvas, before = drawn_nodes(page)
    person = next(id for id in before if id.startswith("person/"))
    canvas.click(position=before[person]["seen"])
    expect(page.locator(".st-key-card-inspector .badge")).to_have_text("Person")
    # Both clicks at once: on a busy machine, real ones can come too far apart.
    canvas.evaluate("(frame, id) => { frame._cyreg.cy.$id(id).emit('dbltap') }", person)
    _, after = drawn_nodes(page, more_than=len(before))
    assert all(after[id]["at"] == node["at"] for id, node in before.items())
    visit(page)
    _, again = drawn_nodes(page)
    assert {id: n["at"] for id, n in again.items()} == {id: n["at"] for id, n in after.items()}
    assert set(nx.read_graphml(download(page, "Download GraphML"))) == set(after)


def test_writing_running_and_downloading_a_query(page, server):
    visit(page, f"{server}/?page=query&diagram=1")
    expect(page.locator("svg text", has_text="ck:formerPath")).to_be_visible()
    editor = page.frame_locator(".st-key-editor iframe")
    expect(editor.locator(".ace_keyword").first).to_be_visible()
    editor.locator(".ace_content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text("SELECT DISTINCT ?who { ?commit ")
    page.keyboard.type("ck:autho")
    offered = editor.locator(".ace_autocomplete .ace_selected")
    expect(offered.locator(".ace_completion-highlight")).to_have_text("ck:autho")
    expect(offered).to_contain_text("ck:author")
    page.keyboard.press("Tab")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("line 1")
    page.keyboard.insert_text(" ?who }")
    page.wait_for_url(re.compile("draft="))
    page.keyboard.press("Control+Enter")
    expect(link(page, "Omar Haddad")).to_be_visible()
    table = download(page, "CSV").read_text("utf-8")
    assert table.startswith("\ufeffwho\n") and "\nOmar Haddad\n" in table
    page.go_back()
    expect(editor.locator(".ace_content").first).to_have_text(re.compile("ck:author$"))


def test_the_editor_holds_what_is_typed_key_by_key_through_reload_and_back(page, server):
    typed = 'SELECT ?c\nWHERE { ?c a ck:Flag\nFILTER(STR(?c) != "")\n}'
    visit(page, f"{server}/?page=query&schema=1")
    editor_of(page).locator(".ace_content").click()
    page.keyboard.press("Control+a")
    page.keyboard.type(typed, delay=60)
    assert editor_of(page).evaluate("node => node.env.editor.getValue()") == typed
    page.wait_for_url(lambda url: parse_qs(urlsplit(url).query).get("draft") == [typed])
    link(page, "Saved queries").click()
    link(page, "Explore").click()
    expect(page.locator("h1")).to_have_text("Explore")
    page.go_back()
    visit(page)
    assert editor_of(page).evaluate("node => node.env.editor.getValue()") == typed
    link(page, "Schema").click()
    page.locator("summary", has_text="ck:FlagEvent").click()
    editor_of(page).locator(".ace_content").click()
    page.keyboard.press("Control+Enter")
    expect(link(page, "LANTERN_POOL_SIZE")).to_be_visible()
    expect(page.get_by_text("The flag that it was done to.")).to_be_visible()


def test_what_is_typed_while_a_query_runs_stays_in_the_editor(page, server):
    slow = SlowServer(page)
    query = "SELECT ?name { ?flag a ck:Flag ; rdfs:label ?name }"
    visit(page, f"{server}/?page=query")
    editor = editor_of(page)
    editor.locator(".ace_content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(query)
    with slow.holding():
        page.keyboard.press("Control+Enter")
        page.keyboard.insert_text(" LIMIT")
        page.wait_for_url(re.compile("draft=.*LIMIT"))
    expect(page.get_by_role("cell", name="LANTERN_POOL_SIZE")).to_be_visible()
    settle(page)
    page.keyboard.insert_text(" 1")
    page.keyboard.press("Control+Enter")
    assert editor.evaluate("node => node.env.editor.getValue()") == f"{query} LIMIT 1"
    expect(page.get_by_text("1 row", exact=True)).to_be_visible()


def test_a_field_and_another_saved_query_fill_the_editor(page, server):
    visit(page, f"{server}/?page=query&question=file-owners&draft=ASK%20%7B%7D")
    lines = editor_of(page).locator(".ace_text-layer")
    expect(lines).to_have_text("ASK {}")
    page.get_by_label("A path, present or past").fill("src/shader/cache.c")
    page.keyboard.press("Enter")
    expect(lines).to_contain_text("src/shader/cache.c")
    page.locator(".questions a[href$=reverts]").click()
    expect(lines).to_contain_text("ck:reverts")
    page.go_back()
    expect(lines).to_contain_text("src/shader/cache.c")


def test_running_a_saved_query_keeps_its_form(page, server):
    visit(page, f"{server}/?page=query&question=file-owners&_file=src/shader/cache.c")
    editor_of(page).locator(".ace_content").click()
    page.keyboard.press("Control+Enter")
    page.keyboard.press("Control+End")
    page.keyboard.type("\nLIMIT 1")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("1 row", exact=True)).to_be_visible()
    expect(page.get_by_label("A path, present or past")).to_have_value("src/shader/cache.c")


def test_after_expansions_no_name_covers_another_and_the_legend_is_in_view(page, server):
    opened = "open=person/mlindqvi&open=file/lantern/src/render/graph.h"
    visit(page, f"{server}/?page=explore&start=src/render/graph.c&{opened}")
    canvas, _ = drawn_nodes(page, more_than=20)
    boxes = canvas.evaluate("f => f._cyreg.cy.nodes('[name]').map(n => n.boundingBox())")
    for a, b in combinations(boxes, 2):
        assert a["x2"] < b["x1"] or b["x2"] < a["x1"] or a["y2"] < b["y1"] or b["y2"] < a["y1"]
    assert canvas.evaluate("f => f._cyreg.cy.edges().every(edge => edge.style('source-label'))")
    assert page.locator(".legend").bounding_box()["y"] < canvas.bounding_box()["y"]


def test_an_open_page_follows_an_ingest_and_shows_markup_as_text(page, repo, build, tmp_path):
    image = "<img src=x onerror=alert(1)>"
    with serving(tmp_path / "graph") as url:
        visit(page, url)
        expect(page.locator("h1")).to_have_text("There is no graph yet")
        repo.commit(f"LAN-184 - **Mend** {image}", {f"{image}.c": "x"})
        build(repo)
        expect(page.get_by_text(f"**Mend** {image}")).to_be_visible()
        settle(page)
        page.locator("svg text", has_text="onerror").hover()
        expect(page.locator(".stEChartsChart div", has_text=image).last).to_be_visible()
        expect(page.locator("img")).to_have_count(1)  # the logo
        page.goto("about:blank")


def test_a_diff_outlasts_back_and_a_reload_and_its_impact_downloads(page, server):
    name = "src/render/graph.c"
    diff = f"--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n-a\n+b\n"
    visit(page, f"{server}/?page=impact")
    page.get_by_text("Or paste a diff").click()
    page.get_by_label("Diff", exact=True).fill(diff)
    visit(page)
    page.get_by_text("Or paste a diff").click()
    expect(page.get_by_label("Diff", exact=True)).to_have_value(diff)
    # Streamlit sometimes does this to a text area that it has just drawn.
    page.get_by_label("Diff", exact=True).evaluate("area => { area.value = '' }")
    expect(page.get_by_label("Diff", exact=True)).to_have_value(diff)
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_text(f"Impact of {name}")).to_be_visible()
    link(page, "src/render/graph.h").click()
    expect(page.locator("h1")).to_have_text("src/render/graph.h")
    page.go_back()
    expect(page.get_by_text(f"Impact of {name}")).to_be_visible()
    visit(page)
    assert f"## Impact of {name}" in download(page, "Markdown").read_text()


def test_a_phone_shows_every_pages_name_and_the_outcome_of_an_ingest(page, tmp_path):
    page.set_viewport_size({"width": 375, "height": 720})
    with serving(tmp_path / "graph") as url:
        visit(page, url)
        for name in "Overview", "Sources":
            expect(link(page, name)).to_be_in_viewport(ratio=1)
        page.get_by_label("Path or URL").fill(str(tmp_path / "nothing"))
        page.get_by_role("button", name="Ingest").click()
        expect(page.get_by_role("alert")).to_be_in_viewport()
        page.get_by_label("Path or URL").fill("")
        page.get_by_label("Pasted log").fill(f"LAN-7 - Trim the wick\n\nChange-Id: I{'7' * 40}\n")
        page.get_by_role("button", name="Ingest").dblclick()
        expect(page.get_by_text("Commits in the graph: 1. New: 1.")).to_be_in_viewport()
        visit(page)
        expect(page.get_by_text("Commits in the graph: 1. New: 1.")).to_be_visible()
        page.goto("about:blank")


def test_two_refs_chosen_in_quick_succession_both_stay(page, server):
    visit(page, f"{server}/?page=releases")
    expect(page.get_by_text("From v3.0.0 to v3.0.1")).to_be_visible()
    for side, name in ("Old", "v1.0.0"), ("New", "v2.0.1"):
        page.get_by_role("combobox", name=side).fill(name)
        page.get_by_role("option", name=name, exact=True).click()
    expect(page.get_by_text("From v1.0.0 to v2.0.1")).to_be_visible()
    link(page, "Release notes").click()
    expect(page.locator(".document")).to_contain_text("v1.0.0")
    assert "old=v1.0.0" in page.url and "new=v2.0.1" in page.url


def test_a_fields_late_answer_does_not_undo_a_link(page, server):
    slow = SlowServer(page)
    visit(page, f"{server}/?page=explore")
    drawn_nodes(page)
    with slow.holding():
        page.get_by_label("Start at").fill("LAN-184")
        page.keyboard.press("Enter")
        slow.wait_for("start=LAN-184")
        link(page, "Bugs").click()
    expect(page.locator("h1")).to_have_text("Bugs")
    settle(page)
    assert urlsplit(page.url).query == "page=bug"


def test_a_tab_that_is_clicked_straight_from_a_field_keeps_its_text(page, server):
    visit(page, f"{server}/?page=query&question=file-owners")
    expect(page.get_by_role("heading", name="Results")).to_be_visible()
    page.get_by_label("A path, present or past").fill("src/shader/cache.c")
    link(page, "Chart").click()
    expect(editor_of(page).locator(".ace_text-layer")).to_contain_text("src/shader/cache.c")
    expect(page.locator(".stEChartsChart")).to_be_visible()
    page.wait_for_url(lambda url: {"show", "_file"} <= parse_qs(urlsplit(url).query).keys())
