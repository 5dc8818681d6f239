"""Where a flag, a function or a ticket's work came from, and where it shipped."""

from commitkg.graph.views.releases import compare
from commitkg.graph.views.stories import show
from histories import BEN, prose
from reports import fact, rows, short


def test_an_api_was_added_to_todays_code_and_not_to_an_older_namesake(repo, build):
    repo.commit("Start", {"README": "x\n"})
    repo.git("branch", "rewrite")
    old = repo.commit("Declare", {"old/include/lamp.h": "int lampLight(void);\n"})
    repo.git("switch", "-q", "rewrite")
    new = repo.commit("Export", {"new/lamp.def": "EXPORTS\nlampLight\n"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-edit", "rewrite")
    repo.commit("Drop the first runtime", {"old/include/lamp.h": None})
    story = show(build(repo).snapshot, "lampLight")
    assert fact(story, "Added").startswith(short(new))
    assert rows(story, "History", "commit", "note") == [
        (short(old), "separate code"),
        (short(new), None),
    ]


def test_a_function_has_a_story_and_losing_an_argument_does_not_remove_it(repo, build):
    def code(arguments, value):
        return {"lamp/wick.py": f"def trim_wick({arguments}):\n    return {value}\n"}

    repo.commit("Start", {"lamp/shade.py": "def trim_wick():\n    pass\n"})
    first = repo.commit("Let wicks be cut", code("size", 1), author=BEN)
    repo.git("tag", "v1.0")
    repo.commit("Remove trim_wick() size", code("", 1))
    repo.commit("Cut more", code("", 2) | {"lamp/oil.py": "def pour_oil():\n    pass\n"})
    snapshot = build(repo).snapshot
    story = show(snapshot, "wick.trim_wick")
    assert fact(story, "First seen").startswith(short(first))
    assert (fact(story, "By"), fact(story, "First shipped")) == ("Ben Okafor", "v1.0")
    assert fact(show(snapshot, "trim_wick"), "Commits") == "4"
    assert fact(show(snapshot, "pour_oil()"), "Commits") == "1"
    assert snapshot.table("events").is_empty()


def test_a_flag_is_older_than_its_table_and_releases_run_in_version_order(repo, build):
    def table(default):
        return {"config.c": f'createIntConfig("max-glow", NULL, lamp.glow, {default}, NULL),\n'}

    added = repo.commit("Limit it", {"config.c": 'if (!strcmp(name, "max-glow"))\n'})
    repo.git("tag", "v1.0")
    repo.commit("Use a table", table("LAMP_MAX_GLOW"))
    repo.commit("Inline the constants", table(5))
    repo.git("tag", "v2.0")
    repo.git("branch", "stable")
    repo.commit("Brighter", table(9))
    for tag in ("v3.0-0", "v3.0", "v3.0.x"):
        repo.git("tag", tag)
        repo.commit("Go on")
    repo.git("switch", "-q", "stable")
    repo.commit("Mend", {"a.c": prose("a")})
    repo.git("tag", "v2.1")
    repo.git("switch", "-q", "main")
    snapshot = build(repo).snapshot
    story = show(snapshot, "max-glow")
    assert fact(story, "Added").startswith(short(added))
    assert rows(story, "History", "action").count("changes-default") == 1
    assert rows(story, "Releases", "first", "last", "default") == [
        ("v1.0", "v1.0", None),
        ("v2.0", "v2.1", "5"),
        ("v3.0", "v3.0", "9"),
    ]
    assert rows(compare(snapshot, "v1.0", "v2.0"), "Flags", "name") == []
    assert rows(compare(snapshot, "v2.1", "v3.0"), "Flags", "before", "after") == [("5", "9")]


def test_a_reland_under_the_same_change_id_adds_a_flag_once(repo, build):
    keyed, read = f"Read the level\n\nChange-Id: I{'1' * 40}\n", 'getenv("LAMP_OIL");\n'
    repo.commit(keyed, {"a.c": read})
    repo.commit("Take it out", {"a.c": "\n"})
    repo.commit(keyed, {"a.c": read})
    repo.commit("Read it here too", {"b.c": read})
    story = show(build(repo).snapshot, "LAMP_OIL")
    assert rows(story, "History", "action") == ["adds", "removes", "adds"]


def test_a_pull_request_is_the_work_that_its_merge_brought(repo, build):
    repo.commit("Start, like https://bugs.other.example/issue12", {"a.c": prose("a")})
    repo.git("tag", "v1.0")
    repo.git("switch", "-qc", "topic")
    work = [repo.commit(f"Step {n}", {"b.c": prose("b", n)}, author=BEN) for n in range(2)]
    repo.git("switch", "-q", "main")
    repo.commit("Meanwhile", {"a.c": prose("a", 1)})
    repo.git("merge", "-q", "-m", "Merge pull request #12 from ben/topic", "topic")
    snapshot = build(repo).snapshot
    story = show(snapshot, "ticket/" + repo.path.name + "/12")
    assert rows(story, "Changes", "commit") == [short(sha) for sha in work]
    assert story.facts[0].url is None
    assert rows(compare(snapshot, "v1.0", "main"), "Changes", "ticket") == ["#12", "#12", None]


def test_a_port_that_was_made_anew_is_known_by_its_ticket_and_subject(repo, build):
    subject = "LAMP-7: Keep the flame lit in a draught"
    repo.commit("Start", {"a.c": prose("a")})
    repo.git("branch", "stable")
    repo.commit(f"{subject} (#3)", {"a.c": prose("a", 1)})
    alone = repo.commit("Tidy the comments of the flame's code", {"a.c": prose("a", 2)})
    repo.git("switch", "-q", "stable")
    repo.commit(f"{subject} (#9)", {"a.c": prose("a", 3)}, author=BEN)
    repo.commit("Tidy the comments of the flame's code", {"a.c": prose("a", 4)})
    repo.git("switch", "-q", "main")
    gap = compare(build(repo).snapshot, "stable", "main")
    assert rows(gap, "Changes", "commit") == [short(alone)]
    assert rows(gap, "Already", "matched_by") == ["ticket and subject"]


def test_what_only_a_message_claims_is_listed_apart(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.git("tag", "v1.0")
    code = {"b.c": 'getenv("LAMP_OIL");\n', "run.sh": "echo $LAMP_SMOKE_TRAP\n"}
    repo.commit("Add the flag LAMP_SMOKE_TRAP", code)
    notes = compare(build(repo).snapshot, "v1.0", "main")
    assert rows(notes, "Flags", "name") == ["LAMP_OIL"]
    assert rows(notes, "Claimed", "name") == ["LAMP_SMOKE_TRAP"]


def test_a_revert_that_names_only_a_ticket(repo, build):
    repo.commit("Start", {"a.c": prose("a"), "b.c": prose("b")})
    work = repo.commit("LAMP-7: Glow", {"a.c": prose("a") + prose("glow")})
    repo.commit("LAMP-7: Explain", {"b.c": prose("b", 1)})
    repo.commit("Go on", {"a.c": prose("a", 1) + prose("glow")})
    revert = repo.commit("Revert LAMP-7.", {"a.c": prose("a", 1)})
    story = show(build(repo).snapshot, "LAMP-7")
    assert fact(story, "Reverted") == f"{short(work)}, by {short(revert)}"


def test_an_api_whose_header_moved_into_view_starts_with_its_body(repo, build):
    header = "int lamp_on(void);\n"
    first = repo.commit("Start", {"lamp.h": header, "lamp.c": "int lamp_on(void) {\n}\n"})
    repo.git("tag", "v1.0")
    repo.commit("Move", {"lamp.h": None, "include/lamp.h": header})
    story = show(build(repo).snapshot, "lamp_on")
    assert fact(story, "Status") == "exists"
    assert fact(story, "First shipped") == f"v1.0, through {short(first)}"
    assert fact(story, "Added").startswith(short(first))
