"""Past commits replayed as questions whose answers are known."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

import numpy as np
import polars as pl

from ..cochange import FOCUSED
from ..repository import FileDiff, Repository
from ..schema import Functions, Messages
from ..table import among
from .code import Code, EarlierCode
from .history import Past, Timeline
from .question import Question
from .terms import Diff

__all__ = ["Case", "Replay", "average_precision", "cases"]

REFRESH = 50  # the files' contents are read again after so many questions


@dataclass(frozen=True)
class Case:
    """A commit split in two: the `question`, with its message and diff, and the `truth`."""

    number: int  # of the commit
    past: Past
    question: Question
    truth: np.ndarray
    added: list[str]  # the commit's files that the past lacks, which are in neither half
    code: Code = field(default_factory=Code)
    whole_diff: Diff = Diff()

    def files_only(self) -> Question:
        return replace(self.question, message=None, own=None, diff=Diff())

    def without_diff(self) -> Question:
        return replace(self.question, diff=Diff())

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
        files = np.append(self.question.files, self.truth)
        return replace(self.question, paths=paths, files=files, diff=self.whole_diff)


def cases(
    history: Timeline,
    count: int,
    *,
    seed: int = 0,
    fewest: int = 2,
    stop: int | None = None,
    frozen: Past | None = None,
) -> list[Case]:
    """The last `count` commits of at most `FOCUSED` files, `fewest` of which already existed.

    Each is asked of the history before it or, if it is given, of a `frozen` one.
    """
    messages = history.snapshot.table(Messages)
    found, size = [], history.size[:stop]
    for now in np.flatnonzero((size >= fewest) & (size <= FOCUSED))[::-1].tolist():
        if len(found) == count or frozen and now < frozen.now:
            break
        past, touched = frozen or history.before(now), history.paths_in(now)
        old = [file for file in touched if file < len(past.live) and past.live[file]]
        if len(old) < fewest:
            continue
        added = [path for file, path in touched.items() if file not in old]
        commit, message = messages.row(int(history.seq[now]))
        chance = random.Random(f"{seed} {commit}")
        chance.shuffle(old)
        asked, truth = np.split(np.array(old), [chance.randint(1, max(len(old) - 1, 1))])
        own = np.flatnonzero(history.author[: past.now] == history.author[now])
        question = Question(past.paths(asked), asked, message, own)
        found.append(Case(now, past, question, truth, added))
    return found[::-1]


class Replay:
    """Gives cases their diffs, and the code from before them."""

    def __init__(self, history: Timeline, repository: Repository) -> None:
        self._history, self._repository = history, repository
        self._earlier = EarlierCode(history, repository)

    def with_code(self, replayed: Sequence[Case], *, refresh: int = REFRESH) -> Iterator[Case]:
        """Cases must be in order. Parsing is slow, so all get the structure before the first."""
        if not replayed:
            return
        structure = self._earlier.structure(replayed[0].past.now)
        for start in range(0, len(replayed), refresh):
            batch = replayed[start : start + refresh]
            code = Code(self._earlier.contents(batch[0].past.now), structure)
            commits = self._history.commits(np.array([case.number for case in batch]), "id", "sha")
            diffs = self._repository.diffs(commits["sha"].drop_nulls().unique().to_list())
            edited = self._history.snapshot.table(Functions).filter(among("commit", commits["id"]))
            edited = edited.with_columns(file=self._history.numbers(edited["file"]))
            for case, (commit, sha) in zip(batch, commits.rows(), strict=True):
                case = self._with_diff(case, diffs.get(sha, []), edited.filter(commit=commit))
                yield replace(case, code=code)

    def _with_diff(self, case: Case, diffs: list[FileDiff], functions: pl.DataFrame) -> Case:
        """The question gets the part of the diff that edits its own files."""
        paths, asked = self._history.paths_in(case.number), case.question.files.tolist()
        given = {paths[file] for file in asked}
        diff = Diff.of(
            (file for file in diffs if (file.path or file.old_path) in given),
            (name for file, name in functions["file", "name"].rows() if file in asked),
        )
        whole = Diff.of(diffs, functions["name"])
        return replace(case, question=replace(case.question, diff=diff), whole_diff=whole)


def average_precision(ranking: np.ndarray, truth: np.ndarray) -> float:
    """Over the top 100. A true file that is not among them counts as 0."""
    ranks = np.flatnonzero(np.isin(ranking[:100], truth)) + 1
    return float(np.sum(np.arange(1, len(ranks) + 1) / ranks) / len(truth))
