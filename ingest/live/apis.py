"""Comparing the public APIs of two commits, by parsing their trees."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from ...graph.cache import Cache
from ...graph.collector import collector_paused
from ...graph.paths import is_product
from ...graph.repository import ApiDifferences
from ...graph.table import among
from ..code.apis.differences import api_differences
from ..code.apis.relevance import Version, relevant_paths
from ..code.readers import outline_keys, resolve
from ..code.structure.outline import EMPTY, Extent, Outline
from ..code.structure.resolver import Resolver
from ..code.structure.syntax import Manifest
from ..code.structure.tree import READERS, split_key
from ..parsing import MAX_BATCH, OUTLINES, OUTLINES_VERSION, read_outlines
from ..schema import Outlines
from ..sources.git.blobs import read_blobs
from ..sources.git.command import Git, GitError, lines
from ..sources.git.objects import read_tree
from ..store.parts import Parts
from .misread import less_misread

__all__ = ["compare_apis"]

FEW_FILES = 100  # are parsed without loading what starts other processes


class _MissingCodeError(Exception):
    """The repository lacks a blob, as a partial clone does."""


@collector_paused()
def compare_apis(git: Git, old: str, new: str, graph: Path, cache: Cache) -> ApiDifferences | None:
    """None if the repository lacks any of the code that matters."""
    try:
        git.run("rev-list", "--objects", "--no-walk", "--filter=blob:none", "--quiet", old, new)
    except GitError:
        return None
    files, contents = _code_files(git, old, new), _Contents(git, graph, cache)
    versions = list(map(Version._make, files.select(Version._fields).unique().sort("path").rows()))
    try:
        paths = relevant_paths(versions, contents)
        versions = [each for each in versions if each.path in paths]
        outlines = dict(zip(versions, contents.outlines(versions), strict=True))
    except _MissingCodeError:
        return None
    skipped = {each.path for each, outline in outlines.items() if outline is EMPTY}
    unread = sorted({each.path for each in versions if each.differs} & skipped)
    trees = [files.filter(among("path", paths - skipped), commit=side) for side in (0, 1)]

    def resolvers(tree: pl.DataFrame) -> list[Resolver]:
        own = map(Version._make, tree.select(Version._fields).rows())
        return resolve(("", each.path, outlines[each]) for each in own)

    found = less_misread(git, api_differences(*map(resolvers, trees)), *trees)
    return ApiDifferences.of(pl.concat([found, ApiDifferences.of(pl.DataFrame({"path": unread}))]))


def _code_files(git: Git, *commits: str) -> pl.DataFrame:
    """The product's code and every manifest, as a `Version` and the number of its `commit`."""
    trees = (read_tree(git, sha).with_columns(commit=number) for number, sha in enumerate(commits))
    files = pl.concat(trees).with_columns(key=outline_keys()).drop_nulls("key")
    files = files.with_columns(
        reader=pl.col("key").str.split(":").list.first(),
        differs=pl.struct("path", "key").is_unique(),
    )
    manifests = [name for name, reader in READERS.items() if isinstance(reader, Manifest)]
    return files.filter(is_product(pl.col("path")) | among("reader", manifests))


class _Contents:
    """Outlines come from the graph's tips or from earlier answers, or else are parsed and kept."""

    def __init__(self, git: Git, graph: Path, cache: Cache) -> None:
        self._git, self._graph, self._cache = git, graph, cache
        cached = cache.get(Outlines)
        self._cached = Outlines.empty() if cached is None else cached
        self._outlines: dict[str, Outline] = {}

    def sources(self, versions: Sequence[Version]) -> Iterator[bytes]:
        blobs = [split_key(each.key)[1] for each in versions]
        self._require(blobs)
        return (source or b"" for source in (read_blobs(self._git, blobs) if blobs else ()))

    def outlines(self, versions: Sequence[Version]) -> list[Outline]:
        if wanted := {each.key for each in versions} - self._outlines.keys():
            for stored in (self._cached.filter(among("key", wanted)), *self._at_tips(wanted)):
                self._take(stored)
        if lacking := sorted(wanted - self._outlines.keys()):
            self._require([split_key(key)[1] for key in lacking])
            parsed = _parse_all(self._git, lacking)
            self._cache.add(Outlines, parsed)
            self._take(parsed)
        return [self._outlines[each.key] for each in versions]

    def _take(self, rows: pl.DataFrame) -> None:
        for key, text in rows.select("key", "outline").iter_rows():
            self._outlines[key] = Outline.from_json(text) if text else EMPTY

    def _at_tips(self, keys: set[str]) -> Iterator[pl.DataFrame]:
        parts = Parts(self._graph / "facts" / OUTLINES, [Outlines], str(OUTLINES_VERSION))
        return (rows.drop_nulls("outline") for rows in parts.peek(keys))

    def _require(self, blobs: list[str]) -> None:
        check = ["cat-file", "--batch-check=%(objectname)"]
        try:
            if blobs and b" missing" in self._git.run(*check, stdin=lines(blobs)):
                raise _MissingCodeError
        except GitError:
            raise _MissingCodeError from None


def _parse_all(git: Git, keys: list[str]) -> Outlines:
    if len(keys) <= FEW_FILES:
        return Outlines.of_rows(
            read_outlines(git, dict.fromkeys(keys, Extent.DECLARATIONS)).outlines
        )
    from ..executor import executors

    with executors(None) as pools:
        pool, workers = pools.parsing(len(keys))
        size = min(len(keys) // workers + 1, MAX_BATCH)
        batches = (keys[start : start + size] for start in range(0, len(keys), size))
        extents = (dict.fromkeys(batch, Extent.DECLARATIONS) for batch in batches)
        futures = [pool.submit(read_outlines, git, batch) for batch in extents]
        return Outlines.of_rows(row for future in futures for row in future.result().outlines)
