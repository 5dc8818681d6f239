"""Subversion, Mercurial, Perforce and code-maat, in the shapes that those programs print."""

import json

import pytest

from commitkg.graph.errors import CommitkgError
from commitkg.ingest.texts import read_text
from histories import BEN

MARCH_1 = 1709251200
RULE = "-" * 72
A, B, C = "1a" * 6, "2b" * 6, "3c" * 6


def read(text):
    return read_text(text.encode(), "pasted")


def files(text):
    """The status, path and old path of each commit's files, oldest commit first."""
    edits = text.edits.sort("path")
    columns = ("status", "path", "old_path")
    return [edits.filter(key=key).select(columns).rows() for key in text.commits["key"]]


def revision(number, message, *rows, user="aquill", after=""):
    when, lines = "2024-03-01 01:00:00 +0100 (Fr, 01 Mär 2024)", message.count("\n") + 1
    paths = "Geänderte Pfade:\n" + "".join(f"   {row}\n" for row in rows) if rows else ""
    return f"{RULE}\nr{number} | {user} | {when} | {lines} Zeilen\n{paths}{after}\n{message}\n"


def test_an_svn_message_may_quote_a_revision():
    quoting = "Undo this:\n" + revision(9, "Ghost", "M /trunk/ghost.c")
    merged = revision(1, "Caf{U+00E9}", user="(no author)", after="Merged via: r2\n")
    text = read(revision(2, quoting, "M /trunk/a.c") + merged + merged + RULE)
    assert text.commits.select("changelist", "author_email", "authored", "message").rows() == [
        ("1", None, MARCH_1, "Café"),
        ("2", "aquill@svn", MARCH_1, quoting.strip()),
    ]
    assert files(text) == [[], [("M", "trunk/a.c", None)]]


def test_svn_folders_are_no_files_and_moves_are_renames():
    log = [
        revision(1, "Start", "A /tags", "A /trunk", "A /trunk/src", "A /trunk/src/a (b).c"),
        revision(2, "Move", "A /trunk/src/c.c (von /trunk/src/a (b).c:1)", "D /trunk/src/a (b).c"),
        revision(3, "Move all", "A /trunk/lib (von /trunk/src:2)", "D /trunk/src"),
        revision(4, "Tag", "A /tags/1.0 (von /trunk:3)"),
        revision(5, "Copy", "A /trunk/d.c (von /trunk/lib/c.c:4)"),
        revision(6, "Drop", "D /trunk/lib"),
    ]
    assert files(read("".join(reversed(log)))) == [
        [("A", "trunk/src/a (b).c", None)],
        [("R", "trunk/src/c.c", "trunk/src/a (b).c")],
        [("R", "trunk/lib/c.c", "trunk/src/c.c")],
        [],
        [("A", "trunk/d.c", None)],
        [("D", "trunk/lib/c.c", None)],
    ]


def test_svn_diffs_give_line_counts():
    diff = "\nIndex: a.c\n====\n--- a.c\t(revision 1)\n+++ a.c\t(revision 2)\n"
    diff += "@@ -1 +1,2 @@\n-a\n+b\n+c\n"
    text = read(revision(2, "Trim", "M /trunk/a.c") + f"{diff}\n{RULE}\n")
    assert text.edits.select("path", "added", "deleted").rows() == [("trunk/a.c", 2, 1)]


XML = """<?xml version="1.0" encoding="UTF-8"?>
<log><logentry revision="4"><author>breed</author><date>2024-03-01T00:00:09.5Z</date>
<paths><path kind="dir" action="M">/work</path><path kind="file" action="D">/a.c</path></paths>
<msg>Merge &lt;r3&gt;</msg>
<logentry revision="3"><date>2024-03-01T00:00:00.0Z</date><msg>Trim</msg></logentry>
</logentry></log>"""


def test_svn_xml():
    text = read(XML)
    assert text.commits.select("changelist", "author_name", "authored", "message").rows() == [
        ("3", None, MARCH_1, "Trim"),
        ("4", "breed", MARCH_1 + 9, "Merge <r3>"),
    ]
    assert files(text) == [[], [("D", "a.c", None)]]


