import json

import pytest
from typer.testing import CliRunner

from commitkg.graph import CommitkgError
from commitkg.ui.cli import application
from commitkg.ui.render import as_json, as_markdown
from histories import prose


@pytest.fixture
def kg(repo, build):
    repo.commit("Start", {"src/rows.c": prose("rows"), "src/net.c": prose("net")})
    repo.commit("Keep the ordering of exported rows", {"src/rows.c": prose("rows", 1)})
    repo.git("tag", "v1.0")
    repo.commit("Use a hash table", {"src/rows.c": prose("rows", 2)})
    repo.commit("Retry on timeouts", {"src/net.c": prose("net", 1)})
    repo.commit("Describe retries and timeouts", {"docs/net.md": prose("docs")})
    repo.commit("Add a parser", {"src/dateParser.c": prose("dates")})
    repo.git("tag", "v1.1")
    return build(repo)


def suspects(kg, like, old="v1.0", new="v1.1"):
    section = kg.compare(old, new, like=like).sections[0]
    assert section.key == "suspects"
    return section


def test_the_product_comes_before_docs_with_the_same_words(kg):
    first = suspects(kg, "it retries after a timeout").rows.row(0, named=True)
    assert first["subject"] == "Retry on timeouts"
    assert 'its message has "retries", "timeout"' in first["reason"]


def test_a_word_may_be_part_of_a_path(kg):
    first = suspects(kg, "wrong dates").rows.row(0, named=True)
    assert first["subject"] == "Add a parser"
    assert 'its files or functions have "dates"' in first["reason"]


def test_older_commits_with_the_words_point_to_a_file(kg):
    section = suspects(kg, "the export is out of order")
    assert section.rows["subject"][0] == "Use a hash table"
    assert "commits with such words change src/rows.c" in section.rows["reason"][0]
    assert section.rows.height == 4


def test_it_says_when_it_has_nothing_to_go_by(kg):
    assert "order of their risk" in suspects(kg, "zebra").note
    assert "good ref first" in suspects(kg, "timeout", "v1.1", "v1.0").note
    with pytest.raises(CommitkgError, match="Describe the symptom"):
        suspects(kg, " ?! ")


def test_the_command_and_markdown_show_the_suspects(kg):
    report = kg.compare("v1.0", "v1.1", like="timeout")
    assert "### Suspects" in as_markdown(report)
    line = ["compare", "v1.0", "v1.1", "--like=timeout", f"--graph={kg.snapshot.graph}"]
    printed = CliRunner().invoke(application("compare"), [*line, "--format=json"])
    assert json.loads(printed.stdout) == as_json(report)
