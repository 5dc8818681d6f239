"""What a tag's name says: whose version it is, and where that stands in the order of versions."""

import re
from dataclasses import dataclass, field
from enum import IntEnum

import packaging.version
import semver

__all__ = ["Stage", "Version", "read_version", "words"]

# Where the numbers begin, the surest sign first. A package's name may hold digits of its own.
_NUMBERS = [
    re.compile(pattern)
    for pattern in (
        r"(?:(?<=@)|(?<=@v))\d+(\.\d+)*(?![^@]*@)(?!.*/)",
        r"\d+(\.\d+)+(?!.*/v?\d)",
        r"\d+(_\d+)+",
        r"(?<![a-uw-z\d])\d+(-\d+)*(?![a-z]{2})",
        r"\d+",
    )
]
_EPOCH = re.compile(r"\d{1,20}!(?=\d)")  # PEP 440's, as in 1!0.1
_FINAL = re.compile(r"([-._]?(final|release|ga|stable|lts|incubating|ee|ce))*")
_REVISION = re.compile(
    r"[a-z]|z[a-z]"  # 1.1.1a, 2024b
    r"|[-._]?(post|p|pl|patch|r|rev|u|update|sp|sr|fix|hotfix|security)[-._]?\d*"
    r"|[-_]\d+(\.\d+)*([-._]?(ubuntu|deb|el|fc)[\w.]*)?"  # a packager's
)
_PEP_440_PHASES = {"a": "alpha", "b": "beta", "rc": "rc"}


class Stage(IntEnum):
    """Where a version stands among those with the same numbers."""

    PRERELEASE = 0
    FINAL = 1
    REVISION = 2


@dataclass(frozen=True, order=True)
class Version:
    """Versions compare by their numbers, then by stage, and then by their suffixes as SemVer's."""

    release: packaging.version.Version
    stage: Stage
    label: semver.Version
    prefix: str = field(compare=False)  # all that stands before the numbers
    suffix: str = field(compare=False)  # all after them, but for build metadata
    build: str = field(compare=False)

    @property
    def numbers(self) -> tuple[int, ...]:
        return self.release.release


def read_version(tag: str) -> Version | None:
    """The version that a tag names, or None if it has no number."""
    epoch = _EPOCH.search(tag)
    tag = _EPOCH.sub("", tag, count=1)
    name = tag.lower()
    found = next(filter(None, (pattern.search(name) for pattern in _NUMBERS)), None)
    if found is None:
        return None
    numbers = ".".join(re.findall(r"\d{1,20}", found[0]))
    suffix, _, build = name[found.end() :].partition("+")
    if _FINAL.fullmatch(suffix):
        stage, label = Stage.FINAL, None
    elif _REVISION.fullmatch(suffix):
        stage, label = Stage.REVISION, _identifiers(suffix)
    else:
        stage, label = Stage.PRERELEASE, _pep_440_label(suffix) or _identifiers(suffix)
    return Version(
        packaging.version.Version(epoch[0] + numbers if epoch else numbers),
        stage,
        semver.Version(0, prerelease=label),
        prefix=tag[: found.start()],
        suffix=suffix,
        build=build,
    )


def words(name: str) -> list[str]:
    """The words of a name, in lower case, whatever parts them."""
    return re.findall(r"[^\W_]+", name.lower())


def _identifiers(suffix: str) -> str:
    """A suffix as SemVer's identifiers. Numbers stand apart, so that rc10 follows rc9."""
    return ".".join(re.findall(r"[a-z]+|\d{1,20}", suffix))


def _pep_440_label(suffix: str) -> str | None:
    """Identifiers that keep PEP 440's order, which has `.dev0` before `a1`."""
    if suffix.startswith("-"):
        return None
    try:
        version = packaging.version.Version(f"0{suffix}")
    except packaging.version.InvalidVersion:
        return None
    phase = f"{_PEP_440_PHASES[version.pre[0]]}.{version.pre[1]}" if version.pre else "0"
    # SemVer puts a number before any word.
    return f"{phase}.{'final' if version.dev is None else version.dev}"
