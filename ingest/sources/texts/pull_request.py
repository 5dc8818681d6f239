"""The text of a GitHub pull request's page, copied from a browser."""

import re

from ..record import Log, Record, sections

__all__ = ["SIGN", "read"]

HANDLE = r"@[A-Za-z0-9][\w-]*+(?:\[bot\])?"
AVATARS = rf"{HANDLE}(?>(?: {HANDLE})*)"
BADGES = r"(?>(?:(?:…|Loading.*| *)\n){0,4})(?:(?:Unv|V|Partially v)erified *\n(?:.*+\n){0,12}?)?"
# The avatars, the subject and the sha. An author with no account has no avatar.
SIGNED_IN = rf"^({AVATARS}) *\n+(.+)\n{BADGES}([0-9a-f]{{7,10}}) *$"
COMMIT = re.compile(rf"{SIGNED_IN}|^(?!@|to *$|.* from *$)(.+)\n([0-9a-f]{{7}}) $", re.M)
ANNOUNCED = re.compile(r"^(?:\S+ )?(?:wants to merge|merged) ([\d,]{1,9}) commits? into", re.M)
TITLE = re.compile(r"^(\S.{0,300}?)\s?(#\d{1,9}) *$", re.M)
SIGN = re.compile(f"{ANNOUNCED.pattern}|{SIGNED_IN}", re.M)
EVENT = re.compile(
    rf"^(?:{AVATARS} *$|@([\w-]+)(?:\[bot\])? \1\b"
    r"|.* (?:added \d+ commits?|commented|reviewed|these changes|this pull request)"
    r"(?:$| (?:on )?(?:[A-Z][a-z]+ \d|\w+ \w+ ago|last |yesterday))"
    r"|\d+ hidden items?|Load more…|Sign up for free|Reviewers$|Copy link$|Merge state$)",
    re.M,
)
ELSEWHERE = re.compile(r"that referenced this pull request.*\n(?:.*\d{4}\n)?\s*\Z")
PEOPLE = re.compile(
    rf"^({HANDLE}) *$|^@([\w-]+) \2\b|^([\w-]+)\nCopy link$"
    r"|^([\w-]+) (?:wants to merge \d|commented )",
    re.M,
)


def read(text: str) -> Log:
    """The page's dates belong to groups of commits, so no commit gets one."""
    records, others = [], []
    for header, rest in sections(COMMIT, text):
        if ELSEWHERE.search(text, max(0, header.start() - 100), header.start()):
            continue
        event = EVENT.search(rest)
        body = rest[: event.start() if event else None].strip("\n")
        subject = (header[2] or header[4]).strip()
        if subject.endswith("…") and body.startswith("…"):
            ending, _, body = body[1:].partition("\n")
            subject = subject[:-1] + ending
        record = Record(subject + "\n\n" + body.lstrip("\n"), sha=header[3] or header[5])
        if header[1]:
            author, *helpers = header[1].split()
            record.author = (author, None)
            record.committer = (helpers.pop() if helpers else None, None)
            others += helpers
        records.append(record)

    for match in PEOPLE.finditer(COMMIT.sub("", text)):
        others.append("@" + "".join(match.groups("")).lstrip("@"))
    log = Log("GitHub pull request", records, newest_first=False)
    log.contributors = [(handle, None) for handle in others]
    announced = ANNOUNCED.search(text)
    title = announced and TITLE.search(text, 0, announced.start())
    log.title = f"{title[1]} {title[2]}" if title else None
    if announced and announced[1].replace(",", "") != str(len(records)):
        log.notes.append(f"It announces {announced[1]} commits and shows {len(records):,}.")
    return log
