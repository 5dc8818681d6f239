"""The pages, run without a browser."""

import gc
import re

import polars as pl
import pytest
from pages import Page

from commitkg.graph.report import Fact, Report, Section
from commitkg.graph.sparql import saved
from commitkg.ingest import Pasted
from commitkg.ui.dashboard import markup
from commitkg.ui.dashboard.reports import facts
from commitkg.ui.dashboard.site import Site
from histories import Repo

PAGES = ["", "search", "explore", "impact", "bug", "releases", "query", "sources"]
TEXT = f"LAN-7 - Add the flag LANTERN_FAST to src/pool.c\n\nChange-Id: I{'1' * 40}\n"
MARKUP = '<img src=x onerror="alert(1)"> **bold** [a](b)'


def test_each_page_draws_on_the_sample_on_a_text_and_with_no_graph(sample, build, tmp_path):
    first = Page(Site(tmp_path / "none", local=True))
    assert all("no graph yet" in first.visit(page=name).text for name in PAGES)
    for page in Page(sample), Page(build(Pasted("note", TEXT.encode()))):
        for name in PAGES:
            assert "h1" in page.visit(page=name).tags and not page.failed, name


def test_every_kind_of_node_has_a_page_and_can_be_explored(sample):
    page, nodes = Page(sample), sample.snapshot.table("nodes")
    for id in nodes.sort("weight", "id").unique("kind", keep="last")["id"]:
        assert not page.visit(page="show", name=id).follow("Explore").failed, id


def test_a_typo_leads_to_a_flag_and_on_to_its_commit(sample):
    flag = Page(sample, page="search", q="lantern_async_uplaod").follow("LANTERN_ASYNC_UPLOAD")
    assert "changes default" in flag.text
    sha = next(text for text, address in flag.links.items() if "name=commit/" in address)
    commit = flag.follow(sha)
    assert "mark" in commit.tags
    assert commit.links["LAN-142"] == "/?page=show&name=ticket/LAN-142"


def test_an_unknown_name_offers_near_ones(sample):
    page = Page(sample, page="show", name="src/render/grahp.c")
    assert page.failed and "src/render/graph.c" in page.links


def test_a_field_is_filled_from_the_url_and_writes_to_it(sample):
    page = Page(sample, period="2023")
    assert [box.value for box in page.app.selectbox] == ["2023", None]
    assert "2024-" not in page.text and "Omar Haddad" in page.text
    page.app.selectbox[1].select("src/memory")
    assert "Ines Duarte" in page.run().text and "Omar Haddad" not in page.text
    assert "src/memory" in page.app.query_params["folder"]


def test_a_long_table_opens_sorts_filters_and_turns_pages(sample):
    view = {"page": "show", "name": "repository/lantern", "table": "Commits"}
    page = Page(sample, **view)
    assert "Rows 1 to 100" in page.text and "Rows 101 to 200" in page.follow("Next").text
    table = page.visit(**view, sort="date").text.partition("Rows 1 to 100")[2]
    days = re.findall(r"\d{4}-\d\d-\d\d", table)[:100]
    assert days == sorted(days) and days[0] < "2022-02"
    assert "Rows 1 to 1 of 1" in page.visit(**view, find="move the ALLOCATORS").text
    assert "Rows 1 to 100" in page.visit(**view, row="-5", sort="nothing").text


def test_releases_start_with_the_last_two_and_swap(sample):
    page = Page(sample, page="releases")
    assert "From v3.0.0 to v3.0.1" in page.text
    assert "From v3.0.1 to v3.0.0" in page.follow("Swap").text


def test_the_explorer_counts_what_it_leaves_out_and_connects_two_names(sample):
    page = Page(sample, page="explore", start="src/render/graph.c")
    before = page.text.partition(" weaker")[0].split()[-1]
    after = page.follow("Expand").text.partition(" weaker")[0].split()[-1]
    assert int(after) < int(before)
    path = Page(sample, page="explore", start="LAN-142", to="Omar Haddad")
    assert "Omar Haddad" in path.app.get("component_instance")[0].proto.json_args


def test_every_saved_question_runs_with_its_form_empty(sample):
    page = Page(sample)
    for name in saved.saved_queries():
        assert not page.visit(page="query", question=name).failed, name


def test_an_entity_opens_its_question_filled_in(sample):
    title = saved.saved_query("file-owners").title
    page = Page(sample, page="show", name="src/shader/cache.c").follow(title)
    assert page.app.text_input[0].value == "src/shader/cache.c"
    assert "Omar Haddad" in page.links


