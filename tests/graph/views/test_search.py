import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitkg.graph import CommitkgError
from commitkg.graph.views.resolve import UnknownNameError, folder_path, resolve
from commitkg.graph.views.search import search
from commitkg.graph.views.wording import label
from histories import prose


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("lan-184", "LAN-184"),
        ("./src/render/graph.c", "src/render/graph.c"),
        ("pool.c", "src/memory/pool.c"),
        ("src/mem/pool.c", "src/memory/pool.c"),
        ("//depot/lantern/main/src/mem/pool.c#3", "src/memory/pool.c"),
        ("lanternInit()", "lanternInit"),
        ("nightowl@mail.example", "Ines Duarte"),
        ("MLINDQVI", "Mara Lindqvist"),
        ("origin/release/2.0", "release/2.0"),
        ("refs/tags/v2.0.0", "v2.0.0"),
        ("HEAD", "main"),
    ],
)
def test_a_name_resolves_however_it_is_typed(sample, typed, meant):
    assert label(sample.snapshot, resolve(sample.snapshot, typed)) == meant


def test_numbers_and_digests_resolve(sample):
    snapshot = sample.snapshot
    commits = snapshot.table("commits")
    early, late = commits.row(3, named=True), commits.drop_nulls("change_id").row(-1, named=True)
    assert resolve(snapshot, late["sha"][:7].upper()) == late["id"]
    assert resolve(snapshot, late["change_id"][:9]) == late["id"]
    port = commits.filter(change_key="change-id").row(0, named=True)
    assert resolve(snapshot, port["change_id"]) == port["change"]
    assert resolve(snapshot, f"CL {early['changelist']}") == early["id"]
    assert resolve(snapshot, "#12") == "ticket/lantern/12"
    assert folder_path(snapshot, "render/") == "src/render"


def test_an_ambiguous_name_lists_choices_that_resolve(repo, build):
    repo.commit("Start", {"a/util.c": prose("a"), "b/util.c": prose("b"), "c/util.c": prose("c")})
    repo.commit("Drop c", {"c/util.c": None})
    snapshot = build(repo).snapshot
    with pytest.raises(UnknownNameError, match="names 2 things") as error:
        resolve(snapshot, "util.c")
    assert error.value.choices["label"].to_list() == ["a/util.c", "b/util.c"]
    assert all(resolve(snapshot, id) == id for id in error.value.choices["id"])


def test_an_unknown_name_suggests_near_ones(sample):
    with pytest.raises(UnknownNameError, match="Did you mean LANTERN_POOL_SIZE"):
        resolve(sample.snapshot, "LANTERN_POL_SIZE")
    with pytest.raises(CommitkgError, match="at most 1,000 characters"):
        resolve(sample.snapshot, "x" * 5000)


def test_search_puts_names_before_messages_and_forgives_typos(sample):
    snapshot = sample.snapshot
    hits = search(snapshot, "GRAPH.C")
    assert hits["label"][0] == "src/render/graph.c" and "commit" in hits["kind"]
    assert search(snapshot, "lindqvsit")["label"][0] == "Mara Lindqvist"
    assert "Merge neighbouring passes" in search(snapshot, "passes neighboring")["detail"][0]
    assert "Align pool blocks" in search(snapshot, "run out of memory")["detail"][0]
    assert set(search(snapshot, "lantern", kinds=["flag"])["kind"]) == {"flag"}
    assert search(snapshot, "origin", kinds=["branch"]).is_empty()
    assert search(snapshot, "a", limit=7).height == 7


def test_what_the_code_has_comes_before_what_only_a_message_names(repo, build):
    repo.commit("Prepare for a/cache_old.c", {"b/cache_gone.c": prose("gone")})
    repo.commit("Start again", {"b/cache_gone.c": None, "c/cache_new.c": prose("new")})
    hits = search(build(repo).snapshot, "cache_", kinds=["file", "filename"])
    assert hits["label"].to_list() == ["c/cache_new.c", "b/cache_gone.c", "a/cache_old.c"]


@given(st.text(max_size=12))
def test_any_text_can_be_searched_for(sample, text):
    assert search(sample.snapshot, text).columns == ["id", "kind", "label", "detail"]
