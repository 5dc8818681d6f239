import math
from datetime import date
from itertools import combinations

import networkx as nx
import polars as pl
import pytest

from commitkg.graph import CommitkgError, KnowledgeGraph
from commitkg.graph.rdf.triples import MAPPING
from commitkg.graph.views import network
from commitkg.graph.views.network.edges import edges_where
from histories import BEN, Repo, prose


def test_a_hub_shows_its_strongest_neighbours_and_counts_the_rest(sample):
    view = network.neighbours(sample.snapshot, "graph.c", limit=12)
    whole = network.neighbours(sample.snapshot, "graph.c", limit=10_000)
    assert view.nodes.height == 13 and view.left_out == whole.nodes.height - 13
    assert {"src/render/graph.h", "Mara Lindqvist"} <= set(view.nodes["label"])
    assert not {"LAN-1", "lantern-buildbot"} & set(whole.nodes["label"])
    assert {*view.edges["source"], *view.edges["target"]} == set(view.nodes["id"])


def test_neighbours_are_filtered_by_kind_relation_and_time(sample):
    def labels(name, **filters):
        return network.neighbours(sample.snapshot, name, **filters).nodes["label"].to_list()[1:]

    assert labels("graph.c", relations=["uses"], kinds=["flag"]) == ["LANTERN_GRAPH_CAPTURE"]
    assert len(labels("LAN-184", kinds=["commit"], since=date(2025, 1, 1))) == 1


def test_a_path_goes_around_a_hub(repo, build):
    for n in range(40):
        repo.commit(f"Step {n}", {f"f{n}.c": prose(f"f{n}")})
    repo.commit("WID-5 - Begin", {"f1.c": prose("f1", 1)})
    repo.commit("WID-5 - Finish", {"f2.c": prose("f2", 1)})
    path = network.connect(build(repo).snapshot, "f1.c", "f2.c")
    assert path.nodes["label"].to_list()[::2] == ["f1.c", "WID-5", "f2.c"]
    assert path.edges["relation"].to_list() == ["touches", "mentions", "mentions", "touches"]


def test_paths_are_as_cheap_as_those_of_networkx(sample):
    arrays = network.paths._network(sample.snapshot)
    ids, tails, heads, cost = arrays.ids, arrays.tails, arrays.heads, arrays.cost
    graph = nx.DiGraph(zip(tails.tolist(), heads.tolist(), strict=True))
    for a, b in combinations(sorted(graph)[::70], 2):
        path = network.connect(sample.snapshot, ids[a], ids[b]).nodes["id"]
        best = nx.dijkstra_path_length(graph, a, b, lambda _, head, __: cost[head])
        assert sum(cost[ids.index_of(id)] for id in path[1:]) == pytest.approx(best)


def test_things_with_no_path_say_so(repo, build, tmp_path):
    other = Repo(tmp_path / "other")
    repo.commit("Start", {"a.c": prose("a")})
    other.commit("Begin", {"b.c": prose("b")}, author=BEN)
    with pytest.raises(CommitkgError, match="No commit connects a.c to b.c"):
        network.connect(build(repo, other).snapshot, "a.c", "b.c")


def test_an_expansion_moves_nothing_and_covers_no_label(sample):
    first = network.neighbours(sample.snapshot, "graph.c")
    both = network.merge([first, network.neighbours(sample.snapshot, "Mara Lindqvist")])
    before = network.layout(first)
    after = network.layout(both, before)
    assert before.items() < after.items() and set(after) == set(both.nodes["id"])
    for positions in (after, network.layout(both)):
        assert min(math.dist(a, b) for a, b in combinations(positions.values(), 2)) > 60


def test_the_edges_are_the_triples_between_nodes_under_the_same_names(sample):
    nodes = set(sample.table("nodes")["id"])
    triples = {edge for edge in sample.to_networkx().edges(keys=True) if {*edge[:2]} <= nodes}
    edges = edges_where(sample.snapshot, pl.lit(True))["source", "target", "relation"].rows()
    assert len(edges) > 1000 and sorted(edges) == sorted(triples)


def test_what_a_picture_draws_is_a_triple_or_is_marked_as_derived(sample):
    starts = sample.table("nodes").sort("weight", "id").unique("kind", keep="last")["id"]
    views = [sample.neighbours(id, limit=40) for id in starts]
    views.append(sample.explore(["LAN-142"], to="Omar Haddad").view)
    edges = pl.concat(view.edges for view in views)
    assert set(edges.filter("derived")["relation"]) == {"shares-commits"}
    stated = edges.filter(derived=False)["source", "target", "relation"].rows()
    assert len(stated) > 50 and set(stated) <= set(sample.to_networkx().edges(keys=True))


def test_a_property_added_to_the_mapping_is_an_edge(sample, monkeypatch):
    rule = {"table": "moves", "subject": "commit", "links": {"moves": "file"}}
    monkeypatch.setitem(MAPPING, "rule", [*MAPPING["rule"], rule])
    kg = KnowledgeGraph.open(sample.snapshot.graph)
    commit, file = kg.table("moves")["commit", "file"].row(0)
    assert "moves" in kg.relations()
    assert kg.neighbours(file, relations=["moves"]).nodes["id"].to_list() == [file, commit]


def test_a_relation_that_does_not_exist_is_no_empty_answer(sample):
    with pytest.raises(CommitkgError, match="No edge is named 'changes-with'.*changesWith"):
        sample.neighbours("graph.c", relations=["changes-with"])


def test_neither_a_parent_nor_a_repository_connects_two_things(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.commit("Go on", {"b.c": prose("b")}, author=BEN)
    with pytest.raises(CommitkgError, match="No commit connects"):
        build(repo).connect("a.c", "b.c")
