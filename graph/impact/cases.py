"""Past commits replayed as questions whose answers are known."""

import random
import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np

from ..cochange import FOCUSED
from ..schema import Messages
from .features import Question
from .history import Past, Timeline

__all__ = ["Case", "average_precision", "cases"]


@dataclass(frozen=True)
class Case:
    """A commit split in two: the `question`, with its message and author, and the `truth`."""

    past: Past
    question: Question
    truth: np.ndarray
    added: list[str]  # the commit's new files, which are in neither half

    def files_only(self) -> Question:
        return replace(self.question, message=None, own=None)

    def names_struck(self) -> Question:
        """The question without the path, name or stem of any of the commit's files."""
        paths = map(PurePosixPath, self.complete().paths)
        names = {name for path in paths for name in (str(path), path.name, path.stem)}
        either = "|".join(map(re.escape, sorted(names, key=lambda name: (-len(name), name))))
        message = re.sub(rf"(?i)(?<!\w)({either})(?!\w)", " ", self.question.message or "")
        return replace(self.question, message=message)

    def complete(self) -> Question:
        """The whole commit, from which nothing is missing."""
        paths = self.question.paths + self.past.paths(self.truth) + self.added
        return replace(self.question, paths=paths, files=np.append(self.question.files, self.truth))


def cases(
    history: Timeline, count: int, *, seed: int = 0, fewest: int = 2, stop: int | None = None
) -> list[Case]:
    """The last `count` commits of at most `FOCUSED` files, `fewest` of which already existed."""
    messages = history.commits.select(commit="id").join(
        history.snapshot.table(Messages), "commit", "left", maintain_order="left"
    )
    found, size = [], history.size[:stop]
    for now in np.flatnonzero((size >= fewest) & (size <= FOCUSED))[::-1].tolist():
        if len(found) == count:
            break
        past, rows = history.before(now), slice(*history.commit.searchsorted([now, now + 1]))
        touched = dict(zip(history.file[rows].tolist(), history.path[rows].tolist(), strict=True))
        old = [file for file in touched if file < len(past.live) and past.live[file]]
        if len(old) < fewest:
            continue
        added = [history.names.paths[path] for file, path in touched.items() if file not in old]
        commit, message = messages.row(now)
        chance = random.Random(f"{seed} {commit}")
        chance.shuffle(old)
        asked, truth = np.split(np.array(old), [chance.randint(1, max(len(old) - 1, 1))])
        own = np.flatnonzero(history.author[:now] == history.author[now])
        found.append(Case(past, Question(past.paths(asked), asked, message, own), truth, added))
    return found[::-1]


def average_precision(ranking: np.ndarray, truth: np.ndarray) -> float:
    """Over the top 100. A true file that is not among them counts as 0."""
    ranks = np.flatnonzero(np.isin(ranking[:100], truth)) + 1
    return float(np.sum(np.arange(1, len(ranks) + 1) / ranks) / len(truth))
