"""Options in a graph: their programs, and the functions that read them."""

import pytest

from commitkg.ingest.link.options.programs import Programs

PARSER = """
import argparse

def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--max-glow", default={default})
    light(parser.parse_args())

def light(args):
    # args.max_glow is checked below.
    return limit(args)

def limit(args):
    return args.max_glow

def other(flame):
    return flame.max_glow

if __name__ == "__main__":
    main()
"""


def flags(graph, *columns):
    return set(graph.snapshot.table("symbols").filter(kind="flag").select(columns).rows())


def readers(graph, name):
    usages = graph.snapshot.table("usages").filter(symbol=f"flag/{name}")
    declarations = graph.snapshot.table("declarations")
    return set(usages.join(declarations, left_on="declaration", right_on="id")["name"])


def test_each_program_has_its_own_option(repo, build):
    files = {"lamp.py": PARSER.format(default=1), "torch.py": PARSER.format(default=2)}
    repo.commit("Start", files | {"scripts/release.py": PARSER.format(default=3)})
    found = flags(build(repo), "name", "program", "default")
    assert found == {("--max-glow", "lamp", "1"), ("--max-glow", "torch", "2")}


def test_a_script_inside_a_python_package_is_a_command(repo, build):
    own = {"lamp/scripts/__init__.py": "", "lamp/scripts/light.py": PARSER.format(default=1)}
    repo.commit("Start", own | {"web/scripts/release.py": PARSER.format(default=3)})
    assert flags(build(repo), "name", "default") == {("--max-glow", "1")}


def test_the_only_program_is_not_named_and_a_use_names_its_function(repo, build):
    repo.commit("Start", {"lamp.py": PARSER.format(default=1)})
    graph = build(repo)
    assert flags(graph, "name", "program") == {("--max-glow", None)}
    assert readers(graph, "--max-glow") == {"limit"}


def test_the_function_that_declares_an_option_does_not_read_it(repo, build):
    options = "".join(
        f'.arg(Arg::new("{name}").long("{name}").short(\'{name[0]}\').help("Set the {name}"))\n'
        for name in ("glow", "wick", "oil")
    )
    code = f"""
fn command() -> Command {{ Command::new("lamp"){options} }}
fn light(matches: &ArgMatches) {{ matches.get_one::<String>("oil"); }}
fn main() {{ light(&command().get_matches()); }}
"""
    repo.commit("Start", {"src/main.rs": code})
    graph = build(repo)
    assert (readers(graph, "--oil"), readers(graph, "--glow")) == ({"light"}, set())
    assert graph.impact(["--glow"]).may_break().startswith("Unknown")


def test_a_variable_is_read_by_the_functions_that_name_it(repo, build):
    code = 'int a() { return !getenv("WICK_OIL"); }\nint b() { /* WICK_OIL */ return 1; }\n'
    repo.commit("Start", {"a.c": code, "b.c": "int c()\n{\n  return WICK_OIL;\n}\n"})
    assert readers(build(repo), "WICK_OIL") == {"a", "c"}


def test_a_new_page_of_the_manual_confirms_a_file_that_is_not_parsed_again(repo, build):
    repo.commit("Start", {"a.c": 'row t[] = {{"a-b", 1}, {"c-d", 2}, {"e-f", 3}};\n'})
    assert flags(build(repo), "name") == set()
    repo.commit("Describe them", {"README.md": "Give --a-b, --c-d or --e-f.\n"})
    assert flags(build(repo), "name") == {("--a-b",), ("--c-d",), ("--e-f",)}


MAINS = [
    "cmd/lampd/main.go", "src/probe.c", "utils/dim.c", "utils/glow.c",
    "crates/torch/src/main.rs", "tools/src/Trim.java", "wick/cli.py",
]  # fmt: skip
OTHERS = [
    "packages/web/src/types/package.json",
    "go.mod",
    "src/tool_main.c",
    "packages/web/package.json",
    "tools/pom.xml",
    "wick/__init__.py",
]


@pytest.mark.parametrize(
    ("file", "program"),
    [
        ("cmd/lampd/flags.go", "lampd"),
        ("util/log.go", "lamp"),
        ("src/options.c", "lamp"),
        ("src/probe.c", "probe"),
        ("utils/dim.c", "dim"),
        ("utils/shared.c", "lamp"),
        ("crates/torch/src/flags/all.rs", "torch"),
        ("tools/src/TrimOptions.java", "Trim"),
        ("tools/src/Shared.java", "tools"),
        ("packages/web/src/cli.ts", "web"),
        ("packages/web/src/types/watch.ts", "web"),
        ("wick/cli.py", "lamp"),
    ],
)
def test_programs(file, program):
    assert Programs("lamp", MAINS + OTHERS, MAINS).of(file) == program
