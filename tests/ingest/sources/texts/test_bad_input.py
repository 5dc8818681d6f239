import subprocess
import sys

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from commitkg.graph.errors import CommitkgError
from commitkg.ingest.schema import Edits, Records
from commitkg.ingest.sources import record
from commitkg.ingest.sources.texts import decode, decoding
from commitkg.ingest.texts import read_text

LOG = "commit 12ab34cd\nAuthor: Zo\u00eb <zoe@example.org>\n\n    Trim\n\n"
OPENINGS = [
    LOG,
    "* commit 12ab34cd\n| Author: A <a@b>\n|\n|     Trim\n",
    "12ab34c Trim\n",
    f"From {'12ab' * 10} Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Trim\n",
    "Change 1 by a@b on 2024/03/01\n",
    "@ada\nTrim\n12ab34c \n",
    "Trim\nChange-Id: I12ab34cd\n",
    "r1 | a | 2024-03-01 00:00:00 +0000 | 1 line\nChanged paths:\n   A /",
    "changeset:   0:12ab34cd56ef\nuser:        a\nfiles:       ",
    "# HG changeset patch\n# User a\n",
    '<log><logentry revision="1"><msg>',
    "--12ab34c--2024-03-01--",
    "[12ab34c] a 2024-03-01 ",
    "sha,date,files,added,message\n12ab34c,",
    '{"sha": "12ab34c", "message": "Trim", ',
    "",
]
PIECES = [
    *OPENINGS, *"\n\t ,;|\"'{}[]<>@\\\r\x1b…\xa0", "\n\n", "    ", " => ", "...",
    "12ab34c", "9" * 30, "\n---\n", '"changelist": ',
    "Date: ", "From: ", "Merge: 1 2\n", "2024-03-01", "1/2/3", " +9999", "Fri, 1 Mar 2024 25:00:00",
    "R100\t", "M\t", "1\t2\t", " a | 3 +-", " rename ", "diff --git ", "--- a\n+++ b\n@@ ",
    "\n-- \n", "=?x?q?=FF?=", "Content-Type: multipart/mixed; boundary=x\n", "--x\n",
    "Content-Transfer-Encoding: base64\n", "... //a#1 add", "[a commit: 12ab34c]", '"\\ud800"',
    '"files": ', '"parents": ', '"author": ', '"date": ', "null", "1e999",
]  # fmt: skip


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"\x1f\x8b\x08\x00\x00", "is binary"),
        (LOG.encode("latin-1"), "not valid UTF-8: line 2 holds the byte 0xEB"),
        (b"Dear diary,\nnothing was committed today.\n", "no commit found"),
        (b"12ab34cd56ef12ab34cd56ef12ab34cd  lamp.tar.gz\n", "no commit found"),
        (b"Notes\n12ab34c is the one to blame\n" + b"and so on and on\n" * 3, "no commit found"),
        (b'{"name": "lamp", "version": "1.0"}', "no commit found"),
        (b'{"a":' * 100_000, "nested too deeply"),
        (b"id,title,author\n1,Dune,Herbert\n", "no commit found"),
        (b"diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n", "no commit found"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_file_and_the_cause(data, cause):
    with pytest.raises(CommitkgError, match=f"notes.txt.*{cause}"):
        read_text(data, "notes.txt")


def test_the_size_limit(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BYTES", 2**20)
    assert len(decode(b"a" * 2**20, "big.txt")) == 2**20
    with pytest.raises(CommitkgError, match="big.txt is larger than the limit of 1 MiB"):
        read_text(b"a" * (2**20 + 1), "big.txt")


@pytest.mark.parametrize(
    "row", ["12ab34{} Trim", "Change-Id: I12ab34c{}", '{{"sha": "12ab34{}", "message": "Trim"}}']
)
def test_the_limit_on_commits(monkeypatch, row):
    monkeypatch.setattr(record, "MAX_COMMITS", 3)
    rows = [row.format(n).encode() + b"\n" for n in range(4)]
    assert read_text(b"".join(rows[:3]), "log.txt").commits.height == 3
    with pytest.raises(CommitkgError, match="log.txt: it is past the limit of 3 commits"):
        read_text(b"".join(rows), "log.txt")


def test_stray_bytes_in_a_utf8_text():
    diff = b"diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -0,0 +1 @@\n+caf\xe9 \xe0 la cr\xe8me\n"
    assert "UTF-8" not in str(read_text(LOG.encode() + diff, "log.txt").notes)
    text = read_text(LOG.encode() + b"    caf\xe9\n", "log.txt")
    assert text.commits["message"].item() == "Trim\n\ncaf\ufffd"
    assert "not UTF-8" in text.notes[-1]


def test_decoding_loads_no_polars():
    code = "import sys, commitkg.ingest.sources.texts; assert 'polars' not in sys.modules"
    subprocess.run([sys.executable, "-I", "-c", code], check=True)


def check(data):
    try:
        text = read_text(data, "fuzz")
    except CommitkgError as error:
        assert str(error).startswith("fuzz")
        return
    assert (text.commits.schema, text.edits.schema) == (
        pl.Schema(Records.COLUMNS),
        pl.Schema(Edits.COLUMNS),
    )
    assert text.commits["key"].n_unique() == text.commits.height > 0
    assert set(text.edits["key"]) <= set(text.commits["key"])


@pytest.mark.parametrize("opening", OPENINGS)
@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25), st.binary(max_size=2))
def test_no_text_crashes_a_reader(opening, pieces, ending):
    check((opening + "".join(pieces)).encode())
    check((opening + "".join(pieces)).encode() + ending)


@pytest.mark.parametrize("piece", ["1", " ", "a, 1", " | ", "[PATCH ", "@a\nb\nVerified\n"])
def test_long_runs_do_not_make_a_pattern_backtrack(piece):
    """Work that grew with the square of the length would take hours here."""
    for opening in OPENINGS:
        check((opening + piece * (300_000 // len(piece)) + "!\n").encode())
