"""Who knows a part of a project that is no file or folder: the authors of the matching commits."""

from ..report import Fact, Report, Section
from ..snapshot import Snapshot
from ..table import among
from ..views.analyses import authors
from ..views.scope import commit_table
from ..views.wording import count
from .commits import rank_commits

__all__ = ["authors_report"]

_BEST = 100  # changes whose authors are counted


def authors_report(snapshot: Snapshot, topic: str) -> Report | None:
    """None if no commit with a known author has all of the topic's words."""
    best = rank_commits(snapshot, topic, every_word=True).ids[:_BEST]
    commits = commit_table(snapshot).filter("ranked", among("id", best))
    people = authors(snapshot, commits)
    if people.is_empty():
        return None
    basis = f"the {count(commits.height, 'change')} that best match these words, not any one file"
    return Report(f"Work on {topic}", [Fact("Counted", basis)], [Section("Authors", people)])
