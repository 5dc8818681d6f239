"""Parsing blobs. It gives plain values, so that a worker process need not import Polars."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..graph.collector import collector_paused
from .code import options, structure
from .code.structure.outline import Extent, Outline
from .code.structure.parse import UnreadableError, parse, reading_tree
from .code.structure.syntax import Syntax
from .code.structure.tree import split_key
from .sources.git.blobs import read_blobs
from .sources.git.command import Git

__all__ = ["MAX_BATCH", "OUTLINES", "OUTLINES_VERSION", "UNREAD", "ParsedBlobs", "read_outlines"]

# The name and the version of the layer that stores what is parsed.
OUTLINES = "outlines"
OUTLINES_VERSION = structure.VERSION + options.VERSION

MAX_BATCH = 400  # files
UNREAD = "missing or too large"


@dataclass(frozen=True)
class ParsedBlobs:
    """The rows of `Outlines`, `OptionSites`, `SettingFields` and `OptionReads`."""

    outlines: list[tuple] = field(default_factory=list)
    sites: list[tuple] = field(default_factory=list)
    fields: list[tuple] = field(default_factory=list)
    reads: list[tuple] = field(default_factory=list)


@collector_paused()
def read_outlines(git: Git, extents: Mapping[str, int]) -> ParsedBlobs:
    """Parse the blob that each key names, to its extent."""
    found = ParsedBlobs()
    sources = read_blobs(git, [split_key(key)[1] for key in extents])
    for (key, extent), source in zip(extents.items(), sources, strict=True):
        try:
            outline, defined, reads = _read_file(key, source, extent)
        except UnreadableError as error:
            found.outlines.append((key, None, str(error), int(extent)))
            continue
        found.outlines.append((key, outline.to_json(), None, int(extent)))
        found.sites.extend((key, *site) for site in defined.sites)
        found.fields.extend((key, *each) for each in defined.fields)
        found.reads.extend((key, *read) for read in reads)
    return found


def _read_file(
    key: str, source: bytes | None, extent: int
) -> tuple[Outline, options.FileOptions, Sequence[tuple]]:
    """Its outline, the options that it defines and those that it reads."""
    if source is None:
        raise UnreadableError(UNREAD)
    reader, _ = split_key(key)
    parsed = parse(reader, source, calls=extent >= Extent.CALLS)
    defined, reads = options.FileOptions([], []), []
    if parsed.root and isinstance(reader, Syntax):
        with reading_tree():
            if extent >= Extent.CALLS:
                reads = options.find_reads(reader.language, parsed.root)
            if extent >= Extent.OPTIONS:
                defined = options.find_options(reader.language, parsed.root)
    return parsed.outline, defined, reads
