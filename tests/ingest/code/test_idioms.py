import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitkg.ingest.code.patches import scan_patches
from commitkg.ingest.code.tip import find_definitions, find_uses, scannable, spellings_of
from commitkg.ingest.link.symbols.constants import resolve_constants
from commitkg.ingest.schema import Tip

# A path, its text, and the flags that it defines, with their defaults.
FLAGS = [
    ("a.c", 'char *v = getenv("WICK_DEBUG");', {"WICK_DEBUG": None}),
    ("a.cpp", 'auto v = os::GetEnvVar("WICK_OIL");', {"WICK_OIL": None}),
    ("a.c", 'if (wick_env_bool("WICK_FAST", 1))', {"WICK_FAST": "1"}),
    ("a.h", '#define DIR_ENV "WICK_DIR"\nchar *d = getenv(DIR_ENV);', {"WICK_DIR": None}),
    ("a.py", 'os.environ.get("WICK_A", "x")', {"WICK_A": "x"}),
    ("a.py", 'print(os.environ["WICK_B"])', {"WICK_B": None}),
    ("a.py", 'from os import environ; environ.get("WICK_C")', {"WICK_C": None}),
    ("a.go", 'v, ok := os.LookupEnv("WICK_GO")', {"WICK_GO": None}),
    ("a.rs", 'let v = env::var("WICK_RS");', {"WICK_RS": None}),
    ("a.ts", "const port = process.env.WICK_PORT ?? 80;", {"WICK_PORT": "80"}),
    ("A.java", 'int n = Integer.getInteger("wick.threads", 4);', {"wick.threads": "4"}),
    ("f.h", 'knob(size_t, POOL_SIZE, 8 * Mi, /* big */ \\\n  "Help") \\', {"POOL_SIZE": "8 * Mi"}),
    ("f.hpp", 'knob(cstring, LOG_FILE, "", "Help")', {"LOG_FILE": '""'}),
    ("a.cc", 'DEFINE_int32(\n    max_wicks, 3,\n    "Help");', {"--max_wicks": "3"}),
    ("a.cc", 'ABSL_FLAG(bool, dry_run, false, "Help");', {"--dry_run": "false"}),
    ("a.h", "  WICKOPT(WICKOPT_COLOUR, TYPE_LONG, 7),", {"WICKOPT_COLOUR": None}),
    ("a.cc", '{"max_flames",\n {offsetof(Options, max_flames), kInt}},', {"max_flames": None}),
    ("a.c", 'createIntConfig("max-glow", NULL, 0, 9, lamp.max_glow, 5, NULL),', {"max-glow": "5"}),
    ("a.c", 'addBoolOption("is-lit", "is-on", lamp.lit , 0),', {"is-lit": "0", "is-on": "0"}),
    ("config.c", 'if (!strcasecmp(argv[0], "max-glow"))', {"max-glow": None}),
    ("config.c", '  {"max-glow", NULL, &lamp.max_glow, 1},', {"max-glow": None}),
    ("shell.c", 'if (!strcasecmp(argv[0], "quit"))', {}),
    ("a.py", 'app.config["OIL"] + settings.get("WICKS", 2)', {"OIL": None, "WICKS": "2"}),
    ("a.py", 'click.Option(\n    ["--dim/--no-dim"],', {"--dim": None}),
    ("a.c", 'wick_config_get_bool(repo, "lamp.lit", &lit);', {"lamp.lit": None}),
    ("a.c", 'if (!strcmp(var, "lamp.shade"))', {"lamp.shade": None}),
    (
        "LampConfig.java",
        'static final String OIL_CONFIG = "oil.ms";\nstatic final int OIL_DEFAULT = 500;\n'
        "def.define(OIL_CONFIG,\n  Type.INT,\n  OIL_DEFAULT,\n  Importance.LOW, DOC)",
        {"oil.ms": "500"},
    ),
    (
        "Lamp.scala",
        'val Glow = 2\nval GlowProp = "glow"\n.define(GlowProp, INT, Defaults.Glow, HIGH, Doc)',
        {"glow": "2"},
    ),
    ("A.java", '.define("lamp.id", STRING, Importance.HIGH, DOC)', {"lamp.id": None}),
    ("A.java", 'Options.key("lamp.size")\n .intType()\n .defaultValue(9);', {"lamp.size": "9"}),
    ("a.c", '{"dim-light", no_argument, 0, 1},', {"--dim-light": None}),
    ("a.c", '{"d", "dim", FALSE},', {"--dim": None}),
    ("a.c", "OPT_BOOL('q', \"quiet\", &quiet, help),", {"--quiet": None}),
    ("a.c", 'if (!strcmp(argv[i], "--no-smoke"))', {"--no-smoke": None}),
    ("a.py", 'p.add_argument("-j", "--jobs", type=int, default=2)', {"--jobs": "2"}),
    ("a.py", '@click.option("--loud", is_flag=True)', {"--loud": None}),
    ("a.js", "program.option('-d, --dim <n>', 'help')", {"--dim": None}),
    ("A.java", 'parser.accepts("from-start", "Help")', {"--from-start": None}),
    ("A.java", 'p.accepts("max", "(n)")\n.withArg()\n.defaultsTo(8);', {"--max": "8"}),
    ("a.go", 'flag.IntVar(&n, "wicks", 3, "help")', {"--wicks": "3"}),
    ("a.go", 'cmd.Flags().StringP("out", "o", "-", "help")', {"--out": "-"}),
    ("a.go", 'a.Flag("lamp.file", "x").\n\tDefault("l.yml").String()', {"--lamp.file": "l.yml"}),
    ("a.rs", 'Arg::new("x").long("dry-run")', {"--dry-run": None}),
    ("a.rs", '.arg(flag("no-soot", "Help"))', {"--no-soot": None}),
    ("a.rs", "#[arg(short, long, default_value_t = 4)]\nmax_jobs: u8,", {"--max-jobs": "4"}),
    ("CMakeLists.txt", 'option(USE_OIL "Burn (oil)"\n  ON)', {"USE_OIL": "ON"}),
    ("x.cmake", 'set(WICK_DIR "lib" CACHE PATH "Help")', {"WICK_DIR": "lib"}),
    ("configure.ac", 'AC_DEFINE([USE_GAS], 1, [x])', {"USE_GAS": None}),
    ("configure.ac", "AS_HELP_STRING([--with-gas=DIR],[x])", {"--with-gas": None}),
    ("meson.options", "option('gas', type: 'boolean', value: true)", {"gas": "true"}),
    ("Makefile", "WICKS ?= 2 # why\nifdef NO_GAS\nendif", {"WICKS": "2", "NO_GAS": None}),
    ("Cargo.toml", 'keywords = ["x"]\n[features]\nfast-burn = ["dep:oil"]', {"fast-burn": None}),
    ("a.c", '// getenv("WICK_OLD")\n * getenv("WICK_DOC")\ngetenv("HOME");', {}),
    ("a.py", 'os.environ["WICK_SET"] = "1"', {}),
    ("a.py", 'def app(environ): environ["WICK_PEER"], request.environ.get("WICK_HOST")', {}),
    ("A.java", 'static final String FILE = "lamp.txt";', {}),
    ("x.cmake", 'set(SEEN TRUE CACHE BOOL "Help" FORCE)', {}),
    ("tests/a.c", 'getenv("WICK_TEST");', {}),
    ("third_party/z/a.c", 'getenv("ZIP_OPTS");', {}),
]  # fmt: skip

