"""Tickets, other commits, reviews and whatever else a pattern can find."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache

from ..config import Config
from .entity import Entity
from .reading import SEPARATOR, Reading
from .rules import pattern, rules

__all__ = ["find_references", "find_users_entities", "name_other_projects"]

_PROJECT = r"https?://[^/]+/([^/]+/[^/]+)/(?:-/)?(?:issues|pull|merge_requests)/\d+$"
_OWN = r"\#[1-9][0-9]{0,7}$"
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
    for rule in rules("references")["rule"]:
        for trigger in rule["at"].split():
            index[trigger].append(_Rule(**rule))
    return dict(index)


def find_references(reading: Reading) -> None:
    """Try each rule at the words and shapes that it names."""
    index, text = _rules_at(), reading.text
    for place in reading.find(index):
        start = reading.starts[place]
        for rule in index.get(reading.words[place], []) + index.get(reading.shapes[place], []):
            if reading.taken[start]:
                break
            match = pattern(rule.match).match(text, start)
            if match and _fits(rule, text, start):
                while match:
                    _record(reading, rule, match)
                    match = rule.more and pattern(rule.more).match(text, match.end())
    _keep_last_identity(reading)


def _fits(rule: _Rule, text: str, start: int) -> bool:
    if not (rule.first or rule.after or rule.unless):
        return True
    before = text[max(0, start - _LOOK_BACK) : start].rpartition(SEPARATOR)[2]
    return not (
        (rule.first and before.strip())
        or (rule.after and not pattern(rf"(?i:{rule.after})\Z").search(before))
        or (rule.unless and pattern(rf"(?i:{rule.unless})\Z").search(before))
    )


def _record(reading: Reading, rule: _Rule, match: re.Match[str]) -> None:
    groups = match.groupdict("")
    start, end = match.span("name" if "name" in groups else 0)
    if rule.kind is None:
        reading.take(start, end)
        return
    if reading.taken[start] and rule.kind != "subject":
        return
    name = " ".join(rule.name.format(match[0], **groups).split())
    entity = Entity(rule.kind, name.upper() if rule.upper else name, start, end, sure=rule.sure)
    entity.value = groups.get("value") or None
    if not reading.quoted[start]:
        entity.action, entity.role = rule.action, rule.role
    elif rule.role:
        entity.role = "mentioned"
    elif rule.action:
        return
    if rule.kind == "ticket" and _is_fixed(reading.text, match.start()):
        entity.action = "fixes"
    if rule.kind == "subject":  # it names things of its own, so its text stays free
        reading.entities.append(entity)
    else:
        reading.add(entity)


def _is_fixed(text: str, start: int) -> bool:
    return _follows(text, start, "fixes") and not _follows(text, start, "not-quite")


def _keep_last_identity(reading: Reading) -> None:
    """A commit has one Change-Id: as in Gerrit, the last."""
    ids = [e for e in reading.entities if e.kind == "change-id" and e.action == "is"]
    last = {reading.message_at(entity.start): entity for entity in ids}
    for entity in ids:
        if entity is not last[reading.message_at(entity.start)]:
            entity.sure, entity.action = False, None


def name_other_projects(text: str, entities: list[Entity]) -> None:
    """With no repository to ask, guess which issues' URLs lead to another project, and name it."""
    links = [
        (entity, link[1])
        for entity in entities
        if entity.name.startswith("#") and (link := pattern(_PROJECT).match(entity.value or ""))
    ]
    own = {project for entity, project in links if _follows(text, entity.start, "own-link")}
    several = len({project for _, project in links}) > 1
    numbers = (int(e.name[1:]) for e in entities if not e.value and pattern(_OWN).match(e.name))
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


def find_users_entities(reading: Reading, config: Config) -> None:
    """The user's trackers and kinds. They come first, so they overrule the built-in rules."""
    searches = [("ticket", f"{key}-", source) for key, source in config.trackers.items()]
    searches += [(kind, "", source) for kind, source in config.kinds.items()]
    for kind, prefix, source in searches:
        search = re.compile(source)
        messages = reading.text.split(SEPARATOR)
        for offset, message in zip(reading.message_starts, messages, strict=False):
            for match in search.finditer(message):
                name = next(filter(None, match.groups()), match[0])
                start, end = offset + match.start(), offset + match.end()
                if name and not reading.taken[start]:
                    fixed = kind == "ticket" and _is_fixed(reading.text, start)
                    reading.add(Entity(kind, prefix + name, start, end, "fixes" if fixed else None))
