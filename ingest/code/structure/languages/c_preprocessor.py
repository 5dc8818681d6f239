"""Making C and C++ parse without running the preprocessor. Every byte of code keeps its place."""

import re
from dataclasses import dataclass, field

from .blanking import COMMENT, STRING, blank, blank_in_macro

__all__ = ["EXPORT_MACRO", "may_mark_exports", "prepare", "without_comments"]

EXPORT_MACRO = re.compile(
    r"\b(?!WINAPI\b)"  # a calling convention
    r"(?:[A-Z0-9_]*(?:EXPORT|EXTERN|PUBLIC|VISIBLE|DLL)[A-Z0-9_]*|[A-Z0-9_]*API(?:_FUNC)?)\b"
    r'|dllexport|visibility\s*\(\s*"default"'
)

_CODE = rb"""(?>(?:[^"'/]++|%b|["']|/(?![/*]))*)""" % STRING
_CODE_THEN_COMMENT = re.compile(rb"(%b)(%b|\Z)" % (_CODE, COMMENT), re.S)
_STRINGS = re.compile(STRING, re.S)
_REST_OF_LINE = rb"(?>(?:[^\\\n]++|\\(?:\r?\n)?)*)"  # with those that continue it
_CONDITIONAL = re.compile(
    rb"\n[ \t]*+#[ \t]*+(if|el|endif|pragma|undef|error|warning)(%b)" % _REST_OF_LINE
)
_INCLUDE = re.compile(rb"(\n[ \t]*#[ \t]*include[^\n]*)")
_ARGUMENTS = rb"\((?>(?:[^()\n]++|\([^()\n]*+\))*)\)"
_NOT_C = re.compile(
    rb"<<<[^;]{1,300}?>>>"  # a kernel's launch
    rb"|__(?:global|device|host|shared|constant|managed|forceinline|noinline)__\b"
    rb"|__launch_bounds__" + _ARGUMENTS
)
_MAY_NOT_BE_C = re.compile(rb"__[a-z_]+__")
# Macros among a declaration's specifiers, known by their names or by where they stand.
_SPECIFIERS = re.compile(
    rb"""\b(?=[A-Z])(?:
        (?: [A-Z0-9_]*
            (?:API|EXPORT|EXTERN|INLINE|_CALL|CALLBACK|CALLCONV|STDCALL|CDECL|ENTRY|NORETURN)
            (?=\s+[A-Za-z_]) )
      | (?<=class\ )[A-Z][A-Z0-9_]++(?=\s+(?!final\b)[A-Za-z_]\w*+\s*(?:\{|:|final\b))
      | (?<!struct\ )(?<!class\ )(?<!enum\ )(?<!union\ )[A-Z][A-Z0-9]*+_[A-Z0-9_]++
        (?=\s++(?:template\b|(?!const\b|final\b|operator\b)[A-Za-z_][\w:]*+[\s*&]++[A-Za-z_]))
      | [A-Z0-9_]*DEPRECATED[A-Z0-9_]*+%b(?=\s++[A-Za-z_])
      | (?<=\w\ )UNUSED(?=[,)])
      | [A-Z_]*(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED|ALIGNED|ALIGNAS)%b
      | (?<=\)\ const\ )[A-Z][A-Z0-9_]++(?:%b)?
    )"""
    % (_ARGUMENTS, _ARGUMENTS, _ARGUMENTS),
    re.X,
)
# A macro around the head of a definition, as in `UNUSED(static int f(void)) {`.
_WRAPPED_HEAD = re.compile(
    rb"(\n[A-Z][A-Z0-9_]*+\()(\w++[ *][\w *]*+\([^;{}]{0,400}?\))\)(?=\s*\{)"
)
# A macro around the type of a function's result, as in `LIB_EXTERN(int) f(void);`.
_WRAPPED_TYPE = re.compile(
    rb"(\n(?:extern )?)([A-Z]\w*[A-Z] ?\()([\w *]++)\)(?=[\s*]*+(?=\w*[a-z])\w++ ?\()"
)
_DIRECTIVE = re.compile(rb"(\n[ \t]*+#%b)" % _REST_OF_LINE)


@dataclass
class _Conditional:
    """An `#if` with its branches so far, each as its condition, start and end."""

    condition: bytes
    start: int
    branches: list[tuple[bytes, int, int]] = field(default_factory=list)


def prepare(source: bytes) -> bytes:
    """Blank out comments, conditionals, and the macros and keywords that the grammar lacks."""
    text = _flatten_conditionals(b"\n" + without_comments(source))
    text = _WRAPPED_HEAD.sub(lambda head: blank(head[1]) + head[2] + b" ", text)
    text = _WRAPPED_TYPE.sub(lambda m: m[1] + blank(m[2]) + m[3] + b" ", text)
    parts = _DIRECTIVE.split(text)
    if _MAY_NOT_BE_C.search(text) or b"<<<" in text:
        parts[::2] = [_NOT_C.sub(_blank, code) for code in parts[::2]]
    parts[::2] = [_SPECIFIERS.sub(_blank, code) for code in parts[::2]]
    parts[1::2] = map(_without_trailing_space, parts[1::2])
    return b"".join(parts)[1:]


def _without_trailing_space(directive: bytes) -> bytes:
    """After `#define NAME` and a space, the grammar would take the next line for its value."""
    return b"\n" + directive[1:].rstrip(b" \t\r").rjust(len(directive) - 1)


def may_mark_exports(source: bytes) -> bool:
    """Whether an export macro stands outside comments, strings and directives."""
    words = b"EXPORT EXTERN PUBLIC VISIBLE DLL API dllexport visibility".split()
    if not any(word in source for word in words):
        return False
    code = _STRINGS.sub(b"", _DIRECTIVE.sub(b"", b"\n" + without_comments(source)))
    if b"visibility" in code:  # its argument is a string, and so is gone
        return True
    return any(word in code for word in words) and bool(EXPORT_MACRO.search(code.decode("latin-1")))


def without_comments(source: bytes) -> bytes:
    if b"/" not in source:
        return source
    pieces = _CODE_THEN_COMMENT.findall(source)
    return b"".join([code + blank_in_macro(comment) for code, comment in pieces])


def _flatten_conditionals(source: bytes) -> bytes:
    """Keep every branch but `#if 0`. Of branches that leave a bracket open, keep only the first."""
    text = bytearray(source)
    open_ones: list[_Conditional] = []
    for directive in _CONDITIONAL.finditer(source):
        word, start, end = directive[1], *directive.span()
        text[start:end] = blank(directive[0])
        if word == b"if":
            open_ones.append(_Conditional(directive[2].strip(), end))
        elif word in (b"el", b"endif") and open_ones:
            group = open_ones[-1]
            group.branches.append((group.condition, group.start, start))
            group.condition, group.start = b"", end
            if word == b"endif":
                _drop_branches(text, open_ones.pop())
    return bytes(text)


def _drop_branches(text: bytearray, group: _Conditional) -> None:
    live = []
    for condition, start, end in group.branches:
        if condition == b"0":
            text[start:end] = blank(bytes(text[start:end]))
        else:
            live.append((start, end))
    for start, end in live[1:]:
        if not _is_balanced(bytes(text[start:end])):
            parts = _INCLUDE.split(bytes(text[start:end]))
            parts[::2] = [blank(code) for code in parts[::2]]
            text[start:end] = b"".join(parts)


def _is_balanced(code: bytes) -> bool:
    code = _STRINGS.sub(b"", code)
    return code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")


def _blank(found: re.Match[bytes]) -> bytes:
    return blank(found[0])
