"""The things that a question may ask, which data/search.toml lists and explains."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from .words import rules, stop_words

__all__ = ["Intent", "Source", "forms", "intents", "vocabulary"]


class Source(StrEnum):
    """The report from which an answer is taken."""

    STORY = "story"
    IMPACT = "impact"
    ORIGIN = "origin"
    BACKPORT = "backport"
    PRESENCE = "presence"
    COMPARISON = "comparison"
    INTERFACES = "interfaces"  # a comparison that also parses the code of both refs
    SUSPECTS = "suspects"
    AUTHORS = "authors"  # of the commits that best match a topic


@dataclass(frozen=True, eq=False)
class Intent:
    """One entry of `[[intents]]`. That file says what each field means."""

    name: str
    cue: str
    words: str
    kinds: Sequence[str] = ()
    refs: Sequence[int] = (0,)
    plain: bool = False
    fallback: bool = False
    source: Source = Source.STORY
    only: Sequence[str] = ()
    facts: Sequence[str] = ()
    sections: Sequence[str] = ()
    none: str | None = None
    without: str | None = None
    lead: str | None = None
    queries: Sequence[str] = ()


@cache
def intents() -> list[Intent]:
    return [
        Intent(**entry | {"source": Source(entry.get("source", Source.STORY))})
        for entry in rules()["intents"]
    ]


@cache
def forms(words: str) -> frozenset[str]:
    """These words with their regular endings."""
    return frozenset(
        form
        for word in words.split()
        for form in (
            *(word + ending for ending in ("", "s", "es", "d", "ed")),
            word.removesuffix("e") + "ing",
        )
    )


@cache
def vocabulary() -> frozenset[str]:
    """Every word that some question may hold besides its names."""
    lists = [rules()["fillers"], *rules()["nouns"].values(), *(each.words for each in intents())]
    return stop_words() | forms(" ".join(lists))
