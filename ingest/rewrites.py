"""Knowing a history again after it was rewritten and its old commits were pruned."""

from pathlib import Path

import polars as pl

from .layers.commits import CommitLayer
from .schema import Order, Records, Tree
from .sources.git.missing import Omitted
from .sources.git.objects import read_commits, read_tree
from .sources.git.repository import Repository
from .sources.git.source import GitSource
from .store.settings import Settings
from .store.state import read_table

__all__ = ["is_rewrite"]


def is_rewrite(graph: Path, source: GitSource, repository: Repository) -> bool:
    """Whether its tip has the source's files, or it has twins of most commits that it lacks.

    A rewrite keeps a commit's author date, and its subject unless the message is what changed.
    """
    if not repository.tips or repository.omits == Omitted.TREES:
        return False
    tree = read_table(graph, source, Tree)
    if tree.height and tree.equals(read_tree(repository.git, repository.tips[0])):
        return True
    before, now = set(read_table(graph, source, Order)["key"]), set(repository.history())
    if not before - now or not now - before:
        return False
    lost = CommitLayer(graph, Settings()).parts.read(pl.Series(list(before - now)))[Records]
    new = read_commits(repository.git, sorted(now - before))
    return 2 * lost.join(new, on=["authored", "subject"], how="semi").height > len(before - now)
