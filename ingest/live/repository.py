"""A repository that git reads for an answer. Only plumbing is run, which writes nothing."""

import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from ...graph.cache import Cache
from ...graph.errors import CommitkgError
from ...graph.repository import (
    ApiDifferences,
    CodeLinks,
    EditedDeclaration,
    FileDiff,
    MissingFunction,
    ReadLines,
    Trial,
)
from ..sources.git.blobs import blob_reader, read_blobs
from ..sources.git.command import Git, GitError, lines
from ..sources.git.ranges import patch_of_range
from .hunks import parse_patch

__all__ = ["LiveRepository"]

_DIFF = ["-p", "-U0", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules"]
_COMMIT = "\n\x01"  # starts each commit's part; no line of a diff starts so


class LiveRepository:
    """The methods are described in `graph.repository.Repository`."""

    def __init__(self, git: Git, work_tree: Path | None) -> None:
        self.git, self.work_tree = git, work_tree
        self._outlines: dict[str, str] = {}

    @cached_property
    def objects(self) -> Git:
        """A git that no setting or attribute of the repository affects. It knows no refs."""
        cleanup = ExitStack()
        weakref.finalize(self, cleanup.close)
        return cleanup.enter_context(self.git.isolated())

    def exists(self) -> bool:
        return self.git.path.exists()

    def diffs(self, commits: Sequence[str], paths: Sequence[str] = ()) -> dict[str, list[FileDiff]]:
        if not commits:
            return {}
        command = ["--literal-pathspecs", "diff-tree", "--stdin", "--always", "--root"]
        try:
            asked = lines(self._with_first_parents(commits))
            output = self.objects.run(
                *command, *_DIFF, "--format=%x01%H", "--", *paths, stdin=asked
            )
        except GitError as error:
            if not error.lacks_object:
                raise
            if len(commits) == 1:
                return {}
            half = len(commits) // 2
            return self.diffs(commits[:half], paths) | self.diffs(commits[half:], paths)
        found: dict[str, list[FileDiff]] = {}
        for part in ("\n" + output.decode(errors="replace")).split(_COMMIT)[1:]:
            sha, _, patch = part.partition("\n")
            found[sha] = parse_patch(patch)
        return found

    def _with_first_parents(self, commits: Sequence[str]) -> list[str]:
        """`sha parent` for each, which makes diff-tree pass over a merge's other parents."""
        command = ["rev-list", "--no-walk=unsorted", "--parents", "--stdin"]
        rows = self.objects.text(*command, stdin=lines(commits)).split("\n")
        return [" ".join(row.split()[:2]) for row in rows]

    def lines(self, files: Sequence[tuple[str, str]]) -> list[list[str] | None]:
        blobs = read_blobs(self.objects, _names(files)) if files else []
        return [_lines_of(blob) for blob in blobs]

    @contextmanager
    def reading(self) -> Iterator[ReadLines]:
        with blob_reader(self.objects) as read:
            yield lambda sha, path: _lines_of(read(_names([(sha, path)])[0]))

    def contents(self, files: Sequence[tuple[str, str]]) -> Iterator[bytes | None]:
        return read_blobs(self.objects, _names(files)) if files else iter(())

    def api_differences(
        self, old: str, new: str, graph: Path, cache: Cache
    ) -> ApiDifferences | None:
        from .apis import compare_apis  # it loads the parsers

        return compare_apis(self.objects, old, new, graph, cache)

    def blobs(self, files: Sequence[tuple[str, str]]) -> list[str | None]:
        command = ["cat-file", "--batch-check=%(objectname) %(objecttype)"]
        rows = self.objects.text(*command, stdin=lines(_names(files))).split("\n") if files else []
        return [row.split()[0] if row.endswith(" blob") else None for row in rows]

    def edited_declarations(
        self, diff: str, tip: str, paths: Mapping[str, str]
    ) -> dict[str, list[EditedDeclaration]]:
        from .edits import edited_declarations  # it loads the parsers

        files = {file.old_path: file for file in parse_patch(diff) if file.old_path in paths}
        originals = read_blobs(self.objects, [file.old_blob or "none" for file in files.values()])
        at_tip = self.lines([(tip, paths[path or ""]) for path in files])
        found = {}
        for (path, file), original, latest in zip(files.items(), originals, at_tip, strict=True):
            content = latest if original is None else _lines_of(original)
            if path and content is not None:
                edits = edited_declarations(
                    path, content, file.hunks, before_diff=original is not None
                )
                found |= {} if edits is None else {path: edits}
        return found

    @contextmanager
    def trying(self, target: str) -> Iterator[Trial]:
        from .trial import LiveTrial
        from .workbench import open_workbench

        with open_workbench(self.git, self.objects) as bench:
            yield LiveTrial(self.objects, bench, target)

    def missing_functions(self, picks: Sequence[str], target: str) -> list[MissingFunction]:
        from .callees import missing_functions

        return missing_functions(self.objects, self.diffs(picks), target)

    def branch_tips(self, name: str) -> set[str]:
        patterns = [f"refs/heads/{name}", f"refs/remotes/{name}", f"refs/remotes/*/{name}"]
        return set(self.git.text("for-each-ref", "--format=%(objectname)", *patterns).split())

    def code_links(self, files: Sequence[tuple[str, str]]) -> CodeLinks:
        from .links import code_links  # it loads the parsers

        blobs = {path: blob for (_, path), blob in zip(files, self.blobs(files), strict=True)}
        return code_links(self.objects, blobs, self._outlines)

    def uncommitted(self) -> list[FileDiff]:
        if self.work_tree is None:
            raise CommitkgError(f"{self.git.path} has no working tree. Name a fix, or give a diff.")
        return [file for file in parse_patch(patch_of_range(self.work_tree, "HEAD")) if file.hunks]


def _names(files: Sequence[tuple[str, str]]) -> list[str]:
    """What git calls each file. It reads one name a line, so one with a line break has none."""
    return [f"{sha}:{path}" if "\n" not in path else "none" for sha, path in files]


def _lines_of(blob: bytes | None) -> list[str] | None:
    if blob is None or b"\0" in blob:
        return None
    text = blob.decode(errors="replace")
    if "\r" in text:  # this test is far quicker than a replacement that finds nothing
        text = text.replace("\r\n", "\n")
    found = text.split("\n")
    return found if found[-1] else found[:-1]
