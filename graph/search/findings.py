"""All that a search finds: answers, then the pages of what the text names, then commits."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl
from polars import col

from ..model import Kind
from ..report import Fact, Report, Section
from ..repository import Repositories
from ..snapshot import Snapshot
from ..table import among
from ..views.names.described import described
from ..views.names.lookup import (
    checked_text,
    name_key,
    names_holding,
    names_near,
    nodes_with,
)
from ..views.scope import commit_table
from ..views.wording import label, named
from .answers import Answer, answers_to
from .commits import Ranking, rank_commits
from .names import Extractor
from .offers import Offer, offers_for
from .questions import Question, read_question

__all__ = ["Findings", "search"]

_FIRST = 5  # places at the top, which answers share with the pages of their subjects
_CHOICES = 3  # of a name that is not sure
_TURN = 10  # names that hold the words come first, but after this many, commits have a turn
_KEYWORDS = 3  # a text with more words describes a change, unless it asks
# Whoever names one of these wants it, whatever else the text says.
_EXACT = [Kind.TICKET, Kind.COMMIT, Kind.CHANGE, Kind.CHANGELIST]

_Hit = tuple[str, str | None]  # an id, and the other name by which it was found


@dataclass(frozen=True)
class Findings:
    text: str
    answers: list[Answer]
    matches: pl.DataFrame  # `id`, `kind`, `label` and `detail`, best first
    offers: list[Offer]
    notes: list[str]

    def report(self) -> Report:
        facts, sections = [], []
        for answer in self.answers:
            facts += [Fact("About", answer.title, answer.subject), *answer.facts]
            sections += answer.sections
        rows = self.matches.select("kind", name="label", name_id="id", detail="detail")
        sections.append(Section("Matches", rows, " ".join(self.notes)))
        if self.offers:
            saved = [{"question": offer.title, "command": offer.command} for offer in self.offers]
            sections.append(Section("Saved questions", pl.DataFrame(saved)))
        return Report(f"Search for {self.text}", facts, sections)


def search(
    snapshot: Snapshot,
    text: str,
    *,
    kinds: Sequence[str] = (),
    limit: int | None = 50,
    repositories: Repositories = lambda source: None,
    extractor: Extractor | None = None,
) -> Findings:
    """With `kinds`, only things of those kinds are listed, and nothing is answered."""
    text, key = checked_text(text), name_key(text)
    if not key.split():
        return Findings(text, [], _described(snapshot, [], {}), [], [])
    question = read_question(snapshot, text, extractor)
    answers, notes = answers_to(snapshot, repositories, [] if kinds else question.requests)
    ranking = rank_commits(snapshot, question.topic)
    commits: list[_Hit] = [(id, None) for id in ranking.ids if not kinds or Kind.COMMIT in kinds]
    names = _names_like(snapshot, key, kinds, ranking)
    sooner, later = _pages(snapshot, question, kinds)

    sooner += [(answer.subject, None) for answer in answers if (answer.subject, None) not in sooner]
    leads = {id: why for answer in answers for id, why in answer.leads.items()}
    hits = _in_order([(id, None) for id in leads], names, sooner, later, commits, limit)
    details = {answer.subject: answer.summary for answer in reversed(answers) if answer.facts}
    details |= leads
    if question.wants_dates:
        details |= _dates(snapshot, ranking.ids[:_TURN])
    matches = _described(snapshot, hits, details)
    offers = offers_for(snapshot, text, question) if question.is_question or answers else []
    notes += _notes(snapshot, text, question, ranking, found=not matches.is_empty())
    return Findings(text, answers, matches, offers, notes)


def _in_order(
    answering: list[_Hit],
    names: list[_Hit],
    sooner: list[_Hit],
    later: list[_Hit],
    commits: list[_Hit],
    limit: int | None,
) -> list[_Hit]:
    """The hits of all sorts in one list, in which no sort crowds out the others.

    `sooner` and `later` are the pages that go before and after the best commits.
    """
    first = answering[: max(_FIRST - 1 - len(sooner), 1)]
    turn = min(_TURN, max(limit // 2, 1)) if limit else _TURN
    hits = [*first, *names[:turn], *sooner, *answering]
    hits += [*commits[:_FIRST], *later, *commits[_FIRST:turn]]
    # Further names may fill what is left once the further commits have half of the places.
    room = max(limit - len(hits) - min(len(commits[turn:]), limit // 2), 0) if limit else None
    hits += [*names[turn:][:room], *commits[turn:], *names[turn:]]
    unique: dict[str, str | None] = {}
    for id, name in hits:
        unique.setdefault(id, name)
    return [*unique.items()][: limit or None]


def _dates(snapshot: Snapshot, ids: list[str]) -> dict[str, str]:
    """When each of these commits was made and by whom, and the first release of its change."""
    from ..views.presence import outcomes

    changes = outcomes(snapshot, commit_table(snapshot).filter(among("id", ids)))
    parts = [
        col("committed").dt.strftime("%Y-%m-%d"),
        "by " + col("author"),
        "first shipped in " + col("shipped"),
    ]
    rows = named(snapshot, changes, "author", "shipped")
    rows = rows.select("id", text=pl.concat_str(parts, separator=", ", ignore_nulls=True))
    return dict(rows.filter(col("text") != "").rows())


def _names_like(snapshot: Snapshot, key: str, kinds: Sequence[str], ranking: Ranking) -> list[_Hit]:
    """The names that hold the whole text. Without any, a misspelt text gets those like it."""
    found = names_holding(snapshot, key, kinds)
    may_be_misspelt = ranking.unknown or not ranking.ids or kinds
    if found.is_empty() and may_be_misspelt and len(key.split()) <= _KEYWORDS:
        found = names_near(snapshot, key, kinds)
    return [(id, name) for id, name in found.rows()]


def _pages(
    snapshot: Snapshot, question: Question, kinds: Sequence[str]
) -> tuple[list[_Hit], list[_Hit]]:
    """What the text names: that which goes before the best commits, and that which goes after."""
    describes = not question.is_question and question.other_words > _KEYWORDS
    sooner, later = [], []
    for name in sorted(question.names, key=lambda name: (not name.sure, name.is_ref)):
        ids = name.ids[:_CHOICES]
        if kinds:
            wanted = nodes_with(snapshot, name.ids, kinds)["id"]
            ids = [id for id in name.ids if id in wanted]
        waits = describes and not question.requests and name.kind not in _EXACT
        (later if waits else sooner).extend((id, None) for id in ids)
    return sooner, later


def _described(snapshot: Snapshot, hits: list[_Hit], details: dict[str, str]) -> pl.DataFrame:
    frame = pl.DataFrame(hits, {"id": pl.String, "name": pl.String}, orient="row")
    rows = described(snapshot, frame)
    answer = col("id").replace_strict(details, default=None, return_dtype=pl.String)
    return rows.with_columns(
        detail=pl.concat_str(answer, "detail", separator=" · ", ignore_nulls=True)
    )


def _notes(
    snapshot: Snapshot, text: str, question: Question, ranking: Ranking, *, found: bool
) -> list[str]:
    if not found:
        return ["Nothing matches. Try other words, or a part of the name."]
    notes = [
        f'No commit has "{old}", so "{new}" was used.' for old, new in ranking.corrected.items()
    ]
    for name in question.names:
        if question.is_question and not name.sure:
            written = text[name.start : name.end]
            if name.kind and len(name.ids) > 1:
                notes.append(f"{written} names {len(name.ids):,} things. Say which is meant.")
            elif not name.kind:
                guess = f" Did you mean {label(snapshot, name.ids[0])}?" if name.ids else ""
                notes.append(f"The graph has nothing named {written}.{guess}")
    return notes
