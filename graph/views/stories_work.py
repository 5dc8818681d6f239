"""The stories of work done: a ticket, a change and a commit."""

from dataclasses import dataclass

import polars as pl
from polars import col

from ..report import Report, Section
from ..snapshot import Snapshot
from ..table import among
from .analyses import tickets_of
from .scope import commit_table, count, label, named, ticket_ties
from .sections import (
    branches,
    change_list,
    dated,
    facts,
    fates,
    filled,
    link_list,
    period,
    pointer,
    row_of,
    symbol_list,
    tally,
    touched_files,
    with_ports,
)

__all__ = ["Message", "change_story", "commit_story", "message", "ticket_story"]

_LONGEST_MESSAGE = 5000
_TARGETS_FOLLOWED = 3


@dataclass(frozen=True)
class Message:
    """`spans` has the start, end, kind, name and target of what `text` names, in order."""

    text: str
    spans: pl.DataFrame


def message(snapshot: Snapshot, commit: str) -> Message:
    """A commit's whole message. Of two spans that overlap, the first or longer one stays."""
    text = snapshot.table("messages").filter(commit=commit)["message"].first()
    spans = snapshot.table("mentions").filter(commit=commit).drop_nulls(["start", "end"])
    spans = spans.sort("start", -col("end"), "target")
    spans = spans.filter(col("start") >= col("end").cum_max().shift(fill_value=0))
    return Message(str(text or ""), spans.select("start", "end", "kind", "name", "target"))


def ticket_story(snapshot: Snapshot, id: str, name: str) -> Report:
    ticket = row_of(snapshot, "tickets", id)
    own = commit_table(snapshot).filter(
        among("id", ticket_ties(snapshot).filter(ticket=id)["commit"])
    )
    merges = own.filter(col("merge") & ~col("merge").all())
    commits = with_ports(snapshot, own.filter(~among("id", merges["id"])))
    changes = fates(snapshot, commits)
    names = named(snapshot, changes, "shipped", "author")
    work = f"{count(changes.height, 'change')} in {count(commits.height, 'commit')}"
    lines = {
        "Work": (work, None, ticket["url"]),
        "Merged by": merges.height and (dated(snapshot, merges["id"][-1]), merges["id"][-1]),
        "Catch-all": ticket["catch_all"] and "unrelated work names it, so rankings leave it out",
        "Reverted": _reverted(snapshot, changes),
        "Main line": tally(changes["state"]),
        "First shipped": tally(names["shipped"]),
        "By": tally(names["author"]),
        "Period": period(changes),
    }
    return Report(
        f"Ticket {name}",
        facts(lines),
        filled(
            change_list(snapshot, changes),
            link_list(snapshot, commits),
            branches(snapshot, commits),
            symbol_list(snapshot, commits),
            Section("Files", touched_files(snapshot, commits)),
            Section(
                "Related tickets", tickets_of(snapshot, commits).filter(col("ticket_id") != id)
            ),
        ),
    )


def _reverted(snapshot: Snapshot, changes: pl.DataFrame, most: int = 5) -> str:
    """A line for each of the last changes that were taken out: by what, and whether it is back."""
    links = snapshot.table("links").sort("commit")
    reverts, relands = (links.filter(relation=relation) for relation in ("reverts", "relands"))
    lost = changes.filter(among("id", reverts["target"]), ~among("id", reverts["commit"]))
    lines = [f"{lost.height - most:,} earlier, and"] * (lost.height > most)
    for id in lost["id"].tail(most):
        out, back = (
            ", ".join(named(snapshot, rows.filter(target=id), "commit")["commit"].head(most))
            for rows in (reverts, relands)
        )
        lines.append(f"{label(snapshot, id)}, by {out}" + f"; back in {back}" * bool(back))
    return "\n".join(lines)


def change_story(snapshot: Snapshot, id: str, name: str) -> Report:
    commits = commit_table(snapshot).filter(change=id)
    lead = fates(snapshot, commits).row(0, named=True)
    # Only the parts of a split changelist share a branch: other commits repeat the same work.
    parts = commits.filter(col("main").eq_missing(lead["main"]))
    files = _files(snapshot, parts)
    lines = {
        "Subject": lead["subject"],
        "Work": f"{count(commits.height, 'commit')} to {count(files['file'].n_unique(), 'file')}",
        "Author": pointer(snapshot, lead["author"]),
        "Period": period(commits),
        **_fate(snapshot, lead),
    }
    title = f"Changelist {lead['changelist']}" if lead["changelist"] else f"Change {name}"
    tickets = Section("Tickets", tickets_of(snapshot, commits).drop("changes"))
    sections = [Section("Files", files), *_spread(snapshot, commits), tickets]
    return Report(title, facts(lines), filled(*sections, symbol_list(snapshot, commits)))


