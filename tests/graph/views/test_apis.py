import shutil

import pytest

from commitkg.graph import KnowledgeGraph
from commitkg.ingest import ingest
from commitkg.ui.render import as_markdown
from graphs import pairs, values
from histories import Repo
from reports import fact, rows

WICK = "def trim_wick({}):\n    pass\n\n\ndef light():\n    pass\n"
OIL = "def light():\n    pass\n\n\ndef _filter_oil():\n    pass\n"


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("apis") / "lamp")
    start = {
        "lamp/__init__.py": "",
        "lamp/wick.py": WICK.format("length"),
        "lamp/oil.py": OIL + "def spill_oil():\n    pass\n",
        "tests/test_oil.py": "def fake_oil():\n    pass\n",
    }
    shas = {"start": repo.commit("Start", start)}
    repo.git("tag", "v1.0.0")
    message = "feat: measure in wick.light() and trim_wick()"
    shas["unit"] = repo.commit(message, {"lamp/wick.py": WICK.format("length, unit")})
    shas["spill"] = repo.commit("fix: never spill", {"lamp/oil.py": OIL})
    shas["pour"] = repo.commit("feat: pour", {"lamp/oil.py": OIL + "def pour_oil():\n    pass\n"})
    repo.git("tag", "v2.0.0")
    repo.git("checkout", "-q", "-b", "1.x", "v1.0.0")
    repo.commit("feat: shade", {"lamp/shade.py": "def fit_shade():\n    pass\n"})
    repo.git("checkout", "-q", "main")
    ingest([repo.path], graph=repo.path.parent / "graph")
    return KnowledgeGraph.open(repo.path.parent / "graph"), repo, shas


def test_public_functions_are_the_apis(history):
    kg, _, shas = history
    assert kg.table("symbols").filter("exists")["id"].to_list() == [
        "api/lamp.oil.light", "api/lamp.wick.light", "api/pour_oil", "api/trim_wick",
    ]  # fmt: skip
    both = "?f a ck:Api, ck:Function ; ck:exists true ; ck:name ?x ; rdfs:label ?y"
    assert ("pour_oil", "lamp.oil.pour_oil") in pairs(kg, both)
    named = f"?c ck:sha '{shas['unit']}' ; ck:mentions ?f . ?f a ck:Api ; rdfs:label ?x"
    assert values(kg, named) == ["lamp.wick.light", "lamp.wick.trim_wick"]
    story = kg.show("pour_oil")
    assert fact(story, "Status") == "exists"
    assert fact(story, "Added").startswith(shas["pour"][:10])


def test_compare_names_each_difference_and_its_commit(history):
    kg, _, shas = history
    report = kg.compare("v1.0.0", "v2.0.0")
    assert rows(report, "APIs", "name", "what", "breaks", "commit") == [
        ("lamp.oil.spill_oil", "removed", True, shas["spill"][:10]),
        ("lamp.wick.trim_wick", "changed", True, shas["unit"][:10]),
        ("lamp.oil.pour_oil", "added", False, shas["pour"][:10]),
    ]
    assert fact(report, "APIs") == "1 added, 1 removed, 1 changed; callers of 2 must change"
    assert fact(kg.show("v2.0.0"), "APIs") == fact(report, "APIs")
    assert "is now `def trim_wick(length, unit)` (was `def trim_wick(length)`)" in as_markdown(
        report
    )


def test_a_comparison_keeps_to_its_paths_and_kinds(history):
    def names(**narrowing):
        return history[0].comparison("v1.0.0", "v2.0.0", **narrowing).apis.changes["bare"].to_list()

    assert names(paths=["lamp/wick.py"]) == ["trim_wick"]
    assert names(kinds=["fix"]) == ["spill_oil"]
    assert names(kinds=["breaking"]) == ["spill_oil", "trim_wick"]


