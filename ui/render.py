"""Drawing a Report as a table, JSON or Markdown. Commit text stays text in each."""

import json
import shutil
import sys
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date, datetime
from enum import StrEnum
from itertools import zip_longest
from textwrap import wrap
from typing import Any

import typer

from ..graph import Report, Section
from .markdown import document_markdown, escape_markdown, left_out
from .text import plain

__all__ = [
    "Format",
    "as_json",
    "as_markdown",
    "cell",
    "count",
    "emit",
    "print_json",
    "shown_columns",
]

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
        print_json(as_json(report))
    elif format == Format.markdown:
        print(as_markdown(report, limit=limit), end="")
    else:
        _print_tables(report, limit)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def shown_columns(columns: Sequence[str]) -> list[str]:
    """A column `x_id` beside `x` is for programs and links, and is left out."""
    ids = {f"{name}_id" for name in columns}
    return [name for name in columns if name not in ids]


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
    cells = {name: list(map(cell, frame[name].to_list())) for name in shown_columns(frame.columns)}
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
    # In a pipe each row is one line, so that grep finds it whole.
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _ONE_LINE
    typer.secho("\n".join(_folded(cell(report.title), width)), bold=True)
    facts = [[cell(fact.name), plain(fact.value)] for fact in report.facts]
    facts += [["Link", cell(fact.url)] for fact in report.facts if fact.url]
    _print_rows([], facts, width)
    for section in report.sections:
        header, rows, notes = _visible(section, limit)
        typer.secho("\n" + cell(section.title), bold=True)
        _print_rows(header, rows, width)
        for note in notes:
            typer.secho("\n".join(_folded(cell(note), width)), dim=True)


def _print_rows(header: list[str], rows: list[list[str]], width: int) -> None:
    """Aligned columns. Lines break only between words, so no sha or path is ever cut."""
    if not rows:
        return
    table = [header, *rows] if header else rows
    columns = ["\n".join(column) for column in zip(*table, strict=True)]
    widths = [max(map(_length, column.split("\n"))) for column in columns]
    room = width - sum(size + 2 for size in widths[:-1])
    # A long last column that would be squeezed gets a line of its own.
    stacked = len(widths) > 2 and room < _NARROWEST < widths[-1]
    widths = widths[:-1] if stacked else widths
    for index in sorted(range(len(widths)), key=lambda i: -widths[i]):
        if (excess := sum(widths) + 2 * (len(widths) - 1) - width) > 0:
            widths[index] = max([widths[index] - excess, *map(_length, columns[index].split())])

    def text_of(row: list[str]) -> str:
        lines = _lines(row[: len(widths)], widths)
        if stacked and row[-1]:
            lines += _lines(["", row[-1]], [2, width - 4])
        return "\n".join(lines)

    if header:
        typer.secho(text_of(header), dim=True)
    typer.echo("\n".join(map(text_of, rows)))


def _lines(row: list[str], widths: list[int]) -> list[str]:
    cells = [_folded(text, width) for text, width in zip(row, widths, strict=True)]
    return [
        "  ".join(p + " " * (w - _length(p)) for p, w in zip(parts, widths, strict=True)).rstrip()
        for parts in zip_longest(*cells, fillvalue="")
    ]


def _folded(text: str, width: int) -> list[str]:
    lines = []
    for line in text.split("\n"):
        if len(line) <= width:
            lines.append(line)
        else:
            lines += wrap(line, width, break_long_words=False, break_on_hyphens=False)
    return lines


def _length(text: str) -> int:
    """How many of a terminal's columns a line takes. Some characters take two, and some none."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
