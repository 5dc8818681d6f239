"""A URL keeps its host and path, and loses its secrets."""

import pytest

from commitkg.graph import CommitkgError
from commitkg.ingest import ingest, list_sources
from commitkg.ingest.sources.git.urls import forge_url, is_url, redact, without_credentials


@pytest.fixture
def served(repo, tmp_path, monkeypatch):
    """Make git read a folder in a URL's place. No other transport is allowed."""
    repo.commit("Start", {"a.c": "a\n"})
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")

    def serve(url, folder=repo.path):
        (tmp_path / ".gitconfig").write_text(f'[url "{folder.as_uri()}"]\ninsteadOf = "{url}"\n')
        monkeypatch.setenv("HOME", str(tmp_path))

    return serve


@pytest.mark.parametrize(
    "url",
    [
        "https://forge.invalid/@team/app",
        "http://127.0.0.1:9/@team/app",
        "https://forge.invalid:8443/people/ada@corp.example/app",
        "https://forge/app@v2",
        "ssh://git@forge.invalid:29418/@team/app",
        "git@forge.invalid:@team/app",
        "forge:@team/app",
        "forge:teams/a@b/app",
        "http://[::1]:9/@team/app",
    ],
)
def test_an_at_sign_in_a_path_is_no_login(url):
    assert is_url(url)
    assert without_credentials(url) == url


@pytest.mark.parametrize(
    ("url", "stored"),
    [
        ("https://ada:s3@cr'e t@forge.invalid/@team/app", "https://forge.invalid/@team/app"),
        ("https://s3cret@forge.invalid/a@b/app?token=s3@cret", "https://forge.invalid/a@b/app"),
        ("ssh://ada:s3cret@forge.invalid/@team/app", "ssh://ada@forge.invalid/@team/app"),
        ("forge.invalid:team/app.git", "forge.invalid:team/app.git"),
    ],
)
def test_a_url_is_stored_whole_but_for_its_secrets(served, tmp_path, url, stored):
    served(url)
    assert ingest([url], tmp_path / "graph").commits == 1
    assert [(s.name, s.location) for s in list_sources(tmp_path / "graph")] == [("app", stored)]


@pytest.mark.parametrize("scheme", ["https://", "ssh://", "https:/"])
@pytest.mark.parametrize(
    "login",
    ["ada:zq/xw", "ada:zq?xw", "ada:zq#xw", "ada:zq@xw", "ada:zq@xw/zq", "ada:7/zq", "ada:zq 'xw"],
)
def test_a_failure_shows_no_password_however_odd(tmp_path, monkeypatch, scheme, login):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    with pytest.raises(CommitkgError, match="forge.invalid/app") as error:
        ingest([f"{scheme}{login}@forge.invalid/app"], tmp_path / "graph")
    assert "zq" not in str(error.value) and "xw" not in str(error.value)


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Password for 'https://zq@forge.invalid':", "Password for 'https://forge.invalid':"),
        ("ada:z q@forge.invalid: Permission denied", "forge.invalid: Permission denied"),
        ("no 'http://127.0.0.1:9/@team/app/'", "no 'http://127.0.0.1:9/@team/app/'"),
    ],
)  # fmt: skip
def test_what_git_says_is_redacted(said, shown):
    assert redact(said, "ssh://ada:z%20q@forge.invalid/app") == shown


@pytest.mark.parametrize(
    "path", [r"C:\work\app", "C:/work/app", "./a:b", "ext::sh", "ada:secret@forge.invalid/app"]
)
def test_what_is_no_url(path):
    assert not is_url(path)


def test_only_a_real_host_has_a_web_page():
    assert forge_url("forge.example:@team/app.git") == "https://forge.example/@team/app"
    assert forge_url("alias:team/app.git") is None


@pytest.mark.parametrize(
    "remote",
    [
        "https://forge.example/a/b.git",
        "git@forge.example:a/b.git",
        "ssh://git@forge.example:29418/a/b",
    ],
)
def test_forge_url(remote):
    assert forge_url(remote) == "https://forge.example/a/b"


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("HTTPS://me:secret@example.org/r", "HTTPS://example.org/r"),
        ("https://me:top secret@example.org/r", "https://example.org/r"),
        ("me:secret@example.org/r", "example.org/r"),
        ("git@example.org:r.git", "git@example.org:r.git"),
        ("file:///home/me@corp/r", "file:///home/me@corp/r"),
    ],
)
def test_mistyped_urls_keep_their_secrets_and_paths_their_names(given, shown):
    assert without_credentials(given) == shown
