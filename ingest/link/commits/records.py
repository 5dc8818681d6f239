"""Which commit each record of a text is."""

import re
from collections.abc import Iterable
from enum import StrEnum

import polars as pl
from rapidfuzz import fuzz

from ....graph.table import Id, Table
from ...schema import Records
from ...sources.imported import changelist_in, file_revision_in
from ..stages import OrderedCommits

__all__ = ["Matches", "TextRecords", "match_records"]

DAY = 86_400
CROWD = 20  # more records than this under one mark, and as many commits, are not all compared
FIELDS = ["key", "subject", "message", "authored", "changelist"]


class TextRecords(Records):
    """The records of texts."""

    DECLARED = {"source": Id}


class Matches(Table):
    """The identity of the commit that each record is."""

    DECLARED = {"source": Id, "key": pl.String, "match": pl.String}


class _Clue(StrEnum):
    """What a record with no sha can have in common with its commit."""

    CHANGE_ID = "change-id"
    CHANGELIST = "changelist"
    FILE_REVISION = "file revision"
    DATE = "day and subject"


def match_records(records: TextRecords, commits: OrderedCommits) -> Matches:
    """Give each record the identity of its commit.

    That is a git commit's sha or, for a commit that only texts hold, its longest sha or the key of
    one of its records. The order in which the texts come does not matter.
    """
    shas = records["sha"]
    match = pl.coalesce(_in_git(records, commits), _complete(shas, _longest(shas)), shas)
    texts = records.select("source", *FIELDS, match=match).with_row_index("row")
    if texts["match"].has_nulls():
        found = _choose(_candidates(texts, commits), texts)
        chosen = pl.col("row").replace_strict(found, default=None, return_dtype=pl.String)
        texts = texts.with_columns(match=pl.coalesce("match", chosen, "key"))
    return Matches.of(texts)


def _complete(prefixes: pl.Series, shas: pl.Series) -> pl.Series:
    """For each prefix, the one sha that begins with it, or null."""
    shas = shas.drop_nulls().unique().sort()
    first, end = shas.search_sorted(prefixes), shas.search_sorted(prefixes + "~")
    alone = (end == first + 1) & prefixes.is_not_null()
    return shas.gather(pl.select(pl.when(alone).then(first)).to_series())


def _in_git(records: pl.DataFrame, commits: pl.DataFrame) -> pl.Series:
    """The git commit of each sha. Seven digits can fit a stranger, so its text must agree too."""
    found = _complete(records["sha"], commits["sha"])
    short = records.with_row_index("row").with_columns(found=found)
    short = short.filter(pl.col("sha").str.len_chars() < 10).join(
        commits.select(found="sha", whole="message"), on="found"
    )
    strangers = [
        row
        for row, message, whole in short.select("row", "message", "whole").iter_rows()
        if message and fuzz.partial_ratio(message[:60], whole[:2000]) < 65
    ]
    return found.scatter(strangers, None) if strangers else found


def _longest(shas: pl.Series) -> pl.Series:
    sha = pl.col("sha")
    ordered = shas.drop_nulls().unique().sort().to_frame("sha")
    return ordered.remove(sha.shift(-1).str.starts_with(sha)).to_series()


def _candidates(texts: pl.DataFrame, commits: pl.DataFrame) -> pl.DataFrame:
    """Each record with no sha beside each thing that it may be, the best pairs first."""
    # Texts take turns in an order that their content fixes, and look only at earlier ones.
    turn = pl.struct(pl.col("key").min().over("source"), "source").rank("dense").cast(pl.Int32)
    texts = texts.with_columns(turn=pl.when(pl.col("match").is_null()).then(turn).otherwise(0))
    git = commits.select(*FIELDS, "main", match="sha", turn=-1)
    wanted = _marks(texts.filter(pl.col("turn") > 0), days=range(-2, 3))
    offered = _marks(pl.concat([texts, git], how="diagonal"), days=[0])
    pairs = _pair(wanted, offered).filter(
        pl.col("turn_of") < pl.col("turn"), (pl.col("by") != _Clue.DATE) | _same_time()
    )
    likeness = [_likeness(*pair) for pair in pairs.select("message", "message_of").iter_rows()]
    exact = (pl.col("authored") == pl.col("authored_of")).fill_null(False)
    best = [pl.col("match_of").is_not_null(), exact, pl.col("likeness"), pl.col("main")]
    return (
        pairs.with_columns(likeness=pl.Series(likeness, dtype=pl.Float64))
        # Two servers give the same numbers to unrelated changes, so the text must agree.
        .filter((pl.col("by") == _Clue.CHANGE_ID) | exact | (pl.col("likeness") >= 1))
        .sort(
            ["turn", *best, "turn_of", "match_of", "key_of", "key"],
            descending=[False, *[True] * len(best), False, False, False, False],
            nulls_last=True,
        )
    )


