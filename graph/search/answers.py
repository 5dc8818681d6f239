"""Answering what a text asks. Each answer is a part of a report that a command also gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl
from polars import col

from ..errors import CommitkgError, DamagedSnapshotError
from ..model import Kind
from ..report import Fact, Report, Section
from ..repository import Repositories
from ..schema import Refs
from ..snapshot import Snapshot
from ..table import among
from ..views.names.lookup import nodes_with
from ..views.scope import row_of
from ..views.wording import label
from .intents import Source
from .questions import Request

__all__ = ["Answer", "answers_to"]

_ROWS = 10
_LEADS = 3


@dataclass(frozen=True)
class Answer:
    """`leads` are the nodes that answer, such as a release or some people, each with the reason."""

    title: str
    subject: str  # the id of the node that it is about
    facts: list[Fact]
    sections: list[Section]
    leads: dict[str, str]

    def report(self) -> Report:
        return Report(self.title, self.facts, self.sections)

    @property
    def summary(self) -> str:
        """Its first line."""
        return _line(self.facts[0]) if self.facts else self.sections[0].title


def answers_to(
    snapshot: Snapshot, repositories: Repositories, requests: Sequence[Request]
) -> tuple[list[Answer], list[str]]:
    """The answers, and the reasons for which some could not be given."""
    asked: dict[tuple, list[Request]] = {}
    for each in requests:
        key = (each.intent.source, *each.intent.only, each.subject, each.lines, each.refs, each.old)
        asked.setdefault(key, []).append(each)
    answers, problems = [], []
    for alike in asked.values():
        try:
            report = _report(snapshot, repositories, alike[0])
        except DamagedSnapshotError:
            raise
        except CommitkgError as error:
            problems.append(str(error))
            continue
        if report and (answer := _part(report, alike)):
            answers.append(_told_apart(answer, answers))
    return answers, problems


def _told_apart(answer: Answer, earlier: list[Answer]) -> Answer:
    """Two flags or two comparisons may have one title, and a page knows its parts by theirs."""
    if answer.title not in (each.title for each in earlier):
        return answer
    mark = f" ({len(earlier) + 1})"
    sections = [replace(section, title=section.title + mark) for section in answer.sections]
    return replace(answer, title=answer.title + mark, sections=sections)


def _report(snapshot: Snapshot, repositories: Repositories, request: Request) -> Report | None:
    """The whole report that holds an answer. Most searches need none, so the imports are here."""
    subject = request.subject or next(iter(request.refs), "")
    match request.intent.source:
        case Source.COMPARISON | Source.INTERFACES | Source.SUSPECTS:
            return _comparison(snapshot, repositories, request)
        case Source.AUTHORS:
            from .authors import authors_report

            return authors_report(snapshot, request.topic)
        case Source.IMPACT:
            from ..impact import impact

            found = impact(snapshot, [subject], repositories=repositories)
            title = f"Impact of {label(snapshot, subject)}"
            return replace(found.report(rows=None), title=title)
        case Source.ORIGIN:
            from ..origins.answer import origin_of_name

            return origin_of_name(snapshot, repositories, subject).report()
        case Source.BACKPORT:
            from ..backports.answer import backport

            return backport(snapshot, repositories, subject, request.refs[0]).report()
        case Source.PRESENCE:
            from .in_ref import presence_report

            return presence_report(snapshot, subject, request.refs[0])
        case Source.STORY:
            from ..views.stories import show

            if request.lines:
                return show(snapshot, f"{subject}:{request.lines}", repositories=repositories)
            return show(snapshot, subject)


def _comparison(snapshot: Snapshot, repositories: Repositories, request: Request) -> Report | None:
    from ..views.comparisons.commits import comparison
    from ..views.releases import word_comparison
    from .suspects import with_suspects

    if not (sides := _sides(snapshot, request)):
        return None
    paths = nodes_with(snapshot, [request.subject] if request.subject else [])["label"].to_list()
    if request.intent.source == Source.INTERFACES:
        gap = comparison(snapshot, *sides, paths=paths, repositories=repositories)
    else:
        gap = comparison(snapshot, *sides, paths=paths, kinds=request.intent.only)
    if request.intent.source == Source.SUSPECTS:
        report = Report(f"From {gap.old} to {gap.new}")
        return with_suspects(snapshot, report, gap.commits, request.topic)
    return word_comparison(snapshot, gap)


def _sides(snapshot: Snapshot, request: Request) -> tuple[str, str] | None:
    """The old and the new ref. One alone is compared with the main line or the release before."""
    refs = snapshot.table(Refs)
    if len(set(request.refs)) == 2:
        both = refs.filter(among("id", request.refs))
        age = "version" if both["version"].null_count() == 0 else "date"
        old, new = both.sort(col("id").ne_missing(pl.lit(request.old)), "main", age)["id"]
        return old, new
    ref = row_of(snapshot, Refs, request.refs[0])
    if request.old:
        main = refs.filter("main", repository=ref["repository"])
        return (ref["id"], main.item(0, "id")) if main.height else None
    follows_release = ref["previous"] and (ref["kind"] == Kind.RELEASE or ref["main"])
    return (ref["previous"], ref["id"]) if follows_release else None


def _part(report: Report, asked: list[Request]) -> Answer | None:
    """The lines and tables of a report that these requests ask for."""
    lines = {fact.name: fact for fact in report.facts}
    tables = {section.key: section for section in report.sections if section.rows.height}
    facts: dict[str, Fact] = {}
    sections: dict[str, Section] = {}
    leads: dict[str, str] = {}
    for intent in (request.intent for request in asked):
        own_facts = {name: lines[name] for name in intent.facts if name in lines}
        own_tables = {key: tables[key] for key in intent.sections if key in tables}
        first_fact = next(iter(own_facts.values()), None)
        first_table = next(iter(own_tables.values()), None)
        if first_table and f"{intent.lead}_id" in first_table.rows:
            ids = first_table.rows[f"{intent.lead}_id"].drop_nulls().unique(maintain_order=True)
            for id in ids.head(_LEADS):
                leads.setdefault(id, f"{first_table.title} ({report.title})")
        elif first_fact and first_fact.id and not intent.sections:
            leads.setdefault(first_fact.id, f"{_line(first_fact)} ({report.title})")
        if intent.none and intent.without not in lines | tables:
            facts[intent.none] = Fact("Answer", intent.none)
        facts |= own_facts
        sections |= own_tables
    if not (facts or sections):
        return None
    cut = [_cut(section, report.title) for section in sections.values()]
    subject = asked[0].subject or next(iter([*reversed(asked[0].refs), *leads]))
    return Answer(report.title, subject, list(facts.values()), cut, leads)


def _cut(section: Section, whose: str) -> Section:
    more = section.rows.height - _ROWS
    note = f"{section.note} And {more:,} more.".strip() if more > 0 else section.note
    return replace(
        section, title=f"{whose}: {section.title}", rows=section.rows.head(_ROWS), note=note
    )


def _line(fact: Fact) -> str:
    return f"{fact.name}: {'; '.join(fact.value.splitlines())}"
