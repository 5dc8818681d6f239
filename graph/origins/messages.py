"""What the suspects' messages say, and have in common with a fix's subject and lines."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from ..lines.words import names_in, stems
from ..model import CommitKind
from ..schema import Commits, Messages
from ..snapshot import Snapshot
from ..views.presence import ancestry
from .features import Features

__all__ = ["compare_messages", "named_alike"]

LONGEST = 1500  # characters of a message that are read
RECENT = 400  # commits
ALIKE = 4  # how many of them become suspects by their subjects alone

_KINDS = (CommitKind.FIX, CommitKind.FEATURE, CommitKind.REFACTOR)
# One fix after another is compared with much the same titles.
_title_stems = lru_cache(maxsize=4096)(stems)

_TRAILER = re.compile(r"^[\w-]+: .*@.*$", re.M)
_SUSPECT_SAYS = {
    "says_tidying": re.compile(
        r"\b(?:renam|clean|typo|style|format|indent|whitespace|mov(?:e|ing)|cosmetic|spell|comment"
        r"|constif|unused|warning|lint|tidy|trivial)",
        re.I,
    ),
    "says_adding": re.compile(r"\b(?:add|support|implement|introduc|initial|new)", re.I),
    "says_reworking": re.compile(
        r"\b(?:refactor|rework|rewrit|convert|replac|switch|simplif|use\b)", re.I
    ),
}
_FIX_SAYS = {
    "fix_says_regression": re.compile(r"regress|restor|again|broke|previous|recent|\bback\b", re.I),
    "fix_says_build": re.compile(r"build|compil|warning|typo|\bdoc|\btest", re.I),
}


def compare_messages(
    snapshot: Snapshot,
    subject: str,
    lines: Sequence[str],
    suspects: list[int],
    earlier: Collection[int],
) -> Features:
    """The subjects of the `earlier` commits show how common a word is. All are given by `seq`."""
    seqs = sorted({*earlier, *suspects})
    titles = dict(
        zip(seqs, snapshot.table(Commits)["title"].gather(seqs).fill_null(""), strict=True)
    )
    words = {seq: _title_stems(title) for seq, title in titles.items()}
    messages = snapshot.table(Messages, "message")["message"].gather(suspects).fill_null("")
    bodies = [_TRAILER.sub("", message[:LONGEST]) for message in messages]
    own, code = [words[seq] for seq in suspects], "\n".join(lines)
    names = _compounds(f"{subject}\n{code}")
    body_words = [stems(body) for body in bodies]
    body_names = [{name for name in names if name in body} for body in bodies]
    features = {
        "subject_words": _shared(stems(subject), own, words.values()),
        "line_words": _shared(stems(code), own, words.values()),
        "subject_words_in_body": _shared(stems(subject), body_words, body_words),
        "names_in_body": _shared(names, body_names, body_names),
    }
    features |= {
        f"{name}_share": score / max(score.max(), 1e-9) for name, score in features.items()
    }
    for name, pattern in _SUSPECT_SAYS.items():
        features[name] = np.array([bool(pattern.search(titles[seq])) for seq in suspects])
    for name, pattern in _FIX_SAYS.items():
        features[name] = np.full(len(suspects), bool(pattern.search(subject)))
    kinds = snapshot.table(Commits)["kind"].gather(suspects).to_list()
    for kind in _KINDS:
        features[f"is_{kind}"] = np.array([each == kind for each in kinds])
    scope = _scope(subject)
    features["same_scope"] = np.array(
        [bool(scope) and _scope(titles[s]) == scope for s in suspects]
    )
    return features


def named_alike(snapshot: Snapshot, subject: str, base: int) -> dict[int, float]:
    """Those of the last commits up to `base` whose subjects are most like this one, by `seq`."""
    commits, latest = snapshot.table(Commits), ancestry(snapshot).latest(base, RECENT)
    merges = commits["merge"].gather(latest).to_list()
    seqs = [seq for seq, merge in zip(latest, merges, strict=True) if not merge]
    words = [_title_stems(title or "") for title in commits["title"].gather(seqs).to_list()]
    scores = _shared(stems(subject) - {"fix"}, words, words)
    best = sorted(zip(scores.tolist(), seqs, strict=True), reverse=True)[:ALIKE]
    return {seq: score for score, seq in best if score}


def _shared(wanted: set[str], texts: list[set[str]], corpus: Collection[set[str]]) -> np.ndarray:
    """For each text, the wanted words that it has, each weighed by how rare it is."""
    uses = Counter(chain.from_iterable(map(wanted.intersection, corpus)))
    rarity = {word: math.log((len(corpus) + 5) / count) for word, count in uses.items()}
    return np.array([math.fsum(map(rarity.__getitem__, wanted & text)) for text in texts])


def _compounds(code: str) -> set[str]:
    """The names that no one would take for a plain word."""
    return {name for name in names_in(code) if "_" in name or not name[1:].islower()}


def _scope(subject: str) -> str:
    """The `parser` of "parser: fix a crash"."""
    return subject.rpartition(": ")[0].lower()
