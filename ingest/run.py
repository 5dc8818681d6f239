"""Adding, updating, listing and removing a graph's sources."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..graph.errors import CommitkgError, DamagedSnapshotError
from ..graph.snapshot import DEFAULT_GRAPH, read_manifest
from .arguments import Given
from .plan import Plan, plan_given, plan_updates
from .progress import Progress, silent
from .sources.git.source import GitSource
from .sources.source import Source
from .sources.texts.source import Pasted
from .store.folder import writing
from .store.sources import load_sources, recover_sources
from .writer import Summary, Writer

__all__ = ["ingest", "list_sources", "remove_sources", "update_sources"]

Folder = str | os.PathLike[str]


def ingest(
    sources: Given | Sequence[Given] = (),
    graph: Folder = DEFAULT_GRAPH,
    *,
    revs: Sequence[str] = (),
    diffs: bool = True,
    rebuild: bool = False,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Add or update repositories (paths or URLs) and texts (files, folders, `-` or `Pasted`).

    With no sources, every stored one is updated; with `rebuild`, the snapshot is made anew from
    the stored facts instead. `scheduler` is the address of a Dask scheduler.
    """
    given = [sources] if isinstance(sources, str | os.PathLike | Pasted) else list(sources)
    revs = [revs] if isinstance(revs, str) else revs
    graph, progress = Path(graph).absolute(), progress or silent
    if not given:
        with suppress(DamagedSnapshotError):
            read_manifest(graph)  # refuses a folder with no graph
    with writing(graph):
        writer = Writer(graph, rebuild=rebuild)
        progress("Finding sources", 0, 1)
        if given or revs:
            plan = plan_given(given, writer.known, graph, revs=revs, diffs=diffs)
        else:
            plan = Plan() if rebuild else plan_updates(writer.known, graph)
        progress("Finding sources", 1, 1)
        return writer.update(plan, scheduler=scheduler, progress=progress)


def list_sources(graph: Folder = DEFAULT_GRAPH) -> list[Source]:
    """The sources of a graph."""
    try:
        return load_sources(Path(graph), read_manifest(Path(graph))["sources"])
    except DamagedSnapshotError:
        if sources := recover_sources(Path(graph)):
            return sources
        raise


def update_sources(
    names: Sequence[str], graph: Folder = DEFAULT_GRAPH, *, progress: Progress | None = None
) -> Summary:
    """Read some sources again, as they were last read. They are named as for `remove_sources`."""
    graph = Path(graph).absolute()
    list_sources(graph)  # refuses a folder with no graph
    with writing(graph):
        writer = Writer(graph)
        sources = _chosen(names, writer)
        plan = plan_updates(sources, graph)
        plan.notes += [
            f"{source.name}: not updated, since it was pasted, or its file is gone."
            for source in sources
            if not isinstance(source, GitSource) and not Path(source.location or "").is_file()
        ]
        return writer.update(plan, progress=progress or silent)


def remove_sources(names: Sequence[str], graph: Folder = DEFAULT_GRAPH) -> Summary:
    """Take sources, by id, name or location, out of the graph, with all that it has of them."""
    graph = Path(graph).absolute()
    list_sources(graph)  # refuses a folder with no graph
    with writing(graph):
        writer = Writer(graph)
        return writer.remove(_chosen(names, writer))


def _chosen(names: Sequence[str], writer: Writer) -> list[Source]:
    named = {name: _named(name, writer.known) for name in names}
    for name, sources in named.items():
        if not sources:
            writer.tidy(facts=writer.untidy)  # a run that removed it may have been killed
            raise CommitkgError(f"The graph has no source {name!r}. `commitkg sources` lists them.")
    return [source for sources in named.values() for source in sources]


def _named(name: str, sources: list[Source]) -> list[Source]:
    """The source with this id, else the repository of this name, or all of this name or place."""
    if exact := [source for source in sources if source.id == name]:
        return exact
    places = {name, str(Path(name).resolve())}
    repository = [s for s in sources if s.name == name and isinstance(s, GitSource)]
    return [*repository] or [s for s in sources if s.name == name or s.location in places]
