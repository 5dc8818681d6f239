"""How each file of a tree is parsed, going by its path."""

from collections.abc import Iterable

import polars as pl

from ...graph import paths
from .idioms import offers_options, outside_scripts
from .structure.outline import Extent, Outline
from .structure.resolver import Resolver
from .structure.symbols import File
from .structure.tree import READERS, resolve_files

__all__ = ["extent_of", "outline_keys", "reader_of", "resolve"]

# Installed packages, bundles and minified scripts are large, and no part of a project's source.
_BUILT = r"(^|/)node_modules/|[.-](min|bundle)\.[cm]?js$|(^|/)dist/.*\.[cm]?js$"


def reader_of(path: pl.Expr) -> pl.Expr:
    """The name of the first reader whose pattern fits a path, or null."""
    return pl.coalesce(
        pl.when(path.str.contains(reader.FILES)).then(pl.lit(name))
        for name, reader in READERS.items()
    )


def outline_keys() -> pl.Expr:
    """The key of the outline of each `path` and `blob`, or null if it is not parsed."""
    path = pl.col("path")
    return pl.when(~path.str.contains(_BUILT)).then(reader_of(path) + ":" + pl.col("blob"))


def extent_of(path: pl.Expr) -> pl.Expr:
    """Vendored and generated code can be called, but nobody here maintains what it calls."""
    return (
        pl.when(offers_options(outside_scripts(path))).then(int(Extent.OPTIONS))
        .when(paths.is_undiffed(path)).then(int(Extent.DECLARATIONS))
        .otherwise(int(Extent.CALLS))
    )  # fmt: skip


def resolve(outlines: Iterable[tuple[str, str, Outline]]) -> list[Resolver]:
    """One resolver for each language among these files, given as repository, path and outline."""
    rows, path = list(outlines), pl.col("path")
    files = pl.DataFrame({"path": [path for _, path, _ in rows]}, {"path": pl.String})
    sorts = files.select(reader=reader_of(path), product=paths.is_product(path))
    return resolve_files(
        File(repository, path, reader, outline, product)
        for (repository, path, outline), (reader, product) in zip(rows, sorts.rows(), strict=True)
    )
