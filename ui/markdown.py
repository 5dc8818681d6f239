"""Markdown in which users' text stays text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import quote

from .text import plain

if TYPE_CHECKING:
    from ..graph import Document, Span

__all__ = ["document_markdown", "escape_markdown", "left_out"]

_MARKUP = re.compile(
    r"[\\`*\[\]<>|~$&]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # an underscore inside a word is never emphasis
    r"|^[#+=-]|(?<=\d)[.)](?= )"  # headings and lists
)
# Forges find mentions, links and emoji after unescaping, so these get an invisible break instead.
_ACTIVE = re.compile(r"@(?=\w)|:(?=//|[\w+/-]+:(?!:))|\bwww(?=\.)", re.IGNORECASE)


def escape_markdown(text: str) -> str:
    """One line of Markdown that reads as `text`, also inside a table's cell."""
    line = " ".join(plain(text).split())
    return _ACTIVE.sub("\\g<0>\u2060", _MARKUP.sub(r"\\\g<0>", line))


def left_out(rows: int) -> str:
    return f"{rows:,} more not shown. Add --limit 0 for all, or --format json."


def document_markdown(document: Document, *, limit: int | None = None) -> str:
    """With at most `limit` entries in each list."""
    blocks = [f"## {escape_markdown(document.title)}", *map(_line, document.paragraphs)]
    for chapter in document.chapters:
        items = chapter.items[: limit or None]
        lines = []
        for item in items:
            lines += [f"- {_line(item.line)}", *(f"  - {_line(line)}" for line in item.details)]
        blocks += [f"### {escape_markdown(chapter.title)}", "\n".join(lines)]
        if more := len(chapter.items) - len(items):
            blocks.append(left_out(more))
        blocks += map(_line, chapter.paragraphs)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _line(spans: list[Span]) -> str:
    return "".join(map(_span, spans)).strip()


def _span(span: Span) -> str:
    if span.style == "code":
        return _code(span.text)
    if not span.text.strip():
        return " " if span.text else ""
    text = escape_markdown(span.text)
    if span.style == "strong":
        text = f"**{text}**"
    if span.url and re.match(r"https?://", span.url):
        label = text.replace("\\#", "#")  # in a link it starts no heading
        text = f"[{label}]({quote(span.url, safe=':/?#@&=+,;%')})"
    before = " " if span.text[0].isspace() else ""
    after = " " if span.text[-1].isspace() else ""
    return before + text + after


def _code(text: str) -> str:
    """Nothing inside a code span is markup, and a longer fence than it holds cannot be closed."""
    line = " ".join(plain(text).split())
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"
