"""Imports, calls and public names in Rust."""

from commitkg.ingest.code.structure.outline import Parameter
from structures import Structure


def cargo(name, more=""):
    return f'[package]\nname = "{name}"\nedition = "2021"\n{more}'


def test_use_and_paths_import_but_mod_does_not():
    found = Structure(
        {
            "Cargo.toml": cargo("lamp", '[dependencies]\nfuel = { package = "lamp-oil" }'),
            "src/lib.rs": 'mod wick; mod glass; #[path = "os/unix.rs"] mod sys; pub struct Lamp;',
            "src/wick.rs": "mod tip; use crate::{glass::Pane, Lamp}; // crate::sys::open()",
            "src/wick/tip.rs": "use super::*; fn f() { assert!(crate::sys::open()) }",
            "src/glass/mod.rs": "pub struct Pane(fuel::can::Can);",
            "src/os/unix.rs": "pub fn open() {}",
            "tests/light.rs": "use lamp::Lamp; use std::io;",
            "other:Cargo.toml": cargo("lamp-oil", '[lib]\npath = "oil.rs"'),
            "other:oil.rs": "pub mod can;",
            "other:can.rs": "pub struct Can;",
        }
    )
    assert found.imports == {
        ("src/wick.rs", "src/glass/mod.rs"),
        ("src/wick.rs", "src/lib.rs"),
        ("src/wick/tip.rs", "src/wick.rs"),
        ("src/wick/tip.rs", "src/os/unix.rs"),
        ("src/glass/mod.rs", "can.rs"),
        ("tests/light.rs", "src/lib.rs"),
    }
    assert found.callees("lamp::wick::tip::f") == {"lamp::sys::open"}


def test_calls_follow_types_traits_and_patterns():
    found = Structure(
        {
            "Cargo.toml": cargo("lamp"),
            "src/lib.rs": """
                mod parts; mod more; mod fill;
                pub use fill::fill;
                use parts::*;
                fn one() -> Result<()> { let w = Wick::new()?; w.trim(); w.burn(); fill(); }
                fn two(all: &[Part]) {
                    for part in all.iter() { match part { Part::Glass(glass) => glass.trim() } }
                }
                fn three<T>(it: T, wick: Option<Box<Wick>>) where T: Send + Burn {
                    it.smoke();
                    wick.map(|wick| assert_eq!(wick.len(), 1));
                }
                fn four(text: String, fill: fn()) { text.trim(); fill(); unknown().0.trim() }
            """,
            "src/fill.rs": "pub fn fill() {}",
            "src/parts.rs": """
                pub struct Wick; pub struct Glass; pub enum Part { Glass(Glass) }
                pub trait Burn { fn smoke(&self); fn burn(&self) { self.smoke() } }
                impl Glass { pub fn trim(&self) {} }
                fn cut() {}
            """,
            "src/more.rs": """
                use crate::parts::{Burn, Wick};
                impl Wick {
                    pub fn new() -> Result<Self> {}
                    pub fn trim(&self) { cut(); self.len() }
                    pub fn len(&self) {}
                }
                impl Burn for Wick { fn smoke(&self) {} }
                fn cut() {}
            """,
        }
    )
    wick = "lamp::parts::Wick::"
    assert found.callees("lamp::one") == {
        f"{wick}new", f"{wick}trim", "lamp::parts::Burn::burn", "lamp::fill::fill",
    }  # fmt: skip
    assert found.callees("lamp::two") == {"lamp::parts::Glass::trim"}
    assert found.callees("lamp::three") == {"lamp::parts::Burn::smoke", f"{wick}len"}
    assert found.callees("lamp::four") == set()
    assert found.callees(f"{wick}trim") == {"lamp::more::cut", f"{wick}len"}


