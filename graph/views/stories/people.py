"""The story of a person, under all their identities."""

import polars as pl
from polars import col

from ...model import Noise, Role
from ...report import Report, Section
from ...schema import Aliases, Contributors, People, Roles
from ...snapshot import Snapshot
from ...table import among
from .. import analyses
from ..scope import commit_table, on_main, row_of
from ..wording import count, facts, filled, named, period, tally
from .sections import commit_list, total

__all__ = ["person_story"]


def person_story(snapshot: Snapshot, id: str, name: str) -> Report:
    commits = commit_table(snapshot).filter(author=id)
    work = commits.filter("ranked")
    aliases = snapshot.table(Aliases).filter(person=id).select("alias", "reason").sort("alias")
    # The commits whose header names this person, while the message names the real author.
    for_others = on_main(_commits_as(snapshot, id, Role.RECORDED_AUTHOR))
    for_others = for_others.filter(col("author") != id)
    roles = snapshot.table(Roles).filter(col("role") != Role.AUTHOR, person=id)
    roles = roles.group_by("role").agg(commits=col("commit").n_unique())
    recorded = on_main(commits).drop_nulls("recorded_author").group_by(identity="recorded_author")
    real = for_others.group_by(person="author").agg(
        commits=col("noise").ne_missing(Noise.VERSION_BUMP).sum(),
        version_bumps=col("noise").eq_missing(Noise.VERSION_BUMP).sum(),
    )
    reviews = _commits_as(snapshot, id, Role.REVIEWER)
    credits = _commits_as(snapshot, id, Role.CO_AUTHOR, Role.CREDITED, Role.MENTIONED)
    credits = credits.filter(col("author").ne_missing(id))
    bumpers = named(snapshot, for_others.filter(noise=Noise.VERSION_BUMP), "author")
    lines = {
        "Bot": row_of(snapshot, People, id)["bot"] and "yes, so left out of rankings",
        "Recorded for": real.height
        and f"{count(for_others.height, 'commit')} that {count(real.height, 'other')} really wrote",
        "Bumps by": tally(bumpers["author"]),
        "Commits": commits.height and total(commits),
        "Version bumps": on_main(commits).filter(noise=Noise.VERSION_BUMP).height,
        "Changes": work.height
        and f"{work['change'].n_unique():,}, without ports, merges and noise",
        "Period": period(commits),
        "Reviewed": reviews.height and count(reviews.height, "commit"),
        "Otherwise named in": credits.height and count(credits.height, "commit"),
        "Listed by": ", ".join(
            named(snapshot, snapshot.table(Contributors).filter(person=id), "source")["source"]
        ),
    }
    files = analyses.touched_files(snapshot, work)
    return Report(
        f"Person {name}",
        facts(lines),
        filled(
            Section("Real authors", named(snapshot, _busiest(real), "person")),
            Section("Recorded as", _busiest(recorded.len("commits"))),
            Section("Aliases", aliases),
            Section("Areas", analyses.areas(snapshot, work)),
            Section("Files", files),
            Section("Tickets", analyses.tickets_of(snapshot, work)),
            Section("Other roles", _busiest(roles)),
            commit_list(snapshot, commits),
            commit_list(snapshot, reviews, "Reviews"),
            commit_list(snapshot, credits, "Other commits that name them"),
        ),
    )


def _commits_as(snapshot: Snapshot, person: str, *roles: Role) -> pl.DataFrame:
    parts = snapshot.table(Roles).filter(person=person).filter(among("relation", roles))
    return commit_table(snapshot).filter(among("id", parts["commit"]))


def _busiest(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.sort(["commits", rows.columns[0]], descending=[True, False])
