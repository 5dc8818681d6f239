"""An update reads and resolves only what an edit can affect, and gives what a new graph would."""

import random
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from commitkg.graph.schema import Calls, Declarations, Imports, Symbols, Usages
from commitkg.graph.snapshot import Snapshot
from commitkg.graph.table import TableSet
from commitkg.ingest import ingest, tip_state
from commitkg.ingest.code import resolving
from commitkg.ingest.code.structure.parse import parse
from commitkg.ingest.code.structure.tree import READERS
from commitkg.ingest.layers.resolved import ResolvedLayer, start_resolving
from commitkg.ingest.schema import ResolvedCalls, Tree
from commitkg.ingest.sources.git.command import Git
from commitkg.ingest.sources.git.objects import read_tree

HEADERS = ["a.h", "b.h", "lib/a.h", "lib/c.h", "d.h"]
SOURCES = ["a.cpp", "b.cpp", "lib/c.cpp", "lib/d.c", "tests/e.cpp", "f.c"]
TYPES = ["Lamp", "Wick", "Oil", "Jar"]
FUNCTIONS = ["kindle", "quench", "refill", "polish", "unhook", "rattle"]
LINES = [
    '#include "{header}"',
    '#include "{header}"',
    "{T} *{f}();",
    "int {f}(int a, int b = 0);",
    "int {f}() {{ return {g}(); }}",
    "static int {f}(int a) {{ return {g}(a, 1); }}",
    "void use{n}({T} *it) {{ it->{f}()->{g}(); }}",
    "void ask{n}() {{ unknown->{f}(); {T}(); table.{g}_fn(); }}",
    "void run{n}() {{ {f}()->part->{g}(); shared->{f}(); }}",
    "struct {T} {{ {T}(); {U} *{f}(); {U} *part; void own() {{ {g}(); }} }};",
    "struct {T} : {U} {{ int {f}() {{ return {g}(); }} }};",
    "{U} *{T}::{f}() {{ return part->{g}(); }}",
    "typedef {T} {U};",
    "extern {T} *shared;",
    "#define {f}(x) {g}(x)",
    "void fill{n}() {{ table.{f}_fn = {f}; }}",
    "",
]
SCOPED = [
    "namespace shed {{ int {f}(); }}",
    "namespace shed {{ struct {T} {{ int {f}(); }}; }}",
    "using namespace shed;",
    "using shed::{f};",
    "void far{n}() {{ shed::{f}(); }}",
]


def random_line(rng, lines):
    (t, u), (f, g) = rng.sample(TYPES, 2), rng.sample(FUNCTIONS, 2)
    return rng.choice(lines).format(
        header=rng.choice(HEADERS), T=t, U=u, f=f, g=g, n=rng.randrange(9)
    )


def resolved(files, outlines, earlier=None):
    rows = []
    for path, lines in files.items():
        reader, source = "c" if path.endswith(".c") else "cpp", "\n".join(lines) + "\n"
        key = f"{reader}:{source}"
        if key not in outlines:
            outlines[key] = parse(READERS[reader], source.encode()).outline.to_json()
        rows.append(("lamp", path, key, ""))
    listed = pl.DataFrame(rows, ["repository", "path", "outline", "edition"], orient="row")
    with ThreadPoolExecutor(1) as pool:
        return start_resolving(pool, "c", listed, outlines, earlier).result()


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 33])
def test_resolving_after_random_edits_gives_what_resolving_anew_does(seed):
    rng, outlines = random.Random(seed), {}
    lines = LINES + SCOPED if seed % 4 == 0 else LINES
    files = {path: [random_line(rng, lines) for _ in range(5)] for path in HEADERS + SOURCES}
    earlier, calls = resolved(files, outlines), 0
    for _ in range(30):
        path = rng.choice(HEADERS + SOURCES)
        if path in files and rng.random() < 0.1:
            del files[path]
        else:
            own = files.setdefault(path, [])
            at = rng.randint(0, len(own))
            own[at : at + rng.randint(0, 1)] = [random_line(rng, lines)]
        earlier, anew = resolved(files, outlines, earlier), resolved(files, outlines)
        for table in ResolvedLayer.TABLES:
            assert earlier[table].equals(anew[table])
        calls += anew[ResolvedCalls].height
    assert calls


