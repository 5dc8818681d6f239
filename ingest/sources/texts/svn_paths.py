"""The files of Subversion's revisions. Its logs list folders too, and a move as two rows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from ....graph.model import Status
from ..record import Edit, Log, Record

__all__ = ["ChangedPath", "Revision", "log_of"]

USUAL_FOLDER = re.compile(r"(?:^|/)(?:trunk|(?:branches|tags)(?:/[^/]+)?)$")


@dataclass(frozen=True)
class ChangedPath:
    """A row of `Changed paths`, less its first slash. Only XML says which ones are folders."""

    action: str  # Added, Deleted, Modified or Replaced
    path: str
    copied_from: str | None = None
    is_folder: bool | None = None


@dataclass(frozen=True)
class Revision:
    """A record that still lacks its files."""

    record: Record
    paths: list[ChangedPath]


def log_of(form: str, revisions: Iterable[Revision]) -> Log:
    """Each revision once, with its files. `svn log -g` shows merged revisions again."""
    numbered = {int(revision.record.changelist or 0): revision for revision in revisions}
    ordered = [numbered[number] for number in sorted(numbered)]
    folders = _folders([row for revision in ordered for row in revision.paths])
    alive: set[str] = set()
    for revision in ordered:
        revision.record.edits = _edits(revision.paths, folders, alive)
        for edit in revision.record.edits:
            alive.discard(edit.old_path or edit.path)
            if edit.status != Status.DELETED:
                alive.add(edit.path)
    log = Log(form, [revision.record for revision in reversed(ordered)])
    if any(row.path in folders and (row.copied_from or row.action == "D")
           for revision in ordered for row in revision.paths):  # fmt: skip
        log.notes.append(
            "A folder that moves or goes takes along the files that the log has named in it. "
            "A copied folder, such as a branch or a tag, changes no file."
        )
    return log


def _folders(rows: list[ChangedPath]) -> set[str]:
    """What XML calls a folder, what holds another path, and the copies of those."""
    paths = {row.path for row in rows} | {row.copied_from for row in rows if row.copied_from}
    folders = {str(parent) for path in paths for parent in PurePosixPath(path).parents} | {""}
    for row in rows:
        untold = row.is_folder is None
        if row.is_folder or (untold and (row.copied_from in folders or _is_usual_folder(row))):
            folders.add(row.path)
    return folders


def _is_usual_folder(row: ChangedPath) -> bool:
    """`trunk`, `tags/1.0` and the like, but not `trunk/src/tags/if.c`."""
    usual = USUAL_FOLDER.search(row.path)
    return bool(usual) and not re.search(
        r"(?:^|/)(?:trunk|branches|tags)/", row.path[: usual.start() + 1]
    )


def _edits(rows: list[ChangedPath], folders: set[str], alive: set[str]) -> list[Edit]:
    gone = {row.path for row in rows if row.action == "D"}
    gone_folders = tuple(f"{path}/" for path in gone & folders)
    deleted = gone - folders
    if gone_folders:
        deleted |= {path for path in alive if path.startswith(gone_folders)}
    sources: dict[str, str] = {}  # where each moved file was
    for row in sorted(rows, key=lambda row: row.path):  # a folder comes before what is in it
        origin = row.copied_from
        if origin and (origin in gone or origin.startswith(gone_folders)):
            if row.path in folders:
                inside = [path for path in deleted if path.startswith(f"{origin}/")]
                sources |= {row.path + path.removeprefix(origin): path for path in inside}
            else:
                sources[row.path] = origin
    moved = {old: new for new, old in sorted(sources.items(), reverse=True) if new not in gone}
    edits = {path: Edit(path, Status.DELETED) for path in sorted(deleted - moved.keys())}
    for row in rows:
        if row.action != "D" and row.path not in folders:
            edits[row.path] = Edit(row.path, Status.ADDED if row.action == "A" else Status.MODIFIED)
    edits |= {new: Edit(new, Status.RENAMED, old) for old, new in moved.items()}
    return list(edits.values())
