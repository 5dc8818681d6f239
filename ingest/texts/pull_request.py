"""The text of a GitHub pull request's page, copied from a browser."""

import re

from .record import Reading, Record, sections

__all__ = ["SIGN", "read"]

HANDLE = r"@[A-Za-z0-9][\w-]*+(?:\[bot\])?"
# The avatars, the subject and the sha. An author with no account has no avatar.
SIGN = re.compile(
    rf"^({HANDLE}(?: {HANDLE})*+) *\n+(.+)\n(?:(?:…|Verified|Unverified|Loading.*| *)\n){{0,6}}"
    r"([0-9a-f]{7,10}) *$",
    re.M,
)
COMMIT = re.compile(rf"{SIGN.pattern}|^(?!@)(.+)\n([0-9a-f]{{7}}) $", re.M)
EVENT = re.compile(
    rf"^(?:{HANDLE}(?: {HANDLE})*+ *$|@([\w-]+)(?:\[bot\])? \1\b"
    r"|.* (?:added \d+ commits?|commented|reviewed) "
    r"(?:on )?(?:[A-Z][a-z]+ \d|\w+ \w+ ago|last |yest)"
    r"|\d+ hidden items?|Load more…|Sign up for free|Reviewers$|Copy link$|Merge state$)",
    re.M,
)
ANNOUNCED = re.compile(r"(?:wants to merge|merged) ([\d,]{1,9}) commits? into")
PEOPLE = re.compile(
    rf"^({HANDLE}) *$|^@([\w-]+) \2\b|^([\w-]+)\nCopy link$"
    r"|^([\w-]+) (?:wants to merge \d|commented )",
    re.M,
)


def read(text: str) -> Reading:
    """The page's dates belong to groups of commits, so no commit gets one."""
    records, others = [], []
    for header, rest in sections(COMMIT, text):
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
    reading = Reading("GitHub pull request", records, newest_first=False)
    reading.contributors = [(handle, None) for handle in others]
    announced = ANNOUNCED.search(text)
    if announced and announced[1].replace(",", "") != str(len(records)):
        reading.notes.append(f"It announces {announced[1]} commits and shows {len(records):,}.")
    return reading
