"""A temporary repository in which git merges a few files.

It is given copies of the blobs, and not the user's objects as an alternate: git updates the
modification time of an alternate's file whenever it would write an object that is in it.
"""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..sources.git.blobs import blob_reader
from ..sources.git.command import Git, GitError, lines

__all__ = ["Entry", "Files", "Merged", "Workbench", "open_workbench", "records"]

_SUBMODULE = "160000"
# The user's settings that decide whether a pick applies. A merge driver is a program to run.
_KEPT_SETTINGS = (
    "diff.algorithm", "diff.renamelimit", "diff.renames",
    "merge.directoryrenames", "merge.renamelimit", "merge.renames",
)  # fmt: skip
_CONFIG = f"""
[core]
bare = false
worktree = work
autocrlf = false
compression = 0
fsync = none
hooksPath = {os.devnull}
logAllRefUpdates = false
symlinks = false
[fastimport]
unpackLimit = 0
"""
# Files are checked out as they are stored, so that none of them looks modified.
_UNCONVERTED = b"\n* -text -eol -filter -ident -working-tree-encoding\n"


class Entry(NamedTuple):
    mode: str
    blob: str


Files = Mapping[str, Entry]  # by path


class Merged(NamedTuple):
    files: Files
    conflicts: tuple[str, ...]


@contextmanager
def open_workbench(repository: Git, objects: Git) -> Iterator["Workbench"]:
    """`objects` is the isolated git of `repository`."""
    own = repository.locate("rev-parse", "--git-path", "info/attributes")
    attributes = own.read_bytes() if own.is_file() else b""
    settings = {key: value for key, value in repository.config().items() if key in _KEPT_SETTINGS}
    with repository.isolated() as empty, blob_reader(objects) as read:
        folder = empty.stand_in
        assert folder
        for name in ("objects", "work"):
            (folder / name).mkdir()
        (folder / "info" / "attributes").write_bytes(attributes + _UNCONVERTED)
        with (folder / "config").open("a") as config:
            config.write(_CONFIG)
        git = Git(folder / "objects", stand_in=folder)
        for key, value in settings.items():
            git.run("config", "--", key, value or "true")
        yield Workbench(objects, read, git, folder, attributes)


class Workbench:
    def __init__(
        self,
        objects: Git,
        read: Callable[[str], bytes | None],
        git: Git,
        folder: Path,
        attributes: bytes,
    ) -> None:
        self.attributes = attributes  # the repository's info/attributes
        self._objects, self._read, self._git, self._folder = objects, read, git, folder
        self._made: dict[str, bytes] = {}  # the blobs that `merge_text` made
        self._stored: set[str] = set()

    def read(self, blob: str) -> bytes | None:
        """None if it is missing or very large."""
        if blob in self._made:
            return self._made[blob]
        content = self._read(blob)
        if content is None and blob in self._stored:
            return self._git.run("cat-file", "blob", blob)
        return content

    def make(self, content: bytes, like: str) -> str:
        """The name of a new blob, by the hash function of the name `like`."""
        hashing = hashlib.sha1 if len(like) == 40 else hashlib.sha256
        blob = hashing(b"blob %d\0%b" % (len(content), content)).hexdigest()
        self._made[blob] = content
        return blob

    def merge_text(self, base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
        """None if they conflict. Unlike a cherry-pick, it knows no attributes or diff algorithm."""
        paths = [self._folder / name for name in ("ours.txt", "base.txt", "theirs.txt")]
        for path, content in zip(paths, (ours, base, theirs), strict=True):
            path.write_bytes(content)
        try:
            return self._git.run("merge-file", "--stdout", "--quiet", *map(str, paths))
        except GitError:
            return None

    def cherry_pick(self, base: Files, ours: Files, theirs: Files) -> Merged:
        """Pick the commit that turns `base` into `theirs` onto `ours`."""
        entries = [*base.values(), *ours.values(), *theirs.values()]
        self.copy(entries)
        blobs = {entry.blob for entry in entries if entry.blob in self._made} - self._stored
        stream = [b"blob\ndata %d\n%b\n" % (len(self._made[b]), self._made[b]) for b in blobs]
        stream += [_commit("theirs", base), _commit("theirs", theirs), _commit("ours", ours)]
        self._git.run("fast-import", "--quiet", "--force", stdin=b"".join(stream))
        self._git.run("reset", "--quiet", "--hard", "refs/heads/ours", "--")
        refused = False
        try:
            self._git.run("cherry-pick", "--no-commit", "refs/heads/theirs")
        except GitError as error:
            if "could not apply" not in error.said:
                raise
            refused = True
        files, conflicts = {}, set()
        for (mode, blob, stage), path in records(self._git.run("ls-files", "--stage", "-z")):
            files[path] = Entry(mode, blob)
            if stage != "0":
                conflicts.add(path)
        self._stored |= blobs | {entry.blob for entry in files.values()}
        if refused and not conflicts:  # as when a folder was split, which marks no file
            conflicts = {path for path in {*base, *theirs} if base.get(path) != theirs.get(path)}
        return Merged(files, tuple(sorted(conflicts)))

    def copy(self, entries: Iterable[Entry]) -> None:
        """Bring blobs from the repository. One call for many is quicker than a call for each."""
        blobs = {entry.blob for entry in entries if entry.mode != _SUBMODULE}
        if blobs := blobs - self._stored - self._made.keys():
            command = ["pack-objects", "--stdout", "--quiet", "--window=0", "--compression=0"]
            pack = self._objects.run(*command, stdin=lines(blobs))
            self._git.run("index-pack", "--stdin", stdin=pack)
            self._stored |= blobs


def records(output: bytes) -> Iterator[tuple[list[str], str]]:
    """The words and the path of each record of `ls-tree -z` or `ls-files -z`."""
    for record in output.decode(errors="surrogateescape").split("\0")[:-1]:
        words, _, path = record.partition("\t")
        yield words.split(), path


def _commit(branch: str, files: Files) -> bytes:
    """For fast-import: the branch's next commit, which has just these files."""
    header = [f"commit refs/heads/{branch}", "committer commitkg <> 0 +0000", "data 0", "deleteall"]
    return lines([*header, *(f"M {m} {blob} {_quoted(p)}" for p, (m, blob) in files.items()), ""])


def _quoted(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
