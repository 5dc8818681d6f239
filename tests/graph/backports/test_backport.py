"""Whether a ref needs a fix, and the picks that take it there."""

import json
import os
import shutil

import pytest
from projects import Project
from typer.testing import CliRunner

from commitkg.graph import CommitkgError
from commitkg.graph.backports import planning, prerequisites
from commitkg.ingest import Pasted
from commitkg.ui.cli import application
from histories import prose
from reports import fact


@pytest.fixture
def project(repo):
    return Project(repo)


def shas(items):
    return [item.sha for item in items]


def test_a_fix_that_applies_alone_has_no_prerequisite(project, build):
    project.edit("feat: near", a=[8])
    fix = project.edit("fix: crash", project.start, a=[10])
    found = build(project.repo).backport(fix, "stable")
    assert (found.state, shas(found.picks), found.conflicts) == ("needed", [fix], [])
    project.run(found)


def test_prerequisites_are_followed_into_other_files_and_pruned(project, build):
    deep = project.edit("feat: deep", b=[20])
    project.edit("feat: far", a=[30], b=[2])
    near = project.edit("feat: near", a=[11], b=[20])
    project.edit("feat: nearly", a=[8])
    fix = project.edit("fix: crash", project.start, a=[10])
    found = build(project.repo).backport(fix, "stable")
    assert shas(found.picks) == [deep, near, fix]
    assert [pick.prerequisite for pick in found.picks] == [True, True, False]
    assert found.conflicts == ["a.c"]
    project.run(found)


def test_a_chain_longer_than_the_rounds_of_the_search_is_found(project, build, monkeypatch):
    monkeypatch.setattr(planning, "ROUNDS", 6)
    chain = [project.edit(f"feat: step {n}", a=[2 * n, 2 * n + 2]) for n in range(9)]
    project.edit("feat: elsewhere", a=[35])
    fix = project.edit("fix: crash", project.start, a=[18])
    found = build(project.repo).backport(fix, "stable")
    assert shas(found.picks) == [*chain, fix]
    project.run(found)


def test_a_conflict_in_a_lock_file_is_resolved_without_its_lines(project, build, monkeypatch):
    monkeypatch.setattr(prerequisites, "FEW_EDITS", 2)
    repo = project.repo
    chain = [repo.commit(f"chore: update {n}", {"Cargo.lock": f"version {n}\n"}) for n in range(6)]
    (repo.path / "Cargo.lock").write_text("version 6\n")
    fix = project.edit("fix: crash", project.start, a=[10])
    found = build(repo).backport(fix, "stable")
    assert shas(found.picks) == [*chain, fix]


def test_a_port_that_applies_is_offered_where_the_fix_conflicts(project, build):
    repo = project.repo
    needed = project.edit("feat: needed", a=[11])
    fix = project.edit("fix: crash", project.start, a=[10])
    repo.git("checkout", "-qb", "other", "stable")
    port = project.edit(f"fix: crash\n\n(cherry picked from commit {fix})", a=[10])
    repo.git("checkout", "-q", "main")
    found = build(repo).backport(fix, "stable")
    assert (shas(found.picks), found.port_that_applies) == ([needed, fix], port)
    assert port[:10] in fact(found.report(), "Another way")


def test_a_port_is_no_prerequisite_and_a_ported_fix_is_present(project, build):
    first = project.edit("feat: first", a=[10])
    second = project.edit("feat: second", a=[10])
    fix = project.edit("fix: crash", project.start, a=[10])
    project.on_stable("cherry-pick", "-x", first)
    found = build(project.repo).backport(fix, "stable")
    assert shas(found.picks) == [second, fix]
    project.run(found)
    found = build(project.repo).backport(fix, "stable")
    port = project.repo.git("rev-parse", "stable")
    assert (found.state, found.picks, found.present_as) == ("present", [], [port])


def test_work_that_was_reverted_is_not_picked(project, build):
    project.repo.git("revert", "--no-edit", project.edit("feat: mistake", a=[10]))
    needed = project.edit("feat: needed", a=[20])
    fix = project.edit("fix: crash", project.start, a=[10, 20])
    assert shas(build(project.repo).backport(fix, "stable").picks) == [needed, fix]


