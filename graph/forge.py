"""The web pages of a repository's commits, tickets and pull requests. This imports no library."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import quote, urlsplit

__all__ = ["Forge", "ForgeKind"]


class ForgeKind(StrEnum):
    """The software that hosts a repository."""

    GITHUB = "github"
    GITLAB = "gitlab"
    GITEA = "gitea"  # and Forgejo
    BITBUCKET = "bitbucket"
    BITBUCKET_SERVER = "bitbucket-server"
    AZURE = "azure"
    GERRIT = "gerrit"
    GITILES = "gitiles"


class _Pages(NamedTuple):
    """Templates of a forge's pages, or None for a page that it lacks."""

    commit: str
    issue: str | None = None
    pull_request: str | None = None
    comparison: str | None = None


_PAGES = {
    ForgeKind.GITHUB: _Pages(
        "{home}/commit/{0}", "{home}/issues/{0}", "{home}/pull/{0}", "{home}/compare/{0}...{1}"
    ),
    ForgeKind.GITLAB: _Pages(
        "{home}/-/commit/{0}",
        "{home}/-/issues/{0}",
        "{home}/-/merge_requests/{0}",
        "{home}/-/compare/{0}...{1}",
    ),
    ForgeKind.GITEA: _Pages(
        "{home}/commit/{0}", "{home}/issues/{0}", "{home}/pulls/{0}", "{home}/compare/{0}...{1}"
    ),
    ForgeKind.BITBUCKET: _Pages(
        "{home}/commits/{0}", "{home}/issues/{0}", "{home}/pull-requests/{0}"
    ),
    ForgeKind.BITBUCKET_SERVER: _Pages("{home}/commits/{0}", None, "{home}/pull-requests/{0}"),
    ForgeKind.AZURE: _Pages(
        "{home}/commit/{0}", "{project}/_workitems/edit/{0}", "{home}/pullrequest/{0}"
    ),
    ForgeKind.GERRIT: _Pages("{server}/q/{0}"),
    ForgeKind.GITILES: _Pages("{home}/+/{0}", None, None, "{home}/+log/{0}..{1}"),
}


@dataclass(frozen=True)
class Forge:
    """A repository's page, `home`, and the pages around it. With no `kind`, none is known."""

    kind: ForgeKind | None = None
    home: str | None = None

    def commit(self, sha: str) -> str | None:
        """The page of a commit."""
        return self._page("commit", sha)

    def issue(self, number: str) -> str | None:
        """The page of an issue, or of a work item."""
        return self._page("issue", number)

    def pull_request(self, number: str) -> str | None:
        """The page of a pull request, or of a merge request."""
        return self._page("pull_request", number)

    def comparison(self, old: str, new: str) -> str | None:
        """The page of the commits between two refs."""
        return self._page("comparison", quote(old), quote(new))

    def sibling(self, path: str) -> "Forge":
        """The project that `path#12` names, on the forges that understand such a reference."""
        if self.home and self.kind in (ForgeKind.GITHUB, ForgeKind.GITLAB, ForgeKind.GITEA):
            return Forge(self.kind, urlsplit(self.home)._replace(path=f"/{path}").geturl())
        return Forge()

    def _page(self, page: str, *names: str) -> str | None:
        template = getattr(_PAGES[self.kind], page) if self.kind else None
        if not (template and self.home):
            return None
        project, server = self.home.partition("/_git/")[0], self.home.partition("/q/")[0]
        return template.format(*names, home=self.home, project=project, server=server)
