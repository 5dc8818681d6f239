import polars as pl
import pytest

from commitkg.ingest.code.idioms import git_options
from commitkg.ingest.code.patches import scan_patches
from commitkg.ingest.schema import Definitions
from commitkg.ingest.sources.git.patches import split_patches


def scan(path, patch):
    return scan_patches(pl.DataFrame({"key": "k", "path": path, "patch": patch}))


def changes(path, patch):
    return set(scan(path, patch)["definitions"].select("name", "default", "count").rows())


def test_a_new_default_is_one_definition_lost_and_one_gained():
    patch = '@@ -1 +1 @@\n-option(OIL "x" OFF)\n+option(OIL "x" ON)\n'
    assert changes("CMakeLists.txt", patch) == {("OIL", "OFF", -1), ("OIL", "ON", 1)}


def test_moved_and_context_lines_change_nothing():
    patch = '@@ -1,2 +1 @@\n getenv("A_B");\n-getenv("C_D");\n@@ -9,0 +9 @@\n+  getenv("C_D");\n'
    assert changes("a.c", patch) == set()


def test_context_supplies_the_name():
    patch = '@@ -1,2 +1,2 @@\n option(OIL "x"\n-  OFF)\n+  ON)\n'
    assert changes("CMakeLists.txt", patch) == {("OIL", "OFF", -1), ("OIL", "ON", 1)}


def test_a_header_supplies_the_name_only_for_a_lone_argument():
    header = "@@ -2 +2 @@ DEFINE_bool(glow,\n"
    lone = changes("a.cc", header + "-  false,\n+  true,\n")
    assert lone == {("--glow", "false", -1), ("--glow", "true", 1)}
    assert changes("a.cc", header + '-  "Old help");\n+  "New help");\n') == set()


def test_commenting_a_definition_out_removes_it():
    assert changes("a.c", '@@ -1 +1 @@\n-getenv("A_B");\n+// getenv("A_B");') == {("A_B", None, -1)}


@pytest.mark.parametrize(
    ("path", "patch", "names"),
    [
        ("a.cpp", "@@ -2 +2 @@ bool Lamp::light(int n) {\n-  a();\n+  b();\n", ["Lamp::light"]),
        ("a.c", "@@ -2,0 +3,2 @@ int above(void)\n+\n+static char *fresh(void)\n", ["fresh"]),
        ("a.c", "@@ -2 +2 @@ struct lamp {\n-  int a;\n+  if (a)\n", []),
        ("a.h", "@@ -0,0 +1 @@\n+Status (*on_light)(int);\n", []),
        ("a.js", "@@ -0,0 +1,2 @@\n+\tasync dim(n) {\n+\t\tif (n) {\n", ["dim"]),
        ("a.go", "@@ -2 +2 @@ func (l *Lamp) Dim() {\n-\ta()\n+\tb()\n", ["Dim"]),
        ("tests/a.py", "@@ -0,0 +1 @@\n+    def test_glow(self):\n", ["test_glow"]),
    ],
)
def test_functions(path, patch, names):
    assert scan(path, patch)["functions"]["name"].to_list() == names


def test_git_names_the_indented_method(repo):
    code = "class A {\n    public int glow() {\n        a();\n        return %d;\n    }\n}\n"
    repo.commit("One", {"A.java": code % 1})
    repo.commit("Two", {"A.java": code % 2})
    patches = split_patches(repo.git(*git_options(), "diff", "-U0", "HEAD~"))
    assert scan_patches(patches.with_columns(key=pl.lit("k")))["functions"]["name"].to_list() == [
        "glow"
    ]


def test_other_files_are_left_alone():
    found = scan("README.md", '@@ -0,0 +1 @@\n+getenv("A_B")\n')["definitions"]
    assert found.is_empty()
    assert found.schema == pl.Schema(Definitions.COLUMNS)
