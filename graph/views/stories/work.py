"""The stories of work done: a ticket, a change and a commit."""

from dataclasses import dataclass

import polars as pl
from polars import col

from ...model import Kind, Relation, Role, State
from ...report import Report, Section
from ...schema import Files, Links, Mentions, Messages, Parents, Roles, Touches
from ...snapshot import Snapshot
from ...table import among
from ..analyses import tickets_of, touched_files
from ..homes import forge_of
from ..packages import shipping_facts
from ..presence import Arrival, outcomes, with_ports
from ..scope import commit_table
from ..subjects.tickets import Reversal, TicketOutcome, TicketWork, ticket_work
from ..wording import count, dated, facts, filled, label, named, period, pointer, tally
from .sections import branches, change_list, later_fixes, link_list, symbol_list

__all__ = ["Message", "change_story", "commit_story", "message", "ticket_story"]

_LONGEST_MESSAGE = 5000
_TARGETS_FOLLOWED = 3
_PORTS_NAMED = 2
_RELEASES_LISTED = 12


@dataclass(frozen=True)
class Message:
    """`spans` has the start, end, kind, name and target of what `text` names, in order."""

    text: str
    spans: pl.DataFrame


def message(snapshot: Snapshot, commit: str) -> Message:
    """A commit's whole message. Of two spans that overlap, the first or longer one stays."""
    text = snapshot.table(Messages).filter(commit=commit)["message"].first()
    spans = snapshot.table(Mentions).filter(commit=commit).drop_nulls(["start", "end"])
    spans = spans.sort("start", -col("end"), "target")
    spans = spans.filter(col("start") >= col("end").cum_max().shift(fill_value=0))
    return Message(str(text or ""), spans.select("start", "end", "kind", "name", "target"))


def ticket_story(snapshot: Snapshot, id: str, name: str) -> Report:
    work = ticket_work(snapshot, id)
    commits, changes, merged_by = work.commits, work.changes, work.merges["id"].last()
    size = f"{count(changes.height, 'change')} in {count(commits.height, 'commit')}"
    # A port of a whole pull request may hold other tickets' work too.
    commits = commits.filter(among("change", changes["change"]))
    lines = {
        "Outcome": _ticket_outcome(work),
        "Reverted": _reverted(snapshot, work.reversals),
        "First shipped": work.first_release
        and (_arrived(snapshot, work, work.releases[0]), work.first_release),
        "Also shipped": _also_shipped(snapshot, work),
        "Work": (size, None, work.url),
        "Merged by": merged_by and (dated(snapshot, str(merged_by)), merged_by),
        "Catch-all": work.catch_all and "unrelated work names it, so rankings leave it out",
        "Main line": tally(work.efforts["state"]),
        "By": tally(named(snapshot, changes, "author")["author"]),
        "Period": period(changes),
    }
    return Report(
        f"Ticket {name}",
        facts(lines),
        filled(
            change_list(snapshot, changes),
            link_list(snapshot, commits),
            branches(snapshot, work.efforts),
            symbol_list(snapshot, commits),
            Section("Files", touched_files(snapshot, commits)),
            Section(
                "Related tickets", tickets_of(snapshot, commits).filter(col("ticket_id") != id)
            ),
        ),
    )


def _ticket_outcome(work: TicketWork) -> str | None:
    if work.outcome == TicketOutcome.UNKNOWN:
        return None
    if not work.releases:
        where = "its release is unknown" if work.releases_unknown else "in no release"
        return f"{work.outcome}; {where}"
    if work.outcome == TicketOutcome.REVERTED:
        return "reverted, but a release has it"
    waiting = work.efforts.filter(col("shipped").is_null(), state=State.PRESENT).height
    return f"{work.outcome}; released" + (
        f", but for {count(waiting, 'change')}" if waiting else ""
    )