def test_macros_that_wrap_items_are_read():
    found = Structure(
        {
            "Cargo.toml": cargo("lamp"),
            "src/lib.rs": """
                cfg_if::cfg_if! {
                    if #[cfg(unix)] { mod unix; pub use unix::open; } else { pub fn close() {} }
                }
                with_fuel! { pub fn burn() { open(); quote! { close() }; } }
                table! { pub odd => syntax }
            """,
            "src/unix.rs": "pub fn open() {}",
        }
    )
    assert found.public == {"lamp::open", "lamp::close", "lamp::burn"}
    assert found.callees("lamp::burn") == {"lamp::unix::open"}


def test_public_is_what_the_root_of_a_library_reaches():
    found = Structure(
        {
            "Cargo.toml": cargo("lamp"),
            "src/lib.rs": """
                mod inner;
                pub use inner::{Lamp as Light, open::*};
                pub(crate) fn a() {}
                #[doc(hidden)] pub fn b() {}
                #[cfg(test)] pub mod checks { pub fn c() {} }
                pub trait Burn { fn burn(&self); }
                pub enum Fuel { Oil }
            """,
            "src/inner.rs": """
                pub struct Lamp { pub size: u8, wick: u8 }
                impl Lamp { pub fn dim(&self) {} fn own(&self) {} }
                impl Clone for Lamp { fn clone(&self) -> Self {} }
                pub fn unreached() {}
                pub mod open { pub fn lid() {} fn hinge() {} }
                #[macro_export] macro_rules! glow { () => {} }
            """,
            "src/main.rs": "pub fn run() {}",
            "task/Cargo.toml": cargo("task", "publish = false"),
            "task/src/lib.rs": "pub fn release() {}",
        }
    )
    names = "Light Light::size Light::dim lid Burn Burn::burn Fuel Fuel::Oil glow!"
    assert found.public == {f"lamp::{name}" for name in names.split()}


def test_a_signature_has_parts():
    code = "struct A; impl A { pub async fn dim(&'a mut self, mut by: &u8) -> Option<u8> {} }"
    dim = Structure({"lib.rs": code}).symbols["lib::A::dim"].declaration
    assert (dim.returns, dim.modifiers) == ("Option<u8>", ("pub", "async", "&mut self"))
    assert dim.parameters == (Parameter("by", "&u8"),)


def test_cycles_do_no_harm():
    code = """
        #[path = "lib.rs"] pub mod again;
        pub mod a { pub use super::b::*; pub use self::x as y; pub use self::y as x; }
        pub mod b { pub use super::a::*; pub fn f() { x(); f() } }
    """
    found = Structure({"Cargo.toml": cargo("lamp"), "src/lib.rs": code})
    assert found.public == {"lamp::a::f", "lamp::b::f"}


def test_a_trait_in_scope_adds_methods_to_types_from_outside():
    found = Structure(
        {
            "Cargo.toml": cargo("lamp"),
            "src/lib.rs": """
                mod shine;
                use shine::{Beam, Shine};
                fn one(text: &str) { text.shine().widen() }
                fn two() { check!(|beam: &Beam| beam.len()) }
                mod unaware { fn three(text: &str) { text.shine() } }
            """,
            "src/shine.rs": """
                pub struct Beam;
                impl Beam { pub fn widen(&self) {} pub fn len(&self) {} pub fn lend(&self) {} }
                pub trait Shine { fn shine(&self) -> Beam; }
                impl Shine for str { fn shine(&self) -> Beam { self.lend() } }
            """,
        }
    )
    assert found.calls == {
        ("lamp::one", "lamp::shine::Shine::shine"),
        ("lamp::one", "lamp::shine::Beam::widen"),
        ("lamp::two", "lamp::shine::Beam::len"),
    }


def test_modules_that_export_each_other_give_few_names():
    code = "".join(f"pub mod m{n} {{ pub use super::*; pub fn f() {{}} }}" for n in range(20))
    found = Structure({"Cargo.toml": cargo("lamp"), "src/lib.rs": code})
    assert {f"lamp::m{n}::f" for n in range(20)} <= found.public
    assert len(found.public) < 1000
