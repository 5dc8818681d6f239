import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from commitkg.graph.schema import Aliases, People
from commitkg.ingest.config import Config
from commitkg.ingest.link.people.mailmap import Mailmap
from commitkg.ingest.link.people.persons import Appearances, link_people
from histories import ADA, BEN, Repo

COLUMNS = Appearances.COLUMNS


def row(who, role="author", *, commit=None, sure=True, repository="r"):
    name, bracket, email = who.removesuffix(">").partition("<")
    email = email if bracket else None
    return {"name": name.strip() or None, "email": email, "role": role, "sure": sure} | {
        "commit": commit,
        "repository": repository,
    }


def perforce(user, **options):
    return row(user, "perforce-author", **options)


def link(*rows, mailmap="", **config):
    rows = [row(who) if isinstance(who, str) else who for who in rows]
    rows = [r | {"seq": n, "commit": r["commit"] or f"c{n}"} for n, r in enumerate(rows)]
    frame = pl.DataFrame(rows, COLUMNS)
    return link_people(frame, mailmaps={"r": mailmap}, config=Config(**config))


def column(name, *rows, **options):
    linked = link(*rows, **options)
    values = dict(linked.people.select("id", value=name).rows())
    return [values.get(person) for person in linked.persons]


def count(*rows, **options):
    return link(*rows, **options).people.height


@pytest.mark.parametrize(
    "rows",
    [
        (ADA, "aq <ADA@example.org>"),
        (ADA, "Ada Quill <aq@other.net>"),
        (ADA, "Quill, Ada <q@other.net>"),
        (ADA, "Ada M. Quill <q@other.net>"),
        (ADA, "Ada (Addy) Quill <q@other.net>"),
        (ADA, "Ada Quill via Relay <relay@lists.net>"),
        (ADA, "Ada Marsh <ada@example.org>"),
        (ADA, "Ада Квилл <ada@example.org>"),
        (ADA, "Your Name <ada@example.org>"),
        (ADA, "<ada@example.org>"),
        (ADA, "ada.quill <x@other.net>"),
        (ADA, row("Ada Quill", "reviewed-by")),
        (ADA, perforce("aquill")),
        (ADA, "aquill <aquill@perforce>"),
        (ADA, "Ada Quill (@aq) <q@other.net>"),
        (BEN, row("@benokafor", "reviewers")),
        (BEN, row("@bokafor", "contributor", repository="text")),
        (BEN, row("bokafor <x@example.org>", repository="other")),
        (BEN, "bokafor <7+bokafor@users.noreply.github.com>"),
        ("Mara Lindqvist <mara@a.org>", perforce("mlindqvi")),
        ("Zoë Ødegård <z@a.org>", "Zoe Odegard <zo@b.org>"),
        ("Wen Yi Huang <w@a.org>", "Wenyi Huang <h@b.org>"),
        ("Matt Ferro <mf@corp.com>", "Matthew Ferro <ferro@corp.com>"),
        ("Ines Sol <isol@a.org>", "Ines Maria Sol <isol@b.org>"),
        ("aq <a.quill+git@gmail.com>", "Ada Quill <aquill@googlemail.com>"),
        ("one <7+old@users.noreply.github.com>", "two <7+new@users.noreply.github.com>"),
        ("Tom Reed <7+tom@users.noreply.github.com>", row("@Tom", "reviewers")),
        ("nightowl42 <a@a.org>", "nightowl42 <b@b.org>"),
        ("林小雨 <a@a.org>", "林小雨 <b@b.org>"),
    ],
    ids=str,
)
def test_one_person(rows):
    assert count(*rows) == count(*reversed(rows)) == 1


@pytest.mark.parametrize(
    "rows",
    [
        ("Alex <a@a.org>", "Alex <b@b.org>"),
        ("Tiberiu <a@a.org>", "Tiberiu <b@b.org>"),
        ("tiberiu <tiberiu@a.org>", "tiberiu <tiberiu@b.org>"),
        ("christopher <a@a.org>", "christopher <b@b.org>"),
        ("Ada <ada@other.net>", ADA),
        ("Ada Marsh <ada@other.net>", ADA),
        ("Ada Q <a@a.org>", "Ada Q <b@b.org>"),
        ("Ada Quill <>", "Ben Okafor <>", "aq <>"),
        ("Ada Quill <noreply@github.com>", "Ada Marsh <noreply@github.com>"),
        ("Ada Quill <ada@localhost>", "Ada Marsh <ada@localhost>"),
        ("Ada Quill <platform@corp.com>", "Ben Okafor <platform@corp.com>"),
        ("Ada Quill <platform@corp.com>", "zed <platform@corp.com>", "Ben Ott <platform@corp.com>"),
        ("alice <platform@corp.com>", "bob <platform@corp.com>"),
        ("root <root@a.org>", "root <root@b.org>"),
        ("Your Name <a@a.org>", "Your Name <b@b.org>"),
        ("Sam A. Reed <a@a.org>", "Sam B. Reed <b@b.org>"),
        ("Sam Reed <sam.a.reed@a.org>", "Sam B. Reed <b@b.org>"),
        ("Daniel Roca <d@corp.com>", "Daniela Roca <r@corp.com>"),
        ("Matt Ferro <a@gmail.com>", "Matthew Ferro <b@gmail.com>"),
        ("Li Wei <a@a.org>", "Wei Li <b@b.org>"),
        (ADA, "Abe Quill <abe@example.org>", perforce("aquill")),
        (ADA, perforce("ada")),
        (ADA, perforce("aquill", repository="other")),
        ("Dorian Hale <dory@a.org>", "SKELETON <dory@b.org>"),
        (ADA, "Jenkins <ada@example.org>"),
        ("Build Bot <>", "Nora Falk <>", "--global <oops@example.org>", "Oda, Jun | Ops <jun>"),
    ],
    ids=str,
)
def test_different_people(rows):
    assert count(*rows) == count(*reversed(rows)) == len(rows)


