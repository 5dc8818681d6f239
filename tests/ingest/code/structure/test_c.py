import pytest

from commitkg.ingest.code.structure.languages.c_preprocessor import prepare
from structures import Structure

LAMP = {
    "lib/lamp.h": """
        #include <vector>
        namespace lamp {
        struct Flame { void snuff(); void flicker(); };
        class LAMP_EXPORT Base { public: virtual void light() = 0; };
        class Wick : public Base {
         public:
          Wick(int length, int width = 1);
          Flame* burn();
          void snuff();
          std::vector<std::unique_ptr<Flame>> flames;
         private:
          void smoke();
        };
        using WickPtr = std::shared_ptr<Wick>;
        void trim(Wick& wick);
        #define TRIM_TWICE(w) do { lamp::trim(w); /* again */ \\
                                   lamp::trim(w); } while (0)
        }
    """,
    "lib/lamp.cpp": """
        #include "lamp.h"
        namespace lamp {
        Wick::Wick(int length, int width) {}
        Flame* Wick::burn() { light(); this->smoke(); return nullptr; }
        void Wick::snuff() {}
        void Wick::smoke() {}
        }
        void lamp::Flame::snuff() {}
        void lamp::Flame::flicker() {}
        void lamp::trim(Wick& wick) {}
    """,
}


@pytest.mark.parametrize(
    ("body", "callees"),
    [
        ("trim(wick);", {"trim"}),
        ("::lamp::trim(wick);", {"trim"}),
        ("TRIM_TWICE(wick);", {"trim"}),
        ("wick.burn()->snuff();", {"Wick::burn", "Flame::snuff"}),
        ("auto* flame = wick.burn(); flame->snuff();", {"Wick::burn", "Flame::snuff"}),
        ("shared->snuff(); shared.get()->light();", {"Wick::snuff", "Base::light"}),
        ("for (auto& each : wick.flames) each->snuff();", {"Flame::snuff"}),
        ("wick.flames.front()->snuff();", {"Flame::snuff"}),
        ("static_cast<Flame*>(raw)->snuff();", {"Flame::snuff"}),
        ("Wick other(3);", {"Wick::Wick"}),
        ("std::make_unique<Wick>(3)->snuff();", {"Wick::Wick", "Wick::snuff"}),
        ("trim<<<1, 2>>>(wick);", {"trim"}),
        ("auto [one, two] = pair; one.flicker(); two.snuff();", {"Flame::flicker"}),
        ("std::thread thread; thread.flicker();", set()),
        ('/* trim(wick); */ puts("trim(wick)");', set()),
        ("\n#if 0\ntrim(wick);\n#endif\n", set()),
    ],
)
def test_calls_follow_types_and_macros(body, callees):
    user = f"""
        #include "lib/lamp.h"
        using namespace lamp;
        void use(Wick& wick, WickPtr shared, void* raw) {{ {body} }}
    """
    found = Structure(LAMP | {"app/use.cu": user}).callees("use")
    assert found == {f"lamp::{name}" for name in callees}


def test_a_method_is_defined_where_its_body_is():
    structure = Structure(LAMP)
    assert structure.symbols["lamp::Wick::burn"].file.path == "lib/lamp.cpp"
    assert structure.callees("lamp::Wick::burn") == {"lamp::Base::light", "lamp::Wick::smoke"}


def test_a_shared_name_means_the_definition_that_would_be_linked():
    structure = Structure(
        {
            "src/util.h": "int usage(void); int now(void);",
            "src/util.c": '#include "util.h"\nint usage(void) { return 0; }',
            "src/posix.c": "int now(void) { return 0; }",
            "src/win32.c": "int now(void) { return 0; }",
            "src/main.c": '#include "util.h"\nint main() { usage(); now(); malloc(1); }',
            "tool/main.c": "static int usage(void) { return 1; }\nint main() { usage(); }",
            "tests/mock.c": "int usage(void) { return 2; }\nvoid *malloc(int n) { return 0; }",
        }
    )
    assert structure.called_files == {
        ("src/main.c", "src/util.c"),
        ("src/main.c", "src/posix.c"),
        ("src/main.c", "src/win32.c"),
        ("tool/main.c", "tool/main.c"),
    }


def test_includes_and_calls_cross_repositories():
    structure = Structure(
        {
            "oil:runtime/oil/inc/pump.h": "oil_status OIL_API oil_pump(int litres);",
            "oil:runtime/oil/pump.c": "oil_status OIL_API oil_pump(int litres) { return 0; }",
            "oil:runtime/config.h": "",
            "lamp:compat/time.h": "",
            "lamp:fill.c": """
                #include <time.h>
                #include "config.h"
                #ifdef OIL
                #  include "oil/pump.h"
                #endif
                void fill(void) { oil_pump(1); }
            """,
        }
    )
    assert structure.imports == {("fill.c", "runtime/oil/inc/pump.h")}
    assert structure.called_files == {("fill.c", "runtime/oil/pump.c")}


def test_branches_that_open_a_bracket_do_not_hide_what_follows():
    source = """
        void a(void) {
        #ifdef X
          if (x) {
        #else
          if (y) {
        #endif
          }
        }
        ENTRY(int, b, (int n)) { a(); }
        @ $
        void c(void) { a(); }
    """
    assert Structure({"a.cpp": source}).calls == {("b", "a"), ("c", "a")}
    assert len(prepare(source.encode())) == len(source)


