"""Which changes between a good ref and a bad one are likeliest to have caused a symptom."""

from collections import defaultdict
from dataclasses import replace

import polars as pl
from polars import Float64, Int32, String, col

from ..errors import CommitkgError
from ..model import CommitKind
from ..paths import is_product
from ..report import Fact, Report, Section
from ..schema import Commits, Touches
from ..snapshot import Snapshot
from ..table import Id, Table, among
from ..views.names.lookup import checked_text
from ..views.scope import commit_table
from ..views.wording import count, named
from .index import Index, open_index
from .indexing import Field
from .relevance import Relevance, relevance
from .words import Terms, terms_of

__all__ = ["WEIGHTS", "Clues", "clues", "rank_suspects", "with_suspects"]

# The first three are fitted on regressions whose fixes name their origin. The others break ties.
WEIGHTS = {"words": 5.0, "place": 2.5, "size": 0.7, "trouble": 0.05, "product": 0.5}
LISTED = 20
_SIMILAR = 20  # the best matches in all history before the bad ref point to the files concerned
_LARGE = 2000  # lines; a change with more is mostly data, and no riskier
_TELLING_PLACE = 0.3  # less is not worth giving as a reason
_TROUBLED = 5  # fixes
_WORDS_GIVEN = 5


class Clues(Table):
    """The reasons to suspect each commit. Only files of the product count: no tests or docs."""

    DECLARED = {
        "id": Id,
        "seq": Int32,
        "change": Id,
        "words": Float64,  # its relevance to the symptom, where the best of these commits has 1
        "place": Float64,  # how far commits with such words keep to its `likeliest` file, up to 1
        "likeliest": String,
        "lines": Int32,
        "size": Float64,  # the logarithm of `lines`
        "fixes": Int32,  # that its `troubled` file had before it
        "troubled": String,
        "trouble": Float64,  # the logarithm of `fixes`
        "product": Float64,  # 1 if it changes the product, else 0
    }


def with_suspects(snapshot: Snapshot, report: Report, commits: Commits, symptom: str) -> Report:
    """A comparison's report, led by the suspects among its `commits`."""
    terms = terms_of(checked_text(symptom))
    if not terms.words:
        raise CommitkgError("Describe the symptom in words, such as 'crash on an empty file'.")
    with open_index(snapshot) as index:
        ranked = rank_suspects(clues(snapshot, index, commits, terms))
        listed = ranked.head(LISTED)
        reasons = _reasons(index, listed, terms)
    rows = listed.join(commit_table(snapshot), on="id", maintain_order="left")
    rows = rows.select(
        commit="id", date="committed", subject="subject", reason=pl.Series(reasons, dtype=String)
    )
    note = f"The likeliest of {count(ranked.height, 'change')}. This is a guess: test them in turn."
    if ranked.is_empty():
        note = "There is no change to suspect. Name the good ref first, and then the bad one."
    elif not ranked["words"].max():
        note = "No change has any of these words, so they are in the order of their risk."
    section = Section("Suspects", named(snapshot, rows, "commit"), note)
    return replace(
        report,
        facts=[Fact("Symptom", symptom), *report.facts],
        sections=[section, *report.sections],
        document=None,
    )


def rank_suspects(found: Clues) -> Clues:
    """One commit of each change, the likeliest first."""
    score = pl.sum_horizontal(col(name) * weight for name, weight in WEIGHTS.items())
    ranked = found.sort(score, "seq", descending=True)
    return Clues.of(ranked.unique("change", keep="first", maintain_order=True))


def clues(snapshot: Snapshot, index: Index, commits: Commits, terms: Terms) -> Clues:
    """The clues for these commits. Later commits are not read, so a later fix gives no hint."""
    if commits.is_empty():
        return Clues.empty()
    so_far = col("seq") <= commits["seq"].max()
    touches = snapshot.table(Touches).filter(so_far)
    paths = touches.select(col("path").unique()).filter(is_product(col("path")))["path"]
    touches = touches.filter(among("path", paths))
    scores = Relevance.of(relevance(index, terms).filter(so_far))

    fixes = snapshot.table(Commits).filter("ranked", kind=CommitKind.FIX)["seq"]
    is_fix = among("seq", fixes).cast(Int32)
    own = touches.filter(among("file", touches.filter(among("seq", commits["seq"]))["file"]))
    own = own.with_columns(fixes=is_fix.cum_sum().over("file") - is_fix)
    own = own.filter(among("seq", commits["seq"]))
    own = own.join(_places(touches, scores), on="file", how="left", maintain_order="left")
    of_files = own.with_columns(col("place").fill_null(0)).group_by("seq")
    of_files = of_files.agg(
        col("place", "fixes").max(),
        likeliest=col("path").get(col("place").arg_max()),
        troubled=col("path").get(col("fixes").arg_max()),
        lines=col("added").sum() + col("deleted").sum(),
        product=pl.lit(1.0),
    )
    rows = commits.select("id", "seq", "change").join(of_files, on="seq", how="left")
    rows = rows.join(scores, on="seq", how="left")
    rows = rows.with_columns(col("place", "fixes", "lines", "product").fill_null(0))
    return Clues.of(
        rows.with_columns(
            words=(col("score") / col("score").max()).fill_null(0),
            size=col("lines").clip(0, _LARGE).log1p(),
            trouble=col("fixes").log1p(),
        )
    )


def _places(touches: pl.DataFrame, scores: Relevance) -> pl.DataFrame:
    """Each `file` that the commits most like the symptom changed, with its `place`."""
    best = scores.filter(among("seq", touches["seq"])).sort("score", "seq", descending=True)
    votes = touches.join(best.head(_SIMILAR), on="seq")
    votes = votes.with_columns(vote=col("score").pow(2) / pl.len().over("seq"))
    places = votes.group_by("file").agg(col("vote").sum())
    return places.select("file", place=(col("vote") / col("vote").max()).sqrt().round(6))


def _reasons(index: Index, suspects: pl.DataFrame, terms: Terms) -> list[str]:
    seqs = suspects["seq"].to_list()
    found: dict[tuple[int, Field], list[str]] = defaultdict(list)
    for field in (Field.MESSAGE, Field.CODE):
        for word in terms.typed:
            for seq in index.scores(field, [word], seqs)["seq"]:
                found[seq, field].append(word)
    reasons = []
    for row in suspects.iter_rows(named=True):
        parts = []
        if words := found[row["seq"], Field.MESSAGE]:
            parts.append(f"its message has {_quoted(words)}")
        if words := found[row["seq"], Field.CODE]:
            parts.append(f"its files or functions have {_quoted(words)}")
        if row["place"] >= _TELLING_PLACE:
            parts.append(f"commits with such words change {row['likeliest']}, as it does")
        if not row["product"]:
            parts.append("it changes no product code")
        elif row["lines"]:
            parts.append(f"it changes {count(row['lines'], 'line')} of product code")
        else:
            parts.append("it changes product code")
        if row["fixes"] >= _TROUBLED:
            parts.append(f"{row['troubled']} had needed {row['fixes']:,} fixes")
        reasons.append("; ".join(parts))
    return reasons


def _quoted(words: list[str]) -> str:
    return ", ".join(f'"{word}"' for word in words[:_WORDS_GIVEN])
