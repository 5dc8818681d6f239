from textwrap import dedent

import polars as pl
import pytest

from commitkg.ingest.code.apis.differences import api_differences
from commitkg.ingest.code.readers import reader_of, resolve
from commitkg.ingest.code.structure.parse import parse
from commitkg.ingest.code.structure.tree import READERS

MANIFESTS = {
    "package.json": '{"name": "lamp", "main": "index.ts"}',
    "Cargo.toml": '[package]\nname = "lamp"',
    "go.mod": "module example.org/lamp",
}
PATHS = {
    "c": "include/lamp/lamp.h", "cpp": "include/lamp/lamp.hpp", "go": "lamp.go",
    "java": "Lamp.java", "py": "lamp/__init__.py", "rs": "src/lib.rs", "ts": "index.ts",
}  # fmt: skip


def tree(files):
    def outline(path, text):
        reader = READERS[pl.select(reader_of(pl.lit(path))).item()]
        return parse(reader, dedent(text).encode()).outline

    return resolve(("", path, outline(path, text)) for path, text in (MANIFESTS | files).items())


def differences(old, new):
    return api_differences(tree(old), tree(new))["name", "what", "breaks"].rows()


def in_one_file(language, text):
    forms = {"go": "package lamp\n{}", "java": "public class Lamp {{ {} }}"}
    return {PATHS[language]: forms.get(language, "{}").format(text) + "\n"}


@pytest.mark.parametrize(
    ("language", "old", "new", "breaks"),
    [
        ("py", "def f(a): ...", "def f(a, b=1): ...", False),
        ("py", "def f(a): ...", "def f(a, *, b): ...", True),
        ("py", "def f(a): ...", "def f(b): ...", True),
        ("py", "def f(a, b=1): ...", "def f(a, c=0, b=1): ...", True),
        ("py", "def f(a=1): ...", "def f(*, a=1): ...", True),
        ("py", "def f(a=1): ...", "def f(a): ...", True),
        ("py", "def f(a=1): ...", "def f(a=2): ...", False),
        ("py", "def f(**more): ...", "def f(): ...", True),
        ("py", "def f(*, a=1, **more): ...", "def f(**more): ...", None),
        ("py", "def f(): ...", "async def f(): ...", True),
        ("c", "int f(int a);", "int f(int a, int b);", True),
        ("c", "int f(char *a);", "int f(const char *a);", False),
        ("c", "void f(void);", "int f(void);", False),
        ("c", "\nLAMP_EXTERN(int) f(int a);", "\nLAMP_EXTERN(int) f(long a);", True),
        ("cpp", "int f(int a);", "int f(int a, int b = 0);", False),
        ("go", "func F(a int) {}", "func F(a string) {}", True),
        ("go", "func F() int {}", "func F() (int, error) {}", True),
        ("go", "func F(a int) {}", "func F(a int, more ...Option) {}", False),
        ("java", "public void f() {}", "public void f() {} public void f(int a) {}", False),
        ("java", "public void f() {} public void f(int a) {}", "public void f() {}", True),
        ("java", "public static void f() {}", "public void f() {}", True),
        ("java", "public void f() {}", "public void f() throws Oops {}", None),
        ("rs", "pub fn f(a: u8) {}", "pub fn f(a: u16) {}", True),
        ("rs", "pub fn f(a: &str) {}", "pub fn f(a: impl AsRef<str>) {}", None),
        ("rs", "pub unsafe fn f() {}", "pub fn f() {}", False),
        ("ts", "export function f(a: A) {}", "export function f(a: A, b?: B) {}", False),
        ("ts", "export function f(a: A) {}", "export function f(a: A | B) {}", False),
        ("ts", "export function f(a: A) {}", "export function f(a: B) {}", None),
        ("ts", "export function f(a?: A) {}", "export function f(a: A) {}", True),
    ],
)
def test_a_signature_is_judged_by_its_language(language, old, new, breaks):
    found = differences(in_one_file(language, old), in_one_file(language, new))
    assert [row[1:] for row in found] == [("changed", breaks)]


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        ("py", "def f(a, /, b='x'): ...", 'def f(c, /, b: str = "x") -> int: ...'),
        ("py", "def f(): ...", "def _g(): ...\nf = deprecated(_g)"),
        ("py", "def f(): ...", "from elsewhere import f"),
        ("py", "def f(): ...", "def __getattr__(name):\n    if name == 'f': ..."),
        ("py", "class A:\n    def __repr__(self): ...", "class A: ..."),
        ("c", "int f(unsigned int a, const int b);", "int f(unsigned count, int b);"),
        ("c", "int f(void);\nint g(void);", "#define f g\nint g(void);"),
        ("go", "func F(a, b interface{}) {}", "func F(one any, other any) {}"),
        ("java", "public void f(java.util.List a) {}", "public void f(final List b) {}"),
        ("java", "", "public Lamp() {} public String toString() {}"),
        ("rs", "pub fn f<'a>(a: &'a io::Error) {}", "pub fn f(mut b: &Error) {}"),
        (
            "rs",
            "pub struct A; impl A { pub fn f(a: A) -> Option<A> {} }",
            "pub struct A; impl A { pub fn f(a: Self) -> Option<Self> {} }",
        ),
        ("ts", "export function f(a: A) {}", "export const f = (b: A) => {}"),
        (
            "ts",
            "export namespace N { export type A = 1 }",
            "export namespace N { export type A = 1; interface B {} }",
        ),
    ],
)
def test_what_callers_cannot_notice_is_no_difference(language, old, new):
    assert differences(in_one_file(language, old), in_one_file(language, new)) == []


