import random

import networkx as nx
import pytest

from commitkg.graph import ancestry
from commitkg.graph.schema import Parents


@pytest.mark.parametrize("most_bits", [0, ancestry._MOST_BITS])
@pytest.mark.parametrize("seed", range(10))
def test_both_tests_of_ancestry_agree_with_a_plain_search(seed, most_bits, monkeypatch):
    monkeypatch.setattr(ancestry, "_MOST_BITS", most_bits)
    chance, size = random.Random(seed), 60
    edges = [
        (seq, parent)
        for seq in range(3, size)
        for parent in chance.sample(range(max(seq - 12, 0), seq), chance.choice([0, 1, 1, 1, 2, 3]))
    ]
    graph = nx.DiGraph(edges)
    graph.add_nodes_from(range(size))
    parents = Parents.of_rows((None, None, *edge) for edge in edges)
    reaches = ancestry.Ancestry(parents, size).test_for(range(size))
    for seq in range(size):
        found = {other for other in range(size) if reaches(seq, other)}
        assert found == nx.descendants(graph, seq) | {seq}


@pytest.mark.parametrize("seed", range(10))
def test_a_commit_is_merged_by_the_innermost_merge_that_brought_it(seed):
    chance, size = random.Random(seed), 40
    edges = [
        (seq, parent)
        for seq in range(2, size)
        for parent in chance.sample(range(max(seq - 6, 0), seq), chance.choice([1, 1, 2]))
    ]
    parents = {seq: [parent for child, parent in edges if child == seq] for seq in range(size)}
    merges = [seq for seq in parents if len(parents[seq]) > 1]
    expected = {}

    def walk(seq, merge):
        if seq not in expected:
            expected[seq] = merge
            for place, parent in enumerate(parents[seq]):
                walk(parent, seq if place else merge)

    walk(size - 1, None)
    found = ancestry.Ancestry(Parents.of_rows((None, None, *edge) for edge in edges), size)
    merged_by = found.merged_by([size - 1], merges).to_list()
    assert merged_by == [expected.get(seq) for seq in range(size)]
    brought = found.brought_by(merges)
    assert all(seq in brought[merge] for seq, merge in enumerate(merged_by) if merge)
