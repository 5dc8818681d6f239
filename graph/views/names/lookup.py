"""Every name of every node, and the names that are like a text."""

import re
from collections.abc import Sequence

import polars as pl
from polars import col
from rapidfuzz import fuzz, process

from ...errors import CommitkgError
from ...schema import (
    Aliases,
    Declarations,
    Files,
    Mentions,
    Nodes,
    Paths,
    Refs,
    Sources,
    Symbols,
    Tickets,
)
from ...snapshot import Snapshot, per_snapshot
from ...table import among
from ..homes import repositories_of
from ..scope import commit_table, folder_table
from ..wording import count
from .declarations import declarations_called

__all__ = [
    "checked_text", "commits_called", "described", "functions_called", "name_key", "name_table",
    "names_holding", "names_near", "node_table",
]  # fmt: skip

LONGEST = 1000
_LIKELIEST = ("text_only", "gone", -col("weight"), "id")
_SHA = re.compile(r"[0-9a-f]{4,64}")


def checked_text(text: str) -> str:
    """A name or a search that is not too long, as valid Unicode."""
    if len(text) > LONGEST:
        raise CommitkgError(f"A name or search has at most {LONGEST:,} characters. Shorten it.")
    return text.strip().encode(errors="replace").decode()


def name_key(text: str) -> str:
    """A name without its case, or the marks around it: `./a.c`, `src/`, `init()`, `//a.c#3`."""
    text = checked_text(text).lower()
    text = re.sub(r"^(\./|refs/(heads|tags|remotes)/|@(?=[\w-]+$))|(/|\(\))$", "", text)
    return re.sub(r"#\d+$", "", text) if text.startswith("//") else text


@per_snapshot
def node_table(snapshot: Snapshot) -> pl.DataFrame:
    """Nodes and folders. `gone` ones have left the code; only messages name `text_only` ones."""
    folders = folder_table(snapshot).select("id", kind=pl.lit("folder"), label="path")
    code = [snapshot.table(name) for name in ("files", "symbols")]
    code = pl.concat(code, how="diagonal").select("id", "exists", "default")
    nodes = pl.concat([snapshot.table(Nodes), folders], how="diagonal")
    return nodes.join(code, on="id", how="left").with_columns(
        col("weight").fill_null(0),
        gone=col("exists").eq_missing(False),
        text_only=among("kind", ["file", "filename", "flag", "api"]) & col("exists").is_null(),
    )


@per_snapshot
def _all_names(snapshot: Snapshot) -> pl.DataFrame:
    """Each name of each node but commits. `own` marks its label."""
    nodes = node_table(snapshot).filter(~among("kind", ["commit", "change"]))
    refs, tickets = snapshot.table(Refs), snapshot.table(Tickets)
    mentions = snapshot.table(Mentions, "target", "kind", "name")
    others = [
        snapshot.table(Paths).select(id="file", name="path"),
        snapshot.table(Aliases).select(id="person", name="alias"),
        mentions.filter(among("kind", ["flag", "api", "ticket"])).select(id="target", name="name"),
        snapshot.table(Symbols).select("id", col("name").str.strip_chars_start("-")),
        tickets.select("id", name="url"),
        tickets.select("id", name="#" + col("id").str.extract(r"/(\d+)$")),
        snapshot.table(Sources).select("id", name="title"),
        snapshot.table(Sources).select("id", name=col("title").str.extract(r"(#\d+)$")),
        refs.select("id", col("name").str.strip_prefix("origin/")),
        refs.select("id", name="origin/" + col("name")),
        refs.filter("main").select("id", name=pl.lit("HEAD")),
    ]
    own = nodes.select("id", name="label", own=True)
    names = pl.concat([own, pl.concat(others).drop_nulls().unique().with_columns(own=False)])
    names = names.join(nodes, on="id").with_columns(key=col("name").str.to_lowercase())
    return names.sort(~col("own"), "name", "id").unique(["id", "key"], maintain_order=True)


def name_table(snapshot: Snapshot, kinds: Sequence[str]) -> pl.DataFrame:
    return _all_names(snapshot).filter(among("kind", kinds) if kinds else True)


def commits_called(snapshot: Snapshot, key: str, kinds: Sequence[str]) -> pl.DataFrame:
    """The commits with this Change-Id, changelist or sha. Several of one change give the change."""
    if not (re.search(r"\d", key) or _SHA.fullmatch(key.removeprefix("i"))):
        return node_table(snapshot).clear().with_columns(name="label")
    commits = commit_table(snapshot)
    found = commits.filter(changelist=re.sub(r"^(cl|changelist|r|revision) ?(?=\d)", "", key))
    if re.fullmatch(r"i[0-9a-f]{7,}", key):
        found = commits.filter(col("change_id").str.starts_with("I" + key[1:]))
    ids = found["change" if found.height > 1 and (not kinds or "change" in kinds) else "id"]
    if found.is_empty() and _SHA.fullmatch(key):
        ids = commits.filter(col("sha").str.starts_with(key))["id"]
    nodes = node_table(snapshot).filter(among("id", ids), among("kind", kinds) if kinds else True)
    return nodes.with_columns(name="label").sort("id")


