"""What a text asks, and about what.

A clause is understood only if every word of it is explained. "When was caching added to pool.c?"
has the cue of a file's arrival, but nothing explains "caching", so it gets no answer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..snapshot import Snapshot
from .intents import Intent, Source, forms, intents
from .names import Extractor, Name, link_names, link_phrase
from .words import rules, stop_words, words_in

__all__ = ["Question", "Request", "read_question"]

_SUBJECT, _REF = "@", "%"
_LONGEST_PHRASE = 3  # words of a name that has no special shape
_MOST_SUBJECTS = 3
_PLAIN_WORD = re.compile(r"\w+(?:-\w+)*")


@dataclass(frozen=True)
class Request:
    """One thing that a text surely asks. Nodes are given by their ids."""

    intent: Intent
    subject: str | None
    refs: tuple[str, ...] = ()
    old: str | None = None  # the one of `refs` that the wording makes the old side
    symptom: str = ""


@dataclass(frozen=True)
class Question:
    is_question: bool  # by its form; a few keywords and a description are not
    names: list[Name]  # without those of repositories
    requests: list[Request]
    hinted: list[Intent]  # those of `requests`, or without any, those whose cues it has
    topic: str  # the text without the words that only ask
    other_words: int  # how many words of `topic` are no names


@dataclass(frozen=True)
class _Clause:
    text: str  # all of the text
    start: int
    end: int
    names: list[Name]  # those inside it

    @property
    def shape(self) -> str:
        """Its words in lower case, with a mark for each name."""
        words, done = [], self.start
        for name in self.names:
            words += words_in(self.text[done : name.start])
            if not name.is_scope:
                words.append(_REF if name.is_ref else _SUBJECT)
            done = name.end
        return " ".join(words + words_in(self.text[done : self.end]))

    @property
    def subjects(self) -> list[Name]:
        return [name for name in self.names if not (name.is_ref or name.is_scope)]

    @property
    def refs(self) -> list[Name]:
        return [name for name in self.names if name.is_ref]

    def with_name(self, name: Name) -> "_Clause":
        return replace(self, names=sorted([*self.names, name], key=lambda each: each.start))

    def topic(self, words: list[re.Match[str]]) -> str:
        """These words and the subjects, in their order."""
        spans = [word.span() for word in words] + [(n.start, n.end) for n in self.subjects]
        return " ".join(self.text[start:end] for start, end in sorted(spans))

    def unexplained(self, known: frozenset[str], *, fillers: bool = True) -> list[re.Match[str]]:
        """The words that are neither names, stop words, `fillers` nor `known`."""
        known |= stop_words() | forms(rules()["fillers"] if fillers else "")
        return [
            word
            for word in _PLAIN_WORD.finditer(self.text, self.start, self.end)
            if not known.issuperset(words_in(word[0]))
            and not any(name.start < word.end() and word.start() < name.end for name in self.names)
        ]


def read_question(snapshot: Snapshot, text: str, extractor: Extractor | None) -> Question:
    whole = _Clause(text, 0, len(text), link_names(snapshot, text, extractor))
    opens = whole.shape.partition(" ")[0] in rules()["openers"].split() and " " in whole.shape
    is_question = opens or text.rstrip("\"'").endswith("?") or "? " in text
    is_phrased = is_question or not stop_words().isdisjoint(whole.shape.split())
    requests = list(_suspects(whole)) or list(_requests(whole, None))
    if is_phrased and not (requests or whole.subjects) and (plain := _plain_name(snapshot, whole)):
        whole = whole.with_name(plain)
        requests = list(_requests(whole, plain))
    hinted = [request.intent for request in requests]
    if is_question and not requests:
        shapes = [clause.shape for clause in _clauses(whole)]
        hinted = [each for each in intents() if any(re.search(each.cue, s) for s in shapes)]
    known = _words_of(hinted, whole.names) if requests else frozenset()
    topic = text
    if requests or is_question:
        topic = whole.topic(whole.unexplained(known, fillers=bool(requests)))
    names = [name for name in whole.names if not name.is_scope]
    return Question(is_question, names, requests, hinted, topic, len(whole.unexplained(known)))


def _clauses(whole: _Clause) -> Iterator[_Clause]:
    """Sentences, and within one that asks, each further question."""
    text, openers = whole.text, "|".join(rules()["openers"].split())
    marks = rf"(?i)(?P<sentence>[.?!;]+(?:\s+|$))|(?:,\s+(?:and\s+)?|\s+and\s+)(?=(?:{openers})\b)"
    ends = [0]
    for mark in re.finditer(marks, text):
        if mark["sentence"] or re.search(rf"(?i)\b({openers})\b", text[ends[-1] : mark.start()]):
            ends.append(mark.end())
    for start, end in zip(ends, [*ends[1:], len(text)], strict=True):
        if start < end:
            yield _Clause(text, start, end, [n for n in whole.names if start <= n.start < end])


def _requests(whole: _Clause, plain: Name | None) -> Iterator[Request]:
    """A clause that names nothing is about what was named last."""
    subjects: list[Name] = []
    for clause in _clauses(whole):
        subjects = clause.subjects or subjects
        if not all(ref.sure for ref in clause.refs):
            continue
        refs = tuple(ref.ids[0] for ref in clause.refs)
        found = [
            Request(intent, subject.ids[0], refs)
            for subject in subjects[:_MOST_SUBJECTS]
            if subject.sure and _is_list(clause)
            for intent in _asked(clause, subject)
            if intent.plain or subject is not plain or _has_noun(clause, subject)
        ]
        if refs and not found and not clause.subjects:
            found = _about_refs(clause, refs)
        yield from found


def _about_refs(clause: _Clause, refs: tuple[str, ...]) -> list[Request]:
    asked, shape = _asked(clause, None), clause.shape
    if re.search(rules()["each_ref"], shape):
        return [Request(intent, None, (ref,)) for ref in refs for intent in asked]
    old = re.search(rules()["old_side"], shape)
    side = refs[shape[: old.end()].count(_REF) - 1] if old else None
    return [Request(intent, None, refs, side) for intent in asked]


def _is_list(clause: _Clause) -> bool:
    """Whether the same is asked of each subject. In "does A call B", it is not."""
    return not re.search(rf"{_SUBJECT} (?!(and |or )?{_SUBJECT}).*{_SUBJECT}", clause.shape)


def _asked(clause: _Clause, subject: Name | None) -> list[Intent]:
    shape = clause.shape
    fitting = [
        intent
        for intent in intents()
        if (subject.kind in intent.kinds if subject else not intent.kinds)
        and len(clause.refs) in intent.refs
        and intent.source != Source.SUSPECTS
        and re.search(intent.cue, shape)
    ]
    fitting = [intent for intent in fitting if not intent.fallback] or fitting
    known = _words_of(fitting, [*clause.refs, subject] if subject else clause.refs)
    return [] if clause.unexplained(known) else fitting


def _suspects(whole: _Clause) -> Iterator[Request]:
    refs = tuple(ref.ids[0] for ref in whole.refs if ref.sure)
    for intent in intents():
        fits = intent.source == Source.SUSPECTS and len(refs) == len(whole.refs)
        if not (fits and len(refs) in intent.refs and re.search(intent.cue, whole.shape)):
            continue
        if symptom := whole.topic(whole.unexplained(forms(intent.words))):
            yield Request(intent, None, refs, symptom=symptom)


def _plain_name(snapshot: Snapshot, whole: _Clause) -> Name | None:
    """The subject of "who knows the parser?": the few words that are left, if they are a name."""
    scope = [name.ids[0] for name in whole.names if name.is_scope]
    nouns = forms(" ".join(rules()["nouns"].values()))
    tried = set()
    for intent in [*intents(), None]:
        words = whole.unexplained(nouns | forms(intent.words if intent else ""))
        if not 0 < len(words) <= _LONGEST_PHRASE:
            continue
        start, end = words[0].start(), words[-1].end()
        if any(start < name.start < end for name in whole.names):
            continue
        supposed = whole.with_name(Name(start, end, (), None, sure=False))
        shapes = (clause.shape for clause in _clauses(supposed))
        if intent and not (intent.kinds and any(re.search(intent.cue, s) for s in shapes)):
            continue
        attempt = (start, end, tuple(intent.kinds if intent else ()))
        if attempt not in tried and (name := link_phrase(snapshot, whole.text, *attempt, scope)):
            return name
        tried.add(attempt)
    return None


def _has_noun(clause: _Clause, subject: Name) -> bool:
    """Whether the clause says what kind of thing its subject is, as in "the color option"."""
    return not _words_of([], [subject]).isdisjoint(clause.shape.split())


def _words_of(asked: list[Intent], names: list[Name]) -> frozenset[str]:
    nouns = [rules()["nouns"].get(name.kind, "") for name in names]
    return frozenset().union(*(forms(words) for words in [*nouns, *(each.words for each in asked)]))
