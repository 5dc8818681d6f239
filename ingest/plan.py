"""What a run is to read, and which stored source each repository is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha1
from pathlib import Path

from ..graph.errors import CommitkgError
from ..graph.version import code_stamp
from .arguments import Given, Place, expand, read_file
from .recognise import Candidate, is_at, is_like, recognise
from .sources.git.repository import (
    Repository,
    is_repository,
    mirror,
    open_repository,
)
from .sources.git.source import GitSource
from .sources.git.urls import forge_url, is_url, without_credentials
from .sources.source import Source, SourceError
from .sources.texts.source import TextPlan
from .store.sources import free_name

__all__ = ["GitPlan", "Plan", "plan_given", "plan_updates"]


@dataclass(frozen=True)
class GitPlan:
    source: GitSource  # as it will be; `old` itself if nothing has changed
    repository: Repository
    old: GitSource | None
    notes: list[str] = field(default_factory=list)


@dataclass
class Plan:
    repositories: list[GitPlan] = field(default_factory=list)
    texts: list[TextPlan] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    optional: set[str] = field(default_factory=set)  # the locations that a run can go on without
    failures: list[SourceError] = field(default_factory=list)

    def leave_out(self, failure: SourceError) -> None:
        """Go on without a source that cannot be read, or raise its error if it is not optional."""
        location = failure.location
        if location not in self.optional:
            raise failure.error
        self.optional.discard(location)
        self.repositories = [p for p in self.repositories if p.source.location != location]
        self.texts = [plan for plan in self.texts if plan.location != location]
        self.failures.append(failure)

    def changes(self, known: list[Source]) -> bool:
        """Whether there is anything to read."""
        stored = {source.fingerprint for source in known}
        return any(plan.source is not plan.old for plan in self.repositories) or any(
            plan.fingerprint not in stored for plan in self.texts
        )


def plan_given(
    given: Sequence[Given], known: list[Source], graph: Path, *, revs: Sequence[str], diffs: bool
) -> Plan:
    """Read what the user names. A new source that is named must be readable."""
    found = [each for item in given for each in expand(item)]
    plan = Plan(texts=[each for each in found if isinstance(each, TextPlan)])
    places = {without_credentials(each.where): each for each in found if isinstance(each, Place)}
    if revs and not places:
        raise CommitkgError("--rev applies to repositories, and none was named. Leave it out.")
    plan.optional = {location for location, place in places.items() if not place.named}
    plan.optional |= {source.location for source in known if source.location}
    for location, place in places.items():
        try:
            candidate = _open(place.where, graph, revs)
            claimed = [other.source.name for other in plan.repositories]
            free = [s for s in known if isinstance(s, GitSource) and s.name not in claimed]
            old = recognise(graph, candidate, free)
            taken = [*claimed, *(source.name for source in known)]
            name = old.name if old else free_name(_natural_name(candidate), taken)
            source = _as_source(candidate, name, old, revs, diffs)
            notes = _notes(source, old, candidate, free)
            plan.repositories.append(GitPlan(source, candidate.repository, old, notes))
        except CommitkgError as error:
            plan.leave_out(SourceError(location, error))
    return plan


def plan_updates(known: list[Source], graph: Path) -> Plan:
    """Read every stored source again, as it was last read."""
    plan = Plan(optional={source.location for source in known if source.location})
    for location in sorted(plan.optional):
        here = [source for source in known if source.location == location]
        try:
            if Path(location).is_file() and not all(isinstance(s, GitSource) for s in here):
                plan.texts.append(read_file(Path(location)))
            for source in here:
                if isinstance(source, GitSource):
                    _plan_update(plan, source, graph)
        except CommitkgError as error:
            plan.leave_out(SourceError(location, error))
        except OSError as error:
            plan.leave_out(SourceError(location, CommitkgError(f"{error}.")))
    return plan


def _plan_update(plan: Plan, old: GitSource, graph: Path) -> None:
    where = old.location or ""
    if not is_url(where) and not is_repository(Path(where)):
        plan.notes.append(f"{old.name}: not updated, since {where} is gone. Name its new place.")
        return
    candidate = _open(where, graph, old.revs)
    if recognise(graph, candidate, [old]) is None:
        plan.notes.append(
            f"{old.name}: not updated, since {where} now holds another repository or a shallower "
            "clone. Name its new place."
        )
        return
    source = _as_source(candidate, old.name, old, old.revs, old.diffs)
    plan.repositories.append(GitPlan(source, candidate.repository, old))


def _open(where: str, graph: Path, revs: Sequence[str]) -> Candidate:
    location = without_credentials(where)
    path = mirror(where, graph / "clones") if is_url(where) else Path(where)
    repository = open_repository(path, revs)
    return Candidate(
        repository, location, forge_url(location if is_url(where) else repository.remote)
    )


def _natural_name(found: Candidate) -> str:
    """The last part of its URL or path, without `.git`."""
    place = (found.url or found.location).replace("\\", "/")
    return place.removesuffix("/.git").rstrip("/").removesuffix(".git").rpartition("/")[2]


def _as_source(
    found: Candidate, name: str, old: GitSource | None, revs: Sequence[str], diffs: bool
) -> GitSource:
    """The source that a repository is to become, which is `old` itself if nothing has changed."""
    repository = found.repository
    fingerprint = _fingerprint(repository, diffs, retry=bool(old and old.incomplete))
    now = (fingerprint, found.location, list(revs), code_stamp())
    if old and (old.fingerprint, old.location, old.revs, old.read_by) == now:
        return old
    same_root = old and (repository.boundary or (old.tips and repository.reaches(old.tips)))
    return GitSource(
        name=name,
        location=found.location,
        fingerprint=fingerprint,
        read_by=code_stamp(),
        url=found.url,
        origin=repository.remote,
        root=old.root if old and old.root and same_root else repository.root(),
        objects=str(repository.git.path),
        tips=[] if repository.boundary else repository.tips,
        revs=list(revs),
        diffs=diffs,
        mailmap=repository.mailmap,
    )


def _fingerprint(repository: Repository, diffs: bool, *, retry: bool) -> str:
    """A digest of all that a run's result depends on.

    With `retry`, objects were missing last time, so a change in their number counts too.
    """
    objects = repository.git.text("count-objects", "-v") if retry else ""
    return sha1(repr((repository, diffs, objects)).encode()).hexdigest()


def _notes(
    source: GitSource, old: GitSource | None, found: Candidate, stored: list[GitSource]
) -> list[str]:
    """Notes on the effects of naming a repository that its user might not expect."""
    if old is None:
        return [
            f"{source.name}: this is a new source, and {other.name} from {other.location} stays. "
            f"`commitkg sources --remove {other.name}` takes that one out."
            for other in stored
            if is_at(other, found.location) or is_like(other, found)
        ]
    notes = []
    if old.location != source.location:
        notes.append(f"{old.name}: this takes the place of {old.location}.")
    if old.revs and old.revs != source.revs:
        notes.append(f"{old.name}: no longer read with {old.options}. Give that again to go back.")
    return notes
