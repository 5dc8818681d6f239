"""Which families of tags are one package, and which folders each package ships."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import polars as pl
from polars import col

from ....graph.packages import nearest_folder
from ....graph.paths import is_generated
from .layout import IS_RELEASE_FILE, Layout
from .tags import Family, Tag, package_name
from .versions import words

__all__ = ["Sorting", "find_packages"]

# A name of these words alone is a kind of build, and no package, unless a folder bears it.
_TRIAL_WORDS = {
    "alpha", "beta", "rc", "pre", "preview", "prerelease", "dev", "nightly", "snapshot", "canary",
    "candidate", "next", "weekly", "daily",
}  # fmt: skip
_MARKER_WORDS = {"test", "before", "after", "backup", "wip", "tmp", "archive"}
# What packagers tag, as in debian/1.2-1 and upstream/1.2.
_PACKAGING = re.compile(
    r"(?i)((archive|pkg)/)?(debian|ubuntu|upstream|import|applied|fedora|centos|rhel|(open)?suse"
    r"|alpine|deb|rpm|ppa|packaging)/(\w+/)?\d"
)
_DORMANT_TAGS, _DORMANT_SECONDS = 5, 2 * 365 * 86400


@dataclass(frozen=True)
class Sorting:
    """A repository's packages, with the tags that their prefix makes trials or mere markers."""

    packages: list[Family]
    trials: set[Tag]
    markers: set[Tag]


def find_packages(families: list[Family], repository: str, layout: Layout) -> Sorting:
    """`families` are by name, and are changed. `repository` is the repository's name."""
    named = [family for family in families if family.name]
    for family in named:
        family.folders = layout.named_by(family)
    markers = [family for family in named if _only_marks(family, layout) or _is_packaging(family)]
    trials = [family for family in named if _is_trial(family) and family not in markers]
    if len(markers) + len(trials) < len(families):
        families = [family for family in families if family not in {*markers, *trials}]
    else:
        markers = [family for family in markers if trials]
        families = trials or families

    taken = {folder for family in families for folder in family.folders}
    own = [family for family in families if words(family.name) in ([], words(repository))]
    for family in families:
        if family in own:  # src/lantern is where Lantern's code is, and not all that it ships
            family.folders &= layout.homes
        elif not family.folders:
            family.folders = layout.released_by(family, taken)
    others = _join_renamed([family for family in families if family not in own], layout)
    main = _main_package(own, others, layout)
    if main is not None:
        for family in trials:
            if family is not main and family not in families:
                main.tags = sorted(main.tags + family.tags, key=lambda tag: (tag.time, tag.seq))
        if main.root and any(family.folders for family in others):
            _share_with_root(main, others, layout)
    packages = [main, *others] if main else others
    for family in packages:
        if family.folders and not family.root:
            family.own_history = layout.last_tag_alone(family, packages)
    return Sorting(
        packages,
        trials={tag for family in trials for tag in family.tags},
        markers={tag for family in markers for tag in family.tags},
    )


def _is_trial(family: Family) -> bool:
    return set(words(family.name)) <= _TRIAL_WORDS and not family.folders and not _is_npm(family)


def _only_marks(family: Family, layout: Layout) -> bool:
    """`kit-test-0921` and `before-2.0` mark a place, but `test-utils-2.0` is a package's."""
    name = set(words(family.name))
    if not name & _MARKER_WORDS or family.folders & layout.homes or _is_npm(family):
        return False
    if name <= _MARKER_WORDS:
        return not family.folders or not _is_dotted(family)
    return not _is_dotted(family)


def _is_packaging(family: Family) -> bool:
    return all(_PACKAGING.match(tag.name) for tag in family.tags)


def _is_npm(family: Family) -> bool:
    return "@" in family.tags[0].name


def _is_dotted(family: Family) -> bool:
    return any(f"{tag.version.prefix}{tag.version.numbers[0]}." in tag.name for tag in family.tags)


def _join_renamed(families: list[Family], layout: Layout) -> list[Family]:
    """Join the families that released one folder in turn, wherever it was moved."""
    taken = {folder for family in families for folder in family.folders}
    packages: list[Family] = []
    by_folder: dict[str, Family] = {}
    for family in sorted(families, key=lambda family: family.tags[0].time):
        folders = layout.with_moves(family.folders)
        earlier = (by_folder[folder] for folder in sorted(folders) if folder in by_folder)
        family.folders |= folders - taken
        package = next((other for other in earlier if _same_package(other, family)), family)
        if package is family:
            packages.append(family)
        else:
            package.absorb(family)
        by_folder |= dict.fromkeys(family.folders, package)
    return packages


