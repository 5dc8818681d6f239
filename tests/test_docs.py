"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from commitkg.data.sample import write_sample
from commitkg.ingest import ingest
from commitkg.ui.cli import application

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(console|python|sparql)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def lantern(tmp_path_factory):
    folder = write_sample(tmp_path_factory.mktemp("docs") / "lantern")
    ingest([folder], folder / ".commitkg")
    return folder


def run_line(line):
    """A plain command runs in this process, and a pipeline in a shell."""
    words = shlex.split(line, comments=True)
    if words[0] == "commitkg" and not {"|", ">", "<", "&&"} & set(words):
        result = CliRunner().invoke(application(words[1]), words[1:], catch_exceptions=False)
        assert result.exit_code == 0, f"{line}\n{result.output}"
    else:
        subprocess.run(line, shell=True, check=True)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda p: p.name
)
def test_examples(page, lantern, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(lantern, tmp_path / "lantern"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    names = {}
    for language, text in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(text, names)
        elif language == "sparql":
            assert sample.query(text), text
        else:
            for line in re.findall(r"^\$ (.*)", text.replace("\\\n", ""), re.MULTILINE):
                run_line(line)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
