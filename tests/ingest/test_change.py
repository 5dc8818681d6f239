import os
from dataclasses import replace

import pytest

from commitkg.graph import CommitkgError
from commitkg.ingest.change import from_names, from_patch, from_range, from_working_tree
from histories import BEN, prose

CODE = "int port(void)\n{{\n    int base = 1;\n    return {};\n}}\n"


@pytest.fixture
def project(repo):
    repo.commit("Start", {"src/net.c": CODE.format(80), "old.c": prose("old"), "same.c": "x\n"})
    return repo


def test_a_patch_gives_its_files_functions_and_flags(project):
    project.git("mv", "old.c", "new.c")
    project.commit(
        "Edit", {"src/net.c": CODE.format('atoi(getenv("APP_PORT"))'), "sp ace é.c": "y"}
    )
    patch = project.git("show") + "\n"
    change = from_patch(patch)
    assert sorted(change.files) == ["old.c", "sp ace é.c", "src/net.c"]
    assert change.functions == (("src/net.c", "port"),)
    assert change.definitions == (("flag", "APP_PORT"),)
    assert "atoi" in change.words and "base" not in change.words
    assert from_patch(patch.replace("\n", "\r\n")) == change
    with pytest.raises(CommitkgError, match="no unified diff"):
        from_patch("Just words.")


def test_the_working_tree_is_read_and_left_untouched(project):
    def state():
        files = (path for path in project.path.rglob("*") if path.is_file())
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}

    for name, text in {
        "src/net.c": "",
        "staged.c": "s",
        "loose.c": "l",
        ".gitignore": ".*",
    }.items():
        (project.path / name).write_text(text)
    project.git("add", "staged.c")
    os.utime(project.path / "same.c", (1, 1))  # tempts git to refresh the index
    before = state()
    assert sorted(from_working_tree(project.path / "src").files) == [
        "loose.c",
        "src/net.c",
        "staged.c",
    ]
    assert from_range(project.path, "HEAD").files == from_working_tree(project.path).files
    assert state() == before


def test_a_working_tree_with_no_commit_or_no_repository(repo, tmp_path):
    (repo.path / "a.c").write_text("a")
    repo.git("add", "a.c")
    assert from_working_tree(repo.path).files == ("a.c",)
    with pytest.raises(CommitkgError, match="not in a git working tree"):
        from_working_tree(tmp_path)


@pytest.mark.parametrize("revisions", ["main..topic", "main...topic", "main..", "topic^!"])
def test_a_range_is_what_its_commits_add(project, revisions):
    project.git("branch", "topic")
    project.commit("Meanwhile", {"same.c": "z\n"})
    project.git("checkout", "-q", "topic")
    sha = project.commit("Move the port", {"src/net.c": CODE.format(81)}, author=BEN)
    change = from_range(project.path / "src", revisions)
    assert (change.files, change.commits, change.author) == (("src/net.c",), (sha,), BEN)
    assert change.message.strip() == "Move the port"


@pytest.mark.parametrize("revisions", ["--output=written", "HEAD..--output=written", "nope..HEAD"])
def test_a_range_is_never_an_option(project, revisions):
    with pytest.raises(CommitkgError, match="no range of commits"):
        from_range(project.path, revisions)
    assert project.git("status", "--porcelain") == ""


def test_names_are_taken_from_where_the_person_stands(project, tmp_path):
    names = ["net.c", "../old.c", str(project.path / "src/deleted.c"), "APP-1"]
    change = from_names(project.path / "src", names)
    assert change.files == ("src/net.c", "old.c", "src/deleted.c", "APP-1")
    assert (change.folder, change.exact) == ("src", ("src/net.c", "old.c"))
    assert from_names(tmp_path, ["src/net.c"]).files == ("src/net.c",)


@pytest.mark.parametrize("margin", ["", "    ", "\t", "> "])
@pytest.mark.parametrize("command", ["show --color", "format-patch -1 --stdout"])
def test_a_pasted_commit_gives_its_sha_author_and_message(project, margin, command):
    sha = project.commit("Move the port\n\nWhy.", {"src/net.c": CODE.format(81)}, author=BEN)
    lines = project.git(*command.split()).split("\n")
    change = from_patch("\r\n".join(margin + line for line in lines))
    assert change == replace(from_range(project.path, "HEAD^!"), message="Move the port\n\nWhy.")
    assert change.commits == (sha,)


HUNK = "@@ -1 +1 @@\n-old\n+new\n"


@pytest.mark.parametrize(
    ("patch", "files"),
    [
        (
            "Only in /tmp/new/src: added.c\ndiff -ru old/src/a.c /tmp/new/src/a.c\n"
            f"--- old/src/a.c\t2024-03-01 10:00\n+++ /tmp/new/src/a.c  2024-03-01 10:00\n{HUNK}"
            "Binary files old/b.png and /tmp/new/b.png differ\nOnly in old: gone.c\n",
            ("src/a.c", "b.png", "src/added.c", "gone.c"),
        ),
        (f"--- src/a.c.orig\n+++ src/a.c\n{HUNK}--- ./b.c\n+++ ./b.c.new\n{HUNK}",
         ("src/a.c", "b.c")),
        (
            f"Index: a/x.c\n====\n--- a/x.c\t(revision 3)\n+++ a/x.c\t(working copy)\n{HUNK}"
            "Index: gone.c (deleted)\n====\n",
            ("a/x.c", "gone.c"),
        ),
        (
            f"diff -r 12ab34cd56ef a b.c\n--- a/a b.c\tFri\n+++ /dev/null\tThu\n{HUNK}"
            "diff -r 12ab34cd56ef b.png\nBinary file b.png has changed\n",
            ("a b.c", "b.png"),
        ),
    ],
)  # fmt: skip
def test_the_diffs_of_other_programs(patch, files):
    change = from_patch(patch)
    assert (change.files, change.words) == (files, {"old", "new"})
