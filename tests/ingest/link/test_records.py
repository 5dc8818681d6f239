import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from commitkg.graph.table import conform
from commitkg.ingest.link.commits.records import match_records
from commitkg.ingest.schema import Records

A, B, C = "a1" * 20, "b2" * 20, "a1" * 4 + "c3" * 16
ID = "Change-Id: I" + "12ab" * 10
NOON = 1709294417


def frame(rows, extra):
    columns = Records.COLUMNS | extra
    rows = [{"message": row.get("subject", "")} | row for row in rows]
    return conform(pl.DataFrame(rows, schema=columns), columns)


def match(records, commits=()):
    records = [{"source": "text", "key": f"k{n}"} | row for n, row in enumerate(records)]
    commits = [{"key": row["sha"], "main": True} | row for row in commits]
    found = match_records(
        frame(records, {"source": pl.String}), frame(commits, {"main": pl.Boolean})
    )
    assert found.select("source", "key").rows() == [(r["source"], r["key"]) for r in records]
    return found["match"].to_list()


def test_one_record_finds_its_text_among_many_commits_of_one_change_id():
    commits = [{"sha": f"{n:040x}", "message": f"Port\n\nTo lamp {n}.\n\n{ID}"} for n in range(50)]
    assert match([{"message": f"To lamp 31.\n\n{ID}"}], commits) == [f"{31:040x}"]


def test_nothing_matches_nothing():
    assert match([]) == match([], [{"sha": A}]) == []


def test_a_sha_prefix_must_fit_one_commit():
    records = [{"sha": A[:10]}, {"sha": A[:7]}, {"sha": B[:7]}, {"sha": "1234567"}]
    found = match(records, [{"sha": sha} for sha in (A, B, C)])
    assert (found[0], found[2], found[3]) == (A, B, "1234567")
    assert found[1] not in (A, C)


def test_a_short_sha_does_not_fit_a_stranger():
    records = [{"sha": A[:7], "subject": "Bump the version"}, {"sha": B[:7], "subject": "Trim th…"}]
    commits = [{"sha": sha, "subject": "Trim the wick"} for sha in (A, B)]
    assert match(records, commits) == [A[:7], B]


def test_texts_share_their_longest_sha():
    records = [{"sha": A[:7]}, {"sha": A[:12], "source": "other"}]
    assert match(records) == [A[:12]] * 2


def test_a_change_id_is_settled_by_text_and_then_by_the_main_line():
    port = {"sha": A, "message": f"Trim\n\nGently.\n\n{ID}\n(cherry picked from x)", "main": False}
    twin = {"sha": B, "message": f"Trim\n\nGently.\n\n{ID}", "main": False}
    commits = [port, twin, twin | {"sha": C, "main": True}]
    assert match([{"message": f"Gently.\n{ID}"}], commits) == [C]
    assert match([{"message": f"Gently.\n{ID}\n(cherry picked from x)"}], commits) == [A]
    assert match([{"message": f"Gently.\n{ID}"}] * 2, commits) == [C, B]


def test_the_same_change_id_under_another_sha_is_another_commit():
    assert match([{"sha": B[:7], "message": ID}], [{"sha": A, "message": ID}]) == [B[:7]]


def test_a_changelist_needs_the_same_text():
    imported = 'Trim\n\n[git-p4: depot-paths = "//depot/": change = 12]'
    commits = [{"sha": A, "message": imported}, {"sha": B, "message": "Change 13 by a@b\n\n\tDim"}]
    records = [{"changelist": "12", "message": "Trim"}, {"changelist": "13", "message": "Dim"}]
    assert match(records, commits) == [A, B]
    assert match([{"changelist": "12", "message": "Another server"}], commits) == ["k0"]


def test_a_depot_revision_names_a_commit():
    rows = "Affected files ...\n... //depot/a.c#4 edit"
    assert match([{"message": rows}], [{"sha": A, "message": f"Trim\n\n{rows}"}]) == [A]


def test_a_date_may_lack_its_zone_or_time_but_not_differ():
    commits = [{"sha": A, "subject": "Trim", "authored": NOON}]
    dates = [NOON, NOON + 19800, NOON - NOON % 60, NOON - NOON % 86400, NOON + 77, NOON + 86400]
    found = [match([{"subject": "Trim", "authored": date}], commits)[0] for date in dates]
    assert found == [A, A, A, A, "k0", "k0"]


RECORDS = [
    {"source": "one", "key": "p", "message": f"Gently.\n{ID}"},
    {"source": "two", "key": "q", "message": f"Trim\n\nGently.\n\n{ID}"},
    {"source": "three", "key": "r", "message": f"Gently.\n{ID}"},
    {"source": "one", "key": "s", "subject": "Dim", "authored": NOON},
    {"source": "two", "key": "t", "subject": "Dim", "authored": NOON, "sha": B[:8]},
    {"source": "three", "key": "u", "subject": "Alone"},
]


@given(st.permutations(RECORDS))
def test_texts_agree_in_any_order(records):
    found = dict(zip((record["key"] for record in records), match(records), strict=True))
    assert found == {"p": "p", "q": "p", "r": "p", "s": B[:8], "t": B[:8], "u": "u"}
