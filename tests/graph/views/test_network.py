import math
from datetime import date
from itertools import combinations

import networkx as nx
import pytest

from commitkg.graph import CommitkgError
from commitkg.graph.views import network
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
    ids, tails, heads, cost = network._arrays(sample.snapshot)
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
