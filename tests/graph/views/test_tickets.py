"""A ticket's outcome, and the branches that have its work."""

from graphs import values
from histories import prose

FIXED = {"a.c": prose("a") + "guard\n"}


def facts(kg, name):
    return {fact.name: fact.value for fact in kg.show(name).facts}


def test_a_fix_that_was_reverted_before_any_release_did_not_ship(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.commit("KIT-51 - Guard the wick", FIXED)
    repo.git("revert", "--no-edit", "HEAD")
    repo.git("tag", "v1.0")
    kg = build(repo)
    work = kg.ticket_work("KIT-51")
    assert (work.outcome, work.first_release, work.releases) == ("reverted", None, [])
    assert next(iter(facts(kg, "KIT-51").items())) == ("Outcome", "reverted; in no release")
    assert "v1.0" not in str(facts(kg, "KIT-51"))
    assert kg.show("KIT-51").tables()["changes"]["shipped"].to_list() == [None, None]
    assert [row["shipped"] for row in kg.query("ticket-commits", {"ticket": "KIT-51"})] == [
        None
    ] * 2


def test_a_fix_that_a_release_has_and_the_main_line_reverted(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.commit("KIT-51 - Guard the wick", FIXED)
    repo.git("tag", "v1.0")
    repo.git("revert", "--no-edit", "HEAD")
    repo.git("tag", "v1.1")
    story = facts(build(repo), "KIT-51")
    assert (story["Outcome"], story["First shipped"]) == ("reverted, but a release has it", "v1.0")
    assert "Also shipped" not in story


def test_a_revert_that_brings_the_work_back_ships(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    fix = repo.commit("KIT-51 - Guard the wick", FIXED)
    undo = repo.commit(f"KIT-51 - Undo\n\nThis reverts commit {fix}.", {"a.c": prose("a")})
    repo.commit(f"KIT-51 - Redo\n\nThis reverts commit {undo}.", FIXED)
    repo.git("tag", "v1.0")
    kg, shipped = build(repo), ["v1.0", None, "v1.0"]
    assert facts(kg, "KIT-51")["Outcome"] == "reverted and re-landed; released"
    assert kg.show("KIT-51").tables()["changes"]["shipped"].to_list() == shipped
    assert [row["shipped"] for row in kg.query("ticket-commits", {"ticket": "KIT-51"})] == shipped


def test_the_earliest_release_leads_and_release_branches_follow(repo, build):
    start = repo.commit("Start", {"a.c": prose("a")})
    fix = repo.commit("KIT-51 - Guard the wick", FIXED)
    repo.git("branch", "topic/shade")
    repo.git("branch", "1.8.x", start)
    ports = []
    for series in ("1.10", "1.9"):
        repo.git("switch", "-qc", f"{series}.x", start)
        ports.append(repo.commit(f"Port to {series}\n\n(cherry picked from commit {fix})", FIXED))
        repo.git("tag", f"v{series}.1")
    repo.git("switch", "-q", "main")
    repo.commit("Later")
    repo.git("tag", "v2.0.0")
    kg = build(repo)
    story = facts(kg, "KIT-51")
    assert story["Outcome"] == "landed; released"
    assert story["First shipped"] == f"v1.10.1, as {ports[0][:10]}"
    assert story["Also shipped"] == f"v1.9.1, as {ports[1][:10]}\nv2.0.0"
    assert values(kg, f'?c ck:sha "{fix}" ; ck:change/ck:firstReleasedIn/rdfs:label ?x') == [
        "v1.10.1"
    ]
    (table,) = (section for section in kg.show("KIT-51").sections if section.key == "branches")
    assert table.rows["branch"].to_list() == ["main", "1.10.x", "1.9.x"]
    assert table.note == "Absent from 1.8.x. Not shown: 1 other branch with it."
