"""What a text asks, and about what.

A clause is understood only if every word of it is explained. "When was caching added to pool.c?"
has the cue of a file's arrival, but nothing explains "caching", so it gets no answer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from ..model import Kind
from ..schema import Refs, Sources
from ..snapshot import Snapshot
from .clauses import REF, SUBJECT, Clause
from .intents import Intent, Source, forms, intents
from .names import Extractor, Name, link_names, link_phrase, link_words
from .words import rules, stop_words

__all__ = ["Question", "Request", "read_question"]

_LONGEST_PHRASE = 3  # words of a name that has no special shape
_MOST_SUBJECTS = 3
_MOST_SOURCES = 5
# These intents need no subject: the words that they do not explain are their topic.
_TAKE_A_TOPIC = (Source.SUSPECTS, Source.AUTHORS)


@dataclass(frozen=True)
class Request:
    """One thing that a text surely asks. Nodes are given by their ids."""

    intent: Intent
    subject: str | None
    refs: tuple[str, ...] = ()
    old: str | None = None  # the one of `refs` that the wording makes the old side
    topic: str = ""  # a symptom, or a part of the project that has no name in the graph
    lines: str = ""  # of a subject that is a file, such as `10-12`


@dataclass(frozen=True)
class Question:
    is_question: bool  # by its form; a few keywords and a description are not
    wants_dates: bool  # so each commit that is found is given its date, author and release
    names: list[Name]  # without those of repositories
    requests: list[Request]
    hinted: list[Intent]  # those of `requests`, or without any, those whose cues it has
    topic: str  # the text without the words that only ask
    other_words: int  # how many words of `topic` are no names


def read_question(snapshot: Snapshot, text: str, extractor: Extractor | None) -> Question:
    whole = Clause(text, 0, len(text), link_names(snapshot, text, extractor))
    opens = whole.shape.partition(" ")[0] in rules()["openers"].split() and " " in whole.shape
    is_question = opens or text.rstrip("\"'").endswith("?") or "? " in text
    whole, requests = _understand(snapshot, whole, is_question=is_question)
    hinted = [request.intent for request in requests]
    known = _words_of(hinted, whole.names) if requests else frozenset()
    if is_question and not requests:
        hinted = [intent for intent in intents() if _has_cue(whole, intent)]
    wants_dates = (
        is_question and not requests and bool(re.search(rules()["wants_dates"], whole.shape))
    )
    if wants_dates:
        known = forms(rules()["date_words"])
    topic = text
    if requests or is_question:
        topic = whole.topic(whole.unexplained(known, fillers=bool(requests)))
    names = [name for name in whole.names if not name.is_scope]
    other_words = len(whole.unexplained(known))
    return Question(is_question, wants_dates, names, requests, hinted, topic, other_words)


def _understand(
    snapshot: Snapshot, whole: Clause, *, is_question: bool
) -> tuple[Clause, list[Request]]:
    """The requests by the surest reading that has any, and the text with that reading's names."""
    requests = [*_with_topic(whole, Source.SUSPECTS)] or [*_requests(whole, None)]
    if requests or whole.subjects:
        return whole, requests
    if is_question and not whole.refs and (requests := [*_about_repository(snapshot, whole)]):
        return whole, requests
    first_reading = None
    if is_question or not stop_words().isdisjoint(whole.shape.split()):
        for name in _plain_names(snapshot, whole):
            reading = whole.with_name(name)
            if requests := [*_requests(reading, name)]:
                return reading, requests
            first_reading = first_reading or reading
    return first_reading or whole, [*_with_topic(whole, Source.AUTHORS)]


def _requests(whole: Clause, plain: Name | None) -> Iterator[Request]:
    """A clause that names nothing is about what was named last."""
    subjects: list[Name] = []
    for clause in whole.parts():
        subjects = clause.subjects or subjects
        if not all(ref.sure for ref in clause.refs):
            continue
        refs, old = tuple(ref.ids[0] for ref in clause.refs), _old_side(clause)
        found = [
            Request(intent, subject.ids[0], refs, old, lines=subject.lines)
            for subject in subjects[:_MOST_SUBJECTS]
            if subject.sure and _is_list(clause)
            for intent in _asked(clause, subject.kind)
            if intent.plain or subject is not plain or _has_noun(clause, subject)
        ]
        if refs and not found and not clause.subjects:
            found = _about_refs(clause, refs, old)
        yield from found


