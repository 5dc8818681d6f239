"""The fixes that a branch lacks, parted by need; and the bugs that a change's lines have bred."""

from projects import Project


def needs(gap):
    return dict(gap.fixes["sha", "need"].rows())


def test_the_gap_parts_fixes_by_need_as_backport_does(repo, build):
    project = Project(repo)
    ported, risky = project.edit("feat: ported", a=[5]), project.edit("feat: risky", a=[15])
    project.on_stable("cherry-pick", "-x", ported)
    wanted = {
        project.edit("fix: old", project.start, a=[25]): "needed",
        project.edit("Mend the port", ported, a=[5]): "needed",
        project.edit("fix: new", risky, a=[15]): "unaffected",
        project.edit("fix: guessed", b=[10]): "needed",
        project.edit("fix: elsewhere", "f" * 40, b=[30]): "unknown",
    }
    project.on_stable("cherry-pick", "-x", project.edit("fix: done", project.start, a=[35]))
    kg = build(repo)
    assert needs(kg.comparison("stable", "main")) == wanted
    for fix in wanted:
        assert kg.backport(fix, "stable").state == wanted[fix]
    tables = kg.compare("stable", "main").tables()
    assert [tables[f"{n}_fixes"].height for n in ("needed", "unaffected", "unknown")] == [3, 1, 1]
    assert tables["unaffected_fixes"]["origin_id", "evidence"].rows() == [
        (f"commit/{risky}", "stated")
    ]


def test_a_release_and_its_descendant_have_no_gap(repo, build):
    project = Project(repo)
    repo.git("tag", "v1.0")
    project.edit("fix: old", project.start, a=[25])
    kg = build(repo)
    assert kg.comparison("v1.0", "main").fixes is None
    assert list(needs(kg.comparison("stable", "main")).values()) == ["needed"]


def test_without_diffs_only_statements_count(repo, build):
    project = Project(repo)
    risky = project.edit("feat: risky", a=[15])
    stated, silent = project.edit("fix: one", risky, a=[15]), project.edit("fix: two", b=[5])
    kg = build(repo, diffs=False)
    assert needs(kg.comparison("stable", "main")) == {stated: "unaffected", silent: "unknown"}
    assert any("no diffs" in fact.value for fact in kg.compare("stable", "main").facts)
    assert "have bred" in kg.impact(diff=repo.git("show", silent) + "\n").notes[0]


def bred(kg, *files, **change):
    rows = kg.impact(files, **change).tables()["bred"]
    return [(place, id.removeprefix("commit/")) for place, id in rows["place", "fix_id"].rows()]


def test_impact_lists_the_fixes_of_the_changed_lines_and_of_their_writers(repo, build):
    project = Project(repo)
    here = project.edit("fix: here", a=[10])
    project.edit("fix: far", a=[30])
    writer = project.edit("feat: rewrite", a=[10])
    elsewhere = project.edit("fix: elsewhere", writer, b=[3])
    kg = build(repo)
    own = project.edit("fix: again", a=[10])
    wanted = [("a.c:11", elsewhere), ("a.c:11", here)]
    assert bred(kg, diff=repo.git("show", own) + "\n") == wanted
    assert bred(build(repo), diff=repo.git("show", own) + "\n") == wanted
    assert bred(kg, "a.c") == []


def test_impact_lists_the_fixes_of_an_edited_function(repo, build):
    def code(first, second, other):
        body = f"    a = {first}\n    b = 0\n    c = 0\n    return {second}\n"
        return {"app.py": f"def load():\n{body}\n\ndef save():\n    return {other}\n"}

    repo.commit("feat: start", code(1, 1, 1))
    fix = repo.commit("fix: load", code(2, 1, 1))
    repo.commit("fix: save", code(2, 1, 2))
    kg = build(repo)
    diff = repo.git("show", repo.commit("feat: more", code(2, 2, 2))) + "\n"
    assert [(place[-4:], sha) for place, sha in bred(kg, diff=diff)] == [("load", fix)]
