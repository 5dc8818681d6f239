"""The steps of linking that tie commits to tickets, to releases and to each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ...graph.schema import (
    Changes,
    Corrections,
    Files,
    Links,
    Mentions,
    Packages,
    Partners,
    Refs,
    Shipments,
    Tickets,
    Work,
)
from ...graph.table import TableSet, among
from ..config import Config
from ..sources.source import Source
from .commits.candidates import NamedCommits
from .commits.history import LinkedHistory
from .commits.links import link_commits
from .commits.merges import Digests
from .commits.ports import LinkedPorts
from .commits.titles import Titles
from .files.edits import LinkedEdits
from .files.mentions import resolve_files, with_named_files
from .files.partners import link_partners
from .kinds.commits import fix_leading_tickets
from .lines.statements import link_statements
from .releases.contents import link_contents
from .releases.refs import link_refs
from .releases.shipping import link_shipping
from .stages import CommitEntities, GroupedCommits
from .tickets.forges import Forges
from .tickets.names import TicketMentions, link_tickets, resolve_tickets
from .tickets.work import first_tickets, link_work

__all__ = ["LinkedRelations", "Resemblances", "link_relations"]


@dataclass(frozen=True)
class Resemblances:
    """What shows that one commit repeats or undoes another."""

    titles: Titles
    digests: Digests
    ports: LinkedPorts


@dataclass(frozen=True)
class LinkedRelations:
    tables: TableSet
    stated: Corrections  # by the authors of fixes
    mentions: Mentions  # of tickets and files
    first_releases: pl.Series  # one for each commit
    first_tickets: pl.Series


def link_relations(
    history: LinkedHistory,
    commits: GroupedCommits,
    alike: Resemblances,
    entities: CommitEntities,
    edits: LinkedEdits,
    forges: Forges,
    config: Config,
    sources: Sequence[Source],
) -> LinkedRelations:
    touches, ancestry = edits.touches, history.ancestry
    on_tickets = resolve_tickets(entities, commits, sources, forges)
    tickets = link_tickets(on_tickets, commits, forges, config)
    on_tickets = fix_leading_tickets(on_tickets, commits, tickets)
    by_ticket = _by_ticket(on_tickets, tickets)
    links = link_commits(
        commits, alike.titles, entities, touches, alike.digests, alike.ports, by_ticket, ancestry
    )
    refs = link_refs(history, commits, touches)
    contents = link_contents(history, commits, touches, refs)
    shipping = link_shipping(commits, links, refs, contents, ancestry)
    work = link_work(on_tickets, commits, links, history)
    links, stated = link_statements(links, on_tickets, commits, ancestry)
    on_files = resolve_files(entities, edits.names, edits.edited)
    files = with_named_files(edits.files, on_files)
    tables = {
        Changes: shipping.changes,
        Links: links,
        Refs: refs.refs,
        Packages: refs.packages,
        Shipments: shipping.shipments,
        Files: files,
        Partners: link_partners(commits, touches, files),
        Tickets: tickets,
        Work: work,
    }
    return LinkedRelations(
        TableSet(tables),
        stated,
        Mentions.of(pl.concat(map(Mentions.of, (on_tickets, on_files)))),
        shipping.first_releases["release"],
        first_tickets(commits, work, tickets),
    )


def _by_ticket(mentions: TicketMentions, tickets: Tickets) -> NamedCommits:
    """Each commit under each of its tickets that is no catch-all."""
    specific = mentions.filter(~among("target", tickets.filter("catch_all")["id"]))
    return NamedCommits.of(specific.select("commit", name="target").unique())
