"""The tables of a repository's state that are read from the text of the files at its tip."""

import polars as pl

from ..graph.table import Table, TableSet, among
from .code.options.documents import may_name_options, text_options
from .code.tip import find_definitions, find_uses, scannable, spellings_of
from .code.words import holds_words, tip_words
from .schema import TextOptions, Tip, TipWords, Tree
from .sources.git.blobs import read_blobs
from .sources.git.command import Git
from .sources.git.patches import to_strings

__all__ = ["SCANNED", "scan_tip"]

SCANNED: tuple[type[Table], ...] = (Tip, TipWords, TextOptions)


def scan_tip(git: Git, tree: Tree, earlier: TableSet | None = None) -> TableSet:
    """The SCANNED tables. Only the files that differ from an `earlier` Tree are scanned.

    `earlier` holds that Tree with its SCANNED tables.
    """
    earlier = earlier or TableSet({table: table.empty() for table in (Tree, *SCANNED)})
    path = pl.col("path")
    same = tree.join(earlier[Tree], on=["path", "blob"], how="semi")
    changed = tree.join(same, on="path", how="anti").with_columns(
        is_code=scannable(path), has_words=holds_words(path), has_options=may_name_options(path)
    )
    texts = _with_texts(git, changed.filter(pl.any_horizontal(pl.col(pl.Boolean))))
    kept = {table: earlier[table].filter(among("path", same["path"])) for table in SCANNED}
    code, worded, documents = (
        texts.filter(sort).select("path", "text")
        for sort in ("is_code", "has_words", "has_options")
    )
    words = pl.concat([kept[TipWords], tip_words(worded)])
    options = pl.concat([kept[TextOptions], text_options(documents)])
    return TableSet(
        {
            Tip: _flags_and_apis(git, code, same, earlier[Tip]),
            TipWords: words.sort("path"),
            TextOptions: options.sort("path", maintain_order=True),
        }
    )


def _flags_and_apis(git: Git, changed: pl.DataFrame, same: pl.DataFrame, earlier: Tip) -> Tip:
    """A file that is the `same` is searched again only if it holds a spelling that came or went."""
    kept = earlier.filter(among("path", same["path"]))
    defined = pl.concat([kept.filter(relation="defines"), find_definitions(changed)])
    spellings = spellings_of(defined)
    both = pl.concat([spellings_of(earlier.filter(relation="defines")), spellings])
    unsettled = both.filter(both.is_unique())["spelling"]
    if len(unsettled) and same.height:
        others = _with_texts(git, same.filter(scannable(pl.col("path")))).select("path", "text")
        others = others.filter(pl.col("text").str.contains_any(unsettled.to_list()))
        changed = pl.concat([changed, others])
    still_used = kept.filter(~among("path", changed["path"]), relation="uses")
    return Tip.of(pl.concat([defined, still_used, find_uses(changed, spellings)]).sort(pl.all()))


def _with_texts(git: Git, files: pl.DataFrame) -> pl.DataFrame:
    blobs = read_blobs(git, files["blob"].to_list()) if files.height else ()
    return files.with_columns(to_strings("text", [blob or b"" for blob in blobs]))
