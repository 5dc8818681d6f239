"""The files that git lists under a commit: as a diff, or in rows of any kind."""

import re

from ....graph.model import Status
from ..git.patches import unquote
from ..record import Edit, Record

__all__ = ["DIFF", "ROW", "read_files"]

DIFF = re.compile(
    r"^(?:diff (?:--git|--cc|--combined|-r [0-9a-f]{12,40}) |Index: .*\n={20}"
    r"|(?:diff -.*\n)?--- .*\n\+\+\+ .*\n@@ )",
    re.M,
)
NAME_STATUS = re.compile(r"(?::[0-9a-f. :]+ )?([ACDMRTUXB])[ACDMRT]*\d{0,3}(?:\t| {3,})(.+)")
NUMSTAT = re.compile(r"(\d{1,9}|-)(?:\t| {2,})(\d{1,9}|-)(?:\t| {2,})(.+)")
STAT = re.compile(r" ?(\S.*) \| +(?:(\d{1,9})(?: (\+*)(-*))? *|Bin\b.*)")
SUMMARY = re.compile(r" (?:(create|delete) mode \d+ (.+)|(rename|copy) (.+) \(\d+%\))")
OTHER = re.compile(r" ?\d+ files? changed.*| (?:mode change|rewrite|\.\.\.| *[\d.]+%).*|---")
ROW = re.compile("|".join(row.pattern for row in (NAME_STATUS, NUMSTAT, STAT, SUMMARY, OTHER)))
COMPACT_SUMMARY = re.compile(r" \((?:(new|gone)(?: [+-][lx])?|mode(?: [+-][lx])+)\)$")
STATUS: dict[str, Status] = dict.fromkeys(("A", "C", "new", "create", "copy"), Status.ADDED)
STATUS |= dict.fromkeys(("D", "gone", "delete"), Status.DELETED)
STATUS |= dict.fromkeys(("R", "rename"), Status.RENAMED)


def read_files(record: Record, text: str) -> list[str]:
    """Give `record` the files that follow its message. Returns the lines of no known shape."""
    if diff := DIFF.search(text):
        record.diff = text[diff.start() :].rstrip("\n")
        if record.diff.partition("\n")[0].endswith(" "):  # padding, which would end up in paths
            record.diff = "\n".join(line.rstrip(" ") for line in record.diff.split("\n"))
        return []
    edits, cut, named, others = dict[str, Edit](), set(), set(), []
    for row in text.split("\n"):
        row = row.rstrip(" ")
        stat = STAT.fullmatch(row)
        if edit := _row(row) or (stat and _stat(stat)):
            (cut if stat else named).add(edit.path)
            known = edits.setdefault(edit.path, edit)
            if edit.status != Status.MODIFIED:
                known.status, known.old_path = edit.status, edit.old_path
            if known.added is None:
                known.added, known.deleted = edit.added, edit.deleted
        elif row.strip() and not OTHER.fullmatch(row):
            others.append(row)
    # Other rows may name in full the files whose paths --stat has cut.
    lengths = {len(path) - 3 for path in cut if path.startswith("...") and len(path) < 200}
    twins = {"..." + path[-length:] for path in named for length in lengths}
    record.edits = [edit for path, edit in edits.items() if path not in twins]
    return others


def _row(row: str) -> Edit | None:
    if match := NAME_STATUS.fullmatch(row):
        paths = match[2].split("\t") if "\t" in row else match[2].rsplit(None, match[1] in "RC")
        *old, new = [unquote(path.strip()) for path in paths] or [match[2]]
        status = STATUS.get(match[1], Status.MODIFIED)
        if status == Status.RENAMED:
            return Edit(new, status, old[0]) if old else Edit(new)
        return Edit(new, status)
    if match := NUMSTAT.fullmatch(row):
        edit = _named(match[3])
        if "-" not in (match[1], match[2]):
            edit.added, edit.deleted = int(match[1]), int(match[2])
        return edit
    if match := SUMMARY.fullmatch(row):
        edit = _named(match[2] or match[4])
        return edit if match[3] == "rename" else Edit(edit.path, STATUS[match[1] or match[3]])
    return None


def _stat(match: re.Match[str]) -> Edit:
    name = match[1].rstrip()
    if re.fullmatch(r"\.\.\.[^(/]*\)", name):  # cut so short that only part of a remark is left
        name = ""
    remark = COMPACT_SUMMARY.search(name)
    edit = _named(name[: remark.start()] if remark else name)
    if remark and remark[1]:
        edit.status = STATUS[remark[1]]
    if match[2]:
        # The bar is scaled to fit the terminal, so it does not always tell the two counts.
        total, plus, minus = int(match[2]), len(match[3] or ""), len(match[4] or "")
        if plus + minus == total:
            edit.added, edit.deleted = plus, minus
        elif bool(plus) != bool(minus):
            edit.added, edit.deleted = (total, 0) if plus else (0, total)
    return edit


def _named(name: str) -> Edit:
    """The file of `path`, `old => new` or `folder/{old => new}/path`, any of them cut by `...`."""
    left, arrow, right = name.partition(" => ")
    cut = name.startswith("...")
    if not arrow:
        return Edit(name.replace("}", "", "{" not in name) if cut else unquote(name))
    prefix, brace, old = left.rpartition("{")
    new, closed, suffix = right.partition("}")
    if not closed or not (brace or cut):
        return Edit(unquote(right), Status.RENAMED, unquote(left))
    old, new = (prefix + old + suffix, (prefix if brace else ".../") + new + suffix)
    return Edit(
        new.replace("//", "/").lstrip("/"), Status.RENAMED, old.replace("//", "/").lstrip("/")
    )
