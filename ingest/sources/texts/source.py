"""A text as a source of a graph."""

from dataclasses import dataclass
from hashlib import sha1
from pathlib import Path

from ....graph.model import Kind
from ..source import Source

__all__ = ["Pasted", "TextPlan", "TextSource"]


@dataclass(frozen=True)
class Pasted:
    """A text that is in no file."""

    name: str
    data: bytes

    @property
    def fingerprint(self) -> str:
        """That of the source which it becomes."""
        return TextPlan(self.name, None, self.data).fingerprint


@dataclass(frozen=True)
class TextPlan:
    """A text that a run is to read."""

    name: str
    location: str | None
    data: bytes
    folder: Path | None = None  # the folder that was named, if the file itself was not

    @property
    def fingerprint(self) -> str:
        return sha1(self.data).hexdigest()


@dataclass(kw_only=True)
class TextSource(Source):
    KIND = Kind.SOURCE

    project: str | None = None  # the project that it is about, where it says so
    title: str | None = None  # of the pull request that it shows
