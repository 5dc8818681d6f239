"""Rust's paths, traits and methods, and what a library makes public."""

from collections.abc import Iterator, Sequence

from ..outline import INSTANCE, Form, Import
from ..resolver import Resolver
from ..scopes import Value
from ..symbols import CallSite, File, Symbol
from .exports import reachable
from .rust_crates import CargoToml, Crates
from .rust_syntax import HIDDEN, RustSyntax

__all__ = ["RustResolver"]

_SAME = """
    as_deref as_deref_mut as_mut as_ref as_slice borrow borrow_mut by_ref chain clone cloned collect
    context copied default drain filter find first first_mut from get get_mut into_iter iter
    iter_mut last last_mut lock map_err next ok ok_or ok_or_else or or_else peek peekable pop
    pop_front read rev skip take to_owned to_vec upgrade values values_mut with_context write
"""
_ITEM = "expect unwrap unwrap_or unwrap_or_default unwrap_or_else"
_COMMON = """
    add all and_then any as_bytes as_ptr as_str bytes chars clear cmp contains contains_key count
    end ends_with entry enumerate eq extend flush fmt fold hash insert into is_empty is_err is_none
    is_ok is_some join keys kind len lines map max min new parse partial_cmp path poll push push_str
    recv remove replace reserve send set split start starts_with to_string trim truncate write_all
    write_str zip
"""


