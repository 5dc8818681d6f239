"""The parts that people have in commits."""

import polars as pl

from ....graph.model import Role
from ....graph.schema import Tables
from ...config import Config
from ...sources.git.source import GitSource
from ..commits.history import History
from ..facts import Facts
from .identities import TRAILER_ROLES
from .persons import link_people

__all__ = ["link_roles"]

_NOT_THE_HEADER = {"author": "named-author", "committer": "named-committer"}  # of trailers


def link_roles(history: History, facts: Facts, mentions: pl.DataFrame, config: Config) -> Tables:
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
    mailmaps = {
        source.id: source.mailmap for source in facts.sources if isinstance(source, GitSource)
    }
    linked = link_people(
        pl.concat([*headers, named, listed], how="diagonal"), mailmaps=mailmaps, config=config
    )
    seen = linked["appearances"].drop_nulls("person")
    roles = seen.drop_nulls("commit").select("commit", "person", "role", "seq")
    roles = _with_real_authors(roles).with_columns(relation=_relation())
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


def _relation() -> pl.Expr:
    """What a role, as it is written, amounts to."""
    own = (Role.AUTHOR, Role.RECORDED_AUTHOR, Role.COMMITTER, Role.MENTIONED)
    relations = {role.value: role for role in own} | TRAILER_ROLES
    return pl.col("role").replace_strict(
        {written: role.value for written, role in relations.items()}, default=pl.lit(Role.CREDITED)
    )


def _with_real_authors(roles: pl.DataFrame) -> pl.DataFrame:
    """An import's Perforce user, or the X of "(X via Y)", replaces the header's author."""
    role = pl.col("role")
    applied = pl.col("seq").is_in(roles.filter(role="committed-by")["seq"].implode())
    names_author = (role == "perforce-author") | ((role == "contributed-by") & applied)
    real = roles.filter(names_author).unique("seq", keep="first", maintain_order=True)
    replaced = (role == "author") & pl.col("seq").is_in(real["seq"].implode())
    roles = roles.filter(role != "perforce-author")
    roles = roles.with_columns(
        role=pl.when(replaced).then(pl.lit("recorded-author")).otherwise(role)
    )
    return pl.concat([roles, real.with_columns(role=pl.lit("author"))])
