from itertools import count

import pytest

from graphs import pairs, values
from histories import prose
from reports import fact

SHIPPED = "?c ck:subject ?x ; ck:change/ck:firstReleasedIn/rdfs:label ?y"


@pytest.fixture
def work(repo):
    """Commit an edit of each of some paths, and tag the commit."""
    revisions = count()

    def commit(subject, paths="a.c", tags="", **options):
        files = {path: prose(path, next(revisions)) for path in paths.split()}
        sha = repo.commit(subject, files, **options)
        for tag in tags.split():
            repo.git("tag", tag)
        return sha

    return commit


def shipped(kg, subject):
    return sorted(release for name, release in pairs(kg, SHIPPED) if name == subject)


def previous(kg, tag):
    refs = kg.table("refs")
    return dict(refs["id", "name"].rows()).get(refs.filter(name=tag).item(0, "previous"))


@pytest.mark.parametrize(
    "style",
    ["{}-v{}", "{}@{}", "@kit/{}@{}", "{}-{}", "libs/{}/v{}", "kit-{}/v{}", "v{1}-{0}", "{1}@{0}"],
)
def test_a_change_ships_in_its_own_packages_release(work, repo, build, style):
    tag = style.format
    manifests = "libs/core/package.json libs/cli/package.json"
    work("Start", manifests, f"{tag('core', '1.0.0')} {tag('cli', '1.0.0')}")
    mend = work("Mend the prompt", "libs/cli/b.js docs/cli.md")
    both = work("Rename the wick", "libs/cli/b.js libs/core/a.js")
    neither = work("Greet the reader", "README.md")
    work("Add a dimmer", "libs/core/a.js", tag("core", "1.1.0"))
    work("Add colours", "libs/cli/b.js", tag("cli", "1.1.0"))
    late = work("Add sounds", "libs/cli/b.js")
    work("Add a hook", "libs/core/a.js", tag("core", "1.2.0"))
    kg, core, cli = build(repo), tag("core", "1.1.0"), tag("cli", "1.1.0")

    assert shipped(kg, "Mend the prompt") == [cli]
    assert values(kg, f'?c ck:sha "{mend}" ; ck:release/rdfs:label ?x') == [cli]
    assert shipped(kg, "Rename the wick") == [cli, core]
    assert fact(kg.show(both), "First shipped") == f"{core}\n{cli}"
    assert fact(kg.show(neither), "First shipped").startswith("unknown")
    assert shipped(kg, "Greet the reader") == shipped(kg, "Add sounds") == []
    assert fact(kg.show(late), "Not yet in").endswith("cli")

    gap = kg.comparison(tag("cli", "1.0.0"), cli)
    assert gap.commits["subject"].to_list() == ["Mend the prompt", "Rename the wick", "Add colours"]
    assert gap.other_packages == 2
    assert fact(kg.show(cli), "Compared with") == tag("cli", "1.0.0")
    assert previous(kg, tag("cli", "1.0.0")) is None
    assert kg.comparison(core, cli).package is None


def test_release_commits_show_the_folder_that_no_name_does(work, repo, build):
    work("Start", "front/package.json back/go.mod")
    for minor in (0, 1):
        work(f"Draw {minor}", "front/a.js")
        work(f"Serve {minor}", "back/a.go")
        work("Release", "front/package.json", f"glow-v1.{minor}.0")
        repo.git("switch", "-qc", f"prepare{minor}")
        work("Prepare", "back/CHANGELOG.md")
        repo.git("switch", "-q", "main")
        repo.git("merge", "--no-ff", "-m", f"Merge {minor}", f"prepare{minor}")
        repo.git("tag", f"ember-v3.{minor}.0")
    kg = build(repo)
    assert shipped(kg, "Draw 1") == ["glow-v1.1.0"]
    assert shipped(kg, "Serve 1") == shipped(kg, "Merge 1") == ["ember-v3.1.0"]


def test_packages_that_cannot_be_told_apart_name_no_release(work, repo, build):
    for minor in (0, 1):
        work(f"Work {minor}", "one/a.c two/b.c", f"glow-1.{minor} ember-2.{minor}")
    kg = build(repo)
    assert not pairs(kg, SHIPPED)
    assert len(values(kg, "?x ck:packageUnknown true")) == 2


