"""Settles what messages say about flags and APIs against the code's own vocabulary."""

from collections import defaultdict

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

__all__ = ["settle_mentions"]

# Shorter names are too often one letter away from another real name.
_MIN_TYPO_LENGTH = 12


def settle_mentions(
    mentions: pl.DataFrame, defined: pl.DataFrame, functions: pl.DataFrame
) -> pl.DataFrame:
    """The mentions that stand, each with its `real` name, `kind` and `evidence`.

    `defined` and `functions` hold a `repository`, `seq`, `kind` and `name` for each symbol that a
    commit or the tip defines, and each function that a commit touches.
    """
    name, real = pl.col("name"), pl.col("real")
    known = pl.concat(
        frame.select("repository", "kind", real="name")
        .unique()
        .sort("kind", "real", descending=[True, False])
        for frame in (defined, functions)
    )
    # A text's commit belongs to no repository, so any of them may confirm it.
    if mentions["repository"].has_nulls():
        known = pl.concat([known, known.with_columns(repository=None)], how="vertical_relaxed")
    plain = ~name.str.contains(r"[^A-Za-z]|[a-z][A-Z]") & ~pl.col("sure")
    for written, spelled in (
        (pl.when(~plain).then(name), real),
        (_folded(name), pl.when(pl.col("kind") == "flag").then(_folded(real))),
        (pl.when(name.str.starts_with("--no-")).then("--" + name.str.slice(5)), real),
    ):
        mentions = _confirm(mentions, written, known.with_columns(spelling=spelled))
    mentions = _mend_typos(mentions, defined)
    return mentions.filter(pl.col("sure") | real.is_not_null()).with_columns(
        real.fill_null(name),
        evidence=pl.when(real.is_null()).then(pl.lit("text")).otherwise(pl.lit("both")),
    )


def _folded(name: pl.Expr) -> pl.Expr:
    """A name of several words, whatever its case, dashes and underscores."""
    words = name.str.strip_chars_start("-").str.replace_all("_", "-", literal=True)
    # Upper case stays apart from the rest: USE_CACHE is not --use-cache.
    words = pl.when(name.str.contains("[a-z]")).then(words.str.to_lowercase()).otherwise(words)
    return pl.when(words.str.contains("[-.]")).then(words)


def _confirm(mentions: pl.DataFrame, written: pl.Expr, known: pl.DataFrame) -> pl.DataFrame:
    """Give the code's name and kind to each unsettled mention whose `written` form is known."""
    on = ["repository", "spelling"]
    known = known.drop_nulls("spelling").unique(on, keep="first", maintain_order=True)
    found = mentions.with_columns(spelling=written).join(
        known, on=on, how="left", nulls_equal=True, suffix="_known"
    )
    same = (
        ~pl.col("sure")
        | (pl.col("kind") == pl.col("kind_known"))
        | (pl.col("name") == pl.col("real_known"))
    )
    fresh = pl.col("real").is_null() & pl.col("real_known").is_not_null() & same
    return found.with_columns(
        pl.when(fresh).then(f"{column}_known").otherwise(column).alias(column)
        for column in ("real", "kind")
    ).select(mentions.columns)


def _mend_typos(mentions: pl.DataFrame, defined: pl.DataFrame) -> pl.DataFrame:
    """Link an unknown name to a like one that its commit defines or, more strictly, to any flag."""
    name = pl.col("name")
    unknown = mentions.filter(
        "sure", pl.col("real").is_null(), name.str.len_chars() >= _MIN_TYPO_LENGTH
    )
    own, flags = defaultdict(list), defaultdict(list)
    for seq, kind, real in (
        defined.join(unknown, on="seq", how="semi")
        .select("seq", "kind", "name")
        .unique()
        .sort("name")
        .rows()
    ):
        own[seq, kind].append(real)
    for repository, real in (
        defined.filter(kind="flag").select("repository", "name").unique().sort("name").rows()
    ):
        flags[repository, "flag"].append(real)
    unknown = unknown.select("repository", "seq", "kind", "name").unique()
    mended = [
        _nearest(written, own[seq, kind], 2) or _nearest(written, flags[repository, kind], 1)
        for repository, seq, kind, written in unknown.rows()
    ]
    unknown = unknown.drop("repository").with_columns(mended=pl.Series(mended, dtype=pl.String))
    mentions = mentions.join(unknown, on=["seq", "kind", "name"], how="left")
    return mentions.with_columns(real=pl.coalesce("real", "mended")).drop("mended")


def _nearest(written: str, names: list[str], slips: int) -> str | None:
    near = process.extract(written, names, scorer=OSA.distance, score_cutoff=slips, limit=2)
    if len(near) != 1:
        return None
    # Names that differ in a number, such as TLS1_2 and TLS1_3, are different things.
    digits = ([c for c in name if c.isdigit()] for name in (written, near[0][0]))
    return near[0][0] if next(digits) == next(digits) else None
