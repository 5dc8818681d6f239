import json

import pytest
from typer.testing import CliRunner

from commitkg.graph import CommitkgError
from commitkg.ui.cli import application


def run(sample, *args):
    arguments = [*args, "--graph", str(sample.snapshot.graph)]
    return CliRunner().invoke(application(args[0]), arguments, catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (["show", "LAN-184"], "Merge neighbouring passes"),
        (["search", "pool", "size", "--kind", "flag"], "LANTERN_POOL_SIZE"),
        (["compare", "v2.0.0", "v2.0.1"], "LANTERN_ASYNC_UPLOAD"),
        (["connect", "LAN-142", "upload.c"], "touches"),
        (["hotspots", "render", "--since", "2024-01-01"], "src/render/graph.c"),
        (["owners", "src"], "Omar Haddad"),
        (["clusters"], "src/memory/pool.h"),
    ],
)
def test_each_command_answers_in_each_format(sample, args, expected):
    assert expected in run(sample, *args)
    assert expected in run(sample, *args, "--format", "markdown")
    assert expected in str(json.loads(run(sample, *args, "--format", "json"))["sections"])


def test_a_mistyped_folder_is_no_empty_answer(sample):
    with pytest.raises(CommitkgError, match="Did you mean src/render"):
        run(sample, "hotspots", "src/rendr")
