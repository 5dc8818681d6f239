"""Settles what messages say about flags and APIs against the code's own vocabulary."""

from bisect import bisect_left

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from ....graph.model import Evidence, Kind
from ....graph.schema import Functions
from ....graph.table import Id, Table, among, node_ids
from ..stages import CommitEntities
from .constants import SymbolDefinitions

__all__ = [
    "ORDINARY_WORD", "ChangedFunctions", "DeclaredNames", "NamedSymbols", "SymbolMentions",
    "settle_mentions",
]  # fmt: skip

ORDINARY_WORD = r"^[A-Za-z][a-z]*$"

# Shorter names are too often one letter away from another real name.
_MIN_TYPO_LENGTH = 12


class NamedSymbols(CommitEntities):
    """The flags and APIs that messages name, and whether the commit's diff was `read`."""

    DECLARED = {"read": pl.Boolean}


class SymbolMentions(NamedSymbols):
    """With the `real` name that each stands for. `kind` is the code's, where the code knows it."""

    DECLARED = {"real": pl.String, "symbol": Id, "evidence": Evidence}


class ChangedFunctions(Functions):
    """With the place of each one's commit."""

    DECLARED = {"seq": pl.Int32, "repository": Id, "change": Id}


class DeclaredNames(Table):
    """The functions and classes at the tips, less constructors."""

    DECLARED = {
        "id": Id,
        "repository": Id,
        "file": Id,
        "name": pl.String,
        "label": pl.String,
        "is_class": pl.Boolean,
        "in_module": pl.String,  # the label after its file, with dots: .lamp.wick.Wick.trim
        "in_folder": pl.String,  # and after its folder: .lamp.Wick.trim
    }


def settle_mentions(
    named: NamedSymbols,
    defined: SymbolDefinitions,
    functions: ChangedFunctions,
    declared: DeclaredNames,
) -> SymbolMentions:
    """The mentions that stand, judged by the symbols and functions of their repository."""
    name, real, flag = pl.col("name"), pl.col("real"), pl.col("code_kind") == Kind.FLAG
    is_named = among("name", named["name"].unique())
    known = pl.concat(
        rows.select("repository", code_kind="kind", code_name="name").unique().sort(pl.all())
        for rows in (
            defined.filter(kind=Kind.FLAG),
            defined.filter(kind=Kind.API),
            functions.filter(is_named).with_columns(kind=pl.lit(Kind.API)),
            declared.filter(is_named, ~pl.col("is_class")).with_columns(kind=pl.lit(Kind.API)),
        )
    )
    # A text's commit belongs to no repository, so any of them may confirm it.
    if named["repository"].has_nulls():
        known = pl.concat([known, known.with_columns(repository=None)], how="vertical_relaxed")
    code = pl.col("code_name")
    ordinary = name.str.contains(ORDINARY_WORD) & ~pl.col("sure")
    mentions = named.with_columns(real=pl.lit(None, pl.String))
    for written, spelled in (
        (pl.when(~ordinary).then(name), code),
        (_folded(name), pl.when(flag).then(_folded(code))),
        ("--" + name.str.extract("^--no-(.+)"), code),
    ):
        mentions = _confirm(
            mentions.with_columns(spelling=written), known.with_columns(spelling=spelled)
        )
    mentions = _confirm_qualified(mentions, declared)
    for own in (True, False):
        mentions = _mend_typos(mentions, defined, own=own)
    mentions = mentions.filter(pl.col("sure") | real.is_not_null())
    mentions = _less_classes(mentions, declared, defined)
    evidence = pl.when(real.is_null()).then(pl.lit(Evidence.TEXT)).otherwise(pl.lit(Evidence.BOTH))
    mentions = mentions.with_columns(real.fill_null(name), evidence=evidence)
    mentions = mentions.with_columns(symbol=node_ids(pl.col("kind"), real))
    return SymbolMentions.of(mentions.sort("seq", "start", "symbol"))


def _less_classes(
    mentions: pl.DataFrame, declared: DeclaredNames, defined: SymbolDefinitions
) -> pl.DataFrame:
    """Less the supposed functions whose names the code gives only to classes."""
    classes = declared.filter("is_class").select("repository", "name", kind=pl.lit(Kind.API))
    for others in (declared.filter(~pl.col("is_class")), defined):
        classes = classes.join(others, on=["repository", "name"], how="anti")
    return mentions.join(classes, on=["repository", "name", "kind"], how="anti")


