"""What a repository holds now: its commits, refs and files, and what a clone of it lacks."""

from pathlib import Path

import polars as pl

from ..graph.table import TableSet
from .plan import GitPlan
from .schema import Order, OwnerFiles, RefTips, Tip, Tree
from .sources.git.diffs import Depth
from .sources.git.missing import Omitted
from .sources.git.objects import read_commits, read_owner_files, read_tree
from .store.sources import start_state
from .store.state import read_table, write_state
from .tip_state import SCANNED

__all__ = ["last_scan", "note_gaps", "store_state"]


def store_state(graph: Path, plan: GitPlan) -> Tree:
    """Give a repository a new state. Return the files at its tip that are still to be scanned."""
    source, repository = plan.source, plan.repository
    source.depth = int(_depth(plan))
    tree = Tree.empty()
    if repository.tips and repository.omits != Omitted.TREES:
        tree = read_tree(repository.git, repository.tips[0])
    history = _history(graph, plan)
    older = _cut_off(graph, plan, history)
    source.boundary, history = older + repository.boundary, older + history
    source.commits = len(history)
    reached = {ref.sha for ref in repository.refs}.intersection(history)
    refs = RefTips.of_rows(
        (str(ref.kind), ref.name, ref.sha, ref is repository.refs[0])
        for ref in repository.refs
        if ref.sha in reached
    )
    start_state(graph, source)
    order = pl.DataFrame({"key": history})
    owners = OwnerFiles.empty() if repository.omits else read_owner_files(repository.git, tree)
    state = {Order: order, RefTips: refs, Tree: tree, Tip: Tip.empty(), OwnerFiles: owners}
    write_state(graph, source, TableSet(state))
    return tree if source.depth == Depth.LINES else Tree.empty()


def last_scan(graph: Path, plan: GitPlan) -> TableSet | None:
    """The files at the last tip with what was found in them, if they were scanned in full."""
    old = plan.old
    if not old or old.read_by != plan.source.read_by or old.depth != Depth.LINES or old.incomplete:
        return None
    return TableSet({table: read_table(graph, old, table) for table in (Tree, *SCANNED)})


def note_gaps(plan: GitPlan, depths: pl.DataFrame) -> None:
    """Say what a repository lacks, given the `depth` of each `key` that was not read in full."""
    source, repository = plan.source, plan.repository
    source.notes = [] if source.commits else ["it has no commits yet."]
    if repository.boundary:
        source.notes.append(
            "a shallow clone, so older history and the changes of its oldest commits are missing. "
            "`git fetch --unshallow` brings them."
        )
    if repository.omits:
        lacks = "diffs" if repository.omits == Omitted.BLOBS else "files and diffs"
        source.notes.append(
            f"a partial clone, so {lacks} are missing. Ingest a full clone to get them."
        )
    short = depths.filter(pl.col("depth") < source.depth)["key"].sort()
    source.incomplete = not short.is_empty()
    if source.incomplete:
        source.notes.append(
            f"objects are missing, so there is no diff for {len(short):,} of its commits, "
            f"such as {short[0][:10]}."
        )


def _history(graph: Path, plan: GitPlan) -> list[str]:
    old, repository = plan.old, plan.repository
    if old and old.tips and plan.source.tips and repository.reaches(old.tips):
        return read_table(graph, old, Order)["key"].to_list() + repository.history(less=old.tips)
    return repository.history()


def _cut_off(graph: Path, plan: GitPlan, history: list[str]) -> list[str]:
    """The stored commits that a shallow clone has lost by being fetched again at the same depth."""
    boundary = plan.repository.boundary
    if not (plan.old and boundary):
        return []
    stored = read_table(graph, plan.old, Order)["key"].to_list()
    parents = set(read_commits(plan.repository.git, boundary)["parents"].explode())
    # What was stored after the boundary's parents, and is gone, was rewritten.
    end = max((place + 1 for place, sha in enumerate(stored) if sha in parents), default=0)
    reached = set(history)
    return [sha for sha in stored[:end] if sha not in reached]


def _depth(plan: GitPlan) -> Depth:
    if plan.repository.omits:
        return Depth.NOTHING if plan.repository.omits == Omitted.TREES else Depth.NAMES
    return Depth.LINES if plan.source.diffs else Depth.RENAMES
