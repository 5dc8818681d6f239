"""Who is who: every appearance of a name or an address is given its Person."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import polars as pl

from ....graph.model import Kind, Role
from ....graph.schema import Aliases, People
from ....graph.table import Id, Table, among, node_ids
from ...config import Config
from ...sources.imported import IMPORTED_AUTHOR_ROLES, login_in
from .identities import Identity, words_of
from .joins import Joins
from .mailmap import Mailmap, Proper
from .matching import grouped, match

__all__ = ["LISTED", "Appearances", "IdentifiedPeople", "link_people"]

LISTED = "contributor"  # the role of someone whom a text lists apart from its commits

_KEYS = ["repository", "role", "name", "email", "sure"]
_SPLIT = "split"


class Appearances(Table):
    """Each place where a name or an address is written."""

    DECLARED = {
        "commit": Id,
        "seq": pl.Int32,
        "repository": Id,
        "role": pl.String,
        "name": pl.String,
        "email": pl.String,
        "sure": pl.Boolean,  # if not, it counts only if it names someone who is known otherwise
    }


@dataclass(frozen=True)
class IdentifiedPeople:
    people: People
    aliases: Aliases
    persons: pl.Series  # for each appearance, its person's id or null


def link_people(
    appearances: Appearances, *, mailmaps: Mapping[str, str], config: Config
) -> IdentifiedPeople:
    """Find who each appearance is. `mailmaps` holds the text of each repository's .mailmap."""
    distinct = appearances.group_by(_KEYS).agg(pl.col("seq").min(), uses=pl.len())
    distinct = distinct.sort("seq", pl.col("role") != Role.AUTHOR, *_KEYS, nulls_last=True)
    numbered = appearances.select("commit", *_KEYS).join(
        distinct.select(_KEYS).with_row_index("number"),
        on=_KEYS, how="left", nulls_equal=True, maintain_order="left",
    )  # fmt: skip
    by_number = _identify(distinct, mailmaps)
    identities = list(dict.fromkeys(by_number))
    joins = Joins()
    shown = _overrule(joins, identities, config)
    match(joins, identities)

    importers = _importers(joins, numbered, by_number)
    for group in grouped(importers, lambda identity: identity.handle):
        joins.join(group, "is a bot of the same name as")
    bots = {joins.head(i) for i in (*importers, *_find(identities, config.bots))}
    humans = {joins.head(identity) for identity in _find(identities, config.humans)}
    labels = {joins.head(identity): label for identity, label in shown.items()}
    ids = _ids(joins, identities)
    people, aliases = [], []
    for head, person in ids.items():
        best = _best(joins.members(head))
        label = labels.get(head) or best.name or best.email
        people.append((person, label, (best.bot or head in bots) and head not in humans))
        aliases += [(person, *pair) for pair in _explain(joins, best, label).items()]
    persons = pl.Series([ids.get(joins.head(i)) for i in by_number], dtype=pl.String)
    return IdentifiedPeople(
        People.of_rows(people), Aliases.of_rows(aliases), persons.gather(numbered["number"])
    )


def _identify(distinct: pl.DataFrame, mailmaps: Mapping[str, str]) -> list[Identity]:
    """The identity of each row. Rows that differ only in role or repository share one."""
    maps = {repository: Mailmap(text) for repository, text in mailmaps.items()}
    known: dict[tuple, Identity] = {}
    rows = []
    for repository, role, name, email, sure, uses in distinct.select(*_KEYS, "uses").iter_rows():
        name, email = (name or "").strip(), (email or "").strip()
        login = login_in(email)
        imported = role in IMPORTED_AUTHOR_ROLES or login is not None
        if login is not None:
            name, email = name or login, ""
        mapped = repository in maps and (email or role in (Role.AUTHOR, Role.COMMITTER))
        proper = maps[repository].lookup(name, email) if mapped else Proper()
        sure = bool(sure and (name or email or any(proper)))
        key = (name, email, proper, repository if any(proper) else "", sure, imported)
        identity = known.get(key) or known.setdefault(key, Identity(*key))
        identity.uses += uses
        identity.places.add(None if role == LISTED else repository)
        rows.append(identity)
    return rows


