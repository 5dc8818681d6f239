"""The code at the tip, from ingest to triples."""

from commitkg.graph.schema import Calls, Declarations, Imports
from commitkg.ingest import ingest, parsing
from commitkg.ingest.layers import outlines
from histories import Repo
from runs import holders

LAMP = {
    "include/lamp/lamp.h": "LAMP_EXPORT int lamp_light(int level);\nint lamp_dim(void);\n"
    "inline int lamp_light(int level, int tint) { return 0; }\n",
    "lamp.c": '#include "lamp/lamp.h"\nstatic int spark(void) { return 1; }\n'
    "int lamp_light(int level) {\n  spark();\n  return spark();\n}\n",
}


def test_imports_and_calls_join_repositories_and_a_public_function_is_its_api(repo, build):
    repo.commit("Add the lamp", LAMP)
    room = Repo(repo.path.parent / "room")
    room.commit("Light it", {"room.cpp": "#include <lamp/lamp.h>\nint lit = lamp_light(2);\n"})
    kg = build(repo, room)
    calls = kg.snapshot.table(Calls).sort("line").select("caller", "callee", "line", "count")
    assert calls.rows() == [
        ("file/room/room.cpp", "api/lamp_light", 2, 1),
        ("api/lamp_light", f"function/{repo.path.name}/lamp.c/spark", 4, 2),
    ]
    assert kg.snapshot.table(Imports)["target"].str.ends_with("lamp.h").to_list() == [True, True]
    found = kg.query("""SELECT ?f {
        ?f a ck:Api, ck:Function ; ck:name "lamp_light" ; ck:definedIn/ck:path "lamp.c" .
        ?file ck:path "room.cpp" ; ck:calls ?f ; ck:imports ?header .
        ?header ^ck:declaredIn/ck:name "lamp_dim" }""")
    assert len(found) == 1


def test_an_update_parses_only_new_blobs_and_forgets_those_that_left(repo, tmp_path, monkeypatch):
    graph, parsed, parse = tmp_path / "graph", [], parsing.parse
    repo.commit("Start", {"a.py": "def a(): only_called_once()\n", "b.py": "def b(): ...\n"})
    ingest([repo.path], graph)
    stored = outlines.OutlineLayer(graph, None).parts

    def noting(reader, source, **extent):
        parsed.append(source)
        return parse(reader, source, **extent)

    monkeypatch.setattr(parsing, "parse", noting)
    repo.commit("Change one", {"a.py": "def a(): ...\n", "copy.py": "def b(): ...\n"})
    ingest([repo.path], graph)
    assert parsed == [b"def a(): ...\n"]
    assert stored.index().height == 2
    assert not holders(graph / "facts" / "outlines", "only_called_once")


def test_vendored_code_can_be_called_and_calls_once_it_is_moved_into_the_product(repo, build):
    wick = "def trim(): cut()\ndef cut(): ...\n"
    lamp = "from vendor.wick import trim\ndef light(): trim()\n"
    repo.commit("Start", {"vendor/wick.py": wick, "lamp.py": lamp, "a.min.js": "function a(){}"})
    snapshot = build(repo).snapshot
    assert sorted(snapshot.table(Declarations)["name"]) == ["cut", "light", "trim"]
    assert snapshot.table(Calls).height == 1
    repo.commit("Adopt it", {"wick.py": wick})
    calls = build(repo).snapshot.table(Calls)
    assert calls.filter(file=f"file/{repo.path.name}/wick.py").height == 1


def test_a_skipped_file_gets_a_note(repo, tmp_path):
    repo.commit("Start", {"deep.py": "x = " + "[" * 3000 + "]" * 3000, "a.py": "def a(): ...\n"})
    (note,) = ingest([repo.path], tmp_path / "graph").notes
    assert note.endswith("nested over 1,000 levels deep was not parsed: deep.py.")


def test_without_diffs_nothing_is_parsed(repo, build):
    repo.commit("Add the lamp", LAMP)
    assert build(repo, diffs=False).snapshot.table(Declarations).is_empty()
