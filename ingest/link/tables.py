"""The steps of linking, in order. Those that need nothing from each other run side by side."""

from concurrent.futures import ThreadPoolExecutor

import polars as pl

from ...graph.ancestry import Ancestry
from ...graph.model import Evidence
from ...graph.schema import (
    TABLES,
    Changes,
    Commits,
    Files,
    Links,
    Mentions,
    Messages,
    Origins,
    Parents,
    Partners,
    Refs,
    Tables,
    Tickets,
    Work,
)
from ...graph.table import TableSet, among, from_seconds, node_ids
from ..config import Config
from ..model import OWN_IDENTITY, EntityKind
from .commits.changes import link_changes
from .commits.describe import describe_commits
from .commits.history import link_history
from .commits.noise import mark_noise
from .commits.ranking import mark_ranked
from .commits.reverts import link_reverts
from .facts import Facts
from .files.edits import link_edits
from .files.lineage import Lineage
from .files.partners import link_partners
from .files.paths import depot_ties, resolve_files
from .nodes import link_nodes
from .people.roles import link_roles
from .releases.refs import link_refs
from .releases.shipping import link_shipping
from .stages import CommitEntities, OrderedCommits
from .symbols.tables import link_symbols
from .tickets.names import link_tickets, resolve_tickets
from .tickets.work import first_tickets, link_work

__all__ = ["link"]

# Kinds of mention that are linked in a step of their own. Any other becomes a node by its name.
_LINKED = [
    EntityKind.TICKET, EntityKind.FILE, EntityKind.FLAG, EntityKind.API, EntityKind.PERSON,
    EntityKind.COMMIT, EntityKind.SUBJECT, EntityKind.CHANGE_ID, EntityKind.DEPOT,
]  # fmt: skip


def link(facts: Facts, config: Config) -> TableSet:
    """Every table of a snapshot."""
    ties = depot_ties(facts.records, facts.edits, facts.mentions)
    history = link_history(facts.sources, facts.records, facts.refs, ties)
    parents = history.parents
    ancestry = Ancestry(parents, history.commits.height)
    known = history.commits.select("key", "seq", "repository", commit="id")
    entities = CommitEntities.of(
        _in_order(facts.mentions.join(known, on="key", maintain_order="left"))
    )
    facts = facts.without("mentions")

    with ThreadPoolExecutor(1) as aside:
        roles = aside.submit(link_roles, history, facts, entities, config)
        lineage, edits = link_edits(history, facts, entities)
        people, touches = roles.result(), edits["touches"]
        facts = facts.without("edits", "functions", "definitions")

        described = describe_commits(
            OrderedCommits.of(history.commits),
            facts.kinds,
            facts.keys,
            entities,
            touches,
            people["roles"],
        )
        commits = link_changes(mark_noise(described, touches), entities, ancestry)
        commits = mark_ranked(commits, touches, people["people"])
        dated = commits.with_columns(
            date=from_seconds("authored"), committed=from_seconds("committed")
        )
        code = aside.submit(_link_code, facts, dated, parents, lineage, edits, entities)

        on_tickets = resolve_tickets(entities, facts.sources)
        tickets = link_tickets(on_tickets, commits, facts.sources, config)
        telling = on_tickets.filter(~among("target", tickets.filter("catch_all")["id"]))
        links = link_reverts(commits, parents, entities, touches, telling)
        refs = link_refs(history.refs, commits)
        first_releases, changes = link_shipping(commits, links, refs, ancestry)
        work = link_work(on_tickets, commits, refs, ancestry)

        on_files = resolve_files(entities.filter(kind=EntityKind.FILE), lineage)
        files = _with_named_files(lineage.files, on_files)
        partners = link_partners(commits, touches, files)
        symbols = code.result()

    named = [on_tickets, on_files, symbols["mentions"], people["mentions"], _others(entities)]
    mentions = pl.concat(map(Mentions.of, named))
    mentions = mentions.join(known.select("commit", "seq"), on="commit", maintain_order="left")
    tables = {
        Commits: dated.with_columns(
            first_releases["release"], ticket=first_tickets(commits, work, tickets)
        ),
        Messages: commits.select("message", commit="id"),
        Origins: history.origins.unique(["commit", "source"], maintain_order=True),
        Parents: parents,
        Changes: changes,
        Links: links,
        Refs: refs,
        Files: files,
        Partners: partners,
        Tickets: tickets,
        Work: work,
        Mentions: _in_order(mentions).with_columns(pl.col("evidence").fill_null(Evidence.TEXT)),
    }
    tables = TableSet(
        {TABLES[name]: rows for name, rows in (people | edits | symbols).items() if name in TABLES}
        | tables
    )
    return tables | link_nodes(tables, commits, facts.sources)


def _in_order(mentions: pl.DataFrame) -> pl.DataFrame:
    """One number sorts in far less memory than several columns do."""
    return mentions.sort(
        pl.col("seq").cast(pl.Int64) * 2**32 + pl.col("start"), maintain_order=True
    )


def _link_code(
    facts: Facts,
    commits: pl.DataFrame,
    parents: pl.DataFrame,
    lineage: Lineage,
    edits: Tables,
    mentions: pl.DataFrame,
) -> Tables:
    live = lineage.names.filter("tip").drop("tip")
    tip = facts.tip.rename({"source": "repository"})
    named = mentions.filter(pl.col("kind").is_in(["flag", "api"]))
    return link_symbols(
        commits=Commits.of(commits),
        parents=parents,
        functions=edits["functions"],
        definitions=edits["definitions"],
        tip=tip.join(live, on=["repository", "path"], maintain_order="left"),
        mentions=named.drop("seq", "repository"),
    )


def _with_named_files(files: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    """Add the files that texts name, but list for no commit."""
    named = mentions.filter(kind="file").select("repository", "path", id="target").unique("id")
    return pl.concat([files, named.join(files, on="id", how="anti").sort("id")], how="diagonal")


def _others(mentions: pl.DataFrame) -> pl.DataFrame:
    """Reviews, tests, hardware and the like. A commit's own changelist is no mention."""
    kind = pl.col("kind")
    others = mentions.filter(
        "sure", ~among("kind", _LINKED), pl.col("action").ne_missing(OWN_IDENTITY)
    )
    return others.with_columns(target=node_ids(node_ids("", kind).str.slice(1), pl.col("name")))
