"""The changes that fit a text, best first."""

import re
from dataclasses import dataclass

import polars as pl
from polars import col

from ..model import CommitKind
from ..paths import is_product
from ..schema import Changes, Commits, Messages, Touches
from ..snapshot import Snapshot, per_snapshot
from ..table import among
from .index import Index, open_index
from .indexing import Field
from .relevance import relevance
from .words import Terms, terms_of

__all__ = ["Ranking", "rank_commits"]

# What a score is multiplied by.
_EVERY_WORD = 1.3
_NOT_PRODUCT = 0.8  # only tests, docs or tools change
_ROUTINE = 0.7  # a bump or a bulk edit
_SAME_REQUEST = 0.7  # another commit of its pull request scores more
_ASKS_FOR_OTHER_FILES = re.compile(r"(?i)\b(docs?|document\w*|readme|manual|tests?|ci)\b")

# A commit that lacks some word is listed only among the best, and with this share of the top score.
_BEST = 200
_WEAKEST = 0.3

_MOST_UNKNOWN = 4  # words that are looked for inside others, or corrected
_SHORTEST_CORRECTED = 4
_LONG_WORD = 8  # letters; it may have two slips, and a shorter one only one
_PART_OF_A_WORD = 5.0  # its score: about that of a rare word


@dataclass(frozen=True)
class Ranking:
    ids: list[str]  # for each change, the commit that stands for it
    unknown: list[str]  # words that no commit has
    corrected: dict[str, str]  # those of them that were read as others


def rank_commits(snapshot: Snapshot, text: str, *, every_word: bool = False) -> Ranking:
    """With `every_word`, only the commits whose messages have all of the words are ranked."""
    terms = terms_of(text)
    with open_index(snapshot) as index:
        parts, unknown = _inside_words(snapshot, index, terms)
        corrected = {word: near for word in unknown if (near := _spelled(snapshot, word))}
        terms = Terms(
            [corrected.get(word, word) for word in terms.words],
            terms.phrases,
            [corrected.get(word, word) for word in terms.typed if word not in parts],
        )
        scores = [relevance(index, terms)]
        complete = [set(index.holding(Field.MESSAGE, terms.typed))] if terms.typed else []
    scores += [seqs.to_frame().with_columns(score=_PART_OF_A_WORD) for seqs in parts.values()]
    complete += [set(seqs) for seqs in parts.values()]
    has_all = among("seq", set.intersection(*complete) if complete else ())
    found = pl.concat(scores).group_by("seq").agg(col("score").sum())
    found = found.with_columns(col("score") * _times(has_all, _EVERY_WORD))
    found = found.sort("score", "seq", descending=True)
    good = (pl.int_range(pl.len()) < _BEST) & (col("score") >= col("score").max() * _WEAKEST)
    found = found.filter(has_all if every_word else has_all | good)
    if not _ASKS_FOR_OTHER_FILES.search(text):
        found = _product_first(snapshot, found)
    return Ranking(_by_change(snapshot, found), unknown, corrected)


def _product_first(snapshot: Snapshot, scores: pl.DataFrame) -> pl.DataFrame:
    touches = snapshot.table(Touches, "seq", "path").filter(among("seq", scores["seq"]))
    paths = touches.select(col("path").unique()).filter(is_product(col("path")))["path"]
    in_product = among("seq", touches.filter(among("path", paths))["seq"])
    beside_product = among("seq", touches["seq"]) & ~in_product
    return scores.with_columns(col("score") * _times(beside_product, _NOT_PRODUCT))


def _by_change(snapshot: Snapshot, scores: pl.DataFrame) -> list[str]:
    """The commit that stands for each change, in the order of the changes' best scores."""
    routine = col("noise").is_not_null() | col("kind").eq_missing(CommitKind.DEPENDENCY)
    commits = snapshot.table(Commits)["id", "change", "request", "kind", "noise"]
    rows = scores.hstack(commits[scores["seq"]])
    rows = rows.with_columns(col("score") * _times(routine, _ROUTINE))
    rows = rows.sort("score", "seq", descending=True)
    rows = rows.unique("change", keep="first", maintain_order=True)
    repeats = ~col("request").fill_null(col("id")).is_first_distinct()
    rows = rows.sort(col("score") * _times(repeats, _SAME_REQUEST), "seq", descending=True)
    leads = snapshot.table(Changes, "id", "lead").rename({"id": "change"})
    return rows.join(leads, on="change", maintain_order="left")["lead"].to_list()


def _times(condition: pl.Expr, factor: float) -> pl.Expr:
    return pl.when(condition).then(factor).otherwise(1.0)


def _inside_words(
    snapshot: Snapshot, index: Index, terms: Terms
) -> tuple[dict[str, pl.Series], list[str]]:
    """The commits that have a word only inside a longer one, and the words that none has at all.

    This finds part of a word, and a word of a script that puts no spaces between words.
    """
    doubtful = [word for word in terms.typed if not (word.isascii() and index.knows(word))]
    parts, unknown = {}, []
    for word in doubtful[:_MOST_UNKNOWN]:
        messages = snapshot.table(Messages).filter(col("message").str.contains(f"(?i){word}"))
        if messages.height:
            parts[word] = snapshot.table(Commits).filter(among("id", messages["commit"]))["seq"]
        elif not index.knows(word):
            unknown.append(word)
    return parts, unknown


def _spelled(snapshot: Snapshot, word: str) -> str | None:
    """The word of some title that this one may be a typo for."""
    from rapidfuzz import process
    from rapidfuzz.distance import DamerauLevenshtein

    if len(word) < _SHORTEST_CORRECTED or not word.isalpha():
        return None
    slips = 1 if len(word) < _LONG_WORD else 2
    best = process.extractOne(
        word, _title_words(snapshot), scorer=DamerauLevenshtein.distance, score_cutoff=slips
    )
    return best[0] if best else None


@per_snapshot
def _title_words(snapshot: Snapshot) -> list[str]:
    """The words of all titles, the commonest first."""
    # Splitting at spaces first leaves the slower pattern only the distinct pieces.
    pieces = snapshot.table(Commits).select(col("title").str.split(" ").explode())
    words = col("title").str.to_lowercase().str.extract_all(r"\p{L}{3,}")
    counts = pieces.group_by("title").len().with_columns(words).explode("title").drop_nulls()
    counts = counts.group_by("title").agg(col("len").sum())
    return counts.sort("len", "title", descending=True)["title"].to_list()
