"""From what a person types to the nodes that it may mean."""

from collections.abc import Sequence

import polars as pl
from polars import col
from rapidfuzz import fuzz, process

from ..schema import Messages
from ..snapshot import Snapshot, per_snapshot
from ..table import among
from .names import described, name_key, name_table, names_holding, names_near
from .resolve import UnknownNameError, folder_path, resolve
from .scope import commit_table

__all__ = ["UnknownNameError", "folder_path", "resolve", "search"]


def search(
    snapshot: Snapshot, text: str, *, kinds: Sequence[str] = (), limit: int | None = 50
) -> pl.DataFrame:
    """The `id`, `kind`, `label` and `detail` of what matches `text`: names, then messages."""
    key, nothing = name_key(text), name_table(snapshot, kinds).clear()
    words = key.split()
    if not words:
        return described(snapshot, nothing)
    found = names_holding(snapshot, key, kinds)
    wanted = not kinds or "commit" in kinds
    messages = _messages(snapshot, words) if wanted else nothing
    if found.is_empty():
        found = names_near(snapshot, key, kinds)
        if wanted and messages.is_empty():
            messages = _messages(snapshot, [_spelled(snapshot, word) for word in words])
    limit = limit or found.height + 2 * messages.height
    found = found.head(limit - min(messages.height, limit // 2))
    found = pl.concat([found, messages.select("id", "name")]).unique("id", maintain_order=True)
    return described(snapshot, found.head(limit))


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
