"""Turning the captures of a language's query into an outline."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Node, QueryCursor

from .outline import ITEM, TOP, UNKNOWN, Calls, Declaration, Form, Import, Outline
from .syntax import Captures, Syntax, one_line, parts

__all__ = ["Walk"]

MAX_STEPS = 24  # of a chain
MAX_SIGNATURE = 400  # characters

_FORMS = {form.value: form for form in Form} | {"field": Form.VARIABLE}
_MARKS = frozenset({*_FORMS, "block", "call", "tokens", "result", "import"})
_NO_CALLS = _MARKS - {"call", "tokens"}


@dataclass(slots=True)
class _Scope:
    index: int  # of the innermost declaration
    end: int
    holds_locals: bool
    # For each name, its chains, with the byte from which each holds.
    locals: dict[str, list[tuple[int, str]]] = field(default_factory=dict)


class Walk:
    """One pass over a file. It is the `Context` that the language's syntax is given."""

    def __init__(self, syntax: Syntax, source: bytes, root: Node) -> None:
        self.details: dict[str, Any] = {}
        self.spans: list[tuple[int, int]] = []  # the bytes of each declaration
        self.unmarked: list[Captures] = []
        self._calls: dict[tuple[int, str, int], list[int]] = defaultdict(list)  # with their rows
        self._syntax, self.source, self._root = syntax, source, root
        self._declarations: list[Declaration] = []
        self._scopes = [_Scope(TOP, len(source) + 1, holds_locals=False)]
        self._depth = 0

    def outline(self, *, calls: bool) -> Outline:
        imports: dict[Import, None] = {}
        scopes = self._scopes
        for start, _, _, mark, node, captures in self._marked(_MARKS if calls else _NO_CALLS):
            while scopes[-1].end <= start:
                scopes.pop()
            scope = scopes[-1]
            if mark == "call":
                arguments = captures.get("arguments")
                count = _count(arguments[0]) if arguments and self._syntax.COUNTS_ARGUMENTS else -1
                chain = self._syntax.callee(node, captures, self)
                self._note_call(scope, chain, count, arguments[0] if arguments else node)
            elif mark == "block":
                scopes.append(_Scope(scope.index, node.end_byte, holds_locals=True))
            elif mark == "tokens":
                for chain, at in self._syntax.calls_among(node, self):
                    self._note_call(scope, chain, -1, at)
            elif mark == "result":
                self._infer_result(scope, node)
            elif "pattern" in captures:
                self._unpack(scope, node, captures)
            elif mark == "variable" and scope.holds_locals:
                self._bind(scope, node, captures)
            elif mark == "import":
                for found in self._syntax.imports(node, self):
                    imports[found._replace(scope=scope.index)] = None
            else:
                self._declare(mark, node, captures)
        self._syntax.finish(self._root, self)
        called = Calls.of([(*key, min(rows) + 1, len(rows)) for key, rows in self._calls.items()])
        return Outline(self._declarations, list(imports), called, self.details)

    def chain(self, node: Node | None) -> str:
        if node is None or self._depth > MAX_STEPS:
            return UNKNOWN
        self._depth += 1
        chain = self._syntax.chain(node, self)
        self._depth -= 1
        return chain or UNKNOWN  # the parser makes up an empty name for one that is missing

    def local(self, name: str, at: Node) -> str | None:
        for scope in reversed(self._scopes):
            if name in scope.locals:
                for start, chain in reversed(scope.locals[name]):
                    if start <= at.start_byte:
                        return chain
        return None

    def enclosing(self) -> Declaration | None:
        index = self._scopes[-1].index
        return None if index == TOP else self._declarations[index]

    def _marked(self, marks: frozenset[str]) -> list[tuple[int, int, int, str, Node, Captures]]:
        """The marked nodes in the file's order, each before those inside it."""
        marked = []
        named: dict[tuple[str, int, int], Captures] = {}
        for _, captures in QueryCursor(self._syntax.query).matches(self._root):
            if _MARKS.isdisjoint(captures):
                self.unmarked.append(captures)
                continue
            for mark in captures:
                if mark not in marks:
                    continue
                node = captures[mark][0]
                if mark in _FORMS:
                    name = captures["name"][0] if "name" in captures else node
                    first = named.setdefault((mark, node.id, name.id), captures)
                    if first is not captures:
                        _merge(first, captures)
                        continue
                marked.append((node.start_byte, -node.end_byte, len(marked), mark, node, captures))
        marked.sort()
        return marked

    def _note_call(self, scope: _Scope, chain: str, arguments: int, at: Node) -> None:
        self._calls[scope.index, _shortened(chain), arguments].append(at.start_point[0])

    def _bind(self, scope: _Scope, node: Node, captures: Captures) -> None:
        """In `x = x.next()`, the new `x` holds only after its value."""
        start = captures["value"][0].end_byte if "value" in captures else node.start_byte
        held = start, self._held(captures)
        for name in captures.get("name", ()):
            scope.locals.setdefault(self._syntax.name(name), []).append(held)

    def _unpack(self, scope: _Scope, node: Node, captures: Captures) -> None:
        source = captures.get("value") or captures.get("items")
        start = source[0].end_byte if source else node.start_byte
        bound = self._syntax.unpack(captures["pattern"][0], self._held(captures), self)
        for name, chain in list(bound):
            if scope.holds_locals:
                scope.locals.setdefault(name, []).append((start, _shortened(chain)))
            else:
                lines = node.start_point[0] + 1, node.end_point[0] + 1
                variable = Declaration(Form.VARIABLE, name, scope.index, *lines, type=chain)
                self._declarations.append(variable)
                self.spans.append((node.start_byte, node.end_byte))

    def _infer_result(self, scope: _Scope, node: Node) -> None:
        """The first result that is known counts. One in a lambda or another block does not."""
        function = self.enclosing()
        if function is None or function.form != Form.FUNCTION or function.returns:
            return
        if function.type.startswith(UNKNOWN) and scope.end == self.spans[scope.index][1]:
            self._declarations[scope.index] = function._replace(type=_shortened(self.chain(node)))

    def _held(self, captures: Captures) -> str:
        """A declared type that says nothing, such as `auto`, gives way to the value."""
        if held := self._syntax.held(captures, self):
            return _shortened(held)
        chain = UNKNOWN
        if "type" in captures:
            chain = self._syntax.instance(captures["type"][0], self)
        if chain.startswith(UNKNOWN) and "value" in captures:
            chain = self.chain(captures["value"][0])
        elif chain.startswith(UNKNOWN) and "items" in captures:
            chain = f"{self.chain(captures['items'][0])}.{ITEM}"
        return _shortened(chain)

    def _declare(self, mark: str, node: Node, captures: Captures) -> None:
        form, parent = _FORMS[mark], self._scopes[-1].index
        if mark == "field":
            while parent != TOP and self._declarations[parent].form != Form.CLASS:
                parent = self._declarations[parent].parent
            if parent == TOP:
                return
        first = {name: nodes[0] for name, nodes in captures.items() if nodes}
        body, parameters = first.get("body"), first.get("parameters")
        declaration = Declaration(
            form,
            name=self._syntax.name(first["name"]) if "name" in first else "",
            parent=parent,
            start=node.start_point[0] + 1,
            end=node.end_point[0] + 1,
            signature="" if form == Form.VARIABLE else self._signature(node, body),
            returns=one_line(first.get("type")),
            type=self._held(captures),
            owner=self.chain(first["owner"]) if "owner" in first else "",
            has_body=body is not None,
            bases=tuple(map(self.chain, captures.get("base", ()))),
            parameters=tuple(self._syntax.parameters(parameters)) if parameters else (),
        )
        declaration = self._syntax.declare(declaration, node, captures, self)
        if declaration is None:
            return
        if declaration.form not in (Form.VARIABLE, Form.ALIAS):
            holds_locals = declaration.form in (Form.FUNCTION, Form.MACRO)
            self._scopes.append(_Scope(len(self._declarations), node.end_byte, holds_locals))
        self._declarations.append(declaration)
        self.spans.append((node.start_byte, node.end_byte))

    def _signature(self, node: Node, body: Node | None) -> str:
        end = body.start_byte if body else node.end_byte
        head = self.source[node.start_byte : min(end, node.start_byte + 4 * MAX_SIGNATURE)]
        return " ".join(head.decode(errors="replace").split()).rstrip(" :;{")[:MAX_SIGNATURE]


def _merge(captures: Captures, more: Captures) -> None:
    for name, nodes in more.items():
        known = captures.setdefault(name, [])
        known += [node for node in nodes if node not in known]


def _count(arguments: Node) -> int:
    """Brackets and commas alone between the named children show that none is a comment."""
    count = arguments.named_child_count
    if count and arguments.child_count != 2 * count + 1:
        return len(parts(arguments))
    return count


def _shortened(chain: str) -> str:
    return chain if chain.count(".") <= MAX_STEPS else f"{UNKNOWN}.{chain.rpartition('.')[2]}"
