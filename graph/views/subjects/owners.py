"""Who is still active, and whom a repository's CODEOWNERS file names."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

import polars as pl
from polars import col

from ...model import Role
from ...schema import Commits, OwnerRules, Roles
from ...snapshot import Snapshot

__all__ = ["NOBODY", "active_people", "code_owners"]

NOBODY = "nobody active"
_EVERYTHING = r"^(\*|/?(\*\*/)?\*\*|/?\*\*/\*)$"


def active_people(snapshot: Snapshot, until: date | None = None) -> pl.DataFrame:
    """Each `repository` with each `person` who wrote or reviewed a commit in its last year.

    That is the year before its latest commit, or its latest until a day.
    """
    if (active_people, until) not in snapshot.cache:
        commits = snapshot.table(Commits, "id", "repository", "author", "committed")
        day = col("committed").dt.date()
        if until:
            commits = commits.filter((day <= until).fill_null(True))
        latest = day.drop_nulls().last().over("repository")
        recent = commits.filter((day >= latest.dt.offset_by("-1y")).fill_null(True))
        recent = recent.select("repository", commit="id", person="author")
        reviews = snapshot.table(Roles).filter(relation=Role.REVIEWER).select("commit", "person")
        reviews = reviews.join(recent.drop("person"), "commit").select(recent.columns)
        people = pl.concat([recent, reviews]).select("repository", "person")
        snapshot.cache[active_people, until] = people.drop_nulls("person").unique()
    return snapshot.cache[active_people, until]


def code_owners(snapshot: Snapshot, repository: str | None, paths: Sequence[str]) -> pl.DataFrame:
    """Each `owner` of any of these paths, as written, with their `rule` that fits the most paths.

    Those whom only a rule for `everything` names come last.
    """
    rules = snapshot.table(OwnerRules).filter(col("repository").eq_missing(repository))
    rules, found = rules.with_columns(everything=col("pattern").str.contains(_EVERYTHING)), []
    for _, section in rules.group_by("section", maintain_order=True):
        # An exclusion holds for its whole section. Otherwise the last rule that fits decides.
        ordered = section.reverse().sort("excludes", descending=True, maintain_order=True)
        left = pl.Series(paths, dtype=pl.String)
        for rule in ordered.iter_rows(named=True):
            if fitting := _fitting(rule["pattern"], left):
                left = left.filter(~left.is_in(fitting))
                owners = [] if rule["excludes"] else rule["owners"]
                found += [(o, rule["written"], rule["everything"], len(fitting)) for o in owners]
    schema = {"owner": pl.String, "rule": pl.String, "everything": pl.Boolean, "files": pl.Int64}
    rows = pl.DataFrame(found, schema, orient="row")
    rows = rows.sort("everything", -col("files"), maintain_order=True)
    return rows.unique("owner", keep="first", maintain_order=True).drop("files")


def _fitting(pattern: str, paths: pl.Series) -> list[str]:
    """The paths that a pattern of CODEOWNERS matches."""
    # Compiling thousands of patterns is slow, so a plain part of each is looked for first.
    plain = max(re.split(r"\[.*\]|[*?\\/]", pattern), key=len)
    possible = [path for path in paths.to_list() if plain in path]
    if not possible:
        return []
    from pathspec import PathSpec

    with suppress(ValueError, re.error):  # a forge passes over a line that it cannot read
        spec = PathSpec.from_lines("gitignore", [pattern])
        if pattern.endswith("/*") and not pattern.endswith("**/*"):  # and not what is further down
            deeper = PathSpec.from_lines("gitignore", [f"{pattern}/*"])
            possible = [path for path in possible if not deeper.match_file(path)]
        return [path for path in possible if spec.match_file(path)]
    return []
