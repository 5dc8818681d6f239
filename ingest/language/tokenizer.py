"""A spaCy tokenizer that keeps names, paths, options and URLs whole."""

import re
from functools import cache

from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...graph.unicode import valid_unicode
from .entity import Entity
from .rules import expand, included, pattern, rules
from .tokens import Tokens

__all__ = ["make_tokenizer", "tokenize"]


def make_tokenizer(vocab: Vocab) -> Tokenizer:
    # spaCy saves only the pattern's text, so its flags are written there.
    token = re.compile("(?xm)" + expand(rules("tokens")["token"]))
    return Tokenizer(vocab, infix_finditer=token.finditer, max_cache_size=500_000)


@cache
def _own_tokenizer() -> Tokenizer:
    return make_tokenizer(Vocab())  # a language's vocabulary would compute attributes of each word


def tokenize(text: str) -> tuple[Doc, Tokens]:
    """The text's tokens. Lists that tools append become entities at once, and are left blank."""
    text = valid_unicode(text)
    prose, listed = text, []
    for rule in included("list"):
        line = rule["line"]
        lines = pattern(rf"{line}(?>(?:\s+{line})*)")
        prose = lines.sub(lambda block: " " * len(block[0]), prose)
        listed += [
            Entity(rule["kind"], item[1], *item.span(1), action=item[2])
            for item in pattern(line).finditer(text)
        ]
    doc = _own_tokenizer()(prose)
    tokens = Tokens(doc, prose.replace("\r", " "))
    tokens.entities += listed
    return doc, tokens
