"""Who to ask about a change."""

import numpy as np
import polars as pl
from polars import col

from ..model import Role
from ..table import among
from .features import Question
from .history import FOCUSED, History, Index, Past, strongest
from .names import describe
from .reasons import last_year
from .signals import overlaps

__all__ = ["People", "people_of"]


class People:
    """The people, never bots, who wrote or reviewed each commit. Number n is `ids[n]`."""

    def __init__(self, history: History) -> None:
        commits = history.commits.select(commit="id", person="author").with_row_index("number")
        humans = history.snapshot.table("people").filter(~col("bot"))
        reviews = history.snapshot.table("roles").filter(relation=Role.REVIEWER)
        reviews = reviews.join(commits.drop("person"), "commit").unique(["commit", "person"])
        parts = pl.concat([commits, reviews], how="diagonal").filter(among("person", humans["id"]))
        parts = parts.sort("number", "relation", "person")
        self.ids = parts["person"].unique(maintain_order=True)
        person = parts["person"].cast(pl.Enum(self.ids)).to_physical().to_numpy().astype(np.intp)
        commit, wrote = parts["number"].to_numpy(), parts["relation"].is_null().to_numpy()
        self.authors = Index(commit[wrote], person[wrote])
        self.reviewers = Index(commit[~wrote], person[~wrote])

    def tally(
        self, role: Index, commits: np.ndarray, weights: np.ndarray | None = None
    ) -> np.ndarray:
        """For every person, the weight of the `commits` in which they had that role."""
        which, people = role.find(commits)
        return np.bincount(people, None if weights is None else weights[which], len(self.ids))

    def suggest(self, past: Past, question: Question) -> np.ndarray:
        """Those active in the last year, by their recent work on these files and their folders."""

        def share(commits: np.ndarray, weights: np.ndarray) -> np.ndarray:
            work = sum(
                self.tally(role, commits, weights) for role in (self.authors, self.reviewers)
            )
            return work / (weights.sum() + 0.1)

        overlap, year = overlaps(past, question.files), np.flatnonzero(last_year(past)[0])
        commits = np.flatnonzero(overlap)
        around = past.in_folders(describe(question.paths)["folder"].to_numpy())
        knowledge = share(commits, overlap[commits] * past.decay(commits, 200))
        knowledge += 0.3 * share(around, past.decay(around, 200))
        return strongest(knowledge * share(year, past.decay(year, 100)) ** 0.25)

    def table(self, past: Past, question: Question) -> pl.DataFrame:
        """The suggestions, each with their commits to these files and reviews of such commits."""
        people, commits = self.suggest(past, question), np.unique(past.commits(question.files)[1])
        commits = commits[past.history.size[commits] <= FOCUSED]
        recent = commits[last_year(past)[0][commits]]
        return pl.DataFrame(
            {
                "person": self.ids.gather(people),
                "commits_last_year": self.tally(self.authors, recent)[people],
                "commits": self.tally(self.authors, commits)[people],
                "reviews": self.tally(self.reviewers, commits)[people],
            }
        )


def people_of(history: History) -> People:
    cache = history.snapshot.cache
    if (People, history) not in cache:
        cache[People, history] = People(history)
    return cache[People, history]