@pytest.mark.parametrize(
    "text",
    [
        "ASK {}",
        "SELECT * {}",
        "SELECT * { VALUES (?change ?change_id) { (1 2) } }",
        "SELECT ?nothing { ?nothing a ck:Nothing }",
        "SELECT ?c ?p (1 AS ?n) { ?c ck:author ?p }",
        "CONSTRUCT WHERE { ?f ck:defines ?s }",
    ],
)
def test_any_result_can_be_shown_in_any_way(sample, text):
    page = Page(sample, page="query", text=text)
    for shape in "Chart", "Graph", "Table":
        assert "Results" in page.follow(shape).text and not page.failed


def test_a_query_says_where_it_is_wrong_and_when_it_is_cut(sample):
    assert "line 2" in Page(sample, page="query", text="SELECT * {\n ?a ?b }").text
    everything = "SELECT ?a ?b { ?a a ck:Commit . ?b a ck:Commit }"
    assert "Cut at 10,000 rows" in Page(sample, page="query", text=everything).text


def test_commit_text_stays_text(repo, build):
    path = "<img src=x>.c"
    sha = repo.commit(
        f"LAN-184 - {MARKUP}\n\n{MARKUP}", {path: "x"}, author="**Eve** <e@example.org>"
    )
    page = Page(build(repo))
    views = [{"page": "show", "name": name} for name in (sha, path, "LAN-184", MARKUP)]
    views += [{}, {"page": "search", "q": MARKUP}, {"page": "explore", "start": sha}]
    views += [{"page": "query", "text": "SELECT ?m { ?c ck:message ?m }"}]
    for view in views:
        assert "<img src=x" in page.visit(**view).text, view
        assert page.tags.count("img") == 1, view  # the logo
        assert not page.app.markdown


def test_names_in_a_summary_are_links():
    rows = pl.DataFrame({"who": ["Al", "Al B", "3"], "who_id": ["person/a", "person/b", "x/3"]})
    report = Report("", [Fact("By", "Al B (3), Alan and Al.")], [Section("People", rows)])
    links = re.findall(r'name=([^"]*)"[^>]*>([^<]*)', facts(report))
    assert links == [("person/b", "Al B"), ("person/a", "Al")]


def test_with_two_repositories_each_page_can_choose_one(tmp_path, build):
    repos = [Repo(tmp_path / name) for name in ("one", "two")]
    for repo in repos:
        for tag in "v1", "v2":
            repo.commit(
                f"Mend {repo.path.name} for {tag}", {"a.c": tag, f"{repo.path.name}.c": tag}
            )
            repo.git("tag", tag)
    page = Page(build(*repos), page="releases", repository="two")
    assert "Mend two for v2" in page.text and "Mend one" not in page.text
    assert "two.c" in page.visit(page="impact", file="a.c", repository="two").links
    for action in "Compare", "Explore":
        assert not page.visit(page="show", name="release/two/v2").follow(action).failed
    assert "Mend two" in page.visit(page="show", name="release/two/v2").follow("Compare").text


def test_only_web_addresses_become_outside_links():
    assert "href" in markup.outside("a", "https://tracker.example/1")
    assert markup.outside("<a>", "javascript:alert(1)") == "&lt;a&gt;"


def test_marks_that_overlap_or_overrun_leave_the_text_whole():
    rows = [(0, 3, "file", None), (2, 4, "flag", None), (5, 99, "api", None)]
    spans = pl.DataFrame(rows, ["start", "end", "kind", "target"], orient="row")
    html = markup.highlight("a<b c&d", spans)
    assert html.striptags() == "a<b c&d" and html.count("<mark") == 1


def test_a_shared_server_takes_no_source(sample, tmp_path):
    for graph in sample.snapshot.graph, tmp_path:
        page = Page(Site(graph, local=False), page="sources")
        assert "read-only" in page.text
        assert not page.app.text_input and not page.app.text_area and not page.app.button


def test_a_new_ingest_shows_and_the_old_snapshot_is_let_go(repo, build):
    repo.commit("LAN-1 - Start", {"a.c": "1"})
    page = Page(build(repo))
    old = page.site.current().version
    gc.disable()
    try:
        for ticket in "LAN-2", "LAN-3":
            repo.commit(f"{ticket} - Go on", {"a.c": ticket})
            build(repo)
            assert ticket in page.run().links
    finally:
        gc.enable()
    assert not old.exists()


def test_a_function_that_is_no_node_has_a_page(repo, build):
    for size in 1, 2:
        repo.commit("Trim", {"a.c": f"static int trim_wick(void)\n{{\n    return {size};\n}}\n"})
    page = Page(build(repo), page="show", name="trim_wick")
    assert not page.failed and "Function" in page.text and "a.c" in page.links
    assert page.links["Explore"] == "/?page=explore"  # only the bar's


def test_a_graph_of_format_1_is_shown(format_1):
    assert "Fix a leak" in Page(Site(format_1, local=True), page="show", name="KIT-11").text