def test_an_svn_log_and_its_import_into_git_are_one_history(repo, build, tmp_path):
    repo.commit("Trim\n\ngit-svn-id: https://svn.example/lamp/trunk@7 12ab-34cd", {"a.c": "a"})
    (tmp_path / "log.txt").write_text(revision(7, "Trim", "M /trunk/a.c"), encoding="utf-8")
    assert build(repo, tmp_path / "log.txt").table("commits").height == 1


def changeset(number, sha, *lines, user="Ada Quill <ada@example.org>"):
    head = f"changeset:   {number}:{sha}\nuser:        {user}\n"
    return head + "date:        Fri Mar 01 01:00:00 2024 +0100\n" + "\n".join(lines) + "\n\n"


def test_hg_names_only_the_parents_that_are_not_plain():
    text = read(
        changeset(2, C, f"parent:      0:{A}", f"parent:      1:{B}", "summary:     Merge")
        + changeset(1, B, "summary:     Trim", user="breed")
        + changeset(0, A, f"parent:      -1:{'0' * 12}", "summary:     Start")
    )
    assert text.commits.select("sha", "parents", "author_email", "authored", "subject").rows() == [
        (A, [], "ada@example.org", MARCH_1, "Start"),
        (B, [A], "breed@hg", MARCH_1, "Trim"),
        (C, [A, B], "ada@example.org", MARCH_1, "Merge"),
    ]


MOVED = [("M", "Makefile", None), ("R", "src/new.c", "src/old.c")]
COPIES = "copies:      src/new.c (src/old.c)"


@pytest.mark.parametrize(
    "lines",
    [
        ["files:       Makefile src/new.c src/old.c", COPIES],
        ["files:       Makefile", "files+:      src/new.c", "files-:      src/old.c", COPIES],
        ["files:", "M Makefile", "A src/new.c", "  src/old.c", "R src/old.c"],
    ],
)
@pytest.mark.parametrize("drawn", [False, True])
def test_hg_files_and_descriptions(lines, drawn):
    message = "Move it\n\n" + changeset(9, B, "summary:     Ghost") + "Done"
    log = changeset(0, A, *lines, "description:", message, "")
    text = read("@  " + log.replace("\n", "\n|  ") if drawn else log)
    assert text.commits["message"].to_list() == [message]
    assert files(text) == [MOVED]


def test_hg_stat_settles_names_with_spaces():
    log = changeset(0, A, "files:       my notes.txt", "description:", "Start", "")
    with pytest.raises(CommitkgError, match="'my notes.txt' may be one file or two"):
        read(log)
    text = read(log + " my notes.txt |  1 +\n 1 files changed, 1 insertions(+), 0 deletions(-)\n")
    assert text.edits.select("path", "added").rows() == [("my notes.txt", 1)]


@pytest.mark.parametrize(
    "log",
    [
        json.dumps([{"rev": 0, "node": A, "user": BEN, "date": [MARCH_1, -3600], "desc": "Trim",
                     "parents": ["0" * 40], "files": ["a b.c"]}]),
        f'<log><logentry revision="0" node="{A}"><author email="ben@example.org">Ben Okafor'
        "</author><date>2024-03-01T01:00:00+01:00</date><msg>Trim</msg>"
        '<paths><path action="M">a b.c</path></paths></logentry></log>',
        f"# HG changeset patch\n# User {BEN}\n# Date {MARCH_1} -3600\n# Node ID {A}\nTrim\n\n"
        f"diff -r {B} -r {A} a b.c\n--- a/a b.c\tFri\n+++ b/a b.c\tFri\n@@ -1 +1 @@\n-a\n+b\n",
    ],
)  # fmt: skip
def test_other_forms_of_hg(log):
    text = read(log)
    assert text.commits.select("sha", "author_name", "authored", "message").rows() == [
        (A, "Ben Okafor", MARCH_1, "Trim")
    ]
    assert files(text) == [[("M", "a b.c", None)]]


