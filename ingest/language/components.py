"""The pipeline's components, registered with spaCy.

The steps share a Doc's `Tokens`, which are kept beside the Doc and not in it, so a Doc can be
serialised at any point. The last step writes the entities into the Doc as plain data.
"""

import json
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc

from .actions import find_actions
from .names import find_names
from .people import find_people
from .references import find_references, find_users_entities
from .spans import set_spans
from .tokenizer import tokenize
from .tokens import Tokens

__all__ = ["STEPS", "make_doc", "tokens_of"]

# In the order in which they must run.
STEPS = (
    "commitkg_users", "commitkg_references", "commitkg_people", "commitkg_names",
    "commitkg_actions", "commitkg_ignore", "commitkg_spans",
)  # fmt: skip
_ASSIGNS = ["doc.ents", "doc.spans", "token.ent_type", "token.ent_iob"]

_tokens: WeakKeyDictionary[Doc, Tokens] = WeakKeyDictionary()


def make_doc(text: str) -> Doc:
    """A Doc whose `Tokens` are ready, which saves the steps from tokenising the text again."""
    doc, tokens = tokenize(text)
    _tokens[doc] = tokens
    return doc


def tokens_of(doc: Doc) -> Tokens:
    """The words that the rules see, whichever tokenizer made the Doc, and the entities so far."""
    if doc not in _tokens:
        _, _tokens[doc] = tokenize(doc.text)
    return _tokens[doc]


class _Configured:
    """A component that saves its own settings, as spaCy's config.cfg doubles a pattern's `$`."""

    def __init__(self, **settings: Any) -> None:
        self.settings = settings

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return json.dumps(self.settings).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.settings = json.loads(data)
        return self

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path).read_bytes())


class UsersPatterns(_Configured):
    """Finds the user's trackers and kinds."""

    def __call__(self, doc: Doc) -> Doc:
        find_users_entities(tokens_of(doc), self.settings["trackers"], self.settings["kinds"])
        return doc


class Ignore(_Configured):
    """Drops the entities whose names the user ignores."""

    def __call__(self, doc: Doc) -> Doc:
        tokens, ignore = tokens_of(doc), self.settings["ignore"]
        tokens.entities = [
            entity
            for entity in tokens.entities
            if entity.kind not in ignore
            or not any(fnmatchcase(entity.name, glob) for glob in ignore[entity.kind])
        ]
        return doc


class Spans(_Configured):
    """Writes the entities into the Doc, and lets go of its `Tokens`."""

    def __call__(self, doc: Doc) -> Doc:
        entities = [entity for entity in tokens_of(doc).entities if entity.sure]
        del _tokens[doc]
        set_spans(doc, entities, overwrite_ents=self.settings["overwrite_ents"])
        return doc


class AllSteps(_Configured):
    """Every step as one component, to add to another pipeline."""

    def __call__(self, doc: Doc) -> Doc:
        steps: list[Callable[[Doc], Doc]] = [
            UsersPatterns(**self.settings), references, people, names, actions,
            Ignore(**self.settings), Spans(**self.settings),
        ]  # fmt: skip
        for step in steps:
            doc = step(doc)
        return doc


@Language.factory("commitkg_users", default_config={"trackers": {}, "kinds": {}})
def create_users(
    nlp: Language, name: str, trackers: dict[str, str], kinds: dict[str, str]
) -> UsersPatterns:
    return UsersPatterns(trackers=trackers, kinds=kinds)


@Language.component("commitkg_references")
def references(doc: Doc) -> Doc:
    find_references(tokens_of(doc))
    return doc


@Language.component("commitkg_people")
def people(doc: Doc) -> Doc:
    find_people(tokens_of(doc))
    return doc


@Language.component("commitkg_names")
def names(doc: Doc) -> Doc:
    find_names(tokens_of(doc))
    return doc


@Language.component("commitkg_actions")
def actions(doc: Doc) -> Doc:
    find_actions(tokens_of(doc))
    return doc


@Language.factory("commitkg_ignore", default_config={"ignore": {}})
def create_ignore(nlp: Language, name: str, ignore: dict[str, list[str]]) -> Ignore:
    return Ignore(ignore=ignore)


@Language.factory("commitkg_spans", default_config={"overwrite_ents": False}, assigns=_ASSIGNS)
def create_spans(nlp: Language, name: str, overwrite_ents: bool) -> Spans:
    return Spans(overwrite_ents=overwrite_ents)


@Language.factory(
    "commitkg",
    default_config={"trackers": {}, "kinds": {}, "ignore": {}, "overwrite_ents": False},
    assigns=_ASSIGNS,
)
def create_all_steps(
    nlp: Language,
    name: str,
    trackers: dict[str, str],
    kinds: dict[str, str],
    ignore: dict[str, list[str]],
    overwrite_ents: bool,
) -> AllSteps:
    return AllSteps(
        trackers=trackers,
        kinds=kinds,
        ignore=ignore,
        overwrite_ents=overwrite_ents,
    )
