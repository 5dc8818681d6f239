"""Reading Rust. `Option` and `Result` are kept as containers, which `?` takes an item from."""

import re
from collections.abc import Iterator

import tree_sitter_rust
from tree_sitter import Node, Parser

from ..outline import (
    CALL,
    ITEM,
    MANY,
    OUTSIDE,
    UNKNOWN,
    Declaration,
    Form,
    Import,
    Parameter,
    Passing,
)
from ..syntax import Captures, Context, Syntax, one_line, text
from .blanking import blank_bodies
from .rust_macros import phrases, with_items_unwrapped

__all__ = ["HIDDEN", "RustSyntax"]

HIDDEN = "hidden"  # the modifier of what `#[doc(hidden)]` or `#[cfg(test)]` keeps from users

# Types that stand for their argument, and those that hold any number of one.
_POINTERS = {
    "Box", "Rc", "Arc", "Cow", "Pin", "RefCell", "Ref", "RefMut", "MutexGuard", "RwLockReadGuard",
    "RwLockWriteGuard", "ManuallyDrop", "Lazy", "LazyLock",
}  # fmt: skip
_CONTAINERS = {
    "Option", "Result", "Vec", "VecDeque", "HashSet", "BTreeSet", "Mutex", "RwLock", "Weak",
}  # fmt: skip
_MAPS = {"HashMap", "BTreeMap", "IndexMap"}
_STANDARD_TRAITS = {"Send", "Sync", "Sized", "Clone", "Copy", "Debug", "Default", "Unpin"}
# Methods that pass each item to their closure. What the first kind return is not known.
_MAPPING = {"map", "and_then", "filter_map", "flat_map", "find_map"}
_ITERATING = _MAPPING | {
    "filter", "find", "any", "all", "for_each", "position", "retain", "map_or", "is_some_and",
    "sort_by_key", "take_while", "inspect",
}  # fmt: skip
_HIDING = re.compile(r"#!?\[(doc\(hidden\)|test\]|cfg\((all\()?(doc)?test[,)])")
_KEPT_ATTRIBUTE = re.compile(r"#\[(macro_export|non_exhaustive|deprecated)\b")
_PATHS = ("scoped_identifier", "scoped_type_identifier")


