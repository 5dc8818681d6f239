"""A repository's tags and branches, each under a name that no other of its kind has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ....graph.errors import CommitkgError
from ....graph.model import Kind
from .command import Git, GitError, lines

__all__ = ["Ref", "read_refs"]

_PULL_REQUEST = re.compile(r"refs/remotes/[^/]+/(pr|pull|merge-requests|changes)/\d+(/|$)")


@dataclass(frozen=True)
class Ref:
    kind: Kind  # a branch or a release
    name: str
    sha: str


class _Refs:
    """The refs found so far."""

    def __init__(self) -> None:
        self.by_name: dict[tuple[Kind, str], Ref] = {}

    def add(self, kind: Kind, names: Sequence[str], sha: str) -> Ref:
        """Take the first of the names that no ref of this kind has for another commit."""
        for name in names:
            ref = self.by_name.setdefault((kind, name), Ref(kind, name, sha))
            if ref.sha == sha:
                return ref
        return self.add(kind, [f"{names[-1]}^0"], sha)  # git allows no ^ in a ref's own name


def read_refs(git: Git, place: Path, revs: Sequence[str]) -> tuple[list[Ref], list[Ref]]:
    """Two lists: the refs that `revs` or else HEAD name, and all refs, beginning with those."""
    refs = _listed(git)
    named = [_revision(git, place, rev, refs) for rev in revs] or _head(git, place, refs)
    return named, list(dict.fromkeys([*named, *refs.by_name.values()]))


def _listed(git: Git) -> _Refs:
    places = ["refs/heads", "refs/remotes", "refs/tags"]
    listing = git.text("for-each-ref", "--format=%(objectname) %(refname) %(symref)", *places)
    rows = [row.split(" ") for row in listing.split("\n") if row.endswith(" ")]
    # A ref's own name goes before one that is got by dropping `origin/`.
    rows.sort(key=lambda row: row[1].startswith("refs/remotes/origin/"))
    refs = _Refs()
    for (_, full, _), sha in zip(rows, _commits(git, [row[0] for row in rows]), strict=True):
        if sha is None or _PULL_REQUEST.match(full):
            continue
        _, place, name = full.split("/", 2)
        if place == "remotes":
            short = name if name == "origin/HEAD" else name.removeprefix("origin/")
            refs.add(Kind.BRANCH, [short, name, f"remotes/{name}", full], sha)
        else:
            refs.add(Kind.RELEASE if place == "tags" else Kind.BRANCH, [name], sha)
    return refs


def _head(git: Git, place: Path, refs: _Refs) -> list[Ref]:
    [sha] = _commits(git, ["HEAD"])
    branch = git.text("branch", "--show-current")
    if sha is None and (lost := git.text("rev-parse", "--revs-only", "HEAD")):
        raise GitError(place, f"HEAD names the commit {lost[:10]}, which is missing")
    if sha is None and refs.by_name:
        raise CommitkgError(
            f"HEAD in {place} names the branch {branch}, which has no commit. "
            f"Choose the main line with --rev, such as --rev {next(iter(refs.by_name))[1]}."
        )
    return [refs.add(Kind.BRANCH, [branch or "HEAD"], sha)] if sha else []


def _revision(git: Git, place: Path, rev: str, refs: _Refs) -> Ref:
    if rev == "HEAD" and (head := _head(git, place, refs)):
        return head[0]
    spellings = [rev, f"origin/{rev}", rev.removeprefix("origin/")]
    sha = next(filter(None, _commits(git, spellings)), None)
    if sha is None:
        raise CommitkgError(
            f"{place} has no branch, tag or commit named {rev}. "
            "`git branch --all` lists the branches."
        )
    known = [r for r in refs.by_name.values() if r.sha == sha and f"/{rev}".endswith(f"/{r.name}")]
    if known:
        return max(known, key=lambda ref: len(ref.name))
    return refs.add(Kind.BRANCH, [rev], sha)


def _commits(git: Git, names: Sequence[str]) -> list[str | None]:
    """The commit that each name leads to."""
    asked = lines(name.replace("\n", " ") + "^{commit}" for name in names)
    found = git.text("cat-file", "--batch-check=%(objectname)", stdin=asked).split("\n")
    return [sha if " " not in sha else None for sha, _ in zip(found, names, strict=False)]
