"""Release notes in words, ready to publish."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from ...document import Chapter, Document, Item, Line, Span, Style, code, listed
from ...model import CommitKind, Difference
from ...snapshot import Snapshot
from ..wording import count, named
from .api_wording import breaking_lines
from .notes import Entry, Reference, ReleaseNotes

__all__ = ["word_notes"]

_BREAKING, _DEPRECATIONS = "Breaking changes", "Deprecations and removals"
_LISTED = {
    CommitKind.DEPRECATION: _DEPRECATIONS,
    CommitKind.FEATURE: "Features",
    CommitKind.FIX: "Fixes",
    CommitKind.PERFORMANCE: "Performance",
    CommitKind.REVERT: "Reverts",
    CommitKind.DOCS: "Documentation",
    CommitKind.REFACTOR: "Refactoring",
    None: "Other changes",
}
# These are only counted, unless they are asked for: the heading, and what one is called.
_COUNTED = {
    CommitKind.DEPENDENCY: ("Dependencies", "dependency update"),
    CommitKind.BUILD: ("Build", "build change"),
    CommitKind.TEST: ("Tests", "test change"),
    CommitKind.CHORE: ("Chores", "chore"),
    CommitKind.VERSION_BUMP: ("Versions", "version bump"),
}
_MOST_REFERENCES = 4  # tickets, and commits, on one line
_MOST_TITLES = 4  # of one ticket's commits
_MOST_NAMES = 30  # of new flags, and of new APIs
_CODE = re.compile(r"(?<!`)(`{1,2})([^`]+)\1(?!`)")
_DEPRECATES = re.compile(
    r"(?:^|\band )(?:soft[- ])?deprecate\b|^(?:drop|remove)\w* (?:support for|deprecated) ",
    re.IGNORECASE,
)
_ADVISORY = re.compile(r"\b(?:CVE-\d{4}-\d+|GHSA(?:-\w{4}){3})\b")


def word_notes(snapshot: Snapshot, notes: ReleaseNotes) -> Document:
    by_heading: dict[str | None, list[Entry]] = {}
    for entry in notes.entries:
        by_heading.setdefault(_heading(entry, notes.kinds), []).append(entry)

    def chapter(heading: str) -> Chapter:
        entries = sorted(by_heading.get(heading, []), key=lambda e: (e.scope or "").lower())
        return Chapter(heading, [_item(entry) for entry in _without_repeats(entries)])

    typed = pl.concat_str("program", "symbol", separator=" ", ignore_nulls=True)
    flags = named(snapshot, notes.symbols, "symbol", "to").with_columns(symbol=typed).to_dicts()
    upgrading = [*breaking_lines(snapshot, notes.apis), *_upgrade_facts(flags)]
    additions = {
        "flag": [row["symbol"] for row in flags if row["what"] == Difference.ADDED],
        "API": notes.apis.filter(what=Difference.ADDED)["name"].to_list(),
    }
    chapters = [
        chapter(_BREAKING),
        Chapter("Upgrading", [Item(line) for line in upgrading]),
        chapter("Security"),
        chapter(_DEPRECATIONS),
        Chapter("New flags and APIs", _additions(additions)),
        *(chapter(heading) for heading in _LISTED.values() if heading != _DEPRECATIONS),
        *(chapter(heading) for heading, _ in _COUNTED.values()),
        Chapter("Breaking in other packages", list(map(_item, notes.breaking_elsewhere))),
        Chapter("Maintenance", paragraphs=_counts(by_heading.get(None, []))),
        Chapter("Contributors", paragraphs=_thanks(notes)),
    ]
    title = f"{notes.new} ({notes.date})" if notes.date else notes.new
    paragraphs = [_opening(notes), *_guesses(notes.entries)]
    return Document(title, paragraphs, [c for c in chapters if c.items or c.paragraphs])


def _heading(entry: Entry, asked_for: Sequence[str]) -> str | None:
    """Where an entry is listed, or None if it is only counted."""
    if entry.breaking:
        return _BREAKING
    if _ADVISORY.search(" ".join([entry.title, *(ticket.name for ticket in entry.tickets)])):
        return "Security"
    if _DEPRECATES.search(entry.title) and entry.kind != CommitKind.DOCS:
        return _DEPRECATIONS
    if entry.kind and entry.kind in _COUNTED:
        return _COUNTED[entry.kind][0] if asked_for else None
    return _LISTED.get(entry.kind, _LISTED[None])


def _without_repeats(entries: list[Entry]) -> list[Entry]:
    """Entries that read the same, such as a bot's weekly update, share a line."""
    lines: dict[object, Entry] = {}
    for entry in entries:
        key = (entry.scope, entry.title.replace("`", "").lower(), entry.further_titles)
        first = lines.setdefault(key, entry)
        if first is not entry:
            lines[key] = replace(
                first,
                upgrade_notes=tuple(dict.fromkeys(first.upgrade_notes + entry.upgrade_notes)),
                tickets=tuple(dict.fromkeys(first.tickets + entry.tickets)),
                commits=_commits(first) + _commits(entry),
                merge=None,
            )
    return list(lines.values())


