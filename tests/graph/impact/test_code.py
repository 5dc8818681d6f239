"""What the code says about forgotten files, and that no question sees code from after it."""

import shutil

import numpy as np
import pytest

from commitkg.graph.impact.backtest import DIFF
from commitkg.graph.impact.cases import Replay, cases
from commitkg.graph.impact.code import Code, EarlierCode, code_at_tip
from commitkg.graph.impact.features import candidates
from commitkg.graph.impact.history import history_of
from commitkg.graph.impact.question import Question
from commitkg.graph.impact.terms import Diff
from commitkg.ingest.live import find_repository
from histories import BEN, prose
from reports import rows

PARTS = ["amber", "birch", "cedar", "dune", "ember", "fjord", "grove", "heath"]


def library(renamed=None):
    return "".join(
        f"def load_{part}_table{'_fast' if part == renamed else ''}(size):\n    return size\n\n\n"
        for part in PARTS
    )


def user(part, suffix=""):
    return f"import tables\n\n\ndef run():\n    return tables.load_{part}_table{suffix}(4)\n"


@pytest.fixture
def tables(repo):
    """Each job calls one function of tables.py, and none has changed with it."""
    repo.commit("Start", {"tables.py": library()})
    for n, part in enumerate(PARTS):
        repo.commit(f"Add job {n}", {f"jobs/job{n}.py": user(part)})
        repo.commit(f"Add page {n}", {f"docs/page{n}.md": prose(f"page{n}")})
    return repo


def rename(repo, part, **options):
    files = {"tables.py": library(part), f"jobs/job{PARTS.index(part)}.py": user(part, "_fast")}
    return repo.commit("Speed up", files, **options)


def history_and_repository(graph):
    source = graph.sources()["id"][0]
    return history_of(graph.snapshot, source), find_repository(graph.snapshot.graph, source)


@pytest.mark.parametrize("part", ["birch", "fjord"])
def test_a_diff_finds_the_user_of_the_name_that_it_changes(tables, build, part):
    graph = build(tables)
    rename(tables, part)
    diff = tables.git("diff", "HEAD^", "HEAD", "--", "tables.py")
    for _ in ("with the repository", "without it"):
        first, second = graph.impact(diff=diff).files[:2]
        assert first.path == f"jobs/job{PARTS.index(part)}.py"
        assert first.probability > 2 * second.probability
        assert "rare name that the diff deletes" in first.reason
        shutil.rmtree(tables.path, ignore_errors=True)


def test_the_tip_and_a_replay_give_the_same_features(tables, build):
    history, repository = history_and_repository(build(tables))
    now, earlier = len(history), EarlierCode(history, repository)
    earlier.contents(5)
    diff = Diff(
        "def load_dune_table(size, fast):\n", "def load_dune_table(size):\n", ("load_dune_table",)
    )
    question = Question(["tables.py"], np.array([0]), "Load birch faster", diff=diff)
    codes = (
        code_at_tip(history, question.files),
        Code(earlier.contents(now), earlier.structure(now)),
    )
    at_tip, replayed = (candidates(history.before(now), c, question).features for c in codes)
    assert all(np.allclose(at_tip[name], replayed[name]) for name in at_tip)
    assert np.count_nonzero(at_tip["importer"]) == len(PARTS)
    assert np.count_nonzero(at_tip["caller_of_signatures"]) == 1


def test_a_question_sees_nothing_of_its_missing_files_new_content(tables, build):
    def features(job):
        tables.git("checkout", "-q", "-B", "main", start)
        tables.commit("Speed up", {"tables.py": library("dune"), "jobs/job3.py": job})
        history, repository = history_and_repository(build(tables))
        splits = (cases(history, 1, seed=seed)[0] for seed in range(50))
        asked = next(case for case in splits if case.question.paths == ["tables.py"])
        (case,) = Replay(history, repository).with_code([asked])
        assert "load_dune_table_fast" in case.question.diff.added
        found = candidates(case.past, case.code, case.question)
        return {name: values.tolist() for name, values in found.features.items()}

    start = tables.git("rev-parse", "HEAD").strip()
    assert features(user("dune", "_fast")) == features("import os\n")


@pytest.mark.parametrize(
    "command",
    [
        ["show"],
        ["show", "--abbrev-commit"],
        ["show", "--format="],
        ["show", "--format=", "-U0", "--full-index"],
        ["format-patch", "--stdout", "-1"],
    ],
)
def test_a_held_change_is_known_however_it_is_pasted(tables, build, command):
    rename(tables, "dune", author=BEN)
    graph = build(tables)
    for paths in ([], ["--", "tables.py"]):
        result = graph.impact(diff=tables.git(*command, "HEAD", *paths))
        assert "holds this change already" in result.notes[0]
        assert not any("commits to" in hit.reason for hit in result.files)
        assert rows(result.report(), "People", "person") == ["Ada Quill"]
    assert "rare name that the diff deletes" in result.files[0].reason


def test_a_port_and_a_rebased_diff_are_the_same_change(tables, build):
    tables.git("branch", "stable")
    original = rename(tables, "dune", author=BEN)
    tables.git("checkout", "-q", "stable")
    tables.commit("Differ", {"NOTES": "stable\n"})
    tables.git("cherry-pick", "-x", original)
    port = tables.git("show", "HEAD", "--", "tables.py")
    tables.git("checkout", "-q", "main")
    graph = build(tables)
    lines = tables.git("diff", "HEAD^", "HEAD").splitlines(keepends=True)
    rebased = "".join(line for line in lines if not line.startswith("index "))
    for diff in (port, rebased):
        result = graph.impact(diff=diff)
        assert "holds this change already" in result.notes[0]
        assert rows(result.report(), "People", "person") == ["Ada Quill"]
    for other in (tables.git("diff", "HEAD", "HEAD^"), rebased.replace("_fast", "_slow")):
        assert graph.impact(diff=other).notes == []


def test_a_backtest_asks_with_diffs_while_the_repository_is_there(tables, build):
    rename(tables, "dune")
    graph = build(tables)
    assert graph.backtest().methods.filter(method=DIFF)["MAP"][0] == 1
    shutil.rmtree(tables.path)
    result = graph.backtest()
    assert DIFF not in result.methods["method"]
    assert "no diff or code" in result.report().facts[-1].value