APIS = [
    ("lamp.def", "LIBRARY lamp\nEXPORTS\nlampLight\nlampDim @2", {"lampLight", "lampDim"}),
    ("lamp.map.in", "v1 {\nglobal:\n  lampOn;\n  dim*;\nlocal:\n  *;\n};", {"lampOn", "dim"}),
    ("src/a.h", "LAMP_EXPORT const char *\nlamp_name(void);\nint helper(void);", {"lamp_name"}),
    ("src/a.h", "status_t LAMP_API lamp_init(\n  int n);", {"lamp_init"}),
    ("include/a.h", "int lamp_dim(int a,\n  int b);\ntypedef int (*cb)(int);", {"lamp_dim"}),
    ("src/a.h", "LAMP_API lamp_t (LAMP_CALL *maker)(int n);", set()),
    ("src/a.h", "void *LAMP_API_FUNC(lamp_fill)(int n);", {"lamp_fill"}),
    ("a.c", "EXPORT_SYMBOL_GPL(lamp_probe);", {"lamp_probe"}),
    ("a.go", "func NewLamp() *Lamp {\nfunc newWick() {", {"NewLamp"}),
    ("include/internal/a.h", "int lamp_secret(void);", set()),
]  # fmt: skip


def scan(files):
    texts = pl.DataFrame(list(files.items()), ["path", "text"], orient="row").cast(str)
    defined = find_definitions(texts)
    return pl.concat([defined, find_uses(texts, spellings_of(defined))]).sort(pl.all())


def defined(path, text, kind):
    return resolved(scan({path: text}).filter(relation="defines"), kind)


