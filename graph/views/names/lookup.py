"""Every name of every node, and the names that are like a text."""

import re
from collections.abc import Iterable, Sequence

import polars as pl
from polars import col

from ...errors import CommitkgError
from ...model import Kind
from ...schema import (
    Aliases,
    Files,
    Mentions,
    Nodes,
    Packages,
    Paths,
    Refs,
    Sources,
    Symbols,
    Tickets,
)
from ...snapshot import Snapshot, per_snapshot
from ...table import among
from ...unicode import valid_unicode
from ..scope import commit_table, folder_table
from .declarations import declarations_called

__all__ = [
    "checked_text", "commits_called", "functions_called", "kinds_named", "name_key",
    "names_holding", "names_near", "names_where", "nodes_labelled", "nodes_with",
    "refs_numbered",
]  # fmt: skip

LONGEST = 1000
_LIKELIEST = ("text_only", "gone", -col("weight"), "id")
_AS_CLOSE = 12  # per cent; a name that is less like the text than the best by more is left out
_IS_COMMIT = col("kind").eq(Kind.COMMIT) | col("kind").eq(Kind.CHANGE)
_SHA = re.compile(r"[0-9a-f]{4,64}")


def checked_text(text: str) -> str:
    """A name or a search that is not too long, as valid Unicode."""
    if len(text) > LONGEST:
        raise CommitkgError(f"A name or search has at most {LONGEST:,} characters. Shorten it.")
    return valid_unicode(text.strip())


def name_key(text: str) -> str:
    """A name without its case, or the marks around it: `./a.c`, `src/`, `init()`, `//a.c#3`."""
    text = checked_text(text).lower()
    text = re.sub(r"^(\./|refs/(heads|tags|remotes)/|@(?=[\w-]+$))|(/|\(\))$", "", text)
    return re.sub(r"#\d+$", "", text) if text.startswith("//") else text


def nodes_with(snapshot: Snapshot, ids: Iterable[str], kinds: Sequence[str] = ()) -> pl.DataFrame:
    """The nodes and folders that have these ids and kinds, each with its label as its `name`."""
    ids = list(ids)
    nodes = _named_nodes(snapshot).filter(among("id", ids))
    if any(id.startswith((f"{Kind.COMMIT}/", f"{Kind.CHANGE}/")) for id in ids):
        commits = snapshot.table(Nodes).filter(among("id", ids), _IS_COMMIT)
        nodes = pl.concat(
            [nodes, commits.with_columns(gone=False, text_only=False)], how="diagonal"
        )
    return nodes.filter(_of_kinds(kinds)).with_columns(name="label").sort("id")


def nodes_labelled(snapshot: Snapshot, label: str, kinds: Sequence[str] = ()) -> pl.DataFrame:
    """The same for a label. It spares listing every other name."""
    nodes = _named_nodes(snapshot).filter(_of_kinds(kinds), label=label)
    return nodes.with_columns(name="label").sort("id")


def names_where(snapshot: Snapshot, fits: pl.Expr, kinds: Sequence[str] = ()) -> pl.DataFrame:
    """The names that fit a condition, with their nodes' columns. Commits have no names.

    A name's `key` is its lower case, and `own` is true if it is its node's label.
    """
    names = _names(snapshot).filter(fits)
    names = names.join(_named_nodes(snapshot).filter(among("id", names["id"])), on="id")
    names = names.filter(_of_kinds(kinds)).sort(~col("own"), "name", "id")
    return names.unique(["id", "key"], maintain_order=True)


def kinds_named(snapshot: Snapshot) -> set[str]:
    """The kinds of node that have names."""
    return set(_named_nodes(snapshot)["kind"].unique())


def _of_kinds(kinds: Sequence[str]) -> pl.Expr:
    return among("kind", kinds) if kinds else pl.lit(True)


@per_snapshot
def _named_nodes(snapshot: Snapshot) -> pl.DataFrame:
    """Nodes and folders. `gone` ones have left the code. Only messages name `text_only` ones."""
    folders = folder_table(snapshot).select("id", kind=pl.lit(Kind.FOLDER), label="path")
    code = pl.concat([snapshot.table(Files), snapshot.table(Symbols)], how="diagonal")
    nodes = pl.concat([snapshot.table(Nodes).filter(~_IS_COMMIT), folders], how="diagonal")
    in_code = among("kind", [Kind.FILE, Kind.FILENAME, Kind.FLAG, Kind.API])
    return nodes.join(code["id", "exists", "default"], on="id", how="left").with_columns(
        col("weight").fill_null(0),
        gone=col("exists").eq_missing(False),
        text_only=in_code & col("exists").is_null(),
    )


