"""Linking does work in proportion to a history, however much of it is alike."""

from collections import Counter

import polars as pl
import pytest
import repetitive

from commitkg.graph.ancestry import Ancestry
from commitkg.ingest import Pasted
from commitkg.ingest.link.groups import Groups

SIZE = 400


@pytest.fixture
def linked(repo, build, monkeypatch):
    """Builds a history, and checks the largest join and the number of steps in loops."""
    heights, calls = [], Counter()
    join, test_for, members = pl.DataFrame.join, Ancestry.test_for, Groups.members

    def measured_join(*args, **options):
        joined = join(*args, **options)
        heights.append(joined.height)
        return joined

    def counted_test_for(ancestry, ancestors):
        test = test_for(ancestry, ancestors)
        return lambda *pair: calls.update(["test"]) or test(*pair)

    def counted_members(groups, thing):
        calls.update(["members"])
        return members(groups, thing)

    def link(history, *texts):
        repetitive.write(repo, history(SIZE))
        monkeypatch.setattr(pl.DataFrame, "join", measured_join)
        monkeypatch.setattr(Ancestry, "test_for", counted_test_for)
        monkeypatch.setattr(Groups, "members", counted_members)
        kg = build(repo, *(Pasted("log", text(SIZE).encode()) for text in texts))
        assert SIZE <= max(heights) <= 10 * SIZE
        assert calls["test"] <= 50 * SIZE
        assert calls["members"] <= 100 * SIZE
        return kg

    return link


def distances(kg, relation):
    """How many commits have that relation to the commit so many places before them."""
    seq = dict(kg.table("commits").select("id", "seq").rows())
    links = kg.table("links").filter(relation=relation).select("commit", "target")
    return Counter(seq[commit] - seq[target] for commit, target in links.rows())


def test_toggled_content(linked):
    kg = linked(repetitive.toggled_content)
    assert distances(kg, "reverts") == {1: SIZE - 2}
    assert distances(kg, "relands") == {2: SIZE - 3}


@pytest.mark.parametrize("history", [repetitive.one_subject, repetitive.one_ticket])
def test_work_that_is_reverted_and_done_again(linked, history):
    kg = linked(history)
    assert distances(kg, "reverts") == {1: SIZE // 2}
    assert distances(kg, "relands") == {2: SIZE // 2 - 1}


def test_ports_of_one_title(linked):
    changes = linked(repetitive.one_title_on_two_branches).table("commits")["change"]
    assert Counter(Counter(changes).values()) == {1: 2, 2: SIZE // 2}


def test_a_file_added_and_deleted(linked):
    assert linked(repetitive.added_and_deleted).table("files")["path"].to_list() == ["a.c"]


@pytest.mark.parametrize(
    ("history", "changes"),
    [
        (repetitive.flipped_default, SIZE - 1),
        (repetitive.flipped_constant, SIZE - 1),
        (repetitive.flipped_on_two_branches, SIZE - 2),
    ],
)
def test_a_flipped_default(linked, history, changes):
    actions = linked(history).table("events")["action"]
    assert Counter(actions) == {"adds": 1, "changes-default": changes}


def test_files_of_one_name_in_messages(linked):
    kg = linked(repetitive.one_file_name)
    mentioned = kg.table("mentions").filter(kind="file").select("commit", "target")
    assert Counter(mentioned.rows()) == dict.fromkeys(
        kg.table("touches").select("commit", "file").rows(), 2
    )


def test_files_of_one_name_on_a_server(linked):
    kg = linked(repetitive.one_name_on_a_server)
    paths = kg.table("paths").join(kg.table("files"), left_on="file", right_on="id")
    assert paths.filter(pl.col("path") == "//depot/kit/" + pl.col("path_right")).height == SIZE


def test_files_of_one_name_cut_short(linked):
    paths = linked(repetitive.one_day, repetitive.stat_of_one_file_name).table("files")["path"]
    assert len(paths) == SIZE and paths.str.starts_with("src/").all()


def test_records_of_one_subject_and_day(linked):
    kg = linked(repetitive.one_day, repetitive.export_of_one_day)
    assert (kg.table("commits").height, kg.table("origins").height) == (SIZE, 2 * SIZE)


@pytest.mark.parametrize("history", [repetitive.one_person, repetitive.one_address])
def test_many_identities_of_one_person(linked, history):
    assert linked(history).table("people").height == 1
