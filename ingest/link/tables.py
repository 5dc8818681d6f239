"""The steps of linking, in order. Those that need nothing from each other run side by side."""

from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import polars as pl

from ...graph.model import Evidence
from ...graph.schema import (
    Aliases,
    Commits,
    Contributors,
    Corrections,
    Events,
    Functions,
    Guesses,
    Hunks,
    Mentions,
    Messages,
    Moves,
    Origins,
    OwnerRules,
    Parents,
    Paths,
    People,
    Roles,
    Sources,
    Symbols,
    Touches,
)
from ...graph.table import TableSet, among, from_seconds, node_ids
from ..config import Config
from ..model import OWN_IDENTITY, EntityKind
from ..schema import (
    Definitions,
    Diffs,
    EditedFunctions,
    EditedLines,
    Edits,
    Entities,
    ListedPeople,
    Order,
    OwnerFiles,
    ReadMessages,
    Records,
    RefTips,
    Tree,
)
from .commits.changes import link_changes
from .commits.describe import describe_commits
from .commits.history import LinkedHistory, link_history
from .commits.merges import digest_edits
from .commits.noise import mark_noise
from .commits.ports import link_ports
from .commits.ranking import mark_ranked
from .commits.titles import read_titles
from .earlier import Earlier
from .facts import Facts
from .files.edits import LinkedEdits, link_edits
from .files.paths import server_ties
from .kinds.breaking import mark_breaking
from .kinds.commits import link_kinds, share_kinds
from .lines.guesses import confident_guesses, guess_origins
from .lines.hunks import link_hunks
from .nodes import CommitLabels, link_nodes, list_sources
from .people.codeowners import link_owner_rules
from .people.roles import LinkedPeople, link_roles
from .relations import Resemblances, link_relations
from .stages import CommitEntities, GroupedCommits, OrderedCommits
from .tickets.forges import find_forges
from .tips import link_tips

__all__ = ["link"]

# Kinds of mention that are linked in a step of their own. Any other becomes a node by its name.
_LINKED = [
    EntityKind.TICKET, EntityKind.FILE, EntityKind.FLAG, EntityKind.API, EntityKind.PERSON,
    EntityKind.COMMIT, EntityKind.SUBJECT, EntityKind.CHANGE_ID, EntityKind.DEPOT,
]  # fmt: skip


def link(facts: Facts, config: Config, earlier: Earlier) -> Iterator[TableSet]:
    """Every table of a snapshot, in groups, so that each is stored while the next is linked."""
    groups = _all_but_nodes(facts, config, earlier)
    del facts  # so that each table can be freed once it has served
    yield link_nodes(*(yield from groups))  # by now, all that the other steps held is freed


def _all_but_nodes(
    facts: Facts, config: Config, earlier: Earlier
) -> Generator[TableSet, None, tuple[TableSet, CommitLabels]]:
    sources = facts.sources
    ties = server_ties(facts[Records], facts[Edits], facts[Entities])
    history = link_history(sources, facts[Records], facts[RefTips], ties)
    entities = _commit_entities(facts[Entities], history.commits)
    facts = facts.without(Records, Entities, Order, ReadMessages)

    with ThreadPoolExecutor(1) as aside:
        linking_people = aside.submit(
            link_roles, history, entities, facts[ListedPeople], sources, config
        )
        edits = link_edits(
            history,
            entities,
            diffs=facts[Diffs],
            edits=facts[Edits],
            functions=facts[EditedFunctions],
            definitions=facts[Definitions],
            tree=facts[Tree],
            compare=facts.likeness,
        )
        people, ancestry = linking_people.result(), history.ancestry
        yield (first := _first_tables(history, people, edits))

        linking_hunks = aside.submit(
            link_hunks, facts[EditedLines], history.commits, edits.edited, facts[Tree], ancestry
        )
        facts = facts.without(Edits, EditedLines, EditedFunctions, Definitions)

        commits, alike = _link_changes(history, entities, facts[Diffs], edits, people, earlier)
        forges = find_forges(sources, entities)
        relating = aside.submit(
            link_relations, history, commits, alike, entities, edits, forges, config, sources
        )
        others = [people.mentions, _other_mentions(entities)]
        named = entities.filter(among("kind", [EntityKind.FLAG, EntityKind.API]))
        del alike, entities
        facts = facts.without(Diffs).with_tips()
        code, on_code = link_tips(facts, history, commits, CommitEntities.of(named), edits)
        related, hunks = relating.result(), linking_hunks.result()

    guesses = guess_origins(commits, hunks, related.stated, earlier)
    dated = commits.with_columns(
        release=related.first_releases,
        ticket=related.first_tickets,
        date=from_seconds("authored"),
        committed=from_seconds("committed"),
    )
    joint = {
        Commits: mark_breaking(Commits.of(dated), code[Events], code[Symbols]),
        Corrections: pl.concat([related.stated, confident_guesses(guesses, commits)]),
        Guesses: guesses,
        Hunks: hunks,
        Mentions: _all_mentions([related.mentions, on_code, *others], commits),
        OwnerRules: link_owner_rules(facts[OwnerFiles], forges),
        Sources: list_sources(sources, history.origins, forges),
    }
    rest = related.tables | code | TableSet(joint)
    yield rest
    return first | rest, CommitLabels.of(commits)


