"""Changes, reverts, releases, tickets and noise."""

import pytest

from commitkg.ingest.link.groups import Groups
from graphs import pairs, values
from histories import ADA, BEN, Repo, prose

CHANGE_ID = f"Change-Id: I{'1234abcd' * 5}"


def related(kg, term):
    return pairs(kg, f"?a ck:{term} ?b . ?a ck:sha ?x . ?b ck:sha ?y")


@pytest.mark.parametrize(
    ("key", "body", "port", "revision"),
    [
        ("change-id", CHANGE_ID, CHANGE_ID, 2),
        ("cherry-pick", "", "(cherry picked from commit {sha})", 2),
        ("patch", "", "", 1),
    ],
)
def test_a_port_is_the_same_change_and_ships_it(repo, build, key, body, port, revision):
    repo.commit("Start", {"a.c": prose("a")})
    repo.git("branch", "stable")
    sha = repo.commit(f"Mend\n\n{body}", {"a.c": prose("a") + "step 1\n"})
    repo.git("checkout", "-q", "stable")
    repo.commit(
        f"Mend it here\n\n{port.format(sha=sha)}", {"a.c": prose("a") + f"step {revision}\n"}
    )
    repo.git("tag", "v1.0.0-rc1")
    repo.commit("Notes")
    repo.git("tag", "-am", "One", "v1.0.0")
    repo.git("checkout", "-q", "main")
    repo.commit("Later")
    repo.git("tag", "v2.0.0")
    kg = build(repo)
    mended = f'?m ck:sha "{sha}" ; ck:change ?change .'
    assert pairs(kg, f"{mended} ?c ck:change ?change ; ck:subject ?x ; ck:changeKey ?y") == {
        ("Mend", key),
        ("Mend it here", key),
    }
    assert values(kg, f"{mended} ?change ck:firstReleasedIn/rdfs:label ?x") == ["v1.0.0"]
    assert values(kg, f"{mended} ?c ck:change ?change ; ck:ranked true ; ck:sha ?x") == [sha]


def test_the_same_patch_again_is_a_reland_also_beside_a_port(repo, build):
    repo.commit("Start", {"a.c": "one\n"})
    repo.git("branch", "stable")
    first = repo.commit("Try", {"a.c": "two\n"})
    undo = repo.commit("Back to how it was", {"a.c": "one\n"})
    repo.git("checkout", "-q", "stable")
    repo.commit("Port", {"a.c": "two\n"})
    repo.git("checkout", "-q", "main")
    again = repo.commit("Try once more", {"a.c": "two\n"}, days=60)
    kg = build(repo)
    assert related(kg, "reverts") == {(undo, first)}
    assert related(kg, "relands") == {(again, first)}
    assert kg.table("commits").filter("main")["change"].n_unique() == 4


def test_reverts_by_sha_subject_and_changelist(repo, build):
    def edit(message):
        return repo.commit(message, {"a.c": prose("a", repo.clock)})

    one, two = edit("Add one"), edit("Add two (#7)")
    three = edit("P4 to Git Change 1200300 by ada@desk on 2020/01/02 03:04:05\n\n\tAdd three")
    undo = edit(f"Undo\n\nThis reverts commit {one[:9]}.")
    by_subject = edit(f'Revert "Add two"\n\nThis reverts commit {"f" * 40}.')
    by_number = edit("Back out changelist 1200300.")
    redo = edit(f"Redo\n\nThis reverts commit {undo}.")
    edit(f"Elsewhere\n\nThis reverts commit {'e' * 40}.")
    kg = build(repo)
    assert related(kg, "reverts") == {
        (undo, one),
        (by_subject, two),
        (by_number, three),
        (redo, undo),
    }
    assert related(kg, "relands") == {(redo, one)}
    assert values(kg, "?c ck:reverts ?t . ?t rdfs:label ?x FILTER NOT EXISTS { ?t a ?any }") == [
        "e" * 10
    ]


def test_a_rework_under_the_same_ticket_relands(repo, build):
    repo.commit("Start", {"a.c": prose("a"), "b.c": prose("b")})
    first = repo.commit("KIT-51 - Cache", {"a.c": prose("a", 1)})
    repo.commit(f"KIT-51 - Undo\n\nThis reverts commit {first}.", {"a.c": prose("a")})
    repo.commit("KIT-51 - Document", {"b.c": prose("b", 1)})
    again = repo.commit("KIT-51 - Cache safely", {"a.c": prose("a", 2)})
    assert related(build(repo), "relands") == {(again, first)}