def _arrived(snapshot: Snapshot, work: TicketWork, arrival: Arrival) -> str:
    """The release, with the ports that took the work there and how much of it."""
    text = label(snapshot, arrival.release)
    ports = [id for id in arrival.commits if id not in work.efforts["id"]]
    if 0 < len(ports) <= _PORTS_NAMED:
        text += ", as " + " and ".join(label(snapshot, id) for id in ports)
    standing = work.efforts.filter(col("shipped").is_not_null() | col("state").eq(State.PRESENT))
    if arrival.changes < standing.height:
        text += f" ({arrival.changes:,} of {standing.height:,} changes)"
    return text


def _also_shipped(snapshot: Snapshot, work: TicketWork) -> str:
    later = work.releases[1:]
    lines = [_arrived(snapshot, work, arrival) for arrival in later[:_RELEASES_LISTED]]
    if len(later) > _RELEASES_LISTED:
        lines.append(f"and {len(later) - _RELEASES_LISTED:,} more")
    return "\n".join(lines)


def _reverted(snapshot: Snapshot, reversals: list[Reversal], most: int = 5) -> str:
    """A line for each of the last changes that were taken out: by what, and whether it is back."""

    def listed(commits: list[str]) -> str:
        return ", ".join(label(snapshot, commit) for commit in commits[:most])

    lines = [f"{len(reversals) - most:,} earlier, and"] if len(reversals) > most else []
    for reversal in reversals[-most:]:
        back = f"; back in {listed(reversal.relanded_by)}" if reversal.relanded_by else ""
        lines.append(f"{label(snapshot, reversal.commit)}, by {listed(reversal.reverted_by)}{back}")
    return "\n".join(lines)


def change_story(snapshot: Snapshot, id: str, name: str) -> Report:
    commits = commit_table(snapshot).filter(change=id)
    lead = outcomes(snapshot, commits).row(0, named=True)
    # Only the parts of a split changelist share a branch: other commits repeat the same work.
    parts = commits.filter(col("main").eq_missing(lead["main"]))
    files = _files(snapshot, parts)
    lines = {
        "Subject": lead["subject"],
        "Work": f"{count(commits.height, 'commit')} to {count(files['file'].n_unique(), 'file')}",
        "Author": pointer(snapshot, lead["author"]),
        "Period": period(commits),
        **_outcome(snapshot, lead),
    }
    title = f"Changelist {lead['changelist']}" if lead["changelist"] else f"Change {name}"
    tickets = Section("Tickets", tickets_of(snapshot, commits).drop("changes"))
    sections = [Section("Files", files), *_whereabouts(snapshot, commits), tickets]
    return Report(title, facts(lines), filled(*sections, symbol_list(snapshot, commits)))


def commit_story(snapshot: Snapshot, id: str, name: str) -> Report:
    commit = commit_table(snapshot).filter(id=id)
    row, members = outcomes(snapshot, commit).row(0, named=True), with_ports(snapshot, commit)
    links = snapshot.table(Links).filter(commit=id, relation=Relation.REVERTS)
    undone = commit_table(snapshot).filter(among("id", links["target"])).head(_TARGETS_FOLLOWED)
    forge = forge_of(snapshot, row["repository"])
    parents = snapshot.table(Parents, "seq", "parent").filter(seq=row["seq"])
    parents = named(snapshot, parents, "parent")
    whole, author = message(snapshot, id), pointer(snapshot, row["author"])
    rest = len(whole.text) - _LONGEST_MESSAGE
    lines = {
        "Subject": row["subject"],
        "Sha": row["sha"] and (row["sha"], None, forge.commit(row["sha"])),
        "Author": author,
        "Recorded as": author
        and author[0] not in (row["recorded_author"] or "")
        and row["recorded_author"],
        "Committed": period(commit),
        "Kind": _kind(row),
        **_outcome(snapshot, row),
        "Parents": parents.height and (", ".join(parents["parent"]), parents["parent_id"][0]),
        "Message": whole.text[:_LONGEST_MESSAGE].strip()
        + (f"\n[{rest:,} more characters]" if rest > 0 else ""),
    }
    roles = snapshot.table(Roles).filter(col("role") != Role.AUTHOR, commit=id)
    roles = roles.select("person", "role").unique().sort("role", "person")
    others = whole.spans.filter(~among("kind", [Kind.PERSON, Kind.FLAG, Kind.API]))
    others = others.select(name="target", kind="kind").drop_nulls().unique(maintain_order=True)
    return Report(
        f"Commit {name}",
        facts(lines),
        filled(
            Section("Files", _files(snapshot, commit).drop("commit", "commit_id")),
            symbol_list(snapshot, commit),
            *(
                branches(
                    snapshot,
                    one,
                    f"What it reverts, {label(snapshot, one['id'][0])}, by branch",
                    "target_branches",
                )
                for one in undone.iter_slices(1)
            ),
            *_whereabouts(snapshot, members),
            Section("Names", named(snapshot, others, "name")),
            Section("People", named(snapshot, roles, "person")),
        ),
    )


