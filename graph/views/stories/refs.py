"""The story of a release or a branch."""

from ...model import Kind
from ...report import Report
from ...repository import Repositories
from ...schema import Refs
from ...snapshot import Snapshot
from ...table import among
from ..packages import changes_of, package_of_refs
from ..presence import history_of
from ..releases import compare
from ..scope import commit_table, row_of
from ..wording import dated, facts, pointer
from .sections import commit_list

__all__ = ["ref_story"]


def ref_story(snapshot: Snapshot, id: str, name: str, repositories: Repositories) -> Report:
    """A branch is compared with the main line, and any other ref with the release before it."""
    ref = row_of(snapshot, Refs, id)
    base = ref["previous"]
    if ref["kind"] == Kind.BRANCH and not ref["main"]:
        main = snapshot.table(Refs).filter("main", repository=ref["repository"])
        base = main.item(0, "id") if main.height else base
    lines = {
        "Commit": (dated(snapshot, ref["commit"]), ref["commit"]),
        "Repository": pointer(snapshot, ref["repository"]),
        "Compared with": pointer(snapshot, base),
    }
    title = f"{ref['kind'].capitalize()} {name}"
    if base is None:
        commits = commit_table(snapshot).filter(history_of(snapshot, ref["seq"]))
        if package := package_of_refs(snapshot, [id]):
            commits = commits.filter(among("change", changes_of(snapshot, package)))
            lines["Package"] = ref["package_name"]
        return Report(title, facts(lines), [commit_list(snapshot, commits)])
    gap = compare(snapshot, base, id, repositories=repositories)
    return Report(title, gap.facts + facts(lines), gap.sections)