def test_only_the_files_that_an_edit_can_affect_are_resolved_again(monkeypatch):
    files = {
        "a.h": ["int kindle();", "int quench();"],
        "a.c": ['#include "a.h"', "int kindle() { return 0; }"],
        "kindles.c": ['#include "a.h"', "int one() { return kindle(); }"],
        "quenches.c": ['#include "a.h"', "int two() { return quench(); }"],
    }
    outlines, asked, calls_in = {}, [], resolving.calls_in
    earlier = resolved(files, outlines)
    monkeypatch.setattr(
        resolving, "calls_in", lambda each, file: asked.append(file.path) or calls_in(each, file)
    )
    files["a.c"].insert(1, "int quench() { return 1; }")
    resolved(files, outlines, earlier)
    assert asked == ["a.c", "quenches.c"]


@pytest.mark.parametrize("seed", range(2))
def test_scanning_after_random_edits_gives_what_scanning_anew_does(repo, seed):
    rng, git, earlier = random.Random(seed), Git(repo.path), None
    lines = ['int a = getenv("{}");', "int b = {};", "// {}", "Give --{}.", "#define X_{} 1"]
    names = ["LAMP_OIL", "LAMP_OIL_MAX", "LAMP_WICK"]
    for _ in range(10):
        path = rng.choice(["a.c", "b.c", "tests/c.c", "docs/d.md"])
        text = "\n".join(rng.choice(lines).format(rng.choice(names)) for _ in range(3))
        repo.commit("Edit", {path: f"{text}\n// {rng.random()}\n"})
        tree = read_tree(git, "HEAD")
        scanned, anew = tip_state.scan_tip(git, tree, earlier), tip_state.scan_tip(git, tree)
        for table in tip_state.SCANNED:
            assert scanned[table].equals(anew[table])
        earlier = scanned | TableSet({Tree: tree})


def test_an_updated_graph_has_the_code_of_a_new_one(repo, tmp_path, monkeypatch):
    repo.commit(
        "Start",
        {
            "a.h": "int kindle(void);\n",
            "a.c": '#include "a.h"\nint kindle(void) { return 0; }\n',
            "b.c": '#include "a.h"\nint use(void) { return kindle() + LAMP_OIL; }\n',
            "c.py": "def one(): two()\ndef two(): ...\n",
        },
    )
    ingest(repo.path, tmp_path / "updated")
    read, read_blobs = [], tip_state.read_blobs
    monkeypatch.setattr(
        tip_state, "read_blobs", lambda git, blobs: read.extend(blobs) or read_blobs(git, blobs)
    )
    asked, calls_in = [], resolving.calls_in
    monkeypatch.setattr(
        resolving, "calls_in", lambda each, file: asked.append(file.path) or calls_in(each, file)
    )
    first = "static int first(void) { return 1; }\nint kindle(void) { return first(); }\n"
    repo.commit("Add a function", {"a.c": '#include "a.h"\n' + first})
    ingest(repo.path, tmp_path / "updated")
    assert (len(read), asked) == (1, ["a.c"])
    repo.commit("Add a flag", {"0.c": 'char *oil(void) { return getenv("LAMP_OIL"); }\n'})
    for graph in ("updated", "new"):
        ingest(repo.path, tmp_path / graph)
    updated, new = (Snapshot(tmp_path / graph) for graph in ("updated", "new"))
    assert new.table(Calls).height == 3
    assert new.table(Usages).filter(symbol="flag/LAMP_OIL").height == 2
    for table in (Declarations, Imports, Calls, Symbols, Usages):
        assert updated.table(table).equals(new.table(table))
