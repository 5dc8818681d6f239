"""Where a repository keeps its packages, and which of those folders a family of tags releases.

A home is a folder that has, or once had, a package's manifest or a changelog.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, takewhile

import polars as pl
from polars import col

from ....graph.packages import nearest_folder
from ....graph.paths import is_foreign, is_generated, is_product, is_test_data
from ....graph.table import BASE_NAME, among
from .tags import Family, Tag
from .versions import words

__all__ = ["IS_RELEASE_FILE", "Layout"]

_MANIFEST = r"""(?x)^(
    package\.json | (deno|jsr|composer)\.json | Cargo\.toml | go\.mod | pyproject\.toml
  | setup\.(py|cfg) | pom\.xml | build\.(gradle(\.kts)?|sbt) | pubspec\.yaml | Chart\.yaml
  | mix\.exs | Package\.swift | Project\.toml | DESCRIPTION | VERSION(\.txt)? | version\.txt
  | .+\.(gemspec|podspec|[cf]sproj|nuspec|cabal|opam)
  | (?i:change(log|s)|history|news|release[-_]?notes)\.(md|rst|txt|adoc) | CHANGE(LOG|S) | NEWS
)$"""
# A file that a release changes: a manifest or a changelog.
IS_RELEASE_FILE = BASE_NAME.str.contains(_MANIFEST)

_FOLDER = col("path").str.replace(r"/?[^/]*$", "")
_MOST_HOMES = 30  # a commit that touches more says nothing about any one of them
_RECENT_TAGS = 20

# Whether any of some tags holds any of some commits.
Holds = Callable[[list[Tag], Iterable[int]], bool]


class Layout:
    """`touches` has the `seq`, `file` and `path` of a repository's edits, and `tagged` the same for
    each tagged commit, a merge counting all that it brought."""

    def __init__(self, touches: pl.DataFrame, tagged: pl.DataFrame, holds: Holds) -> None:
        self.touches = touches
        self._holds = holds
        path = col("path")
        self._paths = touches.select("file", "path").unique().sort("path", "file")
        own = self._paths.filter(~is_test_data(path), ~is_foreign(path), ~is_generated(path))
        self._manifests = own.filter(IS_RELEASE_FILE).with_columns(folder=_FOLDER)
        self.homes = set(self._manifests["folder"]) - {""}
        self._folders = {
            above
            for folder in own.select(_FOLDER.unique())["path"]
            for above in _with_parents(folder)
        }
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for folder in sorted(self._folders):
            parts = folder.split("/")  # the home exporter/otlp answers to exporter-otlp too
            for start in range(0 if folder in self.homes else len(parts) - 1, len(parts)):
                self._by_name["".join(words("/".join(parts[start:])))].append(folder)
        inside = pl.Series("path", [f"{folder}/_" for folder in self._folders], dtype=pl.String)
        products = inside.to_frame().filter(is_product(path))["path"]
        self._products = {name.removesuffix("/_") for name in products}
        self._moves = self._moved_homes()
        self._commits: dict[str, list[list[int]]] = defaultdict(list)
        for folder, commits in touches.group_by(_FOLDER).agg(col("seq").unique()).rows():
            for above in _with_parents(folder):
                self._commits[above].append(commits)

        # For each tagged commit, the homes that it edits and those whose release files it edits.
        self._edited: dict[int, set[str]] = defaultdict(set)
        self._bumped: dict[int, set[str]] = defaultdict(set)
        for seq, name, is_release_file in tagged.select("seq", "path", bump=IS_RELEASE_FILE).rows():
            home = nearest_folder(name, self.homes)
            self._edited[seq].add(home)
            if is_release_file:
                self._bumped[seq].add(home)
        self._bumps = Counter(home for homes in self._bumped.values() for home in homes)

    def named_by(self, family: Family) -> set[str]:
        """The folders that bear a family's name."""
        name = family.name.strip("@")
        if "/" in name and name in self._folders and self._is_held(family.tags, name):
            return {name}
        for spelling in (name, name.rpartition("/")[2]):
            folders = self._by_name.get("".join(words(spelling)), [])
            if homes := self._likeliest(family, [f for f in folders if f in self.homes]):
                return homes
        folders = self._by_name.get("".join(words(name.rpartition("/")[2])), [])
        return self._likeliest(family, [f for f in folders if f.count("/") <= 1])

    def released_by(self, family: Family, taken: set[str]) -> set[str]:
        """The home of a family that no folder is named after, judged by its tagged commits.

        A home that is `taken` by another family needs more than a likeness of names.
        """
        parts = words(family.name)
        for start in range(1, len(parts)):  # `kit-parser` may live in crates/parser
            folders = self._by_name.get("".join(parts[start:]), [])
            homes = self._likeliest(family, [f for f in folders if f in self.homes])
            if homes and (not homes & taken or self._share(family.tags, homes) >= 0.5):
                return homes
        commits = {tag.seq for tag in family.tags if 0 < len(self._edited[tag.seq]) <= _MOST_HOMES}
        bumped = Counter(home for seq in commits for home in self._bumped[seq])
        edited = Counter(home for seq in commits for home in self._edited[seq])
        candidates = [home for home, count in bumped.items() if count >= len(commits) / 2] or [
            home for home, count in edited.items() if count >= max(2, 0.75 * len(commits))
        ]

        def fit(home: str) -> tuple[float, int]:
            either = len(commits) + self._bumps[home] - bumped[home]
            return bumped[home] / either, len(set(parts) & set(words(home)))

        best = max(map(fit, candidates), default=None)
        homes = {home for home in candidates if fit(home) == best} - {""}
        return homes if len(homes) == 1 else set()

    def usually_bumped(self, family: Family) -> set[str]:
        """The homes whose release files most of its recent releases edit, unless the top's are."""
        commits = [self._bumped[tag.seq] for tag in family.tags[-_RECENT_TAGS:]]
        counts = Counter(home for homes in commits for home in homes)
        homes = {home for home, count in counts.items() if count > len(commits) / 2}
        return set() if "" in homes else homes

    def last_tag_alone(self, family: Family, packages: list[Family]) -> Tag | None:
        """Its last tag that holds neither its folder nor another package's first release."""
        others = (other.tags[0].seq for other in packages if other is not family)
        early = list(
            takewhile(
                lambda tag: not any(self._is_held([tag], folder) for folder in family.folders),
                family.tags,
            )
        )
        return early[-1] if early and not self._holds(early, others) else None

    def bumped_by(self, tag: Tag) -> set[str]:
        return self._bumped[tag.seq]

    def with_moves(self, folders: set[str]) -> set[str]:
        """These folders, and those that they were moved from or to."""
        found, new = set(), folders
        while new:
            found |= new
            new = {other for folder in new for other in self._moves.get(folder, ())} - found
        return found

    def share_of_work(self, folders: Iterable[str]) -> float:
        """How much of the editing of the product is in these folders."""
        edits = self.touches.group_by("path").len().filter(is_product(col("path")))
        inside = pl.any_horizontal(col("path").str.starts_with(f"{name}/") for name in folders)
        return int(edits.filter(inside)["len"].sum()) / max(1, int(edits["len"].sum()))

    def _likeliest(self, family: Family, folders: list[str]) -> set[str]:
        """Of namesakes, the one that its releases edit, or else the product's nearest the top."""
        folders = [folder for folder in folders if self._is_held(family.tags, folder)]
        shares = {folder: self._share(family.tags, {folder}) for folder in folders}
        if any(shares.values()):
            return {folder for folder in folders if shares[folder] >= max(shares.values()) / 2}
        folders = [folder for folder in folders if folder in self._products or "/" not in folder]
        depth = min((folder.count("/") for folder in folders), default=0)
        return {folder for folder in folders if folder.count("/") == depth}

    def _is_held(self, tags: list[Tag], folder: str) -> bool:
        """A folder on another branch, such as that of a web site, is none that the tags ship."""
        return self._holds(tags, chain.from_iterable(self._commits[folder]))

    def _share(self, tags: list[Tag], homes: set[str]) -> float:
        return sum(not homes.isdisjoint(self._bumped[tag.seq]) for tag in tags) / len(tags)

    def _moved_homes(self) -> dict[str, set[str]]:
        """Git may pair two unrelated manifests as a rename, so other files must have moved too."""
        homes = self._manifests.filter(col("folder") != "").select("file", "folder").unique()
        pairs = homes.join(homes, on="file").filter(col("folder") != col("folder_right"))
        moved = self._paths.filter(col("file").is_duplicated(), ~among("file", pairs["file"]))
        files: dict[str, set[str]] = defaultdict(set)
        for file, path in moved.rows():
            files[nearest_folder(path, self.homes)].add(file)
        moves = defaultdict(set)
        for one, other in pairs["folder", "folder_right"].rows():
            if files[one] & files[other]:
                moves[one].add(other)
        return moves


def _with_parents(folder: str) -> Iterator[str]:
    """A folder and those above it."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
