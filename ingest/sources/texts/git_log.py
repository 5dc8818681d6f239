"""`git log` and `git show` with headers: short, medium, full, fuller and raw."""

import re

from ..git.patches import unquote
from ..record import SHA, Edit, Log, Record, person, sections
from .files import DIFF, ROW, read_files

__all__ = ["SIGN", "add_files", "read", "without_graph"]

SIGN = re.compile(
    rf"^commit (?:[<>=+-] )?({SHA})((?: {SHA})*)(?:[ \t].*)?\n"
    r"(?=(?:(?:gpg|Good|No signature|Reflog|log size|Primary key| +Subkey).*\n){0,20}"
    r"(?:Merge: |Author: |tree [0-9a-f]))",
    re.M,
)
FIELD = re.compile(r"^([A-Za-z]+):?[ \t]+(.*)", re.M)
INDENTED = re.compile(r"\A(?>(?:(?:    .*|\t.*| *)\n)*)")
NOTES = re.compile(r"\A(?>(?:Notes(?: \(.*\))?:\n(?>(?:(?:    .*)?\n)*))*)")
GRAPH_ROW = re.compile(
    rf"^((?>(?:[|\\/] )*)[*o<>=][-.]*+ [ |\\/]*+)(?=commit {SHA}|[0-9a-f]{{7,64}}\b)", re.M
)


def read(text: str) -> Log:
    """Git indents messages and marks diff lines, so nothing in them can pass for a header."""
    records, tails = [], []
    split = _indented if re.search(r"(?m)^(?:    |\t)\S", text) else _flush
    for header, rest in sections(SIGN, text):
        head, _, rest = (rest + "\n").partition("\n\n")
        # Some pastes lose their empty lines.
        if start := re.search(r"\n(?=    \S)(?!    .*fingerprint: )", head.partition("gpgsig")[0]):
            head, rest = head[: start.start()], head[start.end() :] + "\n\n" + rest
        record = _from_headers(head)
        record.sha, record.parents = header[1], header[2].split() or record.parents
        record.message, tail = split(rest)
        records.append(record)
        tails.append(tail)
    return Log("git log", records, stray=add_files(records, tails))


def add_files(records: list[Record], tails: list[str]) -> list[str]:
    """Give each record the files listed in its tail. Returns the lines that are none."""
    others = [read_files(r, NOTES.sub("", tail)) for r, tail in zip(records, tails, strict=True)]
    lines = [line for lines in others for line in lines]
    # --name-only rows have no shape of their own: they are paths if most look like one.
    paths = sum(bool(re.search(r"[./]\w", line)) and " " not in line for line in lines)
    if 2 * paths > len(lines) and not any(record.edits or record.diff for record in records):
        for record, names in zip(records, others, strict=True):
            record.edits = [Edit(unquote(name)) for name in names]
        return []
    return lines


def without_graph(text: str) -> str:
    """Remove the drawing of --graph, which is equally wide on all the lines of one commit."""
    parts = []
    for row, rest in sections(GRAPH_ROW, text):
        first, *lines = rest.split("\n")
        while lines and not lines[-1].strip("|\\/_ "):
            lines.pop()
        parts += [first, *(line[len(row[1]) :] for line in lines), ""]
    return "\n".join(parts)


def _from_headers(head: str) -> Record:
    pairs = FIELD.findall(head)
    fields = dict(pairs)
    if "tree" not in fields:
        return Record(
            parents=re.findall(SHA, fields.get("Merge", "")) or None,
            author=person(fields.get("Author", "")),
            authored=fields.get("AuthorDate") or fields.get("Date"),
            committer=person(fields.get("Commit", "")),
            committed=fields.get("CommitDate"),
        )
    author, _, authored = fields.get("author", "").rpartition("> ")
    committer, _, committed = fields.get("committer", "").rpartition("> ")
    return Record(
        parents=[value.strip() for key, value in pairs if key == "parent"],
        author=person(author and author + ">"),
        authored=authored,
        committer=person(committer and committer + ">"),
        committed=committed,
    )


def _indented(text: str) -> tuple[str, str]:
    """The message that opens `text`, and what follows it."""
    tail = INDENTED.sub("", text)
    return re.sub(r"(?m)^(?:    |\t)", "", text[: len(text) - len(tail)]), tail


def _flush(text: str) -> tuple[str, str]:
    """The same, for a paste that has lost its indentation."""
    lines = text.split("\n")
    rows = (n for n, line in enumerate(lines) if ROW.fullmatch(line) or DIFF.match(line))
    end = next(rows, len(lines))
    return "\n".join(lines[:end]), "\n".join(lines[end:])
