import re

import pytest
import rdflib

from commitkg.graph import CommitkgError, sparql
from commitkg.graph.rdf import vocabulary
from commitkg.graph.sparql import saved

QUESTIONS = saved.saved_queries()


@pytest.fixture(scope="module")
def memory(sample):
    return rdflib.Graph(bind_namespaces="none") + sample.to_rdflib()


def python(term):
    return term.toPython() if isinstance(term, rdflib.Literal) else term and str(term)


@pytest.mark.parametrize("name", QUESTIONS)
def test_it_returns_rows_and_the_same_as_rdflib(sample, memory, name):
    question = QUESTIONS[name]
    rows = list(sample.query(name))
    assert rows
    assert rows == [tuple(map(python, row)) for row in memory.query(question.text)]
    assert sparql.prepare(sample.snapshot, name) == question.text, "its VALUES are its examples"
    assert question.title.endswith("?")
    assert question.description


def test_there_are_twenty_and_all_keep_to_the_vocabulary():
    used = {term for q in QUESTIONS.values() for term in re.findall(r"\bck:\w+", q.text)}
    assert len(QUESTIONS) >= 20
    assert used <= {term.name for term in vocabulary.terms()}


def test_the_vocabulary_gives_a_diagram_its_arrows():
    terms = {term.name: term for term in vocabulary.terms()}
    touches = terms["ck:touches"]
    assert (touches.kind, touches.domain, touches.range) == (
        "property",
        ("ck:Commit",),
        ("ck:File",),
    )
    assert terms["ck:Commit"].kind == "class"
    assert all(term.comment for term in terms.values())


def test_answers_follow_the_samples_story(sample):
    def column(name, variable, **params):
        return [row[variable] for row in sample.query(name, params)]

    assert column("flag-history", "default") == ["false", "true", "true"]
    assert column("flag-history", "release") == ["v1.1.0", "v2.1.0", "v2.0.1"]
    assert column("flag-status", "name", flag="LANTERN_SPIN_WAIT")[1:] == ["LANTERN_FENCE_SPIN"]
    assert column("flags-removed", "flag") == ["LANTERN_FENCE_SPIN", "LANTERN_SPIN_WAIT"]
    assert column("api-history", "action") == ["adds", "removes"]
    assert column("reverted-but-shipped", "release") == ["v3.0.1"]
    assert column("file-partners", "partner")[0] == "src/render/graph.h"
    assert column("file-owners", "person", file="src/shader/cache.c")[0] == "Omar Haddad"


def test_a_parameter_is_any_name_that_a_person_would_type(sample):
    names = ("src/memory/pool.c", "src/mem/pool.c", "pool.c")
    latest, *others = (list(sample.query("file-history", {"file": name})) for name in names)
    assert others == [latest, latest]
    with pytest.raises(CommitkgError, match="LANTERN_POOL_SIZE"):
        sample.query("flag-history", {"flag": "LANTERN_POL_SIZE"})
    with pytest.raises(CommitkgError, match="It takes flag"):
        sample.query("flag-history", {"file": "pool.c"})


def test_a_filled_text_keeps_its_values_when_run_again(sample):
    params = {"flag": "LANTERN_POOL_SIZE"}
    text = sparql.prepare(sample.snapshot, "flag-status", params=params)
    assert sample.query(text)[0].name == "LANTERN_POOL_SIZE"


def test_a_users_own_text_can_declare_parameters(sample):
    text = "# @param n number = 3 | A count\n# @param d date = 2024-01-02 | A day\nSELECT ?n ?d {}"
    n, day = sample.query(text, {"n": "7", "d": "2025-03-04"})[0]
    assert (n, day.isoformat()) == (7, "2025-03-04T00:00:00+00:00")
    with pytest.raises(CommitkgError, match="n must be a number"):
        sample.query(text, {"n": "many"})


def test_on_another_graph_a_question_runs_or_asks_for_its_parameter(repo, build):
    repo.commit("Start", {"a.c": "a"})
    kg = build(repo)
    for name, question in QUESTIONS.items():
        if question.parameters and question.parameters[0].kind != "text":
            with pytest.raises(CommitkgError, match=f"--param {question.parameters[0].name}="):
                kg.query(name)
        else:
            assert kg.query(name).labelled(kg.snapshot).height <= 1