def test_a_file_is_followed_through_a_rename(project, build):
    needed = project.edit("feat: needed", a=[10])
    project.repo.git("mv", "a.c", "c.c")
    project.repo.commit("refactor: rename")
    fix = project.edit("fix: crash", project.start, c=[10])
    found = build(project.repo).backport(fix, "stable")
    assert shas(found.picks) == [needed, fix]
    project.run(found)


def test_a_file_added_to_a_renamed_folder_needs_the_rename(repo, build):
    start = repo.commit("feat: start", {"src/a.c": prose("a"), "top.c": "int top;\n"})
    repo.git("branch", "stable")
    repo.git("mv", "src", "core")
    moved = repo.commit("refactor: rename")
    files = {"core/new.c": prose("new"), "top.c": "long top;\n"}
    fix = repo.commit(f"fix: crash\n\nFixes: {start[:12]}", files)
    assert shas(build(repo).backport(fix, "stable").picks) == [moved, fix]


def test_a_ref_without_the_origin_is_unaffected(project, build):
    origin = project.edit("feat: risky", a=[10])
    fix = project.edit("fix: crash", origin, a=[10])
    found = build(project.repo).backport(fix, "stable")
    assert (found.state, found.picks, found.command) == ("unaffected", [], None)
    assert shas(found.would_take) == [origin, fix]


def test_a_doubtful_origin_gives_unknown_and_a_plan(project, build):
    old = project.edit("feat: old", a=[10])
    project.repo.git("branch", "-f", "stable", old)
    new = project.edit("feat: new", a=[20])
    fix = project.edit("fix: crash", a=[10, 20])
    found = build(project.repo).backport(fix, "stable")
    assert (found.state, shas(found.picks)) == ("unknown", [new, fix])


def test_a_conflict_with_the_branchs_own_work_gives_no_plan(project, build):
    project.edit("feat: elsewhere", a=[30])
    fix = project.edit("fix: crash", project.start, a=[10], b=[10])
    project.repo.git("checkout", "-q", "stable")
    project.edit("feat: ours", a=[10])
    project.repo.git("checkout", "-q", "main")
    found = build(project.repo).backport(fix, "stable")
    assert (found.state, found.picks, found.command) == ("needed", [], None)
    assert found.report().tables()["conflicts"]["path"].to_list() == found.conflicts == ["a.c"]


def test_a_conflict_in_a_changelog_is_no_plan_but_is_told_apart(project, build):
    repo = project.repo
    (repo.path / "NEWS").write_text("Next\n")
    needed = project.edit("feat: needed", a=[10])
    fix = project.edit("fix: crash", project.start, a=[10])
    repo.git("checkout", "-q", "stable")
    repo.commit("Release", {"NEWS": "1.0\n"})
    repo.git("checkout", "-q", "main")
    found = build(repo).backport(fix, "stable")
    assert (found.picks, found.command, shas(found.but_for_documents)) == ([], None, [needed, fix])


def test_a_merge_is_picked_whole_and_a_ticket_by_its_commits(project, build):
    repo = project.repo
    needed = project.edit("feat: needed", a=[11])
    repo.git("checkout", "-qb", "topic")
    parts = [project.edit(f"fix: APP-7 part {n}", project.start, a=[n]) for n in (10, 20)]
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--no-ff", "-m", "Merge pull request #5 from ada/topic", "topic")
    merge, kg = repo.git("rev-parse", "HEAD"), build(repo)
    assert shas(kg.backport("APP-7", "stable").picks) == [needed, *parts]
    found = kg.backport(merge, "stable")
    assert shas(found.picks) == [needed, merge]
    project.run(found)


def test_side_branches_that_conflict_are_taken_by_their_merge(project, build):
    repo = project.repo
    left = project.edit("feat: left", a=[10])
    repo.git("checkout", "-qb", "topic", project.start)
    project.edit("feat: right", a=[11])
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--no-commit", "-s", "ours", "topic")
    merge = project.edit("feat: right", a=[11])
    fix = project.edit("fix: crash", project.start, a=[10, 11])
    found = build(repo).backport(fix, "stable")
    assert shas(found.picks) == [left, merge, fix]
    project.run(found)


