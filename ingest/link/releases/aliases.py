"""Among one package's tags, those that only repeat a release, and those that only precede one."""

import re
from bisect import bisect_left
from collections.abc import Callable

from .tags import Tag
from .versions import Stage, Version

__all__ = ["aliases", "prereleases"]

_TWIN_SECONDS = 3 * 86400

# Whether the first tag's commit is the second's, or descends from it.
Reaches = Callable[[Tag, Tag], bool]


def prereleases(tags: list[Tag]) -> set[Tag]:
    """The tags whose suffix marks a pre-release.

    `1.2-1` is usually a packager's revision of `1.2`. It is a pre-release if `1.2` came later. In
    a project that has such pre-releases, so is one that is higher than every final release.
    """
    finals = {tag.version.release: tag for tag in tags if tag.version.stage == Stage.FINAL}
    numbered = [tag for tag in tags if re.fullmatch(r"-\d+", tag.version.suffix)]
    candidates = {
        tag
        for tag in numbered
        if tag.version.release in finals and finals[tag.version.release].time >= tag.time
    }
    if candidates:
        highest = max(finals)
        candidates |= {tag for tag in numbered if tag.version.release > highest}
    return candidates | {tag for tag in tags if tag.version.stage == Stage.PRERELEASE}


def aliases(tags: list[Tag], reaches: Reaches) -> set[Tag]:
    """`tags` are oldest first."""
    found = _module_twins(tags, reaches)
    for epoch in {tag.version.release.epoch for tag in tags}:
        found |= _moving([tag for tag in tags if tag.version.release.epoch == epoch])
    return found


def _moving(tags: list[Tag]) -> set[Tag]:
    """`v1` and `v1.1` move with a line of releases if they are no older than one of that line."""
    began: dict[tuple[int, ...], tuple[int, int]] = {}
    for tag in reversed(tags):
        numbers = tag.version.numbers
        longest = len(numbers) - 1
        for length in range(1, 1 + (longest if _is_final(tag.version) else min(longest, 1))):
            began[numbers[:length]] = (tag.time, tag.seq)
    return {
        tag
        for tag in tags
        if _is_final(tag.version)
        and tag.version.numbers in began
        and began[tag.version.numbers] <= (tag.time, tag.seq)
    }


def _is_final(version: Version) -> bool:
    return version.stage == Stage.FINAL


def _module_twins(tags: list[Tag], reaches: Reaches) -> set[Tag]:
    """Go gives a module's path a suffix from v2 on, so some projects tag each release as v0 too."""
    real = [tag for tag in tags if tag.version.numbers[0] >= 2]
    times = [tag.time for tag in real]

    def has_twin(tag: Tag) -> bool:
        start, end = (bisect_left(times, tag.time + gap) for gap in (-_TWIN_SECONDS, _TWIN_SECONDS))
        return any(
            other.version.numbers[2:] == tag.version.numbers[2:]
            and (reaches(tag, other) or reaches(other, tag))
            for other in real[start:end]
        )

    return {tag for tag in tags if re.search(r"(^|/)v0\.\d+\.\d", tag.name) and has_twin(tag)}
