"""The facts and tables that several stories share. Each describes some rows of `commits`."""

from typing import Any

import polars as pl
from polars import col

from ..report import Fact, Section
from ..snapshot import Snapshot
from ..table import among
from .analyses import authors, bus_factor
from .presence import STATES, first_release, in_refs, refs
from .scope import commit_table, count, involvement, label, named, ranked

__all__ = [
    "author_list",
    "branches",
    "change_list",
    "commit_list",
    "dated",
    "facts",
    "fates",
    "filled",
    "involving",
    "link_list",
    "on_main",
    "owner_facts",
    "period",
    "pointer",
    "row_of",
    "symbol_list",
    "tally",
    "total",
    "touched_files",
    "with_ports",
]


def filled(*sections: Section) -> list[Section]:
    return [section for section in sections if section.rows.height]


def facts(lines: dict[str, object]) -> list[Fact]:
    """The lines that have something to say. A pair is a text and the node that it names."""
    return [
        Fact(name, *value) if isinstance(value, tuple) else Fact(name, str(value))
        for name, value in lines.items()
        if value
    ]


def pointer(snapshot: Snapshot, id: str | None, text: str = "{}") -> tuple[str, str] | None:
    """A line for `facts`, with the node's label in `text`."""
    return (text.replace("{}", label(snapshot, id), 1), id) if id else None


def row_of(snapshot: Snapshot, table: str, id: str) -> dict[str, Any]:
    return snapshot.table(table).filter(id=id).row(0, named=True)


def dated(snapshot: Snapshot, commit: str) -> str:
    day = row_of(snapshot, "commits", commit)["committed"]
    return label(snapshot, commit) + (f" ({day:%Y-%m-%d})" if day else "")


def period(commits: pl.DataFrame) -> str:
    days = commits["committed"].drop_nulls().sort()
    return " to ".join(dict.fromkeys(f"{days[at]:%Y-%m-%d}" for at in (0, -1) if len(days)))


def tally(values: pl.Series, *, most: int = 5) -> str:
    """The commonest values, each with its count."""
    counts = values.drop_nulls().rename("value").value_counts()
    counts = counts.sort("count", "value", descending=[True, False])
    parts = [f"{value} ({number:,})" for value, number in counts.head(most).rows()]
    return ", ".join(parts) + f" and {counts.height - most:,} more" * (counts.height > most)


def involving(snapshot: Snapshot, *ids: str, relation: str | None = None) -> pl.DataFrame:
    ties = involvement(snapshot).filter(among("node", ids))
    ties = ties.filter(relation=relation) if relation else ties
    return commit_table(snapshot).filter(among("id", ties["commit"]))


def on_main(commits: pl.DataFrame) -> pl.DataFrame:
    """Without the commits that only other branches have."""
    return commits.filter(col("main").ne_missing(False))


def with_ports(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    return commit_table(snapshot).filter(among("change", commits["change"]))


def fates(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """One of these commits for each change, with what became of the change.

    Adds its `state` on the main line, the first release that it is in effect in (`shipped`), and
    the port that took it there (`shipped_as`).
    """
    presence, tips = in_refs(snapshot), refs(snapshot)
    main = dict(tips.filter("main")["repository", "bit"].rows())
    members = dict(with_ports(snapshot, commits).group_by("change").agg("seq").rows())
    leads = commits.sort("main", "seq", descending=[True, False], nulls_last=True)
    leads = leads.unique("change", keep="first").sort("seq")
    ids, releases, rows = commit_table(snapshot)["id"], tips["id"].to_list(), []
    for change, seq, repository in leads["change", "seq", "repository"].rows():
        seqs, shipped, port = members[change], None, None
        if (bit := first_release(snapshot, presence.in_effect(seqs))) is not None:
            shipped = releases[bit]
            if presence.carrier([seq], bit) is None:
                port = ids[presence.carrier(seqs, bit) or 0]
        state = presence.state(seqs, main[repository]) if repository in main else None
        rows.append((state, shipped, port))
    schema = dict.fromkeys(["state", "shipped", "shipped_as"], pl.String)
    return leads.hstack(pl.DataFrame(rows, schema, orient="row"))


def change_list(snapshot: Snapshot, changes: pl.DataFrame, title: str = "Changes") -> Section:
    """A table of `fates`."""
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
    main = on_main(commits)
    others = commits.filter(~among("change", main["change"]))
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
    links = snapshot.table("links").filter(
        col("relation") != "cherry-picks",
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


def branches(snapshot: Snapshot, commits: pl.DataFrame, title: str = "Branches") -> Section:
    """The net state of these commits' changes on each branch that has had any of them."""
    presence, members = in_refs(snapshot), with_ports(snapshot, commits)
    changes = members.group_by("change").agg("seq")["seq"].to_list()
    ids, rows = commit_table(snapshot)["id"], []
    tips = refs(snapshot).filter(among("repository", members["repository"]), kind="branch")
    for branch, bit in tips.sort("main", "date", "id", descending=True)["id", "bit"].rows():
        states = [presence.state(seqs, bit) for seqs in changes]
        if set(states) == {"absent"}:
            continue
        row: dict[str, object] = {"branch": branch}
        if len(changes) == 1:
            seq = presence.carrier(changes[0], bit)
            row |= {"state": states[0], "commit": None if seq is None else ids[seq]}
        else:
            row |= {state: states.count(state) or None for state in STATES}
        rows.append(row)
    table, lacking = pl.DataFrame(rows, infer_schema_length=None), tips.height - len(rows)
    table = named(snapshot, table, *(name for name in ("branch", "commit") if name in table))
    note = f"Absent from {count(lacking, 'other branch', 'other branches')}." if lacking else ""
    return Section(title, table, note)


def touched_files(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    touches = snapshot.table("touches").join(commits.select("seq", "change"), on="seq")
    files = touches.group_by("file").agg(changes=col("change").n_unique())
    return named(snapshot, files.sort(["changes", "file"], descending=[True, False]), "file")


def symbol_list(snapshot: Snapshot, commits: pl.DataFrame) -> Section:
    """The flags and APIs that these commits change or name."""
    ties = involvement(snapshot).filter(among("commit", commits["id"]))
    symbols = snapshot.table("symbols").select("kind", "exists", "default", node="id")
    rows = ties.join(symbols, on="node").group_by("node", "kind", "exists", "default")
    rows = rows.agg(what=col("relation").unique().sort().str.join(", "))
    rows = rows.sort(col("what") == "mentions", "node").select(
        name="node", kind="kind", what="what", exists_now="exists", default_now="default"
    )
    return Section("Flags and APIs", named(snapshot, rows, "name"))


def author_list(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """Each author's commits of every sort, beside the changes that count in rankings."""
    counted = authors(snapshot, ranked(snapshot, commits))
    totals = commits.group_by(person_id="author").len("commits")
    rows = counted.join(totals, on="person_id", maintain_order="left")
    return rows.select("person", "person_id", "commits", "changes", "share", "first", "last")


def owner_facts(snapshot: Snapshot, commits: pl.DataFrame) -> dict[str, object]:
    people = authors(snapshot, ranked(snapshot, commits))
    if people.is_empty():
        return {}
    top, factor = people.row(0, named=True), people.select(bus_factor(col("changes"))).item()
    return {
        "Top author": (f"{top['person']}, {top['share']:.0%} of the changes", top["person_id"]),
        "Bus factor": f"{factor}, of {count(people.height, 'author')}",
    }


def total(commits: pl.DataFrame) -> str:
    main = on_main(commits).height
    more = commits.height - main
    return f"{main:,} on the main line, {more:,} more on other branches" if more else f"{main:,}"