def test_a_merge_that_overwrites_an_edit_needs_that_edit(project, build):
    repo = project.repo
    repo.git("checkout", "-qb", "first")
    project.edit("feat: apart", b=[30])
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--no-ff", "-m", "Merge the first", "first")
    overwritten = project.edit("feat: left", a=[10])
    repo.git("checkout", "-qb", "topic", project.start)
    project.edit("fix: crash", project.start, a=[10])
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-X", "theirs", "-m", "Merge the topic", "topic")
    merge = repo.git("rev-parse", "HEAD")
    found = build(repo).backport(merge, "stable")
    assert shas(found.picks) == [overwritten, merge]


def test_follow_ups_are_the_later_fixes_that_the_ref_lacks(project, build):
    needed = project.edit("feat: needed", a=[10])
    fix = project.edit("fix: crash", project.start, a=[10])
    of_needed = project.edit("fix: one", needed, b=[5])
    of_fix = project.edit("fix: two", fix, b=[15])
    in_turn = project.edit("fix: three", of_fix, b=[25])
    project.on_stable("cherry-pick", "-x", project.edit("fix: ported", fix, b=[35]))
    found = build(project.repo).backport(fix, "stable").follow_ups
    assert [(f.sha, f.of) for f in found] == [(of_needed, needed), (of_fix, fix), (in_turn, of_fix)]


@pytest.mark.parametrize(
    ("ending", "helper", "main"),
    [
        ("c", "int {}(int x)\n{{\n  return x;\n}}\n", "int main(void)\n{{\n{}  return 0;\n}}\n"),
        ("py", "def {}(x):\n  return x\n", "def main():\n{}  return 0\n"),
    ],
)
def test_a_call_to_a_function_that_the_ref_lacks(repo, build, ending, helper, main):
    util, app, own = (f"{name}.{ending}" for name in ("util", "app", "own"))
    start = repo.commit("feat: start", {util: helper.format("old"), app: main.format("")})
    repo.git("branch", "stable")
    repo.commit("feat: clamp", {util: helper.format("old") + helper.format("clamp")})
    calls = "  clamp(1);\n  old(2);\n  abs(3);\n  brought(4);\n"
    files = {app: main.format(calls), own: helper.format("brought")}
    fix = repo.commit(f"fix: crash\n\nFixes: {start[:12]}", files)
    found = build(repo).backport(fix, "stable")
    assert shas(found.picks) == [fix]
    assert [(m.name, m.path, m.defined_in) for m in found.missing_functions] == [
        ("clamp", app, util)
    ]


def test_the_command_prints_json_and_changes_nothing(project, build):
    needed = project.edit("feat: needed", a=[10, 30])
    fix = project.edit("fix: crash", project.start, a=[10])
    project.repo.git("gc", "-q")
    graph, folder = build(project.repo).snapshot.graph, project.repo.path
    for path in folder.rglob("*"):
        os.utime(path, (1e9, 1e9))
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    words = ["backport", fix[:10], "--to", "stable", f"--graph={graph}", "--format=json"]
    printed = json.loads(CliRunner().invoke(application("backport"), words).stdout)
    assert (printed["state"], printed["follow_ups"]) == ("needed", [])
    assert [pick["sha"] for pick in printed["picks"]] == [needed, fix]
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*")} == before


def test_it_says_what_it_lacks(project, build):
    project.edit("feat: needed", a=[10])
    fix = project.edit("fix: crash", project.start, a=[10])
    kg = build(project.repo, diffs=False)
    found = kg.backport(fix, "stable")
    assert (found.state, found.picks, found.conflicts) == ("needed", [], ["a.c"])
    assert "history of lines" in found.notes[-1]
    project.on_stable("commit", "--allow-empty", "-m", "Move on")
    assert "has moved" in kg.backport(fix, "stable").notes[-1]
    shutil.rmtree(project.repo.path)
    found = kg.backport(fix, "stable")
    assert (found.state, found.picks, found.conflicts) == ("needed", [], [])
    assert "no cherry-pick was tried" in found.notes[-1]


def test_a_text_has_nothing_to_pick_onto(project, build):
    fix = project.edit("fix: crash", a=[10])
    kg = build(Pasted("log", project.repo.git("log").encode()))
    with pytest.raises(CommitkgError, match="Ingest its repository"):
        kg.backport(fix, project.start)
