"""The spaCy pipeline: a blank language, a tokenizer that keeps names whole, and components."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from operator import attrgetter

import numpy as np
from spacy.attrs import IDX
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Span
from spacy.util import filter_spans
from spacy.vocab import Vocab

from ..config import Config
from .actions import find_actions
from .entity import Entity
from .names import find_names
from .people import find_people
from .reading import SEPARATOR, Reading
from .references import find_references, find_users_entities
from .rules import pattern, rules

__all__ = ["build_pipeline", "read_messages"]

_BATCH = 500_000  # characters in one Doc
_FILE_LINE = (
    r"\.\.\.[ ](//[^\n#]{1,1000}+)\#\d+[ ]([a-z/]+)"  # in Perforce's list of affected files
)
_FILE_LIST = rf"{_FILE_LINE}(?:\s+{_FILE_LINE})*+"

Doc.set_extension("reading", default=None, force=True)
Doc.set_extension("config", default=Config(), force=True)


class _Tokenizer:
    """Tokenises all but Perforce's lists of files, which are parsed and left blank in the Doc."""

    def __init__(self, vocab: Vocab) -> None:
        tokens = pattern(rules("tokens")["token"])
        self._split = Tokenizer(vocab, infix_finditer=tokens.finditer, max_cache_size=500_000)

    def __call__(self, text: str) -> Doc:
        text = text.encode(errors="replace").decode()  # spaCy cannot store a lone surrogate
        prose = pattern(_FILE_LIST).sub(lambda block: " " * len(block[0]), text)
        doc = self._split(prose)
        doc._.reading = Reading(doc, prose.replace("\r", " "))
        doc._.reading.entities += [
            Entity("depot", line[1], *line.span(1), line[2])
            for line in pattern(_FILE_LINE).finditer(text)
        ]
        return doc


@Language.component("commitkg_users")
def _users(doc: Doc) -> Doc:
    find_users_entities(doc._.reading, doc._.config)
    return doc


@Language.component("commitkg_references")
def _references(doc: Doc) -> Doc:
    find_references(doc._.reading)
    return doc


@Language.component("commitkg_people")
def _people(doc: Doc) -> Doc:
    find_people(doc._.reading)
    return doc


@Language.component("commitkg_names")
def _names(doc: Doc) -> Doc:
    find_names(doc._.reading)
    return doc


@Language.component("commitkg_actions")
def _actions(doc: Doc) -> Doc:
    find_actions(doc._.reading)
    return doc


@Language.component("commitkg_ignore")
def _ignore(doc: Doc) -> Doc:
    ignore, reading = doc._.config.ignore, doc._.reading
    reading.entities = [
        entity
        for entity in sorted(reading.entities, key=attrgetter("start"))
        if entity.kind not in ignore
        or not any(fnmatchcase(entity.name, glob) for glob in ignore[entity.kind])
    ]
    return doc


@Language.component("commitkg_spans", assigns=["doc.spans", "doc.ents"])
def _spans(doc: Doc) -> Doc:
    entities = [e for e in doc._.reading.entities if e.sure and e.kind != "depot"]
    starts = doc.to_array(IDX).astype(np.int64)
    firsts = np.searchsorted(starts, [e.start for e in entities], side="right") - 1
    ends = np.searchsorted(starts, [e.end for e in entities])
    doc.spans["commitkg"] = spans = [
        Span(doc, first, end, label=entity.kind, kb_id=entity.name)
        for entity, first, end in zip(entities, firsts.tolist(), ends.tolist(), strict=True)
    ]
    doc.ents = filter_spans(spans)
    return doc


@cache
def build_pipeline() -> Language:
    """The pipeline. A span's `label_` is its entity's kind, and its `kb_id_` the entity's name."""
    nlp = Language(Vocab(), max_length=2**30, create_tokenizer=lambda nlp: _Tokenizer(nlp.vocab))
    for step in ("users", "references", "people", "names", "actions", "ignore", "spans"):
        nlp.add_pipe(f"commitkg_{step}")
    return nlp


def _readings(messages: Sequence[str], config: Config) -> Iterator[Reading]:
    """Run the pipeline over many messages to a Doc, which costs far less than a Doc for each."""
    nlp = build_pipeline()
    batches = np.cumsum([len(message) for message in messages]) // _BATCH
    firsts = np.unique(batches, return_index=True)[1].tolist()
    for first, end in zip(firsts, [*firsts[1:], len(messages)], strict=False):
        doc = nlp.make_doc(SEPARATOR.join(m.replace("\0", " ") for m in messages[first:end]))
        doc._.config = config
        yield nlp(doc, disable=["commitkg_spans"])._.reading


def read_messages(messages: Sequence[str], config: Config) -> Iterator[list[Entity]]:
    """The entities of each message, doubtful ones included, with offsets in that message."""
    for reading in _readings(messages, config):
        found: list[list[Entity]] = [[] for _ in reading.message_starts]
        for entity in reading.entities:
            message = reading.message_at(entity.start)
            entity.start -= reading.message_starts[message]
            entity.end -= reading.message_starts[message]
            found[message].append(entity)
        yield from found
