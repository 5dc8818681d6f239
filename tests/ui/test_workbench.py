"""The SPARQL page and the explorer, without a browser."""

import asyncio
import json
from datetime import date

import polars as pl
from pages import Page
from typer.testing import CliRunner

from commitkg.graph import View
from commitkg.ingest import Pasted
from commitkg.ui.cli import application
from commitkg.ui.dashboard.captions import node_captions
from commitkg.ui.dashboard.edge_routes import routes
from commitkg.ui.mcp import server
from histories import prose

MISSPELT = "SELECT * { ?c ck:autor ?s }"
CONTRIBUTED = """\
WID-12 - Add a cache

Change-Id: I1111111111111111111111111111111111111111

WID-12 - Mend the cache

Change-Id: I2222222222222222222222222222222222222222

Ada Quill
Ben Okafor
"""


def component(page):
    return json.loads(page.app.get("component_instance")[-1].proto.json_args)


def drawn(page, part):
    return [item["data"] for item in component(page)["elements"][part] if "name" in item["data"]]


def test_the_page_the_command_and_the_tool_give_the_same_hint(sample):
    [hint] = sample.hints(sample.query(MISSPELT))
    graph = sample.snapshot.graph
    assert hint in Page(sample, page="query", text=MISSPELT).text
    run = CliRunner().invoke(application(), ["query", MISSPELT, "--graph", str(graph)])
    assert hint in run.stderr and hint not in run.stdout
    assert hint in str(asyncio.run(server(graph).call_tool("sparql", {"query": MISSPELT})))


def test_the_schema_has_meanings_datatypes_and_values(sample):
    text = " ".join(Page(sample, page="query").follow("Schema").text.split())
    assert "ck:committed → xsd:dateTime The commit date, in UTC" in text
    assert "Values here: " in text and " revert " in text


def test_an_edited_saved_query_keeps_its_form(sample):
    text = "SELECT ?name { ?f a ck:Flag ; rdfs:label ?name }"
    page = Page(sample, page="query", question="file-owners", _file="cache.c", text=text)
    assert page.app.text_input[0].value == "cache.c" and "LANTERN_POOL_SIZE" in page.text
    assert "Omar Haddad" in page.follow("Return to the saved query").links


def test_a_draft_is_not_run(sample):
    page = Page(sample, page="query", draft="SELECT ?half {")
    assert not page.failed and "have not been run" in page.text


def test_the_graph_tab_draws_a_revert_between_two_commits(sample):
    edges = drawn(
        Page(sample, page="query", question="ticket-commits", _ticket="LAN-184", show="graph"),
        "edges",
    )
    reverts = [edge for edge in edges if "revert" in edge["name"]]
    assert reverts and {edge["name"] for edge in reverts} == {"reverts"}
    assert all(edge[end].startswith("commit/") for edge in reverts for end in ("source", "target"))


def test_a_period_gives_no_neighbour_from_another(sample):
    page = Page(sample, page="explore", start="src/render/graph.c", period="2009")
    assert len(drawn(page, "nodes")) == 1 and "Its commits run from" in page.text
    year = {"since": date(2025, 1, 1), "until": date(2025, 12, 31)}
    relations = set(sample.neighbours("graph.c", **year).edges["relation"])
    assert "touches" in relations and not relations & {"changesWith", "imports", "definedIn"}


def test_every_edge_is_named_and_a_commit_has_its_subject(sample):
    page = Page(sample, page="explore", start="LAN-184", open=["person/mlindqvi"])
    names = {edge["name"] for edge in drawn(page, "edges")}
    assert all(names) and any(name.endswith(" shared commits") for name in names)
    commits = [node["name"] for node in drawn(page, "nodes") if node["label"] == "commit"]
    assert commits and all(name.partition("\n")[2] for name in commits)


