"""The evidence that joins identities, strongest first. A wrong merge is worse than a missed one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import TypeVar

from .identities import FIRST_NAMES, PLAIN, Identity
from .joins import Joins

__all__ = ["grouped", "match"]

# More people than this under one key show that the key is nobody's own.
CROWD = 30

Key = TypeVar("Key", bound=Hashable)


def grouped(
    identities: Iterable[Identity], key: Callable[[Identity], Hashable]
) -> Iterator[list[Identity]]:
    """The identities that share a key, for each key that several have and that is not empty."""
    found = _index(identities, lambda identity: [key(identity)])
    return (group for group in found.values() if len(group) > 1)


def match(joins: Joins, identities: Sequence[Identity]) -> None:
    """Join what the names and addresses show to be one person."""
    sure = sorted((i for i in identities if i.sure), key=lambda i: (not i.full, -i.uses))
    named = [identity for identity in sure if identity.full]
    common = FIRST_NAMES | PLAIN | {word for identity in named for word in identity.words}
    common |= {i.handle for i in sure if i.name.istitle() and i.name.isalpha() and not i.login}
    for group in grouped(sure, lambda i: i.bot and i.words):
        joins.join(group, "is a bot of the same name as")
    guests = [
        pair for group in grouped(sure, lambda i: i.address) for pair in _join_address(joins, group)
    ]
    owners = [group[0] for group in _index(sure, lambda i: [i.address or i]).values()]
    for key in (lambda i: i.account, lambda i: i.login):
        for group in grouped(owners, key):
            joins.join(group, "has the same GitHub account as")
    _join_names(joins, named)
    _join_variants(joins, named)
    for owner, guest in guests:
        # A guest who is known elsewhere is someone else, who borrowed or mistyped the address.
        if not _has_other_address(joins, guest, owner):
            joins.join([owner, guest], "has the same address as")
    _join_handles(joins, sure, common)
    known = _once_each(joins, _index(sure, lambda i: _exact_keys(i, common)))
    for identity in identities:
        if not identity.sure:
            _join_one(joins, identity, _find(known, _exact_keys(identity, common)), "is named like")


def _join_address(joins: Joins, group: list[Identity]) -> list[tuple[Identity, Identity]]:
    """Join the users of one address to its owner.

    If just one other name uses it, return each of its identities with the owner, to decide later.
    """
    owner = next((i for i in group if i.full and _owns(i)), group[0])
    others = {i for i in group if i.words and not _overlap(i, owner) and i is not owner}
    strangers = [i for i in group if i in others and (i.full or i.handle in FIRST_NAMES)]
    if strangers and not _owns(owner):  # a team's address
        joins.join([i for i in group if i.words and i not in others], "has the same address as")
        return []
    left_out = set(strangers)
    joins.join([owner, *(i for i in group if i not in left_out)], "has the same address as")
    alone = all(_overlap(stranger, strangers[0]) for stranger in strangers)
    return [(owner, stranger) for stranger in strangers if alone]


def _has_other_address(joins: Joins, guest: Identity, owner: Identity) -> bool:
    """Whether the guest's person has an address that the owner's has not."""
    if joins.head(guest) is joins.head(owner):
        return False
    theirs = {member.address for member in joins.members(guest)} - {"", owner.address}
    return bool(theirs and theirs - {member.address for member in joins.members(owner)})


def _owns(identity: Identity) -> bool:
    """Whether the address is plainly made from the name."""
    parts = [word[:4] for word in identity.words]
    return bool(identity.login) or any(len(p) > 2 and p in identity.mailbox for p in parts)


def _overlap(a: Identity, b: Identity) -> bool:
    """Whether two names have a word, or the start of one, in common."""
    return any(x.startswith(y) or y.startswith(x) for x in a.words for y in b.words)


def _join_names(joins: Joins, named: list[Identity]) -> None:
    """Join equal full names, however they are spaced and, unless short, ordered."""
    keys = (
        lambda i: i.name,
        lambda i: "".join(i.words),
        lambda i: sum(map(len, i.words)) > 8 and tuple(sorted(i.words)),
    )
    for key in keys:
        for group in grouped(named, key):
            namesakes = len({identity.initials for identity in group} - {""}) > 1
            for part in grouped(group, lambda i: (i.initials,)) if namesakes else [group]:
                joins.join(part, "has the same full name as")


def _join_variants(joins: Joins, named: list[Identity]) -> None:
    """Join a name to a longer form of it, if the mailboxes or the organisations agree too."""
    keys = (
        lambda i: i.mailbox not in PLAIN and i.mailbox,
        lambda i: i.organisation and (i.organisation, i.words[0][:3], i.words[-1]),
    )
    for key, shared in zip(keys, ("mailbox", "domain"), strict=True):
        for group in grouped(named, key):
            for a, b in combinations(group, 2) if len(group) <= CROWD else ():
                if a.words != b.words and (_shortens(a, b) or _shortens(b, a)):
                    joins.join([a, b], f"has a like name and the same {shared} as")


def _shortens(short: Identity, long: Identity) -> bool:
    """Whether `short` is `long` with middle names dropped or the first name cut."""
    first, *rest = short.words
    whole = long.words[0]
    # One letter more is another name, as in Daniel and Daniela.
    cut = whole[:-2].startswith(first) and (len(first) > 3 or first in FIRST_NAMES)
    return (cut or whole == first) and bool(rest) and set(rest) <= set(long.words[1:])


def _join_handles(joins: Joins, sure: list[Identity], common: frozenset[str]) -> None:
    """Join those who have no full name to the one person whom their handle fits."""

    def handles(identity: Identity) -> list[str]:
        shortest = 4 if identity.imported else 5
        nickname = len(identity.mailbox) < 7 and identity.mailbox.isalpha() and not identity.login
        found = (identity.handle, "" if nickname else identity.mailbox)
        return [handle for handle in found if len(handle) >= shortest and handle not in common]

    def nameless() -> list[Identity]:
        named = {joins.head(identity) for identity in sure if identity.full}
        return [i for i in sure if joins.head(i) not in named and not i.bot]

    unnamed = nameless()
    waiting = set(unnamed)
    named = [identity for identity in sure if identity not in waiting]
    by_handle = _index(named, lambda i: (i.handle, i.mailbox, "".join(i.words) if i.full else ""))
    by_handle = _once_each(joins, by_handle)
    for identity in unnamed:
        _join_one(joins, identity, _find(by_handle, handles(identity)), "has the same handle as")
    for handle, group in _index(nameless(), handles).items():
        bearers = [identity for identity in group if identity.handle == handle]
        places = {i.organisation or i.email for i in group if i.email and not i.login}
        if bearers and len(places) < 2:
            joins.join(group, "has the same handle as")
        elif len(handle) > 8 or not handle.isalpha():  # too long or odd for a rare first name
            joins.join(bearers, "has the same handle as")
    by_short_name = _index((identity for identity in named if identity.full), _abbreviations)
    for identity in nameless():
        if identity.imported:  # one organisation, one scheme, and one login each
            joins.mark(identity, "imported login", identity.handle)
            keys = [handle.rstrip("0123456789") for handle in handles(identity)]
        else:
            keys = [handle for handle in handles(identity) if len(handle) > 6]
        near = (other for other in _find(by_short_name, keys) if _near(identity, other))
        _join_one(joins, identity, near, "is short for only one name, that of")


def _near(a: Identity, b: Identity) -> bool:
    """Whether `a` is seen with `b`. Among strangers' names, some name fits any short login."""
    colleagues = bool(a.organisation) and a.organisation == b.organisation
    return colleagues or None in a.places or not a.places.isdisjoint(b.places)


