"""The facts and tables that several stories share. Each describes some rows of `commits`."""

import polars as pl
from polars import col

from ...model import Relation, State
from ...report import Section
from ...schema import Corrections, Events, Links, Mentions, Symbols
from ...snapshot import Snapshot
from ...table import among
from ..analyses import bus_factor
from ..presence import Outcomes, branch_states, outcomes
from ..scope import commit_table, on_main
from ..subjects.owners import NOBODY
from ..wording import count, first_few, named

__all__ = [
    "author_list", "branches", "change_list", "commit_list", "later_fixes", "link_list",
    "owner_facts", "symbol_list", "total",
]  # fmt: skip

_ABSENT_NAMED = 20


def change_list(snapshot: Snapshot, changes: Outcomes, title: str = "Changes") -> Section:
    rows = changes.select(
        date="committed",
        commit="id",
        author="author",
        main_line="state",
        shipped="shipped",
        shipped_as="shipped_as",
        subject="subject",
    )
    return Section(title, named(snapshot, rows, "commit", "author", "shipped", "shipped_as"))


def commit_list(snapshot: Snapshot, commits: pl.DataFrame, title: str = "Commits") -> Section:
    """Those of the main line, newest first, and then the changes that it lacks."""
    shown = "id", "committed", "author", "changelist", "noise", "subject", "main", "change"
    main, others = on_main(commits[shown]), commits[shown].filter(~col("main"))
    ported = main.filter(among("change", others["change"]))["change"]
    others = others.filter(~among("change", ported))
    others = others.unique("change", keep="first", maintain_order=True)
    rows = pl.concat([main.reverse(), others.reverse()]).select(
        date="committed",
        commit="id",
        author="author",
        changelist="changelist",
        note=pl.when(~col("main")).then(pl.lit("branch only")).otherwise("noise"),
        subject="subject",
    )
    return Section(title, named(snapshot, rows, "commit", "author"))


def link_list(snapshot: Snapshot, commits: pl.DataFrame) -> Section:
    """What these commits revert, re-land or fix, and what does so to them."""
    links = snapshot.table(Links).filter(
        ~among("relation", [Relation.CHERRY_PICKS, Relation.INCLUDES]),
        among("commit", commits["id"]) | among("target", commits["id"]),
    )
    rows = links.join(commit_table(snapshot), left_on="commit", right_on="id")
    rows = rows.filter(col("main").eq_missing(col("main").max().over("change")))
    rows = rows.sort("seq", "target").select(
        date="committed",
        commit="commit",
        relation="relation",
        target="target",
        found_by="key",
        subject="subject",
    )
    return Section("Reverts, re-lands and fixes", named(snapshot, rows, "commit", "target"))


def later_fixes(snapshot: Snapshot, commits: pl.DataFrame) -> Section:
    """The fixes of bugs that these commits brought, as authors state or as lines suggest."""
    found = snapshot.table(Corrections).filter(among("origin", commits["id"]))
    fixes = commit_table(snapshot).join(found, left_on="id", right_on="fix")
    evidence = fixes.group_by("change").agg(col("stated", "probability").max())
    chance = (col("probability") * 100).floor().clip(1, 99).cast(pl.Int32)
    basis = (
        pl.when("stated", probability=1).then(pl.lit("stated"))
        .when("stated").then(pl.lit("stated of the work that it is part of"))
        .otherwise(pl.format("a guess, {}%", chance))
    )  # fmt: skip
    rows = outcomes(snapshot, fixes).join(evidence, on="change", maintain_order="left")
    rows = rows.select(
        date="committed", fix="id", basis=basis, shipped="shipped", subject="subject"
    )
    return Section(
        "Fixes that lead back to it", named(snapshot, rows, "fix", "shipped"), key="later_fixes"
    )


def branches(
    snapshot: Snapshot, commits: pl.DataFrame, title: str = "Branches", key: str = ""
) -> Section:
    """The net state of these commits' changes on the main line and the release branches.

    Other branches are only counted, unless they alone have had any of the changes.
    """
    states = branch_states(snapshot, commits)
    ever = (col("state") != State.ABSENT).any().over("branch")
    lasting = col("main") | col("maintained")
    had = states.filter(ever, lasting | ~(ever & lasting).any())
    if states["change"].n_unique() == 1:
        table = named(snapshot, had.select("branch", "state", "commit"), "branch", "commit")
    else:
        counts = {str(state): col("state").eq(state).sum().replace(0, None) for state in State}
        table = named(snapshot, had.group_by("branch", maintain_order=True).agg(**counts), "branch")
    absent = states.filter(lasting, ~ever).select("branch").unique(maintain_order=True)
    folded = states.filter(ever)["branch"].n_unique() - table.height
    notes = []
    if names := named(snapshot, absent, "branch")["branch"].to_list():
        notes.append(f"Absent from {first_few(names, _ABSENT_NAMED, 'older')}.")
    if folded:
        notes.append(f"Not shown: {count(folded, 'other branch', 'other branches')} with it.")
    return Section(title, table, " ".join(notes), key=key)


def symbol_list(snapshot: Snapshot, commits: pl.DataFrame) -> Section:
    """The flags and APIs that these commits change or name."""
    action = col("action").str.replace("-(from|to)$", "")
    own = among("commit", commits["id"])
    events = snapshot.table(Events).filter(own).select("commit", node="symbol", relation=action)
    mentions = snapshot.table(Mentions, "commit", "target").filter(own)
    mentions = mentions.select("commit", node="target", relation=pl.lit("mentions"))
    ties = pl.concat([events, mentions])
    symbols = snapshot.table(Symbols).select("kind", "exists", "default", node="id")
    rows = ties.join(symbols, on="node").group_by("node", "kind", "exists", "default")
    rows = rows.agg(what=col("relation").unique().sort().str.join(", "))
    rows = rows.sort(col("what") == "mentions", "node").select(
        name="node", kind="kind", what="what", exists_now="exists", default_now="default"
    )
    return Section("Flags and APIs", named(snapshot, rows, "name"))


def author_list(people: pl.DataFrame, commits: pl.DataFrame) -> pl.DataFrame:
    """Add to the rows of `analyses.authors` how many of all these commits each person wrote."""
    totals = commits.group_by(person_id="author").len("commits")
    rows = people.join(totals, on="person_id", how="left", maintain_order="left")
    return rows.select(
        "person",
        "person_id",
        col("commits").fill_null(0),
        "changes",
        "share",
        "first",
        "last",
        "active",
    )


def owner_facts(people: pl.DataFrame) -> dict[str, object]:
    """The owner, the top author and the bus factor, from the rows of `analyses.authors`."""
    if people.is_empty():
        return {}
    top = people.row(0, named=True)
    whole, known = round(top["changes"] / top["share"]), people["changes"].sum()
    factor = people.select(bus_factor(col("changes"), pl.lit(whole))).item()
    if factor is None:
        return {"Top author": f"unknown: only {known:,} of {whole:,} changes name their author"}

    def first(rows: pl.DataFrame) -> tuple[str, str]:
        name, id, share = rows["person", "person_id", "share"].row(0)
        return f"{name}, {share:.0%} of the changes", id

    active = people.filter("active")
    return {
        "Owner": first(active) if active.height else NOBODY,
        "Top author": first(people),
        "Bus factor": f"{factor}, of {count(people.height, 'author')}",
        "No known author": known < whole and f"{whole - known:,} of {whole:,} changes",
    }


def total(commits: pl.DataFrame) -> str:
    main = on_main(commits.select("main")).height
    more = commits.height - main
    return f"{main:,} on the main line, {more:,} more on other branches" if more else f"{main:,}"
