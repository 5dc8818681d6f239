"""C and C++: one global scope, of which each file sees what it includes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from ..outline import EMPTY, INSTANCE, Form, Import
from ..resolver import Resolver, takes
from ..scopes import Value
from ..symbols import CallSite, Edits, File, Symbol, shared_folders
from .c_edits import unsettled_files
from .c_functions import (
    arity,
    is_linked,
    is_stand_in,
    main_prototype,
    parameter_types,
    stem,
    with_defaults,
)
from .c_heads import EXPORTED
from .c_includes import Includes
from .c_manifests import BuildFile, ExportList, Makefile, is_header
from .c_namesakes import MANY_NAMESAKES, Namesakes
from .c_public import PublicRule
from .c_syntax import CppSyntax, CSyntax

__all__ = ["CResolver"]


class CResolver(Resolver):
    READERS = (CSyntax(), CppSyntax(), ExportList(), BuildFile(), Makefile())
    SEPARATOR = "::"
    IMPLICIT_SELF = OVERLOADS = True
    ITEM_METHODS = frozenset({"at", "front", "back", "top", "find", "begin", "rbegin", "data"})
    SAME_METHODS = frozenset({"get", "lock", "load", "value"})
    COMMON_METHODS = ITEM_METHODS | SAME_METHODS | {
        "size", "empty", "clear", "end", "insert", "erase", "push_back", "pop_back", "push", "pop",
        "reset", "release", "count", "c_str", "str", "length", "append", "resize", "reserve",
        "swap", "unlock", "store", "wait", "join", "open", "close", "read", "write", "flush",
    }  # fmt: skip

    def __init__(self, files: Sequence[File]) -> None:
        super().__init__(files)
        self._same.clear()  # methods that are defined outside their class have joined it since
        self._dispatched = self._read_dispatch_tables()

    def prepare(self) -> None:
        self._prototypes: dict[Symbol, Symbol] = {}
        self._includes = Includes(self.files)
        self._global = Symbol.module("", File("", "", "", EMPTY))
        included = dict.fromkeys(other for file in self.files for other in self.imports(file))
        self._bits = {file: 1 << number for number, file in enumerate(included)}
        # The bits of what each file includes, directly or not.
        self._reach = {file: self._bits.get(file, 0) for file in self.files}
        changed = True
        while changed:
            changed = False
            for file in self.files:
                before = reach = self._reach[file]
                for other in self.imports(file):
                    reach |= self._reach[other]
                self._reach[file], changed = reach, changed or reach != before
        self._same: dict[Symbol, list[Symbol]] = {}
        self._indexes: dict[tuple[Symbol, int], Namesakes] = {}
        self._used: dict[tuple[File, Import], Symbol | None] = {}

    def forget(self) -> None:
        super().forget()
        self._used.clear()

    def start_file(self) -> None:
        """Where declarations refer to each other, an answer depends on which was asked first.

        Each file starts afresh, so its calls are the same whichever others are resolved with it.
        """
        super().start_file()
        self.forget()

    def unsettled(self, edits: Edits) -> set[File]:
        changed = sum(self._bits.get(file, 0) for file in edits.importing_others)
        includers = {file for file in self.files if self._reach[file] & changed}
        return unsettled_files(self.files, edits, edits.importing_others | includers)

    def top_scope(self, file: File) -> Symbol:
        return self._global

    def imported_files(self, file: File) -> Iterable[File]:
        for imported in file.outline.imports:
            if not imported.name and (found := self._includes.find(file, imported.module)):
                yield found

    def find_module(self, file: File, imported: Import) -> Symbol | None:
        """The namespace of a `using`."""
        if (file, imported) not in self._used:
            self._used[file, imported] = None
            value = self.held(self.evaluate(imported.module, file.scope(imported.scope), file))
            self._used[file, imported] = value.symbols[0] if value and value.symbols else None
        return self._used[file, imported]

    def sees(self, file: File, symbol: Symbol) -> bool:
        return symbol.file is file or bool(self._reach[file] & self._bits.get(symbol.file, 0))

    def visible(self, symbols: Sequence[Symbol], file: File) -> Sequence[Symbol]:
        """What the file's headers declare, with the definitions of the functions among that."""
        if not symbols:
            return symbols
        if index := self._index(symbols):
            seen = index.seen_by(file, self._reach[file])
            symbols = symbols if seen else index.around(file)
        else:
            seen = [s for s in symbols if self.sees(file, s) or s.form == Form.NAMESPACE]
        if seen and len(seen) == len(symbols):
            return seen
        if seen:
            prototypes = [s for s in seen if is_linked(s) and not s.declaration.has_body]
            others = (each for one in prototypes for each in self._same_function(one))
            return list(dict.fromkeys([*seen, *filter(is_linked, others)]))
        # A header may rely on what its includer has included, or an include may not be found.
        headers = [
            s for s in symbols if is_header(s.file.path) and s.file.repository == file.repository
        ]
        if any(is_linked(each) and each.file.product for each in headers):
            return [each for each in symbols if is_linked(each)]
        return [each for each in headers if each.form in (Form.CLASS, Form.ALIAS)]

    def lookup(self, name: str, scope: Symbol, file: File) -> Sequence[Symbol]:
        """Failing the scopes, the one visible namespace that has it.

        An argument's type, or a header's `using`, may have brought it in. A plain word such as
        `open` is more likely the standard library's.
        """
        found = super().lookup(name, scope, file)
        if found or (name.isalnum() and name.islower()):
            return found
        found = [each for each in self._in_namespaces.get(name, ()) if self.sees(file, each)]
        homes = {each.parent for each in found}
        return self.visible(self.namesakes(found[0]), file) if len(homes) == 1 else ()

    def member(self, owner: Symbol, name: str) -> Sequence[Symbol]:
        """A map's entry is taken for its value, so `second` leads nowhere else."""
        return super().member(owner, name) or ([owner] if name == "second" else ())

    def item(self, value: Value) -> Value | None:
        return super().item(value) or value  # a pointer or an array

    def owner_of(self, symbol: Symbol) -> Symbol | None:
        scope = symbol.parent or symbol
        value = self.evaluate(f"{symbol.declaration.owner}.{INSTANCE}", scope, symbol.file)
        owners = value.symbols if value else ()
        return max(owners, key=lambda each: self.sees(symbol.file, each), default=None)

    def callees(self, call: CallSite) -> Sequence[Symbol]:
        """A macro stands for all that it calls, and a dispatch table's field for its function."""
        found = [each for each in super().callees(call) if each.form == Form.FUNCTION]
        value = self.evaluate(call.chain, call.scope, call.file)
        for macro in value.symbols if value else ():
            for chain in macro.declaration.bases if macro.form == Form.MACRO else ():
                found += self.reached(CallSite(chain, -1, call.scope, call.file))
        if not found and "." in call.chain:
            return self._dispatched.get((call.file.repository, call.chain.rpartition(".")[2]), [])
        return list(dict.fromkeys(found))

    def choose(self, candidates: Sequence[Symbol], call: CallSite) -> Sequence[Symbol]:
        """The definitions that a linker would most likely take. Variants for platforms all stay."""
        if len(candidates) < 2:
            return candidates
        file, fitting = call.file, candidates
        if len(set(map(arity, candidates))) > 1:
            # Only a prototype has the defaults, so its definition is known by its length.
            lengths = {arity(each) for each in candidates if takes(each, call.arguments)}
            fitting = [each for each in candidates if arity(each) in lengths] or candidates
        bodies = [each for each in fitting if each.declaration.has_body]
        if file.product:  # never a test's stand-in
            bodies = [s for s in bodies if s.file.product or not is_stand_in(s, fitting)]
        if len(bodies) < 2:
            return bodies or [main_prototype(fitting)]
        headers = {stem(s.file) for s in fitting if self.sees(file, s)}

        def rank(body: Symbol) -> tuple[int, ...]:
            own = body.file.repository == file.repository
            return (
                body.file is file,
                self.sees(file, body),
                own,
                shared_folders(file, body.file) if own else 0,
                body.file.product,
                stem(body.file) in headers,
            )

        ranks = {body: rank(body) for body in bodies}
        best = {
            parameter_types(body): ranks[body] for body in sorted(bodies, key=ranks.__getitem__)
        }
        return [body for body in bodies if ranks[body] == best[parameter_types(body)]]

    def declared(self, file: File) -> Iterator[Symbol]:
        """A prototype is a node only if the function has no body anywhere."""
        for symbol in super().declared(file):
            if symbol.declaration.has_body:
                yield symbol
            else:
                same = self._same_function(symbol)
                bodies = (s for s in same if s.declaration.has_body)
                if not any(s.file.product or not is_stand_in(s, same) for s in bodies) and (
                    symbol is main_prototype(same)
                ):
                    yield symbol

    def public(self) -> Iterator[tuple[str, Symbol]]:
        repository_of = attrgetter("repository")
        manifests = {name: list(own) for name, own in groupby(self.manifests, repository_of)}
        for repository, group in groupby(self.files, repository_of):
            files = list(group)
            rule = PublicRule(manifests.get(repository, []), files)
            for symbol in (each for file in files for each in rule.declarations(file)):
                same = [symbol]
                if symbol.form == Form.FUNCTION and not symbol.declaration.has_body:
                    others = self._same_function(symbol)
                    same = [s for s in others if s.declaration.has_body and s.file.product]
                    same = [with_defaults(s, symbol) for s in same if is_linked(s)]
                    same = same or [main_prototype(others)]
                    self._prototypes |= {
                        each: symbol for each in same if is_header(symbol.file.path)
                    }
                yield from ((self.label(each), each) for each in same)

    def prototype(self, symbol: Symbol) -> Symbol:
        return self._prototypes.get(symbol, symbol)

    def still_offers(self, name: str) -> bool:
        """A macro or a typedef in a header may stand in for a function or a type.

        What still has its export macro stays too, since a build may install it in unread ways.
        """
        return name in self._stand_ins

    def already_offered(self, name: str) -> bool:
        """A prototype in a public header is not new when it gains an export macro."""
        return name in self._beside_public

    @cached_property
    def _public_headers(self) -> set[File]:
        files = {self.prototype(symbol).file for _, symbol in list(self.public())}
        return {file for file in files if is_header(file.path)}

    @cached_property
    def _beside_public(self) -> set[str]:
        symbols = (symbol for file in self._public_headers for symbol in file.symbols)
        return {self.label(each) for each in symbols if is_linked(each) and not each.is_method}

    @cached_property
    def _stand_ins(self) -> set[str]:
        symbols = (symbol for file in self._public_headers for symbol in file.symbols)
        aliases = (each for each in symbols if each.form in (Form.MACRO, Form.ALIAS))
        headers = (file for file in self.files if file.product and is_header(file.path))
        declared = (symbol for file in headers for symbol in file.symbols)
        marked = (each for each in declared if EXPORTED in each.declaration.modifiers)
        return set(map(self.label, (*aliases, *marked)))

    def _index(self, symbols: Sequence[Symbol]) -> Namesakes | None:
        """An index of these, if they are many, and all that their scope has of one name."""
        if len(symbols) < MANY_NAMESAKES:
            return None
        namesakes, key = self.namesakes(symbols[0]), (symbols[0], len(symbols))
        if namesakes is not symbols and namesakes != symbols:
            return None
        if key not in self._indexes:
            self._indexes[key] = Namesakes(symbols, self._bits)
        return self._indexes[key]

    def _same_function(self, symbol: Symbol) -> list[Symbol]:
        """Its prototypes and definitions. Failing equal types, as many parameters will do."""
        if symbol not in self._same:
            namesakes = self.namesakes(symbol)
            if not symbol.is_method and (index := self._index(namesakes)):
                namesakes = index.around(symbol.file)
            functions = [each for each in namesakes if each.form == Form.FUNCTION]
            same = [each for each in functions if arity(each) == arity(symbol)]
            exact = [each for each in same if parameter_types(each) == parameter_types(symbol)]
            is_defined = any(each.declaration.has_body for each in exact)
            self._same[symbol] = (exact if is_defined else same) or [symbol]
        return self._same[symbol]

    @cached_property
    def _in_namespaces(self) -> dict[str, list[Symbol]]:
        found = defaultdict(list)
        for symbol in (each for file in self.files for each in file.symbols):
            home = symbol.parent
            is_own = not symbol.declaration.owner  # else it may yet turn out to be a method
            if is_own and home and home.parent and home.form == Form.NAMESPACE:
                found[symbol.name].append(symbol)
        return found

    def _read_dispatch_tables(self) -> dict[tuple[str, str], list[Symbol]]:
        """For each repository and field of a dispatch table, the one function that it is given."""
        given: dict[tuple[str, str], list[Symbol]] = defaultdict(list)
        for file in self.files:
            for field, chain in file.outline.details["dispatch"] if file.product else ():
                functions = super().callees(CallSite(chain, -1, file.top, file))
                given[file.repository, field] += [s for s in functions if s.form == Form.FUNCTION]
        return {key: own for key, own in given.items() if len(set(map(self.label, own))) == 1}
