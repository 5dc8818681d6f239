"""Time a first ingest of made-up histories of growing size.

    python benchmarks/growth.py [--keep FOLDER] [COMMITS...]

Files, people, tickets and tags grow in step with the commits.
"""

import argparse
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import git, header, ingest, measure, row

VERBS = ["Fix", "Add", "Speed up", "Simplify", "Document", "Check", "Rework", "Avoid copying"]
NOUNS = ["queue", "cache", "parser", "buffer", "socket", "timer", "index", "pool", "lock", "codec"]
SYLLABLES = ["ba", "del", "fi", "gor", "ka", "lin", "mo", "nur", "pe", "ras", "ti", "vo"]


def person(number: int) -> str:
    pick = random.Random(number)
    first, last = ("".join(pick.choices(SYLLABLES, k=k)) for k in (3, 4))
    return f"{first.title()} {last.title()} <{first}.{last}@example.org>"


def source(file: int, revision: int) -> str:
    """A C file that reads a flag. Each revision changes a line or two."""
    steps = [f"    total += step_{file}({n}, {(revision + n) // 12});\n" for n in range(12)]
    flag = f'    int total = getenv("APP_MODE_{file // 20}") != NULL;\n'
    return f"int appRun{file}(void)\n{{\n{flag}{''.join(steps)}    return total;\n}}\n"


def data(text: str) -> str:
    return f"data {len(text)}\n{text}\n"


def history(commits: int) -> Iterator[str]:
    """Input for `git fast-import`. Every twentieth commit merges the one before it."""
    pick = random.Random(0)
    paths: list[str] = []
    revisions: list[int] = []
    subject = edits = ""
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
        if n % 500 == 0:
            yield f"tag v{n // 5000}.{n // 500 % 10}.0\nfrom :{n}\ntagger {stamp}\n{data('')}"


def generate(path: Path, commits: int) -> Path:
    """Write a bare repository with that many commits, unless it is there already."""
    if not path.exists():
        draft = Path(tempfile.mkdtemp(dir=path.parent))
        git(draft, "init", "--quiet", "--bare", "--initial-branch=main")
        command = ["git", "-C", draft, "fast-import", "--quiet"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as importer:
            importer.stdin.writelines(history(commits))
        if importer.returncode:
            raise SystemExit("git fast-import failed.")
        draft.rename(path)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--keep", type=Path, help="a folder that keeps the histories between runs")
    options = parser.parse_args()
    header("commits", "seconds", "times the first", "peak MB")
    runs = []
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            folder = options.keep or Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            repository = generate(folder / f"history-{size}.git", size)
            runs.append(run := measure(ingest(repository, Path(scratch, "graph"))))
        growth = run.seconds / runs[0].seconds
        row(f"{size:,}", f"{run.seconds:.1f}", f"{growth:.1f}", round(run.megabytes))


if __name__ == "__main__":
    main()
