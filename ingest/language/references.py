"""Tickets, other commits, reviews and whatever else a pattern can find."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from ...graph.model import Relation, Role
from ..model import BLAMED, OWN_IDENTITY, EntityKind
from .entity import Entity
from .rules import included, pattern, rules
from .tokens import SEPARATOR, Tokens

__all__ = ["find_references", "find_users_entities", "name_other_projects"]

_PROJECT = r"https?://[^/]+/([^/]+/.+?)/(?:-/)?(?:issues|pull|merge_requests)/\d+$"
# Bots link through these hosts, so that GitHub does not note their mention on the issue.
_REDIRECT = r"(?<=://)(?:github-redirect\.dependabot|redirect\.github|togithub)\.com/"
_BARE_NUMBER = r"\#[1-9][0-9]{0,7}$"
_REVERT_SUBJECT = r"(?i:^|[:\]][ ]?)(?i:revert|re-?land|re-?apply)"
_LOOK_BACK = 48  # characters that a rule's `after` and `unless` see


@dataclass(frozen=True)
class _Rule:
    """See the head of references.toml."""

    at: str
    match: str
    kind: str | None = None
    name: str = "{name}"
    action: str | None = None
    role: str | None = None
    after: str | None = None
    unless: str | None = None
    first: bool = False
    upper: bool = False
    sure: bool = True
    more: str | None = None


@cache
def _rules_at() -> dict[str, list[_Rule]]:
    index = defaultdict(list)
    for rule in [*rules("references")["rule"], *included("rule")]:
        for trigger in rule["at"].split():
            index[trigger].append(_Rule(**rule))
    return dict(index)


def find_references(tokens: Tokens) -> None:
    """Try each rule at the words and shapes that it names."""
    index, text = _rules_at(), tokens.text
    for place in tokens.find(index):
        start = tokens.starts[place]
        for rule in index.get(tokens.words[place], []) + index.get(tokens.shapes[place], []):
            if tokens.taken[start]:
                break
            # Such a rule may read to the end of the line, which is too slow to do at every word.
            if rule.first and not _context_allows(rule, text, start):
                continue
            match = pattern(rule.match).match(text, start)
            if match and _context_allows(rule, text, start):
                while match:
                    _record(tokens, rule, match)
                    match = rule.more and pattern(rule.more).match(text, match.end())
    _keep_last_change_id(tokens)
    _doubt_listed_reverts(tokens)


def _context_allows(rule: _Rule, text: str, start: int) -> bool:
    if not (rule.first or rule.after or rule.unless):
        return True
    before = text[max(0, start - _LOOK_BACK) : start].rpartition(SEPARATOR)[2]
    return not (
        (rule.first and before.strip())
        or (rule.after and not pattern(rf"(?i:{rule.after})\Z").search(before))
        or (rule.unless and pattern(rf"(?i:{rule.unless})\Z").search(before))
    )


def _record(tokens: Tokens, rule: _Rule, match: re.Match[str]) -> None:
    groups = match.groupdict("")
    start, end = match.span("name" if "name" in groups else 0)
    if rule.kind is None:
        tokens.take(start, end)
        return
    if tokens.taken[start] and rule.kind != EntityKind.SUBJECT:
        return
    name = " ".join(rule.name.format(match[0], **groups).split())
    entity = Entity(rule.kind, name.upper() if rule.upper else name, start, end, sure=rule.sure)
    entity.value = pattern(_REDIRECT).sub("github.com/", groups.get("value", "")) or None
    if not tokens.quoted[start]:
        entity.action, entity.role = rule.action, rule.role
    elif rule.role:
        entity.role = Role.MENTIONED
    elif rule.action:
        return
    if rule.kind == EntityKind.TICKET and _is_fixed(tokens.text, match.start()):
        entity.action = Relation.FIXES
    elif rule.kind == EntityKind.TICKET and _is_blamed(tokens.text, match.start()):
        entity.action = BLAMED
    if rule.kind == EntityKind.SUBJECT:  # later rules may find names inside it
        tokens.entities.append(entity)
    else:
        tokens.add(entity)


def _is_fixed(text: str, start: int) -> bool:
    return _follows(text, start, "fixes") and not _follows(text, start, "not-quite")


def _is_blamed(text: str, start: int) -> bool:
    before = text[max(0, start - _LOOK_BACK) : start].rpartition(SEPARATOR)[2]
    return _ends_with(before, "blames") and not _ends_with(before, "not-blamed")


def _keep_last_change_id(tokens: Tokens) -> None:
    """A commit has one Change-Id: as in Gerrit, the last."""
    ids = [
        e for e in tokens.entities if e.kind == EntityKind.CHANGE_ID and e.action == OWN_IDENTITY
    ]
    last = {tokens.message_at(entity.start): entity for entity in ids}
    for entity in ids:
        if entity is not last[tokens.message_at(entity.start)]:
            entity.sure, entity.action = False, None


def _doubt_listed_reverts(tokens: Tokens) -> None:
    """A squash lists the commits of its branch, which mostly revert one another."""
    for entity in tokens.entities:
        if entity.action in (Relation.REVERTS, Relation.RELANDS):
            start = tokens.message_starts[tokens.message_at(entity.start)]
            subject, _, body = tokens.text[start : entity.start].partition("\n")
            if "\n* " in body and not pattern(_REVERT_SUBJECT).search(subject):
                entity.sure = False


def name_other_projects(text: str, entities: list[Entity]) -> None:
    """Rename `#7` to `owner/repo#7` where its URL seems to lead to another project."""
    links = [
        (entity, link[1])
        for entity in entities
        if entity.name.startswith(("#", "!"))
        and (link := pattern(_PROJECT).match(entity.value or ""))
    ]
    own = {project for entity, project in links if _follows(text, entity.start, "own-link")}
    several = len({project for _, project in links}) > 1
    numbers = (
        int(e.name[1:]) for e in entities if not e.value and pattern(_BARE_NUMBER).match(e.name)
    )
    newest = max(numbers, default=0)
    for entity, project in links:
        # A project's issues are numbered in turn, so its own lie a little below the newest.
        remote = newest and not 0.15 < float(entity.name[1:]) / newest < 1.1
        if project not in own and (several or remote or _follows(text, entity.start, "other-link")):
            entity.name = project + entity.name


def _follows(text: str, start: int, rule: str) -> bool:
    return _ends_with(text[max(0, start - _LOOK_BACK) : start].rpartition("\n")[2], rule)


@lru_cache(maxsize=1 << 10)
def _ends_with(line: str, rule: str) -> bool:
    return bool(pattern(rules("references")[rule]).search(line.lower()))


def find_users_entities(
    tokens: Tokens, trackers: Mapping[str, str], kinds: Mapping[str, str]
) -> None:
    """The user's trackers and kinds. They come first, so they overrule the built-in rules."""
    searches: list[tuple[str, str, str]] = []  # the kind, the name's prefix and the pattern
    searches += [(EntityKind.TICKET, f"{key}-", source) for key, source in trackers.items()]
    searches += [(kind, "", source) for kind, source in kinds.items()]
    for kind, prefix, source in searches:
        search = re.compile(source)
        messages = tokens.text.split(SEPARATOR)
        for offset, message in zip(tokens.message_starts, messages, strict=False):
            for match in search.finditer(message):
                name = next(filter(None, match.groups()), match[0])
                start, end = offset + match.start(), offset + match.end()
                if name and not tokens.taken[start]:
                    fixed = kind == EntityKind.TICKET and _is_fixed(tokens.text, start)
                    action = Relation.FIXES if fixed else None
                    tokens.add(Entity(kind, prefix + name, start, end, action))
