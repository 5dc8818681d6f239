"""Every form that git prints is compared with the history that it was printed from."""

import pytest

from commitkg.graph.errors import CommitkgError
from commitkg.ingest.texts import read_text
from histories import BEN, START, Repo, prose

QUOTING = f"""Explain what a log looks like

commit {"ab12" * 10}
Author: Nobody <nobody@example.org>
Date:   Mon Jan 1 00:00:00 2001 +0000

* commit {"ab12" * 10}
From {"cd34" * 10} Mon Sep 17 00:00:00 2001
Subject: [PATCH] Not this one

---
 ghost.c | 2 +-
M ghost.c
diff --git a/ghost.c b/ghost.c
--- a/ghost.c
+++ b/ghost.c
@@ -1 +1 @@
-old
+new

Change 7 by ghost@client on 2001/01/01 00:00:00
Change-Id: I{"ef56" * 10}"""
ODD = 'docs/caf\u00e9 "menu".txt'
FILES = [
    {("A", "src/old/a.c", None), ("A", "gone.c", None)},
    {("A", ODD, None)},
    {("R", "src/new/a.c", "src/old/a.c"), ("D", "gone.c", None)},
    {("A", "log.txt", None)},
    set(),
]
ZOE = "Zo\u00eb \u00c5ngstr\u00f6m, Jr <zoe@example.org>"


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("history"))
    repo.commit(
        "(core) Start\n\nWith a body.", {"src/old/a.c": prose("a"), "gone.c": prose("gone")}
    )
    repo.git("checkout", "-qb", "side")
    repo.commit(
        "[ui] Add the caf\u00e9's " + "very " * 15 + "long menu", {ODD: "tea\n"}, author=ZOE
    )
    repo.git("checkout", "-q", "main")
    moved = {"src/old/a.c": None, "src/new/a.c": prose("a"), "gone.c": None}
    repo.commit("(core) Move a", moved, author=BEN)
    repo.commit(QUOTING, {"log.txt": QUOTING + "\n"})
    repo.git("notes", "add", "-m", "A note, not the message")
    repo.git("tag", "v1")
    repo.clock += 86400
    repo.git("merge", "-q", "-m", "Merge side", "side")
    return repo


def truth(repo, placeholder):
    log = repo.git("log", "-z", "--reverse", f"--format={placeholder}")
    return [value.strip() for value in log.split("\0")[:5]]


def read(repo, *args):
    return read_text(repo.git(*args).encode(), "log.txt")


def files(text, shas):
    keys = {sha[:7]: key for key, sha in text.commits.select("key", "sha").iter_rows()}
    edits = (text.edits.filter(key=keys[sha[:7]]) for sha in shas)
    return [set(frame.select("status", "path", "old_path").iter_rows()) for frame in edits]


@pytest.mark.parametrize("graph", [[], ["--graph", "--date-order", "--color=always", "--decorate"]])
@pytest.mark.parametrize(
    "form", ["medium", "short", "full", "fuller", "raw", "oneline", "reference"]
)
@pytest.mark.parametrize(
    "listing", ["-p", "--name-status", "--raw --numstat", "--stat --summary", "--compact-summary"]
)
def test_each_form_gives_the_commits_and_their_files(history, form, listing, graph):
    text = read(history, "log", f"--format={form}", "--notes", *listing.split(), *graph)
    shas = truth(history, "%H")
    assert [sha[:7] for sha in text.commits["sha"]] == [sha[:7] for sha in shas]
    assert text.commits["subject"].to_list() == truth(history, "%s")
    if form in ("medium", "full", "fuller", "raw"):
        assert text.commits["message"].to_list() == truth(history, "%B")
        assert text.commits["author_name"].to_list() == truth(history, "%an")
    found = files(text, shas)
    if "--stat" in listing or "compact" in listing:  # a narrow terminal may cut paths
        found, expected = ([{row[0] for row in rows} for rows in f] for f in (found, FILES))
        assert found == expected
    else:
        assert found == FILES
    assert not [note for note in text.notes if "Left out" in note]


@pytest.mark.parametrize("listing", ["--name-only", "--numstat", "--stat=200"])
def test_listings_with_no_status_give_the_paths(history, listing):
    found = files(read(history, "log", listing), truth(history, "%H"))
    assert [{row[1] for row in rows} for rows in found] == [{r[1] for r in rows} for rows in FILES]


@pytest.mark.parametrize("date", ["default", "iso", "iso-strict", "rfc", "raw", "unix"])
def test_dates_with_a_zone_are_exact(history, date):
    text = read(history, "log", "--format=fuller", f"--date={date}")
    expected = [START + 86400 * day for day in range(1, 6)]
    assert text.commits["authored"].to_list() == text.commits["committed"].to_list() == expected
    assert text.notes == ["It holds no files."]


def test_relative_dates_are_left_out(history):
    text = read(history, "log", "--date=relative")
    assert text.commits["authored"].null_count() == 5
    assert "name no day" in text.notes[-1]


@pytest.mark.parametrize("options", ["--reverse", "--reverse --parents", "-m --name-status"])
def test_order_and_repeated_merges(history, options):
    text = read(history, "log", *options.split())
    assert text.commits["sha"].to_list() == truth(history, "%H")
    assert len(text.commits["parents"][-1]) == 2
    assert text.edits.filter(key=text.commits["key"][-1]).is_empty()