def _kind(commit: dict) -> str:
    kinds = ", ".join(dict.fromkeys(filter(None, [commit["kind"], commit["noise"]])))
    if commit["kind_guessed"] and commit["kind"] != commit["noise"]:
        return kinds.replace(commit["kind"], f"{commit['kind']} (a guess)", 1)
    return kinds


def _outcome(snapshot: Snapshot, change: dict) -> dict[str, object]:
    """The facts about one row of `Outcomes`."""
    lines: dict[str, object] = {}
    known = commit_table(snapshot)["id"]
    links = snapshot.table(Links).sort("commit", "target")
    for title, end, other, relation in [
        ("Reverts", "commit", "target", Relation.REVERTS),
        ("Partly reverts", "commit", "target", Relation.PARTLY_REVERTS),
        ("Re-lands", "commit", "target", Relation.RELANDS),
        ("Reverted by", "target", "commit", Relation.REVERTS),
        ("Partly reverted by", "target", "commit", Relation.PARTLY_REVERTS),
        ("Re-landed by", "target", "commit", Relation.RELANDS),
    ]:
        ids = links.filter(col(end) == change["id"], relation=relation)[other]
        ids = [id for id in ids if id in known]
        lines[title] = len(ids) and (", ".join(dated(snapshot, id) for id in ids), ids[0])
    return lines | {
        "Main line": change["state"],
        **shipping_facts(snapshot, change["id"]),
        "Changelist": change["changelist"],
        "Change-Id": change["change_id"],
    }


def _whereabouts(snapshot: Snapshot, commits: pl.DataFrame) -> list[Section]:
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
    return [
        same,
        _inclusions(snapshot, commits),
        link_list(snapshot, commits),
        later_fixes(snapshot, commits),
        branches(snapshot, commits),
    ]


def _inclusions(snapshot: Snapshot, commits: pl.DataFrame) -> Section:
    """The ports that include these commits with other work, and what these commits include."""
    links = snapshot.table(Links).filter(
        among("commit", commits["id"]) | among("target", commits["id"]), relation=Relation.INCLUDES
    )
    parts = commit_table(snapshot).filter(among("id", links["target"]))
    parts = parts.filter(~col("merge") | among("id", commits["id"]))
    rows = links.join(parts.select("subject", target="id", part="seq"), on="target")
    rows = rows.join(commit_table(snapshot).select("seq", "release", commit="id"), on="commit")
    rows = rows.sort("seq", "part").select("release", "subject", port="commit", includes="target")
    rows = named(
        snapshot, rows["port", "release", "includes", "subject"], "port", "release", "includes"
    )
    return Section("Ported together", rows)


def _files(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """What some commits touch: each file by its name today, and its path then if that differs."""
    touches = snapshot.table(Touches).filter(among("seq", commits["seq"]))
    files = snapshot.table(Files).select("exists", file="id", now="path")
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
