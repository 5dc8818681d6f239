import pytest

from commitkg.ingest.config import Config
from commitkg.ingest.language import extract

SHA, OTHER = "3f9c2ab41d", "77aa01bc"
ID, OLD_ID = "I" + "ab12" * 10, "I" + "cd34" * 10


def names(text, kind, **options):
    return list(dict.fromkeys(e.name for e in extract(text, **options) if e.kind == kind))


def actions(text, *kinds):
    return {e.name: e.action for e in extract(text) if e.kind in kinds and e.action}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("OIL-12 - Trim the wick (#34)", ["OIL-12", "#34"]),
        ("WICK #304112 - Trim", ["WICK-304112"]),
        ("oil-1234; trim the wick", ["OIL-1234"]),
        ("Guard against cve-2031-12345, see gh-77", ["CVE-2031-12345", "#77"]),
        ("See acme/wick#9 and merge request !41", ["acme/wick#9", "!41"]),
        ("Fixes https://github.com/acme/lamp/issues/5.", ["#5"]),
        ("Upstream has https://github.com/acme/wick/pull/6", ["acme/wick#6"]),
        ("Trim (#40)\n\nSee https://github.com/acme/wick/pull/9000", ["#40", "acme/wick#9000"]),
        ("Trim (#40)\n\nSee https://github.com/acme/lamp/pull/38", ["#40", "#38"]),
        ("https://jira.example/browse/OIL-77", ["OIL-77"]),
        ("https://bugs.example/show_bug.cgi?id=4411 and bug 5522", ["#4411", "#5522"]),
        ("Use SHA-256, UTF-8 and RFC-7231 with gcc-12", []),
        ("Follow PEP-440, PEP 8, JEP-286, JSR-305, CWE-79 and KIP-500", ["KIP-500"]),
        ("PEP 484: add types", []),
        ("Fixes AB#1234 and ab#123456 (#1234)", ["AB#1234", "AB#123456", "#1234"]),
        ("Merged PR 7: Trim\n\nRelated work items: #7", ["!7", "#7"]),
        ("Merge branch 'feature/OIL-12_OIL-7_trim' into 'main'", ["OIL-12", "OIL-7"]),
        ("Merge pull request #3 from ada/trim_OIL-12-404-page", ["#3", "OIL-12"]),
        ("Merged in ada-OIL-12.trim (pull request #3)", ["OIL-12", "#3"]),
        ("Merge branch 'UTF-16_RELEASE-2024'", []),
        ("OIL-12_trim_the_wick", ["OIL-12"]),
        ("Trim\n\nCloses OIL-7, OIL-8. It fixes UTF-8 too.", ["OIL-7", "OIL-8"]),
        (
            "See acme/home/lamps/wick!4 and acme/home/oil#5",
            ["acme/home/lamps/wick!4", "acme/home/oil#5"],
        ),
        ("See src/lamp/wick.py#12 and src/lamp/Makefile#3", []),
        ("Fixes https://gitlab.example/a/b/c/-/merge_requests/5", ["!5"]),
        ("Change the colour from #333 to #123456, with a 1px solid #999", []),
        ("Use #666 for borders, and color: #102030;", []),
        ("Fix the background colour (#333)\n\nThe colour was off, see #444", ["#333", "#444"]),
        ("color: #123 is fixed", ["#123"]),
        ("Add ML-KEM-768, SHAKE-256, RS-232 and WCAG-21", []),
        ("Bump\n<details>\n<summary>Commits</summary>\nFix #8, LIB-12</details> #5", ["#5"]),
        ("Bump (#4)\n<details>\n<summary>far/lib\n(lib)</summary>\n\n- Fix #8", ["#4"]),
        ("Update lib\n\nUpstream changes:\n\n - Fix #8\n - LIB-12\n\nFixes #5", ["#5"]),
        ("Sync wick.cpp#12 for test #3 and CL#1234567", []),
    ],
)
def test_tickets(text, expected):
    assert names(text, "ticket") == expected


