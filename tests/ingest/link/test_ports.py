"""Ports of merges, ports that bots made, and what only looks like a port."""

import polars as pl
import pytest

from commitkg.ingest import extract
from commitkg.ingest.link.commits.titles import read_titles
from commitkg.ingest.link.earlier import Earlier
from graphs import pairs, values
from histories import BEN, prose

BOT = "porter[bot] <porter[bot]@users.noreply.github.com>"
SHA = "0123abcd" * 5
TITLE = "Guard the wick against draughts"


@pytest.fixture
def forked(repo):
    repo.commit("Start", {"a.c": prose("a"), "b.c": prose("b"), "c.c": prose("c")})
    repo.git("branch", "1.0.x")
    return repo


def merge_request(repo, *names):
    """Merge a commit for each of these files, and return their shas."""
    repo.git("switch", "-qc", "topic")
    shas = [repo.commit(f"Work on {n}", {f"{n}.c": prose(n) + "guard\n"}) for n in names]
    repo.git("switch", "-q", "main")
    repo.commit("Meanwhile", {"other.c": prose("other")})
    message = f"Merge pull request #12 from x/topic\n\n{TITLE}"
    repo.git("merge", "-q", "--no-ff", "-m", message, "topic")
    repo.git("branch", "-qD", "topic")
    return shas


def on_branch(repo, message, files, author=BOT):
    repo.git("switch", "-q", "1.0.x")
    sha = repo.commit(message, files, author=author)
    repo.git("switch", "-q", "main")
    return sha


def lacking(kg):
    return set(kg.comparison("1.0.x", "main").commits["subject"]) - {"Meanwhile"}


@pytest.mark.parametrize(
    "line",
    [
        "(back-ported from commit {})", "(back ported from commit {})", "Backported-from: {}",
        "(Cherry Picked From Commit {})", "Cherry-picked-from: {}", "(cherrypicked from {})",
        "Backport of {} from main.", "Back-port of commit {}", "(forward-ported from commit {})",
        "commit {} upstream.", "[ Upstream commit {} ]", "[ commit {} upstream ]",
        "Upstream-commit: {}", "(backported from upstream commit {})", "Backport-of: {}",
        "Rebased-From: {}", "X-original-commit: {}", "MFC {}:", "(cherry picked from commits {})",
        "Backported from https://forge.example/kit/kit/commit/{}",
    ],
)  # fmt: skip
def test_ways_to_name_an_original(line):
    found = extract(f"Mend\n\n{line.format(SHA)}\n")
    assert [e.name for e in found if e.action == "cherry-picks"] == [SHA]


@pytest.mark.parametrize(
    "listing",
    [
        "This is a backport of the following commits squashed for\n`stable/1.2`:\n\n- {}\n- {}",
        "Cherry-picks these fixes:\n* {} Trim the wick\n* {} Dim it",
        'Backport of:\n  commit {} ("Trim")\n  commit {} ("Dim")',
    ],
)
def test_a_list_of_originals(listing):
    found = extract(f"Mend\n\n{listing.format(SHA, '0a1b2c3d')}\n\n9f8e7d6c is unrelated.\n")
    assert [e.name for e in found if e.action == "cherry-picks"] == [SHA, "0a1b2c3d"]


def test_a_bots_prefix_names_its_original():
    found = extract("[PR #12/0a1b2c3d backport][3.9] Trim it (#40)")
    assert [e.name for e in found if e.action == "cherry-picks"] == ["0a1b2c3d"]
    assert [e.name for e in found if e.kind == "ticket"] == ["#12", "#40"]


@pytest.mark.parametrize(
    "line",
    [
        "Do not backport {}", "Partial backport of {}", "This fixes the backport of {}",
        "It needs a backport of the following commits:\n\n- {}", "To backport:\n{}",
        "It needs upstream commit {} to build.", "Run git cherry-pick {}",
    ],
)  # fmt: skip
def test_words_that_name_no_original(line):
    assert not [e for e in extract(f"Mend\n\n{line.format(SHA)}\n") if e.action == "cherry-picks"]


