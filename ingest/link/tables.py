"""The steps of linking, in order."""

from dataclasses import dataclass

import polars as pl

from ...graph.schema import TABLES, Time, conform, node_ids
from ..config import Config
from ..store.sources import Source
from .changes import link_changes, mark_ranked
from .files import Likeness, Lineage, link_files
from .history import History, link_history
from .nodes import link_nodes
from .noise import catch_all_tickets, mark_noise
from .partners import link_partners
from .paths import depot_ties, learn_depot, resolve_files, translate
from .people import link_people
from .releases import link_releases
from .reverts import link_reverts
from .symbols import link_symbols
from .tickets import resolve_tickets, ticket_table

__all__ = ["Facts", "link"]

Tables = dict[str, pl.DataFrame]

# Kinds of mention that are linked in a step of their own. Any other becomes a node by its name.
_LINKED = ["ticket", "file", "flag", "api", "person", "commit", "subject", "change-id", "depot"]


_NOT_THE_HEADER = {"author": "named-author", "committer": "named-committer"}  # of trailers


@dataclass(frozen=True)
class Facts:
    """All that is known of the sources. A table of state has the column `source`."""

    sources: list[Source]
    records: pl.DataFrame  # COMMITS, with `source` and `text`
    mentions: pl.DataFrame
    kinds: pl.DataFrame
    # Of git's diffs, by `key`; of a text's, by `source` and `key`.
    keys: pl.DataFrame
    edits: pl.DataFrame
    definitions: pl.DataFrame
    functions: pl.DataFrame
    refs: pl.DataFrame
    tree: pl.DataFrame
    tip: pl.DataFrame
    contributors: pl.DataFrame
    likeness: Likeness