def _same_package(earlier: Family, later: Family) -> bool:
    """Whether the later took over, or is a slip in spelling the earlier's name."""
    return earlier.precedes(later) or (len(later.tags) == 1 and len(earlier.tags) > 3)


def _main_package(own: list[Family], others: list[Family], layout: Layout) -> Family | None:
    """The repository's own product under all of its names, which leave `others`."""
    main = own[0] if own else _dominant(others, layout)
    if main is None:
        return None
    if not own:
        others.remove(main)
        main.folders = set()
    unnamed = any(not family.name for family in own)
    for family in own[1:]:
        main.absorb(family)
    if unnamed and not main.folders:
        main.folders = layout.usually_bumped(main)
    # A few stray tags can hide a succession, so each name is also set against the commonest.
    commonest = replace(main)
    for family in sorted(others, key=lambda family: -len(family.tags)):
        if any(_is_other_name(family, known, layout) for known in (main, commonest)):
            commonest = max(commonest, family, key=lambda known: len(known.tags))
            others.remove(family)
            family.folders &= layout.homes
            main.absorb(family)
    taken = {folder for family in others for folder in family.folders}
    main.folders = layout.with_moves(main.folders) - taken
    main.main, main.root = True, unnamed or not main.folders
    return main


def _dominant(families: list[Family], layout: Layout) -> Family | None:
    """The family that is the whole project's, where no tag's name says so."""
    placed = [family for family in families if family.folders]
    if len(placed) == 1 and not placed[0].folders & layout.homes:
        placed = []  # one folder that merely has a family's name makes no monorepo
    unplaced = [family for family in families if family not in placed]
    if not unplaced:
        return None
    largest = max(unplaced, key=lambda family: (len(family.tags), family.tags[-1].time))
    rivals = [
        family
        for family in unplaced
        if family is not largest and not (family.precedes(largest) or family.continues(largest))
    ]
    outnumbers = len(largest.tags) > 2 * sum(len(family.tags) for family in rivals)
    if outnumbers and all(len(largest.tags) >= len(family.tags) for family in placed):
        return largest
    return None


def _is_other_name(family: Family, main: Family, layout: Layout) -> bool:
    """Whether a family is what the main one was called before, or is called now."""
    continues = family.continues(main)
    if not (continues or family.precedes(main)):
        return False
    if not family.folders:
        return True
    if family.folders & layout.homes:
        return bool(main.folders) and main.folders <= family.folders
    if not continues or _is_npm(family):
        return False
    # A plain folder of its name, such as lib/wick, is where one package usually has its code.
    return family.precedes(main) or layout.share_of_work(family.folders) > 0.75


def _share_with_root(root: Family, others: list[Family], layout: Layout) -> None:
    """Find the other packages that the root's releases ship too, for a time or always."""
    owners = {folder: family for family in others for folder in family.folders}
    unnamed = [tag for tag in root.tags if not package_name(tag)]
    in_lockstep = [tag for tag in unnamed if len(layout.bumped_by(tag)) > 1]
    for tag in in_lockstep if len(in_lockstep) >= len(unnamed) / 3 else []:
        for family in {owners[home] for home in layout.bumped_by(tag) if home in owners}:
            if not family.spans(tag):
                family.borrowed.append(tag)
    if root.folders:
        return
    root.bundled = {f for family in _built_in(root, owners, layout) for f in family.folders}
    for family in others:  # a plain folder that was once tagged apart went back to the root
        if family.folders and not family.folders & layout.homes:
            end = family.tags[-1].time
            later = [tag for tag in root.tags if tag.time > end]
            if len(later) >= _DORMANT_TAGS and later[-1].time - end > _DORMANT_SECONDS:
                family.borrowed += later


def _built_in(root: Family, owners: dict[str, Family], layout: Layout) -> list[Family]:
    """The packages for which work on them alone is entered in the top's changelog or manifest."""
    touches = layout.touches.filter(~is_generated(col("path")))
    folders = {path: nearest_folder(path, owners) for path in touches["path"].unique()}
    at_top = IS_RELEASE_FILE & ~col("path").str.contains("/")
    folder = col("path").replace_strict(folders, return_dtype=pl.String)
    commits = touches.group_by("seq").agg(
        entered=at_top.any(), folders=folder.filter(~at_top).unique()
    )
    released = {tag.seq for family in {root, *owners.values()} for tag in family.tags}
    counts: dict[Family, Counter[bool]] = defaultdict(Counter)
    for seq, entered, [name] in commits.filter(col("folders").list.len() == 1).rows():
        if name and seq not in released:
            counts[owners[name]][entered] += 1
    return [
        family for family, count in counts.items() if count[True] >= max(2, 0.05 * count.total())
    ]
