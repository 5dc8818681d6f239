"""Ranking the commits that may have brought a bug: those that the fix blames, then the guesses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl
from polars import col

from ..lines.tracing import Tracer
from ..model import UNDOING, Relation
from ..schema import Commits, Corrections, Links
from ..snapshot import Snapshot
from ..table import among
from ..views.subjects.exposure import Cause, blaming_reverts
from ..views.wording import label
from .fix import Fix
from .inquiry import Inquiry
from .ranker import shipped
from .reasons import Pointer, explain

__all__ = ["Ranking", "Suspect", "rank_suspects"]

FEWEST = 3
MOST = 10
WORTH_LISTING = 0.02
_TRACE = 1e-3  # the weight of a blamed commit to which no clue points


@dataclass(frozen=True)
class Suspect:
    """`stated` says that the fix's author blames it. `commit` is its id."""

    commit: str
    sha: str | None  # None for a record of a text that gives none
    subject: str | None
    probability: float
    stated: bool
    reason: str
    lines: list[Pointer]


@dataclass(frozen=True)
class Ranking:
    suspects: list[Suspect]
    causes: list[Cause]
    absent: list[str]  # the blamed commits that the graph lacks


def rank_suspects(
    snapshot: Snapshot, fix: Fix, tracer: Tracer | None, speakers: Sequence[str]
) -> Ranking:
    """`speakers` are the ids of the fix's commits and ports, whose messages may blame a commit."""
    inquiry, guesses = Inquiry(snapshot, fix, tracer), {}
    if inquiry.clues:
        ranker = shipped(with_text=tracer is not None)
        probabilities = ranker.probabilities(inquiry.features(), [len(inquiry.clues)])
        guesses = dict(zip(inquiry.clues, probabilities.tolist(), strict=True))
    statements, absent = _statements(snapshot, fix, speakers) if speakers else ({}, [])
    causes = [_shared(seqs, guesses) for seqs in statements.values()]
    said = {seq: words for words, seqs in statements.items() for seq in seqs}
    stated = {seq: share for cause in causes for seq, share in cause.items()}
    commits = snapshot.table(Commits)

    def suspect(seq: int, probability: float) -> Suspect:
        reasons, lines = explain(inquiry.clues.get(seq, []), tracer)
        reason = "; ".join([said[seq], *reasons[:1]] if seq in said else reasons)
        id, sha, title = (commits[column][seq] for column in ("id", "sha", "title"))
        return Suspect(id, sha, title, round(probability, 3), seq in said, reason, lines)

    first = sorted(stated, key=lambda seq: (-stated[seq], -guesses.get(seq, 0), -seq))
    others = sorted(guesses.keys() - stated.keys(), key=lambda seq: (-guesses[seq], -seq))
    suspects = [suspect(seq, stated[seq]) for seq in first[:MOST]]
    for seq in others:
        worth_it = not stated and len(suspects) < MOST and guesses[seq] >= WORTH_LISTING
        if worth_it or len(suspects) < FEWEST:
            suspects.append(suspect(seq, guesses[seq]))
    # Nothing is known of a blamed commit that is absent, so no release can be cleared of it.
    return Ranking(suspects, [*(causes or [guesses]), *([{}] if absent else [])], absent)


def _statements(
    snapshot: Snapshot, fix: Fix, speakers: Sequence[str]
) -> tuple[dict[str, list[int]], list[str]]:
    """Each statement in words, with the commits that it blames; and the blamed that are absent."""
    commits = snapshot.table(Commits)
    links = snapshot.table(Links).filter(among("commit", speakers))
    blames = snapshot.table(Corrections).filter("stated", among("fix", speakers))
    if blames.is_empty() and set(links["relation"]).isdisjoint([*UNDOING, Relation.FIXES]):
        return {}, []
    undone = blaming_reverts(snapshot.table(Links)).filter(among("commit", speakers))
    rows = pl.concat(
        [blames.select("origin", "blamed"), undone.select(origin="target")], how="diagonal"
    )
    known = commits.filter(among("id", rows["origin"]), ~among("seq", fix.own))
    rows = rows.join(known.select("seq", "change", "main", origin="id"), on="origin")
    # The message of a port may blame the port of the origin.
    rows = rows.sort(~col("main"), "seq", "blamed").unique(
        "change", keep="first", maintain_order=True
    )
    statements = defaultdict(list)
    for origin, blamed, seq in rows["origin", "blamed", "seq"].rows():
        name = label(snapshot, blamed or origin)
        if blamed is None:
            statements[f"the fix reverts {name}"].append(seq)
        else:
            part = "" if blamed == origin else ", of which this is a commit"
            statements[f"the fix's message blames {name}{part}"].append(seq)
    named = links.filter(relation=Relation.FIXES)["target"].unique().sort()
    return statements, named.filter(~named.is_in(commits["id"].implode())).to_list()


def _shared(seqs: list[int], guesses: Mapping[int, float]) -> Cause:
    """One of these commits is the origin, and the ranker says which is the likelier."""
    weights = {seq: guesses.get(seq, 0) + _TRACE for seq in seqs}
    return {seq: weight / sum(weights.values()) for seq, weight in weights.items()}
