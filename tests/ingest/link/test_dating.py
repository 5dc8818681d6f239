"""When a flag came and went, judged by its name as well as by its definitions."""

import polars as pl

from commitkg.graph.views.releases import compare
from commitkg.graph.views.stories import show
from histories import prose
from reports import fact, rows, short


def events(graph, id):
    found = graph.snapshot.table("events").filter(symbol=f"flag/{id}")
    return found.select(pl.col("commit").str.strip_prefix("commit/"), "action").rows()


def exists(graph, id):
    return graph.snapshot.table("symbols").filter(id=f"flag/{id}")["exists"].item()


def table(*names):
    entries = "".join(f'  {{"{name}", no_argument, 0, 0}},\n' for name in names)
    return f"struct option options[] = {{\n{entries}}};\n"


def by_hand(*names):
    tests = "".join(f'  if (is(word, "{name}")) {{}}\n' for name in names)
    return f"void parse(char *word) {{\n{tests}}}\n"


def comments(topic):
    return "".join(f"// {line}\n" for line in prose(topic).splitlines())


def test_a_name_is_dated_by_the_file_that_first_held_it(repo, build):
    first = repo.commit("Script", {"run.sh": "echo $WICK_LOG\n", "a.c": comments("a")})
    repo.git("tag", "v1.0")
    repo.commit("Read it in C too", {"a.c": comments("a") + 'getenv("WICK_LOG");\n'})
    repo.commit("Drop the script", {"run.sh": None})
    graph = build(repo)
    assert events(graph, "WICK_LOG") == [(first, "adds")]
    assert rows(compare(graph.snapshot, "v1.0", "main"), "Flags", "name") == []


def test_a_rewrite_into_another_file_is_no_origin(repo, build):
    first = repo.commit("Glow", {"old.c": comments("old") + by_hand("glow")})
    second = repo.commit("Dim", {"old.c": comments("old") + by_hand("glow", "dim-slowly")})
    repo.commit("Use getopt", {"old.c": comments("old"), "new.c": table("glow", "dim-slowly")})
    graph = build(repo)
    assert events(graph, "--glow") == [(first, "adds")]
    assert events(graph, "--dim-slowly") == [(second, "adds")]


def test_an_ordinary_word_may_have_meant_something_else(repo, build):
    code = 'log("timeout");\n' + comments("a")
    repo.commit("Log it", {"a.c": code, "b.c": by_hand("timeout")})
    added = repo.commit("Limit it", {"a.c": code + table("timeout")})
    assert events(build(repo), "--timeout") == [(added, "adds")]


def test_a_flag_that_left_and_came_back_has_both_events(repo, build):
    def code(options, features):
        return {"main.c": table("glow", *options) + comments("main") + by_hand(*features)}

    added = repo.commit("Agent", code(["agent"], []))
    removed = repo.commit("Make it a feature", code([], ["agent"]))
    repo.git("tag", "v2.0")
    back = repo.commit("Promote it", code(["agent"], []))
    repo.git("tag", "v3.0")
    graph = build(repo)
    assert events(graph, "--agent") == [(added, "adds"), (removed, "removes"), (back, "adds")]
    line = fact(show(graph.snapshot, "--agent"), "Back since")
    assert line.startswith(short(back))
    assert "in v3.0" in line


def test_a_name_is_removed_when_its_last_use_goes(repo, build):
    build_file = "project(lamp)\n%s"
    files = {"CMakeLists.txt": build_file % 'option(USE_OIL "x" ON)\n', "a.c": "#if USE_OIL\n"}
    added = repo.commit("Start", files | {"b.c": 'getenv("WICK_LOG");\n'})
    repo.git("tag", "v1.0")
    always = build_file % "add_definitions(-DUSE_OIL)\n"
    repo.commit("Remove the USE_OIL option", {"CMakeLists.txt": always})
    graph = build(repo)
    assert (events(graph, "USE_OIL"), exists(graph, "USE_OIL")) == ([(added, "adds")], True)
    assert rows(compare(graph.snapshot, "v1.0", "main"), "Flags", "name") == []

    repo.commit("Stop setting it", {"CMakeLists.txt": build_file % ""})
    gone = repo.commit("Tidy", {"a.c": "// USE_OIL was here\n"})
    graph = build(repo)
    assert events(graph, "USE_OIL") == [(added, "adds"), (gone, "removes")]
    assert exists(graph, "USE_OIL") is False


