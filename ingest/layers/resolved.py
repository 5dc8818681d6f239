"""What the outlines of each language amount to, over the tips of all repositories."""

from collections.abc import Iterator
from hashlib import sha1
from pathlib import Path

import polars as pl

from ...graph.table import TableSet
from ...graph.version import code_stamp
from ..code.resolving import RESOLVED, resolve_language
from ..code.structure.tree import RESOLVER_OF
from ..executor import Executors
from ..schema import Outlines, ResolvedFiles
from ..store.settings import Settings
from .layer import Batch, Holdings, Layer
from .outlines import OutlineLayer

__all__ = ["ResolvedLayer"]


class ResolvedLayer(Layer):
    """A key is the name of a resolver with a digest of its files, so any edit makes a new one."""

    NAME = "resolved"
    TABLES = RESOLVED
    STAGE = "Resolving calls"
    NEEDS_REPOSITORY = False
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
            pool, _ = pools.parsing((~files["outline"].is_in(before.implode())).sum())  # pyright: ignore
            yield Batch(None, 1, pool.submit(resolve_language, key, files, outlines, earlier))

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
