"""The parts that people have in commits."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ....graph.model import Role
from ....graph.schema import Aliases, Contributors, Mentions, People, Roles
from ....graph.table import among
from ...config import Config
from ...model import EntityKind
from ...schema import ListedPeople
from ...sources.git.source import GitSource
from ...sources.imported import IMPORTED_AUTHOR_ROLES
from ...sources.source import Source
from ..commits.history import LinkedHistory
from ..stages import CommitEntities
from .identities import TRAILER_ROLES
from .persons import LISTED, Appearances, link_people

__all__ = ["CommitRoles", "LinkedPeople", "link_roles"]

# An `Author:` or `Committer:` trailer does not replace the header's.
_RENAMED_TRAILERS = {"author": "named-author", "committer": "named-committer"}
# The roles that extraction gives to the two people of "(X via Y)".
_CONTRIBUTED_BY, _COMMITTED_BY = "contributed-by", "committed-by"


class CommitRoles(Roles):
    """Roles in commit order."""

    DECLARED = {"seq": pl.Int32}


@dataclass(frozen=True)
class LinkedPeople:
    people: People
    aliases: Aliases
    roles: CommitRoles
    contributors: Contributors
    mentions: Mentions  # of people


def link_roles(
    history: LinkedHistory,
    entities: CommitEntities,
    listed: ListedPeople,
    sources: Sequence[Source],
    config: Config,
) -> LinkedPeople:
    """People, with their roles in commits, their mentions and the texts that list them."""
    rows = pl.concat(
        [
            _in_headers(history, Role.AUTHOR),
            _in_headers(history, Role.COMMITTER),
            _in_messages(entities),
            _in_lists(history, listed),
        ],
        how="diagonal",
    )
    mailmaps = {source.id: source.mailmap for source in sources if isinstance(source, GitSource)}
    found = link_people(Appearances.of(rows), mailmaps=mailmaps, config=config)
    rows = rows.with_columns(person=found.persons).drop_nulls("person")

    roles = _with_real_authors(rows.drop_nulls("commit").select("commit", "person", "role", "seq"))
    roles = roles.unique(["seq", "person", "role"], maintain_order=True)
    roles = roles.sort("seq", maintain_order=True).with_columns(relation=_relation())
    return LinkedPeople(
        found.people,
        found.aliases,
        CommitRoles.of(roles),
        Contributors.of(rows.filter(role=LISTED).unique(["source", "person"], maintain_order=True)),
        Mentions.of(rows.drop_nulls("start").with_columns(target="person")),
    )


def _in_headers(history: LinkedHistory, role: Role) -> pl.DataFrame:
    rows = history.commits.select(
        "seq",
        "repository",
        commit="id",
        role=pl.lit(role),
        name=f"{role}_name",
        email=f"{role}_email",
        sure=True,
    )
    return rows.filter(pl.any_horizontal(pl.col("name", "email").is_not_null()))


def _in_messages(entities: CommitEntities) -> pl.DataFrame:
    role = pl.col("action").fill_null(pl.lit(Role.MENTIONED)).replace(_RENAMED_TRAILERS)
    return entities.filter(kind=EntityKind.PERSON).with_columns(role=role, email="value")


def _in_lists(history: LinkedHistory, listed: ListedPeople) -> pl.DataFrame:
    homes = history.origins.select("source", "repository").unique("source")
    rows = listed.join(homes, on="source", maintain_order="left")
    return rows.with_columns(role=pl.lit(LISTED), sure=True)


def _relation() -> pl.Expr:
    """What a role, as it is written, amounts to."""
    own = (Role.AUTHOR, Role.RECORDED_AUTHOR, Role.COMMITTER, Role.MENTIONED)
    relations = {role.value: role for role in own} | TRAILER_ROLES
    return pl.col("role").replace_strict(
        {written: role.value for written, role in relations.items()}, default=pl.lit(Role.CREDITED)
    )


def _with_real_authors(roles: pl.DataFrame) -> pl.DataFrame:
    """An imported commit's login, or the X of "(X via Y)", replaces the header's author."""
    role, imported = pl.col("role"), among("role", IMPORTED_AUTHOR_ROLES)
    applied = among("seq", roles.filter(role=_COMMITTED_BY)["seq"])
    real = roles.filter(imported | ((role == _CONTRIBUTED_BY) & applied))
    real = real.unique("seq", keep="first", maintain_order=True)
    replaced = (role == Role.AUTHOR) & among("seq", real["seq"])
    roles = roles.filter(~imported).with_columns(
        role=pl.when(replaced).then(pl.lit(Role.RECORDED_AUTHOR)).otherwise(role)
    )
    return pl.concat([roles, real.with_columns(role=pl.lit(Role.AUTHOR))])
