"""Which mentions are one ticket, and the links to tickets and commits."""

import pytest

from commitkg.graph.forge import Forge
from commitkg.ingest.link.tickets.forges import forge_at
from commitkg.ingest.sources.git.urls import forge_url

HUB, LAB = "https://github.com/a/b", "http://gitlab.example/a/b/c"
BERG, CLOUD = "https://codeberg.org/a/b", "https://bitbucket.org/a/b"
AZURE = "https://dev.azure.com/acme/Oil%20Lamps/_git/lamp"
SERVER = "https://code.example/projects/OIL/repos/lamp"


def urls(kg):
    return dict(kg.table("tickets").select("name", "url").rows())


@pytest.mark.parametrize(
    ("remote", "commit", "request_"),
    [
        ("git@github.com:a/b.git", f"{HUB}/commit/c", f"{HUB}/pull/7"),
        ("ssh://git@ssh.github.com:443/a/b", f"{HUB}/commit/c", f"{HUB}/pull/7"),
        ("http://gitlab.example/a/b/c", f"{LAB}/-/commit/c", f"{LAB}/-/merge_requests/7"),
        ("git@codeberg.org:a/b", f"{BERG}/commit/c", f"{BERG}/pulls/7"),
        ("git@bitbucket.org:a/b", f"{CLOUD}/commits/c", f"{CLOUD}/pull-requests/7"),
        ("https://code.example/scm/oil/lamp", f"{SERVER}/commits/c", f"{SERVER}/pull-requests/7"),
        ("ssh://code.example:7999/oil/lamp", f"{SERVER}/commits/c", f"{SERVER}/pull-requests/7"),
        (AZURE, f"{AZURE}/commit/c", f"{AZURE}/pullrequest/7"),
        ("ssh.dev.azure.com:v3/acme/Oil%20Lamps/lamp",
         f"{AZURE}/commit/c", f"{AZURE}/pullrequest/7"),
        ("ssh://ada@code.example:29418/oil/lamp", "https://code.example/q/c", None),
        ("https://gerrit.example/r/a/lamp", "https://gerrit.example/r/q/c", None),
        ("https://oil.googlesource.com/a/lamp", "https://oil.googlesource.com/lamp/+/c", None),
        ("https://git.example/pub/scm/oil/lamp.git", None, None),
        ("https://code.example/a/b", None, None),
    ],
)  # fmt: skip
def test_links_have_the_shape_of_their_forge(remote, commit, request_):
    forge = forge_at(forge_url(remote), remote)
    assert (forge.commit("c"), forge.pull_request("7")) == (commit, request_)


@pytest.mark.parametrize(
    "host", ["work", "github-work", "github.com-work", "work.github.com", "gitlab.com_2"]
)
def test_an_ssh_alias_is_no_web_host(host):
    remote = f"git@{host}:acme/lamp.git"
    assert forge_at(forge_url(remote), remote) == Forge()


def test_an_unknown_forge_has_links_once_a_message_shows_what_it_is(repo, build):
    repo.git("remote", "add", "origin", "git@code.example:acme/lamp.git")
    sha = repo.commit("Trim the wick (#3)")
    kg = build(repo)
    assert urls(kg) == {"#3": None}
    assert not any(fact.url for fact in kg.show(sha).facts)
    repo.commit("Dim\n\nSee merge request acme/lamp!4")
    kg, home = build(repo), "https://code.example/acme/lamp/-"
    assert urls(kg) == {"#3": f"{home}/issues/3", "!4": f"{home}/merge_requests/4"}
    assert f"{home}/commit/{sha}" in [fact.url for fact in kg.show(sha).facts]


def test_bitbucket_numbers_pull_requests_apart(repo, build):
    repo.git("remote", "add", "origin", "git@bitbucket.org:acme/lamp.git")
    repo.commit("Merged in trim (pull request #12)\n\nFixes #3")
    home = "https://bitbucket.org/acme/lamp"
    assert urls(build(repo)) == {"#12": f"{home}/pull-requests/12", "#3": f"{home}/issues/3"}
