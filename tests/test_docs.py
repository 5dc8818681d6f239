"""The manual's examples print what it shows, and its links lead somewhere.

Each page runs in its own copy of the sample. `make docs` writes today's outputs into the pages.
"""

import contextlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from commitkg.data.sample import write_sample
from commitkg.graph import KnowledgeGraph
from commitkg.ingest import ingest
from commitkg.ui.cli import application

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
EXAMPLE = re.compile(
    r"^```(?P<language>console|python|sparql)\n(?P<code>.*?)^```\n"
    r"(?:\n```text\n(?P<printed>.*?)^```\n)?",
    re.MULTILINE | re.DOTALL,
)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
MORE = "...\n"  # ends an output of which only the first paragraphs are shown


@pytest.fixture(scope="module")
def lantern(tmp_path_factory):
    folder = write_sample(tmp_path_factory.mktemp("docs") / "lantern")
    ingest([folder], folder / ".commitkg")
    return folder


@pytest.fixture(autouse=True)
def plain_shell(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def run_command(line):
    """Its standard output. A plain command runs in this process, which is quicker than a shell."""
    words = shlex.split(line.replace("\\\n", ""), comments=True)
    if words[0] != "commitkg" or {"|", ">", "<", "||", "&&", "2>&1"} & set(words):
        return subprocess.check_output(line, shell=True, encoding="utf-8")
    result = CliRunner().invoke(application(words[1]), words[1:], catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"
    return result.stdout


def with_output(command):
    line, shown = command.groups()
    output = run_command(line)
    if shown.endswith(MORE):
        output = "\n\n".join(output.split("\n\n")[: shown.count("\n\n") + 1]).rstrip() + "\n" + MORE
    return f"$ {line}\n{output}"


def with_outputs(page):
    """Run a page's examples, and give its text with what they print now."""
    names = {}

    def run(example):
        language, code, printed = example.groups()
        if language == "console":
            return f"```console\n{COMMAND.sub(with_output, code)}```\n"
        if language == "sparql":
            assert KnowledgeGraph.open(".commitkg").query(code), code
            return example[0]
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(code, names)
        printed = f"\n```text\n{output.getvalue()}```\n" if output.getvalue() else ""
        return f"```python\n{code}```\n{printed}"

    return EXAMPLE.sub(run, page)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_print_what_is_shown(page, lantern, tmp_path, monkeypatch):
    text = page.read_text("utf-8")
    left_out = shutil.ignore_patterns(".commitkg") if "\n$ commitkg ingest .\n" in text else None
    monkeypatch.chdir(shutil.copytree(lantern, tmp_path / "lantern", ignore=left_out))
    if os.environ.get("REFRESH_DOCS"):
        page.write_text(with_outputs(text), "utf-8")
    else:
        assert with_outputs(text) == text, "If the new output is right, run `make docs`."


def test_the_examples_of_the_first_release_still_run(lantern, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(lantern, tmp_path / "lantern"))
    examples = (ROOT / "tests" / "examples-0.1.0.md").read_text("utf-8")
    assert "Flag LANTERN_ASYNC_UPLOAD" in with_outputs(examples)


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    broken = [
        (target.name, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "index.md"
    listed = {target for target, _ in links(index)}
    assert [page.name for page in PAGES[1:] if page != index and page.resolve() not in listed] == []
