from graphs import histories, pairs, values
from histories import prose


def test_a_file_through_renames_deletion_and_return(repo, build):
    repo.commit("Add", {"a.c": prose("a")})
    repo.commit("Move", {"a.c": None, "src/b.c": prose("a", 1)})
    repo.commit("Delete", {"src/b.c": None})
    repo.commit("Return", {"src/b.c": prose("a", 2)})
    assert histories(build(repo)) == [("src/b.c", True, ["Add", "Move", "Delete", "Return"])]


def test_a_path_reused_by_an_unrelated_file(repo, build):
    repo.commit("Add", {"a.c": prose("old")})
    repo.commit("Delete", {"a.c": None})
    repo.commit("Reuse", {"a.c": prose("new", 1)})
    assert histories(build(repo)) == [("a.c", False, ["Add", "Delete"]), ("a.c", True, ["Reuse"])]


def test_a_path_that_was_renamed_away_starts_a_new_file_even_with_the_same_content(repo, build):
    repo.commit("Add", {"a.c": prose("a")})
    repo.commit("Move", {"a.c": None, "b.c": prose("a")})
    repo.commit("Again", {"a.c": prose("a")})
    repo.commit("Drop", {"b.c": None})
    assert histories(build(repo)) == [
        ("a.c", True, ["Again"]),
        ("b.c", False, ["Add", "Move", "Drop"]),
    ]


def test_a_move_inside_a_merge(repo, build):
    repo.commit("Start", {"README": prose("r")})
    repo.git("checkout", "-q", "--orphan", "tool")
    repo.commit("Tool", {"README": None, "tool.c": prose("t")})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--no-commit", "--allow-unrelated-histories", "tool")
    repo.commit("Merge", {"tool.c": None, "tools/tool.c": prose("t")})
    repo.commit("Edit", {"tools/tool.c": prose("t", 1)})
    assert histories(build(repo)) == [
        ("README", True, ["Start"]),
        ("tools/tool.c", True, ["Tool", "Edit"]),
    ]


def test_ancestry_counts_and_dates_do_not(repo, build):
    repo.commit("Add", {"a.c": prose("a")})
    repo.git("branch", "old")
    repo.commit("Move", {"a.c": None, "b.c": prose("a")}, days=-9)
    repo.commit("Reuse", {"a.c": prose("other", 5)}, days=-9)
    repo.git("checkout", "-q", "old")
    repo.commit("Fix on the branch", {"a.c": prose("a", 1)}, days=99)
    repo.git("checkout", "-q", "main")
    assert histories(build(repo)) == [
        ("a.c", True, ["Reuse"]),
        ("b.c", True, ["Add", "Move", "Fix on the branch"]),
    ]


def test_a_file_added_on_two_branches_is_one(repo, build):
    repo.commit("Start")
    repo.git("branch", "stable")
    repo.commit("Add", {"a.c": prose("a")})
    repo.commit("Move", {"a.c": None, "b.c": prose("a")})
    repo.git("checkout", "-q", "stable")
    repo.commit("Port", {"a.c": prose("a", 1)})
    repo.git("checkout", "-q", "main")
    assert histories(build(repo)) == [("b.c", True, ["Add", "Move", "Port"])]


def test_a_move_in_two_commits(repo, build):
    repo.commit("Add", {"old/a.c": prose("a")})
    repo.commit("Delete", {"old/a.c": None})
    repo.commit("Restore", {"new/a.c": prose("a")})
    assert histories(build(repo)) == [("new/a.c", True, ["Add", "Delete", "Restore"])]


def test_a_files_iri_outlives_a_rename(repo, build):
    repo.commit("Add", {"a.c": prose("a")})
    before = values(build(repo), "?x a ck:File")
    repo.commit("Move", {"a.c": None, "b.c": prose("a")})
    assert values(build(repo), "?x a ck:File") == before


def test_names_in_messages_find_their_files(repo, build):
    repo.commit("Start", {"x/util.c": prose("x"), "y/util.c": prose("y"), "z/only.c": prose("z")})
    repo.commit("Tidy util.c", {"y/util.c": prose("y", 1)})
    repo.commit("See only.c and util.c")
    assert pairs(build(repo), "?c ck:subject ?x ; ck:mentions [ a ck:File ; ck:path ?y ]") == {
        ("Tidy util.c", "y/util.c"), ("See only.c and util.c", "z/only.c"),
    }  # fmt: skip


def test_depot_paths_are_learnt_and_git_overrules_the_list(repo, tmp_path, build):
    listed = (
        "Affected files ...\n\n... //depot/main/rt/a.c#2 edit\n... //depot/main/doc/b.txt#1 add"
    )
    repo.commit(f"Import\n\n{listed}", {"core/a.c": prose("a"), "core/c.c": prose("c")})
    text = tmp_path / "p4.txt"
    text.write_text(
        "Change 9 by ada@desk on 2020/01/02 03:04:05\n\n\tLater\n\n"
        "Affected files ...\n\n... //depot/main/rt/c.c#3 edit\n"
    )
    kg = build(repo, text)
    assert histories(kg) == [
        ("core/a.c", True, ["Import"]),
        ("core/c.c", True, ["Later", "Import"]),
    ]
    assert pairs(kg, "?f ck:path ?x ; ck:depotPath ?y") == {
        ("core/a.c", "//depot/main/rt/a.c"), ("core/c.c", "//depot/main/rt/c.c"),
    }  # fmt: skip