def test_namesakes_are_told_apart():
    ids = ["file/a/src/x/util.c", "file/a/src/y/util.c", "file/a/README", "file/b/README"]
    nodes = [(id, "file", id.split("/", 2)[2]) for id in [*ids, "file/a/src/only.c"]]
    nodes += [(f"function/a/{name}.c/main", "function", "main") for name in ("one", "two")]
    nodes += [(f"function/a/one.c/{name}", "function", "log") for name in ("log", "log~2")]
    view = View(pl.DataFrame(nodes, ["id", "kind", "label"], orient="row"), pl.DataFrame())
    assert list(node_captions(view, {}).values()) == [
        "util.c\n(x)", "util.c\n(y)", "README\n(a)", "README\n(b)", "only.c",
        "main\n(one.c)", "main\n(two.c)", "log\n(overload 1)", "log\n(overload 2)",
    ]  # fmt: skip


def test_an_edge_bends_around_a_node_and_no_two_names_share_a_place():
    positions = {"a": (0, 0), "b": (250, 0), "c": (500, 0)}
    rows = [(a, b, "imports", 1, False) for a, b in ("ab", "bc", "ac")]
    view = View(pl.DataFrame(), pl.DataFrame(rows, orient="row"))
    first, second, around = routes(view, positions, {id: id for id in positions})
    assert first.bend == second.bend == 0 != around.bend
    assert first.cost == second.cost == around.cost == 0


def test_a_texts_contributor_is_drawn_with_the_text_and_its_commits(build):
    kg = build(Pasted("messages", CONTRIBUTED.encode()))
    page = Page(kg, page="explore", start="Ada Quill")
    assert {"person", "commit", "ticket"} <= {node["label"] for node in drawn(page, "nodes")}
    assert "without saying which commit is whose" in page.text


def test_code_is_not_crowded_out_by_history_nor_callees_by_callers(repo, build):
    callers = "".join(f"def use_{n}():\n    work()\n" for n in range(30))
    code = {"a_low.py": "def aid():\n    pass\n", "top.py": "from core import work\n" + callers}
    repo.commit("Begin", code)
    for n in range(6):
        core = f"from a_low import aid\ndef work():\n    aid()\n# {n}\n"
        repo.commit(
            f"Step {n}", {"core.py": core} | {f"f{i}.txt": prose("f", n) for i in range(20)}
        )
    kg = build(repo)

    def around(name):
        view = kg.explore([name]).view
        labels = dict(view.nodes["id", "label"].rows())
        ends = view.edges["source", "relation", "target"].rows()
        return {(labels[a], relation, labels[b]) for a, relation, b in ends}

    imports = {("core.py", "imports", "a_low.py"), ("top.py", "imports", "core.py")}
    assert imports <= around("core.py")
    assert {("core.work", "calls", "a_low.aid"), ("core.work", "definedIn", "core.py")} <= around(
        "work"
    )


def test_an_empty_field_stands_for_no_catch_all_and_for_a_function_that_is_called(sample):
    assert sample.busiest("ticket")[1] != "LAN-1"
    assert sample.query("function-callers", {"function": sample.busiest("function")[0]})


def test_a_crowded_picture_fades_what_is_not_next_to_the_selected_node(sample):
    start, person = "src/render/graph.c", "person/mlindqvi"
    assert not any(n["faded"] for n in drawn(Page(sample, page="explore", start=start), "nodes"))
    opened = [person, "file/lantern/src/render/graph.h", person, person]
    page = Page(sample, page="explore", start=start, open=opened, selected=person)
    edges = drawn(page, "edges")
    own = [edge for edge in edges if person in (edge["source"], edge["target"])]
    assert own == [edge for edge in edges if not edge["faded"]] != edges
    ends = {edge[end] for edge in own for end in ("source", "target")}
    assert {node["id"] for node in drawn(page, "nodes") if not node["faded"]} == ends
    assert sum("selected=" in address for address in page.links.values()) >= len(own)


def test_saved_queries_are_grouped_and_a_column_with_no_value_is_named(sample):
    text = "SELECT ?name ?none { ?f a ck:Flag ; rdfs:label ?name OPTIONAL { ?f ck:author ?none } }"
    shown = Page(sample, page="query", text=text).text
    assert "no value here for ?none" in shown
    assert shown.index("One flag") < shown.index("Does a flag still exist?")
    assert shown.index("Which flags are gone?") < shown.index("One file")


def test_a_change_id_is_cut_short(build):
    kg = build(Pasted("messages", CONTRIBUTED.encode()))
    assert "I" + "1" * 40 in Page(kg, page="show", name="WID-12").follow("I111111111…").text
