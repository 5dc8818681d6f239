"""A change set against a graph: where it starts, and what may be used to answer it."""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
from polars import col

from ..impact_tables import MessageWords
from ..repository import Repositories
from ..schema import Aliases, Declarations, People, Words
from ..snapshot import Snapshot
from ..table import among
from ..unicode import valid_unicode
from .change import ProposedChange
from .code import Code, code_at_tip, code_before
from .edited import Edited, find_edited
from .features import CANDIDATES, candidates
from .held import held_commits
from .history import history_of
from .messages import word_index
from .question import Question
from .start import starting_files
from .terms import Diff

__all__ = ["Inquiry", "people_called"]


class Inquiry:
    """What the ranked files and the other sections of one answer share."""

    def __init__(
        self,
        snapshot: Snapshot,
        change: ProposedChange,
        repository: str | None,
        repositories: Repositories,
        limit: int,
    ) -> None:
        self.snapshot, self.change, self.repositories = snapshot, change, repositories
        with snapshot.reading_ahead(Words, MessageWords):
            files = starting_files(snapshot, change, repository)
            self.source: str = files["repository"][0]
            history = history_of(snapshot, self.source)
        here = files["repository"] == self.source
        self.named, self.elsewhere = files.filter(here), files.filter(~here)
        self.start = self.named.unique("path", keep="first", maintain_order=True)

        # If the graph holds the change itself, only the commits before it are evidence.
        self.held = held_commits(snapshot, change, self.source, repositories)
        itself = history.numbers_of_commits(self.held["seq"].to_numpy())
        self.past = history.today(int(itself[itself >= 0].min(initial=len(history))))
        self.is_held = self.past.now < len(history)
        self.authors = people_called(snapshot, change.author)
        self.authors = self.authors or self.held["author"].drop_nulls()[:1].to_list()

        numbered = self.start.with_columns(number=history.numbers(self.start["id"]))
        numbered = numbered.sort("number", "path", nulls_last=True)
        asked = numbered["number"].drop_nulls().to_numpy()
        with ThreadPoolExecutor(1) as aside:
            code = aside.submit(self._code, asked)
            self.question = self._question(numbered["path"].to_list(), asked)
            word_index(self.past)  # it is kept, so reading it now saves time below
        self.candidates = candidates(
            self.past, code.result(), self.question, count=max(limit, CANDIDATES)
        )

    @cached_property
    def edited(self) -> Edited:
        return find_edited(self.snapshot, self.named, self.change, self.repositories)

    def _code(self, asked: np.ndarray) -> Code:
        history = self.past.history
        if self.is_held:  # the tip's code would give the rest of the change away
            return code_before(history, self.past.now, self.repositories(self.source))
        return code_at_tip(history, asked)

    def _question(self, paths: list[str], asked: np.ndarray) -> Question:
        own, message = None, self.change.message
        if self.authors:
            authors = self.past.history.commits(slice(None), "author")
            own = np.flatnonzero(authors.select(among("author", self.authors).fill_null(False)))
        message = message and valid_unicode(message)
        return Question(paths, asked, message, own, self._diff())

    def _diff(self) -> Diff:
        """Parsing names the edited functions that a diff's headers miss, such as methods."""
        functions = [name for _, name in self.change.functions]
        if self.change.edits:
            parsed = among("id", self.edited.functions) & ~among("file", self.edited.whole_files)
            functions += self.snapshot.table(Declarations).filter(parsed)["name"].to_list()
        return Diff.of(self.change.edits, functions)


def people_called(snapshot: Snapshot, who: str | None) -> list[str]:
    """The people with this id, name, address or handle. In `Name <address>` the address leads."""
    for part in reversed(re.findall("[^<>]+", valid_unicode(who or ""))):
        aliases, people = snapshot.table(Aliases), snapshot.table(People)
        name = part.strip().removeprefix("@").lower()
        found = people.filter((col("id") == part) | (col("name").str.to_lowercase() == name))["id"]
        found = [*found, *aliases.filter(col("alias").str.to_lowercase() == name)["person"]]
        if found:
            return found
    return []