def _link_changes(
    history: LinkedHistory,
    entities: CommitEntities,
    diffs: Diffs,
    edits: LinkedEdits,
    people: LinkedPeople,
    earlier: Earlier,
) -> tuple[GroupedCommits, Resemblances]:
    """Each commit with its kind and its change."""
    touches, ancestry = edits.touches, history.ancestry
    described = describe_commits(history.commits, diffs, entities, touches, people.roles)
    described = link_kinds(described, touches, entities, history, earlier)
    described = mark_noise(described, touches)
    digests = digest_edits(history, touches)
    titles = read_titles(history.commits, earlier)
    ports = link_ports(described, titles, entities, digests, touches, ancestry)
    commits = link_changes(described, ports, ancestry)
    commits = mark_ranked(share_kinds(commits), touches, people.people)
    return commits, Resemblances(titles, digests, ports)


def _first_tables(history: LinkedHistory, people: LinkedPeople, edits: LinkedEdits) -> TableSet:
    return TableSet(
        {
            Messages: history.commits.select("message", commit="id"),
            Origins: history.origins.unique(["commit", "source"], maintain_order=True),
            Parents: history.parents,
            Paths: edits.paths,
            Moves: edits.moves,
            Touches: edits.touches,
            Functions: edits.functions,
            People: people.people,
            Aliases: people.aliases,
            Roles: people.roles,
            Contributors: people.contributors,
        }
    )


def _commit_entities(entities: Entities, commits: OrderedCommits) -> CommitEntities:
    places = commits.select("key", "seq", "repository", commit="id")
    return CommitEntities.of(_in_order(entities, places, "key"))


def _other_mentions(entities: CommitEntities) -> Mentions:
    """Reviews, tests, hardware and the like. A commit's own changelist is no mention."""
    others = entities.filter(
        "sure", ~among("kind", _LINKED), pl.col("action").ne_missing(OWN_IDENTITY)
    )
    escaped_kind = node_ids("", pl.col("kind")).str.strip_prefix("/")
    return Mentions.of(others.with_columns(target=node_ids(escaped_kind, pl.col("name"))))


def _all_mentions(parts: Iterable[Mentions], commits: OrderedCommits) -> Mentions:
    mentions = _in_order(pl.concat(parts), commits.select("seq", commit="id"), "commit")
    return Mentions.of(mentions.with_columns(pl.col("evidence").fill_null(Evidence.TEXT)))


def _in_order(mentions: pl.DataFrame, commits: pl.DataFrame, on: str) -> pl.DataFrame:
    """Each beside its commit's row, in the order of the commits and then of their messages.

    Only numbers are joined and sorted, which takes far less time and memory than the rows would.
    """
    rows = mentions.select("start", pl.col(on).hash()).with_row_index("row")
    rows = rows.join(commits.select("seq", pl.col(on).hash()), on=on, maintain_order="left")
    rows = rows.sort(pl.col("seq").cast(pl.Int64) * 2**32 + pl.col("start"), maintain_order=True)
    return mentions[rows["row"]].hstack(commits.drop(on)[rows["seq"]])
