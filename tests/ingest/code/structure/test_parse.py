import random

import pytest

from commitkg.ingest.code.structure.parse import MAX_BYTES, UnreadableError, parse
from commitkg.ingest.code.structure.tree import READERS
from commitkg.ingest.code.structure.walk import Walk
from structures import Structure

PYTHON = """
from .oil import pour as fill, burn
__all__ = ["Lamp"]
@cache
class Lamp(Base[T]):
    def light(self, /, level: "int | None" = 1, *rest, **more) -> list[Flame]:
        self.wick = cast(Wick, a or b)  # comment_word
        with super().open("lamp.level") as f: return [x.y() for x in f]
after = 1
"""
CPP = """
#include "oil.h"
#define POUR(x) oil::pour(x)
namespace a::b { using namespace oil; using T = std::map<int, std::vector<Wick*>>;
template <class U> class LAMP_API Lamp : public Base<U> { Lamp(int n = 1) : Base(n) {} T t; };
#if X
Wick* Lamp<U>::light(const char* s, ...) { for (auto& [k, v] : t) v[0]->trim(new Wick{1}); }
#endif
typedef struct { int (*f)(void); } S; }
"""
GO = """
package lamp
import (o "example.org/oil"; . "./wick")
type Lamp[T any] struct { *o.Base[T]; wicks map[int][]*Wick; inner struct{ a, b int } }
type (Lit interface { o.Hot; Light(func(n ...int) error) (a, b int) }; Old = Lamp[int])
func (l *Lamp[T]) Light(rest ...T) (*Wick, error) {
    a, err := l.Light(); var c, d = <-ch, make([]Old, 1)
    for _, w := range l.wicks[0] { switch v := w.(type) { case *Wick: v.Trim(Old{}) } }
}
"""
JAVA = """
package a.b; import static a.Oil.*; import java.util.*;
@Lit public class Lamp<T extends Wick> extends a.Base<T> implements Lit {
    Map<String, ? extends Wick[]> wicks; Lamp(@A int... n) throws Out { super(n); }
    record Pair(int a, T b) { Pair {} } enum Fuel { OIL { void burn() {} } }
    T light(T t) { wicks.forEach((k, v) -> v[0].trim(Lamp::new)); return new Base<>() {}.get(); }
}
"""


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (b"#" * (MAX_BYTES + 1), "over 2 MiB"),
        (b"x = " + b"[" * 5000 + b"]" * 5000, "nested over 1,000 levels"),
        ("x = 1".encode("utf-16"), "not text"),
    ],
    ids=["size", "nesting", "encoding"],
)
def test_a_file_past_a_limit_is_refused_with_the_reason(source, reason):
    with pytest.raises(UnreadableError, match=reason):
        parse(READERS["python"], source)


def test_long_chains_of_definitions_end():
    steps = "\n".join(f"v{n + 1} = v{n}.next()\nclass C{n + 1}(C{n}): ..." for n in range(2000))
    source = f"{steps}\ndef go(): ...\ndef use(): v2000.run(); C2000().run(); go()"
    assert Structure({"a.py": source}).callees("a.use") == {"a.C2000", "a.go"}


def test_variables_that_are_assigned_to_each_other_end():
    source = "a = b\nb = a\n" * 3 + "def go(): ...\ndef use(): a.run(); go()"
    assert Structure({"a.py": source}).callees("a.use") == {"a.go"}


@pytest.mark.parametrize(
    ("path", "source"),
    [("a.py", PYTHON), ("a.cpp", CPP), ("a.c", CPP), ("a.go", GO), ("A.java", JAVA)],
)
def test_damaged_code_is_read_as_far_as_it_goes(path, source):
    chance = random.Random(1)
    files = {}
    for number in range(300):
        start = chance.randrange(len(source))
        files[f"{number}/{path}"] = source[:start] + source[start + chance.randrange(1, 30) :]
    symbols = Structure(files).symbols.values()
    assert symbols
    assert all(1 <= each.declaration.start <= each.declaration.end for each in symbols)


@pytest.mark.parametrize(
    ("reader", "source"),
    [
        ("c", "#define A(x) do { if (x) { \\\n b(); } \\\n } while (0)\nstruct s { int n; };"),
        ("c", "int f(void) {\n  if (g('}')) { puts(\"}\"); }\n}\nint g(char c) { return 0; }"),
        ("java", 'record R(int a) { int f() throws E { /* } */ return """\n}"""; } int b; }'),
        (
            "rust",
            'impl A { fn f<\'a>(x: &\'a u8) { g(\'}\', r#""}"#, "\n}"); } fn h(); }\nfn k() {}',
        ),
    ],
)
def test_without_calls_the_declarations_are_the_same(reader, source):
    whole, part = (parse(READERS[reader], source.encode(), calls=c).outline for c in (True, False))
    assert [d[:6] for d in part.declarations] == [d[:6] for d in whole.declarations]
    assert not list(part.calls)


@pytest.mark.parametrize(
    ("reader", "damaged", "whole"),
    [
        ("typescript", b"const v:const", b"function f() {}"),
        ("typescript", b'const o=""?r()?false:"":;const ', b"function f() {}"),
        ("python", b"n(\n)e=if 1==2else 0", b"def f(): ..."),
        ("rust", b"{struct e(l)}}", b"fn f() {}"),
        ("javascript", b"t.\xffo=g", b"function f() {}"),
    ],
)
def test_a_node_that_lacks_a_part_costs_no_other_declaration(reader, damaged, whole):
    outline = parse(READERS[reader], whole + b"\n" + damaged).outline
    assert outline.declarations[0].name == "f"


def test_a_file_in_latin_1_has_the_options_of_one_in_utf_8(repo, build):
    source = 'GREETING = "café"\nparser.add_argument("--dim", help="é --dim")\n'
    (repo.path / "lamp.py").write_bytes(source.encode("latin-1"))
    repo.commit("Start")
    assert build(repo).table("symbols").filter(kind="flag")["name"].to_list() == ["--dim"]


def test_a_tree_that_a_rule_cannot_read_is_refused_with_the_reason(monkeypatch):
    monkeypatch.setattr(Walk, "outline", lambda *_, **__: [][0])
    with pytest.raises(UnreadableError, match="of a shape that commitkg cannot read"):
        parse(READERS["python"], b"x = 1")