def _overrule(joins: Joins, identities: list[Identity], config: Config) -> dict[Identity, str]:
    """Apply commitkg.toml and .mailmap, which rules cannot undo. Return the names to show."""
    for n, aliases in enumerate(config.split):
        # Where two aliases fit an identity, the longer one is the more exact.
        sides = {i: alias for alias in sorted(aliases, key=len) for i in _find(identities, [alias])}
        for identity, alias in sides.items():
            joins.mark(identity, f"{_SPLIT} {n}", alias)
    for identity in _find(identities, config.humans):
        identity.bot = False
    sure = sorted((i for i in identities if i.sure), key=lambda identity: -identity.uses)
    for identity in sure:
        name, email = identity.proper
        if name:
            joins.mark(identity, f"name in {identity.repository}", name.lower())
        for address in (email, identity.recorded[1]) if email else ():
            joins.mark(identity, f"address in {identity.repository}", address.lower())
    for group in grouped(sure, lambda i: (i.name.lower(), i.email.lower())):
        mapped = any(any(identity.proper) for identity in group)
        joins.join(group, "is, by .mailmap," if mapped else "is written like")
    for group in grouped(sure, lambda i: i.address):
        if mapped := [identity for identity in group if identity.proper.email]:
            joins.join([group[0], *mapped], "is, by .mailmap,")
    for group in grouped(sure, lambda i: i.recorded):
        joins.join(group, "is also recorded as")
    shown = {}
    for aliases in config.join:
        if found := _find(identities, aliases):
            joins.join(found, "is, by commitkg.toml,", only_traits=_SPLIT)
            name = aliases[0].partition("<")[0].strip().removeprefix("@")
            shown[found[0]] = "" if "@" in name else name
    for identity in sure:
        if identity.words:
            joins.mark(identity, "bot", str(identity.bot))
    return shown


def _find(identities: list[Identity], aliases: Iterable[str]) -> list[Identity]:
    """The identities that have one of these names, addresses, handles or `Name <address>`es."""
    wanted = [alias.casefold().removeprefix("@") for alias in aliases]
    return list(dict.fromkeys(i for alias in wanted for i in identities if alias in i.spellings))


def _importers(joins: Joins, numbered: pl.DataFrame, by_number: list[Identity]) -> list[Identity]:
    """Authors most of whose commits name another as the real author."""
    real = numbered.filter(among("role", IMPORTED_AUTHOR_ROLES)).select("commit", real="number")
    if real.is_empty():
        return []
    authors = numbered.filter(role=Role.AUTHOR).join(real, on="commit", how="left")
    surplus: Counter[Identity] = Counter()  # commits for others, less their own
    others = defaultdict(set)
    for number, user, commits in authors.group_by("number", "real").len().sort("number").rows():
        author = by_number[number]
        other = joins.head(author if user is None else by_number[user])
        surplus[author] += -commits if other is joins.head(author) else commits
        others[author].add(other)
    # A person who imports their own work may have a login that no rule connects to their name.
    return [a for a, n in surplus.items() if n > 0 and (len(others[a]) > 1 or not a.full)]


def _ids(joins: Joins, identities: list[Identity]) -> dict[Identity, str]:
    """Each person's id, from their earliest identity. Later ones never change it."""
    taken: Counter[str] = Counter()
    slugs: dict[Identity, str] = {}
    for identity in identities:
        if identity.sure:
            name, email = identity.recorded
            slug = "-".join(words_of(name) or words_of(email))[:60] or "unnamed"
            taken[slug] += 1
            suffix = f"~{taken[slug]}" if taken[slug] > 1 else ""
            slugs.setdefault(joins.head(identity), slug + suffix)
    names = pl.DataFrame({"slug": slugs.values()}, {"slug": pl.String})
    return dict(
        zip(slugs, names.select(node_ids(Kind.PERSON, pl.col("slug"))).to_series(), strict=True)
    )


def _best(members: list[Identity]) -> Identity:
    """The member with the name to show: that of .mailmap, else the commonest full one."""
    uses: Counter[str] = Counter()
    for member in members:
        uses[member.name] += member.uses

    def rank(i: Identity) -> tuple:
        quality = (i.sure, bool(i.proper.name), i.full, bool(i.words), bool(i.name))
        tidy = i.full and not (i.name.islower() or i.name.isupper() or "," in i.name)
        return (*quality, tidy, uses[i.name], i.uses, str(i))

    return max(members, key=rank)


def _explain(joins: Joins, best: Identity, label: str) -> dict[str, str]:
    """Each alias, with the join that leads from it towards the shown name."""
    reasons = {best: f"recorded as {best}"}
    if any(best.proper):
        reasons[best] += ", and named by .mailmap"
    queue = [best]
    for identity in queue:
        for other, reason in joins.reasons.get(identity, ()):
            if other not in reasons:
                reasons[other] = f"{other} {reason} {identity}"
                queue.append(other)
    aliases: dict[str, str] = {}
    for identity, reason in reasons.items():
        for alias in identity.aliases:
            aliases.setdefault(alias, reason)
    aliases.setdefault(label, "named by commitkg.toml")
    return aliases
