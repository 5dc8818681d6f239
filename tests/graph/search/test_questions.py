import asyncio
import json

import pytest
from typer.testing import CliRunner

from commitkg.graph import KnowledgeGraph
from commitkg.graph.search.intents import intents
from commitkg.graph.search.questions import read_question
from commitkg.ui.cli import application
from commitkg.ui.mcp import server
from commitkg.ui.render import as_json
from histories import Repo, prose

# For each intent: a question, the first result, and a part of the answer.
QUESTIONS = {
    "status": ("What is LANTERN_POOL_SIZE now?", "LANTERN_POOL_SIZE", "exists, default 256"),
    "file's status": ("was pool.c moved?", "src/memory/pool.c", "src/mem/pool.c"),
    "default": ("the default of `LANTERN_POOL_SIZE`", "LANTERN_POOL_SIZE", "64 > 256"),
    "arrival": ("when was LANTERN_ASYNC_UPLOAD added?", "690a9478f7", "v1.1.0"),
    "function's arrival": ("who added pass_execute()?", "1602b6d8a8", "Mara Lindqvist"),
    "summary": ("what is PR 12?", "#12", "landed; released"),
    "shipping": ("when did LAN-184 ship?", "v2.1.0", "First shipped"),
    "outcome": ("Was LAN-184 reverted?", "LAN-184", "f3073127c0, by 22f9ccfd57"),
    "work": ("what was done for LAN-184?", "a0900641b6", "6 changes in 7 commits"),
    "files changed": ("which files did LAN-184 touch?", "src/render/graph.c", "src/render/pass.c"),
    "ports": ("which branches have 4411d3bf3e?", "main", "release/2.1"),
    "author": ("who wrote 4411d3bf3e?", "Kenji Watanabe", "Author"),
    "owners": ("who knows the render code?", "Mara Lindqvist", "Bus factor"),
    "reviewers": ("who should review graph.c?", "Mara Lindqvist", "People to ask"),
    "history": ("history of pool.c", "src/memory/pool.c", "at this path"),
    "callers": ("who calls pass_execute?", "lanternGraphClone", "2, in 2 files"),
    "callees": ("what does graph_replay call?", "pass_execute", "Calls"),
    "definition": ("where is graph_replay defined?", "src/render/graph.c", "Signature"),
    "readers": ("which files read LANTERN_ASYNC_UPLOAD?", "src/flags.h", "src/memory/upload.c"),
    "importers": ("what includes graph.h?", "src/api/dispatch.c", "6 files"),
    "imports": ("what does graph.c include?", "src/device/queue.h", "Imports"),
    "what was forgotten": ("I edited graph.h. What did I forget?", "src/render/graph.c", "Verdict"),
    "partners": ("what changes with graph.c?", "src/render/graph.h", "together"),
    "tests": ("which tests cover graph.c?", "tests/test_graph.c", "Tests to run"),
    "file's flags": ("which flags govern upload.c?", "LANTERN_ASYNC_UPLOAD", "Flags that govern"),
    "what may break": ("what may break if I change graph.h?", None, "May break"),
    "person": ("who is Mara Lindqvist?", "Mara Lindqvist", "mlindqvi"),
    "person's work": ("what does Mara Lindqvist work on?", "Mara Lindqvist", "src/render"),
    "origin": ("where did LAN-184 come from?", "f3073127c0", "(stated)"),
    "backport": ("does release/2.0 need LAN-184?", "LAN-184", "unaffected"),
    "presence": ("is LANTERN_POOL_SIZE in 2.1?", "LANTERN_POOL_SIZE", "present, default 64"),
    "lines": ("who last touched line 3 of pool.c?", None, "Line src/memory/pool.c:3"),
    "latest release": ("what is the latest release?", None, "Latest release"),
    "hotspots": ("which files change most often?", None, "halved for each year"),
    "recent flag changes": ("which flags were added lately?", None, "LANTERN_GRAPH_CAPTURE"),
    "file's changes": ("what changed in graph.c from 2.0.0 to 2.1.0?", None, "src/render/graph.c"),
    "release's date": ("when was 2.1.0 released?", None, "Release v2.1.0"),
    "unreleased": ("what has not been released yet?", None, " to main"),
    "topic's authors": ("who knows about neighbouring passes?", "Mara Lindqvist", "best match"),
    "breaking changes": ("what did v2.1.0 break?", "v2.1.0", "no commit is known to be"),
    "API changes": ("which APIs are new from v2.0.0 to v2.1.1?", "lanternGraphClone", "1 added"),
    "flag changes": ("which flags did v2.1.0 add?", "LANTERN_GRAPH_CAPTURE", "added"),
    "fixes": ("which fixes does release/2.0 lack?", None, "in main that release/2.0 lacks"),
    "comparison": ("what changed between v2.1.1 and v2.0.0?", None, "v2.1.1 that v2.0.0 lacks"),
    "suspects": ("the pool leaks in v2.1.1, and it worked in v2.0.1", None, "pool leaks"),
}