def test_the_root_ships_what_no_other_package_does(work, repo, build):
    work("Start", "src/a.c plugin-dev/b.c test-utils/c.c", "v1.0.0 plugin-dev@1.0.0")
    work("Core", "src/a.c")
    work("Utilities", "test-utils/c.c")
    work("Plugin", "plugin-dev/b.c README.md", "plugin-dev@1.1.0 test-utils-2.0")
    work("Last", "src/a.c", "v1.1.0")
    kg = build(repo)
    assert shipped(kg, "Core") == ["v1.1.0"]
    assert shipped(kg, "Plugin") == ["plugin-dev@1.1.0"]
    assert shipped(kg, "Utilities") == ["test-utils-2.0"]
    assert not kg.table("refs")["prerelease"].any()


def test_a_root_also_ships_the_packages_that_its_changelog_covers(work, repo, build):
    work("Start", "Cargo.toml src/main.rs crates/wick/Cargo.toml", "1.0.0 wick-0.1.0")
    work("Trim", "crates/wick/lib.rs CHANGELOG.md")
    work("Soak", "crates/wick/lib.rs CHANGELOG.md")
    work("Release the wick", "crates/wick/Cargo.toml", "wick-0.2.0")
    work("Release", "Cargo.toml", "2.0.0")
    kg = build(repo)
    assert shipped(kg, "Trim") == ["2.0.0", "wick-0.2.0"]
    assert {"Trim", "Soak"} < set(kg.comparison("1.0.0", "2.0.0").commits["subject"])


def test_packages_that_were_released_in_lockstep_before_they_had_tags(work, repo, build):
    manifests = "packages/a/package.json packages/b/package.json"
    work("Early", "packages/a/x.js")
    work("Publish", manifests, "v1.0.0")
    work("Late", "packages/a/x.js")
    work("Publish b", "packages/b/package.json", "b@1.1.0")
    work("Publish a", "packages/a/package.json", "a@1.1.0")
    kg = build(repo)
    assert (shipped(kg, "Early"), shipped(kg, "Late")) == (["v1.0.0"], ["a@1.1.0"])


def test_a_package_keeps_its_history_under_a_new_name_and_folder(work, repo, build):
    work("Start", "src/a.c pkg/wick/package.json pkg/wick/x.js", "v1.0.0 wick@1.0.0")
    work("Trim", "pkg/wick/x.js")
    repo.git("mv", "pkg/wick", "pkg/fuse")
    repo.commit("Rename")
    work("Core", "src/a.c", "v1.1.0")
    work("Release", "pkg/fuse/package.json", "fuse@1.1.0")
    kg = build(repo)
    assert shipped(kg, "Trim") == ["fuse@1.1.0"]
    assert previous(kg, "fuse@1.1.0") == "wick@1.0.0"


def test_a_folder_on_another_branch_is_not_the_packages(work, repo, build):
    work("Start", "api/kit-api.gemspec sdk/kit-sdk.gemspec", "kit-api/v1.0.0 kit-sdk/v1.0.0")
    work("Mend", "api/a.rb", "kit-api/v1.1.0")
    repo.git("switch", "-q", "--orphan", "pages")
    work("Publish", "kit-api/index.html")
    repo.git("switch", "-q", "main")
    assert shipped(build(repo), "Mend") == ["kit-api/v1.1.0"]


@pytest.mark.parametrize(
    "tags",
    [
        "v1.0 v1.1 1.2 1.3",
        "lamp-1.0 lamp-1.1 lantern-2.0 lantern-2.1",
        "lantern-1.0 lantern-1.1 v2.0 v2.1",
        "REL_1_0 REL_1_1 lantern-1_2 v1.3",
        "lamp-1.0 lamp-1.1 lantern-2.0 2.1 lantern-2.2",
        "2023.11 2023.12 v1.0 v1.1",
    ],
)
def test_a_project_that_changed_its_prefix_is_one_family(work, repo, build, tags):
    tags = tags.split()
    for tag in tags:
        work(f"Work for {tag}", "src/lantern/a.c", tag)
    kg = build(repo)
    assert kg.table("packages").height == 1
    assert pairs(kg, SHIPPED) == {(f"Work for {tag}", tag) for tag in tags}
    assert [previous(kg, tag) for tag in tags] == [None, *tags[:-1]]


