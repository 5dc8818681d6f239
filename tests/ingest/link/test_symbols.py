import polars as pl
import pytest

from commitkg.ingest import extract
from commitkg.ingest.link.symbols.constants import differs


def table(**flags):
    return "".join(
        f'knob(int, {name}, {value}, \\\n  "Help") \\\n' for name, value in flags.items()
    )


def events(graph, name):
    rows = graph.snapshot.table("events").filter(pl.col("symbol").str.ends_with(f"/{name}"))
    shas = pl.col("commit").str.strip_prefix("commit/")
    return rows.select(shas, "action", "value").rows()


def symbol(graph, name):
    return graph.snapshot.table("symbols").row(by_predicate=pl.col("name") == name, named=True)


def test_the_life_of_a_flag_that_no_message_names(repo, build):
    added = repo.commit("Start", {"flags.h": table(USE_OIL_PUMP=0, KEEP_LIT=1)})
    repo.commit("Tidy", {"flags.h": table(KEEP_LIT=1, USE_OIL_PUMP="false")})
    changed = repo.commit("Faster", {"flags.h": table(KEEP_LIT=1, USE_OIL_PUMP="true")})
    renamed = repo.commit("Prefix", {"flags.h": table(KEEP_LIT=1, LAMP_USE_OIL_PUMP="true")})
    removed = repo.commit("Always", {"flags.h": table(KEEP_LIT=1)})
    graph = build(repo)
    assert events(graph, "USE_OIL_PUMP") == [
        (added, "adds", "0"),
        (changed, "changes-default", "true"),
        (renamed, "renames-from", None),
    ]
    assert events(graph, "LAMP_USE_OIL_PUMP") == [
        (renamed, "renames-to", "true"),
        (removed, "removes", None),
    ]
    old, kept = symbol(graph, "USE_OIL_PUMP"), symbol(graph, "KEEP_LIT")
    assert (old["exists"], old["renamed_to"]) == (False, "flag/LAMP_USE_OIL_PUMP")
    assert (kept["exists"], kept["default"]) == (True, "1")


def test_unlike_names_are_no_rename(repo, build):
    repo.commit("Start", {"flags.h": table(LAMP_OIL_LEVEL=0)})
    swap = repo.commit("Swap", {"flags.h": table(LAMP_SHADE_COLOUR=0)})
    assert events(build(repo), "LAMP_SHADE_COLOUR") == [(swap, "adds", "0")]


def test_only_the_first_read_adds_and_only_the_last_removes(repo, build):
    read = 'getenv("WICK_DEBUG");\n'
    first = repo.commit("One", {"a.c": read})
    repo.commit("Two", {"b.c": "int b;\n" + read})
    repo.commit("Move", {"a.c": "int a;\n", "c.c": "int c, d, e;\n" * 9 + read})
    repo.commit("Less", {"b.c": "int b;\n"})
    last = repo.commit("None", {"c.c": None})
    assert events(build(repo), "WICK_DEBUG") == [(first, "adds", None), (last, "removes", None)]


def test_each_branch_has_its_own_events_and_the_main_line_decides_today(repo, build):
    repo.commit("Start", {"flags.h": table(KEEP_LIT=1)})
    repo.git("branch", "stable")
    added = repo.commit("Pump", {"flags.h": table(KEEP_LIT=1, OIL_PUMP=0)})
    repo.git("checkout", "-q", "stable")
    ported = repo.commit("Pump", {"flags.h": table(KEEP_LIT=1, OIL_PUMP=0)})
    dropped = repo.commit("Drop", {"flags.h": table(KEEP_LIT=1)})
    repo.git("checkout", "-q", "main")
    graph = build(repo)
    assert [event[:2] for event in events(graph, "OIL_PUMP")] == [
        (added, "adds"),
        (ported, "adds"),
        (dropped, "removes"),
    ]
    assert symbol(graph, "OIL_PUMP")["exists"]


