"""The story of a function that no export list or public header declares, from its diffs."""

import re

import polars as pl
from polars import col

from ...report import Report, Section
from ...schema import Files, Functions
from ...snapshot import Snapshot
from ...table import among
from ..presence import outcomes
from ..scope import commit_table, commits_naming, on_main
from ..wording import dated, facts, filled, named, pointer
from .sections import commit_list, total

__all__ = ["function_story"]


def function_story(snapshot: Snapshot, name: str, id: str = "") -> Report | None:
    """`name` may have its class or module in front. `id` is its node, if messages name it."""
    *owners, bare = re.split(r"\.|::|#", name.strip().removesuffix("()"))
    called = col("name").eq(bare) | col("name").str.ends_with(f"::{bare}")
    edits = snapshot.table(Functions).filter(called)
    edits = edits.join(snapshot.table(Files).select("path", file="id"), on="file")
    if owners:
        owner = rf"(?i)(^|/|::){pl.escape_regex(owners[-1])}"
        place = col("name") + "/" + col("path")
        inside = edits.filter(place.str.contains(rf"{owner}(\.\w+$|::)"))
        edits = inside if inside.height else edits.filter(place.str.contains(f"{owner}/"))
    commits = commit_table(snapshot).filter(among("id", edits["commit"]))
    if commits.is_empty():
        return None
    main = on_main(commits) if on_main(commits).height else commits
    first, last = outcomes(snapshot, main.head(1)).row(0, named=True), main["id"][-1]
    edits = edits.join(main, left_on="commit", right_on="id").sort("seq", "file")
    files = edits.group_by("file", maintain_order=True).agg(
        commits=col("commit").n_unique(), first=col("commit").first(), last=col("commit").last()
    )
    lines = {
        "First seen": (f"{dated(snapshot, first['id'])}: {first['subject']}", first["id"]),
        "By": pointer(snapshot, first["author"]),
        "First shipped": pointer(snapshot, first["shipped"]),
        "Last edited": (dated(snapshot, last), last),
        "Commits": total(commits),
        "Evidence": "diffs to functions of this name; whether it still exists is not known",
    }
    sections = filled(
        Section("Files", named(snapshot, files, "file", "first", "last")),
        commit_list(snapshot, commits),
        commit_list(snapshot, commits_naming(snapshot, id), "Commits that name it"),
    )
    return Report(f"Function {name}", facts(lines), sections)
