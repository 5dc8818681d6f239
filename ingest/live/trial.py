"""Trying cherry-picks. git itself picks each commit, among only the files that can matter."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import polars as pl

from ...graph.paths import is_document
from ...graph.repository import Attempt
from ..sources.git.command import Git
from .workbench import Entry, Files, Merged, Workbench, records

__all__ = ["LiveTrial"]

_ATTRIBUTES = ".gitattributes"
_PLAIN_FILE = "100644"


class _Edit(NamedTuple):
    """What a commit does to one path. A side that lacks the path is None."""

    path: str
    before: Entry | None
    after: Entry | None


class _Step(NamedTuple):
    changed: Mapping[str, Entry | None]
    conflicts: tuple[str, ...] = ()


class LiveTrial:
    """The methods are described in `graph.repository.Trial`. No merge is made twice."""

    def __init__(self, objects: Git, bench: Workbench, target: str, documents: bool = True) -> None:
        self._objects, self._bench, self._target = objects, bench, target
        self._documents = documents
        self._trees: dict[str, Files] = {}
        self._edits: dict[str, list[_Edit]] = {}
        self._texts: dict[tuple[str, str, str], str | None] = {}
        self._picks: dict[tuple[str, frozenset[tuple[str, Entry]]], Merged] = {}

    def pick(
        self, commits: Sequence[str], *, optional: Collection[str] = (), quick: bool = False
    ) -> Attempt:
        files, applied = dict(self._tree(self._target)), []
        self._edits |= {sha: self._read_edits(sha) for sha in commits if sha not in self._edits}
        quick = quick and not self._merges_by_union
        if not quick:
            edits = [edit for sha in commits for edit in self._edits[sha]]
            merged = [edit for edit in edits if files.get(edit.path) != edit.before]
            sides = ((files.get(edit.path), edit.before, edit.after) for edit in merged)
            self._bench.copy(entry for entries in sides for entry in entries if entry)
        for sha in commits:
            step = self._step(sha, files, quick)
            if step.conflicts and sha not in optional:
                return Attempt(applied, sha, tuple(map(_printable, step.conflicts)))
            if step.changed:
                applied.append(sha)
            for path, entry in step.changed.items():
                if entry:
                    files[path] = entry
                else:
                    del files[path]
        return Attempt(applied)

    def without_documents(self) -> "LiveTrial":
        trial = LiveTrial(self._objects, self._bench, self._target, documents=False)
        trial._trees, trial._texts = self._trees, self._texts
        return trial

    def _step(self, sha: str, files: Files, quick: bool) -> _Step:
        edits = self._edits[sha]
        unsure = [edit for edit in edits if not (quick and _is_plain_deletion(edit, files))]
        if any(_may_involve_rename(edit, files) for edit in unsure):
            return self._pick_with_renames(sha, edits, files)
        edits = [edit for edit in edits if files.get(edit.path) != edit.after]
        changed = {edit.path: edit.after for edit in edits if files.get(edit.path) == edit.before}
        contested = [edit for edit in edits if edit.path not in changed]
        step = self._merge_texts(contested, files) if quick or not contested else None
        if step is None:
            base = {edit.path: edit.before for edit in contested if edit.before}
            ours = {edit.path: files[edit.path] for edit in contested}
            step = self._pick_among(sha, contested, base, ours, files)
        return step if step.conflicts else _Step({**changed, **step.changed})

    def _merge_texts(self, edits: list[_Edit], files: Files) -> _Step | None:
        """None if it takes more than merging the lines of files that every side has."""
        changed = {}
        for path, before, after in edits:
            ours = files[path]
            if not (before and after and before.mode == after.mode == ours.mode):
                return None
            key = (before.blob, ours.blob, after.blob)
            if key not in self._texts:
                texts = [text for blob in key if (text := self._bench.read(blob)) is not None]
                if len(texts) < len(key) or not ours.mode.startswith("100"):
                    return None
                text = self._bench.merge_text(*texts)
                self._texts[key] = None if text is None else self._bench.make(text, ours.blob)
            blob = self._texts[key]
            if blob is None:
                return _Step({}, (path,))
            if blob != ours.blob:
                changed[path] = Entry(ours.mode, blob)
        return _Step(changed)

    def _pick_with_renames(self, sha: str, edits: list[_Edit], files: Files) -> _Step:
        """Any file that only one side has may be one end of a rename, so all of those take part."""
        parent = self._tree(self._parent(sha))
        paths = {edit.path for edit in edits} | (parent.keys() ^ files.keys())
        base = {path: parent[path] for path in paths if path in parent}
        ours = {path: files[path] for path in paths if path in files}
        # git takes a folder for renamed only if nothing is left in it, so one file stays in each.
        others = {path.rpartition("/")[0]: path for path in files if path not in paths}
        wanted = {folder for path in paths for folder in _folders(path)}
        blank, staying = Entry(_PLAIN_FILE, self._bench.make(b"", sha)), {}
        for path in others.values():
            if not wanted.isdisjoint(_folders(path)):
                wanted.difference_update(_folders(path))
                staying[path] = blank
        return self._pick_among(sha, edits, base | staying, ours | staying, files)

    def _pick_among(
        self, sha: str, edits: list[_Edit], base: Files, ours: Files, files: Files
    ) -> _Step:
        """`base` and `ours` are parts of the trees of the commit's parent and of `files`."""
        edited = {edit.path for edit in edits}
        rules = {f"{folder}{_ATTRIBUTES}" for path in (*edited, *ours) for folder in _folders(path)}
        attributes = {path: files[path] for path in rules if path in files}
        base = {**{path: e for path, e in attributes.items() if path not in ours}, **base}
        ours = {**ours, **attributes}
        key = (sha, frozenset(ours.items()))
        if key not in self._picks:
            theirs = {path: entry for path, entry in base.items() if path not in edited}
            theirs |= {edit.path: edit.after for edit in edits if edit.after}
            self._picks[key] = self._bench.cherry_pick(base, ours, theirs)
        merged, conflicts = self._picks[key]
        if conflicts:
            return _Step({}, conflicts)
        return _Step({p: merged.get(p) for p in {*ours, *merged} if merged.get(p) != ours.get(p)})

    @cached_property
    def _merges_by_union(self) -> bool:
        files = self._tree(self._target)
        texts = [self._bench.read(files[p].blob) for p in files if p.endswith(_ATTRIBUTES)]
        return any(b"merge=union" in (text or b"") for text in (*texts, self._bench.attributes))

    def _tree(self, commit: str) -> Files:
        if commit not in self._trees:
            listing = records(self._objects.run("ls-tree", "-r", "-z", "--full-tree", commit))
            self._trees[commit] = {path: Entry(mode, blob) for (mode, _, blob), path in listing}
        return self._trees[commit]

    def _read_edits(self, sha: str) -> list[_Edit]:
        """What a commit changes of its first parent."""
        command = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none"]
        output = self._objects.run(*command, self._parent(sha), sha)
        fields, edits = output.decode(errors="surrogateescape").split("\0")[:-1], []
        for field, path in zip(fields[::2], fields[1::2], strict=True):
            old_mode, mode, old_blob, blob, status = field[1:].split()
            before = None if status == "A" else Entry(old_mode, old_blob)
            edits.append(_Edit(path, before, None if status == "D" else Entry(mode, blob)))
        if self._documents:
            return edits
        paths = pl.Series([_printable(edit.path) for edit in edits], dtype=pl.String)
        documents = pl.select(is_document(pl.lit(paths))).to_series()
        return [edit for edit, left_out in zip(edits, documents, strict=True) if not left_out]

    def _parent(self, sha: str) -> str:
        """A commit's first parent, or the empty tree if it has none."""
        parent = re.match(rb"tree \w+\nparent (\w+)", self._bench.read(sha) or b"")
        if parent:
            return parent[1].decode()
        return self._objects.text("hash-object", "-t", "tree", "--stdin")


def _is_plain_deletion(edit: _Edit, files: Files) -> bool:
    """Such a deletion conflicts only in rare cases, as where its whole folder is renamed."""
    return edit.after is None and files.get(edit.path) in (None, edit.before)


def _may_involve_rename(edit: _Edit, files: Files) -> bool:
    """Whether files other than the edited one may decide what becomes of the edit."""
    if edit.before:
        return edit.after is None or edit.path not in files
    folder, as_folder = _folders(edit.path)[-1], f"{edit.path}/"
    has_folder = any(path.startswith(folder) for path in files)
    return not has_folder or any(path.startswith(as_folder) for path in files)


def _folders(path: str) -> list[str]:
    """The folders that hold a path, outermost first: "", "a/" and "a/b/" for "a/b/c"."""
    parts = path.split("/")
    return ["".join(f"{part}/" for part in parts[:depth]) for depth in range(len(parts))]


def _printable(path: str) -> str:
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")
