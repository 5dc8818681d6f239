"""The patches of `hg export`."""

import re

from ..imported import MERCURIAL
from ..record import Log, Record, sections
from .files import DIFF, read_files

__all__ = ["SIGN", "read"]

SIGN = re.compile(r"^# HG changeset patch\n((?:# (?:[A-Z][a-zA-Z-]+ | {4}).*\n)+)", re.M)
FIELD = re.compile(r"^# (User|Date|Node ID|Parent) +(.*)", re.M)


def read(text: str) -> Log:
    """A date is seconds since the epoch, and then an offset that does not change them."""
    records = []
    for header, rest in sections(SIGN, text):
        pairs = FIELD.findall(header[1])
        fields, diff = dict(pairs), DIFF.search(rest)
        end = diff.start() if diff else len(rest)
        record = Record(
            rest[:end],
            sha=fields.get("Node ID"),
            parents=[sha for key, sha in pairs if key == "Parent" and sha.strip("0")],
            author=MERCURIAL.user(fields.get("User", "")),
            authored=fields.get("Date", "").partition(" ")[0],
        )
        read_files(record, rest[end:])
        records.append(record)
    return Log("hg export", records, newest_first=False)