def link(facts: Facts, config: Config) -> Tables:
    """Every table of a snapshot."""
    ties = depot_ties(facts.records, facts.edits, facts.mentions)
    history = link_history(facts.sources, facts.records, facts.refs, ties)
    known = history.commits.select("key", "seq", "repository", commit="id")
    mentions = facts.mentions.join(known, on="key").sort("seq", "start", "kind", "name")
    readings = _readings(history, facts)
    lineage, paths = _link_paths(history, facts, readings, mentions)
    touches = lineage.edits.filter(~pl.col("merge")).unique(
        ["seq", "file"], keep="last", maintain_order=True
    )
    people = _link_roles(history, facts, mentions, config)

    commits = _describe(history.commits, facts, mentions, touches, people["roles"])
    commits = link_changes(mark_noise(commits, touches), history.parents, mentions)
    commits = mark_ranked(commits, touches)
    refs, changes, commits = link_releases(history, commits)

    on_tickets = resolve_tickets(mentions.filter(kind="ticket"), facts.sources)
    tickets = ticket_table(
        on_tickets, catch_all_tickets(on_tickets, commits), facts.sources, config
    )
    telling = on_tickets.join(
        tickets.filter("catch_all"), left_on="target", right_on="id", how="anti"
    )
    links = link_reverts(commits, history.parents, mentions, touches, telling)

    def dated(seconds: str) -> pl.Expr:
        return (pl.col(seconds) * 1000).cast(Time)

    commits = commits.with_columns(date=dated("authored"), committed=dated("committed"))
    placed = touches.select("commit", "path", "file")

    def in_files(rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.join(readings, on=["source", "key"], nulls_equal=True).drop(
            "source", "key", "repository"
        )
        return rows.join(placed, on=["commit", "path"]).sort(pl.all())

    functions = in_files(facts.functions)
    at_tip = facts.tip.rename({"source": "repository"})
    symbols = link_symbols(
        commits=conform(commits, TABLES["commits"]),
        parents=history.parents,
        functions=functions,
        definitions=in_files(facts.definitions),
        tip=at_tip.join(
            lineage.names.filter("tip").drop("tip"),
            on=["repository", "path"],
            maintain_order="left",
        ),
        mentions=mentions.filter(pl.col("kind").is_in(["flag", "api"])).drop(
            "key", "seq", "repository"
        ),
    )

    on_files = resolve_files(mentions.filter(kind="file"), lineage)
    only_named = on_files.filter(kind="file").select("repository", "path", id="target").unique("id")
    files = pl.concat(
        [lineage.files, only_named.join(lineage.files, on="id", how="anti").sort("id")],
        how="diagonal",
    )
    others = mentions.filter(
        "sure", ~pl.col("kind").is_in(_LINKED), pl.col("action").ne_missing("is")
    )
    others = others.with_columns(
        target=node_ids(node_ids("", pl.col("kind")).str.slice(1), pl.col("name"))
    )
    linked = [on_tickets, on_files, symbols["mentions"], people["mentions"], others]
    linked = pl.concat(conform(rows, TABLES["mentions"]) for rows in linked)

    tables = (
        people
        | symbols
        | {
            "commits": commits,
            "messages": commits.select("message", commit="id"),
            "origins": history.origins.unique(["commit", "source"], maintain_order=True),
            "parents": history.parents,
            "changes": changes,
            "links": links,
            "refs": refs.with_columns(date=dated("date")),
            "files": files,
            "paths": paths,
            "moves": lineage.edits.filter(status="R").unique(
                ["commit", "file"], keep="first", maintain_order=True
            ),
            "touches": touches,
            "functions": functions,
            "partners": link_partners(commits, touches, files),
            "tickets": tickets,
            "mentions": linked.with_columns(pl.col("evidence").fill_null("text")).sort(
                "commit", "start", "target"
            ),
        }
    )
    tables |= link_nodes(tables, facts.sources)
    return {name: conform(tables[name], columns) for name, columns in TABLES.items()}


def _readings(history: History, facts: Facts) -> pl.DataFrame:
    """Whose account of each commit's change counts: git's, or else the fullest text's."""
    origins = history.origins
    in_git = origins.filter(~pl.col("text")).join(
        facts.keys.filter(pl.col("depth") > 0), on="key", how="semi"
    )
    detail = (
        pl.sum_horizontal(pl.col("path", "status", "added").count())
        - pl.col("path").str.starts_with("...").sum()
    )
    detail = facts.edits.drop_nulls("source").group_by("source", "key").agg(detail=detail)
    in_text = origins.join(detail, on=["source", "key"]).join(in_git, on="commit", how="anti")
    in_text = in_text.sort("detail", "source").unique("commit", keep="last").drop("detail")
    return pl.concat([in_git.with_columns(source=pl.lit(None, pl.String)), in_text]).drop("text")


def _link_paths(
    history: History, facts: Facts, readings: pl.DataFrame, mentions: pl.DataFrame
) -> tuple[Lineage, pl.DataFrame]:
    """The files, and their former and depot paths."""
    edits = facts.edits.join(readings, on=["source", "key"], nulls_equal=True)
    in_git = edits.filter(pl.col("source").is_null())
    depot = learn_depot(mentions.filter(kind="depot"), in_git)
    trees = facts.tree.rename({"source": "repository"})
    in_text = edits.drop_nulls("source").with_columns(depot="path")
    in_text = translate(
        in_text, depot, pl.concat([rows.select("repository", "path") for rows in (in_git, trees)])
    )
    lineage = link_files(
        history,
        pl.concat([in_git, in_text], how="diagonal").drop("source", "key"),
        trees,
        facts.likeness,
    )
    listed = depot.join(
        lineage.edits.select("commit", "repository", "path", "file"),
        on=["commit", "repository", "path"],
    )
    listed = pl.concat(rows.select("file", path="depot") for rows in (listed, lineage.edits))
    paths = pl.concat(
        [
            lineage.names.select("file", "path", kind=pl.lit("former")),
            listed.filter(pl.col("path").str.starts_with("//")).with_columns(kind=pl.lit("depot")),
        ]
    )
    paths = paths.join(lineage.files, left_on=["file", "path"], right_on=["id", "path"], how="anti")
    return lineage, paths.unique().sort(pl.all())


def _link_roles(history: History, facts: Facts, mentions: pl.DataFrame, config: Config) -> Tables:
    """People, with their roles in commits, their mentions and the texts that list them."""
    headers = [
        history.commits.select(
            "seq",
            "repository",
            commit="id",
            role=pl.lit(role),
            name=f"{role}_name",
            email=f"{role}_email",
            sure=True,
        ).filter(pl.any_horizontal(pl.col("name", "email").is_not_null()))
        for role in ("author", "committer")
    ]
    named = mentions.filter(kind="person").with_columns(
        role=pl.col("action").fill_null("mentioned").replace(_NOT_THE_HEADER), email="value"
    )
    homes = history.origins.select("source", "repository").unique("source")
    listed = facts.contributors.join(homes, on="source", maintain_order="left")
    listed = listed.with_columns(role=pl.lit("contributor"), sure=True)
    mailmaps = {source.id: source.mailmap for source in facts.sources}
    linked = link_people(
        pl.concat([*headers, named, listed], how="diagonal"), mailmaps=mailmaps, config=config
    )
    seen = linked["appearances"].drop_nulls("person")
    roles = seen.drop_nulls("commit").select("commit", "person", "role", "seq")
    real = roles.filter(role="perforce-author").unique("commit", keep="first", maintain_order=True)
    replaced = (pl.col("role") == "author") & pl.col("seq").is_in(real["seq"].implode())
    roles = roles.filter(pl.col("role") != "perforce-author").with_columns(
        role=pl.when(replaced).then(pl.lit("recorded-author")).otherwise("role")
    )
    roles = pl.concat([roles, real.with_columns(role=pl.lit("author"))])
    return {
        "people": linked["people"],
        "aliases": linked["aliases"],
        "roles": roles.unique(["seq", "person", "role"], maintain_order=True).sort(
            "seq", maintain_order=True
        ),
        "contributors": seen.filter(role="contributor")
        .select("source", "person")
        .unique(maintain_order=True),
        "mentions": seen.drop_nulls("start").with_columns(target="person"),
    }


def _describe(
    commits: pl.DataFrame,
    facts: Facts,
    mentions: pl.DataFrame,
    touches: pl.DataFrame,
    roles: pl.DataFrame,
) -> pl.DataFrame:
    """The commits, with what their messages, diffs and people say of them."""

    def total(column: str) -> pl.Expr:
        return pl.when(pl.col(column).count() > 0).then(pl.col(column).sum())

    def own(kind: str, name: str) -> pl.DataFrame:
        return (
            mentions.filter(kind=kind, action="is")
            .group_by("seq")
            .agg(pl.col("name").last().alias(name))
        )

    for rows in (
        touches.group_by("seq").agg(total("added"), total("deleted"), files=pl.len()),
        own("change-id", "change_id"),
        own("changelist", "named_changelist"),
        roles.filter(role="author").select("seq", author="person"),
        roles.filter(role="committer").select("seq", committer="person"),
    ):
        commits = commits.join(rows, on="seq", how="left", maintain_order="left")
    for rows in (facts.kinds, facts.keys):
        commits = commits.join(rows, on="key", how="left", maintain_order="left")
    words = pl.col("message").str.extract(r"(\S.{0,59})")
    return commits.with_columns(
        label=pl.coalesce(
            pl.col("sha").str.head(10), "change_id", "changelist", words, pl.col("key").str.head(10)
        ),
        changelist=pl.coalesce("changelist", "named_changelist"),
        committed=pl.coalesce("committed", "authored"),
        files=pl.coalesce("files", pl.when(pl.col("depth") > 0).then(0)),
        recorded_author=pl.concat_str(
            "author_name", "<" + pl.col("author_email") + ">", separator=" ", ignore_nulls=True
        ).replace("", None),
    )
