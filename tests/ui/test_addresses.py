"""What a URL says is understood or refused, and a step loses none of it."""

import pytest
from pages import Page


def test_releases_understand_a_sha_head_and_a_remotes_branch(sample):
    main = sample.table("refs").filter("main").item(0, "name")
    sha = sample.table("refs").filter(name="v2.0.1").item(0, "commit").removeprefix("commit/")
    page = Page(sample, page="releases", old="v2.0.0", new=sha[:9])
    assert f"From v2.0.0 to {sha[:10]}" in page.text
    assert f"From v2.0.0 to {sha[:10]}" in page.visit(page="releases", new=sha).text
    for name in "HEAD", f"origin/{main}":
        assert f"From v3.0.0 to {main}" in page.visit(page="releases", old="v3.0.0", new=name).text


@pytest.mark.parametrize(
    "view",
    [
        {"page": "releases", "old": "wrong"},
        {"page": "releases", "new": "wrong"},
        {"page": "releases", "kind": "wrong"},
        {"page": "releases", "path": "wrong"},
        {"page": "releases", "show": "wrong"},
        {"page": "explore", "relation": "wrong"},
        {"page": "search", "q": "pool", "kind": "wrong"},
        {"page": "wrong"},
        {"folder": "wrong"},
        {"period": "wrong"},
        {"repository": "wrong"},
    ],
    ids=str,
)
def test_an_unknown_value_is_refused_by_name(sample, view):
    page = Page(sample, **view)
    assert page.failed and "'wrong'" in page.text and "table" not in page.tags


def test_a_folder_and_a_year_that_no_list_offers_are_understood(sample):
    page = Page(sample, folder="src/memory/", period="2023")
    assert "Ines Duarte" in page.text and "Omar Haddad" not in page.text
    assert "Ines Duarte" not in page.visit(period="2009").text and not page.failed


def test_did_you_mean_stays_on_the_page(sample):
    page = Page(sample, page="releases", old="v2.0.0", new="v2.0.11").follow("v2.0.1")
    assert "From v2.0.0 to v2.0.1" in page.text
    page.visit(page="explore", start="LAN-142", to="Omar Hadad").follow("Omar Haddad")
    assert page.params == {"page": ["explore"], "start": ["LAN-142"], "to": ["Omar Haddad"]}


def test_a_choice_outlasts_the_next_though_the_browser_has_not_had_its_url(sample):
    page = Page(sample, page="releases")
    page.field("Old").select("v1.0.0")
    page.run().field("New").select("v2.0.1")
    assert "From v1.0.0 to v2.0.1" in page.visit(page="releases").text
