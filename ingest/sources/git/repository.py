"""Finding a repository, and the part of it that changes without a commit changing."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha1
from pathlib import Path

from ....graph.errors import CommitkgError
from .command import Git, GitError, lines, without_credentials

__all__ = ["Ref", "Repository", "forge_url", "is_repository", "is_url", "mirror", "open_repository"]

_PULL_REQUEST = re.compile(r"refs/remotes/[^/]+/(pr|pull|merge-requests|changes)/\d+(/|$)")


@dataclass(frozen=True)
class Ref:
    kind: str  # branch or release
    name: str
    sha: str


@dataclass(frozen=True)
class Repository:
    git: Git
    work_tree: Path | None
    remote: str | None
    refs: list[Ref]  # the first is the main line
    tips: list[str]  # the commits to read from
    boundary: list[str]  # of a shallow clone
    omits: str | None  # blob or tree, in a partial clone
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


def is_url(source: str) -> bool:
    like_one = re.match(r"[a-z+]{3,12}://|[\w.-]+@[\w.-]+:", source)
    return bool(like_one) and not os.path.exists(source)


def is_repository(path: Path) -> bool:
    """Whether this very folder is a work tree's top or a git directory."""
    return (path / ".git").is_file() or any(
        (folder / "HEAD").is_file() and (folder / "objects").is_dir()
        for folder in (path / ".git", path)
    )


def forge_url(remote: str | None) -> str | None:
    """The web page of a repository on a network."""
    found = re.fullmatch(
        r"(?:https?://([\w.:-]+)/|(?:ssh|git)://(?:[\w.-]+@)?([\w.-]+)(?::\d+)?/|[\w.-]+@([\w.-]+):/?)"
        r"([\w.~/-]+?)(?:\.git)?/?",
        remote or "",
    )
    return found and f"https://{found[1] or found[2] or found[3]}/{found[4]}"


def mirror(url: str, clones: Path) -> Path:
    """Fetch a URL's branches and tags into a bare repository that does not record the URL."""
    shown = without_credentials(url)
    path = clones / sha1(shown.encode()).hexdigest()[:16]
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
        raise CommitkgError(
            f"Cannot fetch {shown} ({error.said}). Check the URL and your access."
        ) from None
    return path


def open_repository(path: Path, revs: Sequence[str] = ()) -> Repository:
    git = Git(_path(Git(path), "--absolute-git-dir"), objects_only=True)
    work_tree = path if (path / ".git").exists() else None
    entries = (entry.partition("\n") for entry in git.text("config", "-z", "--list").split("\0"))
    config = {key: value for key, _, value in entries}
    remote = config.get("remote.origin.url")
    filters = " ".join(
        value for key, value in config.items() if key.endswith(".partialclonefilter")
    )
    shallow = _path(git, "--git-path", "shallow")
    refs = _refs(git)
    named = [_revision(git, path, rev, refs) for rev in revs] or _head(git, path, refs)
    refs = list(dict.fromkeys(named + refs))
    return Repository(
        git=git,
        work_tree=work_tree,
        remote=remote and without_credentials(remote),
        refs=refs,
        tips=list(dict.fromkeys(ref.sha for ref in (named if revs else refs))),
        boundary=sorted(shallow.read_text().split()) if shallow.exists() else [],
        omits="tree" if "tree:" in filters else "blob" if "blob:none" in filters else None,
        mailmap=_mailmap(git, work_tree, refs[0].sha, config) if refs else "",
    )


def _path(git: Git, *options: str) -> Path:
    return git.path / os.fsdecode(git.run("rev-parse", *options).removesuffix(b"\n"))


def _commits(git: Git, names: Sequence[str]) -> list[str | None]:
    """The commit that each name leads to."""
    asked = lines(name.replace("\n", " ") + "^{commit}" for name in names)
    found = git.text("cat-file", "--batch-check=%(objectname)", stdin=asked).split("\n")
    return [sha if " " not in sha else None for sha, _ in zip(found, names, strict=False)]


def _refs(git: Git) -> list[Ref]:
    """Tags and branches. `origin/` is dropped, unless a local branch of that name differs."""
    places = ["refs/heads", "refs/remotes", "refs/tags"]
    listing = git.text("for-each-ref", "--format=%(objectname) %(refname) %(symref)", *places)
    rows = [row.split(" ") for row in listing.split("\n") if row.endswith(" ")]
    refs: dict[tuple[str, str], Ref] = {}
    for (_, full, _), sha in zip(rows, _commits(git, [row[0] for row in rows]), strict=True):
        if sha is None or _PULL_REQUEST.match(full):
            continue
        _, place, name = full.split("/", 2)
        kind = "release" if place == "tags" else "branch"
        short = name.removeprefix("origin/") if place == "remotes" else name
        if refs.setdefault((kind, short), Ref(kind, short, sha)).sha != sha:
            refs[kind, name] = Ref(kind, name, sha)
    return list(refs.values())


def _head(git: Git, path: Path, refs: list[Ref]) -> list[Ref]:
    [sha] = _commits(git, ["HEAD"])
    branch = git.text("branch", "--show-current")
    if sha is None and (lost := git.text("rev-parse", "--revs-only", "HEAD")):
        raise GitError(path, f"HEAD names the commit {lost[:10]}, which is missing")
    if sha is None and refs:
        raise CommitkgError(
            f"HEAD in {path} names the branch {branch}, which has no commit. "
            f"Choose the main line with --rev, such as --rev {refs[0].name}."
        )
    return [Ref("branch", branch or "HEAD", sha)] if sha else []


def _revision(git: Git, path: Path, rev: str, refs: list[Ref]) -> Ref:
    if rev == "HEAD" and (head := _head(git, path, refs)):
        return head[0]
    sha = next(
        filter(None, _commits(git, [rev, f"origin/{rev}", rev.removeprefix("origin/")])), None
    )
    if sha is None:
        raise CommitkgError(
            f"{path} has no branch, tag or commit named {rev}. "
            "`git branch --all` lists the branches."
        )
    known = (ref for ref in refs if ref.sha == sha and f"/{rev}".endswith(f"/{ref.name}"))
    return next(known, Ref("branch", rev, sha))


def _mailmap(git: Git, work_tree: Path | None, tip: str, config: dict[str, str]) -> str:
    """As git has it: the work tree's or else the main line's, then those that settings name."""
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
