"""What reverts, re-lands, cherry-picks or fixes what, from the surest evidence to the weakest."""

import polars as pl

from ....graph.ancestry import Ancestry
from ....graph.model import UNDOING, LinkKey, Noise, Relation
from ....graph.schema import Links
from ....graph.table import among
from ...model import EntityKind
from ..stages import BlobTouches, CommitEntities, GroupedCommits
from .candidates import Candidates, NamedCommits
from .claims import check_reverts, reverts_through_merges
from .history import resolve_shas
from .merges import Digests
from .ports import LinkedPorts
from .relands import relands_by_patch, relands_by_revert, relands_by_rework
from .reverts import reverts_by_content, reverts_by_request, reverts_by_ticket
from .titles import Titles

__all__ = ["link_commits"]

# The other ways in which a message names a commit, with the column that holds that name.
_DESCRIPTIONS = (
    (EntityKind.CHANGE_ID, LinkKey.CHANGE_ID, "change_id"),
    (EntityKind.CHANGELIST, LinkKey.CHANGELIST, "changelist"),
    (EntityKind.SUBJECT, LinkKey.SUBJECT, "subject"),
)


def link_commits(
    commits: GroupedCommits,
    titles: Titles,
    entities: CommitEntities,
    touches: BlobTouches,
    digests: Digests,
    ports: LinkedPorts,
    tickets: NamedCommits,
    ancestry: Ancestry,
) -> Links:
    """`tickets` names each commit by its tickets, less the catch-alls."""
    candidates = Candidates(commits, touches, ancestry)
    stated = CommitEntities.of(entities.filter(among("action", Relation)))
    links, to_absent = _by_sha(stated, commits)
    links = _add(links, reverts_by_request(commits, titles))
    bare = GroupedCommits.of(commits.with_columns(subject=_bare("subject")))
    links = _add(links, _by_description(stated, bare, candidates))
    links = _add(links, _by_description(_unquoted_subjects(commits), bare, candidates))
    links = _add(links, _by_request_title(stated, commits, titles, candidates))
    # A claim that the diff refutes is not made good by weaker evidence.
    claims = links.filter(among("relation", UNDOING))
    claims = claims.select("commit", relation=pl.lit(Relation.REVERTS))
    links = check_reverts(links, commits, touches, ancestry)
    for weaker in (reverts_by_ticket(commits, tickets, candidates), to_absent):
        links = _add(links, Links.of(weaker.join(claims, on=["commit", "relation"], how="anti")))

    no_bumps = commits.filter(pl.col("noise").ne_missing(Noise.VERSION_BUMP))
    undone = reverts_by_content(GroupedCommits.of(no_bumps), digests, candidates)
    # A revert of a pull request quotes its title, which one of its commits may have too.
    of_merge = among("target", commits.filter("merge")["id"])
    undone = undone.filter(of_merge | ~among("commit", links["commit"]))
    links = Links.of(pl.concat([links, undone]))
    links = Links.of(pl.concat([links, reverts_through_merges(links, commits, ancestry)]))

    plain = no_bumps.filter(~pl.col("merge"))
    reverts = Links.of(links.filter(relation=Relation.REVERTS))
    work = GroupedCommits.of(plain.filter(~among("id", reverts["commit"])))
    links = _add(links, relands_by_revert(reverts))
    links = _add(links, relands_by_patch(work, candidates))
    waiting = reverts.join(links.filter(relation=Relation.RELANDS), on="target", how="anti")
    links = _add(links, relands_by_rework(Links.of(waiting), work, tickets, candidates))
    links = _add(links, _inclusions(ports, commits))
    return Links.of(links.unique(["commit", "relation", "target"], keep="first").sort(pl.all()))


def _add(links: Links, weaker: Links) -> Links:
    """Weaker evidence counts only where a commit has no link of that relation yet."""
    new = weaker.join(links, on=["commit", "relation"], how="anti")
    return Links.of(pl.concat([links, new.sort(pl.all())]))


def _inclusions(ports: LinkedPorts, commits: GroupedCommits) -> Links:
    """The commits whose work a port holds, though they are of another change."""
    port, original = commits[ports.included["seq"]], commits[ports.included["original"]]
    links = port.select(
        commit="id",
        relation=pl.lit(Relation.INCLUDES),
        target=original["id"],
        key=pl.lit(LinkKey.PORT),
    )
    return Links.of(links.filter(port["change"] != original["change"]))


def _by_sha(stated: CommitEntities, commits: GroupedCommits) -> tuple[Links, Links]:
    """The links to commits that the graph holds, and those to commits that it lacks."""
    named = stated.filter(kind=EntityKind.COMMIT)
    named = named.select("commit", "name", "sure", relation="action")
    found = resolve_shas(named.unique(), commits).with_columns(key=pl.lit(LinkKey.SHA))
    absent = found.filter("sure", pl.col("target").is_null())
    absent = absent.filter(pl.col("relation") != Relation.PARTLY_REVERTS)
    return (
        Links.of(found.filter(pl.col("commit") != pl.col("target"))),
        Links.of(absent.with_columns(target="commit/" + pl.col("name").str.to_lowercase())),
    )


def _unquoted_subjects(commits: GroupedCommits) -> pl.DataFrame:
    """All that follows `Revert` in a subject may be the subject of its target."""
    rest = pl.col("subject").str.extract(r'(?i)^revert(?:\([^()]*\))?:? ([^"]{10,})$')
    return commits.select(
        commit="id", kind=pl.lit(EntityKind.SUBJECT), action=pl.lit(Relation.REVERTS), name=rest
    ).drop_nulls("name")


def _by_request_title(
    stated: CommitEntities, commits: GroupedCommits, titles: Titles, candidates: Candidates
) -> Links:
    """A forge's revert quotes the title of a pull request, which is not its merge's subject."""
    merges = commits.with_columns(subject=titles["words"]).filter("merge")
    titled = GroupedCommits.of(merges.with_columns(subject=_bare("subject")))
    quoted = stated.filter(kind=EntityKind.SUBJECT, action=Relation.REVERTS)
    return _by_description(quoted, titled, candidates)


def _bare(subject: str) -> pl.Expr:
    """A column of subjects, less their case, spacing, quotes and the numbers that a forge adds."""
    return pl.col(subject).str.replace_all(r"(\s*\(#\d+\))+\s*$|[\s.\"']+", "").str.to_lowercase()


def _by_description(stated: pl.DataFrame, commits: GroupedCommits, candidates: Candidates) -> Links:
    """The likeliest commit with the Change-Id, changelist or bare subject that a message gives."""
    links = []
    for kind, key, column in _DESCRIPTIONS:
        name = _bare("name") if kind == EntityKind.SUBJECT else pl.col("name")
        wanted = stated.filter(kind=kind).select("commit", "action", name).unique()
        if wanted.is_empty():
            continue
        named = commits.select(commit="id", name=column)
        named = NamedCommits.of(named.join(wanted, on="name", how="semi"))
        taken = candidates.take(wanted["commit"], named["commit"])
        index = taken.index(named)
        for commit, relation, written in wanted.iter_rows():
            if target := taken.likeliest_named(taken[commit], written, index):
                links.append((commit, relation, target.id, key))
    return Links.of_rows(links)
