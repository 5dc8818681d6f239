"""Parsing blobs, each as far as its place in the tree makes worthwhile."""

from collections.abc import Mapping
from enum import IntEnum

import polars as pl

from ..graph import paths
from ..graph.collector import collector_paused
from ..graph.table import TableSet
from .code import options, structure
from .code.idioms import offers_options, outside_scripts
from .code.structure.parse import UnreadableError, parse
from .code.structure.syntax import Syntax
from .code.structure.tree import READERS
from .schema import Outlines
from .sources.git.command import Git
from .sources.git.objects import read_blobs

__all__ = [
    "MAX_BATCH", "OUTLINES", "OUTLINES_VERSION", "UNREAD", "Extent", "extent_of", "read_outlines",
]  # fmt: skip

# The name and the version of the layer that stores what is parsed.
OUTLINES = "outlines"
OUTLINES_VERSION = structure.VERSION + options.VERSION

MAX_BATCH = 400  # files
UNREAD = "missing or too large"


class Extent(IntEnum):
    """How much of a file is read. Each includes those before it."""

    DECLARATIONS = 0  # with imports
    CALLS = 1  # with the reads of options
    OPTIONS = 2


def extent_of(path: pl.Expr) -> pl.Expr:
    """Vendored and generated code can be called, but nobody here maintains what it calls."""
    return (
        pl.when(offers_options(outside_scripts(path))).then(int(Extent.OPTIONS))
        .when(paths.is_undiffed(path)).then(int(Extent.DECLARATIONS))
        .otherwise(int(Extent.CALLS))
    )  # fmt: skip


@collector_paused()
def read_outlines(git: Git, extents: Mapping[str, int]) -> TableSet:
    """Parse the blob that each key names, to its extent."""
    rows, defined, reads = [], {}, {}
    sources = read_blobs(git, [key.partition(":")[2] for key in extents])
    for (key, extent), source in zip(extents.items(), sources, strict=True):
        reader = READERS[key.partition(":")[0]]
        try:
            if source is None:
                raise UnreadableError(UNREAD)
            parsed = parse(reader, source, calls=extent >= Extent.CALLS)
        except UnreadableError as error:
            rows.append((key, None, str(error), int(extent)))
            continue
        rows.append((key, parsed.outline.to_json(), None, int(extent)))
        if parsed.root and isinstance(reader, Syntax):
            if extent >= Extent.CALLS:
                reads[key] = options.find_reads(reader.language, parsed.root)
            if extent >= Extent.OPTIONS:
                defined[key] = options.find_options(reader.language, parsed.root)
    return TableSet({Outlines: Outlines.of_rows(rows)}) | options.option_tables(defined, reads)
