import pytest

from commitkg.graph import CommitkgError
from commitkg.graph.views.presence import presence_at
from commitkg.graph.views.releases import compare
from histories import Repo, prose
from reports import fact, rows, short

CHANGE_ID = "\n\nChange-Id: I" + "1" * 40


def test_the_backport_gap_leaves_out_edited_ports_and_those_that_match_by_patch(repo, build):
    repo.commit("Start", {name: prose(name) for name in ("a.c", "b.c", "c.c")})
    repo.git("branch", "stable")
    edited = repo.commit("WID-1 - Fix a" + CHANGE_ID, {"a.c": prose("a.c", 1)})
    same = repo.commit("WID-2 - Fix b", {"b.c": prose("b.c", 1)})
    missing = repo.commit("WID-3 - Fix c", {"c.c": prose("c.c", 1)})
    repo.git("switch", "-q", "stable")
    repo.commit("WID-9 - Fix a for stable" + CHANGE_ID, {"a.c": prose("a.c", 2)})
    repo.commit("Take the fix of b", {"b.c": prose("b.c", 1)})
    repo.git("tag", "-a", "-m", "One", "v1.0")
    repo.git("tag", "-a", "-m", "Two", "v1.1")
    repo.git("switch", "-q", "main")
    snapshot = build(repo).snapshot
    gap = compare(snapshot, "origin/stable", "main")
    assert rows(gap, "Changes", "ticket", "commit") == [("WID-3", short(missing))]
    assert rows(gap, "Already in", "commit", "matched_by") == [
        (short(edited), "change-id"),
        (short(same), "patch"),
    ]
    assert fact(gap, "The other way") is None
    assert rows(compare(snapshot, "v1.0", missing[:8]), "Changes", "commit") == [short(missing)]
    assert fact(compare(snapshot, "v1.0", "v1.1"), "Answer").startswith("Nothing")


def test_reverts_cancel_out_only_what_the_old_side_never_had(repo, build):
    repo.commit("Start", {name: prose(name) for name in ("a.c", "b.c", "c.c")})
    shipped = repo.commit("Tune a", {"a.c": prose("a.c", 1)})
    repo.git("tag", "v1.0")

    def revert(sha):
        repo.git("revert", "--no-edit", sha)
        return repo.git("rev-parse", "HEAD")

    tried = repo.commit("Try b", {"b.c": prose("b.c", 1)})
    cancelled = [tried, revert(tried)]
    kept = [revert(shipped), repo.commit("Try c", {"c.c": prose("c.c", 1)})]
    cancelled += [undo := revert(kept[1]), revert(undo)]
    gap = compare(build(repo).snapshot, "v1.0", "HEAD")
    assert rows(gap, "Changes", "commit") == [short(sha) for sha in kept]
    assert rows(gap, "Made and reverted", "commit") == [short(sha) for sha in cancelled]


