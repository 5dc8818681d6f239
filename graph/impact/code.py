"""The code as a question may see it: at the tip, or as it stood before an earlier commit."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ..repository import Repository
from .contents import Contents, contents_at_tip
from .history import Timeline
from .structure import Structure, structure_at_tip

__all__ = ["Code", "EarlierCode", "code_at_tip", "code_before"]

_FILES_AT_ONCE = 2000


@dataclass(frozen=True)
class Code:
    """What files hold and how they depend on each other. Both are empty if that is not known."""

    contents: Contents = field(default_factory=Contents)
    structure: Structure = field(default_factory=Structure.empty)


def code_at_tip(history: Timeline, asked: np.ndarray) -> Code:
    return Code(contents_at_tip(history), structure_at_tip(history, asked))


def code_before(history: Timeline, now: int, repository: Repository | None) -> Code:
    """The contents before a commit. To be quick, it reads only the files that changed since."""
    if repository is None:
        return Code()
    return Code(EarlierCode(history, repository, from_tip=True).contents(now))


class EarlierCode:
    """Reads each file from its last commit before a given one, so nothing later can show."""

    def __init__(
        self, history: Timeline, repository: Repository, *, from_tip: bool = False
    ) -> None:
        self._history, self._repository = history, repository
        self._contents = contents_at_tip(history) if from_tip else Contents()
        self._versions = self._versions_before(len(history) if from_tip else 0)

    def contents(self, now: int) -> Contents:
        """The contents before commit number `now`. Only files unlike the last call's are read."""
        versions = self._versions_before(now)
        changed = np.flatnonzero((versions != self._versions) & (versions >= 0))
        gone = np.flatnonzero(versions < 0)
        for files in np.array_split(changed, len(changed) // _FILES_AT_ONCE + 1):
            read = self._repository.lines(self._places(versions[files]))
            texts = ["\n".join(lines or []) for lines in read] + [""] * len(gone)
            self._contents = self._contents.with_texts(np.append(files, gone), texts)
        self._versions = versions
        return self._contents

    def structure(self, now: int) -> Structure:
        versions = self._versions_before(now)
        live = np.flatnonzero(versions >= 0)
        places = self._places(versions[live])
        paths = pl.repeat(None, len(versions), dtype=pl.String, eager=True)
        paths.scatter(live, [path for _, path in places])
        links = self._repository.code_links(places)

        def frame(rows: list[tuple[str, ...]], *columns: str) -> pl.DataFrame:
            return pl.DataFrame(rows, dict.fromkeys(columns, pl.String), orient="row")

        return Structure.of(
            paths,
            frame(links.imports, "file", "target"),
            frame(links.calls, "file", "calling", "target", "called"),
            frame(links.declared, "file", "name"),
        )

    def _versions_before(self, now: int) -> np.ndarray:
        """Each file's last touch, or -1 if it does not exist then."""
        versions = np.full(len(self._history.files), -1)
        last = self._history.last_touches(now)
        versions[: len(last)] = np.where(self._history.kept[last], last, -1)
        return versions

    def _places(self, touches: np.ndarray) -> list[tuple[str, str]]:
        history = self._history
        shas = history.commits(history.commit[touches], "sha")["sha"].fill_null("none")
        return list(zip(shas, history.names.paths.gather(history.path[touches]), strict=True))
