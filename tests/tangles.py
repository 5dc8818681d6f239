"""A random history in which the lines of two files are edited, renamed and merged."""

import random
from itertools import count


def write_tangle(repo, seed):
    """Edits, renames and merges on three branches. Every line that is written is unlike others."""
    chance, numbers = random.Random(seed), count()

    def fresh(size):
        return [f"line {next(numbers)} of the history\n" for _ in range(size)]

    repo.commit("Start", {f"{name}.c": "".join(fresh(30)) for name in "ab"})
    for branch in ("one", "two"):
        repo.git("branch", branch)
    for step in range(30):
        here, other = chance.sample(["main", "one", "two"], 2)
        repo.git("checkout", "-q", here)
        path = chance.choice(sorted(repo.path.glob("*.c")))
        if (roll := chance.random()) < 0.3:
            repo.git("merge", "-q", "--no-commit", "-X", chance.choice(["ours", "theirs"]), other)
            path = chance.choice(sorted(repo.path.glob("*.c")))
        elif roll < 0.45 and here == "main":
            path = path.rename(path.with_name(f"{path.name[0]}{step}.c"))
        lines = path.read_text().splitlines(keepends=True)
        for _ in range(chance.randrange(3)):
            at = chance.randrange(len(lines) + 1)
            lines[at : at + chance.randrange(3)] = fresh(chance.randrange(3))
        repo.commit(f"Fix a crash in step {step}", {path.name: "".join(lines)})