def _folded(name: pl.Expr) -> pl.Expr:
    """A name of several words, whatever its case, dashes and underscores."""
    words = name.str.strip_chars_start("-").str.replace_all("_", "-", literal=True)
    # Upper case stays apart from the rest: USE_CACHE is not --use-cache.
    words = pl.when(name.str.contains("[a-z]")).then(words.str.to_lowercase()).otherwise(words)
    return pl.when(words.str.contains("[-.]")).then(words)


def _confirm(mentions: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Give the code's name and kind to each unsettled mention whose `spelling` is known."""
    on, code = ["repository", "spelling"], pl.col("code_name")
    known = known.drop_nulls("spelling").unique(on, keep="first")
    # Only its exact name can show that a sure mention is of the other kind.
    fits = ~pl.col("sure") | (pl.col("kind") == pl.col("code_kind")) | (pl.col("name") == code)
    fresh = pl.when(pl.col("real").is_null(), code.is_not_null(), fits)
    return (
        mentions.join(known, on=on, how="left", nulls_equal=True)
        .with_columns(
            real=fresh.then(code).otherwise("real"), kind=fresh.then("code_kind").otherwise("kind")
        )
        .select(mentions.columns)
    )


def _confirm_qualified(mentions: pl.DataFrame, declared: DeclaredNames) -> pl.DataFrame:
    """Settle the doubtful mentions that give a method with its class, such as `Wick.trim`."""

    def last_two(column: str) -> pl.Expr:
        return pl.col(column).str.replace_all("::|#", ".").str.extract(r"\w+\.\w+$", 0)

    methods = declared.filter(~pl.col("is_class")).select("repository", ending=last_two("label"))
    doubtful = ~pl.col("sure") & pl.col("real").is_null() & (pl.col("kind") == Kind.API)
    rows = mentions.with_columns(ending=pl.when(doubtful).then(last_two("name"))).join(
        methods.unique().with_columns(found=True), on=["repository", "ending"], how="left"
    )
    real = pl.when("found").then("name").otherwise("real")
    return rows.with_columns(real=real).select(mentions.columns)


def _mend_typos(mentions: pl.DataFrame, defined: pl.DataFrame, *, own: bool) -> pl.DataFrame:
    """Link an unknown name to a like one that its `own` commit, or else its repository, defines."""
    name, scope = pl.col("name"), ["seq" if own else "repository", "kind"]
    eligible = pl.lit(True) if own else pl.col("sure") & (pl.col("kind") == Kind.FLAG)
    unsettled = eligible & pl.col("real").is_null() & (name.str.len_chars() >= _MIN_TYPO_LENGTH)
    unknown = mentions.filter(unsettled).select(*scope, name).unique()
    unknown = unknown.join(defined, on=scope, how="semi")
    groups = defined.join(unknown, on=scope, how="semi").group_by(scope).agg(name.unique())
    names = {row[:2]: sorted(row[2], key=len) for row in groups.rows()}
    mended = [_nearest(row[2], names[row[:2]], own=own) for row in unknown.rows()]
    unknown = unknown.with_columns(mended=pl.Series(mended, dtype=pl.String))
    mentions = mentions.join(unknown, on=[*scope, "name"], how="left")
    return mentions.with_columns(real=pl.when(unsettled).then("mended").otherwise("real")).drop(
        "mended"
    )


def _nearest(written: str, names: list[str], *, own: bool) -> str | None:
    """The one name that `written` may be a typo of. `names` are in order of length."""
    slips = 2 if own and len(written) > _MIN_TYPO_LENGTH + 2 else 1
    start, end = (bisect_left(names, len(written) + more, key=len) for more in (-slips, slips + 1))
    near = process.extract(
        written, names[start:end], scorer=OSA.distance, score_cutoff=slips, limit=2
    )
    if len(near) != 1:
        return None
    # Another number, letter or lower-case prefix often makes another thing: rtmp is not rtsp.
    real = near[0][0]
    numbered = [*filter(str.isdigit, real)] != [*filter(str.isdigit, written)]
    lettered = not own and len(real) == len(written) and sorted(real) != sorted(written)
    prefixed = real[0] != written[0] and real[0].islower()
    return None if numbered or lettered or prefixed else real
