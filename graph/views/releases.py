"""A comparison in words: release notes, or a backport gap."""

from collections.abc import Sequence

import polars as pl
from polars import col

from ..model import Evidence, Kind
from ..report import Report, Section
from ..repository import Repositories
from ..schema import Commits, Refs
from ..snapshot import Snapshot
from .analyses import tickets_of, touched_files
from .comparisons.api_wording import api_facts, api_section
from .comparisons.commits import Comparison, Ports, comparison
from .comparisons.fixes import gap_facts, gap_sections
from .comparisons.notes import release_notes
from .comparisons.notes_wording import word_notes
from .comparisons.symbols import SymbolChanges
from .wording import count, facts, filled, named, tally

__all__ = ["compare", "word_comparison"]

_FILES_LISTED = 20


def compare(
    snapshot: Snapshot,
    old: str,
    new: str,
    *,
    repository: str | None = None,
    paths: Sequence[str] = (),
    kinds: Sequence[str] = (),
    repositories: Repositories = lambda source: None,
) -> Report:
    """The changes in `new` that `old` lacks. A change that `old` has as a port is not lacking."""
    gap = comparison(
        snapshot,
        old,
        new,
        repository=repository,
        paths=paths,
        kinds=kinds,
        repositories=repositories,
    )
    return word_comparison(snapshot, gap)


def word_comparison(snapshot: Snapshot, gap: Comparison) -> Report:
    """The report of a comparison. Between releases, its `document` is the release notes."""
    old, files = gap.old, touched_files(snapshot, gap.commits)
    files_title = "Most changed files" if files.height > _FILES_LISTED else "Files"
    between_releases = _is_release(snapshot, gap.old_id) and _is_release(snapshot, gap.new_id)
    # From a release to a branch that goes on from it, these are the notes of the next one.
    publishable = between_releases or (_is_release(snapshot, gap.old_id) and not gap.behind)
    # The fixes to backport come first, unless both sides are releases.
    fixes = gap_sections(snapshot, gap.fixes, old)
    return Report(
        f"From {old} to {gap.new}",
        facts(_summary(snapshot, gap, files.height, tickets_of(snapshot, gap.commits).height)),
        filled(
            *([] if between_releases else fixes),
            Section("Breaking changes", _breaking(snapshot, gap.commits)),
            Section("Breaking in other packages", _breaking(snapshot, gap.breaking_elsewhere)),
            Section("Flags", _symbols(snapshot, gap.symbols).drop("kind")),
            api_section(snapshot, gap),
            Section("Changes, by ticket", _by_ticket(snapshot, gap.commits)),
            *(fixes if between_releases else []),
            Section("Made and reverted", _by_ticket(snapshot, gap.cancelled)),
            Section(
                f"Ported to {old}, but reverted there",
                _ports(snapshot, gap.reverted_ports),
                key="reverted_ports",
            ),
            Section(f"Already in {old}", _ports(snapshot, gap.ported), key="ported"),
            Section("Claimed by messages, not seen in code", _symbols(snapshot, gap.claims)),
            Section(files_title, files.head(_FILES_LISTED), key="files"),
        ),
        document=word_notes(snapshot, release_notes(snapshot, gap)) if publishable else None,
    )


def _is_release(snapshot: Snapshot, id: str) -> bool:
    return not snapshot.table(Refs).filter(id=id, kind=Kind.RELEASE).is_empty()


def _breaking(snapshot: Snapshot, commits: Commits) -> pl.DataFrame:
    """The breaking changes. Those that their authors marked come first."""
    rows = commits.filter("breaking").sort(col("breaking_evidence") == Evidence.CODE, "seq")
    rows = rows.select(
        commit="id", evidence="breaking_evidence", subject="subject", note="upgrade_note"
    )
    return named(snapshot, rows, "commit")


def _summary(snapshot: Snapshot, gap: Comparison, files: int, tickets: int) -> dict[str, object]:
    old, new, undone = gap.old, gap.new, gap.reverted_ports.height
    lines: dict[str, object] = {
        "Answer": f"{count(gap.missing, 'commit')} in {new} that {old} lacks"
    }
    if gap.same_commit:
        lines["Answer"] = f"Nothing: {old} and {new} are one commit"
    lines["Only in"], lines["Only of kind"] = ", ".join(gap.paths), ", ".join(gap.kinds)
    if gap.package:
        left_out = f", leaving out {count(gap.other_packages, 'commit')} outside it"
        lines["Package"] = gap.package + (left_out if gap.other_packages else "")
    if undone:
        lines["Never there"] = f"{gap.missing - undone:,}; {old} had {undone:,} more, but reverted"
    if gap.cancelled.height:
        lines["Cancel out"] = f"{gap.cancelled.height:,}, made and reverted in {new}"
    if gap.commits.height:
        net = f"{count(gap.commits['change'].n_unique(), 'change')} to {count(files, 'file')}"
        lines["Net"] = f"{net}, for {count(tickets, 'ticket')}" if tickets else net
        lines["Kinds"] = tally(gap.commits["kind"].fill_null("other"), most=10)
        if guessed := gap.commits["kind_guessed"].sum():
            lines["Kinds"] = f"{lines['Kinds']}; {guessed:,} of these guessed"
        if breaking := gap.commits["breaking"].sum():
            marked = gap.commits.filter(col("breaking_evidence") != Evidence.CODE).height
            lines["Breaking"] = f"{count(int(breaking), 'commit')}, {marked:,} marked by authors"
    if "Breaking" not in lines and (broken := gap.apis.changes.filter("breaks").height):
        lines["Breaking"] = f"no commit says so, but callers of {count(broken, 'API')} must change"
    lines |= gap_facts(snapshot, gap.fixes, old)
    lines |= api_facts(gap.apis)
    extras = []
    if gap.ported.height:
        extras.append(f"{count(gap.ported.height, 'commit')} that {old} has as ports")
    if gap.merges:
        extras.append(count(gap.merges, "merge"))
    if extras and gap.other_packages:
        extras.append(f"{gap.other_packages:,} outside {gap.package}")
    if extras and not (gap.paths or gap.kinds):
        listed = gap.missing + gap.ported.height + gap.merges + gap.other_packages
        lines["Git lists"] = f"{listed:,}, with {' and '.join(extras)}"
    if gap.behind:
        lines["The other way"] = f"{count(gap.behind, 'commit')} in {old} that {new} lacks"
    return lines


def _by_ticket(snapshot: Snapshot, commits: Commits) -> pl.DataFrame:
    rows = commits.sort(col("ticket").is_null(), col("seq").min().over("ticket"), "seq")
    rows = rows.select(
        "ticket",
        commit="id",
        date="committed",
        kind="kind",
        kind_guessed=pl.when("kind_guessed").then(True),
        author="author",
        subject="subject",
    )
    return named(snapshot, rows, "ticket", "commit", "author")


def _ports(snapshot: Snapshot, ports: Ports) -> pl.DataFrame:
    rows = ports.select(commit="id", there_as="twin", matched_by="matched_by", subject="subject")
    return named(snapshot, rows, "commit", "there_as")


def _symbols(snapshot: Snapshot, changes: SymbolChanges) -> pl.DataFrame:
    return named(snapshot, changes.rename({"symbol": "name"}), "name", "to", "commit")
