"""The modules of JavaScript and TypeScript, and what their packages make public."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ..outline import INSTANCE, ITEM, TOP, Declaration, Form, Import, Passing
from ..resolver import Resolver
from ..scopes import Value
from ..symbols import CallSite, File, Symbol
from .exports import reachable
from .javascript_chains import AT, FROM, TAKES, specifier_in
from .javascript_modules import Modules, PackageJson, TsConfig, stem
from .javascript_syntax import OBJECT, JavaScriptSyntax, TypeScriptSyntax

__all__ = ["JavaScriptResolver"]

_CONTAINER_WORDS = """
    add at catch clear concat delete entries every fill filter finally find findIndex findLast
    findLastIndex flat flatMap forEach get has hasOwnProperty includes indexOf join keys lastIndexOf
    length map pop push reduce reduceRight reverse set shift size slice some sort splice then
    toReversed toSorted toSpliced toString unshift values with
"""
_COMMON_WORDS = """
    abort addEventListener all append assign bind charAt close create debug destroy emit end
    endsWith error exec flush format from info json listen log match next off on once open parse
    pause pipe read reject remove removeListener replace resolve resume run search send split start
    startsWith stop test text toJSON trim update valueOf warn write
"""
_OF_CONTAINERS = frozenset(_CONTAINER_WORDS.split())


class JavaScriptResolver(Resolver):
    """A module's members are what it exports. A variable that names a function stands for it."""

    READERS = (TypeScriptSyntax(), JavaScriptSyntax(), PackageJson(), TsConfig())
    CONSTRUCTOR = "constructor"
    ITEM_METHODS = frozenset({"get", "find", "findLast", "pop", "shift", "at"})
    SAME_METHODS = frozenset({"values", "filter", "slice", "sort", "reverse", "concat"})
    COMMON_METHODS = _OF_CONTAINERS | frozenset(_COMMON_WORDS.split())

    def __init__(self, files: Sequence[File]) -> None:
        super().__init__(files)
        for file in self.files:
            for index in file.outline.details.get("unbound", ()):  # `exports.f = function () {}`
                symbol = file.symbols[index]
                file.scope(symbol.declaration.parent).members[symbol.name].remove(symbol)
        self.forget()

    def prepare(self) -> None:
        self._modules = Modules(self.paths, self.manifests)
        self._exported: dict[tuple[Symbol, str], Sequence[Symbol]] = {}
        self._unknown: dict[tuple[Symbol, str], Symbol] = {}

    def forget(self) -> None:
        super().forget()
        self._exported.clear()

    def top_scope(self, file: File) -> Symbol:
        """It is named after its file, or after the folder of an index."""
        *folders, name = stem(file.path).split("/")
        folders = [folder for folder in folders if folder not in ("src", "lib")]
        return Symbol.module(folders[-1] if name == "index" and folders else name, file)

    def find_module(self, file: File, imported: Import) -> Symbol | None:
        found = self._modules.find(file, imported.module) if imported.module else None
        return found and found.top

    def imported(self, file: File, imported: Import) -> Sequence[Symbol]:
        """A module also stands for what it assigns to `module.exports`."""
        if not imported.module:
            return self.lookup(imported.name, file.top, file) if imported.scope != TOP else ()
        module = self.find_module(file, imported)
        if module is None:
            return ()
        if imported.name:
            return self.member(module, imported.name)
        return [*self._whole(module), module]

    def around(self, symbol: Symbol) -> Symbol | None:
        return symbol.parent and symbol.file.scope(symbol.declaration.parent)

    def lookup(self, name: str, scope: Symbol, file: File) -> Sequence[Symbol]:
        if name.startswith(AT):
            index = file.outline.details.get("places", {}).get(name)
            return () if index is None else [file.symbols[index]]
        if name.startswith(FROM):
            return self.imported(file, Import(specifier_in(name)))
        return self._followed(super().lookup(name, scope, file))

    def member(self, owner: Symbol, name: str) -> Sequence[Symbol]:
        if owner.parent:
            return self._followed(super().member(owner, name))
        key = owner, name
        if key not in self._exported:
            self._exported[key] = ()  # modules may export from each other
            self._exported[key] = self._export(owner, name)
        return self._exported[key]

    def follow(self, chain: str, scope: Symbol, file: File) -> Value | None:
        """A name that no array or map has is a key of a `Record`."""
        before, _, step = chain.rpartition(".")
        if step.startswith(TAKES):
            return self._taken(self.evaluate(before, scope, file), int(step[len(TAKES) : -1]))
        if before and step.isidentifier() and step not in _OF_CONTAINERS:
            value = self.held(self.evaluate(before, scope, file))
            if value and value.containers:
                return self.item(value)
        return super().follow(chain, scope, file)

    def result(self, callee: str, scope: Symbol, file: File) -> Value | None:
        """A variable gives what the function type that it holds returns."""
        value = self.evaluate(callee, scope, file)
        if value and value.symbols and all(e.form == Form.VARIABLE for e in value.symbols):
            return self.first_type(self._signatures(value))
        return super().result(callee, scope, file)

    def held(self, value: Value | None) -> Value | None:
        """Functions have members too, and so may a variable be given some."""
        if value is None or value.containers:
            return value
        owners = [each for each in value.symbols if _owns_members(each)]
        if not owners:
            return super().held(value)
        others = [
            each for each in value.symbols if each not in owners or each.form != Form.FUNCTION
        ]
        rest = super().held(Value(others))
        return Value([*owners, *(rest.symbols if rest else ())])

    def owner_of(self, symbol: Symbol) -> Symbol | None:
        """What a file assigns to another file's object is a patch, and no member of it."""
        scope = symbol.parent or symbol
        value = self.evaluate(symbol.declaration.owner, scope, symbol.file)
        return next((e for e in (value.symbols if value else ()) if e.file is symbol.file), None)

    def sees(self, file: File, symbol: Symbol) -> bool:
        owner = symbol.parent
        is_named = owner is not None and owner.name != "" and not _is_object(owner)
        return is_named and super().sees(file, symbol)

    def callees(self, call: CallSite) -> Sequence[Symbol]:
        value = self.evaluate(call.chain, call.scope, call.file)
        functions = [
            each for each in (value.symbols if value else ()) if each.form == Form.FUNCTION
        ]
        if not functions or (value and value.containers):
            return [each for each in super().callees(call) if _is_node(each)]
        return [each for each in self.choose(functions, call) if _is_node(each)]

    def label(self, symbol: Symbol) -> str:
        """A file that is named after its class or function does not repeat the name."""
        label, module = super().label(symbol), symbol.file.top.name
        is_repeated = f"{label}.".startswith(f"{module}.{module}.")
        return label.removeprefix(f"{module}.") if is_repeated else label

    def declared(self, file: File) -> Iterator[Symbol]:
        return filter(_is_node, super().declared(file))

    def public(self) -> Iterator[tuple[str, Symbol]]:
        for name, file in self._entry_points:
            for symbol in (file.top, *file.top.members.get(name, ())):  # `declare module "x"`
                if symbol.form == Form.NAMESPACE:
                    yield from reachable(name, symbol, self._offered)

    def still_offers(self, name: str) -> bool:
        """An entry point that makes exports at run time is taken to have those that it quotes."""
        outer, _, last = name.rpartition(".")
        for entry, file in self._entry_points:
            export = name.removeprefix(f"{entry}.").partition(".")[0]
            if name.startswith(f"{entry}.") and export in file.outline.details.get("quotes", ()):
                return True
            if self._whole(file.top) and (
                entry == name or (entry == outer and self.member(file.top, last))
            ):
                return True
        return False

    def already_offered(self, name: str) -> bool:
        return self.still_offers(name)

    def exports_at_run_time(self, name: str) -> bool:
        computing = (each for each, file in self._entry_points if "quotes" in file.outline.details)
        return any(name.startswith(f"{entry}.") for entry in computing)

    @cached_property
    def _entry_points(self) -> list[tuple[str, File]]:
        """Each name that users can import, with its file."""
        packages = ((each, each.outline.details) for each in self._modules.packages)
        return [
            (details["name"] + subpath.removeprefix("."), file)
            for package, details in packages
            if package.product and details["name"] and not details["private"]
            for subpath, file in self._modules.entry_points(package)
        ]

    def _signatures(self, value: Value | None) -> list[Symbol]:
        """The functions that describe a call of a value. An interface's have no name."""
        value = self.held(value)
        found = []
        for symbol in value.symbols if value and not value.containers else ():
            if symbol.form == Form.CLASS:
                found += [*self.member(symbol, ""), *self.member(symbol, self.CONSTRUCTOR)]
            else:
                found.append(symbol)
        return [each for each in found if each.form == Form.FUNCTION]

    def _taken(self, function: Value | None, index: int) -> Value | None:
        """The type of a parameter, in the first overload where that is the project's."""
        for signature in self._signatures(function):
            file, parameters = signature.file, signature.declaration.parameters
            chains = self._takes.get(signature, [])
            if chains and parameters[-1].passing == Passing.REST:
                chains = [*chains[:-1], *[f"{chains[-1]}.{ITEM}"] * (index + 1)]
            value = self.evaluate(chains[index], signature, file) if index < len(chains) else None
            if value and value.symbols:
                return value
        return None

    @cached_property
    def _takes(self) -> dict[Symbol, list[str]]:
        written = ((file, file.outline.details.get("takes", {})) for file in self.files)
        return {f.symbols[int(at)]: chains for f, own in written for at, chains in own.items()}

    def _offered(self, symbol: Symbol) -> Iterator[tuple[str, Symbol]]:
        """`module.exports` goes by the module's name, unless it is exported by its own too."""
        if symbol.parent is None:
            exports = symbol.file.outline.details.get("exports", {})
            for whole in self._whole(symbol):
                if whole.name not in exports or whole not in self.member(symbol, whole.name):
                    yield "", whole
        for name in self._names(symbol, set()):
            if name.startswith(("#", "_")):
                continue
            for member in self.member(symbol, name) or self._unknown_export(symbol, name):
                if not {"private", "internal"} & set(member.declaration.modifiers):
                    yield f".{name}", member

    def _unknown_export(self, module: Symbol, name: str) -> list[Symbol]:
        """A variable that stands for what a module passes on from a dependency, or computes."""
        if module.parent or name not in module.file.outline.details.get("exports", ()):
            return []
        stand_in = Symbol(Declaration(Form.VARIABLE, name), module.file, module)
        return [self._unknown.setdefault((module, name), stand_in)]

    def _names(self, symbol: Symbol, seen: set[Symbol]) -> list[str]:
        """The names of its members, without the functions that are local to a function."""
        if symbol in seen:
            return []
        seen.add(symbol)
        if symbol.parent is None:
            names = [name for star in self._stars(symbol) for name in self._names(star, seen)]
            return list(dict.fromkeys([*symbol.file.outline.details.get("exports", ()), *names]))
        if symbol.form in (Form.CLASS, Form.NAMESPACE):
            owners = [symbol, *self.ancestors(symbol)]
            names = [name for each in owners for name in each.members if name]
            return list(dict.fromkeys([*names, *symbol.file.bindings.get(symbol, ())]))
        members = symbol.members.items()
        return [name for name, own in members if any(each.declaration.owner for each in own)]

    def _export(self, module: Symbol, name: str) -> Sequence[Symbol]:
        file = module.file
        if chain := file.outline.details.get("exports", {}).get(name):
            return self._named_by(chain, module)
        whole = self._whole(module)
        if name == "default":
            return [*whole, module] if whole else ()
        owners = self.held(Value(whole))
        for owner in (*self._stars(module), *(owners.symbols if owners else ())):
            if found := self.member(owner, name):
                return found
        return ()

    def _stars(self, module: Symbol) -> list[Symbol]:
        names = module.file.outline.details.get("stars", ())
        return [found for name in names if (found := self.find_module(module.file, Import(name)))]

    def _whole(self, module: Symbol) -> Sequence[Symbol]:
        chain = module.file.outline.details.get("whole")
        return self._named_by(chain, module) if chain else ()

    def _named_by(self, chain: str, module: Symbol) -> Sequence[Symbol]:
        value = self.evaluate(chain, module, module.file)
        return value.symbols if value and not value.containers else ()

    def _followed(self, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        if not any(symbol.form == Form.VARIABLE for symbol in symbols):
            return symbols
        return list(dict.fromkeys(each for symbol in symbols for each in self._meant_by(symbol)))

    def _meant_by(self, symbol: Symbol) -> Sequence[Symbol]:
        """`const a = b` is `b`. What has a declared type, or is a call's result, stays itself."""
        written = symbol.declaration
        is_alias = not written.returns and not written.type.endswith((INSTANCE, ")", "]"))
        if symbol.form == Form.VARIABLE and is_alias:
            value = self.evaluate(written.type or "?", self.around(symbol) or symbol, symbol.file)
            if value and value.symbols and not value.containers:
                return value.symbols
        return [symbol]


def _is_object(symbol: Symbol) -> bool:
    return OBJECT in symbol.declaration.modifiers


def _is_node(symbol: Symbol) -> bool:
    return bool(symbol.name) and not _is_object(symbol)


def _owns_members(symbol: Symbol) -> bool:
    if symbol.form == Form.FUNCTION:
        return not {"get", "set"} & set(symbol.declaration.modifiers)
    return symbol.form == Form.VARIABLE and bool(symbol.members)