def test_a_default_is_followed_through_a_constant_in_another_file(repo, build):
    config = (
        'static final String OIL_CONFIG = "oil.ms";\n'
        "    .define(OIL_CONFIG,\n        Type.INT,\n        %s,\n        LOW, DOC)\n"
    )
    limits = "static final int OIL_DEFAULT = %d;\n"
    files = {"Config.java": config % "Limits.OIL_DEFAULT", "Other.java": limits % 1}
    added = repo.commit("Start", files | {"Limits.java": limits % 5})
    repo.commit("Elsewhere", {"Other.java": limits % 2})
    raised = repo.commit("More", {"Limits.java": limits % 7})
    repo.commit("Inline", {"Config.java": config % 7})
    again = repo.commit("Yet more", {"Config.java": config % 9})
    graph = build(repo)
    assert events(graph, "oil.ms") == [
        (added, "adds", "5"),
        (raised, "changes-default", "7"),
        (again, "changes-default", "9"),
    ]
    assert symbol(graph, "oil.ms")["default"] == "9"


def test_a_variable_that_is_read_in_an_unknown_form_is_not_removed(repo, build):
    added = repo.commit("Start", {"a.c": 'getenv("WICK_LOG");\n', "flags.h": table(KEEP_LIT=1)})
    repo.commit("Wrap", {"a.c": 'setting("WICK_LOG");\n'})
    graph = build(repo)
    assert events(graph, "WICK_LOG") == [(added, "adds", None)]
    assert symbol(graph, "WICK_LOG")["exists"] is True


def test_a_shallow_clone_knows_that_a_flag_is_older_than_it(repo, build, tmp_path):
    repo.commit("One", {"a.c": 'getenv("WICK_LOG");\n'})
    repo.commit("Two", {"README": "x"})
    repo.commit("Three", {"b.c": 'int b;\nchar *log = getenv("WICK_LOG");\n'})
    repo.git("clone", "-q", "--depth=2", repo.path.as_uri(), str(tmp_path / "shallow"))
    graph = build(tmp_path / "shallow")
    assert events(graph, "WICK_LOG") == []
    assert symbol(graph, "WICK_LOG")["exists"]


def test_a_saved_patch_shows_a_new_default(repo, build, tmp_path):
    repo.commit("Start", {"flags.h": table(OIL_PUMP=0, KEEP_LIT=1)})
    sha = repo.commit("Faster", {"flags.h": table(OIL_PUMP=2, KEEP_LIT=1)})
    saved = tmp_path / "faster.patch"
    saved.write_text(repo.git("format-patch", "--stdout", "-1") + "\n")
    graph = build(saved)
    assert events(graph, "OIL_PUMP") == [(sha, "changes-default", "2")]
    assert symbol(graph, "OIL_PUMP")["exists"] is None


def test_text_stands_unless_the_diff_contradicts_it(repo, build):
    repo.commit("Add the OIL_PUMP env var", {"flags.h": table(OIL_PUMP=0, KEEP_LIT=1)})
    repo.commit("Remove the KEEP_LIT env var", {"README": "x"})
    repo.commit("Remove the OIL_PUMP env var")
    repo.commit("Add the SHADE_TINT env var", {"run.sh": "echo $SHADE_TINT"})
    graph = build(repo)
    assert set(graph.snapshot.table("events").select("symbol", "action", "evidence").rows()) == {
        ("flag/OIL_PUMP", "adds", "both"),
        ("flag/KEEP_LIT", "adds", "code"),
        ("flag/SHADE_TINT", "adds", "text"),
    }
    assert symbol(graph, "SHADE_TINT")["exists"] is None


def test_without_diffs_text_alone_tells_of_a_rename(repo, build):
    repo.commit("Rename env var OIL_PUMP to FUEL_FEED", {"flags.h": table(FUEL_FEED=0)})
    assert symbol(build(repo, diffs=False), "OIL_PUMP")["renamed_to"] == "flag/FUEL_FEED"


@pytest.mark.parametrize(
    ("written", "target"),
    [
        ("BUG_LAMP_OIL_POOL", "DEBUG_LAMP_OIL_POOL"),
        ("DEBUG_LAMP_OIL_POOL2", None),
        ("DEBUG_LAMP_GAS_POOL", None),
    ],
)
def test_a_typo_goes_to_what_the_commit_defines(repo, build, written, target):
    repo.commit(f"Tune the {written} env var", {"flags.h": table(DEBUG_LAMP_OIL_POOL=1)})
    mentions = build(repo).snapshot.table("mentions").filter(kind="flag")
    assert mentions.select("name", "target").rows() == (
        [(written, f"flag/{target}")] if target else []
    )


