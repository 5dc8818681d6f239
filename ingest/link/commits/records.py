"""Which commit each record of a text is."""

from collections.abc import Iterable

import polars as pl
from rapidfuzz import fuzz

__all__ = ["complete", "match_records"]

# How Perforce importers record a changelist: in the subject, or as git-p4 and Git Fusion do.
CHANGELIST = r"(?m)\A.*\bChange (\d+) by \S+@|^\[git-p4: .*change = (\d+)|^ Change: (\d+)$"
DAY = 86_400
FIELDS = ["key", "subject", "message", "authored", "changelist"]


def match_records(records: pl.DataFrame, commits: pl.DataFrame) -> pl.DataFrame:
    """`source`, `key` and `match`: the identity of the commit that each record is.

    That is a git commit's sha or, for a commit that only texts hold, its longest sha or the key of
    one of its records. The order in which the texts come does not matter.
    """
    shas = records["sha"]
    match = pl.coalesce(_in_git(records, commits), complete(shas, _longest(shas)), shas)
    texts = records.select("source", *FIELDS, match=match).with_row_index("row")
    if texts["match"].has_nulls():
        found = _choose(_candidates(texts, commits), texts)
        chosen = pl.col("row").replace_strict(found, default=None, return_dtype=pl.String)
        texts = texts.with_columns(match=pl.coalesce("match", chosen, "key"))
    return texts.select("source", "key", "match")


def complete(prefixes: pl.Series, shas: pl.Series) -> pl.Series:
    """For each prefix, the one sha that begins with it, or null."""
    shas = shas.drop_nulls().unique().sort()
    first, end = shas.search_sorted(prefixes), shas.search_sorted(prefixes + "~")
    alone = (end == first + 1) & prefixes.is_not_null()
    return shas.gather(pl.select(pl.when(alone).then(first)).to_series())


def _in_git(records: pl.DataFrame, commits: pl.DataFrame) -> pl.Series:
    """The git commit of each sha. Seven digits can fit a stranger, so its text must agree too."""
    found = complete(records["sha"], commits["sha"])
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
    pairs = wanted.join(offered, on=["by", "mark"], suffix="_of").filter(
        pl.col("turn_of") < pl.col("turn"), (pl.col("by") != "date") | _same_time()
    )
    likeness = [_likeness(*pair) for pair in pairs.select("message", "message_of").iter_rows()]
    exact = (pl.col("authored") == pl.col("authored_of")).fill_null(False)
    best = [pl.col("match_of").is_not_null(), exact, pl.col("likeness"), pl.col("main")]
    return (
        pairs.with_columns(likeness=pl.Series(likeness, dtype=pl.Float64))
        # Two Perforce servers give the same numbers to unrelated changes, so the text must agree.
        .filter((pl.col("by") == "change-id") | exact | (pl.col("likeness") >= 1))
        .sort(
            ["turn", *best, "turn_of", "match_of", "key_of", "key"],
            descending=[False, *[True] * len(best), False, False, False, False],
            nulls_last=True,
        )
    )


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
    imported = message.str.extract_groups(CHANGELIST).struct.unnest()
    marks = [
        ("change-id", message.str.extract_all(r"Change-Id: I[0-9a-f]{7,}").list.last()),
        ("changelist", pl.coalesce("changelist", imported)),
        ("depot", message.str.extract(r"(?m)^\.\.\. //[^#\n]+#\d+", 0)),
        *(("date", (day + shift).cast(pl.String) + " " + subject) for shift in days),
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
    short, long = sorted(("".join(text.split()) for text in (record, commit)), key=len)
    if short in long:
        return 1 + long.endswith(short)
    return fuzz.ratio(short[-2000:], long[-2000:]) / 101
