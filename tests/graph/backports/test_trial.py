"""A trial comes to what `git cherry-pick` comes to, and leaves the repository as it was."""

import os
import subprocess

import pytest

from commitkg.ingest.live.repository import LiveRepository
from commitkg.ingest.sources.git.command import Git
from histories import Repo, prose


def edited(tag, *numbers, by="fix"):
    lines = prose(tag).splitlines(keepends=True)
    return "".join(f"{by} {n}\n" if n in numbers else line for n, line in enumerate(lines))


ODD = 'we"ird\\ n\nåme.c'
START = {name: prose(name) for name in ("top.c", "src/a.c", "src/b.c", "NEWS", ODD)}
MOVED = {"src/a.c": None, "src/b.c": None, "lib/a.c": prose("src/a.c"), "lib/b.c": prose("src/b.c")}
HALF_MOVED = {"src/a.c": None, "lib/a.c": prose("src/a.c")}
UNION = {".gitattributes": "NEWS merge=union\n"}

# What the target does, what each picked commit does, and whether git applies them all.
CASES = {
    "apart": ({"top.c": edited("top.c", 2, by="us")}, [{"top.c": edited("top.c", 9)}], True),
    "adjacent": ({"top.c": edited("top.c", 8, by="us")}, [{"top.c": edited("top.c", 9)}], False),
    "odd name": ({ODD: edited(ODD, 2, by="us")}, [{ODD: edited(ODD, 9)}], True),
    "we rename": (MOVED, [{"src/a.c": edited("src/a.c", 9)}], True),
    "they rename": (
        {"src/a.c": edited("src/a.c", 2, by="us")},
        [MOVED, {"lib/a.c": edited("src/a.c", 9)}],
        True,
    ),
    "both rename": (MOVED, [{"src/a.c": None, "x.c": prose("src/a.c")}], False),
    "we rename the folder": (MOVED, [{"src/new.c": prose("new")}], False),
    "they rename the folder": ({"src/new.c": prose("new")}, [MOVED], False),
    "they move one file out": ({"src/new.c": prose("new")}, [HALF_MOVED], True),
    "we delete": ({"top.c": None}, [{"top.c": edited("top.c", 9)}], False),
    "they delete": ({"top.c": edited("top.c", 2, by="us")}, [{"top.c": None}], False),
    "both add": ({"new.c": prose("one")}, [{"new.c": prose("two")}], False),
    "new folder": ({}, [{"doc/new.md": prose("new")}], True),
    "file and folder": ({"doc/a.md": prose("doc")}, [{"doc": prose("new")}], False),
    "binary": (
        {"NEWS": "\0" + prose("NEWS")}, [{"NEWS": edited("NEWS", 9)}], False,
    ),
    "union": (
        {**UNION, "NEWS": edited("NEWS", 0, by="us")}, [{"NEWS": edited("NEWS", 0)}], True,
    ),
    "never merged": (
        {"src/.gitattributes": "a.c -merge\n", "src/a.c": edited("src/a.c", 2, by="us")},
        [{"src/a.c": edited("src/a.c", 9)}],
        False,
    ),
    "stored with other line ends": (
        {".gitattributes": "*.c text eol=crlf\n", "top.c": edited("top.c", 2, by="us")},
        [{"top.c": edited("top.c", 9)}, {"top.c": edited("top.c", 9, 10)}],
        True,
    ),
}  # fmt: skip


def diverge(repo, ours, theirs):
    start = repo.commit("Start", START)
    picks = [repo.commit("Theirs", files) for files in theirs]
    repo.git("checkout", "-qb", "stable", start)
    return repo.commit("Ours", ours), picks


def attempt(repo, target, picks, **options):
    with LiveRepository(Git(repo.path / ".git", objects_only=True), None).trying(target) as trial:
        return trial.pick(picks, **options)


def git_applies(repo, picks):
    who = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
    command = ["git", *who, "cherry-pick", "-m", "1", *picks]
    return subprocess.run(command, cwd=repo.path, capture_output=True).returncode == 0


@pytest.mark.parametrize("case", CASES)
def test_a_trial_agrees_with_git(repo, case):
    ours, theirs, applies = CASES[case]
    target, picks = diverge(repo, ours, theirs)
    found = attempt(repo, target, picks)
    assert (found.applied == picks, bool(found.conflicts)) == (applies, not applies)
    if case not in ("never merged", "both rename"):  # which a quick attempt may overlook
        assert attempt(repo, target, picks, quick=True).applied == found.applied
    assert git_applies(repo, picks) == applies


def test_a_pick_that_changes_nothing_is_left_out(repo):
    target, picks = diverge(repo, {"top.c": edited("top.c", 2, 9)}, [{"top.c": edited("top.c", 9)}])
    found = attempt(repo, target, picks)
    assert (found.applied, found.stuck) == ([], None)


def test_the_repositorys_own_settings_count_but_its_programs_are_not_run(repo, tmp_path):
    ours = {**MOVED, "NEWS": edited("NEWS", 0, by="us"), "top.c": edited("top.c", 2, by="us")}
    theirs = {"src/new.c": prose("new"), "NEWS": edited("NEWS", 0), "top.c": edited("top.c", 9)}
    target, picks = diverge(repo, ours, [theirs])
    assert attempt(repo, target, picks).conflicts == ("NEWS", "lib/new.c")
    repo.git("config", "merge.directoryRenames", "true")
    repo.git("config", "merge.own.driver", f"touch {tmp_path}/ran")
    (repo.path / ".git/info").mkdir(exist_ok=True)
    (repo.path / ".git/info/attributes").write_text("NEWS merge=union\ntop.c merge=own")
    assert attempt(repo, target, picks).applied == picks
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("hashing", ["sha1", "sha256"])
@pytest.mark.parametrize("packed", [False, True])
def test_not_even_a_time_changes_where_a_merge_makes_an_object_again(tmp_path, packed, hashing):
    repo = Repo(tmp_path / "project", f"--object-format={hashing}")
    ours, theirs, _ = CASES["they rename"]
    target, picks = diverge(repo, ours, theirs)
    repo.git("cherry-pick", *picks)
    if packed:
        repo.git("gc", "-q")
    for path in repo.path.rglob("*"):
        os.utime(path, (1e9, 1e9))

    def state():
        paths = repo.path.rglob("*")
        return {p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in paths}

    before = state()
    assert attempt(repo, target, picks).applied == picks
    assert state() == before
