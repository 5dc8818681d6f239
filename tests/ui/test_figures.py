"""A figure says what it counts and whose it is, and opens its evidence."""

import re
from datetime import datetime

import polars as pl
import pytest
from pages import Page

from commitkg.graph import KnowledgeGraph
from commitkg.ingest import ingest
from commitkg.ui.dashboard.tables import as_csv
from histories import Repo


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """Two repositories with the same paths and numbers. The second is years younger."""
    folder = tmp_path_factory.mktemp("pair")
    for name, days in ("oak", 1), ("elm", 900):
        repo = Repo(folder / name)
        repo.commit("Start", {"docs/a.md": name, "README.md": name, "b.c": name}, days=days)
        repo.git("tag", "v1.0")
        repo.git("tag", "v1.0.0")
        repo.commit(f"Fix {name} (#100)", {"docs/a.md": f"{name} 2", "README.md": f"{name} 2"})
        repo.git("tag", f"v2.0-{name}")
    ingest([folder / "oak", folder / "elm"], graph=folder / "graph")
    return KnowledgeGraph.open(folder / "graph")


def test_rows_and_pages_say_whose_they_are(pair):
    owners = pair.overview().tables()["ownership"]
    assert sorted(owners["path", "repository"].rows()) == [("docs", "elm"), ("docs", "oak")]
    assert "repository" not in pair.overview(repository="oak").tables()["ownership"].columns
    page = Page(pair)
    assert "oak: docs" in page.app.get("echarts_chart")[-1].proto.spec
    for id in "file/oak/README.md", "ticket/oak/100", "release/oak/v1.0", "folder/oak/docs":
        assert " in oak" in page.visit(page="show", name=id).text, id
    for name in "#100", "README.md":
        for view in {"page": "search", "q": name}, {"page": "show", "name": name}:
            assert "oak: " in page.visit(**view).text and "elm: " in page.text, view
    text = "SELECT ?release { ?release a ck:Release }"
    assert "elm" in page.visit(page="query", text=text).text.replace("-elm", "")


def test_releases_find_the_repository_of_their_refs(pair):
    page = Page(pair, page="releases", old="v1.0", new="v2.0-oak")
    assert "Fix oak" in page.text
    page.field("New").select("v1.0.0")  # which both have
    assert page.run().field("Repository").value == "oak"


def test_a_period_counts_back_from_the_chosen_repositorys_newest_commit(pair):
    assert "2 commits" in Page(pair, repository="oak", period="Last 90 days").text


def test_totals_count_the_folders_files_and_explain_releases(pair):
    page = Page(pair, repository="oak", folder="docs")
    assert "1 files changed" in page.text and "Of 3 tags, only those" in page.text
    assert "The history runs from 2023-11" in page.visit(period="2009").text


def test_a_renamed_flag_is_not_listed_as_removed(sample):
    old = sample.table("symbols").drop_nulls("renamed_to").row(0, named=True)
    page = Page(sample, page="search", q=old["name"], kind="flag")
    assert f"renamed to {old['renamed_to'].removeprefix('flag/')}" in page.text
    assert "removed" not in page.text


def test_no_page_gives_command_line_advice(pair):
    page = Page(pair)
    for view in {"page": "impact", "file": "b.c"}, {"page": "show", "name": "zzzzzzzz"}:
        assert page.visit(**view).failed and not re.search("--[a-z]|`commitkg", page.text)


@pytest.mark.parametrize(
    "view",
    [{}, {"folder": "src", "period": "2024"}, {"page": "show", "name": "src/render/graph.c"}],
    ids=str,
)
def test_a_count_opens_as_many_changes(sample, view):
    page = Page(sample, **view)
    links = {text: address for text, address in page.links.items() if "=evidence" in address}
    assert len(links) > 3
    for number in links:
        page.links = links
        assert f"Counted {number} change" in page.follow(number).text, links[number]


def test_a_reason_of_impact_opens_its_commits(sample):
    hit = sample.impact(["src/render/graph.c"]).files[0]
    page = Page(sample, page="impact", file="src/render/graph.c").follow(hit.reason)
    listed = page.text.partition(f"Commits behind {hit.path}")[2]
    assert len(hit.commits) == int(re.match(r"in (\d+) of", hit.reason)[1])
    assert all(id.removeprefix("commit/")[:10] in listed for id in hit.commits)


def test_a_csv_has_names_a_byte_order_mark_and_no_formula():
    rows = {"who": ["=Zoë"], "who_id": ["person/z"], "n": [-1], "at": [datetime(2024, 5, 6, 7)]}
    assert (
        as_csv(pl.DataFrame(rows)).decode() == "\ufeffwho,n,at\r\n'=Zoë,-1,2024-05-06 07:00:00\r\n"
    )
