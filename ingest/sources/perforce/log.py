"""`p4 describe` and `p4 changes`."""

import re
from urllib.parse import unquote

from ..record import Log, Record, counted, sections
from .depot import listed_files
from .system import PERFORCE

__all__ = ["SIGN", "read"]

WHEN = r"\d{4}/\d\d/\d\d(?:[ :]\d\d:\d\d:\d\d)?"
SIGN = re.compile(
    rf"^Change (\d+) (?:on ({WHEN}) )?by ([^\s@]+)@\S+(?: on ({WHEN}))?"
    r"( \*pending\*)?(?: '(.*)')? *$",
    re.M,
)
DIFFERENCE = re.compile(r"^==== (//[^#\n]+)#.*\n", re.M)
DESCRIPTION_END = re.compile(
    r"^(?:(?:Affected|Shelved|Moved) files|Jobs fixed|Differences) \.\.\.", re.M
)
JOB = re.compile(r"^(\S+) on \d{4}/\d\d/\d\d\b", re.M)


def read(text: str) -> Log:
    """Perforce indents descriptions, so nothing in them can pass for a header."""
    records, pending = [], 0
    for header, rest in sections(SIGN, text):
        number, early_date, user, late_date, is_pending, excerpt = header.groups()
        if is_pending:
            pending += 1
            continue
        end = DESCRIPTION_END.search(rest)
        description, tail = (rest[: end.start()], rest[end.start() :]) if end else (rest, "")
        edits = {edit.path: edit for edit in listed_files(tail)}
        for file, hunks in sections(DIFFERENCE, tail):
            if (edit := edits.get(unquote(file[1]))) and hunks.lstrip().startswith("@@ "):
                edit.patch = hunks.strip("\n")
        message = excerpt or re.sub(r"(?m)^(?:\t| {1,8})", "", description)
        if jobs := JOB.findall(tail.partition("\nAffected files")[0]):
            message = f"{message.rstrip()}\n\nJobs: {' '.join(jobs)}"  # as git-p4 writes them
        records.append(
            Record(
                message,
                has_subject=excerpt is None,
                author=(user, f"{user}@{PERFORCE.login_domain}"),
                authored=re.sub(r"(?<=/\d\d):", " ", early_date or late_date or "").replace(
                    "/", "-"
                ),
                changelist=number,
                edits=list(edits.values()),
            )
        )
    log = Log("Perforce", records)
    if pending:
        log.notes.append(f"Left out {counted(pending, 'pending change')}.")
    if not all(record.has_subject for record in records):
        log.notes.append("Descriptions are cut short. `p4 changes -l` prints them whole.")
    return log