class RustSyntax(Syntax):
    NAME = "rust"
    FILES = r"\.rs$"
    MEMBERS = {"field_expression": ("value", "field")}
    WRAPPERS = {
        "parenthesized_expression": "",
        "reference_expression": "value",
        "unary_expression": "",
        "await_expression": "",
        "unsafe_block": "",
        "generic_function": "function",
        "generic_type": "type",
        "generic_type_with_turbofish": "type",
        "reference_type": "type",
        "bracketed_type": "",
        "qualified_type": "type",
        "dynamic_type": "trait",
        "higher_ranked_trait_bound": "type",
        "if_expression": "consequence",
        "expression_statement": "",
    }
    TYPED = {"struct_expression": "name", "type_cast_expression": "type"}
    LITERALS = frozenset({"string_literal", "raw_string_literal", "primitive_type", "char_literal"})
    SELF_NAMES = SUPER_NAMES = frozenset()

    def grammar(self) -> object:
        return tree_sitter_rust.language()

    def prepare(self, source: bytes) -> bytes:
        return with_items_unwrapped(source, Parser(self.language))

    def without_bodies(self, prepared: bytes) -> bytes:
        return blank_bodies(prepared, self.NAME)

    def chain(self, node: Node, context: Context) -> str:
        kind, field = node.type, node.child_by_field_name
        if kind == "self":
            return "Self"
        if kind in _PATHS:
            path = field("path")
            if path is None:
                return text(field("name"))
            # A local variable does not hide a module.
            is_module = path.child_count == 0 and text(path)[:1].islower()
            return f"{text(path) if is_module else context.chain(path)}.{text(field('name'))}"
        if kind == "call_expression":
            return self._result(node, context)
        if kind in ("try_expression", "index_expression"):
            whole, index = context.chain(node.child(0)), node.named_children[-1]
            return whole if index.type == "range_expression" else f"{whole}.{ITEM}"
        if kind == "block":  # its locals are not known yet
            parts = node.named_children
            return context.chain(parts[0]) if len(parts) == 1 else UNKNOWN
        return super().chain(node, context)

    def instance(self, node: Node, context: Context) -> str:
        kind, field = node.type, node.child_by_field_name
        if kind in ("trait_bounds", "bounded_type"):
            bounds = (part for part in node.named_children if part.type != "lifetime")
            named = (part for part in bounds if text(part).lstrip("?") not in _STANDARD_TRAITS)
            bound = next(named, None)
            return self.instance(bound, context) if bound else OUTSIDE
        if kind in ("reference_type", "pointer_type", "abstract_type", "dynamic_type"):
            return self.instance(node.named_children[-1], context)
        if kind == "array_type" and (item := field("element")):
            return f"{self.instance(item, context)}.{MANY}"
        if kind == "generic_type":
            name = text(field("type")).rpartition(":")[2]
            parts = [p for p in node.named_children[-1].named_children if p.type != "lifetime"]
            if parts and name in _POINTERS:
                return self.instance(parts[0], context)
            if parts and (name in _CONTAINERS or name in _MAPS or name.endswith("Result")):
                return f"{self.instance(parts[-1 if name in _MAPS else 0], context)}.{MANY}"
            if parts and name.endswith("Iterator") and parts[0].type == "type_binding":
                return f"{self.instance(parts[0].named_children[-1], context)}.{MANY}"
        return UNKNOWN if text(node) == "_" else super().instance(node, context)

    def unpack(self, pattern: Node, chain: str, context: Context) -> Iterator[tuple[str, str]]:
        if chain == UNKNOWN:
            chain = _given_to_closure(pattern, context)
        return _bound(pattern, chain, context)

    def calls_among(self, tokens: Node, context: Context) -> Iterator[tuple[str, Node]]:
        return ((chain, at) for chain, at in phrases(tokens, context) if at)

    def imports(self, node: Node, context: Context) -> Iterator[Import]:
        """A module is a path with dots. A path in the code is an import that binds no name."""
        if node.type == "use_declaration":
            exported = _is_exported(node)
            for path, alias in _used(node.child_by_field_name("argument"), []):
                module, name = ".".join(path[:-1]), path[-1]
                yield Import(module, name, "" if name == "*" else alias or name, exported)
        elif node.type == "extern_crate_declaration":
            name, alias = (text(node.child_by_field_name(key)) for key in ("name", "alias"))
            yield Import("", name, alias or name, _is_exported(node))
        elif node.type == "token_tree":
            found = phrases(node, context) if b"::" in (node.text or b"") else ()
            yield from _paths([chain for chain, arguments in found if not arguments])
        elif (parent := node.parent) and parent.type not in _PATHS and "use_" not in parent.type:
            yield from _paths([self.chain(node, context)])

    def parameters(self, node: Node) -> Iterator[Parameter]:
        for part in node.named_children:
            name = one_line(part.child_by_field_name("pattern"))
            if part.type == "variadic_parameter":
                yield Parameter(name, passing=Passing.REST)
            elif part.type == "parameter" and name != "self":
                yield Parameter(name, one_line(part.child_by_field_name("type")))

    def declare(
        self, declaration: Declaration, node: Node, captures: Captures, context: Context
    ) -> Declaration | None:
        """A receiver, such as `&mut self`, is a modifier. A macro's name ends with `!`."""
        if "pattern" in captures:
            return None
        name, modifiers = declaration.name, _modifiers(node)
        if declaration.form == Form.MACRO:
            name += "!"
        elif declaration.form == Form.VARIABLE and not name and node.parent:  # of a tuple
            name = str(node.parent.children_by_field_name("type").index(node))
            modifiers = ("pub",) if text(node.prev_named_sibling) == "pub" else ()
        elif declaration.form == Form.FUNCTION:
            own = (text(part) for part in captures["parameters"][0].named_children[:1])
            receivers = (re.sub(r"'\w+\s*|^mut ", "", each) for each in own)
            modifiers += tuple(each for each in receivers if re.match(r"(&|mut )*self\b", each))
        elif node.type == "enum_variant" and (enum := context.enclosing()):
            declaration = declaration._replace(bases=(enum.name,))
        elif node.type == "trait_item":
            modifiers += ("trait",)
        elif node.type == "mod_item":
            for attribute in _attributes(node):
                if path := re.search(r'\bpath\s*=\s*"([^"]+)"', attribute):
                    paths = context.details.setdefault("paths", {})
                    paths.setdefault(str(len(context.spans)), []).append(path[1])
        has_body = declaration.has_body or declaration.form == Form.CLASS
        return declaration._replace(name=name, modifiers=modifiers, has_body=has_body)

    def finish(self, root: Node, context: Context) -> None:
        inner = (text(each) for each in root.children if each.type == "inner_attribute_item")
        if any(_HIDING.match(each.replace(" ", "")) for each in inner):
            context.details[HIDDEN] = True

    def _result(self, call: Node, context: Context) -> str:
        function = context.chain(call.child_by_field_name("function"))
        owner, _, name = function.rpartition(".")
        arguments = call.children[-1].named_children
        if arguments and owner.rpartition(".")[2] in _POINTERS and name in ("new", "clone", "pin"):
            return context.chain(arguments[0])
        if arguments and function in ("Some", "Ok", "Mutex.new", "RwLock.new"):
            return f"{context.chain(arguments[0])}.{MANY}"
        is_mapped = name in _MAPPING and arguments and arguments[0].type == "closure_expression"
        return UNKNOWN if is_mapped or name == "into" else f"{function}.{CALL}"


