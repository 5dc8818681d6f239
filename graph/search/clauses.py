"""The clauses of a text, each with the names in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .intents import forms
from .names import Name
from .words import rules, stop_words, words_in

__all__ = ["REF", "SUBJECT", "Clause"]

# What stands for a name in a clause's shape, and so in the cues of data/search.toml.
SUBJECT, REF = "@", "%"

_PLAIN_WORD = re.compile(r"\w+(?:-\w+)*")


@dataclass(frozen=True)
class Clause:
    """The part `text[start:end]` of a text, or all of it."""

    text: str
    start: int
    end: int
    names: list[Name]  # those inside it

    @property
    def shape(self) -> str:
        """Its words in lower case, with a mark for each name. Without a subject, "it" is one."""
        words, done = [], self.start
        for name in self.names:
            words += words_in(self.text[done : name.start])
            if not name.is_scope:
                words.append(REF if name.is_ref else SUBJECT)
            done = name.end
        words += words_in(self.text[done : self.end])
        if SUBJECT not in words and "it" in words:
            words[words.index("it")] = SUBJECT
        return " ".join(words)

    @property
    def subjects(self) -> list[Name]:
        return [name for name in self.names if not (name.is_ref or name.is_scope)]

    @property
    def refs(self) -> list[Name]:
        return [name for name in self.names if name.is_ref]

    @property
    def scope(self) -> list[str]:
        """The ids of the sources that it names."""
        return [name.ids[0] for name in self.names if name.is_scope]

    def with_name(self, name: Name) -> "Clause":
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

    def parts(self) -> Iterator["Clause"]:
        """The sentences of the whole text, and within one that asks, each further question."""
        text, opener = self.text, rf"(?:{'|'.join(rules()['openers'].split())})\b"
        marks = rf"(?i)(?P<sentence>[.?!;]+(?:\s+|$))|(?:,\s+(?:and\s+)?|\s+and\s+)(?={opener})"
        spans, done = [], 0
        for mark in re.finditer(marks, text):
            if mark["sentence"] or re.search(rf"(?i)\b{opener}", text[done : mark.start()]):
                spans.append((done, mark.start()))
                done = mark.end()
        for start, end in [*spans, (done, len(text))]:
            if start < end:
                yield Clause(text, start, end, [n for n in self.names if start <= n.start < end])