@pytest.mark.parametrize(
    ("subject", "claimed"),
    [
        ("[8.2.x] {} (#40)", []), ("[3.12] {} (GH-12) (#40)", []), ("[release/8.0] {}", []),
        ("[v7] {}", []), ("[branch-3.4] {}", []), ("[Backport 2.x] {} (#40)", []),
        ("Backport #12: {}", ["12"]), ("{} (backport #12) (#40)", ["12"]),
        ("[PR #12/0a1b2c3d backport][3.9] {} (#40)", ["12"]),
        ("Backport PR #12 on branch v3.x: {}", ["12"]), ("{} (cherry-pick #12 to 1.2)", ["12"]),
    ],
)  # fmt: skip
def test_a_bots_marks_come_off(subject, claimed):
    text = subject.format("Trim it")
    commits = pl.DataFrame({"seq": [0], "merge": [False], "subject": [text], "message": [text]})
    assert read_titles(commits, Earlier()).select("words", "marked", "claimed").row(0) == (
        "trim it",
        True,
        claimed,
    )


@pytest.mark.parametrize("names", ["a", "ab"])
@pytest.mark.parametrize(
    ("message", "edit"),
    [
        ("Port it\n\n(cherry picked from commit {merge})", "edited\n"),
        (f"Merge pull request #12 from x/topic (#40)\n\n{TITLE}", "edited\n"),
        (f"[1.0.x] {TITLE} (#40)", "edited\n"),
        ("Backport #12: mend it here", "edited\n"),
        ("[release/1.0] Mend it here (#40)\n\nBackport of #12 to release/1.0", "edited\n"),
        ("Mend it here", "guard\n"),
    ],
)
def test_a_port_of_a_merge_ships_all_that_it_brought(forked, build, names, message, edit):
    shas = merge_request(forked, *names)
    message = message.format(merge=forked.git("rev-parse", "HEAD"))
    port = on_branch(forked, message, {f"{n}.c": prose(n) + edit for n in names}, BEN)
    forked.git("tag", "1.0.1", port)
    forked.commit("Meanwhile")
    forked.git("tag", "1.1.0")
    kg = build(forked)
    assert lacking(kg) == set()
    assert kg.comparison("main", "1.0.x").commits.is_empty()
    for sha in shas:
        change = f'?c ck:sha "{sha}" ; ck:change ?h .'
        shipped = f"{change} ?h ck:firstReleasedIn/rdfs:label ?x ; ck:shippedAs/ck:sha ?y"
        assert pairs(kg, shipped) == {("1.0.1", port)}
        branches = kg.show(sha).tables()["branches"]
        assert ("1.0.x", "present", port[:10]) in branches["branch", "state", "commit"].rows()
    commits = kg.table("commits")
    assert commits.filter(pl.col("sha").is_in(shas))["change"].n_unique() == len(shas)
    assert not commits.filter(sha=port)["ranked"].item()
    assert set(kg.ticket_work("#12").changes["sha"]) == set(shas)


def test_a_commit_that_the_port_left_out_is_missing(forked, build):
    merge_request(forked, "a", "b")
    message = f"Port\n\n(cherry picked from commit {forked.git('rev-parse', 'HEAD')})"
    on_branch(forked, message, {"a.c": prose("a") + "guard it\n"})
    assert lacking(build(forked)) == {"Work on b"}


def test_a_reverted_port_of_a_merge_leaves_its_commits_missing(forked, build):
    first, _ = merge_request(forked, "a", "b")
    forked.git("switch", "-q", "1.0.x")
    forked.git("cherry-pick", "-x", "-m", "1", "main")
    forked.git("revert", "--no-edit", "HEAD")
    forked.git("tag", "1.0.1")
    forked.git("switch", "-q", "main")
    kg = build(forked)
    assert lacking(kg) == {"Work on a", "Work on b"}
    assert kg.comparison("1.0.x", "main").reverted_ports.height == 2
    states = dict(kg.show(first).tables()["branches"]["branch", "state"].rows())
    assert states == {"main": "present", "1.0.x": "reverted"}
    assert not values(kg, f'?c ck:sha "{first}" ; ck:change/ck:firstReleasedIn ?x')


def test_a_squash_of_two_picks_holds_both_and_joins_neither(forked, build):
    shas = [forked.commit(f"Work on {n}", {f"{n}.c": prose(n) + "guard\n"}) for n in "abc"]
    lines = "".join(f"(cherry picked from commit {sha})\n" for sha in shas[:2])
    on_branch(forked, f"Two fixes\n\n{lines}", {f"{n}.c": prose(n) + "guard\n" for n in "ab"})
    kg = build(forked)
    assert lacking(kg) == {"Work on c"}
    assert kg.table("changes").height == kg.table("commits").height


