"""Mail is read as `git mailinfo --scissors` reads it, and as it was before a list changed it."""

import pytest

from commitkg.ingest.texts import read_text
from histories import ADA, BEN

DIFF = "---\n\ndiff --git a/a.c b/a.c\n--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-a\n+b\n"
LIST = "<dev@lists.example>"


def mail(subject="[PATCH] Trim", body="Why.\n", sender=ADA):
    head = f"From list Fri Mar  1 00:00:00 2024\nFrom: {sender}\nSubject: {subject}\n\n"
    return (head + body + DIFF).encode()


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("[lamp,v2,1/3] Trim", "Why.\n"),
        ("[dev] [PATCH v2] [stable] Trim [all]", "Why.\n"),
        ("[PATCH] Chat", f"Hello.\n\n-- >8 --\nFrom: {BEN}\nSubject: [PATCH] Trim\n it\n\nWhy.\n"),
        ("Re: [PATCH] Chat", "> Hello.\n--- 8< --- cut here --- 8< ---\nSubject: Trim\n\nWhy.\n"),
        ("[PATCH] Trim", "One.\n-- >8 --\nTwo.\n------ >8 ------\n\nWhy.\n"),
        ("Chat", "[PATCH] Trim\n\nWhy.\n"),
        ("[PATCH] Trim", "From: Ben Okafor\n <ben@example.org> (Home)\n\nWhy.\n"),
        ("[PATCH] Trim", "It takes >8 seconds - or more.\n"),
        ("[PATCH] Trim", "Why.\n---\nAn aside.\n-- >8 --\nMore.\n"),
        ("[PATCH] Chat", "From: =?utf-8?q?Zo=C3=AB?= <zoe@example.org>\nSubject: Trim\nWhy.\n"),
    ],
)
def test_mail_agrees_with_git(repo, subject, body):
    data = mail(subject, body)
    said = repo.git("mailinfo", "--scissors", "message", "patch", stdin=data)
    fields = dict(line.split(": ", 1) for line in said.split("\n"))
    message = f"{fields['Subject']}\n\n{(repo.path / 'message').read_text().strip()}"
    commits = read_text(data, "mail").commits
    assert commits.select("author_name", "author_email", "message").rows() == [
        (fields["Author"], fields["Email"], message)
    ]


@pytest.mark.parametrize(
    ("sender", "body", "address"),
    [
        (f"Ada Quill via Dev {LIST}\nReply-To: {ADA}", "", "ada@example.org"),
        (f"\"'Ada Quill' via Dev\" {LIST}\nX-Original-From: {ADA}", "", "ada@example.org"),
        (f"Ada Quill via Dev {LIST}\nReply-To: {LIST}\nCc: {BEN}, {ADA}", "", "ada@example.org"),
        (f"Ada Quill via Dev {LIST}", f"Signed-off-by: {ADA}\n", "ada@example.org"),
        (f"Ada Quill via Dev {LIST}\nReply-To: {BEN}", f"Signed-off-by: {BEN}\n", None),
        (f"Ada Quill via Dev {LIST}\nCc: other@lists.example", "", None),
        (f"Ada Quill via {LIST}\nReply-To: {ADA}", "", "ada@example.org"),
        (f"Dev {LIST} On Behalf Of Ada Quill", "", None),
        (f"Ada Quill <0a1-dmarc-request@lists.example>\nReply-To: {ADA}", "", "ada@example.org"),
        ("Ada Quill <ada=example.org@lists.example>", "", "ada@example.org"),
        ("Ada Quill <ada@example.org.INVALID>", "", "ada@example.org"),
        ("ada at example.org (Ada Quill)", "", "ada@example.org"),
    ],
)
def test_a_list_does_not_replace_the_sender(sender, body, address):
    commits = read_text(mail(body=body, sender=sender), "mail").commits
    assert commits.select("author_name", "author_email").rows() == [("Ada Quill", address)]


def test_a_footer_is_no_part_of_the_patch():
    footer = b"-------------- next part --------------\nAn HTML attachment was scrubbed...\n"
    assert read_text(mail() + footer, "mail").edits.select("added", "deleted").rows() == [(1, 1)]


@pytest.mark.parametrize("header", ["diff -ru old/a.c new/a.c", "Index: a.c\n" + "=" * 67])
def test_a_message_ends_where_any_program_starts_its_diff(header):
    diff = f"{header}\n--- old/a.c\n+++ new/a.c\n@@ -1 +1 @@\n-a\n+b\n"
    text = read_text(mail().replace(DIFF.encode(), diff.encode()), "mail")
    assert (text.commits["message"].item(), text.edits["path"].item()) == ("Trim\n\nWhy.", "a.c")