@pytest.mark.parametrize("intent", intents(), ids=lambda intent: intent.name)
def test_a_question_leads_with_its_answer(sample, intent):
    text, first, part = QUESTIONS[intent.name]
    requests = read_question(sample.snapshot, text, None).requests
    assert [request.intent.name for request in requests] == [intent.name]
    found = sample.answer(text)
    [answer] = found.answers
    assert part in json.dumps(as_json(answer.report()))
    assert found.matches["id"][0] == next(iter(answer.leads), answer.subject)
    assert first in (found.matches["label"][0], None)
    assert answer.subject in found.matches["id"].head(5)
    assert set(intent.queries) <= set(sample.saved_queries())


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("when was caching added to pool.c?", "src/memory/pool.c"),
        ("when was the flag added to pool.c?", "src/memory/pool.c"),
        ("In v1.0.0, what is LANTERN_POOL_SIZE?", "LANTERN_POOL_SIZE"),
        ("what was the default of LANTERN_POOL_SIZE in 2023?", "LANTERN_POOL_SIZE"),
        ("who reviewed pool.c:3?", "src/memory/pool.c"),
        ("does graph_replay call pass_execute?", "graph_replay"),
        ("what is LANTERN_POL_SIZE now?", "LANTERN_POOL_SIZE"),
    ],
)
def test_what_is_not_surely_asked_gets_its_subjects_page_and_no_answer(sample, text, page):
    found = sample.answer(text)
    assert found.answers == [] and found.matches["label"][0] == page


def test_each_clause_is_answered(sample):
    text = "Does LANTERN_POOL_SIZE exist, and when did it ship? Who knows graph.c?"
    flag, file = sample.answer(text).answers
    assert {"Status", "First shipped"} <= {fact.name for fact in flag.facts}
    assert file.title == "File src/render/graph.c"


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("which v2.0.0 commits are missing from v2.1.0?", ["From v2.1.0 to v2.0.0"]),
        ("what did 2.1.0 add to 2.0.0?", ["From v2.0.0 to v2.1.0"]),
        ("what changed since v2.1.0?", ["From v2.1.0 to main"]),
        ("what did v2.0.1 and v2.1.1 add?", ["From v2.0.0 to v2.0.1", "From v2.1.0 to v2.1.1"]),
    ],
)
def test_the_wording_says_which_refs_are_compared(sample, text, titles):
    assert [answer.title for answer in sample.answer(text).answers] == titles


def test_a_word_that_asks_is_not_taken_for_a_name(repo, build):
    repo.commit("Start", {"add/a.c": prose("a")})
    repo.git("tag", "v1.0")
    repo.commit("Go on", {"add/a.c": prose("a", 1)})
    repo.git("tag", "v1.1")
    assert build(repo).answer("what did v1.1 add?").answers[0].title == "From v1.0 to v1.1"


