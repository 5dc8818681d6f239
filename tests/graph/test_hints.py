import pytest

from commitkg.graph.sparql.saved import saved_queries
from commitkg.ingest import Pasted

MESSAGES = """\
WID-12 - Add the flag WIDGET_USE_CACHE

Change-Id: I1111111111111111111111111111111111111111

WID-13 - Note that WIDGET_USE_CACHE=1 is slow on start

Change-Id: I2222222222222222222222222222222222222222
"""


def hints(kg, query, **params):
    return " ".join(kg.hints(kg.query(query, params)))


@pytest.mark.parametrize(
    ("pattern", "hint"),
    [
        ("?c ck:autor ?s", "ck:autor is not a term of the graph. Did you mean ck:author?"),
        ("?c a ck:Commit OPTIONAL { ?c ck:Subject ?s }", "Did you mean ck:subject?"),
        ("?c <urn:commitkg:ns#tuches> ?f", "Did you mean ck:touches?"),
        ("?c ck:label ?s", "Did you mean rdfs:label?"),
        (
            '?c ck:committed ?d FILTER(?d > "2024-03-01"^^xsd:date)',
            'never matches an xsd:date. Write a value such as "2024-03-01T00:00:00Z"^^xsd:dateTime',
        ),
        ('?c ck:date ?d FILTER("2024" <= ?d)', '"2024-01-01T00:00:00Z"^^xsd:dateTime'),
        ('?c ck:isMerge "true"', "such as true."),
        ("?c ck:changelist 410074", 'such as "410074"'),
        ('?c ck:author "Omar Haddad"', "Write ck:author/rdfs:label"),
        ('?c ck:kind "bugfix"', 'No ck:kind is "bugfix". Its values are "'),
        ('?c ck:state ?s FILTER(?s IN ("gone", "lost"))', '"reverted"'),
        ('?p rdfs:label "omar hadad"', 'Did you mean "Omar Haddad"'),
        ('?f ck:path "graph.c"', 'Did you mean "src/render/graph.c"'),
        ("?c ck:onMainLine false", "FILTER NOT EXISTS"),
        ("?c ck:adds <urn:commitkg:flag/NONE>", "no node <urn:commitkg:flag/NONE>"),
        ("?c a prov:Activity", "Nothing is inferred"),
        ("?f a ck:File ; ck:touches ?c", "direction"),
    ],
)
def test_a_mistake_gets_its_hint(sample, pattern, hint):
    assert hint in hints(sample, f"SELECT * {{ {pattern} }}")


def test_a_count_of_nothing_and_a_prefix_of_ones_own_get_hints_too(sample):
    assert "bugfix" in hints(sample, 'SELECT (COUNT(*) AS ?n) { ?c ck:kind "bugfix" }')
    assert "ck:author" in hints(sample, "PREFIX k: <urn:commitkg:ns#> ASK { ?c k:autor ?p }")


@pytest.mark.parametrize(
    "pattern",
    [
        '?c ck:committed ?d FILTER(?d > "2024-03-01T00:00:00Z"^^xsd:dateTime)',
        '?c ck:committed ?d FILTER(STR(?d) > "2024" && YEAR(?d) > 2000)',
        '?c ck:author/rdfs:label "Omar Haddad" # ck:autor\n',
        '?c ck:subject ?s FILTER(?s != "ck:autor")',
        "?c ck:linesAdded ?n FILTER(?n>0.5)",
        '?c ck:author|ck:kind "fix"',
    ],
)
def test_a_sound_query_gets_none(sample, pattern):
    result = sample.query(f"SELECT * {{ {pattern} }}")
    assert result and sample.hints(result) == []


def test_no_saved_query_gets_a_hint_with_its_rows_and_each_can_explain_none(sample):
    for name, query in saved_queries().items():
        assert hints(sample, name) == "" and "\n# @empty " in query.text, name
    assert "No other file" in hints(
        sample, "file-partners", file="urn:commitkg:flag/LANTERN_POOL_SIZE"
    )


def test_on_a_text_an_empty_result_says_what_the_graph_lacks(build):
    kg = build(Pasted("messages", MESSAGES.encode()))
    assert "The graph has no ck:Release" in hints(kg, "releases")
    assert "texts alone" in hints(kg, "fixes-unreleased")
    history = kg.query("flag-history", {"flag": "WIDGET_USE_CACHE"})
    assert sorted(row.action for row in history) == ["adds", "mentions"]


def test_the_schema_has_this_graphs_values(sample):
    terms = {entry.term.name: entry for entry in sample.terms_in_use()}
    assert {"fix", "revert"} <= set(terms["ck:kind"].values)
    assert terms["ck:onMainLine"].values == ("true",)
    assert terms["ck:sha"].used and not terms["ck:sha"].values


def test_a_results_picture_has_only_the_graphs_own_relations(sample):
    triples = set(sample.to_networkx().edges(keys=True))
    relations = set()
    for name in saved_queries():
        edges = sample.result_view(sample.query(name)).edges
        stated = edges.filter(derived=False)["source", "target", "relation"].rows()
        assert set(stated) <= triples, name
        assert set(edges.filter("derived")["relation"]) <= {"same-row"}, name
        relations |= {relation for *_, relation in stated}
    assert {"reverts", "author", "release"} <= relations


def test_a_picture_prefers_the_property_that_was_asked_for_and_marks_a_constructed_one(sample):
    def drawn(query):
        return set(sample.result_view(sample.query(query)).edges["relation", "derived"].rows())

    assert drawn("SELECT ?p ?c { ?c ck:committer ?p }") == {("committer", False)}
    assert drawn("CONSTRUCT WHERE { ?c ck:reverts ?t }") == {("reverts", False)}
    assert drawn(
        "CONSTRUCT { ?t ck:reverts ?c } { ?c ck:reverts ?t FILTER NOT EXISTS { ?x ck:reverts ?c } }"
    ) == {("reverts", True)}


def test_a_result_that_was_cut_to_nothing_is_not_called_empty(sample):
    assert sample.hints(sample.query("hotspots", limit=0)) == []
