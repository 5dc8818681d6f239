"""Who to ask about a change."""

import numpy as np
import polars as pl
from polars import col

from ..model import Role
from ..schema import Commits, People, Roles, Touches
from ..table import among
from ..views.analyses import authors, reviewers
from ..views.subjects.owners import active_people, code_owners
from ..views.wording import named
from .arrays import Index, distinct, strongest
from .history import Past, Timeline
from .inquiry import Inquiry, people_called
from .question import Question
from .signals import overlaps

__all__ = ["Experts", "people_to_ask"]

EXPERTS = 5
LEADING = 3  # so many of the experts come before any code owner


class Experts:
    """The people, never bots, who wrote or reviewed some commits. Number n is `ids[n]`."""

    def __init__(self, history: Timeline, numbers: np.ndarray) -> None:
        commits = history.commits(numbers, "id", "author")
        commits = commits.select(commit="id", person="author", number=numbers)
        humans = history.snapshot.table(People).filter(~col("bot"))
        roles = history.snapshot.table(Roles, "commit", "person", "relation")
        reviews = roles.filter(relation=Role.REVIEWER).join(commits.drop("person"), "commit")
        parts = pl.concat([commits, reviews.unique()], how="diagonal")
        parts = parts.filter(among("person", humans["id"])).sort("number", "relation", "person")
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
        """The people active in the last year, by their recent work on these files and folders."""

        def share(commits: np.ndarray, weights: np.ndarray) -> np.ndarray:
            work = sum(
                self.tally(role, commits, weights) for role in (self.authors, self.reviewers)
            )
            return work / (weights.sum() + 0.1)

        commits, around, year = _telling_commits(past, question)
        overlap = overlaps(past, question.files)[commits]
        knowledge = share(commits, overlap * past.decay(commits, 200))
        knowledge += 0.3 * share(around, past.decay(around, 200))
        return strongest(knowledge * share(year, past.decay(year, 100)) ** 0.25)


def _telling_commits(past: Past, question: Question) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The latest commits to the asked files, those to their folders, and those of the last year."""
    folders = past.history.names.select(question.paths).of["folder"]
    own = np.flatnonzero(overlaps(past, question.files))
    return own, past.in_folders(folders), np.flatnonzero(past.last_year[0])


def people_to_ask(inquiry: Inquiry) -> pl.DataFrame:
    """Experts and code owners, each with their changes to these files and reviews of such changes.

    The change's own authors are left out, and its own commits do not count.
    """
    snapshot, past, question = inquiry.snapshot, inquiry.past, inquiry.question
    history, own_authors = past.history, [*inquiry.authors, *inquiry.held["author"].drop_nulls()]
    experts = Experts(history, distinct(np.concatenate(_telling_commits(past, question))))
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
    rows = named(snapshot, _with_counts(rows, past, question, inquiry.held), "person")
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
    """The counts stay null for a team, and for a handle that the history does not know."""
    history, snapshot = past.history, past.history.snapshot
    commits = distinct(past.commits(question.files)[1])
    recent = history.commits(
        commits[history.focused[commits] & past.last_year[0][commits]], "author"
    )
    files = history.files["id"].gather(question.files)
    touches = snapshot.table(Touches, "seq", "file").filter(among("file", files))
    if past.now < len(history):
        touches = touches.filter(col("seq") < history.seq[past.now])
    columns = "id", "repository", "author", "change", "committed", "ranked"
    theirs = snapshot.table(Commits, *columns)[touches["seq"].unique().sort()].filter(
        ~among("id", held["id"])
    )
    for counts in (
        recent.group_by(person="author").len("commits_last_year"),
        authors(snapshot, theirs).select(person="person_id", commits="changes"),
        reviewers(snapshot, theirs).select(person="person_id", reviews="reviews"),
    ):
        rows = rows.join(counts, on="person", how="left", maintain_order="left")
    counts = col("commits_last_year", "commits", "reviews").fill_null(0).cast(pl.Int64)
    return rows.with_columns(pl.when(col("person").is_not_null()).then(counts).name.keep())