def test_a_diff_gives_hunks_and_counts(history):
    text = read(history, "log", "-p")
    assert text.patches.filter(path=ODD)["patch"].item().rstrip() == "@@ -0,0 +1 @@\n+tea"
    assert text.edits.filter(path="gone.c").select("added", "deleted").rows() == [(21, 0), (0, 21)]


@pytest.mark.parametrize(
    "save",
    [
        lambda log: log.replace("\n", "\r\n").encode(),
        lambda log: log.replace("\n", "\r").encode(),
        lambda log: log.encode("utf-8-sig"),
        lambda log: log.replace("\n", "\r\n").encode("utf-16"),
        lambda log: log.replace("\n", " \n").encode(),
        lambda log: log.replace("\n    ", "\n" + "\xa0" * 4).encode(),
        lambda log: f"$ git log\n{log}".encode(),
        lambda log: f"```text\n{log}\n```\n".encode(),
    ],
)
def test_ways_of_saving_change_nothing(history, save):
    log = history.git("log", "--no-notes")
    assert read_text(save(log), "log.txt").commits.equals(read_text(log.encode(), "a").commits)


@pytest.mark.parametrize("options", ["", "--notes --cover-letter", "--attach", "--base=HEAD~3"])
def test_format_patch(history, options):
    revisions = ["HEAD~3..HEAD~1"] if "base" in options else ["--root", "HEAD"]
    text = read(history, "format-patch", "--stdout", *options.split(), *revisions)
    kept = [2, 3] if "base" in options else [0, 1, 2, 3]
    shas = truth(history, "%H")
    columns = (truth(history, placeholder) for placeholder in ("%H", "%an", "%B", "%at"))
    expected = [(*row[:3], int(row[3])) for row in zip(*columns, strict=True)]
    found = text.commits.select("sha", "author_name", "message", "authored").rows()
    assert sorted(found) == sorted(expected[n] for n in kept)
    assert files(text, [shas[n] for n in kept]) == [FILES[n] for n in kept]


HEADER = "commit 12ab34cd\nAuthor: Ada <ada@example.org>\nDate:   2024-03-01T10:00:00Z\n"


def test_signatures_stay_out_of_the_record():
    signed = HEADER.replace("\n", '\ngpg: Signature made today\ngpg: Good signature from "A"\n', 1)
    raw = (
        "commit 56ef78ab\ntree 1234abcd\nauthor Ben <ben@example.org> 1700000000 +0100\n"
        "gpgsig -----BEGIN PGP SIGNATURE-----\n \n c2lnbmVk\n -----END PGP SIGNATURE-----\n"
    )
    text = read_text(f"{signed}\n    Second\n\n{raw}\n    First\n".encode(), "log.txt")
    assert text.commits.select("author_name", "message").rows() == [
        ("Ben", "First"),
        ("Ada", "Second"),
    ]


@pytest.mark.parametrize(
    "paste", ["\nFix it\n\nAt last.\n\nM\ta.c", "    Fix it\n    \n    At last.\nM\ta.c"]
)
def test_a_paste_that_lost_indentation_or_empty_lines(paste):
    text = read_text((HEADER + paste).encode(), "log.txt")
    assert text.commits["message"].to_list() == ["Fix it\n\nAt last."]
    assert text.edits["path"].to_list() == ["a.c"]


def test_paths_that_stat_has_cut_and_bars_that_it_has_scaled():
    rows = [
        " .../test/app.conf         | 300 ++++--",
        " tools/test/app.conf       |  90 +++",
        " .../deep/{a.c => b.c}     |   3 ++-",
        " ...old/x.c => new/y.c}    |   0",
        " lib/{ => inner}/z.c       | Bin 0 -> 12 bytes",
        " ...ew +x)                 |   1 +",
        " 6 files changed, 1 insertion(+)",
    ]
    text = read_text((HEADER + "\n    Move\n\n" + "\n".join(rows)).encode(), "log.txt")
    assert text.edits.select("path", "old_path", "added", "deleted").rows() == [
        (".../test/app.conf", None, None, None),
        ("tools/test/app.conf", None, 90, 0),
        (".../deep/b.c", ".../deep/a.c", 2, 1),
        (".../new/y.c", "...old/x.c", 0, 0),
        ("lib/inner/z.c", "lib/z.c", None, None),
    ]


def test_oneline_parents_are_not_the_subject(history):
    text = read(history, "log", "--oneline", "--parents")
    assert text.commits["subject"].to_list() == truth(history, "%s")
    assert text.commits["parents"].list.len().to_list() == [None, 1, 1, 1, 2]


def test_a_custom_line_format_is_refused_rather_than_read_as_subjects(history):
    for form in ("%h|%an|%ad|%s", "%h,%an,%as,%s", "%h - %an, %ar : %s", "%h %as %an %s"):
        with pytest.raises(CommitkgError, match="sha,author,date,subject"):
            read(history, "log", f"--format={form}")


def test_a_patch_with_trailing_spaces(history):
    patch = history.git("format-patch", "--stdout", "--root", "HEAD~3")
    padded = read_text(patch.replace("\n", " \n").replace("\n \n", "\n\n").encode(), "a.patch")
    assert padded.commits["message"].to_list() == truth(history, "%B")[:1]
    assert files(padded, truth(history, "%H")[:1]) == FILES[:1]
