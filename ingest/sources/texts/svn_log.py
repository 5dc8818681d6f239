"""`svn log` as text, in any language, with or without `-v`, `-q`, `-g` and `--diff`."""

import re
from collections.abc import Iterator

from ..git.patches import split_patches
from ..imported import SUBVERSION
from ..record import Log, Record, capped
from .svn_paths import ChangedPath, Revision, log_of
from .unified import as_git_diff

__all__ = ["SIGN", "read"]

SIGN = re.compile(
    r"^r(\d{1,9}) \| (.{0,200}?) \| (?:(\d{4}-\d\d-\d\d [\d:]{8} [+-]\d{4})[^|\n]*?|\([^|\n]*\))"
    r"(?: \| (\d{1,9}) ?[^\d\s][^|\n]*)?$",
    re.M,
)
RULE = re.compile(r"-{60,}")
ROW = re.compile(r" *([AMDR]) /(.*?)(?: ?\([^/()]{0,20}/(.*):\d+[^/()]{0,20}\))?")
# In an ASCII locale, svn writes other characters as {U+00E9}.
ESCAPE = re.compile(r"\{U\+([0-9A-F]{4,5})\}")


def read(text: str) -> Log:
    """A header counts its message's lines, so nothing in a message can pass for a header."""
    lines = ESCAPE.sub(lambda code: chr(int(code[1], 16)), text).split("\n")
    revisions = list(capped(_revisions(lines)))
    log = log_of("svn log", revisions)
    for revision in revisions:
        if revision.paths and revision.record.diff:
            _attach_hunks(revision.record)
    return log


def _revisions(lines: list[str]) -> Iterator[Revision]:
    place = 0
    while place < len(lines):
        header = SIGN.fullmatch(lines[place])
        place += 1
        if not header:
            continue
        number, user, date, length = header.groups()
        start = _end_of_paths(lines, place)
        rows = filter(None, map(ROW.fullmatch, lines[place:start]))
        paths = [ChangedPath(row[1], row[2], row[3]) for row in rows]
        start += lines[start : start + 1] == [""]
        end = start + int(length or 0)
        following = lines[end] if end < len(lines) else ""
        if end > len(lines) or (following and not RULE.fullmatch(following)):
            end = _next_revision(lines, start)  # an editor has changed the count
        place = _next_revision(lines, end)
        record = Record(
            "\n".join(lines[start:end]),
            author=SUBVERSION.user("" if user.startswith("(") else user),  # "(no author)"
            authored=date,
            changelist=number,
            diff=as_git_diff("\n".join(lines[end:place])),
        )
        yield Revision(record, paths)


def _end_of_paths(lines: list[str], place: int) -> int:
    """Where the heading, the rows and the `Merged via` line under a header end."""
    while place < len(lines):
        line, following = lines[place], "".join(lines[place + 1 : place + 2])
        is_heading = line.rstrip().endswith((":", "\uff1a")) and ROW.fullmatch(following)
        if not (is_heading or ROW.fullmatch(line) or re.fullmatch(r".*: r\d+(?:, r\d+)*", line)):
            break
        place += 1
    return place


def _next_revision(lines: list[str], place: int) -> int:
    """The next header, or the rule above it or at the end of the log."""
    while place < len(lines) and not SIGN.fullmatch(lines[place]):
        following = "".join(lines[place + 1 : place + 2])
        if RULE.fullmatch(lines[place]) and (not following or SIGN.fullmatch(following)):
            break
        place += 1
    return place


def _attach_hunks(record: Record) -> None:
    """A diff's paths start at the folder that the log is of, and the rows' at the root."""
    hunks = dict(split_patches(record.diff).select("path", "patch").rows())
    record.diff = ""
    for edit in record.edits:
        parts = edit.path.split("/")
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        path = next((ending for ending in endings if ending in hunks), None)
        if path and not edit.old_path:  # svn shows a moved file as wholly new
            edit.patch = hunks.pop(path)
