import pytest

from commitkg.graph import CommitkgError, KnowledgeGraph
from commitkg.ingest import ingest
from commitkg.ui.render import as_markdown
from histories import BEN, Repo, prose
from reports import fact, rows

HOME = "https://github.com/lamps/lamp"
BOT = "dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>"


@pytest.fixture(scope="module")
def lamp(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    repo = Repo(folder / "lamp")
    repo.git("remote", "add", "origin", f"{HOME}.git")

    def change(message, path, **more):
        return repo.commit(message, {path: prose(path) + message}, **more)

    def reads(*names):
        return {"env.c": "void f() {\n" + "".join(f'  getenv("{n}");\n' for n in names) + "}\n"}

    repo.commit("Start", reads("LAMP_OIL", "LAMP_WICK"))
    repo.git("tag", "v1.0.0")
    repo.git("branch", "1.x")
    change("feat(api)!: light by gas (#2)\n\nBREAKING CHANGE: pass `gas` now.", "api/gas.c")
    change("fix(wick): escape <b> and @ada in `a_b<c>` (#3)", "wick/trim.c", author=BEN)
    change("chore: sweep (#4)", "sweep.sh")
    change("fix(deps): update soot to 2.0 (#5)", "package.json", author=BOT)
    change("OIL-7: Fix the leak", "oil/tank.c")
    change("OIL-7: Fix the cap", "oil/cap.c")
    repo.commit("refactor: one variable is enough", reads("LAMP_WICK"))
    repo.git("checkout", "-q", "-b", "shade")
    change("First step", "shade/a.c")
    change("Second step", "shade/b.c")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--no-ff", "shade", "-m", "Merge pull request #8 from a/b\n\nfeat: shades")
    repo.git("tag", "v2.0.0")
    ingest([repo.path], graph=folder / "graph")
    return KnowledgeGraph.open(folder / "graph")


def chapters(report):
    parts = as_markdown(report).split("\n### ")[1:]
    return {part.split("\n")[0]: part.split("\n")[2:-1] for part in parts}


def test_one_entry_for_each_request_or_ticket(lamp):
    entries = lamp.release_notes("v1.0.0", "v2.0.0").entries
    found = {e.title: (e.kind, len(e.commits), [t.name for t in e.tickets]) for e in entries}
    assert len(entries) == 7
    assert found["shades"] == ("feature", 2, ["#8"])
    assert found["Fix the leak"] == ("fix", 2, ["OIL-7"])


def test_notes_lead_with_what_breaks_and_count_chores(lamp):
    notes = chapters(lamp.compare("v1.0.0", "v2.0.0"))
    assert list(notes) == [
        "Breaking changes", "Upgrading", "Features", "Fixes", "Refactoring", "Maintenance",
        "Contributors",
    ]  # fmt: skip
    line, note = notes["Breaking changes"]
    assert line.startswith(f"- **api:** Light by gas ([#2]({HOME}/")
    assert f"]({HOME}/commit/" in line
    assert note == "  - pass `gas` now."
    assert notes["Upgrading"] == ["- Removed 1 flag: `LAMP_OIL`"]
    assert notes["Maintenance"] == ["Not listed: 1 dependency update, 1 chore."]
    assert notes["Contributors"][::2] == [
        "Thanks to Ada Quill, Ben Okafor.",
        "First contributions: Ben Okafor.",
    ]


def test_users_text_stays_text(lamp):
    line = chapters(lamp.compare("v1.0.0", "v2.0.0"))["Fixes"][1]
    assert line.startswith("- **wick:** Escape \\<b\\> and @\u2060ada in `a_b<c>` (")


def test_a_backport_gap_keeps_its_tables(lamp):
    gap = lamp.compare("1.x", "main")
    assert "Changes, by ticket" in chapters(gap)
    assert rows(gap, "Breaking changes", "evidence") == ["text", "code"]


@pytest.mark.parametrize(
    ("limits", "commits"),
    [
        ({"kinds": ["fix"]}, 3),
        ({"kinds": ["feat", "chore"]}, 4),
        ({"kinds": ["breaking"]}, 2),
        ({"paths": ["./oil/", "api/gas.c"]}, 3),
        ({"paths": ["wick"], "kinds": ["fix"]}, 1),
    ],
)
def test_narrowing(lamp, limits, commits):
    gap = lamp.compare("1.x", "main", **limits)
    assert len(rows(gap, "Changes, by ticket", "commit")) == commits
    assert fact(gap, "Answer").startswith(f"{commits} commit")
    assert bool(rows(gap, "Flags", "name")) == (limits == {"kinds": ["breaking"]})


def test_another_packages_breaking_change_stands_apart(repo, build):
    for step in range(4):
        for name in ("lamp", "shade"):
            manifest = f'{{"name": "{name}", "version": "1.{step}.0"}}'
            repo.commit(f"feat!: {name} {step}", {f"packages/{name}/a.js": prose(name, step)})
            repo.commit(f"release: {name}@1.{step}.0", {f"packages/{name}/package.json": manifest})
            repo.git("tag", f"{name}@1.{step}.0")
    notes = build(repo).release_notes("lamp@1.2.0", "lamp@1.3.0")
    assert [entry.title for entry in notes.entries if entry.breaking] == ["lamp 3"]
    assert [entry.title for entry in notes.breaking_elsewhere] == ["shade 2"]


def test_entries_that_read_the_same_share_a_line(repo, build):
    repo.commit("Start", {"list.md": prose("list")})
    repo.git("tag", "v1.0.0")
    for number in (1, 2):
        repo.commit(f"docs: update the list (#{number})", {"list.md": prose("list", number)})
    [line] = chapters(build(repo).compare("v1.0.0", "main"))["Documentation"]
    assert line.startswith("- Update the list (\\#1, \\#2, ")


def test_chores_are_listed_when_asked_for(lamp):
    assert "Chores" in chapters(lamp.compare("v1.0.0", "v2.0.0", kinds=["chore"]))


def test_an_unknown_kind_or_path_is_refused(lamp):
    with pytest.raises(CommitkgError, match="'bug' is no kind of change. The kinds are .*fix"):
        lamp.compare("1.x", "main", kinds=["bug"])
    with pytest.raises(CommitkgError, match="Did you mean oil/tank.c"):
        lamp.compare("1.x", "main", paths=["tank.c"])


def test_flags_of_one_name_are_told_apart_by_their_programs(repo, build):
    def program(*flags):
        lines = "".join(f'    parser.add_argument("{flag}")\n' for flag in flags)
        start = "import argparse\n\ndef main():\n    parser = argparse.ArgumentParser()\n"
        return f'{start}{lines}\nif __name__ == "__main__":\n    main()\n'

    repo.commit("Start", {"lamp.py": program("--glow"), "torch.py": program("--beam")})
    repo.git("tag", "v1.0")
    lamp, torch = program("--glow", "--quiet", "--dim"), program("--beam", "--quiet")
    repo.commit("Add options", {"lamp.py": lamp})
    repo.commit("Add another", {"torch.py": torch})
    repo.git("tag", "v1.1")
    kg = build(repo)
    report = kg.compare("v1.0", "v1.1")
    [added] = [each for each in report.document.chapters if each.title == "New flags and APIs"]
    assert {"--dim", "lamp --quiet", "torch --quiet"} <= {span.text for span in added.items[0].line}
    assert set(report.tables()["flags"]["program"]) == {None, "lamp", "torch"}
    assert "unknown" in {fact.name: fact.value for fact in kg.show("--dim").facts}["Defaults"]
