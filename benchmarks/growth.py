"""Time a first ingest of made-up histories, and of ten times as much.

    python benchmarks/growth.py [--keep FOLDER] [commits] [files] [tags] [repositories]

Where the commits grow, so do the files, people, tickets and tags. Each of the others grows alone.
"""

import argparse
import random
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from measure import Run, git, header, ingest, measure, row

VERBS = ["Fix", "Add", "Speed up", "Simplify", "Document", "Check", "Rework", "Avoid copying"]
NOUNS = ["queue", "cache", "parser", "buffer", "socket", "timer", "index", "pool", "lock", "codec"]
SYLLABLES = ["ba", "del", "fi", "gor", "ka", "lin", "mo", "nur", "pe", "ras", "ti", "vo"]


@dataclass(frozen=True)
class Size:
    commits: int
    files: int = 0  # that the last commit adds, each of which includes and calls another
    tags: int = 0  # by default, one for 500 commits
    repositories: int = 1


SIZES = {
    "commits": Size(100_000),
    "files": Size(1000, files=2000),
    "tags": Size(20_000, tags=1000),
    "repositories": Size(1000, repositories=4),
}


def person(number: int) -> str:
    pick = random.Random(number)
    first, last = ("".join(pick.choices(SYLLABLES, k=k)) for k in (3, 4))
    return f"{first.title()} {last.title()} <{first}.{last}@example.org>"


def source(file: int, revision: int) -> str:
    """A C file that reads a flag. Each revision changes a line or two."""
    steps = [f"    total += step_{file}({n}, {(revision + n) // 12});\n" for n in range(12)]
    flag = f'    int total = getenv("APP_MODE_{file // 20}") != NULL;\n'
    return f"int appRun{file}(void)\n{{\n{flag}{''.join(steps)}    return total;\n}}\n"


def module(number: int) -> str:
    """Input for `git fast-import` that adds a header, and a C file which uses an earlier one."""
    used, name = number // 2, f"modules/group{number // 100}/module{number}"
    steps = [f"int module{number}_step{n}(int load)" for n in range(8)]
    code = f'#include "module{number}.h"\n#include "../group{used // 100}/module{used}.h"\n'
    for n, step in enumerate(steps):
        code += f"{step}\n{{\n    return module{used}_step{n}(load + {n});\n}}\n"
    header = "".join(f"{step};\n" for step in steps)
    return f"M 644 inline {name}.h\n{data(header)}M 644 inline {name}.c\n{data(code)}"


def data(text: str) -> str:
    return f"data {len(text)}\n{text}\n"


def history(size: Size, seed: int) -> Iterator[str]:
    """Input for `git fast-import`. Every twentieth commit merges the one before it."""
    pick, commits = random.Random(seed), size.commits
    between_tags = commits // size.tags if size.tags else 500
    paths: list[str] = []
    revisions: list[int] = []
    subject = edits = stamp = ""
    for n in range(1, commits + 1):
        author, reviewer = (person(int(pick.random() ** 3 * (5 + n // 100))) for _ in range(2))
        parents = f"from :{n - 1}\n" if n > 1 else ""
        if n % 20 == 0:
            message, parents = f"Merge '{subject}'\n", f"from :{n - 2}\nmerge :{n - 1}\n"
        else:
            edits = ""
            if n % 20 == 1:
                file = len(paths)
                paths.append(f"src/part{file // 900}/unit{file // 30}/{NOUNS[file % 10]}{file}.c")
                revisions.append(0)
            else:
                file = int((1 - pick.random() ** 2) * (len(paths) - 1))
            if n % 97 == 0 and revisions[file]:
                old, paths[file] = paths[file], f"{paths[file].rpartition('/')[0]}/moved{n}.c"
                edits = f"R {old} {paths[file]}\n"
            for near in range(max(0, file - pick.choice([0, 0, 1, 1, 2, 5])), file + 1):
                revisions[near] += 1
                edits += f"M 644 inline {paths[near]}\n{data(source(near, revisions[near]))}"
            verb, noun = pick.choice(VERBS), pick.choice(NOUNS)
            fresh = f"APP-{n // 3 + pick.randrange(1, 9)}: {verb} the {noun} in appRun{file}()"
            subject = f'Revert "{subject}"' if n % 150 == 2 else fresh
            message = (
                f"{subject}\n\nWith APP_MODE_{file // 20} set, the {noun} in {paths[file]} "
                f"outlived its {pick.choice(NOUNS)}\nafter {pick.randrange(999)} calls. "
                f"Release it first, and keep the order of the rest.\n\nReviewed-by: {reviewer}\n"
                f"Change-Id: I{pick.getrandbits(160):040x}\n"
            )
        stamp = f"{author} {1_200_000_000 + n * 500_000_000 // commits} +0000"
        yield f"commit refs/heads/main\nmark :{n}\nauthor {stamp}\ncommitter {stamp}\n"
        yield data(message) + parents + edits
        if n % between_tags == 0:
            major, minor = divmod(n // between_tags, 10)
            yield f"tag v{major}.{minor}.0\nfrom :{n}\ntagger {stamp}\n{data('')}"
    if size.files:
        yield f"commit refs/heads/main\ncommitter {stamp}\n{data('Add the modules')}"
        yield from map(module, range(size.files // 2))


def generate(path: Path, size: Size, seed: int) -> Path:
    """Write a bare repository of that size, unless it is there already."""
    if not path.exists():
        draft = Path(tempfile.mkdtemp(dir=path.parent))
        git(draft, "init", "--quiet", "--bare", "--initial-branch=main")
        command = ["git", "-C", draft, "fast-import", "--quiet"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as importer:
            importer.stdin.writelines(history(size, seed))
        if importer.returncode:
            raise SystemExit("git fast-import failed.")
        draft.rename(path)
    return path


def time_ingest(size: Size, keep: Path | None) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        first, *others = (
            generate(folder / f"history-{size.commits}-{size.files}-{size.tags}-{n}.git", size, n)
            for n in range(size.repositories)
        )
        return measure(ingest(first, Path(scratch, "graph"), *map(str, others)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("growing", nargs="*", default=list(SIZES))
    parser.add_argument("--keep", type=Path, help="a folder that keeps the histories between runs")
    options = parser.parse_args()
    header("grows", "from", "seconds", "to", "seconds", "times", "peak MB")
    for name in options.growing:
        count = getattr(SIZES[name], name)
        small = time_ingest(SIZES[name], options.keep)
        large = time_ingest(replace(SIZES[name], **{name: 10 * count}), options.keep)
        row(
            name, f"{count:,}", f"{small.seconds:.1f}", f"{10 * count:,}", f"{large.seconds:.1f}",
            f"{large.seconds / small.seconds:.1f}", round(large.megabytes),
        )  # fmt: skip


if __name__ == "__main__":
    main()
