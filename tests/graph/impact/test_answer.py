import json

import pytest

from commitkg.graph import CommitkgError, KnowledgeGraph
from commitkg.graph.impact import THRESHOLD, ProposedChange
from commitkg.ingest import Pasted, ingest
from histories import Repo, prose
from reports import rows

PERFORCE = """\
Change {n} by ada@desk on 2020/01/1{n} 10:00:00

\tSHOP-{n} - Tune the queue

Affected files ...

... //depot/main/queue/ring.cpp#{n} edit
... //depot/main/util/limits.hpp#{n} edit

"""


def paths(result):
    return [hit.path for hit in result.files]


def test_the_constant_partner_comes_first_with_its_evidence(shop):
    result = shop.impact(["src/cart.c"])
    first, chances = result.files[0], [hit.probability for hit in result.files]
    assert paths(result)[:2] == ["db/schema.sql", "tests/test_cart.c"]
    assert first.probability >= THRESHOLD and "db/schema.sql" in result.verdict
    # The bot's six commits are not counted.
    assert first.reason.startswith("in 8 of 9 commits to cart.c since ")
    commits = shop.snapshot.table("commits")
    assert commits.filter(id=first.commits[0])["subject"][0].startswith("Revert")
    assert len(first.commits) == 8
    assert chances == sorted(chances, reverse=True)
    assert not {"src/cart.c", "src/basket.c", "src/legacy.c"} & set(paths(result))


@pytest.mark.parametrize(
    "change",
    [
        ["src/basket.c"],
        ["./src//cart.c"],
        ["cart.c"],
        "src/cart.c",
        ["src/cart.c", "src/basket.c"],
        ProposedChange(("cart.c",), folder="src"),
        ProposedChange(("../src/cart.c",), folder="docs"),
        ProposedChange(("src/cart.c",), folder="docs"),
    ],
)
def test_other_ways_to_name_a_file(shop, change):
    assert shop.impact(change).files == shop.impact(["src/cart.c"]).files


def test_a_complete_change_lacks_nothing(shop):
    for files in (["src/cart.c", "db/schema.sql", "tests/test_cart.c"], ["src/tax.c"]):
        assert shop.impact(files).verdict.startswith("Nothing is likely to be missing")


def test_a_new_file_is_answered_from_its_name(shop):
    result = shop.impact(["src/mail.h"])
    twin, stranger = (
        next(hit for hit in answer.files if hit.path == "src/mail.c")
        for answer in (result, shop.impact(["src/zebra.h"]))
    )
    assert twin.probability > 1.5 * stranger.probability and "same name" in twin.reason
    assert rows(result.report(), "Starts from", "why")[0].startswith("new")
    assert "too thin" in shop.impact(["docs/zebra.md"]).verdict
    assert shop.impact(["src/cargo_x.c"]).notes == []
    assert shop.impact(["src/crat.c"]).notes == ["src/crat.c is new, unless you meant src/cart.c."]


def test_the_message_raises_the_files_of_like_commits(shop):
    def chance(**options):
        return {h.path: h for h in shop.impact(["src/log.c"], **options).files}["src/net.c"]

    told = chance(message="Retry when the socket has a timeout")
    assert told.probability > 2 * chance().probability
    assert "similar message" in told.reason and len(told.commits) == 4


@pytest.mark.parametrize(
    ("message", "named"),
    [("Update tax.c", True), ("tax: round up", True), ("Fix a TaxError in the tax rules", False)],
)
def test_a_file_is_named_only_by_its_whole_name(shop, message, named):
    hits = {hit.path: hit for hit in shop.impact(["src/log.c"], message=message).files}
    assert ("named in the message" in hits["src/tax.c"].reason) == named


def test_tests_tickets_and_trouble(shop):
    report = shop.impact(["src/cart.c"]).report(rows=0)
    assert rows(report, "Tests", "file")[0] == "tests/test_cart.c"
    assert {"SHOP-90", "SHOP-31", "SHOP-10"} <= set(rows(report, "Related tickets", "ticket"))
    first, *others = rows(report, "Reverts", "kind", "subject")
    assert first == ("revert", 'Revert "Round the total"')
    # The others are small edits of the cart that are guessed to be fixes.
    assert all(kind == "fix" and subject.startswith("SHOP-") for kind, subject in others)
    assert rows(shop.impact(["src/log.c"]).report(), "Reverts", "kind") == ["fix"]


def test_a_partner_in_nine_of_ten_commits_is_constant(repo, build):
    for n in range(12):
        names = ["cart.c", "schema.sql", *(["notes.md"] if n % 2 else [])]
        repo.commit(f"Step {n}", {name: prose(name) + "edit\n" * n for name in names})
    result = build(repo).impact(["cart.c"])
    hits = result.files
    assert hits[0].probability >= THRESHOLD and result.verdict == "Probably missing: schema.sql."
    assert {hit.path: hit.constant for hit in hits} == {"schema.sql": True, "notes.md": False}


def test_people_are_active_and_neither_bots_nor_the_author(shop):
    def people(**options):
        report = shop.impact(["src/cart.c"], **options).report()
        return set(rows(report, "People", "person", "commits", "reviews"))

    assert people() == {("Ada Quill", 9, 0), ("Ben Okafor", 0, 12)}
    for author in ("ada quill", "ada@example.org", "Someone <ADA@example.org>"):
        assert people(author=author) == {("Ben Okafor", 0, 12)}
    assert "nobody called Zed" in shop.impact(["src/cart.c"], author="Zed").notes[0]


