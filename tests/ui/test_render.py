import json
import sys

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from commitkg.graph.report import Fact, Report, Section
from commitkg.ui.markdown import escape_markdown
from commitkg.ui.render import Format, as_markdown, emit
from commitkg.ui.text import plain

PATH = "a/very/long/" * 5 + "name-with-hyphens.c"
TRICKY = "\x1b[31m[red]x[/red] \x1b]0;title\x07 @ada ![i](http://e.example/i.png) <b> | \u202e"
ROWS = {"file": [PATH, "b.c"], "file_id": ["file/1", "file/2"], "subject": [TRICKY, "word " * 30]}
REPORT = Report(TRICKY, [Fact("Subject", TRICKY)], [Section("Files", pl.DataFrame(ROWS))])


@pytest.mark.parametrize("format", Format)
def test_no_format_prints_a_terminal_escape(capsys, format):
    emit(REPORT, format)
    out = capsys.readouterr().out
    assert out == plain(out) and PATH in out


def test_a_table_hides_ids_keeps_brackets_and_counts_what_it_left_out(capsys):
    emit(REPORT, Format.table, limit=1)
    out = capsys.readouterr().out
    assert "[red]x[/red]" in out and "1 more not shown" in out
    assert "file/1" not in out and "b.c" not in out


def test_a_narrow_terminal_breaks_lines_only_between_words(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "80")
    rows = pl.DataFrame(ROWS).select(pl.lit(1).alias("n"), pl.all())
    emit(Report("Title", [], [Section("Files", rows)]), Format.table)
    out = plain(capsys.readouterr().out)
    assert PATH in out and out.count("word") == 30
    assert max(len(line) for line in out.splitlines() if PATH not in line) <= 80


def test_json_is_whole(capsys):
    emit(REPORT, Format.json, limit=1)
    rows = json.loads(capsys.readouterr().out)["sections"][0]["rows"]
    assert rows == pl.DataFrame(ROWS).to_dicts()


def test_markdown_has_no_mention_link_or_image():
    text = as_markdown(REPORT)
    html = MarkdownIt().enable("table").render(text)
    assert "@ada" not in text and "http://" not in text
    assert "<img" not in html and "<b>" not in html and html.count("<td>") == 4


@given(st.text("ab1 _*`[]()<>!#-+=.&;\\|~\n", min_size=1))
def test_escaped_markdown_reads_as_its_text(text):
    parts = MarkdownIt().enable("strikethrough").parse(escape_markdown(text))
    assert {part.type for part in parts} <= {"paragraph_open", "inline", "paragraph_close"}
    inline = [child for part in parts for child in part.children or ()]
    assert "".join(child.content for child in inline) == " ".join(text.split())