def _paths(chains: list[str]) -> Iterator[Import]:
    for chain in chains:
        module, _, name = chain.rpartition(".")
        if module[:1].islower() and not chain.startswith(("std.", "core.")):
            yield Import(module, name)


def _used(node: Node | None, above: list[str]) -> Iterator[tuple[list[str], str]]:
    """Each path of a `use`, with its alias."""
    if node is None or node.is_extra:
        return
    kind, field = node.type, node.child_by_field_name
    if kind == "use_list":
        for part in node.named_children:
            yield from _used(part, above)
    elif kind == "scoped_use_list":
        yield from _used(field("list"), above + _steps(field("path")))
    else:
        path = above + _steps(field("path") if kind == "use_as_clause" else node)
        if path[1:] and path[-1] == "self":
            path.pop()
        if path:
            yield path, text(field("alias"))


def _steps(path: Node | None) -> list[str]:
    return re.findall(r"(?:r#)?\w+|\*", text(path))


def _attributes(node: Node) -> Iterator[str]:
    above = node.prev_named_sibling
    while above and (above.type == "attribute_item" or above.is_extra):
        if not above.is_extra:
            yield text(above)
        above = above.prev_named_sibling


def _modifiers(node: Node) -> tuple[str, ...]:
    found = []
    for child in node.children[:2]:
        if child.type == "visibility_modifier":
            found.append(one_line(child))
        elif child.type == "function_modifiers":
            found += map(one_line, child.children)
    for attribute in _attributes(node):
        if _HIDING.match(attribute.replace(" ", "")):
            found.append(HIDDEN)
        elif kept := _KEPT_ATTRIBUTE.match(attribute):
            found.append(kept[1])
    return tuple(found)


def _is_exported(node: Node) -> bool:
    modifiers = _modifiers(node)
    return "pub" in modifiers and HIDDEN not in modifiers


def _given_to_closure(pattern: Node, context: Context) -> str:
    """What the parameter holds in `items.map(|item| ...)`."""
    parameters = pattern.parent
    if not parameters or parameters.type != "closure_parameters" or pattern.next_named_sibling:
        return UNKNOWN
    arguments = parameters.parent and parameters.parent.parent
    if not arguments or arguments.type != "arguments" or not arguments.parent:
        return UNKNOWN
    receiver, _, method = context.chain(arguments.parent.child(0)).rpartition(".")
    return f"{receiver}.{ITEM}" if receiver and method in _ITERATING else UNKNOWN


def _bound(pattern: Node, chain: str, context: Context) -> Iterator[tuple[str, str]]:
    kind, parts = pattern.type, pattern.named_children
    if kind == "identifier":
        if not text(pattern)[:1].isupper():  # else it is a constant or a variant
            yield text(pattern), chain
    elif kind == "tuple_struct_pattern":
        owner = context.chain(parts[0])
        for index, part in enumerate(parts[1:]):
            held = UNKNOWN if owner == "Err" else f"{owner}.{index}"
            yield from _bound(part, f"{chain}.{ITEM}" if owner in ("Some", "Ok") else held, context)
    elif kind == "struct_pattern":
        for part in parts[1:]:
            if name := text(part.child_by_field_name("name")):
                held = f"{context.chain(parts[0])}.{name}"
                inner = part.child_by_field_name("pattern")
                yield from _bound(inner, held, context) if inner else [(name, held)]
    elif kind.endswith("_pattern"):
        is_split = kind in ("tuple_pattern", "slice_pattern")
        for part in parts:
            yield from _bound(part, UNKNOWN if is_split else chain, context)
