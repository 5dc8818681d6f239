from datetime import date

import polars as pl
import pytest

from commitkg.graph import CommitkgError
from commitkg.graph.views import analyses
from commitkg.graph.views.scope import Scope
from histories import BEN, prose


@pytest.mark.parametrize(
    ("changes", "factor"), [([9], 1), ([5, 5], 2), ([1, 6, 4], 1), ([1] * 5, 3)]
)
def test_the_bus_factor_is_the_fewest_with_more_than_half(changes, factor):
    assert pl.select(analyses.bus_factor(pl.lit(pl.Series(changes)))).item() == factor


def test_rankings_skip_ports_bots_and_deleted_files_and_follow_renames(repo, build):
    repo.commit("Start", {"old/a.c": prose("a"), "src/b.c": prose("b"), "gone.c": prose("g")})
    repo.git("branch", "stable")
    fix = repo.commit("Fix a crash", {"src/b.c": prose("b", 1)}, author=BEN)
    repo.commit("Move", {"old/a.c": None, "src/a.c": prose("a"), "gone.c": None})
    bot = "dependabot[bot] <support@example.org>"
    repo.commit("Tidy up", {"src/a.c": prose("a", 1)}, author=bot)
    repo.git("switch", "-q", "stable")
    repo.git("cherry-pick", "-x", fix)
    repo.git("switch", "-q", "main")
    snapshot = build(repo).snapshot
    hot = analyses.hotspots(snapshot)["file", "changes", "fixes"].rows()
    assert hot == [("src/b.c", 2, 1), ("src/a.c", 2, 0)]
    owners = analyses.ownership(snapshot)["path", "changes", "owner", "bus_factor"].rows()
    assert owners == [("src", 3, "Ada Quill", 1)]
    people = analyses.top_people(snapshot)["person", "changes"].rows()
    assert people == [("Ada Quill", 2), ("Ben Okafor", 1)]


def test_clusters_are_the_areas_of_the_sample(sample):
    cluster = dict(analyses.clusters(sample.snapshot)["file", "cluster"].rows())
    assert cluster["src/render/graph.c"] == cluster["tests/test_graph.c"] == 1
    assert cluster["src/memory/pool.c"] == cluster["src/memory/pool.h"] != 1
    assert cluster["src/api/lantern.map"] == cluster["src/api/lantern.def"] != 1


def test_a_scope_narrows_every_analysis(sample):
    snapshot = sample.snapshot
    scope = Scope("lantern", date(2024, 2, 27), date(2025, 1, 21), "./src/")
    assert analyses.flag_changes(snapshot, scope)["flag", "default"].rows() == [
        ("LANTERN_POOL_SIZE", "256"),
        ("LANTERN_GRAPH_CAPTURE", "false"),
        ("LANTERN_ASYNC_UPLOAD", "true"),
    ]
    assert analyses.hotspots(snapshot, scope)["file"].str.starts_with("src/").all()
    assert analyses.activity(snapshot, scope, every="1y")["period"].n_unique() == 2
    shader = analyses.ownership(snapshot, scope).filter(path="src/shader")
    assert shader["owner", "bus_factor"].row(0) == ("Omar Haddad", 1)
    assert "LAN-1" not in analyses.top_tickets(snapshot)["ticket"]
    with pytest.raises(CommitkgError, match="Name one of: lantern"):
        analyses.totals(snapshot, Scope("lamp"))


def test_an_empty_scope_gives_empty_tables(sample):
    scope = Scope(until=date(2000, 1, 1))
    assert set(analyses.totals(sample.snapshot, scope).values()) == {0}
    for name in ("activity", "clusters", "flag_changes", "hotspots", "ownership", "top_people"):
        assert getattr(analyses, name)(sample.snapshot, scope).is_empty()


def test_a_folder_has_only_its_own_flags_of_a_wider_commit(repo, build):
    code = 'void f() {{ getenv("{}"); }}\n'.format
    repo.commit("Start", {"oil/a.c": code("LAMP_OIL"), "gas/b.c": code("LAMP_GAS")})
    changes = analyses.flag_changes(build(repo).snapshot, Scope(folder="oil"))
    assert changes["flag"].to_list() == ["LAMP_OIL"]