def test_a_port_that_was_reverted_is_missing_again(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.git("branch", "stable")
    fix = repo.commit("Fix a", {"a.c": prose("a", 1)})
    repo.git("switch", "-q", "stable")
    repo.git("cherry-pick", "-x", fix)
    repo.git("revert", "--no-edit", "HEAD")
    gap = compare(build(repo).snapshot, "stable", "main")
    assert rows(gap, "Changes", "commit") == rows(gap, "Ported to", "commit") == [short(fix)]


def test_a_port_that_was_reverted_twice_and_reapplied_once_is_there(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.git("branch", "stable")
    repo.commit("Fix a" + CHANGE_ID, {"a.c": prose("a", 1)})
    repo.git("switch", "-q", "stable")
    port = repo.commit("Fix a" + CHANGE_ID, {"a.c": prose("a", 1)})
    text = f'Revert "Fix a"\n\nThis reverts commit {port}.'
    undo = repo.commit(text, {"a.c": prose("a")})
    repo.commit(text)
    repo.git("revert", "--no-edit", undo)
    assert rows(compare(build(repo).snapshot, "stable", "main"), "Changes", "commit") == []


def test_a_follow_up_that_reuses_a_change_id_is_no_port(repo, build):
    repo.commit("Add a" + CHANGE_ID, {"a.c": prose("a")})
    repo.git("tag", "v1.0")
    more = repo.commit("Finish a" + CHANGE_ID, {"a.c": prose("a", 1)})
    assert rows(compare(build(repo).snapshot, "v1.0", "main"), "Changes", "commit") == [short(more)]


def test_flags_and_apis_are_compared_by_their_net_state(sample):
    gap = compare(sample.snapshot, "v1.0.1", "v2.0.1")
    flags = {name: rest for name, *rest in rows(gap, "Flags", "name", "what", "after")}
    assert flags["LANTERN_ASYNC_UPLOAD"] == ["added", "true"]
    assert not {"LANTERN_SPIN_WAIT", "LANTERN_FENCE_SPIN", "LANTERN_POOL_SIZE"} & set(flags)
    assert rows(gap, "APIs", "name", "what") == [
        ("lanternMapLegacy", "removed"),
        ("lanternQueueWait", "added"),
    ]
    later = rows(compare(sample.snapshot, "v2.1.1", "v3.0.0"), "Flags", "name", "before", "after")
    assert ("LANTERN_POOL_SIZE", "64", "256") in later


def test_the_previous_release_goes_by_version_not_by_date(repo, build):
    for tag in ("v1.9.0", "v1.10.0", "v1.9.1", "v1.11.0-rc1", "v1.11.0"):
        repo.commit(f"Work for {tag}", {"a.c": tag})
        repo.git("tag", tag)
    snapshot = build(repo).snapshot
    ids = dict(snapshot.table("refs")["name", "id"].rows())
    previous = dict(snapshot.table("refs")["id", "previous"].rows())
    assert previous[ids["v1.11.0"]] == ids["v1.10.0"]
    assert previous[ids["v1.9.1"]] == ids["v1.9.0"]
    assert previous[ids["main"]] == ids["v1.11.0"]
    assert previous[ids["v1.9.0"]] is None


def test_refs_of_several_repositories_are_kept_apart(repo, build, tmp_path):
    other = Repo(tmp_path / "other")
    for one in (repo, other):
        one.commit("Start", {"a.c": one.path.name})
        one.git("tag", "v1.0")
        one.commit(f"Work on {one.path.name}", {"b.c": one.path.name})
    snapshot = build(repo, other).snapshot
    gap = compare(snapshot, "v1.0", "main", repository="other")
    assert rows(gap, "Changes", "subject") == ["Work on other"]
    with pytest.raises(CommitkgError, match="names 2 things"):
        compare(snapshot, "v1.0", "main")
    with pytest.raises(CommitkgError, match="share no history"):
        compare(snapshot, *snapshot.table("refs").filter(name="main")["id"])


def test_presence_agrees_with_a_walk_over_parents(sample):
    snapshot = sample.snapshot
    tips = snapshot.table("refs")["seq"].to_list()
    edges = snapshot.table("parents").group_by("seq").agg("parent_seq")
    parents, held = dict(edges.rows()), presence_at(snapshot, tips).held
    for bit, tip in enumerate(tips):
        reached, todo = set(), {tip}
        while todo:
            reached |= todo
            todo = {parent for seq in todo for parent in parents.get(seq, ())} - reached
        assert reached == {seq for seq, mask in enumerate(held) if mask >> bit & 1}


def test_a_guessed_kind_is_marked_wherever_it_is_shown(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.git("tag", "v1.0")
    stated = repo.commit("fix: close the file", {"a.c": prose("a", 1)})
    guessed = repo.commit("Avoid a crash when the pool is empty", {"a.c": prose("a", 2)})
    repo.git("tag", "v1.1")
    kg = build(repo)
    kinds = [{f.name: f.value for f in kg.show(sha).facts}["Kind"] for sha in (stated, guessed)]
    assert kinds == ["fix", "fix (a guess)"]
    report = kg.compare("v1.0", "v1.1")
    assert report.tables()["changes_by_ticket"]["kind_guessed"].to_list() == [None, True]
    assert "1 change is a guess" in report.document.paragraphs[1][0].text
