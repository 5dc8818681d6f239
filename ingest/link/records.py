"""Which commit each record of a text is."""

import polars as pl
from rapidfuzz import fuzz

__all__ = ["match_records"]

# How Perforce importers record a changelist: in the subject, or as git-p4 and Git Fusion do.
CHANGELIST = r"(?m)(?:\A.*\bChange (\d+) by \S+@|^\[git-p4: .*change = (\d+)|^ Change: (\d+)$)"
DAY = 86_400


def match_records(records: pl.DataFrame, commits: pl.DataFrame) -> pl.DataFrame:
    """`source`, `key` and `match`: the identity of the commit that each record is.

    That is a git commit's sha or, for a commit that only texts hold, its longest sha or the key of
    one of its records. The order of the rows does not matter.
    """
    fields = ["key", "sha", "subject", "message", "authored", "changelist"]
    texts = records.select("source", *fields).sort("source", maintain_order=True)
    git = commits.select(*fields, "main").sort("main", descending=True).unique("sha", keep="first")
    texts = texts.with_columns(match=_by_sha(texts["sha"], git["sha"]))
    if texts["match"].has_nulls():
        texts = texts.with_row_index("row")
        # What only texts hold can be matched too, the records that say most first.
        named = texts.drop_nulls("match").join(git, left_on="match", right_on="sha", how="anti")
        named = named.with_columns(sha="match", main=False).select(git.columns)
        texts = _by_marks(texts, pl.concat([git, named]))
        texts = _among_themselves(texts)
    return texts.select("source", "key", "match")


def _by_sha(written: pl.Series, known: pl.Series) -> pl.Series:
    """The one git commit that each sha begins, or else the one longest sha of any text."""
    return pl.select(
        pl.coalesce(_completed(written, known), _completed(written, _longest(written)), written)
    ).to_series()


def _longest(shas: pl.Series) -> pl.Series:
    shas = shas.drop_nulls().unique().sort()
    return shas.filter(
        ~pl.select(pl.lit(shas.shift(-1)).str.starts_with(shas)).to_series().fill_null(False)
    )


def _completed(prefixes: pl.Series, shas: pl.Series) -> pl.Series:
    shas = shas.sort()
    first, end = shas.search_sorted(prefixes), shas.search_sorted(prefixes + "~")
    alone = (end == first + 1) & prefixes.is_not_null()
    return shas.gather(pl.select(pl.when(alone).then(first)).to_series())


def _marks(rows: pl.DataFrame) -> pl.DataFrame:
    """Each row once for each thing that may identify it. A lower `rank` is surer."""
    message = pl.col("message")
    in_message = message.str.extract_groups(CHANGELIST).struct.unnest()
    opening = pl.col("subject").str.replace_all(r"\s", "")
    marks = [
        message.str.extract(r"(?s).*\bChange-Id: (I[0-9a-f]{7,})"),
        pl.coalesce("changelist", in_message),
        message.str.extract(r"(?m)^\.\.\. (//[^#\n]+#\d+)"),
        pl.when(pl.col("authored").is_not_null()).then(opening),
    ]
    return pl.concat(
        rows.with_columns(mark=mark, rank=rank).drop_nulls("mark")
        for rank, mark in enumerate(marks)
    )


def _by_marks(texts: pl.DataFrame, commits: pl.DataFrame) -> pl.DataFrame:
    """Match the records that have no sha. No two records of one text are the same commit."""
    open_rows = texts.filter(pl.col("match").is_null())
    pairs = _marks(open_rows).join(_marks(commits), on=["rank", "mark"], suffix="_of")
    apart = (pl.col("authored") - pl.col("authored_of")).abs()
    # A date with no time or no zone is up to a day and a half from the true one.
    pairs = pairs.with_columns(apart=apart).filter((pl.col("rank") < 3) | (apart < 1.6 * DAY))
    likeness = [_likeness(*pair) for pair in pairs.select("message", "message_of").iter_rows()]
    pairs = (
        pairs.with_columns(likeness=pl.Series(likeness, dtype=pl.Float64))
        # Two Perforce servers give the same numbers to unrelated changes.
        .filter((pl.col("rank") == 0) | (pl.col("likeness") >= 1))
        .sort(
            [pl.col("apart") == 0, "likeness", "main", "apart", "rank", "sha_of", "key"],
            descending=[True, True, True, False, False, False, False],
            nulls_last=True,
        )
    )
    taken = set(texts.drop_nulls("match").select("source", "match").iter_rows())
    found: dict[int, str] = {}
    for row, source, sha in pairs.select("row", "source", "sha_of").iter_rows():
        if row not in found and (source, sha) not in taken:
            found[row] = sha
            taken.add((source, sha))
    chosen = pl.col("row").replace_strict(found, default=None, return_dtype=pl.String)
    return texts.with_columns(match=pl.coalesce("match", chosen))


def _likeness(record: str, commit: str) -> float:
    """2 if the commit ends with the record's text, 1 if one holds the other, else below 1."""
    record, commit = "".join(record.split()), "".join(commit.split())
    if commit.endswith(record) or record.endswith(commit):
        return 2
    if record in commit or commit in record:
        return 1
    return fuzz.ratio(record[-2000:], commit[-2000:]) / 101


def _among_themselves(texts: pl.DataFrame) -> pl.DataFrame:
    """Records that no sha names: each text's, the fullest text first, join those before them."""
    left = texts.filter(pl.col("match").is_null())
    sources = left.group_by("source").agg(pl.col("authored").count(), pl.col("key").min(), pl.len())
    pool = left.clear()
    done = [texts.drop_nulls("match")]
    for source in sources.sort("authored", "len", "key", descending=True)["source"]:
        rows = left.filter(pl.col("source") == source)
        if pool.height:
            rows = _by_marks(
                rows, pool.with_columns(sha="match", main=False).drop("match", "row", "source")
            )
        new = rows.filter(pl.col("match").is_null()).with_columns(match="key")
        pool = pl.concat([pool, new])
        done.append(rows.with_columns(match=pl.coalesce("match", "key")))
    return pl.concat(done).sort("row")
