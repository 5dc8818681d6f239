"""The logs that code-maat's manual asks for: two forms of git's, and one of Mercurial's."""

import re

from ..imported import MERCURIAL
from ..record import SHA, Edit, Log, Record, person, sections
from .git_log import add_files

__all__ = ["SIGN", "read"]

DATE = r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d:\d\d(?: ?[+-]\d\d:?\d\d|Z)?)?"
# cmd.exe passes the format's single quotes on to git.
DASHED = re.compile(rf"^('?)--({SHA})--(.{{1,60}}?)--(.*)\1$", re.M)
BRACKETED = re.compile(rf"^('?)\[({SHA})\] (.{{0,200}}?) ({DATE})(?: (.*))?\1$", re.M)
NUMBERED = re.compile(r"^rev: (\d+) author: (.{0,200}?) date: (.{1,60}) files: *$", re.M)
SIGN = re.compile(
    rf"^'?(?:--{SHA}--.{{1,60}}?--|\[{SHA}\] .{{0,200}}? {DATE})|{NUMBERED.pattern}", re.M
)


def read(text: str) -> Log:
    """`--sha--date--author` or `[sha] author date subject`, each above its `--numstat`."""
    first = SIGN.search(text)
    if first and first[0].startswith("rev"):
        return _of_mercurial(text)
    dashed = bool(first and first[0].lstrip("'").startswith("--"))
    records, tails = [], []
    for header, tail in sections(DASHED if dashed else BRACKETED, text):
        if dashed:
            date, (author, _, subject) = header[3], header[4].partition("--")
        else:
            author, date, subject = header[3], header[4], header[5] or ""
        records.append(Record(subject, sha=header[2], author=person(author), authored=date))
        tails.append(tail)
    log = Log("code-maat's git log", records, stray=add_files(records, tails))
    if any(record.message for record in records):
        log.notes.append("It holds subjects only, not the rest of each message.")
    return log


def _of_mercurial(text: str) -> Log:
    records = [
        Record(
            changelist=header[1],
            author=MERCURIAL.user(header[2]),
            authored=header[3],
            edits=[Edit(path) for path in paths.split("\n") if path.strip()],
        )
        for header, paths in sections(NUMBERED, text)
    ]
    return Log("code-maat's hg log", records)
