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


def test_azure_has_work_items_and_pull_requests(repo, build):
    repo.git("remote", "add", "origin", AZURE)
    repo.commit("Merged PR 12: Trim\n\nFixes AB#12\nRelated work items: #12")
    item = "https://dev.azure.com/acme/Oil%20Lamps/_workitems/edit/12"
    assert urls(build(repo)) == {"!12": f"{AZURE}/pullrequest/12", "#12": item}


@pytest.mark.parametrize("remote", ["git@gitlab.example:acme/home/lamp.git", None])
def test_a_repository_knows_its_own_full_name(repo, build, remote):
    if remote:
        repo.git("remote", "add", "origin", remote)
    repo.commit("Trim\n\nCloses acme/home/lamp#3\n\nSee merge request acme/home/lamp!4")
    repo.commit("Dim, see !4, #3 and acme/home/wick#3")
    assert set(urls(build(repo))) == {"#3", "!4", "acme/home/wick#3"}


def test_a_link_decides_whose_ticket_its_text_is(repo, build):
    repo.git("remote", "add", "origin", "https://github.com/acme/lamp-oil")
    repo.commit(
        "See [#8](https://redirect.github.com/acme/lamp/issues/8), far/oil#2, "
        '<a href="https://github.com/far/lib/pull/9">#9</a> and '
        "[#7](https://github.com/acme/lamp-oil/issues/7)"
    )
    assert urls(build(repo)) == {
        "acme/lamp#8": "https://github.com/acme/lamp/issues/8",
        "far/oil#2": "https://github.com/far/oil/issues/2",
        "far/lib#9": "https://github.com/far/lib/pull/9",
        "#7": "https://github.com/acme/lamp-oil/issues/7",
    }


def test_a_branch_names_a_known_tracker_in_any_way(repo, build):
    repo.commit("OIL-10 Start")
    for branch in ("ada/oil-11-trim", "fix/OIL_12_dim", "Oil13", "python-14", "wick-15"):
        repo.commit(f"Merge branch '{branch}' into main")
    repo.commit("Merge pull request #1 from oil99/trim_oil-16")
    repo.commit("Feature/oil 17 trim")
    assert set(urls(build(repo))) == {"#1", *(f"OIL-{n}" for n in (10, 11, 12, 13, 16, 17))}


def test_a_key_with_a_digit_needs_many_numbers(repo, build):
    repo.commit("Merge branch 'story/b2-100_trim'\n\nOn H2-11")
    repo.commit("Trim " + ", ".join(f"B2-{n}" for n in range(101, 110)))
    assert set(urls(build(repo))) == {f"B2-{n}" for n in range(100, 110)}


def test_a_mirror_has_no_pages_for_tickets(repo, build):
    repo.git("remote", "add", "origin", "https://github.com/mirrors/lamp")
    repo.commit("Trim\n\nCloses #3\n\nSee merge request acme/lamp!4")
    repo.commit("Dim\n\nSee merge request acme/lamp!5")
    assert urls(build(repo)) == dict.fromkeys(["#3", "!4", "!5"])


def test_only_a_merge_says_what_the_repository_is_called(repo, build):
    repo.commit("Work around far/oil/lib!9")
    assert set(urls(build(repo))) == {"far/oil/lib!9"}


def test_other_trackers_and_projects_numbers_are_not_the_repositorys(repo, build):
    repo.git("remote", "add", "origin", HUB)
    repo.commit("Trim\n\nFixes rhbz#123456, bsc#4567\nLP: #765432")
    repo.commit("Drop HS512256 and JSR-310")
    repo.commit("Vendor soot\n\nRelease notes of soot 2.0:\n* Mend a leak (#12)")
    repo.commit("Vendor ash\n\nChangelog:\n> Mend a leak (#13)")
    assert urls(build(repo)) == dict.fromkeys(["RHBZ#123456", "BSC#4567", "LP#765432"])


def test_a_pull_requests_commits_work_on_the_tickets_of_its_title(repo, build):
    repo.commit("Start", {"a.c": "a"})
    repo.git("switch", "-qc", "trim")
    inner = repo.commit("Trim the wick", {"a.c": "b"})
    repo.git("switch", "-q", "main")
    message = "Merge pull request #7 from ada/trim\n\n[OIL-12] Trim\n\nFixes #3. Unlike OIL-40."
    repo.git("merge", "-q", "--no-ff", "-m", message, "trim")
    kg = build(repo)
    work = kg.table("work").join(kg.table("tickets"), left_on="ticket", right_on="id")
    assert set(work.filter(commit=f"commit/{inner}")["name"]) == {"#7", "OIL-12", "#3"}
