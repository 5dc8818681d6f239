"""Making C and C++ parse without running the preprocessor. Every byte keeps its place."""

import re
from dataclasses import dataclass, field

__all__ = ["EXPORT_MACRO", "prepare", "without_comments"]

EXPORT_MACRO = re.compile(
    r"\b(?:[A-Z0-9_]*(?:EXPORT|EXTERN|PUBLIC|VISIBLE|DLL)[A-Z0-9_]*|[A-Z0-9_]*API(?:_FUNC)?)\b"
    r'|dllexport|visibility\s*\(\s*"default"'
)

_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_STRING = rb""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]|\\.[^'\n]{0,8})'"""
_COMMENT = rb"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_CODE = rb"""(?:[^"'/]++|%b|["']|/(?![/*]))*+""" % _STRING
_CODE_THEN_COMMENT = re.compile(rb"(%b)(%b|\Z)" % (_CODE, _COMMENT), re.S)
_STRINGS = re.compile(_STRING, re.S)
_CONDITIONAL = re.compile(
    rb"\n[ \t]*+#[ \t]*+(if|el|endif|pragma|undef|error|warning)((?:\\\r?\n|[^\n])*+)"
)
_INCLUDE = re.compile(rb"(\n[ \t]*#[ \t]*include[^\n]*)")
_ARGUMENTS = rb"\((?:[^()\n]|\([^()\n]*+\))*+\)"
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
      | (?<=\w\ )UNUSED(?=[,)])
      | [A-Z_]*(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED|ALIGNED|ALIGNAS)%b
      | (?<=\)\ const\ )[A-Z][A-Z0-9_]++(?:%b)?
    )"""
    % (_ARGUMENTS, _ARGUMENTS),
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
_DIRECTIVE = re.compile(rb"(\n[ \t]*+#(?:[^\\\n]++|\\(?:\r?\n)?)*+)")


@dataclass
class _Conditional:
    """An `#if` with its branches so far, each as its condition, start and end."""

    condition: bytes
    start: int
    branches: list[tuple[bytes, int, int]] = field(default_factory=list)


def prepare(source: bytes) -> bytes:
    """Blank out comments, conditionals, and the macros and keywords that the grammar lacks."""
    text = _flatten_conditionals(b"\n" + without_comments(source))
    text = _WRAPPED_HEAD.sub(lambda head: head[1].translate(_SPACES) + head[2] + b" ", text)
    text = _WRAPPED_TYPE.sub(lambda m: m[1] + m[2].translate(_SPACES) + m[3] + b" ", text)
    parts = _DIRECTIVE.split(text)
    if _MAY_NOT_BE_C.search(text) or b"<<<" in text:
        parts[::2] = [_NOT_C.sub(_blank, code) for code in parts[::2]]
    parts[::2] = [_SPECIFIERS.sub(_blank, code) for code in parts[::2]]
    return b"".join(parts)[1:]


def without_comments(source: bytes) -> bytes:
    if b"/" not in source:
        return source
    pieces = _CODE_THEN_COMMENT.findall(source)
    return b"".join([code + _blank_comment(comment) for code, comment in pieces])


def _flatten_conditionals(source: bytes) -> bytes:
    """Keep every branch but `#if 0`. Of branches that leave a bracket open, keep only the first."""
    text = bytearray(source)
    open_ones: list[_Conditional] = []
    for directive in _CONDITIONAL.finditer(source):
        word, start, end = directive[1], *directive.span()
        text[start:end] = directive[0].translate(_SPACES)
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
            text[start:end] = text[start:end].translate(_SPACES)
        else:
            live.append((start, end))
    for start, end in live[1:]:
        if not _is_balanced(bytes(text[start:end])):
            parts = _INCLUDE.split(bytes(text[start:end]))
            parts[::2] = [code.translate(_SPACES) for code in parts[::2]]
            text[start:end] = b"".join(parts)


def _is_balanced(code: bytes) -> bool:
    code = _STRINGS.sub(b"", code)
    return code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")


def _blank(found: re.Match[bytes]) -> bytes:
    return found[0].translate(_SPACES)


def _blank_comment(written: bytes) -> bytes:
    """Inside a macro, the lines of a comment must stay continued."""
    if b"\\\n" not in written:
        return written.translate(_SPACES)
    return b"\\\n".join(line.translate(_SPACES) for line in written.split(b"\\\n"))