def resolved(rows, kind):
    rows = (
        resolve_constants(rows.with_columns(seq=0, repository=0)).filter(kind=kind).sort("default")
    )
    return dict(rows.select("name", "default").rows())


@pytest.mark.parametrize(("path", "text", "flags"), FLAGS)
def test_flags_in_a_diff(path, text, flags):
    patch = "@@ -0,0 +1 @@\n" + "".join(f"+{line}\n" for line in text.split("\n"))
    patches = pl.DataFrame({"key": ["k"], "path": [path], "patch": [patch]})
    assert resolved(scan_patches(patches)["definitions"], "flag") == flags


@pytest.mark.parametrize(("path", "text", "flags"), [c for c in FLAGS if "'--" not in str(c[2])])
def test_flags_at_the_tip(path, text, flags):
    assert defined(path, text, "flag") == flags


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", '"""Try os.getenv("WICK_A")."""\nos.getenv("WICK_OIL")  # os.getenv("WICK_B")'),
        (
            "a.py",
            'def f():\n    """So:\n\n    config["WICK_A"]\n    """\n    os.getenv("WICK_OIL")',
        ),
        ("a.c", '/*\n  getenv("WICK_A")\n*/\nf("//", getenv("WICK_OIL")); // getenv("WICK_B")'),
    ],
)
def test_an_example_in_a_comment_at_the_tip_is_no_flag(path, text):
    assert defined(path, text, "flag") == {"WICK_OIL": None}


@pytest.mark.parametrize(("path", "text", "apis"), APIS)
def test_apis_in_a_diff(path, text, apis):
    patch = "@@ -0,0 +1 @@\n" + "".join(f"+{line}\r\n" for line in text.split("\n"))
    patches = pl.DataFrame({"key": ["k"], "path": [path], "patch": [patch]})
    assert set(resolved(scan_patches(patches)["definitions"], "api")) == apis


def test_a_use_is_a_whole_word_or_the_flags_constant():
    tip = scan(
        {
            "a.h": '#define OIL_ENV "WICK_OIL"\ngetenv("WICK_OIL_MAX");',
            "longer.c": "é = WICK_OIL_MAX",
            "constant.c": "puts(OIL_ENV);",
            "tests/b.c": "WICK_OIL",
            "other.c": "NO_WICK_OIL; WICK_OILY;",
        }
    )
    uses = tip.filter(pl.col("path") != "a.h", relation="uses")
    assert set(uses.select("path", "name").rows()) == {
        ("longer.c", "WICK_OIL_MAX"),
        ("constant.c", "WICK_OIL"),
        ("tests/b.c", "WICK_OIL"),
    }


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("b.c", '/* WICK_OIL\n WICK_OIL */\nf("http://x", WICK_OIL); // WICK_OIL\n', [3]),
        ("b.py", 'def f():\n    """WICK_OIL\n    """\n    g("#", WICK_OIL)  # WICK_OIL', [4]),
        ("b.go", "s := `\n// WICK_OIL`\n// WICK_OIL", [2]),
        ("b.rs", "fn f<'a>() {} // WICK_OIL'\nWICK_OIL", [2]),
        ("CMakeLists.txt", "# WICK_OIL\nif(WICK_OIL)", [2]),
    ],
)
def test_a_comment_is_no_use(path, text, lines):
    tip = scan({"a.c": 'getenv("WICK_OIL");', path: text})
    assert tip.filter(path=path, relation="uses")["line"].to_list() == lines


def test_only_the_projects_own_code_is_read():
    paths = pl.DataFrame({"path": ["a.c", "tests/a.c", "docs/a.c", "vendor/a.go", "a.png"]})
    assert paths.filter(scannable(pl.col("path")))["path"].to_list() == ["a.c", "tests/a.c"]


def test_no_files():
    assert scan({}).schema == pl.Schema(Tip.COLUMNS)


@given(st.sampled_from(FLAGS + APIS), st.text(), st.integers(0, 60))
def test_damaged_text_adds_what_it_would_remove(case, noise, cut):
    path, text, _ = case
    lines = (text[:cut] + noise + text[cut:]).split("\n")
    patches = [
        ("k", path, "@@ -1 +1 @@\n" + "".join(f"{sign}{line}\n" for line in lines)) for sign in "+-"
    ]
    added, removed = (
        scan_patches(pl.DataFrame([row], ["key", "path", "patch"], orient="row"))["definitions"]
        for row in patches
    )
    assert set(added.rows()) == set(removed.with_columns(-pl.col("count")).rows())