def test_stray_tags_do_not_hide_a_change_of_prefix(work, repo, build):
    tags = "0.1 lamp-1.0 lamp-1.1 0.2 lamp-1.2 lantern-2.0 lantern-2.1 lantern-2.2 lantern-2.3"
    for tag in tags.split():
        work(f"Work for {tag}", tags=tag)
    assert pairs(build(repo), SHIPPED) == {(f"Work for {tag}", tag) for tag in tags.split()}


def test_aliases_and_trials_yield_to_the_real_release(work, repo, build):
    work("Begin", tags="v1.9")
    work("Repair", tags="v1.9.1")
    work("Start", tags="v2.0.0 v0.200.0")
    work("Patch", tags="v2.0.1")
    work("Try", tags="v2.1.0-next.1 nightly-2024-01-05")
    work("Mend", tags="v2.1.1 v2.1 v2 latest")
    work("Prepare", tags="v0.300.0")
    work("Announce", tags="v3.0.0")
    kg = build(repo)
    assert dict(pairs(kg, SHIPPED)) == {
        "Begin": "v1.9", "Repair": "v1.9.1", "Start": "v2.0.0", "Patch": "v2.0.1",
        "Try": "v2.1.1", "Mend": "v2.1.1", "Prepare": "v3.0.0", "Announce": "v3.0.0",
    }  # fmt: skip
    assert previous(kg, "v3.0.0") == "v2.1.1"
    assert previous(kg, "v2") == "v2.0.1"


def test_the_first_release_is_the_earliest_whatever_its_number(work, repo, build):
    work("Start", "a.c b.c", "v1.0.0")
    repo.git("branch", "old")
    early, late = work("Mend a", "a.c"), work("Mend b", "b.c")
    for fix, tag in [(early, "v1.0.1"), (None, "v2.0.0"), (late, "v1.0.2")]:
        repo.git("switch", "-q", "old" if fix else "main")
        if fix:
            repo.git("cherry-pick", "-x", fix)
        work("Release", "VERSION", tag)
    repo.git("switch", "-qc", "ada/idea", "v1.0.0")
    work("Idea")
    repo.git("switch", "-q", "main")
    work("Late", tags="v2.1.0", days=-400)
    kg = build(repo)
    assert (shipped(kg, "Mend a"), shipped(kg, "Mend b")) == (["v1.0.1"], ["v2.0.0"])
    assert previous(kg, "v2.1.0") == "v2.0.0"
    assert kg.table("refs").filter("maintained")["name"].to_list() == ["old"]


def test_a_flag_first_ships_with_the_package_that_defines_it(work, repo, build):
    work("Start", "src/a.c cli/b.c", "v1.0.0 cli-v1.0.0")
    files = {"cli/b.c": 'char *dim = getenv("KIT_DIM_LEVEL");\n', "src/a.c": "int a;\n"}
    repo.commit("Dim the lamp", files)
    work("Core", "src/a.c", "v1.1.0")
    work("Colours", "cli/c.c", "cli-v1.1.0")
    assert fact(build(repo).show("KIT_DIM_LEVEL"), "First shipped").startswith("cli-v1.1.0")


def test_a_package_that_was_merged_in_keeps_its_own_early_releases(work, repo, build):
    work("Start", "src/a.c", "v1.0.0")
    repo.git("switch", "-q", "--orphan", "wick")
    work("Begin the wick", "lib/w.c", "wick-0.1.0")
    repo.git("switch", "-q", "main")
    repo.git("merge", "--allow-unrelated-histories", "-m", "Import", "wick")
    work("Core", "src/a.c", "v1.1.0")
    work("Settle", "pkgs/wick/pubspec.yaml", "wick-0.2.0")
    assert shipped(build(repo), "Begin the wick") == ["wick-0.1.0"]


def test_namesakes_are_told_apart_by_the_folders_above_them(work, repo, build):
    manifests = "reader/json/a.gemspec writer/json/b.gemspec"
    work("Start", manifests, "kit-reader-json/v1.0.0 kit-writer-json/v1.0.0")
    work("Read", "reader/json/a.rb")
    work("Release", manifests, "kit-reader-json/v1.1.0 kit-writer-json/v1.1.0")
    assert shipped(build(repo), "Read") == ["kit-reader-json/v1.1.0"]


@pytest.mark.parametrize(
    ("tags", "prereleases"),
    [("1.0.0-1 1.0.0 1.1.0-1", ["1.0.0-1", "1.1.0-1"]), ("1.0.0 1.0.0-2 1.1.0-1", [])],
)
def test_a_numbered_suffix_is_read_as_its_project_uses_it(work, repo, build, tags, prereleases):
    for tag in tags.split():
        work(f"Work for {tag}", tags=tag)
    assert build(repo).table("refs").filter("prerelease")["name"].to_list() == prereleases