def _about_refs(clause: Clause, refs: tuple[str, ...], old: str | None) -> list[Request]:
    asked = _asked(clause, None)
    if re.search(rules()["each_ref"], clause.shape):
        return [Request(intent, None, (ref,)) for ref in refs for intent in asked]
    return [Request(intent, None, refs, old) for intent in asked]


def _old_side(clause: Clause) -> str | None:
    """The ref that the wording makes the old side of a comparison, as "since" does."""
    found = re.search(rules()["old_side"], clause.shape)
    return clause.refs[clause.shape[: found.end()].count(REF) - 1].ids[0] if found else None


def _about_repository(snapshot: Snapshot, whole: Clause) -> Iterator[Request]:
    """A question that names nothing is about each of a few sources, or about its main line."""
    sources = [id for id in snapshot.table(Sources)["id"] if id in whole.scope or not whole.scope]
    mains = dict(snapshot.table(Refs).filter("main")["repository", "id"].rows())
    for source, clause in product(sources if len(sources) <= _MOST_SOURCES else [], whole.parts()):
        yield from (Request(each, source) for each in _asked(clause, Kind.REPOSITORY))
        if source in mains:
            yield from (Request(each, None, (mains[source],)) for each in _asked(clause, None))


def _is_list(clause: Clause) -> bool:
    """Whether the same is asked of each subject. In "does A call B", it is not."""
    return not re.search(rf"{SUBJECT} (?!(and |or )?{SUBJECT}).*{SUBJECT}", clause.shape)


def _asked(clause: Clause, kind: str | None) -> list[Intent]:
    """The intents that explain a clause about a subject of this kind, or about none."""
    shape = clause.shape
    fitting = [
        intent
        for intent in intents()
        if (kind in intent.kinds if kind else not intent.kinds)
        and len(clause.refs) in intent.refs
        and intent.source not in _TAKE_A_TOPIC
        and re.search(intent.cue, shape)
    ]
    fitting = [intent for intent in fitting if not intent.fallback] or fitting
    known = _words_of(fitting, clause.refs) | _nouns(kind)
    return [] if clause.unexplained(known) else fitting


def _with_topic(whole: Clause, source: Source) -> Iterator[Request]:
    refs = tuple(ref.ids[0] for ref in whole.refs if ref.sure)
    for intent in intents():
        fits = intent.source == source and len(refs) == len(whole.refs)
        if not (fits and len(refs) in intent.refs and re.search(intent.cue, whole.shape)):
            continue
        if topic := whole.topic(whole.unexplained(forms(intent.words))):
            yield Request(intent, None, refs, topic=topic)


def _plain_names(snapshot: Snapshot, whole: Clause) -> Iterator[Name]:
    """What the subject of "who knows the parser?" may be: the few words that an intent leaves."""
    nouns = forms(" ".join(rules()["nouns"].values()))
    tried = set()
    for intent in [*intents(), None]:
        words = whole.unexplained(nouns | forms(intent.words if intent else ""))
        if not 0 < len(words) <= _LONGEST_PHRASE:
            continue
        start, end = words[0].start(), words[-1].end()
        kinds = tuple(intent.kinds if intent else ())
        if (start, end, kinds) in tried or any(start < name.start < end for name in whole.names):
            continue
        supposed = whole.with_name(Name(start, end, (), None, sure=False))
        if intent and not (kinds and _has_cue(supposed, intent)):
            continue
        tried.add((start, end, kinds))
        name = link_phrase(snapshot, whole.text, start, end, kinds, whole.scope)
        if not name and Kind.FILE in kinds:
            name = link_words(snapshot, whole.text, start, end, whole.scope)
        if name:
            yield name


def _has_cue(whole: Clause, intent: Intent) -> bool:
    return any(re.search(intent.cue, clause.shape) for clause in whole.parts())


def _has_noun(clause: Clause, subject: Name) -> bool:
    """Whether the clause says what kind of thing its subject is, as in "the color option"."""
    return not _nouns(subject.kind).isdisjoint(clause.shape.split())


def _words_of(asked: list[Intent], names: list[Name]) -> frozenset[str]:
    """The words that these intents, and the nouns for these names, explain."""
    words = [*(forms(intent.words) for intent in asked), *(_nouns(name.kind) for name in names)]
    return frozenset().union(*words)


def _nouns(kind: str | None) -> frozenset[str]:
    return forms(rules()["nouns"].get(kind, ""))
