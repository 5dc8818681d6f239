"""The steps of linking, in order. Those that need nothing from each other run side by side."""

from concurrent.futures import ThreadPoolExecutor

import polars as pl

from ...graph.schema import TABLES, Tables
from ...graph.table import Time, conform, node_ids
from ..config import Config
from .commits.changes import link_changes, mark_ranked
from .commits.describe import describe_commits
from .commits.history import link_history
from .commits.noise import catch_all_tickets, mark_noise
from .commits.reverts import link_reverts
from .facts import Facts
from .files.edits import link_edits
from .files.lineage import Lineage
from .files.partners import link_partners
from .files.paths import depot_ties, resolve_files
from .nodes import link_nodes
from .people.roles import link_roles
from .releases.refs import link_releases
from .symbols.tables import link_symbols
from .tickets.names import resolve_tickets, ticket_table

__all__ = ["link"]

# Kinds of mention that are linked in a step of their own. Any other becomes a node by its name.
_LINKED = ["ticket", "file", "flag", "api", "person", "commit", "subject", "change-id", "depot"]


def link(facts: Facts, config: Config) -> Tables:
    """Every table of a snapshot."""
    ties = depot_ties(facts.records, facts.edits, facts.mentions)
    history = link_history(facts.sources, facts.records, facts.refs, ties)
    parents, known = (
        history.parents,
        history.commits.select("key", "seq", "repository", commit="id"),
    )
    mentions = _in_order(facts.mentions.join(known, on="key", maintain_order="left").drop("key"))

    facts = facts.without("mentions")

    with ThreadPoolExecutor(1) as aside:
        roles = aside.submit(link_roles, history, facts, mentions, config)
        lineage, edits = link_edits(history, facts, mentions)
        people, touches = roles.result(), edits["touches"]
        facts = facts.without("edits", "functions", "definitions")

        commits = describe_commits(history.commits, facts, mentions, touches, people["roles"])
        commits = link_changes(mark_noise(commits, touches), parents, mentions)
        refs, changes, commits = link_releases(history, mark_ranked(commits, touches))
        dated = commits.with_columns(date=_time("authored"), committed=_time("committed"))

        code = aside.submit(_link_code, facts, dated, parents, lineage, edits, mentions)
        on_tickets = resolve_tickets(mentions.filter(kind="ticket"), facts.sources)
        catch_all = catch_all_tickets(on_tickets, commits)
        tickets = ticket_table(on_tickets, catch_all, facts.sources, config)
        telling = on_tickets.join(
            tickets.filter("catch_all"), left_on="target", right_on="id", how="anti"
        )
        links = link_reverts(commits, parents, mentions, touches, telling)
        on_files = resolve_files(mentions.filter(kind="file"), lineage)
        files = _with_named_files(lineage.files, on_files)
        partners = link_partners(commits, touches, files)
        symbols = code.result()

    linked = [on_tickets, on_files, symbols["mentions"], people["mentions"], _others(mentions)]
    linked = pl.concat(conform(rows, TABLES["mentions"].COLUMNS) for rows in linked)
    linked = linked.join(known.select("commit", "seq"), on="commit", maintain_order="left")
    tables = {
        **people,
        **edits,
        **symbols,
        "commits": dated,
        "messages": commits.select("message", commit="id"),
        "origins": history.origins.unique(["commit", "source"], maintain_order=True),
        "parents": parents,
        "changes": changes,
        "links": links,
        "refs": refs.with_columns(date=_time("date")),
        "files": files,
        "partners": partners,
        "tickets": tickets,
        "work": pl.DataFrame(),
        "mentions": _in_order(linked).with_columns(pl.col("evidence").fill_null("text")),
    }
    tables |= link_nodes(tables, facts.sources)
    return {name: table.of(tables[name]) for name, table in TABLES.items()}


def _in_order(mentions: pl.DataFrame) -> pl.DataFrame:
    """One number sorts in far less memory than several columns do."""
    return mentions.sort(
        pl.col("seq").cast(pl.Int64) * 2**32 + pl.col("start"), maintain_order=True
    )


def _time(seconds: str) -> pl.Expr:
    return (pl.col(seconds) * 1000).cast(Time)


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
        commits=conform(commits, TABLES["commits"].COLUMNS),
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
    others = mentions.filter("sure", ~kind.is_in(_LINKED), pl.col("action").ne_missing("is"))
    return others.with_columns(target=node_ids(node_ids("", kind).str.slice(1), pl.col("name")))
