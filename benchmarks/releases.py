"""How often a commit to one package of a monorepo gets that package's release.

    python benchmarks/releases.py REPOSITORY GRAPH [REPOSITORY GRAPH...]

The right answer comes from git alone, and from the names inside manifests, which commitkg does not
read: a tag releases the folder whose manifest, at that tag, declares the tag's name, or else
the folder of that name which has a manifest.
"""

import re
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache

from commitkg.graph import KnowledgeGraph

MANIFEST = re.compile(
    r"(^|/)(go\.mod|package\.json|Cargo\.toml|pyproject\.toml|pubspec\.yaml|[^/]+\.gemspec)$"
)
DECLARED_NAME = re.compile(r"""(?m)^\s*(?:\w+\.)?"?name"?\s*[:=]\s*["']?([@\w./-]+)""")
BOOKKEEPING = re.compile(r"^\.changeset/|^[^/]*[-.]lock(\.\w+)?$")
TAG = re.compile(r"(.+?)[-@/]v?\d+\.\d+\.\d+([-.]?[a-z][^+]*)?(\+.*)?")


def git(repository: str, *arguments: str) -> str:
    command = ["git", "-C", repository, *arguments]
    return subprocess.run(
        command, capture_output=True, check=True, text=True, errors="replace"
    ).stdout


@cache
def declared_name(repository: str, blob: str) -> str | None:
    found = DECLARED_NAME.search(git(repository, "cat-file", "blob", blob))
    return found and found[1]


@cache
def folders_by_name(repository: str, commit: str) -> dict[str | None, str]:
    """The packages at a commit. Some projects name their tags after the folder."""
    folders = {}
    entries = [line.split("\t") for line in git(repository, "ls-tree", "-r", commit).splitlines()]
    for header, path in sorted(entries, key=lambda entry: -entry[1].count("/")):
        folder = path.rpartition("/")[0]
        if MANIFEST.search(path):
            name = declared_name(repository, header.split()[2])
            folders[folder] = folders[name] = folder
            folders.setdefault(folder.rpartition("/")[2], folder)
    return folders


def tags_by_folder(repository: str) -> dict[str, list[tuple[str, str]]]:
    """Each folder's tags with their commits: releases, oldest first, and then pre-releases."""
    found = defaultdict(list)
    for tag in git(repository, "tag").split():
        if name := TAG.fullmatch(tag):
            time, commit = git(repository, "log", "-1", "--format=%ct %H", tag, "--").split()
            if folder := folders_by_name(repository, commit).get(name[1]):
                found[folder].append((bool(name[2]), int(time), tag, commit))
    return {folder: [row[2:] for row in sorted(rows)] for folder, rows in found.items()}


def expected_releases(repository: str) -> dict[str, str | None]:
    """For each commit of the main line that edits one package alone, its first release there."""
    tags = tags_by_folder(repository)
    commits = defaultdict(set)
    log = git(repository, "log", "--no-merges", "--no-renames", "--name-only", "--format=%x00%H")
    for entry in log.split("\0")[1:]:
        sha, *paths = filter(None, entry.splitlines())
        paths = [path for path in paths if not BOOKKEEPING.search(path)]
        folders = {
            max((f for f in tags if path.startswith(f"{f}/")), key=len, default="")
            for path in paths
        }
        if len(folders) == 1 and "" not in folders:
            commits[folders.pop()].add(sha)
    expected: dict[str, str | None] = {}
    for folder, shas in commits.items():
        for tag, commit in tags[folder]:
            held = shas & set(git(repository, "rev-list", commit).split())
            expected |= dict.fromkeys(held, tag)
            shas = shas - held
        expected |= dict.fromkeys(shas)
    return expected


def measure(repository: str, graph: str) -> None:
    kg = KnowledgeGraph.open(graph)
    names = dict(kg.table("refs")["id", "name"].rows())
    given = {
        sha: names.get(release) for sha, release in kg.table("commits")["sha", "release"].rows()
    }
    expected = expected_releases(repository)
    wrong = Counter((tag, given[sha]) for sha, tag in expected.items() if given[sha] != tag)
    print(f"{repository}: {1 - wrong.total() / len(expected):.1%} of {len(expected):,} commits")
    for (tag, other), count in wrong.most_common(10):
        print(f"  {count:,} of {tag} were given {other}")


if __name__ == "__main__":
    for pair in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        measure(*pair)