def _abbreviations(identity: Identity) -> set[str]:
    """The logins that are usually made from a name: aquill, adaquill, quillada, adaq..."""
    first, *rest = identity.words
    forms, reversed_forms = set(), set()
    for last in {"".join(rest), rest[-1]} if rest else ():
        forms.update(first[:n] + last for n in (1, 2, 3, 4, 5, len(first)))
        forms.add(first[0] + identity.initials + last)
        reversed_forms.update((last + first, last + first[0]))
        if first not in FIRST_NAMES:
            forms.add(first + last[0])
    return forms | reversed_forms | {form[:8] for form in forms if not first.startswith(form[:7])}


def _exact_keys(identity: Identity, common: frozenset[str]) -> list[str]:
    name = "".join(identity.words) if identity.full else identity.handle
    login = "".join(filter(str.isalnum, identity.login))
    names = [key for key in (name, login) if len(key) > 3 and key not in common]
    return [identity.address, identity.login and f"@{identity.login}", *names]


def _index(
    identities: Iterable[Identity], keys: Callable[[Identity], Iterable[Key]]
) -> dict[Key, list[Identity]]:
    found = defaultdict(list)
    for identity in identities:
        for key in keys(identity):
            if key:
                found[key].append(identity)
    return found


def _once_each(joins: Joins, index: dict[str, list[Identity]]) -> dict[str, list[Identity]]:
    """The index with only the first identity of each person under each key."""
    by_person = {key: _index(found, lambda i: [joins.head(i)]) for key, found in index.items()}
    return {key: [same[0] for same in people.values()] for key, people in by_person.items()}


def _find(index: dict[str, list[Identity]], keys: Iterable[str]) -> Iterator[Identity]:
    return (identity for key in keys for identity in index.get(key, ()))


def _join_one(joins: Joins, identity: Identity, found: Iterator[Identity], reason: str) -> None:
    """Join an identity to those found, if they are exactly one person."""
    first = next(found, None)
    if first and all(joins.head(other) is joins.head(first) for other in found):
        joins.join([first, identity], reason)
