"""What may break, and functions in stories."""

import shutil
from difflib import unified_diff

import pytest

from commitkg.graph import KnowledgeGraph
from commitkg.ingest import ingest
from commitkg.ingest.change import from_range, from_working_tree
from commitkg.ingest.live.blocks import without_untouched_blocks
from histories import Repo
from reports import fact, rows

WICK = """import os


def trim(size):
    if os.getenv("LAMP_SHARP"):
        return 0
    return size


def soak(oil):
    return oil
"""
FILES = {
    "lamp/__init__.py": 'from ._light import light\n\n__all__ = ["light"]\n',
    "lamp/_wick.py": WICK,
    "lamp/_light.py": "from ._care import tend\n\n\ndef light():\n    tend()\n",
    "lamp/_care.py": (
        "import os\n\nfrom ._wick import soak, trim\n\n\ndef tend():\n    trim(1)\n\n\n"
        "def mend():\n    trim(2)\n\n\n"
        'def fill():\n    if os.getenv("LAMP_THIRSTY"):\n        soak(1)\n'
    ),
    "lamp/_shade.py": (
        "class Shade:\n    def dim(self):\n        pass\n\n\n"
        "class Silk(Shade):\n    def dim(self):\n        return 1\n\n\n"
        "def lower(shade: Shade):\n    shade.dim()  # not trim()\n"
    ),
    "tests/test_light.py": "from lamp import light\n\n\ndef test_light():\n    light()\n",
    "tests/test_oil.py": "from lamp._care import fill\n\n\ndef test_fill():\n    fill()\n",
    "notes.txt": "Trim the wick.\n",
}


def write(folder):
    repo = Repo(folder / "lamp")
    repo.commit("Start", FILES)
    ingest([repo.path], folder / "graph")
    return repo, KnowledgeGraph.open(folder / "graph")


@pytest.fixture(scope="module")
def lamp(tmp_path_factory):
    return write(tmp_path_factory.mktemp("lamp"))[1]


@pytest.fixture
def own(tmp_path):
    return write(tmp_path)


def bare(names):
    return [name.rpartition(".")[2] for name in names]


def edit(repo, path, old, new):
    file = repo.path / path
    file.write_text(file.read_text().replace(old, new))


def test_a_file_stands_for_all_that_it_has(lamp):
    tables = lamp.impact(["lamp/_wick.py"]).tables()
    callers = dict(
        zip(bare(tables["callers"]["caller"]), tables["callers"]["distance"], strict=True)
    )
    assert callers == {"tend": 1, "mend": 1, "fill": 1, "light": 2, "test_fill": 2, "test_light": 3}
    assert tables["importers"].filter(distance=1)["file"].to_list() == ["lamp/_care.py"]
    assert set(tables["tests"]["file"]) == {"tests/test_light.py", "tests/test_oil.py"}
    why = dict(zip(bare(tables["symbols"]["name"]), tables["symbols"]["why"], strict=True))
    assert why.keys() == {"light", "LAMP_SHARP", "LAMP_THIRSTY"}
    assert bare(why["light"].split(" > ")) == ["light", "tend", "trim"]


def test_a_diff_stands_for_its_functions(own):
    repo, kg = own
    edit(repo, "lamp/_wick.py", "return size", "return size + 1")
    for change in ({"files": from_working_tree(repo.path)}, {"diff": repo.git("diff") + "\n"}):
        tables = kg.impact(**change).tables()
        assert tables["functions"]["function"].to_list() == ["trim"]
        assert sorted(bare(tables["callers"]["caller"])) == ["light", "mend", "tend", "test_light"]
        assert tables["tests"]["file"][0] == "tests/test_light.py"
        assert "LAMP_THIRSTY" not in tables["symbols"]["name"]
        assert tables["importers"].is_empty() and tables["left_alone"].is_empty()


def test_a_changed_signature_names_the_callers_that_were_left_alone(own):
    repo, kg = own
    edit(repo, "lamp/_wick.py", "trim(size)", "trim(size, blade)")
    edit(repo, "lamp/_care.py", "trim(1)", "trim(1, None)")
    plain_diff = "\n".join(line for line in repo.git("diff").split("\n") if line[:6] != "index ")
    answers = [kg.impact(from_working_tree(repo.path)), kg.impact(diff=plain_diff + "\n")]
    repo.commit("Choose the blade")
    ingest([repo.path], kg.snapshot.graph)
    later = KnowledgeGraph.open(kg.snapshot.graph)
    answers += [later.impact(from_range(repo.path, "HEAD^!")), later.impact(diff=plain_diff + "\n")]
    for answer in answers:
        [left] = answer.tables()["left_alone"].to_dicts()
        assert (bare([left["caller"]]), left["file"], left["line"]) == (
            ["mend"],
            "lamp/_care.py",
            11,
        )
        assert "blade" in left["now"] and "leaves 1 caller alone" in answer.may_break()