def test_a_ticket_is_fixed_or_only_referred_to():
    text = "Fixes #1, #2 and OIL-30\nSee #4\nThis does not fix #5\nPartially fixes #6"
    assert actions(text, "ticket") == dict.fromkeys(["#1", "#2", "OIL-30"], "fixes")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Split ./src/wick.c:12 and lamp.h#3.", ["src/wick.c", "lamp.h"]),
        ("Makefile: install .gitignore, README", ["Makefile", ".gitignore", "README"]),
        ("Move wick.c/lamp.c, describe lamp_on.3", ["wick.c", "lamp.c", "lamp_on.3"]),
        (r"Update NEWS and src\wick.c, BREAKING CHANGES", ["NEWS", r"src\wick.c"]),
        ("Tidy src/, *.c, https://x.example/a.html, Node.js, e.g. POSIX.1-2008", []),
        ("P.S. Cache ~/.lamp.d/wicks", []),
    ],
)
def test_files(text, expected):
    assert names(text, "file") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Honour --no-smoke=1 and -pedantic, not -v", ["--no-smoke", "-pedantic"]),
        ("Build with -DWITH_WICK=ON and $CFLAGS", ["WITH_WICK", "CFLAGS"]),
        ("Link -lwick, and pass -logtofile=true", ["-logtofile"]),
        ("Check wick.max.length.bytes first", ["wick.max.length.bytes"]),
        ("Read the LAMP_COLOUR environment variable", ["LAMP_COLOUR"]),
        ("Document the `wick_length` option", ["wick_length"]),
        ("Document the ``wick_length`` setting", ["wick_length"]),
        ("Wait if env.LAMP_WICK is set", ["LAMP_WICK"]),
        ("Check __riscv64__, and pass -m32 but not -qZ", ["__riscv64__", "-m32"]),
        ("Default wick-max-burn-timeout for one-by-one trimming", ["wick-max-burn-timeout"]),
        ("Import the lamp.wick.trim module from lamp.example.org.nz", []),
        ("Rework LAMP_*_FLAGS", []),
        ("Introduce LAMP_ENOENT", []),
        ("Return LAMP_STATUS_ERROR when it is dark", []),
        ("A system-wide setting sets SO_LINGER from wick.cgi", []),
        ("Move org.example.lamp to github.com", []),
        ("Notes\n-trim the wick\n-Lamp.java", []),
    ],
)
def test_flags(text, expected):
    assert names(text, "flag") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call Lamp::light() before Wick#trim", ["Lamp::light", "Wick#trim"]),
        ("Fix a leak in lampCreateWick and lamp_free_wick", ["lampCreateWick", "lamp_free_wick"]),
        ("Avoid sscanf, and retry open(2)", ["sscanf", "open"]),
        ("Forgot to call freewicks, and console.warn is noisy", ["freewicks", "console.warn"]),
        ("Change 12 by zq9@zq9_get_desk on 2031/01/02", []),
        ("Closes #4 from zq9/OIL-30-lamp_free_wick", []),
        ("Fix org.example.LampTest.testCreateWick with lampFFT", []),
        ("bump(wick): 1.2", []),
        ("Avoid malloc and free, and give Wick a hashCode", ["malloc", "free", "hashCode"]),
        ("Use Lamp#wickCount, since wickCount is quick", ["Lamp#wickCount", "wickCount"]),
        ("Document the lampGetXXX APIs", []),
        ("Mend the test_wick function and wick_[gs]et()", ["test_wick"]),
        ("Shrink lampEvent_t and the wickCount field of LampManager", []),
        ("fix(wick): keep file(s) in graphs(on some systems)", []),
    ],
)
def test_apis(text, expected):
    assert names(text, "api") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Add --dim and --warm options", {"--dim": "adds", "--warm": "adds"}),
        ("1.Remove USE_OIL and\nUSE_GAS", {"USE_OIL": "removes", "USE_GAS": "removes"}),
        ("The --dim option has been removed", {"--dim": "removes"}),
        ("Rename the env var OIL_A to GAS_B", {"OIL_A": "renames-from", "GAS_B": "renames-to"}),
        ("USE_OIL -> USE_GAS", {"USE_OIL": "renames-from", "USE_GAS": "renames-to"}),
        ("Enable USE_OIL by default", {"USE_OIL": "changes-default"}),
        ("Add an option to dim the lamp\n\nRun it with --dim.", {"--dim": "adds"}),
        ('Revert "Add USE_OIL"', {"USE_OIL": "removes"}),
        ("Add lampLight()", {"lampLight": "adds"}),
        ("Fixed lampOn() and added lampOff()", {"lampOff": "adds"}),
        ("Replace lampOn() with lampOff(), and remove a lampDim() call", {}),
        ("Add support for --dim, and add colour support for --warm", {"--dim": "adds"}),
        (
            "Rename the USE_OIL knob to USE_GAS",
            {"USE_OIL": "renames-from", "USE_GAS": "renames-to"},
        ),
        ("Rename that switch to --dim", {"--dim": "renames-to"}),
        ("lamp: support --dim, define USE_OIL", {"--dim": "adds", "USE_OIL": "adds"}),
        ("--dim is now supported", {"--dim": "adds"}),
        ("--dim option for lamps", {"--dim": "adds"}),
        ("Burn oil. This can be disabled with USE_OIL=0", {"USE_OIL": "adds"}),
        ("Allow dimming\n\nUse --dim or --warm, like --old", {"--dim": "adds"}),
        ("Allow dimming, controlled by --dim and --warm", {"--dim": "adds", "--warm": "adds"}),
        ("Drop a stale option\n\nNothing reads USE_OIL", {"USE_OIL": "removes"}),
        ("--dim: remove", {"--dim": "removes"}),
        ("Trim and reduce USE_OIL to 50", {"USE_OIL": "changes-default"}),
        ("Enable USE_OIL to choose the fuel", {}),
        ("Some lamps do not support the --dim option", {}),
        ("Add --dim to the manual, and remove --warm from an example", {}),
        ("Speed up lamp add --all", {}),
        ("fix(add): --dim", {}),
        ("Add an option to dim\n\nTest Plan: run with --warm", {}),
        ("lamp-cli --dim", {"--dim": "adds"}),
        ("Make USE_OIL a build option", {"USE_OIL": "adds"}),
        ("Add options:\n1. --dim: less\n2. --warm: more", {"--dim": "adds", "--warm": "adds"}),
        ("Remove all traces of USE_OIL", {"USE_OIL": "removes"}),
        (f"Mend {SHA} (lamp: add --dim, 2031-01-02)", {}),
        ("Add a test for --dim", {}),
        ("Don't add the --dim flag, and do not remove USE_OIL", {}),
        ("USE_OIL will be removed later", {}),
        ("docs: add --dim", {}),
        ("bash-completion: add the missing --dim option", {}),
        ("Add --dim and --warm to the man page", {}),
        ("Add a --dim option, which is like passing the level via --level", {"--dim": "adds"}),
        ("Add a gentle mode to --dim", {}),
        ("Introduce --dim and deprecate --warm", {"--dim": "adds"}),
        ("Support repeated --dim flags, and support --warm with --all", {}),
        ("Mend the wick. Additionally, the level can be set via --dim", {}),
        ("Mend what broke when #12 added --dim", {}),
        ("Unable to change the USE_OIL default", {}),
        ("Tidy up\n\n-remove switch USE_OIL", {"USE_OIL": "removes"}),
        ('LAN-12 - Revert "LAN-11 - Remove USE_OIL"', {"USE_OIL": "adds"}),
        ('Revert "Revert "Add USE_OIL""', {"USE_OIL": "adds"}),
        ("lamp: s/USE_OIL/USE_GAS/", {"USE_OIL": "renames-from", "USE_GAS": "renames-to"}),
        (
            "Rename --dim to --low, and --warm to --red",
            dict.fromkeys(["--dim", "--warm"], "renames-from")
            | dict.fromkeys(["--low", "--red"], "renames-to"),
        ),
        ("lamp: initial --dim support", {"--dim": "adds"}),
        ("Add a gas burner behind USE_GAS", {"USE_GAS": "adds"}),
        ("Supports the -d/--dim feature", {"--dim": "adds"}),
        ("Add preliminary support for --dim", {"--dim": "adds"}),
        ("Limit the glow, controlled by USE_OIL", {"USE_OIL": "adds"}),
        ("lamp: read the level from USE_OIL", {"USE_OIL": "adds"}),
        ("Tidy. --dim and --warm were removed.", {"--dim": "removes", "--warm": "removes"}),
        ("Tidy. No need for the USE_OIL variable", {"USE_OIL": "removes"}),
        ("Rename option to --dim", {"--dim": "renames-to"}),
        ("The option is now called --dim", {"--dim": "renames-to"}),
        ("Add --dim to the --help output", {}),
        ("Add --dim to zsh completion", {}),
        ("Add --dim bash completion", {}),
        ("The --dim flag is removed in favour of the dial", {"--dim": "removes"}),
        ("LAN-12 Default USE_OIL to 0", {"USE_OIL": "changes-default"}),
    ],
)
def test_what_happens_to_a_name(text, expected):
    assert actions(text, "flag", "api") == expected


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Change the default of wick.max.length.bytes from 4 to 64", "64"),
        ("Add USE_OIL. It is off by default.", "off"),
        ("Set USE_OIL=1 to burn it. The default is 0", "0"),
        ("Disable USE_OIL", "false"),
        ("Set USE_OIL=1 to burn it", None),
    ],
)
def test_defaults(text, value):
    assert [e.value for e in extract(text) if e.kind == "flag"] == [value]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n\nLit-by: Ana Ruiz <a@x.org>", [("Ana Ruiz", "lit-by", "a@x.org")]),
        (
            "x\n\nReviewers: Ana Ruiz <a@x.org>, Per\n Ek <p@x.org>, zq9",
            [
                ("Ana Ruiz", "reviewers", "a@x.org"),
                ("Per Ek", "reviewers", "p@x.org"),
                ("zq9", "reviewers", None),
            ],
        ),
        ("x\r\n\r\nReported-by: zq9 on github\r\n", [("zq9", "reported-by", None)]),
        ("Trim; reviewed by Ana Ruiz", [("Ana Ruiz", "reviewed-by", None)]),
        (
            "Trim (ana ruiz via zq)",
            [("ana ruiz", "contributed-by", None), ("zq", "committed-by", None)],
        ),
        ("x\n\nAcked-by: Ruiz, Ana <a@x.org>", [("Ruiz, Ana", "acked-by", "a@x.org")]),
        (
            "Trim (zqruiz)\n\ngit-svn-id: https://svn.example/repos/asf/lamp@1",
            [("zqruiz", "committed-by", None)],
        ),
        ("Trim; reviewed by Stone Okonkwo", [("Stone Okonkwo", "reviewed-by", None)]),
        ("Peter Okonkwo found it", [("Peter Okonkwo", "mentioned", None)]),
        ("Thanks to @zq9, use @Override", [("zq9", "mentioned", None)]),
        ("Change 12 by zq9@desk on 2031/01/02", [("zq9", "perforce-author", None)]),
        ("Found by Coverity with Visual Studio\n\nSigned-off-by: sync[bot] <b@x.org>", []),
        ("chore: bump wick@1.2.3\n\nTested-by: running the tests", []),
    ],
)
def test_people(text, expected):
    assert [(e.name, e.role, e.value) for e in extract(text) if e.kind == "person"] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f'Revert "Trim"\n\nThis reverts commit {SHA}.', {"Trim": "reverts", SHA: "reverts"}),
        (f"Reverts {SHA} and\n{OTHER}", {SHA: "reverts", OTHER: "reverts"}),
        ('Reland "Trim"', {"Trim": "relands"}),
        (f"x\n\n(cherry picked from commit {SHA})", {SHA: "cherry-picks"}),
        (f'x\n\nFixes: {SHA} ("Trim")', {SHA: "fixes"}),
        ("Back out changelist 1234567", {"1234567": "reverts"}),
        ("Re-submit CL#1234567", {"1234567": "relands"}),
        ('x\n\n[git-p4: depot-paths = "//d/": change = 88]', {"88": "is"}),
        (f"x\n\nChange-Id: {OLD_ID}\n\nChange-Id: {ID}", {ID: "is"}),
        (f"We should not revert {SHA}\n\n[acme/lamp commit: {OTHER}]", {}),
    ],
)
def test_other_commits(text, expected):
    assert actions(text, "commit", "subject", "changelist", "change-id") == expected


