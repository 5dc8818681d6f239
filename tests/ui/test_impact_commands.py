import json

import pytest
from typer.testing import CliRunner

from commitkg.ui.cli import application
from histories import prose


@pytest.fixture
def run(repo, build, monkeypatch):
    repo.commit("Start", {name: prose(name) for name in ("lib/a.c", "b|@team.c", "c.c")})
    for n in range(1, 9):
        repo.commit(f"Step {n}", {name: prose(name, n) for name in ("lib/a.c", "b|@team.c")})
    graph = str(build(repo).snapshot.graph)
    monkeypatch.chdir(repo.path / "lib")

    def invoke(*args, stdin=None):
        arguments = [*args, "--graph", graph]
        return CliRunner().invoke(application(args[0]), arguments, stdin, catch_exceptions=False)

    return invoke


def test_files_the_working_tree_a_patch_and_a_range_agree(run, repo):
    def first(*args, stdin=None):
        files = json.loads(run("impact", *args, "--format", "json", stdin=stdin).stdout)["files"]
        return [hit["path"] for hit in files[:1]]

    assert first() == first("--diff", "-", stdin="") == []
    (repo.path / "lib/a.c").write_text("changed\n")
    assert first("a.c") == first() == first("--diff", "-", stdin=repo.git("diff")) == ["b|@team.c"]
    repo.commit("Half of it")
    assert first("--diff", "HEAD^..HEAD") == ["b|@team.c"]


def test_the_gate_and_the_formats(run):
    failed = run("impact", "a.c", "--fail-above", "0.5", "--format", "markdown")
    assert failed.exit_code == 3 and "b|@team.c" in failed.stderr
    assert "| b\\|@\u2060team.c |" in failed.stdout
    assert run("impact", "a.c", "../b|@team.c", "--fail-above", "0.5").exit_code == 0
    assert "TARMAQ" in run("backtest", "--commits", "3").stdout


def test_a_broken_call_fails_the_gate(repo, build):
    repo.commit("Start", {"a.py": "def cut(x):\n    pass\n", "b.py": "import a\n\na.cut(1)\n"})
    graph = str(build(repo).snapshot.graph)
    (repo.path / "a.py").write_text("def cut(x, y):\n    pass\n")
    arguments = ["impact", "--diff", "-", "--fail-above", "1", "--graph", graph]
    failed = CliRunner().invoke(application("impact"), arguments, repo.git("diff") + "\n")
    assert failed.exit_code == 3 and "breaks calls in b.py" in failed.stderr
