"""What any set of files imports, calls and declares, as linking would find it at a tip."""

from collections.abc import Mapping

import polars as pl

from ...graph.collector import collector_paused
from ...graph.repository import CodeLinks
from ..code.readers import outline_keys, resolve
from ..code.structure.outline import Outline
from ..code.structure.parse import UnreadableError, parse
from ..code.structure.tree import calls, split_key
from ..sources.git.blobs import read_blobs
from ..sources.git.command import Git

__all__ = ["code_links"]


@collector_paused()
def code_links(git: Git, blobs: Mapping[str, str | None], outlines: dict[str, str]) -> CodeLinks:
    """`blobs` is by path. `outlines` keeps what has been parsed, by its key, for the next call."""
    tree = pl.DataFrame(list(blobs.items()), {"path": pl.String, "blob": pl.String}, orient="row")
    keys = dict(tree.select("path", key=outline_keys()).drop_nulls().iter_rows())
    lacking = sorted(set(keys.values()) - outlines.keys())
    sources = read_blobs(git, [split_key(key)[1] for key in lacking]) if lacking else []
    for key, source in zip(lacking, sources, strict=True):
        try:
            if source is not None:
                outlines[key] = parse(split_key(key)[0], source).outline.to_json()
        except UnreadableError:
            continue
    links = CodeLinks([], [], [])
    parsed = ((path, outlines[key]) for path, key in keys.items() if key in outlines)
    for resolver in resolve(("", path, Outline.from_json(text)) for path, text in parsed):
        for file in resolver.files:
            links.imports.extend((file.path, other.path) for other in resolver.imports(file))
            links.declared.extend((file.path, symbol.name) for symbol in resolver.declared(file))
        links.calls.extend(
            (file.path, caller.name if caller else "", callee.file.path, callee.name)
            for file, caller, callee, _, _ in calls(resolver)
        )
    return links
