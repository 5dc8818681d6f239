"""Drawing a Report as a table, JSON or Markdown. Commit text stays text in each."""

from __future__ import annotations

import json
import sys
from dataclasses import asdict
from datetime import date, datetime
from enum import StrEnum
from itertools import zip_longest
from textwrap import wrap
from typing import TYPE_CHECKING, Any

from ..graph import Report, Section
from .markdown import document_markdown, escape_markdown, left_out
from .text import plain

if TYPE_CHECKING:
    from rich.console import Console

__all__ = ["Format", "as_json", "as_markdown", "cell", "count", "emit", "escape_markdown", "plain"]

_NARROWEST = 32
_ONE_LINE = 100_000


class Format(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"


def count(number: int, noun: str) -> str:
    """Such as `1 row` or `1,200 rows`."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def emit(report: Report, format: Format | str = Format.table, *, limit: int | None = None) -> None:
    """Print a report with at most `limit` rows in each section. JSON is always whole."""
    if format == Format.json:
        print(json.dumps(as_json(report), indent=2))
    elif format == Format.markdown:
        print(as_markdown(report, limit=limit), end="")
    else:
        _print_tables(report, limit)


def as_json(report: Report) -> dict[str, Any]:
    """The whole report, with the ids of the nodes that it names."""
    return {
        "title": report.title,
        "facts": [asdict(fact) for fact in report.facts],
        "sections": [
            {
                "title": section.title,
                "note": section.note,
                "rows": json.loads(section.rows.write_json()),
            }
            for section in report.sections
        ],
    }


def as_markdown(report: Report, *, limit: int | None = None) -> str:
    if report.document:
        return document_markdown(report.document, limit=limit)

    def row(cells: list[str]) -> str:
        return "| " + " | ".join(map(escape_markdown, cells)) + " |"

    facts = [f"- **{escape_markdown(f.name)}:** {escape_markdown(f.value)}" for f in report.facts]
    blocks = [f"## {escape_markdown(report.title)}", "\n".join(facts)]
    for section in report.sections:
        header, rows, notes = _visible(section, limit)
        blocks.append(f"### {escape_markdown(section.title)}")
        if rows:
            blocks.append("\n".join([row(header), "|" + " --- |" * len(header), *map(row, rows)]))
        blocks += map(escape_markdown, notes)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _visible(section: Section, limit: int | None) -> tuple[list[str], list[list[str]], list[str]]:
    """A section's header, its first rows and the notes below them. Blank columns are dropped."""
    frame = section.rows.head(limit) if limit else section.rows
    ids = {f"{name}_id" for name in frame.columns}
    cells = {c.name: [cell(v) for v in c.to_list()] for c in frame if c.name not in ids}
    cells = {name.replace("_", " "): values for name, values in cells.items() if any(values)}
    notes = [section.note] if section.note else []
    if more := section.rows.height - frame.height:
        notes.append(left_out(more))
    rows = [list(row) for row in zip(*cells.values(), strict=True)]
    return list(cells), rows, notes if rows or notes else ["None."]


def cell(value: object) -> str:
    """A table's value as one line of plain text."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.2f}"
        case datetime() | date():
            return f"{value:%Y-%m-%d}"
        case list():
            return ", ".join(map(cell, value))
        case _:
            return " ".join(plain(str(value)).split())


def _print_tables(report: Report, limit: int | None) -> None:
    from rich.console import Console
    from rich.text import Text

    # In a pipe each row is one line, so that grep finds it whole.
    console = Console(width=None if sys.stdout.isatty() else _ONE_LINE, highlight=False)
    console.print(Text(cell(report.title), "bold"))
    facts = [[cell(fact.name), plain(fact.value)] for fact in report.facts]
    facts += [["Link", cell(fact.url)] for fact in report.facts if fact.url]
    _print_rows(console, [], facts)
    for section in report.sections:
        header, rows, notes = _visible(section, limit)
        console.print(Text("\n" + cell(section.title), "bold"))
        _print_rows(console, header, rows)
        for note in notes:
            console.print(Text(cell(note), "dim"))


def _print_rows(console: Console, header: list[str], rows: list[list[str]]) -> None:
    """Aligned columns. Lines break only between words, so no sha or path is ever cut."""
    from rich.cells import cell_len
    from rich.text import Text

    if not rows:
        return
    table = [header, *rows] if header else rows
    columns = ["\n".join(column) for column in zip(*table, strict=True)]
    widths = [max(map(cell_len, column.split("\n"))) for column in columns]
    room = console.width - sum(width + 2 for width in widths[:-1])
    # A long last column that would be squeezed gets a line of its own.
    stacked = len(widths) > 2 and room < _NARROWEST < widths[-1]
    widths = widths[:-1] if stacked else widths
    for index in sorted(range(len(widths)), key=lambda i: -widths[i]):
        excess = max(sum(widths) + 2 * (len(widths) - 1) - console.width, 0)
        widths[index] = max([widths[index] - excess, *map(cell_len, columns[index].split())])
    for row in table:
        lines = _lines(row[: len(widths)], widths)
        if stacked and row[-1]:
            lines += _lines(["", row[-1]], [2, console.width - 4])
        console.print(Text("\n".join(lines), "dim" if row is header else ""), soft_wrap=True)


def _lines(row: list[str], widths: list[int]) -> list[str]:
    from rich.cells import cell_len

    def fold(line: str, width: int) -> list[str]:
        if len(line) <= width:
            return [line]
        return wrap(line, width, break_long_words=False, break_on_hyphens=False)

    cells = [
        [part for line in text.split("\n") for part in fold(line, width)]
        for text, width in zip(row, widths, strict=True)
    ]
    return [
        "  ".join(p + " " * (w - cell_len(p)) for p, w in zip(parts, widths, strict=True)).rstrip()
        for parts in zip_longest(*cells, fillvalue="")
    ]
