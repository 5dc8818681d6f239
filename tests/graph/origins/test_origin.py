"""The suspects of a fix, and the releases and branches that have its bug."""

import json
import shutil
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from commitkg.graph import CommitkgError, KnowledgeGraph
from commitkg.graph.origins.features import CommitFacts
from commitkg.graph.origins.precedents import precedents
from commitkg.graph.views.presence import presence_at
from commitkg.graph.views.subjects.exposure import verdicts
from commitkg.ingest import Pasted
from commitkg.ui.cli import application
from graphs import pairs
from reports import fact, rows

POOL = "".join(
    f"int pool_{name}(struct pool *pool)\n{{\n    return pool->{name}_count;\n}}\n\n"
    for name in ("used", "free", "peak", "lost")
)
GROW = """int pool_grow(struct pool *pool, int wanted)
{
    int size = pool->capacity;
    while (size <= wanted)
        size *= 2;
    pool->blocks = realloc(pool->blocks, size);
    pool->capacity = size;
    return size;
}
"""
FIXED = GROW.replace("<=", "<")


@pytest.fixture
def bug(repo):
    """v1.0 comes before a bug and v2.0 has it. Each has a release branch."""
    repo.commit("Add the pool", {"src/pool.c": POOL})
    repo.git("tag", "v1.0")
    repo.git("branch", "release-1.x")
    origin = repo.commit("pool: grow on demand (#12)", {"src/pool.c": POOL + GROW}, days=30)
    repo.git("tag", "v2.0")
    repo.git("branch", "release-2.x")
    repo.commit("Add a reader", {"src/read.c": "int read_all(void);\n"})
    return SimpleNamespace(origin=origin)


def fix(repo, body=""):
    subject = "pool: fix growing one step too far"
    return repo.commit(f"{subject}\n\n{body}", {"src/pool.c": POOL + FIXED})


def pick(repo, branch, sha, tag=None):
    repo.git("checkout", "-q", branch)
    repo.clock += 86400
    repo.git("cherry-pick", "-x", sha)
    port = repo.git("rev-parse", "HEAD")
    if tag:
        repo.git("tag", tag)
    repo.git("checkout", "-q", "main")
    return port


def states(standings):
    return {standing.name: standing.state for standing in standings}


def test_a_ticket_leads_to_its_origin_and_to_who_has_it(repo, build, bug):
    sha = fix(repo, "Fixes #40.")
    port = pick(repo, "release-2.x", sha, "v2.0.1")
    found = build(repo).origin("#40")
    first = found.suspects[0]
    assert (first.sha, first.stated) == (bug.origin, False)
    assert first.reason.startswith("wrote 1 line that the fix changes")
    assert (first.lines[0].line, first.lines[0].text) == (24, "    while (size <= wanted)")
    assert states(found.releases) == {
        "v1.0": "never affected",
        "v2.0": "affected",
        "v2.0.1": "fixed",
    }
    assert [(b.name, b.state, b.fixed_by) for b in found.branches] == [
        ("main", "fixed", [sha]),
        ("release-2.x", "fixed", [port]),
        ("release-1.x", "never affected", []),
    ]


def test_reformatting_and_moves_are_not_blamed(repo, build, bug):
    repo.commit("Split the pool", {"src/pool.c": POOL, "src/grow.c": GROW})
    repo.commit("Use tabs", {"src/grow.c": GROW.replace("    ", "\t")})
    sha = repo.commit("Fix growing too far", {"src/grow.c": FIXED.replace("    ", "\t")})
    suspects = build(repo).origin(sha).suspects
    assert suspects[0].sha == bug.origin
    assert "Use tabs" not in [suspect.subject for suspect in suspects if suspect.lines]


def test_a_change_of_indentation_is_blamed_by_a_fix_of_indentation(repo, build):
    right = "def total(rows):\n    for row in rows:\n        add(row)\n    return result()\n"
    repo.commit("Add totals", {"sums.py": right})
    origin = repo.commit("Tidy", {"sums.py": right.replace("    return", "        return")})
    sha = repo.commit("Fix an early return", {"sums.py": right})
    assert origin in [suspect.sha for suspect in build(repo).origin(sha).suspects if suspect.lines]


def test_a_fix_that_only_adds_lines_has_an_origin(repo, build, bug):
    checked = GROW.replace(
        "    pool->capacity =", "    if (!pool->blocks)\n        return -1;\n    pool->capacity ="
    )
    sha = repo.commit("pool: fix a crash without memory", {"src/pool.c": POOL + checked})
    assert build(repo).origin(sha).suspects[0].sha == bug.origin


