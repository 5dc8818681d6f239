"""What one release, branch or commit has that another lacks."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl
from polars import col

from ...errors import CommitkgError
from ...model import ChangeKey, Evidence, Kind, Relation
from ...presence import Presence, inclusions
from ...repository import Repositories
from ...schema import Commits, Links, Packages, Refs
from ...snapshot import Snapshot
from ...table import Id, among
from ..names.resolve import resolve
from ..packages import changes_of, package_of_refs
from ..presence import ancestry, presence_at
from ..scope import commit_table, repository_id, row_of
from ..wording import label
from .apis import ApiComparison, compare_apis
from .fixes import GapFixes, gap_fixes
from .narrowing import BREAKING, kind_names, narrowing
from .symbols import Sides, SymbolChanges, symbol_changes

__all__ = ["Comparison", "Ports", "comparison", "tip_of"]

# The sides where a commit is `held`, or is `live`, as the bits of a Presence with the two tips.
_OLD, _NEW, _BOTH = 1, 2, 3


class Ports(Commits):
    """Commits of the new side, each with its `twin` on the old side."""

    DECLARED = {"twin": Id, "matched_by": ChangeKey}


@dataclass(frozen=True)
class Comparison:
    """What `new` has and `old` lacks. A change that `old` has as a port is not lacking."""

    old: str
    new: str
    old_id: str
    new_id: str
    old_seq: int  # of its commit
    new_seq: int
    commits: Commits  # those that `old` lacks and that have an effect
    cancelled: Commits  # those that it lacks, but that `new` both made and reverted
    ported: Ports  # those that it has as ports
    reverted_ports: Ports  # those that it lacks because it reverted their ports
    # The fixes among `commits`, by whether `old` needs them. None if `old` is a release from
    # which `new` descends, since nothing is backported to that.
    fixes: GapFixes | None
    merges: int  # in `new` alone
    behind: int  # how many commits `old` has that `new` lacks
    symbols: SymbolChanges  # of flags
    apis: ApiComparison
    claims: SymbolChanges  # made by messages, and not seen in code
    package: str | None  # the name of the one package of a monorepo that it keeps to
    other_packages: int  # how many commits of `new` alone are left out for that
    breaking_elsewhere: Commits  # those of them that their authors mark as breaking
    paths: tuple[str, ...]  # it keeps to commits that change any of these,
    kinds: tuple[str, ...]  # and are of any of these kinds

    @property
    def same_commit(self) -> bool:
        return self.old_seq == self.new_seq

    @property
    def missing(self) -> int:
        """How many commits `old` lacks."""
        return self.commits.height + self.cancelled.height


def comparison(
    snapshot: Snapshot,
    old: str,
    new: str,
    *,
    repository: str | None = None,
    paths: Sequence[str] = (),
    kinds: Sequence[str] = (),
    repositories: Repositories = lambda source: None,
) -> Comparison:
    """Compare two tags, branches or commits. One package's tags keep it to that package."""
    (old_id, old_seq), (new_id, new_seq) = (tip_of(snapshot, ref, repository) for ref in (old, new))
    old, new = label(snapshot, old_id), label(snapshot, new_id)
    kinds = kind_names(kinds)
    wanted = narrowing(snapshot, paths, kinds)
    presence = presence_at(snapshot, [old_seq, new_seq])
    history = commit_table(snapshot).with_columns(
        held=pl.Series(presence.held, dtype=pl.Int8), live=pl.Series(presence.live, dtype=pl.Int8)
    )
    if _BOTH not in history["held"] and history.filter(col("held") > 0).n_unique("repository") > 1:
        raise CommitkgError(f"{old} and {new} share no history. Name two refs of one repository.")
    commits = _differing(snapshot, history, presence)
    git_lists = commits.filter(held=_NEW)["seq"]
    marked = commits.filter(_only_in(_NEW), col("breaking_evidence") != Evidence.CODE, wanted)
    package = package_of_refs(snapshot, [old_id, new_id])
    counts = col("held") > 0
    if package:
        counts &= among("change", changes_of(snapshot, package)) | col("held").eq(_BOTH)
    commits = commits.filter(counts)
    ahead, missing = commits.filter(held=_NEW), commits.filter(_only_in(_NEW))
    cancelled = _cancelled(snapshot, missing).filter(wanted)
    other_packages = len(git_lists) - ahead.height
    ahead, missing = ahead.filter(wanted), missing.filter(wanted)

    sides = history["seq", "change", "held"].filter(counts)
    sides = sides.with_columns(old=col("held") != _NEW, new=col("held") != _OLD)
    symbols, claims = symbol_changes(snapshot, Sides.of(sides))
    by_these = among("commit", missing["id"]).fill_null(False)
    if paths or kinds:
        symbols, claims = (SymbolChanges.of(rows.filter(by_these)) for rows in (symbols, claims))
    apis = compare_apis(
        snapshot, repositories, (old_seq, new_seq), git_lists, symbols, package=package, paths=paths
    )
    if kinds:
        apis = apis.narrowed(by_these | col("breaks") if BREAKING in kinds else by_these)
    lacking = missing.filter(~among("id", cancelled["id"]))
    is_past = old_id.startswith(f"{Kind.RELEASE}/") and presence.held[old_seq] == _BOTH
    return Comparison(
        old=old,
        new=new,
        old_id=old_id,
        new_id=new_id,
        old_seq=old_seq,
        new_seq=new_seq,
        commits=Commits.of(lacking),
        fixes=None if is_past else gap_fixes(snapshot, presence, 0, lacking),
        cancelled=Commits.of(cancelled),
        ported=Ports.of(ahead.filter(~col("merge"), ~_only_in(_NEW))),
        reverted_ports=Ports.of(missing.drop_nulls("twin")),
        merges=int(ahead["merge"].sum()),
        behind=commits.filter(_only_in(_OLD), wanted).height,
        symbols=SymbolChanges.of(symbols.filter(kind=Kind.FLAG)),
        apis=apis,
        claims=claims,
        package=package and row_of(snapshot, Packages, package)["name"],
        other_packages=other_packages,
        breaking_elsewhere=Commits.of(marked.filter(~among("id", ahead["id"]))),
        paths=tuple(paths),
        kinds=kinds,
    )


