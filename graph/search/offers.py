"""The saved queries that fit a question, with their parameters filled in."""

import shlex
from dataclasses import dataclass

from ..model import Kind
from ..snapshot import Snapshot
from ..sparql.saved import SavedQuery, saved_queries
from ..views.names.resolve import candidates
from ..views.wording import label
from .questions import Question
from .words import stop_words, words_in

__all__ = ["Offer", "offers_for"]

_MOST = 3
_STEM = 4  # letters; enough to tell the few words of the titles apart
# The kind of parameter that a node of another kind can fill.
_ALSO_FILLS: dict[str, str] = {Kind.API: Kind.FUNCTION, Kind.CHANGELIST: "text"}


@dataclass(frozen=True)
class Offer:
    """`KnowledgeGraph.query(name, params)` runs it."""

    name: str
    title: str
    params: dict[str, str]

    @property
    def command(self) -> str:
        params = [f"--param={name}={value}" for name, value in self.params.items()]
        return shlex.join(["commitkg", "query", self.name, *params])


def offers_for(snapshot: Snapshot, text: str, question: Question) -> list[Offer]:
    """Those that the question's intents name, and then those whose titles it repeats."""
    saved, words = saved_queries(), _stems(text)
    names = [name for intent in question.hinted for name in intent.queries]
    for query in saved.values():
        wanted = _stems(query.title) - _stems(" ".join(each.name for each in query.parameters))
        if wanted and len(wanted & words) >= len(wanted) * 2 / 3:
            names.append(query.name)
    offers = (_filled(snapshot, saved[name], question) for name in dict.fromkeys(names))
    found = [offer for offer in offers if offer]
    # A question about something is not helped by a query about everything.
    return [offer for offer in found if offer.params or not question.names][:_MOST]


def _filled(snapshot: Snapshot, query: SavedQuery, question: Question) -> Offer | None:
    """None if the question names nothing for a parameter that has no default."""
    params = {}
    for parameter in query.parameters:
        ids = [
            name.ids[0]
            for name in question.names
            if name.sure and parameter.kind in (name.kind, _ALSO_FILLS.get(name.kind or ""))
        ]
        if ids:
            params[parameter.name] = _typed(snapshot, ids[0], parameter.kind)
        elif parameter.default is None:
            return None
    return Offer(query.name, query.title, params)


def _typed(snapshot: Snapshot, id: str, kind: str) -> str:
    """What to type for a node: its label, or its id if the label could mean something else."""
    name = label(snapshot, id)
    return name if kind == "text" or candidates(snapshot, name)["id"].to_list() == [id] else id


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in words_in(text) if word not in stop_words()}
