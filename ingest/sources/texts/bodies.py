"""Messages with no headers, one after another, and then perhaps a list of names."""

import re

from ..perforce import depot
from ..record import Log, Record, capped, person

__all__ = ["SIGN", "read"]

CHANGE_ID = r"Change-Id: I[0-9a-f]{7,}[ \t]*$"
MARKER = r"\[(?:([^\s\]]+) )?commit:? ([0-9a-f]{7,64})\][ \t]*$"
TRAILER = (
    r"(?!Change-Id)(?:[A-Z][a-z]*(?:-[A-Za-z]+)+|C[Cc]): .*|\(cherry.picked from .*"
    r"|(?:Bug|Test|Fixes|Closes|Link): .*(?=\n(?:\n|[A-Z][a-z]*(?:-[A-Za-z]+)+: |\[))"
)
# Trailers that lead up to another Change-Id are the next record's.
TRAILERS = rf"(?>(?:\n+\(cherry.picked from .*)*)(?:(?>(?:\n+(?:{TRAILER}))+)(?!\nChange-Id))?"
SIGN = re.compile(rf"^(?:{CHANGE_ID}|{MARKER}|{depot.HEADING})", re.M)
END = re.compile(
    rf"^(?:(?:{depot.ROWS}(?:\n+{CHANGE_ID})?|{CHANGE_ID}){TRAILERS}|(?={MARKER}))"
    rf"(?:\s*+{MARKER})?",
    re.M,
)
NAME = re.compile(r"(?![-*\[(#])(?>(?:[^\s:=/<>]+ ?){1,5})(?:<[^<>]*>)?")


def read(text: str) -> Log:
    """A record ends at a Change-Id and its trailers, a list of files, or a commit marker."""
    ends = list(capped(END.finditer(text)))
    # Where markers or lists of files end most records, a Change-Id with neither is inside one.
    for sure in ([end for end in ends if end[4]], [end for end in ends if end[0][0] == "."]):
        if 4 * len(sure) >= 3 * len(ends):
            ends = sure + [end for end in ends if end.start() > sure[-1].start()]
            break
    records, start = [], 0
    for end in ends:
        message = text[start : end.end()]
        if end[4]:
            message = message[: message.rindex("[")]
        records.append(Record(message.strip(), sha=end[4], edits=depot.listed_files(message)))
        start = end.end()
    # First lines are subjects only if nearly every message sets its own apart, as git does.
    apart = sum(bool(re.match(r".+\n\n", record.message)) for record in records)
    for record in records:
        record.has_subject = apart >= max(3, 0.9 * len(records))

    repositories = {end[3] for end in ends if end[3]}
    log = Log("commit messages", records)
    log.repository = repositories.pop() if len(repositories) == 1 else None
    lines = [line.strip() for line in text[start:].split("\n") if line.strip()]
    count = next((n for n, line in enumerate(reversed(lines)) if not _is_name(line)), len(lines))
    names, log.stray = lines[len(lines) - count :], lines[: len(lines) - count]
    log.contributors = [person(name) for name in names]
    if names:
        log.notes.append("The names that close it do not say which commit is whose.")
    return log


def _is_name(line: str) -> bool:
    """A handle, or a few words of which at most half are in lower case."""
    words = line.partition("<")[0].split()
    lower = sum(word.islower() for word in words)
    return (
        len(line) < 120
        and bool(NAME.fullmatch(line))
        and (len(words) < 3 or 2 * lower <= len(words))
    )