def test_a_squash_of_picks_may_put_them_in_the_branchs_own_files(forked, build):
    split = forked.commit("Split", {"new/x.c": prose("x"), "new/y.c": prose("y")})
    fixes = [forked.commit(f"Mend {n}", {f"new/{n}.c": prose(n) + "guard\n"}) for n in "xy"]
    left_out = forked.commit("Mend b", {"b.c": prose("b") + "guard\n"})
    listed = "".join(f"- {sha}\n" for sha in [*fixes, left_out])
    on_branch(forked, f"Mend\n\nBackport of these commits:\n{listed}", {"a.c": prose("a", 7)})
    missing = build(forked).comparison("1.0.x", "main").commits
    assert set(missing.filter(pl.col("subject") != "Meanwhile")["sha"]) == {split, left_out}


def test_a_reland_is_no_fix_that_a_branch_needs(forked, build):
    forked.commit("Use the oil library", {"a.c": prose("a", 1)})
    forked.git("revert", "--no-edit", "HEAD")
    forked.git("branch", "2.0.x")
    forked.git("revert", "--no-edit", "HEAD")
    kg, reland = build(forked), forked.git("rev-parse", "HEAD")
    assert not any(suspect.stated for suspect in kg.origin(reland).suspects)
    assert not [s.title for s in kg.compare("2.0.x", "main").sections if s.title.endswith("needs")]


def test_a_pick_inside_a_squash_is_not_the_whole_squash(forked, build):
    part = on_branch(forked, "Work on a", {"a.c": prose("a") + "guard\n"})
    body = f"* Work on a\n\n(cherry picked from commit {part})\n\n* Work on b\n"
    forked.commit(f"Both (#12)\n\n{body}", {f"{n}.c": prose(n) + "guard\n" for n in "ab"})
    assert lacking(build(forked)) == {"Both (#12)"}


@pytest.mark.parametrize(
    ("original", "subject", "file", "ported"),
    [
        (f"{TITLE} (#12)", f"[1.0.x] {TITLE} (#40)", "a.c", True),
        ("gh-7: Trim (#12)", "[1.0] gh-7: Trim (GH-12) (#40)", "a.c", True),
        ("Trim (#12)", "Trim (#12) (#40)", "a.c", True),
        ("Trim (#12)", "Automated cherry pick of #12: Trim", "a.c", True),
        ("Trim (#12)", "Trim less\n\nManual back port of #12", "a.c", True),
        ("Trim (#12)", "Trim less\n\nBackports https://github.com/x/lamp/pull/12", "a.c", True),
        (f"{TITLE} (#12)", f"{TITLE} [1.0.x]", "a.c", True),
        (f"{TITLE} (#12)", f"{TITLE} (1.0 backport)", "a.c", True),
        (f"{TITLE} (#12)", f"UPSTREAM: {TITLE}", "a.c", True),
        (f"{TITLE} (#12)", f'Backport "{TITLE}" to 1.0 LTS (#40)', "a.c", True),
        (f"{TITLE} (#12)", f"Backport of {TITLE} into release/1.0.x (#40)", "a.c", True),
        ("Trim (#12)", "Trim less (backport #12) (#40)", "a.c", True),
        (f"{TITLE} (#12)", f"[1.0.x] {TITLE} (#40)", "b.c", False),
        (f"{TITLE} (#12)", f"{TITLE} (#40)", "a.c", False),
        ("Fix a typo (#12)", "[1.0.x] Fix a typo (#40)", "a.c", False),
        ("Trim (#12)", "Follow up (#12) (#40)", "a.c", False),
        ("Trim (#12)", "Backport #12: other work", "b.c", False),
        ("Trim (#12)", "Prepare to backport #12", "a.c", False),
    ],
)
def test_a_number_or_title_needs_support(forked, build, original, subject, file, ported):
    forked.commit(original, {"a.c": prose("a") + "guard\n"})
    on_branch(forked, subject, {file: prose(file[0]) + "another\nedit\n"})
    assert lacking(build(forked)) == (set() if ported else {original})
