import pytest

from commitkg.graph.schema import Touches
from commitkg.ingest.link.earlier import Earlier
from commitkg.ingest.link.kinds.titles import Texts, parse_titles
from commitkg.ingest.link.kinds.verdicts import judge
from graphs import pairs, values
from histories import prose

CODE, TEST = "src/wick.py", "tests/test_wick.py"


def texts(message):
    return Texts.of_rows([(0, message.partition("\n")[0], message)])


def verdict(message, *paths):
    status = {path: "M" if path in (CODE, TEST) else "A" for path in paths}
    touches = Touches.of_rows([(None, 0, None, path, status[path], 6, 3) for path in paths])
    return judge(texts(message), touches, Earlier()).row(0, named=True)


def kinds(kg):
    return dict(kg.table("commits").select("title", "kind").rows())


@pytest.mark.parametrize(
    ("title", "typed", "scope", "headline"),
    [
        ("[2.x] OIL-12: fix(wick)!: trim it (#34) (#35)", "fix", "wick", "trim it"),
        ("OIL-1, OIL-2 - Trim the wick.", None, None, "Trim the wick"),
        ("lamp/wick: trim it", None, "lamp/wick", "trim it"),
        ("[docs] Explain wicks", "docs", None, "Explain wicks"),
        ("Fixed #12 -- Added a wick.", None, None, "Added a wick"),
        ("Lamp::trim: handle soot", None, None, "Lamp::trim: handle soot"),
        ("OIL-12", None, None, "OIL-12"),
    ],
)
def test_the_parts_of_a_title(title, typed, scope, headline):
    parts = parse_titles(texts(title)).select("typed", "scope", "headline")
    assert parts.row(0) == (typed, scope, headline)


@pytest.mark.parametrize(
    ("message", "paths", "kind"),
    [
        ("feat(wick): fix its length", [CODE], "feature"),
        ("chore: tidy the scripts", [CODE], "chore"),
        ("fix(deps): update all non-major dependencies", ["package.json"], "dependency"),
        ("fix: bump soot to 2.1", ["package.json", "pnpm-lock.yaml"], "dependency"),
        ("fix(deps): resolve nested packages", [CODE], "fix"),
        ("fix: revert to polling on old kernels", [CODE], "fix"),
        ("Bump soot from 1.2 to 1.3", [], "dependency"),
        ("Fix a crash when a test is skipped", [CODE, TEST], "fix"),
        ("Fix test discovery in nested folders", [], "fix"),
        ("Fix the wick's test", [TEST], "test"),
        ("Fix the table of sizes", ["docs/wick.md"], "docs"),
        ("Fix a typo", [], "docs"),
        ("Add missing docs", [CODE], "docs"),
        ("Fix CI failures", [CODE], "chore"),
        ("Internal refactoring for the wick", [CODE], "refactor"),
        ("Prepare a 3.0.0 beta release", [CODE], "version-bump"),
        ("OIL-12 - Speed up lighting", [], "performance"),
        ('Revert "fix: trim"', [CODE], "revert"),
        ('Revert "Revert "Trim""', [], "reland"),
        ("Bump version to 2.1", [], "version-bump"),
        ("release: v2.1.0", ["package.json"], "version-bump"),
        ("2031.01.02, Version 2.1 (Stable)", [], "version-bump"),
        ("[release-tool] prepare for next development iteration", [], "version-bump"),
        ("Add a second wick", [CODE, "changelog/12.bugfix.rst"], "fix"),
        ("Trim", [CODE, "newsfragments/12.feature"], "feature"),
        ("Trim", [CODE, ".changes/unreleased/Fixed-20310102.yaml"], "fix"),
        ("Trim", [CODE, "releasenotes/notes/fix-soot-0a1b2c.yaml"], "fix"),
        ("Fix the spacing", [CODE, "changelog.d/12.misc"], "chore"),
        ("Avoid a crash when the wick is missing", [CODE, TEST], "fix"),
        ("Add an option to dim the lamp", [CODE, TEST, "docs/lamp.md"], "feature"),
        ('Revert "Trim"', [CODE, "changelog/12.bugfix.rst"], "fix"),
        ("[ruff] Enable a rule", [CODE], "chore"),
        ("Bump the lamps group with 6 updates", [], "dependency"),
        ("lamp-wick-0.1.14", [], "version-bump"),
        ("Wick", [], None),
        ("", [], None),
    ],
)
def test_kinds(message, paths, kind):
    assert verdict(message, *paths)["kind"] == kind