@pytest.mark.parametrize(
    ("form", "subject"), [("--%h--%ad--%aN", None), ("[%h] %aN %ad %s", "Due 2031-01-02 -- soon")]
)
def test_code_maat(repo, form, subject):
    repo.commit("Start", {"a.c": "a\n"})
    repo.commit("Nothing")
    repo.commit("Due 2031-01-02 -- soon", {"a.c": "b\n", "b c.c": "c\n"}, author=BEN)
    text = read(repo.git("log", "--numstat", "--date=short", f"--pretty=format:{form}"))
    assert text.commits.select("author_name", "subject").row(-1) == ("Ben Okafor", subject)
    assert text.commits["authored"].diff().to_list() == [None, 86400, 86400]
    assert [[path for _, path, _ in rows] for rows in files(text)] == [
        ["a.c"],
        [],
        ["a.c", "b c.c"],
    ]


def test_code_maat_of_mercurial():
    text = read(f"rev: 3 author: {BEN} date: 2024-03-01 files:\na b.c\n\n")
    assert text.commits.select("author_name", "authored").rows() == [("Ben Okafor", MARCH_1)]
    assert files(text) == [[("M", "a b.c", None)]]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["//d/a#2 move/delete", "//d/b#1 move/add"], [("R", "//d/b", "//d/a")]),
        (
            ["//d/a#2 move/delete", "//d/b#2 move/delete", "//e/a#1 move/add", "//e/b#1 move/add"],
            [("R", "//e/a", "//d/a"), ("R", "//e/b", "//d/b")],
        ),
        (
            ["//d/a#2 move/delete", "//d/b#2 move/delete", "//d/x#1 move/add",
             "//d/y#1 move/add\n\nMoved files ...\n", "//d/x#1 moved from //d/b#1"],
            [("R", "//d/x", "//d/b"), ("R", "//d/y", "//d/a")],
        ),
        (
            ["//d/a#2 move/delete", "//d/b#2 move/delete", "//d/x#1 move/add"],
            [("D", "//d/a", None), ("D", "//d/b", None), ("A", "//d/x", None)],
        ),
    ],
)  # fmt: skip
def test_perforce_moves(rows, expected):
    head = "Change 2 by a@b on 2024/03/01\n\n\tMove\n\nAffected files ...\n\n"
    assert files(read(head + "".join(f"... {row}\n" for row in rows))) == [expected]


def test_perforce_jobs_are_fixed_tickets(build, tmp_path):
    jobs = "".join(
        f"{job} on 2024/03/01 by ben *closed*\n\n\tLike OIL-99\n\n"
        for job in ("OIL-7", "job000012")
    )
    log = tmp_path / "p4.txt"
    log.write_text(f"Change 2 by a@b on 2024/03/01\n\n\tTrim\n\nJobs fixed ...\n\n{jobs}")
    mentions = build(log).table("mentions").filter(kind="ticket")
    assert mentions.select("name", "action").rows() == [("OIL-7", "fixes"), ("job000012", "fixes")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (XML.replace("<log>", '<!DOCTYPE log [<!ENTITY a "b">]><log>'), "has a DOCTYPE"),
        (XML[:-20], "XML is not valid"),
        (f"Änderung:        0:{A}\nNutzer:          ada\n", "HGPLAIN"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(CommitkgError, match=cause):
        read(text)


def test_hg_status_rows_may_follow_the_description():
    rows = ["files:", "M Makefile", "A src/new.c", "  src/old.c", "R src/old.c"]
    text = read(changeset(0, A, "description:", "Move it", "", *rows))
    assert (text.commits["message"].item(), files(text)) == ("Move it", [MOVED])


@pytest.mark.parametrize("copied", ["(from /a.c:1)", "(/a.c:1 から)"])
def test_svn_words_a_copy_in_each_language(copied):
    text = read(revision(2, "Move", f"A /b.c {copied}", "D /a.c").replace("Pfade:", "Pfade: "))
    assert files(text) == [[("R", "b.c", "a.c")]]


def test_an_svn_revision_is_named_as_subversion_names_it(build, tmp_path):
    log = tmp_path / "svn.txt"
    undo, trim = revision(4, "Revert r3", "M /a.c"), revision(3, "Trim the wick", "M /a.c")
    log.write_text(undo + trim + RULE + "\n", encoding="utf-8")
    kg = build(log)
    assert kg.table("links")["commit", "relation", "target"].rows() == [
        (kg.resolve("r4"), "reverts", kg.resolve("r3"))
    ]
