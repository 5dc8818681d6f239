import pytest

from commitkg.graph import CommitkgError
from commitkg.graph.views.names.resolve import UnknownNameError, folder_path, resolve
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


def test_a_class_is_meant_and_not_its_constructor(repo, build):
    repo.commit("Start", {"src/Shelf.java": "public class Shelf {\n  public Shelf() {}\n}\n"})
    snapshot = build(repo).snapshot
    found = snapshot.table("declarations").filter(id=resolve(snapshot, "Shelf"))
    assert found["kind"].to_list() == ["class"]


def test_a_class_is_not_a_public_function_whose_name_differs_in_case(repo, build):
    repo.commit("Start", {"lamp/a.py": "class OilCan:\n    pass\n\ndef oilcan():\n    pass\n"})
    snapshot = build(repo).snapshot
    names = dict(snapshot.table("declarations")["id", "name"].rows())
    assert [names[resolve(snapshot, name)] for name in ("OilCan", "oilcan")] == ["OilCan", "oilcan"]


def test_an_unknown_name_suggests_near_ones(sample):
    with pytest.raises(UnknownNameError, match="Did you mean LANTERN_POOL_SIZE"):
        resolve(sample.snapshot, "LANTERN_POL_SIZE")
    with pytest.raises(CommitkgError, match="at most 1,000 characters"):
        resolve(sample.snapshot, "x" * 5000)
