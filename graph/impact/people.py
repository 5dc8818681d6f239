"""Who to ask about a change."""

import numpy as np
import polars as pl
from polars import col

from ..model import Role
from ..schema import Commits, People, Roles, Touches
from ..table import among
from ..views.analyses import authors, reviewers
from .features import Question
from .history import Index, Past, Timeline, strongest
from .names import describe
from .reasons import last_year
from .signals import overlaps

__all__ = ["Experts", "people_of"]


class Experts:
    """The people, never bots, who wrote or reviewed each commit. Number n is `ids[n]`."""

    def __init__(self, history: Timeline) -> None:
        commits = history.commits.select(commit="id", person="author").with_row_index("number")
        humans = history.snapshot.table(People).filter(~col("bot"))
        reviews = history.snapshot.table(Roles).filter(relation=Role.REVIEWER)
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
        """The suggestions, each with their changes to these files and reviews of such changes."""
        history, people = past.history, self.suggest(past, question)
        commits = np.unique(past.commits(question.files)[1])
        recent = commits[history.focused[commits] & last_year(past)[0][commits]]
        rows = pl.DataFrame(
            {
                "person": self.ids.gather(people),
                "commits_last_year": self.tally(self.authors, recent)[people],
            }
        )
        snapshot, files = history.snapshot, history.files["id"].gather(question.files)
        touches = snapshot.table(Touches, "seq", "file").filter(among("file", files))
        if past.now < len(history):
            touches = touches.filter(col("seq") < history.seq[past.now])
        theirs = snapshot.table(Commits).filter(among("seq", touches["seq"]))
        for counts in (
            authors(snapshot, theirs).select(person="person_id", commits="changes"),
            reviewers(snapshot, theirs).select(person="person_id", reviews="reviews"),
        ):
            rows = rows.join(counts, on="person", how="left", maintain_order="left")
        return rows.with_columns(col("commits", "reviews").fill_null(0).cast(pl.Int64))


def people_of(history: Timeline) -> Experts:
    cache = history.snapshot.cache
    if (Experts, history) not in cache:
        cache[Experts, history] = Experts(history)
    return cache[Experts, history]