def functions_called(snapshot: Snapshot, name: str, kinds: Sequence[str]) -> pl.DataFrame:
    """The functions and classes of this name. The first of several overloads stands for all."""
    found = declarations_called(snapshot, name).unique(["file", "label"], keep="first")
    found = found.filter(
        ~among("parent", found["id"]).fill_null(False)
    )  # not a class's constructor
    nodes = node_table(snapshot).filter(
        among("id", found["id"]), among("kind", kinds) if kinds else True
    )
    return nodes.with_columns(name="label").sort("id")


def names_holding(snapshot: Snapshot, key: str, kinds: Sequence[str]) -> pl.DataFrame:
    """The `id` and `name` of what has every word of `key` in a name, the likeliest first."""
    names = _offered(snapshot, key, kinds)
    holding = names.filter(col("key").str.contains(word, literal=True) for word in key.split())
    holding = holding.sort(col("key") != key, ~col("key").str.ends_with(f"/{key}"), *_LIKELIEST)
    found = pl.concat(
        hits["id", "name"] for hits in (commits_called(snapshot, key, kinds), holding)
    )
    return found.unique("id", maintain_order=True)


def _offered(snapshot: Snapshot, key: str, kinds: Sequence[str]) -> pl.DataFrame:
    """Without the URLs and `origin/` names, which would match too much unless given whole."""
    return name_table(snapshot, kinds).filter(
        col("own") | col("key").eq(key) | ~col("key").str.contains("^(origin/|https?:)")
    )


def names_near(
    snapshot: Snapshot, key: str, kinds: Sequence[str], cutoff: int = 75
) -> pl.DataFrame:
    """Names that are `key` but for a typo, in whole or in their last part."""
    names = _offered(snapshot, key, kinds)
    parts = pl.concat([names, names.with_columns(col("key").str.extract(r"[/ ]([^/ ]+)$"))])
    keys = parts["key"].drop_nulls().unique().to_list()
    close = process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=cutoff, limit=None)
    scores = pl.DataFrame(
        [row[:2] for row in close], {"key": pl.String, "score": pl.Float64}, orient="row"
    )
    best = parts.join(scores, on="key").filter(col("score") > col("score").max() - 12)
    return best.sort(-col("score"), *_LIKELIEST)["id", "name"].unique("id", maintain_order=True)


def described(snapshot: Snapshot, hits: pl.DataFrame) -> pl.DataFrame:
    """The `id`, `kind`, `label` and `detail` of each hit, which has an `id` and a `name`.

    Where the graph has several sources, the detail starts with the hit's own.
    """

    def look_up(table: pl.DataFrame, *columns: str) -> dict[str, tuple]:
        rows = table.filter(among("id", hits["id"])).select("id", *columns).rows()
        return {row[0]: row[1:] for row in rows}

    nodes = look_up(node_table(snapshot), "kind", "label", "weight", "gone", "default")
    commits = commit_table(snapshot)
    subjects = look_up(commits, "subject") | look_up(commits.with_columns(id="change"), "subject")
    declared = snapshot.table(Declarations).filter(among("id", hits["id"]))
    declared = declared.join(snapshot.table(Files), left_on="file", right_on="id")
    places = {id: f"{path}:{line}" for id, path, line in declared["id", "path", "start"].rows()}
    symbols = snapshot.table(Symbols)
    renamed = symbols.filter(among("id", hits["id"]))["id", "renamed_to"]
    renamed = renamed.join(symbols.select("name", renamed_to="id"), on="renamed_to")
    successors = dict(renamed["id", "name"].rows())
    sources = dict(snapshot.table(Sources)["id", "name"].rows())
    homes = dict(repositories_of(snapshot, hits["id"]).rows()) if len(sources) > 1 else {}
    rows = []
    for id, name in hits["id", "name"].rows():
        kind, label, weight, gone, default = nodes[id]
        ended = f"renamed to {successors[id]}" if id in successors else "removed"
        state = ended if gone else default and f"default {default}"
        notes = [
            places.get(id),
            weight and count(weight, "commit"),
            state,
            name not in (label, None) and f"also {name}",
        ]
        detail = subjects[id][0] if id in subjects else ", ".join(filter(None, notes)) or kind
        home = f"{sources[homes[id]]}: " if id in homes else ""
        rows.append((id, kind, label, home + (detail or "")))
    schema = dict.fromkeys(["id", "kind", "label", "detail"], pl.String)
    return pl.DataFrame(rows, schema, orient="row")