@pytest.mark.parametrize(
    ("files", "public"),
    [
        ({"include/lamp/lamp.h": "int on(void); int _raw(void);"}, {"on"}),
        ({"include/lamp.h": "int on(void);"}, {"on"}),
        (
            {
                "include/lamp.h": """
                    static void on_close(void) {}
                    static void on_read(void) {}
                    static void tidy(void) {}
                    static inline int level(void) { return 1; }
                    static int attach(L *l) { l->read = on_read; shut(on_close); tidy(); level(); }
                """
            },
            {"attach", "level"},
        ),
        ({"include/utils.h": "int on(void);", "main.c": "int main() {}"}, set()),
        ({"compat/include/sys/time.h": "int on(void);"}, set()),
        ({"src/lamp.h": "LAMP_EXTERN int on(void);\nint off(void);"}, {"on"}),
        ({"src/lamp.h": "int on(void);", "src/Makefile.am": "include_HEADERS = lamp.h"}, {"on"}),
        ({"src/lamp.h": "int on(void);", "tests/include/lamp/t.h": "int off(void);"}, set()),
        (
            {
                "lamp.map": "V1 { global: on; dim_*; local: *; };",
                "include/lamp/lamp.h": "int on(); int off();",
                "lamp.c": "int on() {} int off() {} int dim_up() {} static int dim_x() {}",
            },
            {"on", "dim_up"},
        ),
        (
            {"include/lamp/l.hpp": "class L { void a(); public: void b(); private: void c(); };"},
            {"L", "L::b"},
        ),
    ],
)
def test_public_names(files, public):
    assert Structure(files).public == public


def test_parameters_have_types_without_names():
    header = "const char *name(struct lamp *lamp, int (*each)(int), int size = 2, ...);"
    declaration = Structure({"a.h": header}).symbols["name"].declaration
    assert declaration.returns == "const char*"
    assert [parameter[:3] for parameter in declaration.parameters] == [
        ("lamp", "struct lamp*", ""),
        ("each", "int(*)(int)", ""),
        ("size", "int", "2"),
        ("...", "", ""),
    ]


def test_a_dispatch_table_leads_to_the_function_that_its_field_is_named_after():
    structure = Structure(
        {
            "impl.h": "namespace impl { int lampLight(int); int other(int); }",
            "impl.cpp": '#include "impl.h"\nint impl::lampLight(int) {} int impl::other(int) {}',
            "table.cpp": """
                #include "impl.h"
                void fill(Table* t) { t->lampLight_fn = impl::lampLight; t->hook = impl::other; }
            """,
            "api.c": "int lampLight(int n) { table()->hook(n); table()->lampLight_fn(n); }",
        }
    )
    assert structure.calls == {("lampLight", "impl::lampLight")}


def test_an_overload_that_no_visible_header_declares_is_not_called():
    structure = Structure(
        {
            "wick.h": "bool valid(Wick w);",
            "wick.cpp": "bool valid(Wick w) {}",
            "oil.cpp": "bool valid(Oil o) {}",
            "use.cpp": '#include "wick.h"\nvoid use() { valid(w); }',
        }
    )
    assert structure.called_files == {("use.cpp", "wick.cpp")}


def test_annotations_hide_neither_fields_nor_functions():
    source = """
        MAYBE_UNUSED(static int one(int n)) { return n; }
        struct Oil { void pour() {} };
        struct Gas { void pour() {} };
        struct Lamp { Oil* oil GUARDED_BY(lock); void fill() { oil->pour(); one(1); } };
    """
    assert Structure({"a.cpp": source}).callees("Lamp::fill") == {"Oil::pour", "one"}


def test_a_function_is_found_in_the_namespace_of_its_argument():
    header = "namespace lamp { struct Wick {}; void Trim(Wick w) {} void close(Wick w) {} }"
    user = '#include "lamp.h"\nvoid use(lamp::Wick wick) { Trim(wick); close(0); }'
    assert Structure({"lamp.h": header, "use.cpp": user}).callees("use") == {"lamp::Trim"}


def test_a_wildcard_adds_nothing_to_a_list_that_names_every_export():
    files = {
        "lamp.def": "EXPORTS\n  lamp_on @1",
        "lamp.vers": "V1 { global: lamp_*; };",
        "lamp.c": "int lamp_on() {} int lamp_debug() {}",
    }
    assert Structure(files).public == {"lamp_on"}


def test_a_wrapper_in_a_header_reaches_the_overload_in_the_library():
    header = "int grab(void** p);\ntemplate <class T> int grab(T** p) { return grab((void**)p); }"
    structure = Structure({"grab.h": header, "grab.cpp": "int grab(void** p) { return 0; }"})
    assert ("grab.h", "grab.cpp") in structure.called_files


def test_of_many_functions_of_one_name_each_caller_reaches_its_header_s():
    files = {}
    for n in range(20):
        files[f"lamp{n}/include/lamp.h"] = "int light(void);\n"
        files[f"lamp{n}/src/lamp.c"] = "int light(void) { return 0; }\n"
        files[f"use{n}.c"] = f'#include "lamp{n}/include/lamp.h"\nint use() {{ return light(); }}'
        files[f"own{n}.c"] = "static int light(void) {}\nint own() { return light(); }"
    expected = {(f"use{n}.c", f"lamp{n}/src/lamp.c") for n in range(20)}
    assert Structure(files).called_files == expected | {(f"own{n}.c",) * 2 for n in range(20)}


def test_a_macro_with_only_a_comment_for_its_value_does_not_hide_the_next_line():
    source = "#define QUIET(why) /* nothing */\nint light(void) { return 0; }\n"
    assert set(Structure({"lamp.c": source}).symbols) == {"light"}