@pytest.mark.parametrize(
    "words",
    [
        "Fixes: {sha}",
        "A regression from #13.",
        "This bug was introduced\nin PR #13.",
        "It only started happening with commit\n{sha}.",
        "Commit {sha} (cache: add one) accidentally doubled it.",
    ],
)
def test_what_the_author_states_comes_first(repo, build, bug, words):
    blamed = repo.commit("cache: add one (#13)", {"src/cache.c": "int cache;\n"})
    sha = fix(repo, words.format(sha=blamed[:12]))
    kg = build(repo)
    found = kg.origin(sha)
    assert [(s.sha, s.stated) for s in found.suspects[:2]] == [(blamed, True), (bug.origin, False)]
    assert states(found.releases)["v2.0"] == "never affected"
    corrects = "?f ck:corrects ?o . ?f ck:sha ?x . ?o ck:sha ?y"
    assert pairs(kg, corrects) == {(sha, blamed)}
    assert pairs(kg, "?x ck:likelyCorrects ?y") == set()


@pytest.mark.parametrize(
    "words",
    [
        "Use the helper that was introduced in {sha}.",
        "It is not a regression from #13.",
        "See #13.",
    ],
)
def test_a_mere_mention_is_no_statement(repo, build, bug, words):
    other = repo.commit("cache: add one (#13)", {"src/cache.c": "int cache;\n"})
    sha = fix(repo, words.format(sha=other[:12]))
    assert not any(suspect.stated for suspect in build(repo).origin(sha).suspects)


def test_a_blamed_pull_request_stands_for_its_likeliest_commit(repo, build):
    repo.commit("Add the pool", {"src/pool.c": POOL})
    repo.git("checkout", "-qb", "grow")
    origin = repo.commit("Grow on demand", {"src/pool.c": POOL + GROW})
    notes = repo.commit("Describe growing", {"README": "It grows.\n"})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge pull request #12 from ada/grow", "grow")
    sha = fix(repo, "Regression from #12.")
    first, second, *_ = build(repo).origin(sha).suspects
    assert [(s.sha, s.stated) for s in (first, second)] == [(origin, True), (notes, True)]
    assert first.probability > 0.9


def test_ports_and_reverts_of_the_origin_and_of_the_fix_count(repo, build, bug):
    port = pick(repo, "release-1.x", bug.origin, "v1.1")
    sha = fix(repo, f"Fixes: {bug.origin[:12]}")
    fixing = pick(repo, "release-2.x", sha, "v2.1")
    for branch, undone, tag in ("release-1.x", port, "v1.2"), ("release-2.x", fixing, "v2.2"):
        repo.git("checkout", "-q", branch)
        repo.clock += 86400
        repo.git("revert", "--no-edit", undone)
        repo.git("tag", tag)
    repo.git("checkout", "-q", "main")
    assert [(r.name, r.state, r.origin, r.note) for r in build(repo).origin(sha).releases] == [
        ("v1.0", "never affected", None, ""),
        ("v1.1", "affected", port, ""),
        ("v1.2", "never affected", None, "the origin was reverted"),
        ("v2.0", "affected", bug.origin, ""),
        ("v2.1", "fixed", None, ""),
        ("v2.2", "affected", bug.origin, "the fix was reverted"),
    ]


@pytest.mark.parametrize(
    ("causes", "state"),
    [([{1: 0.6}], "unknown"), ([{1: 0.95}], "never affected"), ([{1: 1}, {}], "unknown"),
     ([{1: 1}, {0: 1}], "affected"), ([{1: 0.5, 0: 0.5}], "unknown"), ([], "unknown")],
)  # fmt: skip
def test_a_weak_guess_clears_no_release(repo, build, bug, causes, state):
    snapshot = build(repo).snapshot
    [verdict] = verdicts(snapshot, presence_at(snapshot, [0]), [0], [], causes)
    assert verdict.state == state


def test_a_blamed_commit_that_the_graph_lacks_clears_no_release(repo, build, bug):
    sha = fix(repo, "Fixes: 0123456789ab")
    found = build(repo).origin(sha)
    assert "0123456789" in found.notes[0]
    assert states(found.releases)["v1.0"] == "unknown"


