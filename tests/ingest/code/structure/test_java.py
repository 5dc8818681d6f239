from structures import Structure

STOCK = {
    "stock/Shelf.java": """
        package shop.stock;
        public class Shelf extends Base implements Counted {
            public static final int LIMIT = 3;
            private Box box;
            public Shelf() { super(1); }
            public static Shelf open() { return new Shelf(); }
            public Box box() { return box; }
            @Deprecated @Override
            protected <T> java.util.Map<T,Box> fill(final @Nullable T a, int... b) throws Full {}
            public void close() {}
            void restock() {}
            public record Place(Box box, int row) {}
        }
    """,
    "stock/Base.java": """
        package shop.stock;
        class Base { Base(int size) {} public void close(int code) {} public void dust() {} }
    """,
    "stock/Box.java": "package shop.stock; public enum Box { SMALL; public void close() {} }",
    "stock/Counted.java": "package shop.stock; public interface Counted { int count(); }",
    "stock/Unused.java": "package shop.stock; class Unused {}",
}


def shop(imports, body=""):
    return Structure(STOCK | {"Till.java": f"package shop; {imports} class Till {{ {body} }}"})


def imported(structure, path="Till.java"):
    return {target.removeprefix("stock/") for file, target in structure.imports if file == path}


def called(statements):
    imports = "import shop.stock.*; import java.util.*;"
    return shop(imports, f"void sell() {{ {statements} }}").callees("Till.sell")


def test_a_file_imports_the_classes_of_its_package_that_it_names():
    assert imported(shop(""), "stock/Shelf.java") == {"Base.java", "Box.java", "Counted.java"}


def test_wildcards_count_as_far_as_they_are_used():
    assert imported(shop("import shop.stock.*;", 'Box b; /* Shelf */ String s = "Shelf";')) == {
        "Box.java"
    }
    static = "import static shop.stock.Shelf.*; import static shop.stock.Box.*;"
    assert imported(shop(static, "int most = LIMIT;")) == {"Shelf.java"}


def test_nested_and_qualified_names_import_the_file_that_holds_them():
    assert imported(shop("import shop.stock.Shelf.Place;")) == {"Shelf.java"}
    body = "shop.stock.Counted c; Object o = shop.stock.Box.SMALL;"
    assert imported(shop("", body)) == {"Counted.java", "Box.java"}


def test_a_single_import_hides_a_class_of_the_same_name():
    structure = shop("import shop.stock.*; import javax.swing.Box;", "void f(Box b) { b.close(); }")
    assert imported(structure) == structure.callees("Till.f") == set()


def test_methods_of_one_name_are_told_apart_by_type_and_arguments():
    assert called("Shelf s; s.close();") == {"Shelf.close"}
    assert called("Shelf s; s.close(1); s.count();") == {"Base.close", "Counted.count"}
    assert called("var box = Shelf.open().box(); box.close();") == {
        "Shelf.open", "Shelf.box", "Box.close",
    }  # fmt: skip
    assert called("Scanner s; s.close(); s.dust();") == set()


def test_types_are_followed_through_containers_lambdas_and_patterns():
    for statements in (
        "List<? extends Box> all; all.stream().filter(b -> true).forEach(b -> b.close());",
        "Map<String, List<Box>> m; m.forEach((k, v) -> v.get(0).close());",
        "Map<String, Box> m; for (var e : m.entrySet()) e.getValue().close();",
        "if (x instanceof Box b) b.close();",
        "Box[] all; all[0].close();",
        "Box.values()[0].close();",
        "run(Box::close);",
        "Objects.requireNonNull(Box.SMALL).close();",
    ):
        assert called(statements) == {"Box.close"}, statements


def test_constructors_static_imports_anonymous_classes_and_bounds():
    assert called("new Shelf();") == called("run(Shelf::new);") == {"Shelf.Shelf"}
    assert called("Shelf.Place p; p.box().close();") == {"Shelf.Place.box", "Box.close"}
    structure = shop(
        "import shop.stock.*; import static shop.stock.Shelf.open;",
        """<T extends Counted> void f(T t) { t.count(); open(); }
        void g() { new Shelf() { void h() { dust(); } }; }""",
    )
    assert structure.callees("Till.f") == {"Counted.count", "Shelf.open"}
    assert structure.callees("Till.g.h") == {"Base.dust"}
    assert structure.callees("Shelf.Shelf") == {"Base.Base"}


def test_a_class_that_two_modules_declare_is_the_nearer_one():
    files = {f"{module}/Box.java": "package p; class Box {}" for module in ("a", "b")}
    structure = Structure(files | {"b/Till.java": "package p; class Till { Box box; }"})
    assert structure.imports == {("b/Till.java", "b/Box.java")}


def test_public_and_protected_members_of_public_types_are_public():
    assert {name.removeprefix("shop.stock.") for name in shop("").public} == {
        "Shelf", "Shelf.Shelf", "Shelf.LIMIT", "Shelf.open", "Shelf.box", "Shelf.fill",
        "Shelf.close", "Shelf.dust", "Shelf.Place", "Shelf.Place.box", "Shelf.Place.row",
        "Box", "Box.SMALL", "Box.close", "Counted", "Counted.count",
    }  # fmt: skip


def test_a_module_decides_what_is_exported_and_without_one_the_packages_name_does():
    files = {
        f"lib/src/main/java/{name}/A.java": f"package {name}; public class A {{}}"
        for name in ("api", "friends", "internal")
    }
    assert Structure(files).public == {"api.A", "friends.A"}
    module = "module m { exports api; exports friends to other; }"
    for folder in ("java", "java9"):
        declared = {f"lib/src/main/{folder}/module-info.java": module}
        assert Structure(files | declared).public == {"api.A"}


def test_a_signature_has_plain_types_and_implied_modifiers():
    symbols = shop("").symbols
    fill = symbols["Shelf.fill"].declaration
    assert [(p.type, p.passing) for p in fill.parameters] == [("T", "position"), ("int", "rest")]
    assert fill.returns == "Map<T, Box>"
    assert fill.modifiers == ("Deprecated", "protected", "throws Full")
    assert fill.signature.startswith("protected <T> java.util.Map<T,Box> fill(final")
    assert symbols["Counted.count"].declaration.modifiers == ("abstract", "public")


def test_the_number_of_arguments_decides_what_an_overload_returns():
    body = """Box top(int row) { return null; } Shelf top() { return null; }
        void f() { top().close(); } void g() { top(1).close(); }"""
    structure = shop("import shop.stock.*;", body)
    assert structure.callees("Till.f") == {"Till.top", "Shelf.close"}
    assert structure.callees("Till.g") == {"Till.top", "Box.close"}


def test_a_method_overrides_those_with_its_types_or_with_type_variables():
    structure = Structure({
        "A.java": "class A<T> { void take(T t) {} void put(int i) {} void get(int i) {} }",
        "B.java": "class B extends A<B> { void take(B b){} void put(long l){} void get(int j){} }",
    })  # fmt: skip
    assert structure.overrides == {("B.take", "A.take"), ("B.get", "A.get")}


def test_only_the_first_public_class_offers_a_hidden_bases_members():
    rack = {"stock/Rack.java": "package shop.stock; public class Rack extends Shelf {}"}
    assert {name for name in Structure(STOCK | rack).public if "Rack" in name} == {
        "shop.stock.Rack"
    }
