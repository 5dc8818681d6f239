"""Each trap that makes a simple tool tell the wrong story, on a history made for it."""

import pytest

from commitkg.graph.views import stories
from commitkg.graph.views.releases import compare
from commitkg.ui.render import as_json
from histories import ADA, BEN, prose
from reports import fact, rows, short

BOT = "import-bot <import-bot@example.org>"


def flags(**defaults):
    defaults = {"WIDGET_LOG_MASK": "0", "WIDGET_HEAP_SIZE": "8", "WIDGET_QUIET": "0"} | defaults
    table = "".join(
        f'  FLAG(int, {name}, {value}, "Help") \\\n' for name, value in defaults.items()
    )
    return {"src/flags.h": f"#define WIDGET_FLAGS(FLAG) \\\n{table}\n"}


def reviewed(subject, digit, body=""):
    return f"{subject}\n\n{body}\n\nChange-Id: I{str(digit) * 40}\n"


def imported(number, user, text, *depot):
    head = f"P4 to Git Change {number} by {user}@desk on 2020/01/02 03:04:05\n\n\t{text}\n"
    return head + "\nAffected files ...\n\n" + "".join(f"... {path}#2 edit\n" for path in depot)


def test_a_default_ships_through_a_port_and_an_unlabelled_undo_is_seen(repo, build):
    repo.commit("Start", flags())
    added = repo.commit("Pack arguments", flags(WIDGET_PACK="0"))
    repo.git("tag", "v1.0")
    on = repo.commit("Pack always", flags(WIDGET_PACK="1"))
    off = repo.commit("Play it safe", flags(WIDGET_PACK="0"))
    repo.git("branch", "stable")
    again = repo.commit(reviewed("Pack again", 1), flags(WIDGET_PACK="true"))
    repo.git("switch", "-q", "stable")
    port = repo.commit(reviewed("Pack again", 1), flags(WIDGET_PACK="true"))
    repo.git("tag", "v1.1")
    repo.git("switch", "-q", "main")
    repo.commit("Go on", {"a.c": prose("a")})
    repo.git("tag", "v2.0")
    story = stories.show(build(repo).snapshot, "widget_pack")
    assert rows(story, "History", "commit") == [short(sha) for sha in (added, on, off, again)]
    assert fact(story, "Defaults") == "0 > 1 > 0 > true"
    assert fact(story, "First shipped").startswith("v1.0, default 0")
    assert fact(story, "This default since") == f"v1.1, default true, through {short(port)}"


def test_flags_are_told_from_the_code_whatever_the_messages_say(repo, build):
    repo.commit("Start", flags(WIDGET_BUNDLE="0"))
    repo.commit("Add the flag WIDGET_USE_DMA", flags(WIDGET_BUNDLE="0", WIDGET_USE_DMA="0"))
    repo.commit(
        "Rename WIDGET_USE_DMA to WIDGET_DEBUG_USE_DMA",
        flags(WIDGET_BUNDLE="0", WIDGET_DEBUG_USE_DMA="0"),
    )
    repo.git("tag", "v1.0")
    silent = repo.commit("Tidy the copy path", flags(WIDGET_BUNDLE="0"))
    repo.commit("Remove the flag WIDGET_BUNDLE", flags())
    repo.git("revert", "--no-edit", "HEAD")
    pool = flags(WIDGET_BUNDLE="0", WIDGET_SYSTEM_POOL="1")
    repo.commit("Add the flag IDGET_SYSTEM_POOL", pool)
    repo.git("tag", "v2.0")
    snapshot = build(repo).snapshot

    renamed = stories.show(snapshot, "WIDGET_USE_DMA")
    assert fact(renamed, "Status").startswith("renamed WIDGET_DEBUG_USE_DMA")
    assert f"removed by {short(silent)}" in fact(renamed, "Status")
    assert rows(renamed, "Releases", "first", "exists") == [("v1.0", True), ("v2.0", False)]
    restored = stories.show(snapshot, "WIDGET_BUNDLE")
    assert fact(restored, "Status") == "exists, default 0"
    assert rows(restored, "History", "action") == ["adds", "removes", "adds"]
    assert stories.show(snapshot, "IDGET_SYSTEM_POOL").title == "Flag WIDGET_SYSTEM_POOL"


