"""Comparing the public APIs of two commits, by parsing their trees."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import polars as pl

from ...graph.cache import Cache
from ...graph.folder import NUMBERED, own_folders
from ...graph.paths import is_product
from ...graph.repository import ApiDifferences
from ...graph.table import among
from ..code.apis.differences import api_differences
from ..code.structure.languages import RESOLVERS
from ..code.structure.outline import Outline
from ..code.structure.resolver import Resolver
from ..code.structure.syntax import Manifest
from ..code.structure.tree import READERS, outline_keys, reader_of, resolve
from ..collector import collector_paused
from ..executor import executors
from ..layers.outlines import OutlineLayer
from ..parsing import MAX_BATCH, Extent, read_outlines
from ..schema import Outlines
from ..sources.git.command import Git, GitError, lines
from ..sources.git.objects import read_tree
from .misread import less_misread

__all__ = ["compare_apis"]


@collector_paused()
def compare_apis(git: Git, old: str, new: str, graph: Path, cache: Cache) -> ApiDifferences | None:
    """None if the repository lacks any of the code."""
    try:
        git.run("rev-list", "--objects", "--no-walk", "--filter=blob:none", "--quiet", old, new)
    except GitError:
        return None
    trees = _of_changed_languages([_code_files(git, sha) for sha in (old, new)])
    keys = pl.concat(tree["key"] for tree in trees).unique().sort()
    stored = [*_stored_outlines(graph, keys), cache.get(Outlines)]
    outlines = pl.concat(part for part in [Outlines.empty(), *stored] if part is not None)
    lacking = keys.filter(~keys.is_in(outlines["key"].implode())).to_list()
    if lacking:
        if _any_missing(git, lacking):
            return None
        parsed = _parse_all(git, lacking)
        cache.add(Outlines, parsed)
        outlines = pl.concat([outlines, parsed])
    files = pl.concat(trees).join(outlines.unique("key"), on="key")
    skipped = files.drop_nulls("skipped")["path"].unique().sort()
    files = files.filter(~among("path", skipped)).unique("key")
    read = {key: Outline.from_json(text) for key, text in files["key", "outline"].iter_rows()}

    def resolvers(tree: pl.DataFrame) -> list[Resolver]:
        rows = tree.filter(~among("path", skipped))["path", "key"].iter_rows()
        return resolve(("", path, read[key]) for path, key in rows)

    differs = pl.concat(trees).filter(pl.struct("path", "key").is_unique())["path"]
    unread = ApiDifferences.of(skipped.filter(skipped.is_in(differs.implode())).to_frame("path"))
    found = less_misread(git, api_differences(*map(resolvers, trees)), *trees)
    return ApiDifferences.of(pl.concat([found, unread]))


def _code_files(git: Git, commit: str) -> pl.DataFrame:
    """The `path`, `reader` and `key` of the product's code, and of every manifest."""
    path = pl.col("path")
    files = read_tree(git, commit).select(path, reader=reader_of(path), key=outline_keys())
    manifests = [name for name, reader in READERS.items() if isinstance(reader, Manifest)]
    return files.drop_nulls("key").filter(is_product(path) | among("reader", manifests))


def _of_changed_languages(trees: list[pl.DataFrame]) -> list[pl.DataFrame]:
    changed = set(pl.concat(trees).filter(pl.struct("path", "key").is_unique())["reader"])
    languages = ({reader.NAME for reader in resolver.READERS} for resolver in RESOLVERS)
    readers = [name for names in languages if names & changed for name in names]
    return [tree.filter(among("reader", readers)) for tree in trees]


def _stored_outlines(graph: Path, keys: pl.Series) -> Iterator[pl.DataFrame]:
    """Those of the tips. An ingest may be deleting a part, which then is passed over."""
    for part in own_folders(graph / "facts" / OutlineLayer.NAME, NUMBERED):
        with suppress(OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
            if (part / "version").read_text("ascii") == str(OutlineLayer.VERSION):
                rows = pl.scan_parquet(part / f"{Outlines.NAME}.parquet", glob=False)
                yield Outlines.of(rows.filter(among("key", keys)).drop_nulls("outline").collect())


def _any_missing(git: Git, keys: list[str]) -> bool:
    blobs = lines([key.partition(":")[2] for key in keys])
    try:
        return b" missing" in git.run("cat-file", "--batch-check", stdin=blobs)
    except GitError:
        return True


def _parse_all(git: Git, keys: list[str]) -> Outlines:
    with executors(None) as pools:
        pool, workers = pools.parsing(len(keys))
        size = min(len(keys) // workers + 1, MAX_BATCH)
        batches = [keys[start : start + size] for start in range(0, len(keys), size)]
        extents = (dict.fromkeys(batch, Extent.DECLARATIONS) for batch in batches)
        futures = [pool.submit(read_outlines, git, batch) for batch in extents]
        return Outlines.of(pl.concat(future.result()[Outlines] for future in futures))
