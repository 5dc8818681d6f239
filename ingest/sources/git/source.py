"""A repository as a source of a graph."""

from dataclasses import dataclass, field
from pathlib import Path

from ....graph.model import Kind
from ..source import Source
from .command import Git

__all__ = ["GitSource"]


@dataclass(kw_only=True)
class GitSource(Source):
    KIND = Kind.REPOSITORY

    format: str = "git"
    origin: str | None = None  # the URL or path of the remote `origin`
    root: str | None = None  # the main line's oldest commit
    objects: str = ""  # the git directory
    tips: list[str] = field(default_factory=list)  # empty for a shallow clone
    revs: list[str] = field(default_factory=list)
    diffs: bool = True
    depth: int = 0  # how far its commits' changes are read
    boundary: list[str] = field(default_factory=list)  # a shallow clone lacks their parents
    incomplete: bool = False  # objects were missing
    mailmap: str = ""

    @property
    def git(self) -> Git:
        """Runs git on its objects, which may be gone by now."""
        return Git(Path(self.objects), objects_only=True)

    @property
    def options(self) -> str:
        words = [f"--rev {rev}" for rev in self.revs]
        return " ".join(words if self.diffs else [*words, "--no-diffs"])
