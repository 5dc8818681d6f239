"""A Doc's words as arrays, so that components visit only the tokens that can matter."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from spacy.attrs import IDX, ORTH
from spacy.tokens import Doc

from .entity import Entity
from .rules import pattern, rules

__all__ = ["BREAK", "LOOK_AROUND", "MARGIN", "SEPARATOR", "Tokens", "shape_of"]

SEPARATOR = "\n\0\n"  # between the messages of one Doc; no rule matches across it
BREAK = "<break>"  # the word for that, and for the end of a paragraph
MARGIN = 16  # how many words a component may look either side of a word
LOOK_AROUND = 80  # and how many characters its patterns see
_LONGEST_NAME = 200


@lru_cache(maxsize=1 << 18)
def shape_of(form: str) -> str:
    """The first shape in tokens.toml that a token has, such as `<camel>`, or else `<other>`."""
    if form.isalpha():
        if form.islower():
            return "<word>"
        if form.istitle() and not form.endswith("file"):
            return "<title>"
    elif form.isspace():
        return BREAK if form.count("\n") > 1 else "<space>"
    if len(form) > _LONGEST_NAME and "://" not in form:
        return "<other>"
    match = pattern(rules("tokens")["shapes"]).fullmatch(form)
    return f"<{match.lastgroup}>" if match else "<other>"


class Tokens:
    """The words of a Doc less its spaces, and the entities found among them so far.

    `forms` (as written), `words` (in lower case), `shapes` and `starts` are parallel lists, and a
    `place` is an index into them. Each has MARGIN breaks at both ends, so a rule can look around
    without checking bounds. `taken` marks the characters that belong to an entity or that a rule
    has excluded. `quoted` marks those of a log that the message quotes, about other commits.
    """

    def __init__(self, doc: Doc, text: str) -> None:
        self.text = text
        self.entities: list[Entity] = []
        self.taken = bytearray(len(text) + 1)
        self.message_starts = [0, *(m.end() for m in re.finditer(SEPARATOR, text))]
        self.quoted = bytearray(len(text) + 1)
        for log in pattern(rules("tokens")["quotation"]).finditer(text):
            self.quoted[log.start() : log.end()] = b"\1" * len(log[0])

        tokens = doc.to_array([ORTH, IDX]).reshape(-1, 2)
        orths, lexemes = np.unique(tokens[:, 0], return_inverse=True)
        forms = [*map(doc.vocab.strings.__getitem__, orths.tolist()), "\0"]
        shapes = list(map(shape_of, forms))
        words = [
            BREAK if shape == BREAK else form.lower()
            for form, shape in zip(forms, shapes, strict=True)
        ]
        visible = (np.array(shapes, dtype=object) != "<space>")[lexemes]
        self._lexemes = np.pad(lexemes[visible], MARGIN, constant_values=len(orths))
        self.starts: Sequence[int] = np.pad(tokens[visible, 1], MARGIN).data
        self.forms = self._for_each_token(forms)
        self.words = self._for_each_token(words)
        self.shapes = self._for_each_token(shapes)
        self._labels = words + shapes

    def _for_each_token(self, per_lexeme: list[str]) -> list[str]:
        return np.array(per_lexeme, dtype=object)[self._lexemes].tolist()

    def find(self, wanted: Iterable[str]) -> list[int]:
        """The places of the tokens that are one of these words or shapes."""
        hits = np.frombuffer(bytes(map(frozenset(wanted).__contains__, self._labels)), bool)
        by_word, by_shape = np.split(hits, 2)
        return np.flatnonzero((by_word | by_shape)[self._lexemes]).tolist()

    def near(self, wanted: Iterable[str]) -> bytearray:
        """For each place, whether one of these words is within the margin."""
        marks = bytearray(len(self.words))
        for place in self.find(wanted):
            marks[place - MARGIN : place + MARGIN] = b"\1" * 2 * MARGIN
        return marks

    def take(self, start: int, end: int) -> None:
        """Keep later rules away from this stretch of the text."""
        self.taken[start:end] = b"\1" * (end - start)

    def add(self, entity: Entity) -> None:
        """Record an entity, and take its text if it is sure."""
        self.entities.append(entity)
        if entity.sure:
            self.take(entity.start, entity.end)

    def message_at(self, offset: int) -> int:
        """The number of the message that holds this character."""
        return bisect_right(self.message_starts, offset) - 1
