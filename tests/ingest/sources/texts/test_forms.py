"""The forms that git does not print."""

import json

import pytest

from commitkg.graph.errors import CommitkgError
from commitkg.ingest.texts import read_text

ONE, TWO, THREE = (f"Change-Id: I{digits * 10}" for digits in ("1a1a", "2b2b", "3c3c"))
MARCH_1 = 1709251200


def read(text):
    return read_text(text.encode(), "pasted")


def column(text, name):
    return text.commits[name].to_list()


def test_messages_end_at_a_change_id_and_its_trailers():
    newest = f"Trim the wick\n{ONE}\nReviewed-by: Ben Okafor\n(cherry picked from commit 12ab34c)"
    oldest = f"Signed-off-by: Ada Quill\n{THREE}"
    text = read(f"{newest}\nlamp: burn less oil\n{TWO}\n{oldest}\nAda Quill\nbokafor\nAda Quill")
    assert column(text, "message") == [oldest, f"lamp: burn less oil\n{TWO}", newest]
    assert column(text, "subject") == column(text, "author_name") == [None] * 3
    assert text.contributors["name"].to_list() == ["Ada Quill", "bokafor"]
    assert "It holds no shas, no subjects, no authors, no dates, no files." in text.notes


def test_a_marker_gives_the_sha_and_depot_rows_the_files():
    listed = "Light it\nAffected files ...\n... //depot/a%40b.c#1 add\n... //depot/c.c#7 delete"
    text = read(
        f"{listed}\n[acme/lamp commit: 12ab34cd56]\nDim\n{ONE}\n[acme/lamp commit: 7890123]"
    )
    assert text.commits.select("sha", "message").rows() == [
        ("7890123", f"Dim\n{ONE}"),
        ("12ab34cd56", listed),
    ]
    assert text.edits.select("status", "path").rows() == [
        ("A", "//depot/a@b.c"),
        ("D", "//depot/c.c"),
    ]
    assert text.repository == "acme/lamp"


def test_a_squashed_message_among_marked_ones_stays_whole():
    marked = "".join(f"Step {n}\n[a/b commit: 12ab34c{n}]\n" for n in range(3))
    text = read(f"First half\n{ONE}\nSecond half\n{TWO}\n[a/b commit: 56ef78a]\n{marked}")
    assert column(text, "message")[-1] == f"First half\n{ONE}\nSecond half\n{TWO}"


def test_messages_may_quote_other_forms():
    quoting = f"12ab34c broke it:\ncommit 12ab34cd\nAuthor: Ben <ben@example.org>\n{ONE}"
    assert column(read(f"{quoting}\nEarlier\n{TWO}"), "message") == [f"Earlier\n{TWO}", quoting]
    quoting = f"Undo this:\ncommit 12ab34cd\nAuthor: Ben <ben@example.org>\n{ONE}"
    assert column(read(f"{quoting}\nEarlier\n{TWO}"), "message") == [f"Earlier\n{TWO}", quoting]


def test_an_unfinished_message_is_neither_a_commit_nor_a_name():
    text = read(f"Whole\n{ONE}\nThis one was cut off in the\nAda Quill")
    assert (text.commits.height, text.contributors["name"].to_list()) == (1, ["Ada Quill"])
    assert "This one was cut off" in text.notes[1]


def test_whole_messages_keep_their_subjects():
    text = read("".join(f"Step {n}\n\n{end}\n\n" for n, end in enumerate((ONE, TWO, THREE))))
    assert column(text, "subject") == ["Step 2", "Step 1", "Step 0"]


def test_equal_records_have_distinct_keys():
    assert read(f"Again\n{ONE}\n" * 2).commits["key"].n_unique() == 2


PULL_REQUEST = f"""Brighter lamps #7
wants to merge 9 commits into from
aquill
Copy link
It undoes these:
1a2b3c4 Dim the lamp

aquill and others added 3 commits March 1, 2024 10:00
@aquill
LAMP-1 - Rename the function that trims the wick to lamp_tr…
12ab34c\x20
…im_wick

@bokafor asked for this.
{ONE}
Work by someone with no account
56ef78a\x20
@bokafor @helper @porter[bot]
Burn less oil
Verified
The signature is known.
Key ID: 12AB
9012345
{TWO}
(cherry picked from commit 3456abc)
@critic
Copy link
critic commented Mar 2, 2024
Looks dim.
@aquill aquill closed this Mar 3, 2024
critic pushed a commit to critic/lamp that referenced this pull request Mar 4, 2024
@critic
A commit of a fork
6789abc\x20
Reviewers
@cwren cwren Awaiting requested review from cwren
"""


def test_pull_request():
    text = read(PULL_REQUEST)
    first = "LAMP-1 - Rename the function that trims the wick to lamp_trim_wick"
    last = f"Burn less oil\n\n{TWO}\n(cherry picked from commit 3456abc)"
    assert text.commits.select("sha", "author_name", "committer_name", "message").rows() == [
        ("12ab34c", "@aquill", None, f"{first}\n\n@bokafor asked for this.\n{ONE}"),
        ("56ef78a", None, None, "Work by someone with no account"),
        ("9012345", "@bokafor", "@porter[bot]", last),
    ]
    assert set(text.contributors["name"]) == {"@aquill", "@helper", "@critic", "@cwren"}
    assert text.notes == ["It announces 9 commits and shows 3.", "It holds no dates, no files."]


