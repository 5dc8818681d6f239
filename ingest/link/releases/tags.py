"""A repository's tags, and the families that their names put them in."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from .versions import Version, words

__all__ = [
    "RELEASE_WORDS",
    "Family",
    "Tag",
    "families_by_name",
    "package_name",
    "with_packages_first",
]

# Words before a version that name no package.
RELEASE_WORDS = frozenset(
    {"v", "r", "ver", "version", "versions", "rel", "release", "releases", "tag", "tags", "stable"}
)
_RELEASE_WORD = "|".join(sorted({*RELEASE_WORDS, "hotfix"}))
_ENDING = re.compile(rf"(?i)((^|[-_./@])({_RELEASE_WORD}))*[-_./@]*$")
_MOST = 0.75
_FIRST_YEAR = 1970
_PACKAGE_LAST = re.compile(r"(?P<version>v?\d+(\.\d+)+)[-_@/+](?P<package>[A-Za-z][\w.-]*)")
_BEGINNING = re.compile(r"(?i)^(rel|releases?|tags?)/")


@dataclass(frozen=True, eq=False)
class Tag:
    """A tag that names a version. `time` is in seconds, and never before that of an ancestor."""

    id: str
    name: str
    seq: int
    time: int
    version: Version


@dataclass(eq=False)
class Family:
    """The tags of one package, oldest first. `name` is empty if they name none, as `v1.2` does."""

    name: str
    tags: list[Tag]
    folders: set[str] = field(default_factory=set)
    main: bool = False  # it is the repository's own product
    root: bool = False  # it ships all that no other family does
    bundled: set[str] = field(default_factory=set)  # other families' folders that it ships too
    borrowed: list[Tag] = field(default_factory=list)  # the root's tags that released it too
    own_history: Tag | None = None  # its last tag from when it had a repository to itself

    def absorb(self, other: "Family") -> None:
        """Take in an earlier or later name of the same package, and go by the latest."""
        if other.name and other.tags[-1].time > self.tags[-1].time:
            self.name = other.name
        self.tags = sorted(self.tags + other.tags, key=lambda tag: (tag.time, tag.seq))
        self.folders |= other.folders

    def spans(self, tag: Tag) -> bool:
        """Whether a tag is from the time in which this family was in use."""
        return self.tags[0].time <= tag.time <= self.tags[-1].time

    def precedes(self, other: "Family") -> bool:
        """Whether it gave way to the other. A few maintenance releases may have come later."""
        earlier = sum(tag.time < other.tags[0].time for tag in self.tags)
        return earlier >= _MOST * len(self.tags)

    def abandoned_dates(self) -> set[Tag]:
        """The tags that are numbered by date, if a new line of small numbers followed them."""
        dated = [tag for tag in self.tags if tag.version.numbers[0] >= _FIRST_YEAR]
        if not dated:
            return set()
        small = [tag for tag in self.tags if tag.version.numbers[0] < _FIRST_YEAR]
        before = [tag.version.numbers[:2] for tag in small if tag.time < dated[-1].time]
        after = [tag.version.numbers[:2] for tag in small if tag.time >= dated[-1].time]
        return set(dated) if max(after, default=()) > max(before, default=()) else set()

    def continues(self, other: "Family") -> bool:
        """Whether its versions take their places, in number and in time, among the other's."""

        def fits(tag: Tag) -> bool:
            before = bisect_right(other.tags, tag.time, key=lambda tag: tag.time)
            after = bisect_left(other.tags, tag.time, key=lambda tag: tag.time)
            rises = before == 0 or other.tags[before - 1].version < tag.version
            return rises and (after == len(other.tags) or tag.version < other.tags[after].version)

        return sum(map(fits, self.tags)) >= _MOST * len(self.tags)


def families_by_name(tags: Iterable[Tag]) -> list[Family]:
    """Tags that differ only in case, separators and words such as `v` are of one family."""
    groups: dict[tuple[str, ...], list[Tag]] = defaultdict(list)
    for tag in tags:
        groups[tuple(words(package_name(tag)))].append(tag)
    return [Family(package_name(group[-1]) if key else "", group) for key, group in groups.items()]


def with_packages_first(names: list[str], folders: set[str]) -> list[str]:
    """The tags' names, with `v1.2-wick` as `wick@v1.2` if several packages' `folders` end tags."""
    parts = [_PACKAGE_LAST.fullmatch(name) for name in names]
    packages = {found["package"] for found in parts if found} & folders
    if len(packages) < 2:
        return names
    return [
        f"{found['package']}@{found['version']}" if found and found["package"] in packages else name
        for name, found in zip(names, parts, strict=True)
    ]


def package_name(tag: Tag) -> str:
    """The package that a tag names, or "" if it names none."""
    prefix = tag.version.prefix
    if prefix.endswith(("@", "@v")):
        return prefix.rpartition("@")[0]
    return _BEGINNING.sub("", _ENDING.sub("", prefix, count=1))
