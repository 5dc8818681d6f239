"""Tickets: which mentions are one."""

from collections.abc import Sequence

import polars as pl
from polars import col

from ....graph.forge import ForgeKind
from ....graph.model import Noise
from ....graph.schema import Tickets
from ....graph.table import Id, among, node_ids
from ...config import Config
from ...model import EntityKind
from ...sources.source import Source
from ..stages import CommitEntities, GroupedCommits
from .forges import Forges
from .pages import TRACKER, ticket_pages

__all__ = ["TicketMentions", "link_tickets", "resolve_tickets"]

YEAR = 365 * 86400
MIN_TICKETS_OF_A_KEY = 10  # with fewer, `X86-64` or `H2-11` may be anything
_FEW_CHANGES = 5  # fewer make no ticket a catch-all

_IS_BARE = col("name").str.contains(r"^[#!]")
_PROJECT = col("name").str.extract(r"^(.+)[#!]\d+$").str.to_lowercase()
_FOLDER = col("repository").str.extract(r"^repository/(.*)").str.to_lowercase()
_PROJECT_IN_URL = (
    r"^https?://[^/]+/(.+?/[^/]+?)(?:/-)?"
    r"/(?:issues|work_items|pulls?|pull-requests|pullrequest|merge_requests|discussions)/\d"
)


class TicketMentions(CommitEntities):
    """Mentions with their ticket, its name, and the repository that numbers it, if one does."""

    DECLARED = {"target": Id, "label": pl.String, "home": Id}


def resolve_tickets(
    entities: CommitEntities, commits: GroupedCommits, sources: Sequence[Source], forges: Forges
) -> TicketMentions:
    """`#12` is its own repository's; `owner/repo#12` may be that of one here."""
    mentions, name = entities.filter(kind=EntityKind.TICKET), col("name")
    mentions = mentions.filter(col("sure") | TRACKER.is_in(_trackers(mentions).implode()))

    paths = {source.id: source.url.split("/", 3)[3].lower() for source in sources if source.url}
    mentions = mentions.with_columns(path=_looked_up(col("repository"), paths))
    mentions = mentions.with_columns(name=_with_project_of_url())
    # In Azure's own repositories, `#12` is the work item that others call `AB#12`.
    on_azure = among("repository", [id for id in forges if forges[id].kind == ForgeKind.AZURE])
    mentions = mentions.with_columns(
        name=pl.when(on_azure).then(name.str.replace("^AB#", "#")).otherwise(name)
    )
    home = pl.coalesce(
        pl.when(_IS_BARE).then("repository"),
        _looked_up(_PROJECT, {path: id for id, path in paths.items()}),
        pl.when(_is_own_name(commits, forges)).then("repository"),
    )
    mentions = mentions.with_columns(home=home)
    short = name.str.extract(r"([#!]\d+)$")
    local = "ticket/" + col("home").str.replace("^repository/", "") + "/"
    mentions = mentions.with_columns(
        target=pl.coalesce(local + short.str.strip_prefix("#"), node_ids("ticket", name)),
        label=pl.when(col("home").is_not_null()).then(short).otherwise(name),
    )
    return TicketMentions.of(mentions)


def _trackers(mentions: pl.DataFrame) -> pl.Series:
    """The keys that are written properly somewhere, and those like `B2` that have many numbers."""
    keys = mentions.filter(~col("name").str.contains("#")).group_by(tracker=TRACKER)
    keys = keys.agg(col("sure").any(), tickets=col("name").n_unique())
    numerous = col("tracker").str.contains(r"^[A-Z]\d") & (col("tickets") >= MIN_TICKETS_OF_A_KEY)
    return keys.filter(col("sure") | numerous)["tracker"]


def _looked_up(key: pl.Expr, values: dict[str, str]) -> pl.Expr:
    return key.replace_strict(values, default=None, return_dtype=pl.String)


def _last_part(path: pl.Expr) -> pl.Expr:
    return path.str.extract(r"([^/]*)$").str.to_lowercase()


def _with_project_of_url() -> pl.Expr:
    """The name, with the project before it if its URL leads to another one.

    Projects change owners, so only the last part of their paths is compared.
    """
    url = col("value")
    project = url.str.extract(_PROJECT_IN_URL)
    ours = pl.coalesce(
        _last_part(project) == _last_part(col("path")),
        _FOLDER.str.contains(_last_part(project), literal=True),
        url.str.to_lowercase().str.contains(_FOLDER, literal=True),
    )
    project = pl.coalesce(project, url.str.extract(r"^https?://([^/]+)"))
    foreign = _IS_BARE & ~ours & project.is_not_null()
    return pl.when(foreign).then(project + col("name")).otherwise("name")


def _is_own_name(commits: GroupedCommits, forges: Forges) -> pl.Expr:
    """Whether the project in `group/project#12` is the repository, though no remote says so.

    GitLab writes that name in each merge, and a mirror elsewhere keeps it.
    """
    written = col("message").str.extract(r"(?m)^See merge request ([\w./-]+)!\d")
    merges = commits.select("repository", project=written.str.to_lowercase()).drop_nulls()
    usual = merges.group_by("repository").agg(col("project").mode().min())
    in_merges = _PROJECT.eq_missing(_looked_up(col("repository"), dict(usual.rows())))
    on_gitlab = among("repository", [id for id in forges if forges[id].kind == ForgeKind.GITLAB])
    namesake = _last_part(_PROJECT) == _last_part(pl.coalesce("path", _FOLDER))
    has_no_remote = col("path").is_null() & _PROJECT.is_not_null()
    return (has_no_remote & (namesake | in_merges)) | (~on_gitlab & namesake & in_merges)


def link_tickets(
    named: TicketMentions, commits: GroupedCommits, forges: Forges, config: Config
) -> Tickets:
    """Each ticket with its page, and whether it is a catch-all."""
    catch_all = among("id", _catch_alls(named, commits)) | among("name", config.catch_all)
    tickets = ticket_pages(named, commits, forges, config)
    return Tickets.of(tickets.with_columns(catch_all=catch_all).sort("id"))


def _catch_alls(named: TicketMentions, commits: GroupedCommits) -> pl.Series:
    """Tickets that unrelated work is filed under for years, or that are mostly on version bumps.

    Only a message's first ticket counts, so a long project whose parts have tickets is none.
    """
    mentions = named.select("seq", "start", "commit", "target")
    mentions = mentions.sort("seq", "start").unique("seq", keep="first")
    mentions = mentions.filter(pl.len().over("target") >= _FEW_CHANGES)
    facts = commits.select("change", "author", "noise", "committed", commit="id")
    changes = (
        mentions.select("commit", "target")
        .join(facts, on="commit")
        .sort("commit")
        .unique(["target", "change"], keep="first")
    )
    span = pl.col("committed").max() - pl.col("committed").min()
    lasting = (span >= YEAR) & (pl.len() >= 30) & (pl.len() * pl.col("author").n_unique() >= 150)
    bumping = (pl.len() >= _FEW_CHANGES) & (
        pl.col("noise").eq_missing(Noise.VERSION_BUMP).mean() >= 0.5
    )
    return changes.group_by("target").agg(wide=lasting | bumping).filter("wide")["target"]
