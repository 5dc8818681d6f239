"""Which branches are release branches, and not those of features or bots."""

import re
from collections.abc import Iterable, Mapping, Sequence

from .tags import RELEASE_WORDS
from .versions import words

__all__ = ["release_branches"]

_LINE_WORDS = {"stable", "oldstable", "maint", "maintenance", "lts", "support", "release"}
_OTHER_WORDS = RELEASE_WORDS | {"branch", "branches", "series", "fixes", "upstream", "origin"}
_NUMBERS = re.compile(r"(?<![a-uw-z\d])\d+([._-]\d+)*([._-]?[xy](?![a-z]))*")
_NAMED_SERIES = re.compile(r"(stable|maint|maintenance|lts|release|releases)/[a-z]+")


def release_branches(
    branches: Mapping[str, int],
    main_lines: int,
    releases: Iterable[tuple[int, int]],
    packages: Iterable[str],
) -> set[str]:
    """The branches that are named as release branches are, or that alone account for a release.

    `branches` has each one's commit, and bit n of a set stands for the nth. `main_lines` is such a
    set, and `releases` has each one's commit with the set of branches that hold it.
    """
    known = {word for name in packages for word in words(name)}
    names: Sequence[str] = list(branches)
    found = {name for name in names if _is_named_so(name.lower(), known)}
    accounted = main_lines | sum(1 << bit for bit, name in enumerate(names) if name in found)
    for seq, holders in releases:
        if holders and not holders & accounted:
            holding = [name for bit, name in enumerate(names) if holders >> bit & 1]
            at_tip = [name for name in holding if branches[name] == seq]
            found.update(holding if len(holding) == 1 else at_tip)
    return found


def _is_named_so(name: str, packages: set[str]) -> bool:
    """`8.2.x`, `release/3.0`, `REL_16_STABLE`, `v6` and `maint` are; `KIT-1234` is not."""
    name = re.sub(r"^(rel|release|stable|maint)(?=\d)", r"\1-", name)
    versions = [match[0] for match in _NUMBERS.finditer(name)]
    rest = set(words(_NUMBERS.sub(" ", name)))
    if not versions:
        return bool(rest and rest <= _LINE_WORDS or _NAMED_SERIES.fullmatch(name))
    if len(versions) > 1 or not rest <= _LINE_WORDS | _OTHER_WORDS | packages:
        return False
    return not versions[0].isdigit() or bool(rest - packages) and len(versions[0]) <= 3