def test_a_borrowed_address_is_no_bridge():
    names = column("name", ADA, ADA, BEN, "Ben Okafor <ada@example.org>")
    assert names == ["Ada Quill", "Ada Quill", "Ben Okafor", "Ben Okafor"]


def test_two_perforce_users_do_not_share_a_guessed_name():
    assert column("name", ADA, perforce("aquill"), perforce("aquill2"))[1:] == [
        "Ada Quill",
        "aquill2",
    ]


def test_the_label_is_the_commonest_full_name():
    rows = ["aq <ada@example.org>"] * 5 + ["Ada M Quill <ada@example.org>", ADA, ADA]
    assert set(column("name", *rows)) == {"Ada Quill"}


def test_a_doubtful_mention_needs_a_known_person():
    doubtful = ["Ada Quill", "@nightowl", "Segmentation Fault", "Ada", "@Override", "aquill"]
    rows = [row(name, "mentioned", sure=False) for name in doubtful]
    known = [ADA, "nightowl <ada@example.org>"]
    assert column("name", *known, *rows)[2:] == ["Ada Quill"] * 2 + [None] * 4


def test_a_row_with_no_name_and_no_address_is_nobody():
    assert column("name", "<>", "<x@example.org>") == [None, "x@example.org"]


def test_aliases_have_reasons():
    aliases = link(ADA, "aq <ada@example.org>", perforce("aquill"), row("@adaquill")).aliases
    assert dict(aliases.select("alias", "reason").rows()) == {
        "Ada Quill": f"recorded as {ADA}",
        "ada@example.org": f"recorded as {ADA}",
        "aq": f"aq <ada@example.org> has the same address as {ADA}",
        "aquill": f"aquill is short for only one name, that of {ADA}",
        "adaquill": f"@adaquill has the same handle as {ADA}",
    }


def test_ids_outlast_later_aliases_and_merges():
    early = ["Alex <a@a.org>", "Alex <b@b.org>", "Alex <c@c.org>"]
    later = ["Alex Rowan <a@a.org>", "Alex Rowan <b@b.org>"]
    assert column("id", *early) == ["person/alex", "person/alex~2", "person/alex~3"]
    assert column("id", *early, *later)[:3] == ["person/alex", "person/alex", "person/alex~3"]


@pytest.mark.parametrize(
    ("name", "bot"),
    [
        *((name, True) for name in ("tidy[bot]", "Build Bot", "docs-bot", "LanternBot", "Jenkins")),
        *((name, True) for name in ("Travis CI", "GitHub", "GitHub Actions", "Release Automation")),
        *((name, False) for name in ("Nora Jenkins", "Travis", "Talbot", "Jan Bot", "Ci Lin")),
    ],
)
def test_bots_by_name(name, bot):
    assert column("bot", f"{name} <x@example.org>") == [bot]


def test_an_importer_is_a_bot_and_one_who_imports_their_own_work_is_not():
    commits = [
        ("porter <a@corp.com>", "aquill"), ("porter <b@other.com>", "bokafor"),
        ("Nora Falk <nora@corp.com>", "nf"), (ADA, "aquill"), (ADA, "aquill"), (ADA, "bokafor"),
    ]  # fmt: skip
    rows = [row(author, commit=f"i{n}") for n, (author, _) in enumerate(commits)]
    rows += [perforce(user, commit=f"i{n}") for n, (_, user) in enumerate(commits)]
    assert link(*rows).people.filter("bot")["name"].to_list() == ["porter"]


def test_mailmap_joins_and_names():
    mailmap = f"{ADA} <old@a.org>\nBen Okafor <BEN@example.org>\n<ada@example.org> <x@b.org>"
    rows = ["zz <OLD@a.org>", "ben <ben@example.org>", "Pen Name <x@b.org>", "Ben O Kafor <b@c.io>"]
    assert column("name", *rows, mailmap=mailmap)[:3] == ["Ada Quill", "Ben Okafor", "Ada Quill"]