def _commits(entry: Entry) -> tuple[Reference, ...]:
    return (entry.merge,) if entry.merge else entry.commits


def _opening(notes: ReleaseNotes) -> Line:
    opening = "Changes" if notes.entries else "No changes"
    limits = f", in {', '.join(notes.paths)}" if notes.paths else ""
    if notes.kinds:
        limits += f", of the kind {' or '.join(notes.kinds)}"
    return [Span(f"{opening} since {notes.old}", url=notes.url), Span(f"{limits}.")]


def _guesses(entries: Sequence[Entry]) -> list[Line]:
    guessed = sum(entry.kind_guessed and not entry.breaking for entry in entries)
    text = f"The kind of {count(guessed, 'change')} is a guess, since the commits do not state it."
    return [[Span(text)]] if guessed else []


def _item(entry: Entry) -> Item:
    line = [Span(f"{entry.scope}:", Style.STRONG), Span(" ")] if entry.scope else []
    titles = [entry.title, *entry.further_titles]
    line += _prose("; ".join(map(_capitalised, titles[:_MOST_TITLES])))
    if len(titles) > _MOST_TITLES:
        line.append(Span(f"; and {len(titles) - _MOST_TITLES} more"))
    commits = _commits(entry)
    references = [*entry.tickets[:_MOST_REFERENCES], *commits[:_MOST_REFERENCES]]
    line += [Span(" ("), *listed([Span(r.name, url=r.url) for r in references])]
    if more := len(entry.tickets) + len(commits) - len(references):
        line.append(Span(f" and {more} more"))
    return Item([*line, Span(")")], [_prose(note) for note in entry.upgrade_notes])


def _capitalised(title: str) -> str:
    """A first word that may be a name in code stays as it is."""
    return title[0].upper() + title[1:] if re.match(r"[a-z']+ ", title) else title


def _prose(text: str) -> Line:
    """What its author put in backquotes is code."""
    line, done = [], 0
    for quoted in _CODE.finditer(text):
        line += [Span(text[done : quoted.start()]), code(quoted[2])]
        done = quoted.end()
    return [*line, Span(text[done:])]


def _upgrade_facts(flags: list[dict[str, Any]]) -> list[Line]:
    """Every difference in flags but the additions."""
    lines = []
    if removed := [code(row["symbol"]) for row in flags if row["what"] == Difference.REMOVED]:
        lines.append([Span(f"Removed {count(len(removed), 'flag')}: "), *listed(removed)])
    others = (row for row in flags if row["what"] not in (Difference.ADDED, Difference.REMOVED))
    return [*lines, *map(_difference, others)]


def _difference(row: dict[str, Any]) -> Line:
    name, before, after = code(row["symbol"]), row["before"], row["after"]
    if row["what"] == Difference.RENAMED:
        return (
            [name, Span(" is now "), code(row["to"])] if row["to"] else [name, Span(" is renamed")]
        )
    line = [name, Span(" now defaults to "), code(after)]
    return [*line, Span(" (was "), code(before), Span(")")] if before else line


def _additions(added: dict[str, list[str]]) -> list[Item]:
    return [
        Item([Span(f"{count(len(names), noun)}: "), *listed([*map(code, names)], _MOST_NAMES)])
        for noun, names in added.items()
        if names
    ]


def _counts(entries: list[Entry]) -> list[Line]:
    sizes = Counter(entry.kind for entry in entries)
    parts = [count(sizes[kind], noun) for kind, (_, noun) in _COUNTED.items() if sizes[kind]]
    return [[Span(f"Not listed: {', '.join(parts)}.")]] if parts else []


def _thanks(notes: ReleaseNotes) -> list[Line]:
    everyone = [person.name for person in notes.contributors]
    newcomers = [person.name for person in notes.contributors if person.first_time]
    openings = (("Thanks to", everyone), ("First contributions:", newcomers))
    return [[Span(f"{opening} {', '.join(names)}.")] for opening, names in openings if names]
