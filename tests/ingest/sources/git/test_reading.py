"""Repositories as they really come."""

import os
import shutil
import subprocess
from datetime import UTC, datetime

import pytest

from commitkg.graph import CommitkgError, KnowledgeGraph
from commitkg.ingest import ingest, list_sources
from commitkg.ingest.schema import Diffs
from commitkg.ingest.sources.git import command, objects
from commitkg.ingest.sources.git.diffs import Depth, read_diffs
from commitkg.ingest.sources.git.repository import open_repository
from graphs import histories, pairs, shas, triples, values
from histories import BEN, Repo, prose

ODD_PATHS = [
    "süß/naïve.c",
    "a b.c",
    'say "hi".c',
    "tab\there.c",
    "{x => y}.c",
    "new\nline.c",
    "-rf",
    "50%#?.c",
]


def signed(person, when="1700000000 +0000"):
    return [f"author {person} {when}", f"committer {person} {when}"]


def contents(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}


def test_odd_paths_keep_their_names_lines_and_renames(repo, build):
    repo.commit("Add", {path: prose(f"f{n}") for n, path in enumerate(ODD_PATHS)})
    repo.commit("Move", {ODD_PATHS[0]: None, "süß/a b.c": prose("f0", 1)})
    kg = build(repo)
    assert values(kg, "?f ck:path ?x") == sorted([*ODD_PATHS[1:], "süß/a b.c"])
    assert values(kg, "?f ck:formerPath ?x") == [ODD_PATHS[0]]
    assert kg.table("touches")["added"].to_list() == [21] * len(ODD_PATHS) + [1]


def test_paths_that_are_not_utf8_stay_apart(repo, build):
    repo.commit("Add", {os.fsdecode(b"\xe4.c"): prose("a"), os.fsdecode(b"\xf6.c"): prose("o")})
    assert values(build(repo), "?f ck:path ?x") == ["\\xe4.c", "\\xf6.c"]


def test_generated_and_vendored_files_keep_touches_and_renames_but_no_line_counts(repo, build):
    undiffed = ["yarn.lock", "a/Vendor/z.c", "web/dist/x/a.js", "dist/a.css", "third-party/b/c.c"]
    diffed = ["deps/lua.c", "src/vendor", "src/dist.js", "a.lock/b.c"]
    repo.commit("Add", {path: prose(f"f{n}") for n, path in enumerate(undiffed + diffed)})
    repo.commit("Move", {"a/Vendor/z.c": None, "a/Vendor/y.c": prose("f1", 1)})
    kg = build(repo)
    counts = dict(kg.table("touches").select("path", "added").rows())
    assert counts == dict.fromkeys([*undiffed, "a/Vendor/y.c"]) | dict.fromkeys(diffed, 21)
    assert values(kg, "?f ck:formerPath ?x") == ["a/Vendor/z.c"]
    assert kg.table("commits")["added"].to_list() == [21 * len(diffed), None]


def test_a_digest_takes_a_lock_files_content_only_if_nothing_else_changed(repo):
    edits = [("1", "a"), ("2", "b"), ("1", "c"), ("2", "d"), ("2", "e"), ("2", "d"), ("2", "e")]
    commits = [repo.commit("Edit", {"a.c": f"{a}\n", "yarn.lock": lock}) for a, lock in edits]
    tables = read_diffs(open_repository(repo.path).git, commits, [], Depth.LINES)
    digests = [dict(tables[Diffs].select("key", "patch").rows())[sha] for sha in commits]
    assert [digests.index(digest) for digest in digests] == [0, 1, 2, 1, 4, 5, 4]


def test_encodings(repo, build):
    repo.commit("Start")
    repo.forge(
        [*signed("Jörg Maß <j@example.org>"), "encoding ISO-8859-1"], "Größer", codec="latin-1"
    )
    repo.forge(signed(BEN), "Stray é", codec="latin-1")
    repo.git("config", "i18n.logOutputEncoding", "UTF-16")
    assert pairs(build(repo), "?c ck:subject ?x ; ck:author/rdfs:label ?y") == {
        ("Start", "Ada Quill"), ("Größer", "Jörg Maß"), ("Stray \ufffd", "Ben Okafor"),
    }  # fmt: skip


@pytest.mark.parametrize(
    ("when", "seconds"),
    [
        ("0 +0000", 0),
        ("86400 +051800", 86400),
        ("86400 -0330", 86400),
        ("9" * 18 + " +0000", None),
        ("", None),
    ],
)
def test_dates_are_utc_or_absent(repo, build, when, seconds):
    repo.forge(signed(BEN, when), "Odd clock", parents=[])
    expected = [] if seconds is None else [datetime.fromtimestamp(seconds, UTC)]
    assert values(build(repo), "?c ck:date ?x") == expected


