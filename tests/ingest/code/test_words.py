import polars as pl
import pytest

from commitkg.ingest.code.words import edited_words, tip_words


def counts(table):
    return dict(table.select("words", "counts").explode("words", "counts").rows())


def edited(path, patch):
    return counts(edited_words(pl.DataFrame({"key": "k", "path": path, "patch": patch})))


@pytest.mark.parametrize(
    ("path", "line", "words"),
    [
        ("a.c", '  {"wick-size", 1, OPT_WICK},', {'"wick-size"', "OPT_WICK"}),
        ("a.c", '  x = getenv("WICK_LOG"); // not OIL_LOG', {"WICK_LOG", "WICK_LOG?"}),
        ("a.c", "static char *lamp_on(void)", {"lamp_on()"}),
        ("a.c", "  return lamp_on();", set()),
        ("a.c", " * Reads WICK_LOG", set()),
        ("a.c", "READ_ENV_INT(debug, WICK_LOG, 0);", {"WICK_LOG", "WICK_LOG?", "READ_ENV_INT"}),
        ("bin/lamp", "ls $SHADE_TINT", {"SHADE_TINT", "SHADE_TINT?"}),
        ("a.c", "#ifdef WICK_LOG", {"WICK_LOG", "WICK_LOG?"}),
        ("a.go", '\tGlow int `yaml:"max_glow,omitempty"`', {'"max_glow"'}),
        ("a.go", "func (l *Lamp) Dim() {", {"Dim()"}),
        ("a.js", "  .option('-g, --glow <n>', 'How bright')", {"--glow"}),
        ("a.ts", "  maxGlow?: number", {"maxGlow:"}),
        ("a.rs", "    pub max_glow: u8,", {"max_glow:"}),
        ("a.py", "def trim(self):  # --sharp", {"trim()"}),
        ("run.sh", "  --dry-run) echo ;;", {"--dry-run", "--dry-run?"}),
        ("run.sh", "ls --dry-run $SHADE_TINT", {"--dry-run", "SHADE_TINT", "SHADE_TINT?"}),
        ("testdata/a.c", "WICK_LOG", set()),
        ("vendor/a.c", "WICK_LOG", set()),
        ("README.md", "WICK_LOG", set()),
    ],
)
def test_which_words_count(path, line, words):
    assert set(edited(path, f"@@ -0,0 +1 @@ IN_HEADER\n+{line}\r\n")) == words


def test_counts_are_net():
    patch = "@@ -1,2 +1 @@\n-A_B + C_D\n-C_D\n+A_B\n@@ -9,0 +9 @@\n+E_F\n"
    assert edited("a.c", patch) == {"C_D": -2, "E_F": 1}


def test_the_tip_also_counts_names_that_are_only_used():
    texts = pl.DataFrame({"path": "a.c", "text": "  x = lampOn(A_B, A_B); /* lamp_off */\n"})
    assert counts(tip_words(texts)) == {"lampOn(": 1, "A_B": 2}
