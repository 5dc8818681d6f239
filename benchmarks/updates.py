"""Time a first ingest, a run with nothing new, and a run after ten new commits.

    python benchmarks/updates.py REPOSITORY

The commits are made in a throwaway clone. The median time counts.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from measure import BRANCH, clone, git, header, ingest, measure, row


def add_commits(repository: Path, count: int) -> None:
    """Each adds a line to one of the files that were changed last."""
    names = git(repository, "log", "-200", "--format=", "--name-only", "-z").split(b"\0")
    entries = git(repository, "ls-tree", "-rz", "HEAD").split(b"\0")
    plain = {entry.partition(b"\t")[2] for entry in entries if entry.startswith(b"100644")}
    paths = [path.decode() for path in dict.fromkeys(names) if path in plain]
    for n in range(count):
        path = paths[n % len(paths)]
        content = git(repository, "cat-file", "blob", f"HEAD:{path}") + b"/* checked */\n"
        commands = (
            f"commit refs/heads/{BRANCH}\n"
            f"committer Ada Quill <ada@example.org> {int(time.time())} +0000\n"
            f"data <<END\nAPP-{n + 1}: Check {path}\nEND\nfrom refs/heads/{BRANCH}^0\n"
            f"M 644 inline {path}\ndata {len(content)}\n"
        )
        git(repository, "fast-import", "--quiet", stdin=commands.encode() + content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    runs = defaultdict(list)
    for _ in range(options.repeats):
        with tempfile.TemporaryDirectory() as folder:
            repository = clone(options.repository, Path(folder))
            command = ingest(repository, Path(folder, "graph"))
            runs["full"].append(measure(command))
            runs["nothing new"].append(measure(command))
            add_commits(repository, 10)
            runs["ten new commits"].append(measure(command))
    seconds = {name: median(run.seconds for run in turns) for name, turns in runs.items()}
    header("run", "seconds", "of the full time", "peak MB")
    for name, turns in runs.items():
        share, peak = seconds[name] / seconds["full"], max(run.megabytes for run in turns)
        row(name, f"{seconds[name]:.2f}", f"{share:.0%}", round(peak))


if __name__ == "__main__":
    main()