class RustResolver(Resolver):
    """A method belongs to its type, but its names are looked up around its `impl`."""

    READERS = (RustSyntax(), CargoToml())
    SEPARATOR = "::"
    SAME_METHODS = frozenset(_SAME.split())
    ITEM_METHODS = frozenset(_ITEM.split())
    COMMON_METHODS = SAME_METHODS | ITEM_METHODS | frozenset(_COMMON.split())

    def prepare(self) -> None:
        self._crates = Crates(self.paths, self.manifests)
        self._names: dict[tuple[Symbol, str], Sequence[Symbol]] = {}
        self._wildcards: dict[Symbol, list[Symbol]] = {}
        self._exported_macros: dict[tuple[Symbol, str], list[Symbol]] | None = None

    def forget(self) -> None:
        super().forget()
        self._names.clear()
        self._wildcards.clear()

    def top_scope(self, file: File) -> Symbol:
        return self._crates.modules[file]

    def around(self, symbol: Symbol) -> Symbol | None:
        if symbol.form == Form.NAMESPACE:
            return None
        return symbol.file.scope(symbol.declaration.parent)

    def lookup(self, name: str, scope: Symbol, file: File) -> Sequence[Symbol]:
        """A module does not see the names of the module around it."""
        outer: Symbol | None = scope
        while outer:
            if outer.form in (Form.CLASS, Form.EXTENSION):
                if name == "Self":
                    return self._own_type(outer)
                # Only type parameters are seen by their bare names.
                found = [e for e in outer.members.get(name, ()) if e.form == Form.VARIABLE]
                found = found if name[:1].isupper() else []
            elif outer.form == Form.NAMESPACE:
                found = self.member(outer, name)
            else:
                found = self._in_scope(outer, name)
            if found:
                return found
            outer = self.around(outer)
        library = self._crates.external(file, name)
        return [library] if library else ()

    def member(self, owner: Symbol, name: str) -> Sequence[Symbol]:
        if owner.form != Form.NAMESPACE:
            return super().member(owner, name) or self._through_deref(owner, name)
        if name in ("self", "super", "crate"):
            modules = [each for each in owner.outward() if each.form == Form.NAMESPACE]
            return {"self": modules[:1], "super": modules[1:2], "crate": modules[-1:]}[name]
        return self._in_scope(owner, name)

    def follow(self, chain: str, scope: Symbol, file: File) -> Value | None:
        """A trait that is in scope may add a method to any type, such as `str`."""
        value = super().follow(chain, scope, file)
        receiver, _, name = chain.rpartition(".")
        if (value and value.symbols) or not receiver or name in self.COMMON_METHODS:
            return value
        found = [
            method
            for method in self.methods.get(name, ())
            if (trait := self.around(method))
            and "trait" in trait.declaration.modifiers
            and _has_receiver(method)
            and trait in self.lookup(trait.name, scope, file)
        ]
        return Value(found) if len(found) == 1 else value

    def item(self, value: Value) -> Value | None:
        """An iterator of the project's gives its `Item`."""
        if value.containers:
            return super().item(value)
        items = [each for owner in value.symbols for each in owner.members.get("Item", ())]
        return self.held(Value(items)) if items else None

    def imported_files(self, file: File) -> Iterator[File]:
        """The innermost module that each `use` or path names."""
        for imported in file.outline.imports:
            steps = list(self._along(file, imported))
            if any(each.form == Form.FUNCTION for each in steps[-1]):
                steps.pop()  # it is meant, and not a module of the same name
            modules = ([each for each in step if each.form == Form.NAMESPACE] for step in steps)
            innermost = next(filter(None, reversed(list(modules))), ())
            yield from (module.file for module in innermost)

    def imported(self, file: File, imported: Import) -> Sequence[Symbol]:
        return list(self._along(file, imported))[-1]

    def unit(self, file: File) -> Symbol:
        return self.member(file.top, "crate")[0]

    def sees(self, file: File, symbol: Symbol) -> bool:
        """Methods need no import, so one is seen in its crate, and wherever its file is used."""
        same_crate = self.unit(file) is self.unit(symbol.file)
        is_open = symbol.file is file or not _is_private(symbol, self.around(symbol))
        return is_open and _has_receiver(symbol) and (same_crate or super().sees(file, symbol))

    def callees(self, call: CallSite) -> Sequence[Symbol]:
        found = super().callees(call)
        return [each.parent if each.parent and _is_variant(each) else each for each in found]

    def choose(self, candidates: Sequence[Symbol], call: CallSite) -> Sequence[Symbol]:
        """Its own method first. Of several `From`s, those beside the type or the call."""
        own = [each for each in candidates if not _implements(self.around(each))]
        if not own and len({each.file for each in candidates}) > 1:
            near = (call.file, *(each.parent.file for each in candidates if each.parent))
            candidates = [each for each in candidates if each.file in near]
        return super().choose(own or candidates, call)

    def declared(self, file: File) -> Iterator[Symbol]:
        return (symbol for symbol in super().declared(file) if not _is_variant(symbol))

    def public(self) -> Iterator[tuple[str, Symbol]]:
        for manifest, library in self._crates.libraries.items():
            if manifest.product and manifest.outline.details["published"]:
                yield from reachable(library.name, library, self._shown)
                for (root, name), macros in self._macros().items():
                    if root is library:
                        shown = (e for e in macros if HIDDEN not in e.declaration.modifiers)
                        yield from ((f"{library.name}::{name}!", each) for each in shown)

    def _shown(self, symbol: Symbol) -> Iterator[tuple[str, Symbol]]:
        is_hidden_file = symbol is symbol.file.top and HIDDEN in symbol.file.outline.details
        if symbol.form in (Form.NAMESPACE, Form.CLASS) and not is_hidden_file:
            for name, member in self._offered(symbol, set()):
                if HIDDEN not in member.declaration.modifiers:
                    yield f"::{name}", member

    def _offered(self, owner: Symbol, seen: set[Symbol]) -> Iterator[tuple[str, Symbol]]:
        """Its `pub` members and `pub use`s. A trait's implementation adds no name."""
        if owner in seen:
            return
        seen.add(owner)
        is_open = "trait" in owner.declaration.modifiers or _is_variant(owner)
        for name, members in owner.members.items():
            for member in members:
                block = self.around(member)
                is_pub = "pub" in member.declaration.modifiers or _is_variant(member)
                in_hidden = block and block is not owner and HIDDEN in block.declaration.modifiers
                is_parameter = member.form == Form.VARIABLE and len(name) == 1 and name.isupper()
                if (is_pub or (is_open and block is owner and not is_parameter)) and not in_hidden:
                    yield name, member
        for name, imports in owner.file.bindings.get(owner, {}).items():
            for imported in imports:
                for found in self.imported(owner.file, imported) if imported.exported else ():
                    if name == "*":
                        yield from self._offered(found, seen)
                    elif name != "_" and found.form != Form.MACRO and _may_be_exported(found):
                        yield name, found

    def _along(self, file: File, imported: Import) -> Iterator[Sequence[Symbol]]:
        """What each step of an import's path names."""
        first, *rest = filter(None, [*imported.module.split("."), imported.name])
        found = self.lookup(first, file.scope(imported.scope), file)
        if rest:
            found = [each for each in found if each.form not in (Form.FUNCTION, Form.MACRO)]
        if not found and (library := self._crates.external(file, first)):
            found = [library]
        if not found and (imported.alias or imported.name == "*"):
            manifest = self._crates.manifest(file)
            if manifest and manifest.outline.details["paths_from_root"]:
                found = self.member(self.unit(file), first)
        yield found
        for step in rest:
            if step != "*":
                owners = (each for each in found if each.form in (Form.NAMESPACE, Form.CLASS))
                found = [each for owner in owners for each in self.member(owner, step)]
                yield found

    def _in_scope(self, scope: Symbol, name: str) -> Sequence[Symbol]:
        """A module, a function and a macro may share a name, so declarations and imports add up."""
        key = scope, name
        if key not in self._names:
            own = [*scope.members.get(name, ()), *scope.members.get(f"{name}!", ())]
            self._names[key] = own  # imports may lead back here
            imports = scope.file.bindings.get(scope, {}).get(name, ())
            found = [
                *own,
                *(e for imported in imports for e in self.imported(scope.file, imported)),
            ]
            if not found and not imports:
                found = self._through_wildcards(scope, name)
            if not found and scope.parent is None:
                found = self._macros().get(key, [])
            self._names[key] = list(dict.fromkeys(found))
        return self._names[key]

    def _through_wildcards(self, scope: Symbol, name: str) -> list[Symbol]:
        if scope not in self._wildcards:
            sources = self._wildcards[scope] = []
            for imported in scope.file.bindings.get(scope, {}).get("*", ()):
                sources += self.imported(scope.file, imported)
        for source in self._wildcards[scope]:
            found = list(self.member(source, name))
            if source.form == Form.NAMESPACE and source not in scope.outward():
                found = [each for each in found if not _is_private(each, None)]
            if found:
                return found
        return []

    def _macros(self) -> dict[tuple[Symbol, str], list[Symbol]]:
        """`#[macro_export]` puts a macro in the root of its crate."""
        if self._exported_macros is None:
            self._exported_macros = {}
            for file in self.files:
                for symbol in file.symbols:
                    if "macro_export" in symbol.declaration.modifiers:
                        key = self.unit(file), symbol.name.removesuffix("!")
                        self._exported_macros.setdefault(key, []).append(symbol)
        return self._exported_macros

    def _own_type(self, scope: Symbol) -> Sequence[Symbol]:
        if scope.form == Form.CLASS:
            return [scope.parent if scope.parent and _is_variant(scope) else scope]
        value = self.evaluate(f"{scope.declaration.owner}.{INSTANCE}", scope, scope.file)
        return value.symbols if value else ()

    def _through_deref(self, owner: Symbol, name: str) -> Sequence[Symbol]:
        if "deref" not in owner.members or name in self.SAME_METHODS:
            return ()
        target = self.held(Value(owner.members.get("Target", ())))
        types = target.symbols if target and not target.containers else ()
        return [found for each in types for found in Resolver.member(self, each, name)]


def _is_variant(symbol: Symbol) -> bool:
    parent = symbol.parent
    return symbol.form == Form.CLASS and parent is not None and parent.form == Form.CLASS


def _implements(block: Symbol | None) -> bool:
    return block is not None and block.form == Form.EXTENSION and bool(block.declaration.bases)


def _has_receiver(method: Symbol) -> bool:
    return any("self" in each for each in method.declaration.modifiers)


def _is_private(symbol: Symbol, block: Symbol | None) -> bool:
    """What a trait declares or asks for is as visible as the trait."""
    if _is_variant(symbol) or _implements(block) or (block and block.form == Form.CLASS):
        return False
    is_pub = any(each.startswith("pub") for each in symbol.declaration.modifiers)
    return not is_pub and symbol.parent is not None


def _may_be_exported(symbol: Symbol) -> bool:
    """`pub use` of a function does not export a private module of the same name."""
    return "pub" in symbol.declaration.modifiers or symbol.parent is None or _is_variant(symbol)
