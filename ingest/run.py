"""One run: find what changed, gather its facts, link, and swap in the next snapshot."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha1
from pathlib import Path
from typing import Any

from ..graph.errors import CommitkgError, DamagedSnapshotError, NoGraphError
from ..graph.snapshot import DEFAULT_GRAPH, Snapshot, read_manifest
from .config import CONFIG_NAME, Config, load_config
from .plan import GitPlan, Given, TextPlan, plan, plan_updates
from .sources.source import Source
from .sources.texts.source import Pasted
from .store.folder import swap, sweep, writing
from .store.sources import load_sources, recover_sources, save_source

__all__ = ["Progress", "Summary", "ingest", "list_sources", "remove_sources"]

Progress = Callable[[str, int, int], None]  # a stage's name, how much is done, and of how much
Folder = str | os.PathLike[str]


@dataclass(frozen=True)
class Summary:
    """The commits in the graph, how many this run added and dropped, and what sources lack."""

    commits: int
    new: int
    dropped: int
    notes: list[str]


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
    graph = Path(graph).absolute()
    if not given:
        with suppress(DamagedSnapshotError):
            read_manifest(graph)  # refuses a folder with no graph
    with writing(graph):
        run = _Run(graph, rebuild=rebuild)
        if progress:
            progress("Finding sources", 0, 1)
        if given or revs:
            plans, notes = plan(given, run.known, graph, revs=revs, diffs=diffs)
        else:
            plans, notes = ([], []) if rebuild else plan_updates(run.known, graph)
        if progress:
            progress("Finding sources", 1, 1)
        summary = run.finish(plans, scheduler=scheduler, progress=progress)
        return replace(summary, notes=notes + summary.notes)


def list_sources(graph: Folder = DEFAULT_GRAPH) -> list[Source]:
    """The sources of a graph."""
    try:
        return load_sources(Path(graph), read_manifest(Path(graph))["sources"])
    except DamagedSnapshotError:
        if sources := recover_sources(Path(graph)):
            return sources
        raise


def remove_sources(names: Sequence[str], graph: Folder = DEFAULT_GRAPH) -> Summary:
    """Take sources, by name or location, out of the graph and delete their facts."""
    graph = Path(graph).absolute()
    list_sources(graph)
    with writing(graph):
        run = _Run(graph)
        for name in names:
            aliases = {name, str(Path(name).resolve())}
            kept = [source for source in run.known if not aliases & {source.name, source.location}]
            if len(kept) == len(run.known):
                raise CommitkgError(
                    f"The graph has no source {name!r}. `commitkg sources` lists them."
                )
            run.known = kept
        return run.finish([], forget=True)


class _Run:
    """A graph as a writer finds it."""

    def __init__(self, graph: Path, *, rebuild: bool = False) -> None:
        self.graph = graph
        self.manifest: dict[str, Any] = {}
        self.snapshot: Snapshot | None = None
        self.known: list[Source] = []
        with suppress(NoGraphError, DamagedSnapshotError):
            self.known = recover_sources(graph) if rebuild else list_sources(graph)
            self.manifest = read_manifest(graph)
            self.snapshot = None if rebuild else Snapshot(graph)

    def finish(
        self,
        plans: list[GitPlan | TextPlan],
        *,
        scheduler: str | None = None,
        progress: Progress | None = None,
        forget: bool = False,
    ) -> Summary:
        graph = self.graph
        files = self._config_files(plans)
        config = load_config(files)
        stamp = _stamp(config)
        current = self.snapshot is not None and self.manifest["stamp"] == stamp
        named = {p.source.fingerprint if isinstance(p, GitPlan) else p.fingerprint for p in plans}
        stored = {source.fingerprint for source in self.known}
        settled = all(isinstance(p, TextPlan) or p.source.state for p in plans) and named <= stored
        if current and settled and not forget:
            return Summary(self.manifest["commits"], 0, 0, _notes(self.known, named))

        # These are slow to import, and a run with nothing new does without them.
        from .executor import warm_up

        if plans and not scheduler:
            warm_up()
        from .build import build

        try:
            built = build(
                graph,
                self.known,
                plans,
                config,
                previous=self.snapshot,
                reuse=current,
                scheduler=scheduler,
                progress=progress or (lambda stage, done, total: None),
            )
            states = [source.state for source in built.sources]
            for source in built.sources:
                if source not in self.known:
                    save_source(graph, source)
            swap(
                graph,
                built.snapshot,
                commits=built.commits,
                sources=states,
                configs=list(map(str, files)),
                stamp=stamp,
            )
            built.tidy(forget)
        finally:
            self.snapshot = None
            self._sweep()
        return Summary(
            built.commits, built.new, built.dropped, built.notes + _notes(built.sources, named)
        )

    def _config_files(self, plans: list[GitPlan | TextPlan]) -> list[Path]:
        """Those of earlier runs and of these work trees, then the current folder's, which wins."""
        homes = [p.repository.work_tree for p in plans if isinstance(p, GitPlan)]
        files = {home / CONFIG_NAME for home in [*homes, Path.cwd()] if home}
        files |= set(map(Path, self.manifest.get("configs", ())))
        return sorted(
            filter(Path.is_file, files), key=lambda file: (file.parent == Path.cwd(), file)
        )

    def _sweep(self) -> None:
        """Remove what the manifest does not name: the last state, or the parts of a failed one."""
        try:
            manifest = read_manifest(self.graph)
        except CommitkgError:
            manifest = {"snapshot": "", "sources": [source.state for source in self.known]}
        sweep(self.graph / "snapshots", {manifest["snapshot"]})
        sweep(self.graph / "sources", set(manifest["sources"]))


def _notes(sources: list[Source], named: set[str]) -> list[str]:
    return [f"{s.name}: {note}" for s in sources if s.fingerprint in named for note in s.notes]


def _stamp(config: Config) -> str:
    """Changes with the settings and with commitkg itself, either of which may link differently."""
    root = Path(__file__).parent.parent
    files = (
        file for part in ("ingest", "graph", "data") for file in sorted((root / part).rglob("*.*"))
    )
    digest = sha1(config.stamp().encode())
    for file in files:
        if file.suffix in {".py", ".toml", ".txt"}:
            digest.update(file.read_bytes())
    return digest.hexdigest()