def test_each_part_of_a_split_changelist_is_ranked(repo, build):
    for name in ("a.c", "b.c"):
        repo.commit(
            "P4 to Git Change 1200300 by ada@desk on 2020/01/02 03:04:05\n\n\tWork",
            {name: prose(name)},
        )
    kg = build(repo)
    assert len(values(kg, "?x a ck:Change")) == 1
    assert pairs(kg, "?f ck:path ?x ; ck:changes ?y") == {("a.c", 1), ("b.c", 1)}


def test_bumps_and_bulk_are_marked_but_a_new_default_is_not(repo, build):
    repo.commit(
        "Import",
        {"v.h": "#define BUILD 0\n", "a.c": "int on = 0;\n"}
        | {f"{n}.txt": prose(n) for n in range(60)},
    )
    for n in range(1, 7):
        repo.commit("KIT-2 - Nightly", {"v.h": f"#define BUILD {n}\n"})
    repo.commit("KIT-30 - Switch it on", {"a.c": "int on = 1;\n"})
    kg = build(repo)
    assert pairs(kg, "?c ck:subject ?x ; ck:noise ?y") == {
        ("Import", "bulk"),
        ("KIT-2 - Nightly", "version-bump"),
    }
    assert values(kg, "?t ck:isCatchAll true ; rdfs:label ?x") == ["KIT-2"]


def test_a_ticket_that_everyone_files_under_for_years_is_a_catch_all(repo, build):
    for n in range(32):
        repo.commit(
            "KIT-11 - Tidy for PLAN-40", author=f"Dev{n % 5} Roe <d{n % 5}@example.org>", days=20
        )
    assert values(build(repo), "?t ck:isCatchAll true ; rdfs:label ?x") == ["KIT-11"]


def test_repositories_keep_their_files_and_numbers_apart(tmp_path, build):
    repos = [Repo(tmp_path / name) for name in ("kit", "app")]
    for repo, author in zip(repos, (ADA, BEN), strict=True):
        repo.git("remote", "add", "origin", f"git@github.example:team/{repo.path.name}.git")
        repo.commit("Fix #12 and KIT-50", {"README.md": prose(author)}, author=author)
    repos[1].commit("See team/kit#12 and https://github.com/far/lib/issues/12")
    kg = build(*repos)
    assert len(values(kg, "?x a ck:File")) == 2
    assert pairs(kg, "?t a ck:Ticket ; ck:url ?x ; ck:changes ?y") == {
        ("https://github.example/team/kit/issues/12", 2),
        ("https://github.example/team/app/issues/12", 1),
        ("https://github.com/far/lib/issues/12", 1),
    }
    assert values(kg, '?t rdfs:label "KIT-50" ; ck:changes ?x') == [2]


def test_groups_are_known_by_their_least_member():
    groups = Groups()
    for pair in [(5, 6), (7, 6), (1, 2), (7, 2), (9, 8), (0, 5)]:
        groups.join(*pair)
    assert groups.leaders() == {0: 0, 1: 0, 2: 0, 5: 0, 6: 0, 7: 0, 8: 8, 9: 8}


def test_a_patch_applied_for_someone_is_theirs(repo, build):
    repo.commit("KIT-31. Mend the wick (Cleo Marsh via ada)")
    assert pairs(build(repo), "?c ck:author/rdfs:label ?x ; ck:recordedAuthor/rdfs:label ?y") == {
        ("Cleo Marsh", "Ada Quill")
    }


def test_a_tag_that_only_marks_a_place_ships_nothing(repo, build):
    for subject, tag in [("One", "v1.0"), ("Two", "v1.1-rc1"), ("Three", "kit-test-0921")]:
        repo.commit(subject)
        repo.git("tag", tag)
    kg = build(repo)
    shipped = pairs(kg, "?c rdfs:label ?x ; ck:firstReleasedIn/rdfs:label ?y")
    assert shipped == {("One", "v1.0"), ("Two", "v1.1-rc1")}
    assert "kit-test" not in str(kg.show(repo.git("rev-parse", "HEAD")).facts)