@pytest.mark.parametrize(
    ("message", "paths", "breaking", "note"),
    [
        ("feat!: drop oil", [], True, None),
        ("types(lamp)!: drop oil", [], True, None),
        ("feat: gas\n\nBREAKING CHANGE: oil is\nrefused.\n\nMore.", [], True, "oil is refused."),
        ("Drop oil", [CODE, "changelog/3.breaking.rst"], True, None),
        ("fix: trim\n\nBREAKING CHANGE: none", [], False, None),
        ("fix: trim\n\nThis is not a breaking change: it trims.", [], False, None),
        ("Bump soot from 1.2 to 2.0\n\nBREAKING CHANGE: theirs", [], False, None),
        ('Revert "feat!: drop oil"', [], False, None),
    ],
)
def test_what_authors_mark_as_breaking(message, paths, breaking, note):
    found = verdict(message, *paths)
    assert (found["breaking"], found["upgrade_note"]) == (breaking, note)


def merge(repo, branch, title, *commits):
    repo.git("checkout", "-q", "-b", branch)
    for message, files in commits:
        repo.commit(message, files)
    repo.git("checkout", "-q", "main")
    repo.git(
        "merge", "--no-ff", branch, "-m", f"Merge pull request #7 from ada/{branch}\n\n{title}"
    )


def test_commits_learn_from_their_pull_request(repo, build):
    repo.commit("Start", {CODE: prose("wick")})
    merge(
        repo, "one", "Wicks",
        ("Step one", {CODE: prose("wick", 1)}),
        ("Cover it", {TEST: prose("test")}),
        ("Note it", {"changelog/7.bugfix.rst": "Wicks burn."}),
    )  # fmt: skip
    merge(repo, "two", "feat!: gas", ("Fix what the review found", {CODE: prose("wick", 2)}))
    merge(repo, "perf/three", "Wicks", ("fix: address review", {CODE: prose("wick", 3)}))
    kg = build(repo)
    found = kinds(kg)
    assert [found[title] for title in ("Step one", "Cover it", "Note it")] == ["fix", "test", "fix"]
    assert (found["Fix what the review found"], found["fix: address review"]) == (
        "feature",
        "performance",
    )
    assert values(kg, "?c ck:isBreaking true ; ck:subject ?x") == ["Fix what the review found"]


def test_a_fragment_may_become_breaking_later(repo, build):
    repo.commit("Refuse oil", {CODE: prose("wick"), "changelog/7.feature.rst": prose("note")})
    repo.git("mv", "changelog/7.feature.rst", "changelog/7.breaking.rst")
    repo.commit("Sort the notes")
    kg = build(repo)
    assert values(kg, "?c ck:isBreaking true ; ck:subject ?x") == ["Refuse oil"]
    assert kinds(kg)["Sort the notes"] == "docs"


def test_a_port_has_the_kind_of_its_change(repo, build):
    repo.commit("Start", {CODE: prose("wick")})
    repo.git("branch", "1.x")
    sha = repo.commit("perf!: one pass", {CODE: prose("wick", 1)})
    repo.git("checkout", "-q", "1.x")
    repo.commit(f"Fix it here\n\n(cherry picked from commit {sha})", {CODE: prose("wick", 2)})
    repo.git("checkout", "-q", "main")
    port = build(repo).table("commits").filter(title="Fix it here")
    assert port.select("kind", "breaking").row(0) == ("performance", True)


def test_a_fix_fixes_the_ticket_that_leads_its_title(repo, build):
    repo.commit("OIL-1: Implement wicks", {CODE: prose("wick")})
    repo.commit("OIL-2: Fix the soot that OIL-1 left", {CODE: prose("wick", 1)})
    repo.commit("OIL-3: Store column 2", {CODE: prose("wick", 2)})
    repo.commit("OIL-4: Avoid a crash on empty tanks", {CODE: prose("wick", 3)})
    found = pairs(build(repo), "?c ck:fixes/rdfs:label ?x ; ck:kind ?y")
    assert found == {("OIL-2", "fix"), ("OIL-4", "fix")}


def test_removing_a_released_flag_breaks(repo, build):
    def reads(*names):
        return {"lamp.c": "void f() {\n" + "".join(f'  getenv("{n}");\n' for n in names) + "}\n"}

    repo.commit("Start", reads("LAMP_OIL", "LAMP_WICK"))
    repo.git("tag", "v1.0.0")
    repo.commit("Try gas", reads("LAMP_OIL", "LAMP_WICK", "LAMP_GAS"))
    repo.commit("No gas", reads("LAMP_OIL", "LAMP_WICK"))
    repo.commit("No oil", reads("LAMP_WICK"))
    assert values(build(repo), "?c ck:isBreaking true ; ck:subject ?x") == ["No oil"]
