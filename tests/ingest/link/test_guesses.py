"""The origins that linking guesses, against the slower way of `origin` and against a fresh run."""

import pytest

from commitkg.graph import KnowledgeGraph
from commitkg.graph.lines.versions import file_versions
from commitkg.graph.origins.fix import fix_of_commits
from commitkg.graph.origins.inquiry import Inquiry
from commitkg.graph.origins.ranker import shipped
from commitkg.ingest import ingest
from commitkg.ingest.link.lines import guesses
from tangles import write_tangle


def fresh_guesses(path, graph):
    ingest([path], graph=graph)
    return KnowledgeGraph.open(graph).table("guesses")


@pytest.fixture
def replayed(monkeypatch):
    """The versions whose lines were looked up."""
    versions, find_writers = set(), guesses.find_writers

    def record(hunks, asked, lines):
        versions.update(asked.tolist())
        return find_writers(hunks, asked, lines)

    monkeypatch.setattr(guesses, "find_writers", record)
    return versions


@pytest.mark.parametrize(("seed", "depth"), [(1, 100), (1, 12)])
def test_guesses_equal_those_made_for_one_fix_at_a_time(repo, build, seed, depth):
    write_tangle(repo, seed)
    kg = build(repo.clone("clone", f"--depth={depth}"))
    linked = kg.table("guesses")
    assert linked["fix_seq"].n_unique() >= 3
    for seq in linked["fix_seq"].unique():
        fix = fix_of_commits(file_versions(kg.snapshot), None, [seq], seq, "")
        inquiry = Inquiry(kg.snapshot, fix, None)
        chances = shipped(with_text=False).probabilities(inquiry.features(), [len(inquiry.clues)])
        slow = {s: p for s, p in zip(inquiry.clues, chances.round(3), strict=True) if p >= 0.003}
        assert dict(linked.filter(fix_seq=seq)["origin_seq", "probability"].rows()) == slow


def test_an_update_guesses_only_for_new_fixes(repo, build, replayed, tmp_path):
    start = repo.clock
    write_tangle(repo, 0)
    build(repo)
    replayed.clear()
    # An old branch comes to light, so the `seq` of nearly every commit shifts.
    repo.git("checkout", "-qb", "old", repo.git("rev-list", "--max-parents=0", "HEAD"))
    repo.clock = start + 3 * 86400
    repo.commit("Fix a leak", {"a.c": "free(all);\n" + (repo.path / "a.c").read_text()})
    repo.git("checkout", "-q", "main")
    updated = build(repo).table("guesses")
    assert len(replayed) == 1
    assert updated.equals(fresh_guesses(repo.path, tmp_path / "fresh"))


def test_guesses_are_made_again_when_a_shallow_clone_grows(repo, build, tmp_path):
    write_tangle(repo, 0)
    clone = repo.clone("clone", "--depth=4")
    assert build(clone).table("guesses").height
    repo.git("-C", str(clone), "fetch", "-q", "--unshallow")
    assert build(clone).table("guesses").equals(fresh_guesses(clone, tmp_path / "fresh"))
