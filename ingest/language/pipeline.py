"""The spaCy pipeline. spaCy imports this module through the entry points in pyproject.toml."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import registry

from ..config import Config
from .components import STEPS, make_doc, tokens_of
from .entity import Entity
from .tokenizer import make_tokenizer
from .tokens import SEPARATOR

__all__ = ["build_pipeline", "create_tokenizer", "find_entities"]

_TOKENIZER = "commitkg.Tokenizer.v1"
_BATCH = 500_000  # characters in one Doc


@registry.tokenizers(_TOKENIZER)
def create_tokenizer() -> Callable[[Language], Tokenizer]:
    return lambda nlp: make_tokenizer(nlp.vocab)


def build_pipeline(config: Config | None = None) -> Language:
    """A new pipeline. A span's `label_` is its entity's kind, and its `kb_id_` the name."""
    config = config or Config()
    settings = {
        "commitkg_users": {"trackers": dict(config.trackers), "kinds": dict(config.kinds)},
        "commitkg_ignore": {"ignore": {kind: list(globs) for kind, globs in config.ignore.items()}},
    }
    nlp = spacy.blank("xx", config={"nlp": {"tokenizer": {"@tokenizers": _TOKENIZER}}})
    nlp.max_length = 2**30  # spaCy's limit is for the memory of its parser
    for step in STEPS:
        nlp.add_pipe(step, config=settings.get(step, {}))
    return nlp


@lru_cache(maxsize=4)
def _shared_pipeline(config_json: str) -> Language:
    return build_pipeline(Config.from_json(config_json))


def find_entities(messages: Sequence[str], config: Config) -> Iterator[list[Entity]]:
    """The entities of each message, doubtful ones included, with offsets in that message."""
    nlp = _shared_pipeline(config.to_json())
    for text in _batches(messages):
        tokens = tokens_of(nlp(make_doc(text), disable=["commitkg_spans"]))
        found: list[list[Entity]] = [[] for _ in tokens.message_starts]
        for entity in sorted(tokens.entities, key=attrgetter("start")):
            message = tokens.message_at(entity.start)
            entity.start -= tokens.message_starts[message]
            entity.end -= tokens.message_starts[message]
            found[message].append(entity)
        yield from found


def _batches(messages: Sequence[str]) -> Iterator[str]:
    """The messages, joined into long texts. A Doc for each message would cost far more."""
    batches = np.cumsum([len(message) for message in messages]) // _BATCH
    firsts = np.unique(batches, return_index=True)[1].tolist()
    for first, end in zip(firsts, [*firsts[1:], len(messages)], strict=False):
        yield SEPARATOR.join(message.replace("\0", " ") for message in messages[first:end])
