"""Who to ask about a change."""

import re

import numpy as np
import polars as pl
from polars import col

from ..model import Role
from ..schema import Aliases, Commits, People, Roles, Touches
from ..snapshot import Snapshot
from ..table import among
from ..views.analyses import authors, reviewers
from ..views.subjects.owners import active_people, code_owners
from ..views.wording import named
from .features import Question
from .history import Index, Past, Timeline, strongest
from .names import describe
from .reasons import last_year
from .signals import overlaps

__all__ = ["Experts", "people_called", "people_of", "people_to_ask"]

EXPERTS = 5
LEADING = 3  # of them come before any code owner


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


def people_of(history: Timeline) -> Experts:
    cache = history.snapshot.cache
    if (Experts, history) not in cache:
        cache[Experts, history] = Experts(history)
    return cache[Experts, history]


def people_called(snapshot: Snapshot, who: str | None) -> list[str]:
    """The people with this id, name, address or handle. In `Name <address>` the address leads."""
    aliases, people = snapshot.table(Aliases), snapshot.table(People)
    for part in reversed(re.findall("[^<>]+", (who or "").encode(errors="replace").decode())):
        name = part.strip().removeprefix("@").lower()
        found = people.filter((col("id") == part) | (col("name").str.to_lowercase() == name))["id"]
        found = [*found, *aliases.filter(col("alias").str.to_lowercase() == name)["person"]]
        if found:
            return found
    return []


def people_to_ask(
    past: Past, question: Question, own_authors: list[str], held: pl.DataFrame
) -> pl.DataFrame:
    """Experts and code owners, each with their changes to these files and reviews of such changes.

    The change's `own_authors` are left out, and the commits that are `held` of it do not count.
    """
    history, snapshot = past.history, past.history.snapshot
    experts = people_of(history)
    active = active_people(snapshot).filter(repository=history.repository)["person"]
    suggested = experts.ids.gather(experts.suggest(past, question)).to_frame("person")
    suggested = suggested.filter(among("person", active), ~among("person", own_authors))
    suggested = suggested.head(EXPERTS)

    owners = code_owners(snapshot, history.repository, question.paths)
    called = [people_called(snapshot, owner) for owner in owners["owner"]]
    owners = owners.with_columns(
        person=pl.Series([ids[0] if ids else None for ids in called], dtype=pl.String)
    )
    available = among("person", active) & ~among("person", own_authors)
    owners = owners.filter(col("person").is_null() | available)
    # A rule for everything says little, and even a special one must not bury the best experts.
    parts = [suggested[:LEADING], owners.filter(~col("everything")), suggested[LEADING:], owners]
    rows = pl.concat(parts, how="diagonal").select("person", "owner")
    rows = rows.filter(pl.coalesce("person", "owner").is_first_distinct())
    rules = owners.select("rule", who=pl.coalesce("person", "owner")).unique("who", keep="first")
    rows = rows.join(
        rules,
        left_on=pl.coalesce("person", "owner"),
        right_on="who",
        how="left",
        maintain_order="left",
    )
    rows = named(snapshot, _with_counts(rows, past, question, held), "person")
    return rows.select(
        pl.coalesce("person", "owner"),
        "person_id",
        "commits_last_year",
        "commits",
        "reviews",
        codeowners="rule",
    )


def _with_counts(
    rows: pl.DataFrame, past: Past, question: Question, held: pl.DataFrame
) -> pl.DataFrame:
    """They stay null for a team, and for a handle that the history does not know."""
    history, snapshot = past.history, past.history.snapshot
    commits = np.unique(past.commits(question.files)[1])
    recent = history.commits[commits[history.focused[commits] & last_year(past)[0][commits]]]
    files = history.files["id"].gather(question.files)
    touches = snapshot.table(Touches, "seq", "file").filter(among("file", files))
    if past.now < len(history):
        touches = touches.filter(col("seq") < history.seq[past.now])
    theirs = snapshot.table(Commits).filter(among("seq", touches["seq"]), ~among("id", held["id"]))
    for counts in (
        recent.group_by(person="author").len("commits_last_year"),
        authors(snapshot, theirs).select(person="person_id", commits="changes"),
        reviewers(snapshot, theirs).select(person="person_id", reviews="reviews"),
    ):
        rows = rows.join(counts, on="person", how="left", maintain_order="left")
    counts = col("commits_last_year", "commits", "reviews").fill_null(0).cast(pl.Int64)
    return rows.with_columns(pl.when(col("person").is_not_null()).then(counts).name.keep())
