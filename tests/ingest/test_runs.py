"""A graph over many runs: updates, rewrites, texts beside repositories, and removal."""

import random
import subprocess
import sys

import pytest

from commitkg.graph import CommitkgError, KnowledgeGraph
from commitkg.graph.rdf import store as rdf
from commitkg.ingest import Pasted, ingest, list_sources, remove_sources
from commitkg.ingest.layers import diffs
from graphs import pairs, shas, triples, values
from histories import ADA, BEN, Repo, prose


def fresh(folder, *sources):
    ingest(sources, folder)
    return KnowledgeGraph.open(folder)


def test_a_second_run_reads_only_what_is_new(repo, tmp_path, build, monkeypatch):
    repo.commit("One", {"a.c": prose("a")})
    first = build(repo)
    assert build(repo).snapshot.path == first.snapshot.path
    read, real = [], diffs.read_diffs
    monkeypatch.setattr(diffs, "read_diffs", lambda *args: read.extend(args[1]) or real(*args))
    new = repo.commit("Two", {"a.c": prose("a", 1)})
    summary = ingest(graph=tmp_path / "graph")
    assert (read, summary.commits, summary.new) == ([new], 2, 1)
    assert len(shas(first)) == 1, "an open graph stays as it was"


def test_diffs_are_added_to_a_graph_that_skipped_them(repo, build):
    repo.commit("One", {"a.c": 'char *x = getenv("KIT_TRACE");\n'})
    assert values(build(repo, diffs=False), "?c ck:adds/rdfs:label ?x") == []
    assert values(build(repo), "?c ck:adds/rdfs:label ?x") == ["KIT_TRACE"]


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_runs_equals_one_fresh_run(repo, tmp_path, build, monkeypatch, seed):
    monkeypatch.setattr(rdf, "MAX_PATCH", 99)  # always patch the store
    chance = random.Random(seed)
    repo.commit("Start", {"f0.c": prose("f0")})

    def edit(n):
        name = f"f{chance.randrange(4)}.c"
        text = prose(name, n) + f'getenv("KIT_OPTION_{chance.randrange(3)}");\n'
        message = f"KIT-{chance.randrange(10, 13)} - Edit {name}\n\nReviewed-by: {BEN}"
        repo.commit(
            message, {name: text}, author=chance.choice([ADA, BEN]), days=chance.randint(-2, 3)
        )

    def rename(n):
        old = chance.choice(sorted(repo.path.glob("*.c")))
        repo.commit("Move", {old.name: None, f"g{n}.c": old.read_text()})

    def rewrite(n):
        repo.git("reset", "-q", "--hard", chance.choice(repo.git("rev-list", "HEAD").split()))
        edit(n)

    def merge(n):
        repo.git("checkout", "-qb", f"topic{n}")
        edit(n)
        repo.git("checkout", "-q", "main")
        repo.git("merge", "-q", "--no-ff", "-m", "Merge", f"topic{n}")

    def mailmap(n):
        repo.commit("Map", {".mailmap": f"Benedict {n} <ben@example.org>\n"})

    steps = [
        edit,
        edit,
        edit,
        rename,
        rewrite,
        rewrite,
        merge,
        mailmap,
        lambda n: repo.git("tag", f"v{n}"),
    ]
    chance.shuffle(steps)
    for n, step in enumerate(steps):
        step(n)
        kg = build(repo)
    assert triples(kg) == triples(fresh(tmp_path / "fresh", repo.path))


def test_a_rewritten_copy_replaces_the_repository_but_a_fork_joins_it(repo, tmp_path, build):
    kept = repo.commit("Start", {"a.c": prose("a")})
    copy = Repo(repo.clone("copy"))
    repo.commit("Dropped", {"idea.c": prose("i")}, author=BEN)
    build(repo)
    new = copy.commit("Another way")
    away = repo.path.rename(tmp_path / "away")
    kg = build(copy)
    assert shas(kg) == sorted([kept, new])
    assert values(kg, "?p a ck:Person ; rdfs:label ?x") == ["Ada Quill"]
    away.rename(repo.path)
    copy.git("remote", "set-url", "origin", "https://forge.example/ada/kit")
    repo.git("remote", "add", "origin", "https://forge.example/ben/kit")
    build(copy)
    kg = build(repo)
    assert len(shas(kg)) == kg.table("commits").height == 3
    assert values(kg, f'?c ck:sha "{kept}" ; ck:repository/rdfs:label ?x') == ["kit", "project"]


