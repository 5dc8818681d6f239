"""Where each ticket's page is."""

import re

import polars as pl
from polars import col

from ....graph.forge import Forge, ForgeKind
from ....graph.table import among
from ...config import Config
from ..stages import GroupedCommits
from .forges import Forges

__all__ = ["NUMBER", "TRACKER", "ticket_pages"]

NUMBER = col("name").str.extract(r"(\d+)$")
TRACKER = col("name").str.replace("^AB#", "AB-").str.extract(r"^(.*?)(?:-[\d-]+|\d+)$")

_STEM = col("name").str.replace(r"\d+$", "")
_IS_URL = col("value").str.contains(r"^https?://")


def ticket_pages(
    mentions: pl.DataFrame, commits: GroupedCommits, forges: Forges, config: Config
) -> pl.DataFrame:
    """The `id`, `name` and `url` of each ticket that `TicketMentions` name.

    The URL is the configured one, or that of its repository's forge, or the one that messages
    give for such tickets. For another project's ticket, the forge comes last.
    """
    mentions = mentions.with_columns(name="label", home=col("home").fill_null(""))
    tickets = mentions.group_by(id="target").agg(
        col("name", "home", "repository").min(), given=col("value").filter(_IS_URL).min()
    )
    tickets = tickets.with_columns(stem=_STEM, request=among("id", _requests(mentions, commits)))
    tickets = tickets.join(_usual_templates(mentions), on=["home", "stem"], how="left")
    forges = forges | dict.fromkeys(_mirrors(tickets, forges), Forge())
    places = tickets.select("name", "home", "repository", "request").iter_rows()
    on_forge = [
        _page(forges.get(home or repository, Forge()), name, request)
        for name, home, repository, request in places
    ]
    tickets = tickets.with_columns(on_forge=pl.Series(on_forge, dtype=pl.String))
    configured = TRACKER.replace_strict(
        dict(config.ticket_urls), default=None, return_dtype=pl.String
    )
    own = pl.when(col("home") != "").then("on_forge")
    exact = pl.when(col("name").str.contains("[#!]")).then("given")
    url = pl.coalesce(_filled(configured), own, exact, _filled(col("usual")), "given", "on_forge")
    return tickets.select("id", "name", url=url)


def _mirrors(tickets: pl.DataFrame, forges: Forges) -> list[str]:
    """Repositories on GitHub most of whose numbers are merge requests, which it does not have."""
    shares = tickets.group_by("home").agg(col("name").str.starts_with("!").mean())
    homes = shares.filter(col("name") > 0.5)["home"]
    return [home for home in homes if forges.get(home, Forge()).kind == ForgeKind.GITHUB]


def _requests(mentions: pl.DataFrame, commits: GroupedCommits) -> pl.Series:
    """The tickets that a merge's subject calls pull requests."""
    called = col("subject").str.extract(r"(?i)pull request (#\d+)")
    merges = commits.select(commit="id", name=called).drop_nulls()
    return mentions.join(merges, on=["commit", "name"], how="semi")["target"]


def _usual_templates(mentions: pl.DataFrame) -> pl.DataFrame:
    """For the tickets of each `home` and `stem`, the form that their URLs most often have."""
    linked = mentions.filter(_IS_URL, col("value").str.ends_with(NUMBER))
    usual = col("value").str.strip_suffix(NUMBER) + "{number}"
    counted = linked.group_by("home", stem=_STEM, usual=usual).len().sort("len", "usual")
    return counted.unique(["home", "stem"], keep="last").drop("len")


def _filled(template: pl.Expr) -> pl.Expr:
    numbered = template.str.replace("{number}", NUMBER.fill_null(""), literal=True)
    return numbered.str.replace("{id}", col("name"), literal=True)


def _page(forge: Forge, name: str, is_request: bool) -> str | None:
    parts = re.fullmatch(r"(|[\w-]+/[\w./-]+)([#!])(\d+)", name)
    if parts is None:
        return None
    project, sign, number = parts.groups()
    if project:
        forge = forge.sibling(project)
    if sign == "!":  # on GitHub, it is the number of a request at the project's true home
        return None if forge.kind == ForgeKind.GITHUB else forge.pull_request(number)
    # Bitbucket writes `#12` for both, and numbers them apart. Its server has no issues.
    if forge.kind == ForgeKind.BITBUCKET_SERVER or (
        is_request and forge.kind == ForgeKind.BITBUCKET
    ):
        return forge.pull_request(number)
    return forge.issue(number)
