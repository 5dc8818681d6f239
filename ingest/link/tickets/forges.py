"""Which forge hosts each repository, from its remote and from what its messages say."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

import polars as pl

from ....graph.forge import Forge, ForgeKind
from ...model import EntityKind
from ...sources.git.source import GitSource
from ...sources.git.urls import is_url
from ...sources.source import Source
from ..stages import CommitEntities

__all__ = ["Forges", "find_forges", "forge_at"]

Forges = dict[str, Forge]  # by the id of each source

# Public forges serve ssh under these names too. Any other name like theirs is an ssh alias.
_WEB_HOSTS = {
    "ssh.github.com": "github.com",
    "www.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
}
_PUBLIC = r"github\.com|gitlab\.com|bitbucket\.org|codeberg\.org"
_WORDS_IN_HOSTS = {
    "github": ForgeKind.GITHUB,
    "ghe": ForgeKind.GITHUB,
    "gitlab": ForgeKind.GITLAB,
    "gitea": ForgeKind.GITEA,
    "forgejo": ForgeKind.GITEA,
    "codeberg": ForgeKind.GITEA,
}
# What follows a repository's own address in the URLs of only one forge.
_OWN_PAGES = {"/-/": ForgeKind.GITLAB, "/pull/": ForgeKind.GITHUB, "/pulls/": ForgeKind.GITEA}


def find_forges(sources: Sequence[Source], entities: CommitEntities) -> Forges:
    """Where a host's name does not tell the forge, links to the repository's own pages may."""
    tickets = entities.filter(kind=EntityKind.TICKET)
    return {source.id: _forge_of(source, tickets) for source in sources}


def _forge_of(source: Source, tickets: pl.DataFrame) -> Forge:
    if not (isinstance(source, GitSource) and source.url):
        return Forge()
    remote = source.location if is_url(source.location or "") else source.origin
    forge = forge_at(source.url, remote or "")
    if forge.kind is None:
        forge = _from_messages(source.url, tickets) or forge
    if forge.kind is None and remote is None:
        # Format 1 stored no remote. Until it is read again, it keeps the links that it had.
        return Forge(ForgeKind.GITHUB, source.url)
    return forge


def forge_at(address: str, remote: str) -> Forge:
    """The forge of a `remote`, which `forge_url` has written as `address`."""
    parts = urlsplit(address)
    host, path = parts.netloc.lower(), parts.path.strip("/")
    on_web = remote.startswith(("http://", "https://"))
    if not on_web and _is_alias(host):
        return Forge()
    scheme = "http" if remote.startswith("http://") else "https"
    server = f"{scheme}://{_WEB_HOSTS.get(host, host)}"
    words = re.split(r"[-.:\d]+", host)

    if host in ("ssh.dev.azure.com", "vs-ssh.visualstudio.com"):
        project, _, name = path.removeprefix("v3/").rpartition("/")
        return Forge(ForgeKind.AZURE, f"https://dev.azure.com/{project}/_git/{name}")
    if "/_git/" in f"/{path}":
        return Forge(ForgeKind.AZURE, f"{server}/{path}")
    if server.endswith("//bitbucket.org"):
        return Forge(ForgeKind.BITBUCKET, f"{server}/{path}")
    if host.endswith(".googlesource.com"):
        return Forge(
            ForgeKind.GITILES, f"{server.replace('-review.', '.')}/{path.removeprefix('a/')}"
        )
    for word, kind in _WORDS_IN_HOSTS.items():
        if word in words:
            return Forge(kind, f"{server}/{path}")
    if ":29418/" in remote or {"gerrit", "gerrithub", "review"} & set(words):
        return _gerrit(server, path)
    if on_web and (
        served := re.fullmatch(r"((?:bitbucket/|stash/|git/)?)scm/([^/]+)/([^/]+)", path)
    ):
        return _bitbucket_server(f"{server}/{served[1]}", served[2], served[3])
    if (":7999/" in remote or "bitbucket" in words) and path.count("/") == 1:
        return _bitbucket_server(f"{server}/", *path.split("/"))
    return Forge(None, f"{server}/{path}" if on_web else None)


def _is_alias(host: str) -> bool:
    """Whether only ssh's settings know the name, as with `work` and `github.com-work`."""
    if host in _WEB_HOSTS or re.fullmatch(_PUBLIC, host):
        return False
    like_public = re.search(rf"(?:^|[-_.])(?:{_PUBLIC})(?:$|[-_.])", host)
    return bool(like_public) or not re.search(r"\.[a-z]{2,}$", host)


def _gerrit(server: str, path: str) -> Forge:
    """Gerrit may be served under `/r/` or `/gerrit/`, and `/a/` asks for a login."""
    folder = re.match(r"(?:r|gerrit)/", path)
    prefix = folder[0] if folder else ""
    project = path.removeprefix(prefix).removeprefix("a/")
    return Forge(ForgeKind.GERRIT, f"{server}/{prefix}q/project:{project}")


def _bitbucket_server(server: str, owner: str, name: str) -> Forge:
    folder = f"users/{owner[1:]}" if owner.startswith("~") else f"projects/{owner.upper()}"
    return Forge(ForgeKind.BITBUCKET_SERVER, f"{server}{folder}/repos/{name}")


def _from_messages(address: str, tickets: pl.DataFrame) -> Forge | None:
    for page, kind in _OWN_PAGES.items():
        if tickets["value"].str.starts_with(address + page).any():
            return Forge(kind, address)
    # GitLab ends its merges with "See merge request group/project!12".
    parts = urlsplit(address)
    merged = tickets["name"].str.starts_with(f"{parts.path[1:]}!").any()
    return Forge(ForgeKind.GITLAB, address) if merged and not _is_alias(parts.netloc) else None
