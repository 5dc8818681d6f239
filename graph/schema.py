"""The tables of a snapshot.

A node's id is its IRI less `urn:commitkg:`, such as `commit/<sha>` or `flag/USE_CACHE`. Columns
of type `Id` hold one. What a source does not say is null.
"""

from urllib.parse import quote

import polars as pl
from polars import Boolean, Int32, String

__all__ = ["BASE_NAME", "REVIEWS", "TABLES", "Tables", "Time", "conform", "empty", "node_ids"]

BASE_NAME = pl.col("path").str.split("/").list.last()
REVIEWS = ["reviewed-by", "reviewed", "reviewer", "reviewers", "approved-by", "acked-by"]  # roles

Id = String
Time = pl.Datetime("ms", "UTC")
Columns = dict[str, pl.DataType | type[pl.DataType]]
Tables = dict[str, pl.DataFrame]

TABLES: dict[str, Columns] = {
    # Every node. `kind` is commit, change, person, file, flag, api, ticket, release, branch,
    # repository, source (a text), filename (a name that fits no one file), review, changelist,
    # test, hardware or a user's own kind.
    # `weight` is the number of commits that involve it.
    "nodes": {"id": Id, "kind": String, "label": String, "weight": Int32},
    # How many changes a person wrote, or a file, ticket, flag or API had, among ranked commits.
    "tallies": {"id": Id, "changes": Int32},
    # Commits that are referred to, but that no source holds. They are not nodes.
    "absent": {"id": Id, "label": String},
    # Repositories and texts. `url` is the forge's page; `notes` say what the source lacks.
    "sources": {
        "id": Id, "name": String, "format": String, "url": String, "commits": Int32,
        "notes": pl.List(String),
    },
    # Oldest first and parents before children, so a row's number is its `seq`.
    "commits": {
        "id": Id, "seq": Int32, "repository": Id, "sha": String, "subject": String,
        "title": String,  # what to show: the subject, or the line that best stands in for it
        "date": Time, "committed": Time, "author": Id, "committer": Id,
        "recorded_author": String,  # `Name <address>` as the header has it
        "change": Id,
        "change_key": String,  # what joined it to its change: change-id, cherry-pick, patch...
        "change_id": String, "changelist": String,
        "kind": String,  # fix, feature, performance, revert, version-bump...
        "merge": Boolean,
        "main": Boolean,  # the main line reaches it; null if only a text has it
        "noise": String,  # version-bump or bulk
        # Counts in rankings: no merge, no noise, no port. Only a change in parts has several.
        "ranked": Boolean,
        "release": Id,  # the first release that holds this very commit
        "files": Int32, "added": Int32, "deleted": Int32,
    },
    "messages": {"commit": Id, "message": String},
    # Every source that holds a commit, and the repository to which it belongs there.
    "origins": {"commit": Id, "source": Id, "repository": Id},
    # `parent_seq` is null where the parent is not in the graph.
    "parents": {"commit": Id, "parent": Id, "seq": Int32, "parent_seq": Int32},
    # `release` is the first to hold any of the change's commits.
    "changes": {"id": Id, "subject": String, "release": Id},
    # `relation` is reverts, relands, cherry-picks or fixes; `key` is what identified the target.
    "links": {"commit": Id, "relation": String, "target": Id, "key": String},
    # Releases (tags) and branches, oldest first. `main` marks the main line; `seq` is the tip's.
    "refs": {
        "id": Id, "repository": Id, "kind": String, "name": String, "commit": Id, "seq": Int32,
        "date": Time, "main": Boolean, "prerelease": Boolean,
        "ships": Boolean,  # a release, and not a tag that only marks a place
    },
    # `path` is the latest. `exists` is null if only a text names the file.
    "files": {"id": Id, "repository": Id, "path": String, "exists": Boolean},
    # A file's other names. `kind` is former or depot.
    "paths": {"file": Id, "path": String, "kind": String},
    # Renames, those inside merges included.
    "moves": {"commit": Id, "file": Id, "old_path": String, "path": String},
    # In commit order; none for merges. `status` is A, M, D or R; `path` is as of that commit.
    "touches": {
        "commit": Id, "seq": Int32, "file": Id, "path": String, "status": String,
        "added": Int32, "deleted": Int32,
    },
    "functions": {"commit": Id, "file": Id, "name": String},
    # A file's strongest partners, and how many ranked commits touched both.
    "partners": {"file": Id, "partner": Id, "together": Int32},
    "people": {"id": Id, "name": String, "bot": Boolean},
    # Each name, address and handle, with why it belongs to that person.
    "aliases": {"person": Id, "alias": String, "reason": String},
    # Every part that a person had in a commit: author, committer, reviewed-by, mentioned...
    "roles": {"commit": Id, "person": Id, "role": String},
    # People whom a text lists without saying which commit is whose.
    "contributors": {"source": Id, "person": Id},
    "tickets": {"id": Id, "name": String, "url": String, "catch_all": Boolean},
    # Flags and APIs. `exists` and `default` hold at the tip, and are null without code to check.
    "symbols": {
        "id": Id, "kind": String, "name": String, "exists": Boolean, "default": String,
        "renamed_to": Id,
    },
    # What a commit did to a flag or API: adds, removes, renames-from, renames-to, changes-default
    # or declares-default. `value` is the default after it; `evidence` is text, code or both.
    "events": {"commit": Id, "symbol": Id, "action": String, "value": String, "evidence": String},
    # `relation` is defines or uses, at the tip.
    "usages": {"file": Id, "symbol": Id, "relation": String},
    # What a message names, as `name`, at message[start:end]. `action` is what the text says happens
    # to it; `evidence` is text, or both where the code confirms it.
    "mentions": {
        "commit": Id, "target": Id, "kind": String, "name": String, "start": Int32, "end": Int32,
        "action": String, "evidence": String,
    },
}  # fmt: skip


def empty(columns: Columns) -> pl.DataFrame:
    """A table with no rows."""
    return pl.DataFrame(schema=columns)


def conform(frame: pl.DataFrame, columns: Columns) -> pl.DataFrame:
    """Exactly these columns, in order and of these types. An absent one is null."""
    absent = [name for name in columns if name not in frame.columns]
    frame = frame.with_columns(pl.repeat(None, frame.height, eager=True).alias(n) for n in absent)
    return frame.select(pl.col(name).cast(kind) for name, kind in columns.items())


def node_ids(prefix: str | pl.Expr, name: pl.Expr) -> pl.Expr:
    """`prefix/name`, with the name percent-encoded so that any text gives a valid IRI."""
    prefix = pl.lit(prefix) if isinstance(prefix, str) else prefix
    return prefix + "/" + name.map_batches(_escape, return_dtype=String, is_elementwise=True)


def _escape(names: pl.Series) -> pl.Series:
    unsafe = names.filter(names.str.contains(r"[^A-Za-z0-9_.~/:+-]")).unique()
    return (
        names.replace(unsafe, [quote(name, safe="/:+") for name in unsafe])
        if len(unsafe)
        else names
    )