@per_snapshot
def _names(snapshot: Snapshot) -> pl.DataFrame:
    refs, tickets = snapshot.table(Refs), snapshot.table(Tickets)
    mentions = snapshot.table(Mentions, "target", "kind", "name")
    spellings = mentions.filter(among("kind", [Kind.FLAG, Kind.API, Kind.TICKET]))
    others = [
        snapshot.table(Paths).select(id="file", name="path"),
        snapshot.table(Aliases).select(id="person", name="alias"),
        spellings.select(id="target", name="name").unique(),
        snapshot.table(Symbols).select("id", col("name").str.strip_chars_start("-")),
        tickets.select("id", name="url"),
        tickets.select("id", name="#" + col("id").str.extract(r"/(\d+)$")),
        snapshot.table(Sources).select("id", name="title"),
        snapshot.table(Sources).select("id", name=col("title").str.extract(r"(#\d+)$")),
        refs.select("id", col("name").str.strip_prefix("origin/")),
        refs.select("id", name="origin/" + col("name")),
        refs.filter("main").select("id", name=pl.lit("HEAD")),
    ]
    own = _named_nodes(snapshot).select("id", name="label", own=True)
    names = pl.concat([own, pl.concat(others).drop_nulls().with_columns(own=False)])
    return names.with_columns(key=col("name").str.to_lowercase())


def commits_called(snapshot: Snapshot, key: str, kinds: Sequence[str]) -> pl.DataFrame:
    """The commits with this Change-Id, changelist or sha. Several of one change give the change."""
    if not (re.search(r"\d", key) or _SHA.fullmatch(key.removeprefix("i"))):
        return nodes_with(snapshot, ())
    commits = commit_table(snapshot)
    found = commits.filter(changelist=re.sub(r"^(cl|changelist|r|revision) ?(?=\d)", "", key))
    if re.fullmatch(r"i[0-9a-f]{7,}", key):
        found = commits.filter(col("change_id").str.starts_with("I" + key[1:]))
    ids = found["change" if found.height > 1 and (not kinds or Kind.CHANGE in kinds) else "id"]
    if found.is_empty() and _SHA.fullmatch(key):
        ids = commits.filter(col("sha").str.starts_with(key))["id"]
    return nodes_with(snapshot, ids, kinds)


def functions_called(snapshot: Snapshot, name: str, kinds: Sequence[str]) -> pl.DataFrame:
    """The functions and classes of this name. The first of several overloads stands for all."""
    found = declarations_called(snapshot, name).unique(["file", "label"], keep="first")
    is_constructor = among("parent", found["id"]).fill_null(False)
    return nodes_with(snapshot, found.filter(~is_constructor)["id"], kinds)


def refs_numbered(snapshot: Snapshot, version: str) -> pl.DataFrame:
    """The main packages' releases and release branches of a version, however they spell it.

    `2.6.0` finds `v2.6.0` and `R_2_6_0`, and `2.6` finds `release/2.6.x` and `2-6-stable`.
    """
    others = snapshot.table(Packages).filter(~col("main"))["id"]
    refs = snapshot.table(Refs).filter(~among("package", others).fill_null(False))
    number = "[._-]".join(map(pl.escape_regex, version.removeprefix("v").split(".")))
    is_release = col("ships") & col("name").str.contains(rf"^\D*{number}$")
    is_branch = col("maintained") & col("name").str.contains(rf"^\D*{number}([._-]\D*)?$")
    return nodes_with(snapshot, refs.filter(is_release | is_branch)["id"])


def names_holding(snapshot: Snapshot, key: str, kinds: Sequence[str]) -> pl.DataFrame:
    """The `id` and `name` of what has every word of `key` in a name, the likeliest first."""
    has_words = (col("key").str.contains(word, literal=True) for word in key.split())
    holding = names_where(snapshot, pl.all_horizontal(_is_offered(key), *has_words), kinds)
    holding = holding.sort(col("key") != key, ~col("key").str.ends_with(f"/{key}"), *_LIKELIEST)
    found = pl.concat(
        hits["id", "name"] for hits in (commits_called(snapshot, key, kinds), holding)
    )
    return found.unique("id", maintain_order=True)


def names_near(
    snapshot: Snapshot, key: str, kinds: Sequence[str], cutoff: int = 75
) -> pl.DataFrame:
    """Names that are `key` but for a typo, in whole or in their last part."""
    from rapidfuzz import fuzz, process

    forms = col("key"), col("key").str.extract(r"[/ ]([^/ ]+)$")
    offered = _names(snapshot).filter(_is_offered(key))
    choices = pl.concat(offered.select(form) for form in forms)["key"].drop_nulls().unique()
    close = process.extract(
        key, choices.to_list(), scorer=fuzz.ratio, score_cutoff=cutoff, limit=None
    )
    scores = {form: float(score) for form, score, _ in close}
    score = pl.max_horizontal(
        form.replace_strict(scores, default=None, return_dtype=pl.Float64) for form in forms
    )
    best = names_where(snapshot, _is_offered(key) & score.is_not_null(), kinds)
    best = best.filter(score > score.max() - _AS_CLOSE).sort(-score, *_LIKELIEST)
    return best["id", "name"].unique("id", maintain_order=True)


def _is_offered(key: str) -> pl.Expr:
    """URLs and `origin/` names would match too much, unless they are given whole."""
    return col("own") | col("key").eq(key) | ~col("key").str.contains("^(origin/|https?:)")
