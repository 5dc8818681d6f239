"""What the words of messages and the names of files say, as integer keys."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from polars import col

from ..identifiers import plain
from ..paths import is_build, is_document, is_header, is_test, without_test_affix

__all__ = ["FILE_SORTS", "Names", "describe", "exact_key", "key", "words"]

# The sorts of file that the ranker tells apart.
FILE_SORTS = {"test": is_test, "document": is_document, "header": is_header, "build": is_build}
# A word keeps its inner dots and hyphens, so that a ticket or a file's name stays whole.
_WORD = r"#?[0-9A-Za-z_\x{80}-\x{10FFFF}]+(?:[.-][0-9A-Za-z_]+)*"
_HUMP = "[A-Z]?[a-z]+|[A-Z]+|[0-9]+"


def exact_key(text: pl.Expr) -> pl.Expr:
    """A 38-bit hash."""
    return (text.hash() // 2**26).cast(pl.Int64)


def key(text: pl.Expr) -> pl.Expr:
    """A hash that ignores case and a plural's `s`."""
    return exact_key(text.str.to_lowercase().str.strip_suffix("s"))


_word, _path, _name, _stem, _folder = map(col, ("word", "path", "name", "stem", "folder"))
_PAIRS = (col("text").cast(pl.Int64) * 2**38 + key(_word)).unique().sort()
_PARTS = (
    _word.str.replace_all("([A-Z])([A-Z][a-z])", "$1 $2").str.extract_all(_HUMP),
    _word.str.extract_all("[0-9A-Za-z_]+"),
)
_KEYS = {
    "name": key(_name),
    "stem": key(_stem),
    "twin": key(without_test_affix(_stem.str.replace(r"(.)\..*", "$1"))),
    "start": key(_stem.str.head(4)),
    "long_start": key(_stem.str.head(9)),
    "end": key(_stem.str.tail(6)),
    "extension": key(_name.str.replace(r".*\.", "")),
    "folder": key(_folder),
    "parent": key(_folder.str.replace("/?[^/]*$", "")),
    "top": key(_folder.str.replace("/.*", "")),
    **{sort: is_sort(_path) for sort, is_sort in FILE_SORTS.items()},
}


def words(texts: Sequence[str] | pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """The pairs (number of a text, key of a word or part of a word in it), sorted and distinct."""
    found = pl.LazyFrame({"word": texts}, {"word": pl.String}).with_row_index("text")
    found = found.with_columns(_word.str.extract_all(_WORD)).explode("word").drop_nulls()
    found = found.collect().lazy()
    compound = found.filter(_word.str.contains(".[^a-z]"))
    parts = pl.concat(compound.with_columns(part).explode("word") for part in _PARTS)
    pairs = pl.concat([found, parts.filter(_word.str.len_bytes() > 1)]).select(_PAIRS)
    packed = pairs.collect().to_series().to_numpy()
    return packed >> 38, packed & (2**38 - 1)


def describe(paths: Sequence[str] | pl.Series) -> pl.DataFrame:
    """For each path, its stem and folder, keys that related paths share, and its `FILE_SORTS`."""
    return (
        pl.LazyFrame({"path": paths}, {"path": pl.String})
        .with_columns(name=_path.str.replace(".*/", ""), folder=_path.str.replace("/?[^/]*$", ""))
        .with_columns(stem=_name.str.replace(r"(.)\.[^.]*$", "$1"))
        .select(stem_text=_stem, folder_text=_folder, **_KEYS)
        .collect()
    )


class _Words:
    """The words of many short texts, to be weighed against the words of another."""

    def __init__(self, texts: pl.Series) -> None:
        self._text, keys = words(texts)
        self._keys, self._word = np.unique(keys, return_inverse=True)
        self._count = len(texts)

    def match(self, among: np.ndarray, *others: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each set of keys, the rarity of the words that each text of `among` shares with it,
        and that as a share of the text's own. Only the texts of `among` make a word common."""
        uses = np.bincount(among, minlength=self._count)[self._text]
        counts = np.bincount(self._word, uses, len(self._keys))
        rarity = np.log((len(among) + 1) / (counts + 0.5))[self._word]
        whole = np.bincount(self._text, rarity, self._count)[among] + 1e-9
        matches = []
        for keys in others:
            hit = np.flatnonzero(np.isin(self._keys, keys)[self._word])
            shared = np.bincount(self._text[hit], rarity[hit], self._count)[among]
            matches.append((shared, shared / whole))
        return matches


class Names:
    """Every path that a repository has had. Each key and sort of `describe` is an array in `of`."""

    def __init__(self, paths: pl.Series) -> None:
        table = describe(paths)
        self.paths = paths
        self.of = {c.name: c.to_numpy() for c in table.drop("stem_text", "folder_text")}
        # Dense numbers, to add up a score over the paths that share a key.
        self.groups = {
            name: np.unique(self.of[name], return_inverse=True)[1]
            for name in ("twin", "folder", "extension")
        }
        # Each stem as the identifier by which code would name the file.
        self.stem_words = table.select(exact_key(plain(col("stem_text"))))[:, 0].to_numpy()
        self.stems = _Words(table["stem_text"])
        self.folders = _Words(table.unique("folder").sort("folder")["folder_text"])