def test_a_flag_a_ticket_or_a_folder_stands_for_its_files(shop):
    def start(name):
        return sorted(rows(shop.impact([name]).report(), "Starts from", "file"))

    assert start("SHOP_PORT") == ["src/net.c"]
    assert paths(shop.impact(["SHOP_PORT"]))[0] == "src/net.h"
    assert shop.impact(["SHOP_PORT"]).notes == ["SHOP_PORT stands for src/net.c."]
    assert start("SHOP-10") == ["db/schema.sql", "src/cart.c"]
    assert start("tests/") == ["tests/test_cart.c", "tests/test_mail.c"]
    assert rows(shop.impact(["src/net.c"]).report(), "Flags", "name") == ["SHOP_PORT"]
    report = shop.impact(["src/log.c"], message="Log SHOP_PORT.").report()
    assert rows(report, "Flags", "name", "why") == [("SHOP_PORT", "named in the message")]


def test_a_diff_adds_its_functions_and_definitions(shop):
    change = ProposedChange(
        ("src/net.c",),
        functions=(("src/net.c", "port"),),
        definitions=(("flag", "SHOP_HOST"),),
        words=frozenset(["SHOP_PORT", "atoi"]),
    )
    report = shop.impact(change).report()
    assert rows(report, "Functions", "function", "file") == [("port", "src/net.c")]
    assert rows(report, "Flags", "name", "why") == [
        ("SHOP_HOST", "the diff changes its definition"),
        ("SHOP_PORT", "the diff touches it"),
    ]


def test_a_change_is_no_evidence_about_itself(shop):
    commits = shop.snapshot.table("commits").filter(subject="SHOP-90: Round the total")
    result = shop.impact(ProposedChange(("src/cart.c",), commits=tuple(commits["sha"])))
    assert result.files[0].reason.startswith("in 6 of 7 ")
    first = shop.snapshot.table("commits")["sha"][0]
    assert "too thin" in shop.impact(ProposedChange(("src/log.c",), commits=(first,))).verdict


def test_the_limit_and_the_json_form(shop):
    result = shop.impact(["src/cart.c"], limit=1)
    data = json.loads(json.dumps(result.to_dict()))
    assert [hit["path"] for hit in data["files"]] == ["db/schema.sql"]
    assert data["tests"][0]["file"] == "tests/test_cart.c"


@pytest.mark.parametrize(
    ("names", "problem"),
    [
        ([], "no file to start"),
        (["SHOP_PROT"], "Did you mean SHOP_PORT"),
        (["no/such.c"], "has no"),
    ],
)
def test_mistakes(shop, names, problem):
    with pytest.raises(CommitkgError, match=problem):
        shop.impact(names)


def test_a_text_that_lists_files(build):
    graph = build(Pasted("p4", "".join(PERFORCE.format(n=n) for n in range(1, 5)).encode()))
    (hit,) = graph.impact(["ring.cpp"]).files
    assert hit.path == "//depot/main/util/limits.hpp"
    assert hit.reason == "in 4 of 4 commits to ring.cpp"
    assert len(rows(graph.impact(["ring.cpp"]).report(), "Related tickets", "ticket")) == 4


def test_histories_with_next_to_nothing(repo, build):
    repo.commit("Nothing yet")
    with pytest.raises(CommitkgError, match="lists its files"):
        build(repo).impact(["a.c"])
    repo.commit("One file", {"a.c": prose("a")})
    result = build(repo).impact(["a.c"], message="")
    assert result.files == [] and "too thin" in result.report().facts[0].value


def test_repositories_stay_apart_and_a_port_counts_once(tmp_path, build):
    one, two = Repo(tmp_path / "one"), Repo(tmp_path / "two")
    for repo, partner in ((one, "left.c"), (two, "right.c")):
        for n in range(3):
            last = repo.commit(f"Step {n}", {"main.c": prose(partner, n), partner: prose("p", n)})
    two.git("checkout", "-qb", "stable", "HEAD^")
    two.git("cherry-pick", "-x", last)
    two.git("checkout", "-q", "main")
    graph = build(one, two)
    with pytest.raises(CommitkgError, match="one, two. Choose with --repository"):
        graph.impact(["main.c"])
    (hit,) = graph.impact(["main.c"], repository="two").files
    assert (hit.path, hit.reason) == ("right.c", "in 3 of 3 commits to main.c")
    assert paths(graph.impact(["left.c"])) == ["main.c"]
    assert graph.impact(["left.c", "main.c"]).notes == []


def test_an_updated_graph_answers_as_a_new_one(repo, tmp_path):
    def answer(graph):
        ingest([repo.path], tmp_path / graph)
        kg = KnowledgeGraph.open(tmp_path / graph)
        return kg.impact(["a.c"], message="Trim the wick").files

    def commit(message, *names):
        repo.commit(message, {name: prose(name) + message for name in names})

    commit("Start", "a.c", "b.c", "c.c")
    commit("Trim the wick", "a.c", "b.c")
    answer("updated")
    commit("Trim it again", "c.c", "d/new_wick.c")
    assert answer("updated") == answer("new")
    repo.git("commit", "--amend", "-qm", "Polish the glass")
    assert answer("updated") == answer("newer")
