"""Reading commits and trees into tables."""

from collections.abc import Sequence
from contextlib import suppress

import polars as pl

from ....graph.errors import CommitkgError
from ...schema import Likeness, OwnerFiles, Records, Tree
from .blobs import read_blobs
from .command import Git, GitError, lines
from .patches import to_strings, unquoted

__all__ = ["read_commits", "read_likeness", "read_owner_files", "read_tree"]

MAX_MESSAGE_MIB = 16

_YEARS_1000_TO_9999 = (-30_610_224_000, 253_402_300_799)
_FIELDS = {
    "sha": "%H", "parents": "%P", "author_name": "%an", "author_email": "%ae", "authored": "%at",
    "committer_name": "%cn", "committer_email": "%ce", "committed": "%ct", "subject": "%s",
    "message": "%B",
}  # fmt: skip


def read_commits(git: Git, shas: Sequence[str]) -> Records:
    """The headers and messages of some commits."""
    layout = "".join(f"%x00{code}" for code in _FIELDS.values()) + "%x00"
    # Without the list of shallow commits, git shows their true parents.
    output = git.run(
        "--shallow-file", "", "rev-list", "--no-walk=unsorted", "--stdin", "--encoding=UTF-8",
        f"--format={layout}", stdin=lines(shas),
    )  # fmt: skip
    cells = to_strings("cells", output.split(b"\0")[1:])
    step = len(_FIELDS) + 1
    rows = pl.DataFrame({name: cells.gather_every(step, n) for n, name in enumerate(_FIELDS)})
    for sha in rows.filter(pl.col("message").str.len_bytes() > MAX_MESSAGE_MIB << 20)["sha"]:
        raise CommitkgError(
            f"The message of commit {sha[:10]} is over the limit of {MAX_MESSAGE_MIB} MiB. "
            "Use --rev to read a history without it."
        )
    if len(unread := rows.filter((pl.col("authored") == "") | (pl.col("committed") == ""))["sha"]):
        rows = rows.update(_read_headers(git, unread), on="sha")
    seconds = pl.col("authored", "committed").cast(pl.Int64, strict=False)
    rows = rows.with_columns(
        pl.col("^.*_(name|email)$").replace("", None),
        pl.when(seconds.is_between(*_YEARS_1000_TO_9999)).then(seconds).name.keep(),
        key="sha",
        parents=pl.col("parents").str.extract_all(r"\w+"),
        message=pl.col("message").str.replace_all("\r\n", "\n", literal=True).str.strip_chars_end(),
    )
    return Records.of(rows)


def _read_headers(git: Git, shas: pl.Series) -> pl.DataFrame:
    """Read what git leaves blank: dates before 1970 or with no zone, and names with no address."""
    objects = to_strings("object", [data or b"" for data in read_blobs(git, shas.to_list())])
    header = objects.str.splitn("\n\n", 2).struct[0]
    columns = {"sha": shas}
    for role, date in (("author", "authored"), ("committer", "committed")):
        line = header.str.extract(rf"\n{role} (.*)")
        columns[date] = line.str.extract(r"(?:> *|^[^<>]*? )(-?\d+)(?: +\S+)? *$")
        columns[f"{role}_name"] = line.str.extract(r"^([^<>]*?)(?: -?\d+(?: +\S+)?)?$")
    return pl.DataFrame(columns)


def read_tree(git: Git, tree: str) -> Tree:
    """The files that a commit or tree holds, less the folders whose object is missing."""
    with suppress(GitError):
        return Tree.of(_list_tree(git, "-r", tree))
    try:
        entries, folders = _list_tree(git, tree), _list_tree(git, "-d", tree)
    except GitError:
        return Tree.empty()
    parts = [
        read_tree(git, folder).with_columns(path=pl.lit(f"{path}/") + pl.col("path"))
        for path, folder in folders.iter_rows()
    ]
    return Tree.of(pl.concat([entries.join(folders, on="path", how="anti"), *parts]).sort("path"))


def _list_tree(git: Git, *args: str) -> pl.DataFrame:
    rows = to_strings("row", git.run("ls-tree", "--full-tree", *args).splitlines())
    return rows.to_frame().select(
        path=unquoted(pl.col("row").str.extract(r"\t(.*)")),
        blob=pl.col("row").str.extract(r" (\w+)\t"),
    )


def read_owner_files(git: Git, tree: Tree) -> OwnerFiles:
    """The CODEOWNERS files among these."""
    files = tree.filter(pl.col("path").is_in(OwnerFiles.PATHS))
    blobs = read_blobs(git, files["blob"].to_list()) if files.height else []
    return OwnerFiles.of(files.with_columns(to_strings("text", [blob or b"" for blob in blobs])))


def read_likeness(git: Git, pairs: Sequence[str]) -> Likeness:
    """For each key `blob blob`, the share of lines in common; null if one cannot be read."""
    blobs = read_blobs(git, [blob for pair in pairs for blob in pair.split()])
    shares = [_likeness(one, other) for one, other in zip(blobs, blobs, strict=True)]
    return Likeness.of_rows(zip(pairs, shares, strict=True))


def _likeness(one: bytes | None, other: bytes | None) -> float | None:
    if one is None or other is None or b"\0" in one or b"\0" in other:
        return None
    ones, others = (
        set(text.translate(None, b" \t\r").split(b"\n")) - {b""} for text in (one, other)
    )
    if not ones or not others:
        return None
    return 2 * len(ones & others) / (len(ones) + len(others))
