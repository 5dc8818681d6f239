"""Where a bug came from, for a fix, a ticket or a diff."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from ..collector import collector_paused
from ..errors import CommitkgError
from ..lines.access import NO_HUNKS, NO_TEXT, tracing
from ..lines.versions import file_versions
from ..model import CommitKind, Kind
from ..report import Report
from ..repository import FileDiff, Repositories
from ..schema import Commits, Hunks, Parents, Sources
from ..snapshot import Snapshot
from ..table import among
from ..views.scope import repository_id
from ..views.wording import label
from .fix import Fix, fix_of_commits
from .naming import fixing_commits, resolve_fix
from .patches import place_patch, repository_of
from .standings import Bug, Standing
from .suspects import Ranking, Suspect, rank_suspects
from .wording import origin_report

__all__ = ["Origin", "origin_of_diff", "origin_of_id", "origin_of_name", "uncommitted_work"]

_FIXING = (CommitKind.FIX, CommitKind.REVERT)


@dataclass(frozen=True)
class Origin:
    """`fix` has the ids of the fix's commits, so it is empty for work that is not committed."""

    title: str
    fix: list[str]
    suspects: list[Suspect]  # the best first
    notes: list[str]  # what the answer lacks
    bug: Bug = field(repr=False)

    @cached_property
    def releases(self) -> list[Standing]:
        return self.bug.releases()

    @cached_property
    def branches(self) -> list[Standing]:
        return self.bug.branches()

    def report(self) -> Report:
        parts = self.fix, self.suspects, self.releases, self.branches, self.notes
        return origin_report(self.bug.snapshot, self.title, *parts)

    def to_dict(self) -> dict[str, Any]:
        """The whole answer, for JSON."""
        parts = {"suspects": self.suspects, "releases": self.releases, "branches": self.branches}
        rows = {name: [asdict(row) for row in part] for name, part in parts.items()}
        return {"title": self.title, "fix": self.fix, **rows, "notes": self.notes}


def origin_of_name(
    snapshot: Snapshot,
    repositories: Repositories,
    name: str,
    subject: str | None = None,
    repository: str | None = None,
) -> Origin:
    """For a commit, a change or a ticket. `subject` stands in for that of the fix."""
    id = resolve_fix(snapshot, name, repository)
    return origin_of_id(snapshot, repositories, id, subject)


@collector_paused()
def origin_of_id(
    snapshot: Snapshot, repositories: Repositories, id: str, subject: str | None = None
) -> Origin:
    """For the id that `resolve_fix` gives."""
    commits = fixing_commits(snapshot, id)
    seqs, source = commits["seq"].to_list(), commits.item(0, "repository")
    base = snapshot.table(Parents).filter(seq=seqs[0])["parent_seq"].first()
    base = base if isinstance(base, int) else None
    speakers = snapshot.table(Commits).filter(among("change", commits["change"]))["id"].to_list()
    subject = subject or " ".join(commits["title"].drop_nulls())
    live = repositories(source) if source else None
    with tracing(snapshot, live) as tracer:
        start = seqs[0] if base is None else base
        fix = fix_of_commits(file_versions(snapshot), tracer, seqs, start, subject)
        ranking = rank_suspects(snapshot, fix, tracer, speakers)

    notes = _notes(snapshot, ranking)
    if not any(file_versions(snapshot).of_commit(seq) for seq in seqs):
        notes.append(f"The graph has no lines of this fix, so no origin is guessed. {NO_HUNKS}")
    elif not fix.files:
        notes.append("The fix changes no line of a file whose history is known.")
    elif live is None:
        notes.append(f"{NO_TEXT} The guesses go by the places of the fix's lines alone.")
    guessed = ranking.suspects and not ranking.suspects[0].stated
    if guessed and commits.filter(among("kind", _FIXING)).is_empty():
        notes.append("Its message does not call it a fix. The probabilities assume that it is one.")
    bug = Bug(snapshot, source, seqs, ranking.causes, base, _paths(fix))
    title = f"Origin of the bug that {label(snapshot, id)} fixes"
    if id.startswith(f"{Kind.TICKET}/"):
        title = f"Origin of {label(snapshot, id)}"
    return Origin(title, commits["id"].to_list(), ranking.suspects, notes, bug)


@collector_paused()
def origin_of_diff(
    snapshot: Snapshot,
    repositories: Repositories,
    diffs: Sequence[FileDiff],
    subject: str | None = None,
    repository: str | None = None,
) -> Origin:
    """No message but `subject` counts, even where the graph has a commit with this very diff."""
    if not any(diff.hunks for diff in diffs):
        raise CommitkgError("No line has changed. Name a fix or a ticket, or give a unified diff.")
    title = "Origin of the bug that the diff fixes"
    source = repository_id(snapshot, repository) if repository else repository_of(snapshot, diffs)
    if source is None:
        no_lines = f"The graph has no lines of any commit, so no origin is guessed. {NO_HUNKS}"
        no_files = "The diff changes no file whose history the graph has."
        note = no_lines if snapshot.table(Hunks).is_empty() else no_files
        return Origin(title, [], [], [note], Bug(snapshot, None, [], [], None, []))
    live = repositories(source)
    with tracing(snapshot, live) as tracer:
        patch = place_patch(snapshot, tracer, source, diffs, (subject or "").partition("\n")[0])
        ranking = rank_suspects(snapshot, patch.fix, tracer, speakers=[])

    notes, fix = [], patch.fix
    if patch.unplaced:
        notes.append(
            f"The diff fits no version that the graph has of {', '.join(patch.unplaced[:5])}. "
            "If it builds on newer commits, run `commitkg ingest` first."
        )
    if live is None:
        notes.append(f"{NO_TEXT} The guesses go by the places of the fix's lines alone.")
    seqs = [] if patch.committed_as is None else [patch.committed_as]
    if patch.outdated and not seqs:
        notes.append(
            "The main line has other versions of these files than the diff was made for. Where "
            "the bug was fixed in another way, a release is still called affected."
        )
    bug = Bug(snapshot, source, seqs, ranking.causes, fix.base if fix.files else None, _paths(fix))
    ids = snapshot.table(Commits)["id"].gather(seqs).to_list()
    return Origin(title, ids, ranking.suspects, notes, bug)


def uncommitted_work(
    snapshot: Snapshot, repositories: Repositories, repository: str | None
) -> tuple[list[FileDiff], str]:
    """The changes in the working tree of a repository or of the only one, and its id."""
    sources = snapshot.table(Sources).filter(format="git")["id"]
    if repository is None and len(sources) != 1:
        raise CommitkgError("Name a fix, give a diff, or name the repository whose work is meant.")
    source = repository_id(snapshot, repository) if repository else sources[0]
    live = repositories(source)
    if live is None:
        raise CommitkgError(f"{NO_TEXT} Name a fix, or give a diff.")
    return live.uncommitted(), source


def _notes(snapshot: Snapshot, ranking: Ranking) -> list[str]:
    names = ", ".join(label(snapshot, commit) for commit in ranking.absent)
    return [f"The fix's message blames {names}, which the graph lacks."] if names else []


def _paths(fix: Fix) -> list[str]:
    return [file.before.path for file in fix.files]
