"""The packages that each commit is part of."""

import polars as pl
from polars import col

from ....graph.ancestry import Ancestry
from ....graph.packages import nearest_folder
from ....graph.paths import is_build, is_product
from ....graph.schema import Touches
from ....graph.table import Id, Table, among
from ..commits.history import LinkedHistory
from ..stages import GroupedCommits
from .refs import LinkedRefs
from .tags import Family

__all__ = ["Contents", "link_contents"]

# Which of a change's packages speaks for it: the main one, any other, one that only bundles it.
_MAIN, _OTHER, _BUNDLING = 0, 1, 2


class Contents(Table):
    """The packages of each commit in a repository that has tags, or null if none can be told."""

    DECLARED = {"seq": pl.Int32, "package": Id, "rank": pl.Int8}


def link_contents(
    history: LinkedHistory, commits: GroupedCommits, touches: Touches, linked: LinkedRefs
) -> Contents:
    parts: list[pl.DataFrame] = [Contents.empty()]
    for (repository,), packages in linked.packages.group_by("repository", maintain_order=True):
        families = {id: linked.families[id] for id in packages["id"]}
        own = commits.select("id", "seq", "files", "merge")
        own = own.filter(among("id", history.origins.filter(repository=repository)["commit"]))
        root = next((id for id, family in families.items() if family.root), None)
        package = pl.lit(root, Id)
        if any(family.folders for family in families.values() if not family.root):
            early = _by_own_history(families, history.ancestry)
            edits = touches.filter(among("seq", own["seq"]), ~among("seq", early["seq"]))
            found = pl.concat([early, _by_files(edits, families, root)])
            merges = found.with_columns(seq=history.merged_by.gather(found["seq"]))
            found = pl.concat([found, merges.drop_nulls("seq")])
            own = own.filter(~among("seq", found["seq"]))
            parts.append(found)
            package = pl.when(col("files").is_not_null() | col("merge")).then(package)
        parts.append(Contents.of(own.with_columns(package=package, rank=_MAIN)))
    return Contents.of(pl.concat(parts))


def _by_own_history(families: dict[str, Family], ancestry: Ancestry) -> Contents:
    """The commits from before a package was moved into its folder, or merged in from elsewhere."""
    last = {id: family.own_history.seq for id, family in families.items() if family.own_history}
    ids, held = list(last), ancestry.reached_by(last.values())
    return Contents.of_rows(
        (seq, ids[tips.bit_length() - 1], _OTHER) for seq, tips in enumerate(held) if tips
    )


def _by_files(touches: pl.DataFrame, families: dict[str, Family], root: str | None) -> Contents:
    """A file in no package's folder is the root's. Beside work on a package it counts only if it is
    the root's own code, since that work also brings its documents, tests and lock files."""
    owners = [
        (folder, id, _MAIN if family.main else _OTHER)
        for id, family in families.items()
        for folder in family.folders
    ]
    root_folders = families[root].folders if root else set()
    owners += [(folder, root, _BUNDLING) for folder in families[root].bundled] if root else []
    folders = {folder for folder, _, _ in owners}
    # Where the root lives in packages/core, packages/other is a package that has no tags.
    shelves = {folder.rpartition("/")[0] for folder in root_folders} - {""}

    paths = touches.select(col("path").unique())
    # Go leaves a nested module out of the release of the one around it.
    modules = {path.removesuffix("/go.mod") for path in paths["path"] if path.endswith("/go.mod")}

    def nearest(among_folders: set[str]) -> pl.Expr:
        found = [nearest_folder(path, among_folders) for path in paths["path"]]
        return pl.lit(pl.Series(found, dtype=pl.String))

    paths = paths.with_columns(
        folder=nearest(folders),
        untagged=nearest(shelves | modules) != "",
        code=is_product(col("path")) & ~is_build(col("path")),
    )
    edits = touches.select("seq", "path").join(paths, on="path")
    schema = {"folder": pl.String, "package": Id, "rank": pl.Int8}
    inside = edits.select("seq", "folder").unique()
    inside = inside.join(pl.DataFrame(owners, schema=schema, orient="row"), on="folder")
    loose = edits.filter(folder="")
    alone = ~among("seq", inside["seq"])
    roots_code = col("code") & ~col("untagged") & pl.lit(bool(root and not root_folders))
    loose = loose.filter(alone | roots_code).group_by("seq")
    loose = loose.agg(untagged=col("untagged").any() & ~roots_code.any())
    loose = loose.with_columns(package=pl.when(~col("untagged")).then(pl.lit(root, Id)), rank=_MAIN)
    return Contents.of(pl.concat([Contents.of(inside), Contents.of(loose)]))
