"""The commit or merge that a port was made from, where its message gives no sha.

A false port hides a missing fix, so a number or a title counts only if the diffs bear it out.
"""

from bisect import bisect_left
from collections import defaultdict

import polars as pl
from polars import col

from ....graph.ancestry import Ancestry
from ....graph.model import ChangeKey, Noise
from ....graph.table import Table, among
from ..stages import BlobTouches, DescribedCommits
from .merges import Digests, Footprint, Footprints
from .titles import Titles

__all__ = ["Originals", "find_originals"]

NEAREST_TITLES = 4  # how many commits of its title are tried on each side of a port
TITLE_DAYS = 365  # how far from its original a port may be that has only the title to show
TELLING_TITLE = 20  # unrelated work often shares a title of fewer characters
TELLING_SIZE = 10  # unrelated diffs of fewer lines often have the same counts


class Originals(Table):
    """The commit `seq` is a port of `original`, as `key` shows."""

    DECLARED = {"seq": pl.Int32, "original": pl.Int32, "key": ChangeKey}


def find_originals(
    commits: DescribedCommits,
    titles: Titles,
    stated: Originals,
    digests: Digests,
    touches: BlobTouches,
    ancestry: Ancestry,
) -> Originals:
    """The `stated` ones and, for each other commit, those that the surest evidence gives."""
    rows = commits.select("seq", "repository", "merge", "main", "committed", "noise")
    rows = rows.hstack(titles.drop("seq")).filter(col("main").is_not_null())
    # Where the main line merges its release branches, it holds their ports too.
    says_so = col("marked") | (col("claimed").list.len() > 0) | (col("inherited").list.len() > 1)
    ports = rows.filter(~col("merge"), ~col("main") | says_so, ~among("seq", stated["seq"]))
    sources = rows.filter(~col("marked"), col("claimed").list.len() == 0)

    shortlists = [
        _same_request(ports, sources),
        _same_content(ports, sources.filter("merge"), digests),
        _same_title(ports, sources.filter("main")),
    ]
    pairs = pl.concat(shortlists, how="diagonal").filter(col("seq") != col("original"))
    earlier = pairs.select(pl.min_horizontal("seq", "original")).to_series()
    later = pairs.select(pl.max_horizontal("seq", "original")).to_series()
    pairs = pairs.filter(~ancestry.reaches(later, earlier))
    prints = Footprints([*pairs["seq"], *pairs["original"]], commits, touches, ancestry)

    found = [
        *_confirm_requests(pairs.filter(key=ChangeKey.REQUEST), prints),
        *pairs.filter(key=ChangeKey.PATCH).select(*Originals.COLUMNS).rows(),
        *_confirm_titles(pairs.filter(key=ChangeKey.TITLE), prints),
    ]
    surest = Originals.of_rows(found).filter(col("key") == col("key").first().over("seq"))
    return Originals.of(pl.concat([stated, surest]).unique().sort(pl.all()))


def _same_request(ports: pl.DataFrame, sources: pl.DataFrame) -> pl.DataFrame:
    """Each port with the commit that landed a pull request whose number it gives."""
    landed = sources.drop_nulls("request").sort(~col("main"), ~col("merge"), "seq")
    landed = landed.unique(["repository", "request"], keep="first")
    landed = landed.select("repository", "request", original="seq", its_words="words")
    numbers = pl.concat(
        ports.select("seq", "repository", "words", request=column, claimed=column == "claimed")
        .explode("request")
        .drop_nulls("request")
        for column in ("claimed", "inherited")
    )
    return numbers.join(landed, on=["repository", "request"]).select(
        "seq",
        "original",
        "claimed",
        key=pl.lit(ChangeKey.REQUEST),
        same_words=col("words").eq_missing(col("its_words")),
    )


def _confirm_requests(pairs: pl.DataFrame, prints: Footprints) -> list[tuple[int, int, str]]:
    """It takes two of three: a claim to be its port, its title, and a file in common."""
    rows = pairs.select("seq", "original", "claimed", "same_words").iter_rows()
    return [
        (seq, original, ChangeKey.REQUEST)
        for seq, original, claimed, same_words in rows
        if [claimed, same_words, prints[seq].meets(prints[original])].count(True) >= 2
    ]


def _same_content(ports: pl.DataFrame, merges: pl.DataFrame, digests: Digests) -> pl.DataFrame:
    """Each port with the merge that made just the same of the same files."""
    effect = ["repository", "does"]
    merged = merges.join(digests, on="seq").unique(effect, keep="none")
    pairs = ports.join(digests, on="seq").join(merged.select(*effect, original="seq"), on=effect)
    return pairs.select("seq", "original", key=pl.lit(ChangeKey.PATCH))


def _same_title(ports: pl.DataFrame, sources: pl.DataFrame) -> pl.DataFrame:
    """Each port with the nearest commits and merges of its title."""
    title = ["repository", "words"]
    ports = ports.filter(col("noise").ne_missing(Noise.VERSION_BUMP)).drop_nulls("words")
    sources = sources.join(ports, on=title, how="semi").sort("seq")
    namesakes = defaultdict(list)
    for seq, *name in sources.select("seq", *title).iter_rows():
        namesakes[tuple(name)].append(seq)
    near = []
    for seq, *name in ports.join(sources, on=title, how="semi").select("seq", *title).iter_rows():
        others = namesakes[tuple(name)]
        place = bisect_left(others, seq)
        near += [(seq, o) for o in others[max(place - NEAREST_TITLES, 0) : place + NEAREST_TITLES]]
    # A pull request's merge and one of its commits often share a title.
    once = pl.len().over(*title, "merge").max().over(title) == 1
    sources = sources.with_columns(telling=once & (col("words").str.len_chars() >= TELLING_TITLE))
    pairs = pl.DataFrame(near, schema={"seq": pl.Int32, "original": pl.Int32}, orient="row")
    pairs = pairs.join(ports, on="seq").join(sources, left_on="original", right_on="seq")
    pairs = pairs.with_columns(apart=(col("committed") - col("committed_right")).abs())
    pairs = pairs.filter(
        col("apart") <= TITLE_DAYS * 86_400,
        col("marked") | (col("telling") & col("merge_right")),
    )
    return pairs.sort("seq", "apart", "original").select(
        "seq", "original", "marked", "telling", key=pl.lit(ChangeKey.TITLE)
    )


def _confirm_titles(pairs: pl.DataFrame, prints: Footprints) -> list[tuple[int, int, str]]:
    """For each port, the one of its namesakes whose diff is most like its own, if any is."""
    best: dict[int, tuple[tuple[float, int], int]] = {}
    for seq, original, marked, telling in pairs["seq", "original", "marked", "telling"].rows():
        ours, theirs = prints[seq], prints[original]
        same_counts = ours == theirs and ours.size >= (1 if telling else TELLING_SIZE)
        if same_counts or (marked and telling and _alike(ours, theirs)):
            distance = (-ours.overlap(theirs), abs(ours.size - theirs.size))
            if seq not in best or distance < best[seq][0]:
                best[seq] = distance, original
    return [(seq, original, ChangeKey.TITLE) for seq, (_, original) in best.items()]


def _alike(one: Footprint, other: Footprint) -> bool:
    """Whether they share half their files, and neither is four times the other's size."""
    smaller, larger = sorted((one.size + 5, other.size + 5))
    return one.overlap(other) >= 1 / 2 and larger < 4 * smaller
