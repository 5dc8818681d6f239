"""`hg log`, with or without `-v`, `--debug`, `-C`, `--stat`, `-p`, `-G` and `-T status`."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from ....graph.errors import CommitkgError
from ....graph.model import Status
from ..imported import MERCURIAL
from ..record import Edit, Log, Record, sections
from .files import read_files

__all__ = ["SIGN", "link_parents", "read", "with_moves"]

NUMBERS = r" +(\d{1,9}):([0-9a-f]{12,40})\n"
DRAWING = r"(?:[-|:/\\+ ]{0,200}+[o@x_*%][-|:/\\+ ]{1,200}+)?"
HEADER = re.compile(rf"^({DRAWING})changeset:{NUMBERS}", re.M)
# The second choice is a log whose labels are translated.
SIGN = re.compile(rf"^{DRAWING}changeset:{NUMBERS}|\A[^\s:]{{1,30}} ?:{NUMBERS}", re.M)
FIELD = re.compile(r"([a-z]+[+-]?): +(.*)\n")
STATUS_ROWS = re.compile(r"files:\n((?:[AMR ] .+\n)*)")
STATUS_ROWS_BELOW = re.compile(
    r"\n\nfiles:\n((?>(?:[AMR ] .+(?:\n|\Z))*))(?=\s*\Z|\n?diff -|\n? \S)"
)
DESCRIPTION = re.compile(r"description:\n")
# hg leaves two empty lines between a description and its files.
FILES = re.compile(r"\n\n\n(?= .+\| +(?:\d+|Bin)|diff -)")
COPY = re.compile(r"(?:^| )(.{1,500}?) \((.{1,500}?)\)")
STATUS = {"A": Status.ADDED, "R": Status.DELETED, "files+": Status.ADDED, "files-": Status.DELETED}
WHOLE_NAME = re.compile(r"\.\w+$|(?:^|/)(?:[A-Z_-]{4,}|\w+file|configure|ChangeLog)$")


@dataclass
class _Changeset:
    number: int
    record: Record
    lists: dict[str, list[str]]  # the words of `files:`, `files+:` and `files-:`
    copies: dict[str, str]  # the source of each copy
    stray: list[str]


def read(text: str) -> Log:
    """A description may quote a header. In a verbose log, only a real one has a description."""
    blocks = [(header, _without_graph(header, rest)) for header, rest in sections(HEADER, text)]
    if not blocks:
        raise CommitkgError("its labels are translated. Save it with `HGPLAIN=1 hg log`.")
    verbose = _has_description(blocks[0][1])
    own: list[tuple[re.Match[str], list[str]]] = []
    for header, rest in blocks:
        if verbose and not _has_description(rest):
            own[-1][1].append(header[0] + rest)
        else:
            own.append((header, [rest]))
    changesets = [_changeset(header, "".join(parts) + "\n") for header, parts in own]
    _add_listed_files(changesets)
    link_parents({changeset.number: changeset.record for changeset in changesets})
    log = Log("hg log", [changeset.record for changeset in changesets])
    log.stray = [line for changeset in changesets for line in changeset.stray]
    if not verbose:
        log.notes.append("It holds subjects only. `hg log -v` prints whole messages.")
    return log


def link_parents(records: dict[int, Record]) -> None:
    """hg names no parent where it is the revision before, and writes zeros for none."""
    for number, record in records.items():
        before = records.get(number - 1)
        if record.parents is not None:
            record.parents = [sha for sha in record.parents if sha.strip("0")]
        elif before and before.sha:
            record.parents = [before.sha]


def with_moves(edits: list[Edit], copies: dict[str, str]) -> list[Edit]:
    """The edits, where a copy of a file that is deleted is its rename."""
    by_path = {edit.path: edit for edit in edits}
    for path, source in copies.items():
        if path in by_path:
            by_path[path].status = Status.ADDED
            if source in by_path and by_path[source].status == Status.DELETED:
                by_path[path] = Edit(path, Status.RENAMED, by_path.pop(source).path)
    return list(by_path.values())


def _without_graph(header: re.Match[str], text: str) -> str:
    """The drawing of -G is equally wide on all the lines of one changeset."""
    width = len(header[1])
    return "\n".join(line[width:] for line in text.split("\n")) if width else text


def _has_description(text: str) -> bool:
    return "\ndescription:" in text.partition("\n\n")[0]


def _changeset(header: re.Match[str], text: str) -> _Changeset:
    pairs, place, rows = [], 0, []
    while line := FIELD.match(text, place) or STATUS_ROWS.match(text, place):
        if line.re is FIELD:
            pairs.append((line[1], line[2]))
        else:
            rows = line[1].splitlines()
        place = line.end()
    fields = dict(pairs)
    message, tail = fields.get("summary", ""), text[place:]
    if description := DESCRIPTION.match(text, place):
        message, *tails = FILES.split(text[description.end() :], maxsplit=1)
        tail = "".join(tails)
        if listed := STATUS_ROWS_BELOW.search(message):
            message, tail = message[: listed.start()], message[listed.end() :] + tail
            rows = listed[1].splitlines()
    record = Record(
        message,
        sha=header[3],
        parents=[value.partition(":")[2] for key, value in pairs if key == "parent"] or None,
        author=MERCURIAL.user(fields.get("user", "")),
        authored=fields.get("date"),
    )
    stray = read_files(record, tail)
    copies = dict(COPY.findall(fields.get("copies", "")))
    if rows and not record.diff:
        # The source of a copy is on the line below it.
        copies |= {new[2:]: old[2:] for new, old in pairwise(rows) if old[0] == " "}
        listed = [
            Edit(row[2:], STATUS.get(row[0], Status.MODIFIED)) for row in rows if row[0] != " "
        ]
        record.edits = with_moves(listed, copies)
        copies = {}
    lists = {key: value.split(" ") for key, value in pairs if key.startswith("files")}
    return _Changeset(int(header[2]), record, lists, copies, stray)


def _add_listed_files(changesets: list[_Changeset]) -> None:
    """Give each changeset the files of its `files:` lines, unless a diff or `--stat` has them."""
    bare = [c for c in changesets if not (c.record.diff or c.record.edits)]
    _check_names([words for changeset in bare for words in changeset.lists.values()])
    for changeset in bare:
        paths = [path for words in changeset.lists.values() for path in words]
        changeset.record.edits = [Edit(path) for path in paths]
    ordered = sorted(changesets, key=lambda changeset: changeset.number)
    last_edit = {edit.path: c.number for c in ordered for edit in c.record.edits}
    for changeset in changesets:
        lines = {key: f" {' '.join(words)} " for key, words in changeset.lists.items()}
        sources = set(changeset.copies.values())
        for edit in changeset.record.edits:
            for key in lines.keys() & STATUS.keys():
                if f" {edit.path} " in lines[key]:
                    edit.status = STATUS[key]
            # Only --debug says what is deleted. A copy's source that is never seen again was.
            if edit.path in sources and last_edit[edit.path] == changeset.number:
                edit.status = edit.status if "files+" in lines else Status.DELETED
        changeset.record.edits = with_moves(changeset.record.edits, changeset.copies)


def _check_names(lists: list[list[str]]) -> None:
    """Refuse lists in which a space may be part of a name. hg sorts them, and quotes nothing."""
    ends = {words[-1] for words in lists}
    before = defaultdict(set)  # the words that come before each first folder or name
    for words in lists:
        for previous, word in pairwise(["", *words]):
            before[word.partition("/")[0]].add(previous)
    for words in lists:
        in_order = words == sorted(set(words))
        for word, following in pairwise(words):
            inseparable = before[following.partition("/")[0]] == {word}
            if (inseparable or not in_order) and word not in ends and not WHOLE_NAME.search(word):
                raise CommitkgError(
                    f"{f'{word} {following}'!r} may be one file or two, since `hg log -v` puts "
                    "spaces between names. Save it with `hg log -v --stat` or `hg log -v -T json`."
                )