def test_text_that_looks_like_gits_output_is_only_text(repo, build):
    fake = f"\ndiff --git \x01{'a' * 40}\n:000000 100644 {'0' * 40} {'1' * 40} A\tghost.c\n"
    sha = repo.commit(f"Quote a log\n{fake}\nAuthor: {BEN}", {"real.patch": fake})
    kg = build(repo)
    assert shas(kg) == [sha]
    assert values(kg, "?f ck:path ?x") == ["real.patch"]
    assert values(kg, "?c ck:author/rdfs:label ?x") == ["Ada Quill"]
    assert kg.table("commits").height == 1


def test_the_users_settings_change_nothing(repo, tmp_path, build, monkeypatch):
    repo.commit("Start", {"old.c": prose("c"), "sub/x.c": 'getenv("USE_X");\n'})
    repo.commit("Rename", {"old.c": None, "new.c": prose("c", 1)})
    expected = triples(build(repo))
    settings = {
        "color.ui": "always", "diff.noprefix": "true", "diff.renames": "false",
        "diff.external": "false", "diff.renameLimit": "1", "format.pretty": "oneline",
        "log.showSignature": "true", "log.showRoot": "false", "core.quotePath": "false",
        "core.abbrev": "4", "diff.interHunkContext": "9", "diff.orderFile": "nowhere",
    }  # fmt: skip
    for key, value in settings.items():
        repo.git("config", key, value)
    (repo.path / ".gitattributes").write_text("*.c -diff\n")
    repo.git("replace", "--graft", "HEAD")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u9")
    (tmp_path / "graph").rename(tmp_path / "first")
    assert triples(build(repo)) == expected


def test_links_binaries_and_submodules(repo, build):
    repo.commit("Start", {"thing": prose("t"), "logo.png": "\0PNG"})
    (repo.path / "thing").unlink()
    (repo.path / "thing").symlink_to("logo.png")
    repo.commit("Link")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},kit")
    repo.git("commit", "-qm", "Kit")
    assert histories(build(repo)) == [
        ("kit", True, ["Kit"]), ("logo.png", True, ["Start"]), ("thing", True, ["Start", "Link"]),
    ]  # fmt: skip


def test_bare_linked_and_sha256_repositories_and_urls(tmp_path, build):
    repo = Repo(tmp_path / "project", "--object-format=sha256")
    sha = repo.commit("Start", {"a.c": prose("a")})
    repo.git("worktree", "add", "-q", "../linked")
    for source in (
        repo.clone("bare", "--bare"),
        tmp_path / "linked",
        repo.path / ".git",
        repo.path.as_uri(),
    ):
        kg = build(source)
        assert shas(kg) == [sha]
    names = ["bare", "linked", "project", "project-2"]
    assert values(kg, "?r a ck:Repository ; rdfs:label ?x") == names
    later = repo.commit("More")
    assert shas(build(repo.path.as_uri())) == sorted([sha, later])


def test_a_shallow_clone_is_completed_when_deepened(repo, build):
    first = repo.commit("One", {"a.c": prose("a"), "b.c": prose("b")})
    repo.commit("Two", {"a.c": prose("a", 1)})
    repo.commit("Three", {"a.c": prose("a", 2)})
    clone = repo.clone("shallow", "--depth=2")
    kg = build(clone)
    assert histories(kg) == [("a.c", True, ["Three"]), ("b.c", True, [])]
    assert values(kg, "?c ck:parent ?p . ?p rdfs:label ?x FILTER NOT EXISTS { ?p a ?t }") == [
        first[:10]
    ]
    repo.git("-C", clone, "fetch", "-q", "--unshallow")
    assert histories(build(clone)) == [
        ("a.c", True, ["One", "Two", "Three"]),
        ("b.c", True, ["One"]),
    ]


@pytest.mark.parametrize(("omits", "paths"), [("blob:none", ["b.c"]), ("tree:0", [])])
def test_a_partial_clone_is_read_without_downloading(repo, build, omits, paths):
    repo.commit("One", {"a.c": prose("a")})
    repo.commit("Two", {"a.c": None, "b.c": prose("a")})
    clone = repo.clone("partial", f"--filter={omits}", "--bare")
    before = contents(clone)
    kg = build(clone)
    assert (len(shas(kg)), values(kg, "?f ck:path ?x")) == (2, paths)
    assert "diffs are missing" in values(kg, "?r ck:note ?x")[0]
    assert contents(clone) == before