def test_a_removed_function_and_a_repository_that_is_gone(own):
    repo, kg = own
    edit(repo, "lamp/_wick.py", "\n\ndef soak(oil):\n    return oil\n", "")
    diff = repo.git("diff") + "\n"
    assert kg.impact(diff=diff).tables()["left_alone"]["now"].to_list() == ["removed"]
    shutil.rmtree(repo.path)
    tables = kg.impact(diff=diff).tables()
    assert "fill" in bare(tables["callers"]["caller"]) and tables["left_alone"].is_empty()


def test_a_prototype_stands_for_its_function(repo, build):
    repo.commit(
        "Start",
        {
            "wick.h": "int trim_wick(int size);\n",
            "wick.c": '#include "wick.h"\nint trim_wick(int size) { return size; }\n',
            "lamp.c": '#include "wick.h"\nint tend(void) { return trim_wick(1); }\n',
        },
    )
    kg = build(repo)
    edit(repo, "wick.h", "int size", "int size, int blade")
    tables = kg.impact(from_working_tree(repo.path)).tables()
    assert tables["left_alone"].select("caller", "file").rows() == [("tend", "lamp.c")]
    assert sorted(tables["importers"]["file"]) == ["lamp.c", "wick.c"]


def test_a_flag_or_a_function_starts_from_its_users(lamp):
    tables = lamp.impact(["LAMP_THIRSTY"]).tables()
    assert bare(tables["callers"]["caller"]) == ["test_fill"]
    assert tables["symbols"]["name"].to_list() == ["LAMP_THIRSTY"]
    assert bare(lamp.impact(["Silk.dim"]).tables()["callers"]["caller"]) == ["lower"]


def test_no_structure_is_not_no_risk(lamp):
    assert lamp.impact(["notes.txt"]).may_break().startswith("Unknown")
    assert lamp.impact(["lamp/_shade.py"]).may_break().startswith("No caller")


def test_a_widely_used_header_is_summed_up_by_folder(repo, build):
    users = {f"{top}/part{n}.c": '#include "../base.h"\n' for top in "ab" for n in range(12)}
    repo.commit("Start", users | {"base.h": "#define SIZE 4\n"})
    report = build(repo).impact(["base.h"]).report()
    assert fact(report, "May break") == "24 direct importers."
    assert rows(report, "Dependent files", "folder", "direct") == [("a", 12), ("b", 12)]
    assert report.tables()["importers"].height == 10


def test_stories_and_saved_queries_agree(lamp):
    story = lamp.show("_wick.trim")
    assert fact(story, "Defined in") == "lamp/_wick.py:4"
    callers = sorted(story.tables()["callers"]["caller"])
    assert bare(callers) == ["mend", "tend"]
    assert [row.caller for row in lamp.query("function-callers", {"function": "trim"})] == callers
    importers = sorted(lamp.show("lamp/_care.py").tables()["imported_by"]["file"])
    assert importers == ["lamp/_light.py", "tests/test_oil.py"]
    assert [row.importer for row in lamp.query("file-importers", {"file": "_care.py"})] == importers
    assert fact(lamp.show("lamp", kinds=["folder"]), "Imported by") == "2 files, 2 of them tests"
    assert bare(lamp.show("dim").tables()["definitions"]["name"]) == ["dim", "dim"]
    assert "lamp/_wick.py:4" in lamp.search("trim")["detail"][0]


def test_only_the_blocks_that_a_diff_leaves_alone_are_skipped(repo, build):
    def source(size):
        return (
            "class Wick {\n  int soak() {\n    return 1;\n  }\n\n"
            f"  int trim({size})\n  {{\n    return 2;\n  }}\n\n"
            "  int tend() {\n    return trim(3) + soak();\n  }\n}\n"
        )

    repo.commit("Start", {"Wick.java": source("int size")})
    kg = build(repo)
    edit(repo, "Wick.java", "int size", "long size")
    change = from_working_tree(repo.path)
    shown = without_untouched_blocks(source("int size").splitlines(), change.edits[0].hunks)
    assert [line.strip() for line in shown if "return" in line] == ["return 2;"]
    tables = kg.impact(change).tables()
    assert tables["functions"]["function"].to_list() == ["trim"]
    assert bare(tables["left_alone"]["caller"]) == ["tend"]


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("trim(size)", "trim(size, blade)", ["lamp/_care.py"]),
        ("def soak(oil):\n    return oil\n", "", ["lamp/_care.py"]),
        ("trim(size)", "trim(size, blade=None)", []),
        ("trim(size)", "trim(size, *blades)", []),
        ("def soak(oil):\n    return oil\n", "soak = str\n", []),
    ],
)
def test_calls_that_cannot_work_lead_the_verdict(lamp, old, new, broken):
    lines = (text.splitlines(keepends=True) for text in (WICK, WICK.replace(old, new)))
    answer = lamp.impact(diff="".join(unified_diff(*lines, "a/lamp/_wick.py", "b/lamp/_wick.py")))
    assert answer.broken == broken
    assert answer.verdict.startswith("The change breaks calls in lamp/_care.py.") == bool(broken)