def commit_story(snapshot: Snapshot, id: str, name: str) -> Report:
    commit = commit_table(snapshot).filter(id=id)
    row, members = fates(snapshot, commit).row(0, named=True), with_ports(snapshot, commit)
    links = snapshot.table("links").filter(commit=id, relation="reverts")
    undone = commit_table(snapshot).filter(among("id", links["target"])).head(_TARGETS_FOLLOWED)
    forge = snapshot.table("sources").filter(col("id").eq_missing(row["repository"]))["url"].first()
    parents = named(snapshot, snapshot.table("parents").filter(commit=id), "parent")
    told, author = message(snapshot, id), pointer(snapshot, row["author"])
    rest = len(told.text) - _LONGEST_MESSAGE
    lines = {
        "Subject": row["subject"],
        "Sha": row["sha"] and (row["sha"], None, forge and f"{forge}/commit/{row['sha']}"),
        "Author": author,
        "Recorded as": author
        and author[0] not in (row["recorded_author"] or "")
        and row["recorded_author"],
        "Committed": period(commit),
        "Kind": ", ".join(dict.fromkeys(filter(None, [row["kind"], row["noise"]]))),
        **_fate(snapshot, row),
        "Parents": parents.height and (", ".join(parents["parent"]), parents["parent_id"][0]),
        "Message": told.text[:_LONGEST_MESSAGE].strip()
        + f"\n[{rest:,} more characters]" * (rest > 0),
    }
    roles = snapshot.table("roles").filter(col("role") != "author", commit=id)
    roles = roles.select("person", "role").unique().sort("role", "person")
    others = told.spans.filter(~among("kind", ["person", "flag", "api", "depot"]))
    others = others.select(name="target", kind="kind").drop_nulls().unique(maintain_order=True)
    return Report(
        f"Commit {name}",
        facts(lines),
        filled(
            Section("Files", _files(snapshot, commit).drop("commit", "commit_id")),
            symbol_list(snapshot, commit),
            *(
                branches(
                    snapshot, one, f"What it reverts, {label(snapshot, one['id'][0])}, by branch"
                )
                for one in undone.iter_slices(1)
            ),
            *_spread(snapshot, members),
            Section("Names", named(snapshot, others, "name")),
            Section("People", named(snapshot, roles, "person")),
        ),
    )


def _fate(snapshot: Snapshot, change: dict) -> dict[str, object]:
    """The facts about one row of `fates`."""
    port = f", as {label(snapshot, change['shipped_as'])}" if change["shipped_as"] else ""
    lines: dict[str, object] = {}
    links = snapshot.table("links").sort("commit", "target")
    for title, end, other, relation in [
        ("Reverts", "commit", "target", "reverts"),
        ("Re-lands", "commit", "target", "relands"),
        ("Reverted by", "target", "commit", "reverts"),
        ("Re-landed by", "target", "commit", "relands"),
    ]:
        ids = links.filter(col(end) == change["id"], relation=relation)[other]
        ids = ids.filter(ids.is_in(commit_table(snapshot)["id"].implode()))
        lines[title] = len(ids) and (", ".join(dated(snapshot, id) for id in ids), ids[0])
    return lines | {
        "Main line": change["state"],
        "First shipped": pointer(snapshot, change["shipped"], "{}" + port),
        "Changelist": change["changelist"],
        "Change-Id": change["change_id"],
    }


def _spread(snapshot: Snapshot, commits: pl.DataFrame) -> list[Section]:
    """One change's commits, what acts on them, and the branches that have it."""
    rows = commits.filter(commits.height > 1).select(
        date="committed",
        commit="id",
        main_line="main",
        release="release",
        matched_by="change_key",
        files="files",
        subject="subject",
    )
    same = Section("Commits of this change", named(snapshot, rows, "commit", "release"))
    return [same, link_list(snapshot, commits), branches(snapshot, commits)]


def _files(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """What some commits touch: each file by its name today, and its path then if that differs."""
    touches = snapshot.table("touches").filter(among("seq", commits["seq"]))
    files = snapshot.table("files").select("exists", file="id", now="path")
    rows = (
        touches.join(files, on="file")
        .sort("seq", "now")
        .select(
            "commit",
            "file",
            "status",
            "added",
            "deleted",
            gone=pl.when(~col("exists")).then(True),
            path_then=pl.when(col("path") != col("now")).then("path"),
        )
    )
    return named(snapshot, rows, "commit", "file")
