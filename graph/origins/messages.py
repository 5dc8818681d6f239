"""What the suspects' messages say, and have in common with a fix's subject and lines."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from ..lines.words import identifiers, stems
from ..schema import Commits, Messages
from ..snapshot import Snapshot
from ..views.presence import ancestry
from .features import Features

__all__ = ["compare_messages", "named_alike"]

LONGEST = 1500  # characters of a message that are read
RECENT = 400  # commits
ALIKE = 4  # how many of them become suspects by their subjects alone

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
    words = {seq: stems(title) for seq, title in titles.items()}
    messages = snapshot.table(Messages, "message")["message"].gather(suspects).fill_null("")
    bodies = [_TRAILER.sub("", message[:LONGEST]) for message in messages]
    body_words, body_names = [*map(stems, bodies)], [*map(identifiers, bodies)]
    own, code = [words[seq] for seq in suspects], "\n".join(lines)
    features = {
        "subject_words": _shared(stems(subject), own, words.values()),
        "line_words": _shared(stems(code), own, words.values()),
        "subject_words_in_body": _shared(stems(subject), body_words, body_words),
        "names_in_body": _shared(_compounds(f"{subject}\n{code}"), body_names, body_names),
    }
    features |= {
        f"{name}_share": score / max(score.max(), 1e-9) for name, score in features.items()
    }
    for name, pattern in _SUSPECT_SAYS.items():
        features[name] = np.array([bool(pattern.search(titles[seq])) for seq in suspects])
    for name, pattern in _FIX_SAYS.items():
        features[name] = np.full(len(suspects), bool(pattern.search(subject)))
    scope = _scope(subject)
    features["same_scope"] = np.array(
        [bool(scope) and _scope(titles[s]) == scope for s in suspects]
    )
    return features


def named_alike(snapshot: Snapshot, subject: str, base: int) -> dict[int, float]:
    """Those of the last commits up to `base` whose subjects are most like this one, by `seq`."""
    commits = snapshot.table(Commits)[ancestry(snapshot).latest(base, RECENT)].filter(merge=False)
    words = [stems(title or "") for title in commits["title"]]
    scores = _shared(stems(subject) - {"fix"}, words, words)
    best = sorted(zip(scores.tolist(), commits["seq"], strict=True), reverse=True)[:ALIKE]
    return {seq: score for score, seq in best if score}


def _shared(wanted: set[str], texts: list[set[str]], corpus: Collection[set[str]]) -> np.ndarray:
    """For each text, the wanted words that it has, each weighed by how rare it is."""
    uses = Counter(word for text in corpus for word in wanted & text)
    rarity = {word: math.log((len(corpus) + 5) / count) for word, count in uses.items()}
    return np.array([math.fsum(rarity[word] for word in wanted & text) for text in texts])


def _compounds(code: str) -> set[str]:
    """The names that no one would take for a plain word."""
    return {name for name in identifiers(code) if "_" in name or not name[1:].islower()}


def _scope(subject: str) -> str:
    """The `parser` of "parser: fix a crash"."""
    return subject.rpartition(": ")[0].lower()
