"""What the user's arguments name, and which stored source each of them is."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha1
from pathlib import Path

from ..graph.errors import CommitkgError
from .sources.git.repository import (
    Repository,
    is_repository,
    mirror,
    open_repository,
)
from .sources.git.source import GitSource
from .sources.git.urls import forge_url, is_url, redact, without_credentials
from .sources.source import Source
from .sources.texts import MAX_BYTES
from .sources.texts.source import Pasted
from .store.sources import free_name

__all__ = ["Given", "GitPlan", "TextPlan", "plan", "plan_updates"]

Given = str | os.PathLike[str] | Pasted


@dataclass(frozen=True)
class GitPlan:
    source: GitSource  # as it will be
    repository: Repository
    old: GitSource | None


@dataclass(frozen=True)
class TextPlan:
    name: str
    location: str | None
    data: bytes
    folder: Path | None = None  # the folder that was named, if the file itself was not

    @property
    def fingerprint(self) -> str:
        return sha1(self.data).hexdigest()


def plan(
    given: Sequence[Given], known: list[Source], graph: Path, *, revs: Sequence[str], diffs: bool
) -> tuple[list[GitPlan | TextPlan], list[str]]:
    """What to read, and notes on repositories that take the place of stored ones."""
    plans: list[GitPlan | TextPlan] = []
    for found in (found for item in given for found in _expand(item)):
        if isinstance(found, TextPlan):
            plans.append(found)
            continue
        claimed = [plan.source for plan in plans if isinstance(plan, GitPlan)]
        if all(source.location != without_credentials(found) for source in claimed):
            plans.append(_plan_git(found, known, claimed, graph, revs, diffs))
    if revs and not any(isinstance(plan, GitPlan) for plan in plans):
        raise CommitkgError("--rev applies to repositories, and none was named. Leave it out.")
    return plans, [
        f"{p.old.name}: this takes the place of {p.old.location}. Name both at once to keep both."
        for p in plans
        if isinstance(p, GitPlan) and p.old and p.old.location != p.source.location
    ]


def plan_updates(known: list[Source], graph: Path) -> tuple[list[GitPlan | TextPlan], list[str]]:
    """Every stored source again, as it was last read, and notes on repositories that are gone."""
    plans: list[GitPlan | TextPlan] = []
    gone = []
    for source in known:
        where = source.location
        if where and not isinstance(source, GitSource) and Path(where).is_file():
            plans.append(_plan_file(Path(where)))
        elif (
            where
            and isinstance(source, GitSource)
            and (is_url(where) or is_repository(Path(where)))
        ):
            plans.append(_plan_git(where, known, [], graph, source.revs, source.diffs))
        elif isinstance(source, GitSource):
            gone.append(f"{source.name}: not updated, since {where} is gone. Name its new place.")
    return plans, gone


def _expand(item: Given) -> Iterator[str | TextPlan]:
    """Repositories, as a path or URL, and texts."""
    if isinstance(item, Pasted):
        yield TextPlan(item.name, None, item.data)
    elif (name := os.fspath(item)) == "-":
        yield TextPlan("standard input", None, sys.stdin.buffer.read(MAX_BYTES + 1))
    elif is_url(name):
        yield name
    elif not name or not (path := Path(os.path.expanduser(name))).exists():
        raise CommitkgError(
            f"There is no file or folder {redact(name, name)!r}. "
            "Name a repository, its URL, a text file or a folder of them."
        )
    elif not path.is_dir():
        yield _plan_file(path)
    elif found := list(_walk(path.resolve(), path.resolve())):
        yield from found
    else:
        raise CommitkgError(
            f"{name} is no repository and holds no file. Name a repository's top folder."
        )


def _walk(path: Path, top: Path) -> Iterator[str | TextPlan]:
    if is_repository(path):
        yield str(path.parent if path.name == ".git" else path)
        return
    for child in sorted(path.iterdir()):
        if (
            child.name.startswith(".")
            or (child / "snapshots").is_dir()
            and (child / "lock").exists()
        ):
            continue
        if child.is_file():
            yield replace(_plan_file(child), folder=top)
        elif child.is_dir() and not child.is_symlink():
            yield from _walk(child, top)


def _plan_file(path: Path) -> TextPlan:
    with path.open("rb") as file:
        location = str(path.resolve()) if path.is_file() else None  # a pipe has no lasting place
        return TextPlan(path.name, location, file.read(MAX_BYTES + 1))


def _plan_git(
    where: str,
    known: list[Source],
    claimed: list[GitSource],
    graph: Path,
    revs: Sequence[str],
    diffs: bool,
) -> GitPlan:
    location = without_credentials(where)
    repository = open_repository(
        mirror(where, graph / "clones") if is_url(where) else Path(where), revs
    )
    url = forge_url(location if is_url(where) else repository.remote)
    free = [
        s
        for s in known
        if isinstance(s, GitSource) and s.name not in {other.name for other in claimed}
    ]
    old = next((source for source in free if source.location == location), None)
    fingerprint = _fingerprint(repository, diffs, retry=bool(old and old.incomplete))
    if old and (old.fingerprint, old.url) == (fingerprint, url):
        return GitPlan(old, repository, old)
    grown = old and old.tips and repository.reaches(old.tips)
    root = old.root if old and grown and old.root else repository.root()
    old = old or next((source for source in free if _is_copy(source, url, root, repository)), None)
    wanted = (
        (url or location)
        .removesuffix("/.git")
        .rstrip("/")
        .removesuffix(".git")
        .replace("\\", "/")
        .rpartition("/")[2]
    )
    source = GitSource(
        name=old.name if old else free_name(wanted, [other.name for other in known + claimed]),
        location=location,
        fingerprint=fingerprint,
        url=url,
        root=old.root if old and old.root and repository.boundary else root,
        objects=str(repository.git.path),
        tips=[] if repository.boundary else repository.tips,
        revs=list(revs),
        diffs=diffs,
        mailmap=repository.mailmap,
    )
    return GitPlan(source, repository, old)


def _is_copy(source: GitSource, url: str | None, root: str | None, repository: Repository) -> bool:
    """Whether a repository is a stored one, moved or cloned again. A fork has another URL."""
    if url and source.url:
        return url.lower() == source.url.lower()
    origin = (repository.remote or "").removeprefix("file://").rstrip("/")
    if origin == source.location or (root is not None and root == source.root):
        return True
    was_shallow = not source.tips
    return was_shallow and source.root is not None and repository.reaches([source.root])


def _fingerprint(repository: Repository, diffs: bool, *, retry: bool) -> str:
    """All that a run's result depends on. Where objects were missing, their number counts too."""
    objects = repository.git.text("count-objects", "-v") if retry else ""
    return sha1(repr((repository, diffs, objects)).encode()).hexdigest()
