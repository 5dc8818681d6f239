"""A run loses no source, no record and no file of the user's."""

import shutil

import pytest

from commitkg.graph import CommitkgError, KnowledgeGraph
from commitkg.graph.errors import NoGraphError
from commitkg.ingest import Pasted, ingest, list_sources, remove_sources
from graphs import values
from histories import Repo, prose
from runs import run


@pytest.fixture
def graph(repo, tmp_path):
    repo.commit("Skeleton", {"README": prose("r")})
    return tmp_path / "graph"


def held(graph):
    return {source.name: source.commits for source in list_sources(graph)}


def subjects(graph):
    return values(KnowledgeGraph.open(graph), "?c a ck:Commit ; ck:subject ?x")


def prune(repo):
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")


def test_projects_from_one_template_stay_apart_even_if_one_is_gone(repo, graph, tmp_path):
    search = Repo(shutil.copytree(repo.path, tmp_path / "search"))
    repo.commit("Bill", {"bill.c": prose("b")})
    search.commit("Search", {"search.c": prose("s")})
    ingest(repo.path, graph)
    shutil.rmtree(repo.path)
    ingest(search.path, graph)
    assert held(graph) == {"project": 2, "search": 2}


def test_a_live_copy_neither_replaces_a_source_nor_takes_its_name(repo, graph, tmp_path):
    repo.git("remote", "add", "origin", "https://forge.example/ada/kit")
    copy = shutil.copytree(repo.path, tmp_path / "copy")
    repo.commit("Not pushed")
    ingest(repo.path, graph)
    assert "sources --remove kit`" in ingest([copy, repo.path], graph).notes[0]
    assert held(graph) == {"kit": 2, "kit-2": 1}


def test_a_folder_copied_with_its_graph_is_that_graphs_source(repo, graph, tmp_path):
    ingest(repo.path, repo.path / ".commitkg")
    copy = shutil.copytree(repo.path, tmp_path / "copy")
    ingest(copy, copy / ".commitkg")
    assert [source.location for source in list_sources(copy / ".commitkg")] == [str(copy)]
    ingest(repo.path, copy / ".commitkg")
    assert held(copy / ".commitkg") == {"project": 1, "project-2": 1}


def test_a_path_that_now_holds_another_project(repo, graph):
    ingest(repo.path, graph)
    shutil.rmtree(repo.path)
    Repo(repo.path).commit("Unrelated", {"x.c": prose("x")})
    assert "now holds another repository" in ingest(graph=graph).notes[0]
    ingest(repo.path, graph)
    Repo(repo.path).commit("More")
    ingest(graph=graph)
    assert held(graph) == {"project": 1, "project-2": 2}
    remove_sources(["project"], graph)
    assert subjects(graph) == ["More", "Unrelated"]


@pytest.mark.parametrize("moved", [False, True])
@pytest.mark.parametrize("what", ["message", "file"])
def test_a_history_rewritten_from_its_first_commit_is_the_same_source(repo, graph, what, moved):
    ingest(repo.path, graph)
    if what == "file":
        (repo.path / "README").write_text("Nothing secret.\n")
    repo.git("commit", "-qa", "--amend", "-m", "Reworded" if what == "message" else "Skeleton")
    prune(repo)
    summary = ingest(repo.path.rename(repo.path.with_name("moved")) if moved else repo.path, graph)
    assert (summary.new, summary.dropped, held(graph)) == (1, 1, {"project": 1})


def test_a_shallow_clone_that_moves_on_keeps_what_it_had(repo, build):
    def step(n):
        repo.commit(f"Step {n}", {f"part{n}.c": f"part {n}\n"})

    for n in range(4):
        step(n)
    clone = repo.clone("window", "--depth=3")
    build(clone)
    for n in range(4, 10):
        step(n)
        if n % 2:
            repo.git("-C", str(clone), "fetch", "-q", "--depth=3")
            repo.git("-C", str(clone), "reset", "-q", "--hard", "origin/main")
            kg = build(clone)
    commits = kg.table("commits")
    assert commits["subject"].to_list() == [f"Step {n}" for n in range(1, 10)]
    assert commits["main"].all() and commits.filter(subject="Step 3")["files"][0] == 1


def test_a_shallow_clone_does_not_cut_a_whole_history_short(repo, graph):
    repo.commit("Second")
    clone = repo.clone("work")
    ingest(clone, graph)
    shutil.rmtree(clone)
    ingest(repo.clone("work", "--depth=1"), graph)
    assert subjects(graph) == ["Second", "Skeleton"]


def test_a_standing_rev_is_shown_kept_by_updates_and_dropped_aloud(repo, graph):
    repo.git("branch", "stable")
    repo.commit("Next")
    ingest(repo.path, graph, revs=["stable"])
    assert "--rev stable" in run("sources", "--graph", graph).stdout
    assert ingest(graph=graph).commits == 1
    summary = ingest(repo.path, graph)
    assert summary.commits == 2 and "no longer read with --rev stable" in summary.notes[0]