def test_a_quoted_log_speaks_of_other_commits():
    text = (
        f"Squash\n\ncommit {SHA}\nAuthor: Ana Ruiz <a@x.org>\nDate:   today\n\n"
        f"    This reverts commit {OTHER}.\n\n    Change-Id: {OLD_ID}\n\n"
        "Change 77 by zq9@desk on 2031/01/02\n\n\tTrim\n\nAcked-by: Per Ek <p@x.org>"
    )
    assert actions(text, "commit", "changelist", "change-id") == {}
    assert {e.name: e.role for e in extract(text) if e.role} == {
        "Ana Ruiz": "mentioned",
        "zq9": "mentioned",
        "Per Ek": "acked-by",
    }


def test_further_kinds():
    text = "Fix test_wick on gfx1010\n\nhttps://rb.example/r/12/diff\n... //d/a b.c#4 edit"
    assert [(e.kind, e.name) for e in extract(text)] == [
        ("test", "test_wick"),
        ("hardware", "gfx1010"),
        ("review", "https://rb.example/r/12"),
        ("depot", "//d/a b.c"),
    ]


def test_users_trackers_kinds_and_ignore_lists():
    config = Config(
        trackers={"RT": r"rt#(\d+)"}, kinds={"board": r"board-\w+"}, ignore={"flag": ("--tmp*",)}
    )
    found = extract("Fixes rt#12 on board-k2 with --tmp-dir and --dim", config=config)
    assert [(e.kind, e.name, e.action) for e in found] == [
        ("ticket", "RT-12", "fixes"),
        ("board", "board-k2", None),
        ("flag", "--dim", None),
    ]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("<!--wick-bot start-->", []),
        ("const double y = -wick::height(n);", [("api", "wick::height")]),
        ("wick.c(1893): warning about a conversion", [("file", "wick.c")]),
    ],
)
def test_pasted_markup_and_compiler_output(text, found):
    assert [(entity.kind, entity.name) for entity in extract(text)] == found


@pytest.mark.parametrize("text", ["Add the flag FOO_BAR", "Add FOO_BAR to control the wick"])
def test_words_that_say_so_make_any_upper_case_name_a_flag(text):
    assert [(e.kind, e.name, e.action) for e in extract(text)] == [("flag", "FOO_BAR", "adds")]


def test_only_the_first_of_many_revert_prefixes_reads_a_footer():
    found = extract("Revert: " * 20_000 + "\n\nRefs: 1a2b3c4d")
    assert [(e.name, e.action) for e in found if e.kind == "commit"] == [("1a2b3c4d", "reverts")]