def test_a_ticket_counts_changes_and_finds_their_releases_through_ports(repo, build):
    repo.commit("Start", {"a.c": prose("a"), "b.c": prose("b")})
    repo.git("branch", "stable")
    first = repo.commit(reviewed("WID-7 - Drop the bundler", 1), {"a.c": prose("a", 1)})
    kept = repo.commit(reviewed("WID-7 - Load lazily", 2), {"b.c": prose("b", 1)})
    undo = f'Revert "WID-7 - Drop the bundler"\n\nThis reverts commit {first}.'
    repo.commit(undo, {"a.c": prose("a")})
    rework = repo.commit(reviewed("WID-7 - Use the new loader", 3), {"a.c": prose("a", 2)})
    repo.git("switch", "-q", "stable")
    port = repo.commit(reviewed("WID-9 - Load lazily", 2), {"b.c": prose("b", 1)})
    repo.commit(reviewed("WID-7 - Use the new loader", 3), {"a.c": prose("a", 2)})
    repo.git("tag", "v1.0")
    repo.git("switch", "-q", "main")
    story = stories.show(build(repo).snapshot, "wid-7")
    assert fact(story, "Work") == "4 changes in 6 commits"
    changes = rows(story, "Changes", "commit", "main_line", "shipped", "shipped_as")
    assert changes[0] == (short(first), "re-landed", None, None)
    assert changes[1] == (short(kept), "present", "v1.0", short(port))
    assert (short(rework), "relands", short(first)) in rows(
        story, "Reverts", "commit", "relation", "target"
    )
    assert rows(story, "Branches", "branch", "present", "re-landed", "re-land only") == [
        ("main", 2, 1, None),
        ("stable", 2, None, 1),
    ]


def test_a_perforce_back_out_is_a_revert_and_the_importer_is_no_author(repo, build):
    repo.commit(imported(1001, "aquill", "Start"), {"a.c": prose("a")}, author=BOT)
    made = repo.commit(imported(1002, "aquill", "WID-3 - Tune"), {"a.c": prose("a", 1)}, author=BOT)
    text = "WID-3 - Back out changelist 1002."
    out = repo.commit(imported(1003, "bokafor", text), {"a.c": prose("a")}, author=BOT)
    back = repo.commit(imported(1004, "aquill", "WID-3 - Tune"), {"a.c": prose("a", 1)}, author=BOT)
    for build_number in range(6):
        bump = imported(1010 + build_number, "builder", "Incrementing version number")
        repo.commit(bump, {"version.h": f"#define BUILD {build_number}\n"}, author=BOT)
    repo.commit("Go on", {"a.c": prose("a", 2)}, author="Ada Quill <aquill@example.org>")
    snapshot = build(repo).snapshot

    story = stories.show(snapshot, "WID-3")
    assert fact(story, "Reverted") == f"{short(made)}, by {short(out)}; back in {short(back)}"
    assert rows(story, "Changes", "subject", "main_line")[0] == ("WID-3 - Tune", "re-landed")
    real = rows(stories.show(snapshot, "import-bot"), "Real authors", "person", "commits")
    assert real[0] == ("Ada Quill", 3)
    assert dict(rows(stories.show(snapshot, "aquill"), "Recorded as", "identity", "commits")) == {
        BOT: 3,
        "Ada Quill <aquill@example.org>": 1,
    }


