"""CSV, JSON and JSON Lines, with the field names of the usual tools and forges."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from ....graph.errors import CommitkgError
from ....graph.model import Status
from ..record import SHA, Edit, Log, Record, capped, person
from .decoding import MAX_BYTES

__all__ = ["read_csv", "read_json"]

# Names in lower case without punctuation, the best first. Nested names are joined.
NAMES = {
    "sha": "sha hash commitsha commithash commitid commit oid sha1 hexsha node revision rev id "
    "shortsha shorthash abbreviatedcommit",
    "message": "message commitmessage msg commitmsg fullmessage rawbody desc text comment",
    "subject": "subject commitsubject title summary messageheadline",
    "body": "body commitbody messagebody description",
    "author": "authordisplayname authorname commitauthorname authorraw author commitauthor "
    "authorsname authoruserdisplayname authorusername authorfullname name user username",
    "author_email": "authoremail authoremailaddress commitauthoremail "
    "authormail authorsemail email",
    "author_login": "authorlogin authorslogin login",
    "authored": "authordate authoreddate commitauthordate authoredat authored authortime "
    "authortimestamp date datetime timestamp time",
    "committer": "committerdisplayname committername commitcommittername committerraw "
    "committer commitername commiter",
    "committer_email": "committeremail committeremailaddress commitcommitteremail commiteremail",
    "committer_login": "committerlogin",
    "committed": "committerdate committeddate commitcommitterdate commitdate committedat committed "
    "committime committertime committertimestamp commiterdate",
    "parents": "parents parentids parenthashes parentshas parent",
    "changelist": "changelist change cl",
    "files": "files changedfiles fileschanged modifiedfiles paths filenames changes treediff",
    "modified": "modified",
    "path": "path filename file filepath newpath",
    "old_path": "oldpath previousfilename",
    "status": "status action changetype type",
    "added": "added additions insertions linesadded addedlines",
    "deleted": "deleted deletions removed linesdeleted deletedlines",
    "patch": "patch diff",
}
FIELDS = {
    name: (field, rank) for field, names in NAMES.items() for rank, name in enumerate(names.split())
}
# Under these names, any other value is something else, such as a row's number.
SHAPES = {"id": "[0-9a-f]{7,64}", "changelist": "[0-9]+"}
Row = dict[str, Any]


def read_csv(text: str, *, before: int) -> Log | None:
    """The rows under a line of column names, if one of the first lines is that."""
    for number, line in enumerate(text[: min(before, 20_000)].split("\n")[:10]):
        for separator in ",;\t|":
            names = line.replace('"', "").split(separator)
            if len(names) > 1 and _names_commits(_fields(dict.fromkeys(names, "1234567"))):
                rest = "\n" * (number + 1) + text.split("\n", number + 1)[-1]
                return _log("CSV", _csv_rows(rest, names, separator))
    return None


def read_json(text: str) -> Log | None:
    """Any run of JSON objects and arrays: JSON Lines, an API's pages, Perceval's output."""
    text = text.removeprefix(")]}'")  # Gerrit and Gitiles put it before their JSON
    if not re.match(r'\s*(?:\[\s*)*(?:\{\s*["}]|\])', text[:1000]):
        return None
    try:
        return _log("JSON", (row for value in _values(text) for row in _json_rows(value)))
    except ValueError as error:
        raise CommitkgError(f"its JSON is not valid ({error}). Export it again.") from None


def _csv_rows(text: str, names: list[str], separator: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_BYTES)
    # `git log --format` quotes nothing, so its last column may hold separators and quotes.
    prose_last = _field(names[-1])[0] in ("message", "subject", "body")
    edge = re.escape(separator)
    quoted = re.search(rf'(?m)(?:^|{edge}) ?"[^"]*+"(?:"|{edge}|$)', text)
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=bool(quoted) and names[-1].startswith(" "),
        strict=True,
    )
    try:
        for cells in reader:
            if prose_last and len(cells) > len(names) and cells[-1]:
                cells[len(names) - 1 :] = [separator.join(cells[len(names) - 1 :])]
            if any(cells[len(names) :]):
                raise csv.Error(f"it has {len(cells)} fields under {len(names)} column names")
            if cells != names:
                yield _fields(dict(zip(names, map(str.strip, cells), strict=False)))
    except csv.Error as error:
        raise CommitkgError(
            f"line {reader.line_num} is not valid CSV: {error}. Put quotes around "
            "fields that hold separators or line ends, and double the quotes inside them."
        ) from None


def _values(text: str) -> Iterator[Any]:
    decoder, filled, end = json.JSONDecoder(strict=False), re.compile(r"[^\s,]"), 0
    while start := filled.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _json_rows(value: Any) -> Iterator[Row]:
    if isinstance(value, list):
        for item in value:
            yield from _json_rows(item)
    elif isinstance(value, dict):
        row = _fields(value)
        if _names_commits(row) and not isinstance(value.get("commits"), list):
            _check_author(value, row)
            yield row
        else:  # an envelope
            yield from _json_rows(list(value.values()))


def _check_author(item: dict[str, Any], row: Row) -> None:
    author = item.get("author")
    if isinstance(author, dict) and not row.keys() & {"author", "author_email", "author_login"}:
        unread = [
            name for name, value in author.items() if value and not _field(f"author{name}")[0]
        ]
        if unread:
            raise CommitkgError(
                f"its authors have no field that is known to be a name, only {', '.join(unread)}. "
                "Call that field `name`."
            )


def _fields(item: dict[str, Any]) -> Row:
    """The values of `item` that have a known name, each under its field."""
    best: dict[str, tuple[int, Any]] = {}
    for name, value in _flattened(item, ""):
        field, rank = _field(name)
        shape = SHAPES.get(field if field == "changelist" else name.strip().lower())
        if shape and not re.fullmatch(shape, str(value)):
            continue
        if field and value not in (None, "") and (field not in best or rank < best[field][0]):
            best[field] = rank, value
    # Tickets and posts have titles and texts too: without a sha, only the plain names count.
    if not best.keys() & {"sha", "changelist"}:
        vague = {field for field in ("message", "subject") if best.get(field, (0,))[0] > 1}
        best = {field: found for field, found in best.items() if field not in vague}
    return {field: value for field, (_, value) in best.items()}


@lru_cache(maxsize=1024)
def _field(name: str) -> tuple[str | None, int]:
    return FIELDS.get(re.sub(r"[\W_]", "", name.lower()), (None, 0))


def _flattened(item: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in item.items():
        if name == "Commit" and "commit" in item:  # Perceval keeps the names of git's headers
            name = "committer"
        if name == "authors" and isinstance(value, list) and value:
            value = value[0]
        if name == "date" and isinstance(value, list) and value:  # hg's seconds and offset
            value = value[0]
        if isinstance(value, dict):
            yield from _flattened(value, prefix + name)
        else:
            yield prefix + name, value


def _names_commits(row: Row) -> bool:
    identified = bool(row.keys() & {"sha", "changelist"})
    signed = bool(row.keys() & {"author", "author_email", "authored", "committed"})
    if "message" in row or "subject" in row:
        return identified or signed
    return identified and (signed or "body" in row)


def _log(form: str, rows: Iterable[Row]) -> Log:
    log = Log(form, [])
    for row in capped(filter(None, rows)):
        if _names_commits(row) or re.fullmatch(SHA, str(row.get("sha"))):
            log.records.append(_record(row))
        else:
            log.stray.append(" ".join(map(str, row.values())))
    return log


def _record(row: Row) -> Record:
    text = {field: str(value) for field, value in row.items() if not isinstance(value, list)}
    sha = text.get("sha", "").strip().lower() or None
    if sha and not re.fullmatch(SHA, sha):
        raise CommitkgError(
            f"{text['sha'][:50]!r} is not a sha. Check the columns' names, and that no "
            "spreadsheet has turned shas into numbers."
        )
    subject, body = text.get("subject", ""), text.get("message") or text.get("body", "")
    if subject.endswith("…") and body.startswith("…"):
        subject, body = "", subject[:-1] + body[1:]
    elif " ".join(body.split()).startswith(" ".join(subject.rstrip(".…").split())):
        subject = "" if "message" in text else subject
    parents = [_fields(p).get("sha") if isinstance(p, dict) else p for p in _items(row, "parents")]
    files = [_edit(file) for file in _items(row, "files") or _by_status(row) or [row]]
    return Record(
        f"{subject}\n\n{body}",
        has_subject=bool(text.keys() & {"subject", "message"} or "changelist" in text),
        sha=sha,
        parents=re.findall(rf"\b(?!0{{40}}){SHA}\b", str(parents)) if "parents" in row else None,
        author=_person(text, "author"),
        authored=text.get("authored"),
        committer=_person(text, "committer"),
        committed=text.get("committed"),
        changelist=text.get("changelist"),
        edits=[edit for edit in files if edit],
    )


def _by_status(row: Row) -> list[Row]:
    """The files of a push event, or of `hg log --debug`, which has a list for each status."""
    lists = [
        field for field in ("added", "deleted", "modified") if isinstance(row.get(field), list)
    ]
    return [{"path": path, "status": field} for field in lists for path in row[field]]


def _items(row: Row, field: str) -> list[Any]:
    """A list, or the items of one written in a cell. A number there is a count."""
    value = row.get(field)
    if isinstance(value, str) and (field == "parents" or not value.strip().isdigit()):
        separator = next((mark for mark in "\n;|," if mark in value), None)
        return [item.strip(" []'\"") for item in value.split(separator)]
    return value if isinstance(value, list) else []


def _person(text: dict[str, str], role: str) -> tuple[str | None, str | None]:
    name, address = person(text.get(role, ""))
    login = text.get(f"{role}_login")
    return name or (login and f"@{login}"), text.get(f"{role}_email", "").strip(" <>") or address


def _edit(file: Any) -> Edit | None:
    if isinstance(file, dict) and "newfile" in file:
        file = file | {"old_path": file.get("file"), "path": file["newfile"]}
    row = _fields(file) if isinstance(file, dict) else {"path": file}
    if isinstance(file, dict) and isinstance(item := file.get("item"), dict):  # Azure's
        row["path"] = None if item.get("isFolder") else str(item.get("path") or "").lstrip("/")
    if row.get("path") == "/dev/null":  # Gitiles' new path of a deleted file
        row["path"] = row.get("old_path")
    if not row.get("path"):
        return None
    edit = Edit(str(row["path"]), _status(str(row.get("status", "")).lower()))
    if edit.status == Status.MODIFIED and row.get("old_path", row["path"]) != row["path"]:
        edit.status, edit.old_path = Status.RENAMED, str(row["old_path"])
    edit.added, edit.deleted = _count(row.get("added")), _count(row.get("deleted"))
    if hunks := re.search(r"(?ms)^@@ .*", str(row.get("patch"))):
        edit.patch = hunks[0]
    return edit


def _count(value: Any) -> int | None:
    try:
        count = float(re.sub(r"[,.\s](?=\d{3}\b)", "", str(value)))
    except ValueError:
        return None
    return int(count) if 0 <= count < 2**31 else None


def _status(word: str) -> Status:
    """Exports write `D`, `deleted` or `removed`, and `A`, `added`, `created` or `copied`."""
    if word.startswith(("d", "rem")):
        return Status.DELETED
    if word.startswith(("a", "c")) and word != "changed":
        return Status.ADDED
    return Status.MODIFIED