def test_only_a_commits_own_diff_mends_a_doubtful_name_or_a_wrong_letter(repo, build):
    repo.commit("Tune BUG_LAMP_OIL_POOL", {"flags.h": table(DEBUG_LAMP_OIL_POOL=1)})
    repo.commit("Honour the DEBUG_LAMP_OIL_COOL env var", {"README": "a"})
    repo.commit("Honour the DEBUG_LAMP_OIL_POL env var", {"README": "b"})
    mentions = build(repo).snapshot.table("mentions").filter(kind="flag")
    assert mentions.sort("name").select("name", "target").rows() == [
        ("BUG_LAMP_OIL_POOL", "flag/DEBUG_LAMP_OIL_POOL"),
        ("DEBUG_LAMP_OIL_POL", "flag/DEBUG_LAMP_OIL_POOL"),
    ]


def test_a_function_is_added_only_by_a_commit_that_touches_it(repo, build):
    repo.commit("Add trim_wick()", {"a.c": "void trim_wick(void)\n{\n}\n"})
    repo.commit("Add memset()", {"b.c": "void clear(void)\n{\n  memset(a, 0, 1);\n}\n"})
    repo.commit("Start again", {"a.c": "int wick;\n"})
    assert build(repo).snapshot.table("events")["symbol"].to_list() == ["api/trim_wick"]


def test_the_code_settles_doubtful_mentions(repo, build):
    message = "Speed up OIL_TRAP beside SMOKE_TRAP"
    assert extract(message) == [], "the text alone must leave both in doubt"
    repo.commit(message, {"flags.h": table(OIL_TRAP=1)})
    mentions = build(repo).snapshot.table("mentions").filter(kind="flag")
    assert mentions.select("target", "evidence").rows() == [("flag/OIL_TRAP", "both")]


def test_usages_leave_out_a_copy_of_another_projects_header(repo, build):
    files = {
        "include/lamp.h": "int lamp_light(void);\n",
        "include/other.h": "".join(f"int other_call{n}(void);\n" for n in range(30)),
        "lamp.c": "int\nlamp_light(void)\n{\n}\n",
        "room.c": "int enter() { lamp_light(); other_call1(); }\n",
    }
    repo.commit("Start", files)
    assert build(repo).snapshot.table("usages").rows() == [
        ("file/project/include/lamp.h", "api/lamp_light", "defines", None),
        ("file/project/lamp.c", "api/lamp_light", "defines", None),
        ("file/project/room.c", "api/lamp_light", "uses", None),
    ]


@pytest.mark.parametrize(
    ("old", "new", "different"),
    [
        ("0", "false", False),
        ("OFF", "ON", True),
        ("0x10", "16U", False),
        ("60 * 1000L", "60000", False),
        ("fast", "Mode.FAST", False),
        ("Long.MaxValue", "Long.MAX_VALUE", False),
        ("0", "Integer.MAX_VALUE", True),
        ("false", "IS_LINUX", True),
        ("IS_LINUX", "!IS_LINUX", True),
        ('""', "SOME_DIR", True),
        ("tls1,tls2", "tls2", True),
        ("${use_oil}", "${_USE_OIL}", False),
        ("9000", "seconds(9)", False),
        ("seconds(9)", "seconds(5)", True),
        ("A.OIL_DEFAULT", "B.OIL_DEFAULT", False),
    ],
)
def test_which_defaults_differ(old, new, different):
    assert differs(old, new) == differs(new, old) == different


def test_a_mention_with_no_verb_takes_the_action_that_its_diff_shows(repo, build):
    repo.commit("Save fuel when USE_OIL_PUMP is on", {"flags.h": table(USE_OIL_PUMP=0)})
    repo.commit("Mend USE_OIL_PUMP", {"pump.c": "int pump;\n"})
    mentions = build(repo).snapshot.table("mentions").filter(kind="flag")
    assert mentions["action"].to_list() == ["adds", None]


def test_an_option_counts_if_a_message_and_its_diff_both_add_it(repo, build):
    script = "if ($arg =~ m/--dim-glow/) { $level = MAX_GLOW; }\n"
    added = repo.commit("Add --dim-glow, --warm-glow and the flag MAX_GLOW", {"a.pl": script})
    graph = build(repo)
    assert graph.snapshot.table("symbols")["name"].to_list() == ["--dim-glow"]
    assert events(graph, "--dim-glow") == [(added, "adds", None)]
