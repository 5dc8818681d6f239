"""What the outlines of each language amount to, over the tips of all repositories."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from functools import partial
from hashlib import sha1
from pathlib import Path

import polars as pl

from ...graph.paths import is_product
from ...graph.table import TableSet
from ...graph.version import code_stamp
from ..code.resolving import EarlierFile, ListedFile, Resolution, resolve_language
from ..code.structure.tree import RESOLVER_OF
from ..executor import Executors
from ..schema import Outlines, Resolutions, ResolvedCalls, ResolvedFiles, ResolvedSymbols
from ..store.settings import Settings
from .layer import Batch, Holdings, Layer
from .outlines import OutlineLayer

__all__ = ["ResolvedLayer", "start_resolving"]


class ResolvedLayer(Layer):
    """A key is the name of a resolver with a digest of its files, so any edit makes a new one."""

    NAME = "resolved"
    TABLES = (Resolutions, ResolvedFiles, ResolvedSymbols, ResolvedCalls)
    STAGE = "Resolving calls"
    NEEDS_REPOSITORY = False
    AT_TIP = True
    AFTER = OutlineLayer

    def __init__(self, graph: Path, settings: Settings) -> None:
        super().__init__(graph, settings)
        self._outlines = OutlineLayer(graph, settings)

    def version(self) -> str:
        return code_stamp()

    def keys(self, held: Holdings) -> pl.DataFrame:
        """Each key comes with its `files`."""
        files = self._outlines.keys(held).select("path", repository="source", outline="key")
        files = files.join(self._editions(), on="outline").sort("repository", "path")
        reader = pl.col("outline").str.split(":").list.first()
        names = {name: resolver.__name__ for name, resolver in RESOLVER_OF.items()}
        languages = files.group_by(key=reader.replace_strict(names, default=None)).agg(
            files=pl.struct(files.columns),
            listing=pl.concat_str(files.columns, separator="\0").str.join("\0"),
        )
        languages = languages.drop_nulls("key").sort("key")
        digests = [sha1(listing.encode()).hexdigest() for listing in languages["listing"]]
        key = pl.col("key") + ":" + pl.Series(digests, dtype=pl.String)
        return languages.select("files", key=key, source=pl.lit(None, pl.String))

    def submit(self, rows: pl.DataFrame, held: Holdings, pools: Executors) -> Iterator[Batch]:
        for key, listed in zip(rows["key"], rows["files"], strict=True):
            files, earlier = listed.struct.unnest(), self._earlier(key)
            before = (earlier[ResolvedFiles] if earlier else ResolvedFiles.empty())["outline"]
            stored = self._outlines.parts.read(pl.concat([files["outline"], before]), Outlines)
            outlines = dict(stored[Outlines].select("key", "outline").iter_rows())
            pool, _ = pools.parsing(files.height)
            yield start_resolving(pool, key, files, outlines, earlier)

    def _editions(self) -> pl.DataFrame:
        """The key of each stored `outline`, and an `edition` that changes if it is parsed again."""
        index = self._outlines.parts.index("skipped", "extent")
        edition = pl.format("{} {}", "stale", pl.col("extent").fill_null(-1))
        return index.filter(pl.col("skipped").is_null()).select(outline="key", edition=edition)

    def _earlier(self, key: str) -> TableSet | None:
        """The last result for the same language, if its outlines are all still stored."""
        index = self.parts.index().filter(~pl.col("stale")).sort("part")
        keys = index.filter(pl.col("key").str.starts_with(key.partition(":")[0] + ":"))["key"]
        if keys.is_empty():
            return None
        earlier = self.parts.read(keys.tail(1))
        lost = earlier[ResolvedFiles].join(self._editions(), on=["outline", "edition"], how="anti")
        return None if lost.height else earlier


def start_resolving(
    pool: Executor,
    key: str,
    files: pl.DataFrame,
    outlines: Mapping[str, str],
    earlier: TableSet | None,
) -> Batch:
    """Resolve `files`, which has `repository`, `path`, `outline` and `edition`.

    An `earlier` result spares resolving the calls that cannot have changed since. `outlines` has
    the JSON of each `outline`, and of those in that result.
    """
    files = files.with_columns(product=is_product(pl.col("path")))
    before = earlier[ResolvedFiles] if earlier else ResolvedFiles.empty()
    future = pool.submit(
        resolve_language,
        list(map(ListedFile._make, files.select(ListedFile._fields).iter_rows())),
        outlines,
        list(map(EarlierFile._make, before.select(EarlierFile._fields).iter_rows())),
    )
    calls = earlier[ResolvedCalls] if earlier else ResolvedCalls.empty()
    return Batch(None, 1, future, partial(_tables, key, calls))


def _tables(key: str, earlier: ResolvedCalls, found: Resolution) -> TableSet:
    files, symbols = (pl.Series(each, dtype=pl.Int32) for each in (found.settled, found.renumbered))
    kept = earlier.with_columns(
        file=files.gather(earlier["file"]),
        caller=symbols.gather(earlier["caller"]),
        callee=symbols.gather(earlier["callee"]),
    )
    calls = pl.concat([kept.drop_nulls("file"), ResolvedCalls.of_rows(found.calls)])
    tables = {
        Resolutions: pl.DataFrame({"key": [key]}),
        ResolvedFiles: ResolvedFiles.of_rows(found.files),
        ResolvedSymbols: ResolvedSymbols.of_rows(found.symbols),
        ResolvedCalls: calls.sort("file", maintain_order=True),
    }
    return TableSet({table: rows.with_columns(key=pl.lit(key)) for table, rows in tables.items()})