def test_a_revert_with_an_unknown_sha_leaves_the_port_standing(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.git("branch", "stable")
    made = repo.commit(reviewed("WID-4 - Widen cache lines", 1), {"a.c": prose("a", 1)})
    repo.commit("Go on", {"a.c": prose("a", 1) + "more\n"})
    text = f'WID-5 - Revert "WID-4 - Widen cache lines"\n\nThis reverts commit {"d" * 40}.'
    undo = repo.commit(text, {"a.c": prose("a") + "more\n"})
    repo.git("switch", "-q", "stable")
    port = repo.commit(reviewed("WID-4 - Widen cache lines", 1), {"a.c": prose("a", 1)})
    repo.git("switch", "-q", "main")
    snapshot = build(repo).snapshot
    story = stories.show(snapshot, undo[:7])
    assert fact(story, "Reverts").startswith(short(made))
    assert rows(story, "What it reverts", "branch", "state", "commit") == [
        ("main", "reverted", short(made)),
        ("stable", "present", short(port)),
    ]
    assert fact(compare(snapshot, "main", "stable"), "Answer").startswith("1 commit")


def test_a_file_is_followed_through_moves_and_kept_apart_from_its_namesake(repo, build):
    repo.commit("Start", {"api/mem.c": prose("new"), "src/mem.c": prose("old")})
    repo.commit("Work on the old one", {"src/mem.c": prose("old", 1)}, author=BEN)
    repo.commit("Drop by mistake", {"api/mem.c": None})
    repo.commit("Put it back", {"api/mem.c": prose("new", 1)}, days=40)
    repo.git("switch", "-q", "-c", "side")
    repo.commit("Side work", {"side.c": prose("side")})
    repo.git("switch", "-q", "main")
    repo.commit("Retire the old runtime", {"src/mem.c": None})
    repo.git("merge", "-q", "--no-ff", "--no-commit", "side")
    merge = repo.commit("Merge side", {"api/mem.c": None, "core/mem.c": prose("new", 1)})
    repo.commit("Merge branch 'next'", {"core/mem.c": None, "src/mem.c": prose("new", 1)})
    repo.commit("Work on the new one", {"src/mem.c": prose("new", 2)})
    snapshot = build(repo).snapshot
    story = stories.show(snapshot, "src/mem.c")
    assert rows(story, "Life", "event", "path") == [
        ("added", "api/mem.c"),
        ("deleted", "api/mem.c"),
        ("added", "api/mem.c"),
        ("moved in a merge", "core/mem.c"),
        ("moved", "src/mem.c"),
    ]
    assert short(merge) in rows(story, "Life", "commit")
    assert fact(story, "Commits") == "5: 2 at this path, 3 at others"
    assert rows(story, "Authors", "person") == ["Ada Quill"]
    assert rows(story, "Other files", "commits") == [3]
    assert stories.show(snapshot, "api/mem.c").facts == story.facts


def test_an_api_is_dated_by_its_export_under_its_first_name(repo, build):
    def exports(*names):
        lines = "".join(f"    {name};\n" for name in ("widgetInit", *names))
        return {"widget.map": f"WIDGET_1 {{\n  global:\n{lines}  local: *;\n}};\n"}

    repo.commit("Start", exports())
    first = repo.commit("Launch on several devices", exports("widgetLaunchMultiDeviceKernel"))
    second = repo.commit("Fix a name", exports("widgetLaunchKernelMultiDevice"))
    repo.commit("Document widgetLaunchKernelMultiDevice()", {"api.md": "Words\n"})
    story = stories.show(build(repo).snapshot, "widgetLaunchKernelMultiDevice()")
    assert rows(story, "History", "commit") == [short(first), short(second), short(second)]
    assert fact(story, "Added").startswith(short(first))


def test_a_split_changelist_is_one_change_and_its_files_have_todays_names(repo, build):
    depot = ["//depot/main/core/utils/log.c", "//depot/main/api/mem.c"]
    repo.commit("Start", {"lib/utils/log.c": prose("log"), "front/api/mem.c": prose("mem")})
    text = imported(2024, "aquill", "WID-8 - Add logging", *depot)
    repo.commit(text, {"lib/utils/log.c": prose("log", 1)}, author=BOT)
    repo.commit(text, {"front/api/mem.c": prose("mem", 1)}, author=BOT)
    repo.commit("Move", {"front/api/mem.c": None, "src/mem.c": prose("mem", 1)}, author=ADA)
    snapshot = build(repo).snapshot
    story = stories.show(snapshot, "2024")
    assert (story.title, fact(story, "Work")) == ("Changelist 2024", "2 commits to 2 files")
    assert rows(story, "Files", "file") == ["lib/utils/log.c", "src/mem.c"]
    assert stories.show(snapshot, depot[1] + "#2").title == "File src/mem.c"


def some_of_each_kind(snapshot):
    nodes = snapshot.table("nodes").sort("weight", "id").group_by("kind")
    return {*nodes.first()["id"], *nodes.last()["id"]}


def test_every_kind_of_the_sample_has_a_story(sample):
    for id in [*some_of_each_kind(sample.snapshot), "src/render", "v1.0.0", "main"]:
        story = as_json(stories.show(sample.snapshot, id))
        assert story["facts"], id
        assert story["sections"] or id.startswith("class/"), id  # a C struct has no methods to list


def test_every_kind_of_a_text_without_dates_or_shas_has_a_story(tmp_path, build):
    text = tmp_path / "notes.txt"
    text.write_text(
        reviewed("WID-1 - Add the flag WIDGET_FAST_PATH to src/a.c", 1, "Calls widgetInit().")
        + "\n"
        + reviewed('Revert "WID-1 - Add the flag WIDGET_FAST_PATH to src/a.c"', 2, "On gfx1030.")
    )
    snapshot = build(text).snapshot
    stories_told = [stories.show(snapshot, id) for id in snapshot.table("nodes")["id"]]
    assert all(story.facts for story in stories_told)
    assert fact(stories.show(snapshot, "WID-1"), "Work") == "2 changes in 2 commits"


@pytest.mark.parametrize("words", ["Capture render graphs", "Back out changelist"])
def test_spans_are_in_order_and_hold_their_names(sample, words):
    messages = sample.snapshot.table("messages")
    commit = messages.filter(messages["message"].str.contains(words)).item(0, "commit")
    told = stories.message(sample.snapshot, commit)
    assert (told.spans["start"][1:] >= told.spans["end"][:-1]).all()
    start, end, _, name, target = told.spans.filter(kind="ticket").row(0)
    assert (told.text[start:end], target) == (name, f"ticket/{name}")


def test_a_flags_releases_keep_an_older_scheme_of_tags_first(repo, build):
    for n, tag in enumerate(["V19990626", "V20000512", "R_1_0", "R_2_0"]):
        repo.commit(f"Step {n}", {"a.c": f'int f(void) {{ return getenv("LAMP_DEBUG") + {n}; }}\n'})
        repo.git("tag", tag)
    runs = build(repo).show("LAMP_DEBUG").tables()["releases"]
    assert runs["first", "last"].rows() == [("V19990626", "R_2_0")]


def test_a_functions_activity_counts_the_commits_that_edit_it(repo, build):
    for n in range(3):
        repo.commit(f"Step {n}", {"a.c": f"static int wick(void)\n{{\n    return {n};\n}}\n"})
    assert build(repo).activity(name="wick")["commits"].sum() == 3
