"""Whether a release or a branch needs a fix, and how to take the fix there."""

from collections.abc import Sequence
from dataclasses import replace

from ..collector import collector_paused
from ..errors import CommitkgError
from ..lines.access import NO_HUNKS
from ..lines.versions import file_versions
from ..model import Kind
from ..origins.answer import Origin, origin_of_id
from ..origins.naming import resolve_fix
from ..repository import Repositories, Repository, Trial
from ..schema import Commits, Origins
from ..snapshot import Snapshot
from ..table import among
from ..views.comparisons.commits import tip_of
from ..views.comparisons.fixes import NEEDS, Need
from ..views.subjects.exposure import Exposure, Verdict
from ..views.wording import label
from .follow_ups import find_follow_ups
from .target import Target
from .value import Backport, Pick

__all__ = ["backport"]

MOST_PICKS = 200
FEW_PICKS = 10  # in a sequence that is only mentioned, and is not the plan


@collector_paused()
def backport(
    snapshot: Snapshot, repositories: Repositories, fix: str, to: str, repository: str | None = None
) -> Backport:
    """`fix` is a commit, a pull request's merge or a ticket. `to` is a tag, branch or commit."""
    commits = snapshot.table(Commits)
    id = resolve_fix(snapshot, fix, repository)
    origin = origin_of_id(snapshot, repositories, id)
    source = origin.bug.repository
    if commits["main"].gather(origin.bug.fixes).has_nulls():
        raise CommitkgError(
            f"Only a text has {label(snapshot, id)}, and a text has no branches or files to pick "
            "it onto. Ingest its repository."
        )
    to_id, tip = tip_of(snapshot, to, repository or source)
    holders = snapshot.table(Origins).filter(commit=commits["id"][tip])["repository"]
    if source not in holders:
        names = f"{label(snapshot, id)} and {label(snapshot, to_id)}"
        raise CommitkgError(f"{names} are of different repositories. Name two of one repository.")

    target = Target(snapshot, tip)
    (verdict,) = origin.bug.at([tip])
    # A merge is picked whole, unless the target has some of its commits.
    whole = commits.filter(id=id)["seq"].to_list() if not verdict.fixed_by else []
    fixes = whole or [seq for seq in origin.bug.fixes if not target.has(seq)]
    answer = Backport(
        fix=id,
        to=label(snapshot, to_id),
        to_id=to_id,
        onto=commits["sha"][tip],
        state=NEEDS[verdict.state],
        probability=verdict.probability,
        suspects=origin.suspects,
        present_as=[commit.removeprefix("commit/") for commit in verdict.fixed_by],
        notes=_notes(origin, verdict),
        snapshot=snapshot,
    )
    live = repositories(source) if source else None
    if answer.state != Need.PRESENT and fixes:
        answer = _with_plan(answer, live, target, fixes)
    is_branch = to_id.startswith(f"{Kind.BRANCH}/")
    if live and is_branch and answer.onto not in live.branch_tips(answer.to):
        moved = f"{answer.to} has moved since it was ingested. Run `commitkg ingest` and ask again."
        answer = replace(answer, notes=[*answer.notes, moved])
    if answer.state == Need.UNAFFECTED:
        return answer
    picked = commits.filter(among("sha", [pick.sha for pick in answer.picks]))["seq"]
    seqs = [*origin.bug.fixes, *(part for seq in picked for part in target.parts(seq))]
    return replace(answer, follow_ups=find_follow_ups(snapshot, seqs, target.has))


def _with_plan(
    answer: Backport, live: Repository | None, target: Target, fixes: Sequence[int]
) -> Backport:
    if live is None:
        gone = "The repository is no longer where it was ingested, so no cherry-pick was tried."
        return replace(answer, notes=[*answer.notes, gone])
    try:
        return _tried(answer, live, target, fixes)
    except CommitkgError as error:
        return replace(answer, notes=[*answer.notes, f"No cherry-pick could be tried: {error}"])


def _tried(answer: Backport, live: Repository, target: Target, fixes: Sequence[int]) -> Backport:
    commits = answer.snapshot.table(Commits)
    unneeded = answer.state == Need.UNAFFECTED

    def search(trial: Trial, most: int) -> list[Pick]:
        seqs = target.plan(trial, fixes, most + len(fixes) - 1)
        rows = commits[seqs]["seq", "sha", "title", "merge"].rows() if seqs else []
        return [Pick(sha, title, merge, seq not in fixes) for seq, sha, title, merge in rows]

    with live.trying(answer.onto) as trial:
        alone = trial.pick(commits["sha"].gather(list(fixes)).to_list())
        answer = replace(answer, conflicts=list(alone.conflicts))
        picks = search(trial, FEW_PICKS if unneeded else MOST_PICKS)
        if alone.stuck and not unneeded and len(fixes) == 1:
            answer = replace(answer, port_that_applies=target.port_that_applies(trial, fixes[0]))
        if alone.stuck and not (picks or unneeded):
            answer = replace(answer, but_for_documents=search(trial.without_documents(), FEW_PICKS))
    if unneeded:
        return replace(answer, would_take=picks)
    if picks:
        missing = live.missing_functions([pick.sha for pick in picks], answer.onto)
        return replace(answer, picks=picks, missing_functions=missing)
    if not alone.stuck:
        same = f"No port of the fix is known, but picking it onto {answer.to} changes nothing."
        return replace(answer, state=Need.PRESENT, notes=[*answer.notes, same])
    versions = file_versions(answer.snapshot)
    if not any(versions.of_commit(part) for seq in fixes for part in target.parts(seq)):
        blind = "Finding prerequisites takes the history of lines, which the graph lacks."
        return replace(answer, notes=[*answer.notes, f"{blind} {NO_HUNKS}"])
    return answer


def _notes(origin: Origin, verdict: Verdict) -> list[str]:
    if verdict.state == Exposure.FIXED:
        return []
    notes = list(origin.notes)
    if verdict.fix_reverted:
        notes.append("It had the fix, and reverted it. Find out why before you pick it again.")
    elif verdict.fixed_by:
        notes.append("It has a part of the fix, which is not picked again.")
    if verdict.origin_reverted:
        notes.append("It had the origin of the bug, and reverted it.")
    return notes
