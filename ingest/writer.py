"""Taking a graph from one state to the next, and deleting what the next has no use for."""

from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha1
from pathlib import Path
from typing import Any

from ..graph.errors import CommitkgError, DamagedSnapshotError, NoGraphError
from ..graph.folder import NUMBERED, STATE, delete_folder, delete_snapshot, own_folders
from ..graph.snapshot import Snapshot, is_outdated, read_manifest
from ..graph.version import code_stamp
from . import language
from .plan import Plan
from .progress import Progress, silent
from .sources.git.source import GitSource
from .sources.source import Source, SourceError
from .store.clones import tidy_clones
from .store.folder import swap
from .store.format1 import upgrade_format_1
from .store.settings import Settings
from .store.sources import load_sources, recover_sources, save_source

__all__ = ["Summary", "Writer"]

# A file that is there from a run's start until it has tidied up, and so after a run that failed.
_UNFINISHED = "commitkg-unfinished"


@dataclass(frozen=True)
class Summary:
    """The commits in the graph, how many this run added and dropped, and what sources lack.

    `failed` has the location of each source that could not be read. A note says why.
    """

    commits: int
    new: int
    dropped: int
    notes: list[str]
    failed: list[str] = field(default_factory=list)


class Writer:
    """A graph as it is found by the one who holds its lock."""

    def __init__(self, graph: Path, *, rebuild: bool = False) -> None:
        self.graph = graph
        self.manifest: dict[str, Any] = {}
        self.snapshot: Snapshot | None = None
        with suppress(NoGraphError, DamagedSnapshotError):
            self.manifest = read_manifest(graph)
            self.snapshot = None if rebuild else Snapshot(graph, any_schema=True)
        self.known = self._stored_sources(rebuild)
        self.untidy = (graph / _UNFINISHED).exists() or self.manifest.get("format") == 1
        (graph / _UNFINISHED).touch()
        if self.manifest.get("format", 1) == 1:
            upgrade_format_1(graph, self.manifest)
        self.settings = Settings.load(graph)

    def update(
        self, plan: Plan, *, scheduler: str | None = None, progress: Progress = silent
    ) -> Summary:
        """Carry out a plan, without those of its optional sources that cannot be read."""
        while True:
            if plan.failures and not (plan.repositories or plan.texts):
                raise CommitkgError(" ".join(str(failure.error) for failure in plan.failures))
            try:
                return self.write(plan, self._settings_for(plan), scheduler, progress)
            except SourceError as failure:
                plan.leave_out(failure)

    def remove(self, sources: list[Source]) -> Summary:
        """Take sources out, with the settings of their work trees."""
        self.known = [source for source in self.known if source not in sources]
        places = {source.location for source in sources} - {s.location for s in self.known}
        settings = self.settings.refreshed([], without=[Path(place) for place in places if place])
        return self.write(Plan(), settings)

    def write(
        self,
        plan: Plan,
        settings: Settings,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> Summary:
        """Swap in the next snapshot, unless it would be the same, and tidy up."""
        stamp = _stamp(settings)
        readable = self.snapshot is not None and not is_outdated(self.manifest)
        reuse = readable and self.manifest["stamp"] == stamp
        same = reuse and self.manifest["sources"] == [source.state for source in self.known]
        if same and not plan.changes(self.known):
            self._keep_settings(settings)
            notes = self.tidy(facts=self.untidy)
            return _summary(self.manifest["commits"], 0, 0, plan, self.known, notes)

        # These are slow to import, and a run with nothing new does without them.
        from .workers import warm_up

        if (plan.repositories or plan.texts) and not scheduler:
            warm_up(language.prepare)
        from .build import build

        try:
            built = build(
                self.graph,
                self.known,
                plan,
                settings,
                previous=self.snapshot,
                reuse=reuse,
                scheduler=scheduler,
                progress=progress,
            )
            for source in built.sources:
                if source not in self.known:
                    save_source(self.graph, source)
            self._keep_settings(settings)
            swap(
                self.graph,
                built.snapshot,
                commits=built.commits,
                sources=[source.state for source in built.sources],
                stamp=stamp,
            )
        except BaseException:
            self._sweep()
            raise
        self.known, self.snapshot = built.sources, None
        built.forget()
        notes = built.notes + self.tidy(facts=False)
        return _summary(built.commits, built.new, built.dropped, plan, self.known, notes)

    def tidy(self, *, facts: bool) -> list[str]:
        """Delete all that the known sources do not need, and return notes on what would not go."""
        self._sweep()
        repositories = [source for source in self.known if isinstance(source, GitSource)]
        clones = {Path(source.objects).name for source in repositories}
        notes = tidy_clones(self.graph, clones, thorough=self.untidy)
        if facts:
            from .forget import forget_facts

            forget_facts(self.graph, self.known, self.settings)
        if not notes:
            (self.graph / _UNFINISHED).unlink()
        return notes

    def _stored_sources(self, rebuild: bool) -> list[Source]:
        if not self.manifest:
            return recover_sources(self.graph)
        states = self.manifest["sources"]
        if rebuild:  # a damaged state was moved away
            states = [state for state in states if (self.graph / "sources" / state).exists()]
        return load_sources(self.graph, states)

    def _settings_for(self, plan: Plan) -> Settings:
        homes = [each.repository.work_tree for each in plan.repositories]
        left = [each.old.location for each in plan.repositories if each.old]
        return self.settings.refreshed(
            [home for home in homes if home], without=[Path(place) for place in left if place]
        )

    def _keep_settings(self, settings: Settings) -> None:
        if list(settings.texts.items()) != list(self.settings.texts.items()):
            settings.save(self.graph)
        self.settings = settings

    def _sweep(self) -> None:
        """Delete what the manifest does not name: the last state, or the parts of a failed one."""
        try:
            manifest = read_manifest(self.graph)
        except CommitkgError:
            manifest = {"snapshot": "", "sources": [source.state for source in self.known]}
        for snapshot in own_folders(self.graph / "snapshots", NUMBERED):
            if snapshot.name != manifest["snapshot"]:
                delete_snapshot(snapshot)
        for state in own_folders(self.graph / "sources", STATE):
            if state.name not in manifest["sources"]:
                delete_folder(state)


def _stamp(settings: Settings) -> str:
    """Changes with the settings and with commitkg itself, either of which may link differently."""
    return sha1(repr((code_stamp(), settings.config.stamp(), settings.lost)).encode()).hexdigest()


def _summary(
    commits: int, new: int, dropped: int, plan: Plan, sources: list[Source], notes: list[str]
) -> Summary:
    read = {each.source.fingerprint for each in plan.repositories}
    read |= {each.fingerprint for each in plan.texts}
    notes = [
        *plan.notes,
        *(note for each in plan.repositories for note in each.notes),
        *notes,
        *(f"{s.name}: {note}" for s in sources if s.fingerprint in read for note in s.notes),
        *(f"{f.location} was skipped. {f.error}" for f in plan.failures),
    ]
    return Summary(commits, new, dropped, notes, [f.location or "" for f in plan.failures])
