"""What a revert takes out, whatever its message claims."""

import pytest

from graphs import pairs, values
from histories import prose


def reverts(kg):
    return pairs(kg, "?a ck:reverts ?b . ?a ck:sha ?x . ?b ck:sha ?y")


def test_a_ported_revert_reverts_the_copy_where_it_stands(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.git("switch", "-qc", "side")
    named = repo.commit("KIT-51 - Cache", {"a.c": prose("a") + "cache\n"})
    repo.git("switch", "-q", "main")
    repo.commit("Other work", {"b.c": prose("b")})
    copy = repo.commit("KIT-51 - Cache", {"a.c": prose("a") + "cache\n"})
    undo = repo.commit(f"Undo\n\nThis reverts commit {named}.", {"a.c": prose("a")})
    assert reverts(build(repo)) == {(undo, copy)}


@pytest.mark.parametrize("message", ["Undo\n\nThis reverts commit {}.", 'Revert "Work on b"'])
def test_a_revert_of_a_merge_reverts_what_it_brought(repo, build, message):
    repo.commit("Start", {"c.c": prose("c")})
    repo.git("switch", "-qc", "topic")
    shas = [repo.commit(f"Work on {n}", {f"{n}.c": prose(n)}) for n in "ab"]
    repo.git("switch", "-q", "main")
    kept = repo.commit("Other work", {"c.c": prose("c", 1)})
    repo.git("merge", "-q", "--no-ff", "-m", "Merge pull request #12 from x/topic", "topic")
    merge = repo.git("rev-parse", "HEAD")
    undo = repo.commit(message.format(merge), {"a.c": None, "b.c": None})
    repo.git("tag", "v1.0")
    repo.git("revert", "--no-edit", undo)
    repo.git("tag", "v1.1")
    kg = build(repo)
    assert reverts(kg) >= {(undo, sha) for sha in (merge, *shas)}
    shipped = dict(pairs(kg, "?c ck:sha ?x ; ck:change/ck:firstReleasedIn/rdfs:label ?y"))
    assert [shipped[sha] for sha in (kept, *shas)] == ["v1.0", "v1.1", "v1.1"]


@pytest.mark.parametrize("subject", ["revert: use candles", "revert(lamp)!: use candles"])
def test_a_conventional_revert_lists_its_targets(repo, build, subject):
    shas = [repo.commit(f"feat: add {n}", {f"{n}.c": prose(n)}) for n in "abc"]
    footer = f"Refs: {shas[0][:8]}, {shas[1][:8]}"
    undo = repo.commit(f"{subject}\n\nThey smoke.\n\n{footer}", {"a.c": None, "b.c": None})
    repo.commit(f"fix: mend c\n\nRefs: {shas[2][:8]}", {"c.c": prose("c", 1)})
    assert reverts(build(repo)) == {(undo, shas[0]), (undo, shas[1])}


@pytest.mark.parametrize("really", [False, True])
def test_a_revert_that_a_squash_lists_counts_only_if_the_diff_shows_it(repo, build, really):
    repo.commit("Start", {"a.c": prose("a")})
    blue = repo.commit("Try blue", {"a.c": prose("a") + "blue\nblue too\n"})
    body = "".join(f'* Revert "Try"\n\nThis reverts commit {sha}.\n\n' for sha in (blue, "e" * 40))
    after = prose("a") + ("" if really else "blue\nblue too\nshade\n")
    squash = repo.commit(f"feat: add a shade (#21)\n\n{body}", {"a.c": after, "s.c": prose("s")})
    kg = build(repo)
    assert values(kg, "?c ck:reverts/rdfs:label ?x") == ([blue[:10]] if really else [])
    if not really:
        assert values(kg, f'?c ck:sha "{squash}" ; ck:kind ?x') == ["feature"]


@pytest.mark.parametrize(
    ("message", "files", "relation"),
    [
        ("Undo\n\nThis reverts commit {}.", {"a.c": None, "b.c": None}, "reverts"),
        ("Undo\n\nThis reverts commit {}.", {"a.c": None}, "partly-reverts"),
        ("Undo\n\nThis reverts commit {}.", {"a.c": None, "tests/t.c": None}, "reverts"),
        ("Trim\n\nThis partially reverts commit {}.", {"a.c": None}, "partly-reverts"),
        ("Trim\n\nThis reverts part of commit {}.", {"a.c": None}, "partly-reverts"),
        ("Undo\n\nThis reverts commit {}.", {"c.c": prose("c", 1)}, None),
        (
            "Trim\n\nThis reverts commit {} partially.",
            {"a.c": "x\n", "b.c": prose("b", 1)},
            "partly-reverts",
        ),
        ('Revert "Add" (partial)', {"a.c": prose("a") + "x\n", "b.c": None}, "partly-reverts"),
    ],
)
def test_a_claim_is_checked_against_the_diff(repo, build, message, files, relation):
    repo.commit("Start", {"c.c": prose("c")})
    added = repo.commit("Add", {"a.c": prose("a"), "b.c": prose("a"), "tests/t.c": prose("t", 1)})
    undo = repo.commit(message.format(added), files)
    links = build(repo).table("links").select("commit", "relation", "target").rows()
    assert links == ([(f"commit/{undo}", relation, f"commit/{added}")] if relation else [])


def test_a_branch_that_reverts_its_port_leaves_the_original_when_it_is_merged(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.git("branch", "1.x")
    original = repo.commit("Cache (#7)", {"a.c": prose("a") + "cache\n"})
    repo.git("switch", "-q", "1.x")
    port = repo.commit(
        f"Cache (#7)\n\n(cherry picked from commit {original})", {"a.c": prose("a") + "cache\n"}
    )
    repo.commit(f"Undo\n\nThis reverts commit {port}.", {"a.c": prose("a")})
    repo.git("tag", "v1.1")
    repo.git("switch", "-q", "main")
    assert build(repo).comparison("main", "1.x").fixes.is_empty()
    repo.git("merge", "-q", "--no-ff", "-m", "Merge branch '1.x'", "1.x")
    repo.git("tag", "v2.0")
    assert "cache" in repo.git("show", "main:a.c")
    kg, change = build(repo), f'?c ck:sha "{original}" ; ck:change'
    assert values(kg, f"{change}/ck:state ?x") == ["present"]
    assert values(kg, f"{change}/ck:firstReleasedIn/rdfs:label ?x") == ["v2.0"]
    assert kg.comparison("1.x", "main").commits["sha"].to_list() == [original]
    branches = kg.show("#7").tables()["branches"].filter(branch="main")
    assert branches["state", "commit"].rows() == [("present", original[:10])]


@pytest.mark.parametrize(
    ("message", "counts"),
    [
        ("revert: Polish the glass", True),
        ("Revert Polish the glass (#9)", True),
        ('Back out "Polish the glass"', True),
        ("Roll back {}", True),
        ("Dull it\n\nWe may have to revert {} later.", False),
        ("Dull it\n\nInstead of reverting {}, mend it.", False),
        ("Dull it\n\nThis is an alternative to reverting {}.", False),
    ],
)
def test_ways_to_speak_of_a_revert(repo, build, message, counts):
    target = repo.commit("Polish the glass (#8)", {"a.c": prose("a")})
    undo = repo.commit(message.format(target[:12]), {"a.c": "// dull\n"})
    assert reverts(build(repo)) == ({(undo, target)} if counts else set())


def test_more_lines_do_not_revert_an_addition(repo, build):
    target = repo.commit("Polish the glass", {"a.c": prose("a")})
    repo.commit(f"Guard it\n\nSome asked to revert {target}.", {"a.c": prose("a") + "guard\n"})
    assert reverts(build(repo)) == set()


@pytest.mark.parametrize(
    "message",
    [
        'Revert "Add bells" (#13)\n\nReverts x/lamp#12',
        "Revert #12",
        'Revert "Add bells"',
        "Go back\n\nThis reverts https://github.com/x/lamp/pull/12",
    ],
)
def test_an_edited_revert_of_a_pull_request_is_found_by_its_number_or_title(repo, build, message):
    repo.commit("Start", {"c.c": prose("c")})
    repo.git("switch", "-qc", "topic")
    shas = [repo.commit(f"Work on {n}", {f"{n}.c": prose(n)}) for n in "ab"]
    repo.git("switch", "-q", "main")
    repo.git(
        "merge", "-q", "--no-ff", "-m", "Merge pull request #12 from x/a\n\nAdd bells", "topic"
    )
    merge = repo.git("rev-parse", "HEAD")
    undo = repo.commit(message, {"a.c": "// silent\n", "b.c": None})
    assert reverts(build(repo)) == {(undo, sha) for sha in (merge, *shas)}