def test_a_class_stands_for_its_members():
    old = "class Wick:\n    def trim(self): ...\nclass Lamp:\n    def dim(self): ..."
    new = "class Oil:\n    def pour(self): ...\nclass Lamp:\n    def glow(self): ..."
    assert differences(in_one_file("py", old), in_one_file("py", new)) == [
        ("lamp.Lamp.dim", "removed", True),
        ("lamp.Lamp.glow", "added", False),
        ("lamp.Oil", "added", False),
        ("lamp.Wick", "removed", True),
    ]


def test_members_follow_inheritance():
    own = "class Light: ...\nclass Lamp(Light):\n    def dim(self): ..."
    moved = "class Light:\n    def dim(self): ...\nclass Lamp(Light): ..."
    cut = "class Light:\n    def dim(self): ...\nclass Lamp: ..."
    own, moved, cut = (in_one_file("py", text) for text in (own, moved, cut))
    assert differences(own, moved) == [("lamp.Light.dim", "added", False)]
    assert differences(moved, cut) == [("lamp.Lamp", "changed", True)]


def test_a_member_that_an_outside_base_may_have_is_not_said_to_break():
    old = in_one_file("py", "class Lamp(dict):\n    def get(self, key): ...")
    new = in_one_file("py", "class Lamp(dict): ...")
    assert differences(old, new) == [("lamp.Lamp.get", "removed", None)]


def test_a_function_that_moves_behind_its_export_stays():
    old = {"lamp/__init__.py": "from .a import f", "lamp/a.py": "def f(): ..."}
    new = {
        "lamp/__init__.py": "from .b import f",
        "lamp/a.py": "from .b import f",
        "lamp/b.py": "def f(): ...",
    }
    assert differences(old, new) == []


def test_only_what_entry_points_reach_counts():
    old = {"index.ts": "export { light } from './lamp'", "lamp.ts": "export function light() {}"}
    new = old | {
        "lamp.ts": "export function light() {}\nexport function forTests() {}",
        "playground/a/worker.ts": "export function startWorker() {}",
        "build.py": "#!/usr/bin/env python\ndef run(): ...",
    }
    assert differences(old, new) == []


def test_a_header_is_the_contract():
    header = {"include/lamp/lamp.h": "int dim(level_t level);\n"}
    old = header | {"lamp.c": "int dim(level_t level) {}\n"}
    assert differences(old, header | {"lamp.c": "int dim(int level) {}\n"}) == []