def test_a_missing_object_costs_one_diff_until_it_is_back(repo, build):
    for n in range(5):
        repo.commit(f"Add {n}", {f"{n}.c": prose(f"f{n}")})
    blob = repo.git("rev-parse", "HEAD:2.c")
    path = repo.path / ".git" / "objects" / blob[:2] / blob[2:]
    saved = path.rename(repo.path.parent / "saved")
    kg = build(repo)
    assert kg.table("touches")["added"].to_list() == [21, 21, None, 21, 21]
    unparsed, undiffed = values(kg, "?r ck:note ?x")
    assert "not parsed: 2.c" in unparsed and "no diff for 1 of its commits" in undiffed
    saved.rename(path)
    kg = build(repo)
    assert (kg.table("touches")["added"].to_list(), values(kg, "?r ck:note ?x")) == ([21] * 5, [])


@pytest.mark.parametrize("lost", [0, 1, 3])
def test_a_commit_that_git_stops_in_keeps_no_half_of_its_diff(repo, build, lost):
    for n in range(4):
        repo.commit(f"Add {n}", {f"{n}{side}.c": prose(f"f{n}{side}") for side in "ab"})
    blob = repo.git("rev-parse", f"HEAD:{lost}b.c")
    (repo.path / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    counts = [None if n == lost else 21 for n in range(4) for _ in "ab"]
    assert build(repo).table("touches")["added"].to_list() == counts


def test_which_refs_are_read(repo, build):
    main = repo.commit("Main")
    others = {}
    for ref in (
        "remotes/origin/fix",
        "tags/v1",
        "pull/1/head",
        "remotes/origin/pr/2",
        "notes/x",
        "stash",
    ):
        others[ref] = repo.git("commit-tree", "-p", main, "-m", ref, "HEAD^{tree}")
        repo.git("update-ref", f"refs/{ref}", others[ref])
    repo.git("tag", "of-a-tree", "HEAD^{tree}")
    kg = build(repo)
    assert values(kg, "?c ck:subject ?x") == ["Main", "remotes/origin/fix", "tags/v1"]
    assert values(kg, "?c ck:onMainLine true ; ck:sha ?x") == [main]
    assert values(kg, "?b a ck:Branch ; rdfs:label ?x") == ["fix", "main"]
    kg = build(repo, revs=["fix"])
    assert values(kg, "?c ck:onMainLine true ; ck:subject ?x") == ["Main", "remotes/origin/fix"]
    assert len(shas(kg)) == 2
    with pytest.raises(CommitkgError, match="no branch, tag or commit named --all"):
        build(repo, revs=["--all"])


def test_an_empty_repository_and_a_head_that_leads_nowhere(repo, build):
    assert shas(build(repo)) == []
    repo.commit("Start")
    repo.git("symbolic-ref", "HEAD", "refs/heads/gone")
    with pytest.raises(CommitkgError, match="HEAD .* --rev main"):
        build(repo)


def test_a_huge_message_is_kept_and_one_past_the_limit_refused(repo, build, monkeypatch):
    message = "Import\n\n" + "word " * 300_000 + "ABC-77"
    repo.commit(message)
    kg = build(repo)
    assert kg.table("messages")["message"].to_list() == [message]
    monkeypatch.setattr(objects, "MAX_MESSAGE_MIB", 1)
    repo.commit(message)
    with pytest.raises(CommitkgError, match="limit of 1 MiB"):
        build(repo)


@pytest.mark.parametrize("size", [7, 300])
def test_output_may_be_cut_anywhere(repo, tmp_path, build, monkeypatch, size):
    repo.commit("One", {"a.c": prose("a"), "b.c": 'getenv("USE_B");\n'})
    repo.commit("Two", {"a.c": prose("a", 1), "b.c": 'getenv("USE_C");\n'})
    expected = triples(build(repo))
    (tmp_path / "graph").rename(tmp_path / "first")
    monkeypatch.setattr(command, "BLOCK_BYTES", size)
    assert triples(build(repo)) == expected


def test_credentials_are_neither_stored_nor_shown(repo, tmp_path, monkeypatch):
    repo.commit("Start")
    url = "https://ada:s3cret@forge.invalid/team/kit.git"
    # git reads the repository on disk in the URL's place.
    (tmp_path / ".gitconfig").write_text(f'[url "{repo.path.as_uri()}"]\ninsteadOf = {url}\n')
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    assert ingest([url], tmp_path / "graph").commits == 1
    assert not any(b"s3cret" in data for data in contents(tmp_path / "graph").values())
    repo.path.rename(tmp_path / "gone")
    with pytest.raises(CommitkgError, match="Cannot fetch https://forge.invalid/team/kit") as error:
        ingest([url], tmp_path / "graph")
    assert "s3cret" not in str(error.value)


def test_ingest_leaves_the_repository_alone(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    subprocess.run(["touch", repo.path / "a.c"], check=True)
    before = contents(repo.path)
    build(repo)
    assert contents(repo.path) == before


def test_headers_that_git_leaves_blank(repo, build):
    repo.commit("Start", {"a.c": prose("a")})
    repo.forge(signed(BEN, "-86400 +0100"), "Before the epoch")
    repo.forge(signed(BEN, "86400"), "No zone")
    repo.forge(signed("Cleo Marsh", "172800 +0000"), "No address")
    kg = build(repo)
    days = [date.date().isoformat() for date in kg.table("commits")["date"][1:]]
    assert days == ["1969-12-31", "1970-01-02", "1970-01-03"]
    assert sorted(kg.table("people")["name"]) == ["Ada Quill", "Ben Okafor", "Cleo Marsh"]


def test_grafts_and_a_binary_default_hide_nothing(repo, build):
    repo.commit("One", {"a.c": prose("a")})
    (repo.path / ".git/info").mkdir()
    (repo.path / ".git/info/grafts").write_text(repo.commit("Two", {"a.txt": "a\n"}) + "\n")
    repo.git("config", "diff.default.binary", "true")
    assert build(repo).table("commits")["added"].to_list() == [21, 1]


@pytest.mark.parametrize(("key", "value"), [("file", "names"), ("blob", "main:names")])
def test_a_mailmap_that_the_settings_name(repo, build, key, value):
    line = "{} <ada@example.org>\n".format
    repo.commit("One", {"names": line("Ada Lind"), ".mailmap": line("Ada Moss")})
    repo.git("config", f"mailmap.{key}", value)
    assert build(repo).table("people")["name"].to_list() == ["Ada Lind"]


def test_a_lost_tip_is_not_an_empty_history(repo, build):
    tip = repo.commit("One", {"a.c": prose("a")})
    build(repo)
    (repo.path / ".git/objects" / tip[:2] / tip[2:]).unlink()
    with pytest.raises(CommitkgError, match=f"HEAD names the commit {tip[:10]}"):
        build(repo)


def test_a_missing_folder_costs_only_its_own_files(repo, build):
    repo.commit("One", {"src/lost/a.c": prose("a")})
    repo.commit("Two", {"src/tool.c": prose("t"), "top.c": prose("o")})
    tree = repo.git("rev-parse", "HEAD:src/lost")
    (repo.path / ".git/objects" / tree[:2] / tree[2:]).unlink()
    assert histories(build(repo)) == [("src/tool.c", True, ["Two"]), ("top.c", True, ["Two"])]


@pytest.mark.parametrize("name", [os.fsdecode(b"l\xe4t"), "me@example.invalid:r"])
def test_oddly_named_folders_and_tags(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    repo = Repo(name)
    repo.commit("One", {"a.c": prose("a")})
    for tag in (b"\xe4", b"\xf6"):
        repo.git("tag", os.fsdecode(tag))
    assert ingest([name, f"{name}/.git"], "graph").commits == 1
    assert len(list_sources("graph")) == 1
    tags = KnowledgeGraph.open("graph").table("refs").filter(kind="release")
    assert sorted(tags["name"]) == ["\\xe4", "\\xf6"]


def test_a_subfolder_is_answered_with_the_top_folder(repo, build):
    repo.commit("One", {"src/a.c": prose("a")})
    (repo.path / "src/.git").mkdir()
    with pytest.raises(CommitkgError, match="Name its top folder, .*project"):
        build(repo.path / "src")


def test_a_shallow_clone_is_known_again_when_moved_or_cloned_whole(repo, tmp_path):
    repo.commit("One", {"a.c": prose("a")})
    repo.commit("Two", {"a.c": prose("a", 1)})
    ingest(shallow := repo.clone("shallow", "--depth=1"), graph := tmp_path / "graph")
    shutil.move(shallow, tmp_path / "moved")
    assert "is gone" in ingest(graph=graph).notes[0]
    assert "takes the place of" in ingest(tmp_path / "moved", graph).notes[0]
    shutil.rmtree(tmp_path / "moved")
    assert "takes the place of" in ingest(repo.path, graph).notes[0]
    assert [(source.name, source.commits) for source in list_sources(graph)] == [("shallow", 2)]


def test_a_flag_in_a_large_file_still_exists(repo, build):
    repo.commit("One", {"all.c": 'char *a = getenv("KIT_TRACE");\n' + f"// {'-' * 99}\n" * 25_000})
    assert build(repo).table("symbols").select("name", "exists").rows() == [("KIT_TRACE", True)]
