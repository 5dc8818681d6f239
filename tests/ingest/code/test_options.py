"""What the files of a made-up program define, from parsing them to confirming the sites."""

import json
import re

import polars as pl
import pytest
import tree_sitter_c
import tree_sitter_cpp
import tree_sitter_go
import tree_sitter_java
import tree_sitter_python
import tree_sitter_rust
import tree_sitter_typescript
from hypothesis import given
from hypothesis import strategies as st
from tree_sitter import Language, Parser

from commitkg.ingest.code.options import find_options
from commitkg.ingest.code.options.documents import text_options
from commitkg.ingest.code.options.words import FOLDER
from commitkg.ingest.link.options.confirm import PlacedSites, confirm_sites
from commitkg.ingest.link.options.settings import PlacedFields, nested_keys
from commitkg.ingest.schema import OptionSites, SettingFields

GRAMMARS = {
    "c": Language(tree_sitter_c.language()),
    "cc": Language(tree_sitter_cpp.language()),
    "go": Language(tree_sitter_go.language()),
    "java": Language(tree_sitter_java.language()),
    "js": Language(tree_sitter_typescript.language_tsx()),
    "py": Language(tree_sitter_python.language()),
    "rs": Language(tree_sitter_rust.language()),
    "ts": Language(tree_sitter_typescript.language_typescript()),
}

QUERIES = {
    "c": "c", "cc": "cpp", "go": "go", "java": "java", "js": "javascript", "py": "python",
    "rs": "rust", "ts": "typescript",
}  # fmt: skip

# A case is a file's ending, its text, and what it defines: `name` or `name=default`.
# Those for libraries stand beside their queries, as `; example: TEXT => NAMES`.
LIBRARIES = [
    (ending, text.replace(r"\n", "\n"), options)
    for ending, name in QUERIES.items()
    for text, options in re.findall(
        r"(?m)^; example: (.*) => (.*)$", (FOLDER / f"{name}.scm").read_text("utf-8")
    )
]
LIBRARIES += [("ts", text, options) for ending, text, options in LIBRARIES if ending == "js"]

SHAPES = [
    ("go", 'func f() { flaggy.Bool(&d, "dl", "dim-light", "Dim it") }', "--dim-light"),
    ("py", 'def both(option, dest):\n  parser.addini(dest, help="x")\n'
           'both("a", dest="oil_level")', "oil_level"),
    ("go", 'func part(on bool, name string) { flag.Bool("part." + name, on, "x") }\n'
           'func init() { part(true, "wick") }', "--part.wick"),
    ("rs", 'impl A { fn knob(&self, n: &str) { Arg::new(n).long(n) } }\nfn f() { a.knob("dim"); }',
     "--dim"),
    ("c", 'int main() { if (!strcmp(argv[1], "--dim") || takes(&a, "--wicks=")) {} }',
     "--dim --wicks"),
    ("c", 'void f() { if (is_option(\'d\', "dim")) {} }', "--dim"),
    ("c", 'struct knob opts[] = {{D, \'d\', "dim"}, {W, \'w\', "wicks"}, {G, 0, "glow"}};',
     "--dim --wicks --glow"),
    ("c", 'struct k t[] = {{"--dim", "Dim it"}, {"-w, --wicks <n>", "How many"}, {0}};',
     "--dim --wicks"),
    ("c", '#define USAGE "  -d, --dim    Dim it\\n" \\\n "  --wicks=N    How many\\n" \\\n'
          ' "  --[no-]glow  Let it glow\\n"\n', "--dim --wicks --glow --no-glow"),
    ("go", 'func main() { switch a { case "-d", "--dim": } }', "--dim"),
    ("rs", 'fn main() { match a { "-d" | "--dim" => {} } }', "--dim"),
    ("py", 'if __name__ == "__main__":\n  if a in ("-d", "--dim"): ...', "--dim"),
    ("py", 'toggle("--dim", default=False, help="x", inverse="--bright")',
     "--dim=False --bright=False"),
    ("py", '"""Options:\n  --dim  Dim it\n  --wicks=<n>  How many [default: 3]\n  --glow  Go\n"""',
     "--dim --wicks=3 --glow"),
    ("py", "SETTINGS = {"
           + "".join(f'"oil_{n}": {{"type": int, "help": "x"}},' for n in "abc") + "}",
     "oil_a oil_b oil_c"),
    ("java", 'class A { static final String D = "--dim";\n'
             "void main() { if (D.equals(a)) {} } }", "--dim"),
    ("java", 'class A { void main() { switch (a) { case "-dim": case "-glow": case "-wicks": } } }',
     "-dim -glow -wicks"),
    ("java", 'enum O { D("--dim", "Dim it"), G("--glow", "Let it"), W("--wicks", "How many") }',
     "--dim --glow --wicks"),
    ("js", "const t = {dim: {alias: 'd', type: 'boolean', describe: 'x'},\n"
           "glow: {alias: 'g', type: 'boolean', describe: 'x'},\n"
           "wicks: {type: 'number', describe: 'x'}}",
     "--dim --glow --wicks"),
]  # fmt: skip