@pytest.mark.parametrize(
    ("mailmap", "rows"),
    [
        ("Sam Reed (Oslo) <a@a.org>", ("Sam Reed <a@a.org>", "Sam Reed <b@b.org>")),
        ("Sam A Reed <a@a.org>\nSam Reed <b@b.org>", ("Sam Reed <a@a.org>", "Sam Reed <b@b.org>")),
        ("<1@x.org> <a@a.org>\n<2@x.org> <b@b.org>", ("Sam Reed <a@a.org>", "Sam Reed <b@b.org>")),
        (f"{ADA} aq <t@a.org>\n{BEN} bo <t@a.org>", ("aq <t@a.org>", "bo <t@a.org>")),
    ],
)
def test_mailmap_splits(mailmap, rows):
    assert (count(*rows), count(*rows, mailmap=mailmap)) == (1, 2)


def test_a_mailmap_reaches_other_sources_through_equal_identities():
    rows = ["zz <old@a.org>", row("zz <old@a.org>", repository="other")]
    assert column("name", *rows, mailmap=f"{ADA} <old@a.org>") == ["Ada Quill"] * 2


def test_config_joins_over_mailmap_and_names():
    join = (("Dr Q", "ADA@example.org", "@zed", BEN),)
    assert column("name", ADA, BEN, "@zed", mailmap=f"{ADA}\n{BEN}", join=join) == ["Dr Q"] * 3


def test_config_splits_over_mailmap_and_through_third_parties():
    rows = ["Sam Reed <a@a.org>", "Sam Reed <b@b.org>", "Sam Reed <c@c.org>", "sr <b@b.org>"]
    mailmap = "Sam Reed <a@a.org> <b@b.org>"
    for split in (("a@a.org", "b@b.org"), ("Sam Reed <a@a.org>", "Sam Reed <b@b.org>")):
        a, b, _, short = column("id", *rows, split=(split,))
        assert a != b == short
        assert len(set(column("id", *rows[:2], split=(split,), mailmap=mailmap))) == 2


def test_config_decides_who_is_a_bot():
    rows = [ADA, "aq <ada@example.org>", "Jenkins <j@a.org>", "Nora Jenkins <j@a.org>"]
    options = {"bots": ("Ada Quill",), "humans": ("jenkins",)}
    assert column("bot", *rows, **options) == [True, True, False, False]
    assert count(*rows, **options) == 2


def test_nobody():
    linked = link()
    assert linked.people.schema == People.COLUMNS
    assert linked.aliases.schema == Aliases.COLUMNS
    assert linked.persons.dtype == pl.String


PARTS = ["Ada", "ada", "Quill", "A.", "bot", "@", ",", "(", ")", '"', "é", "林", " ", "+", "x.org"]
TEXT = st.none() | st.lists(st.sampled_from(PARTS), max_size=5).map("".join)


@settings(max_examples=150)
@given(st.lists(st.tuples(TEXT, TEXT, st.sampled_from(["author", "perforce-author", "cc"]))))
def test_any_identities_give_whole_tables_whatever_the_order_of_rows(parts):
    rows = [(f"c{n // 2}", n // 2, "r", r, a, b, True) for n, (a, b, r) in enumerate(parts)]
    frame = pl.DataFrame(rows, COLUMNS, orient="row")
    linked = link_people(frame, mailmaps={}, config=Config())
    people, persons = linked.people, linked.persons
    assert len(persons) == frame.height
    assert people["id"].is_unique().all() and all(people["name"])
    assert set(persons.drop_nulls()) == set(people["id"])
    assert set(linked.aliases["person"]) == set(people["id"])
    backwards = link_people(frame.reverse(), mailmaps={}, config=Config())
    assert backwards.persons.reverse().equals(persons)
    assert backwards.aliases.equals(linked.aliases)


NAMES, EMAILS = ["", "Al", "al", "Bo B", "É", "é"], ["", "a@x", "A@X", "b@x"]
CONTACTS = [f"{name} <{email}>" for name in NAMES for email in EMAILS]
PIECES = st.sampled_from([*CONTACTS, "#", " # ", "\t", "<", "\r"])


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("mailmap"))


@settings(max_examples=200)
@given(st.lists(st.lists(PIECES, max_size=3).map("".join), max_size=8).map("\n".join))
def test_mailmap_is_read_as_git_reads_it(mapped, text):
    (mapped.path / ".mailmap").write_bytes(text.encode())
    mailmap, ours = Mailmap(text), []
    for name in NAMES:
        for email in EMAILS:
            proper = mailmap.lookup(name, email)
            ours.append(f"{proper.name or name} <{proper.email or email}>".lstrip(" "))
    assert mapped.git("check-mailmap", *CONTACTS).split("\n") == ours
