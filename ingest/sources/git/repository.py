"""Finding or fetching a repository, and reading its refs, remote and .mailmap."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha1
from pathlib import Path

from ....graph.errors import CommitkgError
from .command import Git, GitError, lines
from .missing import Omitted, is_partial, omitted
from .refs import Ref, read_refs
from .urls import is_ambiguous, redact, without_credentials

__all__ = ["Repository", "is_repository", "mirror", "open_repository"]


@dataclass(frozen=True)
class Repository:
    git: Git
    work_tree: Path | None
    remote: str | None
    refs: list[Ref]  # the first is the main line
    tips: list[str]  # the commits to read from
    boundary: list[str]  # of a shallow clone
    omits: Omitted | None  # what a partial clone still lacks
    mailmap: str

    def history(self, *, less: Sequence[str] = ()) -> list[str]:
        """The commits that the tips reach and `less` do not, parents before children."""
        wanted = lines([*self.tips, *(f"^{sha}" for sha in less)])
        return self.git.text(
            "rev-list", "--topo-order", "--reverse", "--stdin", stdin=wanted
        ).split()

    def reaches(self, commits: Sequence[str]) -> bool:
        """Whether all these commits are still in the history."""
        asked = lines([*commits, *(f"^{sha}" for sha in self.tips)])
        try:
            return not self.git.run("rev-list", "--max-count=1", "--stdin", stdin=asked)
        except GitError:
            return False

    def root(self) -> str | None:
        """The main line's oldest commit, by which a moved or cloned repository is known again."""
        if not self.tips:
            return None
        return self.git.text("rev-list", "--first-parent", "--max-parents=0", self.tips[0], "--")


def is_repository(path: Path) -> bool:
    """Whether this very folder is a work tree's top or a git directory."""
    return (path / ".git").is_file() or any(
        (folder / "HEAD").is_file() and (folder / "objects").is_dir()
        for folder in (path / ".git", path)
    )


def mirror(url: str, clones: Path) -> Path:
    """Fetch a URL's branches and tags into a bare repository that does not record the URL."""
    path = clones / sha1(without_credentials(url).encode()).hexdigest()[:16]
    clones.mkdir(exist_ok=True)
    git = Git(path, objects_only=True)
    try:
        listing = Git(clones).run("ls-remote", "--symref", "--", url, "HEAD", online=True)
        sha, _, _ = listing.decode(errors="replace").rstrip().rpartition("\n")[2].partition("\t")
        hashing = "sha256" if len(sha) == 64 else "sha1"
        path.mkdir(exist_ok=True)
        Git(path).run("init", "--quiet", "--bare", "--template=", f"--object-format={hashing}", ".")
        for lock in path.rglob("*.lock"):  # left by a run that was killed
            lock.unlink()
        wanted = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]
        options = ["--quiet", "--prune", "--no-write-fetch-head", "--update-shallow"]
        git.run("fetch", *options, "--", url, *wanted, online=True)
        if branch := re.match(r"ref: (\S+)", listing.decode(errors="replace")):
            git.run("symbolic-ref", "HEAD", branch[1])
        elif sha:
            git.run("update-ref", "--no-deref", "HEAD", sha)
    except GitError as error:
        raise CommitkgError(redact(_cannot_fetch(url, error), url)) from None
    return path


def _cannot_fetch(url: str, error: GitError) -> str:
    if is_ambiguous(url):  # git's message would quote parts of the password
        return (
            f"Cannot fetch {url} (git's message is left out, as it may hold a password). Check "
            "the URL and your access, and percent-encode any /, ?, # or @ in its credentials."
        )
    return f"Cannot fetch {url} ({error.said}). Check the URL and your access."


def open_repository(path: Path, revs: Sequence[str] = ()) -> Repository:
    # The user named it, so it may be bare. Unlike --git-dir, this leaves safe.directory in force.
    folder = Git(path).locate("-c", "safe.bareRepository=all", "rev-parse", "--absolute-git-dir")
    git = Git(folder, objects_only=True)
    work_tree = path if (path / ".git").exists() else None
    config = git.config()
    remote = config.get("remote.origin.url")
    shallow = git.locate("rev-parse", "--git-path", "shallow")
    boundary = sorted(shallow.read_text().split()) if shallow.exists() else []
    named, refs = read_refs(git, path, revs)
    return Repository(
        git=git,
        work_tree=work_tree,
        remote=without_credentials(remote) if remote and not is_ambiguous(remote) else None,
        refs=refs,
        tips=list(dict.fromkeys(ref.sha for ref in (named if revs else refs))),
        boundary=boundary,
        omits=omitted(git, refs[0].sha, boundary) if refs and is_partial(config) else None,
        mailmap=_mailmap(git, work_tree, refs[0].sha, config) if refs else "",
    )


def _mailmap(git: Git, work_tree: Path | None, tip: str, config: dict[str, str]) -> str:
    """The .mailmap of the work tree, or else of the main line, then those that settings name."""
    parts = []
    if work_tree and (git.path / "index").exists():
        file, blob = work_tree / ".mailmap", config.get("mailmap.blob")
        parts += [file.read_bytes()] if file.is_file() and not file.is_symlink() else []
    else:
        blob = config.get("mailmap.blob", f"{tip}:.mailmap")
    with suppress(GitError):
        parts += [git.run("cat-file", "blob", "--", blob)] if blob else []
    file = (work_tree or git.path) / os.path.expanduser(config.get("mailmap.file", ""))
    parts += [file.read_bytes()] if file.is_file() else []
    return "\n".join(part.decode("utf-8-sig", errors="replace") for part in parts)
