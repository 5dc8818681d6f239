"""`git log --oneline` and `--format=reference`: a sha and a subject on each line."""

import re
from collections import Counter

from ....graph.errors import CommitkgError
from ..record import Log, Record, sections
from .git_log import add_files

__all__ = ["SIGN", "read"]

# Two spaces after a digest are the output of a checksum tool.
SIGN = re.compile(r"^(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{7,64}(?: \S|\t(?!\d+\t)| *[,;|])", re.M)
ROW = re.compile(r"^([0-9a-f]{7,64})(?!\t\d+\t)(?: \(from [0-9a-f]+\))?(?:[ \t](.*)|$)\n?", re.M)
COLUMNS = re.compile(r"\"?[0-9a-f]{7,64}\"? *([,;|\t]).*\1")
DATE = re.compile(r"\b\d{4}-\d\d-\d\d|\b\d{1,4} [a-z]+ ago\b|\b\d\d:\d\d:\d\d\b")
UNNAMED = (
    "its lines hold fields that have no names. Save plain `git log`, or separate the fields "
    "with commas, tabs or bars under a first line such as `sha,author,date,subject`."
)
REFERENCE = re.compile(r"\((.*?), ((?:[A-Z][a-z]{2}, |\d+ years?, )?[^,\d]{0,20}\d[^,]{0,40})\)")
REF = r"(?:HEAD -> |tag: )?[^\s,()]+"
DECORATION = re.compile(rf"\(({REF}(?:, {REF})*)\)(?: |$)")
SURELY_REFS = re.compile(r"\bHEAD\b|tag: |\b(?:origin|upstream|refs)/|^(?:main|master)$")


def read(text: str) -> Log:
    """A subject may look like parents or decorations, so they go only if the log has them."""
    if (first := SIGN.search(text)) and COLUMNS.match(text, first.start()):
        raise CommitkgError(UNNAMED)
    records, tails = [], []
    for row, tail in sections(ROW, text):
        records.append(Record(row[2] or "", sha=row[1]))
        tails.append(tail)
    _take_parents(records)
    _drop_decorations(records)
    references = [REFERENCE.fullmatch(record.message.rstrip()) for record in records]
    if all(references):
        for record, match in zip(records, filter(None, references), strict=True):
            record.message, record.authored = match.groups()
    elif all(DATE.search(record.message) for record in records) and len(records) > 1:
        raise CommitkgError(UNNAMED)
    stray = add_files(records, tails)
    if len(stray) > 2 * len(records):
        records = []  # prose in which a line happens to begin with a sha
    notes = ["It holds subjects only, not the rest of each message."]
    return Log("git log --oneline", records, notes=notes, stray=stray)


def _take_parents(records: list[Record]) -> None:
    parents = [re.match(r"(?:[0-9a-f]{7,64}(?: |$))+", record.message) for record in records]
    if 2 * sum(map(bool, parents)) > len(records):
        for record, match in zip(records, parents, strict=True):
            if match:
                record.parents, record.message = match[0].split(), record.message[match.end() :]


def _drop_decorations(records: list[Record]) -> None:
    found = [(record, match) for record in records if (match := DECORATION.match(record.message))]
    if any(SURELY_REFS.search(match[1]) for _, match in found):
        uses = Counter(match[1] for _, match in found)
        for record, match in found:
            if uses[match[1]] == 1 or SURELY_REFS.search(match[1]):  # a ref names one commit
                record.message = record.message[match.end() :]
