"""Differences in public APIs, in words."""

from typing import Any

import polars as pl
from polars import col

from ...document import Line, Span, code, listed
from ...model import DeclarationKind, Difference
from ...report import Section
from ...schema import Commits
from ...snapshot import Snapshot
from ..wording import count, first_few, label, named
from .apis import ApiChanges, ApiComparison
from .commits import Comparison

__all__ = ["api_facts", "api_section", "breaking_lines"]

_MOST_FILES = 3
# Release notes give each breaking change a line up to this number, and then each commit one.
_MOST_LINES = 12
_MOST_NAMES = 8  # on one line


def api_facts(apis: ApiComparison) -> dict[str, object]:
    """A comparison's lines on APIs: how many differ, and what could not be told."""
    rows = apis.changes
    sizes = [(rows.filter(what=what).height, what) for what in Difference]
    summary = ", ".join(f"{size:,} {what}" for size, what in sizes if size)
    if types := rows.filter(kind=DeclarationKind.CLASS).height:
        summary += f" ({count(rows.height - types, 'function')} and {count(types, 'type')})"
    if breaking := rows.filter("breaks").height:
        summary += f"; callers of {breaking:,} must change"
    if unsure := rows["breaks"].null_count():
        summary += f"; callers of {unsure:,} may have to change"
    lines: dict[str, object] = {"APIs": summary}
    if not apis.parsed:
        lines["APIs not compared"] = (
            "the repository is gone or lacks the files of these commits. Only what the stored "
            "diffs show is listed, which is no change of signature and not every API"
        )
    elif apis.unread:
        files = first_few(apis.unread, _MOST_FILES)
        lines["APIs not compared"] = (
            f"those of {files}, since one side cannot be parsed, or does not publish its package"
        )
    return lines


def api_section(snapshot: Snapshot, gap: Comparison) -> Section:
    rows = gap.apis.changes.select(
        "name",
        name_id="symbol",
        kind="kind",
        what="what",
        breaks="breaks",
        reason="reason",
        to="to",
        before="before",
        after="after",
        commit="commit",
    )
    note = ""
    if gap.behind and gap.apis.parsed:
        note = f"These differ between the two tips: `removed` may be what only {gap.old} gained."
    return Section("APIs", named(snapshot, rows, "to", "commit"), note)


def breaking_lines(snapshot: Snapshot, changes: ApiChanges) -> list[Line]:
    """What release notes say of the differences that break callers, or may."""
    rows = named(snapshot, changes.filter(col("breaks").ne_missing(False)), "to")
    if rows.height > _MOST_LINES:
        return _by_commit(snapshot, rows)
    removed = [code(name) for name in rows.filter(what=Difference.REMOVED)["name"]]
    lines = [[Span(f"Removed {count(len(removed), 'API')}: "), *listed(removed)]] if removed else []
    others = rows.filter(col("what") != Difference.REMOVED)
    return [*lines, *map(_line, others.iter_rows(named=True))]


def _line(row: dict[str, Any]) -> Line:
    name, before, after = code(row["name"]), row["before"], row["to"] or row["after"]
    if not after:
        return [name, Span(f": {row['reason'] or row['what']}")]
    line = [name, Span(" is now "), _signature(after)]
    if row["what"] == Difference.CHANGED and before:
        line += [Span(" (was "), _signature(before), Span(")")]
    return line


def _signature(overloads: str) -> Span:
    return code(overloads.replace("\n", "; "))


def _by_commit(snapshot: Snapshot, rows: pl.DataFrame) -> list[Line]:
    """The commits that break the most, and then the rest together."""
    sizes = rows.drop_nulls("commit").group_by("commit").len()
    commits = sizes.sort("len", "commit", descending=[True, False])["commit"].head(_MOST_LINES)
    lines = []
    for commit in commits:
        own = snapshot.table(Commits).filter(id=commit).row(0, named=True)
        opening = f"{own['headline'] or own['title']} ({label(snapshot, commit)})"
        lines.append([Span(opening), *_what_it_does(rows.filter(commit=commit))])
    rest = rows.filter(~col("commit").is_in(commits.implode()).fill_null(False))
    if rest.height:
        lines.append([Span("Other work" if lines else "This release"), *_what_it_does(rest)])
    return lines


def _what_it_does(rows: pl.DataFrame) -> Line:
    verbs = {
        Difference.REMOVED: "removes", Difference.RENAMED: "renames", Difference.CHANGED: "changes",
    }  # fmt: skip
    line: list[Span] = []
    for what, verb in verbs.items():
        if names := rows.filter(what=what)["name"].to_list():
            line.append(Span(f"{';' if line else ''} {verb} {count(len(names), 'API')}: "))
            line += listed([code(name) for name in sorted(names, key=len)], _MOST_NAMES)
    return line