def test_a_library_that_was_copied_in_exports_nothing():
    old = {
        "CMakeLists.txt": 'install(FILES "${LIB}/lamp.h" DESTINATION include)',
        "lib/lamp.h": '#include "parts/wick.h"\nLAMP_API int light(void);\n',
    }
    new = old | {
        "lib/parts/wick.h": "LAMP_API int trim(void);\n",
        "lib/hash/hash.h": "HASH_API int hash(void);\n",
    }
    assert differences(old, new) == [("trim", "added", False)]


def test_a_crate_that_is_held_back_for_a_while_loses_nothing():
    code = {"src/lib.rs": "pub mod wick;\npub fn light() {}", "src/wick.rs": "pub fn trim() {}"}
    held_back = code | {"Cargo.toml": MANIFESTS["Cargo.toml"] + "\npublish = false"}
    rows = api_differences(tree(code), tree(held_back))
    assert rows["what", "path"].rows() == [(None, "src/lib.rs")]


def test_export_lists_and_kernel_exports_count():
    old = {"lamp.def": "EXPORTS\nlamp_on\n", "a.c": "int probe(void) {}\n"}
    new = {"lamp.def": "EXPORTS\nlamp_lit\n", "a.c": "int probe(void) {}\nEXPORT_SYMBOL(probe);\n"}
    assert differences(old, new) == [
        ("lamp_lit", "added", False),
        ("lamp_on", "removed", True),
        ("probe", "added", False),
    ]


def test_a_prototype_that_gains_an_export_macro_or_a_deprecation_is_no_difference():
    marked = "LAMP_API int light(void);\nLAMP_API int dim(void);\n"
    old = in_one_file("c", marked + "int trim(void);\nLAMP_API int pour(int);")
    late = '#define LAMP_DEPRECATED(why)\n\nLAMP_DEPRECATED("Use fill()") LAMP_API int pour(int);'
    assert differences(old, in_one_file("c", f"{marked}LAMP_API int trim(void);\n{late}")) == []


def test_a_library_that_is_copied_beside_the_installed_headers_is_not_public():
    files = {
        "lib/Makefile": "install:\n\tinstall lamp.h $(DESTDIR)$(includedir)\n",
        "lib/lamp.h": "LAMP_API int light(void);\n",
    }
    more = {"lib/hash.h": "HASH_API int hash(void);\n", "lib/dim.h": "LAMP_API int dim(void);\n"}
    assert differences(files, files | more) == [("dim", "added", False)]


def test_what_a_package_passes_on_from_a_dependency_is_public():
    old = in_one_file("ts", "export { pour } from 'oil'\nexport function light() {}")
    new = in_one_file("ts", "export function light() {}")
    assert differences(old, new) == [("lamp.pour", "removed", True)]


def script(text):
    return {"package.json": '{"name": "lamp"}', "index.js": text}


def test_exports_that_are_made_at_run_time_are_not_known_to_be_removed():
    light = "function Light() {}\nLight.prototype.on = function () {}\nexports.light = Light\n"
    old = script(light + "exports.dim = function () {}")
    new = script("const lazy = key => Object.defineProperty(exports, key, {})\nlazy('light')")
    assert differences(old, new) == [("lamp.dim", "removed", None)]
    assert differences(new, old) == [("lamp.dim", "added", False)]


def test_a_constructor_that_is_the_module_and_an_export_keeps_its_methods():
    start = "exports = module.exports = Lamp\nfunction Lamp() {}\n"
    method, named = "Lamp.prototype.dim = function () {}\n", "exports.Lamp = Lamp\n"
    found = differences(script(start + named + method), script(start + named))
    assert found == [("lamp.Lamp.dim", "removed", True)]
    assert not [
        row
        for row in differences(script(start + method), script(start + named + method))
        if row[1] == "removed"
    ]


def test_a_new_parameter_in_javascript_is_not_known_to_break_callers():
    old, new = (script(f"exports.light = function ({names}) {{}}") for names in ("a", "a, b"))
    assert differences(old, new) == [("lamp.light", "changed", None)]
