"""Linking a graph again when another commitkg made its snapshot. No repository is needed."""

import logging
import shutil
import tempfile
from pathlib import Path

from ..graph.errors import CommitkgError
from ..graph.folder import MANIFEST
from ..graph.snapshot import Snapshot, is_outdated, read_manifest
from .plan import Plan
from .store.folder import writing
from .store.settings import SETTINGS
from .writer import Writer

__all__ = ["open_migrated"]

_log = logging.getLogger("commitkg")


def open_migrated(graph: Path) -> Snapshot:
    """The graph as this commitkg links it, in place or, if that cannot be written, in a copy."""
    _log.warning("Another version of commitkg stored %s. Linking it again from its facts.", graph)
    try:
        _migrate(graph)
    except CommitkgError as error:
        if not isinstance(error.__cause__, OSError):
            raise
        _log.warning("It cannot be written (%s), so a temporary copy is used.", error.__cause__)
        return _open_copy(graph)
    return Snapshot(graph)


def _migrate(graph: Path) -> None:
    with writing(graph, wait=True):
        if is_outdated(read_manifest(graph)):  # otherwise another reader was first
            writer = Writer(graph)
            writer.write(Plan(), writer.settings)


def _open_copy(graph: Path) -> Snapshot:
    original = Snapshot(graph, any_schema=True)
    copy = Path(tempfile.mkdtemp(prefix="commitkg-migrated-"))
    try:
        files = [graph / MANIFEST, graph / SETTINGS, *original.path.glob("*.parquet")]
        for file in [*files, *graph.glob("facts/*/*/*"), *graph.glob("sources/*/*")]:
            if file.is_file():
                target = copy / file.relative_to(graph)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)
        _migrate(copy)
        snapshot = Snapshot(copy)
    except BaseException:
        shutil.rmtree(copy, ignore_errors=True)
        raise
    snapshot.stand_in_for(original)
    return snapshot