def test_a_folder_whose_own_tags_ended_years_ago_ships_with_the_root(work, repo, build):
    work("Start", "src/a.c tools/b.c", "v1.0 tools-0.1")
    work("Sharpen", "tools/b.c")
    for minor in range(1, 6):
        work("Core", "src/a.c", f"v1.{minor}", days=200)
    assert shipped(build(repo), "Sharpen") == ["v1.1"]


def test_an_earlier_prefix_is_no_package_for_having_a_plain_folder(work, repo, build):
    work("Start", "lib/wick.rb lib/wick/trim.rb", "wick-1.0.0")
    work("Light", "lib/wick.rb", "wick-1.1.0")
    work("Trim", "lib/wick/trim.rb", "wick-1.1.1")
    work("Dim", "lib/wick.rb", "v1.2.0")
    kg = build(repo)
    assert shipped(kg, "Light") + shipped(kg, "Trim") == ["wick-1.1.0", "wick-1.1.1"]
    assert previous(kg, "v1.2.0") == "wick-1.1.1"


def test_a_reverted_change_shipped_in_each_package_by_that_packages_port(work, repo, build):
    work("Start", "libs/core/package.json libs/cli/package.json", "core@1.0.0 cli@1.0.0")
    original = work("Rename the wick", "libs/cli/b.js libs/core/a.js")
    ports = set()
    for name in ("core", "cli"):
        repo.git("switch", "-qc", f"{name}-1.0", "cli@1.0.0")
        message = f"Rename the wick\n\n(cherry picked from commit {original})"
        port = work(message, f"libs/{name}/a.js", f"{name}@1.0.1")
        ports.add((f"{name}@1.0.1", port[:10]))
    repo.git("switch", "-q", "main")
    repo.git("revert", "--no-edit", original)
    assert {(r["release"], r["port"]) for r in build(repo).query("reverted-but-shipped")} == ports


def test_a_packagers_tags_yield_to_the_projects_own(work, repo, build):
    work("Start", "a.c debian/changelog", "debian/1.0-1")
    assert shipped(build(repo), "Start") == ["debian/1.0-1"]
    work("Mend", "a.c debian/changelog", "debian/1.0-2 upstream/1.0")
    work("Dim", tags="v1.1")
    kg = build(repo)
    assert shipped(kg, "Start") == shipped(kg, "Mend") == ["v1.1"]


def test_an_epoch_starts_the_numbers_again(work, repo, build):
    work("Start", tags="0.1.1")
    work("Dim", tags="2024.1")
    work("Mend", tags="1!0.1")
    kg = build(repo)
    assert (shipped(kg, "Mend"), previous(kg, "1!0.1")) == (["1!0.1"], "2024.1")


def test_a_releases_interface_leaves_out_another_packages_flag(work, repo, build):
    work("Start", "libs/core/package.json libs/cli/package.json", "core@1.0.0 cli@1.0.0")
    reads = {"libs/core/a.js": "process.env.CORE_LOG\n", "libs/cli/b.js": "process.env.CLI_LOG\n"}
    repo.commit("Log", reads)
    work("Release", "libs/core/package.json libs/cli/package.json", "core@1.1.0 cli@1.1.0")
    kg = build(repo)
    for tag, flag in (("core@1.1.0", "CORE_LOG"), ("cli@1.1.0", "CLI_LOG")):
        assert [row["name"] for row in kg.query("release-interface", {"release": tag})] == [flag]


@pytest.mark.parametrize(
    ("made", "ordered"),
    [
        ("V19990626 V20000512 R_1_0 R_2_0", "V19990626 V20000512 R_1_0 R_2_0"),
        ("v0.9 v2014.1 v2015.1 v12.0", "v0.9 v2014.1 v2015.1 v12.0"),
        ("v1.9.0 v2024.1 v1.9.1", "v1.9.0 v1.9.1 v2024.1"),
    ],
)
def test_dates_stand_before_the_numbers_that_replaced_them(work, repo, build, made, ordered):
    for tag in made.split():
        work(f"Prepare {tag}", tags=tag)
    releases = build(repo).table("refs").filter(kind="release")
    assert releases.sort("version")["name"].to_list() == ordered.split()
