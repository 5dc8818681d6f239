"""Packages whose manifest says what is public, and says it on only one side."""

import re
from collections import defaultdict

from .signatures import SCRIPTS
from .surface import Surface

__all__ = ["package_of", "unpublished"]

_PACKAGE = re.compile(r"(@[^/]+/)?[^/.:]*")


def package_of(name: str) -> str:
    """The npm package or the crate with which a public name starts."""
    match = _PACKAGE.match(name)
    return match[0] if match else name


def unpublished(one: Surface, other: Surface) -> dict[str, str]:
    """The packages whose code the other side has too, but offers none of, each with one file.

    There it is marked as private, or has entry points that were not found. Neither shows that its
    APIs came or went.
    """
    files = defaultdict(set)
    for symbol, names in one.names.items():
        if symbol.file.reader in (*SCRIPTS, "rust"):
            for name in names:
                files[package_of(name)].add(symbol.file.path)
    offered = set(map(package_of, other.symbols))
    silent = {file.path for file in other.resolver.files if file.symbols}
    silent -= {symbol.file.path for symbol in other.names}
    return {
        package: min(paths & silent)
        for package, paths in files.items()
        if package not in offered and 2 * len(paths & silent) > len(paths) > 1
    }