def tip_of(snapshot: Snapshot, name: str, repository: str | None) -> tuple[str, int]:
    """The id of a tag, branch or commit, and the `seq` of its commit."""
    refs = snapshot.table(Refs)
    if repository:
        own = refs.filter(repository=repository_id(snapshot, repository))
        own = own.filter(
            col("main") if name == "HEAD" else col("name") == name.removeprefix("origin/")
        )
        name = own.item(0, "id") if own.height else name
    id = resolve(snapshot, name, kinds=(Kind.RELEASE, Kind.BRANCH, Kind.COMMIT))
    commit = refs.filter(id=id)["commit"].first() or id
    found = commit_table(snapshot).filter(col("main").is_not_null(), id=commit)
    if found.is_empty():
        raise CommitkgError(
            f"The graph lacks the history before {label(snapshot, id)}. Ingest its repository."
        )
    return id, found.item(0, "seq")


def _differing(snapshot: Snapshot, history: pl.DataFrame, presence: Presence) -> pl.DataFrame:
    """The commits of the changes that have a commit on one side only.

    Each gets its `twin` on the other side, and the sides where its change is in effect.
    """
    one_sided = history.filter(among("held", [_OLD, _NEW]))["change"]
    commits = history.filter(among("change", one_sided), col("held") > 0)
    twins = pl.concat([_including(snapshot, history, commits), _copies(snapshot, commits)])
    twins = twins.unique("id", keep="last")
    commits = commits.join(twins, on="id", how="left", maintain_order="left")
    relanded = col("seq").replace_strict(presence.relanded, default=0, return_dtype=pl.Int8)
    return commits.with_columns(change_live=(col("live") | relanded).bitwise_or().over("change"))


def _copies(snapshot: Snapshot, commits: pl.DataFrame) -> pl.DataFrame:
    """For a commit of one side, its latest `twin` on the other and what it was `matched_by`."""
    members = commits.filter(col("change").is_duplicated())
    members = members.select("id", "seq", "change", "held", "change_key")
    latest = members.unique(["change", "held"], keep="last")
    pairs = members.filter(col("held") != _BOTH).join(latest, on="change")
    pairs = pairs.filter(col("held") != col("held_right"))
    # A commit that builds on another with its Change-Id goes further than it, and is no port.
    shared = pairs.filter(col("seq_right") < col("seq"), held_right=_BOTH)["seq", "seq_right"]
    later = shared.filter(ancestry(snapshot).reaches(shared["seq"], shared["seq_right"]))
    pairs = pairs.join(later, on=later.columns, how="anti").sort("seq_right")
    key = pl.when(change_key=ChangeKey.CHANGE_ID).then("change_key_right").otherwise("change_key")
    return pairs.select("id", twin="id_right", matched_by=key)


def _including(snapshot: Snapshot, history: pl.DataFrame, commits: pl.DataFrame) -> pl.DataFrame:
    """As `_copies`, where the twin is a port that includes the commit's change, with others."""
    ports = inclusions(history, snapshot.table(Links)).join(history, on="seq")
    ports = ports.filter(col("held") > 0)
    key = col("change_key").fill_null(ChangeKey.CHERRY_PICK)
    ports = ports.sort("seq").select("change", there="held", twin="id", matched_by=key)
    ports = ports.unique(["change", "there"], keep="last", maintain_order=True)
    pairs = commits.filter(col("held") != _BOTH).join(ports, on="change", maintain_order="right")
    return pairs.filter(col("held") != col("there")).select("id", "twin", "matched_by")


def _only_in(side: int) -> pl.Expr:
    """Commits of one side whose change the other side never had, or had and reverted."""
    alone = col("twin").is_null() | col("change_live").eq(side)
    return col("held").eq(side) & ~col("merge") & alone


def _cancelled(snapshot: Snapshot, missing: pl.DataFrame) -> pl.DataFrame:
    """The missing commits that were reverted, and the reverts that undo nothing else."""
    changes = commit_table(snapshot).select("id", "change")
    reverts = snapshot.table(Links).filter(relation=Relation.REVERTS)
    reverts = reverts.join(changes, left_on="commit", right_on="id")
    reverts = reverts.join(changes, left_on="target", right_on="id", suffix="_undone")
    undone = missing.filter(col("live") == 0)
    internal = among("change_undone", undone["change"]).all().over("change")
    return missing.filter(col("live").eq(0) | among("change", reverts.filter(internal)["change"]))
