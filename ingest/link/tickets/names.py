"""Tickets: which mentions are one, and where its page is."""

from collections.abc import Sequence

import polars as pl

from ....graph.model import Noise
from ....graph.schema import Tickets
from ....graph.table import Id, among, node_ids
from ...config import Config
from ...model import EntityKind
from ...sources.source import Source
from ..stages import CommitEntities, GroupedCommits

__all__ = ["TicketMentions", "link_tickets", "resolve_tickets"]

YEAR = 365 * 86400

_NUMBER = pl.col("name").str.extract(r"(\d+)$")
_TRACKER = pl.col("name").str.extract(r"^(.*?)-?[\d-]+$")


class TicketMentions(CommitEntities):
    """Mentions with their ticket, its name, and the repository that numbers it, if one does."""

    DECLARED = {"target": Id, "label": pl.String, "home": Id}


def resolve_tickets(entities: CommitEntities, sources: Sequence[Source]) -> TicketMentions:
    """`#12` is its own repository's; `owner/repo#12` may be that of one here."""
    mentions = entities.filter(kind=EntityKind.TICKET)
    here = {s.url.split("/", 3)[3].lower(): s.id for s in sources if s.url}
    name = pl.col("name")
    # A URL may give the number of another project's issue.
    url = pl.col("value")
    project = url.str.extract(
        r"^https?://[^/]+/(.+?/[^/]+?)(?:/-)?/(?:issues|pull|merge_requests)/\d"
    )
    own = pl.col("repository").str.extract(r"^repository/(.*)").str.to_lowercase()
    ours = pl.coalesce(
        own.str.contains(project.str.extract(r"([^/]*)$").str.to_lowercase(), literal=True),
        url.str.to_lowercase().str.contains(own, literal=True),
    )
    project = pl.coalesce(project, url.str.extract(r"^https?://([^/]+)"))
    foreign = name.str.contains(r"^[#!]") & ~ours & project.is_not_null()
    # A key in lower case is a ticket where the same tracker is written properly too.
    trackers = mentions.filter("sure").select(_TRACKER.unique()).to_series()
    mentions = mentions.filter(pl.col("sure") | _TRACKER.is_in(trackers.implode()))
    mentions = mentions.with_columns(name=pl.when(foreign).then(project + name).otherwise(name))
    other = name.str.extract(r"^(.+)[#!]\d+$").str.to_lowercase()
    home = pl.when(name.str.contains(r"^[#!]")).then("repository")
    home = home.otherwise(other.replace_strict(here, default=None, return_dtype=pl.String))
    mentions = mentions.with_columns(home=home)
    short = name.str.extract(r"([#!]\d+)$")
    local = (
        "ticket/"
        + pl.col("home").str.replace("^repository/", "")
        + "/"
        + short.str.strip_prefix("#")
    )
    mentions = mentions.with_columns(
        target=pl.coalesce(local, node_ids("ticket", name)),
        label=pl.when(pl.col("home").is_not_null()).then(short).otherwise(name),
    )
    return TicketMentions.of(mentions)


def link_tickets(
    named: TicketMentions, commits: GroupedCommits, sources: Sequence[Source], config: Config
) -> Tickets:
    """A ticket's URL is the configured one, its forge's, or the one that messages usually give."""
    forges = {s.id: s.url + "/issues/{number}" for s in sources if s.url}
    mentions = named.with_columns(name="label").with_columns(
        tracker=pl.coalesce("home", pl.lit("")) + _TRACKER
    )
    url = pl.col("value")
    usual = (
        mentions.filter(url.str.contains(r"^https?://"), url.str.ends_with(_NUMBER))
        .group_by(
            "tracker",
            usual=url.str.strip_suffix(_NUMBER) + "{number}",
            name=pl.col("name").str.replace(r"\d+$", ""),
        )
        .len()
        .sort("len", "usual")
        .unique(["tracker", "name"], keep="last")
        .select("tracker", "usual", stem="name")
    )

    def chosen(key: pl.Expr, templates: dict[str, str]) -> pl.Expr:
        return key.replace_strict(templates, default=None, return_dtype=pl.String)

    template = pl.coalesce(
        chosen(_TRACKER, dict(config.ticket_urls)),
        pl.when(pl.col("name").str.starts_with("#")).then(chosen(pl.col("home"), forges)),
        "usual",
    )
    tickets = mentions.group_by(id="target").agg(
        pl.col("name", "home", "tracker").min(), url.filter(url.str.contains(r"^https?://")).min()
    )
    tickets = tickets.with_columns(stem=pl.col("name").str.replace(r"\d+$", "")).join(
        usual, on=["tracker", "stem"], how="left"
    )
    filled = template.str.replace("{number}", _NUMBER.fill_null(""), literal=True).str.replace(
        "{id}", pl.col("name"), literal=True
    )
    catch_all = among("id", _catch_alls(named, commits)) | among("name", config.catch_all)
    return Tickets.of(
        tickets.with_columns(url=pl.coalesce(filled, url), catch_all=catch_all).sort("id")
    )


def _catch_alls(named: TicketMentions, commits: GroupedCommits) -> pl.Series:
    """Tickets that unrelated work is filed under for years, or that are mostly on version bumps.

    Only a message's first ticket counts, so a long project whose parts have tickets is none.
    """
    mentions = named.sort("seq", "start").unique("seq", keep="first")
    facts = commits.select("change", "author", "noise", "committed", commit="id")
    changes = (
        mentions.select("commit", "target")
        .join(facts, on="commit")
        .sort("commit")
        .unique(["target", "change"], keep="first")
    )
    span = pl.col("committed").max() - pl.col("committed").min()
    lasting = (span >= YEAR) & (pl.len() >= 30) & (pl.len() * pl.col("author").n_unique() >= 150)
    bumping = (pl.len() >= 5) & (pl.col("noise").eq_missing(Noise.VERSION_BUMP).mean() >= 0.5)
    return changes.group_by("target").agg(wide=lasting | bumping).filter("wide")["target"]