def test_a_rolling_log_adds_up_and_keeps_the_fuller_account(repo, graph, tmp_path, monkeypatch):
    for n in range(1, 6):
        repo.commit(f"Step {n}", {f"{n}.c": prose(f"f{n}")})
    log = tmp_path / "recent.txt"
    for options in (["--stat", "HEAD~4..HEAD~2"], ["HEAD~3..HEAD"], ["-2", "HEAD~3"]):
        log.write_text(repo.git("log", *options))
        ingest(log, graph)
    log.unlink()
    for _ in ("as added up", "as another version reads the stored texts"):
        kg = KnowledgeGraph.open(graph)
        assert kg.table("commits")["subject"].to_list() == [f"Step {n}" for n in range(1, 6)]
        assert values(kg, "?f ck:path ?x") == ["2.c", "3.c"]
        assert held(graph) == {"recent.txt": 5}
        states = [source.state for source in list_sources(graph)]
        monkeypatch.setattr("commitkg.ingest.build.code_stamp", lambda: "another")
        ingest(graph=graph, rebuild=True)
        assert [source.state for source in list_sources(graph)] != states


def test_a_growing_log_is_stored_once(repo, graph, tmp_path):
    for n in range(2):
        repo.commit(f"Step {n}")
        (tmp_path / "log").write_text(repo.git("log"))
        ingest(tmp_path / "log", graph)
    assert len(list(graph.glob("sources/*/text*"))) == 1


@pytest.mark.parametrize(
    "names",
    [
        ["lock", "sources/thesis/ch1.tex", "snapshots/monday/db.sql"],
        ["manifest.json", "facts/figures.csv"],
        [".gitignore"],
        ["sources/survey/source.json"],
    ],
)
def test_a_users_folder_is_refused_untouched(repo, graph, names):
    for name in names:
        (graph / name).parent.mkdir(parents=True, exist_ok=True)
        (graph / name).write_text('{"format": 1, "name": "mine"}')
    before = sorted(graph.rglob("*"))
    with pytest.raises(CommitkgError, match="holds other things"):
        ingest(repo.path, graph)
    with pytest.raises(NoGraphError):
        KnowledgeGraph.open(graph)
    assert sorted(graph.rglob("*")) == before


def test_what_a_user_puts_in_a_graph_stays(repo, graph, tmp_path):
    ingest([repo.path.as_uri(), Pasted("note", b"1a2b3c4 Mend the pool\n")], graph)
    made = [*graph.glob("s*/*"), *graph.glob("facts/*"), *graph.glob("facts/*/*")]
    mine = [graph / ".gitignore", *(folder / "notes.md" for folder in made)]
    for folder in ("sources", "snapshots", "facts", "clones", "facts/commits"):
        mine += [graph / folder / name / "data.parquet.txt" for name in ("mine", "20240101")]
    mine.append(tmp_path / "elsewhere" / "commits.parquet")
    for file in mine:
        file.parent.mkdir(exist_ok=True)
        file.write_text("mine")
    (graph / "snapshots" / ("1" * 19)).symlink_to(tmp_path / "elsewhere")
    (graph / "manifest.json.new").symlink_to(mine[-1])
    remove_sources(["project"], graph)
    assert subjects(graph) == ["Mend the pool"]
    kept = [
        file.read_text() for file in graph.rglob("*") if file.name in {f.name for f in mine[:-1]}
    ]
    assert kept == ["mine"] * (len(mine) - 1) and mine[-1].read_text() == "mine"


@pytest.mark.parametrize("fault", ["url", "rev", "objects", "text"])
def test_one_bad_source_does_not_stop_the_others(repo, graph, tmp_path, fault):
    other, log = Repo(tmp_path / "other"), tmp_path / "other.log"
    other.commit("Other", {"o.c": prose("o")})
    other.git("branch", "stable")
    log.write_text(other.git("log"))
    bad = {"url": other.path.as_uri(), "text": log}.get(fault, other.path)
    ingest(bad, graph, revs=["stable"] if fault == "rev" else [])
    ingest(repo.path, graph)
    repo.commit("Next")
    log.write_text("Nothing to see.\n")
    other.git("branch", "-D", "stable")
    if fault == "url":
        shutil.rmtree(other.path)
    elif fault == "objects":
        lost = other.commit("Lost")
        other.commit("After it")
        (other.path / ".git" / "objects" / lost[:2] / lost[2:]).unlink()
    done = run("ingest", "--graph", graph)
    assert done.returncode == 1 and f"{bad} was skipped" in done.stderr
    assert subjects(graph) == ["Next", "Other", "Skeleton"]


def test_settings_outlast_their_folder_but_not_their_deletion(repo, graph):
    repo.commit("See case 4410", {"commitkg.toml": "[trackers.CASE]\npattern = 'case (\\d+)'\n"})

    def tickets(*sources, **options):
        ingest(sources, graph, **options)
        return values(KnowledgeGraph.open(graph), "?t a ck:Ticket ; rdfs:label ?x")

    assert tickets(repo.path) == ["CASE-4410"]
    moved = repo.path.rename(repo.path.with_name("moved"))
    assert tickets(rebuild=True) == ["CASE-4410"]
    (moved / "commitkg.toml").unlink()
    assert tickets(moved) == []
