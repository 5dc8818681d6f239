from structures import Structure

MODULE = {"go.mod": "// The shop.\nmodule example.org/shop/v2\n\ngo 1.22\n"}
STOCK = {
    "stock-go/shelf.go": """
        package stock

        type Counter interface { Count() int }
        type Sorter interface { Counter; Sort() }
        type base struct { Label string }
        type Shelf struct { *base; Boxes Boxes; spare *Box }
        type Boxes []*Box
        type Box struct{}

        func Open(path, mode string, sizes ...int) (shelf *Shelf, err error) { return nil, nil }
        func Split() (*Shelf, Box) { return nil, Box{} }
        func First[T any](all []T) T { return all[0] }
        func (b *base) Dust() {}
        func (b *Box) Close() {}
    """,
    "stock-go/close.go": "package stock\nfunc (s *Shelf) Close() { s.spare.Close(); s.Dust() }",
    "stock-go/shelf_test.go": "package stock\nfunc Helper() {}",
    "stock-go/gen.go": "//go:build ignore\npackage main\nfunc Open() {}",
}


def shop(body):
    head = 'package till\nimport ("os"; "example.org/shop/v2/stock-go")\n'
    return Structure(MODULE | STOCK | {"till/till.go": head + body})


def called(statements):
    return shop(f"func Sell() {{\n{statements}\n}}").callees("till.Sell")


def test_an_import_reaches_each_file_of_the_package_but_its_tests():
    assert shop("").imports == {
        ("till/till.go", "stock-go/shelf.go"),
        ("till/till.go", "stock-go/close.go"),
    }


def test_modules_are_found_in_folders_and_in_other_repositories():
    structure = Structure({
        "a:go.mod": "module example.org/a",
        "a:main.go": """
            package main
            import (b "example.org/b"; . "example.org/tools/saw")
            func main() { b.Run(); Cut() }""",
        "a:extra/go.mod": "module example.org/tools",
        "a:extra/saw/saw.go": "package saw\nfunc Cut() {}",
        "b:go.mod": "module example.org/b",
        "b:run.go": "package runner\nfunc Run() {}",
        "c:vendor/example.org/b/run.go": "package copy\nfunc Run() {}",
    })  # fmt: skip
    assert structure.imports == {("main.go", "run.go"), ("main.go", "extra/saw/saw.go")}
    assert structure.callees("main.main") == {"runner.Run", "saw.Cut"}


def test_without_go_mod_the_imports_tell_the_repositorys_path():
    structure = Structure({
        "main.go": '''package main
            import ("example.org/me/old/log"; "example.org/me/old/db"; "example.org/x/db")''',
        "other.go": 'package main\nimport ("log"; "example.org/x/db")',
        "third.go": 'package main\nimport "example.org/me/old/db"',
        "log/log.go": "package log",
        "db/db.go": "package db",
    })  # fmt: skip
    assert {file for file, _ in structure.imports} == {"main.go", "third.go"}


def test_methods_of_one_name_are_told_apart_by_the_receivers_type():
    assert called("s, _ := stock.Open(); s.Close()") == {"stock.Open", "stock.Shelf.Close"}
    assert called("_, b := stock.Split(); b.Close()") == {"stock.Split", "stock.Box.Close"}
    assert called('f, _ := os.Open(""); f.Close(); f.Dust()') == set()
    assert shop("").callees("stock.Shelf.Close") == {"stock.Box.Close", "stock.base.Dust"}


def test_types_are_followed_through_containers_switches_and_unnamed_structs():
    for statements in (
        "var s stock.Shelf; for _, b := range s.Boxes { b.Close() }",
        "m := make(map[string]*stock.Box); b, ok := m[k]; b.Close()",
        "var c chan stock.Box; select { case b := <-c: b.Close() }",
        "switch v := x.(type) { case *os.File: v.Close(); case *stock.Box: v.Close() }",
        "for _, c := range []struct{ box stock.Box }{} { c.box.Close() }",
        "b := new(stock.Box); if b := os.Stdin; b != nil {}; b.Close()",
        "func(all ...stock.Box) { all[0].Close() }()",
    ):
        assert called(statements) == {"stock.Box.Close"}, statements


def test_interfaces_generics_and_literals():
    assert called("var s stock.Sorter; s.Count()") == {"stock.Counter.Count"}
    assert called("stock.First[int](nil)") == {"stock.First"}
    assert called("_ = &stock.Box{}") == {"stock.Box"}


def test_a_variable_hides_a_package_and_only_tests_see_tests():
    assert called("stock := os.Stdin; stock.Open()") == set()
    assert called("stock.Helper()") == set()


def test_public_names_are_capitals_on_exported_types_outside_internal():
    structure = Structure(MODULE | STOCK | {
        "shop.go": '''package shop
            import "example.org/shop/v2/internal/cart"
            type Cart = cart.Cart
            const Limit, least = 2, 1''',
        "internal/cart/cart.go": "package cart\ntype Cart struct{}\nfunc (Cart) Pay() {}",
        "cmd/shop/main.go": "package main\nfunc Run() {}",
    })  # fmt: skip
    assert {name.removeprefix("stock-go.") for name in structure.public} == {
        "shop.Cart", "shop.Cart.Pay", "shop.Limit", "Open", "Split", "First", "Box", "Box.Close",
        "Boxes", "Counter", "Counter.Count", "Sorter", "Sorter.Sort", "Shelf", "Shelf.Close",
        "Shelf.Boxes", "Shelf.Dust", "Shelf.Label",
    }  # fmt: skip


def test_a_signature_has_a_type_for_each_parameter_and_no_names_in_its_types():
    symbols = shop("func Walk(visit func(a, b int) (err error), with interface{}) {}").symbols
    opened = symbols["stock.Open"].declaration
    assert [(each.type, each.passing) for each in opened.parameters] == [
        ("string", "position"), ("string", "position"), ("int", "rest"),
    ]  # fmt: skip
    assert opened.returns == "(*Shelf, error)"
    walk = symbols["till.Walk"].declaration
    assert [each.type for each in walk.parameters] == ["func(int, int) error", "any"]
    assert symbols["stock.Shelf"].declaration.signature == "type Shelf struct"


def test_a_method_overrides_those_of_the_interfaces_that_its_type_satisfies():
    structure = shop("""
        type Drawer struct{}
        func (d Drawer) Count() int { return 0 }
        func (d Drawer) Sort(by string) {}
        type Bag struct{ Drawer }
        func (b Bag) Sort() {}
    """)
    assert structure.overrides == {
        ("till.Drawer.Count", "stock.Counter.Count"),
        ("till.Bag.Sort", "stock.Sorter.Sort"),
    }
