import json
import re
import subprocess
import sys
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from commitkg.ingest.config import Config
from commitkg.ingest.language import extract, read_messages
from commitkg.ingest.language.pipeline import build_pipeline
from commitkg.ingest.schema import Entities
from commitkg.ui.cli import application

PIECES = [
    *("Add", "remove", "to", "and", "by", "default", "fixes", "option", "12", "OIL-12", "USE_OIL"),
    *("--dim", "a.c", "lampOn", "wick_length", "->", *'#(),:@`"=$'),
    *(" ", " ", "\n", "\n\n", "\r\n", "\t", "\0", "é", "😀", "İ", "Peter Ek", 'Revert "', "> "),
    *("Acked-by: ", "<a@x.org>", "revert 3f9c2ab41d", "... //d/a.c#1 edit", "Change 1 by a@b"),
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES), max_size=25).flatmap(
    lambda pieces: st.sampled_from(["".join(pieces), " ".join(pieces)])
)


def facts(*messages):
    by_key = {str(number): message for number, message in enumerate(messages)}
    return Entities.of_rows(read_messages(by_key, Config()))


def test_importing_loads_neither_spacy_nor_polars():
    code = "import sys, commitkg.ingest.language; print({'spacy', 'polars'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_no_rule_has_a_possessive_group_which_early_pythons_match_wrongly():
    topics = [file for file in (files("commitkg.data") / "rules").iterdir() if ".toml" in file.name]
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[0-9,]+\})\+")
    assert topics
    assert [file.name for file in topics if possessive.search(file.read_text("utf-8"))] == []


def test_the_pipeline_sets_spans():
    doc = build_pipeline()("Fixes #12: call lampOn() with -DUSE_OIL")
    assert [(span.text, span.label_, span.kb_id_) for span in doc.ents] == [
        ("#12", "ticket", "#12"),
        ("lampOn", "api", "lampOn"),
        ("-DUSE_OIL", "flag", "USE_OIL"),
    ]
    assert list(doc.spans["commitkg"]) == list(doc.ents)


@settings(max_examples=300)
@given(texts | st.text(st.characters(exclude_categories=())))
def test_any_text_gives_spans_that_hold_their_names(text):
    for entity in extract(text):
        assert 0 <= entity.start < entity.end <= len(text)
        if entity.kind in ("file", "flag", "api", "commit"):
            assert text[entity.start : entity.end] == entity.name


@settings(max_examples=150)
@given(st.lists(texts, min_size=2, max_size=4))
def test_a_message_reads_the_same_alone_and_among_others(messages):
    together = facts(*messages)
    for number, message in enumerate(messages):
        alone = facts(message).drop("key")
        assert together.filter(key=str(number)).drop("key").rows() == alone.rows()


@pytest.mark.parametrize("unit", ["a", "A_", "a.", "a/", "-a", "a@", " ", "Aa ", "... //", "\n>"])
def test_a_very_long_line_is_read_to_its_end(unit):
    assert extract(unit * (100_000 // len(unit)) + "\n\nFixes #7")[-1].name == "#7"


def test_a_message_beyond_spacys_usual_limit():
    mentions = facts("OIL-12 - Branch\n" + "... //depot/lamp/wick.c#1 branch\n" * 40_000)
    assert dict(mentions["kind"].value_counts().rows()) == {"ticket": 1, "depot": 40_000}


def test_no_messages_give_empty_tables():
    assert facts().is_empty()
    assert facts(None, "").is_empty()


def test_equal_messages_each_get_their_entities():
    rows = facts("Fix #7", "Tidy", "Fix #7").select("key", "name").rows()
    assert rows == [("0", "#7"), ("2", "#7")]


def test_doubtful_names_are_facts_but_no_entities():
    text = "Return LAMP_BUSY from the wick"
    assert facts(text).select("name", "sure").rows() == [("LAMP_BUSY", False)]
    assert extract(text) == []


def test_the_command_reads_a_file_or_standard_input(tmp_path, monkeypatch):
    app = application()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "commitkg.toml").write_text("[trackers.RT]")
    (tmp_path / "message").write_text("Add --dim for rt 12", encoding="utf-16")
    listed = json.loads(CliRunner().invoke(app, ["extract", "message", "--format", "json"]).stdout)
    assert [(row["name"], row["action"]) for row in listed] == [("--dim", "adds"), ("RT-12", None)]
    assert "--warm" in CliRunner().invoke(app, ["extract"], input="Add --warm").stdout
    assert "Cannot read absent" in str(CliRunner().invoke(app, ["extract", "absent"]).exception)