NOT_OPTIONS = [
    ("rs", 'fn f() { cmd.opt("-s", "--silent"); git.Arg("--amend", "-m", "Light it"); }'),
    ("java", "class A { void f() {" + 'menu.option("Dim it", "dim", a);' * 3 + "} }"),
    ("c", 'void f() { run("git", "--no-pager", "-p"); die("--dim", "is not known"); }'),
    ("c", 'struct e t[] = {{"tab", \'t\'}, {"newline", \'n\'}, {"return", \'r\'}};'),
    ("c", 'void f() { if (strstr(output, "--enable-gas")) {} if (!strcmp(a, "--relative")) {} }'),
    ("py", 'call(["git", "commit", "-m", "Light the lamp", "--amend"])'),
    ("py", 'cmd += self._option("--continue-at", "resume")\ncmd.append("--quiet")'),
    ("py", 'print("Try again with\\n  --force   to go on")'),
    ("py", "@dataclass\nclass Flame:\n  height: int = 2"),
    ("go", 'func f() { exec.Command("git", "--git-dir", dir); slog.String("a", b) }'),
    ("go", 'type Reply struct { Oil int `yaml:"oil"` }'),
    ("rs", 'fn f() { Command::new("git").arg("--quiet").args(["-n", "--oneline"]); }'),
    ("rs", '#[cfg(test)]\nmod tests { fn f() { Arg::new("a").long("sample"); } }'),
    ("rs", "struct Config { oil_level: u8 }"),
    ("java", 'class A { void f() { command.add("--add-opens"); } }'),
    ("js", "style.setProperty('--glow', 'a b'); const s = {'--dim': 'red'}"),
    ("js", "css`\n  --a-b:  red;\n  --c-d:  blue;\n  --e-f:  green;\n`"),
    ("js", "f({unicode: flags.includes('u')})"),
    ("ts", "interface DrawOptions { /** a */ a1?: 1; /** b */ b1?: 1; /** c */ c1?: 1 }"),
]  # fmt: skip


def defined(files):
    parsed = {
        path: find_options(grammar, Parser(grammar).parse(text.encode()).root_node)
        for path, text in files.items()
        if (grammar := GRAMMARS.get(path.rpartition(".")[2]))
    }
    sites = OptionSites.of_rows((path, *s) for path, file in parsed.items() for s in file.sites)
    fields = SettingFields.of_rows((path, *f) for path, file in parsed.items() for f in file.fields)
    texts = text_options(pl.DataFrame({"path": list(files), "text": list(files.values())}))
    sites = PlacedSites.of(sites.rename({"key": "path"}))
    fields = PlacedFields.of(fields.rename({"key": "path"}))
    found = confirm_sites(pl.concat([sites, PlacedSites.of(texts)]))
    rows = pl.concat([found, nested_keys(fields, "lamp")]).sort("default")
    defaults = dict(rows.select("name", "default").rows())
    return {name + (f"={default}" if default else "") for name, default in defaults.items()}


@pytest.mark.parametrize(("ending", "text", "options"), LIBRARIES + SHAPES)
def test_options(ending, text, options):
    assert defined({f"lamp.{ending}": text}) == set(options.split())


@pytest.mark.parametrize(("ending", "text"), NOT_OPTIONS)
def test_what_only_looks_like_an_option(ending, text):
    assert defined({f"lamp.{ending}": text}) == set()


