"""From what a person types to the nodes that it may mean."""

import re
from collections.abc import Sequence

import polars as pl
from polars import col
from rapidfuzz import fuzz, process

from ..errors import CommitkgError
from ..model import Kind
from ..schema import (
    Aliases,
    Declarations,
    Files,
    Mentions,
    Messages,
    Nodes,
    Paths,
    Refs,
    Symbols,
    Tickets,
)
from ..snapshot import Snapshot, per_snapshot
from ..table import among, node_ids
from .declarations import declarations_called
from .scope import Scope, commit_table, folder_table
from .wording import count

__all__ = ["UnknownNameError", "folder_path", "resolve", "search"]

LONGEST = 1000
_LIKELIEST = ("text_only", "gone", -col("weight"), "id")
_DECLARED = [Kind.FUNCTION, Kind.CLASS]
_SHA = re.compile(r"[0-9a-f]{4,64}")


class UnknownNameError(CommitkgError):
    """A name means no node, or several. `choices` has the columns of a search."""

    def __init__(self, message: str, choices: pl.DataFrame) -> None:
        super().__init__(message)
        self.choices = choices


def search(
    snapshot: Snapshot, text: str, *, kinds: Sequence[str] = (), limit: int | None = 50
) -> pl.DataFrame:
    """The `id`, `kind`, `label` and `detail` of what matches `text`: names, then messages."""
    key, names = _key(text), _names(snapshot, kinds)
    words = key.split()
    if not words:
        return _described(snapshot, names.clear())
    names = names.filter(
        col("own") | col("key").eq(key) | ~col("key").str.contains("^(origin/|https?:)")
    )
    holding = names.filter(col("key").str.contains(word, literal=True) for word in words)
    hits = [
        _commits_called(snapshot, key, kinds),
        holding.sort(col("key") != key, ~col("key").str.ends_with(f"/{key}"), *_LIKELIEST),
    ]
    wanted = not kinds or "commit" in kinds
    messages = _messages(snapshot, words) if wanted else names.clear()
    if all(hit.is_empty() for hit in hits):
        hits.append(_near(names, key))
        if wanted and messages.is_empty():
            messages = _messages(snapshot, [_spelled(snapshot, word) for word in words])
    found = pl.concat(hit.select("id", "name") for hit in hits).unique("id", maintain_order=True)
    limit = limit or found.height + 2 * messages.height
    found = found.head(limit - min(messages.height, limit // 2))
    found = pl.concat([found, messages.select("id", "name")]).unique("id", maintain_order=True)
    return _described(snapshot, found.head(limit))


def resolve(snapshot: Snapshot, name: str, *, kinds: Sequence[str] = ()) -> str:
    """The id of the one node, or folder, that `name` means."""
    key, names = _key(name), _names(snapshot, kinds)
    exact = _nodes(snapshot).filter(id=name.strip())
    if exact.height and (not kinds or exact.item(0, "kind") in kinds):
        return exact.item(0, "id")
    # A function has a common name more often than anything else, so it is tried late.
    functions = _functions_called(snapshot, name, kinds)
    names = names.filter(~among("kind", _DECLARED))
    equal = names.filter(key=key)
    ending = names.filter(col("key").str.ends_with(f"/{key}"), among("kind", ["file", "folder"]))
    text_only = col("text_only")
    for hits in (
        equal.filter("own", ~text_only, name=name.strip()),
        equal.filter("own", ~text_only),
        equal.filter(~text_only),
        _commits_called(snapshot, key, kinds),
        ending.filter("own", ~text_only),
        ending.filter(~text_only),
        functions,
        equal,
        ending,
    ):
        present = hits.filter(~col("gone"))
        hits = (present if present.height else hits).unique("id", maintain_order=True)
        # Of several programs' flags, one has the plain id, and its story names the others.
        if hits.height > 1 and (hits["kind"] == "flag").all():
            plain = hits.filter(col("id") == node_ids("flag", col("label")))
            hits = plain if hits["label"].n_unique() == 1 and plain.height else hits
        if hits.height == 1:
            return hits.item(0, "id")
        if hits.height:
            choices = _described(snapshot, hits.sort(-col("weight"), "id"))
            lines = [
                f"  {id}  ({detail})" for id, detail in choices["id", "detail"].head(10).rows()
            ]
            problem = f"{name!r} names {hits.height} things. Give one of these instead:"
            raise UnknownNameError("\n".join([problem, *lines]), choices)
    near = search(snapshot, name, kinds=kinds or names["kind"].unique().to_list(), limit=5)
    advice = (
        f"Did you mean {', '.join(near['label'])}?" if near.height else "Try `commitkg search`."
    )
    what = " or ".join(kinds) or "name"
    raise UnknownNameError(f"The graph has no {what} {name!r}. {advice}", near)


def folder_path(snapshot: Snapshot, name: str) -> str:
    """The whole path of a folder that is named by its end, as `resolve` allows."""
    path, folders = Scope(folder=name).prefix.rstrip("/"), folder_table(snapshot)
    if not path or path in folders["path"]:
        return path
    return folders.filter(id=resolve(snapshot, name, kinds=["folder"])).item(0, "path")


def _key(text: str) -> str:
    """A name without its case, or the marks around it: `./a.c`, `src/`, `init()`, `//a.c#3`."""
    if len(text) > LONGEST:
        raise CommitkgError(f"A name or search has at most {LONGEST:,} characters. Shorten it.")
    text = text.strip().lower().encode(errors="replace").decode()
    text = re.sub(r"^(\./|refs/(heads|tags|remotes)/|@(?=[\w-]+$))|(/|\(\))$", "", text)
    return re.sub(r"#\d+$", "", text) if text.startswith("//") else text


@per_snapshot
def _nodes(snapshot: Snapshot) -> pl.DataFrame:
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
    nodes = _nodes(snapshot).filter(~among("kind", ["commit", "change"]))
    refs, tickets = snapshot.table(Refs), snapshot.table(Tickets)
    mentions = snapshot.table(Mentions, "target", "kind", "name")
    others = [
        snapshot.table(Paths).select(id="file", name="path"),
        snapshot.table(Aliases).select(id="person", name="alias"),
        mentions.filter(among("kind", ["flag", "api", "ticket"])).select(id="target", name="name"),
        snapshot.table(Symbols).select("id", col("name").str.strip_chars_start("-")),
        tickets.select("id", name="url"),
        tickets.select("id", name="#" + col("id").str.extract(r"/(\d+)$")),
        refs.select("id", col("name").str.strip_prefix("origin/")),
        refs.select("id", name="origin/" + col("name")),
        refs.filter("main").select("id", name=pl.lit("HEAD")),
    ]
    own = nodes.select("id", name="label", own=True)
    names = pl.concat([own, pl.concat(others).drop_nulls().unique().with_columns(own=False)])
    names = names.join(nodes, on="id").with_columns(key=col("name").str.to_lowercase())
    return names.sort(~col("own"), "name", "id").unique(["id", "key"], maintain_order=True)


def _names(snapshot: Snapshot, kinds: Sequence[str]) -> pl.DataFrame:
    return _all_names(snapshot).filter(among("kind", kinds) if kinds else True)


def _commits_called(snapshot: Snapshot, key: str, kinds: Sequence[str]) -> pl.DataFrame:
    """The commits with this Change-Id, changelist or sha. Several of one change give the change."""
    commits = commit_table(snapshot)
    found = commits.filter(changelist=re.sub(r"^(cl|changelist) ?", "", key))
    if re.fullmatch(r"i[0-9a-f]{7,}", key):
        found = commits.filter(col("change_id").str.starts_with("I" + key[1:]))
    ids = found["change" if found.height > 1 and (not kinds or "change" in kinds) else "id"]
    if found.is_empty() and _SHA.fullmatch(key):
        ids = commits.filter(col("sha").str.starts_with(key))["id"]
    nodes = _nodes(snapshot).filter(among("id", ids), among("kind", kinds) if kinds else True)
    return nodes.with_columns(name="label").sort("id")


def _functions_called(snapshot: Snapshot, name: str, kinds: Sequence[str]) -> pl.DataFrame:
    """The functions and classes of this name. The first of several overloads stands for all."""
    found = declarations_called(snapshot, name).unique(["file", "label"], keep="first")
    nodes = _nodes(snapshot).filter(
        among("id", found["id"]), among("kind", kinds) if kinds else True
    )
    return nodes.with_columns(name="label").sort("id")


def _near(names: pl.DataFrame, key: str) -> pl.DataFrame:
    """Names that are `key` but for a typo, in whole or in their last part."""
    parts = pl.concat([names, names.with_columns(col("key").str.extract(r"[/ ]([^/ ]+)$"))])
    keys = parts["key"].drop_nulls().unique().to_list()
    close = process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=75, limit=None)
    scores = pl.DataFrame(
        [row[:2] for row in close], {"key": pl.String, "score": pl.Float64}, orient="row"
    )
    best = parts.join(scores, on="key").filter(col("score") > col("score").max() - 12)
    return best.sort(-col("score"), *_LIKELIEST)


def _messages(snapshot: Snapshot, words: list[str]) -> pl.DataFrame:
    """The commits whose message has every word: those with them in the subject, newest first."""
    patterns = ["(?i)" + pl.escape_regex(word) for word in dict.fromkeys(words)]
    messages = snapshot.table(Messages)
    for pattern in sorted(patterns, key=len, reverse=True):
        messages = messages.filter(col("message").str.contains(pattern))
    commits = commit_table(snapshot).filter(among("id", messages["commit"]))
    in_subject = pl.all_horizontal(col("subject").str.contains(p) for p in patterns)
    order = [in_subject, col("ranked"), col("seq")]
    return commits.sort(order, descending=True, nulls_last=True).select("id", name="subject")


def _spelled(snapshot: Snapshot, word: str) -> str:
    best = process.extractOne(word, _words(snapshot), scorer=fuzz.ratio, score_cutoff=80)
    return best[0] if best else word


@per_snapshot
def _words(snapshot: Snapshot) -> list[str]:
    """The words of subjects, commonest first."""
    words = col("subject").str.to_lowercase().str.split(" ").explode().str.strip_chars(".,:;()'\"")
    counts = commit_table(snapshot).select(words).drop_nulls().group_by("subject").len()
    return counts.sort("len", "subject", descending=True)["subject"].to_list()


def _described(snapshot: Snapshot, hits: pl.DataFrame) -> pl.DataFrame:
    def look_up(table: pl.DataFrame, *columns: str) -> dict[str, tuple]:
        rows = table.filter(among("id", hits["id"])).select("id", *columns).rows()
        return {row[0]: row[1:] for row in rows}

    nodes = look_up(_nodes(snapshot), "kind", "label", "weight", "gone", "default")
    commits = commit_table(snapshot)
    subjects = look_up(commits, "subject") | look_up(commits.with_columns(id="change"), "subject")
    declared = snapshot.table(Declarations).filter(among("id", hits["id"]))
    declared = declared.join(snapshot.table(Files), left_on="file", right_on="id")
    places = {id: f"{path}:{line}" for id, path, line in declared["id", "path", "start"].rows()}
    rows = []
    for id, name in hits["id", "name"].rows():
        kind, label, weight, gone, default = nodes[id]
        state = "removed" if gone else default and f"default {default}"
        notes = [
            places.get(id),
            weight and count(weight, "commit"),
            state,
            name != label and f"also {name}",
        ]
        detail = subjects[id][0] if id in subjects else ", ".join(filter(None, notes)) or kind
        rows.append((id, kind, label, detail or ""))
    schema = dict.fromkeys(["id", "kind", "label", "detail"], pl.String)
    return pl.DataFrame(rows, schema, orient="row")
