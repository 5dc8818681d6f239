import shutil

import pytest

from commitkg.graph.views.subjects.owners import code_owners
from histories import ADA, BEN, prose
from reports import rows

CY = "Cy Moreau <cy@example.org>"
GITHUB = """\
# Everything else
*  @shop/all
*.js  @web  # @not-an-owner
/build/logs/ @logs
docs/*  docs@example.org
apps/ @apps
/apps/free
src/[id].ts @route
my\\ notes.txt @notes
!/apps/a.c @nobody
"""
GITLAB = """\
* @all
[Docs][2] @writers
guide/*.md
README.md @ada
^[Database] @shop/db/core
/db/
!/db/generated/
[docs]
/guide/intro.md @ben
"""


def owners_in(graph, path):
    return code_owners(graph.snapshot, graph.sources()["id"][0], [path])["owner"].to_list()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {".github/CODEOWNERS": GITHUB, "CODEOWNERS": "* @ignored\n"},
            {
                "a.c": ["@shop/all"],
                "deep/a.js": ["@web"],
                "build/logs/x/a.js": ["@logs"],
                "docs/a.md": ["docs@example.org"],
                "docs/deep/a.md": ["@shop/all"],
                "x/docs/a.md": ["@shop/all"],
                "x/apps/a.c": ["@apps"],
                "apps/a.c": ["@apps"],
                "apps/free/a.c": [],
                "src/[id].ts": ["@route"],
                "src/i.ts": ["@shop/all"],
                "my notes.txt": ["@notes"],
            },
        ),
        (
            {"CODEOWNERS": GITLAB},
            {
                "x/guide/a.md": ["@writers", "@all"],
                "guide/intro.md": ["@ben", "@all"],
                "db/README.md": ["@ada", "@shop/db/core", "@all"],
                "db/generated/a.sql": ["@all"],
            },
        ),
    ],
)
def test_each_forge_has_its_own_rules(repo, build, files, expected):
    repo.commit("Start", files)
    graph = build(repo)
    shutil.rmtree(repo.path)
    assert {path: owners_in(graph, path) for path in expected} == expected


@pytest.fixture
def handed_over(repo):
    """Cy wrote most of it, and left. Nobody has touched old/ since."""
    for n in range(4):
        repo.commit(f"Cy {n}", {"src/a.c": prose("a", n), "old/b.c": prose("b", n)}, author=CY)
    repo.commit("Take over", {"src/a.c": prose("a", 9)}, author=ADA, days=800)
    rules = "* @shop/all\n/src/ @shop/core ben@example.org cy@example.org\n"
    repo.commit("Name owners", {"CODEOWNERS": rules}, author=BEN)
    return repo


def test_owners_are_still_active(handed_over, build):
    graph = build(handed_over)
    tables = graph.owners().tables()
    assert dict(tables["folders"]["path", "owner"].rows()) == {
        "src": "Ada Quill",
        "old": "nobody active",
    }
    assert tables["people"]["person", "active"].row(0) == ("Cy Moreau", False)
    story = {fact.name: fact.value for fact in graph.show("src/a.c").facts}
    assert story["Owner"] == "Ada Quill, 20% of the changes"
    assert story["Top author"] == "Cy Moreau, 80% of the changes"
    assert story["CODEOWNERS"] == "@shop/core, ben@example.org, cy@example.org"
    left = tables["people"]["last"][0].date()
    assert set(graph.owners(until=left).tables()["folders"]["owner"]) == {"Cy Moreau"}


def test_code_owners_are_asked_after_the_best_experts(handed_over, build):
    def people(*files, **options):
        return rows(graph.impact(files, **options).report(), "People", "person", "codeowners")

    graph = build(handed_over)
    assert people("src/a.c") == [
        ("Ada Quill", None),
        ("@shop/core", "/src/"),
        ("Ben Okafor", "/src/"),
    ]
    assert people("src/new.c", author=BEN) == [("Ada Quill", None), ("@shop/core", "/src/")]
    assert people("src/a.c", "old/b.c")[-1] == ("@shop/all", "*")

    handed_over.commit("Drop the owners", {"CODEOWNERS": None})
    facts = build(handed_over).impact(["old/b.c"]).report().facts
    assert "Nobody" in facts[-1].value