def test_p4_describe():
    text = read(
        "Change 12 by ada@desk on 2024/03/01 00:00:09\n\n\tTrim the wick\n\t\n"
        "\tChange 3 by ghost@x on 2001/01/01 00:00:00\n\t... //depot/ghost.c#1 add\n\n"
        "Affected files ...\n\n... //depot/wick.c#4 edit\n\nDifferences ...\n\n"
        "==== //depot/wick.c#4 (text) ====\n\n@@ -1 +1,2 @@\n-a\n+b\n+c\n\n"
        "Change 13 by ben@desk on 2024/03/02 00:00:00 *pending*\n\n\tNot yet\n"
    )
    fields = ("changelist", "author_name", "author_email", "authored", "subject")
    assert text.commits.select(fields).rows() == [
        ("12", "ada", "ada@perforce", MARCH_1 + 9, "Trim the wick")
    ]
    assert text.edits.select("path", "added", "deleted").rows() == [("//depot/wick.c", 2, 1)]
    assert text.notes[0] == "Left out 1 pending change."


def test_p4_changes():
    long = "Change 9 on 2024/03/01 by ada@a\n\n\tNew\n\nChange 8 on 2024/03/01 by ben@b\n\n\tOld\n"
    assert read(long).commits.select("changelist", "message").rows() == [("8", "Old"), ("9", "New")]
    short = read("Change 9 on 2024/03/01 by ada@a 'The first thirty-one letters of'")
    assert column(short, "subject") == [None]
    assert "cut short" in short.notes[0]


MAILBOX = """From list@example.org Fri Mar  1 00:00:00 2024
From: "Okafor, Ben" <ben@example.org>
Date: Fri, 1 Mar 2024 01:00:00 +0100
Subject: [lamp-dev] [PATCH v2 1/2] =?iso-8859-1?q?Caf=E9?= lights
Content-Type: text/plain; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

From: Zo=EB <zoe@example.org>

>From now on they are w=
arm.
---
Changes since v1: none.

--- a/cafe.c
+++ b/cafe.c
@@ -1 +1 @@
-cold
+warm

From list@example.org Fri Mar  1 00:00:00 2024
From: Ada <ada@example.org>
Subject: Re: [PATCH v2 1/2] Lights

diff --git a/other.c b/other.c
"""


def test_mailbox():
    text = read(MAILBOX)
    assert text.commits.select("sha", "author_name", "authored", "message").rows() == [
        (None, "Zo\u00eb", MARCH_1, "Caf\u00e9 lights\n\nFrom now on they are warm.")
    ]
    assert text.patches.select("path", "patch").rows() == [("cafe.c", "@@ -1 +1 @@\n-cold\n+warm")]
    assert text.notes[0] == "Left out 1 mail with no patch."
    assert read(MAILBOX.split("\n", 1)[1]).commits.equals(text.commits)


WHO, WHEN, SAID = "Ada Quill", "2024-03-01T00:00:00Z", 'Trim, "gently"\n\nOr not.'
SIGNED = {"name": WHO, "email": "ada@example.org", "date": WHEN}
EXPORTS = {
    "csv": 'Lamp history\n\nCommit Hash;Author;E-mail;Date;Message;Files\n'
    f'12AB34C;{WHO};ada@example.org;01.03.2024;"Trim, ""gently""\n\nOr not.";a.c|b.c\n;;;\nTotal',
    "row for each file": "sha, author, date, subject, body, path\n" + "".join(
        f'12ab34c, {WHO} <ada@example.org>, 45352, "Trim, ""gently""", Or not., {path}\n'
        for path in ("a.c", "b.c")
    ),
    "lines": json.dumps({"hash": "12ab34c", "author": SIGNED, "msg": SAID, "files": "a.c;b.c"}),
    "github": json.dumps([{
        "sha": "12ab34c", "commit": {"author": SIGNED, "message": SAID}, "author": {"login": "aq"},
        "files": [{"filename": path, "sha": "5678abc"} for path in ("a.c", "b.c")],
    }], indent=2),
    "gitlab": json.dumps([{
        "id": "12ab34c", "title": "Trim, ...", "message": SAID, "author_name": WHO,
        "author_email": "ada@example.org", "authored_date": WHEN, "paths": ["a.c", "b.c"],
    }]),
    "bitbucket": json.dumps({"pagelen": 30, "values": [{
        "hash": "12ab34c", "date": WHEN, "message": SAID, "files": ["a.c", "b.c"],
        "author": {"raw": f"{WHO} <ada@example.org>", "user": {"display_name": "Quill"}},
    }]}),
    "bitbucket server": json.dumps({"values": [{
        "id": "12ab34c", "authorTimestamp": MARCH_1 * 1000, "message": SAID, "files": "a.c;b.c",
        "author": {"name": "aq", "displayName": WHO, "emailAddress": "ada@example.org"},
    }]}),
    "azure": json.dumps({"value": [{
        "commitId": "12ab34c", "author": SIGNED, "comment": SAID, "changes": [
            {"item": {"path": path, "isFolder": path == "/"}, "changeType": "edit"}
            for path in ("/", "/a.c", "/b.c")
        ],
    }]}),
    "gitiles": ")]}'\n" + json.dumps({"log": [{
        "commit": "12ab34c", "author": SIGNED, "message": SAID, "tree_diff": [
            {"type": "add", "old_path": "/dev/null", "new_path": "a.c"},
            {"type": "delete", "old_path": "b.c", "new_path": "/dev/null"},
        ],
    }]}),
    "push event": json.dumps({"commits": [{
        "id": "12ab34c", "author": SIGNED, "message": SAID, "added": ["a.c"], "modified": ["b.c"],
    }]}),
    "perceval": json.dumps({"timestamp": 1.8e9, "data": {
        "commit": "12ab34c", "Author": f"{WHO} <ada@example.org>", "Commit": "Ben <b@example.org>",
        "AuthorDate": "Fri Mar 1 01:00:00 2024 +0100", "message": SAID,
        "files": [{"file": "a.c", "added": "-"}, {"file": "old.c", "newfile": "b.c"}],
    }}, indent=4),
}  # fmt: skip