def test_a_ref_has_a_change_through_its_port(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.git("tag", "v1.0")
    fix = repo.commit("Fix a leak", {"a.c": prose("a", 1)})
    repo.git("checkout", "-qb", "release-1.0", "v1.0")
    repo.git("cherry-pick", "-x", fix)
    port = repo.git("rev-parse", "HEAD")
    repo.git("checkout", "-q", "main")
    kg = build(repo)
    assert kg.answer(f"is {fix} in v1.0?").answers[0].summary == "Answer: absent"
    [answer] = kg.answer(f"Does release-1.0 have {fix[:8]}?").answers
    assert answer.summary == f"Answer: present, as {port[:10]}"


@pytest.mark.parametrize(
    ("text", "title", "fact"),
    [
        ("who wrote pool.c:3?", "Line src/memory/pool.c:3", "Last changed"),
        ("pool.c, lines 2 to 3", "Lines src/memory/pool.c:2-3", "Last changed"),
        ("where is pass_execute defined and who calls it?", "Function pass_execute", "Callers"),
        ("who wrote the memory pool?", "File src/memory/pool.c", "Top author"),
        ("who are the main contributors?", "Repository lantern", "Bus factor"),
    ],
)
def test_a_subject_may_be_lines_a_pronoun_a_path_in_words_or_left_out(sample, text, title, fact):
    [answer] = sample.answer(text).answers
    assert answer.title == title and fact in [each.name for each in answer.facts]


def test_a_ref_from_before_a_flag_lacks_it(sample):
    [answer] = sample.answer("is LANTERN_GRAPH_CAPTURE in release/2.0?").answers
    assert answer.summary.startswith("Answer: absent: it lacks ")


@pytest.fixture
def underscored(repo, build):
    for minor in (5, 6):
        repo.commit(f"Drop support for Go 1.{minor}", {"a.c": prose("a", minor)})
        repo.git("tag", f"R_1_{minor}_0")
    repo.git("branch", "1-5-stable", "R_1_5_0")
    return build(repo)


def test_a_version_is_found_however_its_ref_spells_it(underscored):
    assert underscored.show("1.6.0").title == "Release R_1_6_0"
    assert underscored.compare("1.5.0", "v1.6.0").title == "From R_1_5_0 to R_1_6_0"
    assert underscored.answer("what is new in 1.6?").answers[0].title == "From R_1_5_0 to R_1_6_0"
    assert underscored.search("was it backported to 1.5?")["label"][0] == "1-5-stable"


def test_a_question_of_when_dates_its_commits_and_takes_no_other_products_version(underscored):
    first = underscored.search("when did we drop support for Go 1.6?").row(0, named=True)
    assert first["detail"].endswith(", first shipped in R_1_6_0 · Drop support for Go 1.6")


def test_a_removed_api_is_a_break_though_no_commit_says_so(repo, build):
    repo.commit("Start", {"lamp/__init__.py": "def glow():\n    pass\n\n\ndef dim():\n    pass\n"})
    repo.git("tag", "v1.0")
    repo.commit("Tidy up", {"lamp/__init__.py": "def glow():\n    pass\n"})
    repo.git("tag", "v1.1")
    [answer] = build(repo).answer("what broke in v1.1?").answers
    assert answer.summary == "Breaking: no commit says so, but callers of 1 API must change"


def test_an_unknown_ticket_is_named_and_no_other_is_suggested(sample):
    assert sample.answer("did LAN-1840 ship?").notes == ["The graph has nothing named LAN-1840."]


def test_the_pipeline_is_loaded_only_for_what_no_name_explains(sample, monkeypatch):
    assert sample.answer("when did GH-12 ship?").answers[0].title == "Ticket #12"
    monkeypatch.setattr(KnowledgeGraph, "_extract", lambda *_: pytest.fail("it was loaded"))
    for text in ("when did LAN-184 ship?", "utf8 paths in v2.0.0", "who knows the pool code?"):
        assert sample.search(text).height


def test_a_saved_question_is_offered_filled_in(sample):
    [offer] = sample.answer("who calls pass_execute?").offers
    assert (offer.name, offer.params) == ("function-callers", {"function": "pass_execute"})
    assert sample.query(offer.name, offer.params).rows
    assert [each.name for each in sample.answer("Which flags are gone?").offers] == [
        "flags-removed"
    ]


def test_each_interface_gives_the_same_findings(sample):
    text, graph = "when did LAN-184 ship?", sample.snapshot.graph
    found = sample.answer(text, limit=None)
    line = ["search", *text.split(), f"--graph={graph}", "--format=json"]
    assert json.loads(CliRunner().invoke(application("search"), line).stdout) == as_json(
        found.report()
    )
    sent = asyncio.run(server(graph).call_tool("search", {"text": text})).structured_content
    assert sent["matches"] == sample.search(text).to_dicts() == found.matches.to_dicts()
    assert sent["answers"] == [as_json(found.answers[0].report())]


def test_a_question_that_names_nothing_is_answered_for_each_repository(tmp_path, build):
    kits = [Repo(tmp_path / name) for name in ("lamp", "stove")]
    for kit in kits:
        kit.commit("Add a switch", {"a.c": f'char *x = getenv("{kit.path.name.upper()}_TRACE");\n'})
    found = build(*kits).search("which flags were added?")
    assert found["id"].to_list()[:2] == ["flag/LAMP_TRACE", "flag/STOVE_TRACE"]


def test_a_flag_may_be_one_word_in_capitals(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.git("tag", "v1.0")
    repo.commit("Add a switch", {"b.c": 'char *x = getenv("KITDEBUG");\n'})
    [answer] = build(repo).answer("is KITDEBUG in v1.0?").answers
    assert answer.summary.startswith("Answer: absent")