def _pair(wanted: pl.DataFrame, offered: pl.DataFrame) -> pl.DataFrame:
    """The rows that share a mark.

    A crowd is paired off in order: among those of one time, those of one text, and all.
    """
    mark, time = ["by", "mark"], pl.col("authored")
    many_wanted, many_offered = (
        rows.group_by(mark).len().filter(pl.col("len") > CROWD) for rows in (wanted, offered)
    )
    crowds = many_wanted.join(many_offered, on=mark, how="semi")
    pairs = [wanted.join(offered.join(crowds, on=mark, how="anti"), on=mark, suffix="_of")]
    ours = wanted.join(crowds, on=mark, how="semi").sort("authored", "key")
    theirs = offered.join(crowds, on=mark, how="semi")
    theirs = theirs.sort(~pl.col("main").fill_null(False), "authored", "key")
    # A text's time may be whole, or lack its seconds or its zone.
    for detail in (time, time // 60, time % 900, pl.col("message"), pl.col("mark")):
        place = pl.int_range(pl.len()).over("source", *mark, "detail")
        one, other = (
            rows.with_columns(detail=detail).with_columns(place=place) for rows in (ours, theirs)
        )
        paired = one.join(other, on=[*mark, "detail", "place"], suffix="_of")
        pairs.append(paired.drop("detail", "place"))
    return pl.concat(pairs)


def _choose(pairs: pl.DataFrame, texts: pl.DataFrame) -> dict[int, str]:
    """The identity of each row that has one. No two records of one text are the same commit."""
    taken = set(texts.select("source", "match").iter_rows())
    found: dict[int, str] = {}
    columns = ("row", "source", "match_of", "row_of", "key_of")
    for row, source, sha, other, key in pairs.select(columns).iter_rows():
        identity: str = sha or found.get(other) or key
        if row not in found and (source, identity) not in taken:
            found[row] = identity
            taken.add((source, identity))
    return found


def _marks(rows: pl.DataFrame, days: Iterable[int]) -> pl.DataFrame:
    """Each row once for each thing that may identify it."""
    message, day = pl.col("message"), pl.col("authored") // DAY
    subject = pl.col("subject").str.replace_all(r"\s+", "")
    marks = [
        (_Clue.CHANGE_ID, message.str.extract_all(r"Change-Id: I[0-9a-f]{7,}").list.last()),
        (_Clue.CHANGELIST, pl.coalesce("changelist", changelist_in(message))),
        (_Clue.FILE_REVISION, file_revision_in(message)),
        *((_Clue.DATE, (day + shift).cast(pl.String) + " " + subject) for shift in days),
    ]
    return pl.concat(rows.with_columns(by=pl.lit(by), mark=m).drop_nulls("mark") for by, m in marks)


def _same_time() -> pl.Expr:
    """A text's date may lack its seconds, its time, or its zone: a multiple of 15 minutes."""
    one, other = pl.col("authored"), pl.col("authored_of")
    apart = (one - other).abs()
    grain = pl.max_horizontal(
        1, *(unit * (date % unit == 0) for date in (one, other) for unit in (60, DAY))
    )
    return (apart < 14 * 3600 + grain) & (pl.min_horizontal(apart % 900, -apart % 900) < grain)


def _likeness(record: str, commit: str) -> float:
    """2 if one text ends with the other, 1 if one holds the other, or else less than 1."""
    record = re.sub(r"\n\nJobs: .*\Z", "", record)  # an importer may have left them out
    short, long = sorted(("".join(text.split()) for text in (record, commit)), key=len)
    if short in long:
        return 1 + long.endswith(short)
    return fuzz.ratio(short[-2000:], long[-2000:]) / 101