@pytest.mark.parametrize("form", [["--oneline"], ["--stat", "--format=fuller"]])
def test_a_text_and_its_repository_are_one_history_in_either_order(repo, tmp_path, build, form):
    repo.commit("KIT-10 - One (#3)\n\nBody.", {"a.c": prose("a")})
    repo.commit("Two", {"a.c": prose("a", 1)}, author=BEN)
    text = Pasted("log", repo.git("log", *form).encode())
    build(text)
    kg = build(repo)
    fresh(tmp_path / "other", repo.path)
    assert triples(kg) == triples(fresh(tmp_path / "other", text))
    assert pairs(kg, "?c ck:source ?s ; ck:author/rdfs:label ?x ; ck:touches/ck:path ?y") == {
        ("Ada Quill", "a.c"),
        ("Ben Okafor", "a.c"),
    }
    assert len(shas(kg)) == 2


def test_a_file_that_now_holds_another_text_loses_nothing(repo, tmp_path, build):
    made = [repo.commit(f"Step {n}") for n in range(4)]
    path = tmp_path / "log.txt"
    for revisions, expected in [([made[1]], made[:2]), ([made[2]], made[:3]), (["-1"], made)]:
        path.write_text(repo.git("log", *revisions))
        assert shas(build(path)) == sorted(expected)
    assert [source.name for source in list_sources(tmp_path / "graph")] == ["log.txt", "log.txt-2"]


def test_a_folder_of_patches_shares_its_files(repo, tmp_path, build):
    for n in range(3):
        repo.commit(f"Step {n}", {"a.c": prose("a", n)})
    repo.git("format-patch", "-q", "--root", "-o", tmp_path / "series")
    (tmp_path / "series" / "notes.txt").write_text("Nothing here.")
    assert pairs(build(tmp_path / "series"), "?f ck:path ?x ; ck:changes ?y") == {("a.c", 3)}


def test_removing_a_source_deletes_its_facts(repo, tmp_path, build):
    other = Repo(tmp_path / "private")
    other.commit("Zanzibar", {"z.c": prose("z")}, author=BEN)
    sha = repo.commit("Start", {"a.c": prose("a")})
    graph = tmp_path / "graph"
    ingest([repo.path, other.path], graph)
    assert remove_sources(["private"], graph).dropped == 1
    assert shas(KnowledgeGraph.open(graph)) == [sha]
    assert not any(b"Zanzibar" in file.read_bytes() for file in graph.rglob("*") if file.is_file())
    with pytest.raises(CommitkgError, match="no source 'private'"):
        remove_sources(["private"], graph)


def test_new_settings_apply_to_stored_messages(repo, build):
    repo.commit("See case 4410")
    build(repo)
    (repo.path / "commitkg.toml").write_text(
        "[trackers.CASE]\npattern = 'case (\\d+)'\nurl = 'https://desk.example/{number}'\n"
    )
    assert pairs(build(repo), "?t rdfs:label ?x ; ck:url ?y") == {
        ("CASE-4410", "https://desk.example/4410")
    }


def test_many_small_runs_are_merged(repo, tmp_path, build, monkeypatch):
    monkeypatch.setattr("commitkg.ingest.store.parts.MAX_SMALL_PARTS", 2)
    for n in range(3):
        repo.commit(f"Step {n}", {"a.c": prose("a", n)})
        ingest([repo.path], tmp_path / "graph")
    assert len(list((tmp_path / "graph" / "facts" / "diffs").iterdir())) == 1
    assert len(list((tmp_path / "graph" / "snapshots").iterdir())) == 1
    assert pairs(build(rebuild=True), "?f ck:path ?x ; ck:changes ?y") == {("a.c", 3)}


def test_a_plain_script_needs_no_main_guard(repo, tmp_path):
    repo.commit("Start")
    script = tmp_path / "script.py"
    script.write_text("from commitkg.ingest import ingest\nprint(ingest(['project']).commits)\n")
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True) == "1\n"
    assert (tmp_path / ".commitkg" / ".gitignore").read_text() == "*\n"