@pytest.mark.parametrize("options", [[], ["-U0"], ["--no-prefix"]])
@pytest.mark.parametrize("names_content", [True, False])
def test_a_diff_is_placed_in_old_content_and_its_commit_says_nothing(
    repo, build, bug, options, names_content
):
    sha = fix(repo, "Fixes: " + repo.git("rev-parse", "HEAD"))
    repo.commit("Rewrite the pool", {"src/pool.c": "/* new */\n" + POOL})
    repo.git("tag", "v3.0")
    lines = repo.git("diff", *options, f"{sha}^", sha).split("\n")
    diff = "\n".join(line for line in lines if names_content or not line.startswith("index "))
    found = build(repo).origin(diff=diff + "\n")
    assert (found.suspects[0].sha, found.suspects[0].stated) == (bug.origin, False)
    assert states(found.releases) == {"v1.0": "never affected", "v2.0": "affected", "v3.0": "fixed"}


def test_uncommitted_work_is_a_fix_in_python_and_on_the_command_line(repo, build, bug, monkeypatch):
    kg = build(repo)
    with pytest.raises(CommitkgError, match="No line has changed"):
        kg.origin()
    repo.commit("Not ingested", {"src/pool.c": "#include <pool.h>\n\n" + POOL + GROW})
    (repo.path / "src/pool.c").write_text("#include <pool.h>\n\n" + POOL + FIXED)
    found = kg.origin(message="Fix growing")
    assert found.suspects[0].sha == bug.origin
    assert fact(found.report(), "Needs the fix") == "main, release-2.x"
    monkeypatch.chdir(repo.path / "src")
    words = ["origin", "--message=Fix growing", "--format=json", f"--graph={kg.snapshot.graph}"]
    assert json.loads(CliRunner().invoke(application("origin"), words).stdout) == found.to_dict()


def test_a_diff_that_fits_nothing_says_so(repo, build, bug):
    found = build(repo).origin(diff="--- a/src/pool.c\n+++ b/src/pool.c\n@@ -1 +1 @@\n-no\n+yes\n")
    assert found.suspects == []
    assert "fits no version" in found.notes[0]
    assert set(states(found.releases).values()) == {"unknown"}


def test_only_earlier_fixes_count_against_a_suspect(repo, build, bug):
    def blame(name):
        repo.commit(f"Fix {name}\n\nFixes: {bug.origin[:12]}", {f"src/{name}.c": "int x;\n"})

    blame("before")
    sha = fix(repo, f"Fixes: {bug.origin[:12]}")
    blame("after")
    kg = build(repo)
    seqs = dict(kg.table("commits")["sha", "seq"].rows())
    earlier = precedents(kg.snapshot).before(seqs[sha] - 1)
    facts = CommitFacts(kg.table("commits"))
    features = earlier.describe([0, seqs[bug.origin]], seqs[sha] - 1, [], facts)
    assert features["fixed"][1] == 1
    assert features["usual_age"][1] > features["usual_age"][0]


def test_guesses_are_linked_apart_from_statements(repo, build, bug):
    sha = fix(repo)
    kg = build(repo)
    assert pairs(kg, "?f ck:likelyCorrects ?o . ?f ck:sha ?x . ?o ck:sha ?y") == {(sha, bug.origin)}
    assert pairs(kg, "?x ck:corrects ?y") == set()
    [(commit, basis)] = rows(kg.show(bug.origin), "Fixes that lead back to it", "fix", "basis")
    assert (commit, basis[:7]) == (sha[:10], "a guess")


def test_without_the_repository_hunks_still_give_a_guess(repo, build, bug):
    sha = fix(repo)
    kg = build(repo)
    shutil.rmtree(repo.path)
    found = kg.origin(sha)
    assert found.suspects[0].sha == bug.origin
    assert "no longer where it was ingested" in found.notes[0]


@pytest.mark.parametrize("as_text", [False, True])
def test_without_diffs_only_statements_are_given(repo, build, bug, as_text):
    sha = fix(repo, f"Fixes: {bug.origin[:12]}")
    kg = build(Pasted("log", repo.git("log").encode())) if as_text else build(repo, diffs=False)
    found = kg.origin(sha)
    assert [(s.sha, s.stated) for s in found.suspects] == [(bug.origin, True)]
    assert "no origin is guessed" in fact(found.report(), "Note")
    diffed = kg.origin(diff=repo.git("show", sha) + "\n")
    assert "no origin is guessed" in fact(diffed.report(), "Note")


def test_a_graph_of_format_1_says_what_it_lacks(format_1):
    kg = KnowledgeGraph.open(format_1)
    commit = kg.table("touches").filter(status="M").item(0, "commit")
    assert "older commitkg" in fact(kg.origin(commit).report(), "Note")