def test_a_gap_says_what_differs_between_the_tips(history):
    report = history[0].compare("1.x", "main")
    assert ("lamp.shade.fit_shade", "removed", None) in rows(
        report, "APIs", "name", "what", "commit"
    )


def test_without_the_files_it_says_what_it_cannot_tell(history, build):
    blobless = history[1].clone("blobless", "--filter=blob:none", "--no-checkout")
    kg = build(blobless)
    report = kg.compare("v1.0.0", "v2.0.0")
    assert "lacks the files" in fact(report, "APIs not compared")
    assert "APIs" not in [section.title for section in report.sections]


def test_what_was_read_is_kept_until_the_history_changes(repo, build, tmp_path):
    repo.commit("Start", {"lamp/__init__.py": "def secret_one(): ...\n"})
    repo.git("tag", "v1")
    repo.commit("feat: more", {"lamp/__init__.py": "def other_one(): ...\n"})
    kg = build(repo)
    first = kg.comparison("v1", "main").apis
    moved = shutil.move(repo.path, tmp_path / "moved")
    assert kg.comparison("v1", "main").apis.changes.equals(first.changes)
    assert not kg.comparison("main", "v1").apis.parsed
    shutil.move(moved, repo.path)
    del kg
    repo.commit("Go on", {"a.txt": "a"})
    build(repo)
    assert not list((tmp_path / "graph").rglob("cached_*"))


def test_a_syntax_error_removes_nothing(repo, build):
    whole = "package lamp\n\nfunc Light() {}\n\nfunc Dim() {}\n"
    repo.commit("Start", {"go.mod": "module example.org/lamp\n", "lamp.go": whole})
    repo.git("tag", "v1")
    repo.commit("Slip", {"lamp.go": whole.replace("Light() {}", "Light() { x := [")})
    apis = build(repo).comparison("v1", "main").apis
    assert apis.changes.is_empty()
    assert apis.unread == ("lamp.go",)


def test_notes_sum_up_many_breaks_by_commit(repo, build):
    def module(parameter):
        return {"lamp/__init__.py": "".join(f"def f{n}({parameter}): ...\n" for n in range(20))}

    repo.commit("Start", module(""))
    repo.git("tag", "v1.0.0")
    sha = repo.commit("refactor: pass a logger", module("logger"))
    repo.git("tag", "v2.0.0")
    notes = as_markdown(build(repo).compare("v1.0.0", "v2.0.0"))
    assert "changes 20 APIs: `lamp.f0`" in notes
    assert sha[:10] in notes.partition("changes 20 APIs")[0]


def test_of_several_edits_to_a_signature_the_one_with_the_parameter_is_named(repo, build):
    repo.commit("Start", {"lamp/__init__.py": WICK.format("length")})
    repo.git("tag", "v1.0.0")
    repo.commit("Annotate", {"lamp/__init__.py": WICK.format("length: int")})
    unit = repo.commit("Measure", {"lamp/__init__.py": WICK.format("length: int, unit")})
    repo.commit("Annotate more", {"lamp/__init__.py": WICK.format("length: int, unit: str")})
    report = build(repo).compare("v1.0.0", "main")
    assert rows(report, "APIs", "name", "commit") == [("lamp.trim_wick", unit[:10])]


def test_a_headers_static_helpers_break_no_caller(repo, build):
    header = "static void %s(void) {}\nstatic void tidy(void) {}\n"
    header += "/* Call attach(). */\nstatic int attach(void) { shut(%s); tidy(); }\n"
    repo.commit("Start", {"include/lamp/loop.h": header % ("on_close", "on_close")})
    repo.git("tag", "v1.0.0")
    later = header % ("on_shut", "on_shut") + "static int detach(void) {}\n"
    repo.commit("Rename", {"include/lamp/loop.h": later})
    kg = build(repo)
    assert rows(kg.compare("v1.0.0", "main"), "APIs", "name", "what") == [("detach", "added")]
    assert fact(kg.show("attach"), "Status") == "exists"
