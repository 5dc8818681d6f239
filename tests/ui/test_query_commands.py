import json
import subprocess
import sys
from importlib.metadata import version

import pytest
from rdflib import Graph
from typer.testing import CliRunner

from commitkg.graph import CommitkgError
from commitkg.graph.sparql import saved
from commitkg.ui.cli import application
from servers import recorder


@pytest.fixture
def run(sample):
    def invoke(*args, **options):
        args = [*map(str, args), "--graph", str(sample.snapshot.graph)]
        done = CliRunner().invoke(application(args[0]), args, catch_exceptions=False, **options)
        assert done.exit_code == 0, done.stderr
        return done

    return invoke


def test_a_table_has_one_line_a_row_and_no_escapes(run):
    text = r'SELECT * { VALUES (?a ?b ?c) { ("x\u001b[2J\ny" ck:Flag true) (1 UNDEF UNDEF) } }'
    assert run("query", text).stdout == "a    b        c\nx y  ck:Flag  true\n1\n"
    assert run("query", "ASK {}").stdout == "true\n"


def test_a_query_comes_from_a_file_in_any_unicode_form_or_from_input(run, tmp_path):
    text = 'SELECT ("é" AS ?a) {}'
    (tmp_path / "q.rq").write_bytes(text.encode("utf-16"))
    assert run("query", tmp_path / "q.rq", "--format", "csv").stdout.split() == ["a", "é"]
    assert run("query", "-", "--format", "tsv", input=text).stdout == '?a\n"é"\n'
    with pytest.raises(CommitkgError, match="Cannot read"):
        run("query", tmp_path / "absent.rq")


@pytest.mark.parametrize(
    ("value", "kind"),
    [("5", "integer"), ("0.5", "double"), ("2024-01-02", "dateTime"), ("<urn:a>", "uri")]
    + [(text, "literal") for text in ('"5"', "007", "1e5", "nan", "a=b", "")],
)
def test_a_parameters_form_gives_its_type(run, value, kind):
    output = run("query", "SELECT ?k {}", "--param", f"k={value}", "--format", "json").stdout
    term = json.loads(output)["results"]["bindings"][0]["k"]
    assert term.get("datatype", term["type"]).endswith(kind)


def test_a_cut_and_an_assumed_parameter_are_reported(run):
    done = run("query", "file-history", "--limit", 2)
    assert len(done.stdout.splitlines()) == 3
    assert "Cut at 2 rows" in done.stderr
    assert "Used --param file=" in done.stderr
    assert "urn:" not in done.stdout


def test_queries_lists_and_prints(run):
    names = [line.split()[0] for line in run("queries").stdout.splitlines()[1:]]
    assert names == list(saved.saved_queries())
    assert run("queries", names[0]).stdout == saved.saved_query(names[0]).text


def test_a_query_loads_no_heavy_library(sample, tmp_path):
    (tmp_path / "q.rq").write_text(saved.saved_query("file-history").text)
    script = (
        "import sys; from commitkg.ui.cli import application; "
        "application(sys.argv[1])(standalone_mode=False); "
        "print({'polars', 'rdflib', 'numpy', 'rich', 'networkx', 'spacy'} & set(sys.modules))"
    )
    args = ["query", tmp_path / "q.rq", "--graph", sample.snapshot.graph]
    assert subprocess.check_output([sys.executable, "-c", script, *args]).endswith(b"\nset()\n")


def test_export_goes_by_the_suffix_or_to_standard_output(run, sample, tmp_path):
    size = len(sample.snapshot.store)
    run("export", tmp_path / "g.nt")
    assert (tmp_path / "g.nt").read_bytes().count(b"\n") == size
    assert len(Graph().parse(data=run("export").stdout, format="turtle")) == size
    assert run("export", "--format", "graphml").stdout.endswith("</graphml>\n")
    with pytest.raises(CommitkgError, match="--format"):
        run("export", tmp_path / "g.png")
    with pytest.raises(CommitkgError, match="Cannot write"):
        run("export", tmp_path / "absent" / "g.ttl")


def test_publish_says_where_without_the_login(run):
    with recorder() as (url, _):
        done = run("publish", url.replace("//", "//ada:secret@") + "/store")
    assert done.output.endswith(f"as the graph <urn:commitkg:graph/lantern> of {url}/store\n")


def test_mcp_names_the_missing_extra(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(CommitkgError, match=r"commitkg\[mcp\]"):
        run("mcp")


def test_version_is_the_installed_one():
    result = CliRunner().invoke(application("--version"), ["--version"])
    assert (result.exit_code, result.output) == (0, f"commitkg {version('commitkg')}\n")