@pytest.mark.parametrize("form", EXPORTS)
def test_exports(form):
    text = read(EXPORTS[form])
    assert text.commits.select(
        "sha", "author_name", "author_email", "authored", "message"
    ).rows() == [("12ab34c", WHO, "ada@example.org", MARCH_1, SAID)]
    assert text.edits["path"].to_list() == ["a.c", "b.c"]


def test_the_last_column_of_an_unquoted_export_may_hold_anything():
    text = read('sha,author,subject\n12ab34c,Ada,"Wick" is, at last, trimmed\n')
    assert column(text, "subject") == ['"Wick" is, at last, trimmed']


@pytest.mark.parametrize(
    ("dates", "day"),
    [
        (["01/03/2024", "25/02/2024"], MARCH_1),
        (["3/1/24 12:00 AM", "2/25/24 9:00 PM"], MARCH_1),
        (["1 March 2024 02:00 GMT+0200"], MARCH_1),
        (["Fri Mar 1 00:00:00 CET 2024"], MARCH_1),
        (["1709251200000"], MARCH_1),
        (["2024年03月01日 00:00:09"], MARCH_1 + 9),
        (["2024年3月1日(金) 9時00分 +0900"], MARCH_1),
        (["2024. 3. 1. 오후 1:00:00"], MARCH_1 + 13 * 3600),
        (["24-03-01", "99-12-30"], MARCH_1),
        (["01.03.24", "31.12.99"], MARCH_1),
        (["01-Mar-24"], MARCH_1),
        (["Fri Mar 1 10:00"], None),
        (["March 2024"], None),
        (["yesterday"], None),
    ],
)
def test_dates(dates, day):
    rows = "".join(f"12ab34{n};{date};Step\n" for n, date in enumerate(dates))
    assert read("sha;date;subject\n" + rows).commits.filter(sha="12ab340")["authored"].item() == day


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sha,date,subject\n12ab34c,01/02/2024,Step", "01/02/2024 may have its day or its month"),
        ("sha,date,subject\n12ab34c,24-03-13,Step", "24-03-13 may have its day, its month or its"),
        ("sha,date,subject\n12ab34c,13 März 2024,Step", "'13 März 2024' is in a language"),
        ("sha,date,subject\n12ab34c,240313,Step", "'240313' is in a language or a form"),
        ('{"sha": "12ab34c", "message": "Step", "author": {"who": "Ada"}}', "only who"),
        ("sha,subject\n1.23E+45,Step", "'1.23E\\+45' is not a sha"),
        ("sha,subject,author\n12ab34c,One, two,Ada", "line 2 is not valid CSV"),
        ('sha,subject\n12ab34c,"One, two"\n56ef78a,"Cut', "line 3 is not valid CSV"),
        ('{"sha": "12ab34c", "message": "Cut', "JSON is not valid"),
    ],
)
def test_doubtful_exports_are_refused(text, cause):
    with pytest.raises(CommitkgError, match=f"pasted: .*{cause}"):
        read(text)


@pytest.mark.parametrize("listing", ["--numstat", "--name-only", "--name-status", "--stat", "-p"])
@pytest.mark.parametrize("pasted", ["{} ", "{:100}", "    {}"])
def test_padding_and_margins_are_no_part_of_a_log(repo, listing, pasted):
    repo.commit("Start\n\nWhy.", {"src/a.c": "a\n"})
    log = repo.git("log", listing)
    text, plain = read("\n".join(map(pasted.format, log.split("\n")))), read(log)
    assert text.commits.equals(plain.commits)
    assert text.edits["path"].to_list() == ["src/a.c"]
