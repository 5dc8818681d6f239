"""Python, the command line and the MCP server take the same parameters and give the same answer."""

import asyncio
import json
from datetime import date
from inspect import Parameter, signature

import pytest
from typer.testing import CliRunner

import commitkg.graph
from commitkg.graph import CommitkgError, KnowledgeGraph, Subject
from commitkg.ingest.change import from_patch
from commitkg.ui.cli import application
from commitkg.ui.mcp import server
from commitkg.ui.render import as_json

ANSWERS = [
    "show",
    "search",
    "compare",
    "connect",
    "impact",
    "origin",
    "backport",
    "hotspots",
    "owners",
    "clusters",
]
# These say which graph to read, and how much of an answer to print, and how.
PRESENTATION = {"self", "graph", "format", "limit", "fail_above"}


def parameters(function):
    """Each name and its default. An empty tuple and None both stand for "not given"."""
    return {
        name: "required" if parameter.default is Parameter.empty else parameter.default or None
        for name, parameter in signature(function).parameters.items()
        if name not in PRESENTATION
    }


@pytest.mark.parametrize("name", [*ANSWERS, "backtest"])
def test_a_command_takes_the_parameters_of_its_method(name):
    [command] = application(name).registered_commands
    wanted = parameters(getattr(KnowledgeGraph, name))
    wanted.pop("progress", None)
    assert parameters(command.callback) == wanted


@pytest.mark.parametrize("name", ANSWERS)
def test_a_tool_takes_the_parameters_of_its_method(name, tmp_path):
    [tool] = [tool for tool in asyncio.run(server(tmp_path).list_tools()) if tool.name == name]
    fields = tool.input_schema["properties"].items()
    taken = {key: field.get("default", "required") for key, field in fields if key != "limit"}
    assert taken == parameters(getattr(KnowledgeGraph, name))


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ("show LAN-184 --kind ticket", {"name": "LAN-184", "kinds": ["ticket"]}),
        ("compare v2.0.0 v2.0.1", {"old": "v2.0.0", "new": "v2.0.1", "repository": "lantern"}),
        ("connect LAN-142 upload.c", {"a": "LAN-142", "b": "upload.c"}),
        ("hotspots render --since 2024-01-01", {"folder": "render", "since": date(2024, 1, 1)}),
        ("owners src --until 2024-01-01", {"folder": "src", "until": date(2024, 1, 1)}),
        ("clusters", {}),
    ],
)
def test_each_interface_gives_the_same_answer(sample, line, arguments):
    words, graph = line.split(), sample.snapshot.graph
    name = words[0]
    wanted = as_json(getattr(sample, name)(**arguments))
    assert wanted["sections"][0]["rows"]
    printed = CliRunner().invoke(application(name), [*words, f"--graph={graph}", "--format=json"])
    assert json.loads(printed.stdout) == wanted
    sent = json.loads(json.dumps(arguments, default=str))
    if name != "connect":
        sent["limit"] = 10_000
    assert asyncio.run(server(graph).call_tool(name, sent)).structured_content == wanted


@pytest.mark.parametrize(
    ("name", "subject"),
    [
        ("lantern_pool_size", Subject("flag/LANTERN_POOL_SIZE", "flag", "LANTERN_POOL_SIZE")),
        ("render", Subject("folder/lantern/src/render", "folder", "src/render")),
        ("v2.0.0", Subject("release/lantern/v2.0.0", "release", "v2.0.0")),
    ],
)
def test_a_story_says_what_it_is_about(sample, name, subject):
    assert sample.show(name).subject == subject


def test_sections_have_the_keys_that_programs_look_for(sample):
    assert "history" in sample.show("LANTERN_POOL_SIZE").tables()
    impact = sample.impact(["src/render/graph.c"]).report()
    assert {"files", "symbols", "tickets", "people"} <= set(impact.tables())
    assert list(sample.owners().tables()) == ["people", "folders", "files"]
    assert "ported" in sample.compare("v2.0.1", "HEAD").tables()


def test_every_public_name_can_be_imported():
    assert all(hasattr(commitkg.graph, name) for name in commitkg.graph.__all__)
    assert not hasattr(commitkg.graph, "nothing")


def test_impact_takes_files_or_a_diff(sample):
    name = "src/render/graph.c"
    diff = f"--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n-a\n+b\n"
    answer = sample.impact(diff=diff)
    assert answer.files == sample.impact(from_patch(diff)).files
    from_diff, from_name = (
        [hit.path for hit in a.files[:2]] for a in (answer, sample.impact([name]))
    )
    assert from_diff == from_name and set(from_diff) == {"src/render/graph.h", "tests/test_graph.c"}
    with pytest.raises(CommitkgError, match="not both"):
        sample.impact([name], diff=diff)
    with pytest.raises(CommitkgError):
        sample.impact()
