"""Comparing two commits parses only the files that can bear on their APIs."""

import pytest

from commitkg.graph.cache import Cache
from commitkg.ingest import parsing
from commitkg.ingest.live.apis import compare_apis
from commitkg.ingest.sources.git.command import Git


@pytest.fixture
def compare(repo, tmp_path, monkeypatch):
    """Gives the differences that an edit makes, and the sources that were parsed for them."""
    parsed, parse = [], parsing.parse

    def noting(reader, source, **extent):
        parsed.append(source.decode())
        return parse(reader, source, **extent)

    def compare(files, edits):
        commits = repo.commit("Start", files), repo.commit("Edit", edits)
        rows = compare_apis(Git(repo.path), *commits, tmp_path, Cache(tmp_path))
        return rows["name", "what"].rows(), parsed

    monkeypatch.setattr(parsing, "parse", noting)
    return compare


def test_a_program_that_offers_nothing_is_not_parsed(compare):
    files = {"lamp.h": "/* The API. */ int light(void);\n", "lamp.c": "int main(void) {}\n"}
    edits = {"lamp.h": "int light(int);\n", "lamp.c": "int main(int n) {}\n"}
    assert compare(files, edits) == ([], [])


@pytest.mark.parametrize(
    "others",
    [
        {"Makefile": "install:\n\tinstall -m 644 lamp.h $(DESTDIR)$(PREFIX)/include\n"},
        {"Makefile": "H = *.h\nALL = $(H)\nput:\n\t$(INSTALL_DATA) \\\n $(ALL) $(INCLUDEDIR)/\n"},
        {"lamp.def": "EXPORTS\nlight\n"},
    ],
)
def test_a_header_that_the_build_offers_is_compared(compare, others):
    files = {"lamp.h": "int light(void);\n", "inner/wick.h": "int trim(void);\n"} | others
    edits = {"lamp.h": "int light(int);\n", "inner/wick.h": "int trim(int);\n"}
    assert compare(files, edits)[0] == [("light", "changed")]


def test_a_marked_prototype_is_compared(compare):
    found, _ = compare({"lamp.h": "LAMP_API int light(void);\n"}, {"lamp.h": "\n"})
    assert found == [("light", "removed")]


def test_a_kernel_s_exports_are_compared(compare):
    files = {"Kbuild": "obj-m += a.o\n", "a.c": "int light(void) {\n}\nEXPORT_SYMBOL(light);\n"}
    assert compare(files, {"a.c": "\n"})[0] == [("light", "removed")]


def test_of_java_only_what_differs_is_parsed_with_its_bases_and_heirs(compare):
    files = {
        "Lamp.java": "public class Lamp extends Base { public void dim() { int a; } }",
        "Base.java": "public class Base { public void dim() {} }",
        "Hidden.java": "class Hidden { public void trim() {} }",
        "Wick.java": "public class Wick extends Hidden {}",
        "Oil.java": "public class Oil {}",
    }
    edits = {"Lamp.java": "public class Lamp extends Base {}", "Hidden.java": "class Hidden {}"}
    found, parsed = compare(files, edits)
    assert found == [("Wick.trim", "removed")]
    assert files["Oil.java"] not in parsed