@pytest.mark.parametrize(
    "table",
    [
        'row t[] = {{"max-glow", 1}, {"oil-level", 2}, {"wick-size", 3}};',
        'void f() { a = pref("max-glow"); b = pref("oil-level"); c = pref("wick-size"); }',
        "OPTION(lamp_t, max_glow);\nOPTION(lamp_t, oil_level_);\nOPTION(lamp_t, wick_size);",
    ],
)
def test_the_manual_tells_a_table_of_options_from_one_of_data(table):
    assert defined({"lamp.c": table}) == set()
    manual = r".B \-\-max\-glow, \-\-oil\-level, \-\-wick\-size, \-\-gone"
    found = defined({"lamp.c": table, "lamp.1": manual})
    assert found == {"--max-glow", "--oil-level", "--wick-size"}


def test_a_row_that_is_true_by_default_is_typed_with_no():
    rows = (f"{key}: {{type: 'boolean', help: 'x', default: true}}" for key in ("aB", "cD", "eF"))
    files = {"a.js": f"t = {{{', '.join(rows)}}}", "README.md": "--a-b --c-d --e-f --no-e-f"}
    assert defined(files) == {"--a-b=true", "--c-d=true", "--e-f=true", "--no-e-f"}


def test_a_name_from_another_files_constant():
    files = {"a.go": 'const Wicks = "wicks"', "b.go": 'func f() { fs.Int(names.Wicks, 3, "x") }'}
    assert defined(files) == {"--wicks=3"}


def test_nested_types_give_dotted_keys():
    files = {
        "config.ts": "interface UserConfig { root?: string; wick?: WickOptions | false\n"
        "/** @internal */\nseen?: 1; log?: { level?: 1 } }",
        "wick.ts": "interface WickOptions extends BaseOptions { inner?: WickOptions }\n"
        "interface BaseOptions {\n/** @default 5 */\nsize?: number }",
    }
    assert defined(files) == {"root", "wick", "wick.inner", "wick.size=5", "log", "log.level"}


def test_a_json_schema_gives_dotted_keys():
    wick = {"properties": {"size": {"default": 5}, "inner": {"$ref": "#/$defs/wick"}}}
    schema = {"properties": {"wick": {"$ref": "#/$defs/wick"}}, "$defs": {"wick": wick}}
    files = {"src/config.schema.json": json.dumps(schema), "settings.schema.json": "{"}
    assert defined(files) == {"wick", "wick.size=5", "wick.inner"}
    assert defined({"api/reply.schema.json": json.dumps(schema)}) == set()


def test_a_help_file_among_the_sources_defines_and_a_page_of_the_manual_does_not():
    usage = "--dim  Dim it\n--glow  Glow\n-w, --wicks <n>  How many\n"
    assert defined({"cli/help.md": usage}) == {"--dim", "--glow", "--wicks"}
    assert defined({"docs/usage.md": usage}) == set()


@pytest.mark.parametrize("line", ["  {}", "  '  {}',", 'echo "  {}"'])
def test_the_usage_text_of_a_script_with_no_ending(line):
    usage = "\n".join(map(line.format, ["-d --dim  Dim it", "--glow  Glow", "--wicks N  Count"]))
    assert defined({"bin/lamp": f"#!/bin/x\n{usage}"}) == {"--dim", "--glow", "--wicks"}


def test_deep_code_is_read():
    union = " | ".join(f"'c{number}'" for number in range(990))
    nested = "{ a1?: " * 400 + "1" + " }" * 400
    found = defined({"a.ts": f"interface UserConfig {{ colour?: {union}; b1?: {nested} }}"})
    assert {"colour", "b1.a1"} <= found
    assert defined({"a.py": "x = " + "[" * 900 + '"--dim"' + "]" * 900}) == set()


@given(st.sampled_from(LIBRARIES + SHAPES), st.text(max_size=8), st.integers(0, 90))
def test_damaged_code_gives_well_formed_names(case, noise, cut):
    ending, text, _ = case
    grammar = GRAMMARS[ending]
    root = Parser(grammar).parse((text[:cut] + noise + text[cut + 3 :]).encode()).root_node
    assert all(site.name.split() == [site.name] for site in find_options(grammar, root).sites)
