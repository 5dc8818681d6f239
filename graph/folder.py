"""What in a graph's folder is commitkg's own. Nothing else there is ever deleted or replaced."""

import json
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

import portalocker

__all__ = [
    "LEASE", "MANIFEST", "MARK", "NUMBERED", "SEARCH_INDEX", "STATE", "delete_folder",
    "delete_snapshot", "is_graph", "next_number", "own_folders",
]  # fmt: skip

MANIFEST = "manifest.json"
MARK = "commitkg-graph"  # an empty file, the first that a new graph gets
LEASE = "lease"  # the file of a snapshot that its readers lock
SEARCH_INDEX = "search.sqlite"  # in a snapshot

NUMBERED = r"\d{19}"  # the name of a snapshot, or of a part of the facts
STATE = rf".+\.{NUMBERED}"  # the name of a source's state

_OWN_FILE = re.compile(
    r"([a-z_]+\.parquet|search\.sqlite|source\.json|version|text(\.\d+)?)(\.new)?"
)
_RDF_STORES = ("rdf", "rdf.tmp")  # Oxigraph makes the second while it copies a store


def is_graph(graph: Path) -> bool:
    """Whether commitkg made this folder. One of format 1 has no mark, and is known by its files."""
    if (graph / MARK).is_file():
        return True
    states = own_folders(graph / "sources", STATE)
    if any((state / "source.json").is_file() for state in states):
        return True
    try:
        manifest = json.loads((graph / MANIFEST).read_bytes())
        return manifest.keys() >= {"format", "snapshot", "sources", "stamp", "sizes"}
    except (OSError, ValueError, AttributeError):
        return False


def own_folders(parent: Path, pattern: str) -> list[Path]:
    """The folders in `parent` with names of commitkg's pattern, in order, but no link."""
    named = (path for path in parent.glob("*") if re.fullmatch(pattern, path.name))
    return sorted(path for path in named if path.is_dir() and not path.is_symlink())


def next_number(parent: Path) -> int:
    """A number for a new folder in `parent`: the highest there, even if the clock was set back."""
    found = (re.search(rf"({NUMBERED})(\.new)?$", path.name) for path in parent.glob("*"))
    return max([time.time_ns(), *(int(match[1]) + 1 for match in found if match)])


def delete_folder(folder: Path) -> None:
    """Delete the files that commitkg put in one of its folders, and the folder if that is all."""
    _delete_contents(folder)
    (folder / LEASE).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()


def delete_snapshot(snapshot: Path) -> None:
    """Delete a snapshot that is no longer current, unless a reader holds it."""
    with suppress(portalocker.LockException, OSError):
        with suppress(FileNotFoundError), (snapshot / LEASE).open("rb") as lease:
            flags = portalocker.LockFlags.EXCLUSIVE | portalocker.LockFlags.NON_BLOCKING
            portalocker.lock(lease, flags)
            _delete_contents(snapshot)
        delete_folder(snapshot)  # Windows cannot delete the lease while it is open


def _delete_contents(folder: Path) -> None:
    for path in sorted(folder.glob("*")):
        if path.is_symlink():
            continue
        if path.name in _RDF_STORES:
            shutil.rmtree(path, ignore_errors=True)
        elif _OWN_FILE.fullmatch(path.name) and path.is_file():
            path.unlink(missing_ok=True)