def test_an_option_that_the_code_still_names_is_unknown(repo, build):
    repo.commit("Start", {"a.c": table("glow", "dim-slowly"), "b.c": 'run("--dim-slowly");\n'})
    repo.commit("Remove the --dim-slowly option", {"a.c": table("glow")})
    graph = build(repo)
    assert [action for _, action in events(graph, "--dim-slowly")] == ["adds"]
    assert exists(graph, "--dim-slowly") is None
    story = show(graph.snapshot, "--dim-slowly")
    assert fact(story, "Status").startswith("unknown")
    assert rows(story, "Files", "file") == ["b.c"]


def test_a_name_that_exists_today_is_in_the_releases_after_its_last_definition(repo, build):
    defined = 'project(lamp)\noption(USE_OIL "x" ON)\n'
    repo.commit("Start", {"CMakeLists.txt": defined})
    repo.commit("Drop the option", {"CMakeLists.txt": "project(lamp)\n"})
    repo.git("switch", "-q", "--orphan", "other")
    repo.commit("Burn", {"oil.cmake": "add_definitions(-DUSE_OIL)\n", "a.c": "#if USE_OIL\n"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--allow-unrelated-histories", "-m", "Merge", "other")
    repo.commit("Glow", {"b.c": table("glow")})
    repo.git("tag", "v1.0")
    life = build(repo).symbol_life("USE_OIL")
    assert life.status.standing == "exists" and life.releases["alive"].to_list() == [True]


def test_a_name_that_the_code_never_held_is_no_flag(repo, build):
    repo.commit("Add the --no-such option and the NO_SUCH_THING env var", {"a.c": table("glow")})
    assert build(repo).snapshot.table("symbols")["name"].to_list() == ["--glow"]


def test_two_repositories_share_a_variable_but_not_an_option(repo, build, tmp_path):
    code = table("glow") + 'getenv("WICK_LOG");\n'
    first = repo.commit("Start", {"a.c": code + table("dim")})
    other = type(repo)(tmp_path / "other")
    second = other.commit("Begin", {"b.c": code})
    graph = build(repo, other)
    assert events(graph, "--glow") == [(first, "adds")]
    assert events(graph, "other/--glow") == [(second, "adds")]
    assert {sha for sha, _ in events(graph, "WICK_LOG")} == {first, second}
    assert fact(show(graph.snapshot, "--glow"), "Same name") == "flag/other/--glow"


def test_a_file_that_was_once_among_the_tests_dates_its_flags(repo, build):
    code = comments("a") + table("glow")
    first = repo.commit("Start", {"tests/a.c": code})
    repo.commit("Ship it", {"tests/a.c": None, "src/a.c": code})
    repo.commit("Explain", {"src/a.c": code + 'puts("Try --glow");\n'})
    assert events(build(repo), "--glow") == [(first, "adds")]


def test_a_flag_that_came_unseen_has_no_origin(repo, build):
    code = comments("a") + table("glow")
    repo.commit("Start", {"vendor/a.c": code})
    repo.commit("Adopt it", {"vendor/a.c": None, "src/a.c": code})
    repo.commit("Explain", {"src/a.c": code + 'puts("Try --glow");\n'})
    graph = build(repo)
    assert events(graph, "--glow") == []
    assert fact(show(graph.snapshot, "--glow"), "Added").startswith("unknown")


def test_each_program_has_its_own_flag(repo, build):
    def program(*names):
        return table(*names) + "int main(int argc, char **argv) { return 0; }\n"

    repo.commit("Start", {"lamp.c": program("glow", "dim"), "tool.c": program("check")})
    first = repo.commit("Agent", {"lamp.c": program("glow", "dim", "agent")})
    second = repo.commit("Add the --agent option", {"tool.c": program("check", "agent")})
    graph = build(repo)
    assert events(graph, "--agent") == [(first, "adds")]
    assert events(graph, "tool/--agent") == [(second, "adds")]
    assert graph.snapshot.table("mentions")["target"].to_list() == ["flag/tool/--agent"]
    story = show(graph.snapshot, "--agent")
    assert fact(story, "Program") == "lamp"
    assert fact(story, "Same name") == "flag/tool/--agent, of tool"


def test_a_key_that_only_the_tip_shows_to_be_one_is_dated(repo, build):
    def code(call):
        return {"lamp/plugin.py": f'def setup(parser):\n    {call}("wick_size", "How long")\n'}

    first = repo.commit("Start", code("declare"))
    repo.commit("Use the parser", code("parser.addini"))
    assert events(build(repo), "wick_size") == [(first, "adds")]


def test_a_message_names_an_api_only_if_the_code_declares_or_calls_it(repo, build):
    code = {"a.py": "import oil_pump\n\nif True:\n    pour_oil(oil_pump)\n"}
    repo.commit("Call pour_oil() for oil_pump(), not light_wick()", code)
    assert build(repo).snapshot.table("mentions").filter(kind="api")["target"].to_list() == [
        "api/pour_oil"
    ]


def test_a_rewrite_that_stood_beside_the_old_program_is_no_origin(repo, build):
    names = ["glow", "dim", "trim"]
    first = repo.commit("Start", {"old/lamp.c": by_hand(*names)})
    repo.commit("Begin anew", {"src/lamp.c": table(*names)})
    repo.commit("Drop the old one", {"old/lamp.c": None})
    assert events(build(repo), "--glow") == [(first, "adds")]


def test_a_lone_option_that_is_rewritten_keeps_its_origin(repo, build):
    first = repo.commit("Start", {"a.c": by_hand("glow") + comments("a")})
    repo.commit("Use getopt", {"a.c": comments("a") + table("glow")})
    assert events(build(repo), "--glow") == [(first, "adds")]


def test_a_repository_of_headers_has_their_apis(repo, build):
    def header(count):
        return {"include/lamp.h": "".join(f"int lamp_call{n}(void);\n" for n in range(count))}

    repo.commit("Start", header(30))
    repo.git("tag", "v1.0")
    repo.commit("One more", header(31))
    assert rows(compare(build(repo).snapshot, "v1.0", "main"), "APIs", "name") == ["lamp_call30"]


def test_an_api_that_another_header_declares_in_an_unknown_form_exists(repo, build):
    kept = {"include/kept.h": "int lamp_off(void);\n"}
    repo.commit("Start", kept | {"include/old.h": "int lamp_on(int glow);\n"})
    moved = comments("new") + "  int lamp_on(int glow __default(0));\n"
    repo.commit("Move", {"include/old.h": None, "include/new.h": moved})
    assert fact(show(build(repo).snapshot, "lamp_on"), "Status") == "exists"


def test_a_name_that_only_messages_give_must_be_written_as_a_switch(repo, build):
    files = {
        "Makefile": "ALL_WICKS = a\nall:\n\tcc --glow-path $(ALL_WICKS)\n",
        "a.c": "#ifdef LAMP_NO_OIL\nint burn_mode;\n#endif\n",
        "run.sh": "case $1 in\n  --dim-slowly) echo ${LAMP_TINT:-red};;\nesac\n",
    }
    repo.commit("Start", files)
    for name in [
        "ALL_WICKS",
        "--glow-path",
        "burn_mode",
        "LAMP_NO_OIL",
        "--dim-slowly",
        "LAMP_TINT",
    ]:
        repo.commit(f"Honour the `{name}` {'option' if name.islower() else 'env var'}")
    names = build(repo).snapshot.table("symbols")["name"]
    assert set(names) == {"LAMP_NO_OIL", "--dim-slowly", "LAMP_TINT"}
