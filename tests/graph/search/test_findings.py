import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitkg.graph import DamagedSnapshotError, KnowledgeGraph
from commitkg.ingest import Pasted, ingest
from histories import Repo, prose

PULL_REQUEST = """Speed up the nightly import #142

Open
ada wants to merge 1 commit into main from quick

@ada
Read rows in batches
8c8c00f 
"""  # noqa: W291


def test_search_puts_names_before_messages_and_forgives_typos(sample):
    hits = sample.search("GRAPH.C")
    assert hits["label"][0] == "src/render/graph.c" and "commit" in hits["kind"]
    assert sample.search("lindqvsit")["label"][0] == "Mara Lindqvist"
    assert "Merge neighbouring passes" in sample.search("passes neighboring")["detail"][0]
    assert "Align pool blocks" in sample.search("run out of memory")["detail"][0]
    assert set(sample.search("lantern", kinds=["flag"])["kind"]) == {"flag"}
    assert sample.search("origin", kinds=["branch"]).is_empty()
    assert sample.search("a", limit=7).height == 7


def test_what_the_code_has_comes_before_what_only_a_message_names(repo, build):
    repo.commit("Prepare for a/cache_old.c", {"b/cache_gone.c": prose("gone")})
    repo.commit("Start again", {"b/cache_gone.c": None, "c/cache_new.c": prose("new")})
    hits = build(repo).search("cache_", kinds=["file", "filename"])
    assert hits["label"].to_list() == ["c/cache_new.c", "b/cache_gone.c", "a/cache_old.c"]


@given(st.text(max_size=12))
def test_any_text_can_be_searched_for(sample, text):
    assert sample.search(text).columns == ["id", "kind", "label", "detail"]


@pytest.mark.parametrize(
    "text", ['"', "a NEAR(b) OR *", "title:pool", "%", "@ in %?", "\0 x\ud800"]
)
def test_no_text_is_taken_for_the_syntax_of_a_query(sample, text):
    assert sample.answer(text).answers == []


def test_commits_are_found_by_stems_parts_paths_and_functions(repo, build):
    code = "int evict_oldest(void)\n{\n    return %d;\n}\n"
    repo.commit("Start", {"src/shelf.c": code % 1})
    repo.commit("Retried uploads no longer hang", {"a.c": prose("a")})
    repo.commit("Rewrite parseHTTPHeader", {"b.c": prose("b")})
    repo.commit("First draft", {"net/RateLimiter.java": prose("c")})
    repo.commit("Off by one", {"src/shelf.c": code % 2})
    repo.commit("修复内存泄漏问题", {"d.c": prose("d")})
    kg = build(repo)
    for text, subject in {
        "why does retrying an upload hang forever?": "Retried uploads no longer hang",
        "http header parsing": "Rewrite parseHTTPHeader",
        "parsehttpheader": "Rewrite parseHTTPHeader",
        "limiting the rate": "First draft",
        "one too many evicted": "Off by one",
        "内存": "修复内存泄漏问题",
        "rewri": "Rewrite parseHTTPHeader",
    }.items():
        assert kg.search(text, kinds=["commit"])["detail"][0] == subject


def test_a_change_is_listed_once_by_its_main_lines_commit(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.git("branch", "stable")
    fix = repo.commit("Fix a leak", {"a.c": prose("a", 1)})
    repo.git("checkout", "-q", "stable")
    repo.git("cherry-pick", "-x", fix)
    repo.git("checkout", "-q", "main")
    assert build(repo).search("leak")["id"].to_list() == [f"commit/{fix}"]


def test_a_description_finds_its_commit_before_the_names_in_it(sample):
    hits = sample.search("Merge neighbouring passes to save time in graph.c and pass.c")
    assert hits["detail"][0].endswith("Merge neighbouring passes")
    assert "src/render/graph.c" in hits["label"]


def test_rows_say_whose_they_are_and_a_question_may_name_one(tmp_path):
    for name in ("shop", "till"):
        Repo(tmp_path / name).commit(f"Open the {name} (#100)", {"README.md": prose(name)})
    ingest([tmp_path / "shop", tmp_path / "till"], graph=tmp_path / "graph")
    kg = KnowledgeGraph.open(tmp_path / "graph")
    for text in ("README.md", "#100"):
        assert [detail[:5] for detail in kg.search(text)["detail"][:2]] == ["shop:", "till:"]
    unsure = kg.answer("who knows README.md?")
    assert unsure.answers == [] and "README.md names 2 things" in unsure.notes[0]
    assert kg.answer("till: who knows README.md?").answers[0].subject == "file/till/README.md"


@pytest.mark.parametrize("text", ["#142", "what is PR 142?", "speed up the nightly import"])
def test_a_pasted_pull_request_is_found_by_its_number_and_title(tmp_path, text):
    ingest([Pasted("page", PULL_REQUEST.encode())], graph=tmp_path / "graph")
    assert KnowledgeGraph.open(tmp_path / "graph").search(text)["id"][0] == "source/page"


def test_the_index_is_only_read_and_damage_to_it_is_named(repo, build):
    repo.commit("Fix a leak", {"a.c": prose("a")})
    kg = build(repo)
    index, files = kg.version / "search.sqlite", set(kg.version.iterdir())
    index.chmod(0o444)
    assert kg.search("leaks").height == 1 and set(kg.version.iterdir()) == files
    index.chmod(0o644)
    index.write_bytes(b"x" * index.stat().st_size)
    with pytest.raises(DamagedSnapshotError, match="search index"):
        kg.search("leaks")
